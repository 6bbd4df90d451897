"""The built-in players, and players named as `module:Class`."""

from collections.abc import Sequence
from importlib import import_module
from itertools import combinations

from cribstats.analysis.bulk.valuer import standings
from cribstats.analysis.discard.values import appraise
from cribstats.analysis.pegging.best_reply import Turn, card_values
from cribstats.analysis.pegging.one_reply import look_ahead
from cribstats.analysis.ranking import TIE, order_by
from cribstats.analysis.winning.after_throw import discard_races, win_chances
from cribstats.cards import PIPS, Card, Hand, Rank, unseen_by_rank
from cribstats.errors import InputError, one_of, quoted
from cribstats.game.view import Player, View
from cribstats.models.opponents import opponent_for
from cribstats.models.play_policy import play_policy_for
from cribstats.position import Position
from cribstats.rules import PLAYERS, THROWS_FOR, VARIANTS
from cribstats.scoring.play import play_points


class RandomPlayer:
    """Throws any cards and lays any legal card."""

    def discard(self, view: View) -> Sequence[Card]:
        return view.random.sample(view.hand, VARIANTS[view.variant].thrown)

    def play(self, view: View) -> Card:
        return view.random.choice(view.legal)


class CasualPlayer:
    """Keeps the best hand, and lays the card that scores most at once, else the highest."""

    name = "casual"

    def discard(self, view: View) -> Sequence[Card]:
        return _one_of_the_best(view, self._standings(view))

    def play(self, view: View) -> Card:
        pile = [card >> 2 for card in view.pile]

        def points(card: Card) -> tuple[int, Card]:
            return play_points(pile, len(pile), card >> 2, view.count + PIPS[card >> 2]), card

        return max(view.legal, key=points)

    def _standings(self, view: View) -> list[float]:
        model = opponent_for(self.name, VARIANTS[view.variant])
        return standings(view.hand, model, view.role, THROWS_FOR[self.name])


class BookPlayer(CasualPlayer):
    """Throws for hand and crib, and pegs by looking one reply ahead."""

    name = "book"

    def play(self, view: View) -> Card:
        pile = [card >> 2 for card in view.pile]
        fitting = [4 - left for left in unseen_by_rank(view.legal)]
        unseen = unseen_by_rank([*view.hand, *(card for _, card in view.laid)])
        sides = VARIANTS[view.variant].sides
        rank = look_ahead(
            [*pile, 0], len(pile), view.count, fitting, unseen, view.live, view.seat, sides
        )
        return _of_rank(view, rank)


class ExpertPlayer(BookPlayer):
    """Throws for hand, crib and pegging. With two players it pegs by the solved strategy."""

    name = "expert"

    def play(self, view: View) -> Card:
        if len(view.live) > 2:
            return super().play(view)
        draw = view.random.random()
        if view.legal[0] >> 2 == view.legal[-1] >> 2:
            return view.legal[0]
        policy, held = play_policy_for(VARIANTS[view.variant]), [card >> 2 for card in view.hand]
        moves = policy.moves(_ranks_laid(view), view.seat, held[0])
        for rank, chance in policy.strategy(moves, held).items():
            draw -= chance
            if draw < TIE and chance:
                return _of_rank(view, rank)
        return view.legal[-1]


class ChampionPlayer(ExpertPlayer):
    """An expert who plays to the score. Among three or four it is a plain expert.

    Weighing a throw for the game is slow, so it weighs only those that are close on points.
    The nearer the end, the more it takes for close, and in the last holes it pegs for the game.
    """

    # If somebody needs this many or fewer, it weighs the throws within so many points.
    _WINDOWS = ((12, 99.0), (20, 3.0), (35, 1.5), (121, 0.6))
    _PEGS_FOR_GAME = 20

    def discard(self, view: View) -> Sequence[Card]:
        rules = VARIANTS[view.variant]
        totals = self._standings(view)
        for_points = _one_of_the_best(view, totals)
        if rules.players > 2:
            return for_points
        window = next(points for needs, points in self._WINDOWS if _least_need(view) <= needs)
        least = max(totals) - window
        close = [at for at, total in enumerate(totals) if total >= least]
        if len(close) == 1:
            return for_points
        position = Position(*view.scores)
        appraisal = appraise(Hand(view.hand), view.role, opponent_for(self.name, rules))
        chances = win_chances(discard_races(appraisal, close, position), view.role, position, rules)
        order, _ = order_by(
            [chances["win"], chances["game_points"], appraisal.values["total"][close]]
        )
        return appraisal.throws[close[int(order[0])]]

    def play(self, view: View) -> Card:
        for_points = super().play(view)
        forced = view.legal[0] >> 2 == view.legal[-1] >> 2
        if forced or len(view.live) > 2 or _least_need(view) > self._PEGS_FOR_GAME:
            return for_points
        model = opponent_for(self.name, VARIANTS[view.variant])
        worths = card_values(turn_of(view), model, Position(*view.scores))
        return _of_rank(view, max(worths, key=lambda rank: (worths[rank].win, worths[rank].value)))


def make_player(name: str) -> Player:
    """A built-in player by name, or a new instance of `module:Class`."""
    kinds = RandomPlayer, CasualPlayer, BookPlayer, ExpertPlayer, ChampionPlayer
    if name in PLAYERS:
        return kinds[PLAYERS.index(name)]()
    module, _, kind = str(name).partition(":")
    if not module or not kind:
        raise InputError(
            f"Unknown player {quoted(name)}: choose {one_of([*PLAYERS, 'module:Class'])}."
        )
    try:
        player: Player = getattr(import_module(module), kind)()
    except Exception as error:
        raise InputError(
            f"Cannot make the player {name}: {type(error).__name__}: {error}"
        ) from error
    for method in ("discard", "play"):
        if not callable(getattr(player, method, None)):
            raise InputError(f"The player {name} has no method {method}(view).")
    return player


def turn_of(view: View) -> Turn:
    own = [card for seat, card in view.laid if seat == view.seat]
    keep = tuple(sorted([*view.hand, *own]))
    pile = [card >> 2 for card in view.pile]
    return Turn(view.seat, keep, _ranks_laid(view), pile, view.live, view.thrown, view.starter)


def _least_need(view: View) -> int:
    return VARIANTS[view.variant].target - max(view.scores)


def _one_of_the_best(view: View, values: list[float]) -> tuple[Card, ...]:
    throws, least = combinations(view.hand, VARIANTS[view.variant].thrown), max(values) - TIE
    best = [throw for throw, value in zip(throws, values, strict=True) if value >= least]
    return best[int(view.random.random() * len(best))]


def _ranks_laid(view: View) -> list[tuple[int, Rank]]:
    return [(seat, card >> 2) for seat, card in view.laid]


def _of_rank(view: View, rank: Rank) -> Card:
    return next(card for card in view.legal if card >> 2 == rank)

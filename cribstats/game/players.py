"""The built-in players, and players named as `module:Class`."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from importlib import import_module
from itertools import combinations, compress
from typing import Any, Self

import numpy as np

from cribstats.analysis.bulk import Valuer
from cribstats.analysis.discard import value_throws
from cribstats.analysis.own_choice import champion_lays, champion_throws
from cribstats.analysis.pegging import look_ahead
from cribstats.analysis.ranking import TIE, ties_for_best
from cribstats.analysis.search.styles import LIKINGS, preferences
from cribstats.cards import PIPS, Card, Hand, Rank, rank_of, ranks_of, unseen_by_rank
from cribstats.errors import CardError, InputError, ModelError, PlayError, one_of, quoted
from cribstats.game.view import Player, View, ranks_laid, turn_of
from cribstats.models.library import current_library
from cribstats.models.network import draw_from
from cribstats.models.opponents import Opponent
from cribstats.models.play import PlayPolicy
from cribstats.position import Position
from cribstats.rules import PLAYERS, THROWS_FOR, VARIANTS, plain_name
from cribstats.scoring.play import play_points
from cribstats.stakes import USUAL_STAKES, Stakes


class RandomPlayer:
    """Throws any cards and lays any legal card."""

    def discard(self, view: View) -> Sequence[Card]:
        return view.random.sample(view.hand, VARIANTS[view.variant].thrown)

    def play(self, view: View) -> Card:
        return view.random.choice(view.legal)


class CasualPlayer:
    """Keeps the best hand, and lays the card that scores most at once, else the highest."""

    name = "casual"

    def __init__(self, by_tables: bool = True) -> None:
        self._library, self._by_tables = current_library(), by_tables

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copies the player, but shares the library of models, which is large."""
        memo[id(self._library)] = self._library
        twin = copy(self)
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def discard(self, view: View) -> Sequence[Card]:
        return _one_of_the_best(view, self._standings(view))

    def play(self, view: View) -> Card:
        if _is_forced(view):
            return view.legal[0]
        if len(view.live) > 2:
            return _of_rank(view, self._rank_against_several(view))
        policy = self._library.play_policy(VARIANTS[view.variant])
        moves = policy.moves(ranks_laid(view), view.seat, rank_of(view.hand[0]))
        return _of_rank(view, self._rank_against_one(view, policy, moves))

    def _rank_against_one(self, view: View, policy: PlayPolicy, moves: list[int]) -> Rank:
        """Returns the rank to lay in a two-player game: the legal one that its style ranks highest.

        It uses the same preferences as the pegging search does to predict this player, so the two
        agree.
        """
        state, _ = policy.history(moves)
        (liked,) = preferences(policy, LIKINGS[self.name], np.array([state])).tolist()
        return max(ranks_of(view.legal), key=liked.__getitem__)

    def _rank_against_several(self, view: View) -> Rank:
        pile = ranks_of(view.pile)

        def points(rank: Rank) -> tuple[int, Rank]:
            return play_points(pile, len(pile), rank, view.count + PIPS[rank]), rank

        return max(ranks_of(view.legal), key=points)

    def _opponent(self, view: View) -> Opponent:
        """Returns the model of an opponent who plays as this player does, for valuing throws."""
        return self._library.opponent(self.name, VARIANTS[view.variant])

    def _standings(self, view: View) -> np.ndarray:
        valuer = Valuer(self._opponent(view), view.role, self._by_tables)
        return valuer.standings(view.hand, THROWS_FOR[self.name])


class BookPlayer(CasualPlayer):
    """Throws for hand and crib, and pegs by looking one reply ahead."""

    name = "book"

    def _rank_against_several(self, view: View) -> Rank:
        pile = ranks_of(view.pile)
        fitting = [4 - left for left in unseen_by_rank(view.legal)]
        unseen = unseen_by_rank([*view.hand, *(card for _, card in view.laid)])
        sides = VARIANTS[view.variant].sides
        return look_ahead(
            [*pile, 0], len(pile), view.count, fitting, unseen, view.live, view.seat, sides
        )


class ExpertPlayer(BookPlayer):
    """Throws for hand, crib and pegging. With two players it pegs by the solved strategy."""

    name = "expert"

    def _rank_against_one(self, view: View, policy: PlayPolicy, moves: list[int]) -> Rank:
        draw = view.random.random()
        for rank, chance in policy.strategy(moves, ranks_of(view.hand)).items():
            draw -= chance
            if draw < TIE and chance:
                return rank
        return rank_of(view.legal[-1])


class ChampionPlayer(ExpertPlayer):
    """Throws and pegs for its stakes, by all that it knows. With more players it is an expert."""

    def __init__(self, by_tables: bool = True, stakes: Stakes = USUAL_STAKES) -> None:
        super().__init__(by_tables)
        self._stakes = stakes

    def discard(self, view: View) -> Sequence[Card]:
        rules = VARIANTS[view.variant]
        if rules.players > 2:
            return super().discard(view)
        champion = self._library.opponent("champion", rules)
        values = value_throws(Hand(view.hand), view.role, champion)
        chances = champion_throws(values, Position(*view.scores), self._stakes)
        return values.throws[_drawn(view, chances)]

    def _rank_against_one(self, view: View, policy: PlayPolicy, moves: list[int]) -> Rank:
        """Returns the rank to lay in a two-player game, for the best result from this board score.

        It assumes the opponent `stranger`, who may peg in any style. A search or the opening book
        gives each rank a chance of being laid, and one is drawn by those chances.
        """
        stranger, turn = self._library.opponent("stranger", VARIANTS[view.variant]), turn_of(view)
        chances = champion_lays(stranger, turn, Position(*view.scores), self._stakes)
        return turn.playable[_drawn(view, chances)]


def class_named(name: str) -> Callable[[], Player]:
    module, _, kind = name.partition(":") if isinstance(name, str) else ("", "", "")
    if not module or not kind:
        raise InputError(
            f"Unknown player {quoted(name)}: choose {one_of([*PLAYERS, 'module:Class'])}."
        )
    with _making(name):
        found: Callable[[], Player] = getattr(import_module(module), kind)
    return found


def player_from(given: Any, by_tables: bool = True, stakes: Stakes = USUAL_STAKES) -> Player:
    """Returns a player ready for a game, given a player object, its class or its name.

    `stakes` are what `champion` plays for. With `by_tables`, a built-in player looks its throws up
    in tables, which are slow to build but repay it over many deals.
    """
    if isinstance(given, str):
        return _named(given, by_tables, stakes)
    if isinstance(given, type):
        return _made(given, given.__name__)
    return _checked(given, quoted(given))


def _named(name: str, by_tables: bool, stakes: Stakes) -> Player:
    if plain_name(name) not in PLAYERS:
        return _made(class_named(name), name)
    if plain_name(name) == "champion":
        return ChampionPlayer(by_tables, stakes)
    kinds = {"casual": CasualPlayer, "book": BookPlayer, "expert": ExpertPlayer}
    return kinds[plain_name(name)](by_tables) if plain_name(name) in kinds else RandomPlayer()


def _made(kind: Callable[[], Player], name: str) -> Player:
    with _making(name):
        player = kind()
    return _checked(player, name)


def _checked(given: Any, name: str) -> Player:
    for method in ("discard", "play"):
        if not callable(getattr(given, method, None)):
            raise InputError(f"The player {name} has no method {method}(view).")
    player: Player = given
    return player


@contextmanager
def faults_blamed_on_players() -> Iterator[None]:
    """Turns whatever a user's own player raises into a PlayError that names the file and line."""
    try:
        yield
    except (CardError, PlayError, ModelError):
        raise
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise PlayError(
            f"A player failed in {place.filename}, line {place.lineno}: "
            f"{type(error).__name__}: {error}"
        ) from error


@contextmanager
def _making(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(
            f"Cannot make the player {name}: {type(error).__name__}: {error}"
        ) from error


def _drawn(view: View, chances: np.ndarray) -> int:
    return int(draw_from(chances, np.array(view.random.random())))


def _is_forced(view: View) -> bool:
    if not view.legal:
        raise PlayError("This view has no legal card, so it is not a turn to lay one.")
    return len(view.legal) == 1 or rank_of(view.legal[0]) == rank_of(view.legal[-1])


def _one_of_the_best(view: View, values: np.ndarray) -> tuple[Card, ...]:
    throws = combinations(view.hand, VARIANTS[view.variant].thrown)
    best = list(compress(throws, ties_for_best(values).tolist()))
    return best[int(view.random.random() * len(best))]


def _of_rank(view: View, rank: Rank) -> Card:
    for card in view.legal:
        if rank_of(card) == rank:
            return card
    raise PlayError("The legal cards of this view do not follow from the cards laid so far.")

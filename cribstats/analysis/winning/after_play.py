"""What the game is worth to me once the play is over, and only the show is left."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_cards import rest_of_deal
from cribstats.analysis.beliefs.their_suits import ANY_SUITS, suit_extras
from cribstats.analysis.discard.crib import crib_chances
from cribstats.analysis.discard.hand import hand_scores, holdings_of, starter_chances
from cribstats.analysis.outcome import Outcome
from cribstats.analysis.pegging.lines import PEGGED_OUT, Lines
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.race import OWN_SPAN, THEIR_SPAN
from cribstats.analysis.winning.shows import after_scoring, own_shows
from cribstats.cards import JACK, Card, Hand, rank_of, ranks_of, unseen_by_rank
from cribstats.combinatorics import rank_counts, set_number
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import Role
from cribstats.scoring.tables import SCORES, hand_points
from cribstats.stakes import Stakes

# What a point pegged is worth to the champion, in games, beyond what it does to win this one. It
# settles ties, and so keeps it pegging sensibly in a game that is decided.
FOR_A_POINT = 1e-6

_THEIR_POINTS = THEIR_SPAN + 6  # with a flush of five, and nobs
_REACH = _THEIR_POINTS + SCORES  # more than either can score in the rest of a deal


class Worlds(NamedTuple):
    """What may be hidden from me. A line's `pair` picks one."""

    keeps: np.ndarray  # [world]: theirs
    starters: np.ndarray  # [starter's rank, world]: its chance, given the world


def each_keep(turn: Turn) -> Worlds:
    """A world for each keep, with every starter that could have been cut beside it."""
    return _each_keep(len(turn.keep), turn.keep + turn.throw, turn.starter)


@lru_cache(4)  # each card of a deal asks again
def _each_keep(kept: int, dealt: tuple[Card, ...], starter: Card | None) -> Worlds:
    unseen, copies = unseen_by_rank(dealt), rank_counts(kept)
    spare = np.zeros((13, len(copies)))
    for rank in range(13) if starter is None else [rank_of(starter)]:
        spare[rank] = np.maximum(unseen[rank] - copies[:, rank], 0)
    return Worlds(np.arange(len(copies)), spare / np.maximum(spare.sum(axis=0), 1))


def possible_starters(turn: Turn) -> np.ndarray:
    """[starter]: its chance before the cut, or 0 if I know that it was not cut."""
    dealt, cards = turn.keep + turn.throw, np.arange(52)
    # A placeholder's suit must not make my jack nobs, or stop it from being so.
    jacks_known = turn.knows_suits([card for card in turn.keep if rank_of(card) == JACK])
    if turn.starter is not None and turn.starter in turn.suited and jacks_known:
        return np.asarray(cards == turn.starter, float)
    chances = starter_chances(Hand(dealt, turn.knows_suits(dealt)), np.array(unseen_by_rank(dealt)))
    if turn.knows_suits(turn.keep):
        chances.put(turn.keep, 0)
    return chances if turn.starter is None else chances * (rank_of(cards) == rank_of(turn.starter))


def my_hand_scores(turn: Turn) -> np.ndarray:
    """[starter]: what my keep shows."""
    return np.asarray(hand_scores(holdings_of([turn.keep], turn.knows_suits(turn.keep)))[0])


class LineChances(NamedTuple):
    """Each is [line], once its play is over."""

    win: np.ndarray
    skunk: np.ndarray
    skunked: np.ndarray
    i_am_out: np.ndarray  # first, by the end of the show
    they_are_out: np.ndarray


class GameWorth:
    """The payoff for the game: what it is worth at the stakes, and `for_points` for each point net.

    `position` is the score now. With `averaged` it is quicker: the crib is the usual one for my
    throw, whatever I have kept, and their flush and nobs are as usual, whatever they have shown.
    """

    def __init__(
        self,
        turn: Turn,
        opponent: Opponent,
        position: Position,
        worlds: Worlds,
        averaged: bool,
        stakes: Stakes,
    ) -> None:
        rules, self._opponent, self._position = opponent.rules, opponent, position
        self.role, self._kept = rules.role_at(turn.seat), rules.kept
        self.needs, self._worlds = position.needs(rules), worlds
        self.for_points = FOR_A_POINT + stakes.spread
        # What the dealer must peg, so as not to be skunked if pone counts out.
        self.to_safety = rules.skunk_line + 1 - by_seat(*position, self.role)[1]
        their_role = rules.role_at(1 - turn.seat)
        self._extras = (
            suit_extras(opponent, their_role, ANY_SUITS)
            if averaged
            else turn.their_suits(opponent).extras
        )
        self._shows = _my_shows(opponent, turn.at_the_lead(), averaged)
        board = _worth_after_show(opponent, self.role, stakes)
        self._worths = self._tables(board[None, :, position.own :, position.opponent :])

    def is_decided(self, lines: Lines) -> np.ndarray:
        """Somebody has pegged out."""
        own, theirs = own_first(lines.pone, lines.dealer, self.role)
        return np.asarray((own >= np.intp(self.needs[0])) | (theirs >= np.intp(self.needs[1])))

    def __call__(self, ends: Lines) -> np.ndarray:
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        (worths,) = self._looked_up(self._worths, ends)
        return np.asarray(worths + self.for_points * (own - theirs))

    def chances(self, ends: Lines) -> LineChances:
        return LineChances(*self._looked_up(self._chances, ends))

    @cached_property
    def _chances(self) -> dict[int, np.ndarray]:
        own, theirs = (score + np.arange(_REACH) for score in self._position)
        outcome = outcome_after_show(self._opponent, self.role, own, theirs)
        me, them = np.indices((_REACH, _REACH)) >= np.reshape(self.needs, (2, 1, 1))
        firsts = (me, them & ~me) if self.role == "pone" else (me & ~them, them)
        return self._tables(np.array(np.broadcast_arrays(*outcome[1:], *firsts)))

    def _tables(self, boards: np.ndarray) -> dict[int, np.ndarray]:
        """By the starter's rank, [figure, how the play ends, what I peg, what they peg and show].

        `boards` is [figure, whether the dealer is safe, my points, theirs].
        """
        _, dealer_pegs = by_seat(np.arange(OWN_SPAN)[:, None], np.arange(_THEIR_POINTS), self.role)
        unsafe, safe = (boards[:, at, :OWN_SPAN, :_THEIR_POINTS] for at in (0, 1))
        pegged_out = np.where(dealer_pegs >= self.to_safety, safe, unsafe)
        return {
            rank: np.hstack([_after_my_show(shows, boards, self.role), pegged_out[:, None]])
            for rank, shows in self._shows.items()
        }

    def _looked_up(self, tables: dict[int, np.ndarray], ends: Lines) -> np.ndarray:
        """[figure, line]."""
        own, theirs = own_first(ends.pone, ends.dealer, self.role)
        pegged_out = self.is_decided(ends)
        ending = np.where(pegged_out, PEGGED_OUT, ends.dealer >= np.intp(self.to_safety))
        cells = (ending * OWN_SPAN + own) * _THEIR_POINTS + theirs
        by_rank = {rank: table.reshape(len(table), -1) for rank, table in tables.items()}
        found = next(iter(by_rank.values())).take(cells, axis=1) * pegged_out
        for rank, table in by_rank.items():
            starter = self._worlds.starters[rank].take(ends.pair)
            shown = np.flatnonzero((starter > 0) & ~pegged_out)
            keep = self._worlds.keeps.take(ends.pair.take(shown))
            cell = cells.take(shown) + hand_points(self._kept)[:, rank].take(keep)
            by_suits = (
                odds[rank].take(keep) * table.take(cell + more, axis=1)
                for more, odds in self._extras
            )
            for figure, worth in zip(found, starter.take(shown) * sum(by_suits), strict=True):
                figure[shown] += worth
        return np.asarray(found)

    @property
    def knows_the_starter(self) -> bool:
        return len(self._worths) == 1

    def as_tables(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The worth for compiled code, if it `knows_the_starter`: for each of these worlds, rows of
        (their hand's points, chance); and [how the play ends, my pegging, all their points]."""
        ((rank, (worths,)),), keeps = self._worths.items(), self._worlds.keeps.take(pairs)
        shows = np.empty((len(pairs), len(self._extras), 2))
        shows[..., 0] = hand_points(self._kept)[keeps, rank, None] + [n for n, _ in self._extras]
        for way, (_, odds) in enumerate(self._extras):
            shows[:, way, 1] = odds[rank].take(keeps)
        return shows, worths


def outcome_after_show(
    opponent: Opponent, role: Role, own: np.ndarray, theirs: np.ndarray
) -> Outcome:
    """[whether the dealer is safe, my score, their score], once a whole deal has been counted.

    Scores may pass the last hole. The count stops when pone is out, so the dealer is then skunked
    unless already safe: past the skunk line when the play ended.
    """
    rules, onward = opponent.rules, opponent.board.onward
    pone, dealer = by_seat(own[:, None], theirs[None, :], role)
    pone_out, dealer_out = pone >= rules.target, dealer >= rules.target
    later = Outcome.of_dealer(onward[np.where(pone_out, 0, pone), np.where(dealer_out, 0, dealer)])
    win = np.where(dealer_out, 1, later.win) * ~pone_out
    skunk = np.where(dealer_out, pone <= rules.skunk_line, later.skunk)
    unsafe = np.array([1, 0])[:, None, None]
    skunked = np.where(pone_out, unsafe, later.skunked * ~dealer_out)
    return Outcome("dealer", *np.broadcast_arrays(win, skunk * ~pone_out, skunked)).seen_by(role)


@kept_with_model()
def _worth_after_show(opponent: Opponent, role: Role, stakes: Stakes) -> np.ndarray:
    scores = np.arange(opponent.rules.target + _REACH)
    return outcome_after_show(opponent, role, scores, scores).worth(stakes)


def _after_my_show(shows: np.ndarray, boards: np.ndarray, role: Role) -> np.ndarray:
    """[..., what I peg, what they peg and show]: the mean over my hand and the crib."""
    means = np.zeros((*boards.shape[:-2], OWN_SPAN, _THEIR_POINTS))
    for hand in np.flatnonzero(shows.any(axis=1)).tolist():
        if role == "dealer":
            ahead = boards[..., hand : hand + OWN_SPAN + SCORES, :_THEIR_POINTS]
            means += after_scoring(shows[hand], OWN_SPAN) @ ahead
        else:
            ahead = boards[..., hand : hand + OWN_SPAN, : _THEIR_POINTS + SCORES]
            means += ahead @ after_scoring(shows[hand], _THEIR_POINTS).T
    return means


@kept_with_model(most=4)  # each card of a deal asks again
def _my_shows(opponent: Opponent, turn: Turn, averaged: bool) -> dict[int, np.ndarray]:
    """For each rank that the starter may have, the chance of [my hand's points, the crib's]."""
    starters = possible_starters(turn)
    shows = own_shows(starters, my_hand_scores(turn), _cribs(turn, opponent, averaged))
    return {rank: shows[rank] for rank in range(13) if starters[4 * rank :][:4].any()}


def _cribs(turn: Turn, opponent: Opponent, averaged: bool) -> np.ndarray:
    """[starter, points]: with my throw if I know it, or else an average crib."""
    if not turn.throw:
        return opponent.board.cribs.repeat(4, axis=0)
    if averaged and (champion := opponent.champion):
        usual = champion.averages.cribs[turn.seat, set_number(ranks_of(turn.throw))]
        return np.asarray(usual.repeat(4, axis=0), float)
    dealt = Hand(turn.keep + turn.throw, turn.knows_suits(turn.keep + turn.throw))
    unseen = np.array(unseen_by_rank(dealt.cards))
    rest = rest_of_deal(opponent, opponent.rules.role_at(turn.seat), unseen).crib
    cribs = crib_chances(holdings_of([turn.throw], dealt.suited), dealt, unseen, rest).by_starter()
    if dealt.suited:
        return np.asarray(cribs[0])
    return np.asarray(cribs.reshape(13, 4, -1).mean(axis=1).repeat(4, axis=0))

"""How the game may end after a throw: who gets out in this deal, and whether in the play."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.beliefs.their_suits import suit_extras
from cribstats.analysis.champion.beliefs import champion_keeps, unseen_beside, usual_cribs
from cribstats.analysis.champion.cards import Table
from cribstats.analysis.champion.deals import leads_at, play_on
from cribstats.analysis.champion.own_choice import seen_from_my_seat
from cribstats.analysis.discard.values import ThrowValues
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.winning.race import Race, win_after_show
from cribstats.analysis.winning.throw_races import pegging_race, throw_races
from cribstats.cards import JACK, rank_of
from cribstats.combinatorics import rank_counts
from cribstats.models.champion import Champion
from cribstats.models.network import draw_from
from cribstats.models.play_hands import FIRST
from cribstats.models.play_machine import DEALER, PONE, seat_of
from cribstats.position import Position, by_seat, own_first
from cribstats.rules import HEELS
from cribstats.scoring.tables import hand_points

SAMPLED_DEALS = 12_000


class Endings(NamedTuple):
    """Chances that add up to 1. Pegging out includes his heels, and counting out the crib."""

    peg_out: float
    count_out: float
    win_later: float
    they_peg_out: float
    they_count_out: float
    lose_later: float

    @property
    def another_deal(self) -> float:
        return self.win_later + self.lose_later


def endings_after(values: ThrowValues, place: int, position: Position, win: float) -> Endings:
    """`win` is the throw's chance of winning. The ways to win are made to add up to it."""
    chances, champion = _between_experts(values, place, position), values.opponent.champion
    if champion and (weight := champion.endgame_weight(*position)):
        chances += weight * (_between_champions(champion, values, place, position) - chances)
    chances *= np.array([[win], [1 - win]]) / np.maximum(chances.sum(axis=1, keepdims=True), 1e-12)
    return Endings(*chances.ravel().round(11).tolist())


def _between_experts(values: ThrowValues, place: int, position: Position) -> np.ndarray:
    """[me, then them; pegs out, counts out, wins later], summed over every line."""
    opponent, role = values.opponent, values.role
    whole = Race(*(part[0] for part in throw_races(values, [place])))
    needs = by_seat(*position.needs(opponent.rules), role)
    pegging, in_all = (_going_out(race, *needs) for race in (pegging_race(values, place), whole))
    pone, dealer = by_seat(*position, role)
    going_on = whole.ends[: needs[PONE], : needs[DEALER]]
    later = win_after_show(opponent.board, "dealer").T[pone:, dealer:]
    dealer_later = (going_on * later[: going_on.shape[0], : going_on.shape[1]]).sum()
    by_seats = np.array([pegging, in_all - pegging, (going_on.sum() - dealer_later, dealer_later)])
    return np.maximum(own_first(by_seats[:, PONE], by_seats[:, DEALER], role), 0)


def _going_out(race: Race, pone_needs: int, dealer_needs: int) -> np.ndarray:
    """[seat]: the chance of reaching the last hole first."""
    pone = race.pone_out[pone_needs : pone_needs + 1, :dealer_needs]
    dealer = race.dealer_out[:pone_needs, dealer_needs : dealer_needs + 1]
    return np.array([pone.sum(), dealer.sum()])


def _between_champions(
    champion: Champion, values: ThrowValues, place: int, position: Position
) -> np.ndarray:
    """The same, from deals played out. Every throw of a hand meets the same seeded cards."""
    opponent, random = values.opponent, np.random.default_rng(0)
    policy, target = opponent.play_policy, opponent.rules.target
    starters = random.choice(52, SAMPLED_DEALS, p=values.starters)
    table = _sampled_table(champion, values, place, position, starters, random)
    draws = random.random((SAMPLED_DEALS, 2, 5))
    pegged = play_on(champion, policy, table, leads_at(policy, table), draws)
    crib = draw_from(values.cribs.by_starter()[place, starters], random.random(SAMPLED_DEALS))
    pone, dealer = np.minimum(pegged, target) + table.shows
    dealer += crib

    pegs_out = pegged >= target
    counts_out = np.array([pone >= target, (pone < target) & (dealer >= target)])
    counts_out &= ~pegs_out.any(axis=0)
    dealer_wins = win_after_show(champion.board, "dealer")[dealer, pone]
    later = np.array([1 - dealer_wins, dealer_wins]) * (np.maximum(pone, dealer) < target)
    by_seats = np.array([pegs_out, counts_out, later]).mean(axis=2)
    return np.array(own_first(by_seats[:, PONE], by_seats[:, DEALER], values.role))


def _sampled_table(
    champion: Champion,
    values: ThrowValues,
    place: int,
    position: Position,
    starters: np.ndarray,
    random: np.random.Generator,
) -> Table:
    """My keep against one of theirs, drawn to go with each of the `starters`."""
    opponent, seat = values.opponent, seat_of(values.role)
    kept, cuts = opponent.rules.kept, rank_of(starters)
    chances = champion_keeps(
        opponent, champion, 1 - seat, by_seat(*position, values.role), values.unseen
    )
    keeps = np.zeros(len(cuts), np.intp)
    for rank in np.unique(cuts):
        beside = chances * np.maximum(values.unseen[rank] - rank_counts(kept)[:, rank], 0)
        keeps[cuts == rank] = random.choice(
            len(beside), (cuts == rank).sum(), p=beside / beside.sum()
        )
    points, odds = zip(*suit_extras(opponent, opponent.rules.role_at(1 - seat)), strict=True)
    by_suits = draw_from(np.array(odds)[:, cuts, keeps].T, random.random(len(cuts)))

    turn = Turn.before_the_play(seat, values.keeps[place], values.throws[place], values.hand.suited)
    table = seen_from_my_seat(champion, turn, position, starters)
    table.keeps[1 - seat] = FIRST[kept] + keeps
    table.unseen[1 - seat] = unseen_beside(FIRST[kept] + keeps, cuts)
    table.shows[1 - seat] = hand_points(kept)[keeps, cuts] + np.take(points, by_suits)
    table.cribs[1 - seat] = usual_cribs(champion).take(cuts)
    table.scores[DEALER] += HEELS * (cuts == JACK)
    return table

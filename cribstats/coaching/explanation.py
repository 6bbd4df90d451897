"""The facts behind the advice on a throw: why the best is best, and where its points come from."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import rank_cards
from cribstats.analysis.discard.point_sources import (
    Sources,
    crib_by_starter,
    crib_sources,
    hand_sources,
)
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.ranking import beats
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import Rank, cards_of_rank
from cribstats.coaching.board_facts import BoardFacts, board_facts
from cribstats.coaching.comparison import Comparison, compare, is_to_the_point
from cribstats.coaching.play_explanation import all_but_tied
from cribstats.models.play_machine import PONE
from cribstats.notation import as_written
from cribstats.stakes import PLAYED_FOR, USUAL_BY


class Verdict(NamedTuple):
    """The best throw beside the next best."""

    best: Option
    by: str  # the figure that it is best in
    runner_up: Option | None  # None if every throw comes to the same
    on_points: Comparison | None  # of the two. The runner-up may be the better there
    points_explain: bool = False  # which they seldom do when the dealer is nearly out


class PeggingEffect(NamedTuple):
    with_pegging: Option  # the best throw for points
    without: Option | None  # the best for hand and crib alone, if that is another


class PointSources(NamedTuple):
    option: Option
    hand: Sources
    crib: Sources
    crib_share: float  # mine: negative if the crib is theirs


class CutWorth(NamedTuple):
    """What one rank of starter does for the best throw."""

    rank: Rank
    cards: int  # left in the pack
    hands: list[int]  # what the hand may show, by the starter's suit, lowest first
    crib: float | None  # on average


class Explanation(NamedTuple):
    verdict: Verdict
    pegging: PeggingEffect | None  # without a score
    board: BoardFacts | None  # with one
    leads: list[str]  # for pone in a two-player game: the best, and any that tie or all but tie
    sources: list[PointSources]  # of the best throw, and the runner-up
    cuts: list[CutWorth]


def explain(ranked: RankedThrows, with_lead: bool = True) -> Explanation:
    """The lead takes a search of the play, which is most of the time."""
    verdict, position = verdict_on(ranked, ranked.best), ranked.position
    leads = with_lead and ranked.best.role == "pone" and ranked.values.opponent.rules.players == 2
    return Explanation(
        verdict,
        pegging=None if position else _pegging_effect(ranked),
        board=board_facts(ranked, position) if position else None,
        leads=_best_leads(ranked) if leads else [],
        sources=[_sources(ranked, option) for option in (ranked.best, ranked.runner_up) if option],
        cuts=_cuts(ranked),
    )


def verdict_on(ranked: RankedThrows, best: Option) -> Verdict:
    """`best` is any of the options that tie for first."""
    other = ranked.runner_up
    if other is None:
        return Verdict(best, ranked.by, None, None)
    better, worse = (other, best) if beats(other.total, best.total) else (best, other)
    on_points = compare(ranked, better, worse)
    explains = ranked.by not in PLAYED_FOR or is_to_the_point(on_points, ranked)
    return Verdict(best, ranked.by, other, on_points, explains)


def _pegging_effect(ranked: RankedThrows) -> PeggingEffect:
    overall, plain = ranked.ordered_by("total").best, ranked.ordered_by("net").best
    return PeggingEffect(overall, plain if beats(plain.net, overall.net) else None)


def _best_leads(ranked: RankedThrows) -> list[str]:
    values, place = ranked.values, ranked.places[0]
    keep, suited = values.keeps[place], values.hand.suited
    turn = Turn.before_the_play(PONE, keep, values.throws[place], suited)
    legal = [as_written(card, suited) for card in keep]
    by = ranked.by if ranked.by in PLAYED_FOR else USUAL_BY
    cards = rank_cards(turn, legal, values.opponent, ranked.position, by)
    return cards.tied_for_best + all_but_tied(cards)


def _sources(ranked: RankedThrows, option: Option) -> PointSources:
    values, place = ranked.values, ranked.place_of(option)
    share = values.opponent.rules.crib_share(values.role)
    return PointSources(option, hand_sources(values, place), crib_sources(values, place), share)


def _cuts(ranked: RankedThrows) -> list[CutWorth]:
    values, place = ranked.values, ranked.places[0]
    cribs, cuts = crib_by_starter(values, place), []
    for rank in range(13):
        cards = [card for card in cards_of_rank(rank) if values.starters[card]]
        crib = float(np.average(cribs[cards], weights=values.starters[cards])) if cards else None
        hands = sorted(set(values.hands[place, cards].tolist()))
        cuts.append(CutWorth(rank, int(values.unseen[rank]), hands, crib))
    return cuts

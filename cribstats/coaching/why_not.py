"""Why not my choice? The best one against it, starter by starter or reply by reply."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.discard.point_sources import crib_by_starter
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import RANKS, cards_of_rank
from cribstats.coaching.card_grades import CardFacts, card_facts
from cribstats.coaching.comparison import Comparison, compare
from cribstats.coaching.last_deal import ThrowReason, throw_reason
from cribstats.coaching.skunks import figure_at_issue
from cribstats.errors import CardError
from cribstats.notation import Cards, card_name, read_cards
from cribstats.rules import WIN_COLUMNS


class ByStarter(NamedTuple):
    """What each of two throws comes to on one rank of starter: the figure that orders them, or
    the chance of a skunk if the game is all but decided."""

    rank: str
    cards: int  # left in the pack
    best: float
    other: float


class ByReply(NamedTuple):
    """What each of two cards comes to after one reply: `value`, or with a score `win`, or the
    chance of a skunk if that decides. It is None where they never make that reply."""

    reply: str
    best_chance: float
    best: float | None
    other_chance: float
    other: float | None


class WhyNotThrow(NamedTuple):
    best: Option
    other: Option
    by: str
    figure: str  # that the starters give
    reason: ThrowReason | Comparison
    starters: list[ByStarter]


class WhyNotCard(NamedTuple):
    best: CardFacts
    other: CardFacts
    ties: bool
    figure: str  # that the replies give
    replies: list[ByReply]


def why_not_throw(ranked: RankedThrows, other: Option) -> WhyNotThrow:
    """A throw that is best is itself set against the runner-up."""
    best, other = (other, ranked.runner_up or other) if other.rank == 1 else (ranked.best, other)
    reason = (throw_reason if ranked.by in WIN_COLUMNS else compare)(ranked, best, other)
    values, scored = ranked.values, ranked.by in WIN_COLUMNS
    figure = figure_at_issue([best, other], ranked.by) if scored else ranked.by
    starters = [
        ByStarter(
            RANKS[rank],
            int(cards),
            *(_on_a_cut(ranked, each, rank, figure) for each in (best, other)),
        )
        for rank, cards in enumerate(values.unseen)
        if cards
    ]
    return WhyNotThrow(best, other, ranked.by, figure, reason, starters)


def why_not_card(ranked: RankedCards, card: Cards) -> WhyNotCard:
    """The card that is best is itself set against the next."""
    named, names = read_cards(card), [advice.card for advice in ranked.advice]
    wanted = [{card_name(one), RANKS[one[0]]} for one in named]
    meant = [
        at
        for at, name in enumerate(names)
        if wanted and (name in wanted[0] or {name[0]} == wanted[0])
    ]
    if len(named) != 1 or not meant:
        raise CardError(f"Compare one of the cards that you may lay: {' '.join(names)}.")
    others = [at for at, rank in enumerate(ranked.ranks) if rank != ranked.ranks[0]]
    at = meant[0] if meant[0] in others else min(others, default=0)
    chances = [
        {reply.card: reply.chance for reply in ranked.advice[n].replies or ()} for n in (0, at)
    ]
    best, other = card_facts(ranked, 0), card_facts(ranked, at)
    figure, weighing = "value", best.weighed_against(other)
    if weighing:
        figure = figure_at_issue([best.advice, other.advice], "win")
    if weighing and weighing.decides:
        figure = "skunk" if weighing.decides.to_give else "skunked"
    place = {"skunk": 1, "skunked": 2}.get(figure, 0)
    results = [
        {reply: figures[place] for reply, figures in ranked.prospects[n].results.items()}
        for n in (0, at)
    ]
    replies = [
        ByReply(
            name,
            chances[0].get(name, 0),
            results[0].get(name),
            chances[1].get(name, 0),
            results[1].get(name),
        )
        for name in (*RANKS, "go")
        if name in chances[0] or name in chances[1]
    ]
    ties = names[at] in ranked.tied_for_best
    return WhyNotCard(best, other, ties, figure, replies)


def _on_a_cut(ranked: RankedThrows, option: Option, rank: int, figure: str) -> float:
    values, place, cut = ranked.values, ranked.place_of(option), list(cards_of_rank(rank))
    if ranked.position and ranked.by in WIN_COLUMNS:
        outcome = Forecaster(values.opponent).after_throw(values, ranked.position, [place], cut)
        return float(outcome.figures()[figure][0])
    share = values.opponent.rules.crib_share(values.role) * (ranked.by != "hand")
    nets = values.hands[place] + share * crib_by_starter(values, place)
    pegging = option.pegging if ranked.by == "total" else 0
    return float(np.average(nets[cut], weights=values.starters[cut])) + pegging

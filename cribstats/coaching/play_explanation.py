"""The facts behind the advice on a card: why the best is best, and what they seem to hold."""

from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards, losses_against
from cribstats.analysis.search.beliefs import Beliefs, Holds
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import (
    CardFacts,
    GradedCard,
    card_facts,
    least_card_mistake,
    other_opponents,
)
from cribstats.formats.written_play import WrittenPlay
from cribstats.stakes import PLAYED_FOR

_TELLING = 0.06  # a change in the chance of a rank that is worth a word
_AS_NAMED = 0.9  # an opponent who is this likely to be in the style named needs no remark
_ALL_BUT_TIED = 0.05  # points
POINT = 0.02  # about what a point is worth in the chance of winning, in a close game


class PlayExplanation(NamedTuple):
    cards: list[CardFacts]  # one of each rank, best first
    rivals: list[CardFacts]  # the next best, and any card that tempts with more points at once


class Reading(NamedTuple):
    """What their throw and their play say, beside what the unseen cards alone would."""

    holds: Holds
    likelier: list[str]
    less_likely: list[str]
    impossible: list[str]
    styles: dict[str, float]  # by name: the chance that they are playing in each
    styles_told: dict[str, float]  # the same for a sentence, or empty if it would be no news


class PlayFacts(NamedTuple):
    """All that `peg` has to tell."""

    written: WrittenPlay
    cards: RankedCards | None  # if I have a card to lay
    graded: list[GradedCard]
    reading: Reading | None  # with an explanation
    against_an_expert: str | None  # the card to lay instead, if that makes a difference


def all_but_tied(ranked: RankedCards) -> list[str]:
    """The cards that are behind the best by too little to matter, in points and at the stakes."""
    best, point = ranked.advice[0], POINT * PLAYED_FOR[ranked.by].prizes[0]
    return [
        card.card
        for card, loss in zip(ranked.advice, ranked.by_losses or ranked.point_losses, strict=True)
        if card.card not in ranked.tied_for_best
        and abs(best.value - card.value) < _ALL_BUT_TIED
        and loss < _ALL_BUT_TIED * (point if ranked.position else 1)
    ]


def against_an_expert(ranked: RankedCards) -> str | None:
    """The best card against an expert, unless the advised one all but ties with it there.

    That is to within half of the least mistake, which with no score is the same 0.05 points.
    """
    if "expert" not in other_opponents(ranked.opponent) or len(ranked.turn.playable) == 1:
        return None
    lost = losses_against("expert", ranked)
    best = lost.index(0)
    matters = lost[0] >= least_card_mistake(ranked, 0, best) / 2
    return ranked.advice[best].card if matters else None


def explain_cards(ranked: RankedCards) -> PlayExplanation:
    firsts = [ranked.ranks.index(rank) for rank in dict.fromkeys(ranked.ranks)]
    cards = [card_facts(ranked, at) for at in firsts]
    worse = [card for card in cards if card.advice.card not in ranked.tied_for_best]
    tempting = [card for card in worse[1:] if card.points > cards[0].points]
    return PlayExplanation(cards, worse[:1] + tempting)


def read_their_hand(beliefs: Beliefs) -> Reading:
    holds = beliefs.holds()
    change = {rank: now - plain for rank, now, plain in zip(RANKS, *holds, strict=True)}
    return Reading(
        holds,
        likelier=[rank for rank in RANKS if change[rank] >= _TELLING],
        less_likely=[rank for rank in RANKS if change[rank] <= -_TELLING],
        impossible=[rank for rank, now in zip(RANKS, holds.believed, strict=True) if not now],
        styles=beliefs.styles(),
        styles_told=_styles_worth_telling(beliefs),
    )


def _styles_worth_telling(beliefs: Beliefs) -> dict[str, float]:
    """There are none before they have laid a card, or if they lay just as they were named."""
    styles, weights = beliefs.styles(), beliefs.opponent.mixture.weights
    as_named = len(weights) == 1 and sum(map(styles.__getitem__, weights)) > _AS_NAMED
    if as_named or beliefs.cards == len(beliefs.turn.keep):
        return {}
    if styles["champion"] == styles["expert"]:  # before the endgame they are one style
        styles["expert"] += styles.pop("champion")
    return styles

"""The facts behind the advice on a card: why the best is best, and what they seem to hold."""

from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards
from cribstats.analysis.pegging.their_hands import Holds
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import CardFacts, GradedCard, card_facts
from cribstats.formats.written_play import WrittenPlay

_TELLING = 0.06  # a change in the chance of a rank that is worth a word


class PlayExplanation(NamedTuple):
    cards: list[CardFacts]  # one of each rank, best first
    rivals: list[CardFacts]  # the next best, and any card that tempts with more points at once


class Reading(NamedTuple):
    """What their throw and their play say, beside what the unseen cards alone would."""

    holds: Holds
    likelier: list[str]
    less_likely: list[str]
    impossible: list[str]


class PlayFacts(NamedTuple):
    """All that `peg` has to tell."""

    written: WrittenPlay
    cards: RankedCards | None  # if I have a card to lay
    graded: list[GradedCard]
    reading: Reading | None  # with an explanation


def explain_cards(ranked: RankedCards) -> PlayExplanation:
    firsts = [ranked.ranks.index(rank) for rank in dict.fromkeys(ranked.ranks)]
    cards = [card_facts(ranked, at) for at in firsts]
    worse = [card for card in cards if card.advice.card not in ranked.tied_for_best]
    tempting = [card for card in worse[1:] if card.points > cards[0].points]
    return PlayExplanation(cards, worse[:1] + tempting)


def read_their_hand(holds: Holds) -> Reading:
    change = {rank: now - plain for rank, now, plain in zip(RANKS, *holds, strict=True)}
    return Reading(
        holds,
        likelier=[rank for rank in RANKS if change[rank] >= _TELLING],
        less_likely=[rank for rank in RANKS if change[rank] <= -_TELLING],
        impossible=[rank for rank, now in zip(RANKS, holds.believed, strict=True) if not now],
    )

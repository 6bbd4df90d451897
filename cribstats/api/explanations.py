"""`explain()`: the facts behind the advice, as records that print as `--explain` does."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cribstats.analysis.card_advice import Advice, RankedCards
from cribstats.analysis.outcome import Endings
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import CardGrade
from cribstats.coaching.explanation import Explanation, explain
from cribstats.coaching.play_explanation import PlayFacts
from cribstats.coaching.why_not import (
    ByReply,
    ByStarter,
    WhyNotCard,
    WhyNotThrow,
    why_not_card,
    why_not_throw,
)
from cribstats.errors import InputError
from cribstats.notation import Cards, parse_throw
from cribstats.render.blocks import Block, as_html, as_lines
from cribstats.render.text.explanation import explanation_blocks
from cribstats.render.text.peg import peg_blocks
from cribstats.render.text.why_not import why_not_card_blocks, why_not_throw_blocks


class _Shown:
    """A record that shows itself, when it is printed and in a notebook."""

    def _blocks(self) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(as_lines(self._blocks()))

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


class Source(NamedTuple):
    """Where the average points of one throw's hand, or of its crib, come from."""

    discard: str
    part: str
    fifteens: float
    pairs: float
    runs: float
    flush: float
    nobs: float


class Cut(NamedTuple):
    """What one rank of starter does for the best throw."""

    rank: str
    cards: int  # left in the pack
    hand_min: int | None  # by the starter's suit
    hand_max: int | None
    crib: float | None  # on average


@dataclass(frozen=True, repr=False)
class ThrowExplanation(_Shown):
    role: str
    best: Option
    runner_up: Option | None  # None if every throw comes to the same
    gains: dict[str, float]  # of the best on the runner-up, in hand, crib and pegging
    best_lead: str | None  # for pone in a two-player game
    sources: list[Source]
    cuts: list[Cut]
    endings: dict[str, Endings]  # by throw, where the game may end in this deal
    _facts: Explanation = field(compare=False)

    def _blocks(self) -> list[Block]:
        return explanation_blocks(self._facts)


@dataclass(frozen=True, repr=False)
class ThrowComparison(_Shown):
    best: Option
    other: Option  # the one asked about, or if that is best the runner-up
    starters: list[ByStarter]
    _facts: WhyNotThrow = field(compare=False)

    def _blocks(self) -> list[Block]:
        return why_not_throw_blocks(self._facts)


@dataclass(frozen=True, repr=False)
class CardComparison(_Shown):
    best: Advice
    other: Advice  # the one asked about, or if that is best the next
    replies: list[ByReply]
    _facts: WhyNotCard = field(compare=False)

    def _blocks(self) -> list[Block]:
        return why_not_card_blocks(self._facts)


class EachRole(_Shown, tuple[ThrowExplanation | ThrowComparison, ...]):
    """The explanations of an analysis that has several roles."""

    def _blocks(self) -> list[Block]:
        return [block for each in self for block in each._blocks()]  # noqa: SLF001


@dataclass(frozen=True, repr=False)
class CardExplanation(_Shown):
    advice: list[Advice]  # best first, with their replies. Empty unless I have a card to lay
    holds: dict[str, float] | None  # the chance that they hold each rank, with two players
    graded: list[CardGrade]
    styles: dict[str, float] | None  # and that they are playing in each style
    _facts: PlayFacts = field(compare=False)

    def _blocks(self) -> list[Block]:
        return peg_blocks(self._facts)


def throw_explanation(ranked: RankedThrows) -> ThrowExplanation:
    facts = explain(ranked)
    best, other = facts.verdict.best, facts.verdict.runner_up
    weights = {"hand": 1, "crib": ranked.values.opponent.rules.crib_share(best.role), "pegging": 1}
    return ThrowExplanation(
        best.role,
        best,
        other,
        {
            name: weight * (getattr(best, name) - getattr(other or best, name))
            for name, weight in weights.items()
        },
        next(iter(facts.leads), None),
        [
            Source(option.discard, part, *map(float, points))
            for option, hand, crib, _ in facts.sources
            for part, points in (("hand", hand), ("crib", crib))
        ],
        [
            Cut(RANKS[rank], cards, min(hands, default=None), max(hands, default=None), crib)
            for rank, cards, hands, crib in facts.cuts
        ],
        dict(facts.board.endings) if facts.board else {},
        facts,
    )


def throw_comparison(ranked: RankedThrows, throw: Cards) -> ThrowComparison:
    values = ranked.values
    facts = why_not_throw(
        ranked, ranked.option_for(parse_throw(throw, values.hand, values.opponent.rules))
    )
    return ThrowComparison(facts.best, facts.other, facts.starters, facts)


def card_comparison(ranked: RankedCards | None, card: Cards) -> CardComparison:
    if ranked is None or ranked.opponent.rules.players > 2:
        raise InputError("Cards are compared only with two players, when you have one to lay.")
    facts = why_not_card(ranked, card)
    return CardComparison(facts.best.advice, facts.other.advice, facts.replies, facts)

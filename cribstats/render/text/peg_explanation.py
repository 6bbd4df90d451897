"""`peg --explain`, and the grades of the cards that I have laid, for a terminal."""

from collections.abc import Mapping, Sequence

from cribstats.analysis.card_advice import TheirReply
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import CardFacts, GradedCard
from cribstats.coaching.play_explanation import PlayExplanation, Reading
from cribstats.errors import one_of
from cribstats.render.blocks import Block, Remarks, Table
from cribstats.render.card_words import card_cost, card_reason, why_better, why_sound
from cribstats.render.figures import gap, percents_of
from cribstats.words import percent

_LIKELY, _DANGEROUS = 3, 3  # how many replies of each kind are listed


def card_explanation_blocks(explanation: PlayExplanation) -> list[Block]:
    best = explanation.cards[0]
    reasons = [
        f"Not {rival.advice.card}: {why_better(best, rival)}" for rival in explanation.rivals
    ]
    alike = "No other card is any better or worse." if explanation.cards[1:] else "No other fits."
    why = Remarks(f"Why {best.advice.card}", reasons or [alike])
    rows = [
        [
            card.advice.card,
            card.total,
            card.points,
            f"{card.advice.own:.2f}",
            f"{gap(card.advice.own or 0, card.advice.value):z.2f}",
        ]
        for card in explanation.cards
    ]
    parts = Table(["card", "count", "scores now", "from here you peg", "they peg"], rows)
    replies = [row for card in explanation.cards for row in _reply_rows(card)]
    header = ["after", "they lay", "chance", "for", "you answer", "for", ""]
    return [why, parts, *[Table(header, replies, left=(0, 1, 4, 6))] * bool(replies)]


def reading_blocks(reading: Reading) -> list[Block]:
    believed, by_the_cards = (
        [percent(chance, 0).rstrip("%") for chance in each] for each in reading.holds
    )
    rows = [["by their play", *believed], ["by the cards", *by_the_cards]]
    remarks = [
        f"{opening} {one_of(ranks)}."
        for opening, ranks in (
            ("Their throw and their play so far make it likelier that they hold", reading.likelier),
            ("They are less likely than the cards alone would say to hold", reading.less_likely),
            ("They cannot hold", reading.impossible),
        )
        if ranks
    ]
    if reading.styles_told:
        remarks.append(f"They seem to be playing as {styles_text(reading.styles_told)}.")
    return [Table(["they hold (%)", *RANKS], rows), *[" ".join(remarks)] * bool(remarks)]


def styles_text(chances: Mapping[str, float]) -> str:
    """Such as "book (70%) or casual (30%)", with the likeliest first."""
    names = sorted(filter(chances.get, chances), key=lambda name: -chances[name])
    shares = percents_of([chances[name] for name in names])
    return one_of([f"{name} ({share})" for name, share in zip(names, shares, strict=True)])


def graded_remarks(graded: Sequence[GradedCard]) -> Remarks:
    return Remarks("Your cards so far", list(map(_grade, graded)))


def _grade(card: GradedCard) -> str:
    (laid, best, *_), cost = card.grade, card_cost(card)
    if card.is_mistake:
        return f"{laid} cost {cost}. {card_reason(card)}"
    told = f"{laid} was sound: {why_sound(card)}"
    if laid == best or not card.grade.by_loss:
        told = f"{laid} was best."
    return f"{told} {card_reason(card)}" if card.skunk_play else told


def _reply_rows(card: CardFacts) -> list[list[object]]:
    """The likeliest replies, and then any others that put them out, or score."""
    likely = (card.advice.replies or ())[:_LIKELY]
    shown = dict.fromkeys([*likely, *card.fatal[:_DANGEROUS], *card.dangers[:_DANGEROUS]])
    return [[card.advice.card * (at == 0), *_reply(card, reply)] for at, reply in enumerate(shown)]


def _reply(card: CardFacts, reply: TheirReply) -> list[object]:
    warning = "they are out" if reply in card.fatal else ""
    if not warning and card.is_set_back_by(reply):
        warning = "danger"
    chance, answer = percent(reply.chance, 0), reply.answer or ""
    return [reply.card, chance, reply.points or "", answer, reply.answer_points or "", warning]

"""Puts the facts about a card into a player's words."""

from collections.abc import Sequence

from cribstats.analysis.card_advice import TheirReply
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import CardFacts, CardGrade, GradedCard
from cribstats.errors import one_of
from cribstats.words import listed, loss_text, percent

_SEEN = 0.05  # points: a smaller difference is not worth a word


def card_cost(grade: CardGrade) -> str:
    """What a card lost, with its unit."""
    if grade.win_loss is None:
        return f"{loss_text(grade.loss, 'points')} points"
    return f"{loss_text(grade.win_loss, 'win')} in winning chances"


def card_reason(graded: GradedCard) -> str | None:
    """Why another card was better, or None if this one was no mistake."""
    return why_better(graded.best, graded.chosen) if graded.is_mistake else None


def why_better(best: CardFacts, other: CardFacts) -> str:
    if best.pegs_out:
        return f"{best.advice.card} pegs out at once."
    sentences = [*_at_once(best, other), *_over_the_play(best, other)]
    wins = percent(best.advice.win or 0), percent(other.advice.win or 0)
    if wins[0] != wins[1]:
        sentences.insert(0, f"{best.advice.card} wins {wins[0]} of games, against {wins[1]}.")
    return " ".join(sentences) or f"{best.advice.card} is ahead by a hair."


def _at_once(best: CardFacts, other: CardFacts) -> list[str]:
    """What each card scores, and what it lets them score with their next."""
    name, risk = other.advice.card, None
    if other.fatal_chance > best.fatal_chance + 0.01:
        risk = f"lets them peg out with {_any_of(other.fatal)}"
    elif other.risk > best.risk + _SEEN:
        risk = f"lets them score with {_any_of(other.dangers)}"
    sentences = []
    if best.points > other.points:
        sentences.append(f"{best.advice.card} scores {best.points} at once.")
    if other.points > best.points:
        sentences.append(f"{name} scores {other.points} at once{f', but {risk}' if risk else ''}.")
    elif risk:
        sentences.append(f"{name} {risk}.")
    return sentences


def _over_the_play(best: CardFacts, other: CardFacts) -> list[str]:
    own = (best.advice.own or 0) - (other.advice.own or 0)
    theirs = (best.advice.theirs or 0) - (other.advice.theirs or 0)
    changes = [
        f"{who} peg {abs(change):.2f} {'more' if change > 0 else 'less'}"
        for who, change in (("you", own), ("they", theirs))
        if abs(change) >= _SEEN
    ]
    # With a score the better card may peg no better on average, which is then beside the point.
    helps = own >= _SEEN or theirs <= -_SEEN
    return [f"Over the whole play, with {best.advice.card} {listed(changes)}."] * helps


def _any_of(replies: Sequence[TheirReply]) -> str:
    chance = sum(reply.chance for reply in replies)
    ranks = [rank for rank in RANKS if any(reply.card == rank for reply in replies)]
    tens = ["any ten-card"] * (ranks[-4:] == list("TJQK"))
    cards = [f"{'an' if rank in 'A8' else 'a'} {rank}" for rank in (ranks[:-4] if tens else ranks)]
    cards += tens
    return f"{one_of(cards)} ({percent(chance, 0)})"

"""Puts the facts about a card into a player's words."""

from collections.abc import Sequence

from cribstats.analysis.card_advice import TheirReply
from cribstats.cards import RANKS
from cribstats.coaching.aims import edge_of
from cribstats.coaching.card_grades import RARE_REPLY, CardFacts, GradedCard
from cribstats.coaching.last_deal import LastCard
from cribstats.errors import one_of
from cribstats.render.figures import PrintedCost, cost_of, gap
from cribstats.render.last_deal_words import (
    MY_OWN_HOLES,
    finish_words,
    holes_gained_and_denied,
    how_the_card_helps,
    what_decides,
    what_my_hand_leaves,
)
from cribstats.render.stakes_words import in_all, instead_of_points, with_skunks
from cribstats.words import listed, percent

_SEEN = 0.05  # points: a smaller difference is not worth a word
_MORE_OFTEN = 0.05  # nor is a smaller one in the chance of setting up a score


def card_cost(graded: GradedCard) -> PrintedCost:
    by = "value" if graded.measure == "points" else graded.measure
    return cost_of(graded.best.advice, graded.chosen.advice, by)


def card_reason(graded: GradedCard) -> str | None:
    """Why another card was better. A sound one has a reason only if it needs an excuse."""
    if graded.right_against:
        return f"{graded.grade.card} was sound: {why_sound(graded)}"
    if graded.skunk_play:
        return instead_of_points(graded.grade.card, graded.skunk_play)
    return why_better(graded.best, graded.chosen) if graded.is_mistake else None


def why_sound(graded: GradedCard) -> str:
    """The end of a sentence, for a card that is not the best and yet is no mistake."""
    best, cost = graded.grade.best, card_cost(graded)
    if graded.right_against is None:
        return f"{best} is better by only {cost}."
    other, asked = map(
        _with_article, (graded.right_against, graded.best.ranked.opponent.mixture.name)
    )
    return f"it is right against {other}. Against {asked}, {best} is better by {cost}."


def _with_article(opponent: str) -> str:
    return f"an {opponent}" if opponent == "expert" else f"a {opponent}"


def why_better(best: CardFacts, other: CardFacts) -> str:
    name, weighing = best.advice.card, best.weighed_against(other)
    if best.pegs_out:
        return f"{name} pegs out at once."
    on_points = _at_once(best, other) + _over_the_play(best, other)
    if weighing is None:
        return " ".join(on_points) or f"{name} is ahead by a hair."
    if weighing.decides:
        return " ".join([with_skunks(weighing, name, other.advice.card, ""), *on_points])
    wins_more = (best.advice.win or 0) > (other.advice.win or 0)
    sentences = on_points if wins_more or best.advice.value > other.advice.value else []
    if best.last_deal and wins_more:
        sentences = _in_a_late_deal(best, other, best.last_deal)
    if total := in_all(weighing):
        sentences.append(f"In all, {name} {total}.")
    why = " ".join(sentences) or f"{name} is ahead by a hair."
    return with_skunks(weighing, name, other.advice.card, why)


def _in_a_late_deal(best: CardFacts, other: CardFacts, facts: LastCard) -> list[str]:
    finish, edge = facts.finish, edge_of(best.ways, other.ways, facts.finish.role)
    because = how_the_card_helps(best, other, edge.aim, facts)
    decides = what_decides(edge, finish, f"with {best.advice.card}", because)
    if edge.aim == "next deal":
        how = _at_once(best, other) + (_over_the_play(best, other) or _big_scores(best, other))
    elif edge.aim in MY_OWN_HOLES and best.points == other.points:
        how = _my_answers(best, other)
    else:
        how = _at_once(best, other)
    return [finish_words(finish), what_my_hand_leaves(facts), decides, *how]


def _big_scores(best: CardFacts, other: CardFacts) -> list[str]:
    """For a card that pegs no better on average."""
    gaps = [gap for gap in holes_gained_and_denied(best, other) if gap]
    return [f"Big scores matter most here: with {best.advice.card} {'; '.join(gaps)}."] * bool(gaps)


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
        drawback = risk or "leaves you worse placed for the rest"
        sentences.append(f"{name} scores {other.points} at once, but {drawback}.")
    elif risk:
        sentences.append(f"{name} {risk}.")
    return sentences


def _my_answers(best: CardFacts, other: CardFacts) -> list[str]:
    """How the best card sets up a score of mine, if it does so more than the other."""

    def set_up(card: CardFacts) -> list[TheirReply]:
        replies = card.advice.replies or ()
        return [r for r in replies if (r.answer_points or r.card == "go") and r not in card.fatal]

    chance, otherwise = (sum(reply.chance for reply in set_up(card)) for card in (best, other))
    if chance < otherwise + _MORE_OFTEN:
        return []
    go = sum(reply.chance for reply in set_up(best) if reply.card == "go")
    cards = [reply for reply in set_up(best) if reply.card != "go" and reply.chance >= RARE_REPLY]
    ways = [f"they must say go ({percent(go, 0)})"] if go >= RARE_REPLY else []
    ways += [f"you can score on {_any_of(cards)}"] if cards else []
    return (
        [f"{best.advice.card} makes {best.total}, and then {', or '.join(ways)}."] if ways else []
    )


def _over_the_play(best: CardFacts, other: CardFacts) -> list[str]:
    """What favours the best card comes first. Without that, nothing is said against it."""
    own = gap(best.advice.own or 0, other.advice.own or 0)
    theirs = gap(own, gap(best.advice.value, other.advice.value))
    changes = [
        (gain, f"{who} peg {abs(change):.2f} {'more' if change > 0 else 'less'}")
        for who, change, gain in (("you", own, own), ("they", theirs, -theirs))
        if abs(change) >= _SEEN
    ]
    good, bad = ([text for gain, text in changes if (gain > 0) == side] for side in (True, False))
    if not good:
        return []
    text = f"Over the whole play, with {best.advice.card} {listed(good)}"
    if bad and (own < theirs or best.last_deal):
        whose = "your holes matter more than theirs" if own > 0 else "their holes matter more"
        weighed = f"at this score {whose}" if own < theirs else "that is the smaller change"
        return [f"{text}; {bad[0]} too, but {weighed}."]
    return [f"{text}, though {bad[0]}." if bad else f"{text}."]


def _any_of(replies: Sequence[TheirReply]) -> str:
    chance = sum(reply.chance for reply in replies)
    ranks = [rank for rank in RANKS if any(reply.card == rank for reply in replies)]
    tens = ["any ten-card"] * (ranks[-4:] == list("TJQK"))
    cards = [f"{'an' if rank in 'A8' else 'a'} {rank}" for rank in (ranks[:-4] if tens else ranks)]
    cards += tens
    return f"{one_of(cards)} ({percent(chance, 0)})"

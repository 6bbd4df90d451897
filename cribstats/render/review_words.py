"""The phrases of a review that the terminal and the page share."""

from collections.abc import Sequence

from cribstats.coaching.games import ReviewedGame, mean_shares
from cribstats.coaching.review import Decision, Habit, Measure, Rate, Review
from cribstats.render.card_words import card_reason
from cribstats.render.throw_words import reason_for
from cribstats.words import counted, listed, loss_text, percent

PARTS = {"throw": "throw", "card": "play"}  # where each kind of decision is made
_PART_NAMES = {"throw": "throws", "card": "cards"}


def cost_text(loss: float, measure: Measure, digits: int = 1) -> str:
    return percent(loss, digits) if measure == "win" else loss_text(loss, measure)


def habit_cost(habit: Habit) -> str:
    return cost_text(habit.loss, habit.measure) + " points" * (habit.measure == "points")


def signed(change: float) -> str:
    return f"{change:+z.1%}".replace("+0.0%", "0.0%")


def rate_name(rate: Rate, review: Review) -> str:
    """Says which measure, only if the review has both."""
    mixed = len({each.measure for each in review.rates}) > 1
    return _PART_NAMES[rate.part] + (", no score" if mixed and rate.measure == "points" else "")


def headline(review: Review) -> str:
    """What was graded, and what the mistakes cost in all."""
    cards = sum(rate.decisions for rate in review.rates if rate.part == "card")
    graded = counted(len(review.deals), "discard") + f" and {counted(cards, 'card')}" * bool(cards)
    text, games = f"{graded}, against {review.opponent}.", sum(bool(g.steps) for g in review.games)
    for measure in ("win", "points"):
        rates = [rate for rate in review.rates if rate.measure == measure]
        lost = sum(rate.mean_loss * rate.decisions for rate in rates)
        if rates and measure == "win":
            each = f" a game, over {games:,} games" if games > 1 else ""
            text += f" Your choices cost {percent(lost / max(games, 1))} in winning chances{each}."
        elif rates:
            opening = (
                "Where there was no score, they"
                if review.rates[0].measure == "win"
                else "Your choices"
            )
            text += f" {opening} cost {lost:.1f} points."
    return text


def rates_key(review: Review) -> str:
    units = {"win": "winning chances", "points": "points"}
    measures = dict.fromkeys(units[rate.measure] for rate in review.rates)
    return (
        f"The average loss a decision, in {' or '.join(measures)}: yours, and what each built-in "
        "player would have lost in your place (modelled)."
    )


def luck_and_skill(games: Sequence[ReviewedGame]) -> str:
    """At least one of the games has its scores."""
    games = [game for game in games if game.shares]
    shares = mean_shares(games)
    if len(games) > 1:
        won, unknown = (sum(game.result == result for game in games) for result in ("won", None))
        ending = f"You won {won} of {counted(len(games) - unknown, 'game')}"
        if unknown:
            ending += f", and the record of {unknown} more stops before the end"
        text = f"{ending}. On average you started at {percent(shares.start)}"
    else:
        told = f"You {games[0].result}, having" if games[0].result else "You"
        text = f"{told} started at {percent(shares.start)}"
    luck = [
        f"the deal {signed(shares.deal)}",
        f"the cut {signed(shares.cut)}",
        f"the rest {signed(shares.rest)}",
    ]
    skill = [f"throws {signed(shares.throws)}", f"cards {signed(shares.cards)}"]
    end = percent(min(max(shares.end, 0), 1))
    return f"{text}. Luck: {listed(luck)}. Skill: {listed(skill)}. That makes {end}."


def situation(mistake: Decision) -> str:
    """Such as "5H 5S 6C 7C 9D JD as dealer at 96*-104"."""
    entry, card = mistake.deal.entry, mistake.card
    if card:
        moment = f"after {card.laid}" if card.laid else "on the lead"
        return f"holding {card.held} {moment}" + f" at {card.score}" * bool(card.score)
    score = f" at {entry.position.text(entry.role)}" if entry.position and entry.role else ""
    return f"{entry.hand} as {entry.role}{score}"


def reason(mistake: Decision) -> str | None:
    return card_reason(mistake.card.graded) if mistake.card else reason_for(mistake.deal.throw)


def what_it_cost(mistake: Decision) -> str:
    cost = cost_text(mistake.cost.loss, mistake.measure)
    return f"{'Laying' if mistake.card else 'Throwing'} {mistake.choice} cost {cost}."


def not_graded(review: Review) -> str | None:
    if not review.ungraded_plays:
        return None
    return (
        f"The cards of {counted(review.ungraded_plays, 'play')} are not graded: with three or "
        "four players pegging is not solved. The throws are graded on points."
    )

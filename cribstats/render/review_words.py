"""The phrases of a review that the terminal and the page share."""

from collections.abc import Iterable, Sequence

from cribstats.coaching.games import ReviewedGame, mean_shares, score_card
from cribstats.coaching.review import Decision, Habit, Measure, Rate, Review, Trend, decisions_in
from cribstats.render.card_words import card_cost, card_reason
from cribstats.render.figures import PrintedCost, gap, parts_of, total_cost
from cribstats.render.stakes_words import SKUNKS_WEIGHT
from cribstats.render.throw_words import reason_for, throw_cost
from cribstats.words import counted, listed, loss_text, loss_with_unit, percent, unit_of

PARTS = {"throw": "throw", "card": "play"}  # where each kind of decision is made
_MOST_LISTED = 6
PART_NAMES = {"throw": "throws", "card": "cards"}


def cost_text(loss: float, measure: Measure, digits: int = 1) -> str:
    return loss_text(loss, measure, finer=digits - 1)


def printed_cost(decision: Decision) -> PrintedCost:
    return card_cost(decision.card.graded) if decision.card else throw_cost(decision.deal.throw)


def _total(decisions: Iterable[Decision], measure: Measure, games: int = 1) -> PrintedCost:
    """What those that are in this measure cost together."""
    costs = [printed_cost(one) for one in decisions if one.measure == measure]
    return total_cost(costs, measure, max(games, 1))


def habit_cost(habit: Habit, review: Review) -> str:
    games = review.games_in(habit.measure)
    alike = [one for one in review.mistakes if (one.kind, one.part) == (habit.kind, habit.part)]
    named = habit.measure != "win" and (habit.measure == "points" or review.has_several_measures)
    lost = _total(alike, habit.measure, games).in_all
    return (loss_with_unit if named else loss_text)(lost, habit.measure) + " a game" * (games > 1)


def skunks_included(decisions: Iterable[Decision]) -> str:
    """A note for a table that has one figure for each cost, if skunks are part of any."""
    weighed = any(printed_cost(one).names_skunks for one in decisions)
    return f"These losses include skunks. {SKUNKS_WEIGHT}" * weighed


def game_cost(game: ReviewedGame) -> str:
    measure = game.deals[0].throw.measure
    lost = _total(decisions_in(game.deals), measure).in_all
    return (loss_with_unit if measure == "points" else loss_text)(lost, measure)


def score_card_words(games: Sequence[ReviewedGame]) -> str | None:
    if (card := score_card(games)) is None:
        return None
    return (
        f"Score card: {counted(card.game_points, 'game point')}, {counted(card.won, 'win')} and a "
        f"spread of {card.spread:+,} from {counted(card.games, 'game')}. "
        f"Skunks: {card.skunks} given and {card.skunked} taken."
    )


def trend_words(trend: Trend | None) -> str:
    if trend is None:
        return "It is too soon to say whether you are improving."
    verdict = "You are improving" if trend.later < trend.earlier else "You are slipping"
    earlier, later = (cost_text(cost, trend.measure, 2) for cost in (trend.earlier, trend.later))
    return (
        f"{verdict if trend.is_clear else 'There is no clear change yet'}: in "
        f"{unit_of(trend.measure)}, a choice cost you {earlier} on average in the first half of "
        f"your record, and {later} in the second."
    )


def signed(change: float) -> str:
    return f"{change:+z.1%}".replace("+0.0%", "0.0%")


def rate_name(rate: Rate, review: Review) -> str:
    """Says which measure, only if the review has several."""
    mixed = review.has_several_measures
    which = "no score" if rate.measure == "points" else unit_of(rate.measure)
    return PART_NAMES[rate.part] + (f", {which}" if mixed and rate.measure != "win" else "")


def headline(review: Review) -> str:
    """What was graded, and what the mistakes cost in all."""
    text = f"{_graded(review)}, against {review.opponent}. {_cost(review)}"
    if drills := review.drills:
        text += f" Kept apart: {practice(drills)}, with {counted(len(drills.mistakes), 'mistake')}."
    return text


def practice(drills: Review) -> str:
    replayed = sum(deal.entry.source == "replay" for deal in drills.deals)
    kinds = (len(drills.deals) - replayed, "drill"), (replayed, "replayed deal")
    return listed([counted(*kind) for kind in kinds if kind[0]])


def _graded(review: Review) -> str:
    made = [
        (sum(rate.decisions for rate in review.rates if rate.part == part), name)
        for part, name in (("throw", "discard"), ("card", "card"))
    ]
    return listed([counted(*each) for each in made if each[0]]) or "No choices"


def _cost(review: Review) -> str:
    sentences: list[str] = []
    for measure in dict.fromkeys(rate.measure for rate in review.rates):
        games = review.games_in(measure)
        cost, whose = _total(decisions_in(review.deals), measure, games), "Your choices"
        if sentences:
            where = f"In deals played for {unit_of(measure)}"
            whose = f"{'Where there was no score' if measure == 'points' else where}, they"
        each = f", on average over {games:,} games" * (games > 1)
        sentences.append(f"{whose} cost {cost}{each}.")
    return " ".join(sentences)


def rates_key(review: Review) -> str:
    measures = dict.fromkeys(unit_of(rate.measure) for rate in review.rates)
    skunks = skunks_included(decisions_in(review.deals))
    return (
        f"The average loss a decision, in {' or '.join(measures)}: yours, and what each built-in "
        f"player would have lost in your place (modelled). {skunks}"
    ).strip()


def luck_and_skill(games: Sequence[ReviewedGame]) -> str:
    """At least one of the games has its scores."""
    games = [game for game in games if game.shares]
    shares = mean_shares(games)
    if len(games) > 1:
        won, unknown = (sum(game.result == result for game in games) for result in ("won", None))
        ending = f"You won {won} of {counted(len(games) - unknown, 'game')}"
        if unknown == len(games):
            ending = f"The records of all {unknown} games stop before the end"
        elif unknown:
            ending += f", and the record of {unknown} more stops before the end"
        text = f"{ending}. On average you started at {percent(shares.start)} to win"
    else:
        told = f"You {games[0].result}, having" if games[0].result else "You"
        text = f"{told} started at {percent(shares.start)} to win"
    end = min(max(shares.end, 0), 1)
    decisions = [one for game in games for one in decisions_in(game.deals)]
    lost = _wins_lost(decisions, len(games))
    throws = -_wins_lost([one for one in decisions if one.part == "throw"], len(games))
    cards, with_luck_alone = gap(-lost, throws, 3), gap(end, -lost, 3)
    _, deal, cut, rest = parts_of(shares[:4], 3, total=with_luck_alone)
    luck = [f"the deal {signed(deal)}", f"the cut {signed(cut)}", f"the rest {signed(rest)}"]
    skill = [f"throws {signed(throws)}", f"cards {signed(cards)}"]
    return f"{text}. Luck: {listed(luck)}. Skill: {listed(skill)}. That makes {percent(end)}."


def _wins_lost(decisions: Sequence[Decision], games: int) -> float:
    """In the average game. Costs that are printed in winning chances count as printed."""
    at_other_stakes = sum(one.cost.win_loss for one in decisions if one.measure != "win")
    return round(_total(decisions, "win", games).lost + at_other_stakes / games, 3)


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
    doing = "Laying" if mistake.card else "Throwing"
    return f"{doing} {mistake.choice} cost {printed_cost(mistake)}."


def not_graded(review: Review, place: str = "line") -> list[str]:
    """`place` is what the `line` of a deal counts."""
    plays = [(deal, deal.entry.play) for deal in review.deals if deal.entry.play]
    told = []
    if many_players := sum(not deal.play_is_graded for deal, _ in plays):
        told.append(
            f"The cards of {counted(many_players, 'play')} are not graded: with three or four "
            "players pegging is not solved. The throws are graded on points."
        )
    broken = [d.entry for d, play in plays if play.breaks_off and not d.entry.is_card_drill]
    lines = [f"{entry.line}{f' of {entry.file}' * bool(entry.file)}" for entry in broken]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED - 1 :] = [f"{len(lines) - _MOST_LISTED + 1} more"]
    if lines:
        told.append(
            f"The record of the play breaks off in {place}{'s' * (len(lines) > 1)} "
            f"{listed(lines)}. Any cards that you laid after that are not graded."
        )
    return told

"""A review in words, which the terminal, the page and the site share, and then as blocks."""

from collections.abc import Callable, Iterable, Sequence

from cribstats.coaching.deal_review import YARDSTICKS, Decision, ReviewedDeal
from cribstats.coaching.figures import PrintedCost, gap, parts_of, total_cost
from cribstats.coaching.review import (
    Group,
    Habit,
    Rate,
    Review,
    ReviewedGame,
    decisions_in,
    improvement,
    mean_shares,
    score_card,
)
from cribstats.coaching.skunks import SKUNKS_WEIGHT
from cribstats.formats.blocks import Block, Remarks, Table, printable, wrapped
from cribstats.formats.reading.entries import Entry
from cribstats.words import counted, listed, loss_text, loss_with_unit, percent, unit_of

PARTS = {"throw": "throw", "card": "play"}  # where each kind of decision is made
_MOST_LISTED = 6
_WIDEST_NAME = 24
_SUMMARY_LINES = 15  # with the result of a game above it, all fits on a screen of 24


def headline(review: Review) -> str:
    """Returns a review's opening paragraph: how many throws and cards were graded, against whom,
    and what the choices cost in all."""
    parts = [decision.grade.part for decision in review.decisions]
    made = [counted(parts.count(part), part) for part in PARTS if part in parts]
    sentences = [f"{listed(made) or 'No choices'}, against {review.opponent}."]
    for measure in review.measures:
        games, whose = review.games_in(measure), "Your choices"
        if sentences[1:]:
            where = f"In deals played for {unit_of(measure)}"
            whose = f"{'Where there was no score' if measure == 'points' else where}, they"
        each = f", on average over {games:,} games" if games > 1 else ""
        sentences.append(f"{whose} cost {_total(review.decisions, measure, games)}{each}.")
    if drills := review.drills:
        mistakes = counted(len(drills.mistakes), "mistake")
        sentences.append(f"Kept apart: {practice(drills)}, with {mistakes}.")
    return " ".join(sentences)


def practice(drills: Review) -> str:
    replayed = sum(deal.entry.source == "replay" for deal in drills.deals)
    kinds = (len(drills.deals) - replayed, "drill"), (replayed, "replayed deal")
    return listed([counted(*kind) for kind in kinds if kind[0]])


def closing(review: Review, place: str = "line") -> list[str]:
    """Returns a review's last paragraphs: luck, results, any improvement, and what was not graded.
    `place` is the word that goes before a deal's number, such as "line" or "deal"."""
    texts = []
    if review.scored_games:
        texts.append(luck_and_skill(review.scored_games))
    elif cut := review.luck:
        texts.append(
            f"Over {counted(cut.decisions, 'cut')}, the starters gave you {abs(cut.luck):.1f} "
            f"points {'more' if cut.luck >= 0 else 'less'} than average."
        )
    if len(review.games) > 1:
        texts += [_score_card(card)] if (card := score_card(review.games)) else []
        texts.append(improvement([decision.grade.cost for decision in review.decisions]))
    return [*texts, *not_graded(review, place)]


def luck_and_skill(games: Sequence[ReviewedGame]) -> str:
    """A paragraph that splits the results of some scored games into luck and skill."""
    shares, unknown = mean_shares(games), sum(game.result is None for game in games)
    if len(games) > 1:
        won = sum(game.result == "won" for game in games)
        ending = f"You won {won} of {counted(len(games) - unknown, 'game')}"
        if unknown == len(games):
            ending = f"The records of all {unknown} games stop before the end"
        elif unknown:
            ending += f", and the record of {unknown} more stops before the end"
        opening = f"{ending}. On average you"
    else:
        opening = f"You {games[0].result}, having" if games[0].result else "You"
    end = min(max(shares.end, 0), 1)
    decisions = decisions_in(deal for game in games for deal in game.deals)
    lost = _wins_lost(decisions, len(games))
    throws = -_wins_lost([one for one in decisions if not one.turn], len(games))
    _, deal, cut, rest = parts_of(shares[:4], 3, total=gap(end, -lost, 3))
    return (
        f"{opening} started at {percent(shares.start)} to win. Luck moved that by "
        f"{_signed(deal + cut + rest)}: {_signed(deal)} in the deal, {_signed(cut)} in the cut and "
        f"{_signed(rest)} in all else. Your choices moved it by {_signed(-lost)}: "
        f"{_signed(throws)} in throws and {_signed(-lost - throws)} in cards."
    ) + (f" That left your chance at {percent(end)}." if unknown else "")


def not_graded(review: Review, place: str) -> list[str]:
    plays = [(deal, deal.entry.play) for deal in review.deals if deal.entry.play]
    told = []
    if many_players := sum(not deal.play_is_graded for deal, _ in plays):
        told.append(
            f"The cards of {counted(many_players, 'play')} are not graded: with three or four "
            "players pegging is not solved. The throws are graded on points."
        )
    broken = [d.entry for d, play in plays if play.breaks_off and not d.entry.is_card_drill]
    lines = [f"{entry.line} of {entry.file}" if entry.file else str(entry.line) for entry in broken]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED - 1 :] = [f"{len(lines) - _MOST_LISTED + 1} more"]
    if lines:
        where = f"{place}s {listed(lines)}" if len(lines) > 1 else f"{place} {lines[0]}"
        told.append(
            f"The record of the play breaks off in {where}. Any cards that you laid after that are "
            "not graded."
        )
    return told


def places_in(review: Review) -> Callable[[Entry], str]:
    """Returns a function that labels a deal for the reader of a review: as "Game 2, deal 3", or if
    it is in no game by its line in the log."""
    names = {
        id(deal.entry): f"{game.title}, deal {number}"
        for game in review.games
        for number, deal in enumerate(game.deals, 1)
        if deal.entry.game or deal.entry.position
    }
    return lambda entry: names.get(id(entry)) or _line_of(entry)


def situation(decision: Decision) -> str:
    """A choice's cards and score in words, such as "5H 5S 6C 7C 9D JD as dealer at 96*-104"."""
    entry, turn = decision.entry, decision.turn
    if turn:
        moment = f"after {turn.laid}" if turn.laid else "on the lead"
        return f"holding {turn.held} {moment}" + (f" at {turn.score}" if turn.score else "")
    score = f" at {entry.position.text(entry.role)}" if entry.position and entry.role else ""
    return f"{entry.hand} as {entry.role}{score}"


def what_it_cost(mistake: Decision) -> str:
    doing = "Laying" if mistake.turn else "Throwing"
    return f"{doing} {mistake.grade.choice} cost {mistake.grade.cost}."


def average_cost_of(part: str, measure: str) -> str:
    return f"{part.capitalize()}s: the average cost, in {unit_of(measure)}"


def habit_cost(habit: Habit, review: Review) -> str:
    games = review.games_in(habit.measure)
    kind = habit.kind, habit.part
    alike = [one for one in review.mistakes if (one.grade.habit, one.grade.part) == kind]
    named = habit.measure != "win" and (habit.measure == "points" or len(review.measures) > 1)
    lost = _total(alike, habit.measure, games).in_all
    text = loss_with_unit(lost, habit.measure) if named else loss_text(lost, habit.measure)
    return f"{text} a game" if games > 1 else text


def game_cost(game: ReviewedGame) -> str:
    measure = game.deals[0].throw.measure
    lost = _total(decisions_in(game.deals), measure).in_all
    return (loss_with_unit if measure == "points" else loss_text)(lost, measure)


def skunks_included(decisions: Iterable[Decision]) -> str:
    """Returns a footnote for a table of losses, which says that they include a small weight for
    skunks. It is empty if none of these decisions' costs does."""
    weighed = any(one.grade.cost.names_skunks for one in decisions)
    return f"These losses include skunks. {SKUNKS_WEIGHT}" if weighed else ""


def rates_key(review: Review) -> str:
    return (
        f"The average loss a decision, in {' or '.join(map(unit_of, review.measures))}: yours, and "
        "what each built-in player would have lost in your place (modelled). "
        f"{skunks_included(review.decisions)}"
    ).strip()


def review_blocks(review: Review, top: int) -> list[Block]:
    place_of = places_in(review)

    def remarks(heading: str, decisions: Sequence[Decision]) -> list[Block]:
        told = []
        for decision in decisions:
            place, line = place_of(decision.entry), _line_of(decision.entry)
            where = place if place == line else f"{place} (line {decision.entry.line})"
            told.append(_told(decision, printable(where)))
        return [Remarks(heading, told)] if told else []

    blocks: list[Block] = [headline(review), _rates(review)._replace(footnote=rates_key(review))]
    for measure in review.measures:
        worst = [mistake for mistake in review.worst(top) if mistake.grade.measure == measure]
        blocks += remarks(f"Costliest in {unit_of(measure)}", worst)
    sound = [one for one in review.decisions if one.grade.is_for_a_skunk]
    blocks += remarks("Sound, with a skunk at stake", sound[-top:])
    if review.habits:
        rows = [[h.kind, PARTS[h.part], h.times, habit_cost(h, review)] for h in review.habits]
        header = ["habit", "in the", "times", "lost"]
        blocks.append(Table(header, rows, (0, 1), skunks_included(review.mistakes)))
    blocks += closing(review)
    if review.drills and review.drills.rates:
        blocks += [f"Apart: {practice(review.drills)}", _rates(review.drills)]
        blocks += remarks("The costliest of those", review.drills.mistakes[:1])
    return blocks


def session_lines(deals: Sequence[ReviewedDeal], place: str) -> list[str]:
    """The summary after a game or drills, with as many of the worst mistakes as fit a screen.
    `place` is the word before each one's number, such as "Deal"."""
    review = Review(deals)
    lines = wrapped(headline(review))
    ending = [line for text in closing(review, place.lower()) for line in wrapped(text)]
    for mistake in review.mistakes:
        told = wrapped(_told(mistake, f"{place} {mistake.entry.line}"), "- ", "  ")
        if len(lines + told + ending) > _SUMMARY_LINES:
            break
        lines += told
    return lines + ending


def groups_table(column: str, groups: Sequence[Group], review: Review) -> Table:
    rows = []
    for group in groups:
        losses = [(group.loss_like(rate), rate.measure) for rate in review.rates]
        cells = ["-" if loss is None else loss_text(loss, by, 1) for loss, by in losses]
        rows.append([group.name[:_WIDEST_NAME] or "(blank)", group.deals, *cells])
    header = [printable(column)[:_WIDEST_NAME], "deals", *(_name(r, review) for r in review.rates)]
    return Table(header, rows, footnote="Your average loss a decision.")


def games_table(games: Sequence[ReviewedGame]) -> Table:
    rows = []
    for game in games:
        shares = map(_signed, (game.shares.luck, game.shares.skill)) if game.shares else ["-"] * 2
        spread = "-" if game.spread is None else f"{game.spread:+}"
        rows.append([game.title[-40:], len(game.deals), game.result or "-", spread, *shares])
    key = "Luck and skill are what each did to your chance of winning."
    return Table(["game", "deals", "result", "spread", "luck", "skill"], rows, (0, 2), key)


def plays_block(deals: Sequence[ReviewedDeal]) -> Block:
    """Returns a review's table of every graded card of the play, with the best card and the loss.
    If no card was graded, it returns a note on how to record the play."""
    cards, rows = [one for one in decisions_in(deals) if one.turn], []
    for entry, grade, _, turn in cards:
        loss = loss_text(grade.cost.in_all, grade.measure) if grade.loss else "-"
        rows.append([entry.line, turn.laid[-32:] if turn else "", grade.choice, grade.best, loss])
    if not rows:
        return "No card was graded. Add a play column, or write each play after a colon."
    header = ["line", "laid before", "card", "best", "loss"]
    return Table(header, rows, (1, 2, 3), skunks_included(cards))


def _rates(review: Review) -> Table:
    rows = []
    for rate in review.rates:
        losses = (rate.mean_loss, *rate.built_in.values())
        counts = [_name(rate, review), f"{rate.decisions:,}", f"{rate.mistakes:,}"]
        rows.append(counts + [loss_text(loss, rate.measure, 1) for loss in losses])
    return Table(["", "made", "mistakes", "you", *YARDSTICKS], rows)


def _name(rate: Rate, review: Review) -> str:
    """Returns the label for one kind of decision in a review's tables: "throws" or "cards". If the
    review has losses in several units, it adds any but winning chances: "throws, no score"."""
    which = "no score" if rate.measure == "points" else unit_of(rate.measure)
    is_needed = len(review.measures) > 1 and rate.measure != "win"
    return f"{rate.part}s, {which}" if is_needed else f"{rate.part}s"


def _told(decision: Decision, place: str) -> str:
    cost = f" {what_it_cost(decision)}" if decision.grade.habit else ""
    return f"{place}: {situation(decision)}.{cost} {decision.grade.reason}"


def _line_of(entry: Entry) -> str:
    return f"{entry.file}, line {entry.line}" if entry.file else f"Line {entry.line}"


def _score_card(card: dict[str, int]) -> str:
    points, wins = counted(card["game_points"], "game point"), counted(card["won"], "win")
    return (
        f"Score card: {points}, {wins} and a spread of {card['spread']:+,} from "
        f"{counted(card['games'], 'game')}. Skunks: {card['skunks']} given and "
        f"{card['skunked']} taken."
    )


def _signed(change: float) -> str:
    return f"{change:+z.1%}".replace("+0.0%", "0.0%")


def _total(decisions: Iterable[Decision], measure: str, games: int = 1) -> PrintedCost:
    """Returns the total cost of those decisions that were graded in `measure`, such as "win" or
    "points", divided by `games`. Losses in different units cannot be added."""
    costs = [one.grade.cost for one in decisions if one.grade.measure == measure]
    return total_cost(costs, measure, max(games, 1))


def _wins_lost(decisions: Sequence[Decision], games: int) -> float:
    """Returns the chance of winning that these decisions gave up, on average per game: the skill in
    a review's luck and skill. It adds rounded costs, so as to agree with those printed."""
    at_other_stakes = sum(one.grade.win_loss for one in decisions if one.grade.measure != "win")
    return round(_total(decisions, "win", games).lost + at_other_stakes / games, 3)

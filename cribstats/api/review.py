"""`review`: grades every throw and every card in some files, as rows, a page or JSON."""

from collections.abc import Callable, Sequence
from math import fsum
from statistics import fmean
from typing import TYPE_CHECKING, Any

from cribstats.api.arguments import stakes_for
from cribstats.api.many import FIRST_COLUMNS
from cribstats.api.replay import replay_commands
from cribstats.api.user_files import Files, Logs, unclashing, with_own_types
from cribstats.coaching.deal_review import (
    ReviewedDeal,
    review_deal,
)
from cribstats.coaching.grades import Grade
from cribstats.coaching.review import (
    Rate,
    Review,
    ReviewedGame,
    Shares,
    decisions_in,
    groups_of,
    score_card,
)
from cribstats.errors import InputError, one_of, quoted
from cribstats.formats.reading.fields import squeezed
from cribstats.formats.records import Columns, columns_of, frame_of, rows_of
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.notation import card_name
from cribstats.rules import ROLES, WIN_COLUMNS, rules_for
from cribstats.system.progress import Progress, ProgressGiven, reporting

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

_ON_POINTS = (*FIRST_COLUMNS, "best", "loss")
_WITH_SCORE = ("score", *WIN_COLUMNS, "win_best", "win_loss")
_VERDICT = ("measure", "by_best", "by_loss", "kind", "reason")
_WITH_STARTER = ("starter", "luck")
_OF_PLAYS = ("line", "score", "laid", "card", "best", "loss", "win_loss", *_VERDICT)
_RESULT = ("result", "game_points", "spread", "luck", "skill")
_OF_GAMES = ("game", "line", "date", "deals", *_RESULT, *Shares._fields)
_GROUPED_BY = ("role", "variant", "file", "cards", "discard", "keep", "score", "starter")
_OF_GROUPS = ("mistakes", "loss", "win_loss", "by_loss")


def review(
    file: Files,
    role: str | None = None,
    *,
    opponent: "OpponentGiven | None" = None,
    variant: str = "standard",
    plays: bool = False,
    group: str | None = None,
    progress: ProgressGiven = None,
    by: str | None = None,
    games: bool = False,
) -> "pd.DataFrame":
    """Grades the throws and cards recorded in one file of deals or a list of them, and returns a
    DataFrame of what each cost. Bad rows are left out with a warning, as in `batch`.

    Unless `opponent` or `by` (what is played for) is given, each deal is graded by what its row
    names, or else by stranger and win. The rows are one of these:

    - Each deal. It has the columns of `batch` for the throw made; the `best` and the `loss` on
      points; `by_best` and `by_loss` in the deal's `measure`; and a mistake's `kind` and `reason`.
      A score adds `score`, the chances, `win_best` and `win_loss`. A starter adds `starter` and
      `luck`, and a play `play_loss`, `play_win_loss` and `play_by_loss`.
    - With `plays`, each card that was a choice: `line`, `score`, the cards `laid` before it,
      `card`, `best`, `loss`, `win_loss`, `measure`, `by_best`, `by_loss`, `kind` and `reason`.
    - With `games`, each game: `game`, its first `line`, `date`, `deals`, `result`, `game_points`
      and `spread`. The chance of winning at the `start`, plus `luck` and `skill`, is that at the
      `end`. Luck is that of the `deal`, the `cut` and the `rest`; skill is `throws` and `cards`.
    - With `group`, each value in that column: `deals`, and the `mistakes` and mean `loss`,
      `win_loss` and `by_loss` of the throws; then `cards`, and the same four after `play_`.
    """
    check_one_form(plays, games, group)
    logs = Logs(file, rules_for(variant), role)
    logs.heard.warn(stacklevel=3)
    with reporting(progress, "deals") as report:
        found = LogReview(logs, opponent, by, group, report)
    if plays or games or group:
        frame = frame_of([found.columns(plays, games)])
    else:
        frame = with_own_types(found.frame(), file)
    frame.attrs |= {"sampling": found.sampling} if found.sampling else {}
    return logs.heard.added_to(frame)


def review_page(
    file: Files,
    role: str | None = None,
    *,
    opponent: "OpponentGiven | None" = None,
    variant: str = "standard",
    group: str | None = None,
    progress: ProgressGiven = None,
    by: str | None = None,
) -> str:
    """Grades the choices in some files as `review` does, and returns the report as the HTML that
    `cribstats review -o report.html` writes."""
    logs = Logs(file, rules_for(variant), role)
    logs.heard.warn(stacklevel=3)
    with reporting(progress, "deals") as report:
        return LogReview(logs, opponent, by, group, report).page()


def check_one_form(plays: bool, games: bool, group: str | None) -> None:
    if not isinstance(group, str | None):
        raise InputError(f"Group by the name of one column, not {quoted(group)}.")
    if plays + games + (group is not None) > 1:
        raise InputError("Ask for the plays, the games or groups, but not for two of them.")


class LogReview(Review):
    """The review of some files, from which the terminal, the rows, JSON and the page are all made.

    An `opponent`, or stakes to grade `by`, overrides what the rows say. `group` names a column.
    """

    def __init__(
        self,
        logs: Logs,
        opponent: "OpponentGiven | None",
        by: str | None,
        group: str | None,
        progress: Progress,
    ) -> None:
        self._logs, self._given, self.group = logs, opponent, group
        self._file = ["file"] if len(logs.columns) > 1 else []  # the first column, if any
        name_of = None if group is None else _group_namer(group, logs)
        entries, self.sampling = logs.entries, ""
        if by is not None:
            by = stakes_for(by, scored=any(entry.position for entry in entries))
            entries = [entry._replace(by=by) for entry in entries]
        if opponent is not None:
            self.sampling = opponent_from(opponent, entries[0].rules, progress=progress).sampling
        self.every_deal: list[ReviewedDeal] = []  # in the order of the files, drills and all
        for entry in entries:
            self.every_deal.append(review_deal(entry, opponent))
            progress(len(self.every_deal), len(entries))
        self.groups = groups_of(self.every_deal, name_of) if name_of else []
        super().__init__(self.every_deal, opponent)

    def columns(self, plays: bool, games: bool) -> Columns:
        """Returns the review's table for CSV or a DataFrame, as columns by name. It has a row for
        each group if the review is grouped, or else for each game (`games`), card (`plays`) or
        deal."""
        if self.group is not None:
            return self._group_columns()
        if games:
            return self._game_columns(self.games)
        return self._play_columns() if plays else self._deal_columns()

    def frame(self) -> "pd.DataFrame":
        """The DataFrame with a row for each deal, and the `attrs` that `chart` needs."""
        frame = frame_of([self._deal_columns()])
        habits = [tuple(habit) for habit in self.habits]
        frame.attrs = {"table": "review", "opponent": self.opponent, "habits": habits}
        if self.drills:  # which the chart leaves out
            practice = [deal.entry.is_practice for deal in self.every_deal]
            frame.attrs["drills"] = [row for row, is_drill in enumerate(practice) if is_drill]
        return frame

    def page(self, top: int = 5) -> str:
        """The review as one web page, which names its `top` costliest mistakes."""
        from cribstats.render.pages import review_page

        logs = self._logs
        return review_page(
            self,
            self.groups,
            own_cells=logs.own_cells,
            again=replay_commands(logs, self._given),
            left_out=logs.heard.faults,
            doubts=logs.heard.doubts,
            sampling=self.sampling,
            top=top,
        )

    def record(self, top: int, plays: bool) -> dict[str, Any]:
        """The review as the object that `review --format json` writes."""
        record = {
            "opponent": self.opponent,
            "summary": _summary(self, top),
            "decisions": rows_of(self._deal_columns()),
            "rates": self.rates,
            "mistakes": [
                {"file": entry.file or None, "line": entry.line, "part": grade.part}
                | {"choice": grade.choice, "best": grade.best, "measure": grade.measure}
                | {"loss": grade.loss, "kind": grade.habit, "reason": grade.reason}
                for entry, grade, *_ in self.mistakes[:top]
            ],
            "habits": self.habits,
            "games": rows_of(self._game_columns(self.scored_games)),
            "score_card": score_card(self.games),
        }
        if self.drills:
            record["drills"] = {"deals": len(self.drills.deals), "rates": self.drills.rates}
        if plays:
            record["plays"] = rows_of(self._play_columns())
        if self.group is not None:
            record["groups"] = rows_of(self._group_columns())
        return record

    def _deal_columns(self) -> Columns:
        """Returns the review's main table as columns by name, with a row for each deal: the grade
        of its throw, the luck of its cut, the losses in its play, and then the user's own
        columns."""
        entries = [deal.entry for deal in self.every_deal]
        scored = any(entry.position for entry in entries)
        names = [*self._file, *_ON_POINTS, *(_WITH_SCORE if scored else ()), *_VERDICT]
        if any(entry.starter for entry in entries):
            names += _WITH_STARTER
        if any(entry.play for entry in entries):
            names += [f"play_{name}" for name in _losses_of_a_play(scored)]
        columns = columns_of(map(_deal_row, self.every_deal), names)

        cells = list(map(self._logs.own_cells, entries))
        own = list(dict.fromkeys(name for row in cells for name in row))
        renamed = unclashing(own, [*names, *_WITH_SCORE, *_WITH_STARTER])
        for name, new_name in zip(own, renamed, strict=True):
            columns[new_name] = [row.get(name, "") for row in cells]
        return columns

    def _play_columns(self) -> Columns:
        rows = [
            {"line": entry.line, "file": entry.file, "laid": turn.laid, "score": turn.score}
            | turn.figures._asdict()
            | _verdict(grade)
            for entry, grade, _, turn in decisions_in(self.every_deal)
            if turn
        ]
        return columns_of(rows, [*self._file, *_OF_PLAYS])

    def _game_columns(self, games: Sequence[ReviewedGame]) -> Columns:
        return columns_of(map(_game_row, games), [*self._file, *_OF_GAMES])

    def _group_columns(self) -> Columns:
        """Returns the table of `review --group` as columns by name. For each value in the grouping
        column, a row has the number of mistakes and the mean loss a decision, for throws and for
        cards."""
        names = ["deals", *_OF_GROUPS, "cards", *(f"play_{name}" for name in _OF_GROUPS)]
        (heading,) = unclashing([self.group or ""], names)
        rows = []
        for name, deals, rates in self.groups:
            throws, cards = (
                [one for one in rates if one.part == part] for part in ("throw", "card")
            )
            row = {heading: name, "deals": deals, "cards": sum(rate.decisions for rate in cards)}
            in_the_play = {f"play_{name}": cell for name, cell in _summed_up(cards).items()}
            rows.append(row | _summed_up(throws) | in_the_play)
        return columns_of(rows, [heading, *names])


def _deal_row(deal: ReviewedDeal) -> Row:
    """Returns one deal's row in the review's table, as values by column name. Its `rank` and `loss`
    judge the throw on points, even if the deal has a board score."""
    entry, grade = deal.entry, deal.throw
    row = {"line": entry.line, "file": entry.file, "variant": entry.rules.name}
    row |= {"cards": str(entry.hand)} | deal.option._asdict() | _verdict(grade)
    row |= {"best": deal.best_for_points, "by_best": grade.best, "by_loss": grade.loss}
    if entry.position:
        row |= {"score": entry.position.text(deal.option.role)}
        row |= {"win_best": deal.best_for_wins, "win_loss": grade.win_loss}
    if entry.starter:
        row |= {"starter": card_name(entry.starter), "luck": deal.luck}
    if deal.play_is_graded:
        for name in _losses_of_a_play(scored=entry.position is not None):
            row[f"play_{name}"] = fsum(getattr(turn.figures, name) for turn in deal.turns)
    return row


def _losses_of_a_play(scored: bool) -> list[str]:
    return ["loss", "win_loss", "by_loss"] if scored else ["loss", "by_loss"]


def _game_row(game: ReviewedGame) -> Row:
    first = game.deals[0].entry
    row: Row = {"file": first.file, "game": game.name, "line": first.line}
    row |= {"date": first.date or None, "deals": len(game.deals), "result": game.result}
    row |= {"game_points": game.game_points, "spread": game.spread}
    if shares := game.shares:
        row |= shares._asdict() | {"luck": shares.luck, "skill": shares.skill}
    return row


def _verdict(grade: Grade) -> Row:
    return {"measure": grade.measure, "kind": grade.habit, "reason": grade.reason}


def _summed_up(rates: Sequence[Rate]) -> Row:
    """Returns the number of mistakes and the mean losses, by column name, for the throws or for the
    cards in one row of `review --group`.

    `by_loss` is the loss in what was played for. It is left out if the group's games were played
    for different things, such as wins and game points.
    """
    scored = [rate for rate in rates if rate.measure != "points"]
    row: Row = {"mistakes": sum(rate.mistakes for rate in rates)}
    row["loss"] = next((rate.mean_loss for rate in rates if rate.measure == "points"), None)
    if scored:
        row["win_loss"] = fmean([r.mean_win_loss for r in scored], [r.decisions for r in scored])
    return row | ({"by_loss": scored[0].mean_loss} if len(scored) == 1 else {})


def _group_namer(column: str, logs: Logs) -> Callable[[ReviewedDeal], str]:
    """Returns a function that gives a deal's value in the column to group by."""
    own = list(dict.fromkeys(name for names in logs.columns.values() for name in names))
    for name in own:
        if squeezed(name) == squeezed(column):
            return lambda deal: logs.own_cells(deal.entry).get(name, "")
    if squeezed(column) not in _GROUPED_BY:
        names = one_of([*map(quoted, own), "'role'", "'variant'", "'file'"])
        raise InputError(f"There is no column {quoted(column)} to group by. Choose {names}.")
    return lambda deal: str(_deal_row(deal).get(squeezed(column), ""))


def _summary(review: Review, top: int) -> dict[str, Any]:
    """Returns the `summary` in the review's JSON. It covers throws only: their losses overall, by
    role and by kind of mistake, the luck of the cut, and the lines of the `top` costliest."""
    mistakes = [one for one in review.mistakes if not one.turn]
    costliest = {"costliest_lines": [one.entry.line for one in mistakes[:top]]}
    if not review.thrown:
        return costliest
    kinds = []
    for kind in dict.fromkeys(habit.kind for habit in review.habits if habit.part == "throw"):
        alike = [deal for deal in review.thrown if deal.throw.habit == kind]
        loss = sum(deal.option.loss for deal in alike)
        win_loss = sum((deal.throw.win_loss for deal in alike), 0.0)
        kinds.append({"kind": kind, "times": len(alike), "loss": loss, "win_loss": win_loss})
    by_role = {role: [one for one in review.thrown if one.option.role == role] for role in ROLES}
    roles = {role: _tally(deals) for role, deals in by_role.items() if deals}
    summary = {"overall": _tally(review.thrown), "roles": roles, "kinds": kinds, "cut": review.luck}
    return summary | costliest


def _tally(deals: Sequence[ReviewedDeal]) -> dict[str, float | None]:
    win_losses = [deal.throw.win_loss for deal in deals if deal.entry.position]
    return {
        "decisions": len(deals),
        "best_share": fmean(deal.option.rank == 1 for deal in deals),
        "mean_loss": fmean(deal.option.loss for deal in deals),
        "mean_win_loss": fmean(win_losses) if win_losses else None,
        "win_best_share": fmean(loss == 0 for loss in win_losses) if win_losses else None,
    }

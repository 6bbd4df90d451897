"""`review`: grades every throw and every card in some files, as rows, a page or JSON."""

from collections.abc import Callable, Sequence
from math import fsum
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from cribstats.api.arguments import stakes_for
from cribstats.api.batch import Heard, unclashing, with_own_types
from cribstats.api.logs import Files, Logs, read_logs
from cribstats.api.many import FIRST_COLUMNS
from cribstats.api.replay import replay_commands
from cribstats.coaching.deal_review import (
    ReviewedDeal,
    opponents_of,
    review_deal,
)
from cribstats.coaching.grades import Grade
from cribstats.coaching.review import (
    Group,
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
Others = Callable[[ReviewedDeal], dict[str, str]]  # the user's own cells of a deal, by column

_ON_POINTS = (*FIRST_COLUMNS, "best", "loss")
_WITH_SCORE = ("score", *WIN_COLUMNS, "win_best", "win_loss")
_VERDICT = ("measure", "by_best", "by_loss", "kind", "reason")
_WITH_STARTER = ("starter", "luck")
_OF_PLAYS = ("line", "score", "laid", "card", "best", "loss", "win_loss", *_VERDICT)
_RESULT = ("result", "game_points", "spread", "luck", "skill")
_OF_GAMES = ("game", "line", "date", "deals", *_RESULT, *Shares._fields)
_OF_GROUPS = ("mistakes", "loss", "win_loss", "by_loss")


def deal_columns(deals: Sequence[ReviewedDeal], others: Others, several_files: bool) -> Columns:
    """A row for each deal: its throw, its cut, its play, and then the user's own columns."""
    rows, entries = [deal_row(deal) for deal in deals], [deal.entry for deal in deals]
    scored, played = any(e.position for e in entries), any(e.play for e in entries)
    names = [*["file"] * several_files, *_ON_POINTS, *_WITH_SCORE * scored, *_VERDICT]
    names += _WITH_STARTER * any(e.starter for e in entries)
    names += ["play_loss", *["play_win_loss"] * scored, "play_by_loss"] * played

    cells = [others(deal) for deal in deals]
    own = list(dict.fromkeys(name for row in cells for name in row))
    renamed = unclashing(own, [*names, *_WITH_SCORE, *_WITH_STARTER])
    passed = {
        new: [row.get(name, "") for row in cells] for name, new in zip(own, renamed, strict=True)
    }
    return columns_of(rows, names) | passed


def deal_row(deal: ReviewedDeal) -> Row:
    """One deal's cells. `rank` and `loss` are on points, whether or not there is a score."""
    entry, grade = deal.entry, deal.throw
    row = {"line": entry.line, "file": entry.file, "cards": str(entry.hand)} | deal.option._asdict()
    row |= {"best": deal.best_for_points, "by_best": grade.best, "by_loss": grade.loss}
    row |= _verdict(grade)
    if entry.position:
        row |= {"score": entry.position.text(deal.option.role)}
        row |= {"win_best": deal.best_for_wins, "win_loss": grade.win_loss}
    if entry.starter:
        row |= {"starter": card_name(entry.starter), "luck": deal.luck}
    if deal.play_is_graded:
        for name in ("loss", "by_loss", *["win_loss"] * bool(entry.position)):
            row[f"play_{name}"] = fsum(getattr(turn.figures, name) for turn in deal.turns)
    return row


def play_columns(deals: Sequence[ReviewedDeal], several_files: bool) -> Columns:
    rows = [
        {"line": entry.line, "file": entry.file, "laid": turn.laid, "score": turn.score}
        | turn.figures._asdict()
        | _verdict(grade)
        for entry, grade, _, turn in decisions_in(deals)
        if turn
    ]
    return columns_of(rows, [*["file"] * several_files, *_OF_PLAYS])


def game_columns(games: Sequence[ReviewedGame], several_files: bool) -> Columns:
    rows = []
    for game in games:
        first = game.deals[0].entry
        row: Row = {"file": first.file, "game": game.name, "line": first.line}
        row |= {"date": first.date or None, "deals": len(game.deals), "result": game.result}
        row |= {"game_points": game.game_points, "spread": game.spread}
        if shares := game.shares:
            row |= shares._asdict() | {"luck": shares.luck, "skill": shares.skill}
        rows.append(row)
    return columns_of(rows, [*["file"] * several_files, *_OF_GAMES])


def _verdict(grade: Grade) -> Row:
    return {"measure": grade.measure, "kind": grade.habit, "reason": grade.reason}


def group_columns(column: str, groups: Sequence[Group]) -> Columns:
    """A row for each group. Each loss is the mean for one decision."""
    rows = []
    for name, deals, rates in groups:
        row: Row = {"group": name, "deals": deals}
        for part, prefix in (("throw", ""), ("card", "play_")):
            own = [rate for rate in rates if rate.part == part]
            row |= {prefix + name: figure for name, figure in _summed_up(own).items()}
        rows.append(row | {"cards": sum(r.decisions for r in rates if r.part == "card")})
    names = ["deals", *_OF_GROUPS, "cards", *(f"play_{name}" for name in _OF_GROUPS)]
    return {unclashing([column], names)[0]: [row["group"] for row in rows]} | columns_of(
        rows, names
    )


def _summed_up(rates: Sequence[Rate]) -> Row:
    """One group's cells for its throws or for its cards: the mistakes, and the mean losses.

    The loss at the stakes, `by_loss`, is left out if the group's games were played for different
    things, such as wins and game points.
    """
    scored = [rate for rate in rates if rate.measure != "points"]
    row: Row = {"mistakes": sum(rate.mistakes for rate in rates)}
    row["loss"] = next((rate.mean_loss for rate in rates if rate.measure == "points"), None)
    if scored:
        row["win_loss"] = fmean([r.mean_win_loss for r in scored], [r.decisions for r in scored])
    return row | ({"by_loss": scored[0].mean_loss} if len(scored) == 1 else {})


def group_namer(column: str, own: Sequence[str], others: Others) -> Callable[[ReviewedDeal], str]:
    """Returns a function that gives a deal's value in the column to group by."""
    for name in own:
        if squeezed(name) == squeezed(column):
            return lambda deal: others(deal).get(name, "")
    read: dict[str, Callable[[ReviewedDeal], str]] = {
        "role": lambda deal: deal.entry.role or "",
        "variant": lambda deal: deal.entry.rules.name,
        "file": lambda deal: deal.entry.file,
    }
    if squeezed(column) in ("cards", "discard", "keep", "score", "starter"):
        return lambda deal: str(deal_row(deal).get(squeezed(column), ""))
    if squeezed(column) not in read:
        names = one_of([*map(quoted, own), "'role'", "'variant'", "'file'"])
        raise InputError(f"There is no column {quoted(column)} to group by. Choose {names}.")
    return read[squeezed(column)]


class Reviewed(NamedTuple):
    """A finished review, from which the terminal, the files and the page are all made."""

    deals: list[ReviewedDeal]  # in the order of the files, drills and all
    review: Review
    logs: Logs
    group: str | None  # the column
    groups: list[Group]
    sampling: str  # as in Opponent
    opponent: "OpponentGiven | None"  # if one was given for every deal

    def deal_columns(self) -> Columns:
        return deal_columns(self.deals, self.logs.others, len(self.logs.columns) > 1)

    def play_columns(self) -> Columns:
        return play_columns(self.deals, len(self.logs.columns) > 1)

    def group_columns(self) -> Columns:
        return group_columns(self.group or "", self.groups)

    def game_columns(self, games: Sequence[ReviewedGame]) -> Columns:
        return game_columns(games, len(self.logs.columns) > 1)

    def columns(self, plays: bool, games: bool) -> Columns:
        """The rows for each group, game, card or deal, whichever was asked for."""
        if self.group is not None:
            return self.group_columns()
        if games:
            return self.game_columns(self.review.games)
        return self.play_columns() if plays else self.deal_columns()

    def page(self, top: int = 5) -> str:
        from cribstats.render.pages import review_page

        logs, again = self.logs, replay_commands(self.logs, self.opponent)
        return review_page(
            self.review, own_cells=logs.others, again=again, groups=self.groups,
            left_out=logs.faults, doubts=logs.doubts, sampling=self.sampling, top=top,
        )  # fmt: skip

    def frame(self) -> "pd.DataFrame":
        """The DataFrame with a row for each deal, and the `attrs` that `chart` needs."""
        frame = frame_of([self.deal_columns()])
        habits = [tuple(habit) for habit in self.review.habits]
        frame.attrs = {"table": "review", "opponent": self.review.opponent}
        frame.attrs |= {"faults": [], "habits": habits}
        if self.review.drills:  # which the chart leaves out
            frame.attrs["drills"] = [at for at, d in enumerate(self.deals) if d.entry.is_practice]
        return frame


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
    """Grades the choices in one file or a list of them. Bad rows are treated as in `batch`.

    Without an `opponent`, or stakes to grade `by`, a log's row has its own, and any other has
    stranger and win. The rows are one of these:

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
    reviewed, heard = _reviewed_with_warnings(file, role, opponent, by, variant, group, progress)
    if plays or games or group:
        frame = heard.added_to(frame_of([reviewed.columns(plays, games)]))
    else:
        frame = heard.added_to(with_own_types(reviewed.frame(), file))
    frame.attrs |= {"sampling": reviewed.sampling} if reviewed.sampling else {}
    return frame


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
    """The HTML that `cribstats review -o report.html` writes. The arguments are `review`'s."""
    reviewed, _ = _reviewed_with_warnings(file, role, opponent, by, variant, group, progress)
    return reviewed.page()


def _reviewed_with_warnings(
    file: Files,
    role: str | None,
    opponent: "OpponentGiven | None",
    by: str | None,
    variant: str,
    group: str | None,
    progress: ProgressGiven,
) -> tuple[Reviewed, Heard]:
    heard = Heard()
    logs = read_logs(file, rules_for(variant), role, heard.listener)
    heard.warn(stacklevel=4)
    with reporting(progress, "deals") as report:
        return review_logs(logs, opponent, by, group, report), heard


def check_one_form(plays: bool, games: bool, group: str | None) -> None:
    if not isinstance(group, str | None):
        raise InputError(f"Group by the name of one column, not {quoted(group)}.")
    if plays + games + (group is not None) > 1:
        raise InputError("Ask for the plays, the games or groups, but not for two of them.")


def review_logs(
    logs: Logs,
    opponent: "OpponentGiven | None",
    by: str | None,
    group: str | None,
    progress: Progress,
) -> Reviewed:
    own = list(dict.fromkeys(name for names in logs.columns.values() for name in names))
    namer = None if group is None else group_namer(group, own, logs.others)
    entries, deals, sampling = logs.entries, [], ""
    if by is not None:
        by = stakes_for(by, scored=any(entry.position for entry in entries))
        entries = [entry._replace(by=by) for entry in entries]
    if opponent is not None:
        sampling = opponent_from(opponent, entries[0].rules, progress=progress).sampling
    for entry in entries:
        deals.append(review_deal(entry, opponent))
        progress(len(deals), len(entries))
    groups = groups_of(deals, namer) if namer else []
    review = Review(deals, opponents_of(entries, opponent))
    return Reviewed(deals, review, logs, group, groups, sampling, opponent)


def review_record(reviewed: Reviewed, top: int, plays: bool) -> dict[str, Any]:
    """The whole review as the object that `review --format json` writes."""
    review = reviewed.review
    report = {
        "opponent": review.opponent,
        "summary": _summary(review, top),
        "decisions": rows_of(reviewed.deal_columns()),
        "rates": review.rates,
        "mistakes": [
            {"file": entry.file or None, "line": entry.line, "part": grade.part}
            | {"choice": grade.choice, "best": grade.best, "measure": grade.measure}
            | {"loss": grade.loss, "kind": grade.habit, "reason": grade.reason}
            for entry, grade, *_ in review.mistakes[:top]
        ],
        "habits": review.habits,
        "games": rows_of(reviewed.game_columns(review.scored_games)),
        "score_card": score_card(review.games),
    }
    if drills := review.drills:
        report["drills"] = {"deals": len(drills.deals), "rates": drills.rates}
    if plays:
        report["plays"] = rows_of(reviewed.play_columns())
    if reviewed.group is not None:
        report["groups"] = rows_of(reviewed.group_columns())
    return report


def _summary(review: Review, top: int) -> dict[str, Any]:
    """The JSON's `summary`, which totals the throws alone by role and by habit."""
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

"""`review`: grades every throw and every card in some files."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cribstats.api.arguments import stakes_for
from cribstats.api.hearing import Heard, with_own_types
from cribstats.api.logs import Files, Logs, read_logs
from cribstats.api.replay import replay_commands
from cribstats.api.review_rows import (
    deal_columns,
    game_columns,
    group_columns,
    group_namer,
    play_columns,
)
from cribstats.coaching.deal_review import ReviewedDeal, opponents_of, review_deal
from cribstats.coaching.games import ReviewedGame
from cribstats.coaching.review import Group, Review, groups_of
from cribstats.errors import InputError, quoted
from cribstats.formats.records import Columns, frame_of
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.progress import Progress, ProgressGiven, reporting
from cribstats.rules import rules_for

if TYPE_CHECKING:
    import pandas as pd


class Reviewed(NamedTuple):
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
        """The rows that were asked for."""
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
        """A row a deal, ready for `chart`."""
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

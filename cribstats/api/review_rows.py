"""The rows of a review: one for each deal, card that was a choice, game or group."""

from collections.abc import Callable, Sequence
from math import fsum
from statistics import fmean
from typing import Any

from cribstats.api.batch import unclashing
from cribstats.api.best_rows import FIRST_COLUMNS
from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.coaching.games import ReviewedGame, Shares
from cribstats.coaching.grades import Grade
from cribstats.coaching.review import Group, Rate, decisions_in
from cribstats.errors import InputError, one_of, quoted
from cribstats.formats.reading.fields import squeezed
from cribstats.formats.records import Columns, columns_of
from cribstats.notation import card_name
from cribstats.rules import WIN_COLUMNS

Row = dict[str, Any]
Others = Callable[[ReviewedDeal], dict[str, str]]  # the user's own cells of a deal, by column

_ON_POINTS = (*FIRST_COLUMNS, "best", "loss")
_WITH_SCORE = ("score", *WIN_COLUMNS, "win_best", "win_loss")
_VERDICT = ("measure", "by_best", "by_loss", "kind", "reason")
_WITH_STARTER = ("starter", "luck")
_OF_PLAYS = ("line", "score", "laid", "card", "best", "loss", "win_loss", *_VERDICT)
_OF_GAMES: tuple[str, ...] = (
    "game",
    "line",
    "date",
    "deals",
    "result",
    "game_points",
    "spread",
    "luck",
    "skill",
)
_OF_GAMES += Shares._fields
_OF_GROUPS = ("mistakes", "loss", "win_loss", "by_loss")


def deal_columns(deals: Sequence[ReviewedDeal], others: Others, several_files: bool) -> Columns:
    """The throw, the cut, the play, and then the user's own columns."""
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
    """`rank` and `loss` are on points, whether or not there is a score."""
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
    """Each loss is the mean for one decision: in points where there was no score."""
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
    """Losses at different stakes cannot be added, so `by_loss` needs them all to be the same."""
    scored = [rate for rate in rates if rate.measure != "points"]
    row: Row = {"mistakes": sum(rate.mistakes for rate in rates)}
    row["loss"] = next((rate.mean_loss for rate in rates if rate.measure == "points"), None)
    if scored:
        row["win_loss"] = fmean([r.mean_win_loss for r in scored], [r.decisions for r in scored])
    return row | ({"by_loss": scored[0].mean_loss} if len(scored) == 1 else {})


def group_namer(column: str, own: Sequence[str], others: Others) -> Callable[[ReviewedDeal], str]:
    """What a deal has in this column: one of the user's `own`, or one that was read."""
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

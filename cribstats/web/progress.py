"""The screen for progress, and the log that it gives out and takes in.

The page keeps a list of entries. Each has a `row` of the log, and its `grades` once they are known.
A row's `game` is there a name that no other game has. The log numbers the games in their order.
"""

import base64
import io
import re
from collections import Counter
from collections.abc import Sequence
from math import ceil
from statistics import fmean

from cribstats.coaching.figures import PrintedCost, total_cost
from cribstats.coaching.review import MEASURES, improvement
from cribstats.errors import InputError
from cribstats.formats.decision_log import Cells, cells_of, log_text
from cribstats.render.pictures import bars_of
from cribstats.render.review import average_cost_of
from cribstats.rules import STANDARD
from cribstats.web.records import Record
from cribstats.words import counted, listed, loss_text

_MOST_BARS = 8
_MOST_HABITS = 6
_SAME_DEAL = ("cards", "role", "discard", "score", "variant", "source")


def progress(entries: list[Record]) -> Record:
    """Returns what the Progress screen shows of the player's saved deals: a summary, their trend,
    charts of their costs and habits, and a list of games. Costs cover only graded deals."""
    grades = [
        grade | {"date": entry["row"].get("date", "")}
        for entry in sorted(entries, key=lambda entry: entry["row"].get("date", ""))
        for grade in entry.get("grades", ())
    ]
    games = [run for run in _runs(entries) if run[0]["row"].get("game")]
    drills = len(entries) - sum(map(len, games))
    made = [counted(n, part) for part, n in Counter(grade["part"] for grade in grades).items()]
    mistakes = [grade for grade in grades if grade["kind"]]
    summary = f"{counted(len(games), 'game')} and {counted(drills, 'drill')}."
    if grades:
        summary += f" You chose {listed(made)}, with {counted(len(mistakes), 'mistake')}."
    return {
        "summary": summary,
        "trend": improvement(list(map(_cost, grades))) if grades else "",
        "over_time": _over_time(grades),
        "habits": _habits(mistakes),
        "games": _games(games),
    }


def log(entries: list[Record]) -> str:
    """Returns the player's saved deals as the text of a CSV log, for them to download. Each game's
    rows are together, and the games are numbered from 1."""
    rows, games = list[Cells](), 0
    for run in _runs(entries):
        is_game = bool(run[0]["row"].get("game"))
        games += is_game
        rows += [entry["row"] | {"game": str(games) if is_game else ""} for entry in run]
    return log_text(rows)


def load(entries: list[Record], file: str, name: str) -> Record:
    """Merges an uploaded log (`file`, in base 64) into the player's saved deals. Returns the merged
    `entries`, and messages (`told`) on what was added and on any bad rows.

    A game or a drill that both have is kept once, in its fuller form. Each new game is identified
    by `name` and a number.
    """
    runs, (loaded, faults) = _runs(entries), _read(base64.b64decode(file))
    by_first_deal: dict[tuple[str, ...], list[list[Record]]] = {}
    for run in runs:
        by_first_deal.setdefault(_deal_of(run[0]), []).append(run)
    added = 0
    for number, new in enumerate(_runs(loaded)):
        alike = by_first_deal.get(_deal_of(new[0]), [])
        at = next((at for at, run in enumerate(alike) if all(map(_agree, run, new))), None)
        known = [] if at is None else alike.pop(at)
        game = known[0]["row"].get("game", "") if known else f"{name}.{number}"
        for entry in new:
            entry["row"]["game"] = entry["row"]["game"] and game
        added += max(len(new) - len(known), 0)
        fuller = [max(both, key=_fullness) for both in zip(known, new, strict=False)]
        known[:] = fuller + known[len(new) :] + new[len(known) :]
        if at is None:
            runs.append(known)
    told = f"{counted(added, 'deal')} added, and {len(loaded) - added:,} already here."
    return {"entries": [entry for run in runs for entry in run], "told": [told, *faults]}


def _read(data: bytes) -> tuple[list[Record], list[str]]:
    """Parses an uploaded log, as the `review` command does. Returns its deals as entries for the
    page to save, and messages about the rows that were bad or doubtful."""
    from cribstats.api.user_files import Logs
    from cribstats.coaching.review import same_game
    from cribstats.formats.reading.cells import is_workbook
    from cribstats.formats.reading.fields import squeezed

    if is_workbook(data):
        raise InputError("The site cannot open a workbook. Save the log as CSV, and load that.")
    logs = Logs(io.BytesIO(data), STANDARD, None)
    entries, games, last = [], 0, None
    for entry in logs.entries:
        own = {squeezed(name): cell for name, cell in logs.own_cells(entry).items()}
        play = entry.play.text() if entry.play else ""
        if entry.play and entry.play.breaks_off:
            play = f"{play} ...".strip()
        row = cells_of(entry, play, after=entry.final) | {"date": entry.date, "game": ""}
        row |= {name: own[name] for name in ("shown", "after") if own.get(name)}
        if not entry.is_practice:
            games += not (last and same_game(last, entry))
            row["game"], last = str(games), entry
        entries.append({"row": row})
    return entries, [*map(str, logs.heard.faults), *logs.heard.doubts]


def _runs(entries: Sequence[Record]) -> list[list[Record]]:
    """Groups the saved deals into a list for each game and a list of one for each drill, in order
    of first appearance. Games are then listed, exported and merged whole."""
    runs: dict[object, list[Record]] = {}
    for place, entry in enumerate(entries):
        runs.setdefault(entry["row"].get("game") or place, []).append(entry)
    return list(runs.values())


def _deal_of(entry: Record) -> tuple[str, ...]:
    return tuple(entry["row"].get(name, "") for name in _SAME_DEAL)


def _agree(entry: Record, other: Record) -> bool:
    """Returns whether two entries record the same deal, so that loading a log does not add it
    twice. One of them may have been saved part-way through the deal."""
    dates = {each["row"].get("date", "") for each in (entry, other)}
    # A spreadsheet may have saved a date in its own style, and then it tells nothing.
    days = [date for date in dates if re.fullmatch(r"\d{4}-\d\d-\d\d", date)]
    cards = zip(_cards_turned(entry), _cards_turned(other), strict=False)
    return _deal_of(entry) == _deal_of(other) and len(days) < 2 and all(a == b for a, b in cards)


def _cards_turned(entry: Record) -> list[str]:
    """Returns the starter and then the cards laid, as far as an entry records them. They show
    whether two entries are of the same deal, and which is the fuller."""
    words = f"{entry['row'].get('starter', '')} {entry['row'].get('play', '')}".split()
    return [word for word in words if word not in ("go", "...")]


def _fullness(entry: Record) -> tuple[int, bool]:
    return len(_cards_turned(entry)), bool(entry["row"].get("after"))


def _series(grades: Sequence[Record]) -> dict[tuple[str, str], list[Record]]:
    """Groups grades by part ("throw" or "card") and by the unit of their loss. Each group gets its
    own chart, since losses in different units cannot be added."""
    series: dict[tuple[str, str], list[Record]] = {}
    for grade in sorted(grades, key=lambda grade: MEASURES.index(grade["measure"])):
        series.setdefault((grade["part"], grade["measure"]), []).append(grade)
    return series


def _cost(grade: Record) -> PrintedCost:
    return PrintedCost(grade["measure"], grade["loss"], grade["for_skunks"])


def _over_time(grades: Sequence[Record]) -> list[Record]:
    """Returns the Progress screen's bar charts of the average cost of a choice, one for each kind
    of choice. A bar covers one day, or several if there are too many days to show."""
    charts = []
    for (part, measure), alike in _series(grades).items():
        days = list(dict.fromkeys(grade["date"] for grade in alike))
        size, costs = ceil(len(days) / _MOST_BARS), {}
        for some in (days[start : start + size] for start in range(0, len(days), size)):
            label = " to ".join(dict.fromkeys([some[0], some[-1]])) or "no date"
            costs[label] = fmean(_cost(grade).in_all for grade in alike if grade["date"] in some)
        bars = _bars({day: (cost, loss_text(cost, measure, 1)) for day, cost in costs.items()})
        charts.append({"heading": average_cost_of(part, measure), "bars": bars})
    return charts


def _habits(mistakes: Sequence[Record]) -> list[Record]:
    commonest = Counter(mistake["kind"] for mistake in mistakes).most_common(_MOST_HABITS)
    return _bars({habit: (times, counted(times, "time")) for habit, times in commonest})


def _games(games: Sequence[list[Record]]) -> list[Record]:
    """Returns the Progress screen's list of games, newest first. Each has a line of `text` on its
    result and cost, and the `game` name by which the page finds its deals."""
    listed_games = []
    for number, run in enumerate(games, 1):
        first, last = run[0]["row"], run[-1]["row"]
        told = [f"Game {number}", first.get("date"), last.get("after") or "unfinished"]
        against = f" against {first['opponent']}" if first.get("opponent") else ""
        text = f"{', '.join(filter(None, told))}{against}."
        if all("grades" in entry for entry in run):
            costs = [_cost(grade) for entry in run for grade in entry["grades"]]
            cost = total_cost([each for each in costs if each.by == costs[0].by], costs[0].by)
            text += f" Your choices cost {cost}."
        listed_games.append({"game": first["game"], "text": text})
    return listed_games[::-1]


def _bars(rows: dict[str, tuple[float, str]]) -> list[Record]:
    return [bar._asdict() for bar in bars_of(rows)]

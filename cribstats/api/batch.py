"""`batch`: the best discard for each hand in a file, a chunk at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from cribstats.analysis.bulk.deals import deals_of
from cribstats.analysis.throw_advice import rank_throws
from cribstats.api.arguments import measure_for, opponent_from
from cribstats.api.hearing import Heard
from cribstats.api.many import POINT_COLUMNS, discard_rows
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.hand_file import HandFile, open_hands
from cribstats.formats.reading.tables import Source
from cribstats.formats.records import Columns, frame_of
from cribstats.models.opponents import Opponent
from cribstats.progress import Progress, quietly
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, Role, Rules, rules_for

if TYPE_CHECKING:
    import pandas as pd

FIRST_COLUMNS = ("line", "cards", "role", "rank", "discard", "keep", *POINT_COLUMNS)
_CHUNK = 4000


def batch(
    file: Source,
    role: str | None = None,
    *,
    opponent: str | Opponent = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
    every: bool = False,
    progress: Progress = quietly,
) -> "pd.DataFrame":
    """The rows of `cribstats batch`. Bad rows are left out with a warning, and are listed as
    (line, cause) in `attrs["faults"]`. `attrs["read"]` says what was read from where."""
    heard = Heard()
    with open_hands(file, rules_for(variant), role, False, heard.listener) as hands:
        chunks = list(batch_chunks(hands, opponent, by, every, progress))
    heard.warn(stacklevel=3)
    return heard.added_to(frame_of(chunks))


def batch_chunks(
    hands: HandFile,
    opponent: str | Opponent,
    by: str | None,
    every: bool,
    progress: Progress = quietly,
) -> Iterator[Columns]:
    """The rows in the file's order. `progress` has no total, since the file is streamed."""
    asked, by = by, measure_for(by, hands.scored)
    needs_score = by in WIN_COLUMNS
    names = [*FIRST_COLUMNS, *(WIN_COLUMNS if hands.scored else ()), "loss"]
    other_names = unclashing(hands.other_names, names + ["score"] * hands.scored)
    unscored = f"Ordering by {asked} needs a score, and there is none." * needs_score
    entries, done = hands.good_entries(unscored), 0
    while chunk := list(islice(entries, _CHUNK)):
        parts = list(_by_points(chunk, opponent, by, every))
        for at, entry in enumerate(chunk):
            if entry.position:
                parts += _by_score(at, entry, opponent, by, every)
                progress(done + at, 0)
        found = _in_file_order(parts, ["entry", *names[1:]])
        sources = [chunk[at] for at in found.pop("entry")]
        columns: Columns = {"line": [entry.line for entry in sources], **found}
        if hands.scored:
            scores = zip(sources, columns["role"], strict=True)
            columns["score"] = [e.position.text(role) if e.position else None for e, role in scores]
        for at, name in enumerate(other_names):
            columns[name] = [entry.others[at] for entry in sources]
        yield columns
        done += len(chunk)
        progress(done, 0)


def unclashing(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """The user's column names, with `input_` before any that is in use."""
    used, result = {name.casefold() for name in taken}, []
    for name in names:
        while name.casefold() in used:
            name = f"input_{name}"
        used.add(name.casefold())
        result.append(name)
    return result


def _by_points(
    chunk: list[Entry], opponent: str | Opponent, by: str | None, every: bool
) -> Iterator[dict[str, np.ndarray]]:
    groups: defaultdict[tuple[Rules, Role], list[int]] = defaultdict(list)
    for at, entry in enumerate(chunk):
        for role in () if entry.position else entry.rules.roles_for(entry.role):
            groups[entry.rules, role].append(at)
    # Roles in their usual order, whichever the chunk met first.
    for rules, role in sorted(groups, key=lambda group: group[0].roles.index(group[1])):
        places = groups[rules, role]
        deals = deals_of([chunk[at].hand for at in places], rules)
        rows = discard_rows(deals, opponent_from(opponent, rules), role, by, every)
        rows["entry"] = np.array(places)[:, None]
        yield {name: np.broadcast_to(c, rows["rank"].shape).ravel() for name, c in rows.items()}


def _by_score(
    at: int, entry: Entry, opponent: str | Opponent, by: str | None, every: bool
) -> Iterator[dict[str, np.ndarray]]:
    rival = opponent_from(opponent, entry.rules, scored=True)
    for role in entry.rules.roles_for(entry.role):
        ranked = rank_throws(entry.hand, role, rival, entry.position, by)
        rows = [
            option._asdict() | {"entry": at, "cards": str(entry.hand)}
            for option in ranked.options[: None if every else 1]
        ]
        yield {name: np.array([row[name] for row in rows], object) for name in rows[0]}


def _in_file_order(parts: list[dict[str, np.ndarray]], names: list[str]) -> Columns:
    if not parts:
        return {name: [] for name in names}

    def joined(name: str) -> Any:
        return np.concatenate(
            [p[name] if name in p else np.full(len(p["rank"]), None) for p in parts]
        )

    order = np.argsort(joined("entry"), kind="stable")
    return {name: joined(name)[order].tolist() for name in names}

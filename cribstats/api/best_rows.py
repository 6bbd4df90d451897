"""The rows that `batch`, `analyse_many` and the table of hands share: the best throw of each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cribstats.analysis.bulk.deals import Deals, deals_of
from cribstats.analysis.bulk.valuer import MANY_DEALS, Valuer
from cribstats.analysis.throw_advice import rank_throws
from cribstats.combinatorics import splits
from cribstats.formats.card_texts import card_texts, shared_texts
from cribstats.formats.reading.entries import Entry
from cribstats.formats.records import Columns
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.progress import Progress
from cribstats.rules import WIN_COLUMNS, Role, Rules

POINT_COLUMNS = ("hand", "crib", "net", "pegging", "total")
FIRST_COLUMNS = ("line", "cards", "role", "rank", "discard", "keep", *POINT_COLUMNS)


def deal_texts(deals: Deals) -> np.ndarray:
    """[deal, 1]: the column of `cards`."""
    return card_texts(np.ascontiguousarray(deals.cards)[:, None], deals.suited[:, None])


def discard_rows(
    deals: Deals, valuer: Valuer, by: str | None = None, every: bool = False
) -> dict[str, np.ndarray]:
    """The columns of `batch` but for `line` and `cards`, each [deal, discard], best first."""
    rules = valuer.opponent.rules
    places, ranks, figures = valuer.rank(deals, by or "total", every)
    throws, keeps = splits(rules.dealt, rules.thrown)
    cards, suited = np.ascontiguousarray(deals.cards), deals.suited[:, None]
    first = np.arange(0, cards.size, rules.dealt)[:, None, None]
    return {
        "role": np.full((1, 1), valuer.role, object),
        "rank": ranks,
        "discard": shared_texts(cards.take(first + throws.take(places, axis=0)), suited),
        "keep": shared_texts(cards.take(first + keeps.take(places, axis=0)), suited),
        **figures,
    }


def wants_tables(entries: Sequence[Entry]) -> bool:
    """Whether so many have no score that their points are quicker to look up in tables."""
    return sum(entry.position is None for entry in entries) > MANY_DEALS


def entry_rows(
    entries: Sequence[Entry],
    scored: bool,
    opponent: OpponentGiven,
    by: str | None,
    every: bool,
    by_tables: bool,
    progress: Progress,
) -> tuple[Columns, list[Entry]]:
    """The rows in the order of the entries, and the entry of each row.

    With `scored`, there are columns for the score and the chances, empty where it is unknown.
    """
    parts = list(_by_points(entries, opponent, by, every, by_tables))
    for at, entry in enumerate(entries):
        if entry.position:
            progress(at, len(entries))
            parts += _by_score(at, entry, opponent, by, every)
    progress(len(entries), len(entries))
    found = _in_file_order(parts, ["entry", *FIRST_COLUMNS[1:], *WIN_COLUMNS * scored, "loss"])
    sources = [entries[at] for at in found.pop("entry")]
    columns: Columns = {"line": [entry.line for entry in sources], **found}
    if scored:
        scores = zip(sources, columns["role"], strict=True)
        columns["score"] = [e.position.text(role) if e.position else None for e, role in scores]
    return columns, sources


def _by_points(
    chunk: Sequence[Entry], opponent: OpponentGiven, by: str | None, every: bool, by_tables: bool
) -> Iterator[dict[str, np.ndarray]]:
    groups: defaultdict[tuple[Rules, Role], list[int]] = defaultdict(list)
    for at, entry in enumerate(chunk):
        for role in () if entry.position else entry.rules.roles_for(entry.role):
            groups[entry.rules, role].append(at)
    # Roles in their usual order, whichever the chunk met first.
    for rules, role in sorted(groups, key=lambda group: group[0].roles.index(group[1])):
        places = groups[rules, role]
        deals = deals_of([chunk[at].hand for at in places], rules)
        rows = discard_rows(
            deals, Valuer(opponent_from(opponent, rules), role, by_tables), by, every
        )
        rows |= {"entry": np.array(places)[:, None], "cards": deal_texts(deals)}
        yield {name: np.broadcast_to(c, rows["rank"].shape).ravel() for name, c in rows.items()}


def _by_score(
    at: int, entry: Entry, opponent: OpponentGiven, by: str | None, every: bool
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

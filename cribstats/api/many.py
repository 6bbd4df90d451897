"""`analyse_many`: the best discard from each of many deals, as rows that `batch` shares."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from numbers import Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cribstats.analysis.bulk import MANY_DEALS, Valuer
from cribstats.analysis.deals import Deals, deals_of, number_deals, sort_cards
from cribstats.analysis.throw_advice import rank_throws
from cribstats.api.arguments import Score, for_each, is_a_list, measure_for, position_and_roles
from cribstats.cards import Hand
from cribstats.errors import CardError, InputError
from cribstats.formats.card_texts import card_texts, read_card_texts, shared_texts
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.fields import cards_in
from cribstats.formats.reading.tables import is_frame
from cribstats.formats.records import Columns, frame_of
from cribstats.game.opponents import OpponentGiven, about, opponent_from
from cribstats.models.opponents import Opponent
from cribstats.notation import Cards, parse_deal, wrong_deal_size
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, Role, Rules, rules_for
from cribstats.scoring.combinatorics import splits
from cribstats.system.cores import side_by_side
from cribstats.system.progress import Progress, ProgressGiven, reporting

if TYPE_CHECKING:
    import pandas as pd

POINT_COLUMNS = ("hand", "crib", "net", "pegging", "total")
FIRST_COLUMNS = ("line", "cards", "role", "rank", "discard", "keep", *POINT_COLUMNS)
_CHUNK = 8192  # small enough for the processor's cache


def deal_texts(deals: Deals) -> np.ndarray:
    """Returns each deal's cards as text, shaped [deal, 1], for the `cards` column of the output."""
    return card_texts(np.ascontiguousarray(deals.cards)[:, None], deals.suited[:, None])


def discard_rows(
    deals: Deals, valuer: Valuer, by: str | None = None, every: bool = False
) -> dict[str, np.ndarray]:
    """Ranks each deal's throws, and returns the output's columns for the best or `every` one, each
    as [deal, discard]. The caller adds `line` and `cards`."""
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
    """Returns whether so many of the hands have no board score that it is quicker to build look-up
    tables of every throw's points than to value them one by one."""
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
    """Ranks the throws from some hands, each with its own role and score, for `batch` and
    `analyse_many`. It returns the output's columns, and the entry that each row came from.

    Each hand and role has a row for its best throw, or for `every` one, in order of `by`. With
    `scored`, there are columns for the score and the chances. `by_tables` is quicker for many
    hands.
    """
    parts = list(_by_points(entries, opponent, by, every, by_tables))
    for at, entry in enumerate(entries):
        if entry.position:
            progress(at, len(entries))
            parts += _by_score(at, entry, opponent, by, every)
    progress(len(entries), len(entries))
    chances = WIN_COLUMNS if scored else ()
    found = _in_file_order(parts, ["entry", *FIRST_COLUMNS[1:], *chances, "loss"])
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


def analyse_many(
    hands: Iterable[Cards] | np.ndarray,
    role: str | Iterable[str | None] | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
    every: bool = False,
    score: Score | Iterable[Score | None] | None = None,
    progress: ProgressGiven = None,
) -> "pd.DataFrame":
    """Analyses many hands, and returns a DataFrame with the best discard (or `every` one) for each
    hand and role, in input order.

    `hands` is texts, or an integer array with a row a hand. `line` counts them from 1. `role`
    and `score` are each one value for all, or a list with one for each hand, which may be
    missing. A bad hand raises CardError, which says which.

    The columns are `line`, `cards`, `role`, `rank`, `discard`, `keep`, `hand`, `crib`, `net`,
    `pegging`, `total` and `loss`. Scores add `win`, `game_points`, `skunk`, `skunked`, `net_games`
    and `score`. They mean what the fields of Option do.
    """
    import pandas as pd

    rules, scored = rules_for(variant), score is not None
    deals, by = read_deals(hands, rules), measure_for(by, scored)
    with reporting(progress, "hands") as report:
        rival = opponent_from(opponent, rules, scored, report)
        if scored or is_a_list(role):
            entries = _entries(deals, role, score, rules, needs_score=by in WIN_COLUMNS)
            by_tables = wants_tables(entries)
            frame = frame_of(
                [entry_rows(entries, scored, opponent, by, every, by_tables, report)[0]]
            )
        else:
            roles = rules.roles_for(cast(str | None, role))
            frame = pd.DataFrame(_for_points(deals, roles, rival, by, every, report), copy=False)
    frame.attrs = about(rival)
    return frame


def _for_points(
    deals: Deals,
    roles: Sequence[Role],
    opponent: Opponent,
    by: str | None,
    every: bool,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """Returns the columns of `analyse_many` by the quick path, on whole arrays, for hands that
    share their roles and have no score."""
    rules, size = opponent.rules, len(deals.ranks)
    each = len(roles) * (len(splits(rules.dealt, rules.thrown)[0]) if every else 1)
    table = {"line": np.arange(1, size + 1).repeat(each)}
    by_tables = size > MANY_DEALS
    valuers = [Valuer(opponent, role, by_tables) for role in roles]
    if by_tables:  # each role's on a core of its own
        side_by_side(Valuer.tables, valuers)
    for start in range(0, max(size, 1), _CHUNK):
        part = deals.part(slice(start, start + _CHUNK))
        cards = {"cards": deal_texts(part)}
        for at, valuer in enumerate(valuers):
            for name, cells in (cards | discard_rows(part, valuer, by, every)).items():
                if name not in table:
                    table[name] = np.empty(size * each, cells.dtype)
                shaped = table[name].reshape(size, len(roles), each // len(roles))
                shaped[start : start + _CHUNK, at] = cells
        progress(min(start + _CHUNK, size), size)
    return table


def _entries(deals: Deals, role: Any, score: Any, rules: Rules, needs_score: bool) -> list[Entry]:
    size, entries = len(deals.ranks), []
    score = score.to_numpy() if is_frame(score) else score
    score = list(score) if is_a_list(score) else score
    one_pair = is_a_list(score) and len(score) == 2 and all(map(_is_a_number, score))
    roles, scores = for_each("roles", role, size), for_each("scores", score, size, one_pair)
    hands = map(Hand, map(tuple, deals.cards.tolist()), deals.suited.tolist())
    for line, (hand, named, written) in enumerate(zip(hands, roles, scores, strict=True), 1):
        try:
            position, open_roles = position_and_roles(written, named, rules)
            if needs_score and position is None:
                raise InputError("The order that was asked for needs a score, and there is none.")
        except InputError as error:
            raise InputError(f"Hand {line}: {error}") from None
        entries.append(
            Entry(line, rules, hand, None if open_roles[1:] else open_roles[0], position)
        )
    return entries


def _is_a_number(value: object) -> bool:
    return isinstance(value, Real) and not isnan(value)


def read_deals(hands: Iterable[Cards] | np.ndarray, rules: Rules) -> Deals:
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise CardError("Give a list of hands. For one hand, use analyse.")
    if hasattr(hands, "columns"):  # a DataFrame would yield the names of its columns
        hands = np.asarray(hands)
        if any(isinstance(cell, str) and not cards_in(cell) for cell in hands[:1].flat):
            raise CardError("Give the DataFrame's column of cards, or give all of it to batch.")
    if isinstance(hands, np.ndarray) and hands.dtype.kind in "iuf" and hands.size:
        if hands.ndim != 2 or hands.dtype.kind == "f":
            raise CardError(
                f"An array of hands must be integers of shape (n, {rules.dealt}), not "
                f"{hands.dtype} of shape {hands.shape}."
            )
        return _integer_deals(hands, rules)
    given: list[Any] = hands.tolist() if hasattr(hands, "tolist") else list(hands)
    texts = given if set(map(type, given)) == {str} else list(map(_as_text, given))
    cards, suited, read = read_card_texts(texts, rules.dealt)
    for at in np.flatnonzero(~read).tolist():
        cards[at], suited[at] = _parsed(given[at], at, rules)
    return number_deals(cards, rules, suited)


def _as_text(hand: Any) -> str:
    """Returns a hand that is a text or a list of texts as one text, for the quick reader. Any other
    gives an empty text, and so is left to `parse_deal`."""
    if isinstance(hand, list | tuple):
        try:
            return " ".join(hand)
        except TypeError:  # some card is not a text
            return ""
    return hand if isinstance(hand, str) else ""


def _integer_deals(hands: np.ndarray, rules: Rules) -> Deals:
    if hands.shape[1] != rules.dealt:
        raise wrong_deal_size(hands.shape[1], rules)
    cards = sort_cards(hands)
    bad = (cards[:, 1:] == cards[:, :-1]).any(axis=1)
    if hands.min() < 0 or hands.max() > 51:
        bad |= ((hands < 0) | (hands > 51)).any(axis=1)
    if bad.any():
        _parsed(hands[bad.argmax()].tolist(), int(bad.argmax()), rules)
    return number_deals(cards, rules)


def _parsed(cards: Cards, at: int, rules: Rules) -> Hand:
    try:
        return parse_deal(cards, rules)
    except CardError as error:
        raise CardError(f"Hand {at + 1}: {error}") from None

"""`batch`: the best discard for each hand in a file, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import comb
from typing import TYPE_CHECKING

from cribstats.api.arguments import measure_for
from cribstats.api.many import entry_rows, wants_tables
from cribstats.api.user_files import Heard, unclashing, with_own_types
from cribstats.formats.reading.entries import Entry
from cribstats.formats.reading.hand_file import HandFile
from cribstats.formats.reading.tables import Source
from cribstats.formats.records import Columns, frame_of
from cribstats.game.opponents import OpponentGiven, about, opponent_from
from cribstats.rules import DEFAULT_OPPONENT, WIN_COLUMNS, rules_for
from cribstats.system.progress import Progress, ProgressGiven, quietly, reporting

if TYPE_CHECKING:
    import pandas as pd

_CHUNK = 4000


def batch(
    file: Source,
    role: str | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
    every: bool = False,
    progress: ProgressGiven = None,
) -> "pd.DataFrame":
    """Reads a file of hands, and returns a DataFrame with the best discard for each hand and role,
    or with `every` discard.

    The columns are those of `analyse_many`, with `line` as in the file, and then the file's own.
    Bad rows are left out with a warning, and are listed as (line, cause) in `attrs["faults"]`.
    `attrs["read"]` says what was read from where.
    """
    heard, rules = Heard(), rules_for(variant)
    with reporting(progress, "hands") as report:
        hands = HandFile(file, rules, role, False, heard.listener)
        rival = opponent_from(opponent, rules, hands.scored, report)
        chunks = list(batch_chunks(hands, opponent, by, every, report))
    heard.warn(stacklevel=3)
    frame = heard.added_to(with_own_types(frame_of(chunks), file))
    frame.attrs |= about(rival)
    return frame


def batch_chunks(
    hands: HandFile,
    opponent: OpponentGiven,
    by: str | None,
    every: bool,
    progress: Progress = quietly,
    check_rows: Callable[[int], None] | None = None,
) -> Iterator[Columns]:
    """Analyses the hands in a file, and yields the rows of `batch` a chunk at a time, in the file's
    order, so that a long file's results can be written as they come.

    The rows are not counted first, so `progress` gets no total. But a `check_rows` is given the
    running count before the work starts, so that it can refuse too many.
    """
    asked, by = by, measure_for(by, hands.scored)
    unscored = f"Ordering by {asked} needs a score, and there is none." if by in WIN_COLUMNS else ""
    entries, done = hands.good_entries(unscored), 0

    if check_rows:
        entries = iter(list(_counted(entries, every, check_rows)))

    def report(in_chunk: int, _: int) -> None:
        progress(done + in_chunk, 0)

    chunk = list(islice(entries, _CHUNK))
    # A file that fills its first chunk may go on to any number of hands, of either kind.
    by_tables = len(chunk) == _CHUNK or wants_tables(chunk)
    while chunk:
        columns, sources = entry_rows(chunk, hands.scored, opponent, by, every, by_tables, report)
        for at, name in enumerate(unclashing(hands.other_names, columns)):
            columns[name] = [entry.others[at] for entry in sources]
        yield columns
        done, chunk = done + len(chunk), list(islice(entries, _CHUNK))


def _counted(
    entries: Iterable[Entry], every: bool, check: Callable[[int], None]
) -> Iterator[Entry]:
    rows = 0
    for entry in entries:
        rules = entry.rules
        rows += len(rules.roles_for(entry.role)) * (comb(rules.dealt, rules.thrown) if every else 1)
        check(rows)
        yield entry

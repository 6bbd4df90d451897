"""The sheets of an .xlsx workbook, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from cribstats.errors import InputError
from cribstats.formats.reading.cells import Row
from cribstats.formats.reading.fields import Uncomputed, text_of
from cribstats.formats.reading.sources import RESAVE

LARGEST_WORKBOOK = 1 << 28  # unpacked
_WIDEST = 1000  # columns. A sheet that is formatted to its edge has 16,384


def workbook_sheets(stream: IO[bytes]) -> Iterator[tuple[str, list[Row]]]:
    """Each visible sheet's name and rows."""
    with _workbook_faults():
        archive = zipfile.ZipFile(stream)
        if sum(part.file_size for part in archive.infolist()) > LARGEST_WORKBOOK:
            raise InputError(
                f"The workbook unpacks to more than {LARGEST_WORKBOOK >> 20} MB. Save it as CSV."
            )
        about = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
        if b"purl.oclc.org/ooxml" in about:
            raise InputError(
                "This is a Strict Open XML workbook, which cannot be read. Save it as an ordinary "
                "Excel Workbook (.xlsx), or as CSV."
            )
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    # Some programs store 0 for every formula, and ask for them all to be worked out on opening.
    placeholders = bool(re.search(b'fullCalcOnLoad="(1|true)"', about))
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            with _workbook_faults():
                rows = _rows(sheet, placeholders)
            yield sheet.title, rows


def _rows(sheet: Any, placeholders: bool) -> list[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    rows = {
        number: cells
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
        if any(cells := [text_of(cell) for cell in row[:_WIDEST]])
    }
    with sheet._get_source() as source:  # noqa: SLF001 - it streams neither formulas nor merges
        xml = source.read()
    if re.search(rb"<(\w+:)?(f[ >/]|mergeCell )", xml):
        for _, element in iterparse(io.BytesIO(xml)):
            tag = element.tag.rpartition("}")[2]
            if tag == "c" and element.get("r") and _is_uncomputed(element, placeholders):
                line, column = coordinate_to_tuple(element.get("r", ""))
                formula = Uncomputed("=" + (element.findtext("{*}f") or ""))
                _put(rows.setdefault(line, []), column, formula)
            elif tag == "mergeCell":
                _fill_down(rows, element.get("ref", ""))
            elif tag == "row":
                element.clear()
    width = max(
        (at + 1 for cells in rows.values() for at, cell in enumerate(cells) if cell), default=0
    )
    return [Row(line, (rows[line] + [""] * width)[:width]) for line in sorted(rows)]


def _is_uncomputed(cell: Any, placeholders: bool) -> bool:
    if cell.find("{*}f") is None:
        return False
    value = cell.findtext("{*}v") or ""
    return (value == "0" and placeholders) or (not value and cell.get("t") != "str")


def _fill_down(rows: dict[int, list[str]], merged: str) -> None:
    """A merged cell's value is stored in its first row alone, and is meant for them all."""
    column, top, _, bottom = range_boundaries(merged)
    if column and top and bottom and column <= len(rows.get(top, [])):
        below = range(top + 1, bottom + 1)
        for line in below if len(below) < len(rows) else [line for line in rows if line in below]:
            if line in rows:
                _put(rows[line], column, rows[top][column - 1])


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column - len(cells))
    cells[column - 1] = text


@contextmanager
def _workbook_faults() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"This is not a readable .xlsx workbook. {RESAVE}") from error

"""The sheets of an .xlsx workbook, as rows of text."""

import io
import re
import warnings
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from cribstats.errors import InputError
from cribstats.formats.reading.cells import RESAVE, Row
from cribstats.formats.reading.fields import Uncomputed, text_of

LARGEST_WORKBOOK = 1 << 28  # unpacked
_WIDEST = 1000  # columns. A sheet that is formatted to its edge has 16,384


class _Reader(ExcelReader):
    package: Any

    def read_strings(self) -> None:
        """Loads the strings unchanged. `load_workbook` strips `x005F_`, which spoils escapes."""
        if part := next(self.package.findall(SHARED_STRINGS), None):
            strings = fromstring(self.archive.read(part.PartName[1:])).iterfind("{*}si")
            runs = ([*each.iterfind("{*}t"), *each.iterfind("{*}r/{*}t")] for each in strings)
            self.shared_strings = ["".join(run.text or "" for run in each) for each in runs]


def workbook_sheets(data: bytes) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by the sheet's name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            return _sheets(_Reader(io.BytesIO(data), read_only=True, data_only=True))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"This is not a readable .xlsx workbook. {RESAVE}") from error


def _sheets(reader: _Reader) -> dict[str, list[Row]]:
    archive = reader.archive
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
    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    # Some programs store 0 for every formula, and ask for them all to be worked out on opening.
    placeholders = bool(re.search(b'fullCalcOnLoad="(1|true)"', about))
    return {
        sheet.title: _rows(sheet, archive.read(parts[sheet.title]), placeholders)
        for sheet in reader.wb.worksheets
        if sheet.sheet_state == "visible"
    }


def _rows(sheet: Any, xml: bytes, placeholders: bool) -> list[Row]:
    """Returns the rows of a worksheet that are not empty, with their cells as text.

    `xml` is the sheet's source, which shows merged cells and formulas with no stored result.
    `placeholders` says that the workbook may store 0 for such formulas.
    """
    sheet.reset_dimensions()  # some programs record them wrongly
    rows = {
        number: cells
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
        if any(cells := [unescape(text_of(cell)) for cell in row[:_WIDEST]])
    }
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
    """Whether a cell of a sheet's XML is a formula with no stored result, and so cannot be read.

    `placeholders` says that the workbook may store 0 for such formulas, so 0 is no result either.
    """
    if cell.find("{*}f") is None:
        return False
    value = cell.findtext("{*}v") or ""
    return (value == "0" and placeholders) or (not value and cell.get("t") != "str")


def _fill_down(rows: dict[int, list[str]], merged: str) -> None:
    """Copies a merged cell's value from its first row, where it is stored, to the others."""
    column, top, _, bottom = range_boundaries(merged)
    if column and top and bottom and column <= len(rows.get(top, [])):
        below = range(top + 1, bottom + 1)
        for line in below if len(below) < len(rows) else [line for line in rows if line in below]:
            if line in rows:
                _put(rows[line], column, rows[top][column - 1])


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column - len(cells))
    cells[column - 1] = text

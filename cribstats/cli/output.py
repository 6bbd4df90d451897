"""Where results go: standard output or a file, in one of several formats, and perhaps a chart."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from io import BytesIO
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO

import click

from cribstats.cli.options import FILE, Command, choice
from cribstats.cli.streams import shows_colour
from cribstats.errors import InputError, one_of
from cribstats.formats.blocks import decorate
from cribstats.formats.records import Columns, csv_text, json_rows, json_text
from cribstats.system.files import check_writable, replacing, same_file

_ENDINGS = {".csv": "csv", ".xlsx": "xlsx", ".json": "json", ".txt": "table", "": "table"}
_PAGE_ENDINGS = {".html": "html", ".htm": "html"}
_PICTURES = (".png", ".svg", ".pdf")


def writes(chart: bool = False, page: bool = False) -> Callable[[Command], Callable[..., None]]:
    """Returns a decorator that gives a command the options --format and -o. With `chart` it adds
    --chart, and with `page` the format html.

    The command gets them all as its first argument, an `Output`.
    """

    def with_output(command: Command) -> Callable[..., None]:
        @wraps(command)
        def run(
            form: str | None, file: Path | None, chart: Path | None = None, **rest: Any
        ) -> None:
            command(Output(form, file, chart, page), **rest)

        forms = choice("table", "csv", "json", "xlsx", *(["html"] if page else []))
        if chart:
            click.option("--chart", type=FILE, help="Draw a chart too: a png, svg or pdf file.")(
                run
            )
        click.option("-o", "--output", "file", type=FILE, help="Write to this file.")(run)
        by_default = "[default: by the file's ending, or table]"
        return click.option("--format", "form", type=forms, help=by_default)(run)

    return with_output


class Output:
    """Where a command's result and chart go. The paths are checked before the work starts."""

    def __init__(
        self, form: str | None, file: Path | None, chart: Path | None, pages: bool
    ) -> None:
        self.file, self.chart = None if file == Path("-") else file, chart
        ending = self.file.suffix.lower() if self.file else ""
        endings = _ENDINGS | (_PAGE_ENDINGS if pages else {})
        if not form and ending not in endings:
            known = one_of([each for each in endings if each not in ("", ".htm")])
            raise InputError(
                f"Cannot tell the format from '{ending}'. End the name in {known}, or add --format."
            )
        self.form = form or endings[ending]
        if self.form == "xlsx" and not self.file:
            raise InputError("A workbook needs a file: add -o FILE.xlsx.")
        if chart and chart.suffix.lower() not in _PICTURES:
            raise InputError(f"A chart's name must end in {one_of(_PICTURES)}, not {chart.name}.")
        self.keep_clear_of()

    def keep_clear_of(self, *others: Path | None) -> None:
        """Raises InputError if the output or the chart would overwrite the other, or one of the
        `others` that the command reads or writes. It also checks that both can be written."""
        paths = [path for path in (self.file, self.chart) if path]
        taken = [Path("/dev/stdin") if other == Path("-") else other for other in others if other]
        for path in paths:
            check_writable(path)
        for path in paths if self.file else [*paths, Path("/dev/stdout")]:
            is_stream = path.exists() and not path.is_file()  # such as a terminal
            if not is_stream and any(same_file(path, other) for other in taken):
                name = path if path in paths else "The file that takes standard output"
                raise InputError(
                    f"{name} is named twice, and would be overwritten. Choose another name."
                )
            taken.append(path)

    def write(
        self,
        lines: Callable[[], Iterable[str]],
        rows: Callable[[], Iterable[Columns]],
        record: Callable[[], object] | None = None,
        page: Callable[[], str] = str,
    ) -> None:
        """Writes a result, calling only the function that makes the chosen format.

        A table is the `lines`. CSV and a workbook are the `rows`, which come in chunks. JSON is the
        `record`, or the rows if there is none. HTML is the `page`.
        """
        if self.form in ("csv", "xlsx"):
            with rows_to(self.file, self.form) as add:
                for columns in rows():
                    add(columns)
        elif self.form == "json":
            self._write_text([json_text(record())] if record else json_rows(rows()))
        elif self.form == "html":
            self._write_text([page()])
        elif self.file:
            self._write_text(line + "\n" for line in lines())
        else:
            say(lines())

    def aside(self, text: str) -> None:
        """Prints a remark, such as an explanation, on standard error if the output is CSV or a
        workbook, which has no place for it. In other formats it does nothing."""
        if text and self.form in ("csv", "xlsx"):
            click.echo(text, err=True)

    def _write_text(self, texts: Iterable[str]) -> None:
        with _stream_to(self.file) as stream:
            for text in texts:
                stream.write(text.encode(errors="replace"))

    def draw(self, result: Any, top: int | None = None) -> None:
        if self.chart:
            import logging

            # With no home folder to write to, matplotlib manages but makes a fuss.
            logging.getLogger("matplotlib").setLevel(logging.ERROR)
            # Jupyter names a backend that may not be installed here, and a file needs none.
            os.environ.pop("MPLBACKEND", None)
            from cribstats.api.chart import chart

            picture = BytesIO()  # so that every format fails to be written in the same way
            chart(result, top=top).savefig(picture, format=self.chart.suffix[1:].lower())
            with replacing(self.chart) as stream:
                stream.write(picture.getbuffer())


def row_limit_of(form: str) -> Callable[[int], None] | None:
    """Returns a function that raises an error if a number of rows is too many for this output
    format, so that a long job can fail early. Only xlsx has a limit, and other formats give
    None."""
    if form != "xlsx":
        return None
    from cribstats.formats.workbook import check_rows

    return check_rows


@contextmanager
def rows_to(file: Path | None, form: str) -> Iterator[Callable[[Columns], None]]:
    """Opens a workbook or a CSV file, and gives a function that adds a chunk of rows to it."""
    with _stream_to(file) as stream:
        if form == "xlsx":
            from cribstats.formats.workbook import workbook_in

            with workbook_in(stream) as add:
                yield add
            return
        chunks = count()

        def add_text(columns: Columns) -> None:
            for text in csv_text([columns], header=not next(chunks)):
                stream.write(text.encode(errors="replace"))

        yield add_text


def say(lines: Iterable[str]) -> None:
    """Prints the lines on standard output, with suit symbols if it is a terminal that can show
    them."""
    source = iter(lines)
    while some := list(islice(source, 1000)):
        click.echo(dressed("\n".join(some)))


def dressed(text: str) -> str:
    if not (sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")):
        return text
    return decorate(text) if shows_colour() else click.unstyle(decorate(text))


@contextmanager
def _stream_to(file: Path | None) -> Iterator[BinaryIO]:
    """Opens the file, or standard output, for bytes: CSV and JSON are always UTF-8."""
    if file:
        with replacing(file) as stream:
            yield stream
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()

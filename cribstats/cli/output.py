"""Where results go: standard output or a file, in one of three formats, and perhaps a chart."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import click

from cribstats.cli.options import FILE, Command, choice
from cribstats.errors import InputError, one_of
from cribstats.files import check_writable, replacing
from cribstats.formats.records import Columns, csv_text
from cribstats.progress import Progress, quietly
from cribstats.render.text.terminal import decorate, wrapped

_ENDINGS = {".csv": "csv", ".json": "json", ".txt": "table", "": "table"}
_PAGE_ENDINGS = {".html": "html", ".htm": "html"}
_PICTURES = (".png", ".svg", ".pdf")

chart_option = click.option("--chart", type=FILE, help="Draw a chart too: a png, svg or pdf file.")


def output_options(command: Command, *more_forms: str) -> Command:
    """Gives the command `form` and `file`, for an Output."""
    command = click.option("-o", "--output", "file", type=FILE, help="Write to this file.")(command)
    return click.option(
        "--format",
        "form",
        type=choice("table", "csv", "json", *more_forms),
        help="[default: by the file's ending, or table]",
    )(command)


def page_options(command: Command) -> Command:
    """The same, for a command that can also write a web page."""
    return output_options(command, "html")


class Output:
    """Checks its paths when it is made, before the work starts."""

    def __init__(
        self, form: str | None, file: Path | None, chart: Path | None = None, pages: bool = False
    ) -> None:
        self.file, self.chart = None if file == Path("-") else file, chart
        ending = self.file.suffix.lower() if self.file else ""
        endings = _ENDINGS | (_PAGE_ENDINGS if pages else {})
        if not form and ending not in endings:
            raise InputError(
                f"Cannot tell the format from '{ending}'. End the name in .csv, .json"
                f"{', .html' * pages} or .txt, or add --format."
            )
        self.form = form or endings[ending]
        if chart and chart.suffix.lower() not in _PICTURES:
            raise InputError(f"A chart's name must end in {one_of(_PICTURES)}, not {chart.name}.")
        self.keep_clear_of()

    def keep_clear_of(self, *others: Path | None) -> None:
        """Refuses to write over a file that this command also reads or writes."""
        paths = [path for path in (self.file, self.chart) if path]
        for at, path in enumerate(paths):
            check_writable(path)
            if any(other and other.resolve() == path.resolve() for other in (*others, *paths[:at])):
                raise InputError(
                    f"{path} is named twice, and would be overwritten. Choose another name."
                )

    def write(
        self,
        table: Callable[[], Iterable[str]],
        csv: Callable[[], Iterable[Columns]],
        json: Callable[[], Iterable[str]],
        html: Callable[[], Iterable[str]] = list,
    ) -> None:
        """Calls just the one that the format needs. `table` gives lines."""
        if self.form == "table" and not self.file:
            say(table())
            return
        if self.form == "table":
            texts: Iterable[str] = (line + "\n" for line in table())
        elif self.form == "csv":
            texts = csv_text(csv())
        else:
            texts = json() if self.form == "json" else html()
        with replacing(self.file) if self.file else _standard_output() as stream:
            for text in texts:
                stream.write(text.encode(errors="replace"))

    def draw(self, result: Any) -> None:
        if self.chart:
            import logging

            # With no home folder to write to, matplotlib manages but makes a fuss.
            logging.getLogger("matplotlib").setLevel(logging.ERROR)
            from cribstats.render.charts.choose import chart

            with replacing(self.chart) as stream:
                chart(result).savefig(stream, format=self.chart.suffix[1:].lower())


def say(lines: Iterable[str]) -> None:
    """Prints, with suit symbols on a terminal that can show them."""
    source = iter(lines)
    while some := list(islice(source, 1000)):
        click.echo(dressed("\n".join(some)))


def dressed(text: str) -> str:
    if not (sys.stdout.isatty() and sys.stdout.encoding.lower().startswith("utf")):
        return text
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return click.unstyle(decorate(text)) if plain else decorate(text)


def note(text: str) -> None:
    """Wrapped for a terminal; one line for a log or a script."""
    click.echo("\n".join(wrapped(text, hang="  ")) if sys.stderr.isatty() else text, err=True)


@contextmanager
def progress_bar(unit: str, title: str | None = None) -> Iterator[Progress]:
    """A bar on a terminal, once the work has taken a moment. A total of 0 is an unknown one."""
    if not sys.stderr.isatty():
        yield quietly
        return
    from tqdm import tqdm

    with tqdm(desc=title, unit=f" {unit}", delay=0.5, leave=False, dynamic_ncols=True) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        yield report


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """CSV and JSON are UTF-8 whatever the terminal is."""
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()

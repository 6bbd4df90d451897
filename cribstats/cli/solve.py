from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, note, output_options, progress_bar
from cribstats.errors import ModelError
from cribstats.files import check_writable
from cribstats.formats.records import columns_of, json_rows
from cribstats.render.text.terminal import aligned
from cribstats.rules import VARIANTS


@click.command(
    "solve", epilog=options.examples("solve --check", "solve --variant five-card --models mine")
)
@click.option("--check", is_flag=True, help="Only measure the models that are there.")
@click.option("--variant", type=options.choice(*VARIANTS), help="The game. [default: all four]")
@click.option(
    "--models",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder of models. [default: CRIBSTATS_MODELS, or the package's own]",
)
@output_options
def command(
    check: bool, variant: str | None, folder: Path | None, form: str | None, file: Path | None
) -> None:
    """Rebuild the models, and measure how near perfect they are.

    All four variants take about 35 minutes. If it is interrupted, the same command takes up
    the pegging where it stopped.
    """
    from cribstats.models.library import Library, current_library
    from cribstats.solver.check import Gain, check_models
    from cribstats.solver.rebuild import Effort, rebuild

    output, folder = Output(form, file), folder or current_library().folder
    if not check:
        folder.mkdir(parents=True, exist_ok=True)
        check_writable(folder / "models")
    gains: list[Gain] = []
    for name in [variant] if variant else VARIANTS:
        if not check:
            note(f"Solving the {name} game, into {folder}")
            with progress_bar("steps", name) as progress:
                rebuild(VARIANTS[name], folder, Effort(), progress)
        note(f"Checking the {name} game")
        gains += check_models(VARIANTS[name], Library(folder))
    columns = columns_of([gain._asdict() for gain in gains], Gain._fields)
    rows = [[*gain[:4], f"{gain.gain:z.6f}", gain.limit] for gain in gains]
    title = "Points a deal that a best response could still gain, within the model"
    output.write(
        lambda: [title, "", *aligned(Gain._fields, rows, left=range(4))],
        lambda: [columns],
        lambda: json_rows([columns]),
    )
    if any(gain.gain > gain.limit for gain in gains):
        raise ModelError("A best response gains more than its limit.")

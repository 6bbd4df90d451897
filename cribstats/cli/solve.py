from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, output_options
from cribstats.cli.streams import note
from cribstats.errors import InputError, ModelError, quoted
from cribstats.files import check_writable
from cribstats.formats.blocks import aligned
from cribstats.formats.records import columns_of, json_rows
from cribstats.progress import progress_bar
from cribstats.rules import VARIANTS, Rules


@click.command(
    "solve", epilog=options.examples("solve --check", "solve --variant five-card --models mine")
)
@click.option("--check", is_flag=True, help="Only measure the models that are there.")
@click.option("--champion", is_flag=True, help="Rebuild only the champion, from the expert there.")
@click.option("--variant", type=options.choice(*VARIANTS), help="The game. [default: all four]")
@click.option(
    "--models",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder of models. [default: CRIBSTATS_MODELS, or the package's own]",
)
@output_options
def command(
    check: bool, champion: bool, variant: str | None, folder: Path | None,
    form: str | None, file: Path | None,
) -> None:  # fmt: skip
    """Rebuild the models, and measure how near perfect they are.

    All four variants take about three hours, most of it for the champions. If it is
    interrupted, the same command takes up the pegging or the champion where it stopped.
    """
    from cribstats.models.library import Library, current_library

    try:
        from cribstats.solver.check import Gain, check_models
    except ImportError as error:
        raise ModelError(
            f"Solving needs numba, which cannot be loaded: {quoted(error)}. Install it with "
            "`pip install numba`."
        ) from None

    output, folder = Output(form, file), folder or current_library().folder
    variants = _variants(variant, champion)
    if not check:
        _rebuild(variants, folder, champion)
    gains: list[Gain] = []
    for rules in variants:
        note(f"Checking the {rules.name} game")
        gains += check_models(rules, Library(folder, fall_back=champion))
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


def _rebuild(variants: list[Rules], folder: Path, champions_only: bool) -> None:
    from cribstats.models.library import Library
    from cribstats.solver import rebuild

    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / "models")
    for rules, is_champion in rebuild.parts_left(variants, folder, champions_only):
        library, effort = Library(folder, fall_back=champions_only), rebuild.Effort()
        if is_champion:
            note(f"Training the {rules.name} champion, into {folder}")
            with progress_bar("rounds", "champion") as progress:
                solves = rebuild.rebuild_champion(rules, library, effort, progress)
            if solves:
                iterations, exploitability = map(max, zip(*solves, strict=True))
                note(
                    f"Each last deal took at most {iterations} iterations, and a best response "
                    f"gains at most {exploitability:.2%} of games on it."
                )
            continue
        note(f"Solving the {rules.name} game, into {folder}")
        with progress_bar("steps", rules.name) as progress:
            solved = rebuild.rebuild(rules, folder, effort, progress)
        if solved:
            note(
                f"The play took {solved.iterations} iterations, and a best response gains "
                f"{solved.exploitability:.4f} points a deal on it."
            )
            with progress_bar("keeps", "match-ups") as progress:
                rebuild.rebuild_match_ups(rules, library, effort, progress)
            with progress_bar("keeps", "opening book") as progress:
                rebuild.rebuild_opening_book(rules, library, progress)


def _variants(name: str | None, champion: bool) -> list[Rules]:
    if name is None:
        return [rules for rules in VARIANTS.values() if rules.players == 2 or not champion]
    if champion and VARIANTS[name].players > 2:
        raise InputError(f"Only the two-player games have a champion, not the {name} game.")
    return [VARIANTS[name]]

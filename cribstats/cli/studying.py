"""The commands that study in bulk: batch, table, simulate and solve."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from cribstats.cli import options
from cribstats.cli.output import Output, row_limit_of, rows_to, writes
from cribstats.cli.streams import note
from cribstats.errors import InputError, ModelError, quoted
from cribstats.formats.blocks import aligned, as_lines
from cribstats.formats.records import columns_of, frame_chunks
from cribstats.rules import STAKES, TABLES, VARIANTS, Rules
from cribstats.system.cores import usable_cores
from cribstats.system.files import check_writable
from cribstats.system.progress import progress_bar


@options.command("batch hands.csv -o answers.csv", "batch - --dealer --all")
@click.argument("source", metavar="FILE", type=options.FILE)
@options.role
@options.by
@click.option("--all", "every", is_flag=True, help="Every discard, not just the best.")
@options.opponent
@options.variant
@writes()
def batch_command(
    output: Output, source: Path, role: str | None, variant: str, **question: Any
) -> None:
    """Find the best throw for every hand in a file.

    FILE has one hand a line, or is a CSV or .xlsx with a cards column and perhaps role and
    score; - is standard input. A role given here serves the rows that have none. Bad rows are
    reported and left out, and the exit status is then 2.
    """
    from cribstats.api.batch import batch_chunks
    from cribstats.cli.user_file import bad_rows_reported, source_of
    from cribstats.formats.reading.hand_file import HandFile
    from cribstats.render.tables import batch_lines

    output.keep_clear_of(source)
    check_rows = row_limit_of(output.form)
    with bad_rows_reported() as listener, progress_bar("hands") as progress:
        hands = HandFile(source_of(source), VARIANTS[variant], role, False, listener)
        chunks = batch_chunks(hands, **question, progress=progress, check_rows=check_rows)
        output.write(lambda: batch_lines(chunks, question["by"]), lambda: chunks)


@options.command("table crib --opponent book --chart crib.png", "table hands -o hands.csv")
@click.argument("name", type=options.choice(*TABLES))
@options.flag("--ranks", "For hands: a row a set of ranks, with suits unknown.")
@options.opponent
@options.variant
@writes(chart=True)
def table_command(output: Output, **question: Any) -> None:
    """Write a reference table.

    \b
    scores   how many hands and starters make each score
    crib     the average crib for each throw
    keeps    what each set of kept ranks shows and pegs
    hands    the best throw from every possible deal
    win      the chance of winning at every score
    leads    what each lead is worth, from each keep
    replies  what each reply to each lead is worth, from each keep
    """
    from cribstats.api.tables import table
    from cribstats.render.tables import table_lines

    with progress_bar("hands") as progress:
        frame = table(**question, progress=progress)
    output.write(lambda: table_lines(frame, whole=bool(output.file)), lambda: frame_chunks(frame))
    output.draw(frame)


_FEWEST_DEALS = 4  # in an average whole game, of any variant


@options.command(
    "simulate expert book --games 2000 --seed 1",
    'simulate --score "119*-113" --cards 2-5-6-8-9-Q --discard 8-Q',
    "simulate --dealer --cards 25689Q --discard 8Q --discard 9Q",
    "simulate mine:Cautious expert --deals deals.csv",
)
@click.argument("players", nargs=-1)
@click.option("--games", type=options.COUNT, default=1000, metavar="N", help="[default: 1000]")
@options.seed
@click.option("--workers", type=click.IntRange(1, 61), metavar="N", help="[default: one a core]")
@click.option("--deals", type=options.FILE, help="Write a row for each deal, as CSV or .xlsx.")
@options.score
@options.role
@click.option("--cards", metavar="CARDS", help="The first player's first hand, as one word.")
@click.option(
    "--discard",
    metavar="CARDS",
    multiple=True,
    help="Make that player throw these from it. Give it again to compare throws on the same cards.",
)
@click.option(
    "--by",
    type=options.choice(*STAKES),
    multiple=True,
    help="What champions play for: once for all, or once for each player. [default: win]",
)
@options.variant
@writes(chart=True)
def simulate_command(
    output: Output,
    players: tuple[str, ...],
    workers: int | None,
    deals: Path | None,
    discard: tuple[str, ...],
    by: tuple[str, ...],
    **question: Any,
) -> None:
    """Play strategies against each other on duplicate deals.

    \b
    random    throws any cards, and lays any legal card
    casual    keeps the best hand, and lays what scores most at once
    book      throws for hand and crib, and pegs one reply ahead
    expert    throws and pegs by the solved strategy
    champion  throws and pegs to win the game, at every score
    Or name a class of your own, as module:Class.

    With --score or --cards it is a rollout: every game starts there, as the first player sees
    it. The players are then champions, unless you name others. Ctrl-C reports the games so far.
    """
    from cribstats.api.games import simulate
    from cribstats.game.match_results import Simulation, standing_columns
    from cribstats.render.simulation import simulation_blocks

    output.keep_clear_of(deals)
    games, score = question["games"], question["score"]
    if check_rows := deals and row_limit_of(deals.suffix[1:].lower()):
        check_rows(max(len(discard), 1) * (games if score else games * _FEWEST_DEALS))
    if any(":" in name for name in players):
        options.look_for_modules_here()
    if not players and (score or question["cards"] or discard):
        players = ("champion",) * VARIANTS[question["variant"]].sides

    def report(result: Simulation) -> None:
        output.write(
            lambda: as_lines(simulation_blocks(result)),
            lambda: [standing_columns(result)],
            lambda: result,
        )

    def report_so_far(result: Simulation) -> None:
        """Reports the games that were played before Ctrl-C. If the output is a file, it prints to
        standard error instead, so that a partial result does not replace that file."""
        if output.file:
            click.echo("\n".join(as_lines(simulation_blocks(result))), err=True)
        else:
            report(result)

    with ExitStack() as stack:
        add = stack.enter_context(rows_to(deals, deals.suffix[1:].lower())) if deals else None
        result = simulate(
            players,
            **question,
            discard=discard or None,
            by=by[0] if len(by) == 1 else by or None,
            workers=workers or min(usable_cores(), 61),  # the most that Windows allows
            on_deal=(lambda row: add(columns_of([row], row))) if add else None,
            on_interrupt=report_so_far,
            progress=stack.enter_context(progress_bar("games")),
        )
    report(result)
    output.draw(result)


@options.command("solve --check", "solve --variant five-card --models mine")
@options.flag("--check", "Only measure the models that are there.")
@options.flag("--champion", "Rebuild only the champion, from the expert there.")
@click.option("--variant", type=options.choice(*VARIANTS), help="The game. [default: all four]")
@click.option(
    "--models",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    help="The folder of models. [default: CRIBSTATS_MODELS, or the package's own]",
)
@writes()
def solve_command(
    output: Output, check: bool, champion: bool, variant: str | None, folder: Path | None
) -> None:
    """Rebuild the models, and measure how near perfect they are.

    All four variants take several hours, most of them for the champions. If it is
    interrupted, the same command goes on from the last stage that it saved.
    """
    from cribstats.models.library import Library, current_library

    try:
        from cribstats.solver.whole_deal import Gain, check_models
    except ImportError as error:
        raise ModelError(
            f"Solving needs numba, which cannot be loaded: {quoted(error)}. Install it with "
            "`pip install numba`."
        ) from None

    folder, variants = folder or current_library().folder, _variants(variant, champion)
    if not check:
        _rebuild(variants, folder, champion)
    gains: list[Gain] = []
    for rules in variants:
        note(f"Checking the {rules.name} game")
        gains += check_models(rules, Library(folder, fall_back=champion))
    rows = [[*gain[:4], f"{gain.gain:z.6f}", gain.limit] for gain in gains]
    title = "Points a deal that a best response could still gain, within the model"
    output.write(
        lambda: [title, "", *aligned(Gain._fields, rows, left=range(4))],
        lambda: [columns_of(gains, Gain._fields)],
    )
    if any(gain.gain > gain.limit for gain in gains):
        raise ModelError("A best response gains more than its limit.")


def _rebuild(variants: list[Rules], folder: Path, champions_only: bool) -> None:
    from cribstats.models.library import Library
    from cribstats.solver import rebuild

    def build(part: rebuild.Part) -> None:
        rules, library, effort = part.rules, Library(folder, champions_only), rebuild.Effort()
        if part.stage == "opponents":
            note(f"Solving the {rules.name} game, into {folder}")
            with progress_bar("steps", rules.name) as progress:
                solved = rebuild.rebuild(rules, folder, effort, progress)
            if solved:
                note(
                    f"The play took {solved.iterations} iterations, and a best response gains "
                    f"{solved.exploitability:.4f} points a deal on it."
                )
        elif part.stage == "match-ups":
            with progress_bar("keeps", f"{rules.name} match-ups") as progress:
                rebuild.rebuild_match_ups(rules, library, effort, progress)
        elif part.stage == "opening-book":
            with progress_bar("keeps", f"{rules.name} opening book") as progress:
                rebuild.rebuild_opening_book(rules, library, progress)
        else:
            note(f"Training the {rules.name} champion, into {folder}")
            with progress_bar("rounds", "champion") as progress:
                solves = rebuild.rebuild_champion(rules, library, effort, progress)
            if solves:
                iterations, exploitability = map(max, zip(*solves, strict=True))
                note(
                    f"Each last deal took at most {iterations} iterations, and a best response "
                    f"gains at most {exploitability:.2%} of games on it."
                )

    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / "models")
    rebuild.rebuild_in_parts(variants, folder, champions_only, build)


def _variants(name: str | None, champion: bool) -> list[Rules]:
    if name is None:
        return [rules for rules in VARIANTS.values() if rules.players == 2 or not champion]
    if champion and VARIANTS[name].players > 2:
        raise InputError(f"Only the two-player games have a champion, not the {name} game.")
    return [VARIANTS[name]]

from contextlib import ExitStack
from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import Output, chart_option, output_options, row_limit_of, rows_to
from cribstats.cores import usable_cores
from cribstats.formats.records import columns_of, json_text
from cribstats.progress import progress_bar
from cribstats.rules import STAKES, VARIANTS

_FEWEST_DEALS = 4  # in an average whole game, of any variant


@click.command(
    "simulate",
    epilog=options.examples(
        "simulate expert book --games 2000 --seed 1",
        'simulate --score "119*-113" --cards 2-5-6-8-9-Q --discard 8-Q',
        "simulate --dealer --cards 25689Q --discard 8Q --discard 9Q",
        "simulate mine:Cautious expert --deals deals.csv",
    ),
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
@output_options
@chart_option
def command(
    players: tuple[str, ...], games: int, seed: int | None, workers: int | None,
    deals: Path | None, score: str | None, role: str | None, cards: str | None,
    discard: tuple[str, ...], by: tuple[str, ...], variant: str,
    form: str | None, file: Path | None, chart: Path | None,
) -> None:  # fmt: skip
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
    from cribstats.formats.blocks import as_lines
    from cribstats.game.match_results import Simulation, standing_columns
    from cribstats.render.simulation import simulation_blocks

    output = Output(form, file, chart)
    output.keep_clear_of(deals)
    if check_rows := deals and row_limit_of(deals.suffix[1:].lower()):
        check_rows(max(len(discard), 1) * (games if score else games * _FEWEST_DEALS))
    if any(":" in name for name in players):
        options.look_for_modules_here()
    if not players and (score or cards or discard):
        players = ("champion",) * VARIANTS[variant].sides

    def report(result: Simulation) -> None:
        output.write(
            lambda: as_lines(simulation_blocks(result)),
            lambda: [standing_columns(result)],
            lambda: json_text(result),
        )

    def report_so_far(result: Simulation) -> None:
        """A file is never replaced by part of a result, so then it goes with the notes."""
        if output.file:
            click.echo("\n".join(as_lines(simulation_blocks(result))), err=True)
        else:
            report(result)

    with ExitStack() as stack:
        add = stack.enter_context(rows_to(deals, deals.suffix[1:].lower())) if deals else None
        result = simulate(
            players, games=games, seed=seed, variant=variant,
            score=score, role=role, cards=cards, discard=discard or None,
            by=by[0] if len(by) == 1 else by or None,
            workers=workers or min(usable_cores(), 61),  # the most that Windows allows
            on_deal=(lambda row: add(columns_of([row], row))) if add else None,
            on_interrupt=report_so_far,
            progress=stack.enter_context(progress_bar("games")),
        )  # fmt: skip
    report(result)
    output.draw(result)

from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import say
from cribstats.rules import DEFAULT_OPPONENT, OPPONENTS, PLAYERS, VARIANTS


@click.command(
    "play", epilog=options.examples("play --log games.csv", "play --opponent champion --muggins")
)
@click.option(
    "--opponent",
    type=options.choice(*PLAYERS),
    default=DEFAULT_OPPONENT,
    help=f"Who the other players are. [default: {DEFAULT_OPPONENT}]",
)
@click.option("--muggins", is_flag=True, help="Count for yourself: they take what you miss.")
@options.log
@options.seed
@options.variant
def command(opponent: str, muggins: bool, log: Path | None, seed: int | None, variant: str) -> None:
    """Play a whole game, with hints, and hear your mistakes at the end.

    Type cards when asked, or hint, or quit. A card is laid for you when it is the only one that
    fits.
    """
    from cribstats.cli.coach import Coach
    from cribstats.cli.human import Human
    from cribstats.game.engine import play_game
    from cribstats.game.players import make_player
    from cribstats.render.text.game import player_names, result_lines

    rules = VARIANTS[variant]
    names = player_names(rules, opponent)
    coach = Coach(opponent if opponent in OPPONENTS else DEFAULT_OPPONENT, log, "play")
    human = Human(rules, names, coach)
    players = [human, *(make_player(opponent) for _ in names[1:])]
    say([f"A {variant} game to {rules.target} against {opponent}. Type cards, hint or quit.", ""])
    with coach.session("Deal"):
        game = play_game(players, variant=variant, seed=seed, muggins=muggins, watch=human.watch)
        say(result_lines(game, names, rules))

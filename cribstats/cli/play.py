from pathlib import Path

import click

from cribstats.cli import options
from cribstats.cli.output import say
from cribstats.rules import VARIANTS


@click.command(
    "play", epilog=options.examples("play --log games.csv", "play --opponent champion --muggins")
)
@options.opponent_option("expert", "Who the other players are. [default: expert]")
@click.option("--muggins", is_flag=True, help="Count for yourself: they take what you miss.")
@options.log
@options.seed
@options.variant
def command(opponent: str, muggins: bool, log: Path | None, seed: int | None, variant: str) -> None:
    """Play a whole game, with hints, and hear your mistakes at the end.

    Type cards when asked, or hint, or quit. A card is laid for you when it is the only one that
    fits.
    """
    from cribstats.analysis.engine import PLAIN
    from cribstats.cli.coach import Coach, session
    from cribstats.cli.human import YOU, Human
    from cribstats.game.players import player_from
    from cribstats.game.referee import Referee
    from cribstats.game.state import GameState
    from cribstats.render.text.game import player_names, result_lines

    rules = VARIANTS[variant]
    names = player_names(rules, opponent)
    coach = Coach(opponent, log, "play")
    state = GameState(rules, claimers=[YOU] if muggins else [])
    human = Human(state, names, coach)
    referee = Referee(state, [None, *(player_from(opponent, PLAIN) for _ in names[1:])], seed)
    say([f"A {variant} game to {rules.target} against {opponent}. Type cards, hint or quit.", ""])
    with session(coach.sum_up):
        while state.phase != "over":
            move = human.move() if state.player == YOU else referee.next_move()
            human.tell(state.apply(move))
        say(result_lines(state.result(), names, rules))

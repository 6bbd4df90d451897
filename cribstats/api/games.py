"""`play_game` and `simulate`: one game with its record, or a match of many."""

from collections.abc import Callable, Iterable, Sequence
from random import randrange

from cribstats.api.arguments import count_of
from cribstats.errors import InputError, argument
from cribstats.game.events import Event, Game
from cribstats.game.match import Match, play_match
from cribstats.game.match_results import DealRow, Simulation
from cribstats.game.players import make_player
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import Claimer, Player
from cribstats.notation import Cards
from cribstats.progress import Progress, quietly
from cribstats.rules import MOST_GAMES, rules_for


def play_game(
    players: Sequence[Player],
    *,
    variant: str = "standard",
    seed: int | str | None = None,
    decks: Iterable[Cards] = (),
    first_dealer: int | None = None,
    scores: Sequence[int] | None = None,
    muggins: bool = False,
    watch: Callable[[Event], None] | None = None,
) -> Game:
    """Plays a game. Players are listed in the order of play; partners sit opposite.

    Each of `decks` scripts one deal: the hands from the dealer's left, any card that goes
    straight to the crib, then the starter. When they run out, `seed` shuffles. `scores` starts
    the game part-way. Under `muggins`, a player with a `claim(event)` method gets only what it
    claims. `watch` sees each event as it happens.
    """
    rules = rules_for(variant)
    if len(players) != rules.players:
        raise InputError(f"The {variant} game has {rules.players} players, not {len(players)}.")
    if first_dealer is not None and first_dealer not in range(rules.players):
        raise InputError(f"The first dealer is a player from 0 to {rules.players - 1}.")
    if scores is not None and (
        len(scores) != rules.sides or any(score not in range(rules.target) for score in scores)
    ):
        raise InputError(f"Give {rules.sides} scores, each from 0 to {rules.target - 1}.")
    claimers = [at for at, player in enumerate(players) if muggins and isinstance(player, Claimer)]
    state = GameState(rules, first_dealer=first_dealer, scores=scores, claimers=claimers)
    return Referee(state, players, seed, decks).play_out(watch)


def simulate(
    players: Sequence[str],
    *,
    games: int = 1000,
    seed: int | None = None,
    variant: str = "standard",
    workers: int = 1,
    on_deal: Callable[[DealRow], None] | None = None,
    progress: Progress = quietly,
) -> Simulation:
    """Plays built-in players or `module:Class` ones. Four players may be named as two sides.

    `on_deal` is given a row for every deal, in order. With `workers` above 1, a script needs
    the usual `if __name__ == "__main__":` guard.
    """
    rules = rules_for(variant)
    if isinstance(players, str) or len(players) not in (rules.sides, rules.players):
        sizes = " or ".join(map(str, sorted({rules.sides, rules.players})))
        raise InputError(
            f"The {rules.name} game needs {sizes} players. Name them, or use {argument('variant')}."
        )
    games, workers = count_of("games", games, MOST_GAMES), count_of("workers", workers, 1000)
    for name in players:
        make_player(name)  # so that a bad name fails before any worker starts
    match = Match(tuple(players), rules, randrange(10**6) if seed is None else seed, games)
    return play_match(match, workers, on_deal, progress)

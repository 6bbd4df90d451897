"""`play_game` and `simulate`: one game with its record, or a match of many."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Integral, Real
from random import randrange
from typing import Any

from cribstats.api.arguments import (
    Score,
    check_callable,
    count_of,
    is_a_list,
    list_of,
    position_and_roles,
    seed_from,
    stakes_for,
)
from cribstats.errors import InputError, argument, either_role
from cribstats.game.events import Event, Game
from cribstats.game.match import Match, play_match
from cribstats.game.match_results import DealRow, Simulation
from cribstats.game.players import class_named, player_from
from cribstats.game.referee import Referee, Start
from cribstats.game.state import GameState
from cribstats.game.view import Claimer, Player
from cribstats.notation import Cards, parse_deal, parse_throw, parts_of
from cribstats.rules import MOST_GAMES, Rules, player_name, rules_for
from cribstats.stakes import PLAYED_FOR
from cribstats.system.progress import ProgressGiven, reporting


def make_player(name: str, by: str | None = None) -> Player:
    """Returns a player for `play_game` or `simulate`: a built-in one by name, or a new instance of
    `module:Class`. `by` is what `champion` plays for: win, game-points or net-games."""
    if not isinstance(name, str):
        class_named(name)  # which says what a name is
    return player_from(name, stakes=PLAYED_FOR[stakes_for(by)])


def play_game(
    players: Sequence[Player | str],
    *,
    variant: str = "standard",
    seed: int | str | None = None,
    decks: Iterable[Cards] = (),
    first_dealer: int | None = None,
    scores: Sequence[int] | None = None,
    muggins: bool = False,
    watch: Callable[[Event], None] | None = None,
) -> Game:
    """Plays one whole game, and returns its record. Players, or their names, are in the order of
    play; partners sit opposite.

    Each of `decks` scripts one deal: the hands from the dealer's left, any card that goes
    straight to the crib, then the starter. When they run out, `seed` shuffles. `scores` starts
    the game part-way. Under `muggins`, a player with a `claim(event)` method gets only what it
    claims. `watch` sees each event as it happens.
    """
    rules, seated = rules_for(variant), list(map(player_from, list_of("players", players)))
    if len(seated) != rules.players:
        raise InputError(f"The {rules.name} game has {rules.players} players, not {len(seated)}.")
    if first_dealer is not None:
        if not _is_below(first_dealer, rules.players):
            raise InputError(f"The first dealer is a player from 0 to {rules.players - 1}.")
        first_dealer = int(first_dealer)
    if scores is not None:
        scores = list_of("scores", scores)
        if len(scores) != rules.sides or not all(_is_below(n, rules.target) for n in scores):
            raise InputError(f"Give {rules.sides} scores, each from 0 to {rules.target - 1}.")
        scores = list(map(int, scores))
    if not is_a_list(decks):
        raise InputError("Give the decks as a list, with one for each deal.")
    check_callable("watch", watch)
    claimers = [at for at, player in enumerate(seated) if muggins and isinstance(player, Claimer)]
    state = GameState(rules, first_dealer=first_dealer, scores=scores, claimers=claimers)
    return Referee(state, seated, seed_from(seed), decks).play_out(watch)


def simulate(
    players: Sequence[str | Player | type[Player]],
    *,
    games: int = 1000,
    seed: int | None = None,
    variant: str = "standard",
    workers: int = 1,
    on_deal: Callable[[DealRow], None] | None = None,
    progress: ProgressGiven = None,
    score: Score | None = None,
    role: str | None = None,
    cards: Cards | None = None,
    discard: Cards | Sequence[Cards] | None = None,
    by: str | Sequence[str] | None = None,
    on_interrupt: Callable[[Simulation], None] | None = None,
) -> Simulation:
    """Plays a match of many games, and returns the results, to compare strategies or throws.

    A player is a built-in name or `module:Class`. Four players may be named as two sides. A class
    or a player itself will do too, but is played without workers.

    `on_deal` is given a row for every deal, in order. With `workers` above 1, a script needs
    the usual `if __name__ == "__main__":` guard.

    In a rollout, every game starts with the first player at that `score`, in that `role`, holding
    those `cards`, and made to throw that `discard`. Given a list of throws, it plays each on the
    same cards, and `throws` has the differences. On Ctrl-C, `on_interrupt` gets the games so far.

    `by` is what a `champion` plays for: one name for all the players, or a list with one for each.
    """
    rules, names = rules_for(variant), list_of("players", players)
    if len(names) not in (rules.sides, rules.players):
        sizes = " or ".join(map(str, sorted({rules.sides, rules.players})))
        raise InputError(
            f"The {rules.name} game needs {sizes} players, and {len(names)} were given. Name them, "
            f"or use {argument('variant')}."
        )
    games, workers = count_of("games", games, MOST_GAMES), count_of("workers", workers, MOST_GAMES)
    check_callable("on_deal", on_deal)
    check_callable("on_interrupt", on_interrupt)
    for name in names:
        player_from(name)  # so that a bad name fails before any worker starts
    plain = tuple(player_name(name) if isinstance(name, str) else name for name in names)
    seed = randrange(10**6) if seed is None else seed_from(seed)
    each = list_of("stakes", by if is_a_list(by) else [by] * len(names))
    if len(each) != len(names):
        raise InputError(f"Give the stakes once, or once for each of the {len(names)} players.")
    stakes = tuple(stakes_for(name, scored=rules.players == 2) for name in each)
    starts = tuple(start_from(score, role, cards, one, rules) for one in _throws(discard, rules))
    if len(set(starts)) < len(starts):
        raise InputError("A throw is named twice. Name each of them once.")
    match = Match(plain, stakes, rules, seed, games, starts)
    with reporting(progress, "games") as report:
        return play_match(match, workers, on_deal, on_interrupt, report)


def start_from(
    score: Score | None, role: str | None, cards: Cards | None, discard: Cards | None, rules: Rules
) -> Start:
    """Checks the arguments that say where a game starts (the score, the role, the first hand and a
    forced throw), and returns them as one `Start`. Any of them may be None."""
    position, roles = position_and_roles(score, role, rules)
    start = Start(position, roles[0] if len(roles) == 1 else None)
    if cards is None:
        if discard is not None:
            raise InputError(f"A throw needs the hand that it is from: add {argument('cards')}.")
        return start
    if start.role is None:
        raise InputError(f"Whose crib is it? Star the dealer's score, or add {either_role()}.")
    hand = parse_deal(cards, rules)
    throw = None if discard is None else parse_throw(discard, hand, rules)
    return start._replace(hand=hand, throw=throw)


def _throws(discard: Any, rules: Rules) -> list[Any]:
    """Returns the throws that `simulate` is to compare, from its argument `discard`. A list is
    several throws if each item has enough cards for one, and otherwise the cards of a single
    throw."""
    items = list(discard) if is_a_list(discard) else []
    each: list[Any] = [[item] if isinstance(item, Integral) else item for item in items]
    sizes = [sum(len(part) for part in parts_of(one).values()) for one in each]
    return each if min(sizes, default=0) >= rules.thrown else [items or discard]


def _is_below(number: object, limit: int) -> bool:
    return isinstance(number, Real) and number in range(limit)

"""Words the result of a simulated match, or of a rollout: many games from one starting point."""

from collections.abc import Iterator, Sequence

from cribstats.coaching.figures import gap
from cribstats.formats.blocks import Block, Table
from cribstats.game.match_results import RolledThrow, Simulation
from cribstats.rules import ROLES
from cribstats.stakes import USUAL_BY
from cribstats.words import counted, unit_of


def simulation_blocks(result: Simulation) -> list[Block]:
    games = counted(result.games, f"{result.variant} game")
    opening = f"{games} {start_of(result) or 'on duplicate deals'}, seed {result.seed}."
    if len(result.throws) > 1:
        return [opening, _throws_table(result.throws), " ".join(_verdicts(result.throws))]
    blocks: list[Block] = [opening, _players_table(result)]
    if result.start and result.start["role"]:
        return blocks  # its few deals are no guide to the usual points
    means, interval = result.per_deal, _interval(result.first_dealer_win_rate_interval)
    parts = [
        [role, f"{means[role + '_hand']:.2f}", f"{means[role + '_pegging']:.2f}"]
        + [f"{means[part]:.2f}" if role == "dealer" else "" for part in ("crib", "heels")]
        for role in ROLES
        if role + "_hand" in means
    ]
    blocks.append(f"The first dealer won {result.first_dealer_win_rate:.1%} ({interval}).")
    return [*blocks, Table(["points a deal", "hand", "pegging", "crib", "heels"], parts)]


def _players_table(result: Simulation) -> Table:
    rows, key = [], ["Games are won less lost, with a skunk counting double."]
    for number, (name, one) in enumerate(zip(names_in(result), result.players, strict=True), 1):
        rates = [f"{one.win_rate:.1%}", _interval(one.win_rate_interval), f"{one.skunk_rate:.1%}"]
        rows.append([name, *rates, f"{one.game_points:.3f}", f"{one.net_games:+z.3f}"])
        if one.by != USUAL_BY and one.name == "champion":
            key.append(f"Player {number} plays for {unit_of(one.by)}.")
    header = ["player", "wins", "95% interval", "by a skunk", "game pts", "games"]
    return Table(header, rows, footnote=" ".join(key))


def _throws_table(throws: Sequence[RolledThrow]) -> Table:
    rows: list[list[str]] = []
    for one in throws:
        difference = f"{gap(one.win_rate, throws[0].win_rate, 3):+z.1%}"
        against = [difference, _interval(one.difference_interval, "+")] if rows else ["", ""]
        wins = f"{one.win_rate:.1%}", _interval(one.win_rate_interval)
        rows.append([one.discard, *wins, *against])
    key = "Each throw was played on the same cards, and is set against the first."
    header = ["throw", "wins", "95% interval", "difference", "95% interval"]
    return Table(header, rows, footnote=key)


def _verdicts(throws: Sequence[RolledThrow]) -> Iterator[str]:
    first, *others = throws
    for one in others:
        if one.settled:
            better, worse = (one, first) if one.difference > 0 else (first, one)
            yield f"Settled: throwing {better.discard} beats throwing {worse.discard}."
        else:
            yield f"Not settled: these games cannot tell {one.discard} from {first.discard}."


def _interval(ends: tuple[float, float], sign: str = "") -> str:
    return f"{ends[0]:{sign}z.1%} to {ends[1]:{sign}z.1%}"


def names_in(result: Simulation) -> list[str]:
    """Returns the players' names for a simulation's table or chart. If the games began from a given
    position, the first is marked "(first)", since the players may share a name."""
    first, *others = [player.name[-24:] for player in result.players]
    return [first + (" (first)" if result.start else ""), *others]


def start_of(result: Simulation) -> str:
    """Describes the given position from which the simulated games began, for a heading: "with the
    first player as dealer at 96*-104". It is empty if they were whole games."""
    if not result.start:
        return ""
    phrases = {
        "role": "as {}",
        "score": "at {}",
        "cards": "holding {}",
        "discard": "and throwing {}",
    }
    if len(result.throws) > 1:
        del phrases["discard"]
    told = [form.format(result.start[key]) for key, form in phrases.items() if result.start[key]]
    cut = "" if result.start["role"] else ", after a cut for deal"
    return f"with the first player {' '.join(told)}{cut}"

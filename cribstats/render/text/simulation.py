"""A simulated match, for a terminal."""

from cribstats.game.match_results import Simulation
from cribstats.render.text.terminal import aligned
from cribstats.rules import ROLES
from cribstats.words import counted


def simulation_lines(result: Simulation) -> list[str]:
    def interval(ends: tuple[float, float]) -> str:
        return f"{ends[0]:.1%} to {ends[1]:.1%}"

    rows = [
        [name[:24], f"{wins:.1%}", interval(ends), f"{skunks:.1%}", f"{points:.3f}"]
        for name, wins, ends, skunks, points in result.players
    ]
    means = result.per_deal
    parts = [
        [role, f"{means[role + '_hand']:.2f}", f"{means[role + '_pegging']:.2f}"]
        + [f"{means[part]:.2f}" if role == "dealer" else "" for part in ("crib", "heels")]
        for role in ROLES
        if role + "_hand" in means
    ]
    return [
        f"{counted(result.games, result.variant + ' game')} on duplicate deals, "
        f"seed {result.seed}.",
        "",
        *aligned(["player", "wins", "95% interval", "by a skunk", "game points"], rows, left=(0,)),
        "",
        f"The first dealer won {result.first_dealer_win_rate:.1%} "
        f"({interval(result.first_dealer_win_rate_interval)}).",
        "",
        *aligned(["points a deal", "hand", "pegging", "crib", "heels"], parts, left=(0,)),
    ]

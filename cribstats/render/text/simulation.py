"""A simulated match, for a terminal."""

from cribstats.game.match_results import Simulation
from cribstats.render.terminal import aligned, wrapped
from cribstats.rules import ROLES
from cribstats.stakes import USUAL_BY
from cribstats.words import counted, unit_of


def simulation_lines(result: Simulation) -> list[str]:
    def interval(ends: tuple[float, float]) -> str:
        return f"{ends[0]:.1%} to {ends[1]:.1%}"

    rows = [
        [
            name,
            f"{one.win_rate:.1%}",
            interval(one.win_rate_interval),
            f"{one.skunk_rate:.1%}",
            f"{one.game_points:.3f}",
            f"{one.net_games:+z.3f}",
        ]
        for name, one in zip(names_in(result), result.players, strict=True)
    ]
    header = ["player", "wins", "95% interval", "by a skunk", "game pts", "games"]
    stakes = [
        f"Player {at} plays for {unit_of(one.by)}."
        for at, one in enumerate(result.players, 1)
        if one.by != USUAL_BY and one.name == "champion"
    ]
    means = result.per_deal
    parts = [
        [role, f"{means[role + '_hand']:.2f}", f"{means[role + '_pegging']:.2f}"]
        + [f"{means[part]:.2f}" if role == "dealer" else "" for part in ("crib", "heels")]
        for role in ROLES
        if role + "_hand" in means
    ]
    games = counted(result.games, result.variant + " game")
    lines = [
        *wrapped(f"{games} {start_of(result) or 'on duplicate deals'}, seed {result.seed}."),
        "",
        *aligned(header, rows, left=(0,)),
        *wrapped(" ".join(["Games are won less lost, with a skunk counting double.", *stakes])),
    ]
    if result.start and result.start["role"]:
        return lines  # its few deals are no guide to the usual points
    return [
        *lines,
        "",
        f"The first dealer won {result.first_dealer_win_rate:.1%} "
        f"({interval(result.first_dealer_win_rate_interval)}).",
        "",
        *aligned(["points a deal", "hand", "pegging", "crib", "heels"], parts, left=(0,)),
    ]


def names_in(result: Simulation) -> list[str]:
    """In a rollout it matters which player is which, though they may be of one kind."""
    first, *others = [player.name[-24:] for player in result.players]
    return [first + " (first)" * bool(result.start), *others]


def start_of(result: Simulation) -> str:
    """Where a rollout's games began, as the end of a sentence."""
    if not result.start:
        return ""
    phrases = {
        "role": "as {}",
        "score": "at {}",
        "cards": "holding {}",
        "discard": "and throwing {}",
    }
    told = [form.format(result.start[key]) for key, form in phrases.items() if result.start[key]]
    return f"with the first player {' '.join(told)}" + ", after a cut for deal" * (
        not result.start["role"]
    )

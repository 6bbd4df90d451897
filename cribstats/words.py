"""Numbers, lists and roles as they are written in a sentence."""

UNSEEN_GAIN = 0.005  # fewer points than this would be written as 0.00
_UNITS = {"win": "winning chances", "game_points": "game points", "net_games": "net games"}
_AFTER_A_LOSS = {
    "win": "in winning chances",
    "net": "points in hand and crib",
    "hand": "points in hand",
}
ROLE_PHRASES = {
    "dealer": "As dealer (your crib)",
    "pone": "As pone (their crib)",
    "partner": "As the dealer's partner (your side's crib)",
}


def percent(chance: float, digits: int = 1) -> str:
    """A chance as a percentage. Only a certainty is written as 0% or 100%."""
    step = 10**-digits
    if 0 < chance * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 100 - step / 2 <= chance * 100 < 100:
        return f">{100 - step:.{digits}f}%"
    return f"{chance:z.{digits}%}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def loss_text(loss: float, by: str, finer: int = 0) -> str:
    """Formats how much worse a choice is than the best, never showing a small loss as zero.

    `by` names the measure. For "win" it is a percentage, with `finer` more decimal places than
    usual.
    """
    if by == "win":
        return percent(loss, 1 + finer)
    if by in _UNITS:
        return "<0.001" if 0 < loss < 0.0005 else f"{loss:.3f}"
    return "<0.01" if 0 < loss < UNSEEN_GAIN else f"{loss:.2f}"


def loss_with_unit(loss: float, by: str) -> str:
    """A loss with its unit, such as "1.2% in winning chances" or "0.35 points"."""
    return f"{loss_text(loss, by)} {_AFTER_A_LOSS.get(by, unit_of(by))}"


def unit_of(by: str) -> str:
    return _UNITS.get(by, "points")


def with_a_skunk(times: int) -> str:
    """Returns "", ", with a skunk" or ", with a double skunk", to follow a game's final score."""
    return ("", ", with a skunk", ", with a double skunk")[times]


def listed(phrases: list[str]) -> str:
    """The phrases joined as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))

"""A count as a player says it."""

from collections.abc import Iterator
from itertools import groupby

from cribstats.render.terminal import wrapped
from cribstats.scoring.show import Combination, Score

_ONES = (
    "nothing one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_OF_A_KIND = {1: "a pair", 3: "three of a kind", 6: "four of a kind"}


def score_lines(score: Score) -> list[str]:
    what = "Crib" if score.crib else "Hand"
    cut = f"starter {score.starter}" if score.starter else "before the cut"
    lines = [f"{what} {score.hand}, {cut}: {score.total}", ""]
    lines += wrapped(spoken(score))
    if score.combinations:
        lines.append("")
    total = 0
    for kind, cards, points in score.combinations:
        total += points
        lines.append(f"  {kind:<8} {cards:<15} {points:>2} {total:>4}")
    if not score.suited:
        lines += ["", "Suits are unknown, so no flush or nobs is counted."]
    return lines


def spoken(score: Score) -> str:
    """Such as "Fifteen two, fifteen four, and a pair is six."."""
    total, phrases = 0, []
    for name, points in _calls(score):
        total += points
        said = in_words(total)
        if name == "fifteen":
            phrases.append(f"fifteen {said}")
        else:
            phrases.append(f"{name} {'is' if phrases else 'for'} {said}")
    if not phrases:
        return "Nineteen, as players say: nothing to count."
    if len(phrases) > 1 and not phrases[-1].startswith("fifteen"):
        phrases[-1] = "and " + phrases[-1]
    return ", ".join(phrases).capitalize() + "."


def in_words(number: int) -> str:
    words = _ONES.split()
    return words[number] if number <= 20 else f"twenty-{words[number - 20]}"


def _calls(score: Score) -> Iterator[tuple[str, int]]:
    def together(item: Combination) -> object:
        return item.cards[0] if item.kind == "pair" else object()

    for _, group in groupby(score.combinations, together):
        (kind, _, points), *more = group
        if kind == "pair":
            yield _OF_A_KIND[len(more) + 1], 2 * (len(more) + 1)
        else:
            names = {"run": f"a run of {in_words(points)}", "flush": "a flush", "nobs": "his nobs"}
            yield names.get(kind, kind), points

"""A count as a player says it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cribstats.render.terminal import wrapped
from cribstats.scoring.show import Combination, Score

_NUMBERS = (
    "nothing one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_FOR_ONE = {"go": "one for the go", "last card": "one for last"}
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


def called(count: int, combinations: Sequence[tuple[str, int]]) -> str:
    """What a player says on laying a card.

    >>> called(15, [("fifteen", 2), ("run", 3)])
    'fifteen two, and a run of three is five'
    >>> called(24, [("pair", 2), ("last card", 1)])
    'twenty-four, a pair for two, and one for last is three'
    """
    total, phrases = 0, [in_words(count)]
    for name, points in combinations:
        total += points
        if name in ("fifteen", "thirty-one"):
            phrases = ["fifteen two" if name == "fifteen" else "thirty-one for two"]
        elif name in _FOR_ONE:
            phrases.append(_FOR_ONE[name] + f" is {in_words(total)}" * (total > points))
        else:
            what = f"a run of {in_words(points)}" if name == "run" else _OF_A_KIND[points // 2]
            phrases.append(f"{what} {'is' if total > points else 'for'} {in_words(total)}")
    return ", and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def in_words(number: int) -> str:
    """Up to 39."""
    words = _NUMBERS.split()
    if number < 20:
        return words[number]
    tens = "twenty" if number < 30 else "thirty"
    return f"{tens}-{words[number % 10]}" if number % 10 else tens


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

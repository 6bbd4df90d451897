"""`--compare`: the best choice against another, as remarks and a table."""

from collections.abc import Iterator

from cribstats.coaching.last_deal import ThrowReason
from cribstats.coaching.why_not import WhyNotCard, WhyNotThrow
from cribstats.errors import one_of
from cribstats.render.blocks import Block, Remarks, Table
from cribstats.render.card_words import why_better
from cribstats.render.figures import cost_of
from cribstats.render.stakes_words import FIGURES
from cribstats.render.terminal import role_phrase
from cribstats.render.throw_words import advantage, why_it_wins
from cribstats.rules import WIN_COLUMNS
from cribstats.words import UNSEEN_GAIN, percent, unit_of

_SEEN_CHANCE = 0.005  # a smaller difference in the chance of winning is not told
_SELDOM = 0.02  # nor is a reply that is rarer after both cards


def why_not_throw_blocks(facts: WhyNotThrow) -> list[Block]:
    best, other, by, name, reason, starters = facts
    scored = by in WIN_COLUMNS
    heading = f"{role_phrase(best.role)}: {best.discard} against {other.discard}"
    if other.rank == 1:
        return [Remarks(role_phrase(best.role), ["Every throw comes to the same."])]
    if isinstance(reason, ThrowReason):
        why = why_it_wins(reason)
    else:
        why = f"{best.discard} is better by {cost_of(best, other, by)}: it {advantage(reason)}."
    is_chance, sign = "chance" in FIGURES.get(name, ""), -1 if name == "skunked" else 1
    gains = {cut.rank: sign * (cut.best - cut.other) for cut in starters}
    where = _where_better(best.discard, other.discard, gains, scored, "on a cut of", "on any cut")

    def figure(value: float) -> str:
        return percent(value, 0).rstrip("%") if is_chance else f"{value:z.{1 + scored}f}"

    rows = [
        ["cards", *(str(cut.cards) for cut in starters)],
        [best.discard, *(figure(cut.best) for cut in starters)],
        [other.discard, *(figure(cut.other) for cut in starters)],
    ]
    key = f"The {unit_of(by) if scored else by} of each throw,"
    key = f"Your {FIGURES[name]}, in per cent," if is_chance else key
    table = Table(["cut", *gains], rows, footnote=f"{key} once the starter is cut.")
    return [Remarks(heading, [why, *where]), table]


def why_not_card_blocks(facts: WhyNotCard) -> list[Block]:
    best, other = facts.best.advice.card, facts.other.advice.card
    scored = facts.best.advice.win is not None
    if facts.ties:
        return [Remarks(f"{best} against {other}", ["Neither is any better or worse."])]
    replies = [row for row in facts.replies if max(row.best_chance, row.other_chance) >= _SELDOM]
    gains = {
        row.reply: ((row.best or 0) - (row.other or 0)) * (-1 if facts.figure == "skunked" else 1)
        for row in replies
        if min(row.best_chance, row.other_chance) >= _SELDOM
    }
    where = _where_better(best, other, gains, scored, "if they reply", "on any likely reply")

    def cells(chance: float, result: float | None) -> list[str]:
        if result is None:
            return ["-", "-"]
        return [percent(chance, 0), percent(result, 0) if scored else f"{result:+z.2f}"]

    measure = "you win" if facts.figure == "win" else facts.figure
    rows = [[row.reply, *cells(*row[1:3]), *cells(*row[3:])] for row in replies]
    header = ["they lay", f"after {best}", measure, f"after {other}", measure]
    table = Table(header, rows)
    remarks = Remarks(f"{best} against {other}", [why_better(facts.best, facts.other), *where])
    return [remarks, table] if rows else [remarks]


def _where_better(
    best: str, other: str, gains: dict[str, float], scored: bool, when: str, always: str
) -> Iterator[str]:
    least = _SEEN_CHANCE if scored else 10 * UNSEEN_GAIN
    ahead = [name for name, gain in gains.items() if gain >= least]
    behind = [name for name, gain in gains.items() if gain <= -least]
    if len(ahead) == len(gains) > 2:
        yield f"{best} is better {always}."
    elif ahead:
        yield f"{best} is better {when} {one_of(ahead)}."
    if behind:
        yield f"{other} is better {when} {one_of(behind)}, which does not make up for the rest."

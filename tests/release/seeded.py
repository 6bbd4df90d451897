"""The answers of commit 71fb960 to some hundreds of seeded questions, most of them late in a game.

Unlike the other fixtures, these are no promise: a correction may move them. They show what a
change moves, and they hold the tuning constants in place. Those that have moved on purpose are in
`moved.json`. The tests ask one in `EVERY`.

    python -m tests.release.seeded           asks them all, and lists those that differ
    python -m tests.release.seeded --record  rewrites `moved.json` from the installed cribstats
"""

import json
import shlex
import sys
from math import isclose
from random import Random

from click.testing import CliRunner

import cribstats
from cribstats.cards import NAMES
from cribstats.cli.main import main
from tests.release.record import HERE, SECOND, ask, write

EVERY = 5
ROUNDING = 2e-6  # the networks work in single precision
MOVED = HERE / "moved.json"
EXAMPLE = "late-log.csv"  # whole games, to their ends
_FIGURES = ("discard", "win", "skunk", "skunked", "game_points")


def some_start(random):
    """A variant and two scores: early, where the endgame begins, late, or in a last deal."""
    variant, target = ("five-card", 61) if random.random() < 0.15 else ("standard", 121)
    most = random.choice([target, 45, 30, 20, 20, 12, 12, 6])
    return variant, [target - random.randint(1, most) for _ in range(2)]


def some_discard(random):
    variant, (own, theirs) = some_start(random)
    cards = [NAMES[card] for card in random.sample(range(52), 6 if variant == "standard" else 5)]
    hand = "-".join(cards if random.random() < 0.7 else [card[0] for card in cards])
    role, opponent = random.choice(["dealer", "pone"]), random.choice(["champion"] * 6 + ["expert"])
    score = f"--score {own}-{theirs} --{role}"
    return f"discard {hand} {score} --variant {variant} --opponent {opponent}"


def some_card(random):
    """A moment in a deal between `book` players, with more or less of it written down."""
    variant, scores = some_start(random)
    game = cribstats.play_game(["book"] * 2, variant=variant, seed=random.random(), scores=scores)
    events = [event for event in game.events if event.deal == 1]
    laid = [event for event in events if event.kind == "lay"]
    if not laid:
        return some_card(random)
    at, width = random.randrange(min(len(laid), 6)), random.choice([1, 2])
    me, before = laid[at].player, events[events.index(laid[at]) - 1].scores
    dealt, dealing = len(events[0].cards) // 2, events[0].player == me
    throw = next(event.cards for event in events if (event.kind, event.player) == ("throw", me))
    keep = sorted(set(events[0].cards[dealt * dealing :][:dealt]) - set(throw))
    seen = random.choice([throw, *[(events[0].cards[-1], *throw)] * 4])

    def written(cards):
        return "-".join(NAMES[card][:width] for card in cards)

    return (
        f"peg {written(event.cards[0] for event in laid[:at])} --hand {written(keep)} "
        f"--seen {written(seen)} --{'dealer' if dealing else 'pone'} --variant {variant} "
        f"--score {before[me]}-{before[1 - me]} --explain "
        f"--opponent {random.choice(['champion'] * 6 + ['expert'])}"
    )


def questions():
    """Each starts with the form of its answer: figures, text or game."""
    random = Random(71)
    for _ in range(120):
        yield f"figures {some_discard(random)}"
    for _ in range(15):
        yield f"text {some_discard(random)} --explain"
    for at in range(120):
        yield f"{'text' if at % 7 == 6 else 'figures'} {some_card(random)}"
    for _ in range(20):
        variant, (own, theirs) = some_start(random)
        yield f"figures odds {own}*-{theirs} --variant {variant}"
    for seed in range(100):
        variant, scores = some_start(random) if seed % 12 else ("standard", (0, 0))
        rival = random.choice(["champion", "champion", "expert"])
        yield f"game {variant} {rival} {seed} {scores[0]} {scores[1]}"
    yield f"figures review {EXAMPLE} --plays"
    yield f"text review {EXAMPLE} --top 30"
    yield "text map 2-5-6-8-9-Q --dealer"
    yield "text map 4-5-6-J-K --pone --variant five-card"
    yield "typed train --endgames --hands 6 --seed 1"
    yield "typed train --pegging --endgames --hands 6 --seed 1"


def answer(question):
    form, line = question.split(maxsplit=1)
    line = line.replace(EXAMPLE, shlex.quote(str(SECOND.folder / EXAMPLE)))
    if form == "game":
        variant, rival, *numbers = line.split()
        seed, *scores = map(int, numbers)
        game = cribstats.play_game(["champion", rival], variant=variant, seed=seed, scores=scores)
        moves = (event.cards for event in game.events if event.kind in ("throw", "lay"))
        return " ".join("".join(NAMES[card] for card in cards) for cards in moves)
    if form == "typed":
        typed = [*NAMES, *(f"{one} {other}" for one in NAMES for other in NAMES if one < other)]
        printed = CliRunner().invoke(main, line.split(), "\n".join(typed * 6)).stdout
        return [row for row in printed.splitlines() if "%" in row]
    if form == "text":
        return ask(SECOND, line, "table").stdout
    found = json.loads(ask(SECOND, line, "json").stdout)
    if "discards" in found:
        return [[row[name] for name in _FIGURES] for row in found["discards"]]
    return found


def differences(old, new, where=""):
    """Where the new answer departs from the old by more than rounding. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from differences(old[key], new.get(key), f"{where}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where}/{at}")
    elif isinstance(old, float) and isinstance(new, int | float):
        # A mixed choice magnifies the rounding in its cards' values many thousand times.
        if not isclose(old, new, abs_tol=1e-3 if where.endswith("probability") else ROUNDING):
            yield f"{where}: {old} is now {new}"
    elif old != new:
        yield f"{where}: {old!r} is now {new!r}"


def recorded():
    return SECOND.pinned("seeded") | json.loads(MOVED.read_text())


def rounded(found):
    return json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 8))


if __name__ == "__main__":
    if "--record" in sys.argv:
        released, now = SECOND.pinned("seeded"), {q: rounded(answer(q)) for q in questions()}
        write(MOVED, {q: new for q, new in now.items() if any(differences(released[q], new))})
    else:
        pinned, moved = recorded(), 0
        for question, old in pinned.items():
            if found := list(differences(old, answer(question))):
                moved += 1
                print(question, *found[:3], sep="\n  ", flush=True)
        print(f"{moved} of {len(pinned)} answers differ.")
        sys.exit(moved > 0)

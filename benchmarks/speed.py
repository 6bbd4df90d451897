"""Every speed and memory target, measured in one run. Needs a C compiler, and Linux or macOS."""

import os
import runpy
import subprocess
import sys
import tempfile
from functools import cache
from itertools import combinations
from pathlib import Path

import measuring
import numpy as np
import pandas as pd
from cribbage_scorer.cribbage_scorer import show_calc_score
from measuring import against_floor, deal_texts, random_deals, report, run, seconds

import cribstats
from cribstats.position import by_seat

HAND = "5H 5S JD 6C 7C 9D"
HERE = Path(__file__).parent
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)

MANY = """
import sys, time
sys.path.insert(0, sys.argv[1])
import pandas, cribstats
from measuring import random_deals
hands = random_deals(int(sys.argv[2]))
for _ in range(int(sys.argv[3])):
    start = time.perf_counter()
    frame = cribstats.analyse_many(hands, role="dealer", opponent="random")
    print(time.perf_counter() - start)
    del frame
"""
DEFAULTS = """
import sys, time
sys.path.insert(0, sys.argv[1])
import pandas, cribstats
from measuring import deal_texts
hands = deal_texts(10**6)
start = time.perf_counter()
cribstats.analyse_many(hands)
print(time.perf_counter() - start)
"""
SCORED = """
import sys, time
import pandas, cribstats
log = pandas.read_csv(sys.argv[1])
for part in (log[:4000], log[4000:]):
    start = time.process_time()
    if sys.argv[2] == "analyse_many":
        cribstats.analyse_many(part["cards"], part["role"], score=part["score"])
    else:
        getattr(cribstats, sys.argv[2])(part)
    print((time.process_time() - start) / len(part))
"""
WITH_PANDAS = """
import sys, pandas, cribstats
rows = pandas.read_csv(sys.argv[1])
cribstats.analyse_many(rows["cards"], rows.get("role")).to_csv(sys.argv[2], index=False)
"""
GAMES = """
import time, cribstats
for games in (30, 100):
    start = time.process_time()
    cribstats.simulate(["champion"] * 2, games=games, seed=games)
print((time.process_time() - start) / games)
"""
# The slowest known: low cards have the most lines, and late scores need the network.
SLOWEST_DISCARD = "discard AC 2D 3H 4S 5C 6D --score 99-100"
SLOWEST_PEG = "peg A 2 3 4 --hand A-3-6-7 --pone --score 99-100"
TABLES = """
import time, numpy, cribstats
start = time.perf_counter()
cribstats.score_table(), cribstats.score_table(crib=True)
print(time.perf_counter() - start)
"""


@cache
def enumeration():
    """Seconds a hand for the compiled yardstick, whose answers are checked."""
    program, deals = FOLDER / "enumeration", np.sort(random_deals(400))
    subprocess.run(
        ["cc", "-O3", "-march=native", "-o", program, HERE / "enumeration.c"], check=True
    )
    lines = "\n".join(" ".join(map(str, cards)) for cards in deals)
    printed = subprocess.run([program], input=lines, text=True, capture_output=True, check=True)
    taken, *means = map(float, printed.stdout.split())
    analysis = cribstats.analyse(deals[-1], "dealer", opponent="random")
    assert np.allclose(means, [analysis.option(throw).crib for throw in combinations(deals[-1], 2)])
    return taken


@cache
def outside_scorer():
    """Seconds a hand that cribbage-scorer would need, from a sample of the 683,100 cribs."""
    cribs = [
        [(c // 4 + 1, "CDHS"[c % 4]) for c in cards[:5]] for cards in random_deals(5000).tolist()
    ]
    return seconds(lambda: [show_calc_score(c[0], c[1:], True) for c in cribs]) * 683_100 / 5000


def start_up():
    """whole processes, beside the import floor (python -c "import numpy, click")"""
    first_floor = [run(*measuring.FLOOR)[0] for _ in range(3)][-1]
    first, memory, _ = measuring.cribstats(f"discard {HAND}")
    lead = "peg --hand A-4-7-9 --pone"
    for name, line, most in (
        ("discard", f"discard {HAND}", 1.2),
        ("discard --opponent random", f"discard {HAND} --opponent random", 1.2),
        ("discard --score", f"discard {HAND} --dealer --score 110-113", 1.7),
        ("the same, early", f"discard {HAND} --dealer --score 40-43", 1.7),
        ("the slowest, for one role", f"{SLOWEST_DISCARD} --dealer", 1.7),
        ("score", "score 5H 5S 5C JD 5D", None),
        ("peg, on the lead", lead, 2.5),
        ("peg, on the reply", "peg K --hand 3-5-7-9 --dealer", 2.5),
        ("peg --score, early", f"{lead} --seen 2-Q-K --score 50-53", 3),
        ("peg --score, late", f"{lead} --seen 2-Q-K --score 110-113", 4.5),
        ("the slowest, with no starter", SLOWEST_PEG, 4.5),
    ):
        taken, floor = against_floor(line, repeats=25 if most == 1.2 else 7)
        report(f"{name}: {taken * 1000:.0f} ms", taken / floor, "x", most)
    report("import floor", floor * 1000, "ms")
    report("discard, first run", first / first_floor, "x", 1.5)
    report("discard, memory", memory, "MB", 100)


def one_hand():
    """analyse, warm, with its distributions and every row, on 2,000 different hands"""
    report("compiled enumeration, a hand", enumeration() * 1000, "ms")
    report("cribbage-scorer, a hand", outside_scorer(), "s")
    hands = deal_texts(2000)
    for opponent, least in (("random", 10), ("expert", 4)):

        def work(opponent=opponent):
            for hand in hands:
                cribstats.analyse(hand, "dealer", opponent=opponent).joint()

        work()
        taken = seconds(work, 3) / len(hands)
        name = f"{opponent}, {taken * 1000:.2f} ms: speed-up"
        report(f"{name} on enumeration", enumeration() / taken, "x", least=least)
        report(f"{name} on cribbage-scorer", outside_scorer() / taken, "x")
    report("both score tables", float(run(sys.executable, "-c", TABLES)[2][0]), "s", 0.5)


def many_hands():
    """analyse_many against random: speed-up a hand on the enumeration"""
    _, memory, lines = run(sys.executable, "-c", MANY, HERE, 10**6, 4)
    cold, warm = float(lines[0]), np.median([float(line) for line in lines[1:]])
    report(f"a million, first call, {cold:.2f} s", enumeration() * 1e6 / cold, "x", least=2000)
    report(f"a million, later calls, {warm:.2f} s", enumeration() * 1e6 / warm, "x", least=5000)
    report("a million, memory", memory, "MB", 1000)
    ten = float(run(sys.executable, "-c", MANY, HERE, 10**7, 1)[2][0])
    report("ten million, against one (first calls)", ten / cold, "x", 10)


def defaults():
    """analyse_many with the default options: a million texts, both roles, the first call"""
    _, memory, (taken,) = run(sys.executable, "-c", DEFAULTS, HERE)
    report(f"in {memory:.0f} MB", float(taken), "s")
    if "RELEASE" not in os.environ:
        print("To compare, set RELEASE to a folder that holds the package of cribstats 0.1.0.")
        return
    before = run(sys.executable, "-P", "-c", DEFAULTS, HERE, PYTHONPATH=os.environ["RELEASE"])[2][0]
    report(f"speed-up on 0.1.0's {float(before):.1f} s", float(before) / float(taken), "x", least=3)


def reading():
    """what reading cards adds to a job of 100,000 clean rows, with the default options"""
    numbers, texts = random_deals(100_000), deal_texts(100_000)
    cribstats.analyse_many(numbers)  # builds the tables, which both then share
    floor = seconds(lambda: cribstats.analyse_many(numbers), 5)
    in_symbols = str.maketrans("CDHS", "♣♦♥♠")
    for name, hands in (
        ("text", texts),
        ("suit symbols", [text.translate(in_symbols) for text in texts]),
        ("a card a column", pd.DataFrame([text.split() for text in texts])),
    ):
        taken = seconds(lambda hands=hands: cribstats.analyse_many(hands), 5)
        report(f"analyse_many: {name} against integers", taken / floor, "x", 5)

    source, out = FOLDER / "in.csv", FOLDER / "out.csv"
    rows = pd.DataFrame({"cards": texts, "role": ["dealer", "pone"] * 50_000})
    for name, columns in (("cards", ["cards"]), ("cards and roles", ["cards", "role"])):
        rows[columns].to_csv(source, index=False)
        ratios = [
            measuring.cribstats(f"batch {source} -o {out}")[0]
            / run(sys.executable, "-c", WITH_PANDAS, source, out)[0]
            for _ in range(3)
        ]
        report(f"batch against pandas: {name}", np.median(ratios), "x", 1.3)


def scored():
    """processor time in enumerations, at the scores of real games"""
    deals = []
    cribstats.simulate(["expert"] * 2, games=1200, seed=1, on_deal=deals.append)
    deals = [deal for deal in deals if deal["game"] % 2][:5000]  # the other game is its twin
    log = pd.DataFrame({"cards": deal_texts(len(deals)), "role": ["dealer", "pone"] * 2500})
    log["score"] = [
        "{}-{}".format(*by_seat(deal["pone_score"], deal["dealer_score"], role))
        for deal, role in zip(deals, log["role"], strict=True)
    ]
    log.assign(discard=log["cards"].str[:5]).to_csv(FOLDER / "scored.csv", index=False)
    for function in ("analyse_many", "batch", "review"):
        _, memory, lines = run(sys.executable, "-c", SCORED, FOLDER / "scored.csv", function)
        first, later = (float(line) / enumeration() for line in lines)
        most = 3 if function == "review" else 1
        report(f"{function}, a discard: the first 4,000", first, "x", most)
        report(f"  the next 1,000, in {memory:.0f} MB", later, "x", most)
    _, memory, (taken,) = run(sys.executable, "-c", GAMES)
    report(
        f"a game between champions, {float(taken) * 1000:.0f} ms",
        float(taken) / enumeration(),
        "x",
        120,
    )
    report("  its memory", memory, "MB", 500)


def files():
    """table hands, batch and review"""
    for opponent in ("random", "casual", "book", "expert"):
        out = FOLDER / "hands.csv"
        taken, memory, _ = measuring.cribstats(f"table hands --opponent {opponent} -o {out}")
        deals = pd.read_csv(out, usecols=["deals"])["deals"]
        assert (len(deals), deals.sum()) == (962_988, 20_358_520)
        report(f"table hands, {opponent}", taken, "s", 45)
        report(f"table hands, {opponent}, memory", memory, "MB", 2000)

    source, out, figures = FOLDER / "in.csv", FOLDER / "out.csv", []
    for count in (100_000, 1_000_000):
        source.write_text("\n".join(deal_texts(count)))
        figures.append(measuring.cribstats(f"batch {source} -o {out}"))
    report("batch, 100,000 lines, both roles", figures[0][0], "s", 10)
    report("batch, a million lines, against that", figures[1][0] / figures[0][0], "x", 10)
    report(
        f"batch, memory against its {figures[0][1]:.0f} MB", figures[1][1] / figures[0][1], "x", 1.2
    )

    scores = np.random.default_rng(0).integers(0, 121, (1000, 2))
    log = pd.DataFrame({"cards": deal_texts(1000), "role": ["dealer", "pone"] * 500})
    log["discard"] = log["cards"].str[:5]
    log.to_csv(source, index=False)
    report("review, 1,000 decisions", measuring.cribstats(f"review {source}")[0], "s", 3)
    log.assign(score=[f"{own}-{theirs}" for own, theirs in scores]).to_csv(source, index=False)
    report("review, 1,000 with scores", measuring.cribstats(f"review {source}")[0], "s", 60)


def reviews():
    """review of whole games, to a page, as whole processes"""
    example = runpy.run_path(str(HERE.parent / "data" / "regenerate.py"))["write_example_log"]
    one, hundred, page = FOLDER / "one.csv", FOLDER / "hundred.csv", FOLDER / "report.html"
    example(one, "expert", games=1)
    example(hundred, "expert", games=100)
    taken, floor = against_floor(f"review {one} -o {page}", repeats=5)
    report(f"one game: {taken:.1f} s", taken / floor, "x", 25)
    longer = measuring.cribstats(f"review {hundred} -o {page}")[0]
    report(f"a hundred games, against one: {longer:.0f} s", longer / taken, "x", 100)


def games():
    """map and simulate, as whole processes on every core"""
    line = f"map {HAND} --dealer --chart {FOLDER / 'map.png'}"
    report("map, with its chart", measuring.cribstats(line)[0], "s", 30)
    few = measuring.cribstats("simulate expert expert --games 2000 --seed 1")
    many = measuring.cribstats("simulate expert expert --games 20000 --seed 1")
    report("expert against expert, games a second", 20_000 / many[0], least=500)
    report("memory, 20,000 games against 2,000", many[1] / few[1], "x", 1.1)
    for other in ("expert", "champion"):
        taken = measuring.cribstats(f"simulate champion {other} --games 200 --seed 1")[0]
        report(f"champion against {other}, games a second", 200 / taken, least=5)


if __name__ == "__main__":
    measuring.main(
        [start_up, one_hand, many_hands, defaults, reading, scored, files, reviews, games]
    )

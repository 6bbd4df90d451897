"""Timing whole processes, and printing a figure beside its target."""

import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

import numpy as np

from cribstats.cards import hand_text

CRIBSTATS = str(Path(sysconfig.get_path("scripts")) / "cribstats")
FLOOR = (sys.executable, "-c", "import numpy, click")

# A child's peak memory starts from its parent's, so a small parent does the measuring.
_WATCHER = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - start, megabytes)
sys.exit(status != 0)
"""


def run(*words, **settings):
    """Seconds, peak megabytes, and the lines printed. It has one BLAS thread, as commands do."""
    settings |= {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-S", "-c", _WATCHER, *map(str, words)]
    printed = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | settings
    )
    *lines, last = printed.stdout.splitlines()
    return *map(float, last.split()), lines


def cribstats(line):
    return run(CRIBSTATS, *line.split())


def against_floor(line, repeats=25):
    """Median seconds of the command and of the import floor, taken in turn."""
    pairs = [(cribstats(line)[0], run(*FLOOR)[0]) for _ in range(repeats)]
    return map(median, zip(*pairs, strict=True))


def seconds(work, repeats=1):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def random_deals(count, seed=0):
    random = np.random.default_rng(seed)
    packs = np.tile(np.arange(52, dtype=np.int8), (min(count, 100_000), 1))
    parts = [random.permuted(packs, axis=1)[:, :6].astype(int) for _ in range(0, count, len(packs))]
    return np.concatenate(parts)[:count]


def deal_texts(count):
    return [hand_text(cards) for cards in random_deals(count).tolist()]


def report(name, value, unit="", most=None, least=None):
    target = ""
    if most is not None:
        target = f"at most {most:,}: {'met' if value <= most else 'MISSED'}"
    if least is not None:
        target = f"at least {least:,}: {'met' if value >= least else 'MISSED'}"
    shown = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    print(f"{name:<44}{shown:>8} {unit:<5}{target}".rstrip(), flush=True)


def main(parts):
    """Runs the parts named on the command line, or all of them."""
    by_name = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or by_name:
        if name not in by_name:
            sys.exit(f"Choose from: {' '.join(by_name)}")
        print(f"\n{name}: {by_name[name].__doc__}")
        by_name[name]()

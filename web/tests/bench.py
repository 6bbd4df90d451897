"""The site's speed and size in Chromium, beside the same calls here. `make bench-site` runs it."""

import os
import re
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from browsing import PATIENCE, PHONE, chromium, serving, settled, tap, visit
from measuring import deal_texts, report, seconds

import cribstats

# Seconds from a change of the address until the advice is on the page, and until its reasons are.
TIMED = """async question => {
    const start = performance.now();
    const until = async ready => {
        do await new Promise(wake => setTimeout(wake, 2)); while (!ready());
        return (performance.now() - start) / 1000;
    };
    const shown = ".screen:not([hidden]) .headline", old = document.querySelector(shown);
    location.hash = question;
    const advice = await until(() => ![null, old].includes(document.querySelector(shown)));
    return [advice, await until(() => !document.querySelector("[aria-busy]"))];
}"""


def loading(page, server):
    server.gate.clear()
    start = time.perf_counter()
    page.goto(server.url + "#role=pone")
    tap(page, "5H 5S JD 6C 7C 9D")
    report("six cards tapped, with Python held back", time.perf_counter() - start, "s")
    server.gate.set()
    start = time.perf_counter()
    settled(page)
    report("the first answer, from this machine", time.perf_counter() - start, "s")
    report("  its downloads", sum(size for _, size in server.sent) / 1e6, "MB", 18)
    visit(page, "cards=5H5SJD6C7C9D&score=110*-110")
    report("  with a score too", sum(size for _, size in server.sent) / 1e6, "MB", 22)


def throws(page):
    hands = iter(deal_texts(45))
    for name, score in (("no score", None), ("early", "50-55"), ("late", "110-113")):
        times = []
        for hand in islice(hands, 15):
            here = seconds(
                lambda hand=hand, score=score: cribstats.analyse(hand, "pone", score=score)
            )
            question = f"cards={hand}&role=pone&score={score or ''}"
            times.append((here, *page.evaluate(TIMED, question)))
        here, there, with_reasons = map(median, zip(*times[1:], strict=True))
        report(f"a throw, {name}: {there:.2f} s", there / here, "x", 5 if there > 0.3 else None)
        report("  with its reasons", with_reasons, "s", 1)


def cards(page):
    visit(page, "hand=3579&played=K")
    for name, question in (
        ("an endgame lead", "hand=A479&role=pone&seen=2QK&score=110-113"),
        ("the same, with no starter", "hand=A479&role=pone&score=110-113"),
        ("an endgame reply", "hand=2589&played=7&seen=K6Q&score=112*-113"),
    ):
        report(name, page.evaluate(TIMED, question)[0], "s")


def memory(browser):
    """It needs Linux."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    texts = [
        Path(f"/proc/{p['id']}/status").read_text() for p in processes if p["type"] == "renderer"
    ]
    peak = max(int(re.search(r"VmHWM:\s*(\d+)", text)[1]) for text in texts)
    report("the page's process, at most", peak / 1024, "MB")


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_context(**PHONE).new_page()
        page.set_default_timeout(PATIENCE)
        loading(page, server)
        throws(page)
        cards(page)
        memory(browser)

"""The site's speed and size in Chromium, beside the same calls here. `make bench-site` runs it."""

import os
import re
import sys
import time
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median, quantiles

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from browsing import PATIENCE, PHONE, chromium, serving, settled, tap, visit
from measuring import deal_texts, report, seconds
from playing import DOUBLE_TAP, NO_PAUSES, play_on, start_game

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

# Seconds from each tap to the next frame that is painted, and to each card of theirs from the tap
# or the card before it. So the champion's time includes any wait for grading to stop.
WATCH = """() => {
    const watched = (window.watched = { taps: [], answers: [] });
    let since = 0;
    addEventListener("click", ({ timeStamp }) => {
        since = timeStamp;
        requestAnimationFrame(() =>
            setTimeout(() => watched.taps.push((performance.now() - timeStamp) / 1000)));
    });
    const talk = document.querySelector("#game .talk");
    new MutationObserver(() => {
        if (!talk.querySelector("p:not(.earlier)")?.textContent.startsWith("Champion lays")) return;
        watched.answers.push((performance.now() - since) / 1000);
        since = performance.now();
    }).observe(talk, { childList: true });
}"""
GAMES, TIMED_GAMES = 10, 2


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
    build = page.evaluate("JSON.parse(document.querySelector('#written-in').text).build")
    for name, part, most in (("its downloads", "first", 18), ("then, for games", "forGames", None)):
        size = sum(build["downloads"][each]["size"] for each in build[part])
        report(f"  {name}", size / 1e6, "MB", most)
    visit(page, "cards=5H5SJD6C7C9D&score=110*-110")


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


def games(page, browser):
    """Against the champion. The player takes a second over each tap at first, and then hurries."""
    page.evaluate(WATCH)
    answers, reviews, heaps, sizes = [], [], [], []
    for seed in range(GAMES):
        start_game(page, f"seed={seed}&opponent=champion")
        play_on(page, Random(seed), think=1000 if seed < TIMED_GAMES else DOUBLE_TAP)
        start = time.perf_counter()
        page.wait_for_selector("#game .review")
        reviews.append(time.perf_counter() - start)
        if seed < TIMED_GAMES:
            taps, answers = page.evaluate("[watched.taps, watched.answers]")
        heaps.append(page.workers[-1].evaluate("heapSize()") / 1e6)
        sizes.append(memory_of(browser, "VmRSS"))
    report("a tap shows on the page, at worst", max(taps), "s", 0.1)
    report("the champion's card, nine times in ten", quantiles(answers, n=10)[-1], "s", 1)
    report("  at worst", max(answers), "s")
    report("the review after the last count, at worst", max(reviews), "s", 5)
    for name, figures in (("the WebAssembly heap", heaps), ("the page's process", sizes)):
        print(f"{name} after each game, MB:", *(f"{size:.0f}" for size in figures))
        growth = median(figures[-3:]) / median(figures[2:5])
        report("  the last three games against the third to the fifth", growth, "x", 1.05)


def memory_of(browser, measure):
    """It needs Linux."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    texts = [
        Path(f"/proc/{p['id']}/status").read_text() for p in processes if p["type"] == "renderer"
    ]
    return max(int(re.search(rf"{measure}:\s*(\d+)", text)[1]) for text in texts) / 1024


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_context(**PHONE).new_page()
        page.set_default_timeout(PATIENCE)
        page.add_init_script(NO_PAUSES)
        loading(page, server)
        throws(page)
        cards(page)
        games(page, browser)
        report("the page's process, at most", memory_of(browser, "VmHWM"), "MB")

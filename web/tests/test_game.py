"""Whole games in Chromium, by a player with clumsy thumbs."""

import json
import re
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from browsing import fits_the_screen, opened, settled, text_of
from click.testing import CliRunner
from playing import (
    DOUBLE_TAP,
    NO_PAUSES,
    final_scores,
    play_on,
    start_game,
    stored,
    target_of,
    turn_in,
)
from playwright.sync_api import expect

import cribstats
from cribstats.cli.main import main

KEY = "cribstats practice 1"
# The second tap falls on whatever is then in the same place. A busy machine may miss its moment.
TAP_TWICE = """async (target, gap) => {
    const { x, y, width, height } = target.getBoundingClientRect(), start = performance.now();
    target.click();
    await new Promise((wake) => setTimeout(wake, gap));
    if (performance.now() - start < 300) {
        document.elementFromPoint(x + width / 2, y + height / 2)?.closest("button")?.click();
    }
}"""


def play_clumsily(page, random, muggins):
    """Returns what to type in a terminal for the moves that were meant."""
    typed, reloads = [], 0
    while (turn := turn_in(page)) != "over":
        page.wait_for_timeout(DOUBLE_TAP)
        target, mishap = target_of(page, turn, random), random.random()
        has_a_choice = page.locator("#game .hand button:enabled").count() > 1
        answer = {
            "throw": lambda target=target: target.get_attribute("value"),
            "lay": lambda target=target: target.get_attribute("value"),
            "claim": page.get_by_role("textbox", name="Points").input_value,
            "warned": lambda target=target: "y" if "back" in target.text_content() else "n",
        }.get(turn, str)()
        moves = len(stored(page)["game"]["moves"])
        if mishap < 0.3:
            target.evaluate(TAP_TWICE, random.randrange(250))
        else:
            target.click()
        if mishap > 0.85:
            page.get_by_role("link", name="Practice").click()
            page.go_back()
        if 0.5 < mishap < 0.55 and (reloads := reloads + 1) < 3:
            page.wait_for_timeout(random.randrange(200))
            page.reload()
        turn_in(page)
        new = stored(page)["game"]["moves"][moves:]  # there are none if a reload lost the tap
        typed += [answer] * bool(new and answer and (turn != "lay" or has_a_choice))
        typed += ["99"] * new.count("99") * muggins  # pegging, which the site claims for you
    return typed


def downloaded(page, path):
    page.get_by_role("link", name="Progress").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the log").click()
    download.value.save_as(path)
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("seed", "opponent", "flags"), [(5, "champion", []), (6, "book", ["coach", "muggins"])]
)
def test_a_game_is_the_command_lines(browser, server, tmp_path, seed, opponent, flags):
    page, faults = opened(browser, server.url, NO_PAUSES), []
    page.on("pageerror", lambda fault: faults.append(fault))
    start_game(page, "&".join([f"seed={seed}&opponent={opponent}", *flags]))
    typed = play_clumsily(page, Random(seed), "muggins" in flags)
    scores, review = final_scores(page), page.locator("#game .review")
    expect(review).to_be_visible()
    told = [text_of(part) for part in [review.locator("p").first, *review.locator("b").all()]]
    assert len(told) == 4 and fits_the_screen(page) and not faults

    command = page.locator(".seed").text_content().partition("cribstats ")[2].split()
    command += [*(f"--{flag}" for flag in flags), "--log", str(tmp_path / "typed.csv")]
    screen = CliRunner().invoke(main, command, "\n".join(typed) + "\n").output
    assert re.findall(r"\[(\d+)-(\d+)\]", screen)[-1] == tuple(map(str, scores))

    log, typed_log = downloaded(page, tmp_path / "log.csv"), tmp_path / "typed.csv"
    same = pd.read_csv(typed_log, dtype=str, keep_default_na=False)
    assert log.drop(columns="date").equals(same.drop(columns="date"))
    printed = "".join(
        CliRunner().invoke(main, ["review", str(tmp_path / "log.csv")]).output.split()
    )
    assert all(part in printed for part in told)
    throws, cards = (cribstats.review(tmp_path / "log.csv", plays=each) for each in (False, True))
    grades = [grade for entry in stored(page)["entries"] for grade in entry["grades"]]
    for part, rows in ("throw", throws), ("card", cards):
        own = [grade for grade in grades if grade["part"] == part]
        costs = [grade["loss"] + grade["for_skunks"] for grade in own]
        assert costs == pytest.approx(rows["by_loss"].tolist(), abs=0.0016)  # as printed
        assert [grade["kind"] or "" for grade in own] == rows["kind"].fillna("").tolist()

    page.get_by_role("link", name="Review").click()
    page.get_by_role("link", name="Play it again").first.click()
    expect(page.locator("#practice .hand button").first).to_be_enabled()


def test_a_game_needs_no_network_after_a_first_visit_and_works_by_keyboard(browser, server):
    page = opened(browser, server.url, NO_PAUSES)
    build = page.evaluate("JSON.parse(document.querySelector('#written-in').text).build")
    while not all(any(name in path for path, _ in server.sent) for name in build["forGames"]):
        page.wait_for_timeout(200)
    expect(page.locator("#background")).to_be_empty()
    server.refused = [".bin"]
    start_game(page, "seed=1&opponent=champion")
    keys = {"throw": ["Space", "Tab", "Space", *["Tab"] * 5, "Enter"]}
    while len(stored(page)["entries"]) < 2:
        for key in keys.get(turn_in(page), ["Enter"]):
            page.wait_for_timeout(DOUBLE_TAP if key == "Enter" else 0)
            page.keyboard.press(key)
    assert play_on(page, Random(0), until=["lay"]) == "lay"
    expect(page.locator("#said")).to_contain_text("Tap a card")
    for name in ("sides", "board", "pile", "talk", "hand", "controls"):
        expect(page.locator(f"#game .{name}")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#game .hand .mine").first).to_be_visible()

    # A second tab follows the first, and cannot make a move of its own at the same turn.
    other = page.context.new_page()
    other.goto(page.url)
    turn_in(other)
    card = target_of(page, "lay", Random(0)).get_attribute("value")
    page.locator(f"#game [value='{card}']").click()
    expect(other.locator(f"#game button[value='{card}']")).to_have_count(0)

    record = stored(page)
    record["game"]["moves"][3] = "no card"
    other.close()
    turn_in(page)
    page.evaluate("([key, text]) => { localStorage[key] = text; }", [KEY, json.dumps(record)])
    page.reload()
    expect(page.locator("#game .trouble")).to_contain_text("could not be read")
    assert len(stored(page)["entries"]) == 2
    assert "no card" in page.evaluate("JSON.stringify(localStorage)")


def test_a_log_is_loaded_once_and_todays_hand_has_one_try(browser, server, tmp_path):
    log = Path(__file__).parents[2] / "tests/release/8bb4b62/log.csv"
    page = opened(browser, server.url + "#progress=")
    for told in ("8 deals added, and 0", "0 deals added, and 8"):
        page.get_by_label("Load a log").set_input_files(log)
        expect(page.locator(".loaded")).to_contain_text(told)
    expect(page.locator("#progress")).to_contain_text("Your choices cost")
    assert fits_the_screen(page) and len(downloaded(page, tmp_path / "log.csv")) == 8
    assert (tmp_path / "log.csv").read_text() == log.read_text()

    page.goto(server.url + "#today=2027-01-31")
    for at in (0, 1):
        page.locator("#practice .hand button").nth(at).click()
    page.get_by_role("button", name="Throw these").click()
    shared = settled(page).locator(".to-share").text_content()
    assert "31 January 2027" in shared and shared.endswith("#today=2027-01-31")
    page.reload()
    expect(page.locator(".to-share")).to_have_text(shared)
    assert len(stored(page)["entries"]) == 9

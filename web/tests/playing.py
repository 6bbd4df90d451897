"""Plays on the Game screen as a person would."""

import json
import re

from playwright.sync_api import expect

WAITING = ("next", "deal", "throw", "lay", "claim", "warned", "over")
DOUBLE_TAP = 360  # milliseconds, within which the page takes a tap for the same one
NO_PAUSES = """addEventListener("DOMContentLoaded", () =>
    document.documentElement.style.setProperty("--pause", 0))"""


def start_game(page, address):
    page.evaluate("address => { location.hash = address; }", f"game=&{address}")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#game .playing")).to_be_visible()


def turn_in(page):
    """What the player is asked to do, once it is their turn."""
    kinds = ", ".join(f"[data-turn={kind}]" for kind in WAITING)
    page.wait_for_selector(f"#game:is({kinds}) .table:not(.stale)")
    return page.locator("#game").get_attribute("data-turn")


def target_of(page, turn, random):
    """Gets a move ready, and returns the control that makes it."""
    game = page.locator("#game")
    cards = game.locator(".hand button:enabled")
    if turn == "lay":
        return cards.nth(random.randrange(cards.count()))
    if turn == "throw":
        for at in random.sample(range(cards.count()), 2):
            cards.nth(at).click()
    if turn == "claim":
        game.get_by_role("textbox", name="Points").fill(str(random.choice([0, 4, 29])))
    if turn == "warned":
        return game.locator(".controls button").nth(random.randrange(2))
    return game.locator(".controls .main")


def play_on(page, random, until=("over",), think=DOUBLE_TAP):
    while (turn := turn_in(page)) not in until:
        page.wait_for_timeout(think)
        target_of(page, turn, random).click()
    return turn


def stored(page):
    return json.loads(page.evaluate("localStorage['cribstats practice 1']"))


def final_scores(page):
    return [int(re.search(r"\d+", t)[0]) for t in page.locator(".sides p").all_text_contents()]

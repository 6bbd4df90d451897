"""The built site, in a real browser, on a phone's screen. `make test-site` runs these."""

import gzip
import json
import re
import shutil
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pytest
from browsing import PHONE, SITE, fits_the_screen, opened, serving, settled, tap, text_of, visit
from click.testing import CliRunner
from playwright.sync_api import expect

import cribstats
from cribstats.cli.main import main

HAND = "5H 5S JD 6C 7C 9D"
LINK = "cards=5H5SJD6C7C9D&role=dealer"


@pytest.fixture(scope="module")
def page(browser):
    """One that several tests share, since Python takes seconds to start."""
    with serving() as server:
        page, faults = opened(browser, server.url), []
        page.on("pageerror", lambda fault: faults.append(fault))
        yield page
        assert not faults
        assert all(url.removeprefix("blob:").startswith(server.url[:-5]) for url in page.requested)


def printed(command, question):
    words = [question.get("cards") or question.get("played", "")]
    for name, value in question.items():
        if name not in ("cards", "played"):
            words += [f"--{value}"] if name == "role" else [f"--{name}", value]
    result = CliRunner().invoke(main, [command, *words, "--explain"])
    return "".join(result.output.split())


def scores_shown(page):
    settled(page)
    return tuple(int(page.get_by_role("textbox", name=n).input_value()) for n in ("Mine", "Theirs"))


def at_the_table(page, score):
    """As pone, holding 5H 5S 6C 7C."""
    visit(page, f"hand=5H5S6C7C&role=pone&score={score}")


def test_a_throw_is_tapped_and_another_is_asked_about(page):
    page.get_by_role("radio", name="My crib").check()
    tap(page, HAND)
    assert "throw9DJDandkeep5H5S6C7C" in text_of(settled(page).locator(".headline"))
    assert "Throwing5HJDinsteadcosts1.57points" in text_of(page.locator(".why"))
    page.locator(".throws button").nth(3).click()
    assert "9DJDagainst6C9D" in text_of(settled(page).locator(".comparison"))
    assert page.url.endswith("#role=dealer&cards=5H5SJD6C7C9D&compare=6C+9D")
    assert fits_the_screen(page)

    page.locator("#throw .score summary").click()
    page.get_by_role("textbox", name="Mine").fill("84")
    page.get_by_role("textbox", name="Theirs").fill("112")
    page.get_by_role("combobox").select_option("net-games")
    assert "at84*-112,fornetgames" in text_of(settled(page).locator(".headline"))
    while "score" in page.url:
        page.go_back()
    assert "against6C9D" in text_of(settled(page))
    expect(page.get_by_role("textbox", name="Mine")).to_have_value("")


def test_it_works_by_keyboard(page):
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="ace of spades").focus()
    for key in ["ArrowRight"] * 3 + ["ArrowDown"] * 3:
        page.keyboard.press(key)
        page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("2S3S4SJS4HJH"))
    expect(page.locator(".picker summary")).to_be_focused()
    page.get_by_role("textbox", name="My 6 cards").fill("a-2-7-9-j-q")
    page.keyboard.press("Enter")
    assert "Suitsareunknown" in text_of(settled(page))


def seeded_question(seed):
    random = Random(seed)
    late = f"{random.randint(100, 120)}-{random.randint(100, 120)}"
    score = [None, "55-61", late, late, f"{random.randint(80, 90)}-{random.randint(108, 118)}"]
    question = {"role": random.choice(["dealer", "pone"]), "score": score[seed % 5]}
    question["by"] = "net-games" if seed % 10 == 4 else None
    cards = cribstats.card_text(random.sample(range(52), 8)).split()
    return cards, {name: value for name, value in question.items() if value}


@pytest.mark.parametrize("seed", range(10))
def test_a_throw_has_the_command_lines_figures_and_words(page, seed):
    cards, question = seeded_question(seed)
    question["cards"] = "".join(cards[:6])
    answer, expected = visit(page, urlencode(question)), printed("discard", question)
    shown = answer.locator(".headline, .why li, section > details table").all()
    assert len(shown) > 3 and all(text_of(part) in expected for part in shown)


@pytest.mark.parametrize("seed", range(5))
def test_so_has_a_card(page, seed):
    cards, question = seeded_question(seed)
    question |= {"hand": "".join(cards[:4]), "seen": "".join(cards[4:7])}
    question["played"] = cards[7] * (question["role"] == "dealer")
    answer, expected = visit(page, urlencode(question)), printed("peg", question)
    shown = [*answer.locator(".headline, li").all(), answer.locator("table").first]
    assert len(shown) > 2 and all(text_of(part) in expected for part in shown)


def test_a_play_is_tapped_card_by_card(page):
    visit(page, "hand=2345")
    page.get_by_role("button", name="Clear").click()
    tap(page, "3H 5S 7D 9C KH")
    assert text_of(settled(page).locator(".headline")) == "Lay5S.Againstanexpert,lay3Hinstead."
    expect(page.locator("#play .headline")).to_be_in_viewport()
    tap(page, "3H QD")
    assert text_of(settled(page).locator(".headline")) == "Lay7D." and fits_the_screen(page)
    page.get_by_role("button", name="Take back").click()
    assert "pone'sturn" in text_of(settled(page))


def test_the_score_follows_the_pegging_and_each_line_takes_its_own_taps(page):
    page.evaluate("location.hash = 'hand=&role=dealer&score=60-70'")
    expect(page.get_by_role("textbox", name="My hand")).to_have_value("")
    page.get_by_role("textbox", name="My hand").fill("5h 5s 6c 7c")
    page.keyboard.press("Enter")
    tap(page, "KD 5H 5D")
    settled(page)
    assert scores_shown(page) == (62, 72)
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("textbox", name="Theirs")).to_have_value("70")
    page.get_by_role("textbox", name="Cut, throw").click()
    tap(page, "JD")
    assert "seen=JD" in settled(page).page.url
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator("#play .trouble")).to_be_in_viewport()


def test_a_hand_is_part_typed_and_left_and_finished(page):
    page.get_by_role("link", name="Throw", exact=True).click()
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("textbox", name="My 6 cards").fill("5h 5s")
    tap(page, "JD")
    for screen in ("Play", "Throw"):
        page.get_by_role("link", name=screen, exact=True).click()
    tap(page, "6C 7C 9D")
    expect(page).to_have_url(re.compile("cards=5H5SJD6C7C9D"))
    assert "Choosewhosecrib" in text_of(visit(page, "cards=5H5SJD6C7C9D"))


def test_the_winning_point_ends_the_game_and_a_reload_does_not_undo_it(page):
    at_the_table(page, "112-114")
    tap(page, "7C 8H 6C 9S")
    for _ in range(2):
        page.get_by_role("button", name="Go", exact=True).click()
    for _ in range(2):
        expect(settled(page).locator(".headline")).to_have_text("They have won, 121 to 115.")
        page.reload()


def test_no_points_are_lost_to_a_change_of_tab_or_to_back(page):
    at_the_table(page, "112-114")
    page.evaluate(
        """() => { for (const next of ["[value='5H']", "[value='KH']"]) {
            document.querySelector(`#play ${next}`).click(); }
            document.querySelector("#to-throw").click(); }"""
    )
    assert "score" not in page.url
    page.get_by_role("link", name="Play", exact=True).click()
    assert scores_shown(page) == (112, 116)
    tap(page, "5S 5D")
    for _ in range(2):
        page.go_back()
    assert scores_shown(page) == (112, 116)


def test_his_heels_win_and_take_back_undoes_the_last_thing_done(page):
    at_the_table(page, "112-119")
    page.get_by_role("radio", name="Cut, throw").check()
    tap(page, "JH")
    expect(settled(page).locator(".headline")).to_have_text("They have won, 121 to 112.")
    page.get_by_role("button", name="Take back").click()
    assert scores_shown(page) == (112, 119)

    page.get_by_role("radio", name="Laid").check()
    tap(page, "5H 2D 6C 2D")  # a card that is laid stays laid
    page.get_by_role("radio", name="Cut, throw").check()
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("textbox", name="Laid")).to_have_value("5H 2D")
    expect(page.get_by_role("textbox", name="My hand")).to_have_value("5H5S6C7C")


def test_the_count_the_points_and_the_newest_cards_are_in_sight_with_the_pack(page):
    at_the_table(page, "60-70")
    tap(page, "5H KH")
    told = settled(page).locator(".in-sight")
    assert "TheylaidKH:fifteenfor2.Count15.You60,they72.Lay" in text_of(told)
    assert "fifteenfor2" in text_of(page.locator("#said"))
    page.locator("#play .pack").evaluate("pack => pack.scrollIntoView()")
    pack, below = page.locator("#play .pack").bounding_box(), told.bounding_box()
    assert 0 <= pack["y"] < pack["y"] + pack["height"] <= below["y"] + 1
    expect(told).to_be_in_viewport(ratio=1)


def test_the_play_is_given_the_throw_that_was_chosen(page):
    visit(page, LINK).get_by_role("link", name="Play this hand").click()
    expect(page.get_by_role("textbox", name="My hand")).to_have_value("5H 5S 6C 7C")
    assert text_of(page.locator("#play .settings > span")) == "Yourthrow:9DJD."
    page.get_by_role("link", name="Throw", exact=True).click()
    settled(page).locator(".throws button").nth(3).click()
    page.get_by_role("link", name="Play with this throw").click()
    expect(page).to_have_url(re.compile(r"hand=5H\+5S\+7C\+JD&discard=6C\+9D"))


def test_the_advice_follows_a_score_as_it_is_typed(page):
    visit(page, LINK + "&score=50-50")
    page.get_by_role("textbox", name="Theirs").fill("90")
    expect(page.locator("#throw")).to_have_class(re.compile("stale"))
    expect(page.locator("#throw .headline")).to_contain_text("at 50*-90")
    expect(page.locator("#throw")).not_to_have_class(re.compile("stale"))


def test_a_comparison_comes_into_view(page):
    visit(page, LINK + "&compare=6C+JD")
    expect(page.locator(".comparison :is(h3, p)").first).to_be_in_viewport()
    for at in (2, 9):
        page.locator(".throws button").nth(at).click()
        settled(page)
        expect(page.locator(".comparison :is(h3, p)").first).to_be_in_viewport()


def test_what_a_link_brings_is_shown_and_can_be_removed(page):
    assert "throw" in text_of(
        visit(page, "cards=4C5C6CJDKH&role=pone&variant=five-card&utm_source=x")
    )
    expect(page.get_by_role("textbox", name="My 5 cards")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#throw .settings")).to_contain_text("Game: five-card.")
    page.get_by_role("button", name="Remove").click()
    tap(page, HAND)
    assert "keep5H5S6C7C" in text_of(settled(page))


@pytest.mark.parametrize(
    "question",
    [
        {"cards": "5H5H JD6C7C9D"},
        {"cards": "<img src=x onerror=alert(1)>"},
        {"cards": "5H5SJD6C7C9D", "score": "<b>130-4"},
        {"cards": "5H5SJD6C7C9D", "by": "net-games"},
        {"hand": "3579", "played": "K K K K"},
    ],
)
def test_a_bad_address_gets_the_command_lines_message(page, question):
    answer = visit(page, urlencode(question))
    command = "peg" if "hand" in question else "discard"
    assert f"Error:{text_of(answer)}" == printed(command, question).replace("--score", "")
    assert answer.locator("img, b, button").count() == 0 and fits_the_screen(page)


def test_practice_is_kept_and_can_be_reviewed(page, tmp_path):
    page.get_by_role("link", name="Practice").click()
    for late in (False, True):
        page.get_by_role("checkbox", name="late").set_checked(late)
        expect(page.locator(".dealt p").first).to_contain_text(" at " if late else "you hold")
        for at in (0, 1):
            page.locator("#practice .hand button").nth(at).click()
        page.get_by_role("button", name="Throw these").click()
        assert text_of(settled(page)).startswith(("Best!", "Rank")) and fits_the_screen(page)
    page.get_by_role("link", name="Progress").click()
    page.reload()
    expect(page.locator("#progress")).to_contain_text("2 throws")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the log").click()
    download.value.save_as(tmp_path / "log.csv")
    kept = json.loads(page.evaluate("localStorage['cribstats practice 1']"))["entries"]
    losses = cribstats.review(tmp_path / "log.csv")["by_loss"].tolist()
    assert losses == pytest.approx(
        [entry["grades"][0]["loss"] for entry in kept], abs=0.011
    )  # as printed


def test_a_beginner_is_led_to_counting_and_shown_what_was_missed(page):
    page.get_by_role("link", name="New to cribbage?").first.click()
    expect(page.locator("#learn dl")).to_contain_text("nobs")
    page.get_by_role("link", name="Count some hands").click()
    for over in (0, 1):
        question = page.locator("#practice .felt .heading")
        expect(page.get_by_role("textbox", name="Points")).to_be_visible()
        cards = [
            text.replace("\ufe0e", "").translate(str.maketrans("♣♦♥♠", "CDHS"))
            for text in page.locator("#practice .laid").all_text_contents()
        ]
        total = cribstats.score(" ".join(cards), crib="crib" in question.text_content()).total
        page.get_by_role("textbox", name="Points").fill(str(total + over))
        page.get_by_role("button", name="Check").click()
        verdict = f"It is {total}, not {total + over}." if over else f"Right: {total}."
        expect(page.locator("#practice .answer")).to_contain_text(verdict)
        assert fits_the_screen(page)
        page.get_by_role("button", name="Next hand").click()


def test_a_card_is_practised_with_a_hint(page):
    page.get_by_role("link", name="Practice").click()
    page.get_by_role("link", name="Peg", exact=True).click()
    expect(page.locator(".dealt p").first).to_contain_text("you kept")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#practice .answer")).to_contain_text("Lay")
    page.locator("#practice .hand button:enabled").first.click()
    page.locator(".dealt .main").click()
    expect(page.locator("#practice .answer")).to_contain_text(re.compile("Best!|Sound|That costs"))
    assert fits_the_screen(page)
    page.get_by_role("link", name="Throw", exact=True).last.click()


def test_a_throw_is_recorded_though_the_screen_moves_on(page):
    page.get_by_role("link", name="Practice").click()
    for at in (0, 1):
        page.locator("#practice .hand button").nth(at).click()
    page.evaluate("""() => { for (const next of [".dealt .main", "[name=late]"]) {
        document.querySelector(next).click(); } }""")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#progress")).to_contain_text("3 throws")
    expect(page.locator("#progress")).to_contain_text("may clear your record")


def test_a_record_that_cannot_be_read_is_set_aside(page):
    page.evaluate("localStorage['cribstats practice 1'] = '{\"entries\": [{\"ro'")
    page.get_by_role("link", name="Practice").click()
    page.reload()
    expect(page.locator("#practice .hand button")).to_have_count(
        6
    )  # and so a new record has been written
    page.get_by_role("link", name="Progress").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download it").click()
    assert Path(download.value.path()).read_text() == '{"entries": [{"ro'


def test_a_released_record_of_practice_opens(page):
    stored = Path(__file__).parents[2] / "tests/release/8bb4b62/practice.json"
    page.evaluate("(text) => localStorage['cribstats practice 1'] = text", stored.read_text())
    page.get_by_role("link", name="Practice").click()
    page.reload()
    expect(page.locator(".dealt p").first).to_contain_text("114*-109")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#progress")).to_contain_text("3 throws, with 2 mistakes")


def test_it_loads_in_steps_and_gets_over_a_failed_download(browser, server):
    server.gate.clear()
    server.refused, server.cut_short = ["numpy"], ["champion"]
    page = opened(browser, server.url + "#role=dealer")
    tap(page, HAND)  # before any of Python has come
    expect(page).to_have_url(re.compile("cards=5H5SJD6C7C9D$"))
    server.gate.set()
    expect(settled(page)).to_contain_text(re.compile(r"of Python \(\d.* the server said 503"))
    server.refused = []
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".why li").first).to_be_visible()
    fetched = [path for path, _ in server.sent if path.endswith(".bin")]
    assert len(set(fetched)) == len(fetched)
    expect(page.locator("#background")).to_contain_text(re.compile(r"a game needs \(1\d MB\) stop"))

    told = r"the models for a score \(\d\.\d MB\) failed.* A throw with no score or other"
    expect(visit(page, LINK + "&score=116-114")).to_contain_text(re.compile(told))
    server.cut_short = []
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#throw .headline")).to_contain_text("Your chance of winning")


def test_a_download_that_stalls_is_given_up_and_can_be_tried_again(browser, server):
    server.gate.clear()
    page = opened(browser, server.url)
    expect(page.locator("#status")).to_contain_text(re.compile(r"Downloading Python.*, 1\d MB"))
    expect(page.locator("#loading")).to_contain_text("nothing came for 15 seconds")
    server.gate.set()
    page.get_by_role("button", name="Try again").click()
    assert "throw9DJD" in text_of(visit(page, LINK))


def test_a_script_that_does_not_load_is_owned_up_to(browser, server):
    server.refused = ["pack.js"]
    page = opened(browser, server.url)
    expect(page.locator("#unstarted")).to_be_visible()
    server.refused = ["python.js"]
    page.get_by_role("link", name="Try again").click()
    expect(page.locator("#loading")).to_contain_text("A script of the page did not load")
    expect(page.locator("#unstarted")).to_have_count(0)


def test_a_browser_that_is_too_old_is_told_so(browser, server):
    page = browser.new_context(**PHONE).new_page()
    page.add_init_script("delete window.DecompressionStream")
    page.goto(server.url)
    expect(page.locator("#loading")).to_contain_text("Safari 16.4")


def test_webassembly_that_will_not_start_is_not_waited_for(browser, tmp_path):
    site = shutil.copytree(SITE, tmp_path / "site")
    (wasm,) = site.glob("downloads/*.wasm.*")
    wasm.write_bytes(gzip.compress(b"no program"))
    with serving(site) as server:
        page = opened(browser, server.url)
        expect(page.locator("#loading")).to_contain_text("Python could not start")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()


@pytest.mark.parametrize(("fault", "told"), [("worker", "not install"), ("room", "not store")])
def test_it_is_not_said_to_work_offline_if_it_will_not(browser, server, fault, told):
    server.refused = ["offline.js"] * (fault == "worker")
    page = opened(browser, server.url)
    if fault == "room":
        quota = {"origin": server.url.removesuffix("/club/"), "quotaSize": 20_000_000}
        page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    page.get_by_role("button", name="Keep everything for use offline").click()
    expect(page.locator("#offline")).to_contain_text(f"this browser would {told}")


def test_a_link_works_offline_and_a_new_build_replaces_the_old(browser, tmp_path):
    site = shutil.copytree(SITE, tmp_path / "site")
    (old,) = (path.parent.name for path in site.glob("*/start.js"))
    with serving(site) as server:
        page = opened(browser, f"{server.url}#{LINK}")
        assert "throw9DJD" in text_of(settled(page))
        page.get_by_role("button", name="Keep everything for use offline").click()
        expect(page.locator("#offline")).to_contain_text("now works offline")
        page.evaluate("navigator.serviceWorker.ready")
        page.evaluate("localStorage.kept = 'yes'")
        installable = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert not installable["errors"] and '"standalone"' in installable["data"]

        (site / old).rename(site / "newer")
        for name in ("index.html", "offline.js", "manifest.json"):
            (site / name).write_text(
                (site / name).read_text("utf-8").replace(old, "newer"), "utf-8"
            )
        server.sent.clear()
        page.reload()
        page.evaluate("navigator.serviceWorker.ready.then(ready => { ready.update(); })")
        expect(page.locator("script[src='newer/start.js']")).to_be_attached()
        assert not [path for path, _ in server.sent if path.endswith(".bin")]
        assert [name.split()[-1] for name in page.evaluate("caches.keys()")] == ["newer"]

    page.context.set_offline(True)
    page = page.context.new_page()
    page.goto(f"{server.url}#{LINK}&score=96-104")
    assert "Yourchanceofwinning" in text_of(settled(page))
    assert page.evaluate("localStorage.kept") == "yes"

import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

import cribstats

MARKUP = "<img src=x onerror=console.error(1)><script>console.error(2)</script>"
LOG = f"""game,cards,role,discard,score,starter,play,<i>note</i>
{MARKUP},5H 5S 6C 7C 9D JD,dealer,5H 5S,96*-104,KD,4 6 (10) 5 (15-5) 7 (22-4),{MARKUP}
{MARKUP},5S 6H 7C 7S 2C KD,pone,2C KD,114-118*,8D,6H 4C 5S (15-5) 3D (18-4),
2,555J79,pone,7 9,,,,
"""
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def page(cli):
    Path("log.csv").write_text(LOG)
    cli("review log.csv -o report.html --group <i>note</i>")
    return Path("report.html").resolve()


def test_the_page_stands_alone_and_a_users_markup_stays_text(page):
    text = page.read_text(encoding="utf-8")
    assert text == cribstats.review_page("log.csv", group="<i>note</i>")
    parsed = Parsed(text)
    assert not {"script", "img", "i"} & {tag for tag, _ in parsed.tags}
    assert f"Game {MARKUP}: lost" in parsed.text and "lets them peg out" in parsed.text
    links = [found[name] for _, found in parsed.tags for name in ("href", "src") if name in found]
    ids = {f"#{found['id']}" for _, found in parsed.tags if "id" in found}
    assert set(links) - ids == {"data:,"} and "url(" not in text
    marks = sum(tag == "circle" for tag, _ in parsed.tags)
    assert marks == sum(found.get("class") == "mistake" for _, found in parsed.tags) >= 2


def test_the_page_says_which_rows_were_left_out_and_why(cli):
    good = "cards,role,discard\n555J79,pone,7 9\n"
    Path("good.csv").write_text(good)
    Path("<b>.csv" if os.name != "nt" else "b.csv").write_text(
        good + "555J79,<i>x</i>,7 9\n555J79,pone,5 K\n"
    )
    (bad,) = {path.name for path in Path().iterdir()} - {"good.csv"}
    said = cli("review good.csv -o page.html", bad, status=2).stderr.splitlines()
    with pytest.warns(UserWarning, match="2 bad row"):
        page = cribstats.review_page(["good.csv", bad])
    assert page == Path("page.html").read_text(encoding="utf-8")
    parsed = Parsed(page)
    faults = [line for line in said if line.startswith(f"{bad}, line")]
    assert len(faults) == 2 and all(fault in parsed.text for fault in faults)
    assert "leaves out 2 bad rows" in parsed.text and "<i>x</i>" in parsed.text
    assert "leaves out" not in cribstats.review_page("good.csv")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
@pytest.mark.slow
def test_a_browser_finds_no_error_and_makes_no_request(page, tmp_path):
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--enable-logging=stderr",
        "--dump-dom",
    ] + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", f"--log-net-log={tmp_path / 'net.json'}"]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND")  # the browser's own errands go nowhere
    opened = subprocess.run(
        [CHROMIUM, *flags, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
    )
    assert opened.returncode == 0 and f"Game {MARKUP}" in Parsed(opened.stdout).text
    # A script's error would reach the console, and so would a fetch that was blocked.
    assert not re.search("CONSOLE", opened.stderr)
    events = json.loads((tmp_path / "net.json").read_text())["events"]
    asked_by = {event.get("params", {}).get("initiator") for event in events}
    assert not asked_by & {"null", "file://"}

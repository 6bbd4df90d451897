"""Firefox and WebKit each ask for a throw and lay a card.

Playwright drives only builds of its own. So the browser is sent to a page that has the site in a
frame, taps in it, and reports what it saw by asking the server for an address.
"""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from browsing import PATIENCE, SITE, serving

VISITOR = """<!DOCTYPE html><meta charset="utf-8">
<iframe src="site/#cards=5H5SJD6C7C9D&role=dealer" width="360" height="640"></iframe>
<script type="module">
const site = () => frames[0].document;
async function found(selector) {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 400));
    const trouble = site().querySelector(".trouble:not(#unstarted)");
    if (trouble) throw new Error(trouble.textContent);
    const element = site().querySelector(selector);
    if (element) return element;
  }
}
async function visit() {
  const advice = (await found("#throw .headline")).textContent;
  frames[0].location.hash = "game=&seed=7&opponent=champion";
  for (const control of [".start .main", "[data-turn=deal] .controls .main"]) {
    (await found(control)).click();
  }
  for (const card of [1, 2]) (await found(`[data-turn=throw] .card:nth-child(${card})`)).click();
  (await found(".controls .main:enabled")).click();
  (await found("[data-turn=lay] .hand :enabled")).click();
  await found("[data-turn=lay] .pile .side-1");
  return `${advice} ${site().querySelector(".talk").textContent}`;
}
fetch(`seen/${encodeURIComponent(await visit().catch(String))}`);
</script>
"""


def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return program and [program, "--headless", "--no-remote", "--profile", folder]


def webkit(_):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    return program and shutil.which("xvfb-run") and ["xvfb-run", "--auto-servernum", program]


@pytest.mark.parametrize("command_of", [firefox, webkit])
def test_a_throw_is_advised_and_a_card_is_laid(tmp_path, command_of):
    if not (command := command_of(tmp_path)):
        pytest.skip("This browser is not installed.")
    (tmp_path / "index.html").write_text(VISITOR)
    (tmp_path / "site").symlink_to(SITE)
    with serving(tmp_path) as server:
        at_home = os.environ | {"HOME": str(tmp_path)}
        browser = subprocess.Popen([*command, server.url], env=at_home, start_new_session=True)
        try:
            deadline = time.monotonic() + 2 * PATIENCE / 1000
            while not (seen := [path for path in server.asked if "/seen/" in path]):
                assert time.monotonic() < deadline and browser.poll() is None
                time.sleep(0.2)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()
    told = unquote(seen[0]).replace("\ufe0e", "")
    assert "throw 9♦ J♦ and keep 5♥ 5♠ 6♣ 7♣" in told
    assert "You lay" in told and "Champion lays" in told

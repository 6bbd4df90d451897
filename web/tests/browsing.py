"""A server for the built site, and a browser to visit it with."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

SITE = Path(__file__).parents[2] / "site"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE = 60_000  # milliseconds: Python takes a while to start on a busy machine

# The page's text, with each card as the command line writes it.
PLAIN_TEXT = """element => element.textContent.replaceAll("\\ufe0e", "")
    .replace(/(10|.)([♣♦♥♠])/g, (_, rank, suit) =>
        rank.replace("10", "T") + "CDHS"["♣♦♥♠".indexOf(suit)])"""

expect.set_options(timeout=PATIENCE)


class Handler(SimpleHTTPRequestHandler):
    """As plain a server as there is, under a folder, and with faults to order."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix("/club"))

    def do_GET(self):
        server, path = self.server, Path(self.translate_path(self.path))
        server.asked.append(self.path)
        if self.path.endswith(".bin"):
            server.gate.wait()
        if any(part in self.path for part in server.refused):
            return self.send_error(503)
        if any(part in self.path for part in server.cut_short):
            return self.reply(path.read_bytes()[:1000])
        path = path / "index.html" if path.is_dir() else path
        if not path.exists():
            return self.send_error(404)
        server.sent.append((self.path, path.stat().st_size))
        return self.reply(path.read_bytes(), self.guess_type(path))

    def reply(self, content, kind="application/octet-stream"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder=SITE):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    server.sent, server.refused, server.cut_short, server.gate = [], [], [], threading.Event()
    server.asked = []
    server.gate.set()  # clear it to hold back the downloads
    server.url = f"http://127.0.0.1:{server.server_port}/club/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.gate.set()
        server.shutdown()
        server.server_close()


@contextmanager
def chromium():
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, on_path), None))


def opened(browser, url, script=None):
    """A page in a browser profile of its own. `script` runs before each load."""
    page = browser.new_context(**PHONE).new_page()
    page.set_default_timeout(PATIENCE)
    page.requested = []
    page.context.on("request", lambda request: page.requested.append(request.url))
    if script:
        page.context.add_init_script(script)
    page.goto(url)
    return page


def text_of(locator):
    """Without its spaces, which a terminal sets otherwise."""
    return "".join(locator.evaluate(PLAIN_TEXT).split())


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def tap(page, cards):
    for card in cards.split():
        page.locator(f".screen:visible button[value='{card}']").click()


def settled(page):
    """The answer, once Python has nothing left to say."""
    expect(page.locator(".screen:visible .answer :is(.headline, .trouble)").first).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator(".screen:visible .answer")


def visit(page, question):
    """Without a reload, as when a link on the page is followed."""
    page.evaluate("question => { location.hash = question; }", question)
    page.evaluate("new Promise(requestAnimationFrame)")
    return settled(page)

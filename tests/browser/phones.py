"""A phone-sized page in Chromium or in Firefox, with the few things that a student does to it.

Playwright can't drive Debian's Firefox, so that one is driven over WebDriver BiDi, which Firefox speaks by itself.
"""

import json
import re
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from itertools import count

from browser.measuring import SCRIPT
from websocket import create_connection

SIZE = {"width": 360, "height": 600}
PATIENCE = 90
SPY = """() => {
  window.sockets = [];
  window.errors = [];
  window.WebSocket = class extends WebSocket { constructor(url) { sockets.push(super(url)) } };
  addEventListener("error", (event) => errors.push(event.message));
}"""
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,  # so that it can reach no other computer
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "widget.gtk.overlay-scrollbars.enabled": True,
    "ui.useOverlayScrollbars": 1,
}


def eventually(found, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := found()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return value


class PhonePage:
    """A subclass gives `goto`, `evaluate`, `touch`, `keys`, `download`, `screenshot` and `close`."""

    def wait(self, expression):
        return eventually(lambda: self.evaluate(expression), expression)

    def text(self, selector="body"):
        return self.evaluate(f"document.querySelector({selector!r})?.innerText ?? ''")

    def has(self, selector):
        return self.evaluate(f"Boolean(document.querySelector({selector!r}))")

    def shows(self, selector, words=""):
        eventually(lambda: self.has(selector) and words in self.text(selector), f"{words!r} in {selector}")

    def tap(self, selector, words=""):
        """Tap the first match that shows these words, once the page no longer takes it for half a double tap."""
        time.sleep(max(0, getattr(self, "_tapped", 0) + 0.5 - time.monotonic()))
        box = self.wait(f"""(() => {{
            const seen = (one) => one.checkVisibility({{ visibilityProperty: true }});
            const fits = (one) => seen(one) && (one.innerText ?? "").includes({words!r});
            return [...document.querySelectorAll({selector!r})].find(fits)?.getBoundingClientRect().toJSON();
        }})()""")
        self.touch(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))
        self._tapped = time.monotonic()

    def fill(self, selector, words):
        self.shows(selector)
        self.evaluate(f"((box) => (box.focus(), box.select()))(document.querySelector({selector!r}))")
        self.keys(words)

    def join(self, link, name):
        self.goto(link)
        self.fill("[name=name]", name)
        self.tap("button", "Join")
        self.shows(".tk-bar", name)
        return self

    def faults(self, together):
        """What is cut off, too small or overprinted, and any error of the script."""
        ending = "(one) => one.playState === 'running' && isFinite(one.effect.getComputedTiming().endTime)"
        self.wait(f"!document.getAnimations().some({ending})")
        arguments = f"[document.querySelector('#screen'), {json.dumps(together)}, true, innerHeight]"
        scrolls = "document.documentElement.scrollHeight > innerHeight ? ['the page scrolls'] : []"
        return self.evaluate(f"[...({SCRIPT})({arguments}), ...({scrolls}), ...errors]")


class ChromiumPhone(PhonePage):
    def __init__(self, browser):
        self.page = browser.new_context(viewport=SIZE).new_page()
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.add_init_script(f"({SPY})()")
        self.goto = self.page.goto
        self.evaluate = self.page.evaluate
        self.touch = self.page.mouse.click
        self.keys = self.page.keyboard.type
        self.close = self.page.context.close

    def download(self, selector, folder):
        with self.page.expect_download() as download:
            self.tap(selector)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def screenshot(self, path):
        self.page.screenshot(path=path)


class FirefoxSession:
    def __init__(self, address, downloads):
        self.downloads = downloads
        self._socket = create_connection(f"{address}/session", PATIENCE, suppress_origin=True, http_no_proxy=["*"])
        self._ids = count()
        self.call("session.new", capabilities={})
        self.call("script.addPreloadScript", functionDeclaration=SPY)

    def call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def firefox_session(program, folder):
    downloads = folder / "downloads"
    downloads.mkdir()
    settings = FIREFOX_SETTINGS | {"browser.download.dir": str(downloads)}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in settings.items()]
    (folder / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    log = folder / "log.txt"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"ws://127\.0\.0\.1:\d+", log.read_text("utf-8")), "Firefox")[0]
            yield FirefoxSession(address, downloads)
        finally:
            process.terminate()


class FirefoxPhone(PhonePage):
    def __init__(self, session):
        self._session = session
        self._call = session.call
        self._user = self._call("browser.createUserContext")["userContext"]
        self._tab = self._call("browsingContext.create", type="window", userContext=self._user)["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport=SIZE)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        source = f"JSON.stringify(({expression}) ?? null)"
        reply = self._call("script.evaluate", expression=source, target={"context": self._tab}, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def touch(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def keys(self, words):
        self._perform("key", [{"type": kind, "value": letter} for letter in words for kind in ("keyDown", "keyUp")])

    def download(self, selector, folder):
        self.tap(selector)
        downloads = self._session.downloads
        file = eventually(lambda: next((one for one in downloads.glob("*.html") if one.stat().st_size), None), "a file")
        return file.replace(folder / file.name)

    def screenshot(self, path):
        path.write_bytes(b64decode(self._call("browsingContext.captureScreenshot", context=self._tab)["data"]))

    def close(self):
        self._call("browser.removeUserContext", userContext=self._user)

    def _perform(self, device, actions):
        self._call(
            "input.performActions", context=self._tab, actions=[{"type": device, "id": device, "actions": actions}]
        )

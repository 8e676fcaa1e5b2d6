"""Real JupyterLab in real Chromium: one server and one browser for the whole run."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

import nbformat
import pytest

PATIENCE = 90
"""Seconds. Only a failing test waits this long."""
RELOADS = 3
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def unavailable(reason):
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def chromium():
    """A Playwright browser."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        unavailable("the browser tests need Chromium on the PATH")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        unavailable("the browser tests need playwright")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def expect(chromium):
    """Playwright's `expect`. As a fixture, its absence skips or fails a test just as Chromium's does."""
    from playwright.sync_api import expect

    return expect


@pytest.fixture(scope="session")
def lab_server(chromium, tmp_path_factory):
    with serving([sys.executable, "-m", "jupyterlab"], tmp_path_factory) as server:
        yield server


@contextmanager
def serving(program, tmp_path_factory, **variables):
    """The address, token and folder of a JupyterLab that shares no settings with the user's."""
    home, folder, token = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("lab"), secrets.token_hex()
    for name, values in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    places = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "IPYTHONDIR",
    )
    env = {**os.environ, **variables, **{name: str(home / name) for name in places}}
    env |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "JUPYTER_TOKEN": token}
    command = [*program, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += [
        "--ServerApp.port_retries=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    address, log = f"http://127.0.0.1:{port}", home / "log.txt"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output) as server,
    ):
        try:
            wait_for(address, server, log)
            yield address, token, folder
        finally:
            server.terminate()


def wait_for(address, server, log):
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"{address}/api", timeout=PATIENCE).close()
        except OSError:
            time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")


class Lab:
    """`page` is the Playwright page, 1280 by 720, and `folder` is where the notebook runs."""

    def __init__(self, page, address, token, folder):
        self.page, self.folder = page, folder
        self._address, self._token = address, token
        self.received = []
        """Every message that the kernel has sent to the page."""
        page.set_default_timeout(PATIENCE * 1000)
        page.on("websocket", lambda channel: channel.on("framereceived", self._receive))

    def _receive(self, frame):
        self.received.append(frame if isinstance(frame, str) else frame.decode(errors="replace"))

    def open(self, name):
        """Open a notebook of the folder, in a workspace of its own, and wait for its kernel."""
        self.page.goto(f"{self._address}/lab/workspaces/{name.removesuffix('.ipynb')}/tree/{name}?token={self._token}")
        self._settle()
        return self.page

    def run(self, *cells):
        """Open a fresh notebook of these cells beside the file browser, and run them all. An error fails the test."""
        self.name = name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / name)
        self.open(name)
        self.command("notebook:run-all-cells")
        errors = self.page.locator(".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.stderr']")
        assert not [text for text in errors.all_inner_texts() if "Traceback" in text]
        return self.page

    def rerun(self, cell):
        """Run this in place of the first cell."""
        first = "jupyterapp.shell.currentWidget.content.widgets[0]"
        self.page.evaluate(f"(source) => {first}.model.sharedModel.setSource(source)", cell)
        self.command("notebook:run-all-cells")

    def run_cell(self, at):
        """Choose and run it in one go, or a widget that has the focus might repaint and make its own cell active."""
        choose = "jupyterapp.shell.currentWidget.content.activeCellIndex = at"
        self.page.evaluate(f"async (at) => {{ {choose}; await jupyterapp.commands.execute('notebook:run-cell') }}", at)

    def _settle(self):
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def reload(self):
        self.command("docmanager:save")
        # JupyterLab waits only a few seconds for the kernel's widgets, which a busy machine can miss.
        for _ in range(RELOADS):
            self.page.reload()
            self._settle()
            widget, lost = self.page.locator(".tk-panel"), self.page.get_by_text("model not found")
            widget.or_(lost).first.wait_for()
            if widget.count():
                return
        pytest.fail("JupyterLab did not find its widgets again after a reload")

    def theme(self, name):
        """Switch to "light" or "dark"."""
        title = f"JupyterLab {name.title()}"
        self.command("apputils:change-theme", theme=title)
        self.page.wait_for_selector(f"body[data-jp-theme-name='{title}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def screenshot(self, path, selector=None):
        """The window, or the first element that matches."""
        (self.page.locator(selector).first if selector else self.page).screenshot(path=path)

    def close(self):
        self.page.evaluate(f"async () => {{ await {KERNEL}?.shutdown() }}")
        self.page.context.close()


@pytest.fixture
def lab(chromium, lab_server):
    lab = Lab(chromium.new_context(viewport={"width": 1280, "height": 720}).new_page(), *lab_server)
    yield lab
    lab.close()

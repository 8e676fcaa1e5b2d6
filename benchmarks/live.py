"""Real JupyterLab in real Chromium, borrowed from the browser tests."""

import runpy
from contextlib import contextmanager
from inspect import unwrap
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import SimpleNamespace

HARNESS = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "browser" / "conftest.py"))


@contextmanager
def labs():
    """A function that opens a fresh page on one server."""
    chromium, lab_server = (contextmanager(unwrap(HARNESS[name])) for name in ("chromium", "lab_server"))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folders = SimpleNamespace(mktemp=lambda name: Path(mkdtemp(dir=scratch)))
        with chromium() as browser, lab_server(browser, folders) as server:
            size = {"width": 1280, "height": 720}
            yield lambda: HARNESS["Lab"](browser.new_context(viewport=size).new_page(), *server)

"""How long each notebook takes to run, and how long the tour's first table takes to show after Run All.

`python benchmarks/notebooks.py [NAME ...] [--repeats N]`. The second figure needs Chromium.
"""

import os
import runpy
import shutil
from argparse import ArgumentParser
from contextlib import contextmanager
from inspect import unwrap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter
from types import SimpleNamespace

import nbformat
from nbclient import NotebookClient

from tablekit.course import NOTEBOOKS

HARNESS = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "browser" / "conftest.py"))
TOUR = NOTEBOOKS / "students" / "00-tour.ipynb"
LIVE_TABLE = ".tk-panel .tk-table"
"""The saved picture of a table is in no panel."""


def run_time(path, folder):
    """Seconds from starting a fresh kernel to the end of the last cell."""
    options = {"resources": {"metadata": {"path": folder}}, "extra_arguments": ["--log-level=ERROR"]}
    client, start = NotebookClient(nbformat.read(path, 4), **options), perf_counter()
    client.execute()
    return perf_counter() - start


def first_tables(repeats, scratch):
    """Seconds from Run All to the live table, each time with a fresh page and an idle, fresh kernel."""
    chromium, lab_server = (contextmanager(unwrap(HARNESS[name])) for name in ("chromium", "lab_server"))
    folders = SimpleNamespace(mktemp=lambda name: Path(mkdtemp(dir=scratch)))
    with chromium() as browser, lab_server(browser, folders) as (address, token, folder):
        for repeat in range(repeats):
            shutil.copy(TOUR, folder / f"tour{repeat}.ipynb")
            page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
            lab = HARNESS["Lab"](page, address, token, folder)
            page.goto(f"{address}/lab/workspaces/tour{repeat}/tree/tour{repeat}.ipynb?token={token}")
            page.wait_for_function(f"{HARNESS['KERNEL']}?.status === 'idle'")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
            start = perf_counter()
            page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
            page.wait_for_selector(LIVE_TABLE)
            yield perf_counter() - start
            lab.close()


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the start of a notebook's name; default: all")
    parser.add_argument("--repeats", type=int, default=3, help="how often to open the tour; 0 for never")
    args = parser.parse_args()
    os.environ["TABLEKIT_PROGRESS"] = "0"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            if path.name.startswith(tuple(args.names) or ""):
                print(f"{path.stem:24} {run_time(path, scratch):5.1f} s", flush=True)
        if args.repeats > 0:
            times = list(first_tables(args.repeats, scratch))
            print(f"Run All to the first table: median {median(times):.1f} s, worst {max(times):.1f} s of {len(times)}")


if __name__ == "__main__":
    main()

"""How long each notebook takes to run, and how long the tour's first table takes to show after Run All.

`python benchmarks/notebooks.py [NAME ...] [--repeats N]`. The second figure needs Chromium.
"""

import os
import shutil
from argparse import ArgumentParser
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
from live import labs
from nbclient import NotebookClient

from tablekit.course import NOTEBOOKS

TOUR = NOTEBOOKS / "students" / "00-tour.ipynb"
LIVE_TABLE = ".tk-panel .tk-table"
"""The saved picture of a table is in no panel."""


def run_time(path, folder):
    """Seconds from starting a fresh kernel to the end of the last cell."""
    options = {"resources": {"metadata": {"path": folder}}, "extra_arguments": ["--log-level=ERROR"]}
    client, start = NotebookClient(nbformat.read(path, 4), **options), perf_counter()
    client.execute()
    return perf_counter() - start


def first_tables(repeats):
    """Seconds from Run All to the live table, each time with a fresh page and an idle, fresh kernel."""
    with labs() as new_lab:
        for repeat in range(repeats):
            lab, name = new_lab(), f"tour{repeat}.ipynb"
            shutil.copy(TOUR, lab.folder / name)
            page = lab.open(name)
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
            times = list(first_tables(args.repeats))
            print(f"Run All to the first table: median {median(times):.1f} s, worst {max(times):.1f} s of {len(times)}")


if __name__ == "__main__":
    main()

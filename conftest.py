"""Settings for every test, and for nbval's strict run of the notebooks."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest

import tablekit as tk

os.environ["TABLEKIT_PROGRESS"] = "0"
FIGURE = "application/vnd.plotly.v1+json"


@pytest.fixture(autouse=True)
def _docstring_examples(request):
    """An example in a docstring has `tk`, and runs in a folder of its own that holds the replays."""
    if isinstance(request.node, pytest.DoctestItem):
        folder = request.getfixturevalue("tmp_path")
        shutil.copytree(Path(__file__).parent / "replays", folder / "replays")
        request.getfixturevalue("monkeypatch").chdir(folder)
        request.getfixturevalue("doctest_namespace")["tk"] = tk


def pytest_configure(config):
    if getattr(config.option, "nbval", False):
        config.option.nbval_current_env = True
        config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")


def pytest_itemcollected(item):
    # Plotly's JSON and HTML differ between its versions, so the notebooks assert on a figure's numbers instead.
    outputs = item.cell.outputs if hasattr(item, "cell") else ()
    if any(FIGURE in output.get("data", ()) for output in outputs):
        skipped = (*item.parent.skip_compare, FIGURE, "text/html")
        item.compare_outputs = partial(item.compare_outputs, skip_compare=skipped)

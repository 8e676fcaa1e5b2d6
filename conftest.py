"""Settings for every test, and for nbval's strict run of the notebooks."""

import os
import shutil
from pathlib import Path

import pytest

import tablekit as tk

os.environ["TABLEKIT_PROGRESS"] = "0"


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


def pytest_collectstart(collector):
    # Plotly's JSON differs between its versions, so the notebooks assert on the numbers instead.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("application/vnd.plotly.v1+json",)

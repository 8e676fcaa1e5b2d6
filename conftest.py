"""Settings for every test, and for nbval's strict run of the notebooks."""

import os
from pathlib import Path

os.environ["TABLEKIT_PROGRESS"] = "0"


def pytest_configure(config):
    if getattr(config.option, "nbval", False):
        config.option.nbval_current_env = True
        config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")


def pytest_collectstart(collector):
    # Plotly's JSON differs between its versions, so the notebooks assert on the numbers instead.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("application/vnd.plotly.v1+json",)

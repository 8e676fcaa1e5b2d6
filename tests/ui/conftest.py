import pytest
from viewing import settle

import tablekit as tk


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """`tk.watch` in an empty folder. Each viewer is closed afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tablekit.ui.viewer.controller.AHEAD", 0)
    monkeypatch.setattr("tablekit.analysis.review.reviews.WORK", 3000)
    made = []

    def watching(*arguments, **options):
        made.append(tk.watch(*arguments, **options))
        return made[-1]

    yield watching
    for viewer in made:
        viewer.close()
        settle(viewer)

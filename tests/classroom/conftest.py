import pytest
from classes import KUHN

import tablekit as tk
from tablekit.ui.classroom.room import Room


@pytest.fixture
def rooms(tmp_path):
    """Makes rooms that have no server."""
    made = []

    def make(game=KUHN, bot=None):
        made.append(Room(game, lambda game: bot or tk.bot("random"), tmp_path, seed=1))
        made[-1].url = "http://127.0.0.1:1/"
        return made[-1]

    yield make
    for room in made:
        room.close()


@pytest.fixture
def host(tmp_path):
    """`tk.host`, on this computer alone."""
    made = []

    def make(game=KUHN, **options):
        made.append(tk.host(game, **{"ip": "127.0.0.1", "port": 0, "folder": tmp_path, "seed": 1, **options}))
        return made[-1]

    yield make
    for one in made:
        one.close()

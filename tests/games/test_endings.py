from pathlib import Path

import pytest
from playouts import playout

import tablekit as tk

REPLAYS = Path(__file__).parents[2] / "replays"
ENDINGS = {
    "embalming": {"alien", "infected", "criminal", "students", "homecoming", "annihilation"},
    "jinrou": {"finished", "unfinished", "unrested", "temp", "karoshi", "temp and karoshi", "romance", "lazy romance"},
    "baba": {"last in"},
}


@pytest.mark.parametrize("name", ENDINGS)
def test_the_replays_show_every_ending(name):
    shown = set()
    for replay in map(tk.read, REPLAYS.glob(f"{name}-*.replay")):
        ends = [node for node in replay.root.walk() if node.turn is None]
        results = [(node.state if replay.chair is None else node.view(replay.chair_seat)).result for node in ends]
        shown |= {result.ending for result in results if result}
    assert shown == ENDINGS[name]
    assert {playout(tk.game(name), seed)[-1].result.ending for seed in range(100)} <= shown

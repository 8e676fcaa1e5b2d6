import gc
from threading import Event

import ipywidgets
import pytest

import tablekit as tk
from tablekit._util import progress

KUHN = tk.game("kuhn")
DEALT = KUHN.deal({0: ["k"], 1: ["q"]})


def send(table, **event):
    table.surface.receive({"step": table.hot_seat.step, **event})
    table.hot_seat.wait()


def test_the_end_opens_as_a_replay_and_names_stay_text():
    table = tk.play(DEALT, lambda view: "call", names=["<img>", "Bot"], autosave=False)
    send(table, move="bet")
    assert "&lt;img&gt; wins." in table.surface.value
    assert "<img>" not in table.surface.value
    send(table, click="replay")
    send(table, click="replay")
    assert [type(child) for child in table.children[2:]] == [type(tk.watch(table.replay))]
    send(table, click="again")
    assert len(table.children) == 2


def test_the_saved_copy_is_a_spectators_and_a_stale_click_is_dropped_quietly():
    table = tk.play(DEALT, lambda view: "bet", autosave=False)
    assert "King" in table.surface.value
    assert "King" not in table._repr_mimebundle_()["text/html"]
    for move in "check", "call":
        send(table, move=move, step=0)
    assert table.replay.moves[1:] == ["check", "bet"]
    assert not table.children[0].value


def test_bots_alone_have_played_when_the_call_returns():
    assert tk.play(KUHN, "random", people=[], autosave=False).replay.states()[-1].result


def test_closing_frees_every_widget_and_stops_the_bots():
    started, steps = Event(), []

    def endless(view):
        for step in progress.tracked(range(10**9), "thinking"):
            steps.append(step)
            started.set()

    def alive():
        gc.collect()
        return {id(one) for one in gc.get_objects() if issubclass(type(one), ipywidgets.Widget) and one.comm}

    before = alive()
    table = tk.play(DEALT, endless, autosave=False)
    table.surface.receive({"move": "bet", "step": 0})
    started.wait()
    table.close()
    table.hot_seat.wait()
    assert len(steps) < 10**9
    assert alive() <= before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": "gredy"}, "did you mean 'greedy'"),
        ({"bots": {0: "random"}, "people": [0]}, "has a bot too"),
        ({"bots": "greedy"}, "no greedy bot"),
        ({"people": 2}, "list of seats"),
        ({"people": [7]}, "no seat 7"),
        ({"names": ["a", "a"]}, "two players"),
        ({"autosave": "."}, "file's name"),
        ({"model": "trained"}, "model is .even."),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        tk.play(KUHN, **options)

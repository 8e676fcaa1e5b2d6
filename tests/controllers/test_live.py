import json
import threading
from random import Random

import pytest

import tablekit as tk
from tablekit.controllers import jobs
from tablekit.controllers.live import LiveGame, Stale
from tablekit.controllers.screens import Screen
from tablekit.drawing import painter

DEALT = tk.game("kuhn").deal({0: ["k"], 1: ["q"]})
NAMES = ["Aki", "Ben", "Cho", "Dan", "Eri"]


def begun(start, bots=(), **options):
    live = LiveGame(start, dict(bots), NAMES[: start.game.players], 0, **options)
    live.play_on()
    live.jobs.wait()
    return live


def test_each_seat_has_its_own_frame_and_a_resent_move_is_refused():
    live = begun(DEALT)
    assert [live.frame(seat)["mood"] for seat in (0, 1, None)] == ["turn", "wait", "wait"]
    assert "King" not in json.dumps([live.frame(1), live.frame(None)])
    with pytest.raises(Stale):
        live.move(1, "bet", 0)
    with pytest.raises(tk.IllegalMove):
        live.move(0, "fold", 0)
    live.move(0, "check", 0)
    live.move(1, "bet", 0)
    with pytest.raises(Stale):
        live.move(0, "call", 0)
    live.move(0, "call", live.frame(0)["step"])
    assert live.state.winners == (0,)


def test_a_move_counts_only_once_the_hook_has_taken_it():
    journal = []
    live = begun(DEALT.game.start(), on_move=lambda *entry: journal.append(entry))
    live.move(0, "check", 0)
    assert begun(DEALT.game.start(), made=journal).frame(1) == live.frame(1)
    live.on_move = lambda seat, move: open("/no/such/folder/journal")  # noqa: SIM115
    with pytest.raises(OSError):
        live.move(1, "bet", 0)
    assert live.waiting == [1]


def test_a_seat_goes_to_a_bot_and_back_and_no_bot_thinks_inside_a_move():
    thinking, answer = threading.Event(), threading.Event()

    def slow(view):
        thinking.set()
        answer.wait()
        return "fold"

    live = begun(DEALT, {1: slow})
    live.move(0, "bet", 0)
    thinking.wait()
    live.seat_bot(1, None)
    answer.set()
    live.jobs.wait()
    assert live.waiting == [1]
    live.seat_bot(1, slow)
    live.jobs.wait()
    assert live.state.history[-1] == "fold"


def test_many_tables_share_a_few_threads():
    answer = threading.Event()
    tables = [LiveGame(DEALT, {0: lambda view: answer.wait() and "bet"}, NAMES[:2], 0) for _ in range(60)]
    before = threading.active_count()
    for live in tables:
        live.play_on()
    threads = threading.active_count() - before
    answer.set()
    for live in tables:
        live.jobs.wait()
    assert threads <= jobs.MOST_THREADS and all(live.waiting == [1] for live in tables)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_twin_deals_send_a_seat_the_same(name):
    """The twin is another world that the seat can't tell from this one."""
    game, rng = tk.game(name), Random(1)
    state = game.start()
    while len(state.history) < 14 or state.turn != 0:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    twin = next(world for world in tk.belief(state.view(0), samples=200).worlds(20) if world != state)
    pages = []
    for world in state, twin:
        made = [
            (before.turn, move)
            for before, move in zip(tk.Replay.from_moves(game, world.history).states(), world.history, strict=False)
        ]
        pages.append(painter.screen(Screen(begun(game.start(), made=made), 0).frame()))
    assert pages[0] == pages[1]

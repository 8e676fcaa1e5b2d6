from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.display import painter
from tablekit.display.tabletop import table_of
from tablekit.ui.live import LiveGame
from tablekit.ui.screens import Screen

NAMES = ["Aki", "Ben", "Cho", "Dan", "Eri"]


def flights(state, seat="all"):
    if seat == "all":
        return table_of(state, NAMES).flights
    return table_of(state.view(seat), NAMES, before=state.before.view(seat)).flights


def test_a_card_travels_face_up_only_for_those_who_know_it():
    state = tk.game("embalming").deal({0: ["president", "lady"]}).after("suspect p2 lady")
    assert flights(state) == (("hand:p0/lady", "suspicion:p2#1"),)
    assert flights(state, 0) == flights(state)
    assert flights(state, 1) == (("hand:p0/?", "suspicion:p2#1"),)


def test_an_exchange_of_unseen_cards_is_drawn_though_no_hand_changes_size():
    state = tk.game("embalming").deal({0: ["president", "class", "lady"], 1: ["alien"]})
    state = state.after("play class").after("pick p1").after("give lady").after("give alien")
    assert set(flights(state, 2)) == {("hand:p0/?", "hand:p1/?"), ("hand:p1/?", "hand:p0/?")}


def test_a_drawn_card_that_pairs_goes_by_way_of_the_hand():
    game = tk.game("baba", items_each=0)
    state = next(it for it in playout(game, 0)[3:] if len(it.cards("discards")) > len(it.before.cards("discards")))
    source, target = state.step.zones
    for seat in "all", None, *game.seats:
        ways = [tuple(spot.partition("/")[0] for spot in flight) for flight in flights(state, seat)]
        assert ways == [(source, target), (target, "discards")]


def sent(game, history, seat):
    """All that the seat's screen is sent over a game, with every other seat played by a bot."""
    states = tk.Replay.from_moves(game, history).states()
    made = [(state.turn, move) for state, move in zip(states, history, strict=False)]
    bots = dict.fromkeys(set(game.seats) - {seat}, tk.bot("random"))
    frames = [
        Screen(LiveGame(game.start(), bots, NAMES[: game.players], 0, made=made[:at]), seat).frame()
        for at in range(1, len(made) + 1, 1 + len(made) // 6)
    ]
    views = [state.view(seat) for state in states]
    tables = [table_of(view, NAMES, before=before) for before, view in zip(views, views[1:], strict=False)]
    return frames, [painter.screen(frame) for frame in frames], tables, [painter.table(top) for top in tables]


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon", "cluedo", "kuhn"])
def test_twin_games_send_a_seat_the_same_frames_and_the_same_motions(name):
    """The twins differ in the deal and in secret moves, and the seat can't tell them apart."""
    game = tk.game(name)
    rng = Random(1)
    state = game.start()
    for _ in range(2 if name == "kuhn" else 18):
        moves = () if state.turn == tk.CHANCE else [move for move in state.moves() if "accuse" not in move]
        state = state.after(rng.choice(moves) if moves else state.roll(rng))
    twins = [world for world in tk.belief(state.view(1), samples=200).worlds(20) if world != state]
    original = sent(game, state.history, 1)
    assert any(top.flights for top in original[2])
    assert twins
    for twin in twins[:2]:
        assert sent(game, twin.history, 1) == original

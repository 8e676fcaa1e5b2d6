import re
from html import unescape
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.drawing.picker import CLEAR, Picker
from tablekit.drawing.table import table_html


def clickable(view, picker):
    page = table_html(view, offered=picker.offered, chosen=picker.chosen, styled=False) + picker.html()
    return {unescape(spot) for spot in re.findall(r'data-click="([^"]*)"', page)}


def reachable(view, moves):
    """Every move that some run of clicks gives."""
    found, waiting, picker = set(), [()], Picker(view, moves)
    while waiting:
        clicks = waiting.pop()
        picker.click(CLEAR)
        if clicks and (move := [picker.click(spot) for spot in clicks][-1]):
            found.add(move)
        else:
            waiting += [(*clicks, part.spot) for part in picker._next()]
    return found


def picks(view, moves, *spots):
    picker = Picker(view, moves)
    return [picker.click(spot) for spot in spots]


@pytest.mark.parametrize("name", tk.list_games())
def test_clicks_reach_exactly_the_moves_on_offer(name):
    for state in playout(tk.game(name), 1)[:30]:
        if state.turn not in (None, tk.CHANCE):
            assert reachable(state.view(state.turn), state.moves()) == set(state.moves())
        if state.turn is not None:
            view = state.view(1)
            assert reachable(view, view.expected()) == set(view.expected())


@pytest.mark.parametrize("name", tk.list_games())
def test_whatever_is_offered_is_on_the_page(name):
    rng = Random(0)
    for state in playout(tk.game(name), 2)[:40]:
        if state.turn not in (None, tk.CHANCE):
            for view in state.view(state.turn), state.view(None):
                picker, move = Picker(view, view.expected()), None
                while move is None:
                    spots = [part.spot for part in picker._next()]
                    assert spots and set(spots) <= clickable(view, picker)
                    move = picker.click(rng.choice(spots))


def test_a_card_and_a_seat_in_either_order():
    state = tk.game("embalming").deal({0: ["president", "lady"]})
    view, moves = state.view(0), state.moves()
    assert picks(view, moves, "hand:p0/lady", "p2") == picks(view, moves, "p2", "hand:p0/lady")
    assert picks(view, moves, "hand:p0/lady", "p2") == [None, "suspect p2 lady"]
    assert picks(view, moves, "hand:p0/lady", "verb:embalm") == [None, "embalm lady"]
    assert picks(view, moves, "p2", "p2", "nonsense", "verb:play", "hand:p0/lady")[-1] == "play lady"
    assert picks(state.view(1), state.view(1).expected(), "p2") == ["suspect p2 ?"]


def test_a_number_is_a_place_in_its_row():
    state = tk.game("embalming").deal({0: ["president"], 1: ["accomplice"]}).after("suspect p2 president")
    state = state.after("play accomplice")
    assert picks(state.view(1), state.moves(), "suspicion:p2#1", "p0") == [None, "shift p2 1 p0"]


def test_order_and_prefixes_are_told_apart():
    view = tk.game("embalming").deal().view(0)
    swaps = ["swap p1 p2", "swap p2 p1"]
    assert picks(view, swaps, "p2", "p1") == [None, "swap p2 p1"]
    for moves in swaps, ["bet", "bet 2", "bet 2 3", "fold"], ["go p1 p2 p3", "go p3 p2 p1"]:
        assert reachable(view, moves) == set(moves)


def test_names_stay_text():
    state = tk.game("embalming").deal({0: ["president"]})
    picker = Picker(state.view(0), state.moves())
    picker.click("p1")
    assert "&lt;img&gt;" in picker.html(["a", "<img>", "c", "d"])

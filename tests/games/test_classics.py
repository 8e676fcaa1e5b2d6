from collections import Counter
from fractions import Fraction

import pytest

import tablekit as tk


def tree(state, p=Fraction(1)):
    """Each state that can follow, with its probability under uniform play."""
    yield state, p
    if state.turn is not None:
        moves = () if state.turn == tk.CHANCE else state.moves()
        for move, q in [(move, Fraction(1, len(moves))) for move in moves] or state.chances():
            yield from tree(state.after(move), p * q)


@pytest.mark.parametrize(("name", "players", "sets"), [("kuhn", 2, 12), ("kuhn", 3, 48), ("leduc", 2, 288)])
def test_poker_has_its_known_information_sets_and_is_zero_sum(name, players, sets):
    states = [state for state, _ in tree(tk.game(name, players=players).start())]
    assert len({state.view(state.turn) for state in states if state.turn not in (None, tk.CHANCE)}) == sets
    assert all(sum(state.payoffs) == 0 for state in states)


@pytest.mark.parametrize(
    ("name", "moves", "payoffs"),
    [
        ("kuhn", "deal j / k, check, check", (-1, 1)),
        ("kuhn", "deal j / k, bet, fold", (1, -1)),
        ("kuhn", "deal q / j, check, bet, call", (2, -2)),
        ("leduc", "deal j / k, bet, raise, call, card j, check, bet, raise, call", (13, -13)),
        ("leduc", "deal j / k, check, check, card q, bet, raise, fold", (-5, 5)),
        ("leduc", "deal q / q, bet, call, card k, check, check", (0, 0)),
    ],
)
def test_poker_pays_as_its_rules_say(name, moves, payoffs):
    assert tk.game(name).reach(moves.split(", ")).payoffs == payoffs


def test_a_folded_card_stays_secret():
    game = tk.game("kuhn")
    assert game.reach(["deal q / j", "bet", "fold"]).view(0) == game.reach(["deal q / k", "bet", "fold"]).view(0)


def test_switching_doors_wins_two_times_in_three():
    won, tried = Counter(), Counter()
    for state, p in tree(tk.game("monty-hall").start()):
        if state.result:
            tried[state.history[-1]] += p
            won[state.history[-1]] += p * state.payoffs[0]
    assert {move: won[move] / tried[move] for move in won} == {"stay": Fraction(1, 3), "switch": Fraction(2, 3)}


def test_the_host_knows_where_the_car_is_and_never_shows_it():
    state = tk.game("monty-hall").deal({"door:2": ["car"]}).after("pick 1")
    assert (state.view(1).cards("door:2"), state.view(0).cards("door:2")) == (("car",), ("?",))
    with pytest.raises(tk.IllegalMove, match="never shows the car"):
        state.after("open 2")


def test_the_muddy_childrens_worlds_shrink_with_each_silence():
    game = tk.game("muddy-children")
    worlds = Counter(state.view(None) for state, _ in tree(game.start()))
    moves = ["card muddy"] * 3 + ["father speaks"] + ["wait"] * 6 + ["step"] * 3
    assert [worlds[game.reach(moves[:n]).view(None)] for n in (3, 4, 7, 10)] == [8, 7, 4, 1]
    assert game.reach(moves).winners == (0, 1, 2)
    assert game.deal(dict.fromkeys(range(3), ["muddy"])) == game.reach(moves[:4])


@pytest.mark.parametrize("children", [2, 3, 4])
def test_a_child_steps_forward_exactly_when_it_knows(children):
    states = [state for state, _ in tree(tk.game("muddy-children", players=children).start())]
    deciding = [state for state in states if state.turn not in (None, tk.CHANCE)]
    in_doubt = {state.view(state.turn) for state in deciding if state.cards(f"forehead:p{state.turn}") == ("clean",)}
    for state in deciding:
        assert state.moves() == (("wait",) if state.view(state.turn) in in_doubt else ("step",))

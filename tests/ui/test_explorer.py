import re
from random import Random

import pytest
from playouts import playout

import tablekit as tk


def click(explorer, spot):
    explorer._surface.receive({"click": spot})
    assert not explorer._notice.text


def spots(explorer, look='tk-node[^"]*'):
    return re.findall(rf'class="{look}" data-click="([^"]*)"', explorer._surface.value)


def lit(explorer):
    shown = spots(explorer, "tk-node tk-lit")
    return {branch.state for branch, spot in explorer._spots.items() if spot in shown}


def test_each_node_of_kuhn_lights_exactly_its_set():
    game = tk.game("kuhn")
    explorer, states = tk.explore(game, seat=1), [state for _, state in tk.state_graph(game).nodes(data="state")]
    assert len(spots(explorer)) == len(states)
    for spot in spots(explorer):
        click(explorer, spot)
        assert lit(explorer) == {state for state in states if state.view(1) == explorer.state.view(1)}
    assert "whole set" in repr(explorer)


def test_the_rest_of_a_small_set_is_found_outside_the_subtree():
    state = tk.game("leduc").deal(seed=1)
    explorer = tk.explore(state)
    assert lit(explorer) == {state} and "whole set" not in repr(explorer)
    click(explorer, "find")
    assert len(lit(explorer)) == 3 and "whole set" in repr(explorer)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_the_middle_of_a_full_size_game(name):
    state = next(state for state in playout(tk.game(name), 0)[8:] if state.turn != tk.CHANCE)
    explorer = tk.explore(state)
    assert explorer.state == state and len(spots(explorer)) < 200
    click(explorer, "find")
    assert len(lit(explorer)) > 1 and {world.view(state.turn) for world in lit(explorer)} == {state.view(state.turn)}
    assert "samples" in repr(explorer) and "(sample)" in explorer._surface.value


def test_chance_is_sampled_on_request_and_folds_away():
    explorer = tk.explore(tk.game("embalming"))
    assert explorer._surface.value.count("(sample)") == 4
    click(explorer, "grow")
    gone = spots(explorer)[-1]
    assert explorer._surface.value.count("(sample)") == 8
    click(explorer, "fold")
    click(explorer, gone)
    assert len(spots(explorer)) == 1 and explorer.state.history == ()


@pytest.mark.parametrize("name", ["monty-hall", "muddy-children", "leduc"])
def test_any_run_of_clicks_works(name):
    explorer, rng = tk.explore(tk.game(name)), Random(0)
    for _ in range(30):
        click(explorer, rng.choice(spots(explorer, rng.choice(['tk-node[^"]*', 'tk-key[^"]*']))))


def test_a_view_is_explored_in_a_sampled_history():
    view = tk.game("kuhn").deal().view(1)
    explorer = tk.explore(view)
    assert explorer.state.view(1) == view and "real cards are not known" in explorer._surface.value


def test_it_reads_without_a_kernel():
    first, second = (tk.explore(tk.game("kuhn").deal(), names=["<img>", "b"])._repr_mimebundle_() for _ in range(2))
    assert (first["text/plain"], first["text/html"]) == (second["text/plain"], second["text/html"])
    assert "<svg" in first["text/html"] and "<img>" not in first["text/html"]

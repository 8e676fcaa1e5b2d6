"""The game as one seat sees it, against the whole tree grouped by that seat's views."""

from collections import defaultdict
from fractions import Fraction
from random import Random

import networkx as nx
import pytest
from playouts import playout
from random_games import RandomGame
from random_trees import random_tree

import tablekit as tk
from tablekit.solving import observations

KUHN = tk.game("kuhn")
SEEDS = [*range(5), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(5, 60))]


def brute_force(tree, seat):
    """For each view, the probability of each view that comes next."""
    reach, flows = {0: Fraction(1)}, defaultdict(lambda: defaultdict(Fraction))
    for parent, child, probability in tree.edges(data="probability"):
        reach[child] = reach[parent] * probability
        flows[tree.nodes[parent]["state"].view(seat)][tree.nodes[child]["state"].view(seat)] += reach[child]
    return {view: {after: p / sum(flow.values()) for after, p in flow.items()} for view, flow in flows.items()}


def following(graph, node):
    return {graph.nodes[child]["information_set"]: edge["probability"] for child, edge in graph[node].items()}


def small_random_game(seed):
    game = RandomGame(seed)
    tree = tk.state_graph(game, max_nodes=800)
    return small_random_game(seed + 1000) if tree.graph["cut"] else (game, tree)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_whole_graph_is_the_tree_grouped_by_views(seed):
    game, tree = small_random_game(seed)
    seat = Random(seed).choice([*game.seats, None])
    graph = tk.state_graph(game, seen_by="spectator" if seat is None else seat)
    assert not graph.graph["cut"]
    found = {view: following(graph, node) for node, view in graph.nodes(data="information_set") if graph[node]}
    assert found == brute_force(tree, seat)


@pytest.mark.parametrize("sampling", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_from_a_view_in_the_middle(seed, sampling, monkeypatch):
    """From a sample, each edge is real, and a node that says that it has them all does."""
    if sampling:
        monkeypatch.setattr(observations, "MOST_PLAYED", 0)
    game, tree = small_random_game(seed)
    expected = brute_force(tree, seed % 2)
    offered = {(view, view.moves()) for _, view in tree.nodes(data="information_set") if view}
    for state in playout(game, seed)[:-1]:
        view = state.view(seed % 2)
        if sum(other == view for other, _ in offered) > 1:
            continue  # Some random rules are unsound here: a seat's own moves depend on what it can't see.
        graph = tk.state_graph(view, depth=1, samples=99)
        found = following(graph, 0)
        if not sampling:
            assert found == pytest.approx(expected[view])
        assert found.keys() <= expected[view].keys()
        assert graph.nodes[0]["frontier"] or found.keys() == expected[view].keys()
        for after, p in found.items():
            assert p == pytest.approx(expected[view][after], abs=1e-9 if getattr(p, "exact", True) else 0.3)


def test_a_policy_weighs_the_edges_but_removes_none():
    def honest(view):
        return view.moves()[view.cards(f"hand:p{view.seat}") == ("k",)]

    graph = tk.state_graph(KUHN.reach(["deal j / q"]), seen_by=1, policy=honest)
    assert {edge["move"]: edge["probability"] for edge in graph[0].values()} == {"check": 0.5, "bet": 0.5}
    holding_king = tk.state_graph(KUHN.reach(["deal j / k"]), seen_by=1, policy=honest)
    assert {edge["move"]: edge["probability"] for edge in holding_king[0].values()} == {"check": 1, "bet": 0}
    assert len(holding_king) == len(tk.state_graph(KUHN.reach(["deal j / k"]), seen_by=1))


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_twin_games_and_a_record_from_one_chair_give_the_same_graph(name):
    game = tk.game(name)
    state = playout(game, 2)[10]
    twin = next(world for world in tk.belief(state.view(1), seed=5).worlds(5) if world != state)
    noted = game.start().view(1)
    for step, notes in zip(state.view(1).steps, state.view(1).notes(), strict=True):
        noted = noted.after(step.move, notes)
    first, *others = (tk.state_graph(start, seen_by=1, depth=1, plain=True) for start in (state, twin, noted))
    assert len(first) > 1
    assert [nx.node_link_data(graph) for graph in others] == [nx.node_link_data(first)] * 2


def test_a_full_game_is_cut_near_the_present_unasked():
    state = tk.game("embalming").deal(seed=0)
    graph = tk.state_graph(state, seen_by="Ben", names=["Aki", "Ben", "Chie", "Dan"])
    assert graph.graph["cut"]
    assert 10 < len(graph) < 150
    assert graph.nodes[0]["information_set"] == state.view(1)
    assert not any("state" in node for node in graph.nodes.values())
    for move in state.moves():
        assert state.after(move).view(1).steps[-1].move in {edge["move"] for edge in graph[0].values()}


@pytest.mark.parametrize("seed", range(5))
def test_an_efg_game_gives_the_seats_own_information_sets(seed, tmp_path):
    game = random_tree(seed, tmp_path)
    own = {view for _, view in tk.state_graph(game).nodes(data="information_set") if view and view.seat == 0}
    graph = tk.state_graph(game, seen_by=0)
    assert {view for _, view in graph.nodes(data="information_set") if view} == own
    reach = {0: 1}
    for parent, child, probability in graph.edges(data="probability"):
        reach[child] = reach[parent] * probability
    value = sum(reach[node] * payoffs[0] for node, payoffs in graph.nodes(data="payoffs") if payoffs)
    assert value == tk.expected_payoffs(game)[0]


def test_bad_arguments_are_explained():
    with pytest.raises(ValueError, match="can't be merged"):
        tk.state_graph(KUHN, seen_by=0, merge=True)
    with pytest.raises(ValueError, match="view of p0"):
        tk.state_graph(KUHN.deal().view(0), seen_by=1)
    with pytest.raises(ValueError, match="no player 'Zed'"):
        tk.state_graph(KUHN, seen_by="Zed")

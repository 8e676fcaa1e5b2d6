import json
from collections import Counter
from fractions import Fraction

import networkx as nx
import pytest
from endings import Endless, Ruin, baba_ending

import tablekit as tk

KUHN = tk.game("kuhn")


def test_kuhn_tree_has_the_textbook_shape():
    tree = tk.state_graph(KUHN)
    assert type(tree) is nx.DiGraph
    assert nx.is_arborescence(tree)
    assert not tree.graph["cut"]
    assert Counter(turn for _, turn in tree.nodes(data="turn")) == {tk.CHANCE: 1, 0: 12, 1: 12, None: 30}
    sets = Counter(view for _, view in tree.nodes(data="information_set") if view)
    assert list(sets.values()) == [2] * 12


def test_edges_carry_the_moves_between_their_states():
    tree = tk.state_graph(KUHN)
    for node, here in tree.nodes(data=True):
        edges = tree[node]
        assert here["payoffs"] == here["state"].payoffs
        assert here["depth"] == len(here["state"].history)
        assert sum(edge["probability"] for edge in edges.values()) == (here["turn"] is not None)
        assert all(here["state"].after(edge["move"]) == tree.nodes[child]["state"] for child, edge in edges.items())


def test_a_policy_sets_the_probabilities_of_its_seat():
    tree = tk.state_graph(KUHN.deal(), policy={0: lambda view: view.moves()[1]})
    assert [edge["probability"] for edge in tree[0].values()] == [0, 1]
    assert [edge["probability"] for edge in tree[1].values()] == [Fraction(1, 2)] * 2
    assert "uniform play by p1" in tree.graph["model"]


def test_merged_baba_has_cycles():
    graph = tk.state_graph(baba_ending(), merge=True)
    assert not nx.is_directed_acyclic_graph(graph)
    assert not graph.graph["cut"]
    assert len({state.position for _, state in graph.nodes(data="state")}) == len(graph)


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("limits", [{"depth": 0}, {"depth": 2}, *({"max_nodes": n} for n in (1, 4, 20, 54, 55, 99))])
def test_the_frontier_is_exactly_where_moves_are_missing(limits, merge):
    graph = tk.state_graph(KUHN, merge=merge, **limits)
    for node, here in graph.nodes(data=True):
        moves = 6 if node == 0 else len(here["state"].moves())
        assert here["frontier"] == (graph.out_degree(node) < moves)
    assert graph.graph["cut"] == any(flag for _, flag in graph.nodes(data="frontier")) == ("cut" in str(graph))
    assert len(graph) <= limits.get("max_nodes", 19)


def test_sampled_chance_is_labelled_and_has_no_probability():
    game = tk.game("embalming")
    graph = tk.state_graph(game, depth=1, samples=3)
    assert [(edge["sampled"], edge["probability"]) for edge in graph[0].values()] == [(True, None)] * 3
    assert graph.nodes[0]["frontier"]
    assert list(graph.edges(data="move")) == list(tk.state_graph(game, depth=1, samples=3).edges(data="move"))
    assert not tk.state_graph(KUHN, samples=6).graph["cut"]


@pytest.mark.parametrize(
    ("name", "merge"), [("embalming", True), ("baba", False), pytest.param("jinrou", False, marks=pytest.mark.slow)]
)
def test_a_whole_full_size_game_is_answered_with_what_to_do(name, merge):
    with pytest.raises(tk.OutOfReach, match="max_nodes=1000"):
        tk.state_graph(tk.game(name), merge=merge)


def test_an_infinite_tree_is_refused_unless_it_is_cut():
    with pytest.raises(tk.OutOfReach, match="infinite.*merge=True"):
        tk.state_graph(baba_ending())
    with pytest.raises(tk.OutOfReach, match="2,000 steps"):
        tk.state_graph(Endless())
    assert tk.state_graph(Ruin(), depth=10).graph["cut"]


@pytest.mark.parametrize("bad", [{"depth": -1}, {"depth": 1.5}, {"max_nodes": 0}, {"samples": True}, {"policy": "x"}])
def test_bad_options_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        tk.state_graph(KUHN, **bad)


@pytest.mark.parametrize("options", [{}, {"merge": True}, {"seen_by": 0}, {"samples": 2}], ids=str)
def test_a_plain_graph_is_written_and_read_back(options, tmp_path):
    graph = tk.state_graph(KUHN, plain=True, names=["Aki <&>", "ベン"], **options)
    nx.write_graphml(graph, tmp_path / "kuhn.graphml")
    nx.write_gexf(graph, tmp_path / "kuhn.gexf")
    copies = [
        nx.read_graphml(tmp_path / "kuhn.graphml", node_type=int),
        nx.read_gexf(tmp_path / "kuhn.gexf", node_type=int),
        nx.node_link_graph(json.loads(json.dumps(nx.node_link_data(graph)))),
    ]
    for copy in copies:
        assert sorted(copy.edges(data="move")) == sorted(tk.state_graph(KUHN, **options).edges(data="move"))
        assert dict(copy.nodes(data="label")) == dict(graph.nodes(data="label"))
        assert dict(copy.nodes(data="payoff_p0")) == dict(graph.nodes(data="payoff_p0"))
    assert "ベン calls" in {label for *_, label in graph.edges(data="label")}


def test_each_scene_shows_what_it_is_said_to():
    lady = tk.small_scene("embalming").after("card criminal")
    assert (
        tk.win_probabilities(lady.after("give library"))[1] == 1 > tk.win_probabilities(lady.after("give criminal"))[1]
    )

    rested, tired = (tk.small_scene("jinrou").after(f"submit blue {card}") for card in ("romance", "blue"))
    assert (tk.win_probabilities(rested)[0], tk.win_probabilities(tired)[0]) == (1, 0)
    assert rested.after("submit green green").view(2) == tired.after("submit green green").view(2)

    assert len(nx.find_cycle(tk.state_graph(tk.small_scene("baba"), merge=True))) == 4

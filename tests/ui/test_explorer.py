import html
import re
from random import Random

import ipywidgets
import networkx as nx
import pytest
import traitlets
from playouts import playout
from random_trees import random_tree

import tablekit as tk
from tablekit.ui.explorer.drawing import path_drawing
from tablekit.ui.explorer.graph import line_to

KUHN = tk.game("kuhn")
NAMES = ["Aki", "Ben", "Chie", "Dan"]


@pytest.fixture(autouse=True)
def no_work_ahead(monkeypatch):
    monkeypatch.setattr("tablekit.ui.explorer.widget.LOOKED_AHEAD", 0)


def page(explorer):
    explorer._jobs.wait()
    assert not explorer._problem
    return explorer._surface.value


def text(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", str(markup))).split())


def send(explorer, **event):
    explorer._surface.receive(event)
    return page(explorer)


def clicks(markup, kind=""):
    return re.findall(rf'data-click="({kind}[^"]*)"', str(markup))


def asking_who_signals():
    """Aki has played the Talent. Ben has signalled, Chie hasn't, and Dan is to answer."""
    state = tk.game("embalming").deal({0: ["talent", "president"], 1: ["criminal"], 3: ["alien"]}, seed=1)
    return state.after("play talent").after("signal").after("stay")


def test_the_node_is_a_trait_that_links_and_is_observed():
    explorer, slider, seen = tk.explore(tk.state_graph(KUHN)), ipywidgets.IntSlider(max=54), []
    ipywidgets.link((explorer, "node"), (slider, "value"))
    explorer.observe(lambda change: seen.append(change.new), "node")
    slider.value = 3
    assert explorer.state == explorer.graph.nodes[3]["state"]
    send(explorer, click="node 7")
    assert (slider.value, seen) == (7, [3, 7])
    with pytest.raises(traitlets.TraitError, match="no node 99"):
        explorer.node = 99
    assert explorer in ipywidgets.HBox([explorer, slider]).children


def test_each_node_of_kuhn_lights_exactly_the_rest_of_its_set():
    graph = tk.state_graph(KUHN)
    explorer = tk.explore(graph)
    assert len(clicks(page(explorer), "node")) == len(graph)
    for node, view in list(graph.nodes(data="information_set"))[:20]:
        explorer.node = node
        lit = re.findall(r'tk-g-alike" data-click="node (\d+)"', page(explorer))
        alike = [other for other, its in graph.nodes(data="information_set") if view and its == view and other != node]
        assert list(map(int, lit)) == alike


def test_a_box_says_who_moves_and_an_edge_what_it_would_reveal():
    explorer = tk.explore(asking_who_signals(), seat="Aki", names=NAMES)
    shown = text(page(explorer))
    assert re.search(r"Dan to move about [\d,]+ tables", shown)
    assert "Where is the Criminal?" in shown
    assert re.search("Dan gives no signal now certain: Ben holds the Criminal", shown)
    assert re.search("Chie gives no signal rules out Chie", shown)
    assert not re.search(r"\bp\d\b", shown)


def test_a_seats_drawing_is_the_same_in_twin_games():
    state = asking_who_signals()
    twin = next(world for world in tk.belief(state.view(0)).worlds(5) if world != state)
    first, second = (page(tk.explore(start, seat=0)) for start in (state, twin))
    assert first == second
    assert path_drawing(line_to(state, 0), NAMES) == path_drawing(line_to(twin.view(0), 0), NAMES)


def test_the_outcomes_of_one_move_are_a_stack_that_says_what_it_would_settle():
    looking = tk.game("embalming", players=3, deck=["president", "disciplinary", "criminal", "alien", "lady", "lady"])
    state = looking.deal({0: ["president", "disciplinary"]}).after("play disciplinary")
    explorer = tk.explore(state, seat=0, names=NAMES[:3])
    assert text(page(explorer)).count("Aki will know") == 2
    opened = send(explorer, click=clicks(page(explorer), "outcomes")[0])
    assert "Aki sees Ben's hand" in text(opened)


def test_the_keyboard_steps_through_and_forced_stretches_fold():
    explorer = tk.explore(tk.small_scene("jinrou"))
    assert "tk-g-folded" in page(explorer)
    for key in "ArrowDown", "ArrowDown", "ArrowRight":
        send(explorer, key=key)
    assert explorer.state.history[-2:] == ("submit blue romance", "submit green green")
    send(explorer, key="ArrowLeft")
    assert explorer.state == tk.small_scene("jinrou")


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_a_scene_is_drawn_whole(name):
    explorer = tk.explore(tk.small_scene(name))
    ends = [node for node, turn in explorer.graph.nodes(data="turn") if turn is None]
    assert page(explorer).count("tk-g-end") == len(ends)
    assert not explorer.graph.graph["cut"]
    assert ('data-link="0"' in page(explorer)) == (name == "baba")


def test_a_subgraph_says_where_it_was_cut_and_may_be_in_pieces():
    tree = tk.state_graph(tk.game("leduc"), depth=4)
    below = tree.subgraph({1, 2} | nx.descendants(tree, 1) | nx.descendants(tree, 2))
    explorer = tk.explore(nx.relabel_nodes(below, str))
    assert explorer.node == "1"
    line = tk.explore(tree.subgraph([0, 1]))
    assert "left out" in text(page(line))
    assert "cut here" in text(page(line))
    large = tk.explore(tree.subgraph(range(1, len(tree))))
    send(large, click="piece")
    assert large.node == 2


def test_another_seat_starts_from_the_chosen_state_and_stale_clicks_do_nothing():
    explorer = tk.explore(KUHN)
    send(explorer, click="node 1")
    state = explorer.state
    send(explorer, click="seat 1")
    assert explorer.graph.nodes[explorer.node]["information_set"] == state.view(1)
    send(explorer, click="node 0", step=1)
    assert explorer.state == state


def test_a_view_is_explored_with_no_way_to_other_seats():
    view = KUHN.deal().view(1)
    explorer = tk.explore(view)
    assert explorer.state.view(1) == view
    assert not clicks(page(explorer), "seat")


STARTS = {
    "monty-hall": lambda folder: tk.game("monty-hall"),
    "muddy-children": lambda folder: tk.game("muddy-children"),
    "entry": lambda folder: tk.game("entry"),
    "efg": lambda folder: random_tree(3, folder, depth=7),
    "efg seen by one": lambda folder: tk.state_graph(random_tree(3, folder), seen_by=0),
    "merged": lambda folder: tk.state_graph(tk.small_game("baba").deal(), merge=True, max_nodes=200),
    "plain": lambda folder: tk.state_graph(KUHN, plain=True),
    "under a policy": lambda folder: tk.state_graph(KUHN, seen_by=0, policy=lambda view: view.moves()[0]),
}


@pytest.mark.parametrize("start", STARTS)
def test_any_run_of_clicks_works(start, tmp_path):
    explorer, rng = tk.explore(STARTS[start](tmp_path)), Random(0)
    for _ in range(15):
        send(explorer, click=rng.choice(clicks(page(explorer))))
        send(explorer, key=rng.choice(["ArrowDown", "ArrowRight", "ArrowLeft"]))


@pytest.mark.slow
@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_from_the_start_the_middle_and_the_end(name):
    states = playout(tk.game(name), 0)
    for state in states[0], states[len(states) // 2], states[-1]:
        explorer = tk.explore(state, seat=1)
        send(explorer, key="ArrowRight")
        send(explorer, click="seat all")
        explorer.close()


def test_the_viewers_drawing_clicks_only_on_the_path():
    state = KUHN.reach(["deal k / j", "check"])
    for seen_by in 1, None:
        drawing = path_drawing(line_to(state, seen_by), NAMES[:2])
        assert set(clicks(drawing)) == {"step 0", "step 1", "step 2"}
        assert "Aki bets" in text(drawing)


def test_it_reads_without_a_kernel():
    first, second = (tk.explore(KUHN.deal(), seat=0, names=["<img>", "b"])._repr_mimebundle_() for _ in range(2))
    assert (first["text/plain"], first["text/html"]) == (second["text/plain"], second["text/html"])
    assert "<img> to move" in text(first["text/html"])
    assert "<img>" not in first["text/html"]


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        (nx.path_graph(3), {}, "lacks"),
        (nx.DiGraph(), {}, "no nodes"),
        (KUHN, {"seat": "Zed"}, "no player"),
        (KUHN.deal().view(0), {"seat": 1}, "from another"),
        (KUHN.deal(), {"by": "no such card"}, "no card or zone"),
        (3, {}, "needs a game"),
    ],
)
def test_bad_arguments_are_explained(start, options, message):
    with pytest.raises(ValueError, match=message):
        tk.explore(start, **options)

import re
from itertools import groupby

import plotly.graph_objects as go
import pytest

import tablekit as tk

KUHN = tk.game("kuhn")
EFG = """EFG 2 R "<b>Entry</b>" { "<i>Firm</i>" "Rival" } ""
p "" 1 1 "" { "p1" "$out$" } 0
p "" 2 1 "" { "fight" "yield" } 0
t "" 1 "" { -1, 1/3 }
t "" 2 "" { 1, 1 }
p "" 2 1 "" { "fight" "yield" } 0
t "" 3 "" { 0, 2 }
t "" 4 "" { 0, 3 }
"""


def trace(figure, name):
    return next(each for each in figure.data if each.name == name)


def lines(each):
    runs = groupby(zip(each.x, each.y, strict=True), key=lambda point: point[0] is None)
    return [list(points) for gap, points in runs if not gap]


def places(figure):
    nodes = [each for each in figure.data if each.customdata is not None]
    return {(x, y): node for each in nodes for x, y, node in zip(each.x, each.y, each.customdata, strict=True)}


def tied(figure, seat):
    at = {(round(x, 1), round(y, 1)): node for (x, y), node in places(figure).items()}
    ties = lines(trace(figure, f"p{seat}'s sets"))
    return {frozenset(at[round(x, 1), round(y, 1)] for x, y in tie[1:-1]) for tie in ties}


def partition(graph, seat, nodes):
    groups = {}
    for node in nodes:
        groups.setdefault(graph.nodes[node]["state"].view(seat), set()).add(node)
    return {frozenset(group) for group in groups.values() if len(group) > 1}


def test_kuhn_is_drawn_whole_with_every_label():
    figure = tk.plot_tree(KUHN)
    assert isinstance(figure, go.Figure)
    assert figure.layout.width < 1000
    assert len(places(figure)) == 55
    assert len(trace(figure, "labels").text) == 54
    assert "deal Jack / Queen (1/6)" in trace(figure, "labels").text
    assert len(trace(figure, "payoffs").text) == 30


def test_kuhn_fits_a_projector_with_its_policy_and_beliefs():
    for options in {}, {"policy": tk.solve(KUHN).policy, "beliefs": True}:
        figure = tk.plot_tree(KUHN, **options)
        payoffs, (_, right) = trace(figure, "payoffs"), figure.layout.xaxis.range
        assert figure.layout.width <= 848
        assert figure.layout.height <= 599
        assert payoffs.textfont.size >= 12
        assert max(payoffs.x) + 35 < right <= figure.layout.width


@pytest.mark.parametrize("seat", [0, 1])
def test_bands_are_the_information_sets_and_meet_no_other_node(seat):
    graph = tk.state_graph(KUHN)
    own = [node for node, turn in graph.nodes(data="turn") if turn == seat]
    assert tied(tk.plot_tree(graph), seat) == partition(graph, seat, own)
    figure = tk.plot_tree(graph, seat=seat)
    assert tied(figure, seat) == partition(graph, seat, graph)
    for (x, top), *members, (_, bottom) in lines(trace(figure, f"p{seat}'s sets")):
        assert sum(abs(a - x) < 1 and top < b < bottom for a, b in places(figure)) == len(members)


def test_beliefs_follow_bayes_rule_and_widths_the_policy():
    def policy(view):
        bold = {"j": 0.25, "q": 0, "k": 0.75}[view.cards(f"hand:p{view.seat}")[0]]
        return dict(zip(view.moves(), (1 - bold, bold), strict=True))

    figure = tk.plot_tree(KUHN, policy=policy, beliefs=True)
    labels = set(trace(figure, "labels").text)
    assert {"bet (.25) [.25]", "bet (.75) [.75]", "bet (0) [0]"} <= labels
    assert len({each.line.width for each in figure.data if each.name == "moves"}) >= 4
    never = tk.plot_tree(KUHN, policy=lambda view: view.moves()[0], beliefs=True)
    assert "bet (0) [–]" in trace(never, "labels").text
    assert "never reached" in never.layout.title.text.replace("<br>", " ")


def test_a_cut_tree_says_so():
    game = tk.game("embalming")
    figure = tk.plot_tree(game, depth=2, samples=2)
    assert "cut" in figure.layout.title.text
    assert trace(figure, "only some branches drawn")
    assert sum(label.endswith("(sample)") for label in trace(figure, "labels").text) == 2
    with pytest.raises(ValueError, match="whole information sets"):
        tk.plot_tree(game, depth=2, samples=2, beliefs=True)


def test_the_caption_speaks_only_of_marks_that_are_there():
    by_depth = tk.plot_tree(KUHN, depth=2)
    assert "12 nodes marked …" in by_depth.layout.title.text.replace("<br>", " ")
    assert "ring" not in by_depth.layout.title.text
    by_samples = tk.plot_tree(KUHN, samples=2)
    assert "ring" in by_samples.layout.title.text
    assert "…" not in by_samples.layout.title.text


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_a_scene_is_drawn_whole_and_a_larger_game_in_part(name):
    scene = tk.plot_tree(tk.small_scene(name), names=["Aki", "Ben", "Chie"])
    assert "cut" not in scene.layout.title.text
    assert scene.layout.height <= 599
    assert not [label for label in trace(scene, "labels").text if re.search(r"\bp\d|baba|library|romance", label)]
    assert any(each.name == "to the same position" for each in scene.data) == (name == "baba")
    assert len(places(tk.plot_tree(tk.small_game(name)))) > 2


def test_one_seats_graph_is_drawn():
    graph = tk.state_graph(KUHN, seen_by=1)
    assert len(places(tk.plot_tree(graph))) == len(graph)


def test_a_large_tree_keeps_every_node_and_label():
    graph = tk.state_graph(tk.game("leduc"))
    figure = tk.plot_tree(graph)
    assert len(places(figure)) == len(graph)
    assert figure.layout.height < 1000
    assert len(figure.layout.updatemenus[0].buttons) > 9
    waiting = trace(figure, "all labels (zoom in first)")
    assert waiting.visible == "legendonly"
    assert len(waiting.text) + len(trace(figure, "labels").text) == len(graph) - 1


def test_merged_positions_keep_every_edge():
    graph = tk.state_graph(tk.small_game("baba").deal(), merge=True, max_nodes=80)
    figure = tk.plot_tree(graph)
    returns = lines(trace(figure, "to the same position"))
    assert returns
    assert len(returns) + len(graph) - 1 == graph.number_of_edges()


def test_an_ending_names_who_wins_or_gains():
    figure = tk.plot_tree(tk.small_scene("baba"), names=["Aki", "Ben", "Chie"])
    assert set(trace(figure, "payoffs").text) == {"Aki wins", "Ben wins"}
    assert any("Baba drawn" in label for label in trace(figure, "labels").text)
    figure = tk.plot_tree(tk.game("kuhn").reach(["deal k / j", "bet"]), names=["Aki", "Ben"])
    assert set(trace(figure, "payoffs").text) == {"Aki +1", "Aki +2"}


def test_an_efg_game_has_its_own_names_and_they_stay_text(tmp_path):
    (tmp_path / "entry.efg").write_text(EFG, encoding="utf-8")
    game = tk.read_efg(tmp_path / "entry.efg")
    figure = tk.plot_tree(game, seat=1, beliefs=True)
    assert trace(figure, "labels").text[:2] == ("p1 [1/2]", "&#36;out&#36; [1/2]")
    assert trace(figure, "&lt;i&gt;Firm&lt;/i&gt; to move")
    assert "<b>Entry" not in figure.layout.title.text
    assert any(text.endswith("−1, Rival: 1/3") for text in trace(figure, "payoffs").text)


def test_bad_input():
    for options, message in ({"seat": 2}, "no seat"), ({"names": ["a"]}, "list of 2"), ({"policy": 3}, "a policy is"):
        with pytest.raises(ValueError, match=message):
            tk.plot_tree(KUHN, **options)
    with pytest.raises(ValueError, match="already built"):
        tk.plot_tree(tk.state_graph(KUHN), depth=1)


def test_a_set_that_spans_an_unnoticed_move_gets_no_beliefs():
    pytest.importorskip("pyspiel")
    figure = tk.plot_tree(tk.from_openspiel("kuhn_poker"), seat=1, depth=2, beliefs=True)
    assert ["[1/2]" in label for label in trace(figure, "labels").text] == [False] * 3 + [True] * 6

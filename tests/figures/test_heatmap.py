import pytest

import tablekit as tk
from tablekit.display.grids import Grid, Square, ZoneBlock, beliefs_of
from tablekit.figures import heatmap
from tablekit.knowledge.estimates import Estimate


def squares(figure):
    """Each square's text by the names of its row and column."""
    rows, columns = figure.layout.yaxis.ticktext, figure.layout.xaxis.ticktext
    return {(row, column): figure.data[0].text[y][x] for y, row in enumerate(rows) for x, column in enumerate(columns)}


def test_the_figure_shows_the_beliefs_numbers():
    state = tk.game("embalming").deal({0: ["president", "lady", "criminal"]}).after("embalm lady")
    belief = tk.belief(state.view(0), samples=200)
    shown = squares(tk.plot_belief(belief, names=["Aki", "<b>$x$", "Chiyo", "Dara"]))
    assert "✓" in shown["embalming row 1", "Lady"]
    assert "×" in shown["Chiyo's hand", "Criminal"]
    assert shown["Dara's hand", "Alien"] == f"{belief.probability(tk.holds('hand:p3', 'alien')) * 100:.0f}"
    assert ("&lt;b&gt;&#36;x&#36;'s hand", "Alien") in shown


def test_proved_likely_and_undecided_all_look_different():
    cases = [(1, "certain"), (1, "possible"), (0.996, "possible"), (0, "possible"), (0, "impossible"), (0, "undecided")]
    row = [Square(tk.holds("a", "b"), Estimate(p), status) for p, status in cases]
    (block,) = beliefs_of(Grid("", [], [ZoneBlock(["row"], list("abcdef"), [row])])).blocks
    trace = heatmap.heat_map(block.cells)
    assert trace["text"][0][1:4] == ["&gt;99", "&gt;99", "&lt;1"]
    assert len(set(trace["text"][0])) == len(set(trace["z"][0])) == 5


def test_the_small_print_says_exact_or_sampled():
    view = tk.game("kuhn").deal().view(0)
    assert "Exact; every seat picks evenly" in tk.plot_belief(view).layout.title.text
    sampled = tk.belief(tk.game("embalming").deal().view(0), "sample", samples=200)
    assert "Sampled, each to ±" in tk.plot_belief(sampled).layout.title.text


def test_many_cards_go_down_the_side():
    shown = squares(tk.plot_belief(tk.belief(tk.game("cluedo").deal().view(0), samples=100)))
    assert ("Rope", "envelope") in shown


def test_long_headings_stand_upright_at_two_heights():
    layout = tk.plot_belief(tk.belief(tk.game("embalming").deal().view(0), samples=100)).layout
    assert layout.xaxis.tickangle == 0
    assert [note.text.replace("<br>", " ") for note in layout.annotations] == list(layout.xaxis.ticktext)
    assert layout.annotations[0].ay != layout.annotations[1].ay


def test_a_state_is_refused():
    with pytest.raises(ValueError, match=r"state.view\(0\)"):
        tk.plot_belief(tk.game("kuhn").deal())

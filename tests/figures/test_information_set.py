from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter

import tablekit as tk

REPLAY = tk.read(Path(__file__).parents[2] / "replays" / "embalming-first-look.replay")


def test_the_treemap_has_the_splits_weights_and_the_sets_size():
    belief = tk.belief(REPLAY.views(0)[14])
    figure = tk.plot_information_set(belief, by=["criminal", "accomplice"], names=REPLAY.names)
    (tree,) = figure.data
    assert [value for value in tree.values if value] == [p.probability for p in belief.split("criminal", "accomplice")]
    assert tree.parents.count("") == 2
    assert f"{belief.positions():,.0f}" in figure.layout.title.text
    assert "★" not in figure.to_json(engine="json").encode().decode("unicode_escape")


def test_only_a_caller_who_has_the_state_sees_the_truth():
    state = REPLAY.main_line[14].state
    (tree,) = tk.plot_information_set(state.view(0), names=REPLAY.names, truth=state).data
    assert ["Chie" in label for label in tree.labels if "★" in label] == [True]
    with pytest.raises(ValueError, match="truth"):
        tk.plot_information_set(REPLAY.views(0)[13], truth=state)


def test_an_estimate_is_not_drawn_as_exact():
    belief = tk.belief(tk.game("embalming").deal({1: ["criminal"]}).view(0), method="sample", samples=200)
    assert all("about" in label for label in tk.plot_information_set(belief).data[0].labels)


def test_names_stay_text():
    figure = tk.plot_information_set(tk.game("kuhn").deal().view(0), names=["<i>", "<script>"])
    assert not any("<script>" in text for text in (figure.layout.title.text, *figure.data[0].labels))


def test_whereabouts_fill_each_step_and_name_the_moves_that_changed_them():
    figure = tk.plot_whereabouts(REPLAY, "criminal", seat="Aki", steps=range(9, 16))
    heights = {(bar.name, step): p for bar in figure.data for step, p in zip(bar.x, bar.y, strict=True)}
    for step in range(9, 16):
        assert sum(p for (_, its), p in heights.items() if its == step) == pytest.approx(1)
    assert heights["Ben", 10] == 1
    assert [note.x for note in figure.layout.annotations[:-1]] == [10, 14]


def test_whereabouts_depend_only_on_what_the_seat_saw():
    short = tk.Replay.from_moves(REPLAY.game, REPLAY.moves[:6], names=REPLAY.names)
    record, _ = short.seen_by(2)
    assert tk.plot_whereabouts(record).to_json() == tk.plot_whereabouts(short, seat=2).to_json()


def test_a_figure_survives_nbconvert():
    bundle = tk.plot_information_set(tk.game("kuhn").deal().view(0))._repr_mimebundle_()
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("display_data", bundle)])
    page, _ = HTMLExporter().from_notebook_node(nbformat.v4.new_notebook(cells=[cell]))
    assert "Plotly.newPlot" in page

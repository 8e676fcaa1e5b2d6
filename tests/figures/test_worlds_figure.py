from itertools import combinations
from random import Random

import pytest

import tablekit as tk

MUDDY = tk.game("muddy-children").reach(["card muddy", "card muddy", "card clean"])


def counts(figure):
    """Points in each trace of markers, and links in each trace of lines."""
    return {each.name: each.x.count(None) or len(each.x) for each in figure.data}


def links(figure, seat):
    label = {(note.x, note.y): note.text.split(" / ") for note in figure.layout.annotations}
    (each,) = figure.select_traces({"name": f"p{seat} can't tell apart"})
    ends = [label[point] for point in zip(each.x, each.y, strict=True) if point in label]
    return list(zip(ends[::2], ends[1::2], strict=True))


def test_the_muddy_childrens_cube_loses_a_corner_when_the_father_speaks():
    figure = tk.plot_worlds(MUDDY, "p0 is muddy")
    assert counts(figure) == {**{f"p{n} can't tell apart": 4 for n in range(3)}, "true": 4, "false": 4, "real": 1}
    for seat in range(3):
        for a, b in links(figure, seat):
            assert [child for child in range(3) if a[child] != b[child]] == [seat]
    (real,) = figure.select_traces({"name": "real"})
    assert [n.text for n in figure.layout.annotations if (n.x, n.y) == (*real.x, *real.y)] == ["Muddy / Muddy / Clean"]
    later = tk.plot_worlds(MUDDY.after("father speaks"))
    assert counts(later)["world"] == 7 and counts(later)["ruled out"] == 1
    assert [note.text for note in later.layout.annotations if note.opacity < 1] == ["Clean / Clean / Clean"]


def numbered(figure):
    worlds = [each for each in figure.data if each.text]
    return {text: (x, y) for each in worlds for text, x, y in zip(each.text, each.x, each.y, strict=True)}


@pytest.mark.parametrize("children", [3, 4, 5, 6])
def test_worlds_keep_their_number_and_place_and_none_covers_another(children):
    state = tk.game("muddy-children", players=children).reach(["card muddy"] * 2 + ["card clean"] * (children - 2))
    first = tk.plot_worlds(state)
    assert first.layout.width <= 848 and first.layout.height <= 599
    letters = max((len(note.text) for note in first.layout.annotations), default=0)
    wide, high = (7 * letters, 43) if letters else (21, 21)
    assert letters or children > 5
    for (x, y), (a, b) in combinations(numbered(first).values(), 2):
        assert abs(x - a) >= wide or abs(y - b) >= high
    while state.turn is not None:
        state = state.after(state.roll(Random(0)) if state.turn == tk.CHANCE else state.moves()[0])
        if children == 3 or state.turn is None:
            assert numbered(tk.plot_worlds(state)) == numbered(first)


def test_a_view_gives_away_no_real_world():
    one, other = (tk.game("kuhn").deal({0: ["k"], 1: [card]}).view(0) for card in "jq")
    assert "real" not in counts(tk.plot_worlds(one))
    assert tk.plot_worlds(one).to_json() == tk.plot_worlds(other).to_json()


def test_a_full_size_game_gives_a_sample_and_says_so():
    figure = tk.plot_worlds(tk.game("embalming").deal(), seats=[0, 2])
    assert "SAMPLE" in figure.layout.title.text
    assert counts(figure) == {"p0 can't tell apart": 6, "p2 can't tell apart": 6, "world": 7, "real": 1}


def test_one_world_and_bad_input():
    assert counts(tk.plot_worlds(tk.game("kuhn").start())) == {"world": 1, "real": 1}
    with pytest.raises(ValueError, match="one moment"):
        tk.plot_worlds(tk.game("kuhn"))
    with pytest.raises(ValueError, match="no seat 5"):
        tk.plot_worlds(MUDDY, seats=[5])
    with pytest.raises(tk.OutOfReach):
        tk.plot_worlds(MUDDY, max_worlds=10**6)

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
    assert counts(later)["world"] == 7
    assert counts(later)["ruled out"] == 1
    assert [note.text for note in later.layout.annotations if note.opacity < 1] == ["Clean / Clean / Clean"]


def numbered(figure):
    worlds = [each for each in figure.data if each.text]
    return {text: (x, y) for each in worlds for text, x, y in zip(each.text, each.x, each.y, strict=True)}


@pytest.mark.parametrize("children", [3, 4, 5, 6])
def test_worlds_keep_their_number_and_place_and_none_covers_another(children):
    state = tk.game("muddy-children", players=children).reach(["card muddy"] * 2 + ["card clean"] * (children - 2))
    first = tk.plot_worlds(state)
    assert first.layout.width <= 848
    assert first.layout.height <= 599
    labels = [note.text.split("<br>") for note in first.layout.annotations]
    assert len({tuple(lines) for lines in labels}) == 2**children
    wide = 7 * max(len(line) for lines in labels for line in lines)
    high = 27 + 16 * max(map(len, labels))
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


def test_a_worlds_size_follows_the_policy():
    def honest(view):
        return {"bet": 0.9, "check": 0.1} if view.cards("hand:p0") == ("k",) else {"bet": 0.3, "check": 0.7}

    figure = tk.plot_worlds(tk.game("kuhn").reach(["deal k / j", "bet"]), policy={0: honest})
    (worlds,) = figure.select_traces({"name": "world"})
    sizes = dict(zip((note.text for note in figure.layout.annotations), worlds.marker.size, strict=True))
    assert (sizes["King / Jack"] / sizes["Queen / Jack"]) ** 2 == pytest.approx(3, rel=0.02)


def test_a_full_size_game_is_drawn_as_the_parts_of_a_split():
    state = tk.game("embalming").deal({1: ["criminal"]})
    figure = tk.plot_worlds(state, seats=[0, 1], names=["Aki", "Ben", "Chie", "Dan"])
    assert counts(figure) == {"Aki can't tell apart": 3, "part": 4, "real": 1}
    (real,) = figure.select_traces({"name": "real"})
    (label,) = [note.text for note in figure.layout.annotations if (note.x, note.y) == (*real.x, *real.y)]
    assert "Ben holds the Criminal" in label
    assert "Ben knows" in label


def test_at_full_size_a_view_gives_nothing_away():
    game = tk.game("embalming")
    hand = game.deal({0: ["president"]}).cards("hand:p0")
    one, other = (game.deal({0: hand}, seed=seed).view(0) for seed in (1, 2))
    assert tk.plot_worlds(one).to_json() == tk.plot_worlds(other).to_json()


def test_one_world_and_bad_input():
    assert counts(tk.plot_worlds(tk.game("kuhn").start())) == {"world": 1, "real": 1}
    with pytest.raises(ValueError, match="one moment"):
        tk.plot_worlds(tk.game("kuhn"))
    with pytest.raises(ValueError, match="no seat 5"):
        tk.plot_worlds(MUDDY, seats=[5])
    with pytest.raises(tk.OutOfReach):
        tk.plot_worlds(MUDDY, max_worlds=10**6)

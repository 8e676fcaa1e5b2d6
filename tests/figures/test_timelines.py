import pytest

import tablekit as tk
from tablekit.knowledge.beliefs import Belief

SHOWDOWN = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet", "call"], names=["<b>Ann", "Bo"])
ANN = "&lt;b&gt;Ann"


def curves(figure):
    return {each.name: list(each.y) for each in figure.data if each.hovertext}


def bars(figure):
    rows = figure.layout.yaxis.ticktext
    return {
        (rows[row], each.name, base + 0.5, base + length - 0.5)
        for each in figure.data
        for row, base, length in zip(each.y, each.base, each.x, strict=True)
    }


def test_uncertainty_is_one_bit_until_the_showdown():
    figure = tk.plot_uncertainty(SHOWDOWN)
    assert curves(figure) == {ANN: pytest.approx([1, 1, 0]), "Bo": pytest.approx([1, 1, 0])}
    assert "exact" in figure.layout.title.text
    assert "sampled" not in figure.layout.title.text


def test_a_policy_moves_the_probability():
    def honest(view):
        return view.moves()[view.cards(f"hand:p{view.seat}") == ("k",)]

    king = tk.holds("hand:p0", "k")
    assert curves(tk.plot_fact(SHOWDOWN, king, seats=[1, None])) == {
        "Bo": pytest.approx([0.5, 0.5, 1]),
        "(a spectator)": pytest.approx([1 / 3, 1 / 3, 1]),
    }
    assert curves(tk.plot_fact(SHOWDOWN, king, seats=[1], steps=[1, 2], policy={0: honest})) == {"Bo": [0.5, 1]}


def test_who_knew_from_when():
    assert bars(tk.plot_knowledge(SHOWDOWN, "Bo holds jack")) == {
        (ANN, "doesn't know", 1, 2),
        (ANN, "knows that it is true", 3, 3),
        ("Bo", "knows that it is true", 1, 3),
        ("(common knowledge)", "doesn't know", 1, 2),
        ("(common knowledge)", "knows that it is true", 3, 3),
        ("(the truth)", "knows that it is true", 1, 3),
    }


def test_undecided_is_not_drawn_as_not_knowing(monkeypatch):
    monkeypatch.setattr(Belief, "knows", lambda self, fact: None)
    assert ("Bo", "undecided", 1, 3) in bars(tk.plot_knowledge(SHOWDOWN, "Bo holds jack"))


def test_a_record_from_one_chair_shows_that_chair_and_no_truth():
    record, _ = SHOWDOWN.seen_by(1)
    assert {name for name, *_ in bars(tk.plot_knowledge(record, "p0 holds king"))} == {"Bo"}
    assert [each.name for each in tk.plot_fact(record, "p0 holds king").data] == ["Bo"]
    with pytest.raises(ValueError, match="chair"):
        tk.plot_uncertainty(record, seats=[0])


def test_samples_are_hollow_and_have_a_band():
    state = tk.game("embalming").deal({0: ["president"], 1: ["criminal"]}).after("suspect p2 president")
    figure = tk.plot_fact(state, "p1 holds criminal", seats=[0, 1], samples=400)
    (guess,), (sure,) = (figure.select_traces({"name": name}) for name in ("p0", "p1"))
    assert all(symbol.endswith("-open") for symbol in guess.marker.symbol)
    assert "about" in guess.hovertext[0]
    assert sure.y == (1, 1)
    assert not any(symbol.endswith("-open") for symbol in sure.marker.symbol)
    assert [each.name for each in figure.data if each.name.endswith("interval")] == ["p0: interval"]


def test_bad_input():
    for options, message in ({"steps": [9]}, "0 to 3"), ({"steps": 2}, "range"), ({"seats": 1}, "list"):
        with pytest.raises(ValueError, match=message):
            tk.plot_uncertainty(SHOWDOWN, **options)
    with pytest.raises(ValueError, match="needs a replay"):
        tk.plot_uncertainty(tk.game("kuhn"))


def test_equal_lines_all_show():
    state = tk.game("muddy-children", players=4).reach(["card muddy", "card clean", "card clean", "card clean"])
    lines = [each for each in tk.plot_fact(state, "p0 is muddy").data if each.y[0] == 1]
    widest = [max(each.line.width for each in lines if each.legendgroup == seat) for seat in "123"]
    assert widest[0] > widest[1] > widest[2]


def test_leaks_are_bars_in_the_row_of_the_seat_that_learnt():
    def honest(view):
        return view.moves()[view.cards(f"hand:p{view.seat}") == ("k",)]

    figure = tk.plot_leaks(tk.game("kuhn").reach(["deal k / q", "bet", "call"]), policy={0: honest})
    bars = {(bar.name, x, row): y for bar in figure.data for x, row, y in zip(bar.x, bar.base, bar.y, strict=True) if y}
    assert bars == {("p0's move", 2, -1): 0.65}


def test_the_final_reveal_stands_apart_from_the_moves():
    figure = tk.plot_leaks(SHOWDOWN)
    assert not any(y for bar in figure.data for y in bar.y)
    assert {note.y: note.text for note in figure.layout.annotations if note.y <= 0} == {0: "1.0 bits", -1: "1.0 bits"}


def test_a_player_goes_by_name_and_a_card_by_its_printed_one():
    figure = tk.plot_fact(SHOWDOWN, tk.holds("hand:p1", "j"), seats=["Bo"])
    assert list(curves(figure)) == ["Bo"]
    assert "Bo holds the Jack" in figure.layout.title.text

import pytest

import tablekit as tk
from tablekit.analysis import matches
from tablekit.cli import main


class Toss(tk.CardGame):
    """A lot picks who starts. The starter wins `edge` times in 10, and otherwise the other seat does."""

    def zones(self):
        return []

    def rules(self, t):
        first = yield t.lot("first", ["p0", "p1"])
        yield t.choose(first, "go", "stay")
        return t.win([first if (yield t.lot("luck", range(10))) < self.options["edge"] else 1 - first])


class Patience(tk.CardGame):
    def zones(self):
        return []

    def rules(self, t):
        (move,) = yield t.choose(0, "stop", "wait")
        return t.win([0]) if move == "stop" else (self.rules,)


def test_an_edge_is_found_by_turn_order_and_not_by_seat():
    report = tk.fairness(Toss(edge=8), "random", 300)
    first, second = report.rates("turn order")
    assert first["low"] < 0.8 < first["high"]
    assert first["count"] + second["count"] == 300
    assert "matters" in report.findings[0]
    assert "1st" in report.findings[0]
    assert "no clear" in report.findings[1]
    assert report.length == 1


def test_a_fair_game_is_seldom_called_unfair():
    assert sum("matters" in tk.fairness(Toss(edge=5), "random", 50, seed).findings[0] for seed in range(20)) <= 3


def test_every_game_behind_a_number_opens_as_a_replay():
    report = tk.fairness(tk.game("jinrou"), "greedy", 30)
    for row in report.rates("role"):
        numbers = report.find(role=row["role"], won=True)
        assert len(numbers) == row["count"]
        for number in numbers[:2]:
            end = report.replay(number).main_line[-1].state
            assert (row["role"],) in [end.cards(f"role:p{seat}") for seat in end.winners]
    assert report.find(role="Lazy bone", won=True) == report.find(role="lazy", won=True)
    assert len(report.find(turn_order=1, won=True)) == report.rates("turn order")[0]["count"]
    assert tk.simulate(report.game, "greedy", 5, rotate=True).replay(4).moves == report.replay(4).moves
    assert sum(tk.plot_fairness(report).data[-1].y) == 30
    with pytest.raises(ValueError, match="did you mean 'ending'"):
        report.find(endin="temp")


def test_a_game_with_no_bot_trains_one():
    assert tk.fairness(tk.game("kuhn"), games=5).rates("bot")[0]["bot"] == "trained"


@pytest.mark.parametrize("longest", [100, pytest.param(matches.LONGEST, marks=pytest.mark.slow)])
def test_one_game_that_never_ends_is_counted_and_loses_no_other(longest, monkeypatch):
    monkeypatch.setattr(matches, "LONGEST", longest)
    begun = []

    def dawdler(view):
        begun.extend([view] * (not view.steps))
        return "wait" if len(begun) == 3 else "stop"

    with pytest.warns(UserWarning, match="1 of 5 games never ended"):
        report = tk.fairness(Patience(1), dawdler, 5)
    assert (report.wins, report.endless, report.length) == ([4], 1, 1)
    assert report.find(ending=matches.ENDLESS) == [2]


def test_a_report_on_games_of_which_none_ends(monkeypatch):
    monkeypatch.setattr(matches, "LONGEST", 20)
    with pytest.warns(UserWarning, match="never ended"):
        report = tk.fairness(Patience(1), lambda view: "wait", 2)
    assert matches.ENDLESS in repr(report)
    assert len(report.replay(0).moves) == 19
    assert tk.plot_fairness(report)


def test_the_commands_train_a_bot_and_report_with_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["train", "kuhn"]) == 0
    assert main(["train", "kuhn"]) == 1
    assert "exists" in capsys.readouterr().err
    words = ["fairness", "kuhn", "--bots=kuhn.json", "--games=6", "--replays=games", "--csv=a.csv", "--plot=a.html"]
    assert main(words) == 0
    assert "turn order" in capsys.readouterr().out
    assert tk.read("games/game-5.replay").main_line[-1].state.turn is None
    assert main(words) == 1
    assert "not an empty folder" in capsys.readouterr().err

"""`tablekit check`, and the example replays that it vouches for."""

from pathlib import Path

import pytest

import tablekit as tk
from tablekit.cli import main
from tablekit.replay import claims

EXAMPLES = sorted((Path(__file__).parents[2] / "replays").glob("*.replay"))
FULL = "game: kuhn\nplayers: [Aki, Ben]\n---\ndeal k / j\n"
CHAIR = "game: kuhn\nplayers: [Aki, Ben]\nchair: Aki\n---\ndeal k / ?\n"


@pytest.fixture
def check(tmp_path, capsys):
    def run(text):
        (tmp_path / "a.replay").write_text(text, encoding="utf-8")
        return main(["check", str(tmp_path / "a.replay")]), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("record", "claim", "status", "words"),
    [
        (FULL, "Aki knows Ben does not hold k", 0, "1 proved"),
        (FULL, "Ben holds q", 1, "in fact, Ben's hand: Jack"),
        (FULL, "Aki knows Ben holds j", 1, "Ben's hand: Queen"),
        (FULL, "Aki does not know Aki holds k", 1, "Aki does know"),
        (FULL, "Aki knos Ben holds j", 1, "did you mean 'knows'"),
        (CHAIR, "Ben holds j or Ben holds q", 0, "1 proved"),
        (CHAIR, "Aki does not know whether Ben holds j", 0, "1 proved"),
        (CHAIR, "Ben holds k", 1, "proves the opposite"),
        (CHAIR, "Aki knows Ben holds j", 1, "is false"),
        (CHAIR, "Ben holds j", 3, "is undecided"),
    ],
)
def test_a_claim_is_proved_refuted_or_undecided(check, record, claim, status, words):
    found, output = check(f"{record}claim: {claim}")
    assert found == status
    assert words in output
    assert f"line {record.count(chr(10)) + 1}: the claim" in output


def test_a_claim_beyond_the_prover_is_neither_true_nor_false(check, monkeypatch):
    monkeypatch.setattr(claims, "truth", lambda fact, state: None)
    status, output = check(FULL + "claim: Aki knows Ben knows Ben holds j")
    assert status == 3
    assert "is undecided" in output
    assert "false" not in output
    assert "proved" not in output


def test_a_bad_file_does_not_stop_the_others(tmp_path, capsys):
    (tmp_path / "bad.replay").write_text(FULL + "fold")
    (tmp_path / "good.replay").write_text(FULL + "bet\nfold")
    assert main(["check", str(tmp_path / "none.replay"), str(tmp_path)]) == 1
    none, bad, good = capsys.readouterr().out.splitlines()
    assert "none.replay: " in none
    assert "bad.replay, line 5" in bad
    assert "ok. kuhn, 3 steps; won by Aki" in good


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_claim_of_an_example_is_proved(path, capsys):
    assert main(["check", str(path)]) == 0, capsys.readouterr().out


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_each_game_has_three_annotated_examples_and_one_from_a_chair(name):
    replays = [tk.read(path) for path in EXAMPLES if path.stem.startswith(name)]
    rich = [
        replay
        for replay in replays
        if any(node.claims for node in replay.root.walk()) and any(node.starts_variation for node in replay.root.walk())
    ]
    assert len(rich) >= 3
    assert any(replay.chair is not None for replay in rich)
    assert all(replay.event.startswith(("Composed", "Bot-played")) for replay in rich)


def test_a_game_of_ones_own_is_named_on_the_command_line_and_set_up_from_the_header(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(
        "import tablekit as tk\n"
        "class Mine(tk.CardGame):\n"
        "    def zones(self): return [tk.Zone('deck', ['x'])]\n"
        "    def rules(self, t):\n"
        "        yield t.choose(2, f'bid {self.options[\"stake\"]}')\n"
        "        return t.win([2])\n"
    )
    path = tmp_path / "a.replay"
    path.write_text('game: mine\ncustom: true\nplayers: [Al, Bo, "C\\ey"]\noptions: {stake: 010}\n---\np2 bids ten')
    assert main(["check", str(path)]) == 1
    assert "--game FILE.py:CLASS" in capsys.readouterr().out
    assert main(["check", str(path), "--game", f"{tmp_path / 'mine.py'}:Mine"]) == 0
    assert "won by C\\x1by" in capsys.readouterr().out


def test_in_a_folder_of_several_games_the_given_rules_are_only_for_their_own(tmp_path, capsys):
    rules = "import tablekit as tk\nclass Mine(type(tk.game('kuhn'))):\n    name = title = 'mine'\n"
    (tmp_path / "mine.py").write_text(rules)
    (tmp_path / "a.replay").write_text("game: mine\n---\ndeal k / j")
    (tmp_path / "b.replay").write_text("game: avalon\nplayers: 7\n---\n")
    (tmp_path / "c.replay").write_text("game: leduc\n---\n")
    command = ["check", str(tmp_path), "--game", f"{tmp_path / 'mine.py'}:Mine"]
    assert main(command) == 0
    assert capsys.readouterr().out.count(": ok. ") == 3
    (tmp_path / "d.replay").write_text("game: yours\n---\n")
    assert main(command) == 1


def test_a_claim_is_shown_as_it_was_read(check):
    assert "'Aki holds the King' is proved" in check(f"{CHAIR}claim: I have k")[1]

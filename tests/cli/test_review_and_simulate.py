import csv

import pytest

import tablekit as tk
from tablekit.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_review_writes_a_replay_beside_the_original(folder, capsys):
    tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"], names=["Ann", "Ben"]).save("game.replay")
    before = (folder / "game.replay").read_bytes()
    assert main(["review", "game.replay", "--all", "--seat", "ben", "--plot", "plot.html"]) == 0
    assert "(played)" in capsys.readouterr().out
    assert tk.read("game-reviewed.replay").main_line[3].mark == "?"
    assert (folder / "game.replay").read_bytes() == before
    assert (folder / "plot.html").exists()
    assert main(["review", "game.replay"]) == 1
    assert "exists" in capsys.readouterr().err
    assert main(["review", "game.replay", "-o", "game.replay"]) == 0
    assert tk.read("game.replay").main_line[3].mark == "?"


def test_a_class_plays_from_its_files(folder, capsys):
    (folder / "ann.py").write_text("def bot(view):\n    return view.moves()[0]\n", encoding="utf-8")
    (folder / "ben.py").write_text("def broken(view):\n    return view.nothing\n", encoding="utf-8")
    words = "simulate kuhn --bots ann.py ben.py:broken random --rotate --games 30 --workers 2 --csv games.csv"
    assert main(words.split()) == 0
    assert "ben:broken forfeits game" in capsys.readouterr().out
    rows = list(csv.DictReader((folder / "games.csv").read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 60
    assert sum(row["bot"] == "ann" for row in rows) == 20


@pytest.mark.parametrize(
    "words",
    [
        "review game.replay --plot game.replay",
        "review game.replay -o new.replay --plot new.replay",
        "review game.replay -o notes.html",
        "review game.replay --plot notes.html",
        "simulate kuhn --csv game.replay",
        "simulate kuhn --csv marks.csv",
        "simulate kuhn --plot game.replay",
        "simulate kuhn --csv out --plot out",
    ],
)
def test_an_output_replaces_no_other_file(words, folder, capsys):
    tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"]).save("game.replay")
    (folder / "notes.html").write_bytes(b"<!doctype html>\n<html>\n<head><title>Mine</title>")
    (folder / "marks.csv").write_bytes(b"name,mark\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(words.split()) == 1
    assert not capsys.readouterr().out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("opening", ['<html>\n<head><meta charset="utf-8" />', "<!doctype html>\n<html>\n<head>"])
def test_a_plot_replaces_ours_from_any_plotly_and_never_a_users_figure(opening, folder, monkeypatch):
    from plotly.graph_objects import Figure

    Figure().write_html(folder / "mine.html", include_plotlyjs=False)
    assert main(["simulate", "kuhn", "--games=2", "--plot=mine.html"]) == 1
    with monkeypatch.context() as other_version:
        other_version.setattr(Figure, "to_html", lambda *_, **__: opening)
        assert main(["simulate", "kuhn", "--games=2", "--plot=ours.html"]) == 0
    assert main(["simulate", "kuhn", "--games=2", "--plot=ours.html"]) == 0


def test_labels_stay_text_and_a_second_run_replaces_the_first(folder, capsys):
    game = 'EFG 2 R "\x1b" { "a" "b" }\np "" 1 1 "" { "l" "r" } 0\nt "" 1 "=1+1" { 1 -1 }\nt "" 2 "@\x1b[2J" { -1 1 }'
    (folder / "g.efg").write_text(game, encoding="utf-8")
    for _ in range(2):
        assert main(["simulate", "g.efg", "--games=20", "--csv=g.csv", "--plot=g.html"]) == 0
    rows = list(csv.DictReader((folder / "g.csv").read_text(encoding="utf-8").splitlines()))
    assert {row["ending"][:2] for row in rows} == {"'=", "'@"}
    assert {float(row["payoff"]) for row in rows} == {1, -1}
    assert "\x1b" not in capsys.readouterr().out + str(rows[0]["ending"])


def test_an_option_is_read_as_in_a_header(capsys):
    assert main(["simulate", "embalming", "--versus", "target=010", "--games=2"]) == 0
    assert "target=10" in capsys.readouterr().out


def test_simulate_compares_options(capsys):
    assert main(["simulate", "embalming", "--players=3", "--versus=chaos=true", "--games=20", "--by=last card"]) == 0
    printed = capsys.readouterr().out
    assert "chaos=False  chaos=True" in printed
    assert "Criminal" in printed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simulate embalmng", "did you mean 'embalming'"),
        ("simulate embalming --option chaos", "NAME=VALUE"),
        ("simulate embalming --option deck=[a", "a list like"),
        ("simulate kuhn --by rle", "no grouping"),
        ("simulate kuhn --bots nobody.py", "nobody.py"),
        ("simulate kuhn --csv nowhere/games.csv", "no folder"),
        ("review nothing.replay", "nothing.replay"),
    ],
)
def test_bad_input(words, cause, capsys):
    assert main(words.split()) == 1
    assert cause in capsys.readouterr().err

import sys
import warnings

import pytest

from tablekit.cli import check, main
from tablekit.cli.loading import load_game

CODES = "a\x1b[2J\x9b\r\x07b"
GAMES = """
import tablekit as tk
def muddy(**options): return tk.game("muddy-children", **options)
def broken(): return {}["key"]
def number(): return 3
"""


@pytest.mark.parametrize("error", [None, ValueError, OSError, RuntimeError])
def test_no_command_prints_a_control_code(error, monkeypatch, capsys):
    def run(args):
        print(CODES)
        sys.stderr.write(warnings.formatwarning(CODES, UserWarning, "", 1))
        if error:
            raise error(CODES)
        return 0

    monkeypatch.setattr(check, "run", run)
    assert main(["check", "x"]) == (1 if error else 0)
    for text in capsys.readouterr():
        assert "[2J" in text
        assert text.replace("\n", "").isprintable()


def test_a_usage_error_prints_none_either(capsys):
    with pytest.raises(SystemExit):
        main(["check", "x", f"--{CODES}"])
    assert capsys.readouterr().err.replace("\n", "").isprintable()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(GAMES)
    (tmp_path / "bad.py").write_text("x = 1\n1 / 0")


def test_a_game_of_ones_own_gets_its_options(files):
    assert load_game("mine.py:muddy", players=4) == load_game("muddy-children", players=4)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("mine.py", "mine.py:MyGame"),
        ("mine.py:mudy", "did you mean 'muddy'"),
        ("mine.py:broken", "KeyError.*line 4"),
        ("mine.py:number", "not a game"),
        ("bad.py:Game", "ZeroDivisionError.*line 2"),
        ("none.py:Game", "no file none.py"),
    ],
)
def test_a_game_that_cannot_be_loaded_is_explained(name, why, files):
    with pytest.raises(ValueError, match=why):
        load_game(name)

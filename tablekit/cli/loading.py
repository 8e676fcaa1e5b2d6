"""Games and functions that a command line names, users' own among them. Only such a name ever runs a file."""

import runpy
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path
from traceback import extract_tb
from typing import Any

import tablekit as tk
from tablekit.bots.included import as_bot
from tablekit.core.errors import unknown
from tablekit.core.protocol import Policy
from tablekit.replay.parser.fields import read_option
from tablekit.replay.parser.header import included_game

BOT_HELP = "a bot's name, MODEL.json or FILE.py[:FUNCTION]"


def load_game(name: str, /, **options: Any) -> tk.Game:
    """An included game, FILE.efg or FILE.py:CLASS."""
    if name.lower().endswith(".efg"):
        if options:
            raise ValueError("a game from an .efg file has no options")
        return tk.read_efg(name)
    if name.endswith(".py"):
        raise ValueError(f"say which class of {name} is the game, as in {name}:MyGame")
    if ".py:" not in name:
        return tk.game(name, **options)
    path, _, member = name.rpartition(":")
    make = load(path, member)
    try:
        made = make(**options)
    except Exception as error:
        raise ValueError(f"{name} can't be set up: {_trouble(error, Path(path).expanduser())}") from error
    if not isinstance(made, tk.Game):
        raise ValueError(f"{name} is not a game: name a subclass of tk.CardGame or tk.Game")
    return made


def add_game_arguments(parser: ArgumentParser) -> None:
    """GAME, with what `options_in` reads."""
    add = parser.add_argument
    add("game", metavar="GAME", help=f"{', '.join(tk.list_games())}, FILE.efg or FILE.py:CLASS")
    add("--players", type=int, metavar="N")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="an option of the game; may be repeated")


def options_in(args: Namespace) -> dict[str, Any]:
    """What `--players` and each `--option` say."""
    return ({} if args.players is None else {"players": args.players}) | dict(map(read_option, args.option))


def game_with(name: str, options: dict[str, Any]) -> tk.Game:
    """With options as `read_option` reads them from a command line."""
    if name in tk.list_games():
        return included_game(name, options)
    words = {key: list(map(str, value)) for key, value in options.items() if isinstance(value, list)}
    return load_game(name, **options | words)  # cards such as 2 and 10 are words


@cache
def _named(function: Policy, name: str) -> Policy:
    def bot(view: tk.View) -> Any:
        return function(view)

    bot.__name__ = name
    return bot


def load_bot(name: str) -> Policy:
    """One of ours, a saved model, a file's function, or a file's function `bot` under the file's name."""
    if name.endswith(".json"):
        return tk.read_model(name)
    if name.endswith(".py"):
        return _named(load(name, "bot"), Path(name).stem)
    if ".py:" in name:
        path, function = name.rsplit(":", 1)
        return _named(load(path, function), f"{Path(path).stem}:{function}")
    return as_bot(name)


def files_in(*names: str) -> list[str]:
    """The files that these names of games and bots are read from, so that no output replaces one."""
    return [name.rpartition(".py:")[0] + ".py" if ".py:" in name else name for name in names]


def load(path: str, name: str) -> Callable[..., Any]:
    """A function or class of a Python file."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(f"there is no file {path}")
    defined = _run(file, file.read_bytes())
    if name not in defined:
        raise ValueError(f"{path}: {unknown('function or class', name, defined)}")
    return defined[name]


@cache
def _run(file: Path, version: bytes) -> dict[str, Callable[..., Any]]:
    try:
        return {name: thing for name, thing in runpy.run_path(str(file)).items() if callable(thing)}
    except (Exception, SystemExit) as error:
        raise ValueError(f"{file} can't be run: {_trouble(error, file)}") from error


def _trouble(error: BaseException, file: Path) -> str:
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(file)]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")

"""The flags of every command that reads a replay."""

from argparse import ArgumentParser

from tablekit.cli.loading import load, load_game
from tablekit.core.protocol import Game
from tablekit.replay.parser.header import Supplied


def add_reading_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--game", metavar="FILE.py:CLASS", help="the rules, for a game of your own; or FILE.efg")
    parser.add_argument("--encoding", help="of the replay, such as cp1251, if it is not found by itself")


def supplied_game(name: str | None) -> Supplied:
    """What `--game` names. A class is set up later, with the players and options of each replay's header."""
    if name is None:
        return None
    rules = load(*name.rsplit(":", 1)) if ".py:" in name else None
    return rules if isinstance(rules, type) and issubclass(rules, Game) else load_game(name)

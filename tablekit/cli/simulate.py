"""`tablekit simulate GAME`"""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import tablekit as tk
from tablekit._util import files
from tablekit._util.text import as_csv
from tablekit.analysis.comparisons import Comparison, compare
from tablekit.analysis.simulation import Mishap, Simulation, simulate
from tablekit.bots.included import as_bot
from tablekit.bots.models import read_model
from tablekit.cli.loading import game_with, load, options_in
from tablekit.core.errors import unknown
from tablekit.core.protocol import Game, Policy
from tablekit.replay.parser.fields import read_option

PLOT_MARK = "<!-- tablekit plot -->\n"
"""How a page that we may replace begins. Plotly's own opening differs by version, and is on users' own figures too."""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=f"{', '.join(tk.list_games())}, FILE.efg or FILE.py:CLASS")
    add("--players", type=int, metavar="N")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="an option of the game; may be repeated")
    add("--versus", action="append", default=[], metavar="NAME=VALUE", help="compare with this option changed")
    add("--bots", nargs="+", default=["random"], metavar="BOT", help="a bot's name, MODEL.json or FILE.py[:FUNCTION]")
    add("--rotate", action="store_true", help="move the bots round the seats; there may then be more bots than seats")
    add("--games", type=int, default=1000, metavar="N", help="how many games (%(default)s)")
    add("--seed", type=int, default=0)
    add("--workers", type=int, default=1, metavar="N", help="how many processes")
    add("--by", action="append", metavar="GROUPING", help="seat, bot, ending, role, card or 'last card'; repeatable")
    add("--csv", type=Path, metavar="FILE", help="write one row for each seat of each game")
    add("--plot", type=Path, metavar="PAGE.html", help="write the first table as a page that works offline")


def run(args: Namespace) -> int:
    options = options_in(args)
    game = game_with(args.game, options)
    other = game_with(args.game, options | dict(map(read_option, args.versus))) if args.versus else None
    bots = [load_bot(name) for name in args.bots]
    inputs = [name.rpartition(".py:")[0] + ".py" if ".py:" in name else name for name in (args.game, *args.bots)]
    if args.csv:
        files.output(args.csv, "table", [b"game,seat,bot,", b"rules,game,seat,bot,"], inputs)
    check_plot(args.plot, inputs, args.csv)
    for by in args.by or ():
        _check_grouping(game, by)
    settings = {"games": args.games, "seed": args.seed, "workers": args.workers, "rotate": args.rotate}
    settings["records"] = args.csv is not None
    with warnings.catch_warnings(action="ignore", category=Mishap):
        results = compare(game, other, bots, **settings) if other else simulate(game, bots, **settings)
    groupings = [by for by in args.by or results.usual() if by in results.groupings]
    print(results.text(groupings))
    if args.csv:
        _write_records(results, args.csv)
    if args.plot:
        write_plot(tk.plot_wins(results, *groupings[:1]), args.plot)
    return 130 if (results.second if isinstance(results, Comparison) else results).interrupted else 0


def _check_grouping(game: Game, by: str) -> None:
    """A slip of the pen should show before a long run, not after it."""
    if by not in (groupings := simulate(game, games=10).groupings):
        raise ValueError(unknown("grouping", by, groupings))


@cache
def _named(function: Policy, name: str) -> Policy:
    def bot(view: tk.View) -> Any:
        return function(view)

    bot.__name__ = name
    return bot


def load_bot(name: str) -> Policy:
    """One of ours, a saved model, a file's function, or a file's function `bot` under the file's name."""
    if name.endswith(".json"):
        return read_model(name)
    if name.endswith(".py"):
        return _named(load(name, "bot"), Path(name).stem)
    if ".py:" in name:
        path, function = name.rsplit(":", 1)
        return _named(load(path, function), f"{Path(path).stem}:{function}")
    return as_bot(name)


def check_plot(path: Path | None, inputs: Sequence[files.File], other_output: Path | None) -> None:
    if path and other_output and path.resolve() == other_output.resolve():
        raise ValueError(f"{path} is named for two outputs: give the plot a name of its own")
    if path:
        files.output(path, "plot", [PLOT_MARK.encode()], inputs)


def write_plot(figure: Any, path: Path) -> None:
    from tablekit.display.theme import CONFIG

    files.write(path, PLOT_MARK + figure.to_html(config=CONFIG, include_plotlyjs=True))
    print(f"Wrote {path}")


def _write_records(results: Simulation | Comparison, path: Path) -> None:
    if isinstance(results, Comparison):
        sides = zip(results.labels, (results.first, results.second), strict=True)
        rows = [{"rules": name} | row for name, side in sides for row in side.records]
    else:
        rows = results.records
    columns = list(dict.fromkeys(key for row in rows for key in row))
    files.write(path, as_csv(columns, rows))
    print(f"Wrote {path}")

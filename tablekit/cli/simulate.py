"""`tablekit simulate GAME`: many games between bots, or the same under two sets of options."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

import tablekit as tk
from tablekit.analysis.comparisons import Comparison, compare
from tablekit.analysis.simulation import SimulationWarning, simulate
from tablekit.cli.loading import BOT_HELP, add_game_arguments, files_in, game_with, load_bot, options_in
from tablekit.cli.outputs import check_plot, check_table, write_plot, write_table
from tablekit.core.errors import unknown
from tablekit.core.protocol import Game
from tablekit.replay.parser.fields import read_option


def add_arguments(parser: ArgumentParser) -> None:
    add_game_arguments(parser)
    add = parser.add_argument
    add("--versus", action="append", default=[], metavar="NAME=VALUE", help="compare with this option changed")
    add("--bots", nargs="+", default=["random"], metavar="BOT", help=BOT_HELP)
    add("--rotate", action="store_true", help="move the bots round the seats; there may then be more bots than seats")
    add("--games", type=int, default=1000, metavar="N", help="how many games (%(default)s)")
    add("--seed", type=int, default=0)
    add("--workers", type=int, default=1, metavar="N", help="how many processes")
    add("--by", action="append", metavar="GROUPING", help="seat, bot, ending, 'turn order', role or card; repeatable")
    add("--csv", type=Path, metavar="FILE", help="write one row for each seat of each game")
    add("--plot", type=Path, metavar="PAGE.html", help="write the first table as a page that works offline")


def run(args: Namespace) -> int:
    options = options_in(args)
    game = game_with(args.game, options)
    other = game_with(args.game, options | dict(map(read_option, args.versus))) if args.versus else None
    bots = [load_bot(name) for name in args.bots]
    inputs = files_in(args.game, *args.bots)
    check_table(args.csv, inputs)
    check_plot(args.plot, inputs, args.csv)
    for by in args.by or ():
        _check_grouping(game, by)
    settings = {"games": args.games, "seed": args.seed, "workers": args.workers, "rotate": args.rotate}
    settings["records"] = args.csv is not None
    with warnings.catch_warnings(action="ignore", category=SimulationWarning):
        results = compare(game, other, bots, **settings) if other else simulate(game, bots, **settings)
    groupings = [by for by in args.by or results.usual() if by in results.groupings]
    print(results.text(groupings))
    if args.csv:
        write_table(results.records, args.csv)
    if args.plot:
        write_plot(tk.plot_wins(results, *groupings[:1]), args.plot)
    return 130 if (results.second if isinstance(results, Comparison) else results).interrupted else 0


def _check_grouping(game: Game, by: str) -> None:
    """A slip of the pen should show before a long run, not after it."""
    groupings = simulate(game, games=10).groupings
    if by not in groupings:
        raise ValueError(unknown("grouping", by, groupings))

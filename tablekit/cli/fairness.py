"""`tablekit fairness GAME`: the report for a game's designer."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

import tablekit as tk
from tablekit._util.progress import tracked
from tablekit.analysis.simulation import SimulationWarning
from tablekit.cli.loading import BOT_HELP, add_game_arguments, files_in, game_with, load_bot, options_in
from tablekit.cli.outputs import check_plot, check_table, write_plot, write_table


def add_arguments(parser: ArgumentParser) -> None:
    add_game_arguments(parser)
    add = parser.add_argument
    add("--bots", nargs="+", metavar="BOT", help=f"{BOT_HELP}; by default the game's trained bot, or one trained now")
    add("--games", type=int, default=1000, metavar="N", help="how many games (%(default)s)")
    add("--seed", type=int, default=0)
    add("--workers", type=int, default=1, metavar="N", help="how many processes")
    add("--plot", type=Path, metavar="PAGE.html", help="write the figures as a page that works offline")
    add("--csv", type=Path, metavar="FILE", help="write one row for each seat of each game")
    add("--replays", type=Path, metavar="FOLDER", help="write every game into a new folder, as game-NUMBER.replay")


def run(args: Namespace) -> int:
    game = game_with(args.game, options_in(args))
    bots = args.bots and [load_bot(name) for name in args.bots]
    inputs = files_in(args.game, *args.bots or ())
    check_table(args.csv, inputs)
    check_plot(args.plot, inputs, args.csv)
    if args.replays:
        _make_empty_folder(args.replays)
    with warnings.catch_warnings(action="ignore", category=SimulationWarning):
        report = tk.fairness(game, bots, args.games, args.seed, args.workers)
    print(report)
    if args.csv:
        write_table(report.records, args.csv)
    if args.plot:
        write_plot(tk.plot_fairness(report), args.plot)
    if args.replays:
        for number in tracked(range(report.games), "Writing replays", report.games):
            report.replay(number).save(args.replays / f"game-{number}.replay")
        print(f"Wrote {report.games:,} replays in {args.replays}")
    return 130 if report.interrupted else 0


def _make_empty_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FileExistsError(f"{folder} is not an empty folder: name a new one for the replays")
    folder.mkdir(exist_ok=True)

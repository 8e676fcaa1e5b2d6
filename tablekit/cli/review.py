"""The command `tablekit review FILE`, which prints a game's review and writes it into a copy of the replay."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tablekit._util import files
from tablekit.analysis.review.reviews import review
from tablekit.cli.loading import load_bot
from tablekit.cli.outputs import check_plot, write_plot
from tablekit.cli.reading import add_reading_arguments, supplied_game
from tablekit.replay.files import read


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("-o", "--output", type=Path, metavar="FILE", help="where the reviewed replay goes (NAME-reviewed.replay)")
    add_reading_arguments(parser)
    add("--model", metavar="BOT", help="who makes every later move: a bot, MODEL.json or FILE.py:FUNCTION")
    add("--seat", action="append", help="review only this player, by name or as p0; may be repeated")
    add("--playouts", type=int, metavar="N", help="try every move, with N games for each close one")
    add("--effort", type=float, default=1, metavar="X", help="do X times the usual work, to find smaller mistakes")
    add("--seed", type=int, default=0)
    add("--all", action="store_true", help="print and write every move of every decision")
    add("--hindsight", action="store_true", help="add what only the true cards show")
    add("--plot", type=Path, metavar="PAGE.html", help="write each player's chances as a page that works offline")


def run(args: Namespace) -> int:
    replay = read(args.file, game=supplied_game(args.game), encoding=args.encoding)
    output = args.output or args.file.with_name(f"{args.file.stem}-reviewed.replay")
    if args.output is None and output.exists():
        raise ValueError(f"{output} exists: name it with -o to replace it, or name another file")
    if output.resolve() != args.file.resolve():  # save keeps a backup of any replay that it replaces
        files.output(output, "replay", [b""] if output.suffix == ".replay" else [b"format:"])
    check_plot(args.plot, [args.file], output)
    model = args.model and load_bot(args.model)
    settings = {"playouts": args.playouts, "seed": args.seed, "hindsight": args.hindsight, "table": args.all}
    found = review(replay, model=model, effort=args.effort, seats=args.seat, **settings)
    print(found)
    found.replay.save(output)
    print(f"\nWrote {output}")
    if args.plot:
        from tablekit.figures.review_figure import plot_review

        write_plot(plot_review(found, hindsight=found.with_hindsight), args.plot)
    return 0

"""`tablekit train GAME`: learn a model by self-play, and save it."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tablekit._util import files
from tablekit.bots.models import OPENING
from tablekit.bots.training import BUDGET, train
from tablekit.cli.loading import BOT_HELP, add_game_arguments, files_in, game_with, load_bot, options_in


def add_arguments(parser: ArgumentParser) -> None:
    add_game_arguments(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="MODEL.json",
        help="by default GAME.json, if that is free",
    )
    add("--budget", type=int, default=BUDGET, metavar="TURNS", help="%(default)s by default: about a minute")
    add("--seed", type=int, default=0)
    add("--company", nargs="+", metavar="BOT", help=f"who else sits at the table in some games: {BOT_HELP}")


def run(args: Namespace) -> int:
    game = game_with(args.game, options_in(args))
    company = args.company and [load_bot(name) for name in args.company]
    output = args.output or Path(f"{files.safe_stem(game.name)}.json")
    if not args.output and output.exists():
        raise FileExistsError(f"{output} exists: name another file with -o, or that one to replace it")
    files.output(output, "model", [OPENING], files_in(args.game, *args.company or ()))
    with warnings.catch_warnings(record=True) as warned:
        model = train(game, args.seed, args.budget, company=company)
    print(*(warning.message for warning in warned), model, sep="\n")
    model.save(output)
    print(f"\nWrote {output}")
    return 0

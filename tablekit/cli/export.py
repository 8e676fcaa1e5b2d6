"""`tablekit export`: write a replay as one page that works offline."""

import argparse
import re
from pathlib import Path

from tablekit._util import files
from tablekit.cli.reading import add_reading_arguments, supplied_game
from tablekit.replay.files import read
from tablekit.replay.nodes import OPEN
from tablekit.ui.perspectives import perspective
from tablekit.ui.viewer.page import held_by, holds, page_html


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a replay")
    parser.add_argument("-o", "--output", type=Path, metavar="PAGE.html", help="by default, FILE with .html")
    parser.add_argument("--seat", help="keep only what this seat saw: a player's name, p0, p1... or spectator")
    parser.add_argument("--samples", type=int, metavar="N", help="for each belief: 1000, or 400 in a long game")
    parser.add_argument("--thorough", action="store_true", help="work out beliefs at every step, however long it takes")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> int:
    replay = read(args.file, game=supplied_game(args.game), encoding=args.encoding)
    page = args.output or args.file.with_suffix(".html")
    if page.suffix.lower() == ".replay":
        raise ValueError(f"{page} is no place for a page: give -o a name that ends in .html")
    page = files.output(page, "page", [b"<!doctype html", b"<html"], [args.file])
    left_out = []
    if args.seat is not None:
        numbered = args.seat.isdecimal() and args.seat not in replay.names
        seat = perspective(replay, int(args.seat) if numbered else args.seat)
        if seat != OPEN:
            replay, annotations = replay.seen_by(seat)
            left_out = ["every card that this seat didn't see, and the other perspectives", *annotations]
    html = page_html(replay, samples=args.samples, thorough=args.thorough)
    earlier = held_by(page) if page.is_file() else holds(replay)
    files.write(page, html)
    print(f"Wrote {page} ({len(html.encode()) / 1e6:.1f} MB). It holds {holds(replay)}.")
    if earlier != holds(replay):
        print(f"It replaced {f'the page that held {earlier}' if earlier else 'an earlier page'}. To keep one for each:")
        for number, name in enumerate(replay.names):
            label = name if re.fullmatch(r"[\w-]+", name) else f"p{number}"
            print(f"  --seat p{number} -o {page.with_stem(f'{args.file.stem}-{label}')}")
    if left_out:
        print("Left out:", *left_out, sep="\n  ")
    return 0

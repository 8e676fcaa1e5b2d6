"""`tablekit export`: write a replay as one page that works offline."""

import argparse
from pathlib import Path

from tablekit.controllers.study import OPEN, perspective
from tablekit.replay.files import read
from tablekit.web.page import page_html

SAMPLES = 1000
"""Fewer than a single belief gets, since a page needs hundreds of them."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a replay")
    parser.add_argument("-o", "--output", type=Path, metavar="PAGE.html", help="by default, FILE with .html")
    parser.add_argument("--seat", help="keep only what this seat saw: a player's name, p0, p1... or spectator")
    parser.add_argument("--samples", type=int, default=SAMPLES, metavar="N", help="for each belief (%(default)s)")


def run(args: argparse.Namespace) -> int:
    replay, page = read(args.file), args.output or args.file.with_suffix(".html")
    # Checked now, since the beliefs may take minutes.
    if page.suffix.lower() == ".replay" or page.resolve() == replay.path or page.is_dir():
        raise ValueError(f"{page} is no place for a page: give -o a name that ends in .html")
    if not page.parent.is_dir():
        raise ValueError(f"there is no folder {page.parent} to write {page.name} in")
    left_out = []
    if args.seat is not None:
        numbered = args.seat.isdecimal() and args.seat not in replay.names
        if (seat := perspective(replay, int(args.seat) if numbered else args.seat)) != OPEN:
            replay, annotations = replay.seen_by(seat)
            left_out = ["every card that this seat didn't see, and the other perspectives", *annotations]
    page.write_bytes(page_html(replay, samples=args.samples).encode())
    chair = "a spectator" if replay.chair_seat is None else replay.names[replay.chair_seat]
    whose = "every perspective, so it gives away all cards" if replay.chair is None else f"what {chair} saw"
    print(f"Wrote {page} ({page.stat().st_size / 1e6:.1f} MB). It holds {whose}.")
    if left_out:
        print("Left out:", *left_out, sep="\n  ")
    return 0

"""`tablekit host GAME`: serve a class from a terminal, with the teacher's panel as a page."""

import io
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import segno

import tablekit as tk
from tablekit.cli.loading import game_with, load_bot, options_in
from tablekit.ui.classroom.addresses import ADVICE
from tablekit.ui.classroom.hosting import Host
from tablekit.ui.classroom.results import usual_folder


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=f"{', '.join(tk.list_games())}, FILE.efg or FILE.py:CLASS")
    add("--players", type=int, metavar="N", help="seats at each table")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="an option of the game; may be repeated")
    add("--ip", metavar="ADDRESS", help="where to listen: by default this computer alone; 0.0.0.0 for its networks")
    add("--port", type=int, metavar="N", help="by default the first free one from 8420")
    add("--public-url", metavar="URL", help="the address of a tunnel or proxy that leads here")
    add("--bots", metavar="BOT", help="who fills spare seats: a bot's name, MODEL.json or FILE.py[:FUNCTION]")
    add("--beliefs", action="store_true", default=None, help="let students see their beliefs")
    add("--hints", action="store_true", default=None, help="let students ask for hints")
    add("--timer", type=int, metavar="SECONDS", help="after this long, a bot makes a student's move")
    add("--rehearse", type=int, default=0, metavar="N", help="add so many simulated students")
    add("--seed", type=int, help="fix the tables and the deals")
    add("--folder", default="classes", help="for the journal, replays and results (%(default)s)")
    add("--resume", nargs="?", const=True, metavar="JOURNAL", help="go on with the latest class, or with this one")


def run(args: Namespace) -> int:
    options = options_in(args)
    names = "ip", "port", "public_url", "beliefs", "hints", "timer", "rehearse", "seed", "folder", "resume"
    settings = {name: getattr(args, name) for name in names}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    host = tk.host(game_with(args.game, options), bots=args.bots and load_bot(args.bots), **settings)
    with host, suppress(KeyboardInterrupt):
        print(invitation(host), flush=True)
        while True:
            time.sleep(1)
    if host.room.rounds and host.room.journal.kept:
        print(f"\nThe replays, results.csv and answers.csv are in {usual_folder(host.room)}")
    return 0


def invitation(host: Host) -> str:
    """What the terminal shows: the students' link, the teacher's, and any class to resume."""
    room = host.room
    drawn = io.StringIO()
    segno.make_qr(host.url).terminal(drawn, compact=True, border=2)
    # A console without block characters would show each as an escape.
    blocks = "utf" in (sys.__stdout__ and sys.__stdout__.encoding or "").lower()
    lines = [drawn.getvalue()] if blocks else []
    lines += [f"Students join at: {host.url}", f"Room code: {host.code}", host.reach, ""]
    lines += [f"Teacher's page, with the Start button (keep this link to yourself): {host.teacher_url}", ""]
    if room.offers:
        lines += [f"A class was cut short: {offer.path}. {offer.remark}".strip() for offer in room.offers]
        lines += ["To go on with it, press Resume on the teacher's page, or host again with --resume.", ""]
    lines += [room.remark, ""] if room.remark else []
    return "\n".join([*lines, f"Phones can't connect? {ADVICE}", "Ctrl+C ends the class."])

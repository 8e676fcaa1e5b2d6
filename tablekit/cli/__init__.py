"""The `tablekit` command.

Start with `main`, below. Each subcommand is a module with `add_arguments(parser)` and `run(args)`, and `check` is the
simplest. `loading`, `reading` and `outputs` hold the flags that several of them share.
"""

import argparse
import io
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from typing import TextIO, cast

from tablekit import __version__
from tablekit._util.text import printable

COMMANDS = {
    "lab": "copy the course and the replays to a folder, and open the tour in JupyterLab",
    "host": "host a live class, with a table on every student's phone",
    "check": "check replay files, and prove their claims",
    "export": "write a replay as one page that works offline",
    "review": "weigh each decision of a replay from what its seat knew then",
    "simulate": "play many games between bots",
    "fairness": "report who wins a game, by turn order and role, how it ends and how long it lasts",
    "train": "let a game teach itself a bot, and save the model",
}


class Printable(io.TextIOBase):
    """A stream on which users' text stays text. A progress bar needs control codes, so it writes to `unfiltered`."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        # Names in Japanese must not crash a console that can't print them.
        encoding = self.unfiltered.encoding or "utf-8"
        self.unfiltered.write(printable(text).encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        self.unfiltered.flush()


def main(argv: Sequence[str] | None = None) -> int:
    with redirect_stdout(cast(TextIO, Printable(sys.stdout))), redirect_stderr(cast(TextIO, Printable(sys.stderr))):
        return _run(list(sys.argv[1:] if argv is None else argv))


def _run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tablekit")
    parser.add_argument("--version", action="version", version=f"tablekit {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args, rest = parser.parse_known_args(words)
    if rest and args.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.rest = rest
    try:
        return int(args.run(args))
    except (ValueError, OSError) as error:
        print(f"tablekit {args.command}: {error}", file=sys.stderr)
        return 1
    except Exception:  # Left to Python, its message would be printed with its control codes.
        traceback.print_exc()
        return 1
    except KeyboardInterrupt:
        return 130

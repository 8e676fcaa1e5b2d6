"""The `tablekit` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from tablekit import __version__

COMMANDS = {
    "lab": "copy the course and the replays to a folder, and open the tour in JupyterLab",
    "check": "check replay files, and prove their claims",
    "export": "write a replay as one page that works offline",
    "review": "weigh each decision of a replay from what its seat knew then",
    "simulate": "play many games between bots",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in sys.stdout, sys.stderr:
        # Names in Japanese must not crash a console that can't print them.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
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
    except KeyboardInterrupt:
        return 130

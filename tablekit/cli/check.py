"""`tablekit check`: is every move legal, and is every claim true?"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from glob import glob
from pathlib import Path

from tablekit._util.progress import tracked
from tablekit._util.text import counted
from tablekit.cli.reading import add_reading_arguments, supplied_game
from tablekit.core.seating import named
from tablekit.replay.errors import OtherGame, ReplayError
from tablekit.replay.files import load
from tablekit.replay.parser.building import Claims
from tablekit.replay.parser.header import Supplied
from tablekit.replay.tree import Replay

FINE = 0
WRONG = 1
UNDECIDED = 3
OUTCOMES = {True: "proved", False: "false", None: "undecided"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a replay, or a folder of them")
    add_reading_arguments(parser)
    parser.epilog = f"Exit status: {FINE} all is well, {WRONG} an error or a false claim, {UNDECIDED} an undecided one."


def run(args: Namespace) -> int:
    game = supplied_game(args.game)
    statuses = {_check(file, game, args.encoding) for name in args.files for file in _files(name)}
    return WRONG if WRONG in statuses else max(statuses)


def _files(name: str) -> list[str]:
    if Path(name).is_dir():
        return sorted(map(str, Path(name).rglob("*.replay"))) or [str(Path(name, "*.replay"))]
    # Windows shells leave wildcards to the program.
    return [name] if Path(name).exists() else sorted(glob(name)) or [name]  # noqa: PTH207


def _check(file: str, game: Supplied, encoding: str | None) -> int:
    try:
        replay, claims = _load(file, game, encoding)
    except (ReplayError, OSError) as error:
        print(f"{file}: {error.strerror}" if isinstance(error, OSError) else str(error))
        return WRONG
    for warning in replay.warnings:
        print(f"{file}: warning: {warning}")
    outcomes: Counter[str] = Counter()
    for line, node, claim in tracked(claims, "claims", len(claims)):
        # Files without claims are checked without loading SciPy.
        from tablekit.replay.claims import judge

        try:
            true, reading, reasons = judge(replay, node, claim)
            outcome = OUTCOMES[true]
        except ValueError as error:
            outcome = "not understood"
            reading = claim.text
            reasons = (str(error),)
        outcomes[outcome] += 1
        print(f"{file}, line {line}: the claim '{reading}' is {outcome}", *reasons, sep="\n  ")
    status = WRONG if outcomes["false"] + outcomes["not understood"] else UNDECIDED if outcomes["undecided"] else FINE
    tally = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()) or "none"
    word = {FINE: "ok", WRONG: "FAILED", UNDECIDED: "undecided"}[status]
    print(f"{file}: {word}. {'; '.join(_summary(replay))}; claims: {tally}")
    return status


def _load(file: str, game: Supplied, encoding: str | None) -> tuple[Replay, Claims]:
    """A folder may hold several games, so `--game` is only for the files that name its game."""
    try:
        return load(file, game, encoding)
    except OtherGame:
        print(f"{file}: this is not the game that --game names, so those rules are not used")
        return load(file, None, encoding)


def _summary(replay: Replay) -> Iterator[str]:
    """Enough for the writer to see that the file was read as it was meant."""
    last = replay.main_line[-1]
    seat = replay.chair_seat
    chair = "" if replay.chair is None else f" from {'a spectator' if seat is None else replay.names[seat]}'s chair"
    yield f"{replay.game.name}{chair}, {counted(last.depth, 'step')}"
    if result := getattr(last.at, "result", None):
        winners = ", ".join(replay.names[seat] for seat in result.winners) or "nobody"
        yield f"won by {winners}" + (f" ({result.ending})" if result.ending else "")
    elif last.turn is None:
        yield named(f"over, but the result needs a line '{getattr(last.at, 'missing', '')}' filled in", replay.names)
    else:
        yield "unfinished"
    if variations := sum(node.starts_variation for node in replay.root.walk()):
        yield counted(variations, "variation")

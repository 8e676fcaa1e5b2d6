"""Plays recorded games of Avalon, and checks their winners: `python scripts/real_avalon.py games.jsonl.gz`.

Each line of the file has `players`, `roles`, `moves` and `winners`. The collection that we check against,
WhoaWhoa/avalonlogs, has no licence, so none of its games is in this project.
"""

import argparse
import gzip
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import tablekit as tk


@cache
def _game(*roles: str) -> tk.CardGame:
    return tk.game("avalon", players=len(roles), roles=roles)


def records(path: str | Path) -> Iterator[tuple[tk.CardGame, list[str], tuple[int, ...]]]:
    """Each game with its moves and its recorded winners. Games with the same roles share one object."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            yield _game(*sorted(record["roles"])), record["moves"], tuple(sorted(record["winners"]))


def fault(game: tk.CardGame, moves: list[str], winners: tuple[int, ...]) -> str:
    try:
        end = game.reach(moves)
    except tk.IllegalMove as error:
        return str(error)
    return "" if end.turn is None and end.winners == winners else f"won by {end.winners}, and recorded as {winners}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    faults = [fault(*record) for record in records(parser.parse_args().file)]
    for line, found in enumerate(faults, 1):
        if found:
            print(f"line {line}: {found}")
    print(f"{faults.count(''):,} of {len(faults):,} games play to their recorded winners")
    sys.exit(any(faults) or not faults)


if __name__ == "__main__":
    main()

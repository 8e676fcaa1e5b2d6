"""Telling early that a game tree is endless, or too large to walk."""

from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from random import Random

from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, State

SURVEY_AT = 12_000
"""A walk that has come this far pauses to estimate the whole."""
DEEPEST = 10_000
SCOUTS = 200
COUNTED = 5_000
"""The most outcomes of one chance step that a survey lists."""
MARGIN = 1.5


def whole(name: str, number: object, least: int) -> int:
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {number!r}")
    return int(number)


def worth_checking(depth: int) -> bool:
    """Lines are checked for a loop at doubling depths, so that checking costs next to nothing."""
    return depth > DEEPEST or (depth >= 32 and not depth & (depth - 1))


def check_line(line: Iterable[State], advice: str) -> None:
    """Refuse a line of play that comes back to a position, and so can go round for ever."""
    states = list(line)
    name = states[0].game.name
    if len({state.position for state in states}) < len(states):
        raise OutOfReach(f"the tree of {name} is infinite, because positions recur. {advice}")
    if len(states) > DEEPEST:
        raise OutOfReach(f"a line of {name} goes on past {DEEPEST:,} steps, so its tree may be infinite. {advice}")


def too_large(root: State, limit: int, advice: str) -> OutOfReach:
    return OutOfReach(f"the tree of {root.game.name} is over the limit of {limit:,} nodes. {advice}")


def survey(root: State, limit: int, advice: str, depth: int | None = None) -> int:
    """An estimate of the tree's nodes, from a random few at each depth. OutOfReach if it is well over the limit."""
    rng, level, weight, total = Random(0), [root], 1.0, 1.0
    for _ in range(200 if depth is None else depth):
        edges: list[tuple[State, str]] = []
        rng.shuffle(level)
        for done, state in enumerate(level, 1):
            if state.turn == CHANCE:
                edges += [(state, move) for move, _ in islice(state.chances(), COUNTED)]
            elif state.turn is not None:
                edges += [(state, move) for move in state.moves()]
            if len(edges) >= 4 * COUNTED:
                weight *= len(level) / done
                break
        total += weight * len(edges)
        if total > MARGIN * limit:
            raise too_large(root, limit, advice)
        if not edges:
            break
        kept = rng.sample(edges, min(SCOUTS, len(edges)))
        weight *= len(edges) / len(kept)
        level = [state.after(move) for state, move in kept]
    return round(total)

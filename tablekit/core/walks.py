"""Walking a whole game tree, and telling early that it is endless or too large."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice
from random import Random
from typing import TypeVar

from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, State

T = TypeVar("T")

MOST_NODES = 2_000_000
SURVEY_AT = 10_000
"""A walk that has come this far pauses to estimate the whole."""
DEEPEST = 2_000
SCOUTS = 300
COUNTED = 5_000
"""The most outcomes of one chance step that a survey lists."""
GLANCE = 200
MARGIN = 1.25


def walk(
    root: State,
    carried: T,
    branches: Callable[[State, T], Iterable[tuple[str, T]]],
    limit: int,
    advice: str,
    moves: Callable[[State], Iterable[str]] | None = None,
) -> Iterator[tuple[State, T]]:
    """Each state depth first, with what `branches` carried down to it. Only one line of play is held in memory.

    If `branches` leaves moves out, `moves` must list those that it keeps.
    """
    nodes = _descend(root, carried, branches, limit, advice)
    done = 0
    for node in tracked(islice(nodes, SURVEY_AT), "Walking the tree"):
        done += 1
        yield node
    if done == SURVEY_AT:
        rest = survey(root, limit, advice, moves=moves) - done
        yield from tracked(nodes, "Walking the tree (size estimated)", max(rest, 1))


def _descend(
    root: State, carried: T, branches: Callable[[State, T], Iterable[tuple[str, T]]], limit: int, advice: str
) -> Iterator[tuple[State, T]]:
    yield root, carried
    line = [] if root.turn is None else [(root, iter(branches(root, carried)))]
    nodes = 1
    check_at = 16
    while line:
        above, rest = line[-1]
        for move, carried in rest:
            if (nodes := nodes + 1) > limit:
                raise too_large(root, limit, advice)
            state = above.after(move)
            yield state, carried
            if state.turn is not None:
                line.append((state, iter(branches(state, carried))))
                if len(line) > check_at:
                    check_line([state for state, _ in line], advice)
                    check_at = min(2 * check_at, DEEPEST)
                break
        else:
            line.pop()


def check_line(line: list[State], advice: str) -> None:
    """Refuse a line of play that comes back to a position, and so can go round for ever."""
    name = line[0].game.name
    if len({state.position for state in line}) < len(line):
        raise OutOfReach(f"the tree of {name} is infinite, because positions recur. {advice}")
    if len(line) > DEEPEST:
        raise OutOfReach(f"a line of {name} goes on past {DEEPEST:,} steps, so its tree may be infinite. {advice}")


def too_large(root: State, limit: int, advice: str, likely: bool = False) -> OutOfReach:
    size = f"{'by a sample, ' if likely else ''}more than {limit:,} nodes (max_nodes sets the limit)"
    return OutOfReach(f"the tree of {root.game.name} is too large: {size}. {advice}")


def outcomes(state: State, limit: int, advice: str) -> Iterator[tuple[str, Fraction]]:
    """A chance step's outcomes. OutOfReach after the first few, if there are plainly more than the limit."""
    chances = iter(state.chances())
    first = list(islice(chances, GLANCE))
    if len(first) == GLANCE and sum(p for _, p in first) * 10 * limit < GLANCE:
        # The rare outcomes may just have come first, but then some rolls would repeat.
        rng = Random(0)
        if len({state.roll(rng) for _ in range(GLANCE)}) == GLANCE:
            raise OutOfReach(f"one chance step of {state.game.name} alone has over {limit:,} outcomes. {advice}")
    return chain(first, chances)


def survey(
    root: State,
    limit: int,
    advice: str,
    depth: int | None = None,
    moves: Callable[[State], Iterable[str]] | None = None,
) -> int:
    """An estimate of the tree's nodes, from a random few at each depth. OutOfReach if it is well over the limit."""

    def every_move(state: State) -> Iterable[str]:
        return (move for move, _ in outcomes(state, limit, advice)) if state.turn == CHANCE else state.moves()

    size = _estimate(root, moves or every_move, depth, SCOUTS, 10 * limit)
    if limit / 4 < size <= 10 * limit:
        # A small sample can be out by a factor of two, so a close call gets a larger one.
        size = _estimate(root, moves or every_move, depth, 15 * SCOUTS, MARGIN * limit)
    if size > MARGIN * limit:
        raise too_large(root, limit, advice, likely=True)
    return round(size)


def _estimate(
    root: State, moves: Callable[[State], Iterable[str]], depth: int | None, scouts: int, enough: float
) -> float:
    rng = Random(0)
    level = [root]
    weight = 1.0
    total = 1.0
    for _ in range(200 if depth is None else depth):
        edges: list[tuple[State, str]] = []
        for state in level:
            if state.turn is not None:
                edges += [(state, move) for move in islice(moves(state), COUNTED)]
            if total + weight * len(edges) > enough:
                break
        total += weight * len(edges)
        if total > enough or not edges:
            break
        # Evenly spaced picks keep every branch's share, which varies far less than a free sample.
        stride = max(1, len(edges) / scouts)
        kept = [edges[int((i + rng.random()) * stride) % len(edges)] for i in range(min(scouts, len(edges)))]
        weight *= stride
        level = [state.after(move) for state, move in kept]
    return total

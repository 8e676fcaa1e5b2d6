"""Beliefs held against the truth, and in a small game against brute force."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import and_

from tablekit.core import walks
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import count
from tablekit.core.protocol import CHANCE, State, View
from tablekit.knowledge.beliefs import belief
from tablekit.verification.inspection import Inspector

MOST_HISTORIES = 20_000
SAMPLES = 200
"""Few will do, since only proofs and exact figures are compared."""
EXCLUDED = "rules out what really happened"


def information_sets(inspector: Inspector) -> dict[View, dict[State, float]]:
    """Each view's histories, with their chances under even play. Empty if the tree is too large."""

    def branches(state: State, reach: float) -> list[tuple[str, float]]:
        if state.turn == CHANCE:
            return [(move, reach * p) for move, p in state.chances() if p]
        return [(move, reach / len(state.moves())) for move in state.moves()]

    sets: dict[View, dict[State, float]] = defaultdict(dict)
    try:
        walks.survey(inspector.game.start(), MOST_HISTORIES, "")
        for state, reach in walks.walk(inspector.game.start(), 1.0, branches, MOST_HISTORIES, ""):
            for view in filter(None, (inspector.view(state, seat) for seat in inspector.audience)):
                sets[view][state] = reach
    except OutOfReach:
        return {}
    return sets


def mistakes(view: View, real: dict[State, float], complete: bool) -> Iterator[tuple[str, State]]:
    """What the view's belief gets wrong, and where. `real` has histories that give the view: all, if `complete`."""
    found = belief(view, samples=SAMPLES)
    first = next(iter(real))
    total = sum(real.values())
    cells = found.cells()
    for zone, card, believed, status in cells:
        holding = {state for state in real if card in state.cards(zone)}
        against = [state for state in real if status == ("impossible" if state in holding else "certain")]
        p = sum(real[state] for state in holding) / total
        if against:
            yield f"takes it as {status} that {zone} holds {card}, which is wrong", against[0]
        elif complete and status == "possible" and len(holding) in (0, len(real)):
            yield f"doubts whether {zone} holds {card}, though all its histories agree", first
        elif complete and found.exact and abs(believed - p) > 1e-9:
            yield f"gives {believed:.6g} that {zone} holds {card}, and brute force {p:.6g}", first
    if complete or not cells:
        listed = dict(found.histories())
        yield from ((EXCLUDED, state) for state in real if state not in listed)
        # Where a seat can't notice a move, its histories differ in length, and no one weighting is the right one.
        if complete and len({len(state.history) for state in real}) == 1:
            for state, believed_p in listed.items():
                if abs(believed_p - (p := real.get(state, 0) / total)) > 1e-9:
                    yield f"gives this history {believed_p:.6g}, and brute force {p:.6g}", state
    elif found.knows(~reduce(and_, [count(z, card) == first.cards(z).count(card) for z, card, *_ in cells])):
        yield EXCLUDED, first

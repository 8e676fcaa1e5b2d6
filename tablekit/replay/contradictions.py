"""Where a one-chair record can't be true. SciPy loads on first use, so that other records are read without it."""

from collections.abc import Sequence

from tablekit.core.observer.constraints import Clue
from tablekit.core.table.view import TableView
from tablekit.replay.nodes import Node


def first_impossible(node: Node) -> int | None:
    """The first step of the line up to this node that no deal explains."""
    if not isinstance(node.at, TableView):
        return None
    from tablekit.knowledge.proof import program as proofs

    return proofs.first_impossible(node.at)


def is_possible(node: Node) -> bool:
    from tablekit.knowledge.proof.program import Program

    return not isinstance(node.at, TableView) or Program(node.at.constraints()).solve(whole=True) != "impossible"


def clashes(node: Node) -> tuple[Clue, ...]:
    """Observations up to this node that can't all be true, none of them needless. None if some deal explains all."""
    from tablekit.knowledge.proof.program import Program

    if not isinstance(node.at, TableView):
        return ()
    program = Program(observed := node.at.constraints())

    def clash(clues: Sequence[int]) -> bool:
        return program.solve(None, clues, whole=True) == "impossible"

    kept = list(range(len(observed.clues)))
    if not clash(kept):
        return ()
    # Drop long stretches first and single clues last, the earliest first.
    for size in [len(kept) >> shift for shift in range(1, len(kept).bit_length())]:
        for stretch in [kept[at : at + size] for at in range(0, len(kept), size)]:
            if clash(fewer := [clue for clue in kept if clue not in stretch]):
                kept = fewer
    return tuple(observed.clues[clue] for clue in kept)

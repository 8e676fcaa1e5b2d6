"""Where a one-chair record can't be true. SciPy loads on first use, so that other records are read without it."""

from tablekit.core.cardgame import TableView
from tablekit.core.observer.constraints import Clue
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
    observed = node.at.constraints()
    program = Program(observed)
    if program.solve(whole=True) != "impossible":
        return ()
    return tuple(observed.clues[clue] for clue in program.least_clues())

"""Where a one-chair record can't be true."""

from tablekit.core.view import TableView
from tablekit.replay.nodes import Node


def first_impossible(node: Node) -> int | None:
    """The first step of the line up to this node that no deal explains."""
    if not isinstance(node.at, TableView):
        return None
    from tablekit.knowledge import proofs  # Records with all cards known are read without SciPy.

    return proofs.first_impossible(node.at)

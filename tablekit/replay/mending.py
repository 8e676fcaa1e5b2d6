"""Changing a step where it stands. The record is written with the change and read again, so all later lines are tried.

Each function gives a new replay, in which whatever no longer fits is kept in the nodes' `unread`.
"""

from tablekit.replay.nodes import Node
from tablekit.replay.parser.reader import parse
from tablekit.replay.record import R
from tablekit.replay.writer import Writer


def change(replay: R, node: Node, text: str) -> R:
    """With these lines, a move and its notes, in place of a node's. Its annotations stay."""
    writer, twin = _draft(replay, node)
    _parent(twin)
    move, *notes = _lines(text)
    if twin.mark and not move.endswith(("]", "!")) and not {*"#>"} & {*move}:
        move += f" [{twin.mark}]"
    twin.remarks += [twin.aside] if twin.aside and twin.aside not in move else []
    writer.typed[twin] = [move, *notes]
    return _reread(replay, writer)


def insert(replay: R, node: Node, text: str) -> R:
    """With these lines after a node."""
    writer, twin = _draft(replay, node)
    new = Node(twin.at, twin)
    new.children = twin.children
    twin.children = [new]
    for later in new.children:
        writer.typed[later] = writer.step(later)
        later.parent = new
    new.question = twin.question
    twin.question = None
    if not new.children:
        new.unread = twin.unread
        twin.unread = []
    writer.typed[new] = _lines(text)
    return _reread(replay, writer)


def remove(replay: R, node: Node) -> R:
    """Without this one step. What was written about it goes to the step before."""
    writer, twin = _draft(replay, node)
    parent = _parent(twin)
    for later in twin.children:
        writer.typed[later] = writer.step(later)
        later.parent = parent
    for heir in twin.children[:1]:
        heir.audience = twin.audience
        heir.remarks = [*twin.remarks, *filter(None, [twin.aside]), *heir.remarks]
    if not twin.starts_variation:
        parent.question = twin.question
        parent.claims += twin.claims
        for audience, text in twin.comments.items():
            parent.comments[audience] = "\n\n".join(filter(None, [parent.comments.get(audience), text]))
    at = parent.children.index(twin)
    parent.children[at : at + 1] = twin.children
    (twin.children[0] if twin.children else parent).unread += twin.unread
    return _reread(replay, writer)


def retype(replay: R, node: Node, index: int, text: str) -> R:
    """With other text for one of a node's unread passages. No text drops it."""
    writer, twin = _draft(replay, node)
    twin.unread[index] = twin.unread[index]._replace(text=text)
    return _reread(replay, writer)


def _draft(replay: R, node: Node) -> tuple[Writer, Node]:
    draft = replay.copy()
    return Writer(draft), draft.at(node.path)


def _parent(node: Node) -> Node:
    if node.parent is None:
        raise ValueError("the start of a game is no step")
    return node.parent


def _lines(text: str) -> list[str]:
    if not text.strip():
        raise ValueError("type the move")
    return text.strip().splitlines()


def _reread(replay: R, writer: Writer) -> R:
    mended, _ = parse(writer.text(), replay.game, type(replay), lenient=True)
    mended.path = replay.path
    mended.digests = replay.digests
    return mended

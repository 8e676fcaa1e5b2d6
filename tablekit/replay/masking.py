"""A replay cut down to what one seat saw."""

from collections import Counter

from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.protocol import CHANCE
from tablekit.core.view import TableView
from tablekit.replay.nodes import PUBLIC, Audience, Node, Onlooker
from tablekit.replay.tree import Replay

CUT = "variation ending"
WHY = {
    "comment": "neither this seat's nor marked public",
    "claim": "neither this seat's nor marked public",
    "variation": "neither this seat's nor marked public",
    "question": "put to another seat",
    "mark": "on another seat's move",
    "# comment": "in the file's source",
    CUT: "from where hidden cards would be shown",
}


def mask(replay: Replay, chair: Onlooker) -> tuple[Replay, list[str]]:
    masked = Replay(replay.game, names=replay.names, chair=chair)
    masked.title, masked.date, masked.event = replay.title, replay.date, replay.event
    seat, own = masked.chair_seat, replay.chair is not None
    replay.root.view(seat)  # refuses any other seat of a one-chair record
    # In a one-chair record, whatever is unmarked is the chair's own.
    readers: set[Audience] = {PUBLIC, None if own else PUBLIC, PUBLIC if seat is None else seat}
    left = Counter({"# comment": sum(map(len, replay.remarks.values()))})
    waiting = [(replay.root, masked.root, True)]
    while waiting:
        node, twin, happened = waiting.pop()
        twin.comments = {audience: text for audience, text in node.comments.items() if audience in readers}
        twin.claims = [claim for claim in node.claims if claim.audience in readers]
        twin.mark = node.mark if own or node.mover == seat else ""
        twin.question = node.question if own or node.turn == seat else None
        left["comment"] += len(node.comments) - len(twin.comments)
        left["claim"] += len(node.claims) - len(twin.claims)
        left["mark"] += node.mark != twin.mark
        left["question"] += node.question != twin.question
        left["# comment"] += len(node.remarks) + bool(node.aside)
        for index, child in enumerate(node.children):
            if index and child.audience not in readers:
                left["variation"] += 1
            elif step := (_as_seen if own or (happened and not index) else _as_imagined)(twin, child, seat):
                step.audience = child.audience if twin.children else None
                twin.children.append(step)
                waiting.append((child, step, happened and not index))
            else:
                left[CUT] += 1
    return masked, [f"{left[kind]} {kind}{'s' * (left[kind] > 1)} ({why})" for kind, why in WHY.items() if left[kind]]


def _as_seen(parent: Node, node: Node, seat: int | None) -> Node:
    step = _view(node, seat).steps[-1]
    return parent.following(step.move, [str(event) for event in step.events if event.kind != "said"])


def _as_imagined(parent: Node, node: Node, seat: int | None) -> Node | None:
    """A step that never happened, if it can be told without the sights that the true cards would have given."""
    view = _view(node, seat)
    turn, move, _ = view.steps[-1]
    if turn == CHANCE and view.game.layout.copies.keys() & move.split():
        return None
    try:
        try:
            step = parent.following(move)
        except Unwritten as sight:
            step = parent.following(move, [sight.line])
    except IllegalMove:
        return None
    # Even "nothing happened" tells of hidden cards.
    return None if step.assumed else step


def _view(node: Node, seat: int | None) -> TableView:
    view = node.view(seat)
    assert isinstance(view, TableView)
    return view

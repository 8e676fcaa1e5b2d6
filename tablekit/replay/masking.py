"""A replay cut down to what one seat saw."""

from collections import Counter
from typing import NamedTuple

from tablekit._util.text import counted
from tablekit.core.cardgame import TableView
from tablekit.core.protocol import CHANCE, State
from tablekit.core.table.events import notes_of
from tablekit.replay.nodes import PUBLIC, Audience, Claim, Node, Question, shows, supposed
from tablekit.replay.record import R
from tablekit.replay.review_comments import REVIEW, without_hindsight

CUT = "variation ending"
WHY = {
    "comment": "neither this seat's nor marked public",
    "claim": "neither this seat's nor marked public",
    "variation": "neither this seat's nor marked public",
    "question": "put to another seat",
    "mark": "on another seat's move",
    "unread passage": "which may name any card",
    "# comment": "in the file's source",
    CUT: "from where hidden cards would be shown",
}


class VisibleAnnotations(NamedTuple):
    mark: str
    comments: dict[Audience, str]
    claims: list[Claim]
    question: Question | None
    children: list[Node]


def annotations(node: Node, seat: int | None) -> VisibleAnnotations:
    """What shows of a node from a seat. A mark, a question or a what-if at another's move tells of their cards."""
    own = not isinstance(node.at, State)
    comments = {
        audience: without_hindsight(text) if own or (audience == seat and seat is not None) else REVIEW.sub("", text)
        for audience, text in node.comments.items()
        if shows(audience, seat)
    }
    chooses = own or (node.turn == seat and seat is not None)
    variations = [
        its for its in node.children[1:] if shows(its.audience, seat) and (chooses or its.audience is not None)
    ]
    return VisibleAnnotations(
        node.mark if own or node.mover == seat else "",
        {audience: text.lstrip("\n") for audience, text in comments.items() if text.strip()},
        [claim for claim in node.claims if shows(claim.audience, seat)],
        node.question if chooses else None,
        node.children[:1] + variations,
    )


def mask(replay: R, chair: int | str) -> tuple[R, list[str]]:
    masked = type(replay)(replay.game, names=replay.names, chair=chair)
    masked.title = replay.title
    masked.date = replay.date
    masked.event = replay.event
    seat = masked.chair_seat
    own = replay.chair is not None
    replay.root.view(seat)  # refuses any other seat of a one-chair record
    # In a one-chair record, whatever is unmarked is the chair's own.
    readers: set[Audience] = {PUBLIC, None if own else PUBLIC, PUBLIC if seat is None else seat}
    left = Counter({"# comment": sum(map(len, replay.remarks.values()))})
    waiting = [(replay.root, masked.root, True)]
    while waiting:
        node, twin, happened = waiting.pop()
        twin.mark, comments, claims, question, _ = annotations(node, seat)
        twin.question = None if twin.turn is None else question  # A what-if ends where cards would be opened.
        twin.comments = {audience: text for audience, text in comments.items() if audience in readers}
        twin.claims = [claim for claim in claims if claim.audience in readers]
        left["comment"] += len(node.comments) - len(twin.comments)
        left["unread passage"] += len(node.unread)
        left["claim"] += len(node.claims) - len(twin.claims)
        left["mark"] += node.mark != twin.mark
        left["question"] += node.question != twin.question
        left["# comment"] += len(node.remarks) + bool(node.aside)
        for index, child in enumerate(node.children):
            if index and child.audience not in readers:
                left["variation"] += 1
            elif step := (_as_seen if own or (happened and not index) else imagined)(twin, child, seat):
                step.audience = child.audience if twin.children else None
                step.by = child.by
                twin.children.append(step)
                waiting.append((child, step, happened and not index))
            else:
                left[CUT] += 1
    return masked, [f"{counted(left[kind], kind)} ({why})" for kind, why in WHY.items() if left[kind]]


def _as_seen(parent: Node, node: Node, seat: int | None) -> Node:
    step = _view(node, seat).steps[-1]
    return parent.following(step.move, notes_of(step))


def imagined(parent: Node, node: Node, seat: int | None) -> Node | None:
    """A step that never happened, if it can be told without the sights that the true cards would have given."""
    view = _view(node, seat)
    move = view.steps[-1].move
    if node.mover == CHANCE and view.game.layout.copies.keys() & move.split():
        return None
    step = supposed(parent, move)
    # Even "nothing happened" tells of hidden cards.
    return step if step and not step.assumed else None


def _view(node: Node, seat: int | None) -> TableView:
    view = node.view(seat)
    assert isinstance(view, TableView)
    return view

"""Changing a step where it stands. The record is written with the change and read again, so all later lines are tried.

Each function gives a new replay, in which whatever no longer fits is kept in the nodes' `unread`.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import permutations, takewhile

from tablekit.core.table.events import NOTES
from tablekit.core.table.menus import Menu
from tablekit.replay.nodes import Node
from tablekit.replay.parser.grammar import SEAT
from tablekit.replay.parser.matching import DueStep
from tablekit.replay.parser.reader import parse
from tablekit.replay.record import R, Record
from tablekit.replay.writer import Writer

_BLANK_STEP = re.compile(rf".*: \w+(?: \?)+(?:\n +(?:{'|'.join(NOTES)}) .*)*(?:\n|$)")
"""A move such as "Ada: submit ? ?", with its notes."""


def change(replay: R, node: Node, text: str) -> R:
    """With these lines, a move and its notes, in place of a node's. Its annotations stay.

    If the move now names one player in place of another, as when a member of a team is changed, what the old one then
    chose in secret goes to the new one, where that lets more of the game stand.
    """
    writer, twin = _draft(replay, node)
    _parent(twin)
    move, *notes = _lines(text)
    if twin.mark and not move.endswith(("]", "!")) and not {*"#>"} & {*move}:
        move += f" [{twin.mark}]"
    twin.remarks += [twin.aside] if twin.aside and twin.aside not in move else []
    writer.typed[twin] = [move, *notes]
    mended = _reread(replay, writer)
    if not _unread(mended):
        return mended
    with suppress(IndexError):  # the new line itself may be what doesn't fit
        _hand_over(writer, twin, mended.at(node.path).move)
    return min(mended, _reread(replay, writer), key=_unread)


def _hand_over(writer: Writer, node: Node, move: str) -> None:
    """Rewrite the steps after a node for a new move that names another player in place of one of its own."""
    gone, come = ({*SEAT.findall(one)} - {*SEAT.findall(other)} for one, other in permutations([node.move, move]))
    if len(gone) != 1 or len(come) != 1:
        return
    old = int(*gone)
    new = int(*come)
    later = node.onward()[1:]
    for step in later:
        # Who is asked what may change too, and the reader supplies any "no" that the next line makes plain.
        step.notes = tuple(note for note in step.notes if not (note.startswith("told ") and note.endswith(" no")))
    for group in _at_the_same_moment(takewhile(lambda step: step.move.split()[0] != move.split()[0], later)):
        movers = [step.mover for step in group]
        if old in movers and new not in movers:
            step = group[movers.index(old)]
            # What the chair chose was its own secret, and the chair can't have seen the new player's.
            is_own = writer.replay.chair is not None and old == writer.replay.chair_seat
            offer = next((its for its in DueStep.of(_parent(step).at).offers if its.pick_in(step.move)), None)
            words = offer.masked() if is_own and offer else step.move
            writer.typed[step] = [f"p{new}: {words}", *writer.step(step)[1:]]
            return


def _at_the_same_moment(steps: Iterable[Node]) -> Iterator[list[Node]]:
    """The runs of steps that several seats choose at the same moment."""
    group: list[Node] = []
    for step in steps:
        question = DueStep.of(_parent(step).at).question
        group.append(step)
        if not (isinstance(question, Menu) and question.waiting[1:]):
            yield from [group] if group[1:] else []
            group = []


def _unread(replay: Record) -> int:
    """How many lines don't fit."""
    return sum(len(lines.text.splitlines()) for node in replay.root.walk() for lines in node.unread)


def insert(replay: R, node: Node, text: str) -> R:
    """With these lines after a node. They take the place of an unread move that has only blanks for its cards."""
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
    mended = _reread(replay, writer)
    if not (new.unread and (blank := _BLANK_STEP.match(new.unread[0].text))):
        return mended
    new.unread[0] = new.unread[0]._replace(text=new.unread[0].text[blank.end() :])
    filled = _reread(replay, writer)
    return filled if len(filled.moves) > len(mended.moves) or not _unread(filled) else mended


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

"""The moves of a record: entering the next one, and changing, inserting or removing one where it stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.errors import Unwritten
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.core.table.layout import HIDDEN
from tablekit.display.events import Click, MoveMade, ScreenEvent
from tablekit.display.frames import Button, Message, button, message
from tablekit.replay import mending, typed_moves
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.tree import Replay
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.frames import MoveEditorFrame, Trouble
from tablekit.ui.viewer.step_entry import RuledOut, StepEntry


class Repair(NamedTuple):
    """A step that is being entered in the line itself, `after` one node and in place of another, if any."""

    after: Node
    replaced: Node | None


class MoveEditor:
    """Takes moves by clicks or as typed lines. Every change goes through the editor, so it can be taken back."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.navigator = editor.navigator
        self.replay = editor.replay
        self._entry: StepEntry | None = None
        self._repair: Repair | None = None
        self._typed: dict[Node, str] = {}
        """The text in the box, and the step that it is for."""

    @property
    def sees_all(self) -> bool:
        """May this perspective read the record's own lines? They tell of every card that is in it."""
        return self.replay.chair is not None or self.navigator.seat == OPEN

    @property
    def entry(self) -> StepEntry | None:
        """None where the moves on offer would give something away, as a seat's legal moves tell of its cards."""
        node = self.navigator.node
        if self._repair and not (self._repair.after is node and self.sees_all):
            self._repair = None
            self._typed = {}
        if node.turn is None or not (self.sees_all or self.navigator.seat == node.turn):
            return None
        if self._entry is None or self._entry.node is not node:
            self._entry = StepEntry(self.replay, node)
            if not self._repair:
                self._entry.skip_unseen_move()
        return self._entry

    def act(self, event: ScreenEvent) -> None:
        """Take a click or a typed line that is part of a move, or that mends the record."""
        node = self.navigator.node
        entry = self.entry
        match event:
            case Click("roll"):
                self.editor.add([node.following(node.state.roll(Random()))])
            case Click("mend") if self.sees_all:
                self._mend(node, event)
            case Click("type", fields={"line": line}) if entry:
                self._typed = {node: line}
                self._type(entry, "\n".join(part.strip() for part in line.split(";") if part.strip()))
                self._typed = {}
            case _ if entry and (step := entry.act(event)):
                self._put([step])

    def frame(self, ruled_out: RuledOut) -> MoveEditorFrame:
        """What is asked of whoever is entering moves. No card is offered where it is `ruled_out`."""
        node = self.navigator.node
        entry = self.entry
        frame = MoveEditorFrame()
        if entry:
            frame.entry = entry.frame(ruled_out)
            frame.typed = self._typed.get(node, "")
            frame.completions = [] if entry.move else typed_moves.completions(self.replay, node, "")
        else:
            frame.notice = self._elsewhere()
        if self._repair:
            which = "the right" if self._repair.replaced else "a new"
            words = f"Enter {which} step {node.depth + 1}. The later ones stay."
            frame.notice = message(words, button("mend cancel", "Cancel"))
        elif self.sees_all:
            ways = {"change": "Change", "remove": "Remove"} if node.parent else {}
            ways |= {"insert": "Insert after"} if node.children else {}
            frame.buttons = [button(f"mend {way}", label) for way, label in ways.items()]
            frame.unread = [(lines.text, self.trouble(lines.cause, lines.clashes)) for lines in node.unread]
        elif node.parent:
            frame.buttons = [self._open_all("Mend, with all cards open")]
        return frame

    def trouble(self, cause: str, clashes: Iterable[tuple[int, str]]) -> Trouble:
        """What is wrong, and the observations that can't all be true, with the players' names put in."""
        names = self.replay.names
        cause = cause.rstrip(".") + "."
        return Trouble(named(cause, names), [(step, named(words, names)) for step, words in clashes])

    def first_unread(self) -> Node | None:
        """The first step after which the record holds text that doesn't fit, as far as this perspective may know."""
        nodes = self.replay.root.walk() if self.sees_all else self.replay.main_line[-1:]
        return next((node for node in nodes if node.unread), None)

    def _mend(self, node: Node, click: Click) -> None:
        self._entry = self._repair = None
        self._typed = {}
        match click.subject.split():
            case ["change"] if node.parent:
                self._repair = Repair(node.parent, node)
                lines = typed_moves.written(self.replay, node).splitlines()
                self._typed = {node.parent: "; ".join(line.strip() for line in lines)}
                self.navigator.node = node.parent
            case ["insert"]:
                self._repair = Repair(node, None)
            case ["remove"] if node.parent:
                self._adopt(mending.remove(self.replay, node), node.parent.path)
            case ["retype", index]:
                mended = mending.retype(self.replay, node, int(index), click.fields["text"])
                self._adopt(mended, node.path + (() if node.children else (0,) * len(mended.moves)))

    def _type(self, entry: StepEntry, text: str) -> None:
        """Take a whole step; or a move whose notes are then asked for; or a note that the step before lacks."""
        # The lines may go on from a move that was clicked, or be a whole step themselves.
        readings = ["\n".join([entry.move, *entry.notes, text]), text] if entry.move else [text]
        causes = []
        for lines in readings:
            try:
                steps = typed_moves.read_step(self.replay, entry.node, lines)
            except ReplayError as error:
                causes.append(error.cause)
            else:
                self._put(steps)
                return
        if not (self._begin_typed_move(entry, text) or self._amend(entry.node, text)):
            raise ValueError(causes[0])

    def _begin_typed_move(self, entry: StepEntry, text: str) -> bool:
        with suppress(ValueError):
            return not entry.move and not entry.act(
                MoveMade(typed_moves.read_move(text, entry.view, self.replay.names))
            )
        return False

    def _amend(self, node: Node, text: str) -> bool:
        if self._repair or not node.parent or self.replay.chair is None:
            return False
        try:
            (amended,) = typed_moves.read_step(
                self.replay, node.parent, f"{typed_moves.written(self.replay, node)}\n{text}"
            )
        except ValueError:
            return False
        self._adopt(mending.change(self.replay, node, "\n".join([amended.move, *amended.notes])), node.path)
        return True

    def _put(self, steps: Sequence[Node]) -> None:
        node = self.navigator.node
        text = "\n".join(line for step in steps for line in (step.move, *step.notes))
        onward = (0,) * len(steps)
        if self._repair and self._repair.replaced:
            replaced = self._repair.replaced
            self._adopt(mending.change(self.replay, replaced, text), replaced.path + onward[1:])
        elif self._repair or (node.unread and not node.children):
            self._adopt(mending.insert(self.replay, node, text), node.path + onward)
        else:
            self.editor.add([*steps, *_sealed(steps[-1])])
        self._entry = None

    def _adopt(self, mended: Replay, path: Sequence[int]) -> None:
        with self.editor.editing():
            self.editor.adopt(mended, path)

    def _open_all(self, label: str) -> Button:
        return button(f"sit {self.navigator.perspectives.index(OPEN)}", label)

    def _elsewhere(self) -> Message | None:
        """How to try a move that isn't the watching seat's."""
        turn = self.navigator.node.turn
        if turn is None:
            return None
        if turn == CHANCE:
            return message("Chance is next.", button("roll", "At random"), self._open_all("Choose, with cards open"))
        return message(f"{self.navigator.name(turn)} is next.", button(f"sit {turn}", "Try a move from that seat"))


def _sealed(node: Node) -> Iterator[Node]:
    """The others' sealed choices that come next. They need no click until they are opened."""
    with suppress(Unwritten):
        while isinstance(node.at, TableView) and node.at.expected() == (HIDDEN,):
            node = node.following(HIDDEN)
            if node.assumed or node.turn is None:
                return
            yield node

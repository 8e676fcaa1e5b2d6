"""The moves of a record: entering the next one, and changing, inserting or removing one where it stands."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from random import Random

from tablekit.core.errors import Unwritten
from tablekit.core.facts import Fact
from tablekit.core.observer.constraints import Clue
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.view import TableView
from tablekit.display.frames import Message, button, message
from tablekit.replay import mending, typing
from tablekit.replay.errors import ReplayError
from tablekit.replay.tree import Node, Replay
from tablekit.ui.perspectives import OPEN
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.entry import Entry
from tablekit.ui.viewer.study import Data, Event


class Mender:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.study, self.replay = editor, editor.study, editor.replay
        self._entry: Entry | None = None
        self._purpose: tuple[Node, Node | None] | None = None
        """Where a step is being entered in the line itself, and the one that it replaces, if any."""
        self._typed: tuple[Node | None, str] = None, ""

    @property
    def sees_all(self) -> bool:
        """The record's own lines tell of every card that is in it."""
        return self.replay.chair is not None or self.study.seat == OPEN

    @property
    def entry(self) -> Entry | None:
        """None where the moves on offer would give something away, as a seat's legal moves tell of its cards."""
        node = self.study.node
        if self._purpose and not (self._purpose[0] is node and self.sees_all):
            self._purpose, self._typed = None, (None, "")
        if node.turn is None or not (self.sees_all or self.study.seat == node.turn):
            return None
        if self._entry is None or self._entry.node is not node:
            self._entry = Entry(self.replay, node)
        return self._entry

    def act(self, event: Event) -> None:
        node, entry = self.study.node, self.entry
        match event.get("click", "").split():
            case ["roll"]:
                self.editor.add([node.following(node.state.roll(Random()))])
            case ["mend", *what] if self.sees_all:
                self._mend(node, what, event)
            case ["type"] if entry:
                self._typed = node, event["fields"]["line"]
                self._type(entry, "\n".join(filter(None, map(str.strip, self._typed[1].split(";")))))
                self._typed = None, ""
            case _ if entry and (step := entry.act(event)):
                self._put([step])

    def _mend(self, node: Node, what: Sequence[str], event: Event) -> None:
        self._entry, self._purpose, self._typed = None, None, (None, "")
        match what:
            case ["change"] if node.parent:
                self._purpose = node.parent, node
                self._typed = node.parent, "; ".join(map(str.strip, typing.written(self.replay, node).splitlines()))
                self.study.node = node.parent
            case ["insert"]:
                self._purpose = node, None
            case ["remove"] if node.parent:
                self._adopt(mending.remove(self.replay, node), node.parent.path)
            case ["retype", index]:
                mended = mending.retype(self.replay, node, int(index), event["fields"]["text"])
                self._adopt(mended, node.path + (() if node.children else (0,) * len(mended.moves)))

    def _type(self, entry: Entry, text: str) -> None:
        """A whole step; or a move whose notes are then asked for; or a note that the step before lacks."""
        node = entry.node
        begun = "\n".join([entry.move, *entry.notes, text]) if entry.move else text
        try:
            steps = typing.read_step(self.replay, node, begun)
        except ReplayError as error:
            with suppress(ValueError):
                if not entry.move and not entry.act({"move": typing.read_move(text, entry.view, self.replay.names)}):
                    return
            if self._purpose or not node.parent or self.replay.chair is None:
                raise ValueError(error.cause) from None
            longer = f"{typing.written(self.replay, node)}\n{text}"
            try:
                (amended,) = typing.read_step(self.replay, node.parent, longer)
            except ValueError:
                raise ValueError(error.cause) from None
            self._adopt(mending.change(self.replay, node, "\n".join([amended.move, *amended.notes])), node.path)
        else:
            self._put(steps)

    def _put(self, steps: Sequence[Node]) -> None:
        node, text = self.study.node, "\n".join(line for step in steps for line in (step.move, *step.notes))
        onward, replaced = (0,) * len(steps), self._purpose and self._purpose[1]
        if replaced:
            self._adopt(mending.change(self.replay, replaced, text), replaced.path + onward[1:])
        elif self._purpose or (node.unread and not node.children):
            self._adopt(mending.insert(self.replay, node, text), node.path + onward)
        else:
            self.editor.add([*steps, *_sealed(steps[-1])])
        self._entry = None

    def _adopt(self, mended: Replay, path: Sequence[int]) -> None:
        with self.editor.editing():
            self.editor.adopt(mended, path)

    def frame(self, ruled_out: Collection[Fact]) -> Data:
        node, entry = self.study.node, self.entry
        frame: Data = {"prompt": None, "verdict": None if entry else self._elsewhere(), "mending": []}
        if entry:
            frame["entry"] = entry.frame(ruled_out) | {
                "typed": self._typed[1] if self._typed[0] is node else "",
                "completions": [] if entry.move else typing.completions(self.replay, node, ""),
            }
            frame["prompt"] = frame["entry"].pop("prompt")
        if self._purpose:
            words = f"Enter {'the right' if self._purpose[1] else 'a new'} step {node.depth + 1}. The later ones stay."
            frame["banner"] = message(words, button("mend cancel", "Cancel"))
        elif self.sees_all:
            ways = {"change": "Change", "remove": "Remove"} if node.parent else {}
            ways |= {"insert": "Insert after"} if node.children else {}
            frame["mending"] = [button(f"mend {way}", label) for way, label in ways.items()]
            frame["unread"] = [(its.text, self.trouble(its.cause, its.clashes)) for its in node.unread]
        elif node.parent:
            frame["mending"] = [button(self._open, "Mend, with all cards open")]
        return frame

    def trouble(self, cause: str, clashes: Sequence[Clue]) -> Data:
        """What is wrong, with the observations that can't all be true."""
        names = self.replay.names
        return {"cause": named(cause, names), "clashes": [(step, named(words, names)) for step, words in clashes]}

    def unfitted(self) -> tuple[Node, Message] | None:
        """The first step after which the record holds text that doesn't fit, as far as this perspective may know."""
        nodes = self.replay.root.walk() if self.sees_all else self.replay.main_line[-1:]
        if not (node := next((node for node in nodes if node.unread), None)):
            return None
        go = button("unfitted", "Mend them" if self.sees_all else "Mend them, with all cards open")
        return node, message(f"Lines after step {node.depth} don't fit, and are kept as text.", go, error=True)

    @property
    def _open(self) -> str:
        return f"sit {self.study.perspectives.index(OPEN)}"

    def _elsewhere(self) -> Message | None:
        """How to try a move that isn't the watching seat's."""
        if (turn := self.study.node.turn) is None:
            return None
        if turn == CHANCE:
            return message(
                "Chance is next.", button("roll", "At random"), button(self._open, "Choose, with cards open")
            )
        return message(f"{self.study.name(turn)} is next.", button(f"sit {turn}", "Try a move from that seat"))


def _sealed(node: Node) -> Iterator[Node]:
    """The others' sealed choices that come next. They need no click until they are opened."""
    with suppress(Unwritten):
        while isinstance(node.at, TableView) and node.at.expected() == (HIDDEN,):
            node = node.following(HIDDEN)
            if node.assumed or node.turn is None:
                return
            yield node

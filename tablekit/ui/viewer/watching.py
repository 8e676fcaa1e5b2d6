"""The viewer without its screen: a study, with the beliefs, edits, possible worlds and review that go with it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from threading import RLock
from typing import Any

from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.display.events import Stale
from tablekit.display.frames import Message, button, message
from tablekit.knowledge.beliefs import belief
from tablekit.replay.tree import Node, Replay
from tablekit.ui.belief_panel import Inquiry
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.perspectives import OPEN, Perspective, Undefined
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.move_editor import Mender
from tablekit.ui.viewer.reviewer import Reviewer
from tablekit.ui.viewer.study import Data, Event, Study

WORLD_SAMPLES = 400


def possible_world(view: View, seed: int) -> State:
    return belief(view, seed=seed, samples=WORLD_SAMPLES).worlds(1)[0]


class Watching:
    """`changed` is called, under `lock`, whenever there may be a new frame."""

    def __init__(
        self, replay: Replay, seat: Perspective, changed: Callable[[], object], model: Policies | str = None
    ) -> None:
        self.replay, self.lock, self._changed = replay, RLock(), changed
        self.study, self.jobs = Study(replay, seat), Jobs(self.lock, self._report)
        self.inquiry, self.editor = Inquiry(self.study, model, self.lock, changed), Editor(self.study)
        self.mender, self.reviewer = Mender(self.editor), Reviewer(self.editor, self._start)
        self.editing = not replay.root.children
        self.exploring: State | None = None
        self.world = ""
        """What kind of possible world is showing, if one is."""
        self._home = self.study.node, seat
        self._notices = {"top": message(" ".join(replay.warnings), error=True)} if replay.warnings else {}
        """By the part of the screen that was clicked: "top", "desk" or "side"."""
        self._progress, self._worlds_drawn = "", 0

    def act(self, event: Event) -> None:
        """An error shows beside the control. A stale event does nothing."""
        with self.lock, suppress(Stale):
            self.study.check(event)
            self._notices = {}
            self.study.refresh()
            where, handler = self._handler(event.get("click", "").partition(" ")[0], event)
            try:
                if notice := handler(event):
                    self._notices[where] = notice
            except Exception as error:
                self._notices[where] = message(named(describe(error), self.replay.names), error=True)
            self.follow()

    def follow(self) -> None:
        self.study.refresh()
        self.inquiry.follow()
        self._changed()

    def close(self) -> None:
        with self.lock:
            self.jobs.close()
            self.inquiry.jobs.close()

    def _handler(self, verb: str, event: Event) -> tuple[str, Callable[[Event], Message | None]]:
        if verb in ("enter", "type", "roll", "mend") or ("move" in event and self.editing and not self.world):
            return "desk", self.mender.act
        if verb in ("ask", "cell", "reason", "compare", "model", "stop", "resume"):
            return "side", self.inquiry.act
        if verb in ("save", "overwrite", "undo", "restore", "discard"):
            return "top", self.editor.file_act
        return ("side", self.editor.act) if verb == "edit" else ("top", self._use)

    def _use(self, event: Event) -> Message | None:
        study, inquiry = self.study, self.inquiry
        match f"{event.get('click', '')} {event.get('value', '')}".split():
            case ["sit", index]:
                self.sit(study.perspectives[int(index)])
            case ["editing"]:
                inquiry.act({"click": "ask"})  # An answer would cover the editor.
                self.editing, self.reviewer.showing = not self.editing, False
            case ["unfitted"]:
                if not self.mender.sees_all:
                    self.sit(OPEN)
                if found := self.mender.unfitted():
                    study.jump(found[0])
                self.editing, self.reviewer.showing = True, False
            case ["review", *what]:
                inquiry.act({"click": "ask"})
                self.editing = False
                return self.reviewer.act("".join(what), inquiry.models[inquiry.model])
            case ["explore"]:
                self._explore()
            case ["visit"] if world := inquiry.world:
                inquiry.act({"click": "compare"})
                self._visit(*world, OPEN)
            case ["leave"]:
                self._leave()
            case ["another"]:
                self._imagine(study.seat)
            case ["dismiss"]:
                self.exploring = None
                self.jobs.want()
            case _:
                inquiry.pinned = None
                study.act(event)
        return None

    def sit(self, seat: Perspective) -> None:
        study, chair = self.study, self.replay.chair
        self.inquiry.pinned = self.exploring = None
        if chair is not None and not self.world and seat != study.seat:
            self._imagine(seat)
        elif chair is not None and self.world and seat == self.replay.chair_seat:
            step = study.node.depth
            self._leave()
            study.go(study.line[min(step, len(study.line) - 1)])
        else:
            study.sit(seat)

    def _visit(self, world: State, words: str, seat: Perspective) -> None:
        study, line = self.study, Replay.from_moves(world.game, world.history).main_line
        if not self.world:
            self._home = study.node, study.seat
        self.world, self.inquiry.pinned = words, None
        study.jump(line[min(study.node.depth, len(line) - 1)])
        study.sit(seat)

    def _leave(self) -> None:
        if self.world:
            (node, seat), self.world, self.inquiry.pinned = self._home, "", None
            self.study.jump(node)
            self.study.sit(seat)

    def _start(self, label: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        def failed(error: Exception) -> None:
            self._notices["top"] = message(named(describe(error), self.replay.names), error=True)

        self.jobs.want([Job(object(), label, work, done, failed)])

    def _report(self, progress: str) -> None:
        self._progress = progress
        self.follow()

    def _imagine(self, seat: Perspective) -> None:
        """Look at a one-chair record from elsewhere, in one of the deals that would explain all of its line."""
        end: Node = (self._home[0] if self.world else self.study.node).onward()[-1]
        view, seed = end.view(self.replay.chair), self._worlds_drawn
        self._worlds_drawn += 1
        words = f"the cards that {self.study.name(view.seat)} never saw are made up, to fit the whole record"
        self._start("Finding a world", lambda: possible_world(view, seed), lambda it: self._visit(it, words, seat))

    def _explore(self) -> None:
        now, seat = self.study.now, self.study.seat
        if isinstance(now, Undefined):
            raise ValueError("this seat has no view at this step: explore from the mover's, or with all cards open")

        def done(state: State) -> None:
            self.exploring = state if seat == self.study.seat else None

        self._start("Opening the explorer", lambda: possible_world(now, 0) if isinstance(now, View) else now, done)

    def frame(self) -> Data:
        editor, inquiry, editing = self.editor, self.inquiry, self.editing and not self.world
        frame = self.study.frame() | inquiry.frame() | {"review": None if self.world else self.reviewer.frame()}
        tools = [button("undo", "Undo")] if editor.history and not self.world else []
        if not self.world:
            tools.append(button("editing", "Edit", "on" if editing else ""))
            tools.append(button("review", "Review", "on" if frame["review"] else ""))
        frame |= {"tools": [*tools, button("explore", "Explore")], "notices": self._notices, "alerts": self._alerts()}
        frame |= {"unsaved": editor.unsaved, "file": editor.file, "exploring": self.exploring is not None}
        if inquiry.clashes:
            frame["impossible"] = self.mender.trouble("No deal explains the record.", inquiry.clashes)
        if editing:
            rows = (row for block in inquiry.grid.blocks for row in block.squares) if inquiry.grid else ()
            ruled_out = {square.fact for row in rows for square in row if square.status == "impossible"}
            frame |= self.mender.frame(ruled_out if self.replay.chair is not None else ()) | {"editor": editor.frame()}
        return frame

    def _alerts(self) -> list[Message]:
        alerts = []
        if self.exploring is not None:
            where = "the game" if self.study.seat == OPEN and not self.world else "a possible world, not what happened,"
            return [message(f"Exploring {where} from step {self.study.node.depth}.", button("dismiss", "Back"))]
        if self.world:
            another = [button("another", "Another world")] if self.replay.chair is not None else []
            words = f"A possible world, not what happened: {self.world}."
            alerts.append(message(words, button("leave", "Back to the game"), *another, error=True))
        elif self.editor.drafts.earlier:
            choices = button("restore", "Restore them", "main"), button("discard", "Discard them")
            alerts.append(message("Edits to this replay were left unsaved, and are kept as a draft.", *choices))
        if not self.world and (found := self.mender.unfitted()) and not (self.editing and found[0] is self.study.node):
            alerts.append(found[1])
        if self._progress:
            alerts.append(message(self._progress, button("dismiss", "Stop")))
        return alerts

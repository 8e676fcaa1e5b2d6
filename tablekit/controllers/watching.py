"""The viewer without its screen: a study, with the beliefs, edits, possible worlds and review that go with it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from threading import RLock
from typing import Any

from tablekit.controllers.editor import Editor
from tablekit.controllers.entry import Entry
from tablekit.controllers.frames import Message, button, message
from tablekit.controllers.inquiry import Answer, Inquiry
from tablekit.controllers.jobs import Job, Jobs
from tablekit.controllers.live import Stale
from tablekit.controllers.perspectives import OPEN, Perspective, Undefined
from tablekit.controllers.study import Data, Event, Study
from tablekit.controllers.words import named
from tablekit.core.errors import describe
from tablekit.core.protocol import CHANCE, State, View
from tablekit.experiments.reviews import Review, review
from tablekit.knowledge.beliefs import belief
from tablekit.replay.tree import Node, Replay

WORLD_SAMPLES = 400


def possible_world(view: View, seed: int) -> State:
    return belief(view, seed=seed, samples=WORLD_SAMPLES).worlds(1)[0]


class Watching:
    """`changed` is called, under `lock`, whenever there may be a new frame."""

    def __init__(self, replay: Replay, seat: Perspective, changed: Callable[[], object]) -> None:
        self.replay, self.lock, self._changed = replay, RLock(), changed
        self.study = Study(replay, seat)
        self.inquiry, self.editor = Inquiry(self.study, self.lock, changed), Editor(self.study)
        self.jobs = Jobs(self.lock, self._report)
        self.editing, self.reviewing = not replay.root.children, False
        self.review: Review | None = None
        self.exploring: State | None = None
        self.world = ""
        """What kind of possible world is showing, if one is."""
        self._home = self.study.node, seat
        self._entry: Entry | None = None
        self._notices: dict[str, Message] = {}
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
        self.jobs.close()
        self.inquiry.jobs.close()

    def _handler(self, verb: str, event: Event) -> tuple[str, Callable[[Event], Message | None]]:
        if verb in ("enter", "type", "roll") or ("move" in event and self.editing):
            return "desk", self._enter
        if verb in ("ask", "cell", "reason", "world", "stop", "resume"):
            return "side", self._ask
        if verb in ("save", "overwrite", "undo", "restore", "discard"):
            return "top", self.editor.file_act
        return ("side", self.editor.act) if verb == "edit" else ("top", self._use)

    def _use(self, event: Event) -> None:
        study = self.study
        match f"{event.get('click', '')} {event.get('value', '')}".split():
            case ["sit", index]:
                self.sit(study.perspectives[int(index)])
            case ["editing"]:
                self.editing, self.reviewing = not self.editing, False
            case ["review"]:
                self._review()
            case ["explore"]:
                self._explore()
            case ["leave"]:
                self._leave()
            case ["another"]:
                self._imagine(study.seat)
            case ["dismiss"]:
                self.exploring = None
                self.jobs.want()
            case _:
                self.inquiry.pinned = None
                study.act(event)

    def _ask(self, event: Event) -> None:
        study, inquiry = self.study, self.inquiry
        match event["click"].split(" ", 1):
            case ["ask", *text]:
                inquiry.ask("".join(text) or event.get("fields", {}).get("query", ""))
            case ["cell", place]:
                inquiry.ask_square(*map(int, place.split()))
            case ["reason", step]:
                inquiry.pinned = inquiry.pinned or study.node
                study.go(study.line[int(step)])
            case ["world", truth] if isinstance(found := inquiry.answer, Answer):
                words = f"{study.name(study.believer)} can't tell it from the game, and “{inquiry.words}” is {truth}"
                self._visit(found.worlds[truth], words, OPEN)
            case [verb]:
                inquiry.refuse("Stopped." if verb == "stop" else "")

    def _enter(self, event: Event) -> None:
        if event.get("click") == "roll":
            self.editor.add(self.study.node.state.roll(Random()))
        elif (entry := self.entry) and event.get("click") == "type":
            move, *notes = (part.strip() for part in event["fields"]["line"].split(";"))
            self.editor.add(move, list(filter(None, notes)))
        elif entry and (step := entry.act(event)):
            self._entry = None
            self.editor.add(step.move, step.notes)

    @property
    def entry(self) -> Entry | None:
        """None where the moves on offer would give something away, as a seat's legal moves tell of its cards."""
        node, seat = self.study.node, self.study.seat
        may_see = self.replay.chair is not None or seat in (OPEN, node.turn)
        if not (self.editing and may_see) or self.world or node.turn is None:
            return None
        if self._entry is None or self._entry.node is not node:
            self._entry = Entry(self.replay, node)
        return self._entry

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

    def _review(self) -> None:
        seat, reviewed = self.study.seat, self.replay.copy()
        if seat is None:
            raise ValueError("a spectator makes no decisions: review from a seat, or with all cards open")

        def done(found: Review) -> None:
            if reviewed != self.replay:
                raise ValueError("the replay was edited during the review, so review it again")
            self._leave()
            self.review, self.reviewing, self.editing = found, True, False
            with self.editor.editing():
                self.editor.adopt(found.replay.copy(), self.study.node.path)

        if self.reviewing:
            self.reviewing = False
        else:
            self._start("Reviewing", lambda: review(reviewed, seats=None if seat == OPEN else seat), done)

    def frame(self) -> Data:
        study, editor, entry, editing = self.study, self.editor, self.entry, self.editing and not self.world
        tools = [button("undo", "Undo")] if editor.history and not self.world else []
        if not self.world:
            tools.append(button("editing", "Edit", "on" if editing else ""))
            tools.append(button("review", "Review", "on" if self.reviewing else ""))
        frame = study.frame() | self.inquiry.frame()
        frame |= {"tools": [*tools, button("explore", "Explore")], "notices": self._notices, "alerts": self._alerts()}
        frame |= {"unsaved": editor.unsaved, "file": editor.file, "exploring": self.exploring is not None}
        frame["review"] = self._reviewed(self.review) if self.review and self.reviewing else None
        if editing:
            frame |= {"editor": editor.frame(), "entry": entry and entry.frame(), "verdict": self._elsewhere()}
            frame["prompt"] = entry and frame["entry"]["prompt"]
        return frame

    def _elsewhere(self) -> Message | None:
        """How to try a move that isn't the watching seat's."""
        study, turn = self.study, self.study.node.turn
        if self.entry or turn is None:
            return None
        if turn == CHANCE:
            opened = button(f"sit {study.perspectives.index(OPEN)}", "Choose, with all cards open")
            return message("Chance is next.", button("roll", "At random"), opened)
        return message(f"{study.name(turn)} is next.", button(f"sit {turn}", "Try a move from that seat"))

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
        if self._progress:
            alerts.append(message(self._progress, button("dismiss", "Stop")))
        return alerts

    def _reviewed(self, found: Review) -> Message:
        study = self.study
        mistakes = [its for its in found.mistakes if study.seat in (OPEN, its.seat)]
        links = [button(f"main {its.step}", f"{its.step} {study.name(its.seat)}") for its in mistakes]
        words = "The review is written into the replay; Undo takes it out. "
        return message(words + ("Mistakes:" if links else "No mistake was clear."), *links)

"""The review of a replay in the viewer. One serves every perspective, as each seat's part rests on its own view."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tablekit.analysis.review.reviews import Review, review
from tablekit.core.policies import Policies
from tablekit.display.frames import Message, button, message
from tablekit.ui.perspectives import OPEN
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.study import Data

Start = Callable[[str, Callable[[], Any], Callable[[Any], object]], None]
"""Starts a job, given its label, its work and what to do with the result."""


class Reviewer:
    def __init__(self, editor: Editor, start: Start) -> None:
        self.editor, self.study, self.replay, self._start = editor, editor.study, editor.replay, start
        self.showing = self._hindsight = False
        self._review: Review | None = None
        self._model: Policies = None
        self._reports: dict[int | None, Data] = {}

    @property
    def chart(self) -> tuple[Review, int | None, bool] | None:
        """The review that is showing, the seat whose part it is, and whether hindsight is."""
        seat, found = self.study.seat, self._review
        if not (self.showing and found and self._is_current(found)) or seat is None:
            return None
        return (found, None, self._hindsight) if seat == OPEN else (found, seat, False)

    def act(self, what: str, model: Policies) -> Message | None:
        """`model` is the one that the beliefs use. With even play, or one for each seat, the review takes its own."""
        found, reviewed, policy = self._review, self.replay.copy(), model if callable(model) else None
        if self.study.seat is None:
            raise ValueError("a spectator makes no decisions: review from a seat, or with all cards open")
        if not (found and self._is_current(found)) or (policy is not self._model and not self.showing):
            self._start("Reviewing", lambda: review(reviewed, model=policy), lambda done: self._keep(done, policy))
        elif what == "write":
            with self.editor.editing() as node:
                self.editor.adopt(found.written_into(reviewed), node.path)
            return message("Each clear mistake has a mark, a comment and a variation, for its player only.")
        elif what == "hindsight":
            wanted = not self._hindsight
            self._start("Playing on", lambda: found.chances, lambda _: setattr(self, "_hindsight", wanted))
        else:
            self.showing = not self.showing
        return None

    def _is_current(self, found: Review) -> bool:
        steps = [[(node.move, node.notes) for node in its.main_line] for its in (found.original, self.replay)]
        return steps[0] == steps[1]

    def _keep(self, found: Review, model: Policies) -> None:
        if not self._is_current(found):
            raise ValueError("the moves were changed during the review, so review them again")
        self._review, self._model, self._reports, self.showing, self._hindsight = found, model, {}, True, False

    def frame(self) -> Data | None:
        if not (chart := self.chart):
            return None
        found, seat, hindsight = chart
        if seat not in self._reports:
            self._reports[seat] = {
                "basis": found.basis,
                "players": [found.report(s) for s in found.seats if seat in (None, s)],
            }
        keys = [button("review write", "Write it into the replay")]
        if seat is None:
            keys.append(button("review hindsight", "Chart in hindsight", "on" if hindsight else ""))
        elif OPEN in self.study.perspectives and self.replay.chair is None:
            keys.append(button(f"sit {self.study.perspectives.index(OPEN)}", "Everyone's review, with all cards open"))
        return self._reports[seat] | {"buttons": keys}

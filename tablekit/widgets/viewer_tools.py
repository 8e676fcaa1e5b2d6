"""The viewer's long jobs: a possible world, the explorer and the review."""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock
from typing import Any

import ipywidgets

from tablekit.controllers.jobs import Errand, Errands
from tablekit.controllers.study import OPEN, Perspective, Study, Undefined
from tablekit.core.protocol import State, View
from tablekit.drawing.narration import link
from tablekit.drawing.theme import escape
from tablekit.knowledge.beliefs import belief
from tablekit.widgets.surface import Notice, Surface, figure_widget
from tablekit.widgets.viewer_beliefs import Guard, progress_line

WORLD_SAMPLES = 400


def possible_world(view: View, seed: int) -> State:
    return belief(view, seed=seed, samples=WORLD_SAMPLES).worlds(1)[0]


class Tools(ipywidgets.VBox):  # type: ignore[misc]
    """Holds what a job made, until the perspective changes. `status` shows progress, and belongs near the buttons."""

    def __init__(self, study: Study, lock: RLock, guard: Guard, notice: Notice, redraw: Callable[[], None]) -> None:
        self.study, self.notice, self.redraw = study, notice, redraw
        self.status = Surface(on_click=guard(lambda _: self.errands.want()))
        self.heading = Surface(on_click=guard(self.click))
        self.errands = Errands(lock, lambda text: setattr(self.status, "value", progress_line(text, "stop")))
        self._seat = study.seat
        self._worlds_drawn = 0
        self._made: tuple[ipywidgets.Widget, ...] = ()
        super().__init__([self.heading])

    def follow(self) -> None:
        if self._seat != self.study.seat:
            self._seat = self.study.seat
            if self.errands.busy:
                self.notice.say("The work under way was stopped, as it was for another perspective.")
            self.errands.want()
            self.show("")

    def click(self, spot: str) -> None:
        if spot == "close":
            self.show("")
        else:
            self.study.leave()
            line = self.study.replay.main_line
            self.study.go(line[min(int(spot), len(line) - 1)])

    def show(self, words: str, *widgets: ipywidgets.Widget) -> None:
        close = link("close", "Close", "tk-chip")
        self.heading.value = words and f'<div class="tk-banner tk-reveal">{words} {close}</div>'
        self.children = [self.heading, *widgets]
        earlier, self._made = self._made, widgets
        for widget in earlier:
            widget.close()

    def _start(self, label: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        def finish(result: Any) -> None:
            done(result)
            self.redraw()

        self.errands.want([Errand(object(), label, work, finish, self.notice.report)])

    def imagine(self, seat: Perspective) -> None:
        """Look at a one-chair record from elsewhere, in one of the deals that would explain all of its line."""
        study, seed = self.study, self._worlds_drawn
        view = study.home[1][-1].view(study.replay.chair)
        self._worlds_drawn += 1
        words = f"the cards that {study.name(view.seat)} never saw are made up, to fit the whole record"
        self._start(
            "Finding a possible world",
            lambda: possible_world(view, seed),
            lambda world: study.visit(world, words, seat),
        )

    def explore(self) -> None:
        from tablekit.widgets.explorer import explore

        study, now = self.study, self.study.now
        if isinstance(now, Undefined):
            raise ValueError("this seat has no view at this step: explore from the mover's, or with all cards open")
        where = "a possible world, <b>not what happened</b>," if study.world or isinstance(now, View) else "the game"
        words = f"Exploring {where} from step {study.node.depth}."
        if isinstance(now, View):
            words += f" The cards that {escape(study.name(study.seat))} can't see are made up."
        self._start(
            "Opening the explorer",
            lambda: explore(possible_world(now, 0) if isinstance(now, View) else now, names=study.replay.names),
            lambda explorer: self.show(words, explorer),
        )

    def review(self) -> None:
        from tablekit.experiments.reviews import Review, review
        from tablekit.figures.review_figure import plot_review

        study, seat, reviewed = self.study, self.study.seat, self.study.replay.copy()
        if seat is None:
            raise ValueError("a spectator makes no decisions: review from a seat, or with all cards open")

        def done(found: Review) -> None:
            if reviewed != study.replay:
                raise ValueError("the replay was edited during the review, so review it again")
            with study.editing():
                study.adopt(found.replay.copy(), study.node.path)
            mistakes = [link(str(d.step), f"{d.step} {escape(study.name(d.seat))}", "tk-chip") for d in found.mistakes]
            turns = [link(str(point.step), str(point.step), "tk-chip") for point in found.turning_points]
            words = f"Weighed {len(found.decisions)} decisions, and wrote a comment on each; Undo takes them out. "
            words += f"Mistakes: {' '.join(mistakes) or 'none that was clear'}."
            words += f" Turning points: {' '.join(turns)}" * bool(turns and seat == OPEN)
            # The chart has every seat's chances with the true cards.
            charted = seat == OPEN or study.one_chair
            self.show(words, *([figure_widget(plot_review(found))] if charted else []))

        self._start("Reviewing", lambda: review(reviewed, seats=None if seat == OPEN else seat), done)

"""The viewer's heat map and query box. Both follow the table, and neither holds it up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from threading import RLock
from typing import Any

import ipywidgets
import plotly.graph_objects as go

from tablekit.controllers.jobs import Errand, Errands
from tablekit.controllers.study import OPEN, Study, Undefined
from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.core.protocol import State, View
from tablekit.drawing import theme
from tablekit.drawing.answers import Answer, answer
from tablekit.drawing.narration import link
from tablekit.figures import heatmap
from tablekit.knowledge.queries import query
from tablekit.knowledge.reasons import in_words
from tablekit.widgets.surface import Notice, Surface, figure_widget, keep_for_reload

AHEAD, BEHIND, KEPT = 20, 2, 300
"""How many steps each way are worked out before they are asked for, and how many heat maps are kept."""
Guard = Callable[[Callable[..., object]], Callable[..., None]]
"""Makes a callback of an action: its errors show in the viewer, which is then drawn again."""


def progress_line(text: str, stop: str) -> str:
    return text and f'<div class="tk-progress" role="status">{theme.escape(text)} {link(stop, "Stop", "tk-chip")}</div>'


class BeliefPane(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, study: Study, lock: RLock, guard: Guard) -> None:
        self.study, game = study, study.replay.game
        self._opened_at, self._moved = study.node, False
        self.grids: dict[View, heatmap.Grid] = {}
        self.drawn: tuple[View, State | None] | None = None
        self.asked: Fact | None = None
        self.words = ""
        """The question as it was typed, or a square's in the table's words."""
        self.answered: tuple[object, Answer] | None = None
        self.refused: tuple[View | None, str] = None, ""
        """A view whose work failed or was stopped, and what to say of it. It is not tried again unasked."""

        traces, layout = heatmap.drawing(heatmap.blank(game))
        self.figure = figure_widget(go.Figure(traces, theme.layout(**layout)))
        self.figure._config = {**self.figure._config, "displayModeBar": False}
        for block, trace in enumerate(self.figure.data[: len(traces) // 2]):
            trace.on_click(guard(partial(self._square_clicked, block)))
        self.frame = ipywidgets.Box([self.figure]).add_class("tk-figure")
        self.status = Surface(on_click=guard(self.click)).add_class("tk-floating")
        self.box = ipywidgets.Text(placeholder=_example(study), continuous_update=False, layout={"width": "auto"})
        self.box.observe(guard(lambda change: self.ask(change.new)), "value")
        self.reply = Notice(on_click=guard(self.click))
        self.errands = Errands(lock, self._report)
        super().__init__([self.status, self.frame, *[self.box] * isinstance(game, CardGame), self.reply])

    def ask(self, text: str) -> None:
        self.asked, self.answered, self.refused, self.box.value = None, None, (None, ""), text
        self.words = text.strip().rstrip("?.")
        self.reply.say()
        try:
            self.asked = query(text, self.study.replay.game, self.study.replay.names) if text.strip() else None
        except ValueError as error:
            self.reply.report(error)

    def _square_clicked(self, block: int, trace: Any, points: Any, _: Any) -> None:
        view = self.study.view()
        if points.xs and self.drawn and self.drawn[0] == view:
            self.asked = self.grids[view].blocks[block].squares[round(points.ys[0])][round(points.xs[0])].fact
            self.box.value, self.refused = str(self.asked), (None, "")
            self.words = theme.named(in_words(self.asked, view.game), self.study.replay.names)

    def click(self, spot: str) -> None:
        study, (verb, _, what) = self.study, spot.partition(" ")
        if verb == "step":
            study.go(study.line[int(what)])
        elif verb == "stop":
            self.refused = study.view(), "Stopped."
        elif verb == "resume":
            self.refused = None, ""
        elif verb == "world" and self.answered:
            label = f"{study.name(study.believer)} can't tell it from the game, and “{self.words}” is {what} in it"
            study.visit(self.answered[1].worlds[what], label, OPEN)

    def follow(self) -> None:
        """Draw what is ready, and set the rest going."""
        view = self.study.view()
        real = self.study.node.state if self.study.seat == OPEN else None
        if self.drawn != (view, real) and view in self.grids:
            self._show(view, real, self.grids[view])
        if self.drawn and self.drawn != (view, real):
            self.frame.add_class("tk-stale")
            if self.drawn[0].seat != view.seat or (self.drawn[1] and not real) or self.refused[0] == view:
                self._draw(heatmap.blank(view.game), None)
                self.drawn = None
        else:
            self.frame.remove_class("tk-stale")
        if self.asked is not None and self.answered and self.answered[0] != (view, real, self.asked):
            self.answered = None
            self.reply.say()
        self.errands.want([] if self.refused[0] == view else list(self._errands(view, real)))

    def _errands(self, view: View, real: State | None) -> Iterator[Errand]:
        study, names = self.study, self.study.replay.names

        def failed(error: Exception) -> None:
            self.refused = view, theme.named(str(error) if isinstance(error, ValueError) else repr(error), names)
            self.follow()

        if self.drawn != (view, real):
            label = f"Working out what {study.name(view.seat)} believes"
            yield Errand(view, label, partial(heatmap.grid_for, view, names), partial(self._show, view, real), failed)
        if (fact := self.asked) is not None and not self.answered and not isinstance(view, Undefined):
            key, answering = (view, real, fact), partial(answer, view, fact, self.words, names, real)
            yield Errand(key, "Answering", answering, partial(self._answer, key), self.reply.report)
        at = study.node.depth
        # A viewer that nobody has moved yet leaves the processor to the rest of its notebook.
        self._moved |= study.node is not self._opened_at
        ahead, behind = (AHEAD, BEHIND) if self._moved else (1, 0)
        for node in study.line[at + 1 : at + 1 + ahead] + study.line[max(0, at - behind) : at][::-1]:
            if (near := study.view(node)) not in self.grids:
                work = partial(heatmap.grid_for, near, names)
                yield Errand(near, "", work, partial(self._keep, near), lambda error: None)

    def _keep(self, view: View, grid: heatmap.Grid) -> None:
        self.grids.pop(view, None)
        self.grids[view] = grid
        if len(self.grids) > KEPT:
            del self.grids[next(iter(self.grids))]

    def _show(self, view: View, real: State | None, grid: heatmap.Grid) -> None:
        self._keep(view, grid)
        self._draw(grid, real)
        self.drawn = view, real
        self.frame.remove_class("tk-stale")

    def _draw(self, grid: heatmap.Grid, real: State | None) -> None:
        traces, layout = heatmap.drawing(grid, real)
        with self.figure.batch_update():
            for trace, values in zip(self.figure.data, traces, strict=True):
                trace.update({key: values[key] for key in heatmap.CHANGING if key in values})
            self.figure.layout.update(layout, overwrite=True)
        keep_for_reload(self.figure)

    def _answer(self, key: object, found: Answer) -> None:
        self.answered, self.reply.value = (key, found), found.html

    def _report(self, text: str) -> None:
        if self.refused[0] == self.study.view():
            again = link("resume", "Try again", "tk-chip")
            self.status.value = f'<div class="tk-notice tk-error">{theme.escape(self.refused[1])} {again}</div>'
        else:
            self.status.value = progress_line(text, "stop")


def _example(study: Study) -> str:
    game, names = study.replay.game, study.replay.names
    if not isinstance(game, CardGame) or not game.layout.copies:
        return ""
    owned = next((zone.name for zone in game.layout.zones.values() if zone.owner is not None), None)
    if owned is None:
        return "Click a square, or type a question"
    return f"Click a square, or ask: {names[0]} knows {names[-1]} holds {game.card(game.layout.kinds(owned)[0]).name}"

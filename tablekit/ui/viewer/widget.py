"""The viewer: step through a replay from any seat, ask what that seat knows, and annotate the game."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from numbers import Integral
from os import PathLike
from types import EllipsisType

import ipywidgets
import plotly.graph_objects as go

from tablekit.analysis.review.reviews import Review
from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, State
from tablekit.display import theme
from tablekit.display.frames import button, message
from tablekit.display.templating import stylesheet
from tablekit.figures.review_figure import plot_review
from tablekit.replay.files import read_leniently
from tablekit.replay.tree import Node, Replay, checked_names
from tablekit.ui.explorer.widget import explore
from tablekit.ui.perspectives import OPEN, Perspective, perspective
from tablekit.ui.surface import Panel, Surface, figure_widget
from tablekit.ui.viewer import drawing as viewer
from tablekit.ui.viewer.study import KEYS
from tablekit.ui.viewer.watching import Watching

CHART_HEIGHT = 190


def watch(
    replay: Replay | State | Game | str | PathLike[str],
    *,
    seat: int | str | None | EllipsisType = ...,
    step: int | None = None,
    names: Sequence[str] | None = None,
    model: Policies | str = None,
    game: Game | None = None,
) -> Viewer:
    """A widget for a replay, a replay's file, a state's history, or a game that is still to be entered.

    `seat` is a number, a player's name, None for a spectator, or "open" for all cards open. By default it is the chair
    of a one-chair record, or else p0. `step` counts from 0, or back from -1; a state opens at its last step, and a
    replay at its first. `names` are for a state or a game, as a replay has its own. `model` is for the beliefs:
    "even", "trained" or a policy. A file opens as far as it holds, to be mended; `game` supplies a game of your own.
    """
    if game is not None and not isinstance(replay, str | PathLike):
        raise ValueError("give a game only with a file's path")
    if isinstance(replay, State | Game):
        game, moves = (replay.game, replay.history) if isinstance(replay, State) else (replay, ())
        replay, step = Replay.from_moves(game, moves, names=checked_names(game, names)), -1 if step is None else step
    elif names is not None:
        raise ValueError("a replay has its own names: give names only with a state or a game")
    elif isinstance(replay, str | PathLike):
        replay = read_leniently(replay, game=game)
    elif not isinstance(replay, Replay):
        raise ValueError(f"watch takes a replay, a file's path, a state or a game, not {replay!r}")
    return Viewer(replay, seat, step or 0, model)


class _Screen(Surface):
    _esm = Surface._esm + theme.asset("viewer.js")
    _css = stylesheet() + theme.asset("viewer.css")


class Viewer(Panel):
    """Made by `tk.watch`. Set `seat` or `step` to move it. Edits change `replay` itself."""

    def __init__(self, replay: Replay, seat: int | str | None | EllipsisType, step: int, model: Policies | str) -> None:
        home = 0 if replay.chair is None else replay.chair_seat
        usual: Perspective = OPEN if replay.chair is None and not replay.root.children else home
        wanted, node = usual if seat is ... else perspective(replay, seat), _node_at(replay.main_line, step)
        self._watching = self.own(Watching(replay, wanted if replay.chair is None else home, self._draw, model))
        self._study, act = self._watching.study, self._watching.act
        self._screen = _Screen(on_event=act, keys={key: partial(act, {"key": key}) for key in KEYS})
        self._guest: object = None
        self._lodging = ipywidgets.Box().add_class("tk-lodging")
        super().__init__([ipywidgets.Box([self._screen, self._lodging]).add_class("tk-parts")])
        self.add_class("tk-viewer")
        self._study.go(node)
        self.seat = wanted

    @property
    def replay(self) -> Replay:
        return self._study.replay

    @property
    def step(self) -> int:
        """The number of moves made on the line that is showing."""
        return self._study.node.depth

    @step.setter
    def step(self, step: int) -> None:
        with self._watching.lock:
            self._study.refresh()
            self._watching.act({"click": f"step {_node_at(self._study.line, step).depth}"})

    @property
    def seat(self) -> int | str | None:
        """A seat's number, None for a spectator, or "open". It can also be set to a player's name."""
        return self._study.seat

    @seat.setter
    def seat(self, seat: int | str | None) -> None:
        wanted = perspective(self.replay, seat)
        self._watching.act({"click": f"sit {self._study.perspectives.index(wanted)}"})
        if self.seat != wanted:
            self._watching.jobs.wait()  # for a possible world

    def _draw(self) -> None:
        try:
            frame = self._watching.frame()
        except Exception as error:  # It may come from a game of the user's own, and Jupyter would hide it.
            self._screen.value = viewer.broken(message(describe(error), button("back", "Back"), error=True))
            return
        self._screen.value = viewer.screen(frame)
        # The explorer or the review's chart takes the heat map's place.
        chart = self._watching.reviewer.chart if frame["review"] else None
        if (guest := self._watching.exploring or chart) != self._guest:
            self._guest, earlier = guest, self._lodging.children
            if isinstance(guest, State):
                self._lodging.children = [explore(guest, names=self.replay.names)]
            else:
                self._lodging.children = [_small_chart(*guest)] if guest else []
            for widget in earlier:
                widget.close()

    def _summary(self) -> str:
        study = self._study
        where = "a possible world of " if self._watching.world else "a variation of " if study.fork else ""
        whose = "all cards open" if study.seat == OPEN else f"as {study.name(study.seat)} sees it"
        position = f"{self.replay.title or self.replay.game.title}, step {self.step} of {len(study.line) - 1}, {whose}"
        return f"<viewer of {where}{position}: {' '.join(study.told(study.node, study.seat, self.replay.names))}>"

    def _still(self) -> str:
        with self._watching.lock:
            return theme.styled(viewer.still(self._watching.frame()), "viewer.css")


def _small_chart(review: Review, seat: int | None, hindsight: bool) -> go.FigureWidget:
    figure, small = plot_review(review, seat, hindsight=hindsight), {"size": 12}
    figure.update_layout(title={"font": {"size": 14}, "subtitle": {"text": ""}, "y": 1, "yanchor": "top", "pad_t": 6})
    figure.update_layout(
        height=CHART_HEIGHT, margin={"t": 26, "b": 0}, font=small, xaxis_title=None, legend_tracegroupgap=0
    )
    return figure_widget(figure.update_traces(marker_size=10, selector={"name": "Mistake"}))


def _node_at(line: Sequence[Node], step: int) -> Node:
    if isinstance(step, bool) or not isinstance(step, Integral) or not -len(line) <= step < len(line):
        raise ValueError(f"there is no step {step!r}: this line has steps 0 to {len(line) - 1}")
    return line[step]

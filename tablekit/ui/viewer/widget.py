"""`tk.watch`: the viewer as a widget in a notebook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Integral
from os import PathLike
from types import EllipsisType
from typing import Any

import traitlets

from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, State
from tablekit.display import templating
from tablekit.display.events import Click
from tablekit.display.frames import button, message
from tablekit.replay.files import read_leniently
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.record import checked_names
from tablekit.replay.tree import Replay
from tablekit.ui.perspectives import Perspective, perspective
from tablekit.ui.surface import WIDGET_SCRIPT, Panel, Surface
from tablekit.ui.viewer import drawing
from tablekit.ui.viewer.controller import ViewerController
from tablekit.ui.viewer.navigator import KEYS


def watch(
    replay: Replay | State | Game | str | PathLike[str],
    *,
    seat: int | str | None | EllipsisType = ...,
    step: int | None = None,
    names: Sequence[str] | None = None,
    model: Policies | str = None,
    game: Game | None = None,
) -> Viewer:
    """Step through a game from any seat, and see what that seat knows and believes.

    Parameters
    ----------
    replay : Replay, path, State or Game
        What to show. A file opens as far as it holds, to be mended. A state shows its history, and a game starts an
        empty record, to be entered by clicks.
    seat : int, str or None, optional
        A seat's number, a player's name, None for a spectator, or "open" for all cards open. The default is the chair
        of a one-chair record, "open" for an empty record, and otherwise seat 0.
    step : int, optional
        The number of moves made, from 0, or counted back from -1. A state opens at its end, and a replay at its start.
    names : sequence of str, optional
        The players' names, for a state or a game. A replay has its own.
    model : str or policy, optional
        The model of play for the beliefs: "even" (the default), "trained", a bot's name or a policy.
    game : Game, optional
        A game of your own, for a path.

    Returns
    -------
    Viewer
        A widget, which shows when it is the last line of a cell.

    Examples
    --------
    >>> viewer = tk.watch("replays/embalming-first-look.replay", seat="Aki", step=14)
    >>> viewer.seat, viewer.step
    (0, 14)
    >>> viewer.close()
    """
    if game is not None and not isinstance(replay, str | PathLike):
        raise ValueError("give a game only with a file's path")
    if isinstance(replay, State | Game):
        game, moves = (replay.game, replay.history) if isinstance(replay, State) else (replay, ())
        replay = Replay.from_moves(game, moves, names=checked_names(game, names))
        step = -1 if step is None else step
    elif names is not None:
        raise ValueError("a replay has its own names: give names only with a state or a game")
    elif isinstance(replay, str | PathLike):
        replay = read_leniently(replay, game=game)
    elif not isinstance(replay, Replay):
        raise ValueError(f"watch takes a replay, a file's path, a state or a game, not {replay!r}")
    return Viewer(replay, seat, step or 0, model)


class _ViewerSurface(Surface):
    _esm = templating.script(drawing.SCRIPT, WIDGET_SCRIPT)
    _css = templating.stylesheet(*drawing.STYLE_SHEETS)


class Viewer(Panel):
    """The widget that `tk.watch` makes. Its `step` and `seat` are traits, so `link` and `observe` work with them.

    Attributes
    ----------
    step : int
        The number of moves made on the line that is showing. It can be set counting back from -1 too.
    seat : int, str or None
        A seat's number, None for a spectator, or "open". It can be set to a player's name too.
    replay : Replay
        The replay on show. Edits in the viewer change this very object.

    Examples
    --------
    >>> import ipywidgets
    >>> viewer = tk.watch("replays/embalming-first-look.replay")
    >>> slider = ipywidgets.IntSlider(max=len(viewer.replay.moves))
    >>> link = ipywidgets.link((viewer, "step"), (slider, "value"))
    >>> both = ipywidgets.HBox([viewer, slider])
    >>> slider.value = 3
    >>> viewer.step
    3
    >>> viewer.close()
    """

    step = traitlets.Any(0).tag(sync=True)
    seat = traitlets.Any(0, allow_none=True).tag(sync=True)

    def __init__(self, replay: Replay, seat: int | str | None | EllipsisType, step: int, model: Policies | str) -> None:
        home: Perspective = replay.chair_seat if replay.chair is not None else 0 if replay.root.children else OPEN
        wanted = home if seat is ... else perspective(replay, seat)
        node = _node_at(replay.main_line, step)
        self._controller = self.own(ViewerController(replay, home, self._draw, model))
        self._navigator = self._controller.navigator
        self._navigator.go(node)
        self._controller.sit(wanted, wait=True)
        self._surface = _ViewerSurface(on_event=self._controller.act, keys=KEYS)
        super().__init__([self._surface])
        self.add_class("tk-viewer-widget")
        self._draw()

    @property
    def replay(self) -> Replay:
        """The replay on show. Edits in the viewer change this very object."""
        return self._navigator.replay

    # A new value is first carried out, so that each trait ends up saying where the viewer really is.

    @traitlets.validate("step")
    def _go_to_step(self, proposal: Mapping[str, Any]) -> int:
        with self._controller.lock:
            self._navigator.refresh()
            node = _node_at(self._navigator.line, proposal["value"])
            if node is not self._navigator.node:
                self._controller.act(Click("step", str(node.depth)))
            return self._navigator.node.depth

    @traitlets.validate("seat")
    def _take_seat(self, proposal: Mapping[str, Any]) -> Perspective:
        with self._controller.lock:
            wanted = perspective(self.replay, proposal["value"])
            if wanted != self._navigator.seat:
                self._controller.sit(wanted, wait=True)
                self._draw()
            return self._navigator.seat

    def _draw(self) -> None:
        with self._controller.lock:
            try:
                self._surface.value = self._controller.screen()
            except Exception as error:  # It may come from a game of the user's own, and Jupyter would hide it.
                self._surface.value = drawing.broken(message(describe(error), button("back", "Back"), error=True))
            self.seat = self._navigator.seat
            self.step = self._navigator.node.depth

    def _summary(self) -> str:
        navigator = self._navigator
        replay = self.replay
        where = "a possible world of " if self._controller.world else "a variation of " if navigator.fork else ""
        whose = "all cards open" if navigator.seat == OPEN else f"as {navigator.name(navigator.seat)} sees it"
        position = f"step {navigator.node.depth} of {len(navigator.line) - 1}, {whose}"
        told = " ".join(navigator.told(navigator.node, navigator.seat, replay.names))
        return f"<viewer of {where}{replay.title or replay.game.title}, {position}: {told}>"

    def _still(self) -> str:
        with self._controller.lock:
            warnings = [alert for alert in self._controller.alerts() if alert.error]
            return str(templating.styled(drawing.still(self._navigator.frame(), warnings), *drawing.STYLE_SHEETS))


def _node_at(line: Sequence[Node], step: int) -> Node:
    if isinstance(step, bool) or not isinstance(step, Integral) or not -len(line) <= step < len(line):
        raise ValueError(f"there is no step {step!r}: this line has steps 0 to {len(line) - 1}")
    return line[step]

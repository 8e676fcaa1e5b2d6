"""The viewer: step through a replay from any seat, ask what that seat knows, and annotate the game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from os import PathLike
from random import Random
from threading import RLock
from types import EllipsisType
from typing import Any

import ipywidgets as w

from tablekit.controllers.entry import Entry, tray
from tablekit.controllers.study import OPEN, Perspective, Study, perspective, question_for
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.drawing import theme
from tablekit.drawing.narration import Story, heading, link
from tablekit.drawing.picker import button
from tablekit.drawing.table import table_html
from tablekit.drawing.theme import escape
from tablekit.replay.tree import SPECTATOR, Node, Replay, checked_names
from tablekit.widgets.surface import Notice, Panel, Surface
from tablekit.widgets.viewer_beliefs import BeliefPane
from tablekit.widgets.viewer_editor import Editor, bar, push_button
from tablekit.widgets.viewer_tools import Tools

AUTOPLAY_MILLISECONDS = 1500
SHEETS = ("picker.css", "viewer.css")


def watch(
    replay: Replay | State | Game | str | PathLike[str],
    *,
    seat: int | str | None | EllipsisType = ...,
    step: int | None = None,
    names: Sequence[str] | None = None,
) -> Viewer:
    """A widget for a replay, a replay's file, a state's history, or a game that is still to be entered.

    `seat` is a number, a player's name, None for a spectator, or "open" for all cards open. By default it is the chair
    of a one-chair record, or else p0. `step` counts from 0, or back from -1; a state opens at its last step, and a
    replay at its first. `names` are for a state or a game, as a replay has its own.
    """
    if isinstance(replay, State | Game):
        game, moves = (replay.game, replay.history) if isinstance(replay, State) else (replay, ())
        replay, step = Replay.from_moves(game, moves, names=checked_names(game, names)), -1 if step is None else step
    elif names is not None:
        raise ValueError("a replay has its own names: give names only with a state or a game")
    elif isinstance(replay, str | PathLike):
        from tablekit.replay.files import read

        replay = read(replay)
    elif not isinstance(replay, Replay):
        raise ValueError(f"watch takes a replay, a file's path, a state or a game, not {replay!r}")
    return Viewer(replay, seat, step or 0)


class Viewer(Panel):
    """Made by `tk.watch`. Set `seat` or `step` to move it. Edits change `replay` itself."""

    def __init__(self, replay: Replay, seat: int | str | None | EllipsisType = ..., step: int = 0) -> None:
        home = 0 if replay.chair is None else replay.chair_seat
        usual: Perspective = OPEN if replay.chair is None and not replay.root.children else home
        wanted = usual if seat is ... else perspective(replay, seat)
        self._study = study = Study(replay, wanted if replay.chair is None else home)
        study.go(self._node_at(step))
        self._story, self._lock, self._busy = Story(replay), RLock(), False
        self._entry: Entry | None = None
        self._guess: tuple[Node | None, str] = None, ""
        """The step of the question that was last tried, and the move that was guessed."""
        self._build()
        self._draw()
        if wanted != study.seat:
            self.seat = wanted

    def _build(self) -> None:
        study, guard = self._study, self._guard
        self._notice = Notice()
        self._pane = BeliefPane(study, self._lock, guard)
        self._editor = Editor(study, guard, self._notice)
        self._tools = Tools(study, self._lock, guard, self._notice, self._draw)
        moves = {"first": -(10**9), "back": -1, "next": 1, "last": 10**9}
        stepping = {name: guard(lambda *_, steps=steps: study.step(steps)) for name, steps in moves.items()}
        keys = dict(zip(("Home", "ArrowLeft", "ArrowRight", "End"), stepping.values(), strict=True))
        keys |= {"ArrowUp": guard(partial(study.sidestep, -1)), "ArrowDown": guard(partial(study.sidestep, 1))}
        self._title, self._banner, self._tray, self._words, self._moves = (
            Surface(on_click=guard(self._click)) for _ in range(5)
        )
        self._words.add_class("tk-words")
        self._table = Surface(on_click=guard(self._click), keys=keys).add_class("tk-stage")
        icons = ("fast-backward", "chevron-left", "chevron-right", "fast-forward")
        self._steppers = [
            push_button("", stepping[name], name.capitalize(), i) for name, i in zip(moves, icons, strict=True)
        ]
        self._slider = w.IntSlider(tooltip="Step", layout={"flex": "1 1 170px", "width": "auto"})
        self._autoplay = w.Play(interval=AUTOPLAY_MILLISECONDS, show_repeat=False)
        for control in self._slider, self._autoplay:
            control.observe(guard(self._slid), "value")
        seats = [*((name, n) for n, name in enumerate(study.replay.names)), ("Spectator", SPECTATOR)]
        self._seats = w.ToggleButtons(options=[*seats, ("All cards open", OPEN)], style={"button_width": "auto"})
        self._seats.observe(guard(lambda change: self._sit(None if change.new == SPECTATOR else change.new)), "value")
        self._editing = w.ToggleButton(not study.replay.root.children, description="Edit", layout={"width": "auto"})
        self._editing.observe(guard(lambda _: None), "value")
        self._explore = push_button("Explore", guard(lambda _: self._tools.explore()), "Open the game tree from here")
        self._review = push_button("Review", guard(lambda _: self._tools.review()), "Weigh each decision of the game")
        styles = Surface(f"<style>{''.join(map(theme.asset, SHEETS))}</style>")
        left = w.VBox([self._table, self._words, self._moves]).add_class("tk-main-side")
        right = w.VBox([self._tray, self._editor, self._pane]).add_class("tk-other-side")
        top = bar(self._title.add_class("tk-grow"), self._editing, self._explore, self._review)
        controls = bar(*self._steppers, self._autoplay, self._slider, self._seats)
        sides = w.Box([left, right]).add_class("tk-sides")
        super().__init__([styles, top, controls, self._banner, self._tools.status, self._notice, sides, self._tools])
        self.add_class("tk-viewer")

    @property
    def replay(self) -> Replay:
        return self._study.replay

    @property
    def step(self) -> int:
        """The number of moves made on the line that is showing."""
        return self._study.node.depth

    @step.setter
    def step(self, step: int) -> None:
        with self._lock:
            self._study.go(self._study.node)  # the notebook may have added moves
            self._study.go(self._node_at(step))
            self._draw()

    @property
    def seat(self) -> int | str | None:
        """A seat's number, None for a spectator, or "open". It can also be set to a player's name."""
        return self._study.seat

    @seat.setter
    def seat(self, seat: int | str | None) -> None:
        with self._lock:
            wanted = perspective(self.replay, seat)
            self._sit(wanted)
            self._draw()
        if self.seat != wanted:
            self._tools.errands.wait()  # for a possible world

    def close(self) -> None:
        """Remove the widget, and stop its work."""
        if hasattr(self, "_tools"):
            self._pane.errands.want()
            self._tools.errands.want()
        super().close()

    def _node_at(self, step: int) -> Node:
        line = self._study.line
        if isinstance(step, bool) or not isinstance(step, Integral) or not -len(line) <= step < len(line):
            raise ValueError(f"there is no step {step!r}: this line has steps 0 to {len(line) - 1}")
        return line[step]

    def _guard(self, action: Callable[..., object]) -> Callable[..., None]:
        def callback(*arguments: Any) -> None:
            with self._lock:
                # Drawing sets the controls, and they would take that for the user's doing.
                if self._busy:
                    return
                self._busy = True
                try:
                    self._notice.guard(action)(*arguments)
                    self._draw()
                except Exception as error:
                    self._notice.report(error)
                finally:
                    self._busy = False

        return callback

    def _slid(self, change: Any) -> None:
        study = self._study
        # The line stays as it is, so that a drag back and forth doesn't lose the variation.
        study.node = study.line[min(change.new, len(study.line) - 1)]
        if question_for(study.node, study.seat):
            self._autoplay.playing = False

    def _sit(self, seat: Perspective) -> None:
        study = self._study
        if study.one_chair and seat != study.seat:
            self._tools.imagine(seat)
        elif study.world and study.replay.chair is not None and seat == study.replay.chair_seat:
            step = self.step
            study.leave()
            study.node = study.line[min(step, len(study.line) - 1)]
        else:
            study.sit(seat)

    def _click(self, spot: str) -> None:
        study, (verb, _, what) = self._study, spot.partition(" ")
        if verb == "go":
            if (node := self._story.nodes[int(what)]).line()[0] is study.line[0]:
                study.go(node)
        elif verb == "ask":
            self._pane.ask(what)
        elif verb == "sit":
            self._sit(perspective(self.replay, what))
        elif verb == "leave":
            study.leave()
        elif verb == "another":
            self._tools.imagine(study.seat)
        elif verb == "roll":
            study.add(study.node.state.roll(Random()))
        elif verb == "reveal":
            self._guess = study.node, ""
        elif self._entry and self._editing.value:
            if step := self._entry.click(spot):
                self._entry = None
                study.add(*step)
        elif self._entry and self._entry.picker and (move := self._entry.picker.click(spot)):
            self._guess = study.node, move

    def _draw(self) -> None:
        busy, self._busy = self._busy, True
        try:
            self._draw_table()
            self._draw_controls()
            self._tools.follow()
            self._pane.follow()
        finally:
            self._busy = busy

    def _draw_table(self) -> None:
        study, node, seat = self._study, self._study.node, self._study.seat
        editing, question = self._editing.value and not study.world, question_for(node, seat)
        if not (editing or question) or not study.may_see_choices:
            self._entry = None
        elif self._entry is None or self._entry.node is not node:
            self._entry = Entry(node, study.one_chair, self.replay.chair_seat, self.replay.names)
        self._table.value = self._table_html(*((self._entry.offered, self._entry.chosen) if self._entry else ()))
        self._words.value = self._story.annotation(node, seat)
        self._tray.value = self._next_move() if editing else self._quiz() if question else ""
        # The steps after a question would give its answer away.
        line = study.line[: node.depth + 1] if question and not editing else study.line
        self._moves.value = self._story.moves(line, node, seat)

    def _table_html(self, offered: Sequence[str] = (), chosen: Sequence[str] = ()) -> str:
        study, names = self._study, self.replay.names
        options: dict[str, Any] = {"before": study.before, "near": study.believer, "caption": False, "styled": False}
        return table_html(study.now, names, offered=offered, chosen=chosen, **options)

    def _next_move(self) -> str:
        study, turn = self._study, self._study.node.turn
        if turn is None:
            return ""
        if self._entry:
            return f"<b>Next, {escape(study.name(turn))}:</b>{self._entry.html()}"
        if turn == CHANCE:
            return tray(
                "<b>Next, chance:</b>", button("roll", "At random"), button("sit open", "Choose, with all cards open")
            )
        return tray(button(f"sit p{turn}", f"Try a move from {study.name(turn)}'s seat"))

    def _quiz(self) -> str:
        node, (asked, guess) = self._study.node, self._guess
        assert node.question and self._entry and self._entry.picker
        verdict = self._story.verdict(node, guess) if asked is node else link("reveal", "Show the answer", "tk-chip")
        tray = self._entry.picker.html(self.replay.names)
        return f'<div class="tk-quiz">{self._story.prompt(node)}{tray}<div role="status">{verdict}</div></div>'

    def _draw_controls(self) -> None:
        study, last = self._study, len(self._study.line) - 1
        self._title.value = heading(self.replay)
        for control in self._slider, self._autoplay:
            control.max, control.value = last, self.step
        self._seats.value = SPECTATOR if study.seat is None else study.seat
        self._banner.value = self._where()
        self._editing.disabled = self._review.disabled = bool(study.world)
        editing = self._editing.value and not study.world
        self._editor.layout.display = None if editing else "none"
        if editing:
            self._autoplay.playing = False
        # Even a hidden editor must hold nothing from another seat.
        self._editor.follow() if editing else self._editor.clear()

    def _where(self) -> str:
        study = self._study
        if study.world:
            links = [link("leave", "Back to the game", "tk-chip")]
            links += [link("another", "Another world", "tk-chip")] * (self.replay.chair is not None)
            words = f"<b>A possible world, not what happened:</b> {escape(study.world)}."
            return f'<div class="tk-banner">{words} {" ".join(links)}</div>'
        fork = next((node for node in study.node.line() if node.starts_variation), None)
        if fork is None or fork.parent is None:
            return ""
        back = link(f"go {self._story.number(fork.parent.children[0])}", "Back to the main line", "tk-chip")
        return f'<div class="tk-banner tk-aside">A variation from step {fork.depth}. {back}</div>'

    def _position(self) -> str:
        study = self._study
        whose = "all cards open" if study.seat == OPEN else f"as {study.name(study.seat)} sees it"
        return f"step {self.step} of {len(study.line) - 1}, {whose}"

    def _summary(self) -> str:
        study = self._study
        where = "a possible world of " if study.world else "a variation of " if study.in_variation else ""
        told = " ".join(self._story.told(study.node, study.seat))
        return f"<viewer of {where}{self.replay.title or self.replay.game.title}, {self._position()}: {told}>"

    def _still(self) -> str:
        words = self._story.annotation(self._study.node, self._study.seat)
        note = f'<div class="tk-caption"><i>This is {escape(self._position())}. Run the cell to step on.</i></div>'
        return theme.styled(heading(self.replay) + self._where() + self._table_html() + words + note, "viewer.css")

"""The teacher's panel in a notebook."""

from __future__ import annotations

from collections.abc import Callable

from tablekit.display.events import ScreenEvent
from tablekit.display.templating import macro, stylesheet
from tablekit.ui.classroom.screens import PANEL, STYLE_SHEETS
from tablekit.ui.classroom.screens.teacher_panel import TeacherPanel
from tablekit.ui.surface import Panel, Surface


class _ClassSurface(Surface):
    _css = stylesheet(*STYLE_SHEETS)


class ClassWidget(Panel):
    """Call `refresh` a few times a second. A saved notebook keeps only the `summary()`, with no code and no name."""

    def __init__(self, panel: TeacherPanel, summary: Callable[[], str]) -> None:
        self.panel = panel
        self._describe = summary
        self._version = -1
        self.surface = _ClassSurface(on_event=self._act)
        super().__init__([self.surface])
        self.refresh()

    def refresh(self) -> None:
        room = self.panel.room
        with room.lock:
            if self._version != room.version:
                self._version = room.version
                self.surface.value = self.panel.html()

    def _act(self, event: ScreenEvent) -> None:
        with self.panel.room.lock:
            self.panel.act(event)
            self._version = -1
            self.refresh()

    def _summary(self) -> str:
        return self._describe()

    def _still(self) -> str:
        return macro(f"{PANEL}.html", "still")(self._describe().strip("<>"))

"""The teacher's panel in a notebook."""

from __future__ import annotations

from collections.abc import Callable

from tablekit.display import theme
from tablekit.ui.classroom import drawing as classroom
from tablekit.ui.classroom.teacher_panel import Desk
from tablekit.ui.screens import Event
from tablekit.ui.surface import Panel, Surface


class _Screen(Surface):
    _css = theme.asset("table.css") + theme.asset("classroom.css")


class ClassPanel(Panel):
    """Call `refresh` a few times a second. What a saved notebook keeps of it is `summary()`, with no code or name."""

    def __init__(self, desk: Desk, summary: Callable[[], str]) -> None:
        self.desk, self._describe, self._version = desk, summary, -1
        self.surface = _Screen(on_event=self._act)
        super().__init__([self.surface])
        self.refresh()

    def refresh(self) -> None:
        with self.desk.room.lock:
            if self._version != self.desk.room.version:
                self._version = self.desk.room.version
                self.surface.value = classroom.panel(self.desk.frame())

    def _act(self, event: Event) -> None:
        with self.desk.room.lock:
            self.desk.act(event)
            self._version = -1
            self.refresh()

    def _summary(self) -> str:
        return self._describe()

    def _still(self) -> str:
        return f"<p>The teacher’s panel of {theme.escape(self._describe().strip('<>'))}.</p>"

"""What every widget is made of: a surface for HTML, a notice for errors, and a panel that reads without a kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import anywidget
import ipywidgets
import plotly.graph_objects as go
import traitlets

from tablekit.core.errors import describe
from tablekit.drawing import theme


class Surface(anywidget.AnyWidget):
    """Shows `value` with the table's styles. The HTML is not sanitised, so escape all text that goes into it.

    A click on an element with `data-click="x"` calls `on_click("x")`. `keys` maps names such as "ArrowLeft" to
    actions, which run while the focus is anywhere in the surrounding `Panel`. An element of class `tk-scroll` keeps
    its `aria-current` child in sight.
    """

    _esm = theme.asset("surface.js")
    _css = theme.asset("table.css")
    value = traitlets.Unicode().tag(sync=True)
    _keys = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self,
        value: str = "",
        *,
        on_click: Callable[[str], object] | None = None,
        keys: Mapping[str, Callable[[], object]] | None = None,
        **traits: Any,
    ) -> None:
        super().__init__(value=value, _keys=list(keys or ()), **traits)
        self._on_click, self._actions = on_click, dict(keys or {})
        self.on_msg(lambda _, message, buffers: self.receive(message))

    def receive(self, message: Mapping[str, str]) -> None:
        """Act on `{"click": spot}` or `{"key": name}`, as the browser sends them."""
        if "click" in message and self._on_click:
            self._on_click(message["click"])
        elif action := self._actions.get(message.get("key", "")):
            action()


class Notice(Surface):
    """A line for messages. Jupyter hides an exception in a callback, so wrap each callback with `guard`."""

    text = ""

    def say(self, text: str = "", *, error: bool = False) -> None:
        self.text = text
        look = 'class="tk-notice tk-error" role="alert"' if error else 'class="tk-notice" role="status"'
        self.value = f"<div {look}>{theme.escape(text)}</div>" if text else ""

    def report(self, error: Exception) -> None:
        self.say(describe(error), error=True)

    def guard(self, callback: Callable[..., object]) -> Callable[..., None]:
        """The callback, made to clear this notice first and to show here any error that it raises."""

        def guarded(*arguments: Any) -> None:
            self.say()
            try:
                callback(*arguments)
            except Exception as error:
                self.report(error)

        return guarded


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """A widget whose output also holds `_summary()` as text and `_still()` as HTML, for readers with no kernel."""

    def __init__(self, *arguments: Any, **traits: Any) -> None:
        super().__init__(*arguments, **traits)
        self.add_class("tk-panel")

    def _summary(self) -> str:
        raise NotImplementedError

    def _still(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._summary()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**options), "text/plain": self._summary(), "text/html": self._still()}


class _LightFigure(go.FigureWidget):  # type: ignore[misc]
    _esm = theme.asset("figure.js")


def figure_widget(figure: go.Figure | None = None) -> go.FigureWidget:
    """A figure that reports clicks. Make one and update it in place, as a new one flickers."""
    widget = _LightFigure(figure)
    widget._config = {**widget._config, **theme.CONFIG}
    widget.on_msg(_send_script)
    return widget


def _send_script(widget: go.FigureWidget, message: Mapping[str, str], buffers: object) -> None:
    if message.get("want") == "script":
        keep_for_reload(widget)
        widget.send({"script": str(go.FigureWidget._esm)})


def keep_for_reload(widget: go.FigureWidget) -> None:
    """Call after an update, or a reloaded page shows the figure's first data."""
    widget._repr_mimebundle_()

"""What every widget is made of: a surface for HTML, a notice for errors, and a panel that reads without a kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from threading import Lock
from typing import Any, TypeVar

import anywidget
import ipywidgets
import traitlets
from IPython.display import display
from markupsafe import Markup

from tablekit.core.errors import describe
from tablekit.display import painter, templating
from tablekit.display.events import ScreenEvent, parse_event
from tablekit.display.templating import macro

TEMPLATE = "ui/still.html"
WIDGET_SCRIPT = "ui/widget.js"
T = TypeVar("T")


class Surface(anywidget.AnyWidget):
    """Shows `value` with the table's styles. The HTML is not sanitised, so escape all text that goes into it.

    `on_event` gets each event that the script sends. `keys` names those, such as "ArrowLeft", that are reported while
    the focus is anywhere in the surrounding `Panel`.
    """

    _esm = templating.script(WIDGET_SCRIPT)
    _css = templating.stylesheet("ui/belief_panel.css")
    value = traitlets.Unicode()
    """It is sent in messages and is no part of the widget's state, so a saved notebook never holds its cards."""
    _keys = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(
        self,
        value: str = "",
        *,
        on_event: Callable[[ScreenEvent], object] = lambda event: None,
        keys: Iterable[str] = (),
        **traits: Any,
    ) -> None:
        self._sending = Lock()
        super().__init__(value=value, _keys=list(keys), **traits)
        self._on_event = on_event
        self.on_msg(lambda _, event, buffers: self.receive(event))

    @traitlets.observe("value")
    def _send_html(self, _: object = None) -> None:
        with self._sending:
            if self.comm is not None:
                self.send({"html": self.value})

    def receive(self, event: Mapping[str, Any]) -> None:
        """Take a message from the script. Its first asks for the HTML."""
        if "hello" in event:
            self._send_html()
            return
        try:
            self._on_event(parse_event(event))
        finally:
            self.send({})  # Without an answer, the script says that the kernel is busy or gone.


class Notice(Surface):
    """A line for messages. Jupyter hides an exception in a callback, so wrap each callback with `guard`."""

    text = ""

    def say(self, text: str = "", *, error: bool = False) -> None:
        """Show this line, or with no text nothing."""
        self.text = text
        self.value = text and painter.notice(text, error)

    def report(self, error: Exception) -> None:
        """Show an error."""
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

    _owned: tuple[Any, ...] = ()

    def __init__(self, *arguments: Any, **traits: Any) -> None:
        super().__init__(*arguments, **traits)
        self.add_class("tk-panel")
        self.add_class(f"tk-{self.model_id}")

    def own(self, thing: T) -> T:
        """Close this too when the panel closes, as its children are."""
        self._owned += (thing,)
        return thing

    def close(self) -> None:
        """Close the widget and all that it holds, and stop its work."""
        owned = self._owned
        self._owned = ()
        if self.comm is not None:
            for thing in (*owned, *self.children, self.layout):
                _close(thing)
        super().close()

    def _summary(self) -> str:
        raise NotImplementedError

    def _still(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._summary()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = str(macro(TEMPLATE, "with_advice")(Markup(self._still())))
        return {**super()._repr_mimebundle_(**options), "text/plain": self._summary(), "text/html": still}

    def _ipython_display_(self) -> None:
        """Two outputs. JupyterLab would show a lost widget's error and not its HTML, so styles choose between them."""
        bundle = self._repr_mimebundle_()
        name = f"tk-{self.model_id}"
        display({"text/html": str(macro(TEMPLATE, "until_live")(name, Markup(bundle.pop("text/html"))))}, raw=True)
        display(bundle, raw=True)


def _close(thing: Any) -> None:
    """ipywidgets closes neither a widget's children nor its layout and style, which are widgets too."""
    if isinstance(thing, ipywidgets.Widget) and not isinstance(thing, Panel):
        states = thing.trait_values()
        for inner in (*states.get("children", ()), states.get("layout"), states.get("style")):
            if isinstance(inner, ipywidgets.Widget):
                _close(inner)
    thing.close()

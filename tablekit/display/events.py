"""What a screen's script sends back, as typed events.

`parse_event` reads the script's JSON. A controller then tells events apart with `match`, as in
``case Click("undo")`` or ``case MoveMade(move, step)``.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


class Stale(ValueError):
    """The screen that sent this is out of date, as after a double click or a resent message."""


@dataclass(frozen=True)
class MoveMade:
    """A whole move, put together from clicks on the frame that had this `step`."""

    move: str
    step: int | None = None


@dataclass(frozen=True)
class Click:
    """A button, a control or a form was used.

    An element's ``data-click="cell 0 2"`` arrives as the `name` "cell" and the `subject` "0 2". A control adds its
    `value`, and a form its `fields` and the value of the `button` that sent it.
    """

    name: str
    subject: str = ""
    step: int | None = None
    value: str | bool = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    button: str = ""

    @property
    def text(self) -> str:
        """The name and the subject, as the element had them."""
        return f"{self.name} {self.subject}" if self.subject else self.name


@dataclass(frozen=True)
class KeyPress:
    """A key that the screen asked to hear of, by its name in the browser, such as "ArrowLeft"."""

    key: str


ScreenEvent = MoveMade | Click | KeyPress


def parse_event(message: object) -> ScreenEvent:
    """The event in a message from a browser. Anything that the script would not send is a ValueError."""
    if not isinstance(message, Mapping):
        raise ValueError("the page sent something that is no event")
    step = message.get("step")
    step = step if type(step) is int else None
    match message:
        case {"move": str(move)}:
            return MoveMade(move, step)
        case {"key": str(key)}:
            return KeyPress(key)
        case {"click": str(text)}:
            name, _, subject = text.partition(" ")
            value = message.get("value", "")
            fields = message.get("fields", {})
            if isinstance(value, str | int | float) and isinstance(fields, Mapping):
                value = value if isinstance(value, bool) else str(value)
                typed = {str(field): str(entry) for field, entry in fields.items()}
                return Click(name, subject, step, value, typed, str(message.get("button", "")))
    raise ValueError("the page sent something that is no event")

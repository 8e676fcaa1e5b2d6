"""Typed frames: what one seat sees now, as plain data.

Players' names are already put in, and nothing is escaped: that is the templates' job. The parts of a table are
immutable, so the HTML of a part that didn't change is made only once.

Whatever can be pointed at has a *spot*. That is a seat (``p1``), a zone (``hand:p0``), the cards of one kind in a zone
(``hand:p0/lady``, with ``?`` for those face down), or a place in a row (``embalming#2``).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from markupsafe import Markup

from tablekit.core.scene import Badge, Token

Marks = tuple[str, ...]
"""Words that say how a thing looks. Each becomes a CSS class."""
Mood = Literal["turn", "wait", "cover", "over"]


class Face(NamedTuple):
    """A card, or a stack of like ones. A back has no name.

    `label` is the name as it fits on the card, and `initials` stand in for a missing `icon`. `marks` are among new,
    turned, remembered, deduced, placed, repeat, passed and marker.
    """

    spot: str
    name: str = ""
    label: str = ""
    initials: str = ""
    icon: str = ""
    colour: str = ""
    note: str = ""
    text: str = ""
    copies: int = 1
    marks: Marks = ()


class Gauge(NamedTuple):
    """A zone's sum in words, and how far the known cards go towards a target, if there is one."""

    text: str
    percent: int | None


class DrawnPile(NamedTuple):
    """A zone or a track. `marks` are among own (large cards), wide, row, track, bare, lone and decisive."""

    spot: str
    label: str
    cards: tuple[Face, ...]
    marks: Marks = ()
    tokens: tuple[Token, ...] = ()
    gauge: Gauge | None = None


class Place(NamedTuple):
    """A seat. `learned` are badges that only the viewer knows of, and `marks` are among you, pretended (whose view
    another seat imagines), turn, mover, bot, team, finished and won.
    """

    seat: int
    name: str
    initial: str
    badges: tuple[Badge, ...]
    learned: tuple[Badge, ...]
    piles: tuple[DrawnPile, ...]
    marks: Marks


class Flight(NamedTuple):
    """A card that travelled in the last step, from spot to spot."""

    source: str
    target: str


class SpokenMove(NamedTuple):
    """A move that moved no card, such as a bet or a suggestion, as it stays on the table."""

    seat: int
    label: str
    cards: tuple[Face, ...]


class Tabletop(NamedTuple):
    """The table after so many `steps`. `seats` start with the nearest and go to its left.

    `seen_by` tells one viewer's tables from another's, so that the script knows when one follows on from the last.
    `pointed` are the seats that the last move named. A game without cards has `slips` of text. The `legend` is the
    game's word on how to read its table, `pictured` are the cards that show only as a picture, and `ways` are those of
    remembered and deduced that some card is marked with.
    """

    seats: tuple[Place, ...]
    status: str
    piles: tuple[DrawnPile, ...]
    slips: tuple[str, ...]
    learned: tuple[Badge, ...]
    remarks: tuple[SpokenMove, ...]
    verdict: str
    steps: int
    seen_by: str
    flights: tuple[Flight, ...]
    pointed: tuple[int, ...]
    legend: str
    pictured: tuple[Face, ...]
    ways: Marks


class Key(NamedTuple):
    """A button, or a card that isn't on the table. Those for the same place in a move share a `row`."""

    spot: str
    row: int
    label: str
    effect: str
    card: Face | None


class Move(NamedTuple):
    """A legal move and the spots that make it up. One with a `warning` is made only once it is confirmed."""

    move: str
    parts: tuple[str, ...]
    effect: str = ""
    warning: str = ""


class Barred(NamedTuple):
    """Spots that can't be chosen together, and why."""

    parts: tuple[str, ...]
    why: str


class Prompt(NamedTuple):
    """What a seat is asked. The script puts one of `moves` together from clicks on spots and `keys`.

    `refusal` explains a click on anything else that `barred` doesn't.
    """

    text: str
    moves: Sequence[Move] = ()
    keys: Sequence[Key] = ()
    barred: Sequence[Barred] = ()
    refusal: str = ""


class BeliefCell(NamedTuple):
    """The chance that a zone holds a card, as a `figure` for the grid and in `words`."""

    p: float
    exact: bool
    status: str
    figure: str
    words: str
    true: bool


class BeliefBlock(NamedTuple):
    """The zones that hold one sort of card. `faces` picture the `columns`, where those are cards."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[BeliefCell]]
    faces: Sequence[Face] = ()


class BeliefGrid(NamedTuple):
    """A belief as a grid of every hidden zone against every card."""

    title: str
    small_print: Sequence[str]
    blocks: Sequence[BeliefBlock]


class Button(NamedTuple):
    """A click sends `click`. `look` is main, on or empty."""

    click: str
    label: str
    look: str = ""


class Message(NamedTuple):
    """A notice or an error, with any buttons that answer it."""

    text: str
    error: bool = False
    buttons: Sequence[Button] = ()


class Beat(NamedTuple):
    """An earlier step that the script shows for a moment, so that bots are seen to move one at a time."""

    table: Tabletop
    sentences: Sequence[str]


@dataclass
class Frame:
    """One seat's whole screen at a live game."""

    step: int
    """What an event must quote in order to count."""
    mood: Mood
    aim: str
    table: Tabletop | None
    prompt: Prompt
    log: list[Sequence[str]]
    """The sentences of each step."""
    unread: int
    """So many lines of the log came with or after the seat's last move."""
    latest: Sequence[str] = ()
    """What just happened."""
    detail: str = ""
    beats: list[Beat] = field(default_factory=list)
    actions: list[Button] = field(default_factory=list)
    tools: list[Button] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)
    cards: list[Face] = field(default_factory=list)
    """The seat's own cards that have a text to read."""
    panel: str = ""
    """Which of rules, beliefs and log is open."""
    beliefs: Markup | None = None
    """The belief panel, which has frames and a template of its own."""
    rules: list[list[str]] = field(default_factory=list)
    footnote: str = ""


def button(click: str, label: str, look: str = "") -> Button:
    return Button(click, label, look)


def message(text: str, *buttons: Button, error: bool = False) -> Message:
    return Message(text, error, buttons)


def marks(**flags: object) -> Marks:
    """The names of the flags that are set."""
    return tuple([name for name, flag in flags.items() if flag])

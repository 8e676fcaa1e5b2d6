"""A frame is what one seat sees now, as plain data that can be sent as JSON. Names are put in; nothing is escaped.

Each seat, zone, card and place in a row is a spot: `p1`, `hand:p0`, `hand:p0/lady`, `embalming#2`.
"""

from typing import TypedDict


class Face(TypedDict):
    """A card, or a stack of like ones. A back has no name. `marks` are among new, recalled, passed and marker."""

    spot: str
    name: str
    note: str
    text: str
    colour: str
    copies: int
    marks: list[str]


class Pile(TypedDict):
    """A zone or a track. An `own` one is the nearest seat's to hold, so its cards are large and not stacked."""

    spot: str
    label: str
    cards: list[Face]
    marks: list[str]


class Place(TypedDict):
    """A seat. `marks` are among you, turn, mover and won."""

    seat: int
    name: str
    badges: list[str]
    piles: list[Pile]
    marks: list[str]


class Tabletop(TypedDict):
    """`seats` start with the nearest and go to its left. A game without cards has `slips` of text."""

    seats: list[Place]
    status: str
    piles: list[Pile]
    slips: list[str]


class Key(TypedDict):
    """A button, or a card that isn't on the table. Those for the same place in a move share a `row`."""

    spot: str
    row: int
    label: str
    effect: str
    card: Face | None


class Move(TypedDict):
    move: str
    parts: list[str]
    effect: str


class Prompt(TypedDict):
    """The script puts one of `moves` together from clicks on its parts: spots on the table, and `keys`."""

    text: str
    moves: list[Move]
    keys: list[Key]


class BeliefCell(TypedDict):
    p: float
    exact: bool
    status: str
    figure: str
    words: str
    true: bool


class BeliefBlock(TypedDict):
    rows: list[str]
    columns: list[str]
    cells: list[list[BeliefCell]]


class Beliefs(TypedDict):
    title: str
    small_print: list[str]
    blocks: list[BeliefBlock]


class Button(TypedDict):
    """A click sends `click`. `look` is main, on or empty."""

    click: str
    label: str
    look: str


class Message(TypedDict):
    text: str
    error: bool
    buttons: list[Button]


class Frame(TypedDict):
    """`mood` is turn, wait, cover or over. The last `unread` lines of `log` came with or after the seat's last move."""

    step: int
    mood: str
    aim: str
    table: Tabletop | None
    log: list[list[str]]
    unread: int
    prompt: Prompt
    detail: str
    actions: list[Button]
    tools: list[Button]
    notices: list[Message]
    cards: list[Face]
    beliefs: Beliefs | None
    models: list[Button]
    shifts: list[str]
    """Under a model: the moves that shift a clicked cell most, or an invitation to click one."""
    rules: list[list[str]]
    footnote: str


def button(click: str, label: str, look: str = "") -> Button:
    return Button(click=click, label=label, look=look)


def message(text: str, *buttons: Button, error: bool = False) -> Message:
    return Message(text=text, error=error, buttons=list(buttons))


def marks(**flags: object) -> list[str]:
    return [name for name, flag in flags.items() if flag]

"""What the belief panel shows, as typed data. `belief_panel.html` draws it, and escapes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tablekit.display.frames import BeliefGrid, Button, Face, Tabletop


class DropDown(NamedTuple):
    """A drop-down list: each option's label by the number that it sends, and the number of the chosen one."""

    options: Mapping[int, str]
    chosen: int


class Area(NamedTuple):
    """A rectangle of the treemap, in pixels of the size that it is planned for."""

    left: float
    top: float
    width: float
    height: float


class Tile(NamedTuple):
    """A part of the split in the treemap. `words` are as much of its `label` as fits, which may be none.

    A tile with `children` frames the parts that it was split into.
    """

    click: str
    label: str
    short: str
    words: str
    figure: str
    colour: str
    area: Area
    chosen: bool
    true: bool
    children: Sequence[Tile] = ()


class ExamplePile(NamedTuple):
    """A hidden zone of an example table. A click on a player's name steps into their mind."""

    owner: str
    click: str
    label: str
    cards: Sequence[tuple[Face, bool]]
    """Each card, and whether the question is about it."""


class ExampleFrame(NamedTuple):
    """A table that lies in the chosen part, with a button for each seat whose mind can be entered there."""

    heading: str
    piles: Sequence[ExamplePile] = ()
    minds: Sequence[Button] = ()
    buttons: Sequence[Button] = ()
    history: str = ""
    """What stands for the table in a game without cards."""
    remark: str = ""


class WorldsFrame(NamedTuple):
    """The information set, split on a question. `small` lists the parts whose tiles have no room for words.

    Where the answers are too many to draw, `by_player` has each name with its chance of being in the answer.
    """

    crumbs: Sequence[Button]
    headline: str
    question: str
    first: DropDown | None
    second: DropDown | None
    tiles: Sequence[Tile]
    small: Sequence[Tile]
    basis: str
    example: ExampleFrame | None
    by_player: Sequence[tuple[str, str]]


class CardsFrame(NamedTuple):
    """Every hidden card against every place where it may be."""

    crumbs: Sequence[Button]
    grid: BeliefGrid


class ReasonLine(NamedTuple):
    """One step of a reason. `link` names the move that it rests on, and `depth` indents it under a supposition."""

    click: str
    number: str
    sentence: str
    link: str
    depth: int
    current: bool
    details: Sequence[ReasonLine]


class AnswerFrame(NamedTuple):
    """How a question was read, the verdict, the key idea, and the steps that lead to it."""

    reading: str
    verdict: str
    idea: str
    truth: str
    reasons: Sequence[ReasonLine]
    buttons: Sequence[Button]


class AskFrame(NamedTuple):
    """The box for a question, with questions to try while it is empty. A screen may have no box: `typed` is None."""

    crumbs: Sequence[Button]
    typed: str | None
    suggestions: Sequence[str]
    answer: AnswerFrame | None


class ImaginedTable(NamedTuple):
    """A table that is only possible, to be shown in place of the real one under these words."""

    table: Tabletop
    lit: Sequence[str]
    words: str
    buttons: Sequence[Button]

"""All that one screen of the viewer holds, as typed data. The templates beside this file draw it, and escape it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from markupsafe import Markup

from tablekit.analysis.review.reports import PlayerReport
from tablekit.display.frames import Button, Face, Message, Prompt, Tabletop
from tablekit.ui.belief_frames import DropDown, ImaginedTable


class Tab(StrEnum):
    """The panes beside the table. The first three are the belief panel's."""

    WORLDS = "worlds"
    CARDS = "cards"
    ASK = "ask"
    GRAPH = "graph"
    MOVES = "moves"
    REVIEW = "review"


class Link(NamedTuple):
    """Words that send `click` when they are clicked."""

    click: str
    words: str


class LogLine(NamedTuple):
    """A step in the list of moves. `flags` are short labels, and `others` the moves that were tried in its place."""

    step: int
    move: str
    events: str
    mark: str
    flags: tuple[str, ...]
    others: tuple[Link, ...]


class CommentFrame(NamedTuple):
    """`readers` is empty for a comment that every seat may read."""

    readers: str
    markdown: str


class ClaimFrame(NamedTuple):
    """A claim as it was typed, and with the players' names put in."""

    readers: str
    query: str
    words: str


class StepFrame(NamedTuple):
    """The step on show, from one perspective, with all that is written about it."""

    title: str
    about: str
    step: int
    last: int
    seats: DropDown
    banner: Message | None
    table: Tabletop
    now: LogLine
    result: str
    comments: Sequence[CommentFrame]
    claims: Sequence[ClaimFrame]
    forks: Sequence[Link]
    quiz: Prompt | None
    verdict: Message | None
    more_notes: bool
    annotated: bool
    """Has any step of the line something for this perspective to read?"""


class Band(NamedTuple):
    """One answer's share of a bar in the strip."""

    label: str
    colour: str
    share: float
    figure: str


class StripLabel(NamedTuple):
    """A move that changed the answer. Its words stand between `start` and `end`, as shares of the strip's width."""

    step: int
    words: str
    start: float
    end: float


class StripFrame(NamedTuple):
    """One question's answer at each step so far. A bar has no bands until it is worked out."""

    question: str
    who: str
    bars: Sequence[tuple[Band, ...]]
    legend: Mapping[str, str]
    labels: Sequence[StripLabel]


class Trouble(NamedTuple):
    """What is wrong with a record, and the observations that can't all be true, each with its step."""

    cause: str
    clashes: Sequence[tuple[int, str]]


class PaletteKey(NamedTuple):
    """A word or a card that fills a blank. One that has run out has no `click`."""

    click: str
    label: str
    card: Face | None = None


class EntryFrame(NamedTuple):
    """What is asked next of someone who is entering a step. `filled` holds what they have clicked, by heading."""

    prompt: Prompt
    palette: Sequence[PaletteKey]
    filled: Mapping[str, Sequence[str]]
    buttons: Sequence[Button]


@dataclass
class MoveEditorFrame:
    """Entering and mending moves. `unread` holds the lines of the file that don't fit after this step."""

    entry: EntryFrame | None = None
    typed: str = ""
    completions: Sequence[str] = ()
    notice: Message | None = None
    buttons: Sequence[Button] = ()
    unread: Sequence[tuple[str, Trouble]] = ()


class CommentBox(NamedTuple):
    """The comment and the claims for one set of readers."""

    readers: DropDown
    comment: str
    claims: str


class EditorFrame(NamedTuple):
    """The controls that annotate this step. `answers` is empty where no question can be set."""

    boxes: Sequence[CommentBox]
    other_readers: DropDown | None
    marks: Sequence[Button]
    question: str
    answers: Sequence[Button]
    variation: DropDown | None
    about: Mapping[str, str]


class FileFrame(NamedTuple):
    """Where the replay would be saved, and whether there is anything to save or take back."""

    name: str
    unsaved: bool
    can_undo: bool


class ChartPoint(NamedTuple):
    """A step on the review's chart, in percent from its left and its top. A turning point has a `sign`."""

    step: int
    x: float
    y: float
    words: str
    sign: str = ""


class Chart(NamedTuple):
    """One player's prospects over the game: as the player knew them, and in hindsight if that was asked for."""

    title: str
    colour: str
    points: Sequence[ChartPoint]
    hindsight: Sequence[ChartPoint]
    top: str
    bottom: str
    last: int


class ReviewFrame(NamedTuple):
    """One player's review. Until there is a `report`, the `remark` says why."""

    players: Sequence[Button]
    report: PlayerReport | None
    chart: Chart | None
    remark: str
    buttons: Sequence[Button]


@dataclass
class ViewerFrame:
    """One screen. The open tab's `pane` and the `strip` are HTML already, as each has a frame of its own.

    A screen that is not `live` is for the exported page, which can neither edit nor work anything out.
    """

    step: StepFrame
    tabs: Sequence[Button]
    pane: Markup
    strip: Markup = field(default_factory=Markup)
    hindsight: bool = False
    stale: bool = False
    """Is the pane still that of the step before?"""
    live: bool = True
    lit: Sequence[str] = ()
    imagined: ImaginedTable | None = None
    alerts: Sequence[Message] = ()
    status: Message | None = None
    tools: Sequence[Button] = ()
    file: FileFrame | None = None
    moves: MoveEditorFrame | None = None
    impossible: Trouble | None = None
    errors: Mapping[str, Message] = field(default_factory=dict)
    """By the part of the screen that was clicked: "top", "task" or "pane"."""

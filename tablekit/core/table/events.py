"""What a seat sees happen. A step is one move, and its events are whatever else the rules showed after that move."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from tablekit.core.table.chance import Chance
from tablekit.core.table.layout import Layout, Zones
from tablekit.core.table.menus import Menu

Question = Menu | Chance
"""A step as the rules put it: to a seat, or to chance."""
Audience = Collection[int | None]
"""Some seats. None among them is a spectator."""


class _Line(NamedTuple):
    kind: str
    subject: str
    cards: tuple[str, ...]
    detail: str


class Event(_Line):
    """Something that a seat saw besides a move. Each kind is a subclass, which names its parts.

    All kinds have the shape of a line in a player's notes, and `str(event)` is that line: the `kind`, a `subject` and
    some `cards` or other words. The `detail` is what a player needn't write.
    """

    __slots__ = ()
    word: ClassVar[str] = ""
    """The first word of the line."""

    def __new__(cls, subject: str, cards: tuple[str, ...] = (), detail: str = "") -> Self:
        return tuple.__new__(cls, (cls.word, subject, cards, detail))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self[1:]

    def __str__(self) -> str:
        return " ".join((self.kind, self.subject, *self.cards))


class ZoneEvent(Event):
    """An event about the cards of one zone."""

    __slots__ = ()

    @property
    def zone(self) -> str:
        return self.subject


class Saw(ZoneEvent):
    """Some seats saw all the `cards` of a zone."""

    __slots__ = ()
    word = "saw"

    @property
    def onlookers(self) -> str:
        """Who looked, as in "p0 and p2". It is empty if everyone did."""
        return self.detail


class Got(ZoneEvent):
    """A card came into a zone from one that the seat doesn't see into."""

    __slots__ = ()
    word = "got"

    @property
    def source(self) -> str:
        return self.detail


class Pairs(ZoneEvent):
    """A zone discarded its pairs, face up."""

    __slots__ = ()
    word = "pairs"


class Shed(ZoneEvent):
    """A zone discarded some `cards`, face up."""

    __slots__ = ()
    word = "shed"


class Read(ZoneEvent):
    """Some seats saw one attribute of each card in a zone, and not the cards."""

    __slots__ = ()
    word = "read"

    @property
    def attribute(self) -> str:
        return self.cards[0]

    @property
    def values(self) -> tuple[str, ...]:
        return self.cards[1:]

    @property
    def onlookers(self) -> str:
        return self.detail


class Found(Event):
    """Everyone learnt who holds a card."""

    __slots__ = ()
    word = "found"

    @property
    def card(self) -> str:
        return self.subject

    @property
    def holder(self) -> int:
        return int(self.cards[0].removeprefix("p"))


class Told(Event):
    """Some seats learnt the answer to a question about hidden cards."""

    __slots__ = ()
    word = "told"

    @property
    def question(self) -> str:
        return self.subject

    @property
    def answer(self) -> bool:
        return self.cards == ("yes",)

    @property
    def sentence(self) -> str:
        """The answer in the game's own words, if it has any."""
        return self.detail


class Said(Event):
    """The rules put into words something that everyone already knew, so no player need write it down."""

    __slots__ = ()
    word = "said"

    @property
    def sentence(self) -> str:
        return self.subject


class Opened(Event):
    """Sealed choices were opened."""

    __slots__ = ()

    @property
    def verb(self) -> str:
        return self.subject

    @property
    def choices(self) -> tuple[str, ...]:
        """The rest of each move, as one word."""
        return self.cards

    @property
    def seats(self) -> list[str]:
        return self.detail.split()


class Chose(Opened):
    """The choices were shown by rising seat."""

    __slots__ = ()
    word = "chose"


class Counted(Opened):
    """The choices were shown sorted, so that nobody can tell whose each was."""

    __slots__ = ()
    word = "counted"


NOTES = tuple(kind.word for kind in (Saw, Got, Pairs, Shed, Found, Told, Read, Chose, Counted))
"""The first words of the lines that a player writes down."""
Observation = tuple[type[Event], str, tuple[str, ...], str, Audience]
"""A kind of event, its three parts and who saw it. Most are never looked at, so the event is made only for a view."""
ASKED: Observation = Event, "", (), "", ()
"""Marks each point of a step at which the rules asked what is known. Nobody sees it."""


class Step(NamedTuple):
    """One move as a seat saw it, and what followed.

    Attributes
    ----------
    turn : int
        The seat that moved, or `CHANCE`.
    move : str
        The move, with `?` for what the seat didn't see.
    events : tuple of Event
        Whatever else the seat saw before the next move.
    zones : tuple of str
        Where the hands of a deal go, or where a drawn card comes from and goes.

    Examples
    --------
    >>> tk.game("kuhn").reach(["deal k / j"]).view(0).steps[0].move
    'deal k / ?'
    """

    turn: int
    move: str
    events: tuple[Event, ...] = ()
    zones: tuple[str, ...] = ()


class PublicStep(NamedTuple):
    """What every seat is sure to have seen of a step, or of its beginning."""

    move: str
    events: tuple[Any, ...]
    zones: tuple[Any, ...]


def notes_of(step: Step) -> list[str]:
    """All that was seen besides the move, as lines of a player's notes."""
    return [str(event) for event in step.events if event.kind in NOTES]


def seen_step(question: Question, move: str, observations: Sequence[Observation], seat: int | None) -> Step:
    """A move as the seat saw it, with the seat's events, less the arrival of a card that the move itself named."""
    events = []
    for kind, subject, cards, detail, audience in observations:
        if seat in audience and not (kind is Got and (detail, cards[0]) in question.named_cards(move)):
            events.append(kind(subject, cards, detail))
    return Step(question.turn, move, tuple(events), question.zones)


def public_step(
    question: Question, move: str, observations: Sequence[Observation], zones: Zones, layout: Layout
) -> PublicStep:
    """The part of a step that is the same in every seat's view."""
    events = tuple([observation[:3] for observation in observations if observation[4] == layout.everyone])
    shown = tuple([cards if None in layout.viewers[zone] else len(cards) for zone, cards in zones.items()])
    return PublicStep(question.public(move, layout), events, shown)


def onlookers(seats: Audience) -> str:
    """Some seats as an event names them."""
    return "" if None in seats else " and ".join(sorted([f"p{seat}" for seat in seats]))

"""What a seat sees happen, step by step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tablekit.core.table.menus import Menu

if TYPE_CHECKING:
    from tablekit.core.table.verbs import Question, Record

NOTES = ("saw", "got", "pairs", "shed", "found", "told", "read", "chose", "counted")
"""The kinds of event that a player writes down. Each is the first word of its line."""


class Event(NamedTuple):
    """Something seen besides the move itself. `str(event)` is the line for a player's notes.

    kind    subject      cards             detail
    saw     a zone       all that it held  who looked, or "" for all
    got     a zone       what came in      the zone that it left
    pairs   a zone       what it dropped
    shed    a zone       what it dropped
    found   a card       its holder's seat
    told    a question   yes or no         the sentence
    said    a sentence
    read    a zone       an attribute, and its value on each card      who looked
    chose   a verb       the rest of each move, by rising seat         the seats that chose together
    counted a verb       the same, sorted                              the same
    """

    kind: str
    subject: str
    cards: tuple[str, ...] = ()
    detail: str = ""

    def __str__(self) -> str:
        return " ".join((self.kind, self.subject, *self.cards))


class Step(NamedTuple):
    """One move as a seat saw it, with `?` for what it didn't see, and what followed."""

    turn: int
    move: str
    events: tuple[Event, ...] = ()
    zones: tuple[str, ...] = ()
    """Where the hands of a deal go, or where a drawn card comes from and goes."""


def notes_of(step: Step) -> list[str]:
    """All that was seen besides the move, as lines of a player's notes."""
    return [str(event) for event in step.events if event.kind != "said"]


def seen_step(question: Question, move: str, records: Sequence[Record], seat: int | None) -> Step:
    """A move as the seat saw it, with the seat's events, less the arrival of a card that the move itself named."""
    readings = question.readings(move) if records and isinstance(question, Menu) else ()
    named = [(offer.zone, card) for offer, pick in readings for card in pick]
    events = [
        Event(kind, subject, cards, detail)
        for kind, subject, cards, detail, audience in records
        if seat in audience and not (kind == "got" and (detail, cards[0]) in named)
    ]
    return Step(question.turn, move, tuple(events), () if isinstance(question, Menu) else question.zones)

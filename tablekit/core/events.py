"""What a seat sees happen, step by step, and the same in sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tablekit.core.layout import HIDDEN, Layout
from tablekit.core.menus import Menu
from tablekit.core.protocol import seat_name

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame
    from tablekit.core.table import Question, Record

NOTES = ("saw", "got", "pairs", "shed", "found", "told")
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


def seen_step(question: Question, move: str, records: Sequence[Record], seat: int | None, layout: Layout) -> Step:
    """A step with all that the seat didn't see taken out."""
    masked = question.mask(move, seat, layout)
    offer, picked = question.parsed[move][:2] if isinstance(question, Menu) and masked == move else (None, ())
    return Step(question.turn, masked, seen_events(records, seat, offer.zone if offer else "", picked))


def seen_events(records: Sequence[Record], seat: int | None, zone: str, picked: Sequence[str]) -> tuple[Event, ...]:
    """The seat's events, less the arrival of a card that the move itself named."""
    return tuple(
        [
            Event(kind, subject, cards, detail)
            for kind, subject, cards, detail, audience in records
            if seat in audience and not (kind == "got" and detail == zone and cards[0] in picked)
        ]
    )


def names(game: CardGame, cards: Sequence[str]) -> str:
    """Printed names in a list, with unseen cards counted."""
    unseen = Counter(cards)[HIDDEN]
    seen = [game.card(card).name for card in cards if card != HIDDEN]
    if unseen:
        seen.append("a card" if unseen == 1 else f"{unseen} cards")
    return ", ".join(seen) or "nothing"


def move_sentence(game: CardGame, turn: int, move: str) -> str:
    verb, *words = move.split()
    mover = seat_name(turn)
    if "/" in words:
        hands = "; ".join(names(game, hand.split()) for hand in " ".join(words).split("/"))
        return game.phrases.get(verb, "The cards are dealt: {cards}").format(cards=hands) + "."
    shown = [names(game, [word]) if word == HIDDEN or word in game.layout.copies else word for word in words]
    listed = names(game, words) if HIDDEN in words else ", ".join(shown)
    drawn = "A card is drawn at random" if HIDDEN in words else "The card drawn at random is {cards}"
    usual = {HIDDEN: "{mover} answers in secret", "card": drawn, "first": "{0} goes first"}
    if phrase := game.phrases.get(verb, usual.get(verb) if words or verb == HIDDEN else None):
        return _sentence(phrase.format(*shown, mover=mover, cards=listed))
    return _sentence(f"{mover}: {' '.join([verb, *shown])}")


def event_sentence(game: CardGame, event: Event) -> str:
    kind, subject, cards, detail = event
    zones = game.layout.zones
    where = zones[subject].title if subject in zones else f"the {subject} cards"
    match kind:
        case "saw" if subject in game.layout.rows:
            row = ", ".join(names(game, [card]) for card in cards) or "nothing"
            text = f"{f'{detail} sees' if detail else 'all see'} {where}, in order: {row}"
        case "saw":
            text = f"{f'{detail} sees' if detail else 'all see'} {where}: {names(game, cards)}"
        case "got":
            text = f"{names(game, cards)} goes from {zones[detail].title} to {where}"
        case "pairs":
            text = f"pairs leave {where}: {names(game, cards)}" if cards else f"{where} holds no pair"
        case "shed":
            text = f"{names(game, cards)} discarded from {where}" if cards else f"{where} has none to discard"
        case "found":
            text = f"{cards[0]} holds the {game.card(subject).name}"
        case "told":
            text = detail or f"{subject}: {cards[0]}"
        case _:
            text = subject
    return _sentence(text)


def _sentence(text: str) -> str:
    # A seat stays in lower case, so that a player's name can take its place.
    start = text[:1] if text[1:2].isdigit() else text[:1].upper()
    return start + text[1:].rstrip(".") + "."

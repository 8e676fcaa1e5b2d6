"""Moves and events in sentences. Seats stay `p0`, `p1`…, so that a screen can put the players' names in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.core.table.layout import HIDDEN

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame
    from tablekit.core.table.events import Event
    from tablekit.core.table.view import TableView

USUAL = {
    HIDDEN: "{mover} chooses in secret",
    "deal": "The cards are dealt: {cards}",
    "roll": "The dice are rolled: {cards}",
    "first": "{0} goes first",
}
"""The phrases of a game that doesn't give its own."""
DRAWN = "{card} is drawn blind from {source} to {to}"


def names(game: CardGame, cards: Sequence[str]) -> str:
    """Printed names in a list, with unseen cards counted."""
    seen = [game.card(card).name for card in cards if card != HIDDEN]
    if unseen := len(cards) - len(seen):
        seen.append("a card" if unseen == 1 else f"{unseen} cards")
    return ", ".join(seen) or "nothing"


def printed(game: CardGame, words: Sequence[str]) -> list[str]:
    """The words of a move, with each card by its printed name."""
    return [names(game, [word]) if word == HIDDEN or word in game.layout.copies else word for word in words]


def latest(view: TableView, verb: str) -> tuple[str, str]:
    """Who last made a move with this verb, and its other words: the cause that a prompt names."""
    step = next(step for step in reversed(view.steps) if step.move.split()[0] == verb)
    return seat_name(step.turn), step.move.partition(" ")[2]


def move_sentence(game: CardGame, turn: int, move: str, zones: Sequence[str] = ()) -> str:
    """`zones` are those of `Step.zones`: where a deal's hands go, or where a drawn card comes from and goes."""
    verb, *words = move.split()
    hands = [hand.split() for hand in " ".join(words).split("/")]
    shown = printed(game, words)
    fields = {"mover": seat_name(turn), "cards": names(game, words) if HIDDEN in words else ", ".join(shown)}
    fields["card"] = "a card" if HIDDEN in words else f"the {' '.join(shown[-1:])}"
    usual = USUAL.get(verb) if words or verb == HIDDEN else None
    if "/" in words or len(zones) == 1:
        usual, fields["cards"] = USUAL["roll" if verb == "roll" else "deal"], _dealt(game, hands, zones)
    elif zones or (verb == "card" and words):
        source, to = [game.layout.zones[zone].title for zone in zones] or ("its place", "someone")
        usual, fields = DRAWN if zones else "{card} is drawn blind", fields | {"source": source, "to": to}
    if phrase := game.phrases.get(verb, usual):
        return sentence(phrase.format(*shown, **fields))
    return sentence(f"{fields['mover']}: {' '.join([verb, *shown])}")


def _dealt(game: CardGame, hands: Sequence[Sequence[str]], zones: Sequence[str]) -> str:
    """Who got what. Those who got equally many unseen cards are named together."""
    if not zones:
        return "; ".join(names(game, hand) for hand in hands)
    places = [game.layout.zones[zone] for zone in zones]
    owners = [place.owner for place in places]
    shares: dict[tuple[str, str], list[str]] = {}
    for place, hand in zip(places, hands, strict=True):
        who = f"p{place.owner}" if place.owner is not None and owners.count(place.owner) == 1 else place.title
        shares.setdefault((names(game, hand), "" if HIDDEN in hand else who), []).append(who)
    return "; ".join(
        f"{who[0]} gets {cards}" if len(who) == 1 else f"{listing(who)} get {cards} each"
        for (cards, _), who in shares.items()
    )


def event_sentence(game: CardGame, event: Event) -> str:
    kind, subject, cards, detail = event[:4]
    zones = game.layout.zones
    where = zones[subject].title if subject in zones else f"the {subject} cards"
    looker = f"{detail} {'see' if ' ' in detail else 'sees'}" if detail else "all see"
    match kind:
        case "saw" if subject in game.layout.rows:
            text = f"{looker} {where}, in order: {', '.join(printed(game, cards)) or 'nothing'}"
        case "saw" if subject.endswith(f":{detail}"):
            text = f"now in {where}: {names(game, cards)}"
        case "saw":
            text = f"{looker} {where}: {names(game, cards)}"
        case "got":
            text = f"{'' if HIDDEN in cards else 'the '}{names(game, cards)} goes from {zones[detail].title} to {where}"
        case "pairs":
            text = f"pairs leave {where}: {names(game, cards)}" if cards else f"{where} holds no pair"
        case "shed":
            text = f"discarded from {where}: {names(game, cards)}" if cards else f"{where} has none to discard"
        case "found":
            text = f"{cards[0]} holds the {game.card(subject).name}"
        case "told":
            text = detail or f"{subject}: {cards[0]}"
        case "read":
            text = f"{looker} only the {cards[0]} of {where}: {', '.join(map(str.capitalize, cards[1:])) or 'nothing'}"
        case "chose":
            chosen = list(zip(detail.split(), cards, strict=True))
            sides = {word: listing([seat for seat, its in chosen if its == word]) for word in cards}
            text = f"{subject}: " + "; ".join(f"{_choice(game, word)} by {seats}" for word, seats in sides.items())
        case "counted":
            text = f"{subject}, in all: " + ", ".join(f"{n} for {_choice(game, w)}" for w, n in Counter(cards).items())
        case _:
            text = subject
    return sentence(text)


def _choice(game: CardGame, word: str) -> str:
    """A sealed choice, which its event writes as one word."""
    return " ".join(printed(game, [word] if word in game.layout.copies else word.split("-")))


def sentence(text: str) -> str:
    # A seat stays in lower case, so that a player's name can take its place.
    start = text[:1] if text[1:2].isdigit() else text[:1].upper()
    return start + text[1:].rstrip(".") + "."

"""Moves and events in sentences. Seats stay `p0`, `p1`…, so that a screen can put the players' names in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.core.table.events import Chose, Counted, Event, Found, Got, Pairs, Read, Saw, Shed, Told
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.rulebook import Rulebook

USUAL = {
    HIDDEN: "{mover} chooses in secret",
    "deal": "The cards are dealt: {cards}",
    "roll": "The dice are rolled: {cards}",
    "first": "{0} goes first",
}
"""The phrases of a game that doesn't give its own."""
DRAWN = "{card} is drawn blind from {source} to {to}"


def names(game: Rulebook, cards: Sequence[str]) -> str:
    """Printed names in a list, with unseen cards counted."""
    seen = [game.card(card).name for card in cards if card != HIDDEN]
    if unseen := len(cards) - len(seen):
        seen.append("a card" if unseen == 1 else f"{unseen} cards")
    return ", ".join(seen) or "nothing"


def printed(game: Rulebook, words: Sequence[str]) -> list[str]:
    """The words of a move, with each card by its printed name."""
    return [names(game, [word]) if word == HIDDEN or word in game.layout.copies else word for word in words]


def move_sentence(game: Rulebook, turn: int, move: str, zones: Sequence[str] = ()) -> str:
    """A move in words. `zones` are those of its `Step`."""
    verb, *words = move.split()
    hands = [hand.split() for hand in " ".join(words).split("/")]
    shown = printed(game, words)
    fields = {"mover": seat_name(turn), "cards": names(game, words) if HIDDEN in words else ", ".join(shown)}
    fields["card"] = "a card" if HIDDEN in words else f"the {' '.join(shown[-1:])}"
    usual = USUAL.get(verb) if words or verb == HIDDEN else None
    if "/" in words or len(zones) == 1:
        usual = USUAL["roll" if verb == "roll" else "deal"]
        fields["cards"] = _dealt(game, hands, zones)
    elif zones or (verb == "card" and words):
        source, to = [game.layout.zones[zone].title for zone in zones] or ("its place", "someone")
        usual = DRAWN if zones else "{card} is drawn blind"
        fields |= {"source": source, "to": to}
    phrase = game.phrases.get(verb, usual)
    if phrase:
        return sentence(phrase.format(*shown, **fields))
    return sentence(f"{fields['mover']}: {' '.join([verb, *shown])}")


def _dealt(game: Rulebook, hands: Sequence[Sequence[str]], zones: Sequence[str]) -> str:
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


def event_sentence(game: Rulebook, event: Event) -> str:
    """What a seat saw, in words."""
    zones = game.layout.zones
    cards = event.cards
    where = zones[event.subject].title if event.subject in zones else f"the {event.subject} cards"
    match event:
        case Saw() if event.zone in game.layout.rows:
            text = f"{_sees(event.onlookers)} {where}, in order: {', '.join(printed(game, cards)) or 'nothing'}"
        case Saw() if event.zone.endswith(f":{event.onlookers}"):
            text = f"now in {where}: {names(game, cards)}"
        case Saw():
            text = f"{_sees(event.onlookers)} {where}: {names(game, cards)}"
        case Got():
            card = names(game, cards) if HIDDEN in cards else f"the {names(game, cards)}"
            text = f"{card} goes from {zones[event.source].title} to {where}"
        case Pairs():
            text = f"pairs leave {where}: {names(game, cards)}" if cards else f"{where} holds no pair"
        case Shed():
            text = f"discarded from {where}: {names(game, cards)}" if cards else f"{where} has none to discard"
        case Found():
            text = f"p{event.holder} holds the {game.card(event.card).name}"
        case Told():
            text = event.sentence or f"{event.question}: {'yes' if event.answer else 'no'}"
        case Read():
            values = ", ".join(map(str.capitalize, event.values)) or "nothing"
            text = f"{_sees(event.onlookers)} only the {event.attribute} of {where}: {values}"
        case Chose():
            chosen = list(zip(event.seats, event.choices, strict=True))
            sides = {word: listing([seat for seat, its in chosen if its == word]) for word in event.choices}
            text = f"{event.verb}: " + "; ".join(f"{_choice(game, word)} by {seats}" for word, seats in sides.items())
        case Counted():
            tally = Counter(event.choices)
            unknown = tally.pop(HIDDEN, 0)
            counts = [f"{number} for {_choice(game, word)}" for word, number in tally.items()]
            counts += [f"{unknown} not written down"] if unknown else []
            text = f"{event.verb}, in all: {', '.join(counts)}"
        case _:
            text = event.subject
    return sentence(text)


def _sees(onlookers: str) -> str:
    return f"{onlookers} {'see' if ' ' in onlookers else 'sees'}" if onlookers else "all see"


def _choice(game: Rulebook, word: str) -> str:
    """A sealed choice, which its event writes as one word."""
    return " ".join(printed(game, [word] if word in game.layout.copies else word.split("-")))


def sentence(text: str) -> str:
    """The text with a capital and a full stop."""
    # A seat stays in lower case, so that a player's name can take its place.
    start = text[:1] if text[1:2].isdigit() else text[:1].upper()
    return start + text[1:].rstrip(".") + "."

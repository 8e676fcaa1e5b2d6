"""Features and conditions for a model with memory. They come from the rules alone, so any game has them.

The plain ones of `features` read only the present table. These also read what the seat has seen so far, and compare a
move's cards and numbers with the seat's own cards, with the last move and with the cards that lie face up.
Their names are stored in models' files, so none may change its meaning.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tablekit.bots.choices import fingerprint
from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.protocol import CHANCE, Game, View
from tablekit.core.table.events import Step, notes_of
from tablekit.core.table.layout import HIDDEN

NEAR = 3
"""Two values that differ by more than this are only told to be far apart."""
MOST_PARTS = 100
"""Of a board's value, or of a view's key."""
LAST_NOTES = 4


def whole_move(view: View, move: str) -> str:
    """The feature that only this move has."""
    return f"make the move {_relative(move, view.seat, view.game.players)!r}"


def information_set(view: View) -> str:
    """The condition that only this view meets."""
    if not isinstance(view, TableView):
        return f"having seen {fingerprint(view)}"
    return f"as p{view.seat}, having seen {'; '.join(map(_written, view.steps))}"


@lru_cache(20_000)
def _written(step: Step) -> str:
    return ", ".join([step.move, *notes_of(step)])


class Word(NamedTuple):
    """A card or a number, as far as it can be compared with another."""

    text: str
    value: int
    traits: frozenset[str]
    """What it may share with another card, such as a suit."""


@lru_cache(20_000)
def _word(game: Game, text: str) -> Word | None:
    cards = list(game.layout.copies) if isinstance(game, CardGame) else []
    if text not in cards:
        return Word(text, int(text), frozenset()) if re.fullmatch(r"-?[0-9]{1,9}", text) else None
    assert isinstance(game, CardGame)
    attributes = game.card(text).attributes
    numbers = [value for value in attributes.values() if isinstance(value, int)]
    if not numbers and all(re.search("[0-9]", card) for card in cards):
        numbers = [int(re.findall("[0-9]{1,9}", text)[0])]
    traits = [value for value in attributes.values() if isinstance(value, str)]
    # With no number to go by, a deck is usually listed from low to high.
    return Word(text, numbers[0] if numbers else cards.index(text), frozenset(traits or re.findall("[a-z]+", text)))


@lru_cache(20_000)
def _words(game: Game, move: str) -> tuple[tuple[int, Word], ...]:
    """A move's cards and numbers, each with its place in the move."""
    words = [(place, _word(game, text)) for place, text in enumerate(move.split())]
    return tuple([(place, word) for place, word in words if word])


def features(view: View, moves: Sequence[str]) -> list[dict[str, float]]:
    """Each move's further features."""
    game = view.game
    held = _held(view) if isinstance(view, TableView) else ()
    landmarks = tuple(_landmarks(view)) if isinstance(view, TableView) else ()
    spans: dict[tuple[str, int], list[int]] = {}
    for move in moves:
        for place, word in _words(game, move):
            spans.setdefault((_verb(move) if place else "", place), []).append(word.value)
    ranges = {key: (min(values), max(values)) for key, values in spans.items()}
    described = []
    for move in moves:
        found = {whole_move(view, move): 1.0}
        for place, word in _words(game, move):
            verb = _verb(move) if place else ""
            found.update(_rank(verb, place, word.value, ranges[verb, place]))
            found.update(_compared(verb, place, word, landmarks))
            if held and word.text in game.layout.copies:  # type: ignore[attr-defined]
                found[f"choose {_masked(move, place, held.count(word.text))!r}"] = 1
                found.update(_beside_hand(game, verb, place, word, held))
        described.append(found)
    return described


def _verb(move: str) -> str:
    return move.partition(" ")[0]


@lru_cache(20_000)
def _relative(move: str, seat: int, players: int) -> str:
    """The move, with each seat counted from this one."""
    return re.sub(r"\bp([0-9]+)\b", lambda found: f"seat+{(int(found[1]) - seat) % players}", move)


@lru_cache(20_000)
def _masked(move: str, place: int, copies: int) -> str:
    words = move.split()
    words[place] = f"(a card that they hold {copies} of)"
    return " ".join(words)


@lru_cache(20_000)
def _rank(verb: str, place: int, value: int, span: tuple[int, int]) -> dict[str, float]:
    """Where a value lies among those that the seat could choose."""
    low, high = span
    if low == high:
        return {}
    name = f"choose {verb!r} with word {place}"
    found = {f"{name}, the higher it is": 2 * (value - low) / (high - low) - 1}
    if value in span:
        found[f"{name} as {'low' if value == low else 'high'} as can be"] = 1
    return found


Landmarks = tuple[tuple[str, tuple[tuple[int, Word], ...]], ...]


def _landmarks(view: TableView) -> Iterator[tuple[str, tuple[tuple[int, Word], ...]]]:
    """What a move may be an answer to: the last step that named anything, and the top card of each open zone."""
    game = view.game
    for step in view.steps[:-4:-1]:
        words = _words(game, step.move)
        if words and "/" not in step.move:
            yield f"the last {_verb(step.move)!r}", words
            break
    for name, zone in game.layout.zones.items():
        if zone.seen_by == "all" and zone.owner is None:
            cards = view.cards(name)
            if len(cards) == 1 or (cards and (zone.row or len(cards) < game.players)):
                yield f"the top of the {name}", _words(game, cards[-1])
                if len(cards) > 1:
                    yield f"the bottom of the {name}", _words(game, cards[0])


@lru_cache(50_000)
def _compared(verb: str, place: int, word: Word, landmarks: Landmarks) -> dict[str, float]:
    found: dict[str, float] = {}
    for what, words in landmarks:
        other = dict(words).get(place, words[-1][1])
        gap = max(-NEAR, min(NEAR, word.value - other.value))
        name = f"choose {verb!r} with word {place}{' of the same kind and' if word.traits & other.traits else ''}"
        found[f"{name} {gap:+} on {what}"] = 1
        found[f"{name} {'above' if gap > 0 else 'not above'} {what}"] = 1
    return found


@lru_cache(50_000)
def _beside_hand(game: Game, verb: str, place: int, word: Word, held: tuple[str, ...]) -> dict[str, float]:
    name = f"choose {verb!r} with word {place}"
    found = {f"{name} held {held.count(word.text)} times": 1.0}
    if word.traits:
        alike = sum(bool(word.traits & other.traits) for _, other in _words(game, " ".join(held)))
        found[f"{name} of a kind held {min(alike, 4)} times"] = 1
    return found


def _held(view: TableView) -> tuple[str, ...]:
    """The cards that the seat sees and a spectator doesn't, or else those that it owns."""
    layout = view.game.layout
    zones = [name for name, viewers in layout.viewers.items() if view.seat in viewers and None not in viewers]
    zones = zones or [name for name, zone in layout.zones.items() if zone.owner == view.seat and zone.seen_by == "all"]
    return tuple([card for zone in zones for card in view.cards(zone)])


def conditions(view: View) -> list[str]:
    """The further conditions that the mover meets."""
    found = [information_set(view), f"as p{view.seat}"]
    if isinstance(view, TableView):
        table = list(_table(view))
        held = _held(view)
        hand = f"holding [{' '.join(held)}]"
        found += [*table, *_hand(view.game, held), hand, f"{hand} {' '.join(table)}", *_past(view, held, hand)]
    else:
        found += _parts("their view", view.key)
    return list(dict.fromkeys(found))


@lru_cache(20_000)
def _hand(game: Game, held: tuple[str, ...]) -> list[str]:
    values = [word.value for _, word in _words(game, " ".join(held))]
    found = [f"holding {held.count(card)} of [{card}]" for card in held if held.count(card) > 1]
    return [*found, f"holding a total of {sum(values)}", f"holding nothing above {max(values)}"] if values[1:] else []


def _past(view: TableView, held: tuple[str, ...], hand: str) -> Iterator[str]:
    game = view.game
    steps = view.steps
    told = [_told(step.turn, step.move, view.seat, game.players) for step in steps[-3:]]
    for count in range(1, len(told) + 1):
        yield f"after {', '.join(told[-count:])}"
    for age, said in enumerate(reversed(told[:-1]), 2):
        yield f"{age} steps after {said}"
    if steps:
        yield f"{hand} after {told[-1]}"
        for place, word in _words(game, steps[-1].move) if "/" not in steps[-1].move else ():
            yield f"after a {_verb(steps[-1].move)!r} with word {place} {word.text!r}"
            if word.text in game.layout.copies:
                yield f"after {_masked(steps[-1].move, place, held.count(word.text))!r}"
    yield f"at step {len(steps)}"
    notes = [note for step in steps[-20:] if step.events for note in notes_of(step)]
    for note in notes[-LAST_NOTES:]:
        yield f"having noted {_relative(note, view.seat, game.players)!r}"


@lru_cache(20_000)
def _told(turn: int, move: str, seat: int, players: int) -> str:
    if turn == CHANCE:
        return repr(_verb(move) if "/" in move else _relative(move, seat, players))
    return f"seat+{(turn - seat) % players} chose {_relative(move, seat, players)!r}"


def _table(view: TableView) -> Iterator[str]:
    """What all can see."""
    players = view.game.players
    for name, zone in view.game.layout.zones.items():
        where = _relative(name, view.seat, players)
        yield f"with {view.size(name)} in {where}"
        if zone.seen_by == "all":
            cards = view.cards(name)
            yield from (f"with [{card}] in {where}" for card in cards[-8:] if card != HIDDEN)
    for name, value in view.board.items():
        yield from _board(name, value, view.seat, players)


@lru_cache(20_000)
def _board(name: str, value: Hashable, seat: int, players: int) -> list[str]:
    if isinstance(value, tuple) and len(value) == players:
        value = value[seat:] + value[:seat]
        if players > 1 and all(isinstance(part, int) for part in value):
            lead = value[0] - max(value[1:])
            standing = "ahead" if lead > 0 else "behind" if lead else "level"
            return [*_parts(name, value), f"when {standing} in {name}", f"when {lead:+} in {name}"]
    return [*_parts(name, value), *([f"when {name} is their seat"] if type(value) is int and value == seat else [])]


def _parts(name: str, value: object) -> list[str]:
    """A condition for each simple value inside this one, with its place."""
    if isinstance(value, str) and name == "their view":
        value = tuple(value.split() if len(value) > MOST_PARTS else value)
    if isinstance(value, frozenset):
        return sorted(part for member in value for part in _parts(f"one of {name}", member))[:MOST_PARTS]
    if not isinstance(value, tuple):
        return [f"when {name} is {value}"] if isinstance(value, str | int | None) else []
    last = _parts(f"the last of {name}", value[-1]) if value else []
    return [*last, *(part for at, inner in enumerate(value) for part in _parts(f"{name} {at}", inner))][:MOST_PARTS]

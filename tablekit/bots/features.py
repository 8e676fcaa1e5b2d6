"""What a model of play can tell apart: features of a move, and the conditions under which it is made.

A feature is named by words that complete "players ...", with each card in brackets. Only conditions, and features
whose value is a fact, depend on the mover's cards, so a belief can weigh many possible hands at once. The names are
stored in models' files, so none may change its meaning.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tablekit.core.facts import Fact, count
from tablekit.core.protocol import View
from tablekit.core.table.layout import Layout

ALWAYS = "always"
"""The condition that every decision meets."""
FEW = 8
"""Larger numbers than this are not told apart."""
_NUMBERS = frozenset([bool, int, float])

Numbers = Mapping[str, float]
Features = tuple[Numbers, Sequence[tuple[str, Fact]]]
"""A move's features with their values, and those that count 1 if a fact is true."""
OwnFeatures = Callable[[Any, Sequence[str]], Iterable[Mapping[str, "float | Fact"]]]
"""A game's method `features(view, moves)`, which gives a dict for each move."""


class SeatFeatures:
    """One seat's place at a table: what it sees into, and what can be said of each move before any card is dealt."""

    def __init__(self, layout: Layout | None, players: int, seat: int) -> None:
        self.layout = layout
        self.players = players
        self.seat = seat
        self.private: dict[str, list[str]] = {}
        """The zones that the seat sees into and a spectator doesn't, by the words for them."""
        owned: dict[str, dict[int, str]] = {}
        for name, zone in layout.zones.items() if layout else ():
            kind = zone.label or zone.kind
            if zone.owner is not None:
                owned.setdefault(kind, {})[zone.owner] = name
            if layout and seat in layout.viewers[name] and None not in layout.viewers[name]:
                whose = {seat: "their", None: "the"}.get(zone.owner, "another's")
                self.private.setdefault(f"{whose} {kind}", []).append(name)
        self.piles = {kind: [z[n] for n in range(players)] for kind, z in owned.items() if len(z) == players}
        """For each kind of zone that every seat has, their names."""
        self.facts = {
            _holding(card, where): count(zones, card) >= 1
            for where, zones in self.private.items()
            for card in (layout.kinds(zones[0]) if layout else ())
        }
        """The conditions that depend on the seat's cards."""
        self.pairs = {
            _holding(card, where): count(zones, card) >= 2
            for where, zones in self.private.items()
            for card in (layout.kinds(zones[0]) if layout else ())
            if layout and layout.copies[card] > 1
        }
        self.read = lru_cache(20_000)(self._read)

    def _read(self, move: str) -> tuple[Features, str, tuple[int, ...]]:
        """The features of a move's words, its verb, and the seats that it names."""
        verb, *words = move.split() or [move]
        seats = {f"p{seat}": seat for seat in range(self.players)}
        copies = self.layout.copies if self.layout else Counter[str]()
        cards = Counter(word for word in words if word in copies)
        head = repr(" ".join([verb, *(word for word in words if word not in seats and word not in cards)]))
        found = Counter({f"choose {verb!r}": 1, f"choose {head}": 1})
        facts = []
        for card, n in cards.items():
            found[f"choose {verb!r} with [{card}]"] = n
            for where in self.private:
                for how, known in ("that is", self.facts), ("paired", self.pairs):
                    fact = known.get(_holding(card, where))
                    if fact is not None:
                        facts.append((f"choose {verb!r} with a card {how} in {where}", fact))
        named = tuple(seats[word] for word in words if word in seats)
        places = {self.players - 1: "the seat before theirs", 1: "the seat after theirs", 0: "themselves"}
        aways = [(seat - self.seat) % self.players for seat in named]
        found.update(f"aim {verb!r} at {places[away]}" for away in aways if away in places)
        return (dict(found), facts), verb, named if self.piles else ()


@lru_cache(20_000)
def _aims(verb: str, kind: str, sizes: tuple[int, ...]) -> dict[int, str]:
    """What it says of a move that it names a seat, for the seats whose zone of this kind is the largest or smallest."""
    extremes = {max(sizes): "most", min(sizes): "fewest"}
    return {
        seat: f"aim {verb!r} at a seat with the {extremes[size]} cards in its {kind}"
        for seat, size in enumerate(sizes)
        if size in extremes and len(extremes) > 1
    }


_seat = lru_cache(64)(SeatFeatures)


def seat_of(view: View) -> SeatFeatures:
    return _seat(getattr(view.game, "layout", None), view.game.players, view.seat)


def features(view: View, moves: Sequence[str]) -> list[Features]:
    """Each move's features. None depends on which other moves are legal."""
    seat = seat_of(view)
    aims: dict[str, list[dict[int, str]]] = {}
    described: list[Features] = []
    own: OwnFeatures | None = getattr(view.game, "features", None)
    added = list(own(view, moves)) if own else [{}] * len(moves)
    if len(added) != len(moves):
        raise ValueError(f"features(view, moves) must give one dict for each of {len(moves)} moves, not {len(added)}")
    for move, more in zip(moves, added, strict=True):
        (fixed, facts), verb, named = seat.read(move)
        found: dict[str, Any] = {**fixed, **more}
        if not _NUMBERS.issuperset(map(type, more.values())):
            facts = [*facts, *((name, found.pop(name)) for name, value in more.items() if isinstance(value, Fact))]
        if named and verb not in aims:
            aims[verb] = [_aims(verb, kind, tuple(map(view.size, zones))) for kind, zones in seat.piles.items()]  # type: ignore[attr-defined]
        for target in named:
            for marks in aims[verb]:
                if feature := marks.get(target):
                    found[feature] = found.get(feature, 0) + 1
        described.append((found, facts))
    return described


def public_conditions(view: View) -> list[str]:
    """What all can see of the mover's situation. A game with features of its own reads its board there."""
    seat = seat_of(view)
    found = [ALWAYS]
    if seat.layout is not None:
        table: Any = view
        found += [_sized(sum(map(table.size, zones)), where) for where, zones in seat.private.items()]
        if not hasattr(view.game, "features"):
            found += [f"when {name} is {value}" for name, value in table.board.items() if _simple(value)]
    return found


def conditions(view: View) -> list[str]:
    """All the conditions that the mover meets."""
    table: Any = view
    private = seat_of(view).private.items()
    held = {_holding(card, where): 1 for where, zones in private for zone in zones for card in table.cards(zone)}
    return [*public_conditions(view), *held]


@lru_cache(4096)
def _holding(card: str, where: str) -> str:
    return f"with [{card}] in {where}"


@lru_cache(4096)
def _sized(size: int, where: str) -> str:
    amount = f"over {FEW} cards" if size > FEW else "1 card" if size == 1 else f"{size} cards"
    return f"with {amount} in {where}"


def _simple(value: Hashable) -> bool:
    return isinstance(value, str) or (isinstance(value, int) and abs(value) <= FEW)

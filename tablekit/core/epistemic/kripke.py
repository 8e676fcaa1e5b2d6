"""A Kripke model: some worlds, the seats that can't tell them apart, and where a fact is true."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from tablekit.core.facts import All, AnyOf, AtLeast, Cards, Common, Fact, Knows, Not, count
from tablekit.core.table.layout import Layout, Zones
from tablekit.core.table.offers import both, includes

Contents = tuple[tuple[str, ...], ...]
"""The cards of some zones."""


class World(NamedTuple):
    """One way that things may be."""

    zones: Zones
    seen: Callable[[int | None], Hashable]
    """All that a seat has seen."""


@dataclass(frozen=True, repr=False, eq=False)
class Announced(Not):
    """A fact about knowledge, as one about the cards: none of the worlds in which it is false.

    It and its opposite each rule out only worlds that were still possible, so that an argument needs the earlier
    announcements too. `evident` is its truth if the seat's view settles that.
    """

    otherwise: Fact
    evident: bool | None
    asked: Fact
    model: KripkeModel

    @cached_property
    def zones(self) -> tuple[str, ...]:
        return (self.fact & self.otherwise).zones

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        return self.evident

    def __invert__(self) -> Fact:
        evident = None if self.evident is None else not self.evident
        return Announced(self.otherwise, self.fact, evident, ~self.asked, self.model, text=f"not {self}")


class KripkeModel:
    """Worlds by number. A seat can't tell two apart if it has seen the same in both."""

    def __init__(self, worlds: Sequence[World], layout: Layout) -> None:
        self.worlds = worlds
        self.layout = layout
        self.everywhere = frozenset(range(len(worlds)))
        self._true: dict[Fact, frozenset[int]] = {}
        self._cells: dict[int | None, tuple[dict[Hashable, list[int]], list[list[int]]]] = {}
        self._holders: dict[str, dict[str, list[int]]] = {}
        self._described: dict[frozenset[int], Fact | None] = {}

    def alike(self, seat: int | None, seen: Hashable) -> list[int]:
        """The worlds in which the seat has seen this."""
        return self._partition(seat)[0].get(seen, [])

    def _partition(self, seat: int | None) -> tuple[dict[Hashable, list[int]], list[list[int]]]:
        """The seat's cells, by what it has seen and by world."""
        if seat not in self._cells:
            cells: dict[Hashable, list[int]] = {}
            own = [cells.setdefault(world.seen(seat), []) for world in self.worlds]
            for number, cell in enumerate(own):
                cell.append(number)
            self._cells[seat] = cells, own
        return self._cells[seat]

    def true(self, fact: Fact) -> frozenset[int]:
        """The worlds in which a fact is true."""
        if fact not in self._true:
            self._true[fact] = self._where(fact)
        return self._true[fact]

    def _where(self, fact: Fact) -> frozenset[int]:
        if isinstance(fact, AtLeast):
            return self._atom(fact)
        parts = [self._where(part) for part in fact.inner()]
        if isinstance(fact, Not):
            return self.everywhere - parts[0]
        if isinstance(fact, All | AnyOf):
            return self.everywhere.intersection(*parts) if isinstance(fact, All) else frozenset().union(*parts)
        assert isinstance(fact, Knows | Common)
        seats = self.layout.everyone - {None} if fact.seats is None else fact.seats
        true = parts[0]
        while (known := true.intersection(*[self._known(seat, true) for seat in seats])) != true:
            true = known
            if isinstance(fact, Knows):
                break
        return true

    def _known(self, seat: int | None, true: Collection[int]) -> list[int]:
        own = self._partition(seat)[1]
        hits = Counter(own[world][0] for world in true)
        return [world for first, n in hits.items() if n == len(own[first]) for world in own[first]]

    def _atom(self, atom: AtLeast) -> frozenset[int]:
        # A puzzle has an atom for each of thousands of cards, so only the worlds that hold them are visited.
        totals: Counter[int] = Counter()
        for zone, card, weight in atom.terms:
            if zone not in self._holders:
                holders = defaultdict(list)
                for number, world in enumerate(self.worlds):
                    for held in self.layout.read(world.zones, zone):
                        holders[held].append(number)
                self._holders[zone] = holders
            for number in self._holders[zone].get(card, ()):
                totals[number] += weight
        if atom.least > 0:
            return frozenset(world for world, total in totals.items() if total >= atom.least)
        return self.everywhere.difference(world for world, total in totals.items() if total < atom.least)

    def described(self, chosen: frozenset[int]) -> Fact | None:
        """A fact about the cards that is true in just these worlds, if their cards tell them from the rest."""
        if chosen not in self._described:
            places, contents = self.contents
            inside = {contents[world] for world in chosen}
            apart = inside.isdisjoint(contents[world] for world in self.everywhere - chosen)
            self._described[chosen] = _any_of(inside, places) if apart else None
        return self._described[chosen]

    @cached_property
    def contents(self) -> tuple[list[str], list[Contents]]:
        """The places that differ between the worlds, and what each world has in them."""
        layout = self.layout
        first = self.worlds[0].zones
        places = [zone for zone in first if zone not in layout.rows]
        places += [f"{row}#{place + 1}" for row in sorted(layout.rows) for place in range(len(first[row]))]
        now = partial(layout.read, first)
        places = [p for p in places if any(layout.read(world.zones, p) != now(p) for world in self.worlds)]
        # The largest place of each sort holds whatever the others don't.
        by_size = sorted(places, key=lambda place: (len(now(place)), layout.zone(place).owner is None))
        rest = {layout.zone(place).sort: place for place in by_size if layout.zone(place).sort not in layout.dice}
        places = [place for place in places if place not in rest.values()]
        return places, [tuple([layout.read(world.zones, place) for place in places]) for world in self.worlds]


def _any_of(worlds: Iterable[Contents], places: Sequence[str]) -> Fact:
    """The places hold what they do in one of these worlds. Worlds that agree on the later places share a branch."""
    if not places:
        return All(()) if list(worlds) else AnyOf(())
    later: Mapping[tuple[str, ...], set[Contents]] = defaultdict(set)
    for world in sorted(worlds):
        later[world[0]].add(world[1:])
    branches: Mapping[frozenset[Contents], list[tuple[str, ...]]] = defaultdict(list)
    for cards, rest in later.items():
        branches[frozenset(rest)].append(cards)
    facts = []
    for others, hands in branches.items():
        if len(hands[0]) == 1:
            held = count(places[0], [card for (card,) in hands]) >= 1
        else:
            held = AnyOf(tuple(includes(places[0], hand) for hand in hands))
        facts.append(both(held, _any_of(others, places[1:]) if places[1:] else None))
    return facts[0] if len(facts) == 1 else AnyOf(tuple(facts))

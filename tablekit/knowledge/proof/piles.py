"""The piles of cards that an argument can speak of, and how each was made from earlier ones.

A pile is what a zone held between two changes, or some cards that moved together. Every statement in an argument is
about counts: how many copies of one card lie in one pile. Each count has a number.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from tablekit.core.observer.constraints import Bundle, CardSum, Constraints, less


@dataclass(eq=False)
class Pile:
    """Cards that lay in `zone` after steps `since` to `until`, or that moved together at step `since`, or both."""

    cards: CardSum
    size: int
    sort: str
    since: int
    parts: tuple[tuple[Pile, int], ...] = ()
    """The earlier piles that add up to this one, each with its sign."""
    bundle: Bundle | None = None
    zone: str = ""
    until: int = -1
    source: str = ""
    """The zone that moving cards were taken from."""
    target: str = ""
    """The zone that they went to."""
    now: str = ""
    """Its zone or its place in a row, if it lies there still."""
    counts: dict[str, int] = field(default_factory=dict)
    """The number of its count of each card."""

    @property
    def is_start(self) -> bool:
        """Do the rules alone say what it holds?"""
        return self.bundle is not None and self.bundle.cards is not None and self.bundle.clue is None

    @property
    def origin(self) -> CardSum:
        """What moving cards were taken out of."""
        return self.bundle.source or () if self.bundle and not self.bundle.kits else ()

    @property
    def kits(self) -> Mapping[str, Sequence[str]]:
        """For the cards that came with a role, what each role starts with."""
        return self.bundle.kits or {} if self.bundle else {}

    @property
    def stock(self) -> Pile | None:
        """The starting pile of which this is all, or the rest while it is being dealt."""
        if self.is_start:
            return self
        is_rest = len(self.parts) == 2 and self.parts[1][1] < 0
        return (
            self.parts[0][0].stock
            if is_rest and (self.parts[0][0].is_start or self.parts[0][0].since == self.since)
            else None
        )


Signed = list[tuple[Pile, int]]


class Piles:
    """All the piles of one view."""

    def __init__(self, observed: Constraints) -> None:
        self.observed = observed
        self.layout = observed.layout
        self.all: list[Pile] = []
        self.cells: list[tuple[Pile, str]] = []
        """The pile and the card of each count."""
        self.most: list[int] = []
        """The most that each count can be, by the pile's size and by the starting pile that it was drawn from."""
        self.tables: list[dict[str, list[Pile]]] = []
        """At the start and after each step, every zone's pile, or one for each place of a row."""
        self._kinds: dict[str, list[str]] = {}
        for card, sort in self.layout.sort_of.items():
            self._kinds.setdefault(sort, []).append(card)
        self._by_cards: dict[CardSum, list[Pile]] = {}
        self.moving = list(self._moving())
        """The piles that left one source together, such as a dealt hand or two submitted cards."""
        for step, zones in enumerate(observed.history):
            before = self.tables[-1] if self.tables else {}
            self.tables.append(
                {zone: self._lay(zone, cards, step, before.get(zone, [])) for zone, cards in zones.items()}
            )
        for zone, piles in self.tables[-1].items():
            for place, pile in enumerate(piles, 1):
                pile.now = f"{zone}#{place}" if zone in self.layout.rows else zone
        for pile in self.moving:
            pile.source = next((part.zone for part, _ in self.split(pile.origin, pile.since - 1) if part.zone), "")

    def split(self, cards: CardSum, step: int) -> Signed:
        """The fewest known piles that add up to these cards, as they lay after this step."""
        found: Signed = []
        at = 0
        while at < len(cards):
            sign = cards[at][1]
            runs = (cards[at:end] if sign > 0 else less((), cards[at:end]) for end in range(len(cards), at, -1))
            pile = next(pile for run in runs if (pile := self.find(run, step)))
            found.append((pile, sign))
            at += len(pile.cards)
        return found

    def find(self, cards: CardSum, step: int) -> Pile | None:
        """The pile of just these cards, as they lay after this step or else first lay."""
        alike = self._by_cards.get(cards)
        return next((pile for pile in reversed(alike) if pile.since <= step), alike[0]) if alike else None

    def at(self, zone: str, cards: CardSum, step: int) -> Signed:
        """The same for what a zone held. A row comes place by place."""
        if zone in self.layout.rows:
            return [part for term in cards for part in self.split((term,), step)]
        return self.split(cards, step)

    def _moving(self) -> Iterator[Pile]:
        observed = self.observed
        first_seen: dict[int, int] = {}
        for step in reversed(range(len(observed.history))):
            first_seen |= {bundle: step for cards in observed.history[step].values() for bundle, _ in cards}
        chosen = {bundle: choice.step + 1 for choice in observed.choices for bundle, _ in choice.picked}
        picks: list[list[int]] = []
        for number, bundle in enumerate(observed.bundles):
            last = observed.bundles[number - 1]
            is_same_pick = bundle.clue is not None and bundle.clue == last.clue and not bundle.blind
            if number and is_same_pick and bundle.source == less(last.source or (), ((number - 1, 1),)):
                picks[-1].append(number)
            else:
                picks.append([number])
        for numbers in picks:
            bundles = [observed.bundles[number] for number in numbers]
            first = bundles[0]
            noted = len(observed.templates) if first.clue is None else observed.clues[first.clue].step
            step = chosen.get(numbers[0], min(noted, first_seen.get(numbers[0], noted)))
            parts: tuple[tuple[Pile, int], ...] = ()
            if len(numbers) > 1 and self._are_parted(numbers):
                singles = [Pile(((n, 1),), 1, first.sort, step, bundle=observed.bundles[n]) for n in numbers]
                parts = tuple((self._add(single), 1) for single in singles)
            size = sum(bundle.size for bundle in bundles)
            cards = None if first.cards is None else tuple(card for bundle in bundles for card in bundle.cards or ())
            together = replace(first, size=size, cards=cards)
            yield self._add(Pile(tuple((number, 1) for number in numbers), size, first.sort, step, parts, together))

    def _are_parted(self, numbers: list[int]) -> bool:
        """Does anything speak of some of these picked cards without the rest?"""
        for cards in self._sums:
            own = [(at, *term) for at, term in enumerate(cards) if term[0] in numbers]
            for start in range(0, len(own), len(numbers)):
                at, _, sign = own[start]
                if cards[at : at + len(numbers)] != tuple((number, sign) for number in numbers):
                    return True
        rows = [table[row] for table in self.observed.history for row in self.layout.rows]
        return any(number in numbers for cards in rows for number, _ in cards)

    @cached_property
    def _sums(self) -> set[CardSum]:
        observed = self.observed
        sums = {cards for table in observed.history for cards in table.values()}
        sums |= {cards for test in observed.tests for cards in test.zones.values()}
        sums |= {limit.cards for limit in observed.limits}
        # Each later card of a pick is taken from what the earlier ones left, which says nothing more.
        firsts = [now for last, now in pairwise(observed.bundles) if now.blind or now.clue != last.clue]
        return sums | {bundle.source for bundle in firsts if bundle.source}

    def _lay(self, zone: str, cards: CardSum, step: int, before: list[Pile]) -> list[Pile]:
        """A zone's piles after a step, from those before it."""
        if zone in self.layout.rows:
            known = {pile.cards: pile for pile in before}
            piles = [known.get((term,)) or self._arrive(zone, self.split((term,), step)[0][0], step) for term in cards]
        elif before and before[0].cards == cards:
            piles = before
        else:
            pile = before[0] if before and cards[: len(before[0].cards)] == before[0].cards else None
            for part, sign in self.split(cards[len(pile.cards) :] if pile else cards, step - 1):
                pile = self._change(pile, part, sign, step) if pile else self._arrive(zone, part, step)
            piles = [pile] if pile else []
        for pile in piles:
            pile.until = step
        return piles

    def _arrive(self, zone: str, pile: Pile, step: int) -> Pile:
        """Cards come to an empty place. Unless they lay somewhere else before, they stay the same pile."""
        if not pile.zone:
            pile.zone = pile.target = zone
            return pile
        return self._add(Pile(pile.cards, pile.size, pile.sort, step, ((pile, 1),), zone=zone, until=step))

    def _change(self, pile: Pile, part: Pile, sign: int, step: int) -> Pile:
        if sign > 0 and not part.target:
            part.target = pile.zone
        cards = pile.cards + part.cards if sign > 0 else less(pile.cards, part.cards)
        parts = (pile, 1), (part, sign)
        return self._add(Pile(cards, pile.size + sign * part.size, pile.sort, step, parts, zone=pile.zone, until=step))

    def _add(self, pile: Pile) -> Pile:
        stock = self._stock(pile.origin) if pile.origin else None
        for card in self._kinds.get(pile.sort, ()):
            pile.counts[card] = len(self.cells)
            self.cells.append((pile, card))
            most = pile.size
            if len(pile.parts) == 1:
                most = self.most[pile.parts[0][0].counts[card]]
            self.most.append(most if stock is None or card in stock else 0)
        self.all.append(pile)
        self._by_cards.setdefault(pile.cards, []).append(pile)
        return pile

    def _stock(self, source: CardSum) -> set[str] | None:
        """The cards that can come from a source, if the rules alone say what it started with."""
        bundles = [self.observed.bundles[number] for number, sign in source if sign > 0]
        if all(bundle.cards is not None and bundle.clue is None for bundle in bundles):
            return {card for bundle in bundles for card in bundle.cards or ()}
        return None

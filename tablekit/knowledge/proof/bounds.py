"""The easy deductions about cards, simplest first, each remembering what it follows from.

A lot is a sum of bundles: one that moved, a zone at some time, or zones seen together. Bounds on the copies of
each card in each lot spread through a few linear rules.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from tablekit.core.facts import All, AtLeast, Fact, Not
from tablekit.core.observer.constraints import BALLOTS, CardSum, Constraints, ObservedFact, less

Rule = Literal["clue", "sight", "copies", "size", "kit", "moved", "test", "cases"]
COSTS = {"sight": 1.5, "moved": 0.05}
"""How hard a rule is to follow, where it isn't 1."""
Side = tuple[int, str, int]
"""A lot's number, a card, and 1 for the least copies or -1 for the most."""


@dataclass(eq=False)
class Bound:
    """sign × copies ≥ value. With no `side`, it is a contradiction, or the fact that was asked about."""

    side: Side | None
    value: int
    rule: Rule
    premises: tuple[Bound, ...] = ()
    clue: int | None = None
    card: str = ""
    """The card that the rule counts."""
    lot: int = -1
    """The lot whose size or kit the rule uses."""

    def __post_init__(self) -> None:
        self.cost: float = COSTS.get(self.rule, 1) + sum(premise.cost for premise in self.premises)
        self.observed: bool = self.rule == "sight" or self.clue is not None or any(p.observed for p in self.premises)


class Inequality(NamedTuple):
    """The weighted counts add up to `least` or more."""

    terms: tuple[tuple[int, str, int], ...]
    least: int
    rule: Rule
    clue: int | None = None
    card: str = ""
    lot: int = -1
    premises: tuple[Bound, ...] = ()

    def gives(self, side: Side | None, value: int, premises: tuple[Bound, ...]) -> Bound:
        return Bound(side, value, self.rule, self.premises + premises, self.clue, self.card, self.lot)


class Lots:
    """The lots of some constraints, and what the rules alone say about these cards in them."""

    def __init__(self, observed: Constraints, cards: Collection[str]) -> None:
        self.observed, self.cards = observed, cards
        layout = observed.layout
        self.dealt = [card for card in cards if layout.sort_of[card] not in (BALLOTS, *layout.dice)]
        """Those whose copies all lie in the zones. Dice and ballots come from an endless supply."""
        self.tables = [
            {name: observed.places(name, cards) for name, cards in zones.items()} for zones in observed.history
        ]
        """For each step and zone, its lots: one for each place of a row."""
        bundles = [((number, 1),) for number in range(len(observed.bundles))]
        drawn = [
            (p.source, less(p.source, its))
            for p, its in zip(observed.bundles, bundles, strict=True)
            if p.source and not p.kits
        ]
        seen = [limit.cards for limit in observed.limits] + [
            lot for test in observed.tests for lot in test.zones.values()
        ]
        held = [lot for table in self.tables for lots in table.values() for lot in lots]
        self.sums: list[CardSum] = list(
            dict.fromkeys([*bundles, (), *held, *sum(drawn, ()), *seen, *observed.zones.values()])
        )
        self.numbers = {lot: number for number, lot in enumerate(self.sums)}
        self.sizes = [observed.size(lot) for lot in self.sums]
        kinds = {
            sort: [c for c in cards if layout.sort_of[c] == sort]
            for sort in {bundle.sort for bundle in observed.bundles}
        }
        self.kinds = [kinds[observed.bundles[lot[0][0]].sort] if lot else [] for lot in self.sums]
        self.inequalities: dict[Side, list[Inequality]] = defaultdict(list)
        """By the bounds that they depend on."""
        for inequality in (*self._moves(), *self._sizes(), *self._copies(), *self._kits()):
            self.add(inequality)

    def add(self, inequality: Inequality) -> None:
        for lot, card, weight in inequality.terms:
            self.inequalities[lot, card, -1 if weight > 0 else 1].append(inequality)

    def parts(self, lot: int) -> Iterator[tuple[int, int]]:
        """The longest other lots that add up to this one, each with its sign."""
        whole, at = self.sums[lot], 0
        while at < len(whole):
            ends = range(len(whole) if at else len(whole) - 1, at, -1)
            end = next((end for end in ends if whole[at:end] in self.numbers), None)
            yield (whole[at][0], -1) if end is None else (self.numbers[whole[at:end]], 1)
            at = end or at + 1

    def _moves(self) -> Iterator[Inequality]:
        for lot in range(len(self.observed.bundles), len(self.sums)):
            parts = [(lot, -1), *self.parts(lot)]
            for card in self.kinds[lot]:
                yield from _equal(Inequality(tuple((part, card, sign) for part, sign in parts), 0, "moved"))

    def _sizes(self) -> Iterator[Inequality]:
        for lot, kinds in enumerate(self.kinds):
            if kinds and self.sizes[lot]:
                filled = Inequality(tuple((lot, card, 1) for card in kinds), self.sizes[lot], "size", lot=lot)
                every = Counter(self.observed.layout.sort_of.values())[self.observed.layout.sort_of[kinds[0]]] == len(
                    kinds
                )
                yield from _equal(filled)[0 if every else 1 :]

    def _copies(self) -> Iterator[Inequality]:
        # The latest table comes first, so that of equally simple arguments the one about now is taken.
        tables = dict.fromkeys(
            tuple(self.numbers[lot] for lots in table.values() for lot in lots) for table in reversed(self.tables)
        )
        for card in self.dealt:
            places = (tuple(lot for lot in lots if self.sizes[lot] and card in self.kinds[lot]) for lots in tables)
            for lots in dict.fromkeys(places):
                terms = tuple((lot, card, 1) for lot in lots)
                yield from _equal(Inequality(terms, self.observed.layout.copies[card], "copies", card=card))

    def _kits(self) -> Iterator[Inequality]:
        for lot, bundle in enumerate(self.observed.bundles):
            if bundle.kits and bundle.source and set(bundle.kits) <= set(self.cards):
                role = self.numbers[bundle.source]
                for card in self.kinds[lot]:
                    copies = {name: kit.count(card) for name, kit in bundle.kits.items()}
                    for sign in 1, -1:
                        low = min(sign * n for n in copies.values())
                        for name, n in copies.items():
                            terms = (lot, card, sign), (role, name, low - sign * n)
                            yield Inequality(terms if sign * n > low else terms[:1], low, "kit", card=card, lot=lot)
                        high = max(sign * n for n in copies.values())
                        for level in {sign * n for n in copies.values()} - {high}:
                            above = tuple((role, r, high - level) for r, n in copies.items() if sign * n > level)
                            yield Inequality(((lot, card, -sign), *above), -level, "kit", card=card, lot=lot)


class Bounds:
    """What follows from these clues, and from the zones that are in sight now."""

    def __init__(self, lots: Lots, clues: Collection[int], in_sight: Mapping[CardSum, tuple[str, ...]]) -> None:
        self.lots, observed = lots, lots.observed
        self.known: dict[Side, Bound] = {}
        self._queue: list[tuple[float, int, Bound]] = []
        self._order = count()
        self._tests = [test for test in observed.tests if test.clue is None or test.clue in clues]
        for number, bundle in enumerate(observed.bundles):
            if bundle.cards is not None and (bundle.clue is None or bundle.clue in clues):
                self._see(number, bundle.cards, "copies" if bundle.clue is None else "clue", bundle.clue)
        for limit in observed.limits:
            if limit.clue is None or limit.clue in clues:
                for sign, copies in (1, limit.least), (-1, limit.most):
                    for card, n in copies.items():
                        self._offer(Bound((lots.numbers[limit.cards], card, sign), sign * n, "clue", clue=limit.clue))
        for lot, cards in in_sight.items():
            self._see(lots.numbers[lot], cards, "sight")
        self._test()
        for inequality in dict.fromkeys(one for many in lots.inequalities.values() for one in many):
            if inequality.rule in ("copies", "kit", "size"):
                self._apply(inequality)

    def spread(self, fact: Fact | None = None, zones: Mapping[str, CardSum] = {}) -> Bound | None:
        """Draw conclusions until they settle the fact or contradict each other, or none is left."""
        watched = {self.lots.numbers[lot] for lot in zones.values()}
        if fact is not None and (found := self.grounds(fact, zones, True)) is not None:
            return Bound(None, 0, "moved", found)
        while self._queue or self._test():
            bound = heappop(self._queue)[2]
            if bound.side is None:
                return bound
            if bound.value <= self.value(bound.side):
                continue
            lot, card, sign = side = bound.side
            self.known[side] = bound
            if bound.value + self.value(other := (lot, card, -sign)) > 0:
                return Bound(None, 0, "moved", (bound, *self._premises([other])))
            for inequality in self.lots.inequalities.get(side, ()):
                self._apply(inequality)
            if fact is not None and lot in watched and (found := self.grounds(fact, zones, True)) is not None:
                return Bound(None, 0, "moved", found)
        return None

    def rule_out(self, fact: Fact, zones: Mapping[str, CardSum]) -> Bound | None:
        """The contradiction that supposing the fact leads to, once all else has spread."""
        known = self.known.copy()
        self._tests.append(ObservedFact(fact, zones, None))
        found = self.spread()
        self.known, self._queue = known, []
        self._tests.pop()
        return found

    def conclude(self, side: Side, contradiction: Bound) -> None:
        """There is no such card. Once told, that is as easy to build on as a sight."""
        bound = Bound(side, 0, "cases", (contradiction,))
        bound.cost = 1
        self._offer(bound)

    def value(self, side: Side) -> int:
        if bound := self.known.get(side):
            return bound.value
        return 0 if side[2] > 0 else -self.lots.sizes[side[0]]

    def grounds(self, fact: Fact, zones: Mapping[str, CardSum], truth: bool) -> tuple[Bound, ...] | None:
        """The bounds that give the fact this truth, if they do."""
        if isinstance(fact, Not):
            return self.grounds(fact.fact, zones, not truth)
        if isinstance(fact, AtLeast):
            opposite = self._inequality(fact, zones, not truth)
            return self._premises(_best(opposite)) if self._slack(opposite) < 0 else None
        found = [its for part in fact.inner() if (its := self.grounds(part, zones, truth)) is not None]
        if isinstance(fact, All) == truth:
            return sum(found, ()) if len(found) == len(fact.inner()) else None
        return min(found, key=lambda bounds: sum(bound.cost for bound in bounds), default=None)

    def _see(self, lot: int, cards: tuple[str, ...], rule: Rule, clue: int | None = None) -> None:
        for card in self.lots.kinds[lot]:
            for sign in 1, -1:
                self._offer(Bound((lot, card, sign), sign * cards.count(card), rule, clue=clue, card=card))

    def _test(self) -> bool:
        """Use the facts that were seen to be true. Did anything follow?"""
        for test in self._tests:
            self._require(test.fact, test, True, ())
        return bool(self._queue)

    def _require(self, fact: Fact, test: ObservedFact, truth: bool, premises: tuple[Bound, ...]) -> None:
        if isinstance(fact, Not):
            self._require(fact.fact, test, not truth, premises)
        elif isinstance(fact, AtLeast):
            self._apply(self._inequality(fact, test.zones, truth)._replace(clue=test.clue, premises=premises))
        elif isinstance(fact, All) == truth:
            for part in fact.inner():
                self._require(part, test, truth, premises)
        else:
            against = {part: self.grounds(part, test.zones, not truth) for part in fact.inner()}
            left = [part for part, found in against.items() if found is None]
            premises += tuple(bound for found in against.values() for bound in found or ())
            if not left:
                self._offer(Bound(None, 0, "test", premises, test.clue))
            elif len(left) == 1:
                self._require(left[0], test, truth, premises)

    def _inequality(self, atom: AtLeast, zones: Mapping[str, CardSum], truth: bool) -> Inequality:
        sign, weights = 1 if truth else -1, Counter[tuple[int, str]]()
        for zone, card, weight in atom.terms:
            weights[self.lots.numbers[zones[zone]], card] += sign * weight
        terms = tuple((lot, card, weight) for (lot, card), weight in weights.items() if weight)
        return Inequality(terms, atom.least if truth else 1 - atom.least, "test")

    def _slack(self, inequality: Inequality) -> int:
        best = (
            -abs(weight) * self.value((lot, card, -1 if weight > 0 else 1)) for lot, card, weight in inequality.terms
        )
        return sum(best) - inequality.least

    def _apply(self, inequality: Inequality) -> None:
        slack, sides = self._slack(inequality), _best(inequality)
        if slack < 0:
            self._offer(inequality.gives(None, 0, self._premises(sides)))
            return
        for (lot, card, sign), (_, _, weight) in zip(sides, inequality.terms, strict=True):
            value = -self.value((lot, card, sign)) - slack // abs(weight)
            if value > self.value((lot, card, -sign)):
                premises = self._premises(side for side in sides if side != (lot, card, sign))
                self._offer(inequality.gives((lot, card, -sign), value, premises))

    def _premises(self, sides: Iterable[Side]) -> tuple[Bound, ...]:
        return tuple(self.known[side] for side in sides if side in self.known)

    def _offer(self, bound: Bound) -> None:
        if bound.side is None or bound.value > self.value(bound.side):
            heappush(self._queue, (bound.cost, next(self._order), bound))


def _best(inequality: Inequality) -> list[Side]:
    """For each term, the bound at which it helps most."""
    return [(lot, card, -1 if weight > 0 else 1) for lot, card, weight in inequality.terms]


def _equal(at_least: Inequality) -> tuple[Inequality, Inequality]:
    terms = tuple((lot, card, -weight) for lot, card, weight in at_least.terms)
    return at_least, at_least._replace(terms=terms, least=-at_least.least)

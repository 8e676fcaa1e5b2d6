"""The grounds of an argument: each thing that was seen and each rule, as an inequality on the counts of piles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.epistemic.kripke import Announced
from tablekit.core.facts import All, AtLeast, Fact, Not
from tablekit.core.observer.constraints import BALLOTS, CardSum, Limit, ObservedFact, less
from tablekit.knowledge.nested import needed
from tablekit.knowledge.proof.piles import Pile, Piles, Signed

MANY_COPIES = 4
"""People count a card out readily while it has no more copies than this."""


class Basis(Enum):
    """Why a ground holds."""

    START = "the rules put these cards there"
    SIGHT = "the seat sees into that zone"
    CLUE = "the seat saw these cards, or that some were not among them"
    TEST = "a move or an answer showed that a fact was true"
    MOVED = "a pile is what was there, with what came and without what went"
    TAKEN = "cards that were taken from a pile were in it"
    COPIES = "the deck has so many copies of a card"
    SIZE = "a pile has so many cards"
    KIT = "a role starts with its own cards"
    SHARED = "another seat saw the pile, and this one knows what it held"
    SUPPOSED = "it is supposed, for the sake of argument"


class Inequality(NamedTuple):
    """The counts, each times its weight, add up to `least` or more."""

    terms: tuple[tuple[int, int], ...]
    least: int

    @classmethod
    def of(cls, terms: Iterable[tuple[int, int]], least: int) -> Inequality:
        weights: Counter[int] = Counter()
        for count, weight in terms:
            weights[count] += weight
        return cls(tuple((count, weight) for count, weight in weights.items() if weight), least)

    def negated(self) -> Inequality:
        return Inequality(tuple((count, -weight) for count, weight in self.terms), 1 - self.least)

    def reversed(self) -> Inequality:
        """The other half of an equation."""
        return Inequality(tuple((count, -weight) for count, weight in self.terms), -self.least)

    def inequalities(self) -> Iterator[Inequality]:
        yield self


class Junction(NamedTuple):
    """All of the parts hold, or else any of them."""

    is_all: bool
    parts: tuple[Statement, ...]

    def negated(self) -> Junction:
        return Junction(not self.is_all, tuple(part.negated() for part in self.parts))

    def inequalities(self) -> Iterator[Inequality]:
        for part in self.parts:
            yield from part.inequalities()


Statement = Inequality | Junction


@dataclass(eq=False, slots=True)
class Ground:
    """One statement that an argument may cite, with where it comes from."""

    statement: Statement
    basis: Basis
    step: int
    cost: float
    """How much it adds to the length of an argument."""
    clue: int | None = None
    pile: Pile | None = None
    """The pile whose making, size or kit it states."""
    card: str = ""
    limit: Limit | None = None
    seats: tuple[int | None, ...] = ()
    """Those who saw a shared pile."""


def statement(piles: Piles, fact: Fact, zones: Mapping[str, CardSum], step: int) -> Statement:
    """A fact about the cards as a statement on counts, with the zones as they stood at a step."""
    if isinstance(fact, Not):
        return statement(piles, fact.fact, zones, step).negated()
    if isinstance(fact, AtLeast):
        held = {zone: piles.at(zone, zones[zone], step) for zone in fact.zones}
        terms = [term for zone, card, weight in fact.terms for term in _terms(held[zone], card, weight)]
        return Inequality.of(terms, fact.least)
    parts = [statement(piles, part, zones, step) for part in fact.inner()]
    return _joined(piles, isinstance(fact, All), parts)


def _joined(piles: Piles, is_all: bool, parts: list[Statement]) -> Statement:
    flat: list[Statement] = []
    for part in parts:
        flat += part.parts if isinstance(part, Junction) and part.is_all == is_all else [part]
    return flat[0] if len(flat) == 1 else Junction(is_all, tuple(flat))


def conjuncts(piles: Piles, whole: Statement) -> Iterator[Statement]:
    """The parts that all hold. A choice such as "A or B, unless C" becomes one inequality, where one says the same."""
    if isinstance(whole, Inequality):
        yield whole
    elif whole.is_all or len(whole.parts) == 1:
        for part in whole.parts:
            yield from conjuncts(piles, part)
    else:
        terms: list[tuple[int, int]] = []
        least = 1
        for part in whole.parts:
            if isinstance(part, Junction):
                break
            if part.least == 1 and all(weight == 1 for _, weight in part.terms):
                terms += part.terms
            elif part.least == 0 and [(piles.most[count], weight) for count, weight in part.terms] == [(1, -1)]:
                terms += part.terms
                least -= 1
            else:
                break
        else:
            yield Inequality.of(terms, least)
            return
        yield whole


def _terms(signed: Signed, card: str, weight: int = 1) -> list[tuple[int, int]]:
    return [(pile.counts[card], sign * weight) for pile, sign in signed if card in pile.counts]


def is_announcement(fact: Fact) -> bool:
    """Does a test speak of what someone knows?"""
    return any(isinstance(part, Announced) for part in fact.walk())


class Grounds:
    """Makes the grounds that bear on some cards. Most facts need only the cards that they name."""

    def __init__(self, view: TableView, piles: Piles, cards: Collection[str]) -> None:
        self.view = view
        self.piles = piles
        self.observed = piles.observed
        self.layout = piles.layout
        self.cards = [card for card in self.layout.copies if card in cards]
        self.last = len(piles.tables) - 1

    def of_rules(self) -> Iterator[Ground]:
        """What anyone can say from the rules and from how many cards went where."""
        for pile in self.piles.all:
            if pile.is_start and pile.bundle:
                yield from self._exactly(pile, pile.bundle.cards or (), Basis.START, pile.since, 0.3)
            yield from self._moved(pile)
            yield from self._size(pile)
        yield from self._taken()
        yield from self._kits()
        yield from self._copies()

    def of_clues(self, clues: Collection[int | None] | None = None) -> Iterator[Ground]:
        """What was seen along the way: all of it, or only these clues."""
        observed = self.observed
        for pile in self.piles.all:
            cards, clue = (pile.bundle.cards, pile.bundle.clue) if pile.bundle else (None, None)
            if cards is not None and clue is not None and (clues is None or clue in clues):
                step = observed.clues[clue].step
                yield from self._exactly(pile, cards, Basis.CLUE, step, 0.55 * self._cost(step), clue)
        for limit in observed.limits:
            if clues is None or limit.clue in clues:
                yield from self._limited(limit)
        for test in observed.tests:
            step = self._step(test.clue)
            if (clues is None or test.clue in clues) and (whole := self._tested(test, step)):
                for part in conjuncts(self.piles, whole):
                    yield Ground(part, Basis.TEST, step, self._cost(step), test.clue)

    def _tested(self, test: ObservedFact, step: int) -> Statement | None:
        """What a test says of the cards. Of one about knowledge, only that what is known is true."""
        if not is_announcement(test.fact):
            return statement(self.piles, test.fact, test.zones, step - 1 if self._is_choice(test.zones) else step)
        if self._is_choice(test.zones) and self.view.steps[step - 1].turn == self.view.seat:
            return None  # What the seat said that it knew is no reason for it to know.
        true = needed(test.fact.asked) if isinstance(test.fact, Announced) else All(())
        before, after = self.observed.history[step - 1 : step + 1]
        if true.zones and all(zone in after and before[zone] == after[zone] for zone in true.zones):
            return statement(self.piles, true, after, step)
        return None

    def in_sight(self, seats: Collection[int | None]) -> Iterator[Ground]:
        """What lies or lay in the zones that all these seats see into."""
        for pile, cards in self._contents().items():
            if pile.zone and pile.size and set(seats) <= self.layout.viewers[pile.zone] and not pile.is_start:
                is_public = None in self.layout.viewers[pile.zone]
                cost = 0.2 + 0.2 * (not is_public) + 0.9 * (not pile.now)
                yield from self._exactly(pile, cards, Basis.SIGHT, self.last if pile.now else pile.since, cost)

    def _is_choice(self, zones: Mapping[str, CardSum]) -> bool:
        """What a move shows is about the table before it."""
        return id(zones) in {id(choice.zones) for choice in self.observed.choices}

    def _step(self, clue: int | None) -> int:
        return self.last if clue is None else self.observed.clues[clue].step

    def _cost(self, step: int) -> float:
        """Of two clues that serve equally, the later is fresher in the mind."""
        return 1 + 0.1 * (self.last - step) / (self.last + 1)

    def _own(self, pile: Pile) -> list[str]:
        return [card for card in self.cards if card in pile.counts]

    def _exactly(
        self, pile: Pile, cards: Iterable[str], rule: Basis, step: int, cost: float, clue: int | None = None
    ) -> Iterator[Ground]:
        copies = Counter(cards)
        for card in self._own(pile):
            count = pile.counts[card]
            if copies[card]:
                yield Ground(Inequality(((count, 1),), copies[card]), rule, step, cost, clue, pile, card)
            if copies[card] < self.piles.most[count]:
                # That a card which moved in plain sight was not another one hardly needs saying.
                light = (
                    0.1 if pile.bundle and not copies[card] and not pile.bundle.blind and rule is Basis.CLUE else cost
                )
                yield Ground(Inequality(((count, -1),), -copies[card]), rule, step, light, clue, pile, card)

    def _limited(self, limit: Limit) -> Iterator[Ground]:
        step = self._step(limit.clue)
        signed = self.piles.split(limit.cards, step)
        pile = signed[0][0] if len(signed) == 1 else None
        if not pile and limit.least:
            signed = self.piles.split(limit.cards, step - 1)  # cards that are shown together, as they lay then
        is_moving = pile is not None and pile.bundle is not None and not pile.zone
        cost = self._cost(step) * (0.4 if is_moving and not limit.least else 1)
        for sign, copies in (1, limit.least), (-1, limit.most):
            for card in self.cards:
                if card in copies and (terms := _terms(signed, card, sign)) and (sign < 0 or copies[card]):
                    bound = Inequality.of(terms, sign * copies[card])
                    is_other = is_moving and limit.least and not copies[card]
                    yield Ground(bound, Basis.CLUE, step, 0.1 if is_other else cost, limit.clue, pile, card, limit)

    def _moved(self, pile: Pile) -> Iterator[Ground]:
        for card in self._own(pile) if pile.parts else ():
            if not self._is_dealing(pile, card):
                equation = Inequality.of(_terms([(pile, -1), *pile.parts], card), 0)
                for half in equation, equation.reversed():
                    yield Ground(half, Basis.MOVED, pile.since, 0.05, pile=pile, card=card)

    def _taken(self) -> Iterator[Ground]:
        """Cards that were chosen and stayed where they were, for now or for good, leave no pile behind them."""
        lying = {pile.cards for pile in self.piles.all}
        for pile in self.piles.moving:
            if pile.origin and less(pile.origin, pile.cards) not in lying:
                signed = self.piles.split(pile.origin, pile.since - 1)
                for card in self._own(pile) if pile.source else ():
                    if not self._is_dealing(signed[0][0], card):
                        taken = Inequality.of(_terms([*signed, (pile, -1)], card), 0)
                        yield Ground(taken, Basis.TAKEN, pile.since, 0.1, pile=pile, card=card)

    def _is_dealing(self, pile: Pile, card: str) -> bool:
        """Where all copies start in one pile, their number says all that dealing from it does, and says it better."""
        stock = pile.stock
        if not (stock and stock.bundle and stock.bundle.cards):
            return False
        return stock.bundle.cards.count(card) == self.layout.copies[card]

    def _size(self, pile: Pile) -> Iterator[Ground]:
        own = [card for card in self._own(pile) if self.piles.most[pile.counts[card]]]
        if len(own) < 2:
            return
        full = Inequality(tuple((pile.counts[card], 1) for card in own), pile.size)
        yield Ground(full.reversed(), Basis.SIZE, pile.since, 0.1 if pile.size == 1 else 1, pile=pile)
        if len(self._own(pile)) == len(pile.counts):
            yield Ground(full, Basis.SIZE, pile.since, 1, pile=pile)

    def _copies(self) -> Iterator[Ground]:
        """Dice and sealed choices come from an endless supply, so they have no copies to count."""
        met = set()
        for step in reversed(range(self.last + 1)):
            lying = [pile for piles in self.piles.tables[step].values() for pile in piles if pile.size]
            for card in self.cards:
                terms = tuple((pile.counts[card], 1) for pile in lying if card in pile.counts)
                if terms not in met and self.layout.sort_of[card] not in (BALLOTS, *self.layout.dice):
                    met.add(terms)
                    equation = Inequality(terms, self.layout.copies[card])
                    copies = self.layout.copies[card]
                    cost = (0.2 if step == self.last else 0.6) + 0.05 * copies + 0.5 * max(copies - MANY_COPIES, 0)
                    yield Ground(equation.reversed(), Basis.COPIES, step, cost, card=card)
                    yield Ground(equation, Basis.COPIES, step, cost + 0.2 * len(terms), card=card)

    def _kits(self) -> Iterator[Ground]:
        for pile in self.piles.moving:
            if not (
                pile.bundle and pile.bundle.kits and pile.bundle.source and set(pile.bundle.kits) <= set(self.cards)
            ):
                continue
            role = self.piles.split(pile.bundle.source, pile.since)
            for card in self._own(pile):
                copies = {name: kit.count(card) for name, kit in pile.bundle.kits.items()}
                usual = Counter(copies.values()).most_common(1)[0][0]
                extra = [term for name, n in copies.items() for term in _terms(role, name, usual - n)]
                count = pile.counts[card]
                equation = Inequality.of([(count, 1), *extra], usual)
                least = Inequality(((count, 1),), min(copies.values()))
                most = Inequality(((count, -1),), -max(copies.values()))
                for bound in equation, equation.reversed(), least, most:
                    yield Ground(bound, Basis.KIT, pile.since, 0.3, pile=pile, card=card)

    def _contents(self) -> dict[Pile, Counter[str]]:
        """The piles whose cards the seat has simply seen."""
        seen = {limit.cards: limit for limit in self.observed.limits if limit.least and limit.most}
        found: dict[Pile, Counter[str]] = {}
        for pile in self.piles.all:
            limit = seen.get(pile.cards)
            if pile.now and self.view.seat in self.layout.viewers[pile.zone]:
                found[pile] = Counter(self.view.cards(pile.now))
            elif limit and sum(limit.least.values()) == pile.size:
                found[pile] = Counter(limit.least)
            elif pile.parts and all(part in found for part, _ in pile.parts):
                found[pile] = Counter()
                for part, sign in pile.parts:
                    found[pile] = found[pile] + found[part] if sign > 0 else found[pile] - found[part]
            elif pile.bundle and pile.bundle.cards is not None:
                found[pile] = Counter(pile.bundle.cards)
        return found

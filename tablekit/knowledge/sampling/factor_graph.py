"""A view's constraints as a factor graph: a variable for each unseen card, and a factor for each observation.

Each time that a card moved unseen there is a variable, whose value is the kind of that card. A *kind* is a card's name,
which all its copies share. Seen cards fold into constants, so a factor can be applied as soon as its last unseen card
has a value. Variables that share no factor fall into independent components, which are worked out one by one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from tablekit.core.facts import All, AnyOf, AtLeast, Fact, Not
from tablekit.core.observer.constraints import BALLOTS, CardSum, Choice, Constraints, less
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Offer

Array = NDArray[Any]
SignedSum = tuple[tuple[int, int], ...]
"""Unseen cards by number, each with its sign."""
MANY = 1000


@dataclass(eq=False)
class KindCounts:
    """How many cards of each kind some zone holds, in terms of the unseen cards.

    It is the `known` counts, plus or minus each unseen card in `form`. `kits` adds the starting cards that go with each
    unseen role, as a matrix from the role to their counts.
    """

    sort: str
    form: SignedSum
    known: Array
    kits: tuple[tuple[SignedSum, Array], ...] = ()

    @property
    def forms(self) -> list[SignedSum]:
        return [form for form in (self.form, *(role for role, _ in self.kits)) if form]


class UnseenCard(NamedTuple):
    """An unseen card, taken from `source`. The cards of one `group` were dealt or picked together, in no order."""

    group: int
    source: KindCounts
    blind: bool
    odds: Array | None = None
    """For a weighted die, the chance of each kind."""


class CountRange(NamedTuple):
    """A zone held between so many and so many cards of each kind."""

    tally: KindCounts
    least: Array
    most: Array


class BlindDraw(NamedTuple):
    """These cards came up blind, which is likelier the more copies the source held."""

    source: KindCounts
    cards: Array


class TestedFact(NamedTuple):
    """The rules tested a fact on these zones, and it was true."""

    fact: Fact
    zones: tuple[tuple[str, KindCounts], ...]


class EvenChoice(NamedTuple):
    """One of `offers` was taken up, by a seat that picks evenly among its legal moves."""

    menu: Menu
    offers: tuple[Offer, ...]
    zones: tuple[tuple[str, KindCounts], ...]


class UnorderedPick(NamedTuple):
    """These cards were picked as one move, so their orders count once."""

    cards: KindCounts


class ModelledTurn(NamedTuple):
    """A choice that a model of play weighs, in place of `even`, once the first `time` unseen cards are chosen.

    `zones` are those that the mover sees into or that the menu reads, a row by its places. If `picks`, the move picks
    the next unseen card, along with those in `picked`.
    """

    choice: Choice
    even: EvenChoice
    zones: tuple[tuple[str, KindCounts], ...]
    picked: KindCounts | None
    picks: bool
    time: int

    @property
    def tallies(self) -> list[KindCounts]:
        return [tally for _, tally in self.zones + self.even.zones] + ([self.picked] if self.picked else [])


Factor = CountRange | BlindDraw | TestedFact | EvenChoice | UnorderedPick


def tallies(factor: Factor) -> list[KindCounts]:
    return [tally for _, tally in factor.zones] if isinstance(factor, TestedFact | EvenChoice) else [factor[0]]


@dataclass(eq=False)
class Component:
    """Unseen cards that depend on each other, with their constraints and the zones that they now lie in."""

    unseen_cards: dict[int, UnseenCard] = field(default_factory=dict)
    factors: list[Factor] = field(default_factory=list)
    zones: dict[str, KindCounts] = field(default_factory=dict)
    turns: list[ModelledTurn] = field(default_factory=list)


class FactorGraph:
    """The unseen cards and the factors of one view.

    A move by one of the `modelled` seats is left for a model of play to weigh. With `memory`, that waits until every
    card that moved before it has a value, because the model may read the past.
    """

    def __init__(self, observed: Constraints, modelled: Collection[int] = (), memory: bool = False) -> None:
        self.observed = observed
        self.kinds = {card: number for number, card in enumerate(observed.layout.copies)}
        self.unseen_cards: list[UnseenCard] = []
        self.factors: list[Factor] = []
        self.bundles: list[KindCounts] = []
        self.turns: list[ModelledTurn] = []
        self._tallies: dict[tuple[CardSum, str], KindCounts] = {}
        self._groups = {bundle: choice.picked[0][0] for choice in observed.choices for bundle, _ in choice.picked}
        for number in range(len(observed.bundles)):
            self.bundles.append(self._bundle(number))
        for limit in observed.limits:
            for card in list({**limit.least, **limit.most})[:1]:
                tally = self.tally(limit.cards, observed.layout.sort_of[card])
                self.factors.append(CountRange(tally, self.vector(limit.least), self.vector(limit.most, MANY)))
        for test in observed.tests:
            zones = self._zones(test.zones)
            self.factors += TestedFact(test.fact, zones), *self._implied(test.fact, dict(zones), True)
        for choice in observed.choices:
            even = EvenChoice(choice.menu, choice.offers, self._zones(choice.zones))
            # A model may remember an unseen answer, even that of a seat that plays evenly.
            if choice.menu.turn in modelled or (memory and observed.templates[choice.step].move == HIDDEN):
                self.turns.append(self._turn(choice, even, memory))
            else:
                self.factors.append(even)
            if len(choice.picked) > 1 and not choice.ordered:
                self.factors.append(
                    UnorderedPick(self.tally(choice.picked, observed.bundles[choice.picked[0][0]].sort))
                )
        self.zones = dict(self._zones(observed.snapshot(list(self._places()))))
        """What each zone holds now; a row goes place by place."""
        self.components, self.settled = self._whole() if modelled else self._split()

    def vector(self, copies: Mapping[str, int], default: int = 0) -> Array:
        vector = np.full(len(self.kinds), default, np.int16)
        for card, n in copies.items():
            if card in self.kinds:
                vector[self.kinds[card]] = n
        return vector

    def tally(self, cards: CardSum, sort: str) -> KindCounts:
        """The counts in a sum of bundles."""
        if (cards, sort) not in self._tallies:
            signs: Counter[int] = Counter()
            known = self.vector({})
            kits = []
            for bundle, sign in cards:
                tally = self.bundles[bundle]
                if not tally.form or tally.known.any():
                    known = known + sign * tally.known
                for unknown, its in tally.form:
                    signs[unknown] += sign * its
                kits += [(role, sign * kit) for role, kit in tally.kits]
            form = tuple(sorted(item for item in signs.items() if item[1]))
            self._tallies[cards, sort] = KindCounts(sort, form, known, tuple(kits))
        return self._tallies[cards, sort]

    def unopened(self) -> set[int]:
        """The unseen cards of sealed choices that still wait for the other seats. Nothing hangs on them yet."""
        counted = {bundle for limit in self.observed.limits for bundle, _ in limit.cards}
        sealed = [tally for n, tally in enumerate(self.bundles) if tally.sort == BALLOTS and n not in counted]
        return set(_unseen_in(sealed))

    def _bundle(self, number: int) -> KindCounts:
        """The counts in one bundle. An unseen one adds variables, and a seen one adds factors."""
        observed = self.observed
        bundle = self.observed.bundles[number]
        if bundle.kits is not None and bundle.source is not None:
            role = self.tally(bundle.source, observed.bundles[bundle.source[0][0]].sort)
            kits = np.array([self.vector(Counter(bundle.kits.get(card, ()))) for card in self.kinds]).T
            return KindCounts(bundle.sort, (), kits @ role.known, ((role.form, kits),) if role.form else ())
        if bundle.cards is not None:
            cards = self.vector(Counter(bundle.cards))
            if bundle.source is not None:
                source = self.tally(bundle.source, bundle.sort)
                self.factors.append(CountRange(source, cards, self.vector({}, MANY)))
                if bundle.blind:
                    self.factors.append(BlindDraw(source, cards))
            return KindCounts(bundle.sort, (), cards)
        assert bundle.source is not None
        source = self.tally(bundle.source, bundle.sort)
        if observed.size(bundle.source) == bundle.size:
            return source
        taken: SignedSum = ()
        odds = np.array([float(bundle.odds.get(card, 0)) for card in self.kinds]) if bundle.odds else None
        for _ in range(bundle.size):
            left = KindCounts(bundle.sort, less(source.form, taken), source.known, source.kits)
            taken += ((len(self.unseen_cards), 1),)
            self.unseen_cards.append(UnseenCard(self._groups.get(number, number), left, bundle.blind, odds))
        return KindCounts(bundle.sort, taken, self.vector({}))

    def _zones(self, sums: Mapping[str, CardSum]) -> tuple[tuple[str, KindCounts], ...]:
        return tuple((zone, self.tally(cards, self.observed.sort(zone, cards))) for zone, cards in sums.items())

    def _turn(self, choice: Choice, even: EvenChoice, memory: bool) -> ModelledTurn:
        observed = self.observed
        viewers = self.observed.layout.viewers
        sums: dict[str, CardSum] = {}
        read = {name.partition("#")[0] for name in choice.zones}
        for zone, cards in observed.history[choice.step].items():
            if zone in read or (choice.menu.turn in viewers[zone] and None not in viewers[zone]):
                places = {f"{zone}#{place}": (bundle,) for place, bundle in enumerate(cards, 1)}
                sums |= places if zone in observed.layout.rows else {zone: cards}
        zones = self._zones(sums)
        picked = None
        if choice.picked:
            last = observed.bundles[choice.picked[-1][0]]
            if observed.size(last.source or ()) > 1:
                ((time, _),) = self.bundles[choice.picked[-1][0]].form
                return ModelledTurn(choice, even, zones, self.tally(choice.picked[:-1], last.sort), True, time)
            picked = self.tally(choice.picked, last.sort)
        turn = ModelledTurn(choice, even, zones, picked, False, 0)
        earlier = (
            [self.bundles[bundle] for template in observed.templates[: choice.step] for bundle in template.bundles]
            if memory
            else []
        )
        return turn._replace(time=max(_unseen_in(turn.tallies + earlier), default=-1) + 1)

    def _places(self) -> Iterator[str]:
        for zone, cards in self.observed.zones.items():
            if zone in self.observed.layout.rows:
                yield from (f"{zone}#{place}" for place in range(1, len(cards) + 1))
            elif self.observed.size(cards):
                yield zone

    def _implied(self, fact: Fact, zones: Mapping[str, KindCounts], truth: bool) -> Iterator[CountRange]:
        """What a fact says about single kinds of card, which the look-ahead can use."""
        if isinstance(fact, Not):
            yield from self._implied(fact.fact, zones, not truth)
        elif isinstance(fact, All | AnyOf) and (len(fact.facts) == 1 or truth == isinstance(fact, All)):
            for part in fact.facts:
                yield from self._implied(part, zones, truth)
        elif isinstance(fact, AtLeast) and all(weight == 1 for _, _, weight in fact.terms):
            for zone, card, _ in fact.terms if not truth or len(fact.terms) == 1 else ():
                least, most = ({card: fact.least}, {}) if truth else ({}, {card: fact.least - 1})
                yield CountRange(zones[zone], self.vector(least), self.vector(most, MANY))

    def _whole(self) -> tuple[list[Component], list[Factor]]:
        """One component, since a model may tie any of a mover's cards to any other."""
        whole = Component(dict(enumerate(self.unseen_cards)), turns=self.turns)
        settled = list[Factor]()
        for factor in self.factors:
            (whole.factors if _unseen_in(tallies(factor)) else settled).append(factor)
        whole.zones = {zone: tally for zone, tally in self.zones.items() if tally.forms}
        return [whole], settled

    def _split(self) -> tuple[list[Component], list[Factor]]:
        """The independent components, and the constraints on seen cards alone."""
        touched = [_unseen_in(tallies(factor)) for factor in self.factors]
        groups = {*touched, *(_unseen_in([tally]) for tally in self.zones.values())}
        groups |= {(n, *_unseen_in([unknown.source])) for n, unknown in enumerate(self.unseen_cards)}
        pairs = {(group[0], other) for group in groups for other in group}
        links = np.array(list(pairs), np.int32).reshape(-1, 2).T
        adjacency = csr_array((np.ones(links.shape[1]), tuple(links)), shape=(len(self.unseen_cards) + 1,) * 2)
        linked = connected_components(adjacency, directed=False)[1].tolist()
        components: dict[int, Component] = {}
        settled: list[Factor] = []
        for number, unknown in enumerate(self.unseen_cards):
            components.setdefault(linked[number], Component()).unseen_cards[number] = unknown
        for factor, group in zip(self.factors, touched, strict=True):
            (components[linked[group[0]]].factors if group else settled).append(factor)
        for zone, tally in self.zones.items():
            if group := _unseen_in([tally]):
                components[linked[group[0]]].zones[zone] = tally
        return list(components.values()), settled


def _unseen_in(some: Iterable[KindCounts]) -> tuple[int, ...]:
    return tuple([unknown for tally in some for form in tally.forms for unknown, _ in form])

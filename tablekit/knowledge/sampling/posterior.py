"""The posterior over where the cards lie, given one seat's constraints, when every seat picks evenly among its moves.

It answers questions about the cards from each component's particles. "Is it known?" is decided by the cheapest means
that settles it: the lattice's bounds, then a particle that refutes it or a full listing, and last the integer program.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tablekit.core.errors import OutOfReach
from tablekit.core.facts import All, AnyOf, AtLeast, Count, Fact, Not, conjunction, disjunction, negation
from tablekit.core.observer.constraints import Constraints
from tablekit.core.protocol import Policy
from tablekit.knowledge.estimates import ISLANDS, Estimate, share
from tablekit.knowledge.sampling.factor_graph import Array, Component, FactorGraph
from tablekit.knowledge.sampling.lattice import Lattice, hash_weights
from tablekit.knowledge.sampling.likelihood import likelihood, total, truths
from tablekit.knowledge.sampling.particles import Particles
from tablekit.knowledge.sampling.sampler import MOST_LISTED, Impossible, Sampler

if TYPE_CHECKING:
    from tablekit.knowledge.proof.program import Program

PROOF_ROUNDS = 12
"""How often one batch of facts goes to the integer program. Each world that it finds refutes some of them."""
TABLES_DRAWN = 2000
Terms = Sequence[tuple[str, str, int]]
"""A sum of cards: each term is a zone, a card and its weight."""


class Presence(NamedTuple):
    """One card in one zone: the weight of the worlds that have it there, and of all worlds, on each island."""

    hits: Array
    totals: Array
    effective_size: float
    ever: bool
    always: bool
    is_listed: bool

    @property
    def probability(self) -> Estimate:
        if self.is_listed:
            return Estimate(1 if self.always else self.hits.sum() / self.totals.sum())
        return share(self.hits, self.totals, self.effective_size)


class UniformPosterior:
    """Each component is worked out when a question first touches it, and is then kept."""

    policies: Mapping[int, Policy] = {}
    """Those of the seats that don't pick evenly."""

    def __init__(
        self, observed: Constraints, method: str, seed: int, samples: int, graph: FactorGraph | None = None
    ) -> None:
        self.observed = observed
        self.method = method
        self.seed = seed
        self.samples = samples
        self.graph = graph = graph or FactorGraph(observed)
        self.components = [component for component in graph.components if component.zones]
        """Those that bear on where the cards are now."""
        self._lattices: dict[Component, Lattice] = {}
        self._particles: dict[tuple[Component, bool], Particles] = {}
        self._presence: dict[str, dict[str, Presence]] = {}
        self._spans: dict[str, tuple[Array, Array]] = {}
        self._drawn_zones: dict[str, Array] = {}
        self._proved: dict[Fact, bool | None] = {}
        self._tables: dict[tuple[AtLeast, ...], tuple[Array, Array, list[Component]]] = {}
        self._component_of = {zone: component for component in self.components for zone in component.zones}
        everything = np.arange(len(graph.kinds))
        for factor in graph.settled:
            if not likelihood(factor, lambda tally: tally.known[:, None], graph.kinds, everything).all():
                raise Impossible

    def lattice(self, component: Component) -> Lattice:
        if component not in self._lattices:
            self._lattices[component] = Lattice(self.graph, component)
        return self._lattices[component]

    def rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed % 2**64, *purpose])

    def particles(self, component: Component, histories: bool = False) -> Particles:
        if (component, histories) not in self._particles:
            self._particles[component, histories] = self._infer(component, histories)
        return self._particles[component, histories]

    def _infer(self, component: Component, histories: bool) -> Particles:
        rng = self.rng(self.graph.components.index(component), histories)
        sampler = Sampler(self.lattice(component), self.method, self.samples, rng, histories)
        return sampler.particles(lambda: self.program.solve() == "impossible")

    @cached_property
    def program(self) -> Program:
        return program(self.observed)

    @property
    def exact(self) -> bool:
        return self.method != "sample" and self._is_listed(self.components)

    def probability(self, fact: Fact) -> Estimate:
        return self.probabilities([fact])[0]

    def probabilities(self, facts: Sequence[Fact]) -> list[Estimate]:
        """The probability of each fact, in one pass over the worlds."""
        each_truth, sums, components = self._table(facts)
        totals = sums.sum(axis=1)
        found = []
        for fact, true in zip(facts, each_truth, strict=True):
            hits = np.einsum("iw,w->i", sums, true)
            if self._is_listed(components):
                found.append(Estimate(1 if true.all() else hits[0] / totals[0]))
            elif (true.all() or not true.any()) and self.knows(fact if true[0] else ~fact):
                found.append(Estimate(int(true[0])))
            else:
                found.append(share(hits, totals, min(self.particles(each).effective_size for each in components)))
        return found

    def possible(self, facts: Sequence[Fact]) -> list[bool]:
        """For each fact, False only if it is proved to be true in no world."""
        each_truth, _, components = self._table(facts)
        met = [bool(true.any()) for true in each_truth]
        if self._is_listed(components):
            return met
        refuted = iter(self.knows_each([~fact for fact, seen in zip(facts, met, strict=True) if not seen]))
        return [seen or not next(refuted) for seen in met]

    def tabulate(self, counts: Sequence[Count]) -> tuple[dict[tuple[int, ...], float], bool]:
        """The values that these counts take together, with their weights, and whether there can be no others."""
        values, sums, components = self._values([AtLeast(count.terms, 1) for count in counts])
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        for row, weight in zip(values.T.tolist(), sums.sum(axis=0).tolist(), strict=True):
            weights[tuple(row)] += weight
        return weights, self._is_listed(components) or len(weights) == self._most_answers(counts, next(iter(weights)))

    def _most_answers(self, counts: Sequence[Count], one: Sequence[int]) -> float:
        """In how many ways counts with a fixed total can share it within their bounds. `one` is a way that they do."""
        if not self._is_fixed([term for count in counts for term in count.terms]):
            return np.inf
        bounds = [self._bounds(count.terms) for count in counts]
        ways = reduce(np.convolve, [np.ones(high - low + 1) for low, high in bounds])
        return float(ways[sum(one) - sum(low for low, _ in bounds)])

    def _is_fixed(self, terms: Terms) -> bool:
        """Is this sum the same whatever the unseen cards are, as that of a card's copies over all the zones is?"""
        adds: dict[int, Counter[str]] = defaultdict(Counter)
        for zone, card, weight in terms:
            for place in self._places(zone):
                if self.graph.zones[place].kits:
                    return False
                for unseen, sign in self.graph.zones[place].form:
                    adds[unseen][card] += sign * weight
        sort_of = self.observed.layout.sort_of
        for unseen, added in adds.items():
            sort = self.graph.unseen_cards[unseen].source.sort
            if len({added[card] for card in self.graph.kinds if sort_of[card] == sort}) > 1:
                return False
        return True

    def _is_listed(self, components: Iterable[Component]) -> bool:
        return all(self.particles(component).exact for component in components)

    def presence(self, place: str) -> dict[str, Presence]:
        """For each card that a zone or a place in a row could hold, in one pass over the worlds."""
        if place not in self._presence:
            self._presence[place] = dict(self._each_presence(place))
        return self._presence[place]

    def _each_presence(self, place: str) -> Iterator[tuple[str, Presence]]:
        tally = self.graph.zones[place]
        cards = self.observed.layout.kinds(place)
        if place not in self._component_of:
            for card in cards:
                is_there = bool(tally.known[self.graph.kinds[card]])
                yield card, Presence(np.array([is_there]), np.ones(1), np.inf, is_there, is_there, True)
            return
        particles = self.particles(self._component_of[place])
        held: Array = particles.counts(tally)[[particles.lattice.kinds[card] for card in cards]] > 0
        hits, totals = particles.weight_where(held)
        for card, row, ever, always in zip(cards, hits, held.max(axis=1), held.min(axis=1), strict=True):
            yield card, Presence(row, totals, particles.effective_size, bool(ever), bool(always), particles.exact)

    def tables(self, fact: Fact, places: Sequence[str]) -> Iterator[tuple[tuple[str, ...], ...]]:
        """The cards of these places in some drawn worlds where a fact is true. A rare fact may give none."""
        true = truths(fact, lambda atom: total(atom.terms, self._drawn_counts, self.graph.kinds) >= atom.least)
        cards = np.array(sorted(self.graph.kinds))
        rows = [self.graph.kinds[card] for card in cards]
        for world in np.flatnonzero(np.broadcast_to(true, TABLES_DRAWN)):
            yield tuple(tuple(cards.repeat(self._drawn_counts(place)[rows, world]).tolist()) for place in places)

    @cached_property
    def _drawn(self) -> dict[Component, Array]:
        """The particles from which example tables are taken."""
        rng = self.rng(5)
        weights = {component: self.particles(component).weights for component in self.components}
        return {component: rng.choice(len(its), TABLES_DRAWN, p=its / its.sum()) for component, its in weights.items()}

    def _drawn_counts(self, zone: str) -> Array:
        """The copies of each kind that a zone holds in each of those."""
        if zone not in self._drawn_zones:
            held = np.zeros((len(self.graph.kinds), TABLES_DRAWN), np.int16)
            for place in self._places(zone):
                tally = self.graph.zones[place]
                if component := self._component_of.get(place):
                    particles = self.particles(component)
                    held[particles.lattice.rows] += particles.counts(tally)[:, self._drawn[component]]
                else:
                    held += tally.known[:, None]
            self._drawn_zones[zone] = held
        return self._drawn_zones[zone]

    def knows(self, fact: Fact) -> bool | None:
        """True with a proof, False with a world that refutes the fact, and None if the solver gave up."""
        quick = self._known_without_solver(fact)
        if quick is not None:
            return quick
        if fact not in self._proved:
            outcome = self.program.solve(~fact)
            self._proved[fact] = None if outcome == "undecided" else outcome == "impossible"
        return self._proved[fact]

    def knows_each(self, facts: Sequence[Fact]) -> list[bool | None]:
        """As `knows`, but one proof serves for all the facts that no sample refutes."""
        answers = [self._known_without_solver(fact) for fact in facts]
        for _ in range(PROOF_ROUNDS):
            doubts = {n: ~fact for n, fact in enumerate(facts) if answers[n] is None}
            outcome = self.program.solve(AnyOf(tuple(doubts.values()))) if doubts else "undecided"
            if outcome == "undecided":
                break
            for n, doubt in doubts.items():
                if isinstance(outcome, str):
                    answers[n] = True
                elif self._worked_out(outcome, doubt.zones) and doubt.test(partial(self.cards, outcome)):
                    answers[n] = False
        return answers

    def cards(self, bundles: Sequence[tuple[str, ...]], zone: str) -> Iterable[str]:
        """What a zone holds now, in a solution of the integer program."""
        held: Counter[str] = Counter()
        for bundle, sign in self.observed.now(zone):
            (held.update if sign > 0 else held.subtract)(bundles[bundle])
        return held.elements()

    def _worked_out(self, bundles: Sequence[tuple[str, ...]], zones: Iterable[str]) -> bool:
        return all(
            len(bundles[n]) == self.observed.bundles[n].size for zone in zones for n, _ in self.observed.now(zone)
        )

    def _known_without_solver(self, fact: Fact) -> bool | None:
        settled = self._settled(fact)
        if settled is not None:
            return settled
        (true,), _, components = self._table([fact])
        if not true.all():
            return False
        return self._is_listed(components) or None

    def _places(self, zone: str) -> list[str]:
        if zone in self.observed.layout.rows:
            return [f"{zone}#{place}" for place in range(1, len(self.observed.zones[zone]) + 1)]
        return [zone] if zone in self.graph.zones else []

    def _table(self, facts: Sequence[Fact]) -> tuple[list[Array], Array, list[Component]]:
        """Each fact's truth in each class of worlds, each island's weight on each class, and the components in them."""
        atoms = tuple(dict.fromkeys(atom for fact in facts for atom in fact.walk() if isinstance(atom, AtLeast)))
        if atoms not in self._tables:
            self._tables[atoms] = self._values(atoms)
        values, sums, components = self._tables[atoms]
        is_true = {atom: value >= atom.least for atom, value in zip(atoms, values, strict=False)}
        return [np.broadcast_to(truths(fact, is_true.__getitem__), sums.shape[1]) for fact in facts], sums, components

    def _values(self, atoms: Sequence[AtLeast]) -> tuple[Array, Array, list[Component]]:
        """Each atom's sum in each class of worlds. Components are independent, so their classes multiply."""
        terms: dict[Component | None, list[list[tuple[str, str, int]]]] = {None: [[] for _ in atoms]}
        for n, atom in enumerate(atoms):
            for zone, card, weight in atom.terms:
                for place in self._places(zone):
                    terms.setdefault(self._component_of.get(place), [[] for _ in atoms])[n].append(
                        (place, card, weight)
                    )
        zones = self.graph.zones
        seen = terms.pop(None)
        values = np.array([total(some, lambda z: zones[z].known[:, None], self.graph.kinds) for some in seen])
        values = values.reshape(-1, 1)
        sums = np.ones((ISLANDS, 1))
        components = [component for component in self.components if component in terms]
        for component in components:
            own, weights = self._classes(component, terms[component])
            if own.shape[1] * values.shape[1] > MOST_LISTED:
                raise OutOfReach("this fact ties together too many independent cards")
            values = (values[:, :, None] + own[:, None, :]).reshape(len(atoms), -1)
            sums = (sums[:, :, None] * weights[:, None, :]).reshape(ISLANDS, -1)
        return values, sums, components

    def _classes(self, component: Component, terms: Sequence[Terms]) -> tuple[Array, Array]:
        """The different values that the atoms take in a component, and each island's weight on them."""
        particles = self.particles(component)
        sums = [
            total(some, lambda zone: particles.counts(component.zones[zone]), particles.lattice.kinds) for some in terms
        ]
        values = np.array([np.broadcast_to(row, len(particles.weights)) for row in sums])
        if len(values) == 1 and np.ptp(values) < 100:
            labels = values[0] - values.min()
            met = np.flatnonzero(np.bincount(labels))
            classes = met[None] + values.min()
            labels = np.searchsorted(met, labels)
        else:
            _, first, labels = np.unique(hash_weights(len(values)) @ values, return_index=True, return_inverse=True)
            classes = values[:, first]
        return classes, particles.sums(labels, classes.shape[1])

    def _settled(self, fact: Fact) -> bool | None:
        """The fact's truth where the lattices' bounds on each count decide it."""
        if isinstance(fact, Not):
            return negation(self._settled(fact.fact))
        if not isinstance(fact, AtLeast):
            return (conjunction if isinstance(fact, All) else disjunction)(map(self._settled, fact.inner()))
        low, high = self._bounds(fact.terms)
        return True if low >= fact.least else False if high < fact.least else None

    def _bounds(self, terms: Terms) -> tuple[int, int]:
        """The least and the most that a sum of cards may be."""
        low = high = 0
        for zone, card, weight in terms:
            for place in self._places(zone) if card in self.graph.kinds else ():
                ends = [weight * int(end[self.graph.kinds[card]]) for end in self._span(place)]
                low += min(ends)
                high += max(ends)
        return low, high

    def _span(self, zone: str) -> tuple[Array, Array]:
        """The least and the most copies of each kind that a zone may hold."""
        if zone not in self._spans:
            tally = self.graph.zones[zone]
            least, most = tally.known.astype(int), tally.known.astype(int)
            if component := self._component_of.get(zone):
                lattice = self.lattice(component)
                least[lattice.rows], most[lattice.rows] = lattice.span(tally)
            size = self.observed.size(self.observed.now(zone))
            self._spans[zone] = (
                np.maximum(least, size - most.sum() + most),
                np.minimum(most, size - least.sum() + least),
            )
        return self._spans[zone]


def program(observed: Constraints) -> Program:
    from tablekit.knowledge.proof.program import Program  # SciPy's solver is slow to load, and few questions need it

    return Program(observed)

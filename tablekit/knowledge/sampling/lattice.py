"""The lattice follows each kind of card on its own: every way that its copies can have moved.

It has a layer for each unseen card. From each node, the next card either is of that node's kind or is not. A kind has
few copies, so its paths can be listed even where the worlds can't, and a world is one path for every kind.

The kinds are tied together only by "each unseen card is of exactly one kind". Belief propagation over that tie gives
the *look-ahead*: how likely each node is to reach the end, which the particle filter takes as its proposal. A node that
is pruned here is impossible, so the lattice also proves most of what a seat knows.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.knowledge.sampling.factor_graph import (
    MANY,
    Array,
    BlindDraw,
    Component,
    CountRange,
    Factor,
    FactorGraph,
    KindCounts,
    SignedSum,
    UnseenCard,
    tallies,
)
from tablekit.knowledge.sampling.likelihood import draws

MOST_NODES = 1_000_000
SWEEPS = 3
FLOOR = 1e-30
"""What is possible never rounds to zero."""


@dataclass
class Layer:
    """The nodes after so many unseen cards. A node is a kind, with its count in each form that still matters."""

    kind: Array
    counts: Array
    columns: dict[SignedSum, int]
    weight: Array
    checks: Counter[int] = field(default_factory=Counter)
    """Constraints that tie kinds together, so that only a whole world can be checked, by number."""
    guide: Array | float = 1.0
    """What the look-ahead takes each node to weigh besides, in place of factors that only a whole world has."""


@dataclass
class Transitions:
    """Where each node goes if the next unseen card is of its kind, and if not. One past the last node is nowhere."""

    unknown: UnseenCard
    take: Array
    skip: Array
    weight: Array
    message: Array
    guide: Array | float = 1.0
    """The same for taking the card, by node."""


class Lattice:
    def __init__(self, graph: FactorGraph, component: Component) -> None:
        self.component = component
        named = [tally for factor in component.factors for tally in tallies(factor)]
        named += [tally for turn in component.turns for tally in turn.tallies] + list(component.zones.values())
        sorts = {tally.sort for tally in named} | {unknown.source.sort for unknown in component.unseen_cards.values()}
        sort_of = graph.observed.layout.sort_of
        self.kinds = {card: n for n, card in enumerate(card for card in graph.kinds if sort_of[card] in sorts)}
        self.rows = np.array([graph.kinds[card] for card in self.kinds], int)
        """These kinds among all the game's."""
        self._sorts = np.array([sort_of[card] for card in self.kinds])
        self._times = {number: time for time, number in enumerate(component.unseen_cards, 1)}
        self.layers: list[Layer] = []
        self.edges: list[Transitions] = []
        self._grow()
        self.alive = self.propagate()
        """Which nodes of the last layer may be real."""

    def counts(self, tally: KindCounts, layer: Layer, nodes: Array) -> Array:
        """A tally in each of these worlds. `nodes` has a node for each kind and world."""
        counts = tally.known[self.rows, None]
        if tally.form:
            counts = counts + layer.counts[layer.columns[tally.form]][nodes]
        for role, kit in tally.kits:
            kit = kit[np.ix_(self.rows, self.rows)].astype(np.int16)
            used = kit.any(axis=0)
            roles = layer.counts[layer.columns[role]][nodes[used]].astype(np.int16)
            counts = counts + np.einsum("kr,rw->kw", kit[:, used], roles)
        return np.asarray(counts)

    def span(self, tally: KindCounts) -> tuple[Array, Array]:
        """The least and the most of each kind that a zone may hold now."""
        layer = self.layers[-1]
        low, high = self._between(tally, layer)
        least, most = np.full(len(self.kinds), MANY), np.zeros(len(self.kinds), int)
        np.minimum.at(least, layer.kind[self.alive], low[self.alive])
        np.maximum.at(most, layer.kind[self.alive], high[self.alive])
        return np.maximum(least, 0), most

    def _between(self, tally: KindCounts, layer: Layer) -> tuple[Array, Array]:
        """A tally at each node. A node says nothing of the roles, so a kit leaves a range."""
        low = high = tally.known[self.rows][layer.kind] + (layer.counts[layer.columns[tally.form]] if tally.form else 0)
        for role, kit in tally.kits:
            gain, loss = (sum(sign for _, sign in role if sign * side > 0) for side in (1, -1))
            roles = kit[self.rows][:, kit.any(axis=0)]
            least, most = roles.min(axis=1)[layer.kind], roles.max(axis=1)[layer.kind]
            low, high = low + gain * least + loss * most, high + gain * most + loss * least
        return low, high

    def time(self, some: list[KindCounts]) -> int:
        """How many unseen cards it takes to settle these tallies."""
        return max((self._times[form[-1][0]] for tally in some for form in tally.forms), default=0)

    def _grow(self) -> None:
        """Build the layers. A count is tracked only until the last factor that reads it, so nodes merge."""
        due: dict[int, list[tuple[int, Factor]]] = defaultdict(list)
        needs = [(time, [unknown.source]) for time, unknown in enumerate(self.component.unseen_cards.values())]
        needs.append((len(self._times), list(self.component.zones.values())))
        needs += [(turn.time, turn.tallies) for turn in self.component.turns]
        first: dict[object, int] = {}
        for number, factor in enumerate(self.component.factors):
            time = self.time(tallies(factor))
            same = number if isinstance(factor, CountRange | BlindDraw) else first.setdefault(factor, number)
            due[time].append((same, factor))
            needs.append((time, tallies(factor)))
        needs.sort(key=lambda need: need[0])
        until = {form: time for time, some in needs for tally in some for form in tally.forms}
        signs = {form: dict(form) for form in until}
        size = len(self.kinds)
        layer = Layer(np.arange(size), np.zeros((1, size), np.int8), dict.fromkeys(until, 0), np.ones(size))
        self.layers.append(layer)
        # Forms go by number here, as they are slow to hash.
        live = [(form, until[form], signs[form], 0) for form in until]
        for time, (number, unknown) in enumerate(
            tracked(self.component.unseen_cards.items(), "beliefs", len(self._times)), 1
        ):
            columns: dict[tuple[int, int], int] = {}
            live = [
                (form, end, sign, columns.setdefault((column, sign.get(number, 0)), len(columns)))
                for form, end, sign, column in live
                if end >= time
            ]
            ready = {form: column for form, _, _, column in live if form[-1][0] <= number}
            layer = self._step(layer, unknown, np.array(list(columns), int).reshape(-1, 2), ready, due[time])
            self.layers.append(layer)

    def _step(
        self,
        old: Layer,
        unknown: UnseenCard,
        moves: Array,
        columns: dict[SignedSum, int],
        due: list[tuple[int, Factor]],
    ) -> Layer:
        """The next layer: each old node skips the card or takes it, and those that break a factor go."""
        held = self._between(unknown.source, old)[1] * (self._sorts == unknown.source.sort)[old.kind]
        weight = np.maximum(held, 0) if unknown.blind and not unknown.source.kits else held > 0
        if unknown.odds is not None:
            weight = weight * unknown.odds[self.rows][old.kind]
        takers = np.flatnonzero(weight)
        kept = old.counts[moves[:, 0]]
        counts = np.hstack([kept, kept[:, takers] + moves[:, 1:].astype(np.int8)])
        layer = Layer(np.concatenate([old.kind, old.kind[takers]]), counts, columns, np.ones(counts.shape[1]))
        for number, factor in due:
            if isinstance(factor, CountRange):
                low, high = self._between(factor.tally, layer)
                least, most = factor.least[self.rows][layer.kind], factor.most[self.rows][layer.kind]
                layer.weight *= (high >= least) & (low <= most)
            if isinstance(factor, BlindDraw) and not factor.source.kits:
                layer.weight *= draws(self._between(factor.source, layer)[0], factor.cards[self.rows][layer.kind])
            elif not isinstance(factor, CountRange) or factor.tally.kits:
                layer.checks[number] += 1
        fit = np.flatnonzero(layer.weight)
        keys = hash_weights(len(counts) + 1)
        _, first, target = np.unique(
            keys[1:] @ counts[:, fit] + keys[0] * layer.kind[fit], return_index=True, return_inverse=True
        )
        if len(first) > MOST_NODES:
            raise OutOfReach("one kind of card has too many copies in too many hidden places to follow them all")
        goes = np.full(counts.shape[1], len(first), np.int32)
        goes[fit] = target
        take = np.full(len(old.kind), len(first), np.int32)
        take[takers] = goes[len(old.kind) :]
        self.edges.append(
            Transitions(unknown, take, goes[: len(old.kind)], weight.astype(float), np.ones(len(self.kinds)))
        )
        fit = fit[first]
        return Layer(layer.kind[fit], counts[:, fit], columns, layer.weight[fit], layer.checks)

    def propagate(self, sweeps: int = SWEEPS) -> Array:
        """Work out the look-ahead, and return which nodes of the last layer can be reached."""
        steps = list(zip(self.layers, self.edges, self.layers[1:], strict=False))
        ahead = self.lookahead(np.ones(len(self.layers[-1].kind)))
        for _ in tracked(range(sweeps), "beliefs", sweeps):
            behind = [np.ones(len(self.kinds))]
            for time, (layer, edges, new) in enumerate(steps):
                self._tie(layer, edges, behind[time], ahead[time + 1])
                taken = behind[time] * edges.weight * edges.guide * edges.message[layer.kind]
                nodes = len(new.kind) + 1
                mass = np.bincount(edges.skip, behind[time], nodes) + np.bincount(edges.take, taken, nodes)
                behind.append(self._scaled(mass[:-1] * new.weight * new.guide, new))
            for time, (layer, edges, _) in reversed(list(enumerate(steps))):
                self._tie(layer, edges, behind[time], ahead[time + 1])
                ahead[time] = self.back(layer, edges, ahead[time + 1])
        self.ahead = ahead
        return behind[-1] > 0

    def lookahead(self, end: Array) -> list[Array]:
        """For each layer, how well each node can still reach the end, with a 0 for nowhere. `end` may have rows."""
        last = end * self.layers[-1].weight * self.layers[-1].guide
        ahead = [np.concatenate([last, np.zeros((*last.shape[:-1], 1), last.dtype)], axis=-1)]
        for layer, edges in zip(self.layers[-2::-1], self.edges[::-1], strict=True):
            ahead.append(self.back(layer, edges, ahead[-1]))
        return ahead[::-1]

    def back(self, layer: Layer, edges: Transitions, ahead: Array, takes: Array | int = 1) -> Array:
        """A layer's look-ahead from that of the next. `takes` weighs taking the card, beyond what the edges say."""
        taking = edges.weight * edges.guide * edges.message[layer.kind] * takes
        mass = ahead[..., edges.skip] + ahead[..., edges.take] * taking
        mass = self._scaled(mass * (layer.weight * layer.guide), layer)
        return np.concatenate([mass, np.zeros((*mass.shape[:-1], 1))], axis=-1)

    def _scaled(self, mass: Array, layer: Layer) -> Array:
        sums = np.bincount(layer.kind, mass if mass.ndim == 1 else mass.sum(axis=0), len(self.kinds))
        return np.asarray((mass / np.maximum(sums, 1e-300)[layer.kind] + FLOOR) * (mass > 0))

    def _tie(self, layer: Layer, edges: Transitions, behind: Array, ahead: Array) -> None:
        """One message of belief propagation: tell each kind how much the others want this card.

        A transition that would leave the card with no kind, or with two, is cut.
        """
        size = len(self.kinds)
        nowhere = len(ahead) - 1
        take = np.bincount(layer.kind, behind * edges.weight * edges.guide * ahead[edges.take], size)
        skip = np.bincount(layer.kind, behind * ahead[edges.skip], size)
        if not skip.all():
            edges.take[skip[layer.kind] > 0] = nowhere
        elif np.count_nonzero(take) == 1:
            edges.skip[take[layer.kind] > 0] = nowhere
        elif take.any():
            odds = np.minimum(take / skip, 1e6)
            edges.message = np.sqrt(edges.message / np.maximum(odds.sum() - odds, 1e-6))


def hash_weights(size: int) -> Array:
    """Fixed random 64-bit numbers. A row of counts times these is a hash that tells rows apart."""
    global _hash_weights
    if size > len(_hash_weights):
        _hash_weights = np.random.default_rng(0).integers(-(2**63), 2**63, 2 * size)
    return _hash_weights[:size]


_hash_weights: Array = np.zeros(0, np.int64)

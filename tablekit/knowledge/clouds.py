"""Weighted worlds of one part, grown an unseen card at a time.

Equal worlds are merged. While they all fit, the result is exact. Once they don't, independent islands each
keep a fair sample, drawn with the lattice's look-ahead so that few are lost to what is seen later.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from tablekit.core.errors import OutOfReach
from tablekit.knowledge.estimates import ISLANDS
from tablekit.knowledge.lattice import Lattice, salts
from tablekit.knowledge.plan import Array, Tally
from tablekit.knowledge.weights import likelihood
from tablekit.progress import tracked

NEVER = -1e6
"""Stands for log 0, so that sums of logs can be taken apart again."""


@dataclass
class Cloud:
    """Worlds as a node for each kind. Their weights, times e ** `scale`, sum on each island to the evidence."""

    lattice: Lattice
    nodes: Array
    weights: Array
    islands: Array
    scale: float
    exact: bool
    cards: Array
    """The kind of each unseen card in each world, where histories were kept apart."""
    _counts: dict[Tally, Array] = field(default_factory=dict)

    def counts(self, tally: Tally) -> Array:
        if tally not in self._counts:
            self._counts[tally] = self.lattice.counts(tally, self.lattice.layers[-1], self.nodes).astype(np.int8)
        return self._counts[tally]

    def sums(self, labels: Array, classes: int) -> Array:
        """Each island's weight on each class of worlds. Every island of an exact cloud is the whole of it."""
        if self.exact:
            return np.tile(np.bincount(labels, self.weights, classes), (ISLANDS, 1))
        cells = self.islands.astype(int) * classes + labels
        return np.bincount(cells, self.weights, ISLANDS * classes).reshape(ISLANDS, classes)

    def joined(self, other: Cloud) -> Cloud:
        """Two runs as one, each counting half."""
        scale = max(self.scale, other.scale)
        return Cloud(
            self.lattice,
            np.hstack([self.nodes, other.nodes]),
            np.concatenate([cloud.weights * np.exp(cloud.scale - scale) / 2 for cloud in (self, other)]),
            np.concatenate([self.islands, other.islands]),
            scale,
            False,
            np.hstack([self.cards, other.cards]),
        )


def grow(
    lattice: Lattice,
    rng: np.random.Generator,
    *,
    listed: int,
    kept: int,
    histories: bool = False,
    aims: list[Array] | None = None,
) -> Cloud:
    """List up to `listed` worlds; past that keep `kept` on each island, or with 0 refuse.

    `aims` gives each island a look-ahead of its own, in place of the lattice's.
    """
    size, count = len(lattice.kinds), 1 if aims is None else len(aims[0])
    nodes = np.repeat(np.arange(size, dtype=np.int32)[:, None], count, axis=1)
    weights, islands, paths = np.ones(count), np.arange(count, dtype=np.int16), np.zeros(count, np.int64)
    scale, exact, trail = 0.0, aims is None, []
    for time, edges in enumerate(tracked(lattice.edges, "beliefs", len(lattice.edges))):
        layer, new, ahead = lattice.layers[time], lattice.layers[time + 1], (aims or lattice.ahead)[time + 1]
        stay, take = _log(ahead[..., edges.skip]), _log(ahead[..., edges.take] * edges.weight)
        at = nodes if aims is None else nodes + islands.astype(np.int32) * len(layer.kind)
        scores = (take - stay).take(at) + (stay.take(at).sum(axis=0) + np.log(weights))
        gains = None
        if edges.unknown.source.kits:
            held = lattice.counts(edges.unknown.source, layer, nodes)
            gains = np.maximum(held, 0) if edges.unknown.blind else held > 0
            scores += _log(gains.astype(float))
        children = np.flatnonzero(scores > NEVER / 2)
        scores, boost = scores.take(children), np.ones(1)
        if exact and len(children) > listed:
            if not kept:
                raise OutOfReach(f"there are over {listed:,} worlds to list")
            chosen, boost, born = _spawn(scores, kept, rng)
            children, exact = children[chosen], False
        else:
            born = islands[children % len(weights)]
            if not exact and len(children):
                chosen, boost = _thin(scores, born, kept, rng)
                children, born = children[chosen], born[chosen]
        kinds, parents = np.divmod(children, len(weights))
        movers, nodes = nodes.take(children), edges.skip.take(nodes.take(parents, axis=1))
        nodes[kinds, np.arange(len(kinds))] = edges.take[movers]
        weights = weights[parents] * edges.weight[movers] * boost * (1 if gains is None else gains.take(children))
        paths = paths[parents]
        if histories:
            paths += salts(size * (edges.unknown.group + 1))[-size:][kinds] * 3
        keys = salts(len(new.kind) + 1)
        first, weights = _merge(keys[1:].take(nodes).sum(axis=0) + born * keys[0] + paths, weights)
        nodes = nodes.take(first, axis=1)
        weights = _weigh(lattice, time + 1, nodes, weights)
        if not weights.all():
            fit = np.flatnonzero(weights)
            first, weights, nodes = first[fit], weights[fit], nodes.take(fit, axis=1)
        islands, paths = born[first], paths[first]
        if histories:
            trail.append((parents[first], kinds[first].astype(np.int16)))
        if not len(weights):
            return Cloud(lattice, nodes, weights, islands, -np.inf, exact, np.zeros((0, 0), np.int16))
        scale += float(np.log(weights.max()))
        weights = weights / weights.max()
    return Cloud(lattice, nodes, weights, islands, scale, exact, _trace(trail, len(weights)))


def _log(mass: Array) -> Array:
    return np.log(mass, out=np.full(mass.shape, NEVER), where=mass > 0)


def _weigh(lattice: Lattice, time: int, nodes: Array, weights: Array) -> Array:
    layer = lattice.layers[time]
    if (layer.weight != 1).any():
        weights = weights * layer.weight.take(nodes).prod(axis=0)
    counts = cache(partial(lattice.counts, layer=layer, nodes=nodes))
    for number, times in layer.checks.items() if len(weights) else ():
        factor = likelihood(lattice.part.constraints[number], counts, lattice.kinds, lattice.rows)
        weights = weights * (factor if times == 1 else factor.astype(float) ** times)
        # A long run of choices must not round a possible world away.
        weights = np.where(weights > 0, np.maximum(weights, 1e-200), 0)
    return weights


def _merge(keys: Array, weights: Array) -> tuple[Array, Array]:
    if not len(keys):
        return keys, weights
    order = np.argsort(keys)
    starts = _starts(keys[order])
    return np.minimum.reduceat(order, starts), np.add.reduceat(weights[order], starts)


def _starts(labels: Array) -> Array:
    return np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))


def _chances(scores: Array, starts: Array, kept: int) -> Array:
    """Each child's chance to be kept: 1 for the heavy, and in proportion for the rest (Fearnhead and Clifford)."""
    sizes = np.diff(starts, append=len(scores))
    mass = np.exp(np.maximum(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes), -200))
    chances = np.zeros(len(mass))
    for _ in range(3):
        heavy = chances >= 1
        room = np.maximum(kept - np.add.reduceat(heavy, starts, dtype=int), 1)
        rate = np.where(sizes <= kept, 1e100, room / np.maximum(np.add.reduceat(mass * ~heavy, starts), 1e-100))
        chances = np.where(heavy, 1, np.minimum(mass * np.repeat(rate, sizes), 1))
    return chances


def _thin(scores: Array, islands: Array, kept: int, rng: np.random.Generator) -> tuple[Array, Array]:
    order = np.argsort(islands, kind="stable")
    starts = _starts(islands[order])
    chances = _chances(scores[order], starts, kept)
    reach = np.cumsum(chances) + np.repeat(rng.random(len(starts)), np.diff(starts, append=len(order)))
    hit = np.flatnonzero((np.floor(reach) > np.floor(reach - chances)) | (chances == 1))
    return order[hit], 1 / chances[hit]


def _spawn(scores: Array, kept: int, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    chances = _chances(scores, np.zeros(1, int), kept)
    reach = np.cumsum(chances)
    chosen = [np.searchsorted(reach, np.arange(start, reach[-1])) for start in rng.random(ISLANDS)]
    islands = np.repeat(np.arange(ISLANDS, dtype=np.int16), [len(some) for some in chosen])
    return np.concatenate(chosen), 1 / chances[np.concatenate(chosen)], islands


def _trace(trail: list[tuple[Array, Array]], worlds: int) -> Array:
    cards, at = np.zeros((len(trail), worlds), np.int16), np.arange(worlds)
    for time, (parents, kinds) in reversed(list(enumerate(trail))):
        cards[time], at = kinds[at], parents[at]
    return cards

"""The particle filter: weighted worlds of one component, built up one unseen card at a time.

At each card every world has a child for each kind that the card could be, and equal children are merged. `listing`
keeps them all, and is exact. `sample` resamples them by Fearnhead and Clifford's method, on independent islands whose
disagreement gives the error. The lattice's look-ahead is its proposal, so few worlds are lost to what is seen later.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.knowledge.estimates import ISLANDS
from tablekit.knowledge.sampling import role_lookahead
from tablekit.knowledge.sampling.factor_graph import Array, KindCounts
from tablekit.knowledge.sampling.lattice import Lattice, hash_weights
from tablekit.knowledge.sampling.likelihood import likelihood

LARGEST_EFFECTIVE_SIZE = 12_800
"""Islands that agree by luck must not make an interval look narrower than this many draws would."""
NEVER = -1e6
"""Stands for log 0, so that sums of logs can be taken apart again."""


class TooMany(OutOfReach):
    """Too many worlds to list, which sampling gets round."""


@dataclass
class Particles:
    """Weighted worlds. A world is a column of `nodes`, with one node of the lattice's last layer for each kind.

    On each island the weights, times e ** `scale`, sum to the probability of what was seen.
    """

    lattice: Lattice
    nodes: Array
    weights: Array
    islands: Array
    scale: float
    exact: bool
    cards: Array
    """The kind of each unseen card in each world, where histories were kept apart."""
    answers: dict[int, Array] = field(default_factory=dict)
    """By step, the unseen answer in each world, where a model of play chose it."""
    _counts: dict[KindCounts, Array] = field(default_factory=dict)

    def counts(self, tally: KindCounts) -> Array:
        if tally not in self._counts:
            self._counts[tally] = self.lattice.counts(tally, self.lattice.layers[-1], self.nodes).astype(np.int8)
        return self._counts[tally]

    def sums(self, labels: Array, classes: int) -> Array:
        """Each island's weight on each class of worlds. Every island of an exact listing is the whole of it."""
        if self.exact:
            return np.tile(np.bincount(labels, self.weights, classes), (ISLANDS, 1))
        cells = self.islands.astype(int) * classes + labels
        return np.bincount(cells, self.weights, ISLANDS * classes).reshape(ISLANDS, classes)

    @property
    def distinct(self) -> int:
        """How many different worlds the islands hold between them."""
        return len(np.unique(hash_weights(len(self.lattice.layers[-1].kind)).take(self.nodes).sum(axis=0)))

    def weight_where(self, true: Array) -> tuple[Array, Array]:
        """For each row of truths by world, each island's weight on the true ones; and each island's whole weight."""
        if self.exact:
            return np.einsum("rw,w->r", true, self.weights)[:, None], self.weights.sum(keepdims=True)
        members = [self.islands == island for island in range(ISLANDS)]
        hits = [np.einsum("rw,w->r", true[:, here], self.weights[here]) for here in members]
        return np.stack(hits, axis=1), np.bincount(self.islands, self.weights, ISLANDS)

    @cached_property
    def effective_size(self) -> float:
        """The size of an independent sample that would be as good, judged by how far the islands agree on the cards."""
        if self.exact or not self.lattice.component.zones:  # with nothing hidden, all its worlds are alike
            return np.inf
        held = np.vstack([self.counts(tally) > 0 for tally in self.lattice.component.zones.values()])
        hits, totals = (sums / self.weights.sum() for sums in self.weight_where(held))
        if totals.max() > 0.999:
            return 1
        p = hits.sum(axis=1)
        spread = (ISLANDS - 1) * ((p[:, None] - hits) / (1 - totals)).var(axis=1)
        return float(np.clip(((p * (1 - p)).sum() + 1e-3) / max(spread.sum(), 1e-12), 1, LARGEST_EFFECTIVE_SIZE))

    def joined(self, other: Particles) -> Particles:
        """Two runs as one, each counting half."""
        scale = max(self.scale, other.scale)
        return Particles(
            self.lattice,
            np.hstack([self.nodes, other.nodes]),
            np.concatenate([particles.weights * np.exp(particles.scale - scale) / 2 for particles in (self, other)]),
            np.concatenate([self.islands, other.islands]),
            scale,
            False,
            np.hstack([self.cards, other.cards]),
        )


def listing(run: ParticleFilter, limit: int, work: float = np.inf) -> Particles:
    """Every world, or OutOfReach if there are ever more than `limit`, or more than `work` summed over the cards.

    A hand is dealt in the order of the kinds, so that it is listed once and not through each of its subsets.
    """
    lattice = run.lattice
    groups = [edges.unknown.group for edges in lattice.edges]
    last_kind = repeats = np.zeros(1, int)
    for time, edges in enumerate(tracked(lattice.edges, "beliefs", len(groups))):
        possible = run.scores(time) > NEVER / 2
        place = groups[:time].count(groups[time])
        left = groups[time + 1 :].count(groups[time])
        in_order = edges.unknown.blind
        if in_order:
            passed = np.logical_and.accumulate(_may_rest(lattice, time, left + 1).take(run.nodes))
            possible[1:] &= passed[:-1]
            possible &= np.arange(len(possible))[:, None] >= (last_kind if place else 0)
        children = np.flatnonzero(possible)
        work -= len(children)
        if len(children) > limit or work < 0:
            raise TooMany(f"there are over {limit:,} worlds to list")
        kinds, parents = np.divmod(children, len(run.weights))
        if in_order and place:
            repeats = np.where(kinds == last_kind[parents], repeats[parents], 0) + 1
        else:
            repeats = np.ones(len(kinds), int)
        # One sorted hand stands for every order in which its cards could have been dealt.
        orders = (place + 1) / repeats if in_order else np.ones(1)
        apart = (kinds * len(groups) + repeats) * bool(in_order and left)
        kept = run.advance(time, children, orders, np.zeros(len(children), np.int16), apart)
        last_kind = kinds[kept]
        repeats = repeats[kept]
        if not len(kept):
            break
    return run.particles(exact=True)


def sample(run: ParticleFilter, rng: np.random.Generator, kept: int) -> Particles:
    """Run the filter to the end, resampling to about `kept` worlds on each island after every card."""
    lattice = run.lattice
    for time in tracked(range(len(lattice.edges)), "beliefs", len(lattice.edges)):
        scores = run.scores(time)
        children = np.flatnonzero(scores > NEVER / 2)
        boost = np.ones(1)
        islands = run.islands[children % len(run.weights)]
        if len(children):
            chosen, boost = _thin(scores.take(children), islands, kept, rng)
            children = children[chosen]
            islands = islands[chosen]
        if not len(run.advance(time, children, boost, islands)):
            break
    return run.particles(exact=False)


class ParticleFilter:
    """The worlds so far, which `listing` or `sample` takes on by one unseen card at a time.

    A *child* is a world together with a kind for its next card. Children are numbered by kind and then by world.
    """

    def __init__(
        self, lattice: Lattice, islands: int, histories: bool = False, aims: list[Array] | None = None
    ) -> None:
        """`aims` gives each island a look-ahead of its own, to aim it at one final table."""
        self.lattice = lattice
        self.histories = histories
        self.nodes = np.repeat(np.arange(len(lattice.kinds), dtype=np.int32)[:, None], islands, axis=1)
        self.weights = np.ones(islands)
        self.scale = 0.0
        self.islands = np.arange(islands, dtype=np.int16)
        self._ahead: Sequence[Array] | Mapping[int, Array] = aims or lattice.ahead
        self._rows = None if aims is None else self.islands.astype(np.int32)[None]
        """Where the look-ahead has rows, that of each world, or of each kind in each world."""
        self._dealt = None if aims else role_lookahead.dealt_at(lattice)
        self.ignored: Collection[int] = ()
        """Unseen cards by which histories are not told apart."""
        self._paths = np.zeros(islands, np.int64)
        self._trail: list[tuple[Array, Array]] = []
        self.factors: Array | None = None
        """What each child weighs beyond what the lattice knows."""

    def scores(self, time: int) -> Array:
        """The log of each child's weight, look-ahead included."""
        if time == self._dealt and (by_role := role_lookahead.build(self.lattice, time, self.nodes)):
            self._ahead, self._rows = by_role
        edges = self.lattice.edges[time]
        layer = self.lattice.layers[time]
        ahead = self._ahead[time + 1]
        stay = log(ahead[..., edges.skip])
        take = log(ahead[..., edges.take] * edges.weight)
        at = self.nodes if self._rows is None else self.nodes + self._rows * len(layer.kind)
        scores: Array = (take - stay).take(at) + (stay.take(at).sum(axis=0) + np.log(self.weights))
        self.factors = None
        if edges.unknown.source.kits:  # what such a zone holds depends on a role, which a node doesn't know
            held = self.lattice.counts(edges.unknown.source, layer, self.nodes)
            self.factors = np.clip(held, 0, None if edges.unknown.blind else 1)
            scores += log(self.factors)
        return scores

    def advance(self, time: int, children: Array, boost: Array, islands: Array, apart: Array | int = 0) -> Array:
        """Go on with these children, merging those that are equal, and return which of them are left.

        `boost` makes up for the children that were not kept. Two that differ in `apart` are never merged.
        """
        edges = self.lattice.edges[time]
        size = len(self.nodes)
        kinds, parents = np.divmod(children, len(self.weights))
        movers = self.nodes.take(children)
        nodes = edges.skip.take(self.nodes.take(parents, axis=1))
        nodes[kinds, np.arange(len(kinds))] = edges.take[movers]
        weights = self.weights[parents] * edges.weight[movers] * boost
        if self.factors is not None:
            weights *= self.factors.take(children)
        paths = self._paths[parents]
        if self.histories and time not in self.ignored:
            paths += hash_weights(size * (edges.unknown.group + 1))[-size:][kinds] * hash_weights(1)
        keys = hash_weights(len(self.lattice.layers[time + 1].kind) + 2)
        kept, weights = _merge(keys[2:].take(nodes).sum(axis=0) + islands * keys[0] + apart * keys[1] + paths, weights)
        nodes = nodes.take(kept, axis=1)
        weights = _weigh(self.lattice, time + 1, nodes, weights)
        if not weights.all():
            fit = np.flatnonzero(weights)
            kept = kept[fit]
            weights = weights[fit]
            nodes = nodes.take(fit, axis=1)
        if self.histories:
            self._trail.append((parents[kept], kinds[kept].astype(np.int16)))
        if self._rows is not None:
            self._rows = self._rows.take(parents[kept], axis=1)
        top = weights.max() if len(kept) else 1
        self.nodes = nodes
        self.islands = islands[kept]
        self._paths = paths[kept]
        self.weights = weights / top
        self.scale = self.scale + float(np.log(top))
        return kept

    def cards(self) -> Array:
        """The kind of each unseen card so far in each world, where histories are kept apart."""
        cards = np.zeros((len(self._trail), len(self.weights)), np.int16)
        at = np.arange(len(self.weights))
        for time, (parents, kinds) in reversed(list(enumerate(self._trail))):
            cards[time] = kinds[at]
            at = parents[at]
        return cards

    def particles(self, exact: bool) -> Particles:
        return Particles(self.lattice, self.nodes, self.weights, self.islands, self.scale, exact, self.cards())


def _may_rest(lattice: Lattice, time: int, cards: int) -> Array:
    """For each node, whether its kind can be none of the next so many cards."""
    able = lattice.ahead[time + cards] > 0
    for edges in lattice.edges[time : time + cards][::-1]:
        able = np.append(able[edges.skip], False)
    return able


def log(mass: Array) -> Array:
    return np.log(mass, out=np.full(mass.shape, NEVER), where=mass > 0)


def _weigh(lattice: Lattice, time: int, nodes: Array, weights: Array) -> Array:
    """The weights times the factors that fall due at this layer."""
    layer = lattice.layers[time]
    if (layer.weight != 1).any():
        weights = weights * layer.weight.take(nodes).prod(axis=0)
    counts = cache(partial(lattice.counts, layer=layer, nodes=nodes))
    for number, times in layer.checks.items() if len(weights) else ():
        factor = likelihood(lattice.component.factors[number], counts, lattice.kinds, lattice.rows)
        weights = weights * (factor if times == 1 else factor.astype(float) ** times)
        # A long run of choices must not round a possible world away.
        weights = np.where(weights > 0, np.maximum(weights, 1e-200), 0)
    return weights


def _merge(keys: Array, weights: Array) -> tuple[Array, Array]:
    """One index for each different key, with the total weight of that key."""
    if not len(keys):
        return keys, weights
    order = np.argsort(keys)
    starts = _starts(keys[order])
    return np.minimum.reduceat(order, starts), np.add.reduceat(weights[order], starts)


def _starts(labels: Array) -> Array:
    return np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))


def _chances(scores: Array, starts: Array, sizes: Array, kept: int) -> Array:
    """Each child's chance to be kept: 1 for the heavy, and in proportion for the rest (Fearnhead and Clifford)."""
    mass = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(sizes), -200))
    heavy = np.zeros(len(mass), bool)
    for _ in range(3):
        room = np.maximum(kept - np.add.reduceat(heavy, starts, dtype=int), 1)
        rate = np.where(sizes <= kept, 1e100, room / np.maximum(np.add.reduceat(mass * ~heavy, starts), 1e-100))
        chances = np.where(heavy, 1, np.minimum(mass * rate.repeat(sizes), 1))
        if np.count_nonzero(heavy) == np.count_nonzero(heavy := chances >= 1):
            break
    return chances


def _thin(scores: Array, islands: Array, kept: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Systematic resampling on each island: the children that are kept, and one over their chances."""
    order = islands.argsort(kind="stable")
    sizes = np.bincount(islands)
    sizes = sizes[sizes > 0]
    chances = _chances(scores[order], sizes.cumsum() - sizes, sizes, kept)
    reach = chances.cumsum() + rng.random(len(sizes)).repeat(sizes)
    hit = np.flatnonzero((np.floor(reach) > np.floor(reach - chances)) | (chances == 1))
    return order[hit], 1 / chances[hit]

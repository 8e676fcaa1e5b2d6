"""A proposal for the factors that the lattice can't follow, learned from a trial run.

A model's chance of a move depends on a whole hand, but a node of the lattice knows only one kind of card. So the factor
is approximated by a product over the kinds, the *guide*: a weight for each count of each kind, in each zone that the
factor reads. The weights are fitted so that both give those counts the same frequencies, as in expectation propagation.
A guide only steers the sampler, so a poor one costs precision and never truth.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from tablekit.knowledge.sampling.factor_graph import Array, KindCounts
from tablekit.knowledge.sampling.lattice import Layer

SWEEPS = 3
DOUBT = 2
"""As if so many more worlds had shown that each weight makes no difference."""
STEEPEST = 30


def fit(
    layer: Layer,
    tallies: Iterable[KindCounts],
    nodes: Array,
    weights: Array,
    factors: Array,
    picks: Array | None = None,
) -> tuple[Array, Array]:
    """For each node, its guide, and its guide if the next card is of its kind.

    The worlds have a node for each kind, a weight without the factor, and the factor. `picks` are their next cards.
    """
    guide = np.ones(len(layer.kind))
    picking = np.ones(len(nodes))
    target = weights * factors
    if not target.any():
        return guide, picking[layer.kind]
    target = target / target.sum()
    fitted = weights / weights.sum()
    doubt = DOUBT * max((target**2).sum(), (fitted**2).sum())
    traits: list[tuple[Array, Array, Array, Array]] = []
    for column in sorted({layer.columns[form] for tally in tallies for form in tally.forms}):
        counts = layer.counts[column] - layer.counts[column].min()
        values = counts.take(nodes)
        size = int(counts.max()) + 1
        for kind in np.flatnonzero(np.ptp(values, axis=1)):
            traits.append((values[kind].astype(np.intp), np.ones(size), counts, layer.kind == kind))
    tables = [(values, weight) for values, weight, _, _ in traits] + ([] if picks is None else [(picks, picking)])
    goals = [np.bincount(values, target, len(weight)) for values, weight in tables]
    for _ in range(SWEEPS):
        for (values, weight), goal in zip(tables, goals, strict=True):
            without = np.bincount(values, fitted, len(weight)) / weight
            scale = 1 / without.sum()
            better = np.clip((goal + doubt) / (without * scale + doubt), 1 / STEEPEST, STEEPEST)
            fitted = fitted * (better * scale / weight)[values]
            weight[:] = better
    for _, weight, counts, mine in traits:
        guide[mine] *= weight[counts[mine]]
    return guide, picking[layer.kind]

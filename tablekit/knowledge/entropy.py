"""How many positions a seat can't tell apart, and their entropy. A position is where all the cards now lie."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from tablekit.knowledge.estimates import ISLANDS, STUDENT, Estimate
from tablekit.knowledge.sampling.lattice import salts
from tablekit.knowledge.sampling.particles import Growth, Particles, sample
from tablekit.knowledge.sampling.plan import Array
from tablekit.knowledge.sampling.posterior import Deduction

AIMS, KEPT = 96, 64
"""How many sampled positions get their own probability worked out, and with how many worlds each."""
ALL_MET = 0.005
"""With less weight than this on positions that one island alone met, the sample gives the entropy directly."""


class Uncertainty(NamedTuple):
    positions: Estimate
    entropy: Estimate


def uncertainty(deduction: Deduction) -> Uncertainty:
    parts = [_of_component(deduction.particles(c), deduction.rng(n, 2)) for n, c in enumerate(deduction.components)]
    counts, bits = [part.positions for part in parts], [part.entropy for part in parts]
    if all(count.exact for count in counts):
        return Uncertainty(Estimate(prod(counts)), Estimate(sum(bits)))
    return Uncertainty(
        Estimate(prod(counts), prod(c.low for c in counts), prod(c.high for c in counts)),
        Estimate(sum(bits), sum(b.low for b in bits), sum(b.high for b in bits)),
    )


def entropy(odds: Array) -> float:
    return float(abs((odds * np.log2(odds)).sum()))


def _of_component(particles: Particles, rng: np.random.Generator) -> Uncertainty:
    marks = _marks(particles)
    keys = salts(len(particles.nodes)) @ marks.take(particles.nodes)
    _, first, position = np.unique(keys, return_index=True, return_inverse=True)
    odds = np.bincount(position, particles.weights / particles.weights.sum())
    if particles.exact:
        return Uncertainty(Estimate(len(odds)), Estimate(entropy(odds)))
    # Positions that only one island met stand in for all those that the others missed.
    lone = np.bincount(np.unique(position * ISLANDS + particles.islands) // ISLANDS) == 1
    rest, met = float(odds[lone].sum()), len(odds)

    def log_odds(weights: Array) -> Array:
        logs = _log_odds(particles, marks, first[rng.choice(met, AIMS, p=weights / weights.sum())], rng)
        return logs if len(logs) > 1 else np.log([odds.min(), odds.max()])

    if rest < ALL_MET:
        bits, error = entropy(odds), 0.1
    else:
        surprise = -log_odds(odds) / np.log(2)
        bits, error = surprise.mean(), 0.1 + STUDENT * surprise.std(ddof=1) / np.sqrt(len(surprise))
    positions = Estimate(met, met, met * 1.05 + 1)
    if rest:
        logs = log_odds(odds * lone)
        # The mean of 1/p has a long tail, so its interval is wide, and wider above.
        unmet, factor = rest * np.exp(-logs).mean(), np.exp(STUDENT * max(logs.var(), 0.7) / np.sqrt(len(logs)))
        count = max(met, met + unmet - lone.sum() / ISLANDS)
        positions = Estimate(
            count, max(met, count - unmet + unmet / factor**1.5), count + unmet * factor**3 - unmet + 1
        )
    return Uncertainty(positions, Estimate(bits, max(0, bits - error), bits + error))


def _marks(particles: Particles) -> Array:
    """For each last node, a number that depends only on its count in each zone."""
    last = particles.lattice.layers[-1]
    columns = sorted(
        {last.columns[form] for tally in particles.lattice.component.zones.values() for form in tally.forms}
    )
    return np.asarray(salts(len(columns) + 100)[100:] @ last.counts[columns])


def _log_odds(particles: Particles, marks: Array, aims: Array, rng: np.random.Generator) -> Array:
    """The probability of each of these positions: the evidence with it as the end, over the evidence."""
    lattice = particles.lattice
    ends = marks == marks[particles.nodes[:, aims]][lattice.layers[-1].kind].T
    aimed = sample(Growth(lattice, len(aims), aims=lattice.lookahead(ends.astype(float))), rng, KEPT)
    evidence = np.bincount(aimed.islands, aimed.weights)
    logs = np.log(evidence[evidence > 0] / (particles.weights.sum() / ISLANDS)) + aimed.scale - particles.scale
    return np.asarray(np.minimum(logs, 0))

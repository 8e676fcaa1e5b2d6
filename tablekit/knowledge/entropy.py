"""How many tables a seat can't tell apart, and their entropy. A table is where all the cards now lie.

Independent components multiply the count and add to the entropy. Where a component's worlds are listed, both are
exact. Where they are sampled, most tables are never met, so the probability of a few that were met is worked out by a
further run that is aimed at each. The mean of -log p is then the entropy, and the mean of 1/p the count.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from tablekit.knowledge.estimates import ISLANDS, STUDENT, Estimate
from tablekit.knowledge.sampling.factor_graph import Array
from tablekit.knowledge.sampling.lattice import hash_weights
from tablekit.knowledge.sampling.particles import ParticleFilter, Particles, sample
from tablekit.knowledge.sampling.posterior import UniformPosterior

FEWEST_AIMS = 24
MOST_AIMS = 96
"""How many sampled tables get their own probability worked out: one for every so many samples, within these."""
SAMPLES_AN_AIM = 16
KEPT = 64
"""The particles that are aimed at each."""
ALL_MET = 0.005
"""With less weight than this on tables that one island alone met, the sample gives the entropy directly."""
BIAS = 0.1
"""Bits that widen every sampled entropy's interval, since the logarithm of an estimate is a little off."""


def table_count(posterior: UniformPosterior) -> Estimate:
    """How many different tables the posterior allows."""
    counts = [tables.count() for tables in _by_component(posterior)]
    if all(count.exact for count in counts):
        return Estimate(prod(counts))
    return Estimate(prod(counts), prod(count.low for count in counts), prod(count.high for count in counts))


def table_entropy(posterior: UniformPosterior) -> Estimate:
    """Their entropy, in bits."""
    parts = [tables.entropy() for tables in _by_component(posterior)]
    if all(bits.exact for bits in parts):
        return Estimate(sum(parts))
    return Estimate(sum(parts), sum(bits.low for bits in parts), sum(bits.high for bits in parts))


def entropy(odds: Array) -> float:
    return float(abs((odds * np.log2(odds)).sum()))


def _by_component(posterior: UniformPosterior) -> Iterator[Tables]:
    aims = min(max(posterior.samples // SAMPLES_AN_AIM, FEWEST_AIMS), MOST_AIMS)
    for number, component in enumerate(posterior.components):
        yield Tables(posterior.particles(component), aims, posterior.rng(number, 2))


class Tables:
    """The different tables among one component's particles."""

    def __init__(self, particles: Particles, aims: int, rng: np.random.Generator) -> None:
        self.particles = particles
        self.aims = aims
        self.rng = rng
        self.marks = _marks(particles)
        keys = hash_weights(len(particles.nodes)) @ self.marks.take(particles.nodes)
        _, self.first, table = np.unique(keys, return_index=True, return_inverse=True)
        self.odds = np.bincount(table, particles.weights / particles.weights.sum())
        self.lone = np.bincount(np.unique(table * ISLANDS + particles.islands) // ISLANDS) == 1
        """Tables that only one island met. They stand in for all those that the others missed."""

    def entropy(self) -> Estimate:
        if self.particles.exact:
            return Estimate(entropy(self.odds))
        if self.odds[self.lone].sum() < ALL_MET:
            bits = entropy(self.odds)
            error = BIAS
        else:
            surprise = -self._log_odds(self.odds) / np.log(2)
            bits = surprise.mean()
            error = BIAS + STUDENT * surprise.std(ddof=1) / np.sqrt(len(surprise))
        return Estimate(bits, max(0, bits - error), bits + error)

    def count(self) -> Estimate:
        met = len(self.odds)
        if self.particles.exact:
            return Estimate(met)
        if not self.lone.any():
            return Estimate(met, met, met * 1.05 + 1)
        logs = self._log_odds(self.odds * self.lone)
        unmet = self.odds[self.lone].sum() * np.exp(-logs).mean()
        count = max(met, met + unmet - self.lone.sum() / ISLANDS)
        # The mean of 1/p has a long tail, so its interval is wide, and wider above.
        factor = np.exp(STUDENT * max(logs.var(), 0.7) / np.sqrt(len(logs)))
        return Estimate(count, max(met, count - unmet + unmet / factor**1.5), count + unmet * factor**3 - unmet + 1)

    def _log_odds(self, weights: Array) -> Array:
        """The log probability of some tables drawn by these weights: the evidence with each as the end, over all."""
        particles = self.particles
        lattice = particles.lattice
        drawn = self.first[self.rng.choice(len(weights), self.aims, p=weights / weights.sum())]
        ends = self.marks == self.marks[particles.nodes[:, drawn]][lattice.layers[-1].kind].T
        aimed = sample(ParticleFilter(lattice, self.aims, aims=lattice.lookahead(ends.astype(float))), self.rng, KEPT)
        evidence = np.bincount(aimed.islands, aimed.weights)
        logs = np.log(evidence[evidence > 0] / (particles.weights.sum() / ISLANDS)) + aimed.scale - particles.scale
        return np.asarray(np.minimum(logs, 0) if len(logs) > 1 else np.log([self.odds.min(), self.odds.max()]))


def _marks(particles: Particles) -> Array:
    """For each last node, a number that depends only on its count in each zone."""
    last = particles.lattice.layers[-1]
    zones = particles.lattice.component.zones.values()
    columns = sorted({last.columns[form] for tally in zones for form in tally.forms})
    return np.asarray(hash_weights(len(columns) + 100)[100:] @ last.counts[columns])

"""How one component gets its particles: every world if they are few, and otherwise a sample that is good enough.

All the budgets here count worlds and never seconds, so that a belief depends only on its view, options and seed.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tablekit.core.errors import OutOfReach
from tablekit.knowledge.estimates import ISLANDS
from tablekit.knowledge.sampling.lattice import Lattice
from tablekit.knowledge.sampling.particles import ParticleFilter, Particles, listing, sample

SAMPLES = 12_800
MOST_SAMPLES = 200_000
"""All the samples are in memory at once."""
MOST_LISTED = 1_500_000
"""Worlds that an exact belief may hold at once."""
LISTING_WORK = 200
"""Before it samples, a belief lists up to this many times its samples in worlds, summed over its unseen cards."""
FEW_DISTINCT = 1 / 4
SECOND_LISTING = 40
"""If under `FEW_DISTINCT` of a sample's worlds differ, a second listing may hold this many times its samples."""
LEAST_EFFECTIVE_SHARE = 1 / 16
"""A sample whose effective size is less than this share of its size gets more runs."""
MORE_RUNS = 2


class Impossible(ValueError):
    """No world fits what was seen."""


@dataclass
class Sampler:
    """With `histories`, worlds that end alike are kept apart, so that each can be played back through the rules."""

    lattice: Lattice
    method: str
    samples: int
    rng: np.random.Generator
    histories: bool

    def particles(self, is_impossible: Callable[[], bool]) -> Particles:
        """`is_impossible` looks for a proof that there is no world. It is slow, and is asked only if none is met."""
        if self.method == "exact" and not self.histories:
            return _not_empty(listing(ParticleFilter(self.lattice, 1), MOST_LISTED))
        times = 1 if self.histories else max(1, LISTING_WORK // max(len(self.lattice.edges), 16))
        if listed := self._listed(times * self.samples):
            return listed

        kept = max(4, self.samples // ISLANDS)
        while not (particles := self._sampled(kept)):
            if is_impossible():
                raise Impossible
            kept *= 4
            if kept * ISLANDS > MOST_LISTED:
                raise OutOfReach("what was seen is possible, but too unlikely for any sample to meet it")
        return particles if self.histories else self._improved(particles, kept)

    def _improved(self, particles: Particles, kept: int) -> Particles:
        # Where the islands keep meeting the same worlds there are few, and listing them is worth a harder try.
        if particles.distinct < FEW_DISTINCT * self.samples and (listed := self._listed(SECOND_LISTING * self.samples)):
            return listed
        for _ in range(MORE_RUNS):
            if particles.effective_size < LEAST_EFFECTIVE_SHARE * self.samples and (more := self._sampled(2 * kept)):
                particles = particles.joined(more)
        return particles

    def _sampled(self, kept: int) -> Particles | None:
        """None if every world died on the way."""
        particles = sample(ParticleFilter(self.lattice, ISLANDS, self.histories), self.rng, kept)
        return particles if len(particles.weights) else None

    def _listed(self, limit: int) -> Particles | None:
        """None if there are more worlds than this."""
        if self.method == "sample":
            return None
        try:
            run = ParticleFilter(self.lattice, 1, self.histories)
            return _not_empty(listing(run, min(limit, MOST_LISTED), LISTING_WORK * self.samples))
        except OutOfReach:
            return None


def _not_empty(particles: Particles) -> Particles:
    if not len(particles.weights):
        raise Impossible
    return particles

"""The posterior over where the cards lie, under a model of play.

It differs from the uniform posterior in one factor: each move has the model's chance, where even play has one over the
number of legal moves. A short trial run first fits a proposal to those chances, so that the look-ahead steers by the
model too.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from math import prod

import numpy as np

from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import Policy
from tablekit.knowledge.estimates import ISLANDS
from tablekit.knowledge.policy.hand_views import PastNeeded, public_steps
from tablekit.knowledge.policy.memories import Memories
from tablekit.knowledge.policy.model_of_play import Unexplained
from tablekit.knowledge.policy.move_odds import MoveOdds
from tablekit.knowledge.policy.particles import REMEMBERING, ModelledPlay, PolicyFilter, Purpose
from tablekit.knowledge.sampling.factor_graph import Array, Component, FactorGraph
from tablekit.knowledge.sampling.likelihood import total, truths
from tablekit.knowledge.sampling.particles import Particles, TooMany, listing, sample
from tablekit.knowledge.sampling.posterior import UniformPosterior
from tablekit.knowledge.sampling.sampler import (
    LEAST_EFFECTIVE_SHARE,
    LISTING_WORK,
    MOST_LISTED,
    SECOND_LISTING,
    Impossible,
)

TRIAL = 1 / 8
FIRST_RUN = 1 / 2
"""As shares of the samples."""
QUESTIONS = 3
"""A belief puts about this many times its samples in questions to a policy that has to be asked."""


def policy_posterior(view: TableView, even: UniformPosterior, policies: Mapping[int, Policy]) -> PolicyPosterior:
    """The posterior that asks these seats' policies in the quickest way that is right for them."""
    with suppress(PastNeeded):
        return PolicyPosterior(view, even, policies, memory=False)
    return PolicyPosterior(view, even, policies, memory=True)


class PolicyPosterior(UniformPosterior):
    """For probabilities only: what is known comes from `even`, which assumes nothing."""

    def __init__(self, view: TableView, even: UniformPosterior, policies: Mapping[int, Policy], memory: bool) -> None:
        super().__init__(
            even.observed, even.method, even.seed, even.samples, FactorGraph(even.observed, policies, memory)
        )
        self.even = even
        self.policies = policies
        self._remembering = partial(PolicyPosterior, view, even, policies, memory=True)
        (self.whole,) = self.components = self.graph.components
        public = list(public_steps(view))
        self.play = ModelledPlay(
            view, self.graph, self.lattice(self.whole), {}, Memories(self.graph, public) if memory else None
        )
        for turn in self.graph.turns:
            step = turn.choice.step
            seat = turn.choice.menu.turn
            mover = MoveOdds(view, turn, self.observed.templates[step], public[step], policies.get(seat))
            self.play.movers.setdefault(turn.time, []).append(mover)
        self.particles(self.whole)

    def knows(self, fact: Fact) -> bool | None:
        return self.even.knows(fact)

    def histories(self, fact: Fact) -> tuple[Array, Array, Array | None, dict[int, Array]]:
        """Each history's truth of the fact, weight and island, and by step even play's odds over the model's."""
        particles, ratios = self._with_ratios
        counts = cache(partial(self._held, particles))
        weights = particles.weights
        true = truths(fact, lambda atom: total(atom.terms, counts, self.graph.kinds) >= atom.least)
        return np.broadcast_to(true, len(weights)), weights, None if particles.exact else particles.islands, ratios

    def _held(self, particles: Particles, zone: str) -> Array:
        held = np.zeros((len(self.graph.kinds), len(particles.weights)), np.int16)
        for place in self._places(zone):
            tally = self.graph.zones[place]
            if tally.forms:
                held[particles.lattice.rows] += particles.counts(tally)
            else:
                held += tally.known[:, None]
        return held

    @cached_property
    def _with_ratios(self) -> tuple[Particles, dict[int, Array]]:
        particles, run = self._run("ratios")
        return particles, run.ratios

    def _infer(self, component: Component, histories: bool) -> Particles:
        return self._run("histories" if histories else "cards")[0]

    def _run(self, purpose: Purpose) -> tuple[Particles, PolicyFilter]:
        try:
            return self._list_or_sample(purpose)
        except PastNeeded:
            if purpose == "cards":
                raise
        return self._remembering()._run(purpose)  # it reads its past only with a hand that the first run didn't meet

    def _list_or_sample(self, purpose: Purpose) -> tuple[Particles, PolicyFilter]:
        insists = self.method == "exact" and purpose == "cards"
        try:
            if insists or self._may_list(purpose):
                run = PolicyFilter(self.play, 1, purpose)
                if not len((particles := listing(run, MOST_LISTED)).weights):
                    raise Unexplained(*self.play.failure) if self.play.failure[0] else Impossible
                return particles, run
        except TooMany:
            if insists:
                raise
        tried, questions = self._trial
        affordable = max(4, tried * QUESTIONS * self.samples // max(questions, 1))
        kept = min(affordable, max(4, int(self.samples * FIRST_RUN) // ISLANDS))
        for attempt in range(2):
            rng = self.rng(3, attempt)
            run = PolicyFilter(self.play, ISLANDS, purpose, rng)
            particles = sample(run, rng, kept * 4**attempt)
            if not len(particles.weights):
                continue
            may_run_again = not run.histories and 2 * kept <= affordable
            if may_run_again and particles.effective_size < LEAST_EFFECTIVE_SHARE * kept * ISLANDS:
                particles = particles.joined(sample(PolicyFilter(self.play, ISLANDS, purpose), rng, 2 * kept))
            return particles, run
        raise OutOfReach(
            f"no sampled history fits the policy beyond step {self.play.failure[0]}. That is no proof that none does: "
            "give every legal move some chance (for a bot, pass its .policy), or ask for more samples"
        )

    def _may_list(self, purpose: Purpose) -> bool:
        """Are the worlds few enough, and the questions to the policy? A run that asks none finds out."""
        even = self.even
        most = min(SECOND_LISTING * self.samples, MOST_LISTED)
        if not even.exact or prod(len(even.particles(each).weights) for each in even.components) > most / 3:
            return False
        run = PolicyFilter(self.play, 1, "count")
        if purpose != "cards":
            run.histories = True
            run.ignored = ()
        listing(run, most, LISTING_WORK * self.samples)
        # Where the mover's views are few, even a small sample meets most of them.
        return run.questions <= 2 * QUESTIONS * self.samples or run.questions <= 3 * self._trial[1]

    @cached_property
    def _trial(self) -> tuple[int, int]:
        """Fit the proposal, and return how many worlds on each island that took, and how many questions."""
        kept = max(4, int(self.samples * TRIAL / (REMEMBERING if self.play.memories else 1)) // ISLANDS)
        run = PolicyFilter(self.play, ISLANDS, "trial", rng := self.rng(4))
        sample(run, rng, kept)
        run.steer()
        return kept, run.questions

"""A hash, for each world, of all that one seat has seen in private.

Worlds with the same hash give that seat the same view, so a policy that reads the past is asked once for all of them.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from tablekit.core.observer.constraints import BALLOTS, CardSum, PrivateObservation
from tablekit.knowledge.policy.hand_views import PublicTable
from tablekit.knowledge.sampling.factor_graph import Array, FactorGraph
from tablekit.knowledge.sampling.lattice import hash_weights
from tablekit.knowledge.sampling.likelihood import total, truths
from tablekit.knowledge.sampling.worlds import held_in

MULTIPLIER = np.int64(0x2545F4914F6CDD1D)


class Memories:
    """Two worlds with one view may get different hashes, which only costs one more question to the policy."""

    def __init__(self, graph: FactorGraph, public: Sequence[PublicTable]) -> None:
        self.graph = graph
        observed = graph.observed
        self._private_observations: list[PrivateObservation] = list(observed.private_observations)
        before = [step.sights for step in public]
        for number, (seats, cards) in enumerate(observed.sights):
            self._private_observations.append(PrivateObservation(seats, bisect_right(before, number) - 1, {"": cards}))
        self._answers: dict[int, set[int | None]] = {}
        for choice in observed.choices:
            menu = public[choice.step].question
            if not (choice.picked and observed.sort("", choice.picked) == BALLOTS):
                secrets = [offer for offer in menu.offers if offer.secret]
                self._answers[choice.step] = seats = {s for o in secrets for s in menu.audience(o, observed.layout)}
                self._private_observations.append(PrivateObservation(seats, choice.step, {"": choice.picked}))
                if secrets and choice.menu is not menu:  # who sees a move that several offers allow hangs on the cards
                    self._private_observations.append(
                        PrivateObservation(seats, choice.step, {**choice.zones, "": choice.picked})
                    )

    def after(self, memory: Array, seat: int, steps: range, kinds: Array, answers: Mapping[int, Array]) -> Array:
        """A seat's numbers after these further steps. `kinds` has each unseen card's, by world."""
        for observation in self._private_observations:
            if observation.step in steps and seat in observation.seats:
                for learnt in self._learnt(observation, kinds):
                    memory = _hashed(memory, learnt)
        for step, moves in answers.items():
            if step in steps and seat in self._answers[step]:
                names = [
                    offer.phrase
                    for choice in self.graph.observed.choices
                    if choice.step == step
                    for offer in choice.offers
                ]
                memory = _hashed(memory, np.array([names.index(move) if move in names else -1 for move in moves]))
        return memory

    def _learnt(self, observation: PrivateObservation, kinds: Array) -> Iterator[Array]:
        graph = self.graph
        fact = observation.fact
        held = cache(partial(self._held, kinds))
        if fact is not None:
            yield truths(
                fact,
                lambda atom: total(atom.terms, lambda zone: held(observation.zones[zone]).T, graph.kinds) >= atom.least,
            )
            return
        for zone, cards in observation.zones.items():
            for some in graph.observed.places(zone, cards):
                if some and graph.tally(some, graph.observed.sort(zone, some)).forms:
                    yield held(some) @ hash_weights(len(graph.kinds))

    def _held(self, kinds: Array, cards: CardSum) -> Array:
        sort = self.graph.observed.sort("", cards) if cards else ""
        return held_in(self.graph.tally(cards, sort), kinds)


def _hashed(memory: Array, learnt: Array) -> Array:
    mixed = (memory + learnt) * MULTIPLIER
    return np.asarray(mixed ^ ((mixed >> 29) & (2**35 - 1)))

"""All the histories that one view allows, with nothing assumed about how anyone plays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Literal

import numpy as np

from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach, RulesError
from tablekit.core.facts import Cards, Count, Fact
from tablekit.core.observer.constraints import Clue, Constraints, Limit, ObservedFact
from tablekit.core.protocol import State, View
from tablekit.knowledge.sampling import worlds
from tablekit.knowledge.sampling.particles import TooMany
from tablekit.knowledge.sampling.posterior import UniformPosterior, program
from tablekit.knowledge.sampling.worlds import HistoryBuilder, Worlds

LISTED_STEPS = 120_000
"""Unasked, histories are listed only while they have this many steps in all."""
MOST_HISTORIES = 200_000


class InformationSet:
    """The histories that look the same to one seat.

    For a game on the card table they come from the view's constraints, and `posterior` can sample them. Any other game
    is searched through the protocol, so it has no posterior and must be small.
    """

    def __init__(self, view: View, given: Fact | None, method: str, seed: int, samples: int) -> None:
        self.view = view
        self.given = given
        self.posterior: UniformPosterior | None = None
        self._why_not = "only a game on the card table can be sampled"
        self._listings: dict[int, Worlds | OutOfReach] = {}
        if observed := self._observed():
            self.posterior = UniformPosterior(observed, method, seed, samples)
        steps = len(view.steps) if isinstance(view, TableView) else 0
        self.limit = MOST_HISTORIES if method == "exact" or not self.posterior else LISTED_STEPS // max(steps, 6)

    def _observed(self) -> Constraints | None:
        if not isinstance(self.view, TableView):
            return None
        try:
            observed = self.view.constraints()
        except RulesError as error:
            self._why_not = str(error)
            return None
        if not observed.whole:
            self._why_not = "rules that act on knowledge which the cards don't settle can't be sampled"
            return None
        if self.given is not None:
            observed.clues.append(Clue(0, f"Suppose that {self.given}."))
            observed.tests.append(
                ObservedFact(self.given, observed.snapshot(self.given.zones), len(observed.clues) - 1)
            )
        return observed

    def listed(self, limit: int | None = None) -> Worlds:
        limit = self.limit if limit is None else limit
        if limit not in self._listings:
            try:
                self._listings[limit] = self._list(limit)
            except OutOfReach as error:
                self._listings[limit] = (
                    TooMany(*error.args) if self.posterior else OutOfReach(f"{error}, and {self._why_not}")
                )
        if isinstance(found := self._listings[limit], OutOfReach):
            raise type(found)(*found.args)
        return found

    def _list(self, limit: int) -> Worlds:
        if self.posterior and isinstance(self.view, TableView):
            return worlds.listed(self.view, self.posterior, limit)
        found = worlds.searched(self.view, limit)
        return found if self.given is None else found.times([self.given.test(state.cards) for state in found.states])

    @property
    def all(self) -> Worlds | None:
        """Every history, if there are few enough."""
        try:
            return self.listed()
        except OutOfReach:
            return None

    def sampled(self, n: int, batch: int = 0, by_island: bool = True) -> Worlds:
        if self.posterior and isinstance(self.view, TableView):
            return worlds.sampled(self.view, self.posterior, n, batch, by_island)
        return self.listed()

    def knows(self, fact: Fact) -> bool | None:
        """Is a fact about the cards true in every history? None if that is undecided."""
        if self.posterior:
            return self.posterior.knows(fact)
        return all(fact.test(state.cards) for state in self.listed().states)

    def tabulate(self, counts: Sequence[Count]) -> tuple[dict[tuple[int, ...], float], bool]:
        """The values that these counts take together, with their weights, and whether there can be no others."""
        if self.posterior:
            return self.posterior.tabulate(counts)
        listed = self.listed()
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        for state, weight in zip(listed.states, listed.weights, strict=True):
            weights[_counted(counts, state.cards)] += weight
        return weights, True

    def counts_where(self, fact: Fact, counts: Sequence[Count]) -> tuple[int, ...] | Literal["impossible", "undecided"]:
        """The values of these counts in some world where a fact about the cards is true, however unlikely."""
        assert self.posterior
        found = self.posterior.program.solve(fact)
        if not isinstance(found, str):  # the quick search works out only the cards that the fact bears on
            found = self.posterior.program.solve(fact, whole=True)
        return found if isinstance(found, str) else _counted(counts, partial(self.posterior.cards, found))

    def replay(self, bundles: Sequence[tuple[str, ...]]) -> State:
        assert self.posterior
        assert isinstance(self.view, TableView)
        return HistoryBuilder(self.view, self.posterior.observed).states(dict(enumerate(bundles)))[0][0]

    def sees(self, seat: int | None, zones: Sequence[str]) -> bool:
        """Does the seat know these zones' cards in every history, because it saw each card that makes them up?"""
        if not self.posterior:
            return False
        observed = self.posterior.observed
        seen = [cards for seats, cards in observed.sights if seat in seats]
        seen += [((n, 1),) for n in self._public]
        sums = np.zeros((len(seen) + len(zones), len(observed.bundles)))
        for row, cards in zip(sums, [*seen, *map(observed.now, zones)], strict=True):
            for bundle, sign in cards:
                row[bundle] += sign
        return bool(np.linalg.matrix_rank(sums) == np.linalg.matrix_rank(sums[: len(seen)]))

    def shares(self, seats: Collection[int | None], fact: Fact) -> bool:
        """Is a fact about the cards forced by what this seat and all of these saw together?"""
        if not self.posterior:
            return False
        observed = self.posterior.observed
        graph = self.posterior.graph
        common = set.intersection(
            *({cards for who, cards in observed.sights if seat in who and cards} for seat in seats)
        )
        limits = [limit._replace(clue=None) for limit in observed.limits if limit.cards in common]
        for cards in sorted(common):
            if not (tally := graph.tally(cards, observed.bundles[cards[0][0]].sort)).forms:
                held = dict(zip(graph.kinds, tally.known.tolist(), strict=True))
                limits.append(Limit(cards, held, held, None))
        clues = [clue for clue, audience in observed.audiences.items() if all(seat in audience for seat in seats)]
        return program(replace(observed, limits=observed.limits + limits)).solve(~fact, clues) == "impossible"

    @cached_property
    def _public(self) -> list[int]:
        assert self.posterior
        assert self.view.seat is None, "only a spectator's cards are known to every seat"
        return [n for n, bundle in enumerate(self.posterior.observed.bundles) if bundle.cards is not None]


def _counted(counts: Sequence[Count], cards: Cards) -> tuple[int, ...]:
    return tuple(sum(weight * list(cards(zone)).count(card) for zone, card, weight in count.terms) for count in counts)


@lru_cache(48)
def shared(game_id: int, view: View, given: Fact | None, method: str, seed: int, samples: int) -> InformationSet:
    """The information set of a view, remembered so that later beliefs reuse its particles.

    The game's id is part of the key: in a notebook, a game made again may have other rules and yet compare equal.
    """
    return InformationSet(view, given, method, seed, samples)

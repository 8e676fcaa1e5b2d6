"""Whole histories that a view allows: all of them, or a sample.

A particle says only which cards moved. Playing those back through the rules gives a real state, which any seat can be
given a view of. Nested knowledge and the search bot need that.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from random import Random

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableView
from tablekit.core.observer.constraints import Constraints, MoveTemplate
from tablekit.core.policies import odds
from tablekit.core.protocol import CHANCE, Policy, State, View
from tablekit.core.table.layout import HIDDEN
from tablekit.knowledge.estimates import ISLANDS, Estimate, share
from tablekit.knowledge.sampling.factor_graph import Array, FactorGraph, KindCounts, SignedSum
from tablekit.knowledge.sampling.particles import ParticleFilter, Particles, TooMany, listing
from tablekit.knowledge.sampling.posterior import UniformPosterior
from tablekit.knowledge.sampling.sampler import Impossible

Bundles = Mapping[int, tuple[str, ...]]
SLACK = 10
"""Half-dealt hands outnumber the deals that they lead to."""


@dataclass
class Worlds:
    """Weighted histories. A sample has `islands`; without them, these are all that there are."""

    states: list[State]
    weights: Array
    islands: Array | None = None

    def share(self, truths: Sequence[bool | None]) -> Estimate:
        """The weight of the true ones. The undecided ones widen the interval."""
        low = self._share(np.array([truth is True for truth in truths]))
        if None not in truths:
            return low
        high = self._share(np.array([truth is not False for truth in truths]))
        return Estimate((low + high) / 2, low.low, high.high)

    def _share(self, hits: Array) -> Estimate:
        if self.islands is None:
            return Estimate(self.weights[hits].sum() / self.weights.sum())
        met, totals = (np.bincount(self.islands, weights, ISLANDS) for weights in (self.weights * hits, self.weights))
        return share(met, totals, self.effective_size)

    @property
    def effective_size(self) -> float:
        """The size of an evenly weighted sample that would be as good."""
        return float(self.weights.sum() ** 2 / (self.weights**2).sum()) if self.states else 0

    def times(self, factors: Sequence[float]) -> Worlds:
        weights = self.weights * np.array(factors, float)
        kept = np.flatnonzero(weights)
        islands = None if self.islands is None else self.islands[kept]
        return Worlds([self.states[n] for n in kept], weights[kept], islands)

    def plus(self, other: Worlds) -> Worlds:
        assert self.islands is not None
        assert other.islands is not None
        weights = np.concatenate([self.weights, other.weights])
        islands = np.concatenate([self.islands, other.islands])
        return Worlds(self.states + other.states, weights, islands)

    def thinned(self, size: int, rng: np.random.Generator) -> Worlds:
        """A fair part of a sample, with about so many histories."""
        chances = np.minimum(1, size * self.weights / self.weights.sum())
        return self.times(((rng.random(len(chances)) < chances) / chances).tolist())

    def draw(self, n: int, rng: np.random.Generator) -> list[State]:
        return [self.states[n] for n in rng.choice(len(self.states), n, p=self.weights / self.weights.sum())]


class HistoryBuilder:
    """Plays a view's steps through the rules, with its unseen cards filled in."""

    def __init__(self, view: TableView, observed: Constraints, policies: Mapping[int, Policy] = {}) -> None:
        self.view = view
        self.observed = observed
        self.policies = policies
        self.start: State = view.game.start()
        self._next: dict[tuple[int, str], State] = {}

    def states(
        self, bundles: Bundles, rng: Random | None = None, given: Mapping[int, str] = {}
    ) -> list[tuple[State, float]]:
        """The states that these cards lead to, each with its share of their weight.

        A choice made in secret moves no card, so the cards leave it open. Unless it is `given`, `rng` picks one, or
        with no `rng` there is a state for each.
        """
        states = [(self.start, 1.0)]
        for step, template in enumerate(self.observed.templates):
            if (move := given.get(step) or written(template, bundles)) != HIDDEN:
                states = [(self.after(state, move), part) for state, part in states]
            elif rng:
                states = [(self._answer(states[0][0], rng), 1.0)]
            else:
                answers = [(self._answers(state), part) for state, part in states]
                states = [(state, part / len(some)) for some, part in answers for state in some]
        return states

    def onward(self, state: State, steps: range, bundles: Bundles, answers: Mapping[int, str]) -> State:
        """The state after these further steps, with their secret answers given."""
        for step in steps:
            state = self.after(state, answers.get(step) or written(self.observed.templates[step], bundles))
        return state

    def after(self, state: State, move: str) -> State:
        if (id(state), move) not in self._next:
            self._next[id(state), move] = state.after(move)
        return self._next[id(state), move]

    def _answer(self, state: State, rng: Random) -> State:
        some = self._answers(state)
        if state.turn is None or state.turn not in self.policies or len(some) == 1:
            return rng.choice(some)
        chances = odds(self.policies[state.turn], state.view(state.turn))
        return rng.choices(some, [chances[new.history[-1]] for new in some])[0]

    def _answers(self, state: State) -> list[State]:
        following = [self.after(state, move) for move in state.moves()]
        return [new for new in following if new.view(self.view.seat).key[-1].move == HIDDEN]  # type: ignore[index]


def written(template: MoveTemplate, bundles: Bundles) -> str:
    return template.write([bundles[bundle] for bundle in template.bundles]) if template.write else template.move


def listed(view: TableView, posterior: UniformPosterior, limit: int) -> Worlds:
    """Every history of a view, from its constraints."""
    drawn = [
        listing(ParticleFilter(posterior.lattice(each), 1, True), limit * SLACK) for each in posterior.graph.components
    ]
    if not 0 < (count := prod(len(particles.weights) for particles in drawn)) <= limit:
        raise _too_many(limit) if count else Impossible
    picks = np.array(list(product(*(range(len(particles.weights)) for particles in drawn))), int).T
    weights = np.ones(count)
    for particles, picked in zip(drawn, picks, strict=True):
        weights *= particles.weights[picked]
    builder = HistoryBuilder(view, posterior.observed)
    found = defaultdict[State, float](float)
    for bundles, weight in zip(
        tracked(_bundles(posterior.graph, drawn, picks, count), "histories", count), weights, strict=True
    ):
        for state, part in builder.states(bundles):
            found[state] += weight * part
        if len(found) > limit:
            raise _too_many(limit)
    return Worlds(list(found), np.array(list(found.values())))


def sampled(view: TableView, posterior: UniformPosterior, n: int, batch: int, by_island: bool = True) -> Worlds:
    """So many histories: as many from each island, with its weight, or else all of equal weight."""
    rng = posterior.rng(batch, n, 0)
    drawn = [posterior.particles(each, True) for each in posterior.graph.components]
    islands = np.arange(n) % ISLANDS
    weights = np.ones(n)
    picks = []
    for particles in drawn:
        shares = particles.weights / particles.weights.sum()
        picks.append(rng.choice(len(shares), n, p=shares))
        for island in range(ISLANDS if by_island and not particles.exact else 0):
            mine = islands == island
            own = shares * (particles.islands == island)
            weights[mine] *= own.sum()
            if own.any():
                picks[-1][mine] = rng.choice(len(own), mine.sum(), p=own / own.sum())
    builder = HistoryBuilder(view, posterior.observed, posterior.policies)
    chance = Random(int(rng.integers(2**62)))
    states = []
    chosen = drawn[0].answers if drawn else {}
    for world, bundles in enumerate(tracked(_bundles(posterior.graph, drawn, picks, n), "worlds", n)):
        answers = {step: moves[picks[0][world]] for step, moves in chosen.items()}
        states.append(builder.states(bundles, chance, answers)[0][0])
    return Worlds(states, weights, islands)


def _bundles(graph: FactorGraph, drawn: list[Particles], picks: Sequence[Array] | Array, n: int) -> Iterator[Bundles]:
    kinds = np.zeros((len(graph.unseen_cards), n), int)
    for particles, picked in zip(drawn, picks, strict=True):
        kinds[list(particles.lattice.component.unseen_cards)] = particles.lattice.rows[particles.cards[:, picked]]
    return bundles_in(graph, kinds, graph.observed.templates)


def bundles_in(graph: FactorGraph, kinds: Array, templates: Sequence[MoveTemplate]) -> Iterator[Bundles]:
    """For each world, the cards of each bundle that these steps name. `kinds` has each unseen card's, by world."""
    bundles = [bundle for template in templates for bundle in template.bundles]
    cards = {bundle: named(held_in(graph.bundles[bundle], kinds), list(graph.kinds)) for bundle in bundles}
    return ({bundle: hands[world] for bundle, hands in cards.items()} for world in range(kinds.shape[1]))


def held_in(tally: KindCounts, kinds: Array) -> Array:
    """A tally as an array of worlds by kinds."""
    worlds = np.arange(kinds.shape[1])

    def counts(form: SignedSum) -> Array:
        held = np.zeros((len(worlds), len(tally.known)), int)
        for unknown, sign in form:
            held[worlds, kinds[unknown]] += sign
        return held

    return np.asarray(counts(tally.form) + tally.known + sum(counts(role) @ kit.T for role, kit in tally.kits))


def named(held: Array, names: Sequence[str]) -> list[tuple[str, ...]]:
    """Hands of one size as sorted cards, from an array of worlds by kinds."""
    order = np.argsort(names)
    cards = np.repeat(np.tile(np.array(names, object)[order], len(held)), held[:, order].ravel())
    return list(map(tuple, cards.reshape(len(held), -1).tolist()))


def searched(view: View, limit: int) -> Worlds:
    """Every history of a view, through the protocol alone. One may lead to another by unnoticed moves."""
    found = []
    stack = [(view.game.start(), 1.0)]
    work = 0
    while stack:
        state, weight = stack.pop()
        if state.turn == view.turn and state.view(view.seat) == view:
            found.append((state, weight))
        if state.turn is not None:
            moves = state.chances() if state.turn == CHANCE else ((m, 1 / len(state.moves())) for m in state.moves())
            for move, p in moves:
                if (work := work + 1) > limit * SLACK or len(found) > limit:
                    raise _too_many(limit)
                if view.may_follow(following := state.after(move)):
                    stack.append((following, weight * float(p)))
    if not found:
        raise Impossible
    return Worlds([state for state, _ in found[::-1]], np.array([weight for _, weight in found[::-1]]))


def _too_many(limit: int) -> TooMany:
    return TooMany(f"this view allows too many histories to list (the limit is {limit:,})")

"""The particle filter under a model of play.

When a world has all the cards that a mover saw, its weight is multiplied by the chance that the model gives the move
that was made. Worlds that look alike to the mover share one question to the model.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np

from tablekit.core.cardgame import TableView
from tablekit.core.protocol import View
from tablekit.core.table.layout import HIDDEN
from tablekit.knowledge.policy import proposal
from tablekit.knowledge.policy.memories import Memories
from tablekit.knowledge.policy.move_odds import MoveOdds
from tablekit.knowledge.sampling.factor_graph import Array, EvenChoice, FactorGraph, KindCounts
from tablekit.knowledge.sampling.lattice import Lattice, hash_weights
from tablekit.knowledge.sampling.likelihood import likelihood
from tablekit.knowledge.sampling.particles import NEVER, ParticleFilter, Particles, TooMany, log
from tablekit.knowledge.sampling.worlds import HistoryBuilder, bundles_in

REMEMBERING = 3
"""To play a history up to a view and ask about that costs as much as this many questions about a hand."""
COPIES = 16
"""A world draws each secret answer once, so where a policy remembers them, every world starts so many times over."""
FAINTEST = -345
"""The least log of a factor."""
Purpose = Literal["cards", "histories", "ratios", "trial", "count"]
"""What a run is for. A trial fits the proposal, and a count finds how many questions a listing would ask."""


@dataclass
class ModelledPlay:
    """A view's turns with their policies. With `memories`, those that need it get the views of real histories."""

    view: TableView
    graph: FactorGraph
    lattice: Lattice
    movers: dict[int, list[MoveOdds]]
    """By the time at which they are weighed."""
    memories: Memories | None
    failure: tuple[int, int] = 0, 0
    """The latest step to which the model gave no chance in some world, and who moved then."""


class PolicyFilter(ParticleFilter):
    """Worlds that are weighed by the model at each turn."""

    def __init__(
        self, play: ModelledPlay, islands: int, purpose: Purpose, rng: np.random.Generator | None = None
    ) -> None:
        secrets = play.memories and rng and any(template.move == HIDDEN for template in play.graph.observed.templates)
        worlds = islands * COPIES if secrets else islands
        super().__init__(play.lattice, worlds, bool(play.memories) or purpose in ("histories", "ratios"))
        if secrets:
            self.islands = self.islands % islands
            self._paths = hash_weights(worlds).copy()
        self.play = play
        self.purpose = purpose
        self.rng = rng
        self.questions = 0
        self.ignored = () if purpose in ("histories", "ratios") else play.graph.unopened()
        self.answers: dict[int, Array] = {}
        self.ratios: dict[int, Array] = {}
        """By step, the chance of its move under even play over that under the model."""
        self._guides: dict[int, tuple[Array, Array]] = {}
        self._picking: dict[int, Array] = {}
        self._remembered: dict[int, tuple[int, Array]] = {}
        self._builder = HistoryBuilder(play.view, play.graph.observed)
        self._states = np.full(worlds, self._builder.start, object)
        self._played = np.zeros(worlds, int)

    def scores(self, time: int) -> Array:
        scores = super().scores(time)
        if time not in self.play.movers:
            return scores
        logs = self._logs(time)
        if self.purpose == "trial":
            self._learn(time, scores, logs)
        factors = np.broadcast_to(_exp(logs), scores.shape)
        self.factors = factors if self.factors is None else self.factors * factors
        return np.asarray(scores + logs)

    def advance(self, time: int, children: Array, boost: Array, islands: Array, apart: Array | int = 0) -> Array:
        worlds = len(self.weights)
        kept = super().advance(time, children, boost, islands, apart)
        if self.histories:
            self._keep(children[kept] % worlds)
            self.ratios |= {step: ratios.take(children[kept]) for step, ratios in self._picking.items()}
            self._picking.clear()
        return kept

    def particles(self, exact: bool) -> Particles:
        time = len(self.lattice.edges)
        last = np.ones(len(self.weights))
        if time in self.play.movers and len(self.weights):
            logs = self._logs(time)
            if self.purpose == "trial":
                self._learn(time, np.log(self.weights)[None], logs)
            last = _exp(logs[0])
        fit = np.flatnonzero(last)
        cards = self.cards()
        self._keep(fit)
        weights = (self.weights * last)[fit]
        return Particles(
            self.lattice, self.nodes[:, fit], weights, self.islands[fit], self.scale, exact, cards[:, fit], self.answers
        )

    def steer(self) -> None:
        """Give the lattice the proposal that this trial run fitted."""
        for time, (guide, picking) in self._guides.items():
            self.lattice.layers[time].guide = guide
            if time < len(self.lattice.edges):
                self.lattice.edges[time].guide = picking
        self.lattice.propagate()

    def _keep(self, worlds: Array) -> None:
        if self.histories:
            self.answers = {step: moves[worlds] for step, moves in self.answers.items()}
            self.ratios = {step: ratios[worlds] for step, ratios in self.ratios.items()}
            self._remembered = {seat: (step, memory[worlds]) for seat, (step, memory) in self._remembered.items()}
            self._states = self._states[worlds]
            self._played = self._played[worlds]

    def _learn(self, time: int, scores: Array, logs: Array) -> None:
        read = [tally for mover in self.play.movers[time] for tally in mover.turn.tallies]
        weights = _exp(scores - scores.max())
        layer = self.lattice.layers[time]
        if len(logs) == 1:
            self._guides[time] = proposal.fit(layer, read, self.nodes, weights.sum(axis=0), _exp(logs[0]))
        else:
            kinds, worlds = np.nonzero(weights)
            nodes = self.nodes[:, worlds]
            factors = _exp(logs[kinds, worlds])
            self._guides[time] = proposal.fit(layer, read, nodes, weights[kinds, worlds], factors, kinds)

    def _logs(self, time: int) -> Array:
        """The log of the chance of the moves that are weighed now, by world, and by next card if one picks it."""
        logs = np.zeros((1, len(self.weights)))
        for mover in self.play.movers[time]:
            logs = logs + log(self._chances(mover, logs.max(axis=0) > NEVER / 2))
        if (top := logs.max()) > NEVER / 2:
            self.scale = self.scale + top
            logs = logs - top
        return logs

    def _chances(self, mover: MoveOdds, alive: Array) -> Array:
        """The move's chance in each world or child. It is worked out for one world of each class that looks alike."""
        turn = mover.turn
        remembers = bool(self.play.memories) and not mover.linear
        keys = self._keys([tally for _, tally in turn.zones + turn.even.zones], turn.time)
        keys = keys + self._memory(mover) if remembers else keys
        keys, first, which = np.unique(keys * 2 + alive, return_index=True, return_inverse=True)
        if remembers:  # the world whose state is played furthest stands for its class
            furthest = np.argsort(self._played, kind="stable")
            first[which[furthest]] = furthest
        even = self._even(turn.even, turn.time, first)
        # A move that was forced, or that the cards rule out, needs no question.
        asked = alive[first] & (even > 0) & ((even < 1) | (mover.seen == HIDDEN))
        asked &= not (turn.picks and turn.time in self.ignored)
        self.questions += 0 if mover.linear else int(asked.sum()) * (REMEMBERING if remembers else 1)
        if self.purpose == "count" or not asked.any():
            return np.asarray(even[which][None])
        rows = self._ask(mover, remembers, keys[asked].tolist(), first[asked])
        odds = np.zeros((len(rows) + 1, len(first)))
        for row, (move, chances) in zip(odds, rows.items(), strict=False):
            row[asked] = chances
            if mover.seen == HIDDEN:  # where offers overlap, the cards decide whether a move is made in secret
                secret = tuple(offer for offer in turn.even.offers if offer.phrase == move)
                row *= self._even(turn.even._replace(offers=secret), turn.time, first) > 0
        chances = odds[self._moves(mover, list(rows)), which] if turn.picked else odds.sum(axis=0)[which][None]
        chances = np.where(asked[which], chances, even[which])
        if mover.seen == HIDDEN and self.play.memories:
            self.answers[mover.step] = np.array([*rows, HIDDEN], object)[self._draw(odds[:, which])]
        if not chances[:, alive].any(axis=0).all():
            self.play.failure = max(self.play.failure, (mover.step + 1, mover.menu.turn))
        if self.purpose == "ratios":
            ratios = even[which] / np.maximum(chances, np.exp(FAINTEST))
            (self._picking if turn.picks else self.ratios)[mover.step] = ratios if turn.picks else ratios[0]
        return np.asarray(chances)

    def _counts(self, time: int, worlds: Array) -> Callable[[KindCounts], Array]:
        layer = self.lattice.layers[time]
        nodes = self.nodes[:, worlds]
        return cache(lambda tally: np.broadcast_to(self.lattice.counts(tally, layer, nodes), nodes.shape))

    def _even(self, chosen: EvenChoice, time: int, worlds: Array) -> Array:
        chances = likelihood(chosen, self._counts(time, worlds), self.lattice.kinds, self.lattice.rows)
        return np.broadcast_to(chances, len(worlds))

    def _ask(self, mover: MoveOdds, remembers: bool, keys: list[int], worlds: Array) -> dict[str, Array]:
        if remembers:
            return mover.by_views(keys, lambda fresh: self._views(mover, worlds[fresh]))
        counts = self._counts(mover.turn.time, worlds)
        zones = dict(mover.turn.zones)

        def held(zone: str) -> Array:
            return counts(zones[zone])

        if mover.linear:
            return mover.by_terms(held, self.lattice.kinds, len(worlds))
        return mover.by_views(keys, partial(mover.hand_views, held, self.lattice.kinds))

    def _keys(self, tallies: list[KindCounts], time: int) -> Array:
        """For each world, a number that depends only on these tallies."""
        layer = self.lattice.layers[time]
        columns = [layer.columns[form] for form in dict.fromkeys(form for tally in tallies for form in tally.forms)]
        mix = hash_weights((len(columns) + 1) * len(self.nodes)).reshape(-1, len(self.nodes))[: len(columns)]
        return np.asarray((mix[:, layer.kind] * layer.counts[columns]).sum(axis=0).take(self.nodes).sum(axis=0))

    def _moves(self, mover: MoveOdds, moves: list[str]) -> Array:
        """Which of these moves each world, or each child, made. One past the last is none."""
        assert mover.turn.picked
        kinds = self.lattice.kinds
        layer = self.lattice.layers[mover.turn.time]
        hashes = hash_weights(len(kinds))
        made = (hashes @ self.lattice.counts(mover.turn.picked, layer, self.nodes))[None]
        made = made + hashes[:, None] if mover.turn.picks else made
        found = np.full(made.shape, len(moves))
        for number, move in enumerate(moves):
            if all(card in kinds for card in mover.pick(move)):
                found[made == hashes[[kinds[card] for card in mover.pick(move)]].sum()] = number
        return found

    def _draw(self, odds: Array) -> Array:
        """An answer for each world, by these odds."""
        if self.rng is None:
            if (np.count_nonzero(odds, axis=0) > 1).any():
                raise TooMany("this policy remembers answers that were given in secret, and they are too many to list")
            return np.asarray(odds.argmax(axis=0))
        reach = np.cumsum(odds, axis=0)
        return np.asarray((reach > self.rng.random(odds.shape[1]) * reach[-1]).argmax(axis=0))

    def _memory(self, mover: MoveOdds) -> Array:
        assert self.play.memories
        seat = mover.menu.turn
        kinds = self.lattice.rows[self.cards()]
        since, memory = self._remembered.get(seat, (-1, np.zeros(len(self.weights), np.int64)))
        memory = self.play.memories.after(memory, seat, range(since, mover.step), kinds, self.answers)
        self._remembered[seat] = mover.step, memory
        return memory

    def _views(self, mover: MoveOdds, worlds: Array) -> list[View]:
        """The mover's true views in these worlds. Each world's state is played on only when it is needed."""
        graph = self.play.graph
        step = mover.step
        kinds = self.lattice.rows[self.cards()[:, worlds]]
        templates = graph.observed.templates[self._played[worlds].min() : step]
        for world, bundles in zip(worlds, bundles_in(graph, kinds, templates), strict=True):
            answers = {at: moves[world] for at, moves in self.answers.items()}
            steps = range(self._played[world], step)
            self._states[world] = self._builder.onward(self._states[world], steps, bundles, answers)
        self._played[worlds] = step
        return [state.view(mover.menu.turn) for state in self._states[worlds]]


def _exp(logs: Array) -> Array:
    """What is possible never rounds to zero."""
    return np.asarray(np.exp(np.maximum(logs, FAINTEST), out=np.zeros(logs.shape), where=logs > NEVER / 2))

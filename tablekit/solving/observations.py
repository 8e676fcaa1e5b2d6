"""What a seat may observe next, worked out from its view alone.

Where its information set can be listed, every history in it is played one step on. Where it can't, the seat's memory
gives the moves that show it nothing new, and a sample of the set gives the rest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core import walks
from tablekit.core.cardgame import TableView
from tablekit.core.errors import IllegalMove, OutOfReach, RulesError
from tablekit.core.policies import Profile
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seats import view_of
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.estimates import UNMET, Estimate
from tablekit.knowledge.proof.program import first_impossible
from tablekit.solving.profiles import Number, move_odds, view_odds

MOST_LISTED_STEPS = 12_000
"""An information set is listed only if its histories have this many steps in all."""
MOST_PLAYED = 10_000
"""The most moves that are played from the histories of one set. Late in a long game each costs more, so fewer are."""
SHORT_GAME = 12
MOST_UNNOTICED = 50_000
WORLDS = 48
BELIEF_SAMPLES = 800
MOST_OUTCOMES = 40
"""From a sampled world, a chance step with more outcomes is rolled and not listed."""
ADVICE = "Start from a later state"

Histories = list[tuple[State, Number]]


@dataclass(eq=False)
class Situation:
    """An information set. `view` is None where the game defines none, as an .efg file doesn't at its start and ends."""

    view: View | None
    turn: int | None
    payoffs: tuple[float, ...] = ()
    histories: Histories | None = None
    """Every history in the set, with a weight, if they are at hand."""


class Observation(NamedTuple):
    move: str
    """As the seat sees it."""
    situation: Situation
    probability: Number | None
    """None if the policy never comes here."""
    sampled: bool
    """Whether the same move may lead to other observations that are not listed."""


class Observations(NamedTuple):
    found: list[Observation]
    complete: bool


@dataclass
class _Tally:
    """One observation, as it is met in the histories that are played on."""

    move: str
    situation: Situation
    histories: Histories = field(default_factory=list)
    by_origin: dict[int, Number] = field(default_factory=lambda: defaultdict(Fraction))


class Onlooker:
    """Follows a game for one seat, or for a spectator, under a model of everyone's play."""

    def __init__(self, seat: int | None, policies: Profile, seed: int) -> None:
        self.seat = seat
        self._policies = policies
        self._seed = seed

    def situation(self, state: State) -> Situation:
        return Situation(view_of(state, self.seat), state.turn, state.payoffs)

    @staticmethod
    def situation_of(view: View) -> Situation:
        result = view.result if isinstance(view, TableView) else None
        return Situation(view, view.turn, result.payoffs if result else ())

    def next_observations(self, situation: Situation) -> Observations:
        view = situation.view
        try:
            return self._from_every_history(situation)
        except OutOfReach:
            if not isinstance(view, TableView):
                raise
        return self._from_sample(view)

    def histories(self, situation: Situation) -> Histories:
        """Every history of a set, with its weight under the policies. OutOfReach if they are too many."""
        view = situation.view
        if situation.histories is not None:
            return situation.histories
        assert view is not None
        limit = MOST_LISTED_STEPS // max(len(view.steps), 1) if isinstance(view, TableView) else MOST_PLAYED
        listed = belief(view, seed=self._seed, samples=BELIEF_SAMPLES).histories(max(limit, 1))
        weights = dict(listed)
        if any(self._policies):
            try:
                weights = dict(belief(view, policy=self._policies, seed=self._seed).histories(limit))
            except ValueError:  # The policies never come here.
                weights = {}
        # A history that follows another by an unnoticed move is reached again by playing that one on.
        every = {state.history for state, _ in listed}
        firsts = [state for state, _ in listed if not state.history or state.history[:-1] not in every]
        return [(state, weights.get(state, 0)) for state in firsts]

    def _from_every_history(self, situation: Situation) -> Observations:
        histories = self.histories(situation)
        first = histories[0][0]
        most = MOST_PLAYED * SHORT_GAME // max(len(first.history), SHORT_GAME)
        if len(histories) * len(list(islice(self._every_move(first), most + 1))) > most:
            raise OutOfReach(f"over {most:,} moves may be made from this information set. {ADVICE}")
        total = sum(weight for _, weight in histories)
        found = []
        for tally in self._play_on(situation, histories, None):
            tally.situation.histories = tally.histories
            probability = sum(tally.by_origin.values()) / total if total else None
            found.append(Observation(tally.move, tally.situation, probability, sampled=False))
        return Observations(found, complete=True)

    def _from_sample(self, view: TableView) -> Observations:
        plain = {move: _after_plain_move(view, move) for move in view.expected()}
        own = None
        if view.seat is not None and view.seat == view.turn and set(view.moves()) == set(plain):
            own = view_odds(self._policies[view.seat], view)
        if all(plain.values()) and (own or len(plain) == 1):
            odds = own or dict.fromkeys(plain, Fraction(1))
            situations = {move: self.situation_of(after) for move, after in plain.items() if after}
            found = [Observation(move, situation, odds[move], sampled=False) for move, situation in situations.items()]
            return Observations(found, complete=True)

        worlds, reached = self._worlds(view)
        found = []
        for tally in self._play_on(Situation(view, view.turn), [(world, 1) for world in worlds], Random(self._seed)):
            is_plain = plain.get(tally.move) == tally.situation.view
            probability = own[tally.move] if own and is_plain else _share(tally.by_origin.values()) if reached else None
            found.append(Observation(tally.move, tally.situation, probability, sampled=not is_plain))
        complete = not any(observation.sampled for observation in found)
        met = {observation.move for observation in found}
        for move, after in plain.items():
            if move in met:
                continue
            if after is None:
                complete = False
            elif first_impossible(after) is None:
                rare = Estimate(UNMET, 0, 3 / WORLDS) if reached else None
                found.append(Observation(move, self.situation_of(after), rare, sampled=False))
        order = {move: place for place, move in enumerate(plain)}
        found.sort(key=lambda observation: (order.get(observation.move, 0), -(observation.probability or 0)))
        return Observations(found, complete)

    def _worlds(self, view: View) -> tuple[list[State], bool]:
        """A sample of the set, and whether the policies can come here at all."""
        if any(self._policies):
            try:
                return belief(view, policy=self._policies, seed=self._seed, samples=BELIEF_SAMPLES).worlds(WORLDS), True
            except ValueError:
                return belief(view, seed=self._seed, samples=BELIEF_SAMPLES).worlds(WORLDS), False
        return belief(view, seed=self._seed, samples=BELIEF_SAMPLES).worlds(WORLDS), True

    def _play_on(self, situation: Situation, histories: Histories, rng: Random | None) -> Iterable[_Tally]:
        """Play each history until the seat notices something. With `rng`, a large chance step is only rolled."""
        tallies: dict[Hashable, _Tally] = {}
        for origin, (start, weight) in enumerate(tracked(histories, "Looking ahead", len(histories))):
            waiting = [(start, weight, "")]
            for state, weight, own_move in waiting:
                if len(waiting) > MOST_UNNOTICED:
                    raise OutOfReach(f"over {MOST_UNNOTICED:,} moves may pass before the seat notices one. {ADVICE}")
                for move, p in self._some_moves(state, rng) if rng else self._every_move(state):
                    after = state.after(move)
                    made = move if state.turn == self.seat else own_move
                    seen = self.situation(after)
                    if after.turn is not None and seen.view in (None, situation.view):
                        waiting.append((after, weight * p, made))
                        continue
                    tally = tallies.setdefault((made, seen.view, seen.payoffs), _Tally(_last_move(seen, made), seen))
                    tally.histories.append((after, weight * p))
                    tally.by_origin[origin] += weight * p
        return tallies.values()

    def _every_move(self, state: State) -> Iterator[tuple[str, Number]]:
        if state.turn == CHANCE:
            return walks.outcomes(state, MOST_PLAYED, ADVICE)
        return iter(move_odds(self._policies, state).items())

    def _some_moves(self, state: State, rng: Random) -> Iterator[tuple[str, Number]]:
        if state.turn == CHANCE and len(list(islice(state.chances(), MOST_OUTCOMES + 1))) > MOST_OUTCOMES:
            return iter([(state.roll(rng), 1)])
        return self._every_move(state)


def _after_plain_move(view: TableView, move: str) -> TableView | None:
    """The view after a move, unless the seat would see something with it that its memory doesn't supply."""
    try:
        after = view.after(move)
    except (IllegalMove, RulesError):
        return None
    return None if after.missing or after.assumed() else after


def _last_move(seen: Situation, own_move: str) -> str:
    """Off the card table a seat sees its own moves, and of the others only what its next view says."""
    if isinstance(seen.view, TableView):
        return seen.view.steps[-1].move
    return own_move or (seen.view.label if seen.view else "the end")


def _share(by_world: Iterable[Number]) -> Estimate:
    shares = np.zeros(WORLDS)
    met = [float(share) for share in by_world]
    shares[: len(met)] = met
    mean = float(shares.mean())
    margin = 2 * float(shares.std()) / WORLDS**0.5 + 1 / WORLDS
    return Estimate(mean, max(0, mean - margin), min(1, mean + margin))

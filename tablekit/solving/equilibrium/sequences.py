"""A game tree in sequence form, which needs only the leaves and each seat's own moves, and so is quick to sweep.

With perfect recall, a seat's last action fixes the whole *sequence* of its moves so far. A *plan* gives each action
the probability that its seat plays all of that sequence. The arrays hold floats, or Fractions for exact answers.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from tablekit.solving.equilibrium.game_tree import NO_ACTION, Array, GameTree


class Stage(NamedTuple):
    """The decision points that a seat reaches after the same number of its own moves."""

    actions: slice
    starts: Array
    sizes: Array
    parents: Array


class SequenceForm:
    def __init__(self, tree: GameTree) -> None:
        self.tree = tree
        self.seats = tree.game.seats
        self.stages: list[list[Stage]] = [[] for _ in self.seats]
        for (seat, _), group in groupby(tree.points, key=lambda point: (point.seat, point.depth)):
            points = list(group)
            sizes = np.array([len(point.moves) for point in points])
            actions = slice(points[0].first, points[-1].actions.stop)
            parents = np.array([point.parent for point in points])
            self.stages[seat].append(Stage(actions, np.cumsum(sizes) - sizes, sizes, parents))
        # A seat's later actions have the higher numbers, so the maximum on a path is its last.
        movers = tree.seat_of_action[tree.action]
        own = [np.where(movers == seat, tree.action, NO_ACTION) for seat in self.seats]
        self.last_actions = [tree.along_paths(np.maximum, actions) for actions in own]
        self._ends = [last[tree.leaves] for last in self.last_actions]
        chances = tree.along_paths(np.multiply, tree.chance)[tree.leaves]
        self._stakes = np.ascontiguousarray(tree.payoffs.T * chances)

    @cached_property
    def _exact_stakes(self) -> Array:
        tree = self.tree
        stakes: Array = tree.exact_payoffs.T * tree.along_paths(np.multiply, tree.exact_chance)[tree.leaves]
        return stakes

    def plan(self, profile: Array) -> Array:
        plan = profile.copy()
        for seat in self.seats:
            self.update_plan(plan, seat, profile)
        return plan

    def update_plan(self, plan: Array, seat: int, profile: Array) -> None:
        for actions, _, sizes, parents in self.stages[seat]:
            plan[actions] = profile[actions] * plan[parents].repeat(sizes)

    def leaf_values(self, seat: int, plan: Array) -> Array:
        """What each of a seat's actions earns at the leaves where it is the seat's last, against the others' plans."""
        exactly = plan.dtype == object
        amounts = (self._exact_stakes if exactly else self._stakes)[seat]
        for other in self.seats:
            if other != seat:
                amounts = amounts * plan[self._ends[other]]
        if not exactly:
            return np.bincount(self._ends[seat], amounts, len(plan))
        values = np.full(len(plan), Fraction(0), dtype=object)
        np.add.at(values, self._ends[seat], amounts)
        return values

    def action_values(self, seat: int, leaf_values: Array, profile: Array | None) -> Array:
        """The counterfactual value of each of the seat's actions, and at NO_ACTION that of the whole game.

        The seat goes on by `profile`, or as well as possible if that is None.
        """
        values = leaf_values.copy()
        for actions, starts, _, parents in reversed(self.stages[seat]):
            if profile is None:
                points = np.maximum.reduceat(values[actions], starts)
            else:
                points = np.add.reduceat(values[actions] * profile[actions], starts)
            np.add.at(values, parents, points)
        return values

    def values_and_gains(self, profile: Array) -> tuple[list[Any], list[Any]]:
        """Each seat's expected payoff, and what it would gain by a best response."""
        plan = self.plan(profile)
        values = []
        gains = []
        for seat in self.seats:
            leaf_values = self.leaf_values(seat, plan)
            value = self.action_values(seat, leaf_values, profile).item(NO_ACTION)
            best = self.action_values(seat, leaf_values, None).item(NO_ACTION)
            values.append(value)
            gains.append(max(best, value) - value)
        return values, gains

    def nash_conv(self, profile: Array) -> float:
        return float(sum(self.values_and_gains(profile)[1]))

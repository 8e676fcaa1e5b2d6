"""A profile together with beliefs, and how far it is from rational at each information set, reached or not."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tablekit.solving.equilibrium.game_tree import NO_ACTION, Array, GameTree
from tablekit.solving.equilibrium.sequences import SequenceForm

TREMBLE = -200.0
"""The logarithm of a slip's probability. Beliefs under so rare a slip are, in floating point, those of the limit."""
FAINTEST = 1e-7
"""Where only slips lead, a belief below this counts as 0."""


def logarithms(odds: Array, floor: float = TREMBLE) -> Array:
    logs: Array = np.log(odds, out=np.full(len(odds), floor), where=odds > 0)
    return logs


def log_reach(tree: GameTree, log_profile: Array) -> Array:
    """The logarithm of each node's probability. What chance never does is far rarer than any slip."""
    return tree.along_paths(np.add, log_profile[tree.action] + logarithms(tree.chance, 1000 * TREMBLE))


def posterior(tree: GameTree, log_reach: Array) -> Array:
    """By Bayes' rule, each node's probability within its information set."""
    nodes = tree.decisions
    points = tree.point[nodes]
    likeliest = np.full(len(tree.points), -np.inf)
    np.maximum.at(likeliest, points, log_reach[nodes])
    weights = np.exp(log_reach[nodes] - likeliest[points])
    beliefs = np.zeros(len(tree))
    beliefs[nodes] = weights / np.bincount(points, weights)[points]
    return beliefs


def conditional_values(tree: GameTree, beliefs: Array, values: Array) -> Array:
    """What each action earns its seat, once the seat is at that information set with these beliefs."""
    nodes = np.flatnonzero(tree.action != NO_ACTION)
    actions = tree.action[nodes]
    totals = np.zeros(len(tree.uniform), dtype=values.dtype)
    np.add.at(totals, actions, beliefs[tree.parent[nodes]] * values[nodes, tree.seat_of_action[actions]])
    return totals


class Assessment:
    """A profile, with the beliefs that follow if each move that it never plays is a rare slip.

    `slips` says how rare, for each action; by default all are equally so. Such beliefs are consistent in the sense
    of Kreps and Wilson, so an assessment with no `gains` is a sequential equilibrium.
    """

    def __init__(self, form: SequenceForm, profile: Array, slips: Array | None = None) -> None:
        self.form = form
        self.profile = profile
        self._slips = slips

    @cached_property
    def beliefs(self) -> Array:
        tree = self.form.tree
        log_profile = logarithms(self.profile)
        beliefs = posterior(tree, log_reach(tree, log_profile))
        beliefs[beliefs < np.exp(TREMBLE / 2)] = 0
        if self._slips is None:
            return beliefs
        slipping = posterior(tree, log_reach(tree, logarithms(np.where(self.profile > 0, self.profile, self._slips))))
        slipping[slipping < FAINTEST] = 0
        return np.where(self._others_reach[tree.point], beliefs, slipping)

    @property
    def _others_reach(self) -> Array:
        """For each decision point, whether its seat could get there while all the others keep to the profile."""
        tree = self.form.tree
        slips = np.zeros((len(tree), tree.game.players), dtype=bool)
        slips[tree.edge_odds(self.profile) == 0] = True
        slips &= tree.seat_of_action[tree.action][:, None] != np.array(self.form.seats)
        blocked = tree.along_paths(np.logical_or, slips)[tree.decisions, tree.deciders]
        return np.bincount(tree.point[tree.decisions], ~blocked, len(tree.points) + 1) > 0

    @cached_property
    def regrets(self) -> Array:
        """For each action, how much more it earns than the profile's play there, if all later play stays the same."""
        tree = self.form.tree
        values = conditional_values(tree, self.beliefs, tree.values(self.profile))
        regrets: Array = values - tree.by_point(np.add, values * self.profile)
        return regrets

    @cached_property
    def gains(self) -> Array:
        """For each decision point, what its seat would gain by playing as well as possible from there on."""
        tree = self.form.tree
        arrivals = self._arrivals()
        totals = self.regrets.copy()
        gains = np.zeros(len(tree.points))
        for stages in self.form.stages:
            for actions, starts, _, parents in reversed(stages):
                points = tree.point_of_action[actions][starts]
                gains[points] = np.maximum.reduceat(totals[actions], starts).clip(0)
                np.add.at(totals, parents, arrivals[points] * gains[points])
        return gains

    def _arrivals(self) -> Array:
        """For each decision point, how likely its seat thought it, as it made the move before."""
        tree = self.form.tree
        odds = tree.edge_odds(self.profile)
        movers = tree.seat_of_action[tree.action]
        flow = np.ones((len(tree), tree.game.players))
        for level in tree.levels:
            parents = tree.parent[level]
            own = movers[level, None] == np.array(self.form.seats)
            flow[level] = np.where(own, self.beliefs[parents, None], flow[parents] * odds[level, None])
        return np.bincount(tree.point[tree.decisions], flow[tree.decisions, tree.deciders], len(tree.points))

    @property
    def worst_gain(self) -> float:
        return float(self.gains.max(initial=0))

    @cached_property
    def nash_conv(self) -> float:
        return self.form.nash_conv(self.profile)

    @property
    def shortfall(self) -> float:
        """The larger of the two ways in which it can miss being an equilibrium."""
        return max(self.nash_conv, self.worst_gain)

    def within(self, tolerance: float) -> bool:
        return self.nash_conv <= tolerance and self.worst_gain <= tolerance

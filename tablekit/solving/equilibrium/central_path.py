"""Following a game's central path, from even play towards a sequential equilibrium.

Give each seat, at each information set, a bonus of `barrier` times the sum of the logarithms of its probabilities
there. Then every move keeps some probability, so Bayes' rule gives beliefs everywhere, and in an equilibrium no seat
loses more than `barrier` for each move that it has. As the barrier shrinks these equilibria form a path, whose limit is
a sequential equilibrium, for any number of seats. Each step predicts along the tangent and corrects by Newton's method.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from tablekit.solving.equilibrium.assessments import conditional_values, log_reach, posterior
from tablekit.solving.equilibrium.game_tree import Array, GameTree

FIRST_BARRIER = 1.0
LAST_BARRIER = 1e-14
"""Both are shares of the range of a seat's payoffs."""
CORRECTIONS = 5
SHORTEST_STEP = 1e-5
LONGEST_STEP = 4.0


class _Corrected(NamedTuple):
    unknowns: Array
    tangent: Array
    first_correction: float


class CentralPath:
    """The unknowns are the log-odds of each action against the first of its set, and last the barrier's logarithm.

    The deepest actions come first, which keeps the factors of the Jacobian sparse.
    """

    def __init__(self, tree: GameTree) -> None:
        self.tree = tree
        ranges = np.ptp(tree.payoffs, axis=0)
        self._scales = np.where(ranges > 0, ranges, 1)
        first_action = tree.starts.repeat(tree.sizes)
        # The nodes after a seat's other moves than its first. Children are numbered in a row.
        self._others = np.flatnonzero(tree.action != first_action[tree.action])
        self._firsts = self._others - (tree.action - first_action[tree.action])[self._others]
        deepest_first = tree.action[self._others[::-1]]
        self._actions = deepest_first[np.sort(np.unique(deepest_first, return_index=True)[1])]
        self._first_actions = first_action[self._actions]
        self._size = len(self._actions) + 1
        self._unknown = np.zeros(len(first_action), dtype=int)
        self._unknown[self._actions] = np.arange(len(self._actions))
        self._pair_up()
        self._lay_out_jacobian()

    def _pair_up(self) -> None:
        """Pair each of the other moves with each other move at a node above. `_via` is the way that was taken there."""
        tree = self.tree
        lower = np.arange(len(self._others))
        via = tree.parent[self._others]
        pairs = [np.zeros((3, 0), dtype=int)]
        while via.any():
            lower = lower[via > 0]
            via = via[via > 0]
            sets = tree.point_of_action[tree.action[via]] + 1
            first_child = via - (tree.action[via] - tree.starts[sets])
            for place in range(1, tree.sizes[sets].max()):
                has = tree.sizes[sets] > place
                pairs.append(np.array([lower[has], via[has], first_child[has] + place]))
            via = tree.parent[via]
        self._lower, self._via, upper = np.concatenate(pairs, axis=1)
        self._upper_node = tree.parent[self._via]
        self._lower_node = tree.parent[self._others][self._lower]
        self._upper_action = tree.action[upper]
        self._advantage_at = self._lower * tree.game.players + tree.seat_of_action[self._upper_action]
        self._taken = (self._via == upper).astype(float)
        self._sign = self._taken - np.isin(tree.action[self._via], tree.starts)

    def _lay_out_jacobian(self) -> None:
        """Find once where each term goes in the sparse matrix."""
        tree = self.tree
        sets = [self._unknown[point.actions[1:]] for point in tree.points]
        siblings = [(row, column) for unknowns in sets for row in unknowns.tolist() for column in unknowns.tolist()]
        self._siblings = np.array(siblings, dtype=int).reshape(-1, 2).T
        upper = self._unknown[self._upper_action]
        lower = self._unknown[tree.action[self._others]][self._lower]
        every = np.arange(self._size)
        last = np.full(self._size, self._size - 1)
        rows = np.concatenate([upper, lower, self._siblings[0], every[:-1], last])
        columns = np.concatenate([lower, upper, self._siblings[1], last[:-1], every])
        places, self._slots = np.unique(columns * self._size + rows, return_inverse=True)
        self._rows = (places % self._size).astype(np.int32)
        self._column_starts = np.searchsorted(places // self._size, np.arange(self._size + 1)).astype(np.int32)

    def follow(self, leeway: float) -> Iterator[Array]:
        """The log-probabilities at each step, until the path is lost. A prediction may miss by about `leeway`."""
        down = np.zeros(self._size)
        down[-1] = -1
        point = self._correct(-np.log(FIRST_BARRIER) * down, down, leeway)
        step = 1.0
        while point and step > SHORTEST_STEP and LAST_BARRIER < np.exp(point.unknowns[-1]) <= FIRST_BARRIER:
            found = self._correct(point.unknowns + step * point.tangent, point.tangent, leeway)
            if found is None:
                step /= 2
                continue
            point = found
            # The miss grows with the square of the step.
            step = min(LONGEST_STEP, step * min(2, np.sqrt(0.7 * leeway / max(point.first_correction, 1e-9))))
            yield self._log_profile(point.unknowns)

    def _correct(self, unknowns: Array, tangent: Array, leeway: float) -> _Corrected | None:
        """The point of the path that Newton's method finds from a prediction, at right angles to the tangent."""
        sizes = [6 * leeway]
        for _ in range(CORRECTIONS):
            try:
                misses, solve = self._linearise(unknowns, tangent)
            except RuntimeError:  # The Jacobian is singular.
                return None
            correction = solve(misses)
            sizes.append(np.abs(correction).max())
            if not sizes[-1] < sizes[-2] * 0.7:
                return None
            unknowns = unknowns - correction
            if sizes[-1] < leeway:
                onwards = solve(np.eye(1, self._size, self._size - 1)[0])
                return _Corrected(unknowns, onwards / np.abs(onwards).max(), sizes[1])
        return None

    def _log_profile(self, unknowns: Array) -> Array:
        tree = self.tree
        scores = np.zeros(len(tree.uniform))
        scores[self._actions] = unknowns[:-1]
        scores -= tree.by_point(np.maximum, scores)
        logs: Array = scores - np.log(tree.by_point(np.add, np.exp(scores)))
        return logs

    def _linearise(self, unknowns: Array, tangent: Array) -> tuple[Array, Callable[[Array], Array]]:
        """How much more each action earns than the first of its set, bonus included, and a solver for the Jacobian."""
        tree = self.tree
        log_profile = self._log_profile(unknowns)
        profile = np.exp(log_profile)
        reach = log_reach(tree, log_profile)
        beliefs = posterior(tree, reach)
        values = tree.values(profile) / self._scales
        earnings = conditional_values(tree, beliefs, values)
        bonus = np.exp(unknowns[-1] - log_profile)
        own = bonus[self._actions]
        first = bonus[self._first_actions]

        nodes = tree.parent[self._others]
        actions = tree.action[self._others]
        seats = tree.seat_of_action[actions]
        # A later move changes what an earlier one leads to.
        advantages = profile[actions, None] * (values.take(self._others, axis=0) - values.take(nodes, axis=0))
        arriving = beliefs.take(self._upper_node) * np.exp(reach.take(self._lower_node) - reach.take(self._via))
        by_play = self._sign * arriving * advantages.take(self._advantage_at)
        # An earlier move changes the beliefs at a later one.
        margins = values[self._others, seats] - values[self._firsts, seats]
        surprises = beliefs[nodes] * (margins - earnings[actions] + earnings[tree.action[self._firsts]])
        by_belief = (self._taken - profile.take(self._upper_action)) * surprises.take(self._lower)
        rows, columns = self._siblings
        by_bonus = (own - first)[rows] * profile[self._actions[columns]] - own[rows] * (rows == columns)

        terms = np.concatenate([by_play, by_belief, by_bonus, own - first, tangent])
        # With rows of like size, the diagonal is a good enough pivot, and no row has to be swapped.
        weights = np.append(1 / (own + first), 1e-12)
        entries = np.bincount(self._slots, terms) * weights.take(self._rows)
        jacobian = csc_array((entries, self._rows, self._column_starts))
        factors = splu(jacobian, permc_spec="NATURAL", diag_pivot_thresh=1e-6, panel_size=1, relax=1)
        misses = earnings[self._actions] - earnings[self._first_actions] + own - first
        return np.append(misses, 0), lambda sides: factors.solve(sides * weights)

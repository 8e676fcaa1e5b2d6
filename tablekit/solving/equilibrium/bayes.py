"""Which beliefs Bayes' rule allows under a profile, and which of those make the profile rational.

A *surprise* is a move that the profile, or chance, never makes. The rule applies wherever it can:

- Nodes of an information set that lie behind the same surprises keep the odds that the other moves give them. Where
  play goes there are no surprises, so this is the usual rule.
- A node that needs all the surprises of another node, and more, gets no belief.
- A seat updates its own earlier belief, unless something has surprised it since.

What is left free is how a seat that is surprised divides its belief among the different *explanations*.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tablekit.solving.equilibrium.game_tree import NO_ACTION, NO_SET, Array, GameTree
from tablekit.solving.profiles import Number

Weights = dict[int, Number]
"""A number for each of some nodes."""
Rows = tuple[tuple[Number, ...], ...]


class Support(NamedTuple):
    """A belief at one information set, and for each node the least and the most that any supporting belief gives it."""

    belief: Weights
    ranges: dict[int, tuple[Number, Number]]
    found: bool
    """If false, no belief makes the profile rational from here on, and this is the one that comes nearest."""


class BayesRule:
    """It works through the decision points in their order, and `hold` fixes the belief at each."""

    def __init__(self, tree: GameTree, profile: Array) -> None:
        self.tree = tree
        self.values = tree.values(profile)
        self.beliefs = np.zeros(len(tree), dtype=profile.dtype)
        self._odds = tree.edge_odds(profile).tolist()
        self._updated: dict[int, Weights] = {}

    def explanations(self, point: int) -> list[Weights]:
        """The beliefs that the rule allows at a decision point are the mixtures of these."""
        if point in self._updated:
            return [self._updated[point]]
        tree = self.tree
        seat = tree.points[point].seat
        behind: dict[frozenset[int], Weights] = {}
        for node in tree.members[point]:
            surprises = set()
            weight: Number = Fraction(1)
            for step in tree.path(node):
                action = int(tree.action[step])
                if tree.seat_of_action[action] == seat:
                    continue
                if self._odds[step]:
                    weight *= self._odds[step]
                else:
                    surprises.add(-step if action == NO_ACTION else action)
            behind.setdefault(frozenset(surprises), {})[node] = weight
        return [_scaled(weights) for some, weights in behind.items() if not any(fewer < some for fewer in behind)]

    def hold(self, point: int, belief: Weights) -> None:
        """Fix the belief at a decision point, and with it the seat's later beliefs until it is next surprised."""
        for node, p in belief.items():
            self.beliefs[node] = p
        for later, weights in self._onwards(point, belief, just_next=True).items():
            if later != point:
                self._updated[later] = _scaled(weights)

    def gains(self, point: int, weights: Weights) -> list[Number]:
        """What each move of a decision point earns beyond the profile's play, summed over these weighted nodes."""
        seat = self.tree.points[point].seat
        gains: list[Number] = [Fraction(0)] * len(self.tree.points[point].moves)
        for node, weight in weights.items():
            for move, child in enumerate(self.tree.children[node]):
                gains[move] += weight * (self.values.item(child, seat) - self.values.item(node, seat))
        return gains

    def support(self, point: int, tolerance: Number = 0) -> Support:
        """A belief that the rule allows, under which the profile is rational here and until the next surprise."""
        explanations = self.explanations(point)
        if len(explanations) == 1:
            return Support(explanations[0], {}, max(self.gains(point, explanations[0])) <= tolerance)
        # Each gain is linear in the mixture, so the mixtures that leave none form a polytope.
        onwards = [self._onwards(point, explanation) for explanation in explanations]
        rows: list[tuple[Number, ...]] = []
        for later in sorted(set().union(*onwards)):
            columns = []
            for reached in onwards:
                weights = reached.get(later, {})
                columns.append([gain - tolerance * sum(weights.values()) for gain in self.gains(later, weights)])
            rows += [row for row in zip(*columns, strict=True) if max(row) > 0]
        corners = _extreme_mixtures(tuple(rows), len(explanations))
        mixtures = corners or [_least_bad_mixture(tuple(rows))]
        beliefs = [_mixed(explanations, mixture) for mixture in mixtures]
        middle = {node: sum(belief[node] for belief in beliefs) / len(beliefs) for node in beliefs[0]}
        ranges = {node: (min(b[node] for b in beliefs), max(b[node] for b in beliefs)) for node in middle}
        return Support(middle, ranges, bool(corners))

    def _onwards(self, point: int, belief: Weights, just_next: bool = False) -> dict[int, Weights]:
        """This decision point and the seat's later ones, with the weights that the others' play carries to them."""
        tree = self.tree
        seat = tree.points[point].seat
        found: dict[int, Weights] = {}
        waiting = list(belief.items())
        while waiting:
            node, weight = waiting.pop()
            here = int(tree.point[node])
            if not weight:
                continue
            if here == NO_SET or tree.points[here].seat != seat:
                waiting += [(child, weight * self._odds[child]) for child in tree.children[node]]
                continue
            found.setdefault(here, {})[node] = weight
            if here == point or not just_next:
                waiting += [(child, weight) for child in tree.children[node]]
        return found


def _scaled(weights: Mapping[int, Number]) -> Weights:
    total = sum(weights.values())
    return {node: weight / total for node, weight in weights.items()}


def _mixed(explanations: list[Weights], mixture: tuple[Fraction, ...]) -> Weights:
    pairs = zip(explanations, mixture, strict=True)
    return {node: share * p for explanation, share in pairs for node, p in explanation.items()}


@lru_cache(4096)
def _extreme_mixtures(rows: Rows, size: int) -> list[tuple[Fraction, ...]]:
    """Of the mixtures that keep every row at 0 or less, those with the least and the most of each part."""
    corners = []
    for objective in (*np.eye(size), *-np.eye(size)):
        corner = _minimise(objective, _unit_rows(rows, size), size)
        if corner is None:
            return []
        corners.append(corner)
    return list(dict.fromkeys(corners))


def _least_bad_mixture(rows: Rows) -> tuple[Fraction, ...]:
    size = len(rows[0])
    matrix = np.array(rows, dtype=float)
    with_bound = np.column_stack([matrix / np.abs(matrix).max(), -np.ones(len(rows))])
    mixture = _minimise(np.eye(size + 1)[-1], with_bound, size)
    assert mixture is not None
    return mixture


def _unit_rows(rows: Rows, size: int) -> Array:
    matrix = np.array(rows, dtype=float).reshape(-1, size)
    scaled: Array = matrix / np.abs(matrix).max(axis=1, keepdims=True)
    return scaled


def _minimise(objective: Array, rows: Array, size: int) -> tuple[Fraction, ...] | None:
    """A linear program whose first `size` unknowns are a mixture. Its corners are simple fractions."""
    from scipy.optimize import linprog  # It is slow to load, and most games never come here.

    sums_to_one = [[float(column < size) for column in range(len(objective))]]
    options = {"primal_feasibility_tolerance": 1e-10}
    found = linprog(objective, rows, np.zeros(len(rows)), sums_to_one, [1], options=options)
    if not found.success:
        return None
    shares = [Fraction(max(share, 0)).limit_denominator(10**7) for share in found.x[:size].tolist()]
    return tuple(share / sum(shares) for share in shares)

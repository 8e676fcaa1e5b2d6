"""A whole game tree in NumPy arrays, which the solver and the checks of equilibria sweep a level at a time.

The tree is built in one walk. It keeps one view for each information set, and no states.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core import walks
from tablekit.core.errors import RulesError
from tablekit.core.policies import Profile
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.solving.profiles import Number, exact, view_odds

Array = NDArray[Any]
History = tuple[str, ...]
ADVICE = (
    "Take a game with a small, finite tree, such as tk.small_game('embalming'), "
    "or study the full game with tk.simulate and tk.bot('search')"
)
NO_ACTION = 0
"""The action that stands for a move of chance, and for a seat's last move before it has made any."""
NO_SET = -1


@dataclass(eq=False)
class DecisionPoint:
    """An information set at which a seat moves. Each of its moves is an *action*, with a number of its own."""

    view: View
    seat: int
    moves: tuple[str, ...]
    first: int
    """The action of its first move; the others follow."""
    parent: int
    """The seat's last action before this set, which perfect recall makes the same at all of its nodes."""
    depth: int
    """How many moves the seat has made before."""

    @property
    def actions(self) -> range:
        return range(self.first, self.first + len(self.moves))


class GameTree:
    """Nodes are numbered breadth first from 0, and decision points by seat and then by depth.

    A *profile* is an array with a probability for each action, and 1 for NO_ACTION.
    """

    def __init__(self, game: Game, max_nodes: int, advice: str = ADVICE) -> None:
        check_game(game)
        self.game = game
        walk = _TreeWalk(game, whole("max_nodes", max_nodes, 1), advice)
        self.points = sorted(walk.points, key=lambda point: (point.seat, point.depth))
        new_action = np.argsort([NO_ACTION, *(action for point in self.points for action in point.actions)])
        for point in self.points:
            point.first = int(new_action[point.first])
            point.parent = int(new_action[point.parent])
        self.sizes = np.array([1, *(len(point.moves) for point in self.points)])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.point_of_action = np.repeat(np.arange(NO_SET, len(self.points)), self.sizes)
        self.seat_of_action = np.repeat([CHANCE, *(point.seat for point in self.points)], self.sizes)
        self.uniform = np.repeat(1 / self.sizes, self.sizes)

        order = np.argsort(walk.depths, kind="stable")
        new_node = np.argsort(order)
        self.parent = new_node[np.array(walk.parents)[order]]
        self.action = new_action[np.array(walk.actions)[order]]
        """The action that leads to each node."""
        self.moves = np.array(walk.moves, dtype=object)[order]
        self.exact_chance = np.array(walk.chances, dtype=object)[order]
        """The probability of chance's move to each node, and 1 after a seat's."""
        self.chance = self.exact_chance.astype(float)
        self.levels = [slice(*ends) for ends in pairwise(np.cumsum(np.bincount(walk.depths)).tolist())]
        """The nodes of each depth below the root."""
        self.point = np.full(len(order), NO_SET)
        """The decision point of each node at which a seat moves."""
        self.point[self.parent[1:]] = self.point_of_action[self.action[1:]]
        self.decisions = np.flatnonzero(self.point != NO_SET)
        self.deciders = self.seat_of_action[self.starts[self.point[self.decisions] + 1]]
        """The seat that moves at each of the `decisions`."""

        self.leaves = new_node[walk.leaves]
        self._payoffs = walk.payoffs
        self.payoffs = np.array(walk.payoffs, dtype=float)
        if not np.isfinite(self.payoffs).all():
            raise ValueError(f"{game.name} has a payoff that is not a finite number")

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def exact_payoffs(self) -> Array:
        return np.array([[exact(x) for x in payoffs] for payoffs in self._payoffs], dtype=object)

    @cached_property
    def has_exact_payoffs(self) -> bool:
        return all(isinstance(payoff, Fraction) for payoff in self.exact_payoffs.flat)

    @cached_property
    def members(self) -> list[list[int]]:
        """The nodes of each decision point."""
        members: list[list[int]] = [[] for _ in self.points]
        for node, point in zip(self.decisions.tolist(), self.point[self.decisions].tolist(), strict=True):
            members[point].append(node)
        return members

    @cached_property
    def children(self) -> list[list[int]]:
        """At a seat's node, they come in the order of its decision point's moves."""
        children: list[list[int]] = [[] for _ in range(len(self))]
        for node, parent in enumerate(self.parent[1:].tolist(), 1):
            children[parent].append(node)
        return children

    def path(self, node: int) -> list[int]:
        """The nodes on the way to this one, without the root."""
        path = []
        while node:
            path.append(node)
            node = int(self.parent[node])
        return path[::-1]

    def history(self, node: int) -> History:
        return tuple(self.moves[self.path(node)])

    def along_paths(self, combine: np.ufunc, edges: Array) -> Array:
        """For each node, the sum, product or maximum of the numbers on the edges that lead to it."""
        totals = edges.copy()
        for level in self.levels:
            totals[level] = combine(totals[level], totals[self.parent[level]])
        return totals

    def edge_odds(self, profile: Array) -> Array:
        """The probability of the move to each node: in Fractions, if the profile is."""
        odds: Array = profile[self.action] * (self.exact_chance if profile.dtype == object else self.chance)
        return odds

    def values(self, profile: Array) -> Array:
        """What each seat expects from each node on, as an array of nodes by seats."""
        odds = self.edge_odds(profile)[:, None]
        values = np.zeros((len(self), self.game.players), dtype=profile.dtype)
        values[self.leaves] = self.exact_payoffs if profile.dtype == object else self.payoffs
        for level, (parents, starts) in zip(self.levels[::-1], self._families[::-1], strict=True):
            values[parents] = np.add.reduceat(odds[level] * values[level], starts)
        return values

    @cached_property
    def _families(self) -> list[tuple[Array, Array]]:
        """For each level, the parents, and where the children of each begin."""
        return [np.unique(self.parent[level], return_index=True) for level in self.levels]

    def profile_of(self, policies: Profile) -> Array:
        """The policies as a profile: of Fractions, unless one of them gives a float."""
        odds: list[Number] = [Fraction(1)]
        for point in tracked(self.points, "Asking the policy", len(self.points)):
            odds += view_odds(policies[point.seat], point.view).values()
        exactly = all(isinstance(p, Fraction) for p in odds)
        return np.array(odds, dtype=object if exactly else float)

    def by_point(self, combine: np.ufunc, numbers: Array) -> Array:
        """For each action, the sum or the maximum over the actions of its decision point."""
        return combine.reduceat(numbers, self.starts).repeat(self.sizes)

    def first_best(self, values: Array) -> Array:
        """The pure profile that takes, at each decision point, the first of its most valuable actions."""
        best = np.flatnonzero(values == self.by_point(np.maximum, values))
        profile = np.zeros(len(values), dtype=int)
        profile[best[np.searchsorted(best, self.starts)]] = 1
        return profile

    def normalised(self, weights: Array) -> Array:
        """The profile that plays in proportion to these weights."""
        profile: Array = weights / self.by_point(np.add, weights)
        return profile


class _Arrival(NamedTuple):
    """How the walk comes to a node."""

    parent: int
    move: str
    action: int
    chance: Fraction | int
    last_actions: tuple[int, ...]


class _TreeWalk:
    """The tree as lists, in the order of a depth-first walk."""

    def __init__(self, game: Game, limit: int, advice: str) -> None:
        self._limit = limit
        self._advice = advice
        self._known: list[dict[Hashable, DecisionPoint]] = [{} for _ in game.seats]
        self._depth_after = [0]
        self.points: list[DecisionPoint] = []
        self.parents: list[int] = []
        self.depths: list[int] = []
        self.moves: list[str] = []
        self.actions: list[int] = []
        self.chances: list[Fraction | int] = []
        self.leaves: list[int] = []
        self.payoffs: list[tuple[float, ...]] = []
        root = _Arrival(0, "", NO_ACTION, 1, (NO_ACTION,) * game.players)
        for state, arrival in walks.walk(game.start(), root, self._branches, limit, advice):
            if state.turn is None:
                self.leaves.append(len(self.parents))
                self.payoffs.append(state.payoffs)
            self.depths.append(self.depths[arrival.parent] + 1 if self.depths else 0)
            self.parents.append(arrival.parent)
            self.moves.append(arrival.move)
            self.actions.append(arrival.action)
            self.chances.append(arrival.chance)

    def _branches(self, state: State, arrival: _Arrival) -> Iterator[tuple[str, _Arrival]]:
        node = len(self.parents) - 1
        seat = state.turn
        last = arrival.last_actions
        assert seat is not None
        if seat == CHANCE:
            for move, p in walks.outcomes(state, self._limit, self._advice):
                yield move, _Arrival(node, move, NO_ACTION, p, last)
            return
        point = self._point(state.view(seat), seat, last[seat])
        for action, move in enumerate(point.moves, point.first):
            yield move, _Arrival(node, move, action, 1, (*last[:seat], action, *last[seat + 1 :]))

    def _point(self, view: View, seat: int, last_action: int) -> DecisionPoint:
        moves = view.moves()
        point = self._known[seat].get(view.key)
        if not moves:
            raise RulesError(f"p{seat} has no legal move at {view.label!r}, yet the game is not over")
        if point is None:
            point = DecisionPoint(
                view, seat, moves, len(self._depth_after), last_action, self._depth_after[last_action]
            )
            self._depth_after += [point.depth + 1] * len(moves)
            self._known[seat][view.key] = point
            self.points.append(point)
        elif point.parent != last_action:
            raise RulesError(f"this needs perfect recall, but at {view.label!r} p{seat} forgets what it saw or did")
        elif point.moves != moves and set(point.moves) != set(moves):
            raise RulesError(f"p{seat}'s legal moves at {view.label!r} depend on something that it can't see")
        return point


def check_game(game: object) -> None:
    if isinstance(game, State):
        raise ValueError(
            "this needs a whole game, such as state.game: starting from one state would show its hidden cards to all"
        )
    if not isinstance(game, Game):
        raise ValueError(f"this needs a game, such as tk.game('kuhn'), not {repr(game)[:60]}")

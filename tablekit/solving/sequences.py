"""A game tree in sequence form: arrays over leaves and over each seat's own moves, for NumPy to sweep.

A seat's *sequence* is the last move that it made, at an information set; with perfect recall that fixes all its
earlier ones. Sequence 0 is "no move yet". The arrays hold floats, or Fractions for exact answers.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablekit._util.arguments import whole
from tablekit.core import walks
from tablekit.core.errors import RulesError
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.solving.profiles import exact

Array = NDArray[Any]
Path = tuple[Fraction, tuple[int, ...]]
"""How a node is reached: chance's share of its probability, and each seat's sequence."""
ADVICE = (
    "Take a game with a small, finite tree, such as tk.small_game('embalming'), "
    "or study the full game with tk.simulate and tk.bot('search')"
)


class InformationSet(NamedTuple):
    view: View
    moves: tuple[str, ...]
    first: int
    """The sequence of its first move; the others follow."""
    parent: int
    """The sequence that leads to it."""


class Level(NamedTuple):
    """The information sets that a seat reaches after the same number of its own moves."""

    sequences: slice
    starts: Array
    sizes: Array
    parents: Array


class Choices:
    """One seat's information sets, level by level. A *behaviour* gives each sequence its move's probability."""

    def __init__(self, found: Sequence[InformationSet]) -> None:
        depths = [0]
        for each in found:
            depths += [depths[each.parent] + 1] * len(each.moves)
        found = sorted(found, key=lambda each: depths[each.first])
        self.size = len(depths)
        self.renumbered = np.argsort(np.argsort(depths, kind="stable"))
        self.views = [each.view for each in found]
        self.sizes = np.array([1, *(len(each.moves) for each in found)])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.uniform = np.repeat(1 / self.sizes, self.sizes)
        self.levels = []
        for _, group in groupby(found, key=lambda each: depths[each.first]):
            sets = list(group)
            sizes, first = np.array([len(each.moves) for each in sets]), self.renumbered[sets[0].first]
            parents = self.renumbered[[each.parent for each in sets]]
            self.levels.append(Level(slice(first, first + sizes.sum()), np.cumsum(sizes) - sizes, sizes, parents))

    def plan(self, behaviour: Array) -> Array:
        """The probability that the seat plays all of each sequence."""
        plan = behaviour.copy()
        for level in self.levels:
            plan[level.sequences] *= plan[level.parents].repeat(level.sizes)
        return plan

    def behaviour(self, weights: Array, otherwise: Array) -> Array:
        """Play in proportion to the weights, or as `otherwise` does where they are all 0."""
        totals = self.by_set(np.add, weights)
        behaviour: Array = np.divide(weights, totals, out=otherwise.copy(), where=totals > 0)
        return behaviour

    def worth(self, takings: Array, behaviour: Array | None) -> Array:
        """What each sequence earns when play goes on by `behaviour`, or as well as possible if that is None."""
        worth = takings.copy()
        for sequences, starts, _, parents in reversed(self.levels):
            if behaviour is None:
                sets = np.maximum.reduceat(worth[sequences], starts)
            else:
                sets = np.add.reduceat(worth[sequences] * behaviour[sequences], starts)
            np.add.at(worth, parents, sets)
        return worth

    def by_set(self, combine: np.ufunc, numbers: Array) -> Array:
        """For each sequence, the sum or the maximum over its information set."""
        return combine.reduceat(numbers, self.starts).repeat(self.sizes)

    def split(self, numbers: Array) -> Iterator[tuple[View, list[Any]]]:
        """Each information set, with the numbers of its moves."""
        listed = numbers.tolist()
        for view, start, size in zip(self.views, self.starts[1:].tolist(), self.sizes[1:].tolist(), strict=True):
            yield view, listed[start : start + size]


class SequenceForm:
    """Built in one walk, which keeps the leaves and one view for each information set, and no state."""

    def __init__(self, game: Game, max_nodes: int) -> None:
        check_game(game)
        self._found: list[dict[Hashable, InformationSet]] = [{} for _ in game.seats]
        self._counts = [1] * game.players
        self._chances: list[Fraction] = []
        self._payoffs: list[tuple[float, ...]] = []
        self.nodes, ends = 0, []
        start: Path = Fraction(1), (0,) * game.players
        self._limit = limit = whole("max_nodes", max_nodes, 1)
        for state, (chance, sequences) in walks.walk(game.start(), start, self._branches, limit, ADVICE):
            self.nodes += 1
            if state.turn is None:
                self._chances.append(chance)
                self._payoffs.append(state.payoffs)
                ends.append(sequences)
        self.seats = [Choices(list(found.values())) for found in self._found]
        self._ends = [seat.renumbered[column] for seat, column in zip(self.seats, np.array(ends).T, strict=True)]
        payoffs = np.array(self._payoffs, dtype=float)
        if not np.isfinite(payoffs).all():
            raise ValueError(f"{game.name} has a payoff that is not a finite number")
        self._stakes = np.ascontiguousarray(payoffs.T * np.array(self._chances, dtype=float))
        self.constant_sum = bool(np.ptp(payoffs.sum(axis=1)) <= 1e-9)

    def _branches(self, state: State, path: Path) -> Iterator[tuple[str, Path]]:
        (chance, sequences), seat = path, state.turn
        assert seat is not None
        if seat == CHANCE:
            return ((move, (chance * p, sequences)) for move, p in walks.outcomes(state, self._limit, ADVICE))
        view = state.view(seat)
        moves, known = view.moves(), self._found[seat].get(view.key)
        if not moves:
            raise RulesError(f"p{seat} has no legal move at {view.label!r}, yet the game is not over")
        if known is None:
            known = self._found[seat][view.key] = InformationSet(view, moves, self._counts[seat], sequences[seat])
            self._counts[seat] += len(moves)
        elif known.parent != sequences[seat]:
            raise RulesError(f"this needs perfect recall, but at {view.label!r} p{seat} forgets what it saw or did")
        elif known.moves != moves and set(known.moves) != set(moves):
            raise RulesError(f"p{seat}'s legal moves at {view.label!r} depend on something that it can't see")
        left, right = sequences[:seat], sequences[seat + 1 :]
        return ((move, (chance, (*left, own, *right))) for own, move in enumerate(known.moves, known.first))

    @cached_property
    def _exact_stakes(self) -> Array:
        rows = [[p * exact(x) for x in payoffs] for p, payoffs in zip(self._chances, self._payoffs, strict=True)]
        return np.array(rows, dtype=object).T

    def takings(self, seat: int, plans: Sequence[Array]) -> Array:
        """What each of a seat's sequences earns at the leaves where it is the last, against the others' plans."""
        exactly = plans[seat].dtype == object
        amounts = (self._exact_stakes if exactly else self._stakes)[seat]
        for other, plan in enumerate(plans):
            if other != seat:
                amounts = amounts * plan[self._ends[other]]
        if not exactly:
            return np.bincount(self._ends[seat], amounts, self.seats[seat].size)
        takings = np.full(self.seats[seat].size, Fraction(0), dtype=object)
        np.add.at(takings, self._ends[seat], amounts)
        return takings

    def plans(self, behaviours: Sequence[Array]) -> list[Array]:
        return [choices.plan(behaviour) for choices, behaviour in zip(self.seats, behaviours, strict=True)]

    def assess(self, behaviours: Sequence[Array]) -> tuple[list[Any], list[Any]]:
        """Each seat's expected payoff, and what it would gain by a best response."""
        plans, values, gains = self.plans(behaviours), [], []
        for seat, choices in enumerate(self.seats):
            takings = self.takings(seat, plans)
            value = choices.worth(takings, behaviours[seat]).item(0)
            values.append(value)
            gains.append(max(choices.worth(takings, None).item(0), value) - value)
        return values, gains


def check_game(game: object) -> None:
    if isinstance(game, State):
        raise ValueError(
            "this needs a whole game, such as state.game: starting from one state would show its hidden cards to all"
        )
    if not isinstance(game, Game):
        raise ValueError(f"this needs a game, such as tk.game('kuhn'), not {repr(game)[:60]}")

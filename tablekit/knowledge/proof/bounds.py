"""The easy deductions: the least and the most copies of each card in each pile, found simplest first.

This is bounds propagation, ordered as in Dijkstra's search by the length of the argument. Each bound remembers its
ground and the bounds that it follows from.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count as counter

from tablekit.knowledge.proof.grounds import Ground, Inequality, Junction, Statement
from tablekit.knowledge.proof.piles import Pile, Piles

PLAIN = 1.5
"""A bound that costs no more was simply seen."""
Side = tuple[int, int]
"""A count, and 1 for its least value or -1 for its most."""


@dataclass(eq=False, slots=True)
class Bound:
    """The count times the sign is at least `value`. With no `side`, it is a contradiction."""

    side: Side | None
    value: int
    ground: Ground | None
    premises: tuple[Bound, ...]
    cost: float

    @property
    def inequality(self) -> Inequality:
        return Inequality((self.side,), self.value) if self.side else Inequality((), 1)


@dataclass(eq=False, slots=True)
class Row:
    """An inequality that holds by a ground, or by the one part of a ground that some bounds have left."""

    inequality: Inequality
    ground: Ground | None
    premises: tuple[Bound, ...] = ()

    @property
    def cost(self) -> float:
        return (self.ground.cost if self.ground else 0) + sum(premise.cost for premise in self.premises)


class Bounds:
    """What follows from some grounds, worked out only as far as a question needs."""

    def __init__(self, piles: Piles, grounds: Iterable[Ground]) -> None:
        self.piles = piles
        self.known: dict[Side, Bound] = {}
        self.rows: list[Row] = []
        self.choices: list[tuple[Junction, Row]] = []
        """The disjunctions that still have more than one part open."""
        self._watching: dict[Side, list[Row]] = defaultdict(list)
        self._extra: list[Row] = []
        self._values = {1: [0] * len(piles.most), -1: [-most for most in piles.most]}
        self._queue: list[tuple[float, int, Bound]] = []
        self._order = counter()
        self._is_branch = False
        for ground in grounds:
            self.add(ground)

    def branch(self) -> Bounds:
        """A copy, to suppose something in."""
        other = copy(self)
        other.known = self.known.copy()
        other.choices = self.choices.copy()
        other._extra = self._extra.copy()
        other._values = {sign: values.copy() for sign, values in self._values.items()}
        other._queue = self._queue.copy()
        other._is_branch = True
        return other

    def add(self, ground: Ground, premises: tuple[Bound, ...] = (), only: Statement | None = None) -> None:
        """Take a ground into account, or `only` one part of it."""
        self._require(only or ground.statement, ground, premises)

    def offer(self, bound: Bound) -> None:
        if bound.side is None or bound.value > self.value(bound.side):
            heappush(self._queue, (bound.cost, next(self._order), bound))

    def every_row(self) -> list[Row]:
        return self.rows + self._extra

    def value(self, side: Side) -> int:
        return self._values[side[1]][side[0]]

    def is_fixed(self, count: int) -> bool:
        return self._values[1][count] == -self._values[-1][count]

    def spread(self, goal: Statement | None = None) -> Bound | None:
        """Draw conclusions until the goal is settled or none is left. Gives a contradiction, if one is met."""
        watched = {count for part in goal.inequalities() for count, _ in part.terms} if goal else set()
        is_sum = goal and any(abs(weight) > 1 for part in goal.inequalities() for _, weight in part.terms)
        if is_sum:
            watched = set()  # A row is added up with all that is known of it, not with just enough.
        elif goal and self.settling(goal) is not None:
            return None
        while self._queue or self._narrow_choices():
            if goal and is_sum and self._queue[0][0] > PLAIN and self._queue[0][2].side:
                is_sum = False
                watched = {count for part in goal.inequalities() for count, _ in part.terms}
                if self.settling(goal) is not None:
                    break
            bound = heappop(self._queue)[2]
            if bound.side is None:
                return bound
            count, sign = bound.side
            if bound.value <= self._values[sign][count]:
                continue
            if bound.value + self._values[-sign][count] > 0:
                return _bound(None, 0, None, (bound, *self._premises([(count, -sign)])))
            self.known[bound.side] = bound
            self._values[sign][count] = bound.value
            for row in self._watching.get(bound.side, ()):
                self._apply(row)
            for row in self._extra:
                self._apply(row)
            if goal and count in watched and self.settling(goal) is not None:
                break
        return None

    def settling(self, goal: Statement) -> tuple[Bound, ...] | None:
        """The bounds that make a statement true, if they do."""
        if isinstance(goal, Inequality):
            if any(abs(weight) > 1 for _, weight in goal.terms):
                least, used = self.least_sum(goal.terms)
                return used if least >= goal.least else None
            return self._enough(goal)
        found = [bounds for part in goal.parts if (bounds := self.settling(part)) is not None]
        if goal.is_all:
            return tuple(dict.fromkeys(sum(found, ()))) if len(found) == len(goal.parts) else None
        return min(found, key=lambda bounds: sum(bound.cost for bound in bounds), default=None)

    def least_sum(self, terms: Sequence[tuple[int, int]]) -> tuple[int, tuple[Bound, ...]]:
        """The least that a weighted sum can be, with each pile's unknown cards at their worst, and what says so."""
        weights = dict(terms)
        piles: dict[Pile, None] = {self.piles.cells[count][0]: None for count in weights}
        total = 0
        used: list[Side] = []
        for pile in piles:
            counts = sorted(pile.counts.values(), key=lambda count: weights.get(count, 0))
            total += sum(weights.get(count, 0) * self.value((count, 1)) for count in counts)
            used += [(count, 1) for count in counts]
            room = pile.size - sum(self.value((count, 1)) for count in counts)
            for count in counts:
                taken = min(room, -self.value((count, -1)) - self.value((count, 1)))
                total += weights.get(count, 0) * taken
                room -= taken
                if not room:
                    break
                used.append((count, -1))
        return total, self._premises(used)

    def _enough(self, goal: Inequality) -> tuple[Bound, ...] | None:
        """Few of the known bounds that make the inequality true."""
        slack = sum(self.value(side) for side in goal.terms) - goal.least
        if slack < 0:
            return None
        needed = []
        for bound in sorted(self._premises(goal.terms), key=lambda bound: -bound.cost):
            assert bound.side
            gain = bound.value + (self.piles.most[bound.side[0]] if bound.side[1] < 0 else 0)
            if gain <= slack:
                slack -= gain
            else:
                needed.append(bound)
        return tuple(sorted(needed, key=lambda bound: bound.side or ()))

    def _require(self, statement: Statement, ground: Ground | None, premises: tuple[Bound, ...]) -> None:
        if isinstance(statement, Inequality):
            row = Row(statement, ground, premises)
            if self._is_branch:
                self._extra.append(row)
            else:
                self.rows.append(row)
                for count, weight in statement.terms if len(statement.terms) > 1 else ():
                    self._watching[count, -1 if weight > 0 else 1].append(row)
            self._apply(row)
        elif statement.is_all:
            for part in statement.parts:
                self._require(part, ground, premises)
        else:
            self.choices.append((statement, Row(Inequality((), 0), ground, premises)))

    def _narrow_choices(self) -> bool:
        """Where all parts of a disjunction but one are false, that one holds. Did anything follow?"""
        choices = self.choices
        self.choices = []
        is_narrower = False
        for choice, row in choices:
            against = [self.settling(part.negated()) for part in choice.parts]
            left = [part for part, found in zip(choice.parts, against, strict=True) if found is None]
            if len(left) > 1:
                self.choices.append((choice, row))
                continue
            is_narrower = True
            premises = row.premises + tuple(bound for found in against for bound in found or ())
            self._require(left[0] if left else Inequality((), 1), row.ground, tuple(dict.fromkeys(premises)))
        return bool(self._queue) or (is_narrower and self._narrow_choices())

    def _apply(self, row: Row) -> None:
        """Each term of an inequality must make up what the others, at their best, leave."""
        least, most = self._values[1], self._values[-1]
        terms = row.inequality.terms
        slack = -row.inequality.least
        for count, weight in terms:
            slack += -weight * most[count] if weight > 0 else weight * least[count]
        if slack < 0:
            self.offer(_bound(None, 0, row.ground, row.premises + self._premises(_best(terms))))
            return
        for count, weight in terms:
            spare = slack // abs(weight)
            if spare < -most[count] - least[count]:
                side, value = ((count, 1), -most[count] - spare) if weight > 0 else ((count, -1), -least[count] - spare)
                others = self._premises(other for other in _best(terms) if other[0] != count)
                self.offer(_bound(side, value, row.ground, row.premises + others))

    def _premises(self, sides: Iterable[Side]) -> tuple[Bound, ...]:
        return tuple(self.known[side] for side in sides if side in self.known)


def _best(terms: Iterable[tuple[int, int]]) -> list[Side]:
    """For each term, the bound at which it helps most."""
    return [(count, -1 if weight > 0 else 1) for count, weight in terms]


def _bound(side: Side | None, value: int, ground: Ground | None, premises: tuple[Bound, ...]) -> Bound:
    return Bound(side, value, ground, premises, (ground.cost if ground else 0) + sum(one.cost for one in premises))

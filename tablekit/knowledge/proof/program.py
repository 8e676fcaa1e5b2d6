"""A view's constraints as an integer program: a solution is a world, and no solution is a proof."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import gcd
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.csgraph import connected_components

from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import All, AtLeast, Fact, Not
from tablekit.core.observer.constraints import CardSum, Constraints, less
from tablekit.knowledge.sampling.factor_graph import Array

MOST_BRANCHES = 2000
HEAVIEST = 100_000
"""The solver works in floats, to about one part in a million, so it can't tell larger weights from their neighbours."""
INFEASIBLE = "(HiGHS Status 8:"
"""SciPy gives status 2 for a faulty model too, and passes on HiGHS's own status only in its message."""
LONG_SUM = 48
SPAN = 4
"""A long sum gets a running total every few terms, which keeps the program's size linear in the game's length."""
ALWAYS = -1
"""The clue of what the rules alone say."""
Bundles = list[tuple[str, ...]]
Outcome = Bundles | Literal["impossible", "undecided"]


class Block(NamedTuple):
    """Rows of the program, each with its bounds and the clue that it stands on."""

    matrix: sparse.csr_array
    low: Array
    high: Array
    clues: Array


class Rows:
    """Facts as rows. Each choice within a fact gets a switch: a variable that, when 1, makes its branch hold."""

    def __init__(self, program: Program, width: int) -> None:
        self.program = program
        self.width = width
        self.rows: list[tuple[Counter[int], int, int]] = []

    def require(
        self, fact: Fact, zones: Mapping[str, CardSum], clue: int, truth: bool = True, switch: int = -1
    ) -> None:
        if isinstance(fact, Not):
            self.require(fact.fact, zones, clue, not truth, switch)
        elif isinstance(fact, AtLeast):
            self._atom(fact, zones, clue, truth, switch)
        elif isinstance(fact, All) == truth or len(fact.inner()) == 1:
            for part in fact.inner():
                self.require(part, zones, clue, truth, switch)
        else:
            switches = range(self.width, self.width + len(fact.inner()))
            self.width += len(switches)
            self._row(Counter(switches), 1, 0, clue, switch)
            for part, its in zip(fact.inner(), switches, strict=True):
                self.require(part, zones, clue, truth, its)

    def _atom(self, atom: AtLeast, zones: Mapping[str, CardSum], clue: int, truth: bool, switch: int) -> None:
        kinds = self.program.kinds
        observed = self.program.observed
        side = 1 if truth else -1
        row: Counter[int] = Counter()
        unit = gcd(*(weight for _, _, weight in atom.terms)) or 1
        lowest = 0
        for zone, weights in atom.by_zone:
            signed = {card: side * weight // unit for card, weight in weights.items() if card in kinds}
            if max(map(abs, signed.values()), default=0) > HEAVIEST:
                raise OutOfReach(f"a proof can hold weights up to {HEAVIEST:,}, and '{atom}' has larger ones")
            by_copies = sum(min(weight, 0) * observed.layout.copies[card] for card, weight in signed.items())
            lowest += max(by_copies, min([0, *signed.values()]) * observed.size(zones[zone]))
            for card, weight in signed.items():
                for bundle, sign in zones[zone]:
                    row[bundle * len(kinds) + kinds[card]] += weight * sign
        least = -(-atom.least // unit)
        highest = sum(abs(weight) * observed.bundles[at // len(kinds)].size for at, weight in row.items())
        self._row(row, min(max(least if truth else 1 - least, lowest), highest + 1), lowest, clue, switch)

    def _row(self, row: Counter[int], least: int, lowest: int, clue: int, switch: int) -> None:
        if switch >= 0:
            row[switch] -= least - lowest
        self.rows.append((row, least if switch < 0 else lowest, clue))

    def block(self) -> Block:
        entries = np.array([(n, *item) for n, (row, _, _) in enumerate(self.rows) for item in row.items()], int)
        rows, columns, values = entries.reshape(-1, 3).T
        low, clues = np.array([row[1:] for row in self.rows], int).reshape(-1, 2).T
        matrix = sparse.csr_array((values, (rows, columns)), shape=(len(self.rows), self.width))
        return Block(matrix, low, np.full(len(low), np.inf), clues)


class Program:
    """A variable counts one kind of card in one bundle, or in a running total of bundles."""

    def __init__(self, observed: Constraints) -> None:
        self.observed = observed
        self.kinds = {card: number for number, card in enumerate(observed.layout.copies)}
        self._most = np.array([self._room(bundle.sort, bundle.size) for bundle in observed.bundles]).ravel()
        self._seen = np.array([self._vector(Counter(bundle.cards or ()), 0) for bundle in observed.bundles]).ravel()
        self._seen_by = np.repeat(
            [_clue(p.clue) if p.cards is not None else -2 for p in observed.bundles], len(self.kinds)
        )
        self._totals: dict[CardSum, int] = {}
        limits = self._limits()
        tests = Rows(self, limits.matrix.shape[1])
        for test in observed.tests:
            tests.require(test.fact, test.zones, _clue(test.clue))
        self._blocks = [self._sizes(), limits, *self._kits(), tests.block()]
        self._width = tests.width

    def _vector(self, copies: Mapping[str, int], default: float) -> list[float]:
        return [copies.get(card, default) for card in self.kinds]

    def _room(self, sort: str, size: int) -> list[int]:
        layout = self.observed.layout
        return [min(size, layout.copies[card]) if layout.sort_of[card] == sort else 0 for card in self.kinds]

    def _sums(self, sums: Sequence[CardSum]) -> sparse.csr_array:
        entries = np.array([(n, *term) for n, cards in enumerate(sums) for term in cards], int).reshape(-1, 3)
        return sparse.csr_array(
            (entries[:, 2], entries[:, :2].T), shape=(len(sums), len(self.observed.bundles) + len(self._totals))
        )

    def _short(self, cards: CardSum) -> CardSum:
        """The same sum, with a running total for all but its last few terms."""
        total: CardSum = ()
        last = len(cards) // SPAN * SPAN if len(cards) > LONG_SUM else 0
        for start in range(0, last, SPAN):
            number = len(self.observed.bundles) + len(self._totals)
            total = ((self._totals.setdefault(total + cards[start : start + SPAN], number), 1),)
        return total + cards[last:]

    def _sizes(self) -> Block:
        sizes = np.array([bundle.size for bundle in self.observed.bundles])
        matrix = sparse.kron(sparse.eye_array(len(sizes)), np.ones((1, len(self.kinds))), "csr")
        return Block(matrix, sizes, sizes, np.full(len(sizes), ALWAYS))

    def _limits(self) -> Block:
        bundles = self.observed.bundles
        size = len(self.kinds)
        left = [less(p.source, ((n, 1),)) for n, p in enumerate(bundles) if p.source is not None and p.kits is None]
        limits = self.observed.limits
        low = [[0.0] * size] * len(left) + [self._vector(limit.least, -np.inf) for limit in limits]
        high = [[np.inf] * size] * len(left) + [self._vector(limit.most, np.inf) for limit in limits]
        clues = [ALWAYS] * len(left) + [_clue(limit.clue) for limit in limits]
        sums = [self._short(cards) for cards in (*left, *(limit.cards for limit in limits))]
        sums += [less(terms, ((number, 1),)) for terms, number in self._totals.items()]
        zeros = [[0.0] * size] * len(self._totals)
        low = low + zeros
        high = high + zeros
        clues = clues + [ALWAYS] * len(zeros)
        matrix = sparse.kron(self._sums(sums), sparse.eye_array(size), "csr")
        return Block(matrix, np.ravel(low), np.ravel(high), np.repeat(clues, size).astype(int))

    def _kits(self) -> list[Block]:
        blocks = []
        zeros = np.zeros(len(self.kinds))
        for number, bundle in enumerate(self.observed.bundles):
            if bundle.kits is not None and bundle.source is not None:
                kits = np.array([self._vector(Counter(bundle.kits.get(card, ())), 0) for card in self.kinds]).T
                own = sparse.kron(self._sums([((number, 1),)]), sparse.eye_array(len(zeros)), "csr")
                matrix = own - sparse.kron(self._sums([bundle.source]), kits, "csr")
                blocks.append(Block(matrix, zeros, zeros, np.full(len(zeros), ALWAYS)))
        return blocks

    def solve(self, fact: Fact | None = None, clues: Collection[int] | None = None, *, whole: bool = False) -> Outcome:
        """A world in which the fact is true now, heeding only `clues` if they are given.

        Unless `whole`, only the cards that bear on the fact are worked out, and the rest is taken to be possible.
        """
        asked = Rows(self, self._width)
        if fact is not None:
            asked.require(fact, self.observed.snapshot(fact.zones), ALWAYS)
        blocks = [*self._blocks, asked.block()]
        totals = len(self._totals) * len(self.kinds)
        switches = asked.width - len(self._most) - totals
        bound = np.full(totals, self._most.sum())
        heeded = [ALWAYS, *(range(len(self.observed.clues)) if clues is None else clues)]
        seen = np.isin(self._seen_by, heeded)
        least = np.concatenate([self._seen * seen, -bound, np.zeros(switches)])
        most = np.concatenate([np.where(seen, self._seen, self._most), bound, np.ones(switches)])
        widened = [sparse.csr_array((m.data, m.indices, m.indptr), shape=(m.shape[0], asked.width)) for m, *_ in blocks]
        matrix = sparse.vstack(widened, format="csr")
        free = np.flatnonzero(least < most)
        low, high, reasons = (np.concatenate(arrays) for arrays in list(zip(*blocks, strict=True))[1:])
        fixed = matrix @ np.where(least < most, 0, least)
        low = low - fixed
        high = high - fixed
        matrix = matrix[:, free]
        matrix.eliminate_zeros()
        heed = np.isin(reasons, heeded)
        empty = np.diff(matrix.indptr) == 0
        if (heed & empty & ((low > 0) | (high < 0))).any():
            return "impossible"
        rows = np.flatnonzero(heed & ~empty & (np.isfinite(low) | np.isfinite(high)))
        if fact is not None and not whole:
            rows, columns = _bearing(matrix[rows], rows, len(low) - len(asked.rows))
            matrix = matrix[:, columns]
            free = free[columns]
        if len(free):
            result = milp(
                np.zeros(len(free)),
                integrality=np.ones(len(free)),
                bounds=Bounds(least[free], most[free]),
                constraints=LinearConstraint(matrix[rows], low[rows], high[rows]),
                options={"node_limit": MOST_BRANCHES},
            )
            if result.x is None:
                return "impossible" if result.status == 2 and INFEASIBLE in result.message else "undecided"
            found = result.x.round().astype(np.int64)
            sums = matrix[rows].astype(np.int64) @ found
            if ((sums < low[rows]) | (sums > high[rows])).any() or ((found < least[free]) | (found > most[free])).any():
                return "undecided"
            least[free] = found
        counts = least[: len(self._most)].astype(int).reshape(-1, max(len(self.kinds), 1))
        return [tuple(card for card, n in zip(self.kinds, row, strict=True) for _ in range(n)) for row in counts]

    def least_clues(self, fact: Fact | None = None) -> list[int]:
        """Few clues that leave no world in which the fact is true, none of them needless. All together must leave none.

        With no fact, they are clues that can't all be true. This is Junker's QuickXplain, which prefers later clues.
        """

        def suffice(clues: Sequence[int]) -> bool:
            return self.solve(fact, clues, whole=fact is None) == "impossible"

        def least(kept: list[int], doubtful: list[int]) -> list[int]:
            if len(doubtful) <= 1:
                return doubtful
            first = doubtful[: len(doubtful) // 2]
            second = doubtful[len(doubtful) // 2 :]
            if suffice(kept + first):
                return least(kept, first)
            second = least(kept + first, second)
            return second if suffice(kept + second) else least(kept + second, first) + second

        observed = self.observed
        used = {limit.clue for limit in observed.limits} | {test.clue for test in observed.tests}
        used |= {bundle.clue for bundle in observed.bundles if bundle.cards is not None}
        return [] if suffice([]) else sorted(least([], sorted((n for n in used if n is not None), reverse=True)))

    def first_impossible(self, fact: Fact | None = None) -> int | None:
        """The first step whose clues, with those before it, leave no world in which the fact is true now."""
        steps = [clue.step for clue in self.observed.clues]

        def impossible(step: int) -> bool:
            return self.solve(fact, [n for n, its in enumerate(steps) if its <= step], whole=True) == "impossible"

        last = len(self.observed.templates)
        return bisect_left(range(last), True, key=impossible) if impossible(last) else None


def first_impossible(view: TableView) -> int | None:
    """The first step of a seat's notes, counting from 1, that no deal can explain."""
    return Program(view.constraints()).first_impossible()


def _clue(clue: int | None) -> int:
    return ALWAYS if clue is None else clue


def _bearing(matrix: sparse.csr_array, rows: Array, first_asked: int) -> tuple[Array, Array]:
    """The rows and columns that are linked to the asked rows."""
    _, labels = connected_components(sparse.block_array([[None, matrix], [matrix.T, None]]), directed=False)
    linked = np.isin(labels, labels[: len(rows)][rows >= first_asked])
    return rows[linked[: len(rows)]], np.flatnonzero(linked[len(rows) :])

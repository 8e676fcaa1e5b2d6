"""Counting arguments: inequalities that add up to a contradiction, found by linear programming.

"Bo, Di and Eli played four Romances between them" is a statement about several piles at once, which no bound on one
pile can make. By Farkas's lemma, inequalities with no solution have multiples that add up to `0 >= 1`. The cheapest
such sum is the shortest counting argument.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from tablekit.knowledge.proof.bounds import Bounds, Row

MANY_ROWS = 4000
"""With more, rows whose counts are all known are left out: the bounds say what they would."""
LARGEST_MULTIPLE = 60
TINY = 1e-3


def refutation(bounds: Bounds, supposed: Sequence[Row] = (), use_lemmas: bool = True) -> list[tuple[int, Row]] | None:
    """The rows, each with its multiple, whose sum can't hold within the piles' sizes. A known bound is a row too."""
    rows = [*supposed, *_open_rows(bounds)]
    counts = {count for row in rows for count, _ in row.inequality.terms}
    for (count, _), bound in bounds.known.items() if use_lemmas else ():
        if count in counts and (bound.premises or not bound.ground):
            rows.append(Row(bound.inequality, None, (bound,)))
    matrix, least, columns = _matrix(rows)
    most = np.array([bounds.piles.most[count] for count in columns])
    # Beside the rows, each count is at most what its pile has room for. That it is at least 0 makes these inequalities.
    weights = sparse.hstack([matrix.T, -sparse.eye_array(len(columns))])
    gain = np.concatenate([least, -most])
    costs = np.array([row.cost + TINY for row in rows] + [TINY] * len(columns))
    found = linprog(costs, sparse.vstack([weights, -gain[None]]), np.append(np.zeros(len(columns)), -1))
    if found.x is None:
        return None
    used = [(share, row) for share, row in zip(found.x, rows, strict=False) if share > 1e-7]
    smallest = min(share for share, _ in used)
    shares = [Fraction(share / smallest).limit_denominator(LARGEST_MULTIPLE) for share, _ in used]
    scale = lcm(*(share.denominator for share in shares))
    multiples = [(int(share * scale), row) for share, (_, row) in zip(shares, used, strict=True)]
    return multiples if _is_contradiction(multiples, bounds.piles.most) else None


def solution(bounds: Bounds) -> dict[int, float] | None:
    """Values for the counts, perhaps fractions, that satisfy every row. None if there are none."""
    matrix, least, columns = _matrix(_open_rows(bounds))
    if not columns:
        return {}
    ranges = [(bounds.value((count, 1)), -bounds.value((count, -1))) for count in columns]
    found = linprog(np.zeros(len(columns)), -matrix, -least, bounds=ranges)
    return None if found.x is None else dict(zip(columns, found.x.tolist(), strict=True))


def _open_rows(bounds: Bounds) -> list[Row]:
    rows = bounds.every_row()
    if len(rows) <= MANY_ROWS:
        return rows
    still_open = [row for row in rows if not all(bounds.is_fixed(count) for count, _ in row.inequality.terms)]
    counts = {count for row in still_open for count, _ in row.inequality.terms if bounds.is_fixed(count)}
    seen = [row for row in rows if len(row.inequality.terms) == 1 and row.inequality.terms[0][0] in counts]
    return still_open + seen


def _matrix(rows: Sequence[Row]) -> tuple[sparse.csr_array, np.ndarray, list[int]]:
    """The rows' weights and right-hand sides, and the count of each column."""
    entries = [(number, count, weight) for number, row in enumerate(rows) for count, weight in row.inequality.terms]
    numbers, counts, weights = np.array(entries, np.int64).reshape(-1, 3).T
    columns, places = np.unique(counts, return_inverse=True)
    matrix = sparse.csr_array((weights, (numbers, places)), shape=(len(rows), len(columns)))
    return matrix, np.array([row.inequality.least for row in rows]), columns.tolist()


def _is_contradiction(multiples: Sequence[tuple[int, Row]], most: Sequence[int]) -> bool:
    """The solver works in floats, so its answer is checked in whole numbers."""
    weights: dict[int, int] = {}
    for multiple, row in multiples:
        for count, weight in row.inequality.terms:
            weights[count] = weights.get(count, 0) + multiple * weight
    best = sum(weight * most[count] for count, weight in weights.items() if weight > 0)
    return best < sum(multiple * row.inequality.least for multiple, row in multiples)

"""Intervals for what was counted in many games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from math import fsum, inf, sqrt
from statistics import NormalDist

from tablekit.knowledge.estimates import Estimate, wilson

RISK = 0.05
"""How often an interval may miss the truth."""
Z = NormalDist().inv_cdf(1 - RISK / 2)


def strict_z(comparisons: int) -> float:
    """The normal quantile at which this many intervals all hold together, 95 times in 100 (Bonferroni)."""
    return NormalDist().inv_cdf(1 - RISK / 2 / max(1, comparisons))


def win_rate(games: Mapping[tuple[int, int], int], z: float = Z) -> Estimate:
    """Wins over tries, from how many games had so many (tries, wins).

    Two seats of one game don't win independently, so the spread between whole games sets the interval.
    """
    tries = sum(n * times for (n, _), times in games.items())
    p = sum(wins * times for (_, wins), times in games.items()) / tries
    variance = fsum((wins - p * n) ** 2 * times for (n, wins), times in games.items()) / tries**2
    return wilson(p, min(tries, p * (1 - p) / variance) if variance > 1e-18 else sum(games.values()), z)


def mean(values: Counter[float], z: float = Z) -> Estimate:
    """The mean of independent values, from how often each came up, with Student's interval."""
    n = values.total()
    centre = fsum(value * times for value, times in values.items()) / n
    if n < 2:
        return Estimate(centre, -inf, inf)
    variance = fsum((value - centre) ** 2 * times for value, times in values.items()) / (n - 1)
    half = student(z, n) * sqrt(variance / n)
    return Estimate(centre, centre - half, centre + half)


def student(z: float, n: int) -> float:
    """What a normal quantile widens to when the spread is itself estimated from `n` values."""
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, NormalDist().cdf(z)))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`second - first`, with Newcombe's interval."""
    gap = second - first
    below = sqrt((second - second.low) ** 2 + (first.high - first) ** 2)
    above = sqrt((second.high - second) ** 2 + (first - first.low) ** 2)
    return Estimate(gap, gap - below, gap + above)

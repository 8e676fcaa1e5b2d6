"""Equilibria by counterfactual regret minimisation (CFR), on the sequence form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from numbers import Real

import numpy as np

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.protocol import Game
from tablekit.core.walks import MOST_NODES
from tablekit.solving.sequences import Array, SequenceForm
from tablekit.solving.strategies import Strategy

PREDICTION = 0.5
"""How much of the latest regret is expected to come again. Poker does best with none, most other games with all."""
REGRET_DISCOUNT = 2
AVERAGE_DISCOUNT = 5
TRACES = (1e-3, 1e-4, 1e-5, 1e-7)
PATIENCE = 128


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """The best profile that `solve` found. It is an equilibrium, to within `tolerance`, only if `converged`."""

    game: Game
    policy: Strategy
    values: tuple[float, ...]
    """Each seat's expected payoff when all follow `policy`."""
    gains: tuple[float, ...]
    """What each seat would gain by a best response."""
    tolerance: float
    iterations: int
    nodes: int
    constant_sum: bool

    @property
    def nash_conv(self) -> float:
        return sum(self.gains)

    @property
    def exploitability(self) -> float:
        return self.nash_conv / self.game.players

    @property
    def converged(self) -> bool:
        return self.nash_conv <= self.tolerance

    def _summary(self) -> list[str]:
        verdict = f"an equilibrium to within {self.tolerance:g}" if self.converged else "not converged"
        places = min(6, max(2, int(-np.log10(self.nash_conv + 1e-12))))
        values = ", ".join(f"p{seat} {round(value, places) + 0:.10g}" for seat, value in enumerate(self.values))
        lines = [
            f"{self.game.title}: {verdict}.",
            f"Gap (NashConv) {self.nash_conv:.2g} after {self.iterations:,} iterations on {self.nodes:,} nodes.",
            f"Expected payoffs: {values}.",
        ]
        assured = self.game.players == 1 or (self.game.players == 2 and self.constant_sum)
        if not self.converged:
            hope = "Raise max_iterations." if assured else "CFR need not converge in a game like this."
            lines.append(f"The gap is over the tolerance of {self.tolerance:g}. {hope}")
        elif not assured:
            lines.append("Other equilibria may pay differently: this is no constant-sum game of two seats.")
        return lines

    def __repr__(self) -> str:
        return "\n".join([*self._summary(), repr(self.policy)])

    def _repr_html_(self) -> str:
        verdict, *rest = map(escape, self._summary())
        summary = f'<p class="tex2jax_ignore mathjax_ignore"><b>{verdict}</b><br>{"<br>".join(rest)}</p>'
        return summary + self.policy._repr_html_()


def solve(
    game: Game, tolerance: float = 1e-3, *, max_iterations: int = 20_000, max_nodes: int = MOST_NODES
) -> Solution:
    """Look for a Nash equilibrium, until the seats' gains from best responses sum to `tolerance` or less.

    That point is sure to come only in a constant-sum game of two seats. Otherwise, or at `max_iterations`, the result
    may have `converged` false. A tree that is infinite or over `max_nodes` raises OutOfReach.
    An iteration takes time in proportion to the number of leaves.

    >>> round(solve(tk.game("kuhn"), tolerance=1e-6).values[0], 4)
    -0.0556
    """
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not float(tolerance) >= 0:
        raise ValueError(f"tolerance must be a number, 0 or more, not {tolerance!r}")
    tolerance, limit = float(tolerance), whole("max_iterations", max_iterations, 1)
    form = SequenceForm(game, max_nodes)
    best, gap, iterations = _search(form, tolerance, limit)
    tidied = (_tidied(form, best, trace) for trace in TRACES)
    best = next((tidy for tidy in tidied if _gap(form, tidy) <= max(gap, min(2 * gap, tolerance))), best)
    values, gains = form.assess(best)
    odds = (row for choices, behaviour in zip(form.seats, best, strict=True) for row in choices.split(behaviour))
    figures = tuple(values), tuple(gains), tolerance, iterations, form.nodes, form.constant_sum
    return Solution(game, Strategy(game, odds), *figures)


def _search(form: SequenceForm, tolerance: float, limit: int) -> tuple[list[Array], float, int]:
    """The profile with the smallest gap that learning came to, that gap, and the iterations taken."""
    best, gap = [choices.uniform for choices in form.seats], np.inf
    learner, check_at, review_at, reviewed = Learner(form, best), 1, PATIENCE, np.inf
    for iterations in tracked(range(1, limit + 1), "Solving", limit):
        learner.iterate()
        if learner.iterations < check_at and iterations < limit:
            continue
        check_at += 1 + min(check_at // 4, 24)
        # Theory backs the average, but the latest play often gets there first, and can reach a pure strategy.
        for candidate in (learner.average(), list(learner.current)):
            if (found := _gap(form, candidate)) < gap:
                best, gap = candidate, found
        # The first iterations cost little beside the walk, and give a small game its textbook figures.
        if gap <= (tolerance if iterations >= PATIENCE else tolerance / 1000):
            break
        if iterations >= review_at:
            # Huge early regrets can hold a seat to a move long after it has gone bad. Forgetting them frees it.
            if gap > 0.9 * reviewed:
                learner, check_at = Learner(form, best), 1
            review_at, reviewed = 2 * review_at, gap
    return best, gap, iterations


class Learner:
    """Predictive CFR+ with discounted regrets and averages. The seats update in turn."""

    def __init__(self, form: SequenceForm, start: Sequence[Array]) -> None:
        self.form = form
        self.iterations = 0
        self.current = list(start)
        self.plans = form.plans(self.current)
        self.regrets = [np.zeros(choices.size) for choices in form.seats]
        self.totals = [np.zeros(choices.size) for choices in form.seats]

    def iterate(self) -> None:
        t = self.iterations = self.iterations + 1
        kept = t**REGRET_DISCOUNT / (t**REGRET_DISCOUNT + 1)
        for seat, choices in enumerate(self.form.seats):
            worth = choices.worth(self.form.takings(seat, self.plans), self.current[seat])
            regret = worth - choices.by_set(np.add, worth * self.current[seat])
            self.regrets[seat] = np.maximum(self.regrets[seat] + regret, 0) * kept
            hoped = np.maximum(self.regrets[seat] + PREDICTION * regret, 0)
            self.current[seat] = choices.behaviour(hoped, self.current[seat])
            self.plans[seat] = choices.plan(self.current[seat])
            self.totals[seat] = self.totals[seat] * ((t - 1) / t) ** AVERAGE_DISCOUNT + self.plans[seat]

    def average(self) -> list[Array]:
        return [
            choices.behaviour(self.totals[seat], self.current[seat]) for seat, choices in enumerate(self.form.seats)
        ]


def _gap(form: SequenceForm, behaviours: Sequence[Array]) -> float:
    return float(sum(form.assess(behaviours)[1]))


def _tidied(form: SequenceForm, behaviours: Sequence[Array], trace: float) -> list[Array]:
    """Without the traces that the first iterations leave on bad moves."""
    pairs = zip(form.seats, behaviours, strict=True)
    return [choices.behaviour(np.where(odds < trace, 0, odds), odds) for choices, odds in pairs]

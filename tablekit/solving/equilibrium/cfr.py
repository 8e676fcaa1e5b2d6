"""Nash equilibria by counterfactual regret minimisation (CFR), whose cost grows only with the number of leaves."""

from __future__ import annotations

import numpy as np

from tablekit._util.progress import tracked
from tablekit.solving.equilibrium.game_tree import Array
from tablekit.solving.equilibrium.sequences import SequenceForm

PREDICTION = 0.5
"""How much of the latest regret is expected to come again. Poker does best with none, most other games with all."""
REGRET_DISCOUNT = 2
AVERAGE_DISCOUNT = 5
PATIENCE = 128


def minimise_regret(form: SequenceForm, tolerance: float, limit: int) -> tuple[Array, int]:
    """The profile with the smallest NashConv that learning came to, and the iterations that it took."""
    best = form.tree.uniform
    gap = reviewed_gap = np.inf
    learner = RegretMinimiser(form, best)
    check_at = 1
    review_at = PATIENCE
    for iterations in tracked(range(1, limit + 1), "Solving", limit):
        learner.iterate()
        if learner.iterations < check_at and iterations < limit:
            continue
        check_at += 1 + min(check_at // 4, 24)
        # Theory backs the average, but the latest play often gets there first, and can reach a pure strategy.
        for candidate in (learner.average(), learner.current.copy()):
            found = form.nash_conv(candidate)
            if found < gap:
                best = candidate
                gap = found
        # The first iterations cost little beside the walk, and give a small game its textbook figures.
        if gap <= (tolerance if iterations >= PATIENCE else tolerance / 1000):
            break
        if iterations >= review_at:
            # Huge early regrets can hold a seat to a move long after it has gone bad. Forgetting them frees it.
            if gap > 0.9 * reviewed_gap:
                learner = RegretMinimiser(form, best)
                check_at = 1
            review_at *= 2
            reviewed_gap = gap
    return best, iterations


class RegretMinimiser:
    """Predictive CFR+ with discounted regrets and averages. The seats update in turn."""

    def __init__(self, form: SequenceForm, start: Array) -> None:
        self.form = form
        self.iterations = 0
        self.current = start.copy()
        self._plan = form.plan(start)
        self._regrets = np.zeros(len(start))
        self._total_plan = np.zeros(len(start))
        self._own_actions = [form.tree.seat_of_action == seat for seat in form.seats]

    def iterate(self) -> None:
        form = self.form
        self.iterations += 1
        t = self.iterations
        kept = t**REGRET_DISCOUNT / (t**REGRET_DISCOUNT + 1)
        for seat, own in enumerate(self._own_actions):
            values = form.action_values(seat, form.leaf_values(seat, self._plan), self.current)
            regrets = values - form.tree.by_point(np.add, values * self.current)
            np.copyto(self._regrets, np.maximum(self._regrets + regrets, 0) * kept, where=own)
            predicted = np.maximum(self._regrets + PREDICTION * regrets, 0)
            self.current = self._in_proportion(predicted * own)
            form.update_plan(self._plan, seat, self.current)
        self._total_plan = self._total_plan * ((t - 1) / t) ** AVERAGE_DISCOUNT + self._plan

    def average(self) -> Array:
        return self._in_proportion(self._total_plan)

    def _in_proportion(self, weights: Array) -> Array:
        """Play in proportion to the weights, or as now where they are all 0."""
        totals = self.form.tree.by_point(np.add, weights)
        profile: Array = np.divide(weights, totals, out=self.current.copy(), where=totals > 0)
        return profile

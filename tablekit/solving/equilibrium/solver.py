"""`solve`: an equilibrium that is rational at every information set, or the nearest that can be found.

The central path comes first. If the game is too large for it, or the path is lost, CFR looks for a Nash equilibrium,
whose irrational moves are then replaced as far as that keeps it one. Whatever is returned is measured afresh.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.protocol import Game, View
from tablekit.core.seats import player_names
from tablekit.core.walks import MOST_NODES
from tablekit.solving.equilibrium.assessments import Assessment
from tablekit.solving.equilibrium.central_path import CentralPath
from tablekit.solving.equilibrium.cfr import minimise_regret
from tablekit.solving.equilibrium.game_tree import Array, GameTree
from tablekit.solving.equilibrium.sequences import SequenceForm
from tablekit.solving.equilibrium.strategies import Beliefs, Strategy, StrategyTable, Tabulated, information_set_text
from tablekit.solving.profiles import checked_tolerance

TOLERANCE = 1e-3
MOST_PATH_NODES = 60_000
MOST_PATH_UNKNOWNS = 6_000
LEEWAYS = (1, 0.1, 0.01)
"""The path is followed loosely, which is quick, and more closely each time that it is lost."""
MOST_PATH_STEPS = 500
SMALL_TREE = 1_000
FURTHER_STEPS = 6
"""In a small tree the path is followed so far past the tolerance, which gives the textbook's figures."""
TRACES = (1e-3, 1e-4, 1e-5, 1e-7)
"""Probabilities below one of these are rounded to 0, if the result is as good."""
MOST_MENDING_ROUNDS = 40


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Tabulated):
    """What `solve` found. It draws itself as a table, under a summary that says how good it is.

    Attributes
    ----------
    game : Game
    policy : Strategy
        Every seat's strategy. It serves as a bot and as `policy=`.
    beliefs : Beliefs
        What the mover believes at each information set, reached or not.
    values, gains : tuple of float
        For each seat, its expected payoff, and what it would gain by a best response.
    worst_gain : float
        The most that a seat would gain by playing otherwise from any one information set on, given its beliefs.
    worst_set : View or None
        The information set at which that is so.
    tolerance : float
    iterations : int
        The steps along the central path, and the iterations of CFR.
    nodes : int
    constant_sum : bool

    Examples
    --------
    >>> solution = tk.solve(tk.game("entry"))
    >>> solution.rational, solution.values
    (True, (1.0, 1.0))
    """

    game: Game
    policy: Strategy
    beliefs: Beliefs
    values: tuple[float, ...]
    gains: tuple[float, ...]
    worst_gain: float
    worst_set: View | None
    tolerance: float
    iterations: int
    nodes: int
    constant_sum: bool

    @property
    def nash_conv(self) -> float:
        """The sum of the seats' gains."""
        return sum(self.gains)

    @property
    def exploitability(self) -> float:
        """The mean of the seats' gains."""
        return self.nash_conv / self.game.players

    @property
    def converged(self) -> bool:
        """Is it a Nash equilibrium, to within the tolerance?"""
        return self.nash_conv <= self.tolerance

    @property
    def rational(self) -> bool:
        """Is it also rational at every information set, reached or not, to within the tolerance?"""
        return self.converged and self.worst_gain <= self.tolerance

    def _table(self) -> StrategyTable:
        return self.policy.table(beliefs=self.beliefs).under(self._summary())

    def _summary(self) -> list[str]:
        verdict = "not converged"
        if self.converged:
            verdict = f"{'an' if self.rational else 'only a Nash'} equilibrium to within {self.tolerance:g}"
        if self.rational:
            verdict += ", rational at every information set"
        gap = round(self.nash_conv, 12)
        places = min(6, max(2, int(-np.log10(self.nash_conv + 1e-12))))
        values = zip(player_names(self.game), self.values, strict=True)
        lines = [
            f"{self.game.title}: {verdict}.",
            f"Gap (NashConv) {gap:.2g} after {self.iterations:,} iterations on {self.nodes:,} nodes.",
            f"Expected payoffs: {', '.join(f'{name} {round(value, places) + 0:.10g}' for name, value in values)}.",
        ]
        assured = self.game.players == 1 or (self.game.players == 2 and self.constant_sum)
        if not self.converged:
            hope = "Raise max_iterations." if assured else "The search need not converge in a game like this."
            return [*lines, f"The gap is over the tolerance of {self.tolerance:g}. {hope}"]
        if self.worst_set is not None and not self.rational:
            lines.append(
                "Where play seldom or never goes, it may rest on an empty threat. At worst, a seat could gain "
                f"{self.worst_gain:.2g} by playing otherwise: {information_set_text(self.worst_set)}."
            )
        if not assured:
            lines.append("Other equilibria may pay differently: this is no constant-sum game of two seats.")
        return lines


def solve(
    game: Game, tolerance: float = TOLERANCE, *, max_iterations: int = 20_000, max_nodes: int = MOST_NODES
) -> Solution:
    """Look for an equilibrium with no empty threats, and the beliefs that support it.

    The aim is a sequential equilibrium: at every information set, whether play reaches it or not, the mover does as
    well as it can given its beliefs. The result says what was reached. It is `converged` if it is a Nash equilibrium,
    and `rational` if it is that and rational everywhere.

    Parameters
    ----------
    game : Game
        A game with a finite tree.
    tolerance : float
        The most that the seats together may gain by best responses, and that one may gain at any information set.
    max_iterations : int
        The most steps that the search may take.
    max_nodes : int
        A tree that is larger, or infinite, raises OutOfReach.

    Returns
    -------
    Solution

    Examples
    --------
    >>> solution = tk.solve(tk.game("kuhn"))
    >>> solution.rational, round(solution.values[0], 4)
    (True, -0.0556)
    """
    tolerance = checked_tolerance(tolerance)
    limit = whole("max_iterations", max_iterations, 1)
    tree = GameTree(game, max_nodes)
    form = SequenceForm(tree)
    best, iterations = _follow_path(form, tolerance, limit // 2)
    if not best.within(tolerance):
        profile, learning = minimise_regret(form, tolerance, limit - iterations)
        iterations += learning
        mended = _mended(_tidied(Assessment(form, profile), tolerance), tolerance)
        best = _better(best, mended, tolerance)
    values, gains = form.values_and_gains(best.profile)
    policy = Strategy.from_profile(tree, best.profile)
    if sum(gains) <= tolerance:
        policy.name = "the equilibrium"
    return Solution(
        game=game,
        policy=policy,
        beliefs=Beliefs(tree, best.beliefs),
        values=tuple(values),
        gains=tuple(gains),
        worst_gain=best.worst_gain,
        worst_set=tree.points[best.gains.argmax()].view if tree.points else None,
        tolerance=tolerance,
        iterations=iterations,
        nodes=len(tree),
        constant_sum=bool(np.ptp(tree.payoffs.sum(axis=1)) <= 1e-9),
    )


def _better(one: Assessment, other: Assessment, tolerance: float) -> Assessment:
    """Being a Nash equilibrium comes first, and then being rational everywhere."""
    if max(one.nash_conv, other.nash_conv) > tolerance:
        return one if one.nash_conv <= other.nash_conv else other
    return one if one.shortfall <= other.shortfall else other


def _follow_path(form: SequenceForm, tolerance: float, limit: int) -> tuple[Assessment, int]:
    """The best assessment on the central path, and the steps taken. Even play, if the game is too large for it."""
    tree = form.tree
    best = Assessment(form, tree.uniform)
    steps = 0
    if len(tree) > MOST_PATH_NODES or not 0 < len(tree.uniform) - len(tree.sizes) <= MOST_PATH_UNKNOWNS:
        return best, steps
    path = CentralPath(tree)
    for leeway in LEEWAYS:
        further = FURTHER_STEPS if len(tree) <= SMALL_TREE else 0
        for point in tracked(islice(path.follow(leeway), min(MOST_PATH_STEPS, limit - steps)), "Solving"):
            steps += 1
            found = Assessment(form, np.exp(point))
            best = _better(best, found, tolerance)
            if best.within(tolerance):
                further -= 1
                if further < 0:
                    break
        if best.within(tolerance):
            return _tidied(best, tolerance), steps
    return best, steps


def _tidied(found: Assessment, tolerance: float) -> Assessment:
    """The same without the traces that the search leaves on bad moves, as far as it does as well without them."""
    slack = 1000 if len(found.form.tree) <= SMALL_TREE else 2
    most_gap = max(found.nash_conv, min(slack * found.nash_conv, tolerance))
    most_gain = max(found.worst_gain, tolerance) if found.within(tolerance) else np.inf
    for tidy in _without_traces(found, most_gap):
        if tidy.worst_gain <= most_gain:
            return tidy
    return found


def _without_traces(found: Assessment, most_gap: float) -> Iterator[Assessment]:
    """Ways to round the profile, from the boldest. A trace is put back if a belief rests on it."""
    form = found.form
    tree = form.tree
    for trace in TRACES:
        kept = (found.profile >= trace) | (found.profile == tree.by_point(np.maximum, found.profile))
        while True:
            tidy = Assessment(form, tree.normalised(found.profile * kept), slips=found.profile)
            if tidy.nash_conv > most_gap:
                break
            yield tidy
            needed = _actions_towards(tree, np.flatnonzero((tidy.beliefs == 0) & (found.beliefs > trace)))
            if kept[needed].all():
                break
            kept[needed] = True


def _actions_towards(tree: GameTree, nodes: Array) -> Array:
    on_the_way = np.zeros(len(tree), dtype=bool)
    while len(nodes):
        on_the_way[nodes] = True
        nodes = tree.parent[nodes[nodes > 0]]
    actions: Array = tree.action[on_the_way]
    return actions


def _mended(found: Assessment, tolerance: float) -> Assessment:
    """Switch to the best move wherever it pays, in rounds. With perfect information that is backward induction."""
    form = found.form
    tree = form.tree
    best = found
    for _ in range(min(len(tree.levels), MOST_MENDING_ROUNDS)):
        if best.within(tolerance):
            break
        most = tree.by_point(np.maximum, found.regrets)
        irrational = most > tolerance / len(tree.levels)
        found = Assessment(form, np.where(irrational, tree.first_best(found.regrets), found.profile))
        best = _better(best, found, tolerance)
    return best

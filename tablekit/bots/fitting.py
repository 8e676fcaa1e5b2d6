"""`tk.fit`: a model of play that predicts the moves of recorded games, by penalised maximum likelihood."""

from __future__ import annotations

from math import inf, log
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from tablekit._util.progress import tracked
from tablekit.bots.features import conditions, features
from tablekit.bots.habits import HabitCounter
from tablekit.bots.logit import Array, Design, Ledger
from tablekit.bots.models import Model
from tablekit.bots.recorded import Games, as_replays, recorded_moves

PENALTIES = (256.0, 64.0, 16.0, 4.0, 1.0, 0.25)
"""On each squared weight, from the most cautious. Held-out games choose among them."""
NARROW = 2
"""A weight that holds only under some condition is penalised this many times as much."""
FOLDS = 5
ENOUGH = 5000
"""Folds are held out until they have this many decisions."""
MOST_ITERATIONS = 60


def fit(replays: Games) -> Model:
    """Find the model of play that best predicts the moves of some recorded games.

    Parameters
    ----------
    replays : list of Replay or State
        Games with the same rules, which may differ in players and options. Only their main lines count. A one-chair
        record gives only the chair's own moves, and moves that are marked as a bot's or the timer's are left out.

    Returns
    -------
    Model

    Examples
    --------
    >>> kuhn = tk.game("kuhn")
    >>> model = tk.fit([kuhn.reach(["deal k / j", "bet", "fold"])] * 10)
    >>> model(kuhn.reach(["deal k / q"]).view(0))["bet"] > 0.8
    True
    """
    records = as_replays(replays, "fit")
    ledger = Ledger()
    counter = HabitCounter()
    games = []
    chosen = []
    for decision in recorded_moves(records):
        view = decision.view
        ledger.add(view, features(view, view.moves()), conditions(view))
        counter.add(view, decision.move)
        games.append(decision.game)
        chosen.append(view.moves().index(decision.move))
    design = Design(ledger.choices())
    likelihood = Likelihood(design, np.array(chosen), design.informative(ledger.facts))
    order = np.unique(games, return_inverse=True)[1]
    used = int(order[-1]) + 1
    best = _validate(likelihood, order % FOLDS) if used > 1 else Validation(PENALTIES[0], None, None, None)
    weights = likelihood.maximise(np.ones(len(ledger), bool), best.penalty, best.weights)
    game = records[0].game
    source = f"It learned from {len(ledger):,} decisions of {game.title}."
    source += "" if used > 1 else " One game is too few to hold any out."
    name = f"a model fitted to {used:,} games" if used > 1 else "a model fitted to one game"
    table = ledger.named(design.features, design.conditions, weights)
    return Model(game.name, name, table, counter.sentences("a player"), best.log_loss, best.even_log_loss, source)


class Likelihood:
    """Of the moves that were `chosen`, as a function of the weights that are `free`. The rest stay 0."""

    def __init__(self, design: Design, chosen: Array, free: Array) -> None:
        self.design = design
        self.choices = design.choices
        self.made = design.choices.starts + chosen
        self.free = free

    def log_loss(self, weights: Array, counted: Array) -> float:
        """In bits, summed over the counted decisions."""
        return -float(self.design.log_probabilities(weights)[self.made[counted]].sum()) / log(2)

    def maximise(self, counted: Array, penalty: float, start: Array | None) -> Array:
        """The weights with the least penalised log loss on the counted decisions."""
        design = self.design
        free = self.free
        weights = np.zeros(len(free)) if start is None else start.copy()
        penalties = np.where(design.conditions[free] == 0, penalty, NARROW * penalty)
        counted_moves = self.choices.each(counted)
        made = self.made[counted]
        # On this scale common and rare features curve alike, and L-BFGS needs a fraction of the steps.
        scale = 1 / np.sqrt(design.information(np.exp(design.log_probabilities(weights)))[free] + penalties)

        def loss(scaled: Array) -> tuple[float, Array]:
            values = scaled * scale
            weights[free] = values
            logs = design.log_probabilities(weights)
            slopes = np.exp(logs) * counted_moves
            slopes[made] -= 1
            total = (penalties * values**2).sum() / 2 - logs[made].sum()
            return total, (design.gradient(slopes)[free] + penalties * values) * scale

        if free.any():
            options = {"maxiter": MOST_ITERATIONS, "ftol": 1e-6}
            weights[free] = (
                minimize(loss, weights[free] / scale, jac=True, method="L-BFGS-B", options=options).x * scale
            )
        return weights


class Validation(NamedTuple):
    """The penalty that did best on held-out games, weights to start from, and the log losses there."""

    penalty: float
    weights: Array | None
    log_loss: float | None
    even_log_loss: float | None


def _validate(likelihood: Likelihood, folds: Array) -> Validation:
    sizes = np.bincount(folds)
    held_out = [folds == fold for fold in range(len(sizes)) if sizes[:fold].sum() < ENOUGH]
    even = np.concatenate([np.log2(likelihood.choices.widths[held]) for held in held_out])
    starts: list[Array | None] = [None] * len(held_out)
    best = Validation(PENALTIES[0], None, None, None)
    least = inf
    for penalty in tracked(PENALTIES, "Fitting", len(PENALTIES)):
        loss = 0.0
        for fold, held in enumerate(held_out):
            weights = likelihood.maximise(~held, penalty, starts[fold])
            starts[fold] = weights
            loss += likelihood.log_loss(weights, held) / len(even)
        if loss >= least:
            break
        least = loss
        best = Validation(penalty, starts[0], loss, float(even.mean()))
    return best

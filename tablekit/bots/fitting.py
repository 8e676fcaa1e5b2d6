"""A model of play, fitted to recorded games."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf, log
from os import PathLike

import numpy as np
from scipy.optimize import minimize

from tablekit._util.progress import tracked
from tablekit.bots.features import features
from tablekit.bots.logit import Array, Choices, Ledger
from tablekit.bots.models import Model
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.replay.tree import Replay

PENALTIES = (256.0, 64.0, 16.0, 4.0, 1.0, 0.25)
"""On each squared weight, from the most cautious. Held-out games choose among them."""
NARROW = 2
"""A weight that holds only under some condition is penalised this many times as much."""
FOLDS = 5
ENOUGH = 5000
"""Folds are held out until they have this many decisions."""
MOST_ITERATIONS = 60


def fit(replays: Iterable[Replay | State] | Replay | State) -> Model:
    """The model that best predicts the moves on the main lines of these games, which may differ in players and options.

    A one-chair record gives only the chair's own moves.
    """
    records, ledger, games = _records(replays), Ledger(), []
    for number, record in enumerate(tracked(records, "Reading games", len(records))):
        for view, move in _decisions(record):
            ledger.add(view, features(view, view.moves()), view.moves().index(move))
            games.append(number)
    if not games:
        raise ValueError("these games have no decision to learn from: no record shows a player choosing among moves")
    choices, order = ledger.choices(), np.unique(games, return_inverse=True)[1]
    used = int(order[-1]) + 1
    caution = np.where(choices.telling(ledger.facts), NARROW, np.inf)
    caution[:, 0] /= NARROW
    penalty, start, loss, even = PENALTIES[0], None, None, None
    if used > 1:
        penalty, start, loss, even = _validated(choices, order % FOLDS, caution)
    weights = _solved(choices, penalty * caution, start)
    game: Game = records[0].game
    source = f"It learned from {len(ledger):,} decisions of {game.title}."
    source += "" if used > 1 else " One game is too few to hold any out."
    name = f"a model fitted to {used:,} games" if used > 1 else "a model fitted to one game"
    return Model(game.name, name, ledger.table(weights), ledger.habits(weights, choices, game), loss, even, source)


def _records(replays: Iterable[Replay | State] | Replay | State) -> list[Replay | State]:
    alone = isinstance(replays, Replay | State | str | PathLike) or not isinstance(replays, Iterable)
    records: list[Replay | State] = [replays] if alone else list(replays)  # type: ignore[list-item, arg-type]
    for record in records:
        if not isinstance(record, Replay | State):
            raise ValueError(f"fit takes a list of replays, such as [tk.read(path), ...], not {repr(record)[:60]}")
    if not records:
        raise ValueError("fit needs one replay or more, and the list is empty")
    if len(names := sorted({record.game.name for record in records})) > 1:
        raise ValueError(f"these replays are of different games ({', '.join(names)}): fit one model for each game")
    return records


def _decisions(record: Replay | State) -> Iterator[tuple[View, str]]:
    replay = Replay.from_moves(record.game, record.history) if isinstance(record, State) else record
    for node in replay.main_line[1:]:
        seat = node.mover
        if node.parent and seat != CHANCE and (replay.chair is None or seat == replay.chair_seat):
            view = node.parent.view(seat)
            if len(view.moves()) > 1:
                yield view, node.move


def _validated(choices: Choices, folds: Array, caution: Array) -> tuple[float, Array | None, float, float]:
    """The best penalty on held-out games, weights to start from, and the log loss there beside even play's."""
    sizes = np.bincount(folds)
    splits = [
        (choices.part(folds != n), choices.part(folds == n)) for n in range(len(sizes)) if sizes[:n].sum() < ENOUGH
    ]
    even = np.concatenate([np.log2(held.widths) for _, held in splits])
    starts: list[Array | None] = [None] * len(splits)
    best: tuple[float, float, Array | None] = inf, 0, None
    for penalty in tracked(PENALTIES, "Fitting", len(PENALTIES)):
        loss = 0.0
        for n, (known, held) in enumerate(splits):
            starts[n] = weights = _solved(known, penalty * caution, starts[n])
            loss -= float(held.log_probabilities(weights)[held.made].sum()) / log(2) / len(even)
        if loss >= best[0]:
            break
        best = loss, penalty, starts[0]
    return best[1], best[2], best[0], float(even.mean())


def _solved(choices: Choices, penalties: Array, start: Array | None) -> Array:
    """The weights with the least penalised log loss. One with an infinite penalty stays 0."""
    free = np.isfinite(penalties)
    weights, penalties = np.zeros(free.shape) if start is None else start.copy(), penalties[free]
    # On this scale common and rare features curve alike, and L-BFGS needs a fraction of the steps.
    scale = 1 / np.sqrt(choices.information(weights)[free] + penalties)

    def loss(scaled: Array) -> tuple[float, Array]:
        weights[free] = values = scaled * scale
        logs = choices.log_probabilities(weights)
        slopes = np.exp(logs)
        slopes[choices.made] -= 1
        total = (penalties * values**2).sum() / 2 - logs[choices.made].sum()
        return total, (choices.gradient(slopes)[free] + penalties * values) * scale

    if free.any():
        options = {"maxiter": MOST_ITERATIONS, "ftol": 1e-6}
        weights[free] = minimize(loss, weights[free] / scale, jac=True, method="L-BFGS-B", options=options).x * scale
    return weights

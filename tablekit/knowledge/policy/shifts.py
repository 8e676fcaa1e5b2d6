"""Which earlier moves a model of play reads most into."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tablekit.core.cardgame import TableView
from tablekit.core.protocol import View
from tablekit.knowledge.estimates import ISLANDS, STUDENT, Estimate
from tablekit.knowledge.sampling.factor_graph import Array

SLIGHT = 0.005


class Shift(NamedTuple):
    """The move at `step`, counting from 1, adds `change` to a probability, over what it would be had the mover
    picked evenly there. `sentence` tells the move as the seat saw it.
    """

    step: int
    change: Estimate
    sentence: str

    def __str__(self) -> str:
        points = f"{'' if self.change.exact else 'about '}{abs(self.change) * 100:.0f}"
        unit = "point" if round(abs(self.change) * 100) == 1 else "points"
        return f"Step {self.step}: {self.sentence} That {'adds' if self.change > 0 else 'takes off'} {points} {unit}."


def shifts(view: View, true: Array, weights: Array, islands: Array | None, ratios: Mapping[int, Array]) -> list[Shift]:
    """The largest first, without those that are slight or that sampling error could explain."""

    def shares(weights: Array) -> Array:
        """The probability, then the same without each island."""
        groups = np.zeros(len(weights), int) if islands is None else islands
        hits, totals = (np.bincount(groups, some, ISLANDS) for some in (weights * true, weights))
        return np.asarray((hits.sum() - np.append(0, hits)) / np.maximum(totals.sum() - np.append(0, totals), 1e-300))

    found = []
    now = shares(weights)
    for step, ratio in sorted(ratios.items()):
        changes = now - shares(weights * ratio)
        change = changes[0]
        error = 0 if islands is None else STUDENT * np.sqrt((ISLANDS - 1) * changes[1:].var())
        if abs(change) > max(error, SLIGHT):
            told = view.game.tell(view.steps[step])[0] if isinstance(view, TableView) else "A move is made."
            estimate = Estimate(change) if islands is None else Estimate(change, change - error, change + error)
            found.append(Shift(step + 1, estimate, told))
    return sorted(found, key=lambda shift: -abs(shift.change))

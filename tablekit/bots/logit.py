"""Many decisions as arrays, and the conditional logit's probabilities and gradient on them."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tablekit.bots.features import ALWAYS, Features, conditions
from tablekit.bots.models import Weights
from tablekit.core.protocol import Game, View

Array = NDArray[Any]
HABITS = 8
SLIGHT = 0.1
"""A weight below this is no habit, however often it counts."""


class Numbering(dict[str, int]):
    """Gives each new name the next number."""

    def __missing__(self, name: str) -> int:
        self[name] = number = len(self)
        return number


class Ledger:
    """Collects decisions. Weights for them are an array with a row for each feature and a column for each condition."""

    def __init__(self) -> None:
        self.features, self.conditions = Numbering(), Numbering({ALWAYS: 0})
        self.facts: dict[int, bool] = {}
        """The features whose values are facts, and whether each was ever false."""
        self.clear()

    def clear(self) -> None:
        """Forget the decisions, but keep the numbering."""
        self._columns, self._values, self._ends = array("i"), array("f"), array("i", [0])
        self._met, self._met_ends = array("i"), array("i", [0])
        self._widths, self._chosen = array("i"), array("i")

    def __len__(self) -> int:
        return len(self._widths)

    def add(self, view: View, described: Sequence[Features], chosen: int) -> None:
        columns, values, truths = self._columns, self._values, dict[int, bool]()
        for numbers, facts in described:
            columns.extend(map(self.features.__getitem__, numbers))
            values.extend(numbers.values())
            for feature, fact in facts:
                if id(fact) not in truths:  # many moves share a fact
                    truths[id(fact)] = fact.test(view.cards)  # type: ignore[attr-defined]
                columns.append(column := self.features[feature])
                values.append(truth := truths[id(fact)])
                self.facts[column] = not truth or self.facts.get(column, False)
            self._ends.append(len(columns))
        self._met.extend([self.conditions[condition] for condition in conditions(view)])
        self._met_ends.append(len(self._met))
        self._widths.append(len(described))
        self._chosen.append(chosen)

    def choices(self) -> Choices:
        shape = len(self._ends) - 1, len(self.features)
        moves = csr_array((np.array(self._values), np.array(self._columns), np.array(self._ends)), shape)
        moves.eliminate_zeros()
        moves.sum_duplicates()
        if not np.isfinite(moves.data).all():
            raise ValueError("a feature's value must be a finite number or a fact")
        ones = np.ones(len(self._met), np.float32)
        met = csr_array((ones, np.array(self._met), np.array(self._met_ends)), (len(self), len(self.conditions)))
        return Choices(moves, met.toarray(), np.array(self._widths), np.array(self._chosen))

    def table(self, weights: Array) -> Weights:
        """Weights by name, without those that round to nothing."""
        rounded, conditions = weights.round(2).tolist(), list(self.conditions)
        rows = {
            feature: {condition: round(weight, 2) for condition, weight in zip(conditions, row, strict=True) if weight}
            for feature, row in zip(self.features, rounded, strict=True)
        }
        return {feature: row for feature, row in rows.items() if row}

    def habits(self, weights: Array, choices: Choices, game: Game) -> list[str]:
        """The weights that do most to move the choices away from even play, in words."""
        information = choices.information(np.zeros_like(weights))
        # The last digits differ by processor, so they mustn't break a tie: "more likely" goes first.
        strength = (weights.round(2) ** 2 * information * (abs(weights) > SLIGHT)).astype(np.float32)
        order = np.lexsort((-weights.ravel(), -strength.ravel()))
        features, conditions, sentences = list(self.features), list(self.conditions), dict[object, str]()
        for row, column in zip(*np.unravel_index(order, strength.shape), strict=True):
            if len(sentences) == HABITS or not strength[row, column]:
                break
            odds = float(f"{exp(weights[row, column]):.2g}")
            who = f"{conditions[column][0].upper()}{conditions[column][1:]}, players" if column else "Players"
            how = f"{'more' if odds > 1 else 'less'} likely to {features[row]} (odds x{odds:g})"
            # "More likely to say yes" and "less likely to say no" vary alike, and are one habit.
            twins = column, f"{information[row, column]:.4g}"
            sentences.setdefault(twins, f"{who} are {how}.".replace(" in their role,", " as their role,"))
        card = getattr(game, "card", None)
        return [
            re.sub(r"\[(\S+?)\]", lambda word: card(word[1]).name if card else word[0], s) for s in sentences.values()
        ]


@dataclass
class Choices:
    moves: Any
    """A sparse row of features for each move of each decision."""
    met: Array
    """A row for each decision, with 1 for each condition that it meets."""
    widths: Array
    """How many moves each decision has."""
    chosen: Array
    """Which of them was made."""

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.widths) - self.widths  # type: ignore[no-any-return]

    @cached_property
    def made(self) -> Array:
        """The rows of the moves that were made."""
        return self.starts + self.chosen

    @cached_property
    def _met_by_move(self) -> Array:
        return self.each(self.met)

    def each(self, values: Array) -> Array:
        """A value for each decision, repeated for its moves."""
        return np.repeat(values, self.widths, axis=0)

    def total(self, values: Array) -> Array:
        """A value for each move, summed by decision."""
        return np.add.reduceat(values, self.starts)

    def part(self, kept: Array) -> Choices:
        return Choices(self.moves[self.each(kept)], self.met[kept], self.widths[kept], self.chosen[kept])

    def scores(self, weights: Array) -> Array:
        by_condition = self.moves @ weights.astype(np.float32)
        return np.einsum("ij,ij->i", by_condition, self._met_by_move).astype(float)  # type: ignore[no-any-return]

    def log_probabilities(self, weights: Array) -> Array:
        scores = self.scores(weights)
        scores -= self.each(np.maximum.reduceat(scores, self.starts))
        return scores - self.each(np.log(self.total(np.exp(scores))))

    def gradient(self, slopes: Array) -> Array:
        """By weight, from the slope by each move's score."""
        return (self.moves.T @ (self._met_by_move * slopes.astype(np.float32)[:, None])).astype(float)  # type: ignore[no-any-return]

    def information(self, weights: Array) -> Array:
        """For each weight, how much its feature varies among the moves, summed over the decisions."""
        odds = np.exp(self.log_probabilities(weights))
        averaging = csr_array((odds, np.arange(len(odds)), np.append(self.starts, len(odds))))
        variance = averaging @ self.moves.power(2) - (averaging @ self.moves).power(2)
        return np.maximum(variance.T @ self.met, 0)  # type: ignore[no-any-return]

    def telling(self, facts: dict[int, bool]) -> Array:
        """Which weights the decisions can say anything about, without those that only repeat another."""
        present = (self.moves != 0).astype(np.float32).T
        counts = present @ self._met_by_move
        varies = self.information(np.zeros(counts.shape)) > 1e-3
        wanted = varies & (counts < counts[:, :1])
        wanted[sorted(facts)] = False  # a belief would need a fact for every pair
        wanted[:, 0] = varies[:, 0]
        wanted[[feature for feature, ever_false in facts.items() if not ever_false]] = False
        return wanted  # type: ignore[no-any-return]

"""Many decisions as sparse arrays, with the conditional logit's probabilities and gradient on them.

`tk.fit` and `tk.train` both write decisions into a `Ledger`, and then work on its `DecisionMatrix`.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tablekit.bots.features import ALWAYS, Features
from tablekit.bots.models import Weights
from tablekit.core.protocol import View

Array = NDArray[Any]


class Numbering(dict[str, int]):
    """Gives each new name the next number."""

    def __missing__(self, name: str) -> int:
        number = len(self)
        self[name] = number
        return number


class Ledger:
    """Collects decisions: the features of each legal move, and the conditions that the mover met."""

    def __init__(self) -> None:
        self.features = Numbering()
        self.conditions = Numbering({ALWAYS: 0})
        self.facts: dict[int, bool] = {}
        """The features whose values are facts, and whether each was ever false."""
        self.clear()

    def clear(self) -> None:
        """Forget the decisions, but keep the numbering."""
        self._columns = array("i")
        self._values = array("f")
        self._move_ends = array("i", [0])
        self._met = array("i")
        self._met_ends = array("i", [0])
        self._decision_ends = array("i", [0])

    def __len__(self) -> int:
        return len(self._decision_ends) - 1

    def add(self, view: View, described: Sequence[Features], conditions: Iterable[str]) -> None:
        columns = self._columns
        values = self._values
        number = self.features.__getitem__
        truths: dict[int, bool] = {}
        for numbers, facts in described:
            columns.extend(map(number, numbers))
            values.extend(numbers.values())
            for feature, fact in facts:
                truth = truths.get(id(fact))  # many moves share a fact
                if truth is None:
                    truth = truths[id(fact)] = fact.test(view.cards)  # type: ignore[attr-defined]
                column = number(feature)
                if truth:
                    columns.append(column)
                    values.append(1)
                    self.facts.setdefault(column, False)
                else:
                    self.facts[column] = True
            self._move_ends.append(len(columns))
        self._met.extend(map(self.conditions.__getitem__, conditions))
        self._met_ends.append(len(self._met))
        self._decision_ends.append(len(self._move_ends) - 1)

    def choices(self, first: int = 0) -> DecisionMatrix:
        """The decisions from number `first` on."""
        move_ends = np.array(self._move_ends[self._decision_ends[first] :])
        values = np.array(self._values[move_ends[0] :])
        if not np.isfinite(values).all():
            raise ValueError("a feature's value must be a finite number or a fact")
        columns = np.array(self._columns[move_ends[0] :])
        moves = csr_array((values, columns, move_ends - move_ends[0]), (len(move_ends) - 1, len(self.features)))
        met_ends = np.array(self._met_ends[first:])
        conditions = np.array(self._met[met_ends[0] :])
        ones = np.ones(len(conditions), np.float32)
        met = csr_array((ones, conditions, met_ends - met_ends[0]), (len(met_ends) - 1, len(self.conditions)))
        return DecisionMatrix(moves, met, np.diff(self._decision_ends[first:]))

    def named(self, features: Array, conditions: Array, weights: Array) -> Weights:
        """Weights by the names of their feature and condition, without those that round to nothing."""
        feature_names = list(self.features)
        condition_names = list(self.conditions)
        table: dict[str, dict[str, float]] = {}
        for feature, condition, weight in zip(features.tolist(), conditions.tolist(), weights.tolist(), strict=True):
            if round(weight, 2):
                table.setdefault(feature_names[feature], {})[condition_names[condition]] = round(weight, 2)
        return table


class DecisionMatrix:
    """Decisions, with a row of `moves` for each legal move and a row of `met` for each decision's conditions."""

    def __init__(self, moves: Any, met: Any, widths: Array) -> None:
        self.moves = moves
        self.met = met
        self.widths = widths
        """How many moves each decision has."""
        self.starts: Array = np.cumsum(widths) - widths
        """The row of each decision's first move."""

    @cached_property
    def decision_of_entry(self) -> Array:
        """For each stored value of `moves`, its decision."""
        return np.repeat(self.each(np.arange(len(self.widths), dtype=np.int64)), np.diff(self.moves.indptr))

    def each(self, values: Array) -> Array:
        """A value for each decision, repeated for its moves."""
        return np.repeat(values, self.widths)

    def total(self, values: Array) -> Array:
        """A value for each move, summed by decision."""
        return np.add.reduceat(values, self.starts)

    def log_softmax(self, scores: Array) -> Array:
        """Each move's log probability, from its score."""
        scores = scores - self.each(np.maximum.reduceat(scores, self.starts))
        return np.asarray(scores - self.each(np.log(self.total(np.exp(scores)))))

    def scores(self, weights: Array) -> Array:
        """Each move's score, from weights with a row for each condition and a column for each feature."""
        summed = self.met @ weights[: self.met.shape[1]]
        terms = self.moves.data * summed[self.decision_of_entry, self.moves.indices]
        move_of_entry = np.repeat(np.arange(self.moves.shape[0]), np.diff(self.moves.indptr))
        return np.bincount(move_of_entry, terms, self.moves.shape[0])


class Design:
    """The design matrix of some choices. It has a weight for each feature and condition that were met together.

    It is kept as two factors, which are far smaller than their product. The first takes each move to its *slots*, one
    for each feature in each decision. The second takes a slot to its feature's weights under the conditions met.
    """

    def __init__(self, choices: DecisionMatrix) -> None:
        self.choices = choices
        moves = choices.moves
        met = choices.met
        moves.eliminate_zeros()
        moves.sum_duplicates()
        slots, slot_of_entry = np.unique(
            choices.decision_of_entry * moves.shape[1] + moves.indices, return_inverse=True
        )
        self._slots = csr_array((moves.data, slot_of_entry, moves.indptr), (moves.shape[0], len(slots)))
        decisions, features = np.divmod(slots, moves.shape[1])
        by_slot = met[decisions]
        keys = np.repeat(features * met.shape[1], np.diff(by_slot.indptr)) + by_slot.indices
        numbers = np.zeros(moves.shape[1] * met.shape[1], np.int32)
        numbers[keys] = 1
        pairs = np.flatnonzero(numbers)
        numbers[pairs] = np.arange(len(pairs))
        self._weights = csr_array((by_slot.data, numbers[keys], by_slot.indptr), (len(slots), len(pairs)))
        self.features, self.conditions = np.divmod(pairs, met.shape[1])
        """What each weight is for."""

    def scores(self, weights: Array) -> Array:
        return np.asarray(self._slots @ (self._weights @ weights.astype(np.float32)), float)

    def log_probabilities(self, weights: Array) -> Array:
        return self.choices.log_softmax(self.scores(weights))

    def gradient(self, slopes: Array) -> Array:
        """The slope by each weight, from the slope by each move's score."""
        return np.asarray(self._weights.T @ (self._slots.T @ slopes.astype(np.float32)), float)

    def information(self, probabilities: Array) -> Array:
        """For each weight, how much its feature varies among the moves, summed over the decisions."""
        variance = self._slots.power(2).T @ probabilities - (self._slots.T @ probabilities) ** 2
        return np.asarray(self._weights.T @ np.maximum(variance, 0).astype(np.float32), float)

    def informative(self, facts: dict[int, bool]) -> Array:
        """Which weights the decisions can say anything about, without those that only repeat another."""
        always = self.conditions == 0
        counts = self._weights.T @ np.ones(self._weights.shape[0], np.float32)
        in_all = np.bincount(self.features[always], counts[always], self.choices.moves.shape[1])
        # A fact gets no weights by condition, or a belief would need a fact for every pair.
        narrower = (counts < in_all[self.features]) & ~np.isin(self.features, list(facts))
        never_false = np.isin(self.features, [feature for feature, ever_false in facts.items() if not ever_false])
        varies = self.information(self.choices.each(1 / self.choices.widths)) > 1e-3
        return np.asarray(varies & (always | narrower) & ~never_false)

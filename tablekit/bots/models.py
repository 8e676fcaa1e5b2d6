"""A model of play: a conditional logit over the legal moves, and its file."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from html import escape
from math import exp, inf
from operator import mul
from pathlib import Path
from random import Random
from typing import Any

from tablekit._util import files
from tablekit._util.text import printable
from tablekit.bots.features import ALWAYS, Features, conditions, features, public_conditions, seat_of
from tablekit.core.facts import Fact
from tablekit.core.policies import LARGEST_GAP
from tablekit.core.protocol import Game, View

FORMAT = "tablekit model 1"
LARGEST_WEIGHT = 1000

Weights = Mapping[str, Mapping[str, float]]
"""By feature, then by condition."""


class _Summed(dict[str, float]):
    """Each feature's weight under some conditions, added up when it is first asked for."""

    def __init__(self, weights: Weights, met: frozenset[str]) -> None:
        self.weights, self.met = weights, sorted(met)

    def __missing__(self, feature: str) -> float:
        weights = self.weights.get(feature)
        self[feature] = total = sum([weights.get(condition, 0) for condition in self.met]) if weights else 0
        return total


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """Call it with a view to get each legal move's probability. It serves as a policy, a bot and review's model."""

    game: str
    """The name of its game. It plays that game with any players and options."""
    name: str
    weights: Weights
    """A move's score is the sum of its features times their weights, under each condition that the mover meets."""
    habits: Sequence[str] = field(default_factory=list)
    """The weights that matter most, as sentences."""
    log_loss: float | None = None
    """In bits a decision, on games that were held out of the fit. None if there were too few."""
    even_log_loss: float | None = None
    """The same for even play."""
    source: str = ""
    """What it learned from."""

    def __call__(self, view: View) -> dict[str, float]:
        if not isinstance(view, View):
            raise ValueError(f"a model takes a view, such as state.view(state.turn), not {view!r}")
        self.check(view.game)
        moves = view.moves()
        odds = self.odds(view, features(view, moves))
        total = sum(odds)
        return {move: weight / total for move, weight in zip(moves, odds, strict=True)}

    @property
    def policy(self) -> Model:
        """The model itself, under the name that a bot has for it."""
        return self

    def check(self, game: Game) -> None:
        if game.name != self.game:
            raise ValueError(f"this is a model of {self.game}, not of {game.name}: fit one to games of {game.name}")

    def choose(self, view: View, rng: Random) -> str:
        moves = view.moves()
        return rng.choices(moves, self.odds(view, features(view, moves)))[0]

    def odds(self, view: View, described: Sequence[Features]) -> list[float]:
        """Numbers in proportion to the probabilities of the moves with these features."""
        weights, scores = self._summed(self._conditions.intersection(conditions(view))), []
        for numbers, facts in described:
            score = sum(map(mul, map(weights.__getitem__, numbers), numbers.values()))
            for feature, fact in facts:
                if weights[feature] and fact.test(view.cards):  # type: ignore[attr-defined]
                    score += weights[feature]
            scores.append(score)
        best = max(scores)
        return [exp(max(score - best, -LARGEST_GAP)) for score in scores]

    def terms(self, view: View, moves: Sequence[str]) -> dict[Fact | None, list[float]]:
        """The moves' scores in parts, for beliefs: under None what always counts, and under a fact what it adds."""
        self.check(view.game)
        public, facts = set(public_conditions(view)), seat_of(view).facts
        terms: dict[Fact | None, list[float]] = {None: [0.0] * len(moves)}
        for at, (numbers, tests) in enumerate(features(view, moves)):
            for feature, value, fact in [*((*n, None) for n in numbers.items()), *((f, 1, t) for f, t in tests)]:
                for condition, weight in self.weights.get(feature, {}).items() if value else ():
                    if condition in public:
                        terms.setdefault(fact, [0.0] * len(moves))[at] += weight * value
                    elif condition in facts:
                        both = facts[condition] if fact is None else facts[condition] & fact
                        terms.setdefault(both, [0.0] * len(moves))[at] += weight * value
        return terms

    @cached_property
    def _conditions(self) -> frozenset[str]:
        return frozenset({ALWAYS}.union(*self.weights.values()))

    @cached_property
    def _summed(self) -> Any:
        return lru_cache(4096)(lambda met: _Summed(self.weights, met))

    def save(self, path: files.File) -> Path:
        """Write it as JSON, for `tk.read_model`. It replaces only another model's file."""
        data = {"format": FORMAT} | {part.name: getattr(self, part.name) for part in fields(self)}
        data["weights"] = data.pop("weights")  # last, so that the file opens with what people read
        file = files.output(path, "model", [b'{\n "format": "tablekit model'])
        return files.write(file, json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        lines = [f"{self.name[:1].upper()}{self.name[1:]}, for {self.game}. {self.source}".rstrip()]
        if self.log_loss is not None and self.even_log_loss is not None:
            losses = f"{self.log_loss:.3f} bits a decision; even play: {self.even_log_loss:.3f}"
            lines.append(f"Log loss on held-out games: {losses}. Lower is better.")
        lines += ["", "Its strongest habits:", *(f"- {habit}" for habit in self.habits)] if self.habits else []
        return printable("\n".join(lines))

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'


def read_model(path: files.File) -> Model:
    """The model that `model.save(path)` wrote. The file is plain data, and nothing in it is run."""
    try:
        data = json.loads(Path(path).expanduser().read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a model's file: {error}") from None
    written = data.pop("format", None) if isinstance(data, dict) else None
    if written != FORMAT:
        newer = isinstance(written, str) and written.startswith("tablekit model")
        raise ValueError(f"{path} is in the format {written!r}: update tablekit" if newer else f"{path} is not a model")
    data = {"habits": [], "source": "", "log_loss": None, "even_log_loss": None} | data
    for part in fields(Model):
        if not _SOUND[part.name](data.get(part.name)):
            raise ValueError(f"{path} is damaged: its entry {part.name!r} is missing or wrong")
    return Model(**{part.name: data[part.name] for part in fields(Model)})


def _number(value: object, most: float = inf) -> bool:
    return isinstance(value, int | float) and abs(value) < most


def _weights(table: object) -> bool:
    return isinstance(table, dict) and all(
        isinstance(row, dict) and all(_number(weight, LARGEST_WEIGHT) for weight in row.values())
        for row in table.values()
    )


_SOUND: dict[str, Any] = {
    **dict.fromkeys(("game", "name", "source"), lambda value: isinstance(value, str)),
    **dict.fromkeys(("log_loss", "even_log_loss"), lambda value: value is None or _number(value)),
    "habits": lambda habits: isinstance(habits, list) and all(isinstance(habit, str) for habit in habits),
    "weights": _weights,
}

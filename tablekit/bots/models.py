"""A model of play: a conditional logit over the legal moves, and its file."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from itertools import repeat
from math import exp, inf, log
from operator import mul
from pathlib import Path
from random import Random
from typing import Any

from tablekit._util import files
from tablekit._util.text import printable
from tablekit.bots import memory
from tablekit.bots.features import ALWAYS, Features, conditions, features, public_conditions, seat_of
from tablekit.core.facts import Fact
from tablekit.core.policies import LARGEST_GAP
from tablekit.core.protocol import Game, View

FORMATS = {False: "tablekit model 1", True: "tablekit model 2"}
"""By whether the model has memory. A release that knows only the first refuses the second, and so can't misread it."""
OPENING = b'{\n "format": "tablekit model'
LARGEST_WEIGHT = 1000

Weights = Mapping[str, Mapping[str, float]]
"""By feature, then by condition."""


def describe(view: View, moves: Sequence[str], with_memory: bool) -> tuple[list[Features], list[str]]:
    """Each move's features, and the conditions that the mover meets."""
    described = features(view, moves)
    if not with_memory:
        return described, conditions(view)
    further = zip(described, memory.features(view, moves), strict=True)
    met = dict.fromkeys([*conditions(view), *memory.conditions(view)])
    return [({**numbers, **more}, facts) for (numbers, facts), more in further], list(met)


class _Summed(dict[str, float]):
    """Each feature's weight under some conditions, added up when it is first asked for."""

    def __init__(self, weights: Weights, met: frozenset[str]) -> None:
        self.weights = weights
        self.met = sorted(met)

    def __missing__(self, feature: str) -> float:
        weights = self.weights.get(feature)
        total = sum(map(weights.get, self.met, repeat(0))) if weights else 0
        self[feature] = total
        return total


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """A model of play, as `tk.train` and `tk.fit` make it. Call it with a view to get each legal move's probability.

    It serves as a policy, as a bot and as a review's model. It is a conditional logit: a move's odds are e to the sum
    of its features' weights, under each condition that the mover meets.

    Attributes
    ----------
    game : str
        The name of its game. It plays that game with any players and options.
    name, source : str
        What it is, and what it learned from.
    weights : dict
        By feature, and then by condition.
    habits : list of str
        How it plays, by role and as rates.
    log_loss, even_log_loss : float or None
        For a fitted model, its loss and even play's in bits a decision, on games that were held out of the fit.
    memory : bool
        Whether it reads what the seat has seen so far, and not only the present table.

    Examples
    --------
    >>> kuhn = tk.game("kuhn")
    >>> model = tk.train(kuhn)
    >>> round(model(kuhn.reach(["deal j / k", "bet"]).view(1))["call"], 3)
    1.0
    """

    game: str
    name: str
    weights: Weights
    habits: Sequence[str] = field(default_factory=list)
    log_loss: float | None = None
    even_log_loss: float | None = None
    source: str = ""
    memory: bool = False

    def __call__(self, view: View) -> dict[str, float]:
        if not isinstance(view, View):
            raise ValueError(f"a model takes a view, such as state.view(state.turn), not {view!r}")
        self.check(view.game)
        moves = view.moves()
        odds = self.odds(view, moves)
        total = sum(odds)
        return {move: weight / total for move, weight in zip(moves, odds, strict=True)}

    @property
    def policy(self) -> Model:
        """The model itself, under the name that a bot has for it."""
        return self

    def check(self, game: Game) -> None:
        """Raise a ValueError if this is a model of another game."""
        if game.name != self.game:
            raise ValueError(f"this is a model of {self.game}, not of {game.name}: train or fit one for {game.name}")

    def choose(self, view: View, rng: Random) -> str:
        """One move, drawn with its probability."""
        moves = view.moves()
        return rng.choices(moves, self.odds(view, moves))[0]

    def odds(self, view: View, moves: Sequence[str]) -> list[float]:
        """Numbers in proportion to the probabilities of these moves."""
        described, met = describe(view, moves, self.memory)
        weights = self._summed(self._conditions.intersection(met))
        scores = []
        truths: dict[int, bool] = {}  # many moves share a fact
        for numbers, facts in described:
            score = sum(map(mul, map(weights.__getitem__, numbers), numbers.values()))
            for feature, fact in facts:
                if weight := weights[feature]:
                    truth = truths.get(id(fact))
                    if truth is None:
                        truth = truths[id(fact)] = fact.test(view.cards)  # type: ignore[attr-defined]
                    score += weight * truth
            scores.append(score)
        best = max(scores)
        return [exp(max(score - best, -LARGEST_GAP)) for score in scores]

    def terms(self, view: View, moves: Sequence[str]) -> dict[Fact | None, list[float]]:
        """The moves' scores in parts, for beliefs: under None what always counts, and under a fact what it adds."""
        self.check(view.game)
        if self.memory:
            # It reads the seat's past, so all of it is of this one view. A belief finds that out, and asks for each.
            return {None: [log(odds) for odds in self.odds(view, moves)]}
        public = set(public_conditions(view))
        private = seat_of(view).facts
        terms: dict[Fact | None, list[float]] = defaultdict(lambda: [0.0] * len(moves))
        terms[None] = [0.0] * len(moves)
        for at, (numbers, facts) in enumerate(features(view, moves)):
            parts: list[tuple[str, float, Fact | None]] = [(name, n, None) for name, n in numbers.items() if n]
            for feature, value, fact in parts + [(name, 1, fact) for name, fact in facts]:
                for condition, weight in self.weights.get(feature, {}).items():
                    if condition in public:
                        terms[fact][at] += weight * value
                    elif condition in private:
                        terms[private[condition] if fact is None else private[condition] & fact][at] += weight * value
        return dict(terms)

    @cached_property
    def _conditions(self) -> frozenset[str]:
        return frozenset({ALWAYS}.union(*self.weights.values()))

    @cached_property
    def _summed(self) -> Any:
        return lru_cache(4096)(lambda met: _Summed(self.weights, met))

    def save(self, path: files.File) -> Path:
        """Write it as JSON, for `tk.read_model`. It replaces only another model's file.

        Parameters
        ----------
        path : str or Path

        Returns
        -------
        Path

        Examples
        --------
        >>> tk.train(tk.game("kuhn")).save("kuhn.json").name
        'kuhn.json'
        """
        data = {"format": FORMATS[self.memory]} | {name: getattr(self, name) for name in _SOUND}
        data["weights"] = data.pop("weights")  # last, so that the file opens with what people read
        file = files.output(path, "model", [OPENING])
        return files.write(file, json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        lines = [f"{self.name[:1].upper()}{self.name[1:]}, for {self.game}. {self.source}".rstrip()]
        if self.log_loss is not None and self.even_log_loss is not None:
            losses = f"{self.log_loss:.3f} bits a decision; even play: {self.even_log_loss:.3f}"
            lines.append(f"Log loss on held-out games: {losses}. Lower is better.")
        lines += ["", "Its habits:", *(f"- {habit}" for habit in self.habits)] if self.habits else []
        return printable("\n".join(lines))


def read_model(path: files.File) -> Model:
    """Read the model that `Model.save` wrote. The file is plain data, and nothing in it is run.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Model

    Examples
    --------
    >>> tk.read_model(tk.train(tk.game("kuhn")).save("kuhn.json")).game
    'kuhn'
    """
    try:
        data = json.loads(Path(path).expanduser().read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a model's file: {error}") from None
    written = data.pop("format", None) if isinstance(data, dict) else None
    if written not in FORMATS.values():
        newer = isinstance(written, str) and written.startswith("tablekit model")
        raise ValueError(f"{path} is in the format {written!r}: update tablekit" if newer else f"{path} is not a model")
    data = {"habits": [], "source": "", "log_loss": None, "even_log_loss": None} | data
    for name, is_sound in _SOUND.items():
        if not is_sound(data.get(name)):
            raise ValueError(f"{path} is damaged: its entry {name!r} is missing or wrong")
    return Model(**{name: data[name] for name in _SOUND}, memory=written == FORMATS[True])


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

"""A model of the other seats' play: its name, and its weights on whole histories."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableState
from tablekit.core.policies import Policies, odds, profile
from tablekit.core.protocol import CHANCE, Policy, State, View
from tablekit.knowledge.sampling.factor_graph import Array
from tablekit.knowledge.sampling.worlds import Worlds

EVEN = "every seat picks evenly among its legal moves"


class Unexplained(ValueError):
    """The model gives what was seen no chance."""

    def __init__(self, step: int, seat: int) -> None:
        super().__init__(step, seat)

    def __str__(self) -> str:
        return "what was seen is impossible under this policy: at step {}, p{} never moves so".format(*self.args)


class ModelOfPlay:
    """The seat's own moves tell it nothing, so its own policy is never asked."""

    def __init__(self, policy: Policies, view: View, names: Sequence[str]) -> None:
        each = profile(policy, view.game, names)
        self.policies = {seat: its for seat, its in enumerate(each) if its is not None and seat != view.seat}
        self._view = view
        self._odds: dict[tuple[View, tuple[str, ...]], dict[str, float]] = {}

    def __str__(self) -> str:
        """In words that can follow "if"."""
        names = {seat: _name(policy) for seat, policy in self.policies.items()}
        everyone = len(names) == self._view.game.players - (self._view.seat is not None)
        if everyone and len(set(names.values())) == 1:
            return f"every {'seat' if self._view.seat is None else 'other seat'} follows {names[min(names)]}"
        plays = ", ".join(f"p{seat} follows {name}" for seat, name in names.items())
        return EVEN if not names else plays if everyone else f"{plays}, and the rest pick evenly"

    def weigh(self, worlds: Worlds) -> Worlds:
        """The same histories, as likely as these policies make them rather than even play."""
        if not self.policies:
            return worlds
        logs = np.zeros(len(worlds.states))
        failure = (0, CHANCE.value)
        for number, state in enumerate(tracked(worlds.states, "policy", len(logs))):
            for step, seat, ratio in self._ratios(state):
                if not ratio:
                    logs[number] = -np.inf
                    failure = max(failure, (step + 1, seat))
                    break
                logs[number] += log(ratio)
        if logs.max() == -np.inf:
            raise Unexplained(*failure)
        return worlds.times(np.exp(logs - logs.max()).tolist())

    def even_over_model(self, worlds: Worlds) -> dict[int, Array]:
        """By step, the chance of each history's move under even play over that under the model."""
        ratios: dict[int, Array] = defaultdict(lambda: np.ones(len(worlds.states)))
        for number, state in enumerate(tracked(worlds.states, "policy", len(worlds.states))):
            for step, _, ratio in self._ratios(state):
                ratios[step][number] = 1 / ratio
        return ratios

    def _ratios(self, state: State) -> Iterator[tuple[int, int, float]]:
        for step, (before, move) in enumerate(zip(_line(state), state.history, strict=True)):
            if before.turn in self.policies and len(before.moves()) > 1:
                view = before.view(before.turn)
                if (key := (view, view.moves())) not in self._odds:
                    self._odds[key] = odds(self.policies[before.turn], view)
                yield step, before.turn, float(self._odds[key][move]) * len(view.moves())


def _name(policy: Policy) -> str:
    """A model names itself in a phrase and a bot in a word. A bot's policy may be a method of it."""
    if isinstance(name := getattr(getattr(policy, "__self__", policy), "name", None), str):
        return name if " " in name else f"the {name} bot"
    name = getattr(policy, "__name__", "")
    return f"the policy {name}" if name.isidentifier() and name != "policy" else "the given policy"


def _line(state: State) -> list[State]:
    """The state before each step."""
    if isinstance(state, TableState):
        return [after.before for after in state.line() if after.before]
    line = [state.game.start()]
    for move in state.history:
        line.append(line[-1].after(move))
    return line[:-1]

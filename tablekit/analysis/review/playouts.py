"""Playing a game out from a state, under the one model of play that a review uses for the past and the future."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from tablekit.analysis import rates
from tablekit.bots.included import Bot, mover, name_of
from tablekit.bots.models import Model
from tablekit.bots.trained import Trained
from tablekit.bots.worlds import draw_worlds
from tablekit.core.cardgame import TableState
from tablekit.core.policies import legal, odds, playout
from tablekit.core.protocol import Game, Policy, Result, State, View
from tablekit.knowledge.estimates import Estimate, wilson

ASKING = 2
WORDS_A_STEP = 12
"""Work is counted in steps of the rules. Asking the model costs so many, and one more for so many words of moves."""
FIRST_WORLDS = 8
TREMBLE = 0.01
"""A function may give a move that was really made no chance at all, so the past is read with this share of slips."""

Worlds = Callable[[int], State]
"""The world of each trial, by its number."""


class Playout(NamedTuple):
    """What is kept of one playout."""

    payoffs: Sequence[float]
    result: Result | None
    moves: tuple[str, ...]

    @property
    def ending(self) -> str:
        return self.result.ending if self.result else ""


class Judge:
    """A review's model of play, with its settings. `trials` is the most that any one move is played out."""

    def __init__(self, game: Game, player: Policy, trials: int, seed: int) -> None:
        self.trials = trials
        self.seed = seed
        self.name = name_of(player)
        self.scored = False
        """Has any payoff been other than 0 or 1?"""
        policy = player.policy if isinstance(player, Bot) else player
        self.is_weighted = isinstance(policy, Model | Trained)
        """Does the model give every legal move a chance, by weights that it has learned?"""
        self.policy = None if isinstance(player, Bot) and player.name == "random" else policy
        """How likely each move is. None is even play."""
        self.mover = mover(player, game) if isinstance(player, Bot) and self.policy and not self.is_weighted else None
        """One of our bots that picks a move much sooner than it can list their chances."""

    def worlds(self, view: View, seed: int, *, evenly: bool = False) -> Worlds:
        """Worlds that fit a view, with the earlier moves read as the model's, or `evenly` as random ones."""
        reading = None if evenly else self.policy
        if reading and not self.is_weighted:
            reading = self._trembling
        return draw_worlds(view, self.trials, seed, reading, FIRST_WORLDS)

    def _trembling(self, view: View) -> dict[str, float]:
        chances = odds(self.policy, view)
        return {move: (1 - TREMBLE) * chance + TREMBLE / len(chances) for move, chance in chances.items()}


class PairedPlayouts:
    """Plays games out so that those with one trial number have the same luck, as far as they can.

    Each seat's nth choice in a trial has a fixed random number for each move, and the move with the most chance for its
    number is made (the Gumbel-max trick). Two lines then part only where the model really prefers another move, so far
    fewer trials tell which line is better.
    """

    def __init__(self, judge: Judge, luck: str) -> None:
        self.judge = judge
        self.luck = luck
        self.work = 0
        self._rng = Random(luck)
        self._numbers: dict[tuple[int, int, int], dict[str, float]] = {}
        self._odds: dict[View, Mapping[str, float]] = {}

    def play(self, state: State, trial: int) -> Playout:
        """One game from a state to its end."""
        choices = Counter[int]()

        def move(state: State, _: Random) -> str:
            assert state.turn is not None
            choices[state.turn] += 1
            return self._move(state, self._numbers.setdefault((trial, state.turn, choices[state.turn]), {}))

        line = list(playout(state, [move] * state.game.players, Random(f"{self.luck} {trial}")))
        self.work += len(line)
        end = line[-1]
        self.judge.scored = self.judge.scored or not {0, 1}.issuperset(end.payoffs)
        result = end.result if isinstance(end, TableState) else None
        return Playout(end.payoffs, result, tuple(end.history[1 - len(line) :] if line[1:] else ()))

    def forget(self) -> None:
        """Free what is kept only for speed."""
        self._odds.clear()

    def _move(self, state: State, numbers: dict[str, float]) -> str:
        moves = state.moves()
        if len(moves) == 1:
            return moves[0]
        for move in moves:
            if move not in numbers:
                numbers[move] = self._rng.expovariate(1)
        if self.judge.policy is None:
            return min(moves, key=numbers.__getitem__)
        if self.judge.mover:
            self.work += ASKING
            return self.judge.mover(state, Random(numbers[moves[0]]))
        view = state.view(state.turn)
        self.work += 1
        chances = self._odds.get(view)
        if chances is None:
            self.work += ASKING + len(" ".join(moves).split()) // WORDS_A_STEP
            answer = self.judge.policy(view)
            if not isinstance(answer, Mapping):
                return legal(answer, view)
            chances = self._odds[view] = answer if self.judge.is_weighted else odds(lambda _: answer, view)
        return max(moves, key=lambda move: chances[move] / numbers[move])


def with_views(state: State) -> State:
    """The state, with every seat's view made. Those in a playout build on them, and need not go back to the deal."""
    for seat in state.game.seats if isinstance(state, TableState) else ():
        state.view(seat)
    return state


def estimate(payoffs: Sequence[float]) -> Estimate:
    """The mean of some playouts' payoffs, with its interval."""
    if {0, 1}.issuperset(payoffs):
        return wilson(fmean(payoffs), len(payoffs), rates.Z)
    return rates.mean(Counter(payoffs))

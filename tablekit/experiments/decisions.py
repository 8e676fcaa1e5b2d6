"""One decision weighed: what each move was worth from the mover's view, and what it was worth in hindsight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

from tablekit.bots.choices import fingerprint
from tablekit.bots.search import draw_worlds
from tablekit.core.policies import Mover, playout
from tablekit.core.protocol import State
from tablekit.core.state import TableState
from tablekit.experiments import rates
from tablekit.knowledge.estimates import Estimate, wilson
from tablekit.replay.nodes import Node

FALSE_ALARMS = 1 / 500
"""How often a decision is marked though no move was better. It is shared among the moves compared."""
FINALISTS = 2
Payoffs = dict[str, list[float]]
"""Each move's payoff in one trial after another. Trials with one number share their world and their luck."""


class Decision(NamedTuple):
    """A choice among two moves or more. `step` counts from 1, and `chances` has the best move first."""

    step: int
    seat: int
    played: str
    chances: dict[str, Estimate]
    """Each move's chance of winning, or its mean payoff, from what the seat knew."""
    better: str | None
    """A move that was better beyond the noise, from what the seat knew."""
    loss: Estimate | None
    """By how much. Both moves met the same worlds, so this is surer than their own intervals suggest."""
    hindsight: dict[str, Estimate] | None = None
    """Each move's worth with the true cards, where those are known."""
    better_in_hindsight: str | None = None

    @property
    def mistake(self) -> bool:
        return self.better is not None

    @property
    def unlucky(self) -> bool:
        """Only the hidden cards show that another move was better."""
        return not self.mistake and self.better_in_hindsight is not None


class Judge:
    """Plays games out under one model of later play."""

    def __init__(self, movers: Sequence[Mover], playouts: int, seed: int) -> None:
        self.movers, self.playouts, self.seed = movers, playouts, seed
        self.scored = False
        """Has any payoff been other than 0 or 1?"""

    def decision(self, node: Node, cards_known: bool) -> Decision:
        before, seat = node.parent, node.mover
        assert before is not None and seat is not None
        view = before.view(seat)
        moves, rng = sorted(view.moves()), Random(f"{self.seed} {fingerprint(view)}")
        known = self._race(draw_worlds(view, self.playouts, rng.getrandbits(32)), moves, node.move, rng)
        chances = {move: estimate(known[move]) for move in sorted(moves, key=lambda move: -fmean(known[move]))}
        better = _better(known, node.move)
        loss = None if better is None else rates.mean(Counter(_gains(known, better, node.move)))
        decision = Decision(node.depth, seat, node.move, chances, better, loss)
        if not cards_known:
            return decision
        true = self._race([before.state] * (self.playouts // 2), moves, node.move, rng)
        hindsight = {
            move: Estimate(true[move][0]) if before.state.after(move).turn is None else estimate(true[move])
            for move in chances
        }
        return decision._replace(hindsight=hindsight, better_in_hindsight=_better(true, node.move))

    def prospects(self, state: State, step: int) -> list[Estimate]:
        """Each seat's chance from a state."""
        if state.turn is None:
            return [Estimate(payoff) for payoff in self._payoffs(state, Random())]
        rng = Random(f"{self.seed} prospects {step}")
        _remember_views(state)
        return [estimate(seat) for seat in zip(*(self._payoffs(state, rng) for _ in range(self.playouts)), strict=True)]

    def _race(self, worlds: Sequence[State], moves: Sequence[str], played: str, rng: Random) -> Payoffs:
        """All moves get the first fifth of the worlds; the played one and its closest rivals get the rest too."""
        payoffs: Payoffs = {move: [] for move in moves}
        seat = worlds[0].turn
        assert seat is not None
        for number, world in enumerate(worlds):
            if number == len(worlds) // 5:
                rivals = sorted((move for move in moves if move != played), key=lambda move: -sum(payoffs[move]))
                moves = [played, *rivals[:FINALISTS]]
            luck = rng.getrandbits(32)
            _remember_views(world)
            for move in moves:
                payoffs[move].append(self._payoffs(world.after(move), Random(luck))[seat])
        return payoffs

    def _payoffs(self, state: State, rng: Random) -> list[float]:
        *_, end = playout(state, self.movers, rng)
        payoffs = list(map(float, end.payoffs))
        self.scored = self.scored or not {0, 1}.issuperset(payoffs)
        return payoffs


def _remember_views(state: State) -> None:
    """The views in a playout build on these, and need not go back to the deal."""
    for seat in state.game.seats if isinstance(state, TableState) else ():
        state.view(seat)


def estimate(payoffs: Sequence[float]) -> Estimate:
    if {0, 1}.issuperset(payoffs):
        return wilson(fmean(payoffs), len(payoffs), rates.Z)
    return rates.mean(Counter(payoffs))


def _gains(payoffs: Payoffs, move: str, played: str) -> list[float]:
    """With one imagined trial that goes the other way, which keeps a few lucky ones from looking sure."""
    theirs, ours = payoffs[move], payoffs[played]
    return [*(new - old for new, old in zip(theirs, ours, strict=True)), min(theirs + ours) - max(theirs + ours)]


def _better(payoffs: Payoffs, played: str) -> str | None:
    """The best of the moves that beat the played one by more than luck gives to the best of so many."""
    ours = payoffs[played]
    needed = rates.student(NormalDist().inv_cdf(1 - FALSE_ALARMS / (len(payoffs) - 1)), len(ours))
    for move in sorted(payoffs, key=lambda move: -fmean(payoffs[move])):
        if len(payoffs[move]) == len(ours):
            gains = _gains(payoffs, move, played)
            if fmean(gains) > needed * sqrt(variance(gains) / len(gains)):
                return move
    return None

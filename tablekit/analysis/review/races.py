"""Some moves played out side by side in the same worlds, and the test of whether one beats the move that was made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from math import sqrt
from statistics import NormalDist, fmean

from tablekit.analysis import rates
from tablekit.analysis.review.playouts import Judge, PairedPlayouts, Playout, Worlds, estimate, with_views
from tablekit.core.protocol import State
from tablekit.knowledge.estimates import Estimate

FALSE_ALARMS = 1 / 50
"""How often a decision would be marked if all of its moves were equally good. It is shared among the moves tried."""
FAVOURED = 1 / 6
"""A move that a trained model prefers to the played one is seldom the worse, so it needs less proof. This further risk
is shared among such moves, by how much more often the model makes each."""
SMALLEST_LOSS = 0.05
"""A move that loses less than this share of what is at stake is no mistake, however sure the loss."""
SERIOUS = 0.15
"""A review looks hardest for moves that gain this share of what is at stake."""
FEWEST = 8
"""No verdict rests on fewer trials."""
FINALISTS = 2
MAKING_A_WORLD = 2
"""The work of drawing a world and making its views, for each step of its history."""


class Race:
    """The moves of one decision. Trials with one number share their world and their luck."""

    def __init__(self, judge: Judge, seat: int, played: str, worlds: Worlds, luck: str) -> None:
        self.seat = seat
        self.played = played
        self.world = cache(self._world)
        self.playouts = PairedPlayouts(judge, luck)
        self.outcomes: dict[str, list[Playout]] = {}
        self.odds: Mapping[str, float] = {}
        """How often the model makes each move, if it has learned that."""
        self._worlds = worlds

    def _world(self, trial: int) -> State:
        world = with_views(self._worlds(trial))
        self.playouts.work += MAKING_A_WORLD * len(world.history)
        return world

    @property
    def work(self) -> int:
        return self.playouts.work

    @property
    def work_a_trial(self) -> float:
        return (self.work + 1) / max(1, sum(map(len, self.outcomes.values())))

    def trials(self, move: str) -> int:
        return len(self.outcomes.get(move, ()))

    def extend(self, move: str, trials: int) -> None:
        """Bring a move, and the played one with it, up to so many trials."""
        for each in self.played, move:
            outcomes = self.outcomes.setdefault(each, [])
            for trial in range(len(outcomes), min(trials, self.playouts.judge.trials)):
                outcomes.append(self.playouts.play(self.world(trial).after(each), trial))

    def run(self, moves: Iterable[str], trials: int) -> None:
        """All moves get a fifth of the trials; the played one and its closest rivals get the rest too."""
        for move in moves:
            self.extend(move, trials // 5)
        for move in self.rivals()[:FINALISTS]:
            self.extend(move, trials)

    def rivals(self) -> list[str]:
        """The other moves that were tried, the most promising first."""
        return sorted((move for move in self.outcomes if move != self.played), key=lambda move: -self.gain(move)[0])

    def line(self, move: str, trial: int) -> list[State]:
        """The states of one trial, from just after the move. It is played again, as only its moves are kept."""
        states = [self.world(trial).after(move)]
        for later in self.outcomes[move][trial].moves:
            states.append(states[-1].after(later))
        return states

    def payoffs(self, move: str) -> list[float]:
        return [float(outcome.payoffs[self.seat]) for outcome in self.outcomes.get(move, ())]

    def gains(self, move: str) -> list[float]:
        return [new - old for new, old in zip(self.payoffs(move), self.payoffs(self.played), strict=False)]

    def span(self, move: str) -> float:
        both = self.payoffs(move) + self.payoffs(self.played)
        return max(both) - min(both)

    def gain(self, move: str) -> tuple[float, float]:
        """The mean gain over the played move, and its standard error.

        One imagined trial goes halfway the other way, which keeps a few lucky ones from looking sure.
        """
        gains = [*self.gains(move), -self.span(move) / 2]
        mean = fmean(gains)
        return mean, sqrt(fmean([(gain - mean) ** 2 for gain in gains]) / (len(gains) - 1))

    def beats(self, move: str, *, strictly: bool = False) -> bool:
        """Is this move better than the played one by more than luck gives to the best of so many?

        Unless `strictly`, the model's preference for a move that gains a serious amount is evidence too.
        """
        gain, error = self.gain(move)
        if gain <= SMALLEST_LOSS * self.span(move) or self.trials(move) < FEWEST:
            return False
        risk = FALSE_ALARMS / (len(self.outcomes) - 1)
        if not strictly and gain >= SERIOUS * self.span(move):
            risk += FAVOURED * max(0, self.odds.get(move, 0) - self.odds.get(self.played, 0))
        quantile = NormalDist().inv_cdf(1 - risk)
        return gain > rates.student(quantile, self.trials(move)) * error

    def better(self) -> str | None:
        """The best of the moves that beat the played one."""
        return next(filter(self.beats, self.rivals()), None)

    def loss(self, move: str) -> Estimate:
        """How much the played move loses against this one."""
        gains = self.gains(move)
        most = self.span(move)
        # With an imagined trial the interval has a width even if every real one came out alike.
        wide = rates.mean(Counter([*gains, -most / 2]))
        return Estimate(fmean(gains), wide.low, min(wide.high, most))

    def figure(self, move: str, trials: int | None = None) -> Estimate:
        """What a move is worth, from all of its trials or from the first so many."""
        return estimate(self.payoffs(move)[:trials])

    def figures(self) -> dict[str, Estimate]:
        """For each move that was tried, the best first."""
        return dict(sorted(((move, self.figure(move)) for move in self.outcomes), key=lambda pair: -pair[1]))

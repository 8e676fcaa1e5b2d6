"""One decision weighed: what each move was worth from the mover's view, and what it was worth in hindsight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, pvariance

from tablekit.analysis import rates
from tablekit.analysis.review.causes import Outcome, cause, outcome
from tablekit.bots.choices import fingerprint
from tablekit.bots.worlds import draw_worlds
from tablekit.core.policies import Mover, playout
from tablekit.core.protocol import Policy, State
from tablekit.core.table.state import TableState
from tablekit.knowledge.estimates import Estimate, wilson
from tablekit.replay.nodes import Node

FALSE_ALARMS = 1 / 500
"""How often a decision is marked though no move was better. It is shared among the moves compared."""
FINALISTS = 2


class Judge:
    """Plays games out under one model of play. `earlier` is that model for beliefs, or None for even play."""

    def __init__(self, mover: Mover, earlier: Policy | None, playouts: int, seed: int) -> None:
        self.mover, self.earlier, self.playouts, self.seed = mover, earlier, playouts, seed
        self.scored = False
        """Has any payoff been other than 0 or 1?"""

    def line(self, state: State, rng: Random) -> list[State]:
        line = list(playout(state, [self.mover] * state.game.players, rng))
        self.scored = self.scored or not {0, 1}.issuperset(line[-1].payoffs)
        return line

    def prospects(self, state: State, step: int) -> list[Estimate]:
        """Each seat's chance from a state."""
        if state.turn is None:
            return [Estimate(payoff) for payoff in state.payoffs]
        rng = Random(f"{self.seed} prospects {step}")
        _remember_views(state)
        payoffs = [self.line(state, rng)[-1].payoffs for _ in range(self.playouts // 2)]
        return [estimate(list(map(float, seat))) for seat in zip(*payoffs, strict=True)]


class Race:
    """Moves played out side by side. Trials with one number share their world and their luck."""

    def __init__(self, judge: Judge, played: str, world: Callable[[int], State], luck: str) -> None:
        self.judge, self.played, self.world, self.luck = judge, played, world, luck
        self.outcomes: dict[str, list[Outcome]] = {}
        self.steps = 0
        """How many have been played out, as a measure of the work done."""

    def extend(self, move: str, trials: int) -> None:
        """Bring a move, and the played one with it, up to so many trials."""
        for each in self.played, move:
            outcomes = self.outcomes.setdefault(each, [])
            for number in range(len(outcomes), trials):
                world = self.world(number)
                _remember_views(world)
                line = self.judge.line(world.after(each), Random(f"{self.luck} {number}"))
                self.steps += len(line)
                outcomes.append(outcome(line, world.turn))

    def run(self, moves: Iterable[str], trials: int) -> None:
        """All moves get a fifth of the trials; the played one and its closest rivals get the rest too."""
        for move in moves:
            self.extend(move, trials // 5)
        for move in self.rivals()[:FINALISTS]:
            self.extend(move, trials)

    def rivals(self) -> list[str]:
        """The other moves that were tried, the most promising first."""
        return sorted((move for move in self.outcomes if move != self.played), key=lambda move: -self.gain(move)[0])

    def payoffs(self, move: str) -> list[float]:
        return [outcome.payoff for outcome in self.outcomes[move]]

    def gains(self, move: str) -> list[float]:
        return [new - old for new, old in zip(self.payoffs(move), self.payoffs(self.played), strict=False)]

    def span(self, move: str) -> float:
        both = self.payoffs(move) + self.payoffs(self.played)
        return max(both) - min(both)

    def gain(self, move: str) -> tuple[float, float]:
        """The mean gain over the played move, and its standard error.

        One imagined trial goes the other way, which keeps a few lucky ones from looking sure.
        """
        gains = [*self.gains(move), -self.span(move)]
        return (mean := fmean(gains)), sqrt(pvariance(gains, mean) / (len(gains) - 1))

    def better(self) -> str | None:
        """The best of the moves that beat the played one by more than luck gives to the best of so many."""
        quantile = NormalDist().inv_cdf(1 - FALSE_ALARMS / (len(self.outcomes) - 1))
        for move in self.rivals():
            gain, error = self.gain(move)
            if gain > rates.student(quantile, len(self.outcomes[move])) * error:
                return move
        return None

    def figures(self) -> dict[str, Estimate]:
        """For each move that was tried, the best first."""
        figures = {move: estimate(self.payoffs(move)) for move in self.outcomes}
        return dict(sorted(figures.items(), key=lambda pair: -pair[1]))


class Decision:
    """A choice among two moves or more. `step` counts from 1.

    `chances` and all that is in hindsight may take a while, and are worked out when first asked for.
    """

    better: str | None
    """A move that was better beyond the noise, from what the seat knew."""
    loss: Estimate | None
    """By how much. Both moves met the same worlds, so this is surer than their own intervals suggest."""
    why: str
    """What makes it better, or nothing. Seats are p0, p1 and so on."""
    weighed: dict[str, Estimate]
    """The part of `chances` that the verdict rests on."""

    def __init__(self, judge: Judge, node: Node) -> None:
        assert node.parent is not None and node.mover is not None
        self.step, self.seat, self.played = node.depth, node.mover, node.move
        self.view = view = node.parent.view(self.seat)
        self._true = node.parent.at if isinstance(node.parent.at, State) else None
        self._judge, rng = judge, Random(f"{judge.seed} {fingerprint(view)}")
        worlds = draw_worlds(view, judge.playouts, rng.getrandbits(32), judge.earlier, judge.playouts // 5)
        self.race = Race(judge, node.move, worlds, str(rng.getrandbits(64)))

    def settle(self) -> None:
        """Give the verdict, from the race so far."""
        self.better, self.weighed, self.loss, self.why = self.race.better(), self.race.figures(), None, ""
        if self.better is not None:
            # With the imagined trial the interval has a width even if every real one came out alike.
            gains, most = self.race.gains(self.better), self.race.span(self.better)
            wide = rates.mean(Counter([*gains, -most]))
            self.loss = Estimate(fmean(gains), wide.low, min(wide.high, most))
            self.why = cause(
                self.view.game, self.seat, *map(self.race.outcomes.__getitem__, (self.better, self.played))
            )

    @property
    def mistake(self) -> bool:
        return self.better is not None

    @cached_property
    def chances(self) -> dict[str, Estimate]:
        """Each move's chance of winning, or its mean payoff, from what the seat knew. The best comes first."""
        for move in sorted(set(self.view.moves()) - set(self.weighed)):
            self.race.extend(move, self._judge.playouts // 5)
        return dict(sorted((self.race.figures() | self.weighed).items(), key=lambda pair: -pair[1]))

    @cached_property
    def _open_race(self) -> Race | None:
        if (true := self._true) is None:
            return None
        race = Race(self._judge, self.played, lambda _: true, f"{self.race.luck} open")
        race.run(sorted(self.view.moves()), self._judge.playouts // 2)
        return race

    @cached_property
    def hindsight(self) -> dict[str, Estimate] | None:
        """Each move's worth with the true cards, where those are known."""
        if self._open_race is None or self._true is None:
            return None
        return {
            move: Estimate(figure) if self._true.after(move).turn is None else figure
            for move, figure in self._open_race.figures().items()
        }

    @cached_property
    def better_in_hindsight(self) -> str | None:
        return self._open_race.better() if self._open_race else None

    @property
    def unlucky(self) -> bool:
        """Only the hidden cards show that another move was better."""
        return not self.mistake and self.better_in_hindsight is not None

    def __repr__(self) -> str:
        return f"Decision(step={self.step}, seat={self.seat}, played={self.played!r}, better={self.better!r})"


def _remember_views(state: State) -> None:
    """The views in a playout build on these, and need not go back to the deal."""
    for seat in state.game.seats if isinstance(state, TableState) else ():
        state.view(seat)


def estimate(payoffs: Sequence[float]) -> Estimate:
    if {0, 1}.issuperset(payoffs):
        return wilson(fmean(payoffs), len(payoffs), rates.Z)
    return rates.mean(Counter(payoffs))

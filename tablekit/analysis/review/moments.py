"""Where the game turned for one seat, and whether by a choice, by luck or by something hidden.

The seat's chance is known after each of its decisions, and at the end. The game turned at the costliest mistake that
was never made good, or else where that chance moved furthest towards the result. To say what moved it, the worlds that
the seat thought possible afterwards are wound back. If they were already that much better or worse before anything more
happened, the cause lay hidden. If not, halving the steps in between finds the one that did it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from tablekit.analysis.review.causes import decisive_cards, differences, lie_of
from tablekit.analysis.review.caveats import caveat
from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.playouts import Judge, PairedPlayouts, Playout, Worlds, estimate, with_views
from tablekit.analysis.review.wording import Commentator
from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import CHANCE, State
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.nodes import Node

SLIGHT = 0.15
"""A change in a seat's chance that is smaller than this turns nothing."""
FEWEST = 8
MOST = 48
"""The trials from each step that is looked at."""


@dataclass(frozen=True)
class CriticalMoment:
    """Where a game turned for one player, told only from what that player saw.

    Attributes
    ----------
    step : int
        The step at which it turned, counting from 1.
    seat : int
        The player for whom it turned. The move at that step may be another's.
    kind : {"choice", "luck", "hidden"}
        Whether a player's move did it, or chance, or cards that this player could not see.
    before, after : Estimate
        The player's chance of winning, or mean payoff, on either side of it.
    text : str
        All of this in a few sentences.
    caveat : str
        A note that this hangs on the model of play, or nothing.

    Examples
    --------
    >>> folded = tk.game("kuhn").reach(["deal j / k", "bet", "fold"])
    >>> moment = tk.review(folded, seats=1).report(1).moment
    >>> moment.step, moment.kind
    (3, 'choice')
    """

    step: int
    seat: int
    kind: Literal["choice", "luck", "hidden"]
    before: Estimate
    after: Estimate
    text: str
    caveat: str = ""


class Interlude(NamedTuple):
    """From one of a seat's decisions to its next, or to the end of the game."""

    start: Decision
    end: Decision | None


class MomentFinder:
    """Finds the critical moment of one seat in about so much `work`. `payoff` is None if the game has no result."""

    def __init__(
        self, line: Sequence[Node], decisions: Sequence[Decision], payoff: float | None, work: float, words: Commentator
    ) -> None:
        self.line = line
        self.decisions = decisions
        self.payoff = payoff
        self.work = work
        self.words = words
        self.seat = decisions[0].seat

    def find(self) -> CriticalMoment | None:
        """None only in a game with no result, where nothing has turned yet."""
        mistakes = [decision for decision in self.decisions if decision.mistake and not self._made_good(decision)]
        worst = max(mistakes, key=lambda decision: decision.loss or 0, default=None)
        ends: list[Decision | None] = [*self.decisions[1:], *([] if self.payoff is None else [None])]
        stretches = [Interlude(start, end) for start, end in zip(self.decisions, ends, strict=False)]
        stretch = max(stretches, key=self._sure_change, default=None)
        change = self._sure_change(stretch) if stretch else 0
        has_won = self.payoff is not None and self.payoff > 0
        if worst and not has_won and (worst.loss or 0) >= change / 2:
            return self._mistake(worst)
        if stretch and (change > 0 or self.payoff is not None):
            return self._explained(stretch)
        return None

    def _made_good(self, mistake: Decision) -> bool:
        """Had the seat, by some later decision, clearly won back most of what the mistake cost?"""
        assert mistake.better is not None
        halfway = (mistake.weighed[mistake.better] + mistake.weighed[mistake.played]) / 2
        return any(self._after(later).low > halfway for later in self.decisions if later.step > mistake.step)

    def _after(self, decision: Decision | None) -> Estimate:
        return Estimate(self.payoff or 0) if decision is None else decision.race.figure(decision.played)

    def _sure_change(self, stretch: Interlude) -> float:
        """How far the seat's chance moved towards the result, less an allowance for the noise."""
        before = self._after(stretch.start)
        after = self._after(stretch.end)
        change = after - before
        towards = abs(change) if self.payoff is None else change if self.payoff > 0 else -change
        return towards - (before.high - before.low + after.high - after.low) / 4

    def _mistake(self, decision: Decision) -> CriticalMoment:
        assert decision.better is not None
        before = decision.weighed[decision.better]
        after = decision.weighed[decision.played]
        cause = f"p{self.seat}'s own choice at step {decision.step}: {self.words.move(self.seat, decision.played)}"
        return self._moment(decision.step, "choice", before, after, cause)

    def _explained(self, stretch: Interlude) -> CriticalMoment:
        start, end = stretch
        trials = max(FEWEST, min(MOST, start.judge.trials, int(self.work / start.race.work_a_trial / 5)))
        for decision in filter(None, stretch):
            decision.race.extend(decision.played, trials)
        before = self._after(start)
        after = self._after(end)
        first = self._after(self.decisions[0])
        if self.payoff is not None and max(abs(after - before), abs(self.payoff - first)) < SLIGHT:
            return self._settled_early(first)
        last = self.line[-1].depth if end is None else end.step - 1
        worlds = end.race.world if end else self._final_worlds(start.judge)
        rewound = Rewound(worlds, PairedPlayouts(start.judge, start.race.playouts.luck), self.seat, trials)
        sign = 1 if after > before else -1
        low, high = start.step, last
        if low == high or sign * (rewound.figure(low) - before) > sign * (after - rewound.figure(low)):
            return self._hidden(start, rewound, before)
        while high - low > 1:
            middle = (low + high) // 2
            early = sign * (rewound.figure(middle) - rewound.figure(low))
            late = sign * (rewound.figure(high) - rewound.figure(middle))
            low, high = (low, middle) if early >= late else (middle, high)
        node = self.line[high]
        told = self.words.step(node.view(self.seat)) if isinstance(self.words.game, CardGame) else ""
        what = "luck" if node.mover == CHANCE else f"p{node.mover}'s choice"
        cause = f"{what} at step {high}{told and ': '}{told}"
        figures = rewound.figure(low), rewound.figure(high)
        figures = figures if sign * (figures[1] - figures[0]) >= SLIGHT else (before, after)
        return self._moment(high, "luck" if node.mover == CHANCE else "choice", *figures, cause)

    def _final_worlds(self, judge: Judge) -> Worlds:
        """What the seat thinks possible once the game is over. Off the card table, all is then taken to be shown."""
        end = self.line[-1]
        if isinstance(self.words.game, CardGame):
            return judge.worlds(end.view(self.seat), judge.seed, evenly=True)
        return lambda _: end.state

    def _moment(
        self, step: int, kind: Literal["choice", "luck"], before: Estimate, after: Estimate, cause: str
    ) -> CriticalMoment:
        change = f"from {self.words.figure(before)} to {self.words.figure(after)}"
        text = f"The game turned on {cause}. That took p{self.seat}'s {self.words.measure} {change}."
        return CriticalMoment(step, self.seat, kind, before, after, self.words.say(text))

    def _settled_early(self, figure: Estimate) -> CriticalMoment:
        step = self.decisions[0].step
        text = (
            f"The game turned on luck, before p{self.seat} had any say. At the first choice, at step {step}, "
            f"p{self.seat}'s {self.words.measure} was already {self.words.figure(figure)}."
        )
        return CriticalMoment(step, self.seat, "luck", figure, figure, self.words.say(text))

    def _hidden(self, decision: Decision, rewound: Rewound, before: Estimate) -> CriticalMoment:
        race = decision.race
        step = decision.step
        words = self.words
        after = rewound.figure(step)
        cards = decisive_cards(words.game, rewound.outcomes(step))
        # The move itself may show cards or move them, so the worlds are compared as they lay just before it.
        then = [(lie_of(race.world(n), cards), value) for n, value in enumerate(race.payoffs(race.played))]
        later = [(lie_of(rewound.state(n, step - 1), cards), value) for n, value in enumerate(rewound.payoffs(step))]
        what = f"What p{self.seat} could not see lay {'better' if after > before else 'worse'} than was to be expected."
        for fact, likely, turned_out in [its for its in differences(then, later) if its.second > its.first][:1]:
            what = (
                f"p{self.seat} could not see that {fact.words(words.game)}: the chance of that seemed "
                f"{words.share(likely)} then, and {words.share(turned_out)} in the light of what came later."
            )
        text = (
            f"The game turned on something hidden at step {step}: {words.move(self.seat, race.played)}. {what} So a "
            f"{words.measure} that seemed {words.figure(before)} was really {words.figure(after)}."
        )
        note = "" if after > before or decision.mistake else caveat(decision, self.work, words)
        return CriticalMoment(step, self.seat, "hidden", before, after, words.say(text), note)


class Rewound:
    """Some worlds, wound back to an earlier step and played out from there."""

    def __init__(self, worlds: Worlds, playouts: PairedPlayouts, seat: int, trials: int) -> None:
        self._worlds = worlds
        self._playouts = playouts
        self._seat = seat
        self._trials = trials
        self.outcomes = cache(self._outcomes)

    def state(self, trial: int, step: int) -> State:
        world = self._worlds(trial)
        return with_views(world.game.reach(world.history[:step]))

    def _outcomes(self, step: int) -> list[Playout]:
        return [self._playouts.play(self.state(trial, step), trial) for trial in range(self._trials)]

    def payoffs(self, step: int) -> list[float]:
        return [float(outcome.payoffs[self._seat]) for outcome in self.outcomes(step)]

    def figure(self, step: int) -> Estimate:
        return estimate(self.payoffs(step))

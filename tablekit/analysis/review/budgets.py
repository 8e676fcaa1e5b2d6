"""Sharing a fixed amount of work among one seat's decisions, so that it goes where a mistake may be.

There are three rounds. The survey plays out each move that was made. The screening then tries every legal move, from
the last decision back, as late moves are the cheapest to try and the likeliest to decide the game. Most of the work
then goes, a few trials at a time, to whichever move has the best chance for its cost of proving a serious mistake.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log, sqrt
from statistics import NormalDist, fmean

from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.races import SERIOUS
from tablekit.core.policies import odds

SURVEY = 0.15
FOCUS = 0.6
"""The shares of the work for the first round and the last. The last has its share however long the screening took."""
FEWEST = 4
BLOCK = 3
"""The trials that every played move gets, and that a promising move gets at a time."""
SPREAD = 0.15
"""Before any trial, how far a move's gain is taken to be from what the model's liking for it suggests."""
LIKING = 0.03
"""The gain that is expected of a move which the model makes e times as often as the played one."""
HOPELESS = 0.002
SHARP = 16
"""A mistake's figures and its reason need about this many trials."""


class Candidate:
    """A move that may turn out better than the one that was played."""

    def __init__(self, decision: Decision, move: str, liking: float) -> None:
        """`liking` is the log of how much more often the model makes this move than the played one."""
        self.race = decision.race
        self.move = move
        self.expected = max(-SPREAD, min(SPREAD, LIKING * liking)) + SPREAD / 2 * decision.race.odds.get(move, 0)

    def promise(self) -> float:
        """The chance that this move gains a serious amount, given its trials so far. 0 if it can have no more."""
        race = self.race
        if race.trials(self.move) >= race.playouts.judge.trials:
            return 0
        stake = max(race.span(self.move), 1)
        gains = [gain / stake for gain in race.gains(self.move)]
        expected = self.expected
        spread = SPREAD
        if not race.playouts.judge.scored:
            # A move can't gain more than the played one leaves to be won.
            played = race.payoffs(race.played)
            room = 1 - (sum(played) + 0.5) / (len(played) + 1)
            expected = min(expected, room / 2)
            spread = min(spread, room)
        mean = fmean(gains) if gains else 0
        # Three imagined trials keep a few that came out alike from looking sure.
        variance = (sum((gain - mean) ** 2 for gain in gains) + 3 * 0.25) / (len(gains) + 3)
        precision = 1 / spread**2 + len(gains) / variance
        centre = (expected / spread**2 + sum(gains) / variance) / precision
        return NormalDist().cdf((centre - SERIOUS) * sqrt(precision))


def spend(decisions: Sequence[Decision], work: float) -> Iterator[float]:
    """Run the races of one seat's decisions for about so much work. It yields the share that is spent so far."""

    def spent() -> float:
        return sum(decision.race.work for decision in decisions) / work

    for trials in range(FEWEST, decisions[0].judge.trials // 4 + 1):
        for decision in decisions:
            decision.race.extend(decision.played, trials)
        yield spent()
        if spent() > SURVEY:
            break
    candidates = {decision: _candidates(decision) for decision in decisions}
    # Every move is tried once unless that alone is beyond the whole budget, and twice if there is work to spare.
    for trials, limit in (1, 1.0), (2, 1 - FOCUS):
        for decision in reversed(decisions):
            for number, candidate in enumerate(candidates[decision]):
                # Where the work runs out, the move that the model likes best is still tried.
                if number and spent() > limit:
                    break
                decision.race.extend(candidate.move, trials)
            yield min(spent(), 1 - FOCUS)
    end = max(1, spent() + FOCUS)
    best = {decision: _most_promising(decision, candidates[decision]) for decision in decisions}
    while spent() < end:
        decision = max(best, key=lambda decision: best[decision][0])
        priority, move = best[decision]
        if not priority:
            return
        decision.race.extend(move, decision.race.trials(move) + BLOCK)
        best[decision] = _most_promising(decision, candidates[decision])
        yield spent() + 1 - end


def _candidates(decision: Decision) -> list[Candidate]:
    """Every other legal move, those that the model likes best first."""
    chances = decision.race.odds or odds(None, decision.view)
    others = sorted(set(chances) - {decision.played}, key=lambda move: (-chances[move], move))
    return [Candidate(decision, move, log(chances[move] / chances[decision.played])) for move in others]


def _most_promising(decision: Decision, candidates: Sequence[Candidate]) -> tuple[float, str]:
    """The move of this decision that should get the next trials, after its priority among the seat's decisions."""
    race = decision.race
    promise, move = max(((candidate.promise(), candidate.move) for candidate in candidates), key=lambda pair: pair[0])
    if promise < HOPELESS:
        return 0, move
    if any(race.beats(rival, strictly=True) for rival in race.rivals()):
        # A mistake is shown. More trials only sharpen its figures, and are worth ever less.
        promise *= min(1, SHARP / race.trials(race.played)) ** 4
    return promise / sqrt(race.work_a_trial), move

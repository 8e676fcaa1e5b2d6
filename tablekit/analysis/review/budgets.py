"""Sharing a fixed amount of playing out among a seat's decisions, so that it goes where a mistake may be."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from tablekit._util.progress import tracked
from tablekit.analysis.review.decisions import Decision, Judge, Race
from tablekit.core.policies import odds
from tablekit.core.protocol import Policy
from tablekit.replay.nodes import Node

SHORTLIST = 3
"""Beside the played move, a model's likeliest few are tried."""
SURVEY = 0.4
"""The share of the steps that is spread evenly over all decisions."""
FEWEST, BLOCK = 4, 8
SETTLED = 5
"""A gain of this many standard errors needs no more trials."""
BELIEF, LEAST = 35, 0.25
"""A belief under a model costs as much as this many steps for each step so far, but leaves at least this share."""


def weigh(judge: Judge, seats: Sequence[Sequence[Node]], steps: int | None) -> list[Decision]:
    """Each seat's decisions, with so many steps for each seat, or else with the judge's playouts for each decision.

    The seats don't share, or the number of a seat's trials would tell of cards that it didn't see.
    """
    decisions: list[Decision] = []

    def work() -> Iterator[float]:
        """Yields how many seats are done. With a budget, beliefs take about a third of the time."""
        for done, nodes in enumerate(seats):
            own: list[Decision] = []
            for node in nodes:
                own.append(Decision(judge, node))
                if steps is None:
                    own[-1].race.run(sorted(own[-1].view.moves()), judge.playouts)
                yield done + len(own) / len(nodes) / (3 if steps else 1)
            if steps:
                left = max(LEAST * steps, steps - (BELIEF * sum(d.step for d in own) if judge.earlier else 0))
                for spent in _spend(own, left, judge.playouts, judge.earlier):
                    yield done + (1 + 2 * min(1, spent / left)) / 3
            decisions.extend(own)

    for _ in tracked(_percents(done / len(seats) for done in work()), "playouts, in percent", 100):
        pass
    for decision in decisions:
        decision.settle()
    return decisions


def _percents(shares: Iterable[float]) -> Iterator[int]:
    reached = 0
    for share in shares:
        yield from range(reached, reached := max(reached, int(100 * share)))


def _spend(decisions: Sequence[Decision], steps: float, most: int, prior: Policy | None) -> Iterator[int]:
    """Run the races for about so many steps, with at most `most` trials a move. It yields the steps spent so far."""
    entries = [(decision.race, move) for decision in decisions for move in _shortlist(decision, prior)]

    def spent() -> int:
        return sum(decision.race.steps for decision in decisions)

    for trials in range(1, most // 5 + 1):
        if trials > FEWEST and spent() > SURVEY * steps:
            break
        for race, move in entries:
            race.extend(move, trials)
            yield spent()
    hopes = {entry: _hope(*entry, most) for entry in entries}
    while hopes and spent() < steps:
        race, move = entry = max(hopes, key=hopes.__getitem__)
        if hopes[entry] == -inf:
            return
        race.extend(move, min(most, len(race.outcomes[move]) + BLOCK))
        hopes[entry] = _hope(race, move, most)
        yield spent()


def _shortlist(decision: Decision, prior: Policy | None) -> list[str]:
    others = sorted(move for move in decision.view.moves() if move != decision.played)
    if prior is None:
        return others
    likely = odds(prior, decision.view)
    return sorted(others, key=lambda move: -likely[move])[:SHORTLIST]


def _hope(race: Race, move: str, most: int) -> float:
    """How much better than the played move this one may yet turn out."""
    gain, error = race.gain(move)
    trials = len(race.outcomes[move])
    if trials >= most or (gain > SETTLED * error and trials >= most // 2):
        return -inf
    # Where every trial so far came out alike, more of them may still differ.
    return gain + 1.5 * error + 1 / trials

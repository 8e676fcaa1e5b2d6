"""Whether a verdict hangs on the model of play: the decision is weighed again, with the past read as random moves."""

from __future__ import annotations

from math import hypot

from tablekit.analysis.review.causes import CLEAR, decisive_cards, differences, lie_of
from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.playouts import estimate
from tablekit.analysis.review.races import FINALISTS, SMALLEST_LOSS, Race
from tablekit.analysis.review.wording import Commentator

FEWEST = 12
MOST = 48
"""The trials that a move gets in the second race."""


def caveat(decision: Decision, work: float, words: Commentator) -> str:
    """A note that the other reading of the past gives another verdict, or nothing. It takes about so much `work`."""
    if decision.judge.policy is None:
        return ""
    first = decision.race
    second = decision.new_race(evenly=True)
    trials = max(FEWEST, min(MOST, decision.judge.trials, int(work / first.work_a_trial / 4)))
    move = decision.better or _best_rival(second, decision, trials, work)
    if move is None:
        return ""
    first.extend(move, trials)
    second.extend(move, trials)
    (gain, error) = first.gain(move)
    (other, other_error) = second.gain(move)
    smallest = SMALLEST_LOSS * second.span(move)
    # A mistake hangs on the model if the other reading clears it, and a good move if a worse one draws level with it.
    differs = other <= smallest if decision.mistake else other >= -smallest and other - gain > 2 * smallest
    if not differs or abs(gain - other) <= CLEAR * hypot(error, other_error):
        return ""
    verdict = "better than" if other > smallest else "no better than" if decision.mistake else "as good as"
    theirs, ours = (words.figure(second.figure(each, trials)) for each in (move, decision.played))
    return words.say(
        f"This verdict hangs on the model. {_disagreement(first, second, move, words)} If the others' moves are taken "
        f"as random, “{words.move(decision.seat, move)}” looks {verdict} the move "
        f"played: {theirs}, against {ours}."
    )


def _best_rival(race: Race, decision: Decision, trials: int, work: float) -> str | None:
    """Screen the moves in the second race, and run on the best of them."""
    moves = [*decision.weighed, *sorted(set(decision.view.moves()) - {*decision.weighed})]
    each = max(2, min(trials, int(work / 2 / len(moves) / decision.race.work_a_trial)))
    for move in moves:
        if race.work < work:
            race.extend(move, each)

    def rise(move: str) -> float:
        """How well the move does in this race, and how much better than in the first."""
        return 2 * race.gain(move)[0] - (decision.race.gain(move)[0] if decision.race.trials(move) else 0)

    for move in sorted(race.rivals(), key=rise)[-FINALISTS:]:
        race.extend(move, trials)
    return max((move for move in race.rivals() if race.trials(move) >= trials), key=rise, default=None)


def _disagreement(first: Race, second: Race, move: str, words: Commentator) -> str:
    """A sentence on the hidden card about which the two readings differ, and which decides between the moves."""
    races = first, second
    cards = decisive_cards(words.game, (its for race in races for each in race.outcomes.values() for its in each))
    trials = [[(lie_of(race.world(n), cards), gain) for n, gain in enumerate(race.gains(move))] for race in races]
    # Worlds cost less than playouts, and more of them show whether a fact stood out only by luck.
    worlds = range(min(MOST, first.playouts.judge.trials))
    lies = [[lie_of(race.world(n), cards) for n in worlds] for race in races]
    for fact, _, _ in differences(*trials):
        by_model, evenly = (estimate([float(fact in lie) for lie in each]) for each in lies)
        if by_model.low > evenly.high or by_model.high < evenly.low:
            return (
                f"From how the others had played, the {words.model} bot puts the chance that {fact.words(words.game)} "
                f"at {words.share(by_model)}, where even play gives {words.share(evenly)}."
            )
    return ""

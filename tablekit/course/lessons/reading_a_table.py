"""Marks the exercises of lesson 6."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import MASTERS, judges
from tablekit.course.exercises import Verdict, exercise


@cache
def _knows_that_p1_is_lazy() -> bool | None:
    return tk.belief(tk.read(MASTERS / "jinrou-who-is-lazy.replay").views(0)[22]).knows("p1 is lazy")


@cache
def _evil_among_people() -> dict[str, float]:
    replay = tk.read(MASTERS / "avalon-two-fails.replay")
    kofi = tk.belief(replay.views(2)[33], policy="trained")
    return {name: kofi.probability(tk.query(f"{name} is evil", replay.game, replay.names)) for name in ("Jo", "Milo")}


def _posterior(prior: float, if_true: float, if_false: float) -> float:
    """Bayes' rule for two rows, from the likelihood in each."""
    return prior * if_true / (prior * if_true + (1 - prior) * if_false)


@exercise("""
    The products are 0.5 × 0.9 = 0.45 and 0.5 × 0.6 = 0.30, and 0.45 / 0.75 = 0.6. The move is just as bad as before,
    but it is much weaker evidence, because the innocent often make it too. Only the ratio of the likelihoods counts.
""")
def exercise_1(answer: Any) -> Verdict:
    mistakes = {
        0.9: "That is how often the Lazy bone spoils. We asked how often a spoiler is the Lazy bone.",
        0.45: "That is the prior times the likelihood. Now divide it by the total of both rows.",
        0.75: "That is the total of both rows. Divide p1's row by it.",
        0.4: "That is the posterior for p2. We asked about p1.",
        0.5: "That is the prior. The Lazy bone spoils more often than the others, so spoiling must change it.",
        9 / 11: "That was for innocent leaders who spoil 20% of the time. Change the likelihood in p2's row.",
    }
    hint = "Multiply each prior by how likely p1 is to spoil in that row, and divide by the total."
    return judges.number(answer, _posterior(0.5, 0.9, 0.6), hint, within=0.01, mistakes=mistakes)


@exercise("""
    If p1 is the Lazy bone, then p2 is innocent and holds back 80% of the time: 0.82 × 0.8 = 0.656. If p2 is the Lazy
    bone, it holds back only 10% of the time: 0.18 × 0.1 = 0.018. And 0.656 / 0.674 = 0.97. p1 did nothing in this
    round, and became more suspect because the only other suspect behaved well.
""")
def exercise_2(answer: Any) -> Verdict:
    prior = _posterior(0.5, 0.9, 0.2)
    mistakes = {
        prior: "That is the prior. p2's choice is evidence about p2, and so it is evidence about p1 too.",
        prior * 0.8: "That is the prior times the likelihood. Now divide it by the total of both rows.",
        _posterior(0.5, 0.8, 0.1): "Your likelihoods are right, but you began from 0.5 and forgot round 2.",
        _posterior(prior, 0.2, 0.9): "You used the chances that p2 spoils, but p2 held back.",
        _posterior(prior, 0.1, 0.8): "Your likelihoods are swapped. If p1 is the Lazy bone, then p2 is innocent.",
    }
    hint = "If p1 is the Lazy bone, how often does p2 hold back? And if p2 is?"
    return judges.number(answer, _posterior(prior, 0.8, 0.1), hint, within=0.01, mistakes=mistakes)


@exercise("""
    The rules let an innocent p1 cancel that card, so a game in which p2 is the Lazy bone still fits all that you saw.
    The model gives that game no weight, but the model may be wrong. Knowledge must hold however the others play.
""")
def exercise_3(answer: Any) -> Verdict:
    hint = "The 100% comes from the model. Is there a game that breaks the model, keeps the rules and looks the same?"
    return judges.choice(answer, _knows_that_p1_is_lazy(), hint)


@exercise("""
    Milo voted with Lena both times, and Jo voted against her both times. The two evil players know each other and
    want the same teams, so in real games they vote alike more often than an evil and a good player do.
""")
def exercise_4(answer: Any) -> Verdict:
    evil = _evil_among_people()
    hint = "Jo voted against Lena both times. Would her partner want different teams from hers?"
    return judges.choice(answer, max(evil, key=evil.__getitem__), hint, among=list(evil))

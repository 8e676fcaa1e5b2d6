"""Marks the exercises of lesson 11."""

from typing import Any

import tablekit as tk
from tablekit.course import answers, judges
from tablekit.course.exercises import Verdict, exercise

CHANGERS = {
    "the strong Guest": "The strong Guest has beer and no duel, which is worth 3. Nothing is worth more.",
    "the weak Guest": "",
    "the Bully": "The Bully duels just the weak and leaves just the strong, which can't be bettered.",
    "nobody": "Work out what each kind of Guest gets now, and what each would get from the other breakfast.",
}
"""Each answer to exercise 3, with what is wrong with it."""


@exercise("""
    Once you have entered, the Incumbent compares fighting with the 1 that it gets from sharing. From 1 upwards it is
    willing to fight, so you stay out, and it earns 4 without ever fighting. A firm can gain by changing its own
    payoffs, as long as its rival sees that it has.
""")
def exercise_1(answer: Any) -> Verdict:
    mistakes = {
        0.0: "With 0 it would lose nothing by fighting, but sharing would still give it more.",
        4.0: "The 4 is gone once you have entered. What is its other choice at that point?",
        2.0: "That would do, but it is not the least. A plan only has to be as good as the other choice.",
    }
    sharing = tk.game("entry").reach(["enter", "share"]).payoffs[1]
    return judges.number(answer, sharing, "After you enter, what does it give up by fighting?", mistakes=mistakes)


@exercise("""
    A degree raises the wage from 2 to 6, which is a gain of 4. If it cost an average Worker less than that, they
    would study too, and then a degree would no longer show who is able.
""")
def exercise_2(answer: Any) -> Verdict:
    def what_follows(cost: float) -> str:
        return f"At that cost an average Worker gets {6 - cost:g} by studying, and 2 by skipping. When are they equal?"

    mistakes = {6.0: "A manager earns 6, but without a degree the Worker still earns a clerk's wage."}
    return judges.number(answer, 6 - 2, what_follows, mistakes=mistakes)


@exercise("""
    The weak Guest gets 1 from quiche and a duel, but would get 2 from beer and no duel. Faking the signal costs only
    1 and gains 2, so a breakfast is too cheap to be believed, and this game has no separating equilibrium.
""")
def exercise_3(answer: Any) -> Verdict:
    synonyms = {"the weak one": "the weak Guest", "the strong one": "the strong Guest"}
    synonyms |= dict.fromkeys(answers.NOBODY, "nobody")
    return judges.choice(answer, "the weak Guest", CHANGERS, among=list(CHANGERS), synonyms=synonyms)


@exercise("""
    Both kinds order beer for certain, so both likelihoods are 1, and the posterior is the prior. The Bully learns
    nothing, and leaves. The weak Guest hides among the strong ones.
""")
def exercise_4(answer: Any) -> Verdict:
    mistakes = {
        0.0: "A weak Guest prefers quiche, but under this plan orders beer all the same.",
        0.5: "Both kinds order beer, but they were not equally common to begin with.",
        0.9: "That is the chance that the Guest is strong.",
    }
    view = tk.game("beer-quiche").reach(["card weak", "order beer"]).view(1)
    bully = tk.belief(view, policy=lambda _: "order beer")
    hint = "Make a table of priors and likelihoods."
    return judges.probability(answer, bully, tk.holds("type:p0", "weak"), hint, mistakes=mistakes)

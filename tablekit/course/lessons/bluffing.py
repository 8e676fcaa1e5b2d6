"""Marks the exercises of lesson 7."""

from typing import Any

from tablekit.course import judges
from tablekit.course.exercises import Verdict, exercise


def _bluffing_share(answer: Any, at_stake: int, mistakes: judges.Mistakes) -> Verdict:
    """The share of bluffs at which a call, which wins or loses so many chips, is as good as a fold."""

    def what_follows(share: float) -> str:
        call = at_stake * share - at_stake * (1 - share)
        return f"With that share a call is worth {call:.2f}, and a fold is worth -1. They must be equal."

    return judges.number(answer, (at_stake - 1) / (2 * at_stake), what_follows, within=0.01, mistakes=mistakes)


@exercise("""
    Half the time p1 has the Queen and folds, so you win 1. Half the time it has the King and calls, so you lose 2.
    That averages -0.5. It is still a loss, but it is better than the -1 of a check, so you should always bet the Jack
    against this opponent.
""")
def exercise_1(answer: Any) -> Verdict:
    mistakes = {
        -1.0: "That is what a check earns, or the sum of the two cases. Take their average.",
        -2.0: "That is what you lose to the King. What does the honest player do with the Queen?",
        1.0: "That is what you win when the Queen folds. Half the time p1 has the King.",
        0.0: "When the King calls, you lose your bet as well as your first chip.",
        0.5: "Check the sign. You win 1 in one case, and lose 2 in the other.",
    }
    return judges.number(answer, (1 - 2) / 2, "Take p1's Queen and p1's King in turn, and average.", mistakes=mistakes)


@exercise("""
    3q - 3(1 - q) = -1 gives 6q = 2, so q = 1/3. A larger bet makes a call riskier, so it takes more bluffs to make
    the call worth while. The larger you bet, the more you may bluff.
""")
def exercise_2(answer: Any) -> Verdict:
    mistakes = {
        1 / 4: "That was for a bet of 1. Put 3 in place of each 2 in the equation.",
        1 / 2: "At that share a call is worth 0. But a fold is worth -1, since your first chip is already in the pot.",
    }
    return _bluffing_share(answer, 3, mistakes)


@exercise("""
    A bluff is worth (1/2)(-2) + (1/2)(-2c + (1 - c)), and setting that equal to -1 gives 3c = 1. If the Queen called
    less, every Jack would bluff. If she called more, none would, and her calls would only pay off the King.
""")
def exercise_3(answer: Any) -> Verdict:
    def what_follows(rate: float) -> str:
        bluff = (-2 + (-2 * rate + (1 - rate))) / 2
        return f"At that rate a bluff is worth {bluff:.2f}, and a check is worth -1. They must be equal."

    mistakes = {2 / 3: "That would be right if p0 always had the Queen. Half the time it has the King, and calls."}
    return judges.number(answer, 1 / 3, what_follows, within=0.01, mistakes=mistakes)


@exercise("""
    A call wins or loses 5, which is the first chip and the bet of 4, and a fold loses 1. So 5q - 5(1 - q) = -1, and
    q = 0.4. However large the bet is, the share stays under a half.
""")
def exercise_4(answer: Any) -> Verdict:
    mistakes = {
        3 / 8: "You let a call win or lose 4. The chip that each of you put in at the start is at stake too.",
        1 / 2: "At that share a call is worth 0. But a fold is worth -1, since your first chip is already in the pot.",
    }
    return _bluffing_share(answer, 5, mistakes)

"""Marks the exercises of lesson 2."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import judges
from tablekit.course.exercises import Verdict, exercise

GAME = tk.game("embalming", players=4)


def _tiny(hands: list[str], moves: list[str]) -> tk.State:
    """A game of just these cards, after these moves."""
    small = tk.game("embalming", players=3, deck=" ".join(hands).split(), target=3)
    return small.reach([f"deal {' / '.join(hands)}", *moves])


@cache
def _knowers() -> list[int]:
    dealt = GAME.deal({0: "president newspaper", 1: "criminal", 2: "lady", 3: "library"})
    moves = ["play newspaper", "give president", "give criminal", "give lady", "give library"]
    passed = GAME.reach([*dealt.history, *moves])
    return [seat for seat in GAME.seats if tk.belief(passed.view(seat)).knows("p2 holds criminal")]


@exercise("""
    p1 gave it and p2 received it. The others saw that a card went from p1 to p2, but not which. So whoever passes the
    Criminal on still knows where it is, and can lay suspicions in the right place.
""")
def exercise_1(answer: Any) -> Verdict:
    return judges.seats(
        answer,
        _knowers(),
        "It saw only the card that it gave and the card that it got, and neither was the Criminal.",
        players=GAME.players,
        missing="Each card that is passed is seen by two seats.",
    )


@exercise("""
    The Criminal can't be embalmed as a turn, but an ability can move it, and the Homecoming Dept. is the only one that
    puts a card into the row. Once the Criminal lies there, nobody can win with it, or with the Accomplice.
""")
def exercise_2(answer: Any) -> Verdict:
    stuck = GAME.deal({0: "president", 1: "criminal class lady health homecoming newspaper"}).after("embalm president")
    hint = "The Criminal is not in the row. Which ability puts a card there?"
    return judges.moves(answer, stuck, "embalming holds criminal", hint)


@exercise("""
    The swap takes the President out of the row, which is left with 1 MP, so the embalming fails and p2's President
    loses. Nobody holds the Criminal, so p0's Accomplice loses too. Nobody is imprisoned, so p1's Lady wins.
""")
def exercise_3(answer: Any) -> Verdict:
    hands = ["president accomplice", "lady library", "criminal homecoming"]
    end = _tiny(hands, ["embalm president", "embalm library", "play homecoming", "swap 1 criminal"])
    reasons = {
        0: "Its Accomplice wins only with the Criminal. Where is the Criminal at the end?",
        2: "After the swap it holds the President, who needs the embalming. What is left in the row?",
    }
    hint = "One of the three last cards needs neither the embalming nor the Criminal."
    holders = {"Accomplice": 0, "Lady": 1, "President": 2, "Student President": 2}
    return judges.seats(answer, end.winners, reasons.__getitem__, players=3, roles=holders, missing=hint)


@exercise("""
    With 2 MP on every seat, all are level and nobody is imprisoned, so the Criminal goes free. Laying the Talent on p1
    would also free the Criminal, but it would imprison the Alien, who then wins first.
""")
def exercise_4(answer: Any) -> Verdict:
    last_turn = _tiny(["president class", "alien class", "criminal talent"], ["suspect p1 class", "suspect p2 class"])
    return judges.moves(answer, last_turn, lambda end: 2 in end.winners, "That doesn't win for p2.")


@exercise("""
    There are three deals, and in each of them p0 may have embalmed either of its two cards, which makes 3 × 2 = 6.
    Every move that you can't see multiplies your information set, and every card that you are shown cuts it down.
""")
def exercise_5(answer: Any) -> Verdict:
    deal = "deal president talent / criminal lady / alien homecoming"
    view = tk.small_game("embalming").reach([deal, "embalm president"]).view(1)
    mistakes = {
        3.0: "You counted the deals, but p0 also chose which card to embalm.",
        2.0: "You counted p0's two choices, but you still don't know the deal.",
        4.0: "Four different cards may lie in the row, but the President gets there in more than one deal.",
        12.0: "That is too many. You know that p0 was dealt the President.",
    }
    hint = "Count the deals that fit, and for each of them the cards that p0 may have embalmed."
    return judges.number(answer, len(tk.belief(view).histories()), hint, mistakes=mistakes)

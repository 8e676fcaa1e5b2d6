"""Marks the exercises of lesson 1."""

from typing import Any

import tablekit as tk
from tablekit.course import judges
from tablekit.course.exercises import Verdict, exercise

NAMES = ("Guest", "Host")
MONTY = tk.game("monty-hall")
OPENED = MONTY.reach(["deal car / goat / goat", "pick 1", "open 3"]).view(0)
DOOR_2 = "the car is behind door 2"


@exercise("""
    Switching wins whenever the first pick was a goat. The host then has no choice: he must open the other goat's
    door, which leaves the car.
""")
def exercise_1(answer: Any) -> Verdict:
    def wins_by_switching(end: tk.State) -> bool:
        return end.winners == (0,) and {"pick 2", "switch"} <= set(end.history)

    hint = "The guest must pick door 2, switch and win."
    return judges.moves(answer, MONTY.start(), wins_by_switching, hint, names=NAMES)


@exercise("""
    With the car behind door 1 the host had a choice, so that history weighs 1/3 × 1/2 = 1/6. With the car behind door
    2 he had none, so that one weighs 1/3 × 1 = 1/3. That is twice as much, so switching wins two times in three.
""")
def exercise_2(answer: Any) -> Verdict:
    mistakes = {
        1 / 2: "Two doors are left, but their histories don't weigh the same. In which did the host have a choice?",
        1 / 3: "That is the weight of that history, or the chance of door 1. Divide door 2's weight by the total.",
        1 / 6: "That is the weight of the history with the car behind door 1.",
        4 / 7: "That was for the fond host. This one opens door 3 only half of the time when he has a choice.",
    }
    hint = "Multiply along each of the two histories, and divide by their total."
    return judges.probability(answer, tk.belief(OPENED), DOOR_2, hint, mistakes=mistakes)


@exercise("""
    This host opens door 3 for certain in both histories, so each weighs 1/3 × 1. His move no longer favours either
    door. (If he ever opens door 2, though, the car must be behind door 3.)
""")
def exercise_3(answer: Any) -> Verdict:
    mistakes = {
        2 / 3: "That was for the host with a coin. With the car behind door 1, how often does this one open door 3?",
        1 / 3: "That is the weight of that history. Now divide it by the total of the two weights.",
        1.0: "He opens door 3 when the car is behind door 2, but he does so when it is behind door 1 too.",
    }
    tired = tk.belief(OPENED, policy=lambda view: max(view.moves()))
    return judges.probability(answer, tired, DOOR_2, "How likely is he to open door 3 in each?", mistakes=mistakes)


@exercise("""
    p1 holds the Jack in one and the King in the other. p0 sees a Queen, a check and a bet in both, so the two lie in
    one of p0's information sets, and p0 must decide whether to call without knowing which it is.
""")
def exercise_4(answer: Any) -> Verdict:
    one, other = (tk.game("kuhn").reach([f"deal q / {card}", "check", "bet"]) for card in "jk")
    return judges.seats(
        answer,
        [seat for seat in one.game.seats if one.view(seat) != other.view(seat)],
        "It holds the Queen and sees the same betting in both. What else could it go by?",
        players=2,
        missing="The two deals differ in one card. Does anybody see that card?",
    )


@exercise("""
    p0 has seen its own card, which is one of four, and either no betting or its own check and then a bet. That makes
    4 × 2 = 8 sets. Each holds three histories, one for each card that p1 might have.
""")
def exercise_5(answer: Any) -> Verdict:
    mistakes = {
        4.0: "You counted p0's first move only. When does p0 have to move a second time?",
        6.0: "That is right for three cards, but this deck has four.",
        12.0: "That is too many. p0 doesn't see p1's card, and never moves again after its own bet.",
        24.0: "You counted the histories, but those that differ only in p1's card lie in one set.",
    }
    hint = "Count what p0 can have seen when it must move: its own card, and the betting so far."
    return judges.number(answer, 8, hint, mistakes=mistakes)

"""Marks the exercises of lesson 5."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import answers, judges
from tablekit.course.exercises import Verdict, exercise

NAMES = ("Ann", "Ben", "Cho")
CHERYL = tk.game("cheryl")
STATEMENTS = ("neither", "know", "know")
OBJECTIONS = (
    "Albert could not have made statement 1: his month would have a day that gives the date away to Bernard.",
    "Bernard could not have made statement 2: two of the dates that are left have that day.",
    "Albert could not have made statement 3: after statement 2, that month still has two dates.",
)


def cheryls_talk() -> list[tk.View]:
    """What a listener, who is told neither the month nor the day, has seen at first and after each statement."""
    (date,) = (date for date in CHERYL.faces if not _objection(date))
    moves = [f"card {date}", *STATEMENTS]
    return [CHERYL.reach(moves[:made]).view(None) for made in range(1, len(moves) + 1)]


@cache
def _first_step_of_four() -> int:
    """The round in which four muddy children of five step forward."""
    state = tk.game("muddy-children", players=5).reach([*["card muddy"] * 4, "card clean", "father speaks"])
    while state.turn is not None:
        state = state.after(state.moves()[0])  # an honest child has only one move
    return int(state.board["round"])


@cache
def _knowers() -> list[int]:
    """Who knows that Ann has found the Criminal."""
    deal = "deal president talent / criminal lady / alien homecoming"
    honest = tk.small_game("embalming").reach([deal, "play talent", "signal", "stay"])
    found_out = tk.knows(0, tk.holds("hand:p1", "criminal"))
    return [seat for seat in honest.game.seats if tk.belief(honest.view(seat)).knows(found_out)]


def _objection(date: str) -> str | None:
    state = CHERYL.reach([f"card {date}"])
    for statement, objection in zip(STATEMENTS, OBJECTIONS, strict=True):
        if statement not in state.moves():
            return f"If it were {CHERYL.card(date).name}, {objection}"
        state = state.after(statement)
    return None


@exercise("""
    Ann thinks that she may be clean. In that world Ben sees two clean faces, and for all he knows nobody is muddy. So
    each of them knows that someone is muddy, and yet Ann doesn't know that Ben knows it.
""")
def exercise_1(answer: Any) -> Verdict:
    before = tk.game("muddy-children").reach(["card muddy", "card muddy", "card clean"])
    known = tk.belief(before.view(0)).knows("p1 knows that someone is muddy")
    hint = "Ben does know it, but we asked what Ann knows. In the world where Ann is clean, what does Ben see?"
    return judges.choice(answer, known, hint)


@exercise("""
    Each round of waiting crosses out the worlds with one more muddy child. A muddy child sees three muddy faces, and
    thinks: "If I am clean, those three will step forward in round 3." They don't, so in round 4 all four know.
""")
def exercise_2(answer: Any) -> Verdict:
    mistakes = {
        1.0: "In round 1 only a child who sees no mud at all can know.",
        2.0: "Round 2 is for a child who sees just one muddy face. How many does a muddy child see here?",
        3.0: "A muddy child sees three muddy faces, and must first wait to see whether those three step forward.",
        5.0: "The number of children doesn't matter. Count the muddy faces that a muddy child sees.",
    }
    hint = "Work out three muddy children first: what does each expect the other two to do?"
    return judges.number(answer, _first_step_of_four(), hint, mistakes=mistakes)


@exercise("""
    Bernard now knows, so his day can't be the 14th, which is left in both July and August. That leaves July 16,
    August 15 and August 17. Then Albert knows too, so his month has only one of those.
""")
def exercise_3(answer: Any) -> Verdict:
    try:
        date = answers.card(answer, CHERYL)
    except ValueError:
        raise answers.Unreadable("one of the ten dates in the grid, with its month in words", answer) from None
    return _objection(date)


@exercise("""
    Ann knows what she knows, and Cho knows that she herself gave no signal. But Ben didn't see Cho's answer. For all
    he knows the Alien lied, which would leave Ann in doubt. So all three know where the Criminal is, and yet that is
    not common knowledge.
""")
def exercise_4(answer: Any) -> Verdict:
    return judges.seats(
        answer,
        _knowers(),
        "He didn't see Cho's answer. What would Ann know if Cho had signalled too?",
        names=NAMES,
        missing="Ann is in doubt only if she saw two signals. Who can be sure that she didn't?",
    )

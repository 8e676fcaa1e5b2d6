"""Marks the exercises of the tour."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import MASTERS, answers, judges
from tablekit.course.exercises import Verdict, exercise

GUILTY = "Ben holds the Criminal"


@cache
def _replay() -> tk.Replay:
    return tk.read(MASTERS / "embalming-first-look.replay")


@exercise("""
    Chie saw none of the other answers, and she can't see Aki's hand. A deal in which Aki holds the Criminal would look
    just the same to her, and one such deal is enough to show that she doesn't know.
""")
def exercise_1(answer: Any) -> Verdict:
    known = tk.belief(_replay().views(2)[5]).knows("p0 does not hold the Criminal")
    return judges.choice(answer, known, "You saw that from Aki's seat. Could Chie see Aki's hand, or the signals?")


@exercise("""
    Ben can see his own hand. Aki has worked it out: Dan has the only Alien, so Ben's signal can't have been a lie.
    Chie and Dan never saw that Ben signalled.
""")
def exercise_2(answer: Any) -> Verdict:
    replay = _replay()
    names = replay.names
    knowers = [seat for seat in replay.game.seats if tk.belief(replay.views(seat)[10]).why(GUILTY, names).known]
    return judges.seats(
        answer,
        knowers,
        lambda seat: f"Only Aki saw who signalled, so for all that {names[seat]} has seen, Aki may hold it.",
        names=names,
        missing="A player can know a card by seeing it, or by ruling out everything else. Who can do each?",
    )


@exercise("""
    At step 14 Ben gives Chie a card face down, and it may be the Criminal. Aki has forgotten nothing, but knowledge
    about where a card lies goes stale when cards move unseen.
""")
def exercise_3(answer: Any) -> Verdict:
    views = _replay().views(0)
    first = next(step for step in range(10, len(views)) if not tk.belief(views[step]).knows("p1 holds the Criminal"))
    step = answers.whole(answer)
    if step < 10:
        return "That is before Aki became certain. Look to the right of step 10."
    if step < first:
        return f"At step {step} the column is still all Ben's colour, so Aki is still certain."
    return None if step == first else f"By step {step} Aki was already in doubt. Where does a second colour begin?"

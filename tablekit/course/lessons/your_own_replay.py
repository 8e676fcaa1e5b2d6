"""Marks the exercises of lesson 8, on the made-up game that the lesson types up."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import answers, judges
from tablekit.course.exercises import Verdict, exercise

NAMES = ("Ann", "Ben", "Cho")
MOVES = """
    deal president talent library lady health homecoming / criminal class disciplinary newspaper lady homecoming /
    alien infected class newspaper health library, embalm president, suspect p2 class, embalm alien, play talent,
    signal, stay, play disciplinary, pick p0, suspect p1 class, play library, suspect p2 lady, suspect p1 library,
    suspect p1 health, suspect p2 newspaper, embalm newspaper, embalm homecoming, embalm homecoming, embalm infected
"""
ANNS_NOTES = """
game: embalming
players: [Ann, Ben, Cho]
chair: Ann
---
deal president talent library lady health homecoming / ? / ?
embalm president
suspect Cho ?
embalm ?
play talent
signal
stay
play disciplinary
pick Ann
suspect Ben ?
play library
"""


@cache
def _friday() -> tk.Replay:
    moves = [" ".join(move.split()) for move in MOVES.split(",")]
    return tk.Replay.from_moves(tk.game("embalming", players=3), moves, names=NAMES)


@exercise("""
    One play of a card can be several moves, and the blind draw is one of them, made by chance. With every such step
    written down, the list of moves is the whole game.
""")
def exercise_1(answer: Any) -> Verdict:
    goal = "Ann holds the Alien and Cho holds exactly 2 health"
    hint = "Ann must get the Alien, and Cho must get her Health Committee."
    return judges.moves(answer, _friday().states()[1], goal, hint, names=NAMES)


@exercise("""
    Ann laid the President herself, so the news is that Cho embalmed the Alien, whose -1 MP works against the
    embalming. tablekit could not have worked that out, because several other cards would have fitted too.
""")
def exercise_2(answer: Any) -> Verdict:
    def not_her_view(lines: list[str]) -> str | None:
        try:
            hers = tk.Replay.from_text(ANNS_NOTES + "\n".join(lines)).views(0)[-1]
        except tk.ReplayError as error:
            return f"tablekit refuses that: {error.cause}"
        if hers == _friday().views(0)[11]:
            return None
        return "Some deal fits that, but Ann saw something else. What did Cho embalm?"

    return judges.that(answer, not_her_view, read=answers.lines)


@exercise("""
    Both halves are about one true fact, and they differ only in whose view is asked. A claim is checked at the step
    where you write it, so this one would be false before Ann has played the Talent.
""")
def exercise_3(answer: Any) -> Verdict:
    guilty = tk.holds("hand:p1", "criminal")
    if isinstance(answer, str):
        answer = answer.removeprefix("claim:")
    return judges.fact(answer, tk.knows(0, guilty) & ~tk.knows(2, guilty), _friday().states()[1:], names=NAMES)


@exercise("""
    The embalming was going to fail, and the Infected Person wins when it does. So Cho should keep that card, and get
    rid of the other.
""")
def exercise_4(answer: Any) -> Verdict:
    last_turn = _friday().states()[-2]

    def wins(state: tk.State) -> bool:
        """The others are finished, so any choice that is still to come is Cho's."""
        later = tk.state_graph(state).nodes.values()
        return state != last_turn and any(2 in node["state"].winners for node in later)

    return judges.moves(answer, last_turn, wins, "That is no win for Cho.", names=NAMES)

"""Marks the exercises of lesson 4."""

from functools import cache
from typing import Any

import tablekit as tk
from tablekit.course import judges
from tablekit.course.exercises import Verdict, exercise

HANDS: dict[int | str, str] = {
    0: "2 4 7 9 j k a a 3 3 5 5 8 8 10 10 q q",
    1: "a 2 3 4 8 j q k 2 2 5 5 6 6 7 7 9 9",
    2: "a 3 7 8 9 q baba 4 4 6 6 10 10 j j k k",
}


@cache
def _holding(*items: str) -> tk.State:
    """The lesson's deal, with these items for p0, p1 and p2."""
    game = tk.game("baba", players=3, items_each=len(items[0].split()))
    return game.deal(HANDS, chance=["items " + " / ".join(items), "first p0"])


@exercise("""
    p2 has seven cards, and two of them, the 7 and the 9, match a card of p0's. Any of the other five makes p0's hand
    larger, which in this game is good news.
""")
def exercise_1(answer: Any) -> Verdict:
    drawing = _holding("suke-suke", "uou-saou", "zettai-ansei").after("draw")
    pairs = sum(p for move, p in drawing.chances() if len(drawing.after(move).cards("hand:p0")) < 6)
    mistakes = {
        2 / 6: "You found the matching cards, but count p2's hand again. The Baba can be drawn too.",
        4 / 6: "That was for p1 drawing from p0.",
        1 / 7: "That is the chance of one particular card. Does only one of p2's cards match?",
        5 / 7: "That is the chance of making no pair.",
    }
    hint = "How many of p2's cards match one of p0's, which are 2 4 7 9 J K?"
    return judges.number(answer, float(pairs), hint, mistakes=mistakes)


@exercise("""
    The swaps come one at a time, so the last speaker has the last word: p2 can always pass on whatever hand it holds by
    then. A player who knows where the Baba is can follow it through every swap.
""")
def exercise_2(answer: Any) -> Verdict:
    swapping = _holding("uou-saou", "shiku-hakku", "zettai-ansei").after("use uou-saou")

    def baba_home(state: tk.State) -> bool:
        return len(state.history) == len(swapping.history) + 3 and "baba" in state.cards("hand:p0")

    return judges.moves(answer, swapping, baba_home, "After all three have spoken, p0 must hold the Baba.")


@cache
def _knows_of_the_item() -> bool | None:
    dealt = _holding("ouke-kanraku zettai-ansei", "shiku-hakku rinne-tensei", "kingu-binbo suke-suke")
    rush = dealt.after("use ouke-kanraku").after("use shiku-hakku").after("pass")
    return tk.belief(rush.view(1)).knows("p0 can use an item")


@exercise("""
    The rush goes on, so somebody can still act. It isn't p1, whose Rinne Tensei is never used as a turn, and it isn't
    p2, who has just passed. That leaves p0. Something that fails to happen can prove as much as a card that is shown.
""")
def exercise_3(answer: Any) -> Verdict:
    hint = "p1 hasn't seen the item, but the rush has not ended. Who could be keeping it going?"
    return judges.choice(answer, _knows_of_the_item(), hint)


@exercise("""
    Half the time p0 draws the 2, makes a pair and is out. Otherwise p0 has the Baba and the two have changed places,
    so p = (1/2)(1 - p), which gives p = 1/3. In the last duel it is better to be drawn from than to draw.
""")
def exercise_4(answer: Any) -> Verdict:
    mistakes = {
        1 / 2: "That is the chance of drawing the Baba, but p1 may then draw it back.",
        2 / 3: "That was the coin duel, where the lucky first move wins. Here drawing the 2 puts p0 out.",
        1 / 4: "You counted only the game in which p0 draws the Baba and p1 then draws the 2. It can go on longer.",
    }
    hint = "What happens if p0 draws the 2? And whose position is p1 in, if p0 draws the Baba?"
    return judges.number(answer, float(tk.win_probabilities(tk.small_scene("baba"))[0]), hint, mistakes=mistakes)

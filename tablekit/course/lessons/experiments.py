"""Marks the exercises of lesson 9."""

from functools import cache, partial
from typing import Any

import tablekit as tk
from tablekit.course import answers, judges
from tablekit.course.exercises import Verdict, exercise

GAME = tk.game("embalming", players=4)
HIGHEST_TARGET = 40


@exercise("""
    From 6 points to 1.5 is two more halvings, so it takes 16 times 800 games, which is 12,800. Precision is dear, so
    decide first how small a difference you care about.
""")
def exercise_1(answer: Any) -> Verdict:
    def off_target(games: int) -> str | None:
        if games <= 800:
            return "Even 800 games gave a wider interval than that."
        width = 6 * (800 / games) ** 0.5
        if abs(width - 1.5) < 0.11:
            return None
        return f"{games:,} games would give about {width:.1f} points. Every halving takes four times as many games."

    return judges.that(answer, off_target, read=answers.whole)


@cache
def _criminal_under_chaos() -> dict[str, Any]:
    chaos = tk.compare(GAME, tk.game("embalming", players=4, chaos=True), "random", games=1000)
    return next(row for row in chaos.rates("ending") if row["ending"] == "criminal")


@exercise("""
    The interval holds zero, but it also holds a small rise and a small fall. An experiment can show that a change is
    small, and never that there is none. For the Lady, it was the rules that told us that three endings couldn't change.
""")
def exercise_2(answer: Any) -> Verdict:
    row = _criminal_under_chaos()
    found = "can't tell" if not row["clear"] else "more common" if row["difference"] > 0 else "less common"
    interval = f"These games fit any change from {100 * row['low']:+.1f} to {100 * row['high']:+.1f} points."
    reasons = {
        "more common": f"{interval} Can you rule out a fall?",
        "less common": f"{interval} Can you rule out a rise?",
        "unchanged": f"{interval} Zero is one of those, but is it the only one?",
        "can't tell": f"{interval} Does that include zero?",
    }
    synonyms = dict.fromkeys(("cant tell", "cannot tell", "we can't tell", "undecided"), "can't tell")
    synonyms |= dict.fromkeys(("no change", "the same"), "unchanged")
    return judges.choice(answer, found, reasons, among=list(reasons), synonyms=synonyms)


@cache
def _students_share(target: int) -> float:
    results = tk.simulate(tk.game("embalming", players=4, target=target), "random", games=1000)
    return float(sum(row["rate"] for row in results.rates("ending") if row["ending"] == "students"))


@exercise("""
    The target has to fall a long way, because the students also need the Criminal to be imprisoned or buried, and
    random players seldom manage that. Before you print new rules, try the target with better bots.
""")
def exercise_3(answer: Any) -> Verdict:
    def out_of_range(target: int) -> str | None:
        if target > HIGHEST_TARGET:
            return "All the cards together are not worth that much, so the embalming would never succeed."
        share = _students_share(target)
        if 0.2 <= share <= 0.3:
            return None
        miss = "too few" if share < 0.2 else "too many"
        return f"With a target of {target}, the students win about {share:.0%} of the games, which is {miss}."

    return judges.that(answer, out_of_range, read=answers.whole)


@cache
def _item_rates() -> dict[str, float]:
    results = tk.simulate(tk.game("baba", players=4), "random", games=500)
    return {row["items"]: row["rate"] for row in results.rates("items")}


@exercise("""
    To win Baba you must be the last player in, and Rinne Tensei is a second life. The intervals of most other items
    overlap, so a few hundred games can't rank the rest.
""")
def exercise_4(answer: Any) -> Verdict:
    def not_best(item: str) -> str | None:
        rates = _item_rates()
        if item not in rates:
            return "That is a playing card, and we asked for an item."
        if rates[item] == max(rates.values()):
            return None
        return f"A seat that is dealt it wins about {rates[item]:.0%} of its games, and another item does far better."

    return judges.that(answer, not_best, read=partial(answers.card, game=tk.game("baba")))

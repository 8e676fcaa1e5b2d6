"""Marks the exercises of lesson 10."""

from collections.abc import Callable
from typing import Any

import tablekit as tk
from tablekit.course import judges
from tablekit.course.exercises import Verdict, exercise
from tablekit.toolkit import Rule, Table

OFFICER = 1
BAG = "bag:p0"


@exercise("""
    Gems that walk weigh 1/3 × 1/2 = 1/6. Socks always walk, so they weigh 2/3 × 1 = 4/6. So one in five of those who
    walk has gems. Walking makes gems less likely, because some of the gems were declared.
""")
def exercise_1(answer: Any) -> Verdict:
    mistakes = {
        1 / 3: "That was the chance before the traveller moved. Gems walk only half of the time, and socks always do.",
        1 / 6: "That is the weight of the history with gems. Now divide it by the total.",
        1 / 2: "That is how often gems walk. We asked how often someone who walks has gems.",
        1 / 4: "That is the weight of gems over the weight of socks. Divide by the total of both.",
    }
    hint = "Weigh gems that walk against socks that walk."
    return judges.number(answer, (1 / 6) / (1 / 6 + 2 / 3), hint, mistakes=mistakes)


@exercise("""
    With the scanner on, the officer knows what is in the bag. The lot is public, so the traveller knows that the
    officer knows. You wrote neither of those facts down: both follow from t.lot and t.show.
""")
def exercise_2(answer: Any) -> Verdict:
    return judges.that(answer, _scanner_fault)


def _scanner_fault(scanner: Callable[[Table], Any]) -> str | None:
    class Scanned(tk.CardGame):
        def zones(self) -> list[tk.Zone]:
            return [tk.Zone("belt", ["gems", "socks", "socks"]), tk.Zone(BAG, seen_by="owner")]

        def rules(self, t: Table) -> Rule:
            yield t.draw("belt", BAG)
            yield from scanner(t) or ()
            yield t.choose(OFFICER, "wave", "search")
            return t.pay([0, 0])

    drawn = Scanned().reach(["card gems"])
    if drawn.turn != tk.CHANCE or dict(drawn.chances()).keys() != {"scanner on", "scanner off"}:
        return 'The rule must begin with a chance step: yield a lot that is named "scanner", with "on" and "off".'
    for light in "on", "off":
        knows = tk.belief(drawn.after(f"scanner {light}").view(OFFICER)).knows(tk.holds(BAG, "gems"))
        if knows != (light == "on"):
            return f"With the scanner {light}, the officer {'knows' if knows else 'does not know'} what is in the bag."
    return None


@exercise("""
    Declaring costs 1 for certain. Walking costs 3 times the rate of searches. Those are equal when the officer
    searches one traveller in three. As with a bluff, the officer's rate comes from the other player's payoffs.
""")
def exercise_3(answer: Any) -> Verdict:
    def what_follows(rate: float) -> str:
        return f"At that rate, walking with gems costs {3 * rate:.2f} on average, and declaring them costs 1."

    mistakes = {1 / 4: "That share of smugglers would make the officer indifferent. Use the traveller's payoffs."}
    return judges.number(answer, 1 / 3, what_follows, within=0.01, mistakes=mistakes)

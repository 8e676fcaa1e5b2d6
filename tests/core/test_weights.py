from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import tablekit as tk
from tablekit.core.errors import RulesError

NINE_TO_ONE = [{1: 1, 6: 9}, {1: 0.1, 6: 0.9}, {1: Fraction(1, 10), 3: 0, 6: Fraction(9, 10)}, [1] + [6] * 9]


class Dice(tk.CardGame):
    def zones(self):
        return [tk.Zone("cup:*", seen_by="owner", dice=self.options["weights"])]

    def rules(self, t):
        yield t.roll({"cup:p0": 1, "cup:p1": 2})
        yield t.choose(1, "pass", tk.Offer("boast", when=tk.holds("cup:p1", "1")))
        return t.win([0 if t.reveal("cup:p0")["cup:p0"] == ("6",) else 1])


class Spinner(tk.CardGame):
    def zones(self):
        return []

    def rules(self, t):
        return t.win([0 if (yield t.lot("spin", self.options["weights"])) == 6 else 1])


@pytest.mark.parametrize("weights", NINE_TO_ONE)
@pytest.mark.parametrize("rules", [Dice, Spinner])
def test_chances_rolls_and_outcomes_use_the_weights(rules, weights):
    game, rng = rules(weights=weights), Random(0)
    start = game.start()
    assert sum(chance for _, chance in start.chances()) == 1
    assert tk.win_probabilities(game)[0] == pytest.approx(0.9)
    assert Counter(start.roll(rng).split()[1] for _ in range(1000))["6"] == pytest.approx(900, abs=30)


@pytest.mark.parametrize("method", ["exact", "sample"])
@pytest.mark.parametrize("one", [0.1, 0.123457])
def test_beliefs_use_the_weights(one, method):
    state = Dice(weights={1: one, 6: 1 - one}).reach(["roll 6 / 1 6"])
    assert tk.belief(state.view(0), method).probability(tk.count("cup:p1", "6") == 2) == pytest.approx((1 - one) ** 2)
    boasted = tk.belief(state.after("boast").view(0), method)
    assert boasted.probability(tk.holds("cup:p1", "6")) == pytest.approx(2 * (1 - one) / (2 - one))


def test_beliefs_about_weighted_dice_agree_with_brute_force():
    assert tk.verify(Dice(weights={1: 1, 2: 2, 6: 5})).whole


@pytest.mark.parametrize("weights", [{1: -1, 6: 2}, {1: 0, 6: 0}, {1: "much"}, {1: float("nan")}])
@pytest.mark.parametrize("rules", [Dice, Spinner])
def test_what_is_no_weight_is_refused(rules, weights):
    with pytest.raises(RulesError, match="weight"):
        rules(weights=weights).start()

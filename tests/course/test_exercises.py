from fractions import Fraction

import pytest

import tablekit as tk
from tablekit.course import exercises as check

MONTY, KUHN = tk.game("monty-hall"), tk.game("kuhn")
OPENED = MONTY.reach(["deal car / goat / goat", "pick 1", "open 3"])
GUEST = tk.belief(OPENED.view(0))
DEALS = [KUHN.reach([deal]) for deal, _ in KUHN.start().chances()]
DOOR_2 = "the car is behind door 2"

# A checker, its arguments after the answer, right answers, and wrong answers with words from their reasons.
CASES = [
    (check.number, (6, "Count."), [6, 6.001], [(7, "7 is too high. Count."), (2, "too low"), ("6", "is a number")]),
    (
        check.probability,
        (GUEST, DOOR_2),
        [2 / 3, 0.67, Fraction(2, 3)],
        [(0.5, "0.333  no   deal car / goat / goat"), (67, "from 0 to 1")],
    ),
    (check.knows, (GUEST, DOOR_2), [False], [(True, "deal car / goat / goat"), (0, "True or False")]),
    (check.knows, (GUEST, "door 3 holds goat"), [True], [(False, "Step 3")]),
    (check.choice, (True, "Look again."), [True], [(False, "Look again."), (1, "one of True, False")]),
    (
        check.seats,
        ([1], ["Not shown.", "Shown."].__getitem__),
        [{1}, [1], 1],
        [({0, 1}, "p0 does not belong. Not shown."), ({}, "p1 is missing. Shown."), ({1, 7}, "no seat 7")],
    ),
    (
        check.moves,
        (OPENED, lambda end: end.winners == (0,), "The guest must win."),
        ["stay", ["stay"]],
        [("switch", "p0 gets the goat behind door 2"), ("stya", "nearest: 'stay'"), ([], "p0 to move")],
    ),
    (
        check.fact,
        (tk.holds("hand:p0", "k"), DEALS),
        ["p0 holds king", "not (p0 holds j or p0 holds q)", tk.count("hand:p0", "k") == 1],
        [("p1 holds j", "should be True:\n  deal k / q"), ("p0 holds kong", "did you mean"), (True, "not a fact")],
    ),
    (
        check.function,
        (abs, [1, -2]),
        [lambda x: max(x, -x)],
        [(lambda x: x, "For -2, your function gives -2 and the engine 2"), (lambda x: x / 0, "ZeroDivisionError")],
    ),
    (check.that, (lambda n: n % 2 and "It is odd.",), [2], [(3, "It is odd."), (None, "TypeError")]),
]
each_checker = pytest.mark.parametrize("checker, arguments, right, wrong", CASES, ids=[c[0].__name__ for c in CASES])


@pytest.fixture
def verdict(capsys):
    def printed(checker, *arguments):
        assert checker(*arguments) is None
        return capsys.readouterr().out.strip()

    return printed


@each_checker
def test_right_answers_pass_and_wrong_ones_get_a_reason(verdict, checker, arguments, right, wrong):
    for answer in right:
        assert verdict(checker, answer, *arguments) == check.RIGHT
    for answer, words in wrong:
        said = verdict(checker, answer, *arguments)
        assert said.startswith(check.WRONG) and words in said


@each_checker
def test_a_blank_is_only_invited(verdict, checker, arguments, right, wrong):
    for answer in ..., [...], {"move": ...}:
        assert verdict(checker, answer, *arguments) == check.BLANK


@each_checker
def test_no_slip_raises_or_passes(verdict, checker, arguments, right, wrong):
    for answer in None, "", "?", float("nan"), 10**400 + 1, -1, [[1]], {-1}, {1: 2}, object():
        assert len(verdict(checker, answer, *arguments).removeprefix(check.WRONG)) > len(check.RIGHT)


def test_a_function_that_returns_a_blank_is_blank_even_inside_a_simulation(verdict):
    assert verdict(check.function, lambda x: ..., abs, [1]) == check.BLANK
    assert verdict(check.that, lambda view: ..., lambda bot: tk.simulate(KUHN, bot, games=2).forfeits) == check.BLANK


def test_a_sampled_probability_is_marked_within_its_interval(verdict):
    belief = tk.belief(OPENED.view(0), method="sample", samples=200)
    estimate = belief.probability(DOOR_2)
    assert not estimate.exact
    assert verdict(check.probability, estimate.low, belief, DOOR_2) == check.RIGHT
    assert "too low" in verdict(check.probability, estimate.low - 0.02, belief, DOOR_2)

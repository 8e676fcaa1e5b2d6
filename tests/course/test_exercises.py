from fractions import Fraction
from functools import partial

import pytest

import tablekit as tk
from tablekit.course import answers
from tablekit.course import exercises as check

MONTY, KUHN = tk.game("monty-hall"), tk.game("kuhn")
OPENED = MONTY.reach(["deal car / goat / goat", "pick 1", "open 3"])
GUEST = tk.belief(OPENED.view(0))
DEALS = [KUHN.reach([deal]) for deal, _ in KUHN.start().chances()]
DOOR_2 = "the car is behind door 2"
NAMES = ["Aki", "Ben"]


def broken(x):
    return x / 0


# A checker, its arguments after the answer, right answers, and wrong answers with words from their reasons.
CASES = [
    (
        check.number,
        (6, "Count."),
        [6, 6.001, "6", "Six", "6 views", [6]],
        [(7, "7 is too high. Count."), (2, "too low")],
    ),
    (
        check.number,
        (2 / 7, "Count."),
        [28.6, 0.28, 0.29, "28.6%", "2/7", "two in seven", "0,286"],
        [(40, "0.4 is too high")],
    ),
    (check.number, (1500, "Count."), ["1,500", "1 500", "fifteen hundred", "1.5e3"], [("1.500", "too low")]),
    (
        check.probability,
        (GUEST, DOOR_2),
        [2 / 3, 0.67, Fraction(2, 3), 67, "67%", "2/3", "Two thirds", "about 66.7 percent", "⅔", "2 out of 3"],
        [(0.9, "0.9 is too high"), ("a half", "0.5 is too low"), (150, "from 0 to 1"), ("3/2", "from 0 to 1")],
    ),
    (
        check.knows,
        (GUEST, DOOR_2),
        [False, "no", "FALSE", "no she doesn't", "No, she does not know"],
        [(True, "second door: Goat"), (0, '"yes" or "no"')],
    ),
    (check.knows, (GUEST, "door 3 holds goat"), [True, "Yes, it does"], [(False, "step 3")]),
    (check.choice, (True, "Look again."), [True, "true"], [(False, "Look again."), (1, '"yes" or "no"')]),
    (partial(check.choice, among=["more", "less"]), ("less", "Look."), [" Less."], [("more", "Look."), (1, "one of")]),
    (
        partial(check.seats, names=NAMES),
        ([1], ["Not shown.", "Shown."].__getitem__),
        [{1}, [1], 1, "p1", "ben", ["Ben"], "only Ben.", "Player B", "everyone but Aki"],
        [
            ("Aki and Ben", "Leave out Aki. Not shown."),
            ("both", "Leave out Aki"),
            ("nobody", "at least one"),
            ({1, 7}, "no seat 7"),
            ("player 1", "from 0 or from 1"),
            ("not Ben", "some of the players"),
        ],
    ),
    (
        check.moves,
        (OPENED, lambda end: end.winners == (0,), "The guest must win."),
        ["stay", ["Stay"], "p0 stays."],
        [("switch", "door 2"), ("stya", "'stay'"), ([], "p0 to move")],
    ),
    (
        partial(check.moves, names=NAMES),
        (DEALS[0], lambda end: end.winners == (0,), "Aki must win."),
        [["bet", "fold"], "Aki bets\nBen folds", "bet, fold", "bet fold", "1. Aki: BET; 2. Ben: fold"],
        [("bet, call", "Ben calls"), ("bet, bet", "move 2"), ("bet, fold, bet", "is over")],
    ),
    (
        partial(check.fact, names=NAMES),
        (tk.holds("hand:p0", "k"), DEALS),
        ["Aki holds the King", "not (p0 holds j or p0 holds q)", tk.count("hand:p0", "k") == 1],
        [("p1 holds j", "Aki's hand: King"), ("p0 holds kong", "did you mean"), (True, "a fact in quotes")],
    ),
    (
        check.function,
        (abs, [1, -2]),
        [lambda x: max(x, -x)],
        [
            (lambda x: x, "For -2, your function gives -2 and the engine 2"),
            (broken, "`return x / 0`"),
            (lambda x: None, "return"),
        ],
    ),
    (check.that, (lambda n: n % 2 and "It is odd.",), [2, "two"], [(3, "It is odd."), (None, "not of the form")]),
    (
        check.that,
        (lambda own: own(1) and "Not 0.",),
        [lambda x: 0],
        [(broken, "ZeroDivisionError"), (lambda: 0, "takes")],
    ),
    (
        check.that,
        (lambda card: card != "rinne-tensei" and "Another.", partial(answers.card, game=tk.game("baba"))),
        ["Rinne Tensei", "the rinne-tensei"],
        [("Baba", "Another."), ("Rine Tensei", "no card 'rine tensei'")],
    ),
]
each_checker = pytest.mark.parametrize("checker, arguments, right, wrong", CASES)


@pytest.fixture
def verdict(capsys):
    def printed(checker, *arguments):
        assert checker(*arguments) is None
        return " ".join(capsys.readouterr().out.split())

    return printed


@each_checker
def test_right_answers_pass_and_wrong_ones_get_a_reason(verdict, checker, arguments, right, wrong):
    for answer in right:
        assert verdict(checker, answer, *arguments).startswith(check.RIGHT)
    for answer, words in wrong:
        said = verdict(checker, answer, *arguments)
        assert said.startswith(check.WRONG)
        assert words in said


@each_checker
def test_a_blank_is_only_invited(verdict, checker, arguments, right, wrong):
    for answer in ..., [...], {"move": ...}:
        assert verdict(checker, answer, *arguments) == check.BLANK


@each_checker
def test_no_slip_raises_or_passes(verdict, checker, arguments, right, wrong):
    for answer in None, "", "?", float("nan"), 10**400 + 1, -1, [[1]], {-1}, {1: 2}, object():
        said = verdict(checker, answer, *arguments)
        assert len(said.removeprefix(check.WRONG)) > len(check.RIGHT)
        assert "Error" not in said


def test_a_function_that_returns_a_blank_is_blank_even_inside_a_simulation(verdict):
    assert verdict(check.function, lambda x: ..., abs, [1]) == check.BLANK
    assert verdict(check.that, lambda view: ..., lambda bot: tk.simulate(KUHN, bot, games=2).forfeits) == check.BLANK


def test_a_sampled_probability_is_marked_within_its_interval(verdict):
    belief = tk.belief(OPENED.view(0), method="sample", samples=200)
    estimate = belief.probability(DOOR_2)
    assert not estimate.exact
    assert verdict(check.probability, estimate.low, belief, DOOR_2) == check.RIGHT
    assert "too low" in verdict(check.probability, estimate.low - 0.02, belief, DOOR_2)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(even, 0.5) for even in ("50/50", "50-50", "50 : 50", "Fifty-fifty", "1:1", "one to one", "evens")],
        ("50/50 chance", 0.5),
        ("one and a half", 1.5),
        ("two hundred and five", 205),
        ("twenty-one", 21),
        ("50/100", 0.5),
        ("3 histories", 3),
        ("the fourth round", 4),
        ("a fourth", 0.25),
        ("minus a half", -0.5),
        ("q = 1/4", 0.25),
    ],
)
def test_a_number_means_what_it_says(typed, meant):
    assert answers.number(typed) == meant


@pytest.mark.parametrize(
    "typed",
    ["60/40", "40/60", "2:1", "2 to 1", "60-40", "two three", "sixty forty", "2 million", "2 dozen", "6 not", "1/2/3"],
)
def test_a_number_with_two_meanings_or_a_stray_word_is_refused(typed):
    with pytest.raises(ValueError, match=r"odds|a number"):
        answers.number(typed)


@pytest.mark.parametrize("typed", ["third", "Fourth"])
def test_a_word_for_both_a_place_and_a_part_is_asked_again(typed):
    with pytest.raises(answers.Ambiguous):
        answers.number(typed)


@pytest.mark.parametrize("typed", ["yes, it doesn't", "no it does", "no, it does", "yes, or maybe no", "no idea"])
def test_a_truth_with_a_tail_that_changes_it_is_refused(typed):
    with pytest.raises(ValueError, match='"yes" or "no"'):
        answers.truth(typed)


def test_an_answer_in_words_is_shown_as_it_was_read(verdict):
    assert verdict(check.number, "50/50", 0.5, "").endswith("read as: 0.5")
    assert "odds" in verdict(check.number, "60/40", 0.6, "")
    assert verdict(check.fact, "p0 has k", tk.holds("hand:p0", "k"), DEALS).endswith("read as: p0 holds the King")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("everyone", {0, 1, 2, 3}),
        ("the Lazy bone and Player B", {1, 2}),
        ("both p0 and p3", {0, 3}),
        ("neither", set()),
        ("the Lazy bone wins alone", {2}),
    ],
)
def test_seats_are_read_as_students_name_them(typed, meant):
    assert answers.seats(typed, players=4, roles={"Lazy bone": 2}) == meant


def test_both_is_asked_again_at_a_larger_table():
    with pytest.raises(answers.Ambiguous, match="Which two"):
        answers.seats("both", players=3)


def test_no_reason_gives_the_answer_away(verdict):
    date = partial(answers.card, game=tk.game("cheryl"))
    assert [date(typed) for typed in ("Jul 16", "16th of July", "jul. 16")] == ["july-16"] * 3
    assert "16" not in verdict(check.that, "July 15", lambda card: card != "july-16", date)
    assert "Ben" not in verdict(partial(check.seats, names=NAMES), "Aki", [0, 1], str)
    assert "Ann and Cho" not in verdict(partial(check.seats, names=["Ann", "Ben", "Cho"]), "banana", [0, 2], str)
    assert "0.6" not in verdict(check.probability, 0.5, GUEST, DOOR_2)

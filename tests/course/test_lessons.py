"""Every exercise of every lesson, answered as students do."""

import ast
from contextlib import redirect_stdout
from io import StringIO
from symtable import symtable

import nbformat
import pytest

from tablekit.course import NOTEBOOKS
from tablekit.course.exercises import RIGHT, WRONG

ODD = [None, "", "banana", "I don't know", "33%%", -7.5, float("nan"), [[1]], {1: 2}, object(), len, lambda: 0]
ODD += [lambda anything: None, lambda anything: "banana"]


def kuhn_bot(start, facing):
    """Puts in a chip with these cards."""
    return lambda view: view.moves()[view.cards("hand:p0")[0] in (start if "bet" in view.moves() else facing)].title()


def scanner(light):
    def rule(t):
        if (yield t.lot("scanner", ["on", "off"])) == light:
            t.show("bag:p0", 1)

    return rule


def broken(anything):
    return anything.no_such_thing


# For each exercise in turn: right answers, and wrong ones with words from the reason.
ANSWERS = {
    "00": [
        (["no", "False"], [("Yes", "Aki's hand: Criminal")]),
        (["ben, AKI", {0, 1}, ["p0", "Ben"]], [("Aki", "Ben is missing"), ("everyone", "Chie does not know")]),
        (
            [
                ["play lady", "pick Dan", "card infected", "give criminal"],
                "Ben plays the Lady\npick p3\nAlien\nCriminal",
            ],
            [
                ("pick Dan", "move 1"),
                ("play lady, pick Ben", "not your own"),
                ("play lady, pick Dan, draw Criminal", "Dan's hand holds no"),
                ("play lady, pick Dan, draw Alien, give Alien", "does not hold the Criminal"),
            ],
        ),
    ],
    "01": [
        (
            ["deal goat / goat / car, pick 2, open 1, switch", "Deal Car / Goat / Goat\nGuest picks 2\nopen 3\nswitch"],
            [
                ("deal car / goat / goat, pick 2, open 1", "move 3"),
                ("deal goat / car / goat, pick 2, open 1, switch", "must"),
            ],
        ),
        (["2/3", "67%", "two thirds", 66.7], [("a half", "too low"), (1, "too high")]),
        (["50%", 50, "half"], [("2/3", "no coin")]),
        ([1, {1}, "only P1"], [("nobody", "p1 is missing"), ("p0 and p1", "p0 does not belong")]),
        (["six", "6"], [(12, "too high")]),
    ],
    "02": [
        ([{1, 2}, "p2, p1"], [("p2", "p1 is missing"), ("0 1 2", "p0 does not know")]),
        (
            ["Play the Homecoming Dept., swap 1 Criminal"],
            [("embalm Criminal", "can't be laid"), ("play homecoming", "not in the row")],
        ),
        ([1, ["p1"]], [("nobody", "p1 is missing"), ("p1 and p2", "p2 does not belong")]),
        (["p2 suspects p0 with the Talent"], [("suspect p1 talent", "Alien"), ("suspect p2 talent", "another seat")]),
        (["Six"], [(3, "too low")]),
    ],
    "03": [
        ([{4, 0}, "0, 4"], [("p0", "p4 is missing"), ("p0 p1 p4", "p1 does not belong")]),
        (["Green", ["Cancel Green"]], [("cancel yellow-x2", "just the colour"), ("cancel blue", "further")]),
        ([3], [("p3 and p4", "p4 does not belong"), ("nobody", "p3 is missing")]),
        (["three"], [(2, "too low")]),
        (
            [["Blue"] * 4 + ["Romance"] * 4, "blue romance green green green green green Yellow x2"],
            [("blue, romance", "eight"), (["blue"] * 6 + ["vacation", "romance"], "vacation"), (["blu"], "Blue")],
        ),
    ],
    "04": [
        ([28.6, "28.6%", "2/7", "2 in 7", 0.29], [(40, "too high"), ("1/7", "too low")]),
        ([["Right", "Left", "Right"], "right\nleft\nright"], [("left, left, left", "p1"), ("up", "move 1")]),
        (["yes"], [("no", "knows")]),
        (["33%", "a third", 33], [("1/2", "too high")]),
    ],
    "05": [
        (["No"], [(True, "does not know")]),
        ([lambda k: k, lambda k: str(k)], [(lambda k: k + 1, "For 1"), (broken, "no_such_thing")]),
        (
            ["july-16", "JULY 16", "16 July", "July 16th"],
            [("May 19", "statement 1"), ("July 14", "statement 2"), ("August 17", "statement 3")],
        ),
        ([{0, 2}], [("p0, p1, p2", "p1 does not know")]),
    ],
    "06": [
        (["82%", "9/11", 81.8], [("90%", "too high")]),
        ([lambda lazy: 4 * lazy / (3 * lazy + 1)], [(lambda lazy: lazy, "For 0.9"), (lambda lazy: "lazy", "quotes")]),
        (["no"], [("yes", "does not know")]),
        (["milo", ["MILO"]], [("Jo", "voted"), ("Lena", "'Jo', 'Milo'")]),
    ],
    "07": [
        (
            [kuhn_bot("jk", "k"), kuhn_bot("j", "k")],
            [
                (kuhn_bot("k", "k"), "With the Jack, at the start, you check"),
                (kuhn_bot("jqk", "k"), "With the Queen, at the start, you bet"),
                (kuhn_bot("jk", "qk"), "With the Queen, when p1 bets after your check, you call"),
                (lambda view: "bet", "'fold', 'call'"),
                (broken, "`return anything.no_such_thing`"),
            ],
        ),
        (["33%", "1/3", "a third", 33, 0.333], [(40, "40%"), (0, "-2.00"), (150, "from 0 to 1")]),
        ([40, "40%", "two fifths", "2 in 5"], [("33%", "33%"), (1, "100%")]),
        ([{0, 2}, "P2, p0"], [("p0", "p2 is missing"), ("nobody", "p0 is missing"), ("0 1 2 3", "does not belong")]),
    ],
    "08": [
        (
            [["play lady", "pick p2", "card alien", "give health"], "1. Ann: play Lady\n2. Cho\n3. Alien\n4. health"],
            [("play lady, pick Cho, draw alien, give talent", "Talent")],
        ),
        (
            ["Ann saw the embalming row: Student President, Alien", ["saw embalming president alien"]],
            [("saw embalming president lady", "something else"), ("saw embalming president criminal", "no deal")],
        ),
        (
            [
                "p0 knows p1 holds criminal and not p2 knows p1 holds criminal",
                "Ann knew that Ben had the Criminal, but Cho didn't know it.",
            ],
            [
                ("Ben holds the Criminal", "After step 1"),
                ("Ann knows Bob holds the Criminal", "ob"),
                ("I know Ben holds the Criminal", "a player's name"),
                ("Ben knows Ann holds the Lady and Cho does not know Ann holds the Lady", "After step"),
            ],
        ),
        (["Cho embalms the Health Committee"], [("embalm infected", "no win"), ("embalm Lady", "holds no")]),
    ],
    "09": [
        (["1,500"], [(0, "800"), ("a thousand", "points"), (10**9, "far more"), (2.5, "whole number")]),
        (["Undecided."], [("unchanged", "any change")]),
        (["two"], [(8, "target of 8")]),
        (
            ["Rinne Tensei", "rinne tenshou"],
            [("Suke Suke", "wins about"), ("Baba", "no item"), ("Rine Tensei", "Did you mean")],
        ),
    ],
    "10": [
        (["20%", "a fifth"], [("1/3", "too high")]),
        (
            [scanner("on")],
            [
                (scanner("off"), "does not know"),
                (lambda t: t.show("bag:p0", 1), "chance step"),
                (broken, "no_such_thing"),
            ],
        ),
        (
            [lambda view: {"Search": "1/3", "wave": "two thirds"}, lambda view: {"search": 33.3, "wave": 66.7}],
            [(lambda view: "search", "will declare"), (lambda view: {"search": 0.3}, "add up to 1")],
        ),
    ],
}


def assigned(statement):
    symbols = symtable(ast.unparse(statement), "<lesson>", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def run(statements, space):
    with redirect_stdout(StringIO()) as printed:
        exec(compile(ast.Module(statements, []), "<lesson>", "exec"), space)
    return printed.getvalue().strip()


def exercises(lesson):
    """For each exercise, a function from an answer to its verdict. Only what the checkers need is run, and once."""
    (path,) = NOTEBOOKS.glob(f"{lesson}-*.ipynb")
    needed, plan = set(), []
    for cell in reversed(nbformat.read(path, 4).cells):
        if cell.cell_type == "code":
            statements = ast.parse(cell.source).body
            for statement in reversed(statements):
                checks = "# solution" in cell.source and statement is statements[-1]
                if checks or assigned(statement) & needed:
                    needed |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
                    plan.append((statement, checks))
    space, found = {}, []
    for statement, checks in reversed(plan):
        if checks:
            found.append(lambda answer, check=statement, at=space: run([check], at | {check.value.args[0].id: answer}))
            space = dict(space)
        else:
            run([statement], space)
    return found


@pytest.mark.parametrize("lesson", sorted(path.name[:2] for path in (NOTEBOOKS / "students").glob("*.ipynb")))
def test_every_exercise_takes_right_answers_in_any_form_and_explains_the_rest(lesson):
    for verdict, (right, wrong) in zip(exercises(lesson), ANSWERS[lesson], strict=True):
        for answer in right:
            assert verdict(answer).startswith(RIGHT), answer
        for answer, words in wrong:
            assert (said := verdict(answer)).startswith(WRONG) and words in said, answer
        for answer in ODD:
            said = verdict(answer)
            assert said.startswith(WRONG) and len(said.split()) > 6, answer
            assert "Error" not in said or callable(answer), answer

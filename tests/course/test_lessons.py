"""Every exercise of every lesson, answered as students do. `marked/` has each lesson's answers."""

import ast
import re
import runpy
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path

import nbformat
import pytest

from tablekit.course import NOTEBOOKS
from tablekit.course.exercises import RIGHT, WRONG

LESSONS = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
ODD = [None, "", "banana", "I don't know", "33%%", -7.5, float("nan"), [[1]], {1: 2}, object(), len, lambda: 0]
ODD += [lambda anything: None, lambda anything: "banana"]


def code_of(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def exercise_cells(path):
    return [source for source in code_of(path) if "# solution" in source]


def answers_for(path):
    """For each exercise in turn: right answers, and wrong ones with words from their reasons."""
    return runpy.run_path(str(Path(__file__).with_name("marked") / f"lesson_{path.name[:2]}.py"))["ANSWERS"]


def printed(work, *arguments):
    with redirect_stdout(StringIO()) as output:
        work(*arguments)
    return " ".join(output.getvalue().split())


def assert_marks(checker, right, wrong):
    for answer in right:
        said = printed(checker, answer)
        assert said.startswith(RIGHT), answer
        assert len(said.split()) > 15, "a right answer is followed by its explanation"
    reasons = [printed(checker, answer) for answer, _ in wrong]
    for said, (answer, words) in zip(reasons, wrong, strict=True):
        assert said.startswith(WRONG), answer
        assert words in said, answer
    assert len(set(reasons)) == len(reasons), "each wrong answer gets a reason of its own"


@each_lesson
def test_an_exercises_cell_holds_only_the_answer_and_one_call(path):
    for number, source in enumerate(exercise_cells(path), 1):
        answer, call = ast.parse(source).body
        name = answer.name if isinstance(answer, ast.FunctionDef) else "answer"
        assert ast.unparse(call) == f"lesson.exercise_{number}({name})"


@each_lesson
def test_every_exercise_takes_right_answers_in_any_form_and_explains_the_rest(path):
    module = re.search(r"from tablekit.course.lessons import (\w+) as lesson", "\n".join(code_of(path)))[1]
    lesson = import_module(f"tablekit.course.lessons.{module}")
    answers = answers_for(path)
    assert len(answers) == len(exercise_cells(path))
    for number, (right, wrong) in enumerate(answers, 1):
        checker = getattr(lesson, f"exercise_{number}")
        assert_marks(checker, right, wrong)
        for answer in ODD:
            said = printed(checker, answer)
            assert said.startswith(WRONG), answer
            assert len(said.split()) > 6, answer
            assert "Error" not in said or callable(answer), answer


@pytest.mark.slow
@each_lesson
def test_after_run_all_every_exercise_is_marked_the_same_twice_over(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    space = {"__name__": "__main__"}
    for source in code_of(path):
        printed(exec, source, space)
    for _ in range(2):
        for number, (source, answers) in enumerate(zip(exercise_cells(path), answers_for(path), strict=True), 1):
            assert printed(exec, source, space).startswith(RIGHT)
            assert_marks(getattr(space["lesson"], f"exercise_{number}"), *answers)

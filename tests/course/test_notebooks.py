"""The saved notebooks and the command that makes them. nbval runs the notebooks themselves."""

import re
import runpy
from base64 import b64decode
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tablekit.course import NOTEBOOKS
from tablekit.course.exercises import BLANK, RIGHT

refresh = SimpleNamespace(**runpy.run_path(str(NOTEBOOKS / "refresh.py")))
TEACHERS, STUDENTS = sorted(NOTEBOOKS.glob("*.ipynb")), sorted((NOTEBOOKS / "students").glob("*.ipynb"))
LESSONS = [path for path in TEACHERS if path.name != "first-class.ipynb"]
EDITIONS = [*TEACHERS, *STUDENTS]


def test_the_course_is_whole_and_the_guide_covers_it():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(12))
    assert [path.name for path in STUDENTS] == [path.name for path in LESSONS]
    guide = (NOTEBOOKS.parent / "docs" / "teaching.md").read_text(encoding="utf-8")
    assert [path.name for path in TEACHERS if path.name not in guide] == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_students_edition_is_the_teachers_with_the_exercises_blank(path):
    teachers, students = nbformat.read(path, 4), nbformat.read(path.parent / "students" / path.name, 4)
    assert [cell.source for cell in students.cells] == [cell.source for cell in refresh.for_students(teachers).cells]
    assert len(exercises := refresh.exercises_in(teachers)) >= 3
    refresh.check_verdicts(teachers, exercises, RIGHT)
    refresh.check_verdicts(students, exercises, BLANK)
    for cell in students.cells:
        assert refresh.MARK not in cell.source
        assert not ("reveal" in refresh.tags(cell) and cell.outputs)
    assert not [cell.source for cell in teachers.cells if "nbval" in f"{refresh.tags(cell)} {cell.source}".lower()]


@pytest.mark.parametrize("path", EDITIONS, ids=lambda path: path.relative_to(NOTEBOOKS).as_posix())
def test_a_notebook_reads_without_a_kernel(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert path.stat().st_size < refresh.LARGEST
    assert notebook.metadata == refresh.METADATA
    # nbval compares nothing in a cell that has no count.
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    for data in refresh.bundles(notebook):
        assert refresh.WIDGET not in data
        assert refresh.FIGURE not in data or b64decode(data["image/png"]).startswith(b"\x89PNG")
        assert refresh.FIGURE not in data or "text/html" not in data
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert [name for name in re.findall(r"\]\(([^):#]+)", prose) if not (path.parent / name).exists()] == []


@pytest.mark.parametrize(
    "solved, blank",
    [
        ("x = 2 / 3  # solution\ncheck(x)", "x = ...\ncheck(x)"),
        ("x = [  # solution\n    1,\n]\ny = 2", "x = ...\ny = 2"),
        ('x = """\na = b\n"""  # solution', "x = ..."),
        ("def f(k):\n    j = k\n    return j  # solution", "def f(k):\n    j = k\n    return ..."),
        ('def f():  # solution\n    """Help."""\n    a = 1\n    return a', 'def f():\n    """Help."""\n    return ...'),
        ("def f():  # solution\n    return 1  # solution\n\n\nf()", "def f():\n    return ...\n\n\nf()"),
        ("x = 1  # solution: one", None),
        ("print(1)  # solution", None),
    ],
)
def test_solutions_are_blanked_or_refused(solved, blank):
    if blank is None:
        with pytest.raises(ValueError, match="goes at the end of"):
            refresh.blanked(solved)
    else:
        assert refresh.blanked(solved) == blank


def lesson(path, answer):
    check = "from tablekit.course.exercises import number\nnumber(answer, 2, 'Count.')"
    cells = [new_code_cell(f"answer = {answer}  # solution\n{check}"), new_code_cell("print('surprise')")]
    cells += [new_markdown_cell("Because.", metadata={"tags": ["solution"]})]
    cells[1].metadata.tags = ["reveal"]
    nbformat.write(new_notebook(cells=cells), path)
    return path


@pytest.mark.slow
def test_a_refresh_gives_the_same_bytes_each_time(tmp_path):
    copies = []
    for _ in range(2):
        refresh.refresh(path := lesson(tmp_path / "lesson.ipynb", 2))
        copies.append((path.read_bytes(), (tmp_path / "students" / path.name).read_bytes()))
    assert copies[0] == copies[1]
    assert [b"Because." in text for text in copies[0]] == [True, False]
    assert [text.count(b"surprise") for text in copies[0]] == [2, 1]


@pytest.mark.slow
def test_a_wrong_solution_saves_nothing(tmp_path):
    before = (path := lesson(tmp_path / "lesson.ipynb", 3)).read_bytes()
    with pytest.raises(ValueError, match="3 is too high"):
        refresh.refresh(path)
    assert path.read_bytes() == before
    assert not (tmp_path / "students").exists()

import os
import shutil

import pytest

import tablekit as tk
from tablekit import course
from tablekit.cli import lab, main
from tablekit.course import MASTERS, NOTEBOOKS


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The flags of each JupyterLab that would have started. The wheel check in .ci starts a real one."""
    from jupyterlab.labapp import LabApp

    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


@pytest.mark.parametrize(("flags", "edition"), [([], NOTEBOOKS / "students"), (["--solutions"], NOTEBOOKS)])
def test_lab_copies_an_edition_and_the_replays_and_opens_the_tour(flags, edition, launched, tmp_path):
    folder = tmp_path / "my course" / "week 1"
    assert main(["lab", str(folder), *flags]) == 0
    for source, copy, pattern in (edition, folder, "*.ipynb"), (MASTERS, folder / "replays", "*.replay"):
        theirs = {path.name: path.read_bytes() for path in copy.glob(pattern)}
        assert theirs
        assert theirs == {path.name: path.read_bytes() for path in source.glob(pattern)}
    assert f"--LabApp.default_url=/lab/tree/{lab.TOUR}" in launched[0]
    assert not any("token" in flag for flag in launched[0])


def test_lab_never_overwrites_a_students_work(launched, tmp_path, capsys):
    folder = tmp_path / "course"
    main(["lab", str(folder)])
    (folder / lab.TOUR).write_bytes(b"my work")
    (lost := next((folder / "replays").iterdir())).unlink()
    capsys.readouterr()
    assert main(["lab", str(folder), "--solutions"]) == 0
    assert (folder / lab.TOUR).read_bytes() == b"my work"
    assert lost.exists()
    assert lab.TOUR in capsys.readouterr().out


def test_jupyters_flags_pass_through_and_their_values_are_not_the_folder(launched, tmp_path):
    assert main(["lab", "--port", "8890", "--no-browser", "--ServerApp.base_url=/x"]) == 0
    assert {"--port=8890", "--no-browser", "--ServerApp.base_url=/x"} <= set(launched[0])
    assert (tmp_path / "tablekit-course" / lab.TOUR).exists()


@pytest.mark.parametrize("words", [["--ServerApp.port", "8890"], ["one", "two"], ["file"]])
def test_an_unclear_folder_is_refused_before_anything_is_written(words, launched, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["lab", *words]) == 1
    assert "folder" in capsys.readouterr().err
    assert not launched
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_newer_course_adds_lessons_and_replays_and_keeps_all_else(launched, tmp_path):
    (tmp_path / "replays").mkdir()
    work = [tmp_path / lab.TOUR, tmp_path / "mine.ipynb", tmp_path / "replays" / "embalming-first-look.replay"]
    for path in work:
        path.write_text("my work")
    assert main(["lab", str(tmp_path)]) == 0
    assert {path.read_text() for path in work} == {"my work"}
    assert all((tmp_path / path.name).exists() for path in (NOTEBOOKS / "students").glob("*.ipynb"))
    assert all((tmp_path / "replays" / path.name).exists() for path in MASTERS.glob("*.replay"))


def test_what_jupyter_starts_finds_the_command(launched):
    main(["lab"])
    assert shutil.which("tablekit")


@pytest.mark.parametrize("change", ["nothing", "a subfolder", "renamed lessons", "deleted replays"])
def test_a_lesson_saves_in_the_students_own_folder(change, tmp_path, monkeypatch):
    lab.copy_course(tmp_path)
    (tmp_path / "week 2").mkdir()
    monkeypatch.chdir(tmp_path / "week 2" if change == "a subfolder" else tmp_path)
    if change == "deleted replays":
        shutil.rmtree(tmp_path / "replays")
    for lesson in list(tmp_path.glob("*.ipynb")) if change == "renamed lessons" else ():
        lesson.rename(lesson.with_stem(f"my {lesson.stem}"))
    from tablekit.course import REPLAYS

    assert tk.read(REPLAYS / "embalming-first-look.replay").path.parent == tmp_path / "replays"


def test_outside_a_course_the_replays_are_the_installations(tmp_path, monkeypatch):
    (tmp_path / "replays").mkdir()
    for folder in tmp_path, NOTEBOOKS, NOTEBOOKS / "students":
        monkeypatch.chdir(folder)
        assert course.REPLAYS == MASTERS
    assert not list((tmp_path / "replays").iterdir())

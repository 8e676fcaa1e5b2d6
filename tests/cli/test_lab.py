import pytest

from tablekit.cli import lab, main
from tablekit.course import NOTEBOOKS, REPLAYS


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The flags of each JupyterLab that would have started. The wheel check in .ci starts a real one."""
    from jupyterlab.labapp import LabApp

    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


@pytest.mark.parametrize(("flags", "edition"), [([], NOTEBOOKS / "students"), (["--solutions"], NOTEBOOKS)])
def test_lab_copies_an_edition_and_the_replays_and_opens_the_tour(flags, edition, launched, tmp_path):
    folder = tmp_path / "my course" / "week 1"
    assert main(["lab", str(folder), *flags]) == 0
    for source, copy, pattern in (edition, folder, "*.ipynb"), (REPLAYS, folder / "replays", "*.replay"):
        theirs = {path.name: path.read_bytes() for path in copy.glob(pattern)}
        assert theirs and theirs == {path.name: path.read_bytes() for path in source.glob(pattern)}
    assert f"--LabApp.default_url=/lab/tree/{lab.TOUR}" in launched[0]
    assert not any("token" in flag for flag in launched[0])


def test_lab_never_overwrites_a_students_work(launched, tmp_path, capsys):
    folder = tmp_path / "course"
    main(["lab", str(folder)])
    (folder / lab.TOUR).write_bytes(b"my work")
    (lost := next((folder / "replays").iterdir())).unlink()
    capsys.readouterr()
    assert main(["lab", str(folder), "--solutions"]) == 0
    assert (folder / lab.TOUR).read_bytes() == b"my work" and lost.exists()
    assert lab.TOUR in capsys.readouterr().out


def test_jupyters_flags_pass_through_and_their_values_are_not_the_folder(launched, tmp_path):
    assert main(["lab", "--port", "8890", "--no-browser", "--ServerApp.base_url=/x"]) == 0
    assert {"--port=8890", "--no-browser", "--ServerApp.base_url=/x"} <= set(launched[0])
    assert (tmp_path / "tablekit-course" / lab.TOUR).exists()


@pytest.mark.parametrize("words", [["--ServerApp.port", "8890"], ["one", "two"], ["file"]])
def test_an_unclear_folder_is_refused_before_anything_is_written(words, launched, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["lab", *words]) == 1
    assert "folder" in capsys.readouterr().err and not launched
    assert [path.name for path in tmp_path.iterdir()] == ["file"]

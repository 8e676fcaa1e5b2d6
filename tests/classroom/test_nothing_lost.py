"""A class's journal and results outlive other classes, crashes, stray joins and new releases."""

import json
import shutil
import socket
from pathlib import Path

import pytest
from classes import KUHN, Higher

import tablekit as tk
from tablekit.ui.classroom.roster import key_of

JOURNALS = Path(__file__).with_name("journals")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def attended(room, *names, dealt=True):
    with room.room.lock:
        for name in names:
            room.room.join(name, key_of(name))
    if dealt:
        room.start()
        room.wait()
    return room


def crash(room):
    """Leave the journal as a killed process would."""
    path = room.room.journal.path
    held = path.read_bytes()
    room.close()
    shutil.rmtree(path.with_suffix(""), ignore_errors=True)
    path.write_bytes(held)
    return path


def texts(folder, pattern):
    return "".join(file.read_text(encoding="utf-8") for file in folder.rglob(pattern))


def test_two_classes_begun_in_one_second_have_their_own_journals_and_results(host, tmp_path, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda form: "now")
    one, two = host(port=free_port()), host(port=free_port())
    for room, name in (one, "Aki"), (two, "Ben"):
        attended(room, name).save(tmp_path / "marks")
    for pattern in "*.journal", "*.csv":
        assert "Aki" in texts(tmp_path, pattern)
        assert "Ben" in texts(tmp_path, pattern)
    assert not host(port=free_port()).room.offers


def test_saving_again_backs_up_only_what_someone_else_wrote(host):
    room = attended(host(), "Aki")
    folder = room.save()
    room.start()
    assert not list(room.save().glob("*backup*"))
    with (folder / "results.csv").open("a", encoding="utf-8") as file:
        file.write("my marks")
    assert "my marks" in texts(room.save(), "results.backup-1.csv")


def test_the_next_game_keeps_the_last_ones_results_and_resumes_with_them(host):
    room = attended(host(timer=30), "Aki", "Ben")
    before = room.results()
    host(tk.game("leduc")).start()
    room.wait()
    assert room.results()[:2] == before
    assert [replay.game.name for replay in room.replays()] == ["kuhn", "leduc"]
    results = room.results()
    crash(room)
    assert host(resume=True).results() == results


def test_resuming_asks_for_a_game_of_the_teachers_own_that_it_lacks(host):
    room = attended(host(Higher()), "Aki")
    host(KUHN).start()
    crash(room)
    with pytest.raises(ValueError, match="Higher|higher"):
        host(resume=True)
    host(Higher())
    assert len(host(resume=True).replays()) == 2


def test_a_class_that_makes_way_for_another_is_saved(host, tmp_path):
    attended(host(), "Aki")
    assert not host(resume=False).results()
    assert "Aki" in texts(tmp_path, "results.csv")


def test_a_crashed_class_is_offered_before_a_stray_join_until_it_is_resumed(host, tmp_path):
    real = crash(attended(host(), "Aki", "Ben"))
    stray = crash(attended(host(), "Cho", dealt=False))
    assert [offer.path for offer in host().room.offers] == [real, stray]
    room = host(resume=True)
    assert room.students == ["Aki", "Ben"]
    room.close()
    assert "Aki" in texts(tmp_path, "results.csv")
    assert [offer.path for offer in host().room.offers] == [room.room.journal.path, stray]


def test_a_class_that_is_let_go_is_offered_no_more_and_can_still_be_resumed(host):
    path = crash(attended(host(), "Aki"))
    host().room.offers[0].let_go()
    assert not host().room.offers
    assert host(resume=path).students == ["Aki"]


@pytest.mark.parametrize("name", ["kuhn", "avalon"])
def test_a_journal_of_the_last_release_resumes_with_its_sealed_votes(host, name):
    """The players in these journals are made up."""
    then = json.loads((JOURNALS / f"{name}.json").read_text(encoding="utf-8"))
    room = host(tk.game(name), resume=JOURNALS / f"{name}.journal")
    assert (room.students, room.code) == (then["students"], then["code"])
    assert [room.room.score(student) for student in room.room.roster] == then["scores"]
    assert [table.waiting for table in room.room.tables] == then["waiting"]
    assert [list(replay.moves) for replay in room.replays()] == then["moves"]
    # A removed student's seat used to pass to a bot, with the moves that the student had made.
    removed = {"student": "Ben", "kind": "student"}
    kept = [
        row | (removed if (row["round"], row["table"], row["seat"]) == (2, 2, 1) else {}) for row in then["results"]
    ]
    assert room.results() == [row | {"game": name} for row in kept]
    assert room.answers() == then["answers"]


def test_running_the_cell_again_does_not_end_the_game_that_the_panel_changed_to(host):
    room = attended(host(), "Aki", "Ben")
    room.change_game(tk.game("leduc"))
    room.start()
    assert host().room.playing[0].game.name == "leduc"


def test_a_releases_journal_marks_its_bots_moves(host):
    replay = host(resume=JOURNALS / "kuhn.journal").replays()[0]
    assert [node.by for node in replay.main_line[2:]] == ["bot", ""]

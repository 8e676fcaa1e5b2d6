"""Students, rounds, the timer and errors, as the phones and the panel show them."""

import csv
import errno
import json

import pytest
from class_screens import (
    act,
    answer,
    ask_typed,
    begun,
    finish,
    joined,
    movers,
    page,
    panel_of,
    press,
    settle,
    tap,
    text,
)
from classes import KUHN, Higher

import tablekit as tk
from tablekit.bots.recorded import recorded_moves
from tablekit.ui.classroom import journal, results
from tablekit.ui.classroom.entries import SettingsEntry
from tablekit.ui.classroom.screens.phone import Phone, WrongCode


def later(room, seconds):
    """Let so much time pass on every table's clocks."""
    with room.lock:
        for table in room.tables:
            table.clocks = {seat: since - seconds for seat, since in table.clocks.items()}
        room.tick()
    settle(room)


def test_a_class_is_dealt_with_its_bots_spread_and_keeps_a_score(rooms):
    room = rooms(tk.game("kuhn", players=3))
    panel, phones = begun(room, *"ABCD")
    assert [len(table.bots) for table in room.tables] == [1, 1]
    act(panel, click="start 0 anew")
    assert len(room.rounds) == 1
    finish(phones)
    press(panel, "Start with the same tables")
    finish(phones)
    first, second = ({frozenset(table.students) for table in tables} for tables in room.rounds)
    assert first == second
    rows = results.results(room)
    assert len(rows) == 12
    for student in room.roster:
        assert room.score(student) == sum(row["payoff"] for row in rows if row["student"] == student.name)
    assert all(bool(row["bot_moves"]) == (row["kind"] == "bot") for row in rows)


def test_a_double_tap_a_tap_from_the_last_round_and_garbage_do_nothing(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    (first,) = movers(phones)
    event = tap(first)
    act(first, **event)
    act(first, **event)
    assert len(room.tables[0].state.history) == 2
    press(panel, "Start round 2")
    (first,) = movers(phones)
    step = tap(first)["step"]
    act(first, **event)
    for junk in "", "start 2 anew", "watch x", "answer", "cell 0 0 0", "\ud800", "rename", "leave", "open":
        for screen in first, Phone(room, junk):
            act(screen, move=junk, step=step)
            act(screen, click=junk, step=junk)
            act(screen, click="answer", fields={"percent": junk}, step=1)
    assert len(room.rounds) == 2
    assert len(room.tables[0].state.history) == 1
    assert not room.tables[0].failure
    assert len(room.roster) == 2


@pytest.mark.parametrize(
    "name", ["", " ", "x" * 25, "AKI", "Ａｋｉ", "A\u200bki", "p1", "Bot A", "a\x1b[2J", "\u202eikA"]
)
def test_a_name_that_could_pass_for_another_is_refused_with_a_reason(rooms, name):
    room = rooms()
    joined(room, "Aki")
    assert joined(room, name).frame().error
    assert len(room.roster) == 1


def test_the_code_and_the_lock_keep_people_out(rooms):
    room = rooms()
    with pytest.raises(WrongCode):
        act(Phone(room), click="join", fields={"name": "Aki", "code": "AAAAA"})
    room.set(SettingsEntry(locked=True))
    assert not joined(room, "Aki").token
    assert not room.roster


def test_names_stay_text_on_screens_and_in_files(rooms):
    names = ["<img src=x>", "=1+1", "../../x", 'a "b", c: #d', "お嬢様", "Round 1"]
    room = rooms()
    panel, phones = begun(room, *names)
    finish(phones)
    pages = []
    for click in "tab invite", "tab tables", "watch 1", "watch 2", "tab results", "tab students", "student 0 remove":
        act(panel, click=click)
        pages.append(page(panel))
    for table in room.tables:
        act(panel, click="tab ask")
        act(panel, click="form source", value=table.title)
        pages.append(page(panel))
    ask_typed(panel, "p0 holds K")
    answer(phones[0], 30)
    pages += [page(panel), *map(page, phones)]
    press(panel, "Reveal")
    press(panel, "Show names")
    assert "<img" not in "".join([*pages, page(panel)])
    folder = results.save(room)
    assert {name for file in folder.glob("round-1-table-?.replay") for name in tk.read(file).names} == set(names)
    rows = list(csv.DictReader((folder / "results.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert "'=1+1" in [row["student"] for row in rows]
    assert sum(float(row["payoff"]) for row in rows) == 0


def test_a_seat_is_kept_given_back_renamed_handed_to_a_bot_and_taken_over(rooms):
    room = rooms(tk.game("embalming", players=3))
    panel, (aki, ben) = begun(room, "Aki", "Ben")
    (table,) = room.tables
    seat = table.seat_of(aki.student)
    assert page(Phone(room, aki.token)) == page(aki)
    act(panel, click="student 0 release")
    again = joined(room, "aki")
    assert aki.frame().page == "join"
    assert table.seat_of(again.student) == seat
    act(panel, click="student 0 rename", fields={"name": "Akira"})
    act(panel, click="student 0 bot")
    assert table.names[seat] == "Akira"
    assert movers([again, ben]) == [ben]
    press(again, "I'm back")
    assert seat not in table.bots
    late, latest = joined(room, "Cho"), joined(room, "Dan")
    press(late, "Take over")
    act(latest, click="sit")
    press(latest, "Table 1")
    assert not table.bots
    assert latest.frame().screen.table == table.frame(None).table


def test_removing_a_student_asks_first_tells_the_phone_and_leaves_their_moves_theirs(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    (first,) = movers(phones)
    name = first.student.name
    act(first, **tap(first))
    for label in "Students", name, "Remove", f"Keep {name}", "Remove":
        press(panel, label)
    assert len(room.roster) == 2
    press(panel, "Yes, remove")
    assert first.frame().page == "removed"
    (other,) = movers(phones)
    act(other, move="bet", step=tap(other)["step"])
    replay = room.tables[0].replay()
    assert replay.names[0] == name
    assert [node.by for node in replay.main_line[2:]] == ["", "", "bot"]
    assert results.results(room)[0]["kind"] == "student"
    press(first, "Join again")
    assert first.frame().page == "join"


def test_mending_a_name_leaves_no_ghost(rooms):
    room = rooms()
    phone = joined(room, "Akk")
    act(phone, click="rename", fields={"name": "Akii"})
    assert phone.frame().name == "Akii"
    press(phone, "Join as someone else")
    assert phone.frame().page == "join"
    begun(room, "Aki")
    assert sorted(name[:3] for name in room.tables[0].names) == ["Aki", "Bot"]


def test_a_second_tab_can_join_as_someone_else_and_leave_the_first_its_seat(rooms):
    room = rooms()
    first = joined(room, "Aki")
    press(Phone(room, first.token), "Join as someone else")
    assert first.frame().name == "Aki"


def test_the_timer_counts_from_when_it_is_set_and_not_during_a_pause_or_a_question(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    (table,) = room.tables
    (first,) = movers(phones)
    event = tap(first)
    later(room, 100)
    act(panel, click="set timer", value="10")
    later(room, 8)
    assert first.frame().deadline
    press(panel, "Pause")
    act(first, **event)
    later(room, 100)
    assert not movers(phones)
    assert not first.frame().deadline
    press(panel, "Go on")
    later(room, 8)
    ask_typed(panel, "I hold the King")
    later(room, 100)
    press(panel, "Go on")
    later(room, 8)
    assert len(table.line) == 2
    later(room, 3)
    assert table.waiting == [1]
    assert not table.bots
    assert table.replay().main_line[-1].by == "timer"
    assert "bot" in first.frame().screen.notices[0].text
    assert all("Time ran out" in phone.frame().screen.log[1][-1] for phone in phones)


def test_a_sealed_choice_is_marked_at_its_own_step_and_outlives_a_kill(rooms):
    room = rooms(tk.game("avalon"))
    _, phones = begun(room, *"ABCDE")
    (table,) = room.tables
    (leader,) = movers(phones)
    act(leader, **tap(leader))
    assert len(movers(phones)) == 5
    with room.lock:
        table.stand_in(3, table.bot)
    settle(room)
    again = rooms(room.game)
    again.resume(journal.earlier_classes(room.folder, room.game)[0])
    assert again.tables[0].waiting == table.waiting == [0, 1, 2, 4]
    for voter in movers(phones):
        act(voter, **tap(voter))
    assert [(node.mover, node.by) for node in table.replay().main_line if node.by] == [(3, "timer")]


def test_fitting_a_class_learns_only_from_its_people(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki")
    for _ in range(5):
        finish(phones)
        press(panel, "Start round")
    replays = [tk.Replay.from_text(table.replay().to_text()) for table in room.all_tables]
    moves = [(replay.names[node.mover], node.by) for replay in replays for node in replay.main_line[2:]]
    assert all(by == ("" if name == "Aki" else "bot") for name, by in moves)
    assert len(list(recorded_moves(replays))) == moves.count(("Aki", ""))  # what `tk.fit` learns from


def test_the_panel_changes_the_game_and_keeps_the_students_the_settings_and_the_results(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    finish(phones)
    room.set(SettingsEntry(locked=True, timer=30))
    before = results.results(room)
    scores = [phone.frame().score for phone in phones]
    act(panel, click="game", fields={"game": "embalming", "players": "9"})
    assert panel.frame().notices[0].error
    act(panel, click="game", fields={"game": "embalming", "players": "3"})
    assert "Embalming Girl" in text(phones[0])
    assert [phone.frame().score for phone in phones] == scores
    press(panel, "Start")
    assert room.tables[0].game == tk.game("embalming", players=3)
    assert (room.settings.locked, room.settings.timer) == (True, 30)
    assert results.results(room)[:2] == before
    again = rooms()
    again.resume(journal.earlier_classes(room.folder, KUHN)[0])
    assert results.results(again) == results.results(room)
    assert len(list(results.save(again).glob("*.replay"))) == 2


def test_beliefs_and_hints_are_the_teachers_to_allow(rooms):
    panel, phones = begun(rooms(), "Aki", "Ben")
    (phone,) = movers(phones)
    act(phone, click="beliefs")
    assert not {"beliefs", "hint"} & {tool.click for tool in phone.frame().screen.tools}
    assert phone.frame().screen.beliefs is None
    act(panel, click="set beliefs", value=True)
    act(phone, click="beliefs")
    assert phone.frame().screen.beliefs is not None


class Faulty(Higher):
    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        if (yield t.choose(0, "break", "end"))[0] == "break":
            raise KeyError("a hidden card")
        return t.win([0])


def test_an_error_in_the_rules_stops_one_table_and_its_text_needs_a_click(rooms):
    room = rooms(Faulty())
    panel, phones = begun(room, *"ABCD")
    for phone, move in zip(movers(phones), ("break", "end"), strict=True):
        act(phone, move=move, step=tap(phone)["step"])
    press(panel, "Look")
    assert "KeyError" in text(panel)
    assert "a hidden card" not in "".join(map(page, [panel, *phones]))
    press(panel, "Show the error")
    assert "a hidden card" in text(panel)
    press(panel, "Try again")
    assert len(movers(phones)) == 1


def test_an_error_in_a_bot_stops_only_its_table(rooms):
    room = rooms(bot=lambda view: 1 / 0)
    panel, phones = begun(room, *"ABC")
    finish(phones)
    assert sorted((table.going, bool(table.failure)) for table in room.tables) == [(False, False), (True, True)]
    assert panel.frame().notices[0].error


def test_every_acknowledged_action_outlives_a_kill_and_a_torn_line(rooms):
    room = rooms()
    panel, phones = begun(room, *"ABC")
    finish(phones)
    press(panel, "Start round 2")
    act(movers(phones)[0], **tap(movers(phones)[0]))
    act(panel, click="form source", value="Round 1, table 1")
    ask_typed(panel, "p0 holds K")
    answer(phones[0], 40)
    with room.journal.path.open("ab") as file:
        file.write(b'{"do": "mo')
    before = room.journal.path.read_bytes()
    assert phones[0].token.encode() not in before
    again = rooms()
    again.offers = journal.earlier_classes(room.folder, KUHN)
    back = [Phone(again, phone.token) for phone in phones]
    assert again.offers[0].remark
    assert back[0].frame().page == "awaited"
    press(panel_of(again), "Resume")
    assert list(map(page, back)) == list(map(page, phones))
    assert results.results(again) == results.results(room)
    assert results.answers(again) == results.answers(room)
    answer(back[1], 60)
    assert room.journal.path.read_bytes() == before
    assert not journal.read(again.journal.path, KUHN).remark


def test_a_journal_of_other_rules_is_refused_and_the_room_goes_on(rooms):
    room = rooms(Higher())
    finish(begun(room, "Aki", "Ben")[1])
    with pytest.raises(ValueError, match="not the journal"):
        journal.read(room.journal.path, KUHN)
    other = rooms(Faulty())
    cho = joined(other, "Cho")
    with pytest.raises(ValueError, match="can't be resumed"):
        other.resume(journal.read(room.journal.path, Higher()))
    assert cho.frame().page == "lobby"
    assert not other.rounds


def test_a_full_disk_refuses_a_move_and_the_class_goes_on_once_there_is_room(rooms, monkeypatch):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    (phone,) = movers(phones)
    file = room.journal._file

    class Full:
        seek = file.seek

        def write(self, data):
            file.write(data[:9])
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(room.journal, "_file", Full())
        act(phone, **tap(phone))
        assert phone.frame().error
        assert movers(phones) == [phone]
        assert "No space left" in text(panel)
    finish(phones)
    lines = list(map(json.loads, room.journal.path.read_bytes().splitlines()))
    assert tuple(line["move"] for line in lines if line["do"] == "move") == room.tables[0].state.history
    assert not panel.frame().notices


def test_the_panel_adds_simulated_students_once_and_removes_them(rooms):
    room = rooms()
    joined(room, "Aki")
    panel = panel_of(room)
    for click, students in ("rehearse", 13), ("rehearse", 13), ("dismiss", 1):
        act(panel, click=click)
        assert len(room.roster) == students


def test_the_timer_does_not_run_while_phones_come_back_after_resuming(rooms):
    room = rooms()
    panel, _ = begun(room, "Aki", "Ben")
    act(panel, click="set timer", value="10")
    again = rooms()
    again.resume(journal.earlier_classes(room.folder, KUHN)[0])
    later(again, 100)
    assert again.tables[0].state == room.tables[0].state
    press(panel_of(again), "Go on")
    later(again, 11)
    assert again.tables[0].state != room.tables[0].state

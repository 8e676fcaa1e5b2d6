import csv
import errno
import json
from random import Random

import pytest
from classes import Higher

import tablekit as tk
from tablekit.ui.classroom import drawing as classroom
from tablekit.ui.classroom import journal, polls, results
from tablekit.ui.classroom.phone import Phone, WrongCode
from tablekit.ui.classroom.room import Room, key_of
from tablekit.ui.classroom.teacher_panel import Desk

DOOR = {"link": "http://127.0.0.1:1/", "short": "127.0.0.1:1", "reach": "", "closed": False, "advice": ""}
KUHN = tk.game("kuhn")


@pytest.fixture
def rooms(tmp_path):
    made = []

    def make(game=KUHN, bot=None):
        made.append(Room(game, lambda game: bot or tk.bot("random"), tmp_path, seed=1))
        return made[-1]

    yield make
    for room in made:
        room.close()


def settle(room):
    for table in room.tables:
        table.jobs.wait()
    room.jobs.wait()


def act(screen, **event):
    with screen.room.lock:
        reply = screen.act(event)
    settle(screen.room)
    return reply


def joined(room, name):
    phone = Phone(room)
    phone.token = act(phone, click="join", fields={"name": name, "code": room.settings["code"].lower()}).get("token")
    phone.frame()
    return phone


def begun(room, *names):
    phones, desk = [joined(room, name) for name in names], Desk(room, lambda: DOOR, lambda: None)
    act(desk, click="start 0 anew")
    return desk, phones


def tap(phone):
    screen = phone.frame()["screen"]
    return {"move": screen["prompt"]["moves"][0]["move"], "step": screen["step"]}


def movers(phones):
    return [phone for phone in phones if phone.frame()["screen"]["mood"] == "turn"]


def finish(phones):
    while waited := movers(phones):
        act(waited[-1], **tap(waited[-1]))


def test_a_class_is_dealt_with_its_bots_spread_and_keeps_a_score(rooms):
    room = rooms(tk.game("embalming", players=4))
    desk, phones = begun(room, *"ABCDEF")
    assert [len(table.bots) for table in room.tables] == [1, 1]
    act(desk, click="start 0 anew")
    assert len(room.rounds) == 1
    finish(phones)
    act(desk, click="start 1 same")
    finish(phones)
    first, second = ({frozenset(table.students) for table in tables} for tables in room.rounds)
    rows = results.results(room)
    assert first == second and len(rows) == 16 and all(row["payoff"] is not None for row in rows)
    assert all(one.score == sum(row["payoff"] for row in rows if row["student"] == one.name) for one in room.students)
    assert all(bool(row["bot_moves"]) == (row["kind"] == "bot") for row in rows)


def test_a_double_tap_a_tap_from_the_last_round_and_garbage_do_nothing(rooms):
    desk, phones = begun(room := rooms(), "Aki", "Ben")
    (first,) = movers(phones)
    event = tap(first)
    act(first, **event)
    act(first, **event)
    assert len(room.tables[0].state.history) == 2
    act(desk, click="start 1 anew")
    (first,) = movers(phones)
    step, junk = (
        tap(first)["step"],
        [None, 1.5, [], {}, "", "start 2 anew", "watch x", "answer", "cell 0 0 0", "\ud800"],
    )
    act(first, **event)
    for value in junk:
        for screen in first, Phone(room, value):
            act(screen, move=value, step=step)
            act(screen, click=value, fields=value, step=value)
            act(screen, click="answer", fields={"percent": value}, step=1)
    assert len(room.rounds) == 2 and len(room.tables[0].state.history) == 1 and not room.tables[0].failure


@pytest.mark.parametrize(
    "name", ["", " ", "x" * 25, "AKI", "Ａｋｉ", "A\u200bki", "p1", "Bot A", "a\x1b[2J", "\u202eikA"]
)
def test_a_name_that_could_pass_for_another_is_refused_with_a_reason(rooms, name):
    joined(room := rooms(), "Aki")
    assert joined(room, name).frame()["error"] and len(room.students) == 1


def test_the_code_and_the_lock_keep_people_out(rooms):
    with pytest.raises(WrongCode):
        act(Phone(room := rooms()), click="join", fields={"name": "Aki", "code": "AAAAA"})
    room.set(locked=True)
    assert not joined(room, "Aki").token and not room.students


def test_names_stay_text_on_screens_and_in_files(rooms):
    names = ["<img src=x>", "=1+1", "../../x", 'a "b", c: #d', "お嬢様", "Round 1"]
    desk, phones = begun(room := rooms(), *names)
    finish(phones)
    room.ask(*polls.in_replay("p0 holds K", room.tables[0].replay(), 1, 1))
    act(phones[0], click="answer", fields={"percent": "30"}, step=1)
    pages = [classroom.phone(phone.frame()) for phone in phones]
    for click in "reveal", "show names", "tab join", "tab tables", "watch 1", "watch 2", "tab students", "student 0":
        act(desk, click=click)
        pages.append(classroom.panel(desk.frame()))
    assert not [page for page in pages if "<img" in page]
    folder = results.save(room)
    assert {name for file in folder.glob("round-1-table-?.replay") for name in tk.read(file).names} == set(names)
    rows = list(csv.DictReader((folder / "results.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert "'=1+1" in [row["student"] for row in rows] and sum(float(row["payoff"]) for row in rows) == 0


def test_saving_again_keeps_what_the_teacher_wrote(rooms):
    _, phones = begun(room := rooms(), "Aki", "Ben")
    folder = results.save(room)
    finish(phones)
    (file,) = results.save(room).glob("*.replay")
    file.write_text(f"# mine\n{file.read_text(encoding='utf-8')}", encoding="utf-8")
    results.save(room)
    assert sum("# mine" in one.read_text(encoding="utf-8") for one in folder.glob("*.replay")) == 1


def test_a_seat_is_kept_given_back_renamed_handed_to_a_bot_and_taken_over(rooms):
    desk, (aki, ben) = begun(room := rooms(tk.game("embalming", players=3)), "Aki", "Ben")
    (table,), seat = room.tables, room.tables[0].seat_of(aki.student)
    assert Phone(room, aki.token).frame()["screen"] == aki.frame()["screen"]
    act(desk, click="student 0 release")
    again = joined(room, "aki")
    assert aki.frame()["page"] == "join" and table.seat_of(again.student) == seat
    act(desk, click="student 0 rename", fields={"name": "Akira"})
    act(desk, click="student 0 bot")
    assert table.names[seat] == "Akira" and seat in table.bots and movers([again, ben]) == [ben]
    act(again, click="back")
    assert seat not in table.bots
    late, later = joined(room, "Cho"), joined(room, "Dan")
    for phone in late, later:
        act(phone, click="take over")
    act(later, click="watch 1")
    assert not table.bots and later.frame()["screen"]["table"] == table.frame(None)["table"]
    act(desk, click="student 1 remove")
    assert ben.frame()["page"] == "join" and len(table.spare()) == 1


def test_a_pause_holds_everyone_and_the_timer_makes_one_move(rooms):
    desk, phones = begun(room := rooms(), "Aki", "Ben")
    (table,), (first,) = room.tables, movers(phones)
    event = tap(first)
    act(desk, click="set timer", value="10")
    act(desk, click="pause")
    act(first, **event)
    assert len(table.line) == 2 and not table.asked and not movers(phones)
    act(desk, click="go")
    for passed, steps in (5, 2), (6, 3):
        with room.lock:
            table.asked[0] -= passed
            room.tick()
        settle(room)
        assert len(table.line) == steps
    assert table.bot_moves[0] == 1 and table.waiting == [1] and not table.bots


def test_choices_at_the_same_moment_come_in_any_order_and_outlive_a_kill(rooms):
    _, phones = begun(room := rooms(tk.game("avalon")), *"ABCDE")
    act(leader := movers(phones)[0], **tap(leader))
    assert len(movers(phones)) == 5
    act(last := next(phone for phone in phones if phone.student is room.tables[0].students[4]), **tap(last))
    (again := rooms(room.game)).resume(journal.classes(room.folder, room.game)[0])
    assert again.tables[0].waiting == room.tables[0].waiting == [0, 1, 2, 3]


def test_beliefs_and_hints_are_the_teachers_to_allow(rooms):
    desk, phones = begun(rooms(), "Aki", "Ben")
    (phone,) = movers(phones)
    act(phone, click="beliefs")
    assert [tool["click"] for tool in phone.frame()["screen"]["tools"]] == ["rules"]
    assert phone.frame()["screen"]["beliefs"] is None
    act(desk, click="set beliefs", value=True)
    act(phone, click="beliefs")
    assert phone.frame()["screen"]["beliefs"] is not None


def test_a_question_is_scored_and_tells_no_phone_the_truth_of_its_game(rooms):
    desk, phones = begun(room := rooms(), "Aki", "Ben")
    act(desk, click="ask", fields={"fact": "my opponent holds K"})
    assert not movers(phones)
    for phone, typed in (phones[0], "90"), (phones[0], "20%"), (phones[1], "nan"), (phones[1], "70"):
        act(phone, click="answer", fields={"percent": typed}, step=1)
    act(desk, click="reveal")
    act(phones[0], click="answer", fields={"percent": "0"}, step=1)
    table = room.tables[0]
    for phone, record, answer in zip(phones, results.answers(room), (0.2, 0.7), strict=True):
        seat = table.seat_of(phone.student)
        mine, real = (table.state.cards(f"hand:p{one}") == ("k",) for one in (seat, 1 - seat))
        assert (record["answer"], record["belief"], record["truth"]) == (answer, 0 if mine else 0.5, real)
        assert record["brier"] == pytest.approx((answer - real) ** 2)
        assert len(phone.frame()["poll"]["told"]) == 1
    assert "Aki" not in classroom.panel(desk.frame())
    act(desk, click="go")
    assert movers(phones)


def test_a_download_is_the_seats_own_record(rooms):
    _, phones = begun(room := rooms(), "Aki", "Ben")
    assert act(phones[0], click="download") == {}
    finish(phones)
    replay = tk.Replay.from_text(act(phones[0], click="download")["text"])
    assert replay.chair == room.tables[0].seat_of(phones[0].student) and replay.main_line[-1].turn is None


def screens(rooms, state, seat):
    """What a phone and the projector show after each step."""
    game, seats = state.game, list(state.game.seats)
    lines = [journal.heading(game), {"do": "set", "code": "BCDFG"}]
    lines += [{"do": "join", "name": f"S{one}", "key": key_of(str(one)), "simulated": False} for one in seats]
    lines.append({"do": "round", "seats": [seats], "seeds": [0], "until": 0})
    shown = []
    for at, move in enumerate(state.history):
        mover = game.reach(state.history[:at]).turn
        lines.append({"do": "move", "at": [1, 1], "seat": mover, "move": move, "bot": False})
        (room := rooms(game)).resume(journal.Earlier(room.folder, lines, ""))
        room.tables[0].limit, desk = None, Desk(room, lambda: DOOR, lambda: None)
        shown += [classroom.phone(Phone(room, str(seat)).frame()), classroom.panel(desk.frame())]
        desk.act({"click": "watch 1"})
        shown.append(classroom.panel(desk.frame()))
    return shown


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon"])
def test_twin_deals_look_alike_on_a_phone_and_on_the_projector(rooms, name):
    state, rng = tk.game(name).start(), Random(1)
    while len(state.history) < 12:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    twin = next(world for world in tk.belief(state.view(1), samples=200).worlds(5) if world != state)
    assert screens(rooms, state, 1) == screens(rooms, twin, 1)
    assert screens(rooms, state, 0) != screens(rooms, twin, 0)


class Faulty(Higher):
    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        if (yield t.choose(0, "break", "end"))[0] == "break":
            raise KeyError("a hidden card")
        return t.win([0])


def test_an_error_in_the_rules_stops_one_table_and_its_text_needs_a_click(rooms):
    desk, phones = begun(room := rooms(Faulty()), *"ABCD")
    for phone, move in zip(movers(phones), ("break", "end"), strict=True):
        act(phone, move=move, step=tap(phone)["step"])
    (broken,) = [table for table in room.tables if table.going]
    act(desk, click=f"watch {broken.number}")
    pages = [classroom.panel(desk.frame()), *(classroom.phone(phone.frame()) for phone in phones)]
    assert "KeyError" in pages[0]
    assert "a hidden card" not in "".join(pages)
    act(desk, click="show cards")
    assert "a hidden card" in classroom.panel(desk.frame())
    act(desk, click="retry")
    assert len(movers(phones)) == 1


def test_an_error_in_a_bot_stops_only_its_table(rooms):
    desk, phones = begun(room := rooms(bot=lambda view: 1 / 0), *"ABC")
    finish(phones)
    assert sorted((table.going, bool(table.failure)) for table in room.tables) == [(False, False), (True, True)]
    assert desk.frame()["notices"][0]["error"]


def test_every_acknowledged_action_outlives_a_kill_and_a_torn_line(rooms):
    desk, phones = begun(room := rooms(), *"ABC")
    finish(phones)
    act(desk, click="start 1 anew")
    act(phone := movers(phones)[0], **tap(phone))
    act(desk, click="ask", fields={"fact": "p0 holds K", "source": "Round 1, table 1", "step": "1", "seat": "1"})
    act(phones[0], click="answer", fields={"percent": "40"}, step=1)
    with room.journal.path.open("ab") as file:
        file.write(b'{"do": "mo')
    before, again = room.journal.path.read_bytes(), rooms()
    again.offers = journal.classes(room.folder, KUHN)
    back = [Phone(again, phone.token) for phone in phones]
    assert again.offers[0].remark and back[0].frame()["page"] == "awaited" and phones[0].token.encode() not in before
    act(Desk(again, lambda: DOOR, lambda: None), click="resume 0")
    assert [classroom.phone(one.frame()) for one in back] == [classroom.phone(one.frame()) for one in phones]
    assert (results.results(again), results.answers(again)) == (results.results(room), results.answers(room))
    act(back[1], click="answer", fields={"percent": "60"}, step=1)
    assert room.journal.path.read_bytes() == before and not journal.read(again.journal.path, KUHN).remark


def test_a_journal_of_other_rules_is_refused_and_the_room_goes_on(rooms):
    _, phones = begun(room := rooms(Higher()), "Aki", "Ben")
    finish(phones)
    with pytest.raises(ValueError, match="not the journal"):
        journal.read(room.journal.path, KUHN)
    cho = joined(other := rooms(Faulty()), "Cho")
    with pytest.raises(ValueError, match="fit these rules"):
        other.resume(journal.read(room.journal.path, Higher()))
    assert cho.frame()["page"] == "lobby" and not other.rounds


def test_a_full_disk_refuses_a_move_and_the_class_goes_on_once_there_is_room(rooms, monkeypatch):
    desk, phones = begun(room := rooms(), "Aki", "Ben")
    (phone,), file = movers(phones), room.journal._file

    class Full:
        seek = file.seek

        def write(self, data):
            file.write(data[:9])
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(room.journal, "_file", Full())
        act(phone, **tap(phone))
        assert phone.frame()["error"] and movers(phones) == [phone]
        assert "No space left" in desk.frame()["notices"][0]["text"]
    finish(phones)
    lines = list(map(json.loads, room.journal.path.read_bytes().splitlines()))
    assert tuple(line["move"] for line in lines if line["do"] == "move") == room.tables[0].state.history
    assert not desk.frame()["notices"]


def test_the_panel_adds_simulated_students_once_and_removes_them(rooms):
    joined(room := rooms(), "Aki")
    desk = Desk(room, lambda: DOOR, lambda: None)
    for click, students in ("rehearse", 13), ("rehearse", 13), ("dismiss", 1):
        act(desk, click=click)
        assert len(room.students) == students

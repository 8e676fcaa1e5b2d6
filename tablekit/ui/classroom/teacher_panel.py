"""The teacher's panel. It is safe to project: whatever could tell of hidden cards needs a click of its own."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tablekit.core.errors import describe
from tablekit.core.seating import listing
from tablekit.display.frames import Message, button, message
from tablekit.display.tabletop import table_of
from tablekit.display.words import number
from tablekit.ui.classroom import polls, results
from tablekit.ui.classroom.journal import NotRecorded
from tablekit.ui.classroom.phone import Data
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.tables import ClassTable, Student
from tablekit.ui.live import Stale
from tablekit.ui.screens import Event

REHEARSAL = 12


class Desk:
    """`door()` says how the room is reached, and `open_door()` opens it to the network. Hold the room's lock."""

    def __init__(self, room: Room, door: Callable[[], Data], open_door: Callable[[], object]) -> None:
        self.room, self._door, self._open_door = room, door, open_door
        self.tab = "ask" if room.poll else "tables" if room.rounds else "join"
        self.said: Message | None = None
        self._watched: ClassTable | None = None
        self._opened: object = None
        """The table whose cards, or the question whose names, the teacher has chosen to show."""
        self._chosen: Student | None = None
        self._seen = len(room.rounds), room.poll

    def frame(self) -> Data:
        room = self.room
        self._follow()
        going = [table for table in room.tables if table.going]
        pages = {"join": self._join, "tables": self._tables, "students": self._students, "ask": self._ask}
        return {
            "title": room.game.title,
            "tab": self.tab,
            "door": self._door(),
            "settings": dict(room.settings),
            "students": len(room.students),
            "round": len(room.rounds),
            "going": len(going),
            "held": bool(room.settings["paused"] or room.poll or any(table.held for table in going)),
            "notices": self._notices(),
            **pages[self.tab](),
        }

    def act(self, event: Event) -> Data:
        self.said = None
        self._follow()
        try:
            self._act(event)
        except (Stale, NotRecorded):
            pass
        except Exception as error:
            self.said = message(describe(error), error=True)
        return {}

    def _follow(self) -> None:
        """Turn to a new round or question, whoever began it."""
        if self._seen != (now := (len(self.room.rounds), self.room.poll)):
            self._seen, self.tab, self._watched = now, "ask" if self.room.poll else "tables", None

    def _notices(self) -> list[Message]:
        room, notices = self.room, [self.said] if self.said else []
        if room.journal.trouble:
            notices.append(message(room.journal.trouble, error=True))
        for at, offer in enumerate(room.offers[:3]):
            text = f"A class was cut short ({offer.path.stem}; students: {offer.students}). {offer.remark}"
            keys = button(f"resume {at}", "Resume that class", "main"), button(f"let-go {at}", "Let it go")
            notices.append(message(text, *keys))
        if room.remark:
            notices.append(message(room.remark, button("forget", "OK")))
        if stopped := [str(table.number) for table in room.tables if table.failure and not room.journal.trouble]:
            text = f"Stopped on an error: table {listing(stopped)}."
            notices.append(message(text, button(f"watch {stopped[0]}", "Look"), error=True))
        return notices

    def _join(self) -> Data:
        students = self.room.students
        return {"names": [one.name for one in students], "rehearsing": any(one.simulated for one in students)}

    def _tables(self) -> Data:
        rows = [
            {"number": table.number, "names": _players(table), "steps": len(table.line) - 1, "status": _status(table)}
            | {"mood": "error" if table.failure else "wait" if table.going else "over"}
            for table in self.room.tables
        ]
        if not (table := self._watched):
            return {"tables": rows, "watched": None}
        shown = {"title": table.title, "open": self._opened is table, "status": _status(table), "screen": None}
        shown["failure"] = table.failure and (
            describe(table.failure) if shown["open"] else type(table.failure).__name__
        )
        try:
            frame = shown["screen"] = table.frame(None)
            frame["prompt"]["text"] = _status(table) if table.going else frame["prompt"]["text"]
            frame["table"] = table_of(table.state, table.names) if shown["open"] else frame["table"]
        except Exception as error:
            table.fail(error)
        return {"tables": rows, "watched": shown}

    def _students(self) -> Data:
        room = self.room

        def row(student: Student) -> Data:
            table = room.table_of(student)
            score = "" if student.score is None else number(student.score)
            place = table and table.number
            return {
                "number": student.number,
                "name": student.name,
                "score": score,
                "table": place,
                "state": _state(student),
            }

        ranked = sorted(room.students, key=lambda student: (-(student.score or 0), student.name.casefold()))
        chosen = self._chosen if self._chosen in ranked else None
        return {"rows": list(map(row, ranked)), "chosen": chosen and row(chosen) | {"absent": chosen.absent}}

    def _ask(self) -> Data:
        room, poll = self.room, self.room.poll
        if not poll:
            over = [table.title for table in room.all_tables if not table.going]
            return {"poll": None, "sources": over, "seats": room.game.players, "examples": polls.examples(room.game)}
        asked = sum(poll.case(student) is not None for student in room.students)
        names = self._opened is poll
        shown = {**poll.line, "asked": asked, "answered": len(poll.answers), "working": room.jobs.busy, "named": names}
        return {"poll": shown | {"reveal": poll.summary(names) if poll.revealed else None}}

    def _act(self, event: Event) -> None:
        room, fields, value = self.room, event.get("fields", {}), event.get("value")
        match str(event.get("click")).split():
            case ["tab", "join" | "tables" | "students" | "ask" as tab]:
                self.tab, self._watched, self._opened = tab, None, None
            case ["start", after, how] if after == str(len(room.rounds)):
                room.start(reshuffle=how == "anew")
            case ["pause"]:
                room.set(paused=True)
            case ["go"]:
                room.go_on()
            case ["set", "beliefs" | "hints" | "locked" as name]:
                room.set(**{name: bool(value)})
            case ["set", "timer"]:
                room.set(timer=int(str(value)))
            case ["rehearse"] if not any(student.simulated for student in room.students):
                room.simulate(REHEARSAL)
            case ["dismiss"]:
                for simulated in (student for student in room.students if student.simulated):
                    room.change(simulated, removed=True)
            case ["network"]:
                self._open_door()
            case ["resume", at] if room.offers:
                room.resume(room.offers[int(at)])
            case ["let-go", at] if room.offers:
                room.offers.pop(int(at)).let_go()
                room.changed(room)
            case ["open", "cards"]:
                room.open_cards()
            case ["forget"]:
                room.remark = ""
                room.changed(room)
            case ["save"]:
                saved = f"The replays, results.csv and answers.csv are in {results.save(room)}"
                self.said = message(f"{saved}\nTo step through a game, run tk.watch(path) with its replay's path.")
            case ["watch", at]:
                self.tab, self._watched, self._opened = "tables", room.tables[int(at) - 1], None
            case ["show", "cards" | "names" | "nothing" as what]:
                self._opened = {"cards": self._watched, "names": room.poll}.get(what)
            case ["retry"] if self._watched:
                self._watched.play_on()
            case ["ask"] if not room.poll:
                self._put(fields)
            case ["reveal"]:
                room.reveal()
            case ["student", who, *what]:
                self._chosen = student = next((one for one in room.students if str(one.number) == who), None)
                if student and what:
                    self._manage(student, what[0], fields)

    def _manage(self, student: Student, what: str, fields: Mapping[str, Any]) -> None:
        changes: dict[str, Data] = {"bot": {"absent": True}, "back": {"absent": False}, "release": {"key": ""}}
        changes |= {"rename": {"name": str(fields.get("name"))}, "remove": {"removed": True}}
        self.room.change(student, **changes[what])
        if what == "release":
            self.said = message(f"The old phone is signed out. Have {student.name} join again now, by that name.")

    def _put(self, fields: Mapping[str, Any]) -> None:
        room, fact = self.room, str(fields.get("fact", ""))
        table = next((t for t in room.all_tables if t.title == fields.get("source") and not t.going), None)
        if not table:
            return room.ask(*polls.in_own_games(fact, room.tables))
        replay, step, seat = table.replay(), int(fields.get("step") or 1), fields.get("seat")
        return room.ask(*polls.in_replay(fact, replay, step, int(seat) if seat else polls.usual_seat(replay, step)))


def _state(student: Student) -> str:
    if student.simulated:
        return "simulated"
    return "bot plays" if student.absent else "to be claimed" if not student.key else "" if student.phones else "away"


def _players(table: ClassTable) -> list[str]:
    seats = zip(table.names, table.students, strict=True)
    return [f"{name} (bot plays)" if student and student.absent else name for name, student in seats]


def _status(table: ClassTable) -> str:
    if table.failure:
        return "Stopped on an error"
    if not table.going:
        return f"Over. Won by {listing([table.names[seat] for seat in table.state.winners]) or 'nobody'}"
    if table.held:
        return "Paused"
    waited = [student for seat in table.waiting if (student := table.students[seat])]
    names = [f"{one.name} (away)" if not (one.phones or one.simulated) else one.name for one in waited]
    return f"Waiting for {listing(names)}" if names else "Playing"

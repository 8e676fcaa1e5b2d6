"""One student's browser: the join form, the wait, the seat's own screen, and the teacher's question."""

from __future__ import annotations

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from markupsafe import Markup

from tablekit.core.errors import IllegalMove
from tablekit.core.protocol import Game
from tablekit.display import painter
from tablekit.display.events import Click, MoveMade, ScreenEvent, Stale
from tablekit.display.frames import Frame, Prompt, Tabletop, button, message
from tablekit.display.templating import macro
from tablekit.display.words import number
from tablekit.ui.classroom.journal import NotRecorded
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.roster import LONGEST_NAME, Student, key_of
from tablekit.ui.classroom.screens import PHONE
from tablekit.ui.classroom.screens.take_home import FILE_NAME, annotate_log, take_home
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.jobs import Job
from tablekit.ui.screens import Screen, rules_of

STEPS_IN_A_ROUND = 1_000_000
"""A phone's step is its seat's, plus this for each round, so that a tap from an earlier round is stale."""
STOPPED = "This table has stopped on an error. The teacher can see it."


class WrongCode(ValueError):
    """Someone tried to join with a code that is not the room's."""


class PhoneQuestion(NamedTuple):
    """The teacher's question. One about a replay has its table and its steps so far."""

    number: int
    where: str
    words: str
    percent: int
    taking_answers: bool
    feedback: Sequence[str]
    scene: Tabletop | None
    log: Sequence[str]


@dataclass
class PhoneFrame:
    """All that a phone shows. It holds only what the student's seat may see."""

    page: Literal["join", "awaited", "removed", "lobby", "table", "stopped"]
    title: str
    error: str
    name: str = ""
    score: str = ""
    place: str = ""
    question: PhoneQuestion | None = None
    screen: Frame | None = None
    deadline: float | None = None
    """When a bot will move for the student, by `time.monotonic`."""
    tables: list[int] = field(default_factory=list)
    """For a latecomer, the tables to watch."""
    spare_seat: bool = False
    rules: str = ""
    may_leave: bool = False
    take_home: Literal["", "offered", "preparing"] = ""
    longest_name: int = LONGEST_NAME


class Phone:
    """The screen of the browser that holds `token`. Hold the room's lock for every call."""

    def __init__(self, room: Room, token: object = None) -> None:
        self.room = room
        self.key = key_of(token)
        self.student: Student | None = None
        self.outbox: list[dict[str, str]] = []
        """What the browser is yet to be given to keep: a new token, or a file."""
        self.deadline: float | None = None
        self._error = ""
        self._watched = 0
        self._screen: Screen | None = None
        self._preparing = False

    @property
    def table(self) -> ClassTable | None:
        """The student's own table, or else the one that they watch."""
        if not self.student:
            return None
        tables = self.room.tables
        watched = tables[self._watched - 1] if 0 < self._watched <= len(tables) else None
        return self.room.table_of(self.student) or watched

    def follows(self, changes: Collection[object]) -> bool:
        """May any of these alter its frame?"""
        if self.room in changes or self in changes:
            return True
        table = self.table
        return self.student is not None and (self.student in changes or (table is not None and table in changes))

    def html(self) -> str:
        frame = self.frame()
        self.deadline = frame.deadline
        return macro(f"{PHONE}.html", "phone")(frame, painter)

    def frame(self) -> PhoneFrame:
        room = self.room
        student = self._find_student()
        frame = PhoneFrame("join", room.game.title, self._error)
        if not student:
            if removed := room.roster.holder(self.key):
                frame.page = "removed"
                frame.take_home = self._take_home_state(removed)
            elif any(offer.knows(self.key) for offer in room.offers):
                frame.page = "awaited"
            return frame
        score = room.score(student)
        frame.name = student.name
        frame.score = "" if score is None else number(score)
        frame.question = self._question(student)
        frame.take_home = self._take_home_state(student)
        if table := self.table:
            self._fill_table(frame, student, table)
        else:
            frame.page = "lobby"
            frame.tables = [table.number for table in room.tables]
            frame.spare_seat = any(table.spare() for table in room.tables)
            frame.rules = _rules(room.game)
            frame.may_leave = self._may_leave(student)
        return frame

    def act(self, event: ScreenEvent) -> None:
        """Do what was tapped. An error is shown in the next frame, and only `WrongCode` is raised as well."""
        self._error = ""
        try:
            if student := self._find_student():
                self._act_as(student, event)
            else:
                self._act_outside(event)
        except Stale:
            pass
        except NotRecorded:
            self._error = "The teacher's computer could not record that, so it doesn't count. Tell the teacher."
        except ValueError as error:
            self._error = str(error)
            if isinstance(error, WrongCode):
                raise

    def close(self) -> None:
        self._become(None)

    # Frames

    def _find_student(self) -> Student | None:
        holder = self.room.roster.holder(self.key)
        self._become(holder if holder and not holder.removed else None)
        return self.student

    def _become(self, student: Student | None) -> None:
        if student is self.student:
            return
        if self.student:
            self.student.phones -= 1
        if student:
            student.phones += 1
        self.student = student
        if self._screen:
            self._screen.close()
        self._screen = None
        self.room.changed(None)

    def _screen_at(self, table: ClassTable) -> Screen:
        seat = table.seat_of(self.student)
        if self._screen and (self._screen.live is not table or self._screen.seat != seat):
            self._screen.close()
            self._screen = None
        screen = self._screen = self._screen or Screen(table, seat, on_change=lambda: self.room.changed(self))
        # Beliefs would answer the teacher's question.
        screen.beliefs = self.room.settings.beliefs and not self.room.poll
        screen.hints = self.room.settings.hints and not self.room.poll
        return screen

    def _fill_table(self, frame: PhoneFrame, student: Student, table: ClassTable) -> None:
        frame.place = table.title
        try:
            frame.screen = self._table_screen(student, table)
        except Exception as error:
            table.fail(error)
            frame.page = "stopped"
            return
        frame.page = "table"
        seat = table.seat_of(student)
        if self.room.settings.timer and seat is not None and seat in table.clocks:
            frame.deadline = table.clocks[seat] + self.room.settings.timer

    def _table_screen(self, student: Student, table: ClassTable) -> Frame:
        seat = table.seat_of(student)
        frame = self._screen_at(table).frame(open_cards=table.opened)
        frame.step += table.round * STEPS_IN_A_ROUND
        frame.log = annotate_log(frame.log, table)
        if table.going and (table.held or table.failure):
            frame.mood = "wait"
            frame.prompt = Prompt(STOPPED if table.failure else "Paused by the teacher.")
        if seat is None:
            frame.actions = [button("watch 0", "Stop watching")]
            return frame
        if not table.going:
            frame.footnote = "Keep this page open for the next round."
            frame.actions = [button("download", "Download my games")]
        if student.absent:
            frame.notices.append(message("A bot is playing for you.", button("back", "I'm back", "main")))
        elif table.ran_out_of_time(seat):
            frame.notices.append(message("Your time ran out, so a bot made your last move."))
        return frame

    def _question(self, student: Student) -> PhoneQuestion | None:
        poll = self.room.poll
        case = poll.case(student) if poll else None
        if not poll or not case:
            return None
        return PhoneQuestion(
            number=poll.number,
            where="in your game now" if poll.own_games else poll.entry.where,
            words=poll.entry.words[case],
            percent=round(100 * poll.answers.get(student, 0.5)),
            taking_answers=not poll.revealed,
            feedback=poll.feedback(student),
            scene=poll.scene,
            log=poll.entry.log,
        )

    def _take_home_state(self, student: Student) -> Literal["", "offered", "preparing"]:
        if self._preparing:
            return "preparing"
        answered = any(student in poll.answers for poll in self.room.polls)
        return "offered" if answered or self.room.tables_of(student) else ""

    def _may_leave(self, student: Student) -> bool:
        """One who has played has a score to lose, and a locked room would not let anyone back in."""
        return not self.room.tables_of(student) and not self.room.settings.locked

    # Taps

    def _act_outside(self, event: ScreenEvent) -> None:
        room = self.room
        match event:
            case Click("join", fields={"name": name, "code": code}):
                if not secrets.compare_digest(key_of("".join(code.split()).upper()), key_of(room.settings.code)):
                    raise WrongCode("That is not the room code. It is on the teacher's screen.")
                token = secrets.token_urlsafe(24)
                room.join(name, key_of(token))
                self._hold(token)
            case Click("leave"):
                self._hold("")
            case Click("download") if removed := room.roster.holder(self.key):
                self._prepare_take_home(removed)

    def _act_as(self, student: Student, event: ScreenEvent) -> None:
        room = self.room
        table = self.table
        match event:
            case Click("answer", step=poll, fields={"percent": typed}):
                room.answer(student, poll, _chance(typed))
            case Click("rename", fields={"name": name}) if self._may_leave(student):
                room.change(student, name=name)
            case Click("leave") if self._may_leave(student):
                if student.phones == 1:  # With the seat open in another tab, the student is still there.
                    room.change(student, removed=True, key="")
                self._hold("")
            case Click("sit"):
                room.take_over(student)
            case Click("back") if student.absent:
                room.change(student, absent=False)
            case Click("watch", which):
                self._watched = next((other.number for other in room.tables if which == str(other.number)), 0)
            case Click("download"):
                self._prepare_take_home(student)
            case Click() if table:
                self._screen_at(table).act(event)
            case MoveMade(move, int(step)) if table and not (table.held or table.failure):
                self._move(table, move, step - table.round * STEPS_IN_A_ROUND)

    def _hold(self, token: str) -> None:
        self.key = key_of(token)
        self.outbox.append({"token": token})

    def _move(self, table: ClassTable, move: str, step: int) -> None:
        """Only a move that the phone was offered reaches the rules, so any error of theirs is the table's."""
        seat = table.seat_of(self.student)
        if seat is None or seat not in table.waiting or step != table.step(seat):
            raise Stale("that move is no longer asked for")
        try:
            view = table.view(seat)
            offered = view is not None and move in view.moves()
            if offered:
                table.move_in_person(seat, move, step)
        except NotRecorded:
            raise
        except Exception as error:
            table.fail(error)
            return
        if not offered:
            raise IllegalMove("That move can't be made now.")

    def _prepare_take_home(self, student: Student) -> None:
        if not self._preparing:
            self._preparing = True
            self.room.queue(
                Job(self, "Preparing a page", take_home(self.room, student), self._hand_over, self._hand_over)
            )

    def _hand_over(self, page: str | Exception) -> None:
        self._preparing = False
        if isinstance(page, Exception):
            self._error = f"Your page could not be made ({type(page).__name__}). Tell the teacher."
        else:
            self.outbox.append({"file": FILE_NAME, "text": page})
        self.room.changed(self)


@lru_cache(4)
def _rules(game: Game) -> Markup:
    """Every phone in the lobby gets the same."""
    return painter.rules(rules_of(game))


def _chance(typed: str) -> float:
    try:
        return round(float(typed.strip(" %")) / 100, 4)
    except ValueError:
        raise ValueError("Give a chance from 0 to 100%.") from None

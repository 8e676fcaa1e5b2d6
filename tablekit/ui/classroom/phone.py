"""One student's browser: the join form, the wait, the seat's own screen, and the teacher's question."""

from __future__ import annotations

import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove
from tablekit.display.frames import Frame, button, message
from tablekit.display.grids import percent
from tablekit.display.tabletop import table_of
from tablekit.display.words import number
from tablekit.knowledge.estimates import Estimate
from tablekit.ui.classroom.journal import NotRecorded
from tablekit.ui.classroom.room import LONGEST_NAME, Room, key_of
from tablekit.ui.classroom.tables import ClassTable, Student
from tablekit.ui.live import Stale, saying
from tablekit.ui.screens import Event, Screen, rules_of

Data = dict[str, Any]
ROUND = 1_000_000
"""A phone's step is its seat's, plus this for each round, so that a tap from an earlier round is stale."""


class WrongCode(ValueError):
    pass


class Phone:
    """Its frames hold only what its seat sees. Hold the room's lock for every call."""

    def __init__(self, room: Room, token: object = None) -> None:
        self.room, self.key, self.error = room, key_of(token), ""
        self.student: Student | None = None
        self.watched = 0
        self._screen: Screen | None = None

    @property
    def table(self) -> ClassTable | None:
        tables = self.room.tables if self.student else []
        return self.room.table_of(self.student) or (
            tables[self.watched - 1] if 0 < self.watched <= len(tables) else None
        )

    def follows(self, changes: Collection[object]) -> bool:
        """May any of these alter its frame?"""
        return any(what in changes for what in (self, self.room, self.student, self.table) if what)

    def frame(self) -> Data:
        room = self.room
        self._become(room.holder(self.key))
        frame: Data = {"title": room.game.title, "error": self.error, "longest": LONGEST_NAME, "seconds": None}
        if not (student := self.student):
            lines = (line for offer in room.offers for line in offer.lines)
            awaited = any(self.key == line.get("fields", line).get("key") for line in lines)
            return frame | {"page": "awaited" if awaited else "join"}
        table, score = self.table, student.score
        frame |= {"name": student.name, "score": "" if score is None else number(score)}
        frame |= {"poll": self._poll(student), "place": table.title if table else ""}
        if not table:
            tables = [button(f"watch {one.number}", f"Table {one.number}") for one in room.tables]
            spare = any(one.spare() for one in room.tables)
            return frame | {"page": "lobby", "tables": tables, "spare": spare, "rules": rules_of(room.game)}
        try:
            frame |= {"page": "table", "screen": self._play(student, table)}
        except Exception as error:
            table.fail(error)
            return frame | {"page": "stopped"}
        if (seat := table.seat_of(student)) in table.asked and room.settings["timer"]:
            frame["seconds"] = max(0, round(table.asked[seat] + room.settings["timer"] - time.monotonic()))
        return frame

    def act(self, event: Event) -> Data:
        """Returns what the browser is to keep: a new token, or a file."""
        self._become(self.room.holder(self.key))
        self.error = ""
        try:
            return self._act(event) or {}
        except Stale:
            pass
        except NotRecorded:
            self.error = "The teacher's computer could not record that, so it doesn't count. Tell the teacher."
        except ValueError as error:
            self.error = str(error)
            if isinstance(error, WrongCode):
                raise
        return {}

    def close(self) -> None:
        self._become(None)

    def _become(self, student: Student | None) -> None:
        if student is self.student:
            return
        for one, change in (self.student, -1), (student, 1):
            if one:
                one.phones += change
        self.student = student
        self._look(None)
        self.room.changed(None)

    def _look(self, table: ClassTable | None) -> Screen | None:
        screen, seat = self._screen, table.seat_of(self.student) if table else None
        if screen and (screen.live is not table or screen.seat != seat):
            screen.close()
            screen = None
        if table:
            screen = screen or Screen(table, seat, on_change=lambda: self.room.changed(self))
            # Beliefs would answer the teacher's question.
            screen.beliefs, screen.hints = (
                self.room.settings[name] and not self.room.poll for name in ("beliefs", "hints")
            )
        self._screen = screen
        return screen

    def _play(self, student: Student, table: ClassTable) -> Frame:
        screen = self._look(table)
        assert screen
        frame = screen.frame()
        frame["step"] += table.round * ROUND
        if table.going and (table.held or table.failure):
            why = (
                "This table has stopped on an error. The teacher can see it."
                if table.failure
                else "Paused by the teacher."
            )
            frame["mood"], frame["prompt"] = "wait", saying(why)
        if table.opened:
            frame["table"] = table_of(table.state, table.names, near=screen.seat)
        if screen.seat is None:
            frame["actions"] = [button("watch 0", "Stop watching")]
        elif not table.going:
            outcome = "You won." if screen.seat in table.state.winners else "You didn't win."
            frame["prompt"] = saying(f"{outcome} {frame['prompt']['text']}")
            frame["footnote"] = "Keep this page open for the next round."
            frame["actions"] = [button("download", "Download my game")]
        elif student.absent:
            frame["notices"].append(message("A bot is playing for you.", button("back", "I'm back", "main")))
        return frame

    def _poll(self, student: Student) -> Data | None:
        if not (poll := self.room.poll) or not (case := poll.case(student)):
            return None
        asked = {key: poll.line[key] for key in ("where", "table", "log")}
        asked |= {"number": poll.number, "words": poll.words[case], "answer": poll.answers.get(student), "told": None}
        if poll.revealed:
            solution, told = poll.solutions.get(case, {}), []
            if (p := solution.get("belief")) is not None:
                chance = percent(Estimate(p)) if solution["exact"] else f"about {p:.0%}"
                told.append(f"From what this seat has seen, the chance is {chance}, if {solution['model']}.")
            # The truth of a game that is still going is no part of the seat's view.
            if poll.truth_told and (real := solution.get("truth")) is not None:
                told.append(f"It was {'true' if real else 'false'}.")
                if student in poll.answers:
                    told.append(f"Your Brier score is {poll.record(student)['brier']:.2f} (0 is best).")
            asked["told"] = told
        return asked

    def _act(self, event: Event) -> Data | None:
        room, student, table = self.room, self.student, self.table
        match event, student:
            case {"click": "join", "fields": {"name": str(name), "code": str(code)}}, None:
                if not secrets.compare_digest(key_of("".join(code.split()).upper()), key_of(room.settings["code"])):
                    raise WrongCode("That is not the room code. It is on the teacher's screen.")
                room.join(name, key_of(token := secrets.token_urlsafe(24)))
                self.key = key_of(token)
                return {"token": token}
            case _, None:
                pass
            case {"click": "answer", "fields": {"percent": str(typed)}, "step": int(poll)}, Student():
                room.answer(student, poll, _chance(typed))
            case {"click": "take over"}, Student():
                room.take_over(student)
            case {"click": "back"}, Student(absent=True):
                room.change(student, absent=False)
            case {"click": str(click)}, _ if click.startswith("watch "):
                self.watched = next((one.number for one in room.tables if click == f"watch {one.number}"), 0)
            case {"click": "download"}, _ if table and not table.going and (seat := table.seat_of(student)) is not None:
                if not (table.opened or isinstance(table.game, CardGame)):
                    raise ValueError("This game's record shows every move, so the teacher must open it first.")
                replay = table.replay() if table.opened else table.replay().seen_by(seat)[0]
                return {"file": f"round-{table.round}-table-{table.number}-p{seat}.replay", "text": replay.to_text()}
            case {"click": str(click)}, _ if screen := self._look(table):
                screen.act({"click": click})
            case {"move": str(move), "step": int(step)}, _ if table and not (table.held or table.failure):
                self._move(table, move, step - table.round * ROUND)
        return None

    def _move(self, table: ClassTable, move: str, step: int) -> None:
        """Only a move that the phone was offered reaches the rules, so any error of theirs is the table's."""
        seat = table.seat_of(self.student)
        if seat is None or seat not in table.waiting or step != table.step(seat):
            raise Stale("that move is no longer asked for")
        try:
            if (view := table.view(seat)) and move in view.moves():
                return table.move_in_person(seat, move, step)
        except NotRecorded:
            raise
        except Exception as error:
            return table.fail(error)
        raise IllegalMove("That move can't be made now.")


def _chance(typed: str) -> float:
    with suppress(ValueError):
        return round(float(typed.strip(" %")) / 100, 4)
    raise ValueError("Give a chance from 0 to 100%.")

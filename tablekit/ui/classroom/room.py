"""A live class: who is here, the rounds and their tables, and the teacher's questions.

Each change is a line that goes into the journal and is then applied, so resuming is applying the lines again.
Hold `lock` for every call.
"""

from __future__ import annotations

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import count, islice
from math import ceil
from pathlib import Path
from random import Random
from threading import RLock
from typing import Any

from tablekit._util.arguments import whole
from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, Policy
from tablekit.language.vocabulary import fold
from tablekit.ui.classroom import journal
from tablekit.ui.classroom.journal import Earlier, Journal, Line, NotRecorded
from tablekit.ui.classroom.polls import Case, Poll
from tablekit.ui.classroom.tables import ClassTable, Student, letters
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.live import Stale

MOST_STUDENTS, LONGEST_NAME, LONGEST_TIMER = 500, 24, 3600
CODE_LETTERS, CODE_LENGTH = "BCDFGHJKMNPQRSTVWXZ", 5
"""With no vowels, a code spells no word."""


def key_of(token: object) -> str:
    """The journal holds only this, so reading it gives nobody a seat."""
    return sha256(ascii(token if isinstance(token, str) else None).encode()).hexdigest()


class Room:
    """`on_change(what)` names a student, a table or the whole room whose screens may have changed."""

    def __init__(self, game: Game, bot_for: Callable[[Game], Policy], folder: Path, seed: int | None = None) -> None:
        self.game, self.bot_for, self.folder = game, bot_for, folder
        self.seed = secrets.randbits(128) if seed is None else seed
        self.lock, self.version = RLock(), 0
        self.on_change: Callable[[object], object] = lambda what: None
        self.jobs = Jobs(self.lock)
        self.hosted = [game]
        """The games that the teacher has given, the latest first. A journal can name these and the included ones."""
        self.offers: list[Earlier] = []
        """Classes that were cut short, until the teacher resumes them or lets them go."""
        self.saved: dict[Path, bytes] = {}
        self.resumed: Path | None = None
        self.remark = ""
        self.rounds: list[list[ClassTable]] = []
        self.tables: list[ClassTable] = []
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self._load([journal.heading(game), {"do": "set", "code": code}])

    @property
    def students(self) -> list[Student]:
        return [student for student in self._everyone if not student.removed]

    @property
    def all_tables(self) -> list[ClassTable]:
        """Those of every round."""
        return [table for tables in self.rounds for table in tables]

    @property
    def poll(self) -> Poll | None:
        """The question that the class is on. The games wait for it."""
        return self.polls[-1] if self.polls and not self.polls[-1].closed else None

    def holder(self, key: str) -> Student | None:
        return self._holders.get(key)

    def table_of(self, student: Student | None) -> ClassTable | None:
        table = student.tables[-1] if student and student.tables else None
        return table if table and self.tables and table.round == len(self.rounds) else None

    def called(self, name: object) -> Student | None:
        return self._called.get(fold(str(name)))

    def changed(self, what: object) -> None:
        self.version += 1
        self.on_change(what)

    def join(self, name: str, key: str, simulated: bool = False) -> None:
        if (student := self.called(name)) and not (student.key or student.simulated or simulated):
            return self.change(student, key=key)
        if self.settings["locked"] and not simulated:
            raise ValueError("The teacher has locked the room. Ask to be let in.")
        if len(self._called) >= MOST_STUDENTS or len(self._everyone) >= 4 * MOST_STUDENTS:
            raise ValueError(f"The room is full: it holds {MOST_STUDENTS} students.")
        name = self._checked(name)
        if not simulated:
            self.journal.keep()
        return self._do(do="join", name=name, key=key, simulated=simulated)

    def simulate(self, students: int) -> None:
        free = (name for n in count(1) if not self.called(name := f"Sim {letters(n)}"))
        for name in islice(free, whole("rehearse", students, 0, MOST_STUDENTS)):
            self.join(name, "", simulated=True)

    def adopt(self, students: Iterable[Student]) -> None:
        """Take in another room's students, whose phones then find them here."""
        for student in students:
            if student.key and not self.holder(student.key):
                with suppress(ValueError):
                    self.join(student.name, student.key)

    def change(self, student: Student, **fields: Any) -> None:
        """`name`, `key`, `absent` or `removed`."""
        if "name" in fields:
            fields["name"] = self._checked(fields["name"], student)
        self._do(do="change", student=student.number, fields=fields)

    def take_over(self, student: Student) -> None:
        """Seat a latecomer in a bot's place, at the table with the fewest people."""
        table = max(self.tables, key=lambda table: len(table.spare()), default=None)
        if self.table_of(student) or not table or not table.spare():
            raise Stale("there is no seat to take")
        self._do(do="sit", student=student.number, table=table.number, seat=table.spare()[0])

    def set(self, **settings: Any) -> None:
        if "timer" in settings:
            settings["timer"] = whole("timer", settings["timer"] or 0, 0, LONGEST_TIMER)
        if any(self.settings[name] != value for name, value in settings.items()):
            self._do(do="set", **settings)

    def start(self, reshuffle: bool = True, until: int | None = None) -> None:
        """Deal a round, which ends the last one where it stands. The bots are spread over the tables."""
        until = None if until is None else whole("until", until, 0)
        if not (students := self.students):
            raise ValueError("Nobody has joined yet. To try it alone, rehearse with simulated students.")
        rng, players = Random(f"{self.seed} {len(self.rounds)}"), self.game.players
        groups = [] if reshuffle else [[one for one in table.students if one in students] for table in self.tables]
        groups = [group for group in groups if group]
        loose = [student for student in students if reshuffle or not self.table_of(student)]
        groups += [[] for _ in range(ceil(len(students) / players) - len(groups))]
        for student in rng.sample(loose, len(loose)):
            min(groups, key=len).append(student)
        seats = [[one.number for one in group if one] + [None] * (players - len(group)) for group in groups]
        seeds = [rng.getrandbits(128) for _ in groups]
        self.game.start()  # Rules that can't begin must not get into the journal.
        self._do(do="round", seats=[rng.sample(table, players) for table in seats], seeds=seeds, until=until)
        self.offers = []

    def change_game(self, game: Game) -> None:
        """End the round where it stands. The students, the settings and all results stay."""
        self.hosted.insert(0, game)
        if journal.heading(game) == journal.heading(self.game):
            self.game = game
        else:
            self._do(**journal.heading(game, "game"))

    def open_cards(self) -> None:
        """Show the players of each finished game all its cards."""
        self._do(do="open", tables=[table.number for table in self.tables if not table.going])

    def in_play(self, poll: Poll) -> bool:
        """Is the question about games that are still being played?"""
        return any(table.going and table in self.tables for table in poll.tables)

    def go_on(self) -> None:
        """After a pause or a question."""
        self._do(do="go on")

    def ask(self, line: Line, cases: Mapping[str, Case], policy: Policies = None) -> None:
        self._do(do="ask", **line, words={key: case.words for key, case in cases.items()})
        for key, case in cases.items():
            keep = partial(self._solved, self.polls[-1], key)
            job = Job((len(self.polls), key), "Working out beliefs", partial(case.solved, policy), keep, keep)
            self._unsolved[job.key] = job
        self.jobs.want(list(self._unsolved.values()))

    def answer(self, student: Student, number: object, p: float) -> None:
        if not (poll := self.poll) or poll.number != number or poll.revealed or not poll.case(student):
            raise Stale("that question is closed")
        if not 0 <= p <= 1:
            raise ValueError("A chance is from 0 to 100%.")
        if poll.answers.get(student) != p:
            self._do(do="answer", poll=poll.number, student=student.number, p=p)

    def reveal(self) -> None:
        """Take no more answers to the last question. Its truth is told only once its games are over."""
        for poll in self.polls[-1:]:
            truth = not self.in_play(poll)
            if not poll.revealed or truth != poll.truth_told:
                self._do(do="reveal", truth=truth)

    def tick(self) -> None:
        """Call a few times a second."""
        for table in self.tables:
            if isinstance(table.failure, NotRecorded):
                table.play_on()
            table.hurry(self.settings["timer"])

    def resume(self, earlier: Earlier) -> None:
        students, present = self.students, [journal.heading(self.game), {"do": "set", **self.settings}]
        self._stop()
        try:
            self._load(earlier.lines)
        except Exception as error:
            self._load(present)
            raise ValueError(f"{earlier.path} doesn't fit these rules, and is left as it is: {error}") from error
        finally:
            self.adopt(students)
        self.offers, self.remark = [], f"Resumed {earlier.path.name}. {earlier.remark}"
        self.resumed = earlier.path
        self.journal.keep()
        self._release()

    def close(self) -> None:
        """A class with games going is offered again."""
        if not any(table.going for table in self.tables) and self.journal.kept:
            with suppress(NotRecorded):
                self.journal.write({"do": "close"})
        self._stop()
        self.jobs.close()

    def _stop(self) -> None:
        for table in self.tables:
            table.close()
        self.journal.close()

    def _checked(self, name: str, owner: Student | None = None) -> str:
        name = " ".join(name.split())
        # The two joiners belong in Persian names and in emoji.
        if not (fold(name) and len(name) <= LONGEST_NAME and re.sub("[\u200c\u200d]", "", name).isprintable()):
            raise ValueError(f"Give a name of 1 to {LONGEST_NAME} ordinary characters.")
        if re.search(r"\bp\d+\b|^bot [a-z]+$", fold(name)):
            raise ValueError("That name would be taken for a seat or a bot. Choose another.")
        mates = [one for table in owner.tables for one in table.students if one] if owner else []
        if self.called(name) not in (None, owner) or any(
            one is not owner and fold(one.name) == fold(name) for one in mates
        ):
            raise ValueError(
                f"{name} is here already. Add an initial, or if that is you, ask the teacher for your seat."
            )
        return name

    def _solved(self, poll: Poll, case: str, found: Line | Exception) -> None:
        self._unsolved.pop((poll.number, case), None)
        solution: Line = {"trouble": describe(found)} if isinstance(found, Exception) else found
        with suppress(NotRecorded):
            self._do(do="solved", poll=poll.number, case=case, solution=solution)
            for student in self.students:
                if student.simulated and poll.case(student) == case:
                    guess = Random(f"{self.seed} {poll.number} {student.number}").gauss(
                        solution.get("belief", 0.5), 0.15
                    )
                    self._do(do="answer", poll=poll.number, student=student.number, p=round(min(1, max(0, guess)), 2))

    def _record(self, line: Line) -> None:
        trouble = self.journal.trouble
        try:
            self.journal.write(line)
        finally:
            if trouble != self.journal.trouble:
                self.changed(self)

    def _do(self, **line: Any) -> None:
        self._record(line)
        what = self._apply(line, {})
        if what is self:
            self._release()
        elif isinstance(what, Student) and line["do"] != "answer" and (table := self.table_of(what)):
            table.play_on()
        self.changed(what)

    def _release(self) -> None:
        for table in self.tables:
            table.hold(0 if self.settings["paused"] or self.poll else self.settings["until"])
        self.changed(self)

    def _load(self, lines: Sequence[Line]) -> None:
        self.settings: dict[str, Any] = dict.fromkeys(("beliefs", "hints", "paused", "locked"), False)
        self.settings |= {"code": "", "timer": 0, "until": None, "port": None}
        self.journal = Journal(self.folder, self.game, [line for line in lines if line["do"] != "close"])
        self.rounds, self.tables = [], []
        self.polls: list[Poll] = []
        self._everyone: list[Student] = []
        self._holders: dict[str, Student] = {}
        self._called: dict[str, Student] = {}
        self._unsolved: dict[object, Job] = {}
        self.jobs.want([])
        made = defaultdict(list)
        for line in lines:
            if line["do"] == "move":
                made[tuple(line["at"])].append(line)
        for line in lines:
            self._apply(line, made)

    def _apply(self, line: Line, made: Mapping[tuple[int, ...], list[Line]]) -> object:
        """Returns what has changed."""
        match line:
            case {"do": "class" | "game", "game": name}:
                if not (game := journal.game_of(line, self.hosted)):
                    raise ValueError(f"it also played {name}. Run the cell that hosts that game, and resume then")
                for table in self.tables:
                    table.close()
                self.game, self.tables = game, []
                self._go_on(None)
            case {"do": "open", "tables": numbers}:
                for number in numbers:
                    self.tables[number - 1].opened = True
            case {"do": "join", "name": name, "key": key, "simulated": simulated}:
                self._everyone.append(Student(len(self._everyone), name, key, simulated))
                return self._index(self._everyone[-1])
            case {"do": "change", "student": number, "fields": fields}:
                return self._change(self._everyone[number], fields)
            case {"do": "sit", "student": number, "table": at, "seat": seat}:
                student, table = self._everyone[number], self.tables[at - 1]
                table.students[seat] = student
                student.tables.append(table)
                table.reseat()
            case {"do": "set", **settings}:
                self.settings |= settings
            case {"do": "round", "seats": seats, "seeds": seeds, "until": until}:
                self._deal(seats, seeds, made)
                self._go_on(until)
            case {"do": "go on"}:
                self._go_on(None)
            case {"do": "ask"}:
                self.polls.append(Poll(len(self.polls) + 1, line, [] if line["table"] else self.tables))
            case {"do": "answer", "poll": number, "student": who, "p": p}:
                self.polls[number - 1].answers[self._everyone[who]] = p
                return self._everyone[who]
            case {"do": "solved", "poll": number, "case": case, "solution": solution}:
                self.polls[number - 1].solutions[case] = solution
                return self if self.polls[number - 1].revealed and not self._unsolved else None
            case {"do": "reveal"}:
                self.polls[-1].revealed = True
                self.polls[-1].truth_told = line.get("truth", not self.polls[-1].tables)
        return self

    def _go_on(self, until: int | None) -> None:
        self.settings |= {"paused": False, "until": until}
        if self.poll:
            self.poll.closed = True

    def _index(self, student: Student) -> Student:
        self._called[fold(student.name)] = student
        if student.key:
            self._holders[student.key] = student
        return student

    def _change(self, student: Student, fields: Mapping[str, Any]) -> Student:
        self._holders.pop(student.key, None)
        del self._called[fold(student.name)]
        vars(student).update(fields)
        if not student.removed:
            self._index(student)
        elif (table := self.table_of(student)) and table.going:
            table.students[table.students.index(student)] = None
        for table in student.tables:
            table.reseat()
        return student

    def _deal(self, seats: list[list[int | None]], seeds: list[int], made: Mapping[Any, list[Line]]) -> None:
        tables, bot = [], self.bot_for(self.game)
        for number, (seated, seed) in enumerate(zip(seats, seeds, strict=True), 1):
            place = len(self.rounds) + 1, number
            students = [None if one is None else self._everyone[one] for one in seated]
            hooks = self.lock, self._record, self.changed
            tables.append(ClassTable(self.game, place, students, bot, seed, made.get(place, ()), *hooks))
        for table in self.tables:
            table.close()
        self.rounds.append(tables)
        self.tables = tables
        for table in tables:
            for student in filter(None, table.students):
                student.tables.append(table)

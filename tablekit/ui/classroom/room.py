"""All that a live class knows: who is here, the rounds and their tables, and the teacher's questions.

Every change is an entry that goes into the journal and is then applied, so resuming is applying the entries again.
The public methods check what is asked and make the entry, and `_apply` carries it out. Hold `lock` for every call.
"""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from math import ceil
from pathlib import Path
from random import Random
from threading import RLock
from typing import Any, Unpack

from tablekit._util.arguments import whole
from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, Policy
from tablekit.display.events import Stale
from tablekit.display.words import letters
from tablekit.ui.classroom.entries import (
    AnswerEntry,
    AskEntry,
    CloseEntry,
    FirstEntry,
    GameEntry,
    GoOnEntry,
    JoinEntry,
    JournalEntry,
    MoveEntry,
    OpenEntry,
    RevealEntry,
    RightAnswer,
    RoundEntry,
    SettingsEntry,
    SitEntry,
    SolvedEntry,
    StudentChanges,
    StudentEntry,
)
from tablekit.ui.classroom.journal import EarlierClass, Journal, NotRecorded
from tablekit.ui.classroom.polls import Poll, PreparedPoll
from tablekit.ui.classroom.roster import MOST_STUDENTS, Roster, Student
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.jobs import Job, Jobs

LONGEST_TIMER = 3600
CODE_LENGTH = 5
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
"""With no vowels, a code spells no word."""
SIMULATED_NOISE = 0.15
"""The standard deviation of a simulated student's answer round the right one."""

MovesByTable = Mapping[tuple[int, ...], list[MoveEntry]]


@dataclass
class RoomSettings:
    code: str = ""
    port: int = 0
    beliefs: bool = False
    hints: bool = False
    locked: bool = False
    paused: bool = False
    timer: int = 0
    """Seconds for a move, or 0 for no limit."""


class Room:
    """One class. `bot_for(game)` gives the bot for spare seats, and the journal goes into `folder`."""

    def __init__(self, game: Game, bot_for: Callable[[Game], Policy], folder: Path, seed: int | None = None) -> None:
        self.game = game
        self.bot_for = bot_for
        self.folder = folder
        self.seed = secrets.randbits(128) if seed is None else seed
        self.lock = RLock()
        self.jobs = Jobs(self.lock)
        self._queued: dict[object, Job] = {}
        self.version = 0
        """It grows with every change."""
        self.on_change: Callable[[object], object] = lambda what: None
        """Hears of a student, a table or the whole room whose phones may have changed; None is for the panel alone."""
        self.url = ""
        """The address that students are given now."""
        self.hosted = [game]
        """The games that the teacher has given, the latest first. A journal can name these and the included ones."""
        self.offers: list[EarlierClass] = []
        """Classes that were cut short, until the teacher resumes one or lets it go."""
        self.resumed: Path | None = None
        self.remark = ""
        self.saved: dict[Path, bytes] = {}
        """What was last written to each file of results."""
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self._load([FirstEntry.of(game), SettingsEntry(code=code)])

    # What the room knows

    @property
    def all_tables(self) -> list[ClassTable]:
        """The tables of every round. `tables` has only those of the round that is on."""
        return [table for tables in self.rounds for table in tables]

    @property
    def playing(self) -> list[ClassTable]:
        return [table for table in self.tables if table.going]

    @property
    def poll(self) -> Poll | None:
        """The question that the class is on. The games wait for it."""
        return self.polls[-1] if self.polls and not self.polls[-1].closed else None

    def tables_of(self, student: Student) -> list[ClassTable]:
        """Every table that the student has sat at."""
        return self._tables_of.get(student, [])

    def table_of(self, student: Student) -> ClassTable | None:
        """The student's table in the round that is on."""
        tables = self.tables_of(student)
        return tables[-1] if tables and not tables[-1].ended else None

    def score(self, student: Student) -> float | None:
        """The sum of the student's payoffs in all games, or None until one is over."""
        over = [table for table in self.tables_of(student) if not table.going]
        return float(sum(table.state.payoffs[table.students.index(student)] for table in over)) if over else None

    @property
    def solving(self) -> bool:
        """Are the right answers to a question still being worked out?"""
        return bool(self._unsolved)

    def queue(self, job: Job) -> None:
        """Do slow work for a screen in its turn, so that a whole class asking at once doesn't stall the games."""

        def finish(tell: Callable[[Any], object], outcome: object) -> None:
            self._queued.pop(job.key, None)
            tell(outcome)

        self._queued[job.key] = job._replace(done=partial(finish, job.done), failed=partial(finish, job.failed))
        self._want_jobs()

    def _want_jobs(self) -> None:
        self.jobs.want([*self._unsolved.values(), *self._queued.values()])

    def changed(self, what: object) -> None:
        self.version += 1
        self.on_change(what)

    # Students

    def join(self, name: str, key: str, *, simulated: bool = False, url: str = "") -> None:
        """Add a student, or give a seat that is there to be claimed to the phone that asks for it by name."""
        student = self.roster.called(name)
        if student and not (student.key or student.simulated or simulated):
            self.change(student, key=key, url=url or self.url)
            return
        if self.settings.locked and not simulated:
            raise ValueError("The teacher has locked the room. Ask to be let in.")
        if self.roster.full:
            raise ValueError(f"The room is full: it holds {MOST_STUDENTS} students.")
        name = self.roster.checked_name(name)
        if not simulated:
            self._keep_journal()
        self._do(JoinEntry(name, key, simulated, None if simulated else url or self.url))

    def simulate(self, students: int) -> None:
        names = (f"Sim {letters(number)}" for number in count())
        free = (name for name in names if not self.roster.called(name))
        for name in islice(free, whole("rehearse", students, 0, MOST_STUDENTS)):
            self.join(name, "", simulated=True)

    def adopt(self, students: Iterable[Student]) -> None:
        """Take in another room's students, whose phones then find them here."""
        for student in students:
            if student.key and not self.roster.holder(student.key):
                with suppress(ValueError):
                    self.join(student.name, student.key, url=student.url)

    def change(self, student: Student, **changes: Unpack[StudentChanges]) -> None:
        if "name" in changes:
            name = changes["name"] = self.roster.checked_name(changes["name"], student)
            if any(table.has_another(name, student) for table in self.tables_of(student)):
                raise ValueError(f"{name} has played at one table with this student. Choose another name.")
        self._do(StudentEntry(student.number, changes))

    def take_over(self, student: Student) -> None:
        """Seat a latecomer in a bot's place, at the table with the fewest people."""
        tables = [table for table in self.tables if table.spare() and not table.has_another(student.name, student)]
        if self.table_of(student) or not tables:
            raise Stale("there is no seat to take")
        table = max(tables, key=lambda table: len(table.spare()))
        self._do(SitEntry(student.number, table.number, table.spare()[0]))

    # Games

    def set(self, entry: SettingsEntry) -> None:
        if entry.timer is not None:
            whole("timer", entry.timer, 0, LONGEST_TIMER)
        if any(getattr(self.settings, name) != value for name, value in entry.changes.items()):
            self._do(entry)

    def change_game(self, game: Game) -> None:
        """End the round where it stands, and turn to another game. The students, settings and results all stay."""
        self.hosted = [game, *(other for other in self.hosted if GameEntry.of(other) != GameEntry.of(game))]
        if GameEntry.of(game) == GameEntry.of(self.game):
            self.game = game
        else:
            self._do(GameEntry.of(game))

    def start(self, reshuffle: bool = True, until: int | None = None) -> None:
        """Deal a round, which ends the last one where it stands. The bots are spread over the tables."""
        until = None if until is None else whole("until", until, 0)
        if not self.roster:
            raise ValueError("Nobody has joined yet. To try it alone, rehearse with simulated students.")
        rng = Random(f"{self.seed} {len(self.rounds)}")
        players = self.game.players
        groups = self._groups(reshuffle, rng)
        seats = [[student.number for student in group] + [None] * (players - len(group)) for group in groups]
        seeds = [rng.getrandbits(128) for _ in groups]
        self.game.start()  # Rules that can't begin must not get into the journal.
        self._do(RoundEntry([rng.sample(table, players) for table in seats], seeds, until))
        self.offers = []

    def go_on(self) -> None:
        """Play on after a pause or a question."""
        self._do(GoOnEntry())

    def open_cards(self) -> None:
        """Show the players of each finished game all its cards."""
        self._do(OpenEntry([table.number for table in self.tables if not table.going]))

    def tick(self) -> None:
        """Run the move timer, and retry what a full disk stopped. Call it a few times a second."""
        for table in self.tables:
            if isinstance(table.failure, NotRecorded):
                table.play_on()
            table.hurry(self.settings.timer)

    def _groups(self, reshuffle: bool, rng: Random) -> list[list[Student]]:
        groups: list[list[Student]] = []
        for table in () if reshuffle else self.tables:
            staying = [student for student in table.students if student and not student.removed]
            groups += [staying] if staying else []
        groups += [[] for _ in range(ceil(len(self.roster) / self.game.players) - len(groups))]
        loose = [student for student in self.roster if reshuffle or not self.table_of(student)]
        for student in rng.sample(loose, len(loose)):
            min(groups, key=len).append(student)
        return groups

    # Questions

    def ask(self, prepared: PreparedPoll, policy: Policies = None) -> None:
        """Put a question to the phones, and start working out its right answers."""
        self._do(prepared.entry)
        poll = self.polls[-1]
        poll.scene = prepared.scene
        for key, case in prepared.cases.items():
            keep = partial(self._solved, poll, key)
            work = partial(case.right_answer, policy)
            self._unsolved[poll.number, key] = Job((poll.number, key), "Working out beliefs", work, keep, keep)
        self._want_jobs()

    def answer(self, student: Student, number: int | None, p: float) -> None:
        poll = self.poll
        if not poll or poll.number != number or poll.revealed or not poll.case(student):
            raise Stale("that question is closed")
        if not 0 <= p <= 1:
            raise ValueError("A chance is from 0 to 100%.")
        if poll.answers.get(student) != p:
            self._do(AnswerEntry(poll.number, student.number, p))

    def reveal(self, poll: Poll) -> None:
        """Take no more answers. The truth is told only if the games that the question is about are over."""
        truth = not poll.in_play
        if not poll.revealed or truth != poll.truth_told:
            self._do(RevealEntry(poll.number, truth))

    def _solved(self, poll: Poll, case: str, found: RightAnswer | Exception) -> None:
        self._unsolved.pop((poll.number, case), None)
        right = RightAnswer(trouble=describe(found)) if isinstance(found, Exception) else found
        with suppress(NotRecorded):
            self._do(SolvedEntry(poll.number, case, right))
            for student in self.roster:
                if student.simulated and poll.case(student) == case:
                    rng = Random(f"{self.seed} {poll.number} {student.number}")
                    guess = rng.gauss(right.get("belief", 0.5), SIMULATED_NOISE)
                    self._do(AnswerEntry(poll.number, student.number, round(min(1, max(0, guess)), 2)))

    # Resuming and closing

    def resume(self, earlier: EarlierClass) -> None:
        """Become an earlier class. Whoever has joined this one meanwhile stays."""
        students = list(self.roster)
        present = [FirstEntry.of(self.game), SettingsEntry(**vars(self.settings))]
        port = self.settings.port
        self._stop()
        try:
            self._load(earlier.entries)
        except Exception as error:
            self._load(present)
            self.adopt(students)
            raise ValueError(f"{earlier.path} can't be resumed, and is left as it is: {error}") from error
        self.offers = []
        self.remark = f"Resumed {earlier.path.name}. {earlier.remark}"
        self.resumed = earlier.path
        self._keep_journal()
        self.set(SettingsEntry(port=port or None))
        if self.settings.timer and self.playing:
            self.set(SettingsEntry(paused=True))
            self.remark += " It is paused, so that the timer doesn't run while the phones come back."
        self.adopt(students)
        self._hold_or_release()
        self.changed(self)

    def close(self) -> None:
        """Stop every table. A class that still has games in play is offered for resuming."""
        if self.journal.kept and not self.playing and not self._closed:
            with suppress(NotRecorded):
                self.journal.write(CloseEntry())
        self._stop()
        self.jobs.close()

    def _stop(self) -> None:
        self._closed = True
        for table in self.tables:
            table.close()
        self.journal.close()

    # The journal

    def _load(self, entries: Sequence[JournalEntry]) -> None:
        self.settings = RoomSettings()
        self.roster = Roster()
        self.rounds: list[list[ClassTable]] = []
        self.tables: list[ClassTable] = []
        self.polls: list[Poll] = []
        self.last_reveal: RevealEntry | None = None
        self.journal = Journal(self.folder, self.game, [entry for entry in entries if entry != CloseEntry()])
        self._closed = False
        self._until: int | None = None
        self._tables_of: dict[Student, list[ClassTable]] = {}
        self._unsolved: dict[tuple[int, str], Job] = {}
        self._want_jobs()
        moves = defaultdict(list)
        for entry in entries:
            if isinstance(entry, MoveEntry):
                moves[tuple(entry.at)].append(entry)
        for entry in entries:
            self._apply(entry, moves)

    def _keep_journal(self) -> None:
        try:
            self.journal.keep()
        finally:
            self.changed(None)

    def _record(self, entry: JournalEntry) -> None:
        trouble = self.journal.trouble
        try:
            self.journal.write(entry)
        finally:
            if trouble != self.journal.trouble:
                self.changed(self)

    def _do(self, entry: JournalEntry) -> None:
        self._record(entry)
        what = self._apply(entry, {})
        if what is self:
            self._hold_or_release()
        self.changed(what)

    def _hold_or_release(self) -> None:
        for table in self.tables:
            table.hold(0 if self.settings.paused or self.poll else self._until)

    def _apply(self, entry: JournalEntry, moves: MovesByTable) -> object:
        """Carry out an entry, and return what it has changed. A table takes all its `moves` when it is dealt."""
        match entry:
            case JoinEntry(name, key, simulated, url):
                return self.roster.add(name, key, url or f"//:{self.settings.port}/", simulated)
            case StudentEntry(number, changes):
                student = self.roster[number]
                self.roster.change(student, changes)
                for table in self.tables_of(student):
                    table.reseat()
                return student
            case SitEntry(number, at, seat):
                self._seat(self.roster[number], self.tables[at - 1], seat)
            case SettingsEntry():
                vars(self.settings).update(entry.changes)
                for table in self.tables if entry.timer is not None else ():
                    table.restart_clocks()
            case GameEntry():
                self._turn_to(entry)
            case RoundEntry():
                self._deal(entry, moves)
            case OpenEntry(numbers):
                for number in numbers:
                    self.tables[number - 1].opened = True
            case GoOnEntry():
                self._go_on()
            case AskEntry():
                self.polls.append(Poll(len(self.polls) + 1, entry, self.tables, self.hosted))
            case AnswerEntry(number, who, p):
                self.polls[number - 1].answers[self.roster[who]] = p
                return self.roster[who]
            case SolvedEntry(number, case, right):
                self.polls[number - 1].right_answers[case] = right
                return self if self.polls[number - 1].revealed and not self._unsolved else None
            case RevealEntry(which, truth):
                self.polls[which - 1 if which else -1].reveal(truth)
                self.last_reveal = entry
        return self

    def _seat(self, student: Student, table: ClassTable, seat: int) -> None:
        if former := table.students[seat]:  # An early journal can give away a removed student's seat.
            self._tables_of[former].remove(table)
        table.students[seat] = student
        self._tables_of.setdefault(student, []).append(table)
        table.reseat()

    def _turn_to(self, entry: GameEntry) -> None:
        game = entry.find(self.hosted)
        if not game:
            raise ValueError(f"it also played {entry.game}. Run the cell that hosts that game, and resume then")
        self.game = game
        self._end_round()

    def _deal(self, entry: RoundEntry, moves: MovesByTable) -> None:
        bot = self.bot_for(self.game)
        tables = []
        for number, (seated, seed) in enumerate(zip(entry.seats, entry.seeds, strict=True), 1):
            place = len(self.rounds) + 1, number
            students = [None if who is None else self.roster[who] for who in seated]
            made = moves.get(place, [])
            tables.append(
                ClassTable(self.game, place, students, bot, seed, made, self.lock, self._record, self.changed)
            )
        self._end_round()
        self._until = entry.until
        self.rounds.append(tables)
        self.tables = tables
        for table in tables:
            for student in filter(None, table.students):
                self._tables_of.setdefault(student, []).append(table)

    def _end_round(self) -> None:
        for table in self.tables:
            table.end()
        self.tables = []
        self._go_on()

    def _go_on(self) -> None:
        self.settings.paused = False
        self._until = None
        if self.poll:
            self.poll.closed = True

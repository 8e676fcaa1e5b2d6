"""One table of a class: a live game with students in its seats, a move timer, and a note of who made each move."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import RLock

from tablekit.bots.included import Bot
from tablekit.core.protocol import CHANCE, Game, Policy
from tablekit.display.words import letters
from tablekit.language.vocabulary import fold
from tablekit.replay.tree import Replay
from tablekit.ui.classroom.entries import MoveEntry
from tablekit.ui.classroom.roster import Student
from tablekit.ui.live import LONGEST_RUN, LiveGame

SIMULATED_PACE = 1.5
"""Seconds that a simulated student takes over a move."""


class ClassTable(LiveGame):
    """`place` is its round and its number. `students` are by seat, with None for a bot, and `made` its moves so far.

    Each move goes to `record` before it counts, and `changed` hears of the table afterwards.
    """

    def __init__(
        self,
        game: Game,
        place: tuple[int, int],
        students: Sequence[Student | None],
        bot: Policy,
        seed: int,
        made: Sequence[MoveEntry],
        lock: RLock,
        record: Callable[[MoveEntry], object],
        changed: Callable[[object], object],
    ) -> None:
        moves = [(entry.seat, entry.move) for entry in made]
        super().__init__(game.start(), dict.fromkeys(game.seats, bot), [], seed, made=moves, lock=lock)
        self.on_move = self._moving
        self.on_change = lambda: changed(self)
        self.round, self.number = place
        self.students = list(students)
        # Our bots' moves follow from their seeds, which students must not be able to guess.
        self.bot = replace(bot, seed=seed) if isinstance(bot, Bot) else bot
        self.entries = list(made)
        self.limit: int | None = 0
        """The step at which play stops for now."""
        self.clocks: dict[int, float] = {}
        """Since when each seat has been waited for. No clock runs while the table is held."""
        self.opened = False
        """Whether the teacher has shown all its cards to its players."""
        self.ended = False
        """Whether its round is past. Its game may have been left unfinished."""
        self._write = record
        self._in_person = False
        self.reseat()

    @property
    def held(self) -> bool:
        return self.limit is not None and len(self.line) > self.limit

    @property
    def going(self) -> bool:
        """Is the game unfinished?"""
        return self.state.turn is not None

    @property
    def in_play(self) -> bool:
        """Is the game unfinished, and yet to be finished, so that its cards are still secrets?"""
        return self.going and not self.ended

    @property
    def title(self) -> str:
        return f"Round {self.round}, table {self.number}"

    def seat_of(self, student: Student | None) -> int | None:
        return self.students.index(student) if student and student in self.students else None

    def spare(self) -> list[int]:
        """The seats that a latecomer may take."""
        return [seat for seat, student in enumerate(self.students) if student is None and self.going]

    def has_another(self, name: str, student: Student) -> bool:
        """Does somebody else at this table, perhaps since removed, have this name?"""
        return any(other and other is not student and fold(other.name) == fold(name) for other in self.students)

    def reseat(self) -> None:
        """Follow a change among the students. One who is removed keeps the seat, and a bot plays on in it."""
        seats = list(enumerate(self.students))
        self.names = [student.name if student else f"Bot {letters(seat)}" for seat, student in seats]
        self.bots = {seat: self.bot for seat, student in seats if not student or student.absent or student.removed}
        if self.limit != 0 and not self.ended:
            self.play_on()

    def hold(self, limit: int | None) -> None:
        """Stop at this step, or with None play to the end."""
        self.limit = limit
        if self.held:
            self._stand_ins.clear()
        self.play_on()

    def end(self) -> None:
        self.ended = True
        self.close()

    def fail(self, error: Exception) -> None:
        """Stop this table until `play_on`."""
        if not self.failure:
            self.jobs.want([])
            self.failure = error
            self.clocks = {}
            self.on_change()

    def play_on(self, most: int = LONGEST_RUN) -> None:
        waiting = [] if self.held else self.waiting
        self.clocks = {seat: self.clocks.get(seat, time.monotonic()) for seat in waiting}
        super().play_on(most if self.limit is None else min(most, self.limit + 1 - len(self.line)))

    def restart_clocks(self) -> None:
        self.clocks = dict.fromkeys(self.clocks, time.monotonic())

    def hurry(self, timer: float, pace: float = SIMULATED_PACE) -> None:
        """Have the bot move for each seat whose time is up. A `timer` of 0 is no limit."""
        for seat, since in list(self.clocks.items()):
            student = self.students[seat]
            taken = time.monotonic() - since
            if student and not self.failure and (taken >= pace if student.simulated else 0 < timer <= taken):
                self.stand_in(seat, self.bot)

    def move_in_person(self, seat: int, move: str, step: int) -> None:
        self._in_person = True
        try:
            self.move(seat, move, step)
        finally:
            self._in_person = False

    def made_by(self, entry: MoveEntry) -> str:
        """Who made a move: "bot", "timer" or "simulated", and "" for a person or chance."""
        if not entry.bot:
            return ""
        student = self.students[entry.seat]
        return entry.by or ("simulated" if student and student.simulated else "bot")

    def ran_out_of_time(self, seat: int) -> bool:
        """Did the timer make the last move that the seat had to choose?"""
        moves = zip(reversed(self.made), reversed(self.entries), strict=True)
        return next((entry.by == "timer" for made, entry in moves if made.seat == seat and made.chosen), False)

    def steps_not_by_people(self) -> dict[int, str]:
        """Who made each step that no person chose. Steps count from 1, and a sealed choice has none until its turn."""
        steps = {}
        for made, entry in zip(self.made, self.entries, strict=True):
            if entry.bot:
                turns = (at for at in range(made.at, len(self.line) - 1) if self.line[at].turn == entry.seat)
                at = next(turns, None)
                if at is not None:
                    steps[at + 1] = self.made_by(entry)
        return steps

    def replay(self) -> Replay:
        """The game so far, with all cards known."""
        replay = Replay.from_moves(self.game, self.state.history, names=self.names)
        simulated = any(student and student.simulated for student in self.students)
        replay.title = self.title
        replay.event = "A rehearsal, with made-up players" if simulated else "A live class"
        line = replay.main_line
        for step, by in self.steps_not_by_people().items():
            line[step].by = by
        return replay

    def is_recorded_in(self, replay: Replay) -> bool:
        """Is this a record of this table's game, whole or from one chair, under its title or another?"""
        if replay.title == self.title:
            return bool(set(replay.names) & set(self.names))
        moves = tuple(replay.moves)
        unfinished = replay.main_line[-1].turn is not None
        return unfinished and list(replay.names) == self.names and self.state.history[: len(moves)] == moves

    def _moving(self, seat: int, move: str) -> None:
        by = self._mover(seat)
        entry = MoveEntry([self.round, self.number], seat, move, by is not None, by)
        self._write(entry)
        self.entries.append(entry)
        self.clocks.pop(seat, None)

    def _mover(self, seat: int) -> str | None:
        if seat == CHANCE or self._in_person:
            return None
        if seat in self.bots:
            return "bot"
        student = self.students[seat]
        if student and student.simulated:
            return "simulated"
        return "timer" if seat in self.clocks else None  # A forced follow-up makes itself.

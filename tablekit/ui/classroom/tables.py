"""The students of a live class, and the tables that they sit at."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from threading import RLock

from tablekit.bots.included import Bot
from tablekit.core.protocol import CHANCE, Game, Policy
from tablekit.replay.tree import Replay
from tablekit.ui.classroom.journal import Line
from tablekit.ui.live import LONGEST_RUN, LiveGame

SIMULATED_PACE = 1.5
"""Seconds that a simulated student takes over a move."""


@dataclass(eq=False)
class Student:
    """`key` is the hash of the token that holds the seat. It is empty while the seat is there to be claimed."""

    number: int
    name: str
    key: str
    simulated: bool = False
    absent: bool = False
    removed: bool = False
    phones: int = 0
    tables: list[ClassTable] = field(default_factory=list, repr=False)

    @property
    def score(self) -> float | None:
        """The sum of the payoffs, once a game is over."""
        payoffs = [table.state.payoffs[table.students.index(self)] for table in self.tables if not table.going]
        return float(sum(payoffs)) if payoffs else None


class ClassTable(LiveGame):
    """`students` are by seat, with None for a bot. `record` writes a line of the journal, and `changed` follows."""

    def __init__(
        self,
        game: Game,
        place: tuple[int, int],
        students: Sequence[Student | None],
        bot: Policy,
        seed: int,
        made: Iterable[Line],
        lock: RLock,
        record: Callable[[Line], object],
        changed: Callable[[object], object],
    ) -> None:
        lines = list(made)
        moves = [(line["seat"], line["move"]) for line in lines]
        super().__init__(game.start(), dict.fromkeys(game.seats, bot), [], seed, made=moves, lock=lock)
        self.on_move, self.on_change = self._moving, lambda: changed(self)
        self.round, self.number = place
        self.students, self._write = list(students), record
        # Our bots' moves follow from their seeds, which students must not be able to guess.
        self.bot = replace(bot, seed=seed) if isinstance(bot, Bot) else bot
        self.bot_moves = Counter(line["seat"] for line in lines if line["bot"])
        self.limit: int | None = 0
        """The step at which play stops for now."""
        self.asked: dict[int, float] = {}
        """Since when each seat has been waited for."""
        self.opened = False
        """Whether the teacher has shown all its cards to its players."""
        self._in_person = False
        self.reseat()

    @property
    def held(self) -> bool:
        return self.limit is not None and len(self.line) > self.limit

    @property
    def going(self) -> bool:
        return self.state.turn is not None

    @property
    def title(self) -> str:
        return f"Round {self.round}, table {self.number}"

    def seat_of(self, student: Student | None) -> int | None:
        return self.students.index(student) if student and student in self.students else None

    def is_recorded_in(self, replay: Replay) -> bool:
        """Is this a record of this table's game, whole or from one chair, under its title or another?"""
        if replay.title == self.title:
            return bool(set(replay.names) & set(self.names))
        moves = tuple(replay.moves)
        unfinished = replay.main_line[-1].turn is not None
        return unfinished and list(replay.names) == self.names and self.state.history[: len(moves)] == moves

    def spare(self) -> list[int]:
        """The seats that a latecomer may take."""
        return [seat for seat, student in enumerate(self.students) if student is None and self.going]

    def reseat(self) -> None:
        """Follow a change among the students."""
        self.names = [one.name if one else f"Bot {letters(at)}" for at, one in enumerate(self.students, 1)]
        self.bots = {seat: self.bot for seat, student in enumerate(self.students) if not student or student.absent}

    def hold(self, limit: int | None) -> None:
        self.limit = limit
        self.play_on()

    def play_on(self, most: int = LONGEST_RUN) -> None:
        super().play_on(most if self.limit is None else min(most, self.limit + 1 - len(self.line)))
        waiting = [] if self.held else self.waiting
        self.asked = {seat: self.asked.get(seat, time.monotonic()) for seat in waiting}

    def move_in_person(self, seat: int, move: str, step: int) -> None:
        self._in_person = True
        try:
            self.move(seat, move, step)
        finally:
            self._in_person = False

    def fail(self, error: Exception) -> None:
        """Stop this table until `play_on`."""
        if not self.failure:
            self.jobs.want([])
            self.failure = error
            self.on_change()

    def hurry(self, timer: float, pace: float = SIMULATED_PACE) -> None:
        """Have the bot move for each seat whose time is up."""
        for seat, since in list(self.asked.items()):
            student, taken = self.students[seat], time.monotonic() - since
            if student and not self.failure and (taken >= pace if student.simulated else 0 < timer <= taken):
                self.stand_in(seat, self.bot)

    def replay(self) -> Replay:
        replay = Replay.from_moves(self.game, self.state.history, names=self.names)
        simulated = any(student and student.simulated for student in self.students)
        replay.title, replay.event = self.title, "A rehearsal, with made-up players" if simulated else "A live class"
        return replay

    def _moving(self, seat: int, move: str) -> None:
        # A forced follow-up makes itself, and is no bot's.
        by_bot = seat != CHANCE and not self._in_person and (seat in self.bots or seat in self.asked)
        self._write({"do": "move", "at": [self.round, self.number], "seat": seat, "move": move, "bot": by_bot})
        self.bot_moves[seat] += by_bot
        self.asked.pop(seat, None)


def letters(number: int) -> str:
    """A, B, … Z, AA: a name that ends in a digit runs into the score after it."""
    rest, last = divmod(number - 1, 26)
    return (letters(rest) if rest else "") + chr(ord("A") + last)

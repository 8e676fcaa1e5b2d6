"""The entries of a class's journal: one type for each thing that can happen in a class.

An entry is stored as one line of JSON, with its `verb` under the key "do". The verbs and the fields' names are a stored
format. A field may be added with a default, but none may be renamed.
"""

from __future__ import annotations

import json
import re
from ast import literal_eval
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import ClassVar, Self, TypedDict

from tablekit import games
from tablekit.core.protocol import Game

FORMAT = 1


@dataclass(frozen=True)
class JournalEntry:
    """Something that happened. A field whose default is None is left out of the line while it is None."""

    verb: ClassVar[str]

    def to_line(self) -> bytes:
        stored = {"do": self.verb}
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                stored[field.name] = value
        return json.dumps(stored).encode() + b"\n"


@dataclass(frozen=True)
class GameEntry(JournalEntry):
    """The class turns to this game. A journal names a game, and never names code to run."""

    verb = "game"
    format: int
    game: str
    players: int
    options: str

    @classmethod
    def of(cls, game: Game) -> Self:
        options = re.sub(r" at 0x\w+", "", repr(sorted(game.options.items())))
        return cls(FORMAT, game.name, game.players, options)

    def find(self, hosted: Sequence[Game]) -> Game | None:
        """The game itself: one of those that the teacher has hosted, or else an included one."""
        for game in hosted:
            if self.of(game) == self:
                return game
        try:
            included = games.game(self.game, players=self.players, **dict(literal_eval(self.options)))
        except (ValueError, TypeError, SyntaxError):
            return None
        # A game may have gained an option since the entry was written.
        return next((game for game in hosted if game == included), included) if self.format == FORMAT else None


class FirstEntry(GameEntry):
    """A journal opens with its class's first game."""

    verb = "class"


@dataclass(frozen=True)
class SettingsEntry(JournalEntry):
    """The settings that are not None change."""

    verb = "set"
    code: str | None = None
    port: int | None = None
    beliefs: bool | None = None
    hints: bool | None = None
    locked: bool | None = None
    paused: bool | None = None
    timer: int | None = None

    @property
    def changes(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class JoinEntry(JournalEntry):
    """A student joins, at the address `url`. Students are numbered from 0 in this order."""

    verb = "join"
    name: str
    key: str
    simulated: bool
    url: str | None = None


class StudentChanges(TypedDict, total=False):
    name: str
    key: str
    url: str
    absent: bool
    removed: bool


@dataclass(frozen=True)
class StudentEntry(JournalEntry):
    verb = "change"
    student: int
    fields: StudentChanges


@dataclass(frozen=True)
class SitEntry(JournalEntry):
    """A latecomer takes a bot's seat."""

    verb = "sit"
    student: int
    table: int
    seat: int


@dataclass(frozen=True)
class RoundEntry(JournalEntry):
    """A round is dealt. Each table has its students by seat, with None for a bot, and pauses after `until` steps."""

    verb = "round"
    seats: list[list[int | None]]
    seeds: list[int]
    until: int | None


@dataclass(frozen=True)
class MoveEntry(JournalEntry):
    """A move `at` a round and a table. If `bot`, no person chose it, and `by` says who did."""

    verb = "move"
    at: list[int]
    seat: int
    move: str
    bot: bool
    by: str | None = None


@dataclass(frozen=True)
class OpenEntry(JournalEntry):
    """The teacher shows the players of these finished tables all their cards."""

    verb = "open"
    tables: list[int]


@dataclass(frozen=True)
class GoOnEntry(JournalEntry):
    """Play goes on after a pause or a question."""

    verb = "go on"


@dataclass(frozen=True)
class AskEntry(JournalEntry):
    """A question is put. `words` has it as each student reads it, by the student's number or for "everyone".

    A question about a replay also has the steps so far in sentences, the replay's text, and the seat to look from.
    """

    verb = "ask"
    text: str
    where: str
    log: list[str]
    words: dict[str, str]
    replay: str | None = None
    seat: int | None = None
    who: str | None = None


@dataclass(frozen=True)
class AnswerEntry(JournalEntry):
    verb = "answer"
    poll: int
    student: int
    p: float


class RightAnswer(TypedDict, total=False):
    """The chance from a seat under a `model` of play, and the truth; or the `trouble` in working them out."""

    belief: float
    exact: bool
    truth: bool | None
    model: str
    trouble: str


@dataclass(frozen=True)
class SolvedEntry(JournalEntry):
    verb = "solved"
    poll: int
    case: str
    solution: RightAnswer


@dataclass(frozen=True)
class RevealEntry(JournalEntry):
    """A question, by default the last, takes no more answers. If `truth`, the class may now be told the truth."""

    verb = "reveal"
    poll: int | None = None
    truth: bool | None = None


@dataclass(frozen=True)
class CloseEntry(JournalEntry):
    """The class ended with no game in play, so it is not offered for resuming."""

    verb = "close"


_TYPES: dict[str, type[JournalEntry]] = {kind.verb: kind for kind in JournalEntry.__subclasses__()}
_TYPES[FirstEntry.verb] = FirstEntry


def from_line(line: bytes) -> JournalEntry:
    """The entry that a line of a journal holds. A damaged line is a ValueError."""
    stored = json.loads(line)
    try:
        kind = _TYPES[stored["do"]]
        return kind(**{field.name: stored[field.name] for field in fields(kind) if field.name in stored})
    except (KeyError, TypeError) as error:
        raise ValueError("this is no entry of a journal") from error

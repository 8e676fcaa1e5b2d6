"""The panel's form for a question: choose a game, a seat and a step, then click a question or type one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tablekit.core.seats import view_of
from tablekit.display.events import Click
from tablekit.display.frames import Tabletop
from tablekit.display.tabletop import sentences, table_of
from tablekit.ui.classroom import polls
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.tables import ClassTable

OWN_GAMES = "Each student’s own game, now"


class ChosenMoment(NamedTuple):
    """A step of a finished game, from one seat or a spectator's."""

    names: Sequence[str]
    seat: int | None
    step: int
    last_step: int
    table: Tabletop | None
    told: Sequence[str]


@dataclass
class AskingFrame:
    sources: dict[str, str]
    """The games that can be asked about: for each value of the menu, its label."""
    source: str
    moment: ChosenMoment | None
    suggestions: Sequence[str]
    typed: str
    reading: str
    """How the typed question was read. The phones get it only once the teacher has seen this."""


class QuestionForm:
    """Only a finished table can be chosen, so that no question shows the cards of a game in play."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self._table: ClassTable | None = None
        self._seat: int | None = None
        self._step = 1
        self._typed = ""
        self._reading = ""

    def frame(self) -> AskingFrame:
        sources = {"": OWN_GAMES} if self.room.playing else {}
        for finished in self._finished():
            sources[finished.title] = f"{finished.title}: {', '.join(finished.names)}"
        table = self._chosen()
        if not table:
            return AskingFrame(sources, "", None, polls.suggestions(self.room.game), self._typed, self._reading)
        view = view_of(table.line[self._step], self._seat)
        picture = table_of(view, table.names) if view else None
        told = sentences(view, table.names) if view else []
        moment = ChosenMoment(table.names, self._seat, self._step, len(table.line) - 1, picture, told)
        suggestions = polls.suggestions(table.game, self._seat, table.names)
        return AskingFrame(sources, table.title, moment, suggestions, self._typed, self._reading)

    def act(self, click: Click) -> None:
        """The click's subject is what follows "form" in the template."""
        what, _, rest = click.subject.partition(" ")
        table = self._chosen()
        confirmed = self._reading
        self._reading = ""
        match what:
            case "source":
                self._choose(next((one for one in self._finished() if one.title == click.value), None))
            case "seat" if table:
                self._seat = table.game.seats[int(rest)] if rest else None
            case "step" if table:
                self._step = min(max(1, int(rest or click.value)), len(table.line) - 1)
            case "read":
                self._typed = click.fields.get("fact", "")
                self._reading = self._prepare(self._typed).entry.text
            case "confirm" if confirmed and not self.room.poll:
                self.room.ask(self._prepare(self._typed))
                self._typed = ""
            case "ask" if not self.room.poll:
                self.room.ask(self._prepare(rest))

    def _finished(self) -> list[ClassTable]:
        """The latest round first."""
        return [table for tables in reversed(self.room.rounds) for table in tables if not table.going]

    def _chosen(self) -> ClassTable | None:
        if not self._table and not self.room.playing:
            self._choose(next(iter(self._finished()), None))
        return self._table

    def _choose(self, table: ClassTable | None) -> None:
        """Begin at the middle of the game, as a spectator: showing a seat's cards is the teacher's own choice."""
        self._table = table
        if table:
            self._step = max(1, len(table.line) // 2)
            self._seat = None

    def _prepare(self, text: str) -> polls.PreparedPoll:
        if table := self._chosen():
            return polls.in_replay(text, table.replay(), self._step, self._seat)
        return polls.in_own_games(text, self.room.tables)

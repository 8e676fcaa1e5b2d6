"""The page that a student takes home: their own games from their own seat, their answers, and where each game turned.

It is one file that needs no network. A card game is first cut down to what the seat saw, and all else is made from
that record, so the page can't hold a card that the student wasn't shown.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tablekit.analysis.review.reports import PlayerReport
from tablekit.analysis.review.reviews import review
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import OutOfReach
from tablekit.display import painter
from tablekit.display.frames import Tabletop
from tablekit.display.tabletop import table_of
from tablekit.display.templating import render, script, stylesheet
from tablekit.display.words import number
from tablekit.replay.tree import Replay
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.roster import Student
from tablekit.ui.classroom.screens import PAGE, TAKE_HOME
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.perspectives import seen, told

FILE_NAME = "my-games.html"
REVIEW_EFFORT = 0.3
"""A share of the usual work, since one computer reviews the games of a whole class."""
NOTES = {"bot": "(A bot made this move.)", "timer": "(Time ran out, so a bot made this move.)"}

_reports: WeakKeyDictionary[ClassTable, dict[tuple[int, tuple[str, ...]], PlayerReport]] = WeakKeyDictionary()
"""The reviews of finished games, by seat and by the names that they speak of."""


class HomeStep(NamedTuple):
    table: Tabletop
    told: Sequence[str]


class HomeGame(NamedTuple):
    """One game from the student's seat. `record` is its replay file in Base64, if it is a card game."""

    title: str
    file_name: str
    outcome: str
    steps: Sequence[HomeStep]
    report: PlayerReport | None
    record: str


class HomeAnswer(NamedTuple):
    words: str
    where: str
    feedback: Sequence[str]


def take_home(room: Room, student: Student) -> Callable[[], str]:
    """Note what the student may be shown now. Hold the room's lock for this, but not for the slow work it returns."""
    name = student.name
    score = room.score(student)
    seats = [(table, table.students.index(student), table.replay(), table.in_play) for table in room.tables_of(student)]
    answers = [
        HomeAnswer(
            poll.record(student)["fact"], "in your game" if poll.own_games else poll.entry.where, poll.feedback(student)
        )
        for poll in room.polls
        if student in poll.answers
    ]

    def page() -> str:
        values = {"name": name, "score": "" if score is None else number(score), "answers": answers}
        games = [_game(*seat) for seat in seats]
        styles = stylesheet(f"{PAGE}.css", f"{TAKE_HOME}.css")
        return render(
            f"{TAKE_HOME}.html", games=games, painter=painter, styles=styles, script=script(f"{TAKE_HOME}.js"), **values
        )

    return page


def annotate_log(log: Sequence[Sequence[str]], table: ClassTable) -> list[Sequence[str]]:
    """A table's log, with a note on each move that a bot made for a student."""
    noted = list(log)
    for step, by in table.steps_not_by_people().items():
        mover = table.line[step - 1].turn
        if by in NOTES and step <= len(noted) and noted[step - 1] and mover is not None and table.students[mover]:
            noted[step - 1] = [*noted[step - 1], NOTES[by]]
    return noted


def _game(table: ClassTable, seat: int, replay: Replay, in_play: bool) -> HomeGame:
    result = replay.main_line[-1].state.result
    carded = isinstance(replay.game, CardGame)
    own = replay.seen_by(seat)[0] if carded else replay
    steps = []
    for node in own.main_line[1:]:
        before = seen(node.parent, seat) if node.parent else None
        note = [NOTES[node.by]] if node.by in NOTES and node.mover == seat else []
        steps.append(HomeStep(table_of(seen(node, seat), own.names, before=before), told(node, seat, own.names) + note))
    if not result:
        outcome = "Still being played." if in_play else "Not played to the end."
    else:
        outcome = "You won." if seat in result.winners else "You didn't win."
        if not set(result.payoffs) <= {0, 1}:
            outcome += f" Your payoff: {number(result.payoffs[seat])}."
    return HomeGame(
        title=f"Round {table.round}: {replay.game.title}",
        file_name=f"round-{table.round}.replay",
        outcome=outcome,
        steps=steps,
        report=_report(table, own, seat) if result else None,  # During a game, a review would be a hint.
        record=b64encode(own.to_text().encode()).decode() if carded else "",
    )


def _report(table: ClassTable, replay: Replay, seat: int) -> PlayerReport | None:
    known = _reports.setdefault(table, {})
    key = seat, replay.names
    if key not in known:
        with suppress(OutOfReach):
            known[key] = review(replay, seats=[seat], effort=REVIEW_EFFORT).report(seat)
    return known.get(key)

"""Predict, then reveal: each student gives the chance of a fact, to be set beside the seat's belief and the truth.

A question is first prepared, which reads its words and changes nothing, so the teacher can see how it was read. It is
about each student's own game (`in_own_games`), or about one step of a replay (`in_replay`). Once asked, it is a `Poll`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypedDict

from tablekit._util.arguments import whole
from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact, holds
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.core.seating import named
from tablekit.core.seats import view_of
from tablekit.display.frames import Tabletop
from tablekit.display.tabletop import table_of
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.nested import truth
from tablekit.language.checks import checked
from tablekit.language.topics import natural_questions
from tablekit.language.wording import in_words
from tablekit.replay.tree import Replay
from tablekit.ui.classroom.entries import AskEntry, RightAnswer
from tablekit.ui.classroom.roster import Student
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.perspectives import told

EVERYONE = "everyone"
SAMPLES = 3200
MOST_SUGGESTIONS = 12
NEIGHBOURS = {"student": 0, "next player": 1, "opponent": 1, "previous player": -1}
"""Words for a seat, by how far it is to the left of the seat that is asked."""
_NEIGHBOUR = re.compile(rf"\b(?:the |my |your )?({'|'.join(NEIGHBOURS)})\b", re.IGNORECASE)


class PollCase(NamedTuple):
    """The question as it is put to one student, or to everyone. A one-chair record has no state."""

    fact: Fact
    view: View
    state: State | None
    names: Sequence[str]

    @property
    def words(self) -> str:
        return in_words(self.fact, self.view.game, self.names)

    def right_answer(self, policy: Policies) -> RightAnswer:
        held = belief(self.view, policy=policy, samples=SAMPLES)
        p = held.probability(self.fact)
        real = truth(self.fact, self.state) if self.state else None
        return RightAnswer(belief=float(p), exact=p.exact, truth=real, model=named(held.model, self.names))


class PreparedPoll(NamedTuple):
    """A question that has been read and not yet asked. `scene` is the table that it is about, if there is one."""

    entry: AskEntry
    cases: dict[str, PollCase]
    scene: Tabletop | None = None


def in_own_games(fact: Fact | str, tables: Iterable[ClassTable]) -> PreparedPoll:
    """Prepare a question about the game that each student is playing now."""
    cases = {}
    readings = set()
    for table in tables:
        for seat, student in enumerate(table.students):
            view = view_of(table.state, seat) if student and not student.removed and table.going else None
            if student and view:
                case = PollCase(_read(fact, table.game, seat, ()), view, table.state, table.names)
                cases[str(student.number)] = case
                readings.add(in_words(case.fact, table.game, _names_from(seat, table.game.players)))
    if not cases:
        raise ValueError("no game is being played: start a round, or ask about a finished game")
    # A question that names a seat by its number is about a different neighbour for each student.
    first = next(iter(cases.values()))
    text = readings.pop() if len(readings) == 1 else in_words(first.fact, first.view.game)
    words = {key: case.words for key, case in cases.items()}
    return PreparedPoll(AskEntry(text, "each in their own game", [], words), cases)


def in_replay(fact: Fact | str, replay: Replay, step: int, seat: int | None) -> PreparedPoll:
    """Prepare a question about a replay after one of its steps, as a seat or a spectator sees it then."""
    line = replay.main_line
    names = replay.names
    node = line[whole("step", step, -len(line), len(line) - 1)]
    view = node.view(seat)
    case = PollCase(_read(fact, replay.game, seat, names), view, node.state if replay.chair is None else None, names)
    who = "a spectator" if seat is None else names[seat]
    where = f"as {who} sees it after step {node.depth}" + (f" ({replay.title})" if replay.title else "")
    log = [" ".join(told(earlier, seat, names)) for earlier in line[1 : node.depth + 1]]
    entry = AskEntry(case.words, where, log, {EVERYONE: case.words}, replay.to_text(), seat, who)
    return PreparedPoll(entry, {EVERYONE: case}, table_of(view, names))


def usual_seat(replay: Replay, step: int) -> int | None:
    """The chair of a one-chair record, or else whoever moves next."""
    if replay.chair is not None:
        return replay.chair_seat
    line = replay.main_line
    turn = line[whole("step", step, -len(line), len(line) - 1)].turn
    return None if turn == CHANCE else turn


def suggestions(game: Game, seat: int | None = 0, names: Sequence[str] = ()) -> list[str]:
    """The game's natural questions for a seat, in words that can be asked.

    Without `names` they suit each student's own game, so they speak only of the seat's neighbours.
    """
    if not isinstance(game, CardGame):
        return []
    others = [other for other in game.seats if other != seat] if names else [((seat or 0) + 1) % game.players]
    said = (in_words(fact, game) for fact in _natural_facts(game, seat, others))
    fitting = [text for text in said if {int(number) for number in re.findall(r"\bp(\d+)\b", text)} <= set(others)]
    if not fitting and not names:  # Where only one seat has a secret, the question names that seat.
        return suggestions(game, None, [f"p{other}" for other in game.seats])
    called = names or _names_from(seat or 0, game.players)
    return [named(text, called) for text in dict.fromkeys(fitting)][:MOST_SUGGESTIONS]


def _natural_facts(game: CardGame, seat: int | None, others: Sequence[int]) -> Iterator[Fact]:
    """Who holds each card that matters most, or what lies in each such zone. The game's own facts come second."""
    layout = game.layout
    private = [zone for other in others for zone in layout.private(other)]
    for at, topic in enumerate(natural_questions(game, seat)):
        if topic in layout.zones:
            yield from (holds(topic, card) for card in reversed(layout.kinds(topic)))
        else:
            places = [zone for zone in private if topic in layout.kinds(zone)]
            yield from (
                holds(zone, topic) for zone in places if layout.zones[zone].kind == layout.zones[places[0]].kind
            )
        if at == 0:
            yield from game.facts().values()


def _names_from(seat: int, players: int) -> list[str]:
    """What each seat is called in a question that every student answers from their own seat."""
    around = ["the student", *(f"the player {far} seats on" for far in range(1, players))]
    if players > 1:
        around[-1] = "the previous player"
        around[1] = "the next player" if players > 2 else "the opponent"
    return [around[(other - seat) % players] for other in range(players)]


def _read(fact: Fact | str, game: Game, seat: int | None, names: Sequence[str]) -> Fact:
    def seat_for(found: re.Match[str]) -> str:
        word = found[1].lower()
        if seat is None or any(word in name.lower() for name in names):
            return found[0]
        if word == "opponent" and game.players > 2:
            raise ValueError("there are several opponents: say 'the next player' or 'the previous player'")
        return f"p{(seat + NEIGHBOURS[word]) % game.players}"

    return checked(_NEIGHBOUR.sub(seat_for, fact) if isinstance(fact, str) else fact, game, names, seat)


class AnswerRecord(TypedDict):
    """One student's answer to one question. A Brier score is the squared distance from the truth."""

    question: int
    fact: str
    student: str
    answer: float
    belief: float | None
    exact: bool | None
    truth: bool | None
    brier: float | None
    belief_brier: float | None


class Poll:
    """A question that has been asked. All of it comes from the journal, so a resumed class has its questions too."""

    def __init__(self, number: int, entry: AskEntry, tables: Sequence[ClassTable], hosted: Sequence[Game]) -> None:
        self.number = number
        self.entry = entry
        self.own_games = EVERYONE not in entry.words
        self.right_answers: dict[str, RightAnswer] = {}
        self.answers: dict[Student, float] = {}
        self.revealed = False
        """Whether it takes no more answers, and each phone is told the chance from its seat."""
        self.truth_told = False
        """Whether the class may be told the truth, which never happens while the question's games are in play."""
        self.closed = False
        """Whether the class has gone on from it."""
        self._tables = tables if self.own_games else ()
        self._hosted = hosted

    @property
    def in_play(self) -> bool:
        return any(table.in_play for table in self._tables)

    @cached_property
    def scene(self) -> Tabletop | None:
        """The table that the question is about. After resuming, it is drawn again from the journal's replay."""
        for game in (None, *self._hosted) if self.entry.replay else ():
            with suppress(ValueError):
                replay = Replay.from_text(self.entry.replay or "", game=game)
                return table_of(replay.main_line[len(self.entry.log)].view(self.entry.seat), replay.names)
        return None

    @property
    def records(self) -> list[AnswerRecord]:
        return [self.record(student) for student in sorted(self.answers, key=lambda student: student.number)]

    def reveal(self, truth: bool | None) -> None:
        self.revealed = True
        self.truth_told = not self.own_games if truth is None else truth

    def case(self, student: Student) -> str | None:
        """The key of the student's form of the question, or None if the student wasn't asked."""
        return next((key for key in (str(student.number), EVERYONE) if key in self.entry.words), None)

    def record(self, student: Student) -> AnswerRecord:
        case = self.case(student) or ""
        answer = self.answers[student]
        right = self.right_answers.get(case, {})
        p = right.get("belief")
        real = right.get("truth")
        return AnswerRecord(
            question=self.number,
            fact=self.entry.words[case],
            student=student.name,
            answer=answer,
            belief=p,
            exact=right.get("exact"),
            truth=real,
            brier=None if real is None else round((answer - real) ** 2, 6),
            belief_brier=None if real is None or p is None else round((p - real) ** 2, 6),
        )

    def feedback(self, student: Student) -> list[str]:
        """What one student may be told now: their answer, then the chance from their seat, and last the truth."""
        said = [f"You said {self.answers[student]:.0%}."] if student in self.answers else []
        right = self.right_answers.get(self.case(student) or "", {})
        if self.revealed and "belief" in right:
            chance = chance_in_words(right["belief"], right["exact"])
            said.append(f"From what this seat had seen, the chance was {chance}, if {right['model']}.")
        if self.truth_told and right.get("truth") is not None:
            said.append(f"It was {'true' if right['truth'] else 'false'}.")
        return said


def chance_in_words(p: float, exact: bool = True) -> str:
    """A percentage that never rounds to certainty, and says so if it is an estimate."""
    if 0 < p < 0.005:
        return "under 1%"
    if 0.995 <= p < 1:
        return "over 99%"
    return f"{p:.0%}" if exact else f"about {p:.0%}"

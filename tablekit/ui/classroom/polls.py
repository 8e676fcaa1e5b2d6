"""Predict, then reveal: each student gives a fact's probability, to be set beside the seat's belief and the truth."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from tablekit._util.arguments import whole
from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.core.seating import named
from tablekit.display.tabletop import table_of
from tablekit.display.words import view_of
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.nested import truth
from tablekit.language.checks import checked
from tablekit.language.queries import query
from tablekit.language.wording import in_words
from tablekit.replay.tree import Replay
from tablekit.ui.classroom.journal import Line
from tablekit.ui.classroom.tables import ClassTable, Student
from tablekit.ui.perspectives import told

EVERYONE, SAMPLES = "everyone", 3200
NEIGHBOURS = {"me": 0, "next player": 1, "opponent": 1, "previous player": -1}
_NEIGHBOUR = re.compile(rf"\b(?:the |my |your )?({'|'.join(NEIGHBOURS)})\b", re.IGNORECASE)


class Case(NamedTuple):
    """The question as it is put to one student, or to everyone. A one-chair record has no state."""

    fact: Fact
    view: View
    state: State | None
    names: Sequence[str]

    @property
    def words(self) -> str:
        return named(in_words(self.fact, self.view.game), self.names)

    def solved(self, policy: Policies) -> Line:
        held = belief(self.view, policy=policy, samples=SAMPLES)
        p, real = held.probability(self.fact), truth(self.fact, self.state) if self.state else None
        return {"belief": float(p), "exact": p.exact, "truth": real, "model": named(held.model, self.names)}


def in_own_games(fact: Fact | str, tables: Iterable[ClassTable]) -> tuple[Line, dict[str, Case]]:
    cases = {
        str(student.number): Case(_read(fact, table.game, seat, ()), view, table.state, table.names)
        for table in tables
        for seat, student in enumerate(table.students)
        if student and table.going and (view := view_of(table.state, seat))
    }
    if not cases:
        raise ValueError("no game is being played: start a round, or ask about a step of a replay")
    text = fact if isinstance(fact, str) else in_words(fact, next(iter(cases.values())).view.game)
    return {"text": text, "where": "each in their own game", "table": None, "log": []}, cases


def in_replay(fact: Fact | str, replay: Replay, step: int, seat: int | None) -> tuple[Line, dict[str, Case]]:
    line, names = replay.main_line, replay.names
    node = line[whole("step", step, -len(line), len(line) - 1)]
    view, who = node.view(seat), "a spectator" if seat is None else names[seat]
    case = Case(_read(fact, replay.game, seat, names), view, node.state if replay.chair is None else None, names)
    log = [" ".join(told(earlier, seat, names)) for earlier in line[1 : node.depth + 1]]
    where = f"as {who} sees it after step {node.depth}" + (f" ({replay.title})" if replay.title else "")
    return {"text": case.words, "where": where, "table": table_of(view, names), "log": log}, {EVERYONE: case}


def examples(game: Game) -> list[str]:
    """Questions that suit every student's own game: the game's own facts, then a card of the next player's."""
    if not isinstance(game, CardGame):
        return []
    zones = [zone for zone in game.layout.zones.values() if zone.owner == 1 and zone.seen_by == "owner"]
    held = [f"p1 holds {game.card(card).name}" for zone in zones[:1] for card in game.layout.kinds(zone.name)]
    facts = [text for text in game.facts() if set(re.findall(r"\bp\d+\b", text)) <= {"p1"}]
    return [re.sub(r"\bp1\b", "the next player", text) for text in facts + held]


def usual_seat(replay: Replay, step: int) -> int | None:
    """The chair of a one-chair record, or else whoever moves next."""
    line = replay.main_line
    turn = line[whole("step", step, -len(line), len(line) - 1)].turn
    return replay.chair_seat if replay.chair is not None else None if turn == CHANCE else turn


def _read(fact: Fact | str, game: Game, seat: int | None, names: Sequence[str]) -> Fact:
    if not isinstance(fact, str):
        return checked(fact, game)
    if seat is not None and not names:
        fact = _NEIGHBOUR.sub(lambda found: f"p{(seat + NEIGHBOURS[found[1].lower()]) % game.players}", fact)
    return query(fact, game, names)


class Poll:
    """All of it comes from the journal's lines, so a resumed class has its questions too."""

    def __init__(self, number: int, line: Line, tables: Sequence[ClassTable]) -> None:
        self.number, self.line, self.tables = number, line, tables
        self.words: dict[str, str] = line["words"]
        self.solutions: dict[str, Line] = {}
        self.answers: dict[Student, float] = {}
        self.revealed = self.truth_told = self.closed = False

    def case(self, student: Student) -> str | None:
        return next((key for key in (str(student.number), EVERYONE) if key in self.words), None)

    def record(self, student: Student) -> dict[str, Any]:
        case, answer = self.case(student) or "", self.answers[student]
        solution = self.solutions.get(case, {})
        p, real = solution.get("belief"), solution.get("truth")
        return {
            "question": self.number,
            "fact": self.words[case],
            "student": student.name,
            "answer": answer,
            "belief": p,
            "exact": solution.get("exact"),
            "truth": real,
            "brier": None if real is None else round((answer - real) ** 2, 6),
            "belief_brier": None if real is None or p is None else round((p - real) ** 2, 6),
        }

    @property
    def records(self) -> list[dict[str, Any]]:
        return [self.record(student) for student in sorted(self.answers, key=lambda student: student.number)]

    def summary(self, names: bool = False) -> dict[str, Any]:
        """What the reveal shows. Not even the order of its points tells who is who."""
        records = self.records if self.truth_told else []
        kept = ("belief", "exact", "truth", "answer", "brier")
        points = [{key: one[key] for key in kept} | {"name": one["student"] if names else ""} for one in records]
        points.sort(key=lambda point: (point["belief"] or 0, bool(point["truth"]), point["answer"]))
        scores = {key: [one[key] for one in records if one[key] is not None] for key in ("brier", "belief_brier")}
        solved = list(self.solutions.values())
        return {
            "text": self.line["text"],
            "where": self.line["where"],
            "points": points,
            "withheld": not self.truth_told,
            "model": next((one["model"] for one in solved if "model" in one), ""),
            "trouble": next((one["trouble"] for one in solved if "trouble" in one), ""),
            **{key: fmean(values) if values else None for key, values in scores.items()},
        }

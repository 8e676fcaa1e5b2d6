"""The Review tab: one player at a time, with a chart of their prospects, their turning points and their decisions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tablekit.analysis.review.reports import PlayerReport
from tablekit.analysis.review.reviews import Review, review
from tablekit.analysis.review.wording import CHANCE_OF_WINNING
from tablekit.core.policies import Policies
from tablekit.display.events import Click
from tablekit.display.frames import Message, button, message
from tablekit.display.theme import seat_colour
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.tree import Replay
from tablekit.ui.perspectives import Perspective
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.frames import Chart, ChartPoint, ReviewFrame

Start = Callable[[str, Callable[[], Any], Callable[[Any], object]], None]
"""Starts a job, given its label, its work and what to do with the result."""
Visit = Callable[[Node, str, Perspective], None]
"""Shows a step of a possible world, given the words that say what it is and the perspective."""


class ReviewKey(NamedTuple):
    """What a review is of. Comments may change and leave it the same."""

    seat: int
    steps: tuple[tuple[str, tuple[str, ...]], ...]
    model: int
    """The identity of the model of play, which needn't be hashable."""


class ReviewPanel:
    """A seat sees only its own review, which rests on its own view. With all cards open, any player's can be chosen."""

    def __init__(self, editor: Editor, start: Start, visit: Visit) -> None:
        self.editor = editor
        self.navigator = editor.navigator
        self.replay = editor.replay
        self._start = start
        self._visit = visit
        self._model: Policies = None
        self._asked: ReviewKey | None = None
        self._reviews: dict[ReviewKey, tuple[Review, PlayerReport]] = {}
        self._hindsight: dict[ReviewKey, Mapping[int, float]] = {}

    def follow(self, model: Policies) -> None:
        """Start the review that is to show, unless it is done or was stopped. Even play gives it no model."""
        self._model = model if callable(model) else None
        subject = self._subject()
        if subject is None or subject in self._reviews or subject == self._asked:
            return
        self._asked = subject
        replay = self.replay.copy()
        policy = self._model

        def work() -> tuple[Review, PlayerReport]:
            found = review(replay, model=policy, seats=[subject.seat])
            return found, found.report(subject.seat)

        label = f"Reviewing {replay.names[subject.seat]}'s moves"
        self._start(label, work, lambda done: self._reviews.setdefault(subject, done))

    def act(self, click: Click) -> Message | None:
        """Take a click named "review …"."""
        verb, _, number = click.subject.partition(" ")
        subject = self._subject()
        if verb == "player" and self.navigator.seat == OPEN:
            self.replay.game.check_player(int(number))
            self.navigator.believer = int(number)
        elif subject is None or subject not in self._reviews:
            self._asked = None
        elif verb == "write":
            return self._write(self._reviews[subject][0])
        elif verb == "hindsight" and self.navigator.seat == OPEN:
            if self._hindsight.pop(subject, None) is None:
                found = self._reviews[subject][0]
                keep = lambda chances: self._hindsight.setdefault(subject, chances[subject.seat])  # noqa: E731
                self._start("Playing on from every step", lambda: found.chances, keep)
        elif verb == "line":
            point = self._reviews[subject][1].points[int(number)]
            self._step_through(point.example, point.step, subject.seat)
        return None

    def frame(self, is_working: bool) -> ReviewFrame:
        """The review of the player on show."""
        subject = self._subject()
        is_open = self.navigator.seat == OPEN
        players = [
            button(f"review player {seat}", name, "main" if subject and seat == subject.seat else "")
            for seat, name in enumerate(self.replay.names if is_open else ())
        ]
        if subject is None:
            return ReviewFrame([], None, None, "A spectator makes no decisions. Choose a player under Seen by.", [])
        if subject not in self._reviews:
            keys = [] if is_working else [button("review start", "Review this player", "main")]
            return ReviewFrame(players, None, None, "Each decision is weighed from what the player knew then.", keys)
        found, report = self._reviews[subject]
        hindsight = self._hindsight.get(subject, {}) if is_open else {}
        keys = [button("review write", "Write it into the replay")] if report.points else []
        if is_open:
            keys.append(button("review hindsight", "Chart in hindsight", "on" if hindsight else ""))
        chart = chart_of(report, found.measure, len(subject.steps) - 1, hindsight) if report.outlook else None
        return ReviewFrame(players, report, chart, found.basis, keys)

    def _subject(self) -> ReviewKey | None:
        navigator = self.navigator
        seat = (navigator.believer or 0) if navigator.seat == OPEN else navigator.seat
        steps = tuple((node.move, node.notes) for node in self.replay.main_line)
        return None if seat is None else ReviewKey(seat, steps, id(self._model))

    def _write(self, found: Review) -> Message:
        with self.editor.editing() as node:
            self.editor.adopt(found.written_into(self.replay.copy()), node.path)
        return message("Each clear mistake has a mark, a comment and a variation, for its player only.")

    def _step_through(self, example: Replay, step: int, seat: int) -> None:
        words = f"one deal that {self.replay.names[seat]} thought possible, played on from the better move"
        self._visit(example.main_line[step], words, OPEN)


def chart_of(report: PlayerReport, measure: str, last: int, hindsight: Mapping[int, float]) -> Chart:
    """A player's prospects after each of their decisions, with the turning points numbered."""
    figures: dict[int, float] = dict(report.outlook)
    signs = {point.step: str(number) for number, point in enumerate(report.points, 1)}
    if report.moment:
        signs.setdefault(report.moment.step, "★")
        figures.setdefault(report.moment.step, report.moment.after)
    is_chance = measure == CHANCE_OF_WINNING
    values = [*figures.values(), *hindsight.values()]
    low, high = (0.0, 1.0) if is_chance else (min(0.0, *values), max(0.0, *values))

    def said(value: float) -> str:
        return f"{value:.0%}" if is_chance else f"{value:.2g}"

    def placed(by_step: Mapping[int, float], marked: Mapping[int, str]) -> list[ChartPoint]:
        points = []
        for step, value in sorted(by_step.items()):
            words = f"Step {step}: {'' if getattr(value, 'exact', False) else 'about '}{said(value)}"
            height = 100 * (high - value) / (high - low or 1)
            points.append(ChartPoint(step, 100 * step / max(last, 1), height, words, marked.get(step, "")))
        return points

    title = f"{report.name}'s {measure}, as {report.name} could judge it"
    colour = seat_colour(report.seat)
    return Chart(title, colour, placed(figures, signs), placed(hindsight, {}), said(high), said(low), last)

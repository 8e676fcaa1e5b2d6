"""One seat's screen at a live game: its frame, with the rules, beliefs and hint that it has asked for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from tablekit.bots.included import bot
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import describe
from tablekit.core.facts import Fact
from tablekit.core.narration import move_sentence
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, View
from tablekit.core.seating import named
from tablekit.display.events import Click, MoveMade, ScreenEvent, Stale
from tablekit.display.frames import Button, Frame, Message, marks
from tablekit.display.grids import Grid, beliefs_of, deduced_cards, grid_of, percent
from tablekit.games.reference import rules_card
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.language.wording import in_words
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.live import LiveGame
from tablekit.ui.models import models_of, shifted

SAMPLES = 3200
TOOLS = {"log": "Log", "rules": "Rules", "beliefs": "Beliefs", "hint": "Hint"}
HELP = (*TOOLS, "model", "cell")
"""The names of the clicks that a screen answers by itself."""


class HelpTopic(NamedTuple):
    """Something that a job works out for the seat: its name, and what it depends on besides the view."""

    name: str
    subject: Hashable = None


class Believed(NamedTuple):
    """A seat's belief, with what the screen draws of it."""

    held: Belief
    grid: Grid
    deduced: list[tuple[str, str]]


class Screen:
    """The screen of a seat, or of a spectator for None. `on_change()` says that this screen alone has a new frame."""

    def __init__(
        self,
        live: LiveGame,
        seat: int | None,
        *,
        beliefs: bool = True,
        hints: bool = True,
        models: Mapping[str, Policies] | None = None,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.live = live
        self.seat = seat
        self.beliefs = beliefs
        self.hints = hints
        self.on_change = on_change
        self.models = models or models_of(live.game)
        self.model = next(iter(self.models))
        self.jobs = Jobs(live.lock, self._report)
        self.panel = ""
        """Which of "log", "beliefs" and "rules" is open."""
        self._view: View | None = None
        self._answers: dict[HelpTopic, Any] = {}
        """For `_view`, each answer, or the error that came in its place."""
        self._hinting = False
        self._progress = ""
        self._fact: Fact | None = None
        self._wanted: list[Hashable] = []

    def frame(self, *, open_cards: bool = False) -> Frame:
        """What the seat sees now. With `open_cards`, the table shows every card."""
        with self.live.lock:
            offered = self._offered()
            panel = self.panel if self.panel in offered else ""
            found = self._follow(panel == "beliefs", "hint" in offered)
            errors = {topic: error for topic, error in found.items() if isinstance(error, Exception)}
            found = {topic: answer for topic, answer in found.items() if topic not in errors}
            believed: Believed | None = found.get("beliefs")

            frame = self.live.frame(self.seat, open_cards=open_cards, deduced=believed.deduced if believed else ())
            frame.tools = [Button(name, TOOLS[name], "on" if name == panel else "") for name in offered]
            frame.panel = panel
            frame.footnote = self._progress
            for topic, error in errors.items():
                frame.notices.append(Message(named(f"No {topic}: {describe(error)}", self.live.names)))
            if "hint" in found:
                frame.notices.append(Message(found["hint"]))
            if panel == "rules":
                frame.rules = rules_of(self.live.game)
            if panel == "beliefs":
                waiting = Grid("" if "beliefs" in errors else "Working out your beliefs…", [], [])
                frame.beliefs = beliefs_of(believed.grid if believed else waiting)
                models = self.models if len(self.models) > 1 else ()
                frame.models = [Button(f"model {name}", name, "on" if name == self.model else "") for name in models]
                if believed and self.models[self.model] is not None:
                    frame.shifts = found.get("shifts", ["Click a chance to see which moves shifted it most."])
            return frame

    def act(self, event: ScreenEvent) -> None:
        """A move raises `Stale` if its step has passed, and `IllegalMove` if it can't be made."""
        with self.live.lock:
            if isinstance(event, MoveMade) and self.seat is not None:
                self.live.move(self.seat, event.move, -1 if event.step is None else event.step)
                return
            self._look()
            match event:
                case Click("hint") if "hint" in self._offered():
                    self._hinting = True
                case Click(panel) if panel in self._offered():
                    self.panel = "" if panel == self.panel else panel
                case Click("model", model) if model in self.models:
                    self.model = model
                case Click("cell", cell) if cell in self._facts():
                    self._fact = self._facts()[cell]
                case _:
                    raise Stale("that button is no longer there")
            self.on_change()

    def close(self) -> None:
        self.jobs.close()

    def _offered(self) -> tuple[str, ...]:
        playing = self.seat is not None and self.live.state.turn is not None
        return marks(
            log=isinstance(self.live.game, CardGame),
            rules=True,
            beliefs=self.beliefs and playing,
            hint=self.hints and self.seat in self.live.waiting,
        )

    def _believed(self) -> Believed | None:
        answer = self._answers.get(HelpTopic("beliefs", self.model))
        return answer if isinstance(answer, Believed) else None

    def _facts(self) -> dict[str, Fact]:
        """What each cell that is showing is about."""
        believed = self._believed()
        return {
            f"{at} {row} {column}": square.fact
            for at, block in enumerate(believed.grid.blocks if believed else ())
            for row, squares in enumerate(block.squares)
            for column, square in enumerate(squares)
        }

    def _look(self) -> View | None:
        """The seat's view. Any help that was for another view is dropped."""
        view = self.live.view(self.seat)
        if view != self._view:
            self._view = view
            self._answers = {}
            self._hinting = False
            self._fact = None
        return view

    def _follow(self, believing: bool, hinting: bool) -> dict[str, Any]:
        """The answers that are ready, by their topics' names. Jobs start for the rest, once the bots are done."""
        view = self._look() if believing or self._hinting else None
        asked: dict[HelpTopic, Callable[[], object]] = {}
        if view and hinting and self._hinting:
            asked[HelpTopic("hint")] = partial(self._hint, view)
        if view and believing:
            asked[HelpTopic("beliefs", self.model)] = partial(self._believe, view, self.models[self.model])
            believed = self._believed()
            if self._fact is not None and believed:
                asked[HelpTopic("shifts", (self.model, self._fact))] = partial(self._shifts, believed.held, self._fact)
        jobs = []
        for topic, work in asked.items():
            if topic not in self._answers and (self.seat in self.live.waiting or not self.live.jobs.busy):
                keep = partial(self._answers.__setitem__, topic)
                jobs.append(Job((topic, view), f"Working out the {topic.name}", work, keep, keep))
        wanted = [job.key for job in jobs]
        if wanted != self._wanted:
            self._wanted = wanted
            self._progress = f"{jobs[0].label}…" if jobs else ""
            self.jobs.want(jobs)
        return {topic.name: self._answers[topic] for topic in asked if topic in self._answers}

    def _report(self, line: str) -> None:
        if line != self._progress:
            self._progress = line
            self.on_change()

    def _believe(self, view: View, model: Policies) -> Believed:
        held = belief(view, policy=model, samples=SAMPLES)
        return Believed(held, grid_of(held, self.live.names), deduced_cards(held))

    def _shifts(self, held: Belief, fact: Fact) -> list[str]:
        claim = named(in_words(fact, held.view.game), self.live.names)
        told = shifted(held, fact, self.live.names)
        return [f"That {claim}: {percent(held.probability(fact))}.", *(sentence for _, sentence in told)]

    def _hint(self, view: View) -> str:
        game = view.game
        move = bot("hard")(view)
        said = move_sentence(game, view.turn or 0, move) if isinstance(game, CardGame) else f"{game.label(move)}."
        return f"Hint: {named(said, self.live.names)} A bot that sees only what you see would do that. It can be wrong."


def rules_of(game: Game) -> list[list[str]]:
    """The rules card as headings, each with its text in Markdown."""
    card = rules_card(game)
    cards = [
        [f"{', '.join(entry.name for entry in alike)} ({copies})", text]
        for (copies, text), alike in groupby(card.cards, lambda entry: (entry.copies, entry.text))
        if text
    ]
    points = [[f"{point.topic} [{point.mark}]", point.text] for point in card.points]
    rules = [
        ["" if at else heading, paragraph]
        for heading, text in card.rules.items()
        for at, paragraph in enumerate(text.split("\n\n"))
    ]
    return [[card.title, card.credit], *rules, *cards, *points]

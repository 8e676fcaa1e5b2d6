"""One seat's screen at a live game: its frame, with the rules, beliefs and hint that it has asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby
from typing import Any

from tablekit.bots.included import bot
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import describe
from tablekit.core.facts import Fact
from tablekit.core.narration import move_sentence
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, View
from tablekit.core.seating import named
from tablekit.display.frames import Frame, button, marks, message
from tablekit.display.grids import Grid, beliefs_of, grid_of, percent
from tablekit.games.reference import rules_card
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.language.wording import in_words
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.live import LiveGame, Stale
from tablekit.ui.models import models_of, shifted

SAMPLES = 3200
TOOLS = {"rules": "Rules", "beliefs": "My beliefs", "hint": "Hint"}
Event = Mapping[str, Any]
"""What the script sends: `{"move": phrase, "step": n}` or `{"click": name, "step": n}`."""


class Screen:
    """For a seat, or a spectator's None. `on_change()` says that this screen alone has a new frame."""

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
        self.live, self.seat, self.beliefs, self.hints, self.on_change = live, seat, beliefs, hints, on_change
        self.models = models or models_of(live.game)
        self.model = next(iter(self.models))
        self.jobs = Jobs(live.lock, self._report)
        self.panel = ""
        """Which of "beliefs" and "rules" is open."""
        self._view: View | None = None
        self._answers: dict[tuple[str, object], Any] = {}
        """For `_view`, by topic and subject: the answer, or the error."""
        self._hinting, self._progress = False, ""
        self._fact: Fact | None = None
        self._wanted: list[object] = []

    def frame(self) -> Frame:
        with self.live.lock:
            frame, offered = self.live.frame(self.seat), self._offered()
            frame["tools"] = [button(name, TOOLS[name], "on" if name == self.panel else "") for name in offered]
            frame["rules"] = rules_of(self.live.game) if self.panel == "rules" else []
            believing = self.panel == "beliefs" and "beliefs" in offered
            found = self._follow(believing, "hint" in offered)
            errors = {topic: error for topic, error in found.items() if isinstance(error, Exception)}
            for topic, error in errors.items():
                frame["notices"].append(message(named(f"No {topic}: {describe(error)}", self.live.names)))
                del found[topic]
            if "hint" in found:
                frame["notices"].append(message(found["hint"]))
            if believing:
                waiting = Grid("" if "beliefs" in errors else "Working out your beliefs…", [], [])
                frame["beliefs"] = beliefs_of(found["beliefs"][1] if "beliefs" in found else waiting)
                models = self.models if len(self.models) > 1 else ()
                frame["models"] = [button(f"model {name}", name, "on" if name == self.model else "") for name in models]
                if "beliefs" in found and self.models[self.model] is not None:
                    frame["shifts"] = found.get("shifts", ["Click a chance to see which moves shifted it most."])
            frame["footnote"] = self._progress
            return frame

    def act(self, event: Event) -> None:
        """A move raises `Stale` if its step has passed, and `IllegalMove` if it can't be made."""
        with self.live.lock:
            if "move" in event and self.seat is not None:
                self.live.move(self.seat, str(event["move"]), event.get("step", -1))
                return
            self._look()
            name, _, subject = (click := str(event.get("click"))).partition(" ")
            if click in self._offered():
                self._hinting |= click == "hint"
                self.panel = self.panel if click == "hint" else "" if click == self.panel else click
            elif name == "model" and subject in self.models:
                self.model = subject
            elif name == "cell" and subject in (facts := self._facts()):
                self._fact = facts[subject]
            else:
                raise Stale("that button is no longer there")
            self.on_change()

    def close(self) -> None:
        self.jobs.close()

    def _offered(self) -> list[str]:
        playing = self.seat is not None and self.live.state.turn is not None
        return marks(rules=True, beliefs=self.beliefs and playing, hint=self.hints and self.seat in self.live.waiting)

    def _facts(self) -> dict[str, Fact]:
        """What each cell that is showing is about."""
        believed = self._answers.get(("beliefs", self.model))
        return {
            f"{at} {row} {column}": square.fact
            for at, block in enumerate(believed[1].blocks if isinstance(believed, tuple) else ())
            for row, squares in enumerate(block.squares)
            for column, square in enumerate(squares)
        }

    def _look(self) -> View | None:
        """The seat's view. The help that was for another goes."""
        if (view := self.live.view(self.seat)) != self._view:
            self._view, self._answers, self._hinting, self._fact = view, {}, False, None
        return view

    def _follow(self, believing: bool, hinting: bool) -> dict[str, Any]:
        """The answers that are ready, by topic. Jobs start for the rest, once the bots are done."""
        view, model = self._look(), self.models[self.model]
        asked: dict[tuple[str, object], Callable[[], object]] = {}
        if view and hinting and self._hinting:
            asked["hint", None] = partial(self._hint, view)
        if view and believing:
            asked["beliefs", self.model] = partial(self._believe, view, model)
            if self._fact is not None and isinstance(believed := self._answers.get(("beliefs", self.model)), tuple):
                asked["shifts", (self.model, self._fact)] = partial(self._shifts, believed[0], self._fact)
        jobs = [
            Job((key, view), f"Working out the {key[0]}", work, keep, keep)
            for key, work in asked.items()
            if key not in self._answers and (self.seat in self.live.waiting or not self.live.jobs.busy)
            for keep in [partial(self._answers.__setitem__, key)]
        ]
        if (wanted := [job.key for job in jobs]) != self._wanted:
            self._wanted, self._progress = [*wanted], f"{jobs[0].label}…" if jobs else ""
            self.jobs.want(jobs)
        return {key[0]: self._answers[key] for key in asked if key in self._answers}

    def _report(self, line: str) -> None:
        if line != self._progress:
            self._progress = line
            self.on_change()

    def _believe(self, view: View, model: Policies) -> tuple[Belief, Grid]:
        held = belief(view, policy=model, samples=SAMPLES)
        return held, grid_of(held, self.live.names)

    def _shifts(self, held: Belief, fact: Fact) -> list[str]:
        claim = named(in_words(fact, held.view.game), self.live.names)
        told = shifted(held, fact, self.live.names)
        return [f"That {claim}: {percent(held.probability(fact))}.", *(sentence for _, sentence in told)]

    def _hint(self, view: View) -> str:
        game, move = view.game, bot("search")(view)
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

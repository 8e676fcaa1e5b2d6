"""One seat's screen at a live game: its frame, with the rules, beliefs and hint that it has asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tablekit.bots.included import bot
from tablekit.controllers.frames import Beliefs, Frame, button, message
from tablekit.controllers.grids import beliefs_of, grid_of
from tablekit.controllers.jobs import Job, Jobs
from tablekit.controllers.live import LiveGame, Stale
from tablekit.controllers.words import named, view_of
from tablekit.core.errors import describe
from tablekit.core.protocol import Game, View
from tablekit.core.view import TableView
from tablekit.games.reference import rules_card
from tablekit.knowledge.beliefs import belief

SAMPLES = 3200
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
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.live, self.seat, self.beliefs, self.hints, self.on_change = live, seat, beliefs, hints, on_change
        self.jobs = Jobs(live.lock, self._report)
        self.panel = ""
        """Which of "beliefs" and "rules" is open."""
        self._view: View | None = None
        self._answers: dict[str, Any] = {}
        """For `_view`, by topic: None while it is being worked out, then the answer or the error."""
        self._progress = ""

    def frame(self) -> Frame:
        with self.live.lock:
            frame, offered = self.live.frame(self.seat), self._offered()
            labels = {"rules": "Rules", "beliefs": "My beliefs", "hint": "Hint"}
            frame["tools"] = [button(name, labels[name], "on" if name == self.panel else "") for name in offered]
            frame["rules"] = _rules(self.live.game) if self.panel == "rules" else []
            believing = self.panel == "beliefs" and "beliefs" in offered and not self.live.jobs.busy
            self._look("beliefs" if believing else "")
            for topic, answer in self._answers.items():
                if topic not in offered or (topic == "beliefs" and not believing):
                    continue
                if isinstance(answer, Exception):
                    frame["notices"].append(message(f"No {topic}: {describe(answer)}"))
                elif answer and topic == "hint":
                    frame["notices"].append(message(answer))
                elif topic == "beliefs":
                    frame["beliefs"] = answer or Beliefs(title="Working out your beliefs…", small_print=[], blocks=[])
            frame["footnote"] = self._progress
            return frame

    def act(self, event: Event) -> None:
        """A move raises `Stale` if its step has passed, and `IllegalMove` if it can't be made."""
        with self.live.lock:
            if "move" in event and self.seat is not None:
                return self.live.move(self.seat, str(event["move"]), event.get("step", -1))
            if (name := event.get("click")) not in self._offered():
                raise Stale("that button is no longer there")
            if name == "hint":
                self._look("hint")
            else:
                self.panel = "" if self.panel == name else name
            self.on_change()
            return None

    def close(self) -> None:
        self.jobs.close()

    def _offered(self) -> list[str]:
        playing = self.seat is not None and self.live.state.turn is not None
        offers = {"rules": True, "beliefs": self.beliefs and playing, "hint": self.hints and playing}
        return [name for name, on in offers.items() if on and (name != "hint" or self.seat in self.live.waiting)]

    def _look(self, topic: str) -> None:
        """Drop the help that was for another view, and start on a topic's."""
        view, asked = view_of(self.live.state, self.seat), set(self._answers)
        if moved := view != self._view:
            self._view, self._answers = view, {}
        if topic and view:
            self._answers.setdefault(topic, None)
        if moved or asked != set(self._answers):
            work = {"hint": self._hint, "beliefs": self._believe}
            wanted = [topic for topic in work if self._answers.get(topic, "") is None]
            self._progress = f"Working out the {wanted[0]}…" if wanted else ""
            keep = {topic: partial(self._answers.__setitem__, topic) for topic in wanted}
            jobs = [Job((t, view), f"Working out the {t}", partial(work[t], view), keep[t], keep[t]) for t in wanted]
            self.jobs.want(jobs)

    def _report(self, line: str) -> None:
        if line != self._progress:
            self._progress = line
            self.on_change()

    def _believe(self, view: Any) -> Beliefs:
        return beliefs_of(grid_of(belief(view, samples=SAMPLES), self.live.names))

    def _hint(self, view: Any) -> str:
        move = bot("search")(view)
        said = named(view.game.label(move), self.live.names) if isinstance(view, TableView) else move
        return f"Hint: {said}. The search bot would do that, seeing only what you see. It can be wrong."


def _rules(game: Game) -> list[list[str]]:
    """The rules card as headings, each with its text in Markdown."""
    card = rules_card(game)
    cards = [[f"{entry.name} ({entry.copies})", entry.text] for entry in card.cards if entry.text]
    points = [[f"{point.topic} [{point.mark}]", point.text] for point in card.points]
    return [[card.title, card.credit], *map(list, card.rules.items()), *cards, *points]

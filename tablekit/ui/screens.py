"""One seat's screen at a live game: its frame, with the rules, beliefs and hint that it has asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby

from markupsafe import Markup

from tablekit.bots.included import bot
from tablekit.core.cardgame import CardGame
from tablekit.core.narration import move_sentence
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, View
from tablekit.core.seating import named
from tablekit.display.events import Click, MoveMade, ScreenEvent, Stale
from tablekit.display.frames import Button, Frame, Message, marks
from tablekit.display.templating import macro
from tablekit.games.reference import rules_card
from tablekit.ui import belief_panel
from tablekit.ui.background import Background
from tablekit.ui.belief_panel import BeliefPanel
from tablekit.ui.live import LiveGame
from tablekit.ui.models import models_of

SAMPLES = 3200
TOOLS = {"log": "Log", "rules": "Rules", "beliefs": "Beliefs", "hint": "Hint"}
HELP = (*TOOLS, "pane", *belief_panel.CLICKS)
"""The names of the clicks that a screen answers by itself."""
PANES = {**belief_panel.PANES, "ask": "Why"}


class Screen:
    """The screen of a seat, or of a spectator for None. `on_change()` says that this screen alone has a new frame.

    Only a screen that `counts` says how many tables the seat can't tell apart, which is too slow for a whole class.
    """

    def __init__(
        self,
        live: LiveGame,
        seat: int | None,
        *,
        beliefs: bool = True,
        hints: bool = True,
        counts: bool = False,
        models: Mapping[str, Policies] | None = None,
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        self.live = live
        self.seat = seat
        self.beliefs = beliefs
        self.hints = hints
        self.on_change = on_change
        self.background = Background(live.lock, lambda: self.on_change())
        self.jobs = self.background.jobs
        self.panel = ""
        """Which of "log", "beliefs" and "rules" is open."""
        self.belief_panel: BeliefPanel | None = None
        """It is made when it is first opened."""
        self._counts = counts
        self._models = models or models_of(live.game)
        self._pane = "worlds"
        self._view: View | None = None
        self._hinting = False

    def frame(self, *, open_cards: bool = False) -> Frame:
        """What the seat sees now. With `open_cards`, the table shows every card."""
        with self.live.lock:
            # Help waits for the bots, unless the seat itself has a move to make.
            hold = self.live.jobs.busy and self.seat not in self.live.waiting
            return self.background.framing(partial(self._frame, open_cards), hold=hold)

    def act(self, event: ScreenEvent) -> None:
        """A move raises `Stale` if its step has passed, and `IllegalMove` if it can't be made."""
        with self.live.lock:
            if isinstance(event, MoveMade) and self.seat is not None:
                self.live.move(self.seat, event.move, -1 if event.step is None else event.step)
                return
            self._look()
            self.background.resume(retry=True)
            believing = self._believing()
            match event:
                case Click("hint") if "hint" in self._offered():
                    self._hinting = True
                case Click(panel) if panel in self._offered():
                    self.panel = "" if panel == self.panel else panel
                case Click("pane", pane) if believing and pane in PANES:
                    self._pane = pane
                case Click(name) if believing and name in belief_panel.CLICKS:
                    believing.act(event)
                    self._pane = "ask" if name == "cell" and believing.fact is not None else self._pane
                case _:
                    raise Stale("that button is no longer there")
            self.on_change()

    def close(self) -> None:
        """Stop all work."""
        self.jobs.close()

    def _frame(self, open_cards: bool) -> Frame:
        offered = self._offered()
        view = self._look() if self._hinting or self.panel == "beliefs" else None
        hint = None
        if view and self._hinting and "hint" in offered:
            hint = self.background.need(("hint", view), "Working out the hint", partial(self._hint, view))
        believing = self._believing()
        beliefs = self._belief_html(believing) if believing else None

        frame = self.live.frame(
            self.seat, open_cards=open_cards, deduced=believing.proved("certain") if believing else ()
        )
        frame.panel = self.panel if self.panel in offered else ""
        frame.tools = [Button(name, TOOLS[name], "on" if name == frame.panel else "") for name in offered]
        frame.beliefs = beliefs
        if frame.panel == "rules":
            frame.rules = rules_of(self.live.game)
        if hint:
            frame.notices.append(Message(hint))
        status = self.background.status()
        if status and status.error:
            frame.notices.append(Message(named(f"No help here: {status.text}", self.live.names)))
        elif status:
            frame.footnote = status.text
        return frame

    def _offered(self) -> tuple[str, ...]:
        playing = self.seat is not None and self.live.state.turn is not None
        return marks(
            log=isinstance(self.live.game, CardGame),
            rules=True,
            beliefs=self.beliefs and playing,
            hint=self.hints and self.seat in self.live.waiting,
        )

    def _look(self) -> View | None:
        """The seat's view. Any help that was for another view is dropped."""
        view = self.live.view(self.seat)
        if view != self._view:
            self._view = view
            self._hinting = False
            self.background.forget()
        return view

    def _believing(self) -> BeliefPanel | None:
        """The belief panel, turned to the seat's view, if it is open."""
        view = self._view
        if view is None or self.panel != "beliefs" or "beliefs" not in self._offered():
            return None
        if self.belief_panel is None:
            names = self.live.names
            models = self._models
            self.belief_panel = BeliefPanel(
                view, names, models, self.background, samples=SAMPLES, beside_a_replay=False
            )
            self.belief_panel.counts = self._counts
        self.belief_panel.look(view)
        return self.belief_panel

    def _belief_html(self, panel: BeliefPanel) -> Markup:
        panes = [pane for pane in PANES if pane != "ask" or panel.fact is not None]
        shown = self._pane if self._pane in panes else panes[0]
        tabs = [Button(f"pane {pane}", PANES[pane], "on" if pane == shown else "") for pane in panes]
        return macro(belief_panel.TEMPLATE, "with_tabs")(tabs, panel.html(shown) or "")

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

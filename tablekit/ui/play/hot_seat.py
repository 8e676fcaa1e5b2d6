"""A live game at one shared screen: whose cards may show, what can be taken back, and the autosave."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock

from tablekit.bots.included import LEVELS, as_bot, name_of
from tablekit.core.cardgame import TableState
from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Policy, State
from tablekit.display.events import Click, MoveMade, ScreenEvent, Stale
from tablekit.display.frames import Button, Frame, Message, Prompt, Tabletop
from tablekit.interop.efg_game import EfgGame
from tablekit.replay.tree import Replay
from tablekit.ui.jobs import Jobs
from tablekit.ui.live import LiveGame
from tablekit.ui.play.autosaves import Autosave, SavedGame
from tablekit.ui.screens import HELP, Screen


class HotSeat:
    """People who pass one device round, and the bots that play the other seats.

    `holder` is the person whose cards are showing, or None while the cover is down. `on_change()` announces a new
    frame. As the seats share one screen, it counts its own steps, and an event must quote the latest.
    """

    def __init__(
        self,
        start: State,
        bots: Mapping[int, Policy],
        names: Sequence[str],
        seed: int,
        practice: bool = True,
        file: Path | None = None,
        models: Mapping[str, Policies] | None = None,
    ) -> None:
        self.start = start
        self.bots = bots
        self.names = names
        self.practice = practice
        self.people = [seat for seat in start.game.seats if seat not in bots]
        self.lock = RLock()
        self.step = 0
        self.holder: int | None = None
        self.on_change: Callable[[], object] = lambda: None
        self._models = models
        self._screens: dict[int | None, Screen] = {}
        self._jobs: list[Jobs] = []
        self._file = file
        self._autosave = self._new_autosave()
        self._earlier = self._autosave.unfinished() if self._autosave else None
        self.live: LiveGame
        self._begin(seed)

    @property
    def replay(self) -> Replay:
        """The game so far, with all cards known."""
        return self._saved_game().replay(self.start.game, self.names, self.people)

    def frame(self) -> Frame:
        with self.lock:
            live = self.live
            frame = self._screens[self.holder].frame(open_cards=self._open_cards)
            if live.state.turn is None:
                frame.actions = [Button("replay", "Open as a replay", "main"), Button("again", "Play again")]
                if frame.table and _has_backs(frame.table):
                    frame.actions.append(Button("open", "Turn all cards over"))
            elif live.failure:
                frame.actions = [Button("on", "Try again"), Button("error", "Show the error (it may name cards)")]
            elif not live.waiting:
                frame.actions = [] if live.jobs.busy else [Button("on", "Go on")]
            elif self.holder is None:
                name = self.names[live.waiting[0]]
                frame.mood = "cover"
                frame.prompt = Prompt(f"Pass the device to {name}.")
                frame.actions = [Button("show", f"I am {name}: show my cards", "main")]
            elif self.holder not in live.waiting and not live.jobs.busy:
                frame.prompt = Prompt(f"Have a look; {self.names[live.waiting[0]]} is next.")
                frame.actions = [Button("hide", "Hide my cards", "main")]
            if self.practice and live.choices():
                frame.tools.append(Button("undo", "Undo"))
            if self._level() and (live.state.turn is None or not live.choices()):
                frame.tools.append(Button("level", f"Bots: {self._level()}"))
            if self._earlier and self._earlier.path:
                text = f"{_short(self._earlier.path)} holds an unfinished game of {len(self._earlier.moves)} steps."
                frame.notices.append(Message(text, buttons=[Button("resume", "Go on with that game", "main")]))
            if self._autosave and self._autosave.keeper.path:
                frame.footnote = frame.footnote or f"Saved in {_short(self._autosave.keeper.path)}"
            frame.notices += self._notices.values()
            frame.step = self.step
            return frame

    def act(self, event: ScreenEvent) -> None:
        """Raises `Stale` for an event from an earlier frame."""
        with self.lock:
            screen = self._screens[self.holder]
            if not isinstance(event, MoveMade | Click) or event.step != self.step:
                raise Stale("the table has moved on")
            if isinstance(event, Click) and event.name in HELP:
                screen.act(event)  # Asking for help leaves a half-made move as it is.
                return
            self.step += 1
            try:
                if isinstance(event, MoveMade):
                    screen.act(MoveMade(event.move, self.live.step(self.holder)))
                else:
                    self._press(event.text)
            except Exception:
                self.step -= 1
                raise

    def wait(self) -> None:
        """Until the bots have moved and any help is ready."""
        for jobs in self._jobs:
            jobs.wait()

    def close(self) -> None:
        for jobs in self._jobs:
            jobs.close()

    def _press(self, name: str) -> None:
        frame = self.frame()
        live = self.live
        offered = [*frame.actions, *frame.tools, *(key for notice in frame.notices for key in notice.buttons)]
        match name if any(key.click == name for key in offered) else None:
            case "show":
                self.holder = live.waiting[0]
            case "hide":
                self._cover()
            case "open":
                self._open_cards = True
            case "on":
                live.play_on()
            case "error" if live.failure:
                self._notices["error"] = Message(describe(live.failure), error=True)
            case "undo":
                self._undo()
            case "level":
                level = LEVELS[(LEVELS.index(self._level()) + 1) % len(LEVELS)]
                self.bots = live.bots = dict.fromkeys(self.bots, as_bot(level, live.game))
                live.play_on()
            case "again":
                self._autosave = self._new_autosave()
                self._begin(live.seed + 1)
            case "resume" if self._earlier and self._autosave:
                self._resume(self._earlier, self._autosave)
            case _:
                raise Stale("that button is no longer there")
        self.on_change()

    def _level(self) -> str:
        """The level at which all the bots play, if they do."""
        levels = {name_of(bot) for bot in self.bots.values()}
        return levels.pop() if len(levels) == 1 and levels <= set(LEVELS) else ""

    def _begin(self, seed: int, made: Iterable[tuple[int, str]] = ()) -> None:
        self.close()
        self._notices: dict[str, Message] = {}
        self._untold: set[int] = set()
        """The people who have not moved since another's move was taken back."""
        self._saved: SavedGame | None = None
        self._open_cards = False
        self.live = live = LiveGame(self.start, self.bots, self.names, seed, made=made, lock=self.lock)
        for seat in (*self.people, None):
            screen = Screen(live, seat, beliefs=self.practice, hints=self.practice, counts=True, models=self._models)
            screen.on_change = lambda: self.on_change()
            # An .efg view is only a set's number; its histories say what the seat has seen.
            screen.panel = "beliefs" if isinstance(live.game, EfgGame) else ""
            self._screens[seat] = screen
        self._jobs = [live.jobs, *(screen.jobs for screen in self._screens.values())]
        self._cover()
        live.on_move = self._moving
        live.on_change = self._changed
        live.play_on()

    def _resume(self, earlier: Replay, autosave: Autosave) -> None:
        self._earlier = None
        autosave.resume(earlier)
        saved = SavedGame.read(earlier)
        begun = len(self.start.history)
        played = zip(earlier.states()[begun:-1], saved.moves[begun:], strict=True)
        made = [*((state.turn or 0, move) for state, move in played), *saved.sealed]
        self._begin(self.live.seed if saved.seed is None else saved.seed, made)

    def _moving(self, seat: int, move: str) -> None:
        if seat in self.people:
            self._earlier = None
            self._untold.discard(seat)
            self._notices = {topic: said for topic, said in self._notices.items() if topic == "undo" and self._untold}

    def _changed(self) -> None:
        """The cover comes down, unless the holder moves again or has something new to look at."""
        live = self.live
        last = live.choices(self.holder)[-1:]
        done = not live.jobs.busy and self.holder not in live.waiting
        if done and not (last and _shown_a_secret(live.state, self.holder, len(self.start.history) + last[0].at)):
            self._cover()
        self.on_change()
        if self._autosave and (self._saved or live.choices()) and self._saved_game() != self._saved:
            self._save(self._autosave)

    def _new_autosave(self) -> Autosave | None:
        return Autosave(self._file, self.start, self.names, self.people) if self._file else None

    def _saved_game(self) -> SavedGame:
        live = self.live
        # A bot's sealed choice follows from the seed, so only people's need keeping.
        sealed = tuple(sorted((seat, move) for seat, move in live.early.items() if seat in self.people))
        return SavedGame(live.state.history, sealed, None if live.state.turn is None else live.seed)

    def _save(self, autosave: Autosave) -> None:
        self._saved = self._saved_game()
        shown = autosave.keeper.path, self._notices.pop("save", None)
        try:
            autosave.write(self._saved)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
            text = f"The game goes on, but it could not be saved to {_short(autosave.keeper.wanted)}: {cause}"
            self._notices["save"] = Message(text, error=True)
        if shown != (autosave.keeper.path, self._notices.get("save")):
            self.on_change()

    def _undo(self) -> None:
        seat = self.live.choices()[-1].seat
        self._notices.clear()
        self._open_cards = False
        if len(self.people) > 1:
            self._untold = set(self.people) - {seat}
            text = f"A move of {self.names[seat]} was taken back. Whoever undid it may have seen what followed."
            self._notices["undo"] = Message(text)
        if seat != self.holder:
            self._cover()
        self.live.undo()

    def _cover(self) -> None:
        self.holder = self.people[0] if len(self.people) == 1 else None


def _short(path: Path) -> str:
    with suppress(ValueError):
        path = path.relative_to(Path.cwd().resolve())
    return str(path)


def _has_backs(table: Tabletop) -> bool:
    piles = [*table.piles, *(pile for place in table.seats for pile in place.piles)]
    return any(not face.name for pile in piles for face in pile.cards)


def _shown_a_secret(state: State, seat: int | None, since: int) -> bool:
    """Did the later steps show the seat more than a spectator, leaving aside its own moves?"""
    if not isinstance(state, TableState):
        return False
    seen = zip(state.view(seat).steps[since:], state.view(None).steps[since:], strict=True)
    return any(mine.events != public.events or (mine.turn != seat and mine != public) for mine, public in seen)

"""A live game at one shared screen: whose cards may show, what can be taken back, and the autosave."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from threading import RLock

from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import Policy, State
from tablekit.core.table.state import TableState
from tablekit.display.frames import Frame, Message, button, message
from tablekit.interop.efg_game import EfgGame
from tablekit.replay.tree import Replay
from tablekit.ui.jobs import Jobs
from tablekit.ui.live import LiveGame, Stale, saying
from tablekit.ui.play.autosaves import Autosave
from tablekit.ui.screens import Event, Screen


class Sitting:
    """`holder` is the person whose cards are showing; None is the cover. `on_change()` announces a new frame."""

    def __init__(
        self,
        start: State,
        bots: Mapping[int, Policy],
        names: Sequence[str],
        seed: int,
        practice: bool = True,
        file: Path | None = None,
        models: Mapping[str, Policies] | None = None,
        former_names: Sequence[str] = (),
    ) -> None:
        self._models, self._former_names = models, tuple(former_names)
        self.start, self.bots, self.names, self.practice, self._file = start, bots, names, practice, file
        self.people = [seat for seat in start.game.seats if seat not in bots]
        self.lock, self.step = RLock(), 0
        self.holder: int | None = None
        self.on_change: Callable[[], object] = lambda: None
        self._screens: dict[int | None, Screen] = {}
        self._jobs: list[Jobs] = []
        self._autosave = file and Autosave(file)
        self._earlier = self._autosave and self._autosave.unfinished(start, self._unedited)
        self._begin(seed)

    @property
    def replay(self) -> Replay:
        return self._record(self.live.state.history, self.live.seed, self.names)

    def frame(self) -> Frame:
        with self.lock:
            live, frame = self.live, self._screens[self.holder].frame()
            if live.state.turn is None:
                frame["actions"] = [button("replay", "Open as a replay", "main"), button("again", "Play again")]
            elif live.failure:
                frame["actions"] = [button("on", "Try again"), button("error", "Show the error (it may name cards)")]
            elif not live.waiting:
                frame["actions"] = [] if live.jobs.busy else [button("on", "Go on")]
            elif self.holder is None:
                name = self.names[live.waiting[0]]
                frame["mood"], frame["prompt"] = "cover", saying(f"Pass the device to {name}.")
                frame["actions"] = [button("show", f"I am {name}: show my cards", "main")]
            elif self.holder not in live.waiting and not live.jobs.busy:
                frame["prompt"] = saying(f"Have a look; {self.names[live.waiting[0]]} is next.")
                frame["actions"] = [button("hide", "Hide my cards", "main")]
            if self.practice and live.choices():
                frame["tools"].append(button("undo", "Undo"))
            if self._earlier and self._earlier.path:
                text = f"{_short(self._earlier.path)} holds an unfinished game of {len(self._earlier.moves)} steps."
                frame["notices"].append(message(text, button("resume", "Go on with that game", "main")))
            if self._autosave and self._autosave.keeper.path:
                frame["footnote"] = frame["footnote"] or f"Saved in {_short(self._autosave.keeper.path)}"
            frame["notices"] += self._notices.values()
            frame["step"] = self.step
            return frame

    def act(self, event: Event) -> None:
        """Raises `Stale` for an event from an earlier frame. As seats share it, a sitting counts its own steps."""
        with self.lock:
            name, screen = event.get("click"), self._screens[self.holder]
            if event.get("step") != self.step:
                raise Stale("the table has moved on")
            if str(name).partition(" ")[0] in ("rules", "beliefs", "hint", "model", "cell"):
                screen.act(event)  # Asking for help leaves a half-made move as it is.
                return
            self.step += 1
            try:
                if "move" in event:
                    screen.act({**event, "step": self.live.step(self.holder)})
                else:
                    self._press(name)
            except Exception:
                self.step -= 1
                raise

    def wait(self) -> None:
        for jobs in self._jobs:
            jobs.wait()

    def close(self) -> None:
        for jobs in self._jobs:
            jobs.close()

    def _press(self, name: object) -> None:
        frame, live = self.frame(), self.live
        offered = [*frame["actions"], *frame["tools"], *(key for said in frame["notices"] for key in said["buttons"])]
        match name if any(key["click"] == name for key in offered) else None:
            case "show":
                self.holder = live.waiting[0]
            case "hide":
                self._cover()
            case "on":
                live.play_on()
            case "error" if live.failure:
                self._notices["error"] = message(describe(live.failure), error=True)
            case "undo":
                self._undo()
            case "again":
                self._autosave = self._file and Autosave(self._file)
                self._begin(live.seed + 1)
            case "resume" if self._earlier and self._autosave:
                earlier, self._earlier = self._earlier, None
                self._autosave.resume(earlier)
                states, seed = earlier.states()[len(self.start.history) : -1], _seed(earlier)
                made = zip(states, earlier.moves[len(self.start.history) :], strict=True)
                self._begin(live.seed if seed is None else seed, [(state.turn or 0, move) for state, move in made])
            case _:
                raise Stale("that button is no longer there")
        self.on_change()

    def _begin(self, seed: int, made: Iterable[tuple[int, str]] = ()) -> None:
        self.close()
        self._notices: dict[str, Message] = {}
        self._untold: set[int] = set()
        self._saved: State | None = None
        self.live = live = LiveGame(self.start, self.bots, self.names, seed, made=made, lock=self.lock)
        for seat in (*self.people, None):
            screen = Screen(live, seat, beliefs=self.practice, hints=self.practice, models=self._models)
            screen.on_change = lambda: self.on_change()
            # An .efg view is only a set's number; its histories say what the seat has seen.
            screen.panel = "beliefs" if isinstance(live.game, EfgGame) else ""
            self._screens[seat] = screen
        self._jobs = [live.jobs, *(screen.jobs for screen in self._screens.values())]
        self._cover()
        live.on_move, live.on_change = self._moving, self._changed
        live.play_on()

    def _moving(self, seat: int, move: str) -> None:
        if seat in self.people:
            self._earlier = None
            self._untold.discard(seat)
            self._notices = {topic: said for topic, said in self._notices.items() if topic == "undo" and self._untold}

    def _changed(self) -> None:
        """The cover comes down, unless the holder moves again or has something new to look at."""
        live, last = self.live, self.live.choices(self.holder)[-1:]
        done = not live.jobs.busy and self.holder not in live.waiting
        if done and not (last and _shown_a_secret(live.state, self.holder, len(self.start.history) + last[0].at)):
            self._cover()
        self.on_change()
        if self._autosave and live.state is not self._saved and (self._saved or live.choices()):
            self._save(self._autosave)

    def _save(self, autosave: Autosave) -> None:
        self._saved, told = self.live.state, (autosave.keeper.path, self._notices.pop("save", None))
        try:
            autosave.write(self.replay)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
            text = f"The game goes on, but it could not be saved to {_short(autosave.keeper.wanted)}: {cause}"
            self._notices["save"] = message(text, error=True)
        if told != (autosave.keeper.path, self._notices.get("save")):
            self.on_change()

    def _undo(self) -> None:
        seat = self.live.choices()[-1].seat
        self._notices.clear()
        if len(self.people) > 1:
            self._untold = set(self.people) - {seat}
            text = f"A move of {self.names[seat]} was taken back. Whoever undid it may have seen what followed."
            self._notices["undo"] = message(text)
        if seat != self.holder:
            self._cover()
        self.live.undo()

    def _cover(self) -> None:
        self.holder = self.people[0] if len(self.people) == 1 else None

    def _record(self, moves: Sequence[str], seed: int | None, names: Sequence[str]) -> Replay:
        replay = Replay.from_moves(self.start.game, moves, names=names)
        people = ", ".join(f"p{seat}" for seat in self.people)
        replay.event = f"Played in tablekit by {people} in person" if people else "Played in tablekit by bots"
        if seed is not None and replay.main_line[-1].turn is not None:
            replay.remarks["end"] = [f"To go on with the same draws: seed {seed}"]
        return replay

    def _unedited(self, replay: Replay) -> bool:
        """A table's bots, and so their names, may be other than an earlier release's."""
        names = replay.names if tuple(replay.names) == self._former_names else self.names
        return replay == self._record(replay.moves, _seed(replay), names)


def _seed(replay: Replay) -> int | None:
    found = re.search(r"-?\d+$", "".join(replay.remarks.get("end", ())))
    return int(found[0]) if found else None


def _short(path: Path) -> str:
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _shown_a_secret(state: State, seat: int | None, since: int) -> bool:
    """Did the later steps show the seat more than a spectator, leaving aside its own moves?"""
    if not isinstance(state, TableState):
        return False
    seen = zip(state.view(seat).steps[since:], state.view(None).steps[since:], strict=True)
    return any(mine.events != public.events or (mine.turn != seat and mine != public) for mine, public in seen)

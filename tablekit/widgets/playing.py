"""Play any game by clicking, with any mix of people and bots at one screen."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from random import SystemRandom
from string import ascii_uppercase
from threading import RLock

from tablekit.bots.included import Bot, as_bot, bot, greedy_of, name_of
from tablekit.bridges.efg_game import EfgGame
from tablekit.controllers.autosaves import Autosave
from tablekit.controllers.jobs import Errand, Errands
from tablekit.controllers.sitting import Sitting
from tablekit.core.arguments import whole
from tablekit.core.errors import describe
from tablekit.core.protocol import Game, Policy, State, View
from tablekit.drawing import playing_page as page
from tablekit.drawing import theme
from tablekit.drawing.picker import Picker, button
from tablekit.replay.tree import Replay, checked_names
from tablekit.solving.profiles import first_state
from tablekit.widgets.surface import Notice, Panel, Surface

Player = str | Policy
REDRAW_SECONDS = 0.3


def play(
    game: Game | State,
    bots: Player | Mapping[int, Player] | None = None,
    *,
    people: Iterable[int] | None = None,
    names: Sequence[str] | None = None,
    seed: int | None = None,
    practice: bool = True,
    autosave: bool | str | PathLike[str] = True,
) -> Play:
    """A table to play at, from the start of a game or from a state.

    `people` are the seats that people play, by default seat 0. `bots` plays the others: a bot's name, a function from
    a view to a move, or `{seat: bot}`, which leaves every other seat to a person. The default is the game's greedy
    bot, or `search` if it has none. `seed` fixes the shuffles. `practice` offers beliefs, hints and undo.
    `autosave` is a file's name, True for one in the folder `autosave`, or False.
    """
    start = first_state(game)
    seated = _seated(start.game, bots, people)
    # Letters, since a name that ends in a digit runs into the scores that follow it.
    letters = {seat: ascii_uppercase[seat % 26] * (1 + seat // 26) for seat in start.game.seats}
    usual = [f"{name_of(seated[s])[:30] if s in seated else 'Player'} {letter}" for s, letter in letters.items()]
    names = checked_names(start.game, [name[0].upper() + name[1:] for name in usual] if names is None else names)
    seed = SystemRandom().getrandbits(48) if seed is None else whole("seed", seed)
    return Play(start, seated, names, seed, practice, _file(start.game, autosave))


def _seated(game: Game, bots: Player | Mapping[int, Player] | None, people: Iterable[int] | None) -> dict[int, Policy]:
    if isinstance(people, str) or not isinstance(people, Iterable | None):
        raise ValueError(f"people must be a list of seats, such as [0, 2], not {people!r}")
    chosen = dict(bots) if isinstance(bots, Mapping) else {}
    if people is None:
        people = [seat for seat in game.seats if seat not in chosen] if isinstance(bots, Mapping) else [0]
    people = list(people)
    for seat in (*people, *chosen):
        game.check_player(seat)
        if seat in people and seat in chosen:
            raise ValueError(f"p{seat} is among the people and has a bot too")
    default = "greedy" if getattr(game, "greedy", None) else "search"
    rest = as_bot(default if bots is None or isinstance(bots, Mapping) else bots)
    seated = {seat: as_bot(chosen.get(seat, rest)) for seat in game.seats if seat not in people}
    if any(isinstance(player, Bot) and player.name == "greedy" for player in seated.values()):
        greedy_of(game)
    return seated


def _file(game: Game, autosave: bool | str | PathLike[str]) -> Path | None:
    if isinstance(autosave, bool):
        return Path("autosave", re.sub(r"[^\w-]+", "-", game.name)[:60] + ".replay").resolve() if autosave else None
    if not isinstance(autosave, str | PathLike) or Path(autosave).expanduser().is_dir():
        raise ValueError(f"autosave must be True, False or a file's name, such as 'friday.replay', not {autosave!r}")
    return Path(autosave).expanduser().resolve()


class Play(Panel):
    """Made by `tk.play`. Until the end, the page is drawn only from the view of whoever holds the device."""

    def __init__(
        self,
        start: State,
        bots: Mapping[int, Policy],
        names: Sequence[str],
        seed: int,
        practice: bool,
        file: Path | None,
    ) -> None:
        self._start, self._bots, self._names, self._practice, self._file = start, bots, names, practice, file
        self._lock = RLock()
        self._notice, self._help = Notice(), Surface()
        self._surface = Surface(on_click=self._notice.guard(self._click))
        self._errands = Errands(self._lock, lambda line: self._show_help(waiting=line))
        super().__init__([self._surface, self._notice, self._help])
        self._answers: dict[str, str] = {}
        self._actions: dict[str, Callable[[], object]] = {}
        self._drawn = 0.0
        self._begin(seed)
        self._earlier = self._autosave and self._autosave.unfinished(start)
        self._play_on()
        self._draw()

    @property
    def replay(self) -> Replay:
        """The game so far, with all cards known."""
        return self._record(self._sitting.state.history)

    def _record(self, moves: Sequence[str]) -> Replay:
        replay = Replay.from_moves(self._start.game, moves, names=self._names)
        people = ", ".join(f"p{seat}" for seat in self._sitting.people)
        replay.event = f"Played in tablekit by {people} in person" if people else "Played in tablekit by bots"
        return replay

    def _begin(self, seed: int) -> None:
        self._sitting = Sitting(self._start, self._bots, seed)
        self._autosave = self._file and Autosave(self._file, self._record)
        self._picker: Picker | None = None
        # An .efg view is only a set's number; its histories say what the seat has seen.
        self._believing = set(self._sitting.people if self._practice and isinstance(self._start.game, EfgGame) else ())
        self._viewer: Panel | None = None

    def _click(self, spot: str) -> None:
        with self._lock:
            try:
                if spot in self._actions:
                    self._actions[spot]()
                elif self._picker and self._sitting.asking and (move := self._picker.click(spot)):
                    self._earlier = None
                    self._change(lambda: self._sitting.move(move, self._thinking))
            finally:
                self._draw()

    def _change(self, action: Callable[[], object], save: bool = True) -> None:
        """Help that was for the last position, or the last person, goes before anything else is drawn."""
        self._picker, self._answers, self._drawn = None, {}, 0.0
        self._errands.want()
        self._close_replay()
        try:
            action()
        finally:
            if save:
                self._save()
        self._ask_for_help()

    def _play_on(self) -> None:
        self._change(lambda: self._sitting.advance(self._thinking), save=bool(self._sitting.decisions))

    def _save(self) -> None:
        try:
            if self._autosave:
                self._autosave.write(self._sitting.state.history)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
            self._notice.say(f"The game goes on, but it could not be saved to {self._file}: {cause}", error=True)

    def _resume(self) -> None:
        assert self._earlier and self._autosave
        earlier, self._earlier = self._earlier, None
        self._autosave.adopt(earlier)
        self._sitting.resume(earlier.states()[len(self._start.history) :])
        self._play_on()

    def _again(self) -> None:
        self._close_replay()
        self._begin(self._sitting.seed + 1)
        self._play_on()

    def _open_replay(self) -> None:
        from tablekit.widgets.viewer import watch

        self._viewer = watch(self.replay)
        self.children = [self._surface, self._notice, self._viewer]

    def _close_replay(self) -> None:
        if self._viewer:
            self.children = [self._surface, self._notice, self._help]
            self._viewer.close()
            self._viewer = None

    def _toggle_beliefs(self) -> None:
        assert self._sitting.holder is not None
        self._believing ^= {self._sitting.holder}
        self._answers.pop("beliefs", None)
        self._ask_for_help()

    def _ask_for_help(self, hint: bool = False) -> None:
        sitting, names = self._sitting, self._names
        view = sitting.view if sitting.holder is not None and sitting.state.turn is not None else None
        jobs: dict[str, Callable[[View], str]] = {}
        if hint:
            jobs["hint"] = lambda view: page.hint(view, bot("search")(view), names)
        if sitting.holder in self._believing and "beliefs" not in self._answers:
            jobs["beliefs"] = lambda view: page.beliefs(view, names)
        self._errands.want([self._errand(topic, job, view) for topic, job in jobs.items() if view])

    def _errand(self, topic: str, job: Callable[[View], str], view: View) -> Errand:
        def done(html: str) -> None:
            self._answers[topic] = html

        def failed(error: Exception) -> None:
            done(page.note(f"No {topic}: {describe(error)}"))

        return Errand((topic, view), f"Working out the {topic}", lambda: job(view), done, failed)

    def _show_help(self, waiting: str) -> None:
        answers = "".join(html for _, html in sorted(self._answers.items(), reverse=True))
        self._help.value = (page.note(waiting) if waiting else "") + answers

    def _thinking(self) -> None:
        if time.monotonic() - self._drawn > REDRAW_SECONDS:
            self._surface.value = page.table(self._sitting, self._names, None, "The bots are thinking…", "", "")
            self._drawn = time.monotonic()

    def _draw(self) -> None:
        sitting, self._actions = self._sitting, {}
        if sitting.asking and self._picker is None and (view := sitting.view):
            self._picker = Picker(view, view.moves())
        prompt, controls = self._prompt()
        self._surface.value = self._offer() + page.table(
            sitting, self._names, self._picker, prompt, controls, self._tools()
        )

    def _button(self, name: str, label: str, action: Callable[[], object], look: str = "") -> str:
        self._actions[f"play:{name}"] = action
        return button(f"play:{name}", label, look)

    def _prompt(self) -> tuple[str, str]:
        """What happens now, and the buttons for it."""
        sitting, turn = self._sitting, self._sitting.state.turn
        if turn is None:
            replay = "" if self._viewer else self._button("replay", "Open as a replay", self._open_replay, "tk-main")
            return page.verdict(sitting.state, self._names), replay + self._button("again", "Play again", self._again)
        if error := sitting.failure:
            tell = self._button("error", "Show the error (it may name cards)", lambda: self._notice.report(error))
            again = self._button("on", "Try again", self._play_on)
            return f"The bot {self._names[turn]} failed with {type(error).__name__}.", again + tell
        if turn not in sitting.people:
            return "The bots have played a long while without an end.", self._button("on", "Go on", self._play_on)
        name = self._names[turn]
        if sitting.asking:
            return f"Your move, {name}.", ""

        def hand_over() -> None:
            self._change(sitting.hand_over, save=False)

        if sitting.holder is None:
            reveal = self._button(f"show{turn}", f"I am {name}: show my cards", hand_over, "tk-main tk-uncover")
            return f"Pass the device to {name}.", reveal
        return f"Have a look; {name} is next.", self._button("hide", "Hide my cards", hand_over, "tk-main")

    def _tools(self) -> str:
        sitting, tools = self._sitting, []
        if self._practice and sitting.holder is not None and sitting.state.turn is not None and sitting.view:
            look = "tk-on" * (sitting.holder in self._believing)
            tools.append(self._button("beliefs", "My beliefs", self._toggle_beliefs, look))
        if self._practice and sitting.asking:
            tools.append(self._button("hint", "Hint", lambda: self._ask_for_help(hint=True)))
        if self._practice and sitting.decisions:
            tools.append(self._button("undo", "Undo", lambda: self._change(sitting.undo)))
        if self._autosave and self._autosave.path:
            tools.append(f"<i>Saved in {theme.escape(_short(self._autosave.path))}</i>")
        return " ".join(tools)

    def _offer(self) -> str:
        if not self._earlier or not self._earlier.path:
            return ""
        text = f"{_short(self._earlier.path)} holds an unfinished game of {len(self._earlier.moves)} steps."
        resume = self._button("resume", "Go on with that game", self._resume, "tk-main")
        return f'<div class="tk-notice tk-tray">{theme.escape(text)} {resume} or play the new one below.</div>'

    def _summary(self) -> str:
        sitting = self._sitting
        players = [f"{name} ({'bot' if seat in self._bots else 'person'})" for seat, name in enumerate(self._names)]
        return f"<a table for playing {sitting.game.title}: {', '.join(players)}>"

    def _still(self) -> str:
        # This is kept in the notebook and on the page, so it shows nobody's cards.
        return theme.styled(page.still(self._sitting.state, self._names))


def _short(path: Path) -> str:
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)

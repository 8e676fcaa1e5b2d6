"""Play any game by clicking, with any mix of people and bots at one screen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from random import SystemRandom
from string import ascii_uppercase
from typing import Any

from tablekit._util.arguments import whole
from tablekit._util.files import safe_stem
from tablekit.bots.included import as_bot, name_of, usual_bot
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, Policy, State
from tablekit.display import painter, theme
from tablekit.display.table import table_html
from tablekit.display.words import view_of
from tablekit.replay.tree import Replay, checked_names
from tablekit.solving.profiles import first_state
from tablekit.ui.live import Stale
from tablekit.ui.models import models_of
from tablekit.ui.play.hot_seat import Sitting
from tablekit.ui.screens import Event
from tablekit.ui.surface import Notice, Panel, Surface
from tablekit.ui.viewer.widget import watch

Player = str | Policy


def play(
    game: Game | State,
    bots: Player | Mapping[int, Player] | None = None,
    *,
    people: Iterable[int] | None = None,
    names: Sequence[str] | None = None,
    seed: int | None = None,
    practice: bool = True,
    autosave: bool | str | PathLike[str] = True,
    model: Policies | str = None,
) -> Play:
    """A table to play at, from the start of a game or from a state.

    `people` are the seats that people play, by default seat 0. `bots` plays the others: a bot's name, a function from
    a view to a move, or `{seat: bot}`, which leaves every other seat to a person. The default is `trained`, `greedy`
    or `search`, the first that the game has. `seed` fixes the shuffles. `practice` offers beliefs, hints and undo.
    `autosave` is a file's name, True for one in the folder `autosave`, or False. `model` is the model of play that
    beliefs start with: "even", "trained", or a policy such as `tk.fit(replays)`.
    """
    start = first_state(game)
    seated = _seated(start.game, bots, people)
    kinds = [name_of(seated[seat])[:30] if seat in seated else "player" for seat in start.game.seats]
    usual = ["bot" if kind == "trained" else kind for kind in kinds]
    former = _lettered(["greedy" if kind == "trained" else kind for kind in kinds]) if names is None else ()
    names = checked_names(start.game, _lettered(usual) if names is None else names)
    seed = SystemRandom().getrandbits(48) if seed is None else whole("seed", seed)
    file, models = _file(start.game, autosave), models_of(start.game, model)
    return Play(Sitting(start, seated, names, seed, practice, file, models, former))


def _lettered(kinds: Sequence[str]) -> list[str]:
    """Letters, since a name that ends in a digit runs into the scores that follow it."""
    letters = [ascii_uppercase[seat % 26] * (1 + seat // 26) for seat in range(len(kinds))]
    return [f"{kind[:1].upper()}{kind[1:]} {letter}".strip() for kind, letter in zip(kinds, letters, strict=True)]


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
    rest = usual_bot(game, "search") if bots is None or isinstance(bots, Mapping) else bots
    as_bot(rest)
    return {seat: as_bot(chosen.get(seat, rest), game) for seat in game.seats if seat not in people}


def _file(game: Game, autosave: bool | str | PathLike[str]) -> Path | None:
    if isinstance(autosave, bool):
        return Path("autosave", f"{safe_stem(game.name)}.replay").resolve() if autosave else None
    if not isinstance(autosave, str | PathLike) or Path(autosave).expanduser().is_dir():
        raise ValueError(f"autosave must be True, False or a file's name, such as 'friday.replay', not {autosave!r}")
    return Path(autosave).expanduser().resolve()


class Play(Panel):
    """Made by `tk.play`. Until the end, the page is drawn only from the view of whoever holds the device."""

    children: Sequence[Any]

    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self._notice = sitting, Notice()
        self.surface = Surface(on_event=self._notice.guard(self._act))
        super().__init__([self._notice, self.surface])
        self.own(sitting)
        # The cell waits for the opening moves, so that the next line of a program finds them made.
        try:
            sitting.wait()
            with sitting.lock:
                sitting.on_change = self._notice.guard(self._draw)
                self._draw()
        except BaseException:
            self.close()
            raise

    @property
    def replay(self) -> Replay:
        """The game so far, with all cards known."""
        return self.sitting.replay

    def _act(self, event: Event) -> None:
        if event.get("click") != "replay":
            with suppress(Stale):
                self.sitting.act(event)
        elif self.sitting.live.state.result and len(self.children) == 2:
            self.children = [*self.children, watch(self.replay)]
            self.children[-1].add_class("tk-reveal")

    def _draw(self) -> None:
        frame = self.sitting.frame()
        self.surface.value = painter.screen(frame)
        if frame["mood"] != "over" and len(self.children) > 2:
            *self.children, viewer = self.children
            viewer.close()

    def _summary(self) -> str:
        sitting = self.sitting
        players = [f"{name} ({'bot' if seat in sitting.bots else 'person'})" for seat, name in enumerate(sitting.names)]
        return f"<a table for playing {sitting.start.game.title}: {', '.join(players)}>"

    def _still(self) -> str:
        # This is kept in the notebook and on the page, so it shows nobody's cards.
        view = view_of(self.sitting.live.state, None)
        return theme.styled(table_html(view, self.sitting.names, caption=False, styled=False) if view else "")

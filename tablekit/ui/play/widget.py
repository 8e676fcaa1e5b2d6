"""Play any game by clicking, with any mix of people and bots at one screen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from random import SystemRandom
from typing import Any

import traitlets
from markupsafe import Markup

from tablekit._util.arguments import whole
from tablekit._util.files import safe_stem
from tablekit.bots.included import DEFAULT, LEVELS, as_bot, name_of
from tablekit.core.policies import Player, Policies
from tablekit.core.protocol import Game, Policy, State
from tablekit.core.seats import view_of
from tablekit.display import painter, templating
from tablekit.display.events import Click, ScreenEvent, Stale
from tablekit.display.notebook import table_html
from tablekit.display.words import letters
from tablekit.language.checks import read_seat
from tablekit.replay.record import checked_names
from tablekit.replay.tree import Replay
from tablekit.solving.profiles import first_state
from tablekit.ui.models import models_of
from tablekit.ui.play.hot_seat import HotSeat
from tablekit.ui.surface import Notice, Panel, Surface
from tablekit.ui.viewer.widget import watch


def play(
    game: Game | State,
    bots: Player | Mapping[Any, Player] | None = None,
    *,
    people: Iterable[int | str] | None = None,
    names: Sequence[str] | None = None,
    seed: int | None = None,
    practice: bool = True,
    autosave: bool | str | PathLike[str] = True,
    model: Policies | str = None,
) -> Play:
    """Set a table in the notebook at which people and bots play a game.

    Parameters
    ----------
    game : Game or State
        A game to play from its start, or a state to play on from.
    bots : str, function or mapping, optional
        Who plays the seats that people don't: "easy", "normal" (the default), "hard" or another bot's name, or a
        function from a view to a move. A mapping gives each seat its own bot, and leaves every other seat to a person.
    people : list of int or str, optional
        The seats that people play, by number or by name. The default is seat 0.
    names : list of str, optional
        A name for each seat.
    seed : int, optional
        Fixes the shuffles and draws.
    practice : bool, default True
        Whether to offer beliefs, hints and undo.
    autosave : bool or path, default True
        The file in which the game is kept after every move. True means one in the folder ``autosave``.
    model : str or policy, optional
        The model of play that beliefs start with: "even", "trained", or a policy such as ``tk.fit(replays)``.

    Returns
    -------
    Play
        A widget. Its `replay` is the game so far.

    Examples
    --------
    >>> table = tk.play(tk.game("kuhn"), "easy", names=["You", "Robin"], seed=1, autosave=False)
    >>> table
    <a table for playing Kuhn poker: You (person), Robin (bot)>
    >>> table.step, table.over
    (1, False)
    >>> table.close()
    """
    start = first_state(game)
    given = checked_names(start.game, names) if names is not None else ()
    seated = _seated(start.game, bots, people, given)
    kinds = [name_of(seated[seat])[:30] if seat in seated else "player" for seat in start.game.seats]
    kinds = ["bot" if kind in (*LEVELS, "trained") else kind for kind in kinds]
    usual = [f"{kind[:1].upper()}{kind[1:]} {letters(seat)}".strip() for seat, kind in enumerate(kinds)]
    seed = SystemRandom().getrandbits(48) if seed is None else whole("seed", seed)
    file = _file(start.game, autosave)
    models = models_of(start.game, model)
    return Play(HotSeat(start, seated, given or checked_names(start.game, usual), seed, practice, file, models))


def _seated(
    game: Game, bots: Player | Mapping[Any, Player] | None, people: Iterable[int | str] | None, names: Sequence[str]
) -> dict[int, Policy]:
    """The bot of each seat that no person plays."""
    if isinstance(people, str) or not isinstance(people, Iterable | None):
        raise ValueError(f"people must be a list of seats, such as [0, 2], not {people!r}")

    def seat_of(given: int | str) -> int | None:
        seat = read_seat(given, game, names)
        game.check_player(seat)
        return seat

    chosen = {seat_of(seat): bot for seat, bot in bots.items()} if isinstance(bots, Mapping) else {}
    if people is None:
        people = [seat for seat in game.seats if seat not in chosen] if isinstance(bots, Mapping) else [0]
    taken = [seat_of(seat) for seat in people]
    for seat in taken:
        if seat in chosen:
            raise ValueError(f"p{seat} is among the people and has a bot too")
    rest = DEFAULT if bots is None or isinstance(bots, Mapping) else bots
    as_bot(rest)
    return {seat: as_bot(chosen.get(seat, rest), game) for seat in game.seats if seat not in taken}


def _file(game: Game, autosave: bool | str | PathLike[str]) -> Path | None:
    if isinstance(autosave, bool):
        return Path("autosave", f"{safe_stem(game.name)}.replay").resolve() if autosave else None
    if not isinstance(autosave, str | PathLike) or Path(autosave).expanduser().is_dir():
        raise ValueError(f"autosave must be True, False or a file's name, such as 'friday.replay', not {autosave!r}")
    return Path(autosave).expanduser().resolve()


class Play(Panel):
    """A table to play at, as `tk.play` makes it. The page gets only the view of whoever holds the device.

    It is an ipywidget, so it can sit in a box beside others, and its traits can be observed or linked from.

    Attributes
    ----------
    step : int
        How many moves have been made, those of chance too.
    over : bool
        Whether the game has ended.
    replay : Replay
        The game so far, with all cards known.

    Examples
    --------
    >>> import ipywidgets
    >>> table = tk.play(tk.game("kuhn"), autosave=False)
    >>> progress = ipywidgets.IntProgress(max=4)
    >>> link = ipywidgets.dlink((table, "step"), (progress, "value"))
    >>> progress.value
    1
    >>> table.close()
    """

    step = traitlets.Int(read_only=True)
    over = traitlets.Bool(read_only=True)
    children: Sequence[Any]

    def __init__(self, hot_seat: HotSeat) -> None:
        self.hot_seat = hot_seat
        self._notice = Notice()
        self.surface = Surface(on_event=self._notice.guard(self._act))
        super().__init__([self._notice, self.surface], layout={"width": "100%", "min_width": "0"})
        self.own(hot_seat)
        # The cell waits for the opening moves, so that the next line of a program finds them made.
        try:
            hot_seat.wait()
            with hot_seat.lock:
                hot_seat.on_change = self._notice.guard(self._draw)
                self._draw()
        except BaseException:
            self.close()
            raise

    @property
    def replay(self) -> Replay:
        """The game so far, with all cards known."""
        return self.hot_seat.replay

    def _act(self, event: ScreenEvent) -> None:
        if not (isinstance(event, Click) and event.name == "replay"):
            with suppress(Stale):
                self.hot_seat.act(event)
        elif self.hot_seat.live.state.result and len(self.children) == 2:
            self.children = [*self.children, watch(self.replay)]
            self.children[-1].add_class("tk-reveal")

    def _draw(self) -> None:
        frame = self.hot_seat.frame()
        self.surface.value = painter.screen(frame)
        if frame.mood != "over" and len(self.children) > 2:
            *self.children, viewer = self.children
            viewer.close()
        self.set_trait("step", len(self.hot_seat.live.state.history))
        self.set_trait("over", frame.mood == "over")

    def _summary(self) -> str:
        hot_seat = self.hot_seat
        players = [
            f"{name} ({'bot' if seat in hot_seat.bots else 'person'})" for seat, name in enumerate(hot_seat.names)
        ]
        return f"<a table for playing {hot_seat.start.game.title}: {', '.join(players)}>"

    def _still(self) -> str:
        # This is kept in the notebook and on the page, so it shows nobody's cards.
        view = view_of(self.hot_seat.live.state, None)
        return templating.styled(
            table_html(view, self.hot_seat.names, caption=False, styled=False) if view else Markup()
        )

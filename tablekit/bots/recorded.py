"""The decisions in recorded games, which `tk.fit` and `tk.habits` learn from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import NamedTuple

from tablekit._util.progress import tracked
from tablekit.core.protocol import CHANCE, State, View
from tablekit.replay.tree import Replay

Games = Iterable[Replay | State] | Replay | State


class RecordedMove(NamedTuple):
    """A choice among several moves, in the game with this number."""

    game: int
    view: View
    move: str


def as_replays(games: Games, caller: str) -> list[Replay]:
    """One or more games as replays. They may differ in players and options, but not in their rules."""
    alone = isinstance(games, Replay | State | str | PathLike) or not isinstance(games, Iterable)
    given: list[object] = [games] if alone else list(games)  # type: ignore[arg-type]
    replays = []
    for one in given:
        if not isinstance(one, Replay | State):
            raise ValueError(f"{caller} takes a list of replays, such as [tk.read(path), ...], not {repr(one)[:60]}")
        replays.append(Replay.from_moves(one.game, one.history) if isinstance(one, State) else one)
    if not replays:
        raise ValueError(f"{caller} needs one replay or more, and the list is empty")
    names = sorted({replay.game.name for replay in replays})
    if len(names) > 1:
        raise ValueError(f"these replays are of different games ({', '.join(names)}): take one game at a time")
    return replays


def recorded_moves(replays: Sequence[Replay]) -> Iterator[RecordedMove]:
    """The choices on the main lines. A one-chair record gives only the chair's own.

    Moves by a bot or a timer are left out, and so are a rehearsal's, unless no person moved at all.
    """
    found = False
    movers = {node.by for replay in replays for node in replay.main_line[1:] if node.mover != CHANCE}
    wanted = "" if "" in movers else "simulated"
    for number, replay in enumerate(tracked(replays, "Reading games", len(replays))):
        for node in replay.main_line[1:]:
            seat = node.mover
            is_seen = replay.chair is None or seat == replay.chair_seat
            if node.parent and seat != CHANCE and is_seen and node.by == wanted:
                view = node.parent.view(seat)
                if len(view.moves()) > 1:
                    found = True
                    yield RecordedMove(number, view, node.move)
    if not found:
        raise ValueError("these games have no decision to learn from: no record shows a player choosing among moves")

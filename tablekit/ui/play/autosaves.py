"""A game in progress as an ordinary replay file, which never takes the place of any other."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tablekit.core.protocol import Game, State
from tablekit.replay.files import read
from tablekit.replay.tree import Replay
from tablekit.ui.keeper import Keeper

LOOKED_AT = 20
"""How many of the latest files may hold a game to go on with."""


class SavedGame(NamedTuple):
    """What it takes to go on with a game: its moves, the choices that wait for another seat's, and its seed.

    A replay has no place for the last two, so they are remarks at its end.
    """

    moves: Sequence[str]
    sealed: tuple[tuple[int, str], ...]
    seed: int | None

    @classmethod
    def read(cls, replay: Replay) -> SavedGame:
        remarks = "\n".join(replay.remarks.get("end", ()))
        sealed = re.findall(r"Chosen in secret by p(\d+): (.+)", remarks)
        seed = re.search(r"seed (-?\d+)$", remarks)
        return cls(replay.moves, tuple((int(seat), move) for seat, move in sealed), int(seed[1]) if seed else None)

    def replay(self, game: Game, names: Sequence[str], people: Sequence[int]) -> Replay:
        replay = Replay.from_moves(game, self.moves, names=names)
        seats = ", ".join(f"p{seat}" for seat in people)
        replay.event = f"Played in tablekit by {seats} in person" if people else "Played in tablekit by bots"
        if self.seed is not None:
            sealed = [f"Chosen in secret by p{seat}: {move}" for seat, move in self.sealed]
            replay.remarks["end"] = [*sealed, f"To go on with the same draws: seed {self.seed}"]
        return replay


class Autosave:
    """Keeps the game under the `wanted` name or one like it, and finds an earlier game to go on with."""

    def __init__(self, wanted: Path, start: State, names: Sequence[str], people: Sequence[int]) -> None:
        self.keeper = Keeper(wanted)
        self._start = start
        self._names = names
        self._people = people
        self._found: dict[Path | None, bytes] = {}

    def unfinished(self) -> Replay | None:
        """The latest game of these people from this start that stopped before its end, and has not been edited."""
        start = self._start
        for file in self.keeper.earlier()[:LOOKED_AT]:
            with suppress(OSError, ValueError):
                self._found = {file.resolve(): file.read_bytes()}
                replay = read(file, game=start.game)
                begun = tuple(replay.moves[: len(start.history)]) == start.history
                if begun and replay.main_line[-1].turn is not None and self._is_ours(replay):
                    return replay
        return None

    def resume(self, earlier: Replay) -> None:
        """Go on in the file of the game that `unfinished` found."""
        if earlier.path in self._found and earlier.path:
            self.keeper.take_over(earlier.path, self._found[earlier.path])

    def write(self, game: SavedGame) -> None:
        self.keeper.write(game.replay(self._start.game, self._names, self._people).to_text())

    def _is_ours(self, replay: Replay) -> bool:
        """The bots, and so their names, may be others than last time."""
        same_people = all(replay.names[seat] == self._names[seat] for seat in self._people)
        return same_people and replay == SavedGame.read(replay).replay(self._start.game, replay.names, self._people)

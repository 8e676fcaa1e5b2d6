"""A game in progress as an ordinary replay file, which never takes the place of any other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tablekit.core.protocol import State
from tablekit.replay.files import read
from tablekit.replay.tree import Replay
from tablekit.ui.keeper import Keeper

LOOKED_AT = 20
"""How many of the latest files may hold a game to go on with."""


class Autosave:
    """Keeps the game under the `wanted` name or one like it, and finds an earlier game to go on with."""

    def __init__(self, wanted: Path) -> None:
        self.keeper = Keeper(wanted)
        self._found: dict[Path | None, bytes] = {}

    def unfinished(self, start: State, unedited: Callable[[Replay], bool]) -> Replay | None:
        """The latest game from this start that stopped before its end."""
        for file in self.keeper.earlier()[:LOOKED_AT]:
            with suppress(OSError, ValueError):
                self._found = {file.resolve(): file.read_bytes()}
                replay = read(file, game=start.game)
                begun = tuple(replay.moves[: len(start.history)]) == start.history
                if begun and replay.main_line[-1].turn is not None and unedited(replay):
                    return replay
        return None

    def resume(self, earlier: Replay) -> None:
        """Go on in the file of the game that `unfinished` found."""
        if earlier.path in self._found and earlier.path:
            self.keeper.take_over(earlier.path, self._found[earlier.path])

    def write(self, replay: Replay) -> None:
        self.keeper.write(replay.to_text())

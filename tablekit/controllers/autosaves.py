"""A game in progress as an ordinary replay file, which never takes the place of any other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from tablekit import files
from tablekit.core.protocol import State
from tablekit.replay.files import read
from tablekit.replay.tree import Replay

LOOKED_AT = 20
"""How many of the latest files may hold a game to go on with."""


class Autosave:
    """Writes to `wanted`, or to the first free name like it: `baba.replay`, `baba-2.replay`…

    A file is this table's only while it holds, to the letter, what the table last wrote or found there.
    """

    def __init__(self, wanted: Path) -> None:
        self.wanted = wanted
        self.path: Path | None = None
        self._written = ""

    def unfinished(self, start: State, unedited: Callable[[Replay], bool]) -> Replay | None:
        """The latest game from this start that stopped before its end."""
        found: list[Path] = []
        with suppress(OSError):
            alike = [file for file in self.wanted.parent.iterdir() if self._is_like(file)]
            found = sorted(alike, key=lambda file: file.stat().st_mtime_ns, reverse=True)
        for file in found[:LOOKED_AT]:
            with suppress(OSError, ValueError):
                replay = read(file, game=start.game)
                begun = tuple(replay.moves[: len(start.history)]) == start.history
                if begun and replay.main_line[-1].turn is not None and unedited(replay):
                    self._written = file.read_text(encoding="utf-8")
                    return replay
        return None

    def write(self, replay: Replay) -> None:
        text = replay.to_text()
        path = self.path if self.path and _holds(self.path, self._written) else self._claim()
        try:
            files.write(path, text)
        except OSError:
            if path != self.path:
                path.unlink()
            raise
        self.path, self._written = path, text

    def _is_like(self, file: Path) -> bool:
        stem, _, number = file.stem.rpartition("-")
        return file == self.wanted or (number.isdecimal() and file.with_name(stem + file.suffix or "-") == self.wanted)

    def _claim(self) -> Path:
        wanted = self.wanted
        wanted.parent.mkdir(parents=True, exist_ok=True)
        numbers, path = count(2), wanted
        while True:
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                return path
            path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")


def _holds(file: Path, text: str) -> bool:
    try:
        return file.read_text(encoding="utf-8") == text
    except (OSError, ValueError):
        return False

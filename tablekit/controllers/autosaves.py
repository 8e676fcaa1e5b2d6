"""A game in progress as an ordinary replay file, which never takes the place of any other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from tablekit.core.protocol import State
from tablekit.replay.files import read
from tablekit.replay.tree import Replay

LOOKED_AT = 20
"""How many of the latest files may hold a game to go on with."""


class Autosave:
    """Writes to `wanted`, or to the first free name like it: `baba.replay`, `baba-2.replay`…

    `record` makes the replay of some moves. A file is this table's only while it is, to the letter, such a replay.
    """

    def __init__(self, wanted: Path, record: Callable[[Sequence[str]], Replay]) -> None:
        self._wanted, self._record = wanted, record
        self.path: Path | None = None
        self._written = ""

    def unfinished(self, start: State) -> Replay | None:
        """The latest game from this start, with the same rules and players, that stopped before its end."""
        files: list[Path] = []
        with suppress(OSError):
            alike = [file for file in self._wanted.parent.iterdir() if self._is_like(file)]
            files = sorted(alike, key=lambda file: file.stat().st_mtime_ns, reverse=True)
        for file in files[:LOOKED_AT]:
            with suppress(OSError, ValueError):
                replay = read(file, game=start.game)
                begun = tuple(replay.moves[: len(start.history)]) == start.history
                if begun and replay.main_line[-1].turn is not None and _holds(file, self._text(replay)):
                    return replay
        return None

    def adopt(self, replay: Replay) -> None:
        self.path, self._written = replay.path, self._text(replay)

    def write(self, moves: Sequence[str]) -> None:
        replay = self._record(moves)
        path = self.path if self.path and _holds(self.path, self._written) else self._claim()
        try:
            replay.save(path)
        except Exception:
            if path != self.path:
                path.unlink()
            raise
        self.path, self._written = path, replay.to_text()

    def _text(self, replay: Replay) -> str:
        return self._record(replay.moves).to_text()

    def _is_like(self, file: Path) -> bool:
        stem, _, number = file.stem.rpartition("-")
        return file == self._wanted or (
            number.isdecimal() and file.with_name(stem + file.suffix or "-") == self._wanted
        )

    def _claim(self) -> Path:
        wanted = self._wanted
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

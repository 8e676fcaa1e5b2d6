"""All that happens in a class, an entry a line, written before it counts."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterable
from io import FileIO
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tablekit import files
from tablekit.core.protocol import Game

Line = dict[str, Any]
FORMAT = 1


class NotRecorded(OSError):
    """The journal could not be written, so nothing was done."""


class Journal:
    """Makes its file only once it is `needed`, so that a room which nobody joins leaves nothing behind."""

    def __init__(self, folder: Path, game: Game, lines: Iterable[Line] = ()) -> None:
        stem = f"{files.safe_stem(game.name)}-{time.strftime('%Y-%m-%d-%H%M%S')}"
        names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.journal" for n in count(1))
        self.path = next(name for name in names if not name.exists())
        self.needed, self.trouble = False, ""
        self._unwritten = list(map(_encoded, lines))
        self._file: FileIO | None = None
        self._size = self._synced = 0

    def write(self, line: Line) -> None:
        if not self.needed:
            self._unwritten.append(_encoded(line))
            return
        data = b"".join([*self._unwritten, _encoded(line)])
        try:
            if self._file is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(0o600)  # It holds every hidden card.
                self._file = FileIO(files.write(self.path, data), "r+")
            else:
                self._file.seek(self._size)  # over whatever a failed write left
                rest = data
                while rest:
                    rest = rest[self._file.write(rest) :]
        except OSError as error:
            raise NotRecorded(self._failed(error)) from None
        self._unwritten, self._size, self.trouble = [], self._size + len(data), ""

    def sync(self) -> None:
        """A written line outlives the process; a synced one outlives the power too."""
        if self._file and self._synced != (size := self._size):
            try:
                os.fsync(self._file.fileno())
                self._synced = size
            except (OSError, ValueError) as error:
                self._failed(error)

    def close(self) -> None:
        if self._file:
            self.sync()
            self._file.close()

    def _failed(self, error: Exception) -> str:
        cause = getattr(error, "strerror", None) or error
        self.trouble = (
            f"The journal {self.path} can't be written ({cause}), so nothing new is accepted. "
            "Nothing is lost: make room on the disk, and the class goes on."
        )
        return self.trouble


class Earlier(NamedTuple):
    path: Path
    lines: list[Line]
    remark: str


def heading(game: Game) -> Line:
    """Names the game. A journal never names code to run."""
    options = re.sub(r" at 0x\w+", "", repr(sorted(game.options.items())))
    return {"do": "class", "format": FORMAT, "game": game.name, "players": game.players, "options": options}


def read(path: Path, game: Game) -> Earlier:
    """As far as the file holds. It is never changed, since a resumed class goes on in a copy."""
    *whole, torn = path.read_bytes().split(b"\n")
    lines: list[Line] = []
    remark = "Its last line was cut off; that action was never acknowledged." if torn else ""
    for text in whole:
        try:
            lines.append({"do": (line := json.loads(text))["do"], **line})
        except (ValueError, TypeError, KeyError):
            remark = f"Line {len(lines) + 1} of {len(whole)} is damaged, so it is read only up to there."
            break
    if lines[:1] != [heading(game)]:
        raise ValueError(f"{path} is not the journal of a class of {game.name} with these players and options")
    return Earlier(path, lines, remark)


def latest(folder: Path, game: Game) -> Earlier | None:
    for path in sorted(
        folder.glob(f"{files.safe_stem(game.name)}-*.journal"), key=lambda path: -path.lstat().st_mtime_ns
    ):
        try:
            return read(path, game)
        except (OSError, ValueError):
            continue
    return None


def _encoded(line: Line) -> bytes:
    return json.dumps(line).encode() + b"\n"

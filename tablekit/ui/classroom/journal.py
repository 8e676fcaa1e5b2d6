"""All that happens in a class, an entry a line, written before it counts."""

from __future__ import annotations

import json
import os
import re
import time
from ast import literal_eval
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tablekit import games
from tablekit._util import files
from tablekit.core.protocol import Game

Line = dict[str, Any]
FORMAT = 1


class NotRecorded(OSError):
    """The journal could not be written, so nothing was done."""


class Journal:
    """Makes its file only when told to `keep` it, so that a room which nobody joins leaves nothing behind."""

    def __init__(self, folder: Path, game: Game, lines: Iterable[Line] = ()) -> None:
        self.path = folder / f"{files.safe_stem(game.name)}-{time.strftime('%Y-%m-%d-%H%M%S')}.journal"
        self.trouble = ""
        self._unwritten = b"".join(map(_encoded, lines))
        self._file: FileIO | None = None
        self._size = self._synced = 0

    @property
    def kept(self) -> bool:
        return self._file is not None

    def keep(self) -> None:
        """Put all that has happened so far into a file, under a name that no other class has."""
        if not self._file:
            try:
                self._file = self._claim()
            except OSError as error:
                raise NotRecorded(self._failed(error)) from None
            self._append(b"")

    def write(self, line: Line) -> None:
        if self.kept:
            self._append(_encoded(line))
        else:
            self._unwritten += _encoded(line)

    def _claim(self) -> FileIO:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        wanted, numbers = self.path, count(2)
        while True:
            try:
                self.path.touch(0o600, exist_ok=False)  # It holds every hidden card.
                return FileIO(self.path, "r+")
            except FileExistsError:
                self.path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")

    def _append(self, line: bytes) -> None:
        assert self._file
        data = rest = self._unwritten + line
        try:
            self._file.seek(self._size)  # over whatever a failed write left
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            raise NotRecorded(self._failed(error)) from None
        self._unwritten, self._size, self.trouble = b"", self._size + len(data), ""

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

    @property
    def students(self) -> int:
        return sum(line["do"] == "join" for line in self.lines)

    @property
    def dealt(self) -> bool:
        return any(line["do"] == "round" for line in self.lines)

    @property
    def ended(self) -> bool:
        return self.lines[-1]["do"] == "close" or self.path.with_suffix(".ended").exists()

    def let_go(self) -> None:
        """Offer it no more. The journal itself is never changed."""
        self.path.with_suffix(".ended").touch()

    def goes_on_in(self, other: Earlier) -> bool:
        """Was this class resumed as the other?"""
        return other.lines[: len(self.lines)] == self.lines


def heading(game: Game, verb: str = "class") -> Line:
    """Names the game. A journal never names code to run."""
    options = re.sub(r" at 0x\w+", "", repr(sorted(game.options.items())))
    return {"do": verb, "format": FORMAT, "game": game.name, "players": game.players, "options": options}


def game_of(line: Line, known: Iterable[Game]) -> Game | None:
    """The game that a heading names: one of those that the teacher has hosted, or an included one."""
    known = list(known)
    for game in known:
        if heading(game, line["do"]) == line:
            return game
    try:
        included = games.game(line["game"], players=line["players"], **dict(literal_eval(line["options"])))
    except (ValueError, TypeError, KeyError, SyntaxError):
        return None
    return next((game for game in known if game == included), included)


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
    if not any(game_of(line, [game]) is game for line in lines if line["do"] in ("class", "game")):
        raise ValueError(f"{path} is not the journal of a class of {game.name} with these players and options")
    return Earlier(path, lines, remark)


def classes(folder: Path, game: Game) -> list[Earlier]:
    """The folder's classes of this game, the latest first. A class that was resumed counts once."""
    found = []
    for path in sorted(folder.glob("*.journal"), key=lambda path: -path.lstat().st_mtime_ns):
        with suppress(OSError, ValueError):
            found.append(read(path, game))
    found = [one for at, one in enumerate(found) if not any(one.goes_on_in(later) for later in found[:at])]
    return [one for one in found if not any(one.goes_on_in(other) for other in found if other is not one)]


def real_first(found: Sequence[Earlier]) -> list[Earlier]:
    """In the same order, except that a few stray joins never come before a class."""
    most = max((one.students for one in found), default=0)
    return sorted(found, key=lambda one: not one.dealt and one.students < most)


def _encoded(line: Line) -> bytes:
    return json.dumps(line).encode() + b"\n"

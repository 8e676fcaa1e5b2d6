"""A class's journal on disk: writing each entry before it counts, and finding the classes that can be resumed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from tablekit._util import files
from tablekit.core.protocol import Game
from tablekit.ui.classroom.entries import (
    CloseEntry,
    GameEntry,
    JoinEntry,
    JournalEntry,
    RoundEntry,
    SettingsEntry,
    StudentEntry,
    from_line,
)
from tablekit.ui.keeper import Keeper


class NotRecorded(OSError):
    """The journal could not be written, so nothing was done."""


class Journal:
    """Holds entries in memory until it is told to `keep` them, so a room that nobody joins leaves no file behind."""

    def __init__(self, folder: Path, game: Game, entries: Iterable[JournalEntry] = ()) -> None:
        self.path = folder / f"{files.safe_stem(game.name)}-{time.strftime('%Y-%m-%d-%H%M%S')}.journal"
        self.trouble = ""
        """Why the last entry could not be written, in words for the teacher."""
        self._unwritten = b"".join(entry.to_line() for entry in entries)
        self._file: FileIO | None = None
        self._size = 0
        self._synced = 0

    @property
    def kept(self) -> bool:
        return self._file is not None

    def keep(self) -> None:
        """Put all that has happened into a file that no other class has. It holds every card, so it is private."""
        if self.kept:
            return
        try:
            self.path = Keeper(self.path, private=True).write(self._unwritten)
            self._file = FileIO(self.path, "r+")
            self._size = self._file.seek(0, os.SEEK_END)
        except OSError as error:
            raise NotRecorded(self._failed(error)) from None
        self.trouble = ""

    def write(self, entry: JournalEntry) -> None:
        line = entry.to_line()
        if not self._file:
            self._unwritten += line
            return
        try:
            if self.trouble:
                self._file.seek(self._size)  # over whatever the failed write left
            rest = line
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            raise NotRecorded(self._failed(error)) from None
        self._size += len(line)
        self.trouble = ""

    def sync(self) -> None:
        """A written entry outlives the process, and a synced one outlives a power cut too."""
        size = self._size
        if self._file and self._synced != size:
            try:
                os.fsync(self._file.fileno())
                self._synced = size
            except (OSError, ValueError) as error:
                self._failed(error)

    def close(self) -> None:
        if self._file and not self._file.closed:
            self.sync()
            self._file.close()

    def _failed(self, error: Exception) -> str:
        cause = getattr(error, "strerror", None) or error
        self.trouble = (
            f"The journal {self.path} can't be written ({cause}), so nothing new is accepted. "
            "Nothing is lost: make room on the disk, and the class goes on."
        )
        return self.trouble


class EarlierClass(NamedTuple):
    """A journal that has been read. The `remark` says what of it was damaged."""

    path: Path
    entries: list[JournalEntry]
    remark: str

    @property
    def students(self) -> int:
        return sum(isinstance(entry, JoinEntry) for entry in self.entries)

    @property
    def rounds(self) -> int:
        return sum(isinstance(entry, RoundEntry) for entry in self.entries)

    @property
    def port(self) -> int:
        """The port at which the class was last served, or 0."""
        ports = [entry.port for entry in self.entries if isinstance(entry, SettingsEntry) and entry.port]
        return ports[-1] if ports else 0

    @property
    def ended(self) -> bool:
        return self.entries[-1] == CloseEntry() or self.path.with_suffix(".ended").exists()

    def let_go(self) -> None:
        """Offer this class no more. An empty file beside the journal says so, as a journal is never changed."""
        self.path.with_suffix(".ended").touch()

    def knows(self, key: str) -> bool:
        """Did the phone with this key belong to the class?"""
        for entry in self.entries:
            match entry:
                case JoinEntry(key=held) | StudentEntry(fields={"key": held}) if held == key:
                    return True
        return False

    def goes_on_in(self, other: EarlierClass) -> bool:
        """Was this class resumed as the other? A resumed class goes on in a copy of its journal."""
        own = [entry for entry in self.entries if entry != CloseEntry()]
        return other.entries[: len(own)] == own


def read(path: Path, game: Game) -> EarlierClass:
    """Read a journal as far as it is whole. A ValueError if its class never played this game."""
    *lines, torn = path.read_bytes().split(b"\n")
    entries = []
    remark = "Its last line was cut off; that action was never acknowledged." if torn else ""
    for line in lines:
        try:
            entries.append(from_line(line))
        except ValueError:
            remark = f"Line {len(entries) + 1} of {len(lines)} is damaged, so it is read only up to there."
            break
    played = (entry for entry in entries if isinstance(entry, GameEntry) and entry.game == game.name)
    if not any(entry.find([game]) is game for entry in played):
        raise ValueError(f"{path} is not the journal of a class of {game.name} with these players and options")
    return EarlierClass(path, entries, remark)


def earlier_classes(folder: Path, game: Game) -> list[EarlierClass]:
    """The folder's classes that played this game, the latest first. One that was resumed counts once."""
    found: list[EarlierClass] = []
    for path in sorted(folder.glob("*.journal"), key=lambda path: path.lstat().st_mtime_ns):
        with suppress(OSError, ValueError):
            latest = read(path, game)
            found = [earlier for earlier in found if not earlier.goes_on_in(latest)]
            if not any(latest.goes_on_in(earlier) for earlier in found):
                found.insert(0, latest)
    return found


def strays_last(found: Sequence[EarlierClass]) -> list[EarlierClass]:
    """The same classes in the same order, except that a few joins with no round never come before a real class."""
    most = max((earlier.students for earlier in found), default=0)
    return sorted(found, key=lambda earlier: not earlier.rounds and earlier.students < most)

"""Keeping work on disk as it is done: a game's autosave, a replay's draft, a class's journal and results."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from pathlib import Path

from tablekit._util import files


class Keeper:
    """Keeps one piece of work in a file of its own, which never takes the place of anybody else's.

    It writes to `wanted`, or to the first free name like it: `baba.replay`, `baba-2.replay` and so on. The file stays
    its own only while it holds, to the byte, what the keeper last wrote or found there. If anything else changes the
    file, the keeper leaves it alone and goes on under a new name. Only its owner may read a `private` file.
    """

    def __init__(self, wanted: Path, *, private: bool = False) -> None:
        self.wanted = wanted
        self.path: Path | None = None
        """The file in use. There is none until the first write."""
        self._mode = 0o600 if private else 0o666
        self._written = b""

    def write(self, content: str | bytes) -> Path:
        """Replace the kept work, all or nothing, and say where it is."""
        data = content.encode() if isinstance(content, str) else content
        path = self._own_file() or self._claim()
        try:
            files.write(path, data)
        except OSError:
            if path != self.path:
                path.unlink()
            raise
        self.path = path
        self._written = data
        return path

    def take_over(self, path: Path, content: bytes) -> None:
        """Go on in an earlier file, provided that it still holds this content at the next write."""
        self.path = path
        self._written = content

    def discard(self) -> None:
        """Delete the file, now that the work is safe elsewhere or is not wanted."""
        if path := self._own_file():
            path.unlink()
        self.path = None

    def earlier(self) -> list[Path]:
        """The other files with names like the wanted one, the latest first."""
        try:
            alike = [file for file in self.wanted.parent.iterdir() if self._is_like(file) and file != self.path]
            return sorted(alike, key=lambda file: file.stat().st_mtime_ns, reverse=True)
        except OSError:
            return []

    def _is_like(self, file: Path) -> bool:
        stem, _, number = file.stem.rpartition("-")
        return file == self.wanted or (number.isdecimal() and stem + file.suffix == self.wanted.name)

    def _own_file(self) -> Path | None:
        with suppress(OSError):
            if self.path and self.path.read_bytes() == self._written:
                return self.path
        return None

    def _claim(self) -> Path:
        """Make an empty file under a free name. Of two keepers that try one name at once, only one gets it."""
        self.wanted.parent.mkdir(parents=True, exist_ok=True)
        numbers = count(2)
        path = self.wanted
        while True:
            with suppress(FileExistsError):
                path.touch(self._mode, exist_ok=False)
                return path
            path = self.wanted.with_stem(f"{self.wanted.stem}-{next(numbers)}")

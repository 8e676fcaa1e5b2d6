"""Saving a replay, so that neither it nor the file that it replaces is lost."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tablekit._util import files
from tablekit._util.text import printable
from tablekit.replay.contradictions import first_impossible
from tablekit.replay.errors import FileChanged, ReplayError
from tablekit.replay.parser.reader import parse
from tablekit.replay.record import Record
from tablekit.replay.writer import write


class Saved(NamedTuple):
    path: Path
    backup: Path | None
    """Where the file that was there is kept, if this replay had never read it or it was not in UTF-8."""
    impossible: int | None
    """In a one-chair record, the first step that no deal explains, on the main line or else in a variation."""
    unread: bool = False

    @property
    def remarks(self) -> list[str]:
        remarks = []
        if self.backup:
            remarks.append(f"what {self.path.name} held before is kept as {self.backup}")
        if self.impossible is not None:
            remarks.append(f"{self.path.name} is saved, but no deal explains the record from step {self.impossible} on")
        if self.unread:
            remarks.append(f"{self.path.name} is saved with lines that don't fit yet, so only the viewer opens it")
        return [printable(remark) for remark in remarks]


def save(replay: Record, path: files.File | None = None, overwrite: bool = False) -> Saved:
    path = replay.path if path is None else path
    if path is None:
        raise ValueError("this replay has no file yet: say where to save it, as in save('game.replay')")
    file = Path(path).expanduser().resolve()
    text = write(replay)
    unread = any(node.unread for node in replay.root.walk())
    try:
        parse(text, replay.game, Record, prove=False, lenient=unread)
    except ReplayError as error:
        raise ReplayError(f"not saved, since the file could not be read again: {error.cause}", 0, str(path)) from None
    backup = None
    data = text.encode()
    if file.is_file() and (old := file.read_bytes()) not in (data, b""):
        was_read = file in replay.digests
        if was_read and sha256(old).digest() != replay.digests[file] and not overwrite:
            cause = "the file has changed on disk since it was read: save under another name, or with overwrite=True"
            raise FileChanged(cause, 0, str(path))
        # Bytes that were not UTF-8 may have been misread, and then only they hold the true names.
        if not was_read or old.decode(errors="replace").encode() != old:
            backup = files.back_up(file)
    files.write(file, data)
    replay.path = file
    replay.digests[file] = sha256(data).digest()
    ends = (node for node in replay.root.walk() if not node.children)
    return Saved(file, backup, next(filter(None, map(first_impossible, ends)), None), unread)

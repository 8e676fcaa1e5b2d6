"""Replays on disk."""

from __future__ import annotations

import codecs
import os
import shutil
from hashlib import sha256
from os import PathLike
from pathlib import Path
from uuid import uuid4

from tablekit.core.protocol import Game
from tablekit.replay.errors import FileChanged, ReplayError
from tablekit.replay.nodes import lines_of
from tablekit.replay.reader import LARGEST_FILE, Parsed, parse
from tablekit.replay.tree import Replay
from tablekit.replay.writer import write

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read(path: str | PathLike[str], *, game: Game | None = None) -> Replay:
    """The replay in a file. `game` supplies a game of your own. A ReplayError gives the line and the cause."""
    return load(path, game).replay


def load(path: str | PathLike[str], game: Game | None = None) -> Parsed:
    file = Path(path).expanduser()
    data = _bytes(file)
    try:
        if len(data) > LARGEST_FILE:
            raise ReplayError(f"a replay may be only {LARGEST_FILE // 10**6} MB long")
        parsed = parse(_decoded(data), game)
    except ReplayError as error:
        raise ReplayError(error.cause, error.line, str(path)) from None
    parsed.replay.path = file.resolve()
    parsed.replay._on_disk[file.resolve()] = sha256(data).digest()
    return parsed


def save(replay: Replay, path: str | PathLike[str] | None, overwrite: bool) -> None:
    path = replay.path if path is None else path
    if path is None:
        raise ValueError("this replay has no file yet: say where to save it, as in save('game.replay')")
    file, text = Path(path).expanduser().resolve(), write(replay)
    data = text.encode()
    try:
        if len(data) > LARGEST_FILE:
            raise ReplayError(f"a replay may be only {LARGEST_FILE // 10**6} MB long")
        parse(text, replay.game, prove=False)
    except ReplayError as error:
        raise ReplayError(f"not saved, since the file could not be read again: {error.cause}", 0, str(path)) from None
    known = replay._on_disk.get(file)
    if known and not overwrite and file.exists() and sha256(_bytes(file)).digest() != known:
        cause = "the file has changed on disk since it was read: save under another name, or with overwrite=True"
        raise FileChanged(cause, 0, str(path))
    _replace(file, data)
    replay.path, replay._on_disk[file] = file, sha256(data).digest()


def _bytes(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(LARGEST_FILE + 1)


def _decoded(data: bytes) -> str:
    unmarked = "utf-16-le" if data[1:2] == b"\0" else "utf-16-be" if data[:1] == b"\0" else "utf-8"
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), unmarked)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        # Windows-1252 and Shift JIS can't be told apart for sure, and a wrong guess would garble names.
        line = len(lines_of(data[: error.start].decode(encoding, "replace")))
        raise ReplayError("this is not UTF-8 or UTF-16 text: save the file again, choosing UTF-8", line) from None


def _replace(file: Path, data: bytes) -> None:
    """Write beside the file, then rename, so that a failure at any point leaves the old file whole."""
    if not file.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {file.parent} to save {file.name} in")
    if file.exists() and not os.access(file, os.W_OK):
        raise PermissionError(f"{file} is read-only: save under another name")
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)

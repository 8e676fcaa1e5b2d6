"""The one way that files are read as text, and the one way that they are written, so that none is lost."""

import os
import re
import shutil
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from zlib import crc32

import chardet

File = str | os.PathLike[str]

PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds to wait between renames. On Windows one fails while a virus scanner or an editor has the file open."""
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
ENCODINGS = (*UNICODE, "cp1252", "cp1250", "cp932", "cp949")
"""Those that are guessed. Nearly any bytes are valid cp1251, so with it Shift JIS would be taken for Russian."""
ABANDONED_AFTER = 600
"""Seconds after which a half-written file can only be left over from a program that was killed."""


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was taken for if that is a guess. Unicode needs no guess."""

    text: str
    guess: str = ""

    @property
    def warning(self) -> str:
        """What to tell the user about a guess, or nothing."""
        advice = "if names look wrong, give its encoding or save it as UTF-8"
        return f"this file is not UTF-8, and was taken for {self.guess}: {advice}" if self.guess else ""


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Turn a file's bytes into text, with no byte order mark. A ValueError says that they are not in the encoding."""
    found = encoding or _detect(data)
    try:
        text = data.decode(found).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"there is no encoding called {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"this is not {encoding or 'plain'} text: save it as UTF-8, or give its encoding") from None
    is_sure = encoding or found in UNICODE or text.isascii()
    return Decoded(text, "" if is_sure else found)


def _detect(data: bytes) -> str:
    found = chardet.detect(
        data, include_encodings=ENCODINGS, no_match_encoding="cp932", max_bytes=len(data) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"


def write(path: File, content: str | bytes) -> Path:
    """Write beside the file, then rename, so that a failure at any point leaves the old file whole."""
    file = _writable(path)
    if file.exists() and not file.is_file():  # A pipe or a device, such as /dev/stdout, holds nothing to lose.
        file.write_bytes(_bytes(content))
        return file
    file = file.resolve()
    _remove_abandoned(file)
    draft = file.with_name(f".tablekit-{_tag(file)}-{os.getpid()}-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(_bytes(content))
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        _rename(draft, file)
    except OSError as error:
        raise OSError(error.errno, f"not written, and left as it was: {error.strerror}", str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    return file


def output(path: File, kind: str, openings: Collection[bytes], inputs: Iterable[File] = ()) -> Path:
    """Where a result may be written. Call it before the long work.

    A file that is there already must be of the same `kind`, which it shows by starting with one of `openings`, in
    any letter case. It must not be one of the `inputs`.
    """
    file = _writable(path)
    if not file.is_file():
        return file
    if any(Path(source).expanduser().exists() and file.samefile(Path(source).expanduser()) for source in inputs):
        raise FileExistsError(f"{path} is the input: write the {kind} under another name")
    with file.open("rb") as stream:
        start = stream.read(1024).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start and not start.startswith(tuple(opening.lower() for opening in openings)):
        raise FileExistsError(f"{path} holds something else: write the {kind} under another name")
    return file


def safe_stem(text: str) -> str:
    """Any text as a short part of a file's name."""
    return re.sub(r"[^\w-]+", "-", text)[:60]


def back_up(path: File) -> Path:
    """Copy a file to a free name beside it, as game.backup-1.replay, and say which."""
    file = Path(path).expanduser()
    names = (file.with_stem(f"{file.stem}.backup-{number}") for number in count(1))
    return write(next(name for name in names if not name.exists()), file.read_bytes())


def _writable(path: File) -> Path:
    file = Path(path).expanduser()
    if file.is_dir():
        raise IsADirectoryError(f"{path} is a folder: give a file's name")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {file.parent} to save {file.name} in")
    if file.exists() and not os.access(file, os.W_OK):
        raise PermissionError(f"{path} is read-only: save under another name")
    return file


def _tag(file: Path) -> str:
    """What stands for a file in the names of its drafts. Its own name may be too long to add to."""
    return f"{crc32(os.fsencode(file.name)):08x}"


def _remove_abandoned(file: Path) -> None:
    """Remove what killed programs left half-written beside a file: their drafts of it, and any that are old."""
    for draft in file.parent.glob(".tablekit-*-*-*.tmp"):
        _, tag, process, *_ = draft.name.split("-")
        superseded = tag == _tag(file) and process != str(os.getpid())
        with suppress(OSError):
            if superseded or time.time() - draft.stat().st_mtime > ABANDONED_AFTER:
                draft.unlink()


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _rename(draft: Path, file: Path) -> Path:
    for pause in PAUSES:
        try:
            return draft.replace(file)
        except PermissionError:
            time.sleep(pause)
    return draft.replace(file)

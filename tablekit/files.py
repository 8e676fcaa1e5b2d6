"""The one way that files are read as text, and the one way that they are written, so that none is lost."""

import math
import os
import re
import shutil
import time
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

File = str | os.PathLike[str]

PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds to wait between renames. On Windows one fails while a virus scanner or an editor has the file open."""

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252", "cp932"]
"""Among all encodings, Windows-1252 is often taken for another."""


def read_text(path: File, encoding: str | None = None) -> str:
    return decode(Path(path).expanduser().read_bytes(), encoding)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with no byte order mark. A ValueError if it is in none of the usual encodings, or not in that given."""
    candidates = [encoding] if encoding else ENCODINGS
    # Moves are not prose, so no reading is refused for looking odd, and the UTF-8 that we save wins however odd.
    readings = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    found = min(readings, key=lambda one: "utf_8" not in one.could_be_from_charset or "\0" in str(one), default=None)
    if found is None:
        raise ValueError(f"this is not {encoding or 'plain'} text: save it as UTF-8, or give its encoding")
    return str(found)


def write(path: File, content: str | bytes) -> Path:
    """Write beside the file, then rename, so that a failure at any point leaves the old file whole."""
    file = _writable(path)
    if file.exists() and not file.is_file():  # A pipe or a device, such as /dev/stdout, holds nothing to lose.
        file.write_bytes(_bytes(content))
        return file
    file = file.resolve()
    draft = file.with_name(f".{uuid4().hex}.tmp")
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


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _rename(draft: Path, file: Path) -> Path:
    for pause in PAUSES:
        try:
            return draft.replace(file)
        except PermissionError:
            time.sleep(pause)
    return draft.replace(file)

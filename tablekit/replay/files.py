"""Opening a replay's file."""

from hashlib import sha256
from pathlib import Path

from tablekit.files import File, decode
from tablekit.replay.building import Claims
from tablekit.replay.errors import ReplayError
from tablekit.replay.header import Supplied
from tablekit.replay.reader import LARGEST_FILE, TOO_LARGE, parse
from tablekit.replay.tree import Replay


def read(path: File, *, game: Supplied = None, encoding: str | None = None) -> Replay:
    """The replay in a file. `game` supplies a game of your own. A ReplayError gives the line and the cause.

    Unicode, Windows-1252 and Shift JIS need no `encoding`.
    """
    return load(path, game, encoding)[0]


def read_leniently(path: File, *, game: Supplied = None, encoding: str | None = None) -> Replay:
    """The replay as far as it holds, with the rest in its nodes' `unread`. Only a bad header is an error."""
    return load(path, game, encoding, lenient=True)[0]


def load(path: File, game: Supplied, encoding: str | None, *, lenient: bool = False) -> tuple[Replay, Claims]:
    file = Path(path).expanduser()
    with file.open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    try:
        replay, claims = parse(_text(data, encoding), game, Replay, lenient=lenient)
    except ReplayError as error:
        raise error.within(str(path)) from None
    replay.path = file.resolve()
    replay.digests[replay.path] = sha256(data).digest()
    return replay, claims


def _text(data: bytes, encoding: str | None) -> str:
    if len(data) > LARGEST_FILE:
        raise ReplayError(TOO_LARGE)
    try:
        return decode(data, encoding)
    except ValueError as error:
        raise ReplayError(str(error)) from None

"""Opening a replay's file."""

from hashlib import sha256
from pathlib import Path

from tablekit._util.files import Decoded, File, decode
from tablekit.replay.errors import ReplayError
from tablekit.replay.parser.building import Claims
from tablekit.replay.parser.header import Supplied
from tablekit.replay.parser.reader import LARGEST_FILE, TOO_LARGE, parse
from tablekit.replay.tree import Replay

NOT_PLAIN = {b"{\\rtf": "rich text", b"PK\x03\x04": "a word processor's file", b"%PDF": "a PDF"}


def read(path: File, *, game: Supplied = None, encoding: str | None = None) -> Replay:
    """Open a replay file. Every move is checked against the rules, but no claim is.

    Parameters
    ----------
    path : str or Path
    game : Game or class, optional
        The rules, for a game of your own. A file never runs code.
    encoding : str, optional
        Unicode needs none. Any other is guessed if it is not given, and `warnings` then says what it was taken for.

    Returns
    -------
    Replay

    Raises
    ------
    ReplayError
        With the line and the cause, if the file has a slip.

    Examples
    --------
    >>> tk.read("replays/embalming-first-look.replay").names
    ('Aki', 'Ben', 'Chie', 'Dan')
    """
    return load(path, game, encoding)[0]


def read_leniently(path: File, *, game: Supplied = None, encoding: str | None = None) -> Replay:
    """The replay as far as it holds, with the rest in its nodes' `unread`. Only a bad header is an error."""
    return load(path, game, encoding, lenient=True)[0]


def load(path: File, game: Supplied, encoding: str | None, *, lenient: bool = False) -> tuple[Replay, Claims]:
    file = Path(path).expanduser()
    with file.open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    decoded = _decoded(data, encoding, str(path))
    try:
        replay, claims = parse(decoded.text, game, Replay, lenient=lenient)
    except ReplayError as error:
        error.cause += f" ({decoded.warning})" if decoded.guess else ""
        raise error.within(str(path)) from None
    if decoded.guess:
        replay.warnings.insert(0, decoded.warning)
    replay.path = file.resolve()
    replay.digests[replay.path] = sha256(data).digest()
    return replay, claims


def _decoded(data: bytes, encoding: str | None, file: str) -> Decoded:
    if len(data) > LARGEST_FILE:
        raise ReplayError(TOO_LARGE, 0, file)
    for opening, what in NOT_PLAIN.items():
        if data.startswith(opening):
            raise ReplayError(f"this is {what}: save it again as plain text", 1, file)
    try:
        return decode(data, encoding)
    except ValueError as error:
        raise ReplayError(str(error), 0, file) from None

"""A replay: a record that reads, writes and masks itself."""

import warnings
from typing import Self

from tablekit._util.files import File
from tablekit.core.protocol import Game
from tablekit.replay.masking import mask
from tablekit.replay.nodes import MARKS, PUBLIC, SPECTATOR, Audience, Claim, Node, Onlooker, Question, shows
from tablekit.replay.parser.reader import parse
from tablekit.replay.record import Record, checked_names
from tablekit.replay.saving import save
from tablekit.replay.writer import write

__all__ = ["MARKS", "PUBLIC", "SPECTATOR", "Audience", "Claim", "Node", "Question", "Replay", "checked_names", "shows"]


class Replay(Record):
    """A recorded game, finished or not. `Replay(game)` is an empty one: `replay.root.add(move)` starts it.

    `chair` is None where all cards are known. In a one-chair record it is a seat, or "spectator".
    """

    @classmethod
    def from_text(cls, text: str, *, game: Game | None = None) -> Self:
        """The replay in a file's text. `game` supplies a game of your own."""
        return parse(text, game, cls)[0]

    def to_text(self) -> str:
        """The text that `save` writes."""
        return write(self)

    def save(self, path: File | None = None, *, overwrite: bool = False) -> None:
        """Write the file, all or nothing; by default to `self.path`.

        FileChanged if the file has changed since this replay read or saved it, unless `overwrite`.
        A warning says where any other file of that name was kept, and from which step no deal explains the record.
        """
        for remark in save(self, path, overwrite).remarks:
            warnings.warn(remark, stacklevel=2)

    def seen_by(self, seat: Onlooker) -> tuple[Self, list[str]]:
        """A one-chair record of only what a seat saw, with its own and the public annotations; and what is left out."""
        return mask(self, SPECTATOR if seat is None else seat)

"""`Replay`, the public face of this package: a record of a game that reads, writes and masks itself."""

import warnings
from typing import Self

from tablekit._util.files import File
from tablekit.core.protocol import Game
from tablekit.replay.masking import mask
from tablekit.replay.nodes import SPECTATOR
from tablekit.replay.parser.reader import parse
from tablekit.replay.record import Record
from tablekit.replay.saving import save
from tablekit.replay.writer import write


class Replay(Record):
    """A recorded game, finished or not, with its comments and variations.

    This makes an empty one. `tk.read` opens a file, and `Replay.from_text` and `Replay.from_moves` need none.

    Parameters
    ----------
    game : Game
    names : list of str, optional
        The players' names in seat order. By default they are p0, p1 and so on.
    chair : int or str, optional
        For a one-chair record, whose notes these are: a seat, a player's name or "spectator". None if all cards are
        known.
    title, date, event : str, optional
        Any text, for the file's header.

    Attributes
    ----------
    root : Node
        The start of the game. The steps are its descendants.
    warnings : list of str
        Where the text that was read may not mean what its writer meant.
    path : Path or None
        The file that this was last read from or saved to.

    Examples
    --------
    >>> replay = tk.Replay(tk.game("kuhn"), names=["Aki", "Ben"])
    >>> replay.root.add("deal k / j").add("bet")
    <step 2: bet>
    >>> replay
    <replay of kuhn: Aki, Ben; 2 steps>
    """

    @classmethod
    def from_text(cls, text: str, *, game: Game | None = None) -> Self:
        r"""Read a replay from the text of a file.

        Parameters
        ----------
        text : str
            A header, a line ``---`` and the moves.
        game : Game, optional
            The rules, for a game of your own.

        Returns
        -------
        Replay

        Raises
        ------
        ReplayError
            With the line and the cause, if the text has a slip.

        Examples
        --------
        >>> tk.Replay.from_text("game: kuhn\nplayers: Aki, Ben\n---\ndeal K / J\nAki bets").moves
        ['deal k / j', 'bet']
        """
        return parse(text, game, cls)[0]

    def to_text(self) -> str:
        """The text that `save` writes: every step, mover and option, with all annotations.

        Returns
        -------
        str

        Examples
        --------
        >>> tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"]).to_text().splitlines()[-2:]
        ['chance: deal k / j', 'p0: bet']
        """
        return write(self)

    def save(self, path: File | None = None, *, overwrite: bool = False) -> None:
        """Write the file, all or nothing.

        A warning says where a backup was kept of any other file of that name, or of one that was not in UTF-8.

        Parameters
        ----------
        path : str or Path, optional
            By default, the file that this replay was last read from or saved to.
        overwrite : bool, default False
            Save even if the file has changed since this replay read or saved it.

        Raises
        ------
        FileChanged
            If the file has changed, unless `overwrite`.

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"])
        >>> replay.save("short.replay")
        >>> tk.read("short.replay") == replay
        True
        """
        for remark in save(self, path, overwrite).remarks:
            warnings.warn(remark, stacklevel=2)

    def seen_by(self, seat: int | str | None) -> tuple[Self, list[str]]:
        """Cut the replay down to what one seat saw, with that seat's own annotations and the public ones.

        Parameters
        ----------
        seat : int, str or None
            A seat or a player's name. None is a spectator.

        Returns
        -------
        replay : Replay
            A one-chair record.
        left_out : list of str
            What kinds of annotation were left out, and why.

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        >>> replay.seen_by("Ben")[0].moves
        ['deal ? / j', 'bet']
        """
        return mask(self, SPECTATOR if seat is None else seat)

"""What can go wrong in reading and saving a replay."""

from __future__ import annotations

LONGEST_CAUSE = 1000
"""A cause quotes the file, whose lines may be of any length."""


class ReplayError(ValueError):
    r"""A replay that can't be read.

    Attributes
    ----------
    cause : str
    line : int
        It counts from 1, and is 0 where the cause lies in no one line.
    file : str
    others : list of ReplayError
        The further slips that were found.

    Examples
    --------
    >>> try:
    ...     tk.Replay.from_text("game: kuhn\n---\ndeal K / J\np1 bets")
    ... except tk.ReplayError as error:
    ...     error.line
    4
    """

    def __init__(self, cause: str, line: int = 0, file: str = "") -> None:
        if len(cause) > LONGEST_CAUSE:
            cause = f"{cause[: LONGEST_CAUSE // 2 - 3]} ... {cause[2 - LONGEST_CAUSE // 2 :]}"
        super().__init__(cause, line, file)
        self.cause = cause
        self.line = line
        self.file = file
        self.others: list[ReplayError] = []

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return "\n".join([f"{where}: {self.cause}" if where else self.cause, *map(str, self.others)])

    def within(self, file: str) -> ReplayError:
        """The same, said of a file."""
        error = type(self)(self.cause, self.line, file)
        error.others = [other.within(file) for other in self.others]
        return error


class OtherGame(ReplayError):
    """The file is of another game than the one whose rules were given."""


class FileChanged(ReplayError):
    """Saving would overwrite changes made to the file since it was read. `overwrite=True` saves all the same.

    Examples
    --------
    >>> replay = tk.Replay(tk.game("kuhn"))
    >>> replay.save("shared.replay")
    >>> _ = replay.path.write_text("someone else's work")
    >>> try:
    ...     replay.save()
    ... except tk.FileChanged:
    ...     replay.save("mine.replay")
    """

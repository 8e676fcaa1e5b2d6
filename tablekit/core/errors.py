"""The errors that users meet, and the help that goes into their messages."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Literal

LISTED = 12


Cause = Literal["over", "verb", "seat", "card", "held", "barred", "unnamed", "unseen", "stray note", "other"]
"""The game is over; no such verb, seat or card; a card isn't held; `but` or `when` bars it; a `?` for what was seen;
a name for what wasn't; a note belongs to no sight of this step."""


class IllegalMove(ValueError):
    """A move that can't be made now.

    Attributes
    ----------
    reason : str
        Why not.
    legal : tuple of str
        The moves that can be made.
    kind, subject, nearest : str
        For programs: the cause, the word or note at fault, and a legal move that is much like this one.

    Examples
    --------
    >>> try:
    ...     tk.game("kuhn").reach(["deal k / j"]).after("fold")
    ... except tk.IllegalMove as error:
    ...     print(error.legal)
    ('check', 'bet')
    """

    def __init__(
        self, reason: str, legal: Sequence[str] = (), kind: Cause = "other", subject: str = "", nearest: str = ""
    ) -> None:
        super().__init__(reason, tuple(legal))
        self.reason = reason
        self.legal = tuple(legal)
        self.kind = kind
        self.subject = subject
        self.nearest = nearest

    def __str__(self) -> str:
        return f"{self.reason}. Legal: {listing(self.legal)}" if self.legal else self.reason


class Unwritten(IllegalMove):
    """A seat's notes lack something that it saw. `line` is the missing note, with `?` for each blank."""

    words: tuple[str, ...] = ()
    """What may fill a blank that is no card."""

    @property
    def line(self) -> str:
        return self.reason

    def __str__(self) -> str:
        return f"the notes must say what was seen here: add a line '{self.line}' and fill it in"


class Unanswered(Unwritten):
    """A seat's notes don't say how a question was answered, and the rules can't go on without knowing."""

    def __init__(self, reason: str, legal: Sequence[str] = ()) -> None:
        told = reason.removesuffix(" ?")
        super().__init__(reason, legal or (f"{told} no", f"{told} yes"))


class OutOfReach(ValueError):
    """A question that is too large to answer. The message says what to ask instead.

    Examples
    --------
    >>> try:
    ...     tk.solve(tk.game("embalming"))
    ... except tk.OutOfReach:
    ...     print("too large")
    too large
    """


class RulesError(ValueError):
    """A game's own rules misuse the table."""


class Peek(RulesError):
    """The rules can't be followed from one seat's view, as they use what it didn't see."""


class RulesWarning(UserWarning):
    """A slip in a game's own rules that doesn't stop play. `kind` is "missing yield" or "unknown name"."""

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


def listing(words: Sequence[str]) -> str:
    rest = len(words) - LISTED
    return ", ".join(words[:LISTED]) + (f" and {rest} more" if rest > 0 else "")


def nearest(word: object, valid: Iterable[str]) -> str | None:
    """The valid word most like this one, if any is much like it."""
    lowered = {str(name).lower(): name for name in valid}
    return next((lowered[near] for near in get_close_matches(str(word)[:200].lower(), lowered, n=1)), None)


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """A message for a name that doesn't exist, with any that is much like it."""
    names = list(valid)
    if not names:
        return f"there is no {what} {word!r}"
    hint = f"; did you mean {near!r}?" if (near := nearest(word, names)) else "."
    return f"there is no {what} {word!r}{hint} (Choose from {listing(names)})"


def describe(error: Exception) -> str:
    """A message for the user as it stands; any other error with its kind."""
    return str(error) if isinstance(error, ValueError | OSError) else f"{type(error).__name__}: {error}"

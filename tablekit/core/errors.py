"""The errors that users meet, and the help that goes into their messages."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

LISTED = 12


class IllegalMove(ValueError):
    """A move that can't be made now. `reason` says why, and `legal` holds the moves that can."""

    def __init__(self, reason: str, legal: Sequence[str] = ()) -> None:
        super().__init__(reason, tuple(legal))
        self.reason = reason
        self.legal = tuple(legal)

    def __str__(self) -> str:
        return f"{self.reason}. Legal: {listing(self.legal)}" if self.legal else self.reason


class Unwritten(IllegalMove):
    """A seat's notes lack something that it saw. `line` is the missing note, with `?` for each blank."""

    @property
    def line(self) -> str:
        return self.reason

    def __str__(self) -> str:
        return f"the notes must say what was seen here: add a line '{self.line}' and fill it in"


class OutOfReach(ValueError):
    """A question too large to answer. The message says what to ask instead."""


class RulesError(ValueError):
    """A game's own rules misuse the table."""


def listing(words: Sequence[str]) -> str:
    rest = len(words) - LISTED
    return ", ".join(words[:LISTED]) + (f" and {rest} more" if rest > 0 else "")


def nearest(word: object, valid: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(str(word)[:200].lower(), list(valid), n=1, cutoff=0)), None)


def unknown(what: str, word: object, valid: Iterable[str]) -> str:
    """A message for a name that doesn't exist, with the nearest one that does."""
    names = list(valid)
    if not names:
        return f"there is no {what} {word!r}"
    return f"there is no {what} {word!r}; did you mean {nearest(word, names)!r}? (Choose from {listing(names)})"


def describe(error: Exception) -> str:
    """A message for the user as it stands; any other error with its kind."""
    return str(error) if isinstance(error, ValueError | OSError) else f"{type(error).__name__}: {error}"

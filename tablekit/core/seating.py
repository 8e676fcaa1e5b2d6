"""Seats round a table, and the names of their zones."""

import re
from collections.abc import Iterable, Sequence
from functools import cache


def per_seat(kind: str, seats: int = 16) -> tuple[str, ...]:
    """The names of the zones that `Zone("hand:*")` makes, so that rules can write `HAND[seat]`.

    Parameters
    ----------
    kind : str
        The name up to its colon.
    seats : int, optional
        How many names to make.

    Returns
    -------
    tuple of str

    Examples
    --------
    >>> per_seat("hand")[2]
    'hand:p2'
    """
    return tuple(f"{kind}:p{seat}" for seat in range(seats))


@cache
def others(seat: int, seats: range | tuple[int, ...]) -> tuple[int, ...]:
    """The other seats, from the one on the left round to the one on the right.

    Parameters
    ----------
    seat : int
    seats : range or tuple of int
        Those that are in the game.

    Returns
    -------
    tuple of int

    Examples
    --------
    >>> others(2, range(4))
    (3, 0, 1)
    """
    return tuple(sorted(set(seats) - {seat}, key=lambda other: (other < seat, other)))


def seat_list(seats: Iterable[int]) -> str:
    """Some seats as a sentence names them.

    Parameters
    ----------
    seats : iterable of int

    Returns
    -------
    str

    Examples
    --------
    >>> seat_list([0, 1, 3]), seat_list([])
    ('p0, p1 and p3', 'nobody')
    """
    return listing([f"p{seat}" for seat in seats]) or "nobody"


def named(text: str, names: Sequence[str] | None) -> str:
    """The text with players' names in place of p0, p1 and so on."""
    known = names or ()
    return re.sub(r"\bp(\d+)\b", lambda found: known[n] if (n := int(found[1])) < len(known) else found[0], text)


def listing(words: Sequence[str], last: str = "and") -> str:
    """Some words as a sentence lists them.

    Parameters
    ----------
    words : sequence of str
    last : str, optional
        What stands before the last.

    Returns
    -------
    str

    Examples
    --------
    >>> listing(["red", "green", "blue"], "or")
    'red, green or blue'
    """
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)

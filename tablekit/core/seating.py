"""Seats round a table, and the names of their zones."""

import re
from collections.abc import Iterable, Sequence
from functools import cache


def per_seat(kind: str, seats: int = 16) -> tuple[str, ...]:
    """The names that `Zone("hand:*")` makes, so that with `HAND = per_seat("hand")` rules can write `HAND[seat]`."""
    return tuple(f"{kind}:p{seat}" for seat in range(seats))


@cache
def others(seat: int, seats: range | tuple[int, ...]) -> tuple[int, ...]:
    """The rest of these seats, from the one on the left round to the one on the right."""
    return tuple(sorted(set(seats) - {seat}, key=lambda other: (other < seat, other)))


def seat_list(seats: Iterable[int]) -> str:
    """Seats in a sentence: "p0, p1 and p3", or "nobody"."""
    return listing([f"p{seat}" for seat in seats]) or "nobody"


def named(text: str, names: Sequence[str] | None) -> str:
    """The text with players' names in place of p0, p1 and so on."""
    known = names or ()
    return re.sub(r"\bp(\d+)\b", lambda found: known[n] if (n := int(found[1])) < len(known) else found[0], text)


def listing(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)

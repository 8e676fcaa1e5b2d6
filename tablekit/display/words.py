"""Names and numbers as a screen says them. Nothing here is escaped: that is the painter's job."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from tablekit.core.protocol import State, View


def seat_names(players: int, names: Sequence[str] | None = None) -> tuple[str, ...]:
    """One name for each seat: those given, or p0, p1 and so on."""
    if not names:
        return tuple(f"p{seat}" for seat in range(players))
    if isinstance(names, str) or len(names) != players:
        raise ValueError(f"names must be a list of {players}, one for each seat, not {names!r}")
    return tuple(map(str, names))


def letters(index: int) -> str:
    """A, B, … Z, AA, counting from 0. Bots go by letters, as a name that ends in a digit runs into a score."""
    rest, last = divmod(index, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)


def number(value: float | Fraction) -> str:
    """A short fraction as it is, and anything else to three figures."""
    if value == int(value) and -1e9 < value < 1e9:
        return str(int(value))
    if isinstance(value, Fraction) and value.denominator < 1000 and abs(value) < 1000:
        return str(value)
    return f"{float(value):.3g}"


def view_of(state: State, seat: int | None) -> View | None:
    """The seat's view, or None in a game that defines only the mover's."""
    try:
        return state.view(seat)
    except ValueError:
        if seat is not None and seat == state.turn:
            raise
        return None

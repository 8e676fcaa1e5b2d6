"""Names and numbers as a screen says them. Nothing here is escaped: that is the painter's job."""

from __future__ import annotations

from fractions import Fraction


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

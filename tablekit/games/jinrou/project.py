"""The chance step that lays out Jinrou's project."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from random import Random

from tablekit.core.errors import IllegalMove, unknown
from tablekit.core.table.chance import Chance, shuffled
from tablekit.core.table.layout import Layout, Zones
from tablekit.games.jinrou.cards import COLOURS

COPIES = 6
LONGEST_RUN = 3
Row = tuple[str, ...]


class Project(Chance):
    """Drawn from six cards of each colour, and drawn again while more than three of one lie in a row."""

    verb = "project"

    def __init__(self, length: int) -> None:
        self.length = length

    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        total = _draws(self.length, (COPIES,) * len(COLOURS), -1, 0)
        return ((" ".join((self.verb, *row)), Fraction(ways, total)) for row, ways in self._rows((), 1))

    def _rows(self, row: Row, ways: int) -> Iterator[tuple[Row, int]]:
        if len(row) == self.length:
            yield row, ways
            return
        for colour in COLOURS:
            if row.count(colour) < COPIES and row[-LONGEST_RUN:] != (colour,) * LONGEST_RUN:
                yield from self._rows((*row, colour), ways * (COPIES - row.count(colour)))

    def roll(self, zones: Zones, rng: Random) -> str:
        while _too_long(text := " ".join(shuffled(COLOURS * COPIES, rng)[: self.length])):
            pass
        return f"{self.verb} {text}"

    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Row]:
        row = tuple(self.words(text))
        for colour in dict.fromkeys(row):
            if colour not in COLOURS:
                raise IllegalMove(unknown("colour", colour, COLOURS))
            if row.count(colour) > COPIES:
                raise IllegalMove(f"the box has only {COPIES} {colour} project cards")
        if len(row) != self.length:
            raise IllegalMove(f"the project has {self.length} cards, not {len(row)}")
        if _too_long(text):
            raise IllegalMove(f"a project with more than {LONGEST_RUN} of a colour in a row is drawn again")
        return text, row


_RUNS = [" ".join([colour] * (LONGEST_RUN + 1)) for colour in COLOURS]


def _too_long(text: str) -> bool:
    return any(run in text for run in _RUNS)


@cache
def _draws(length: int, left: tuple[int, ...], last: int, run: int) -> int:
    """The ways to draw the rest of a project that stands, telling copies apart."""
    if length == 0:
        return 1
    return sum(
        copies * _draws(length - 1, (*left[:c], copies - 1, *left[c + 1 :]), c, run + 1 if c == last else 1)
        for c, copies in enumerate(left)
        if copies and (c != last or run < LONGEST_RUN)
    )

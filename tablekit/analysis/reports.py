"""Results as plain text."""

from collections.abc import Sequence
from typing import Any

from tablekit._util.text import printable
from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Game

Row = dict[str, Any]
TURN_ORDER = "turn order"


def label(by: str, row: Row, game: Game) -> str:
    """A row's group as a table shows it: "p0", "2nd", a card's printed name, or a bot's or an ending's own."""
    group = row[by]
    if by == "seat":
        return f"p{group}"
    if by == TURN_ORDER:
        return f"{group}{'th' if 4 <= group % 100 <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(group % 10, 'th')}"
    if by not in ("bot", "ending") and isinstance(game, CardGame):
        return game.card(group).name
    return str(group)


def columns(lines: Sequence[Sequence[str]]) -> str:
    """A plain table: the first column to the left, and the figures to the right."""
    lines = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip() for line in lines
    )

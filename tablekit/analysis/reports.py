"""Results as plain text."""

from collections.abc import Sequence
from html import escape
from typing import Any

from tablekit._util.text import printable

Row = dict[str, Any]


class Report:
    """Prints as plain text, and shows the same text in a notebook."""

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'


def label(by: str, row: Row) -> str:
    return f"p{row[by]}" if by == "seat" else str(row[by])


def columns(lines: Sequence[Sequence[str]]) -> str:
    """A plain table: the first column to the left, and the figures to the right."""
    lines = [[printable(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip() for line in lines
    )

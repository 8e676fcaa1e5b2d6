"""Users' text, kept as text in a terminal and in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+|/\d+)?%?", re.IGNORECASE | re.ASCII)


def printable(text: str) -> str:
    """The text with each control code spelt out. Line ends and tabs stay."""
    return _CONTROLS.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def cell(value: object) -> object:
    """A value for a CSV file. An apostrophe goes before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """A heading and the rows, with nothing where a row lacks a column."""
    text = io.StringIO()
    table = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    csv.writer(text).writerows(map(cell, row) for row in table)
    return text.getvalue()


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 step" and "2 steps"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

"""The words of an .efg file, each with its line."""

import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from tablekit._util.files import decode

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|["{}]|[^\s"{},]+', re.DOTALL)
NUMBER = re.compile(r"[+-]?(\d+/\d+|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)")
INTEGER = re.compile(r"[+-]?\d{1,18}")
LONGEST_NUMBER = 1000


class EfgError(ValueError):
    """An .efg file that can't be read. `line` says where, counting from 1."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(file, line, reason)
        self.line = line

    def __str__(self) -> str:
        return "{}, line {}: {}".format(*self.args)


class EfgToken(NamedTuple):
    text: str
    line: int


class Tokens:
    """`next` is the token in hand; its text is empty at the end. Commas count as spaces."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._file = path.name
        decoded = decode(path.expanduser().read_bytes(), encoding)
        if decoded.guess:
            warnings.warn(f"{path.name}: {decoded.warning}", stacklevel=4)
        self._tokens = _scan(decoded.text)
        self._runaway: int | None = None
        self.next = next(self._tokens)

    def error(self, reason: str, line: int | None = None) -> EfgError:
        if self._runaway:
            return EfgError(self._file, self._runaway, "a quote seems to be missing: a label runs into the next node")
        return EfgError(self._file, line or self.next.line, reason)

    def expected(self, what: str) -> EfgError:
        found = self.next.text
        if found == '"':
            return self.error("a quote is never closed")
        reason = f"expected {what}, but " + (f"found {found[:40]!r}" if found else "the file ends")
        if found.startswith(("“", "”", "„", "'", "‘")):
            reason += '; labels take plain double quotes (")'
        return self.error(reason)

    def take(self) -> str:
        text = self.next.text
        self.next = next(self._tokens, self.next)
        return text

    def skip(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())

    def expect(self, text: str, what: str) -> None:
        if not self.skip(text):
            raise self.expected(what)

    def at_label(self) -> bool:
        return self.next.text.startswith('"') and len(self.next.text) > 1

    def label(self, what: str) -> str:
        if not self.at_label():
            raise self.expected(f"{what} in quotes")
        # A label that swallows the start of a node has lost its closing quote, which shows only further on.
        if self._runaway is None and re.search(r'\n\s*[cpt]\s*"\Z', self.next.text):
            self._runaway = self.next.line
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def integer(self, what: str) -> int:
        if not INTEGER.fullmatch(self.next.text):
            raise self.expected(what)
        return int(self.take())

    def number(self, what: str) -> Fraction:
        text = self.next.text.replace("\N{MINUS SIGN}", "-")
        if len(text) > LONGEST_NUMBER or not NUMBER.fullmatch(text):
            raise self.expected(f"{what} (a number such as 2, -0.5 or 1/3)")
        if re.search(r"/0+$", text):
            raise self.error(f"{text} divides by zero")
        self.take()
        return Fraction(text)


def _scan(text: str) -> Iterator[EfgToken]:
    text = re.sub(r"\r+\n?", "\n", text)
    line = 1
    read = 0
    for match in TOKEN.finditer(text):
        line += text.count("\n", read, match.start())
        read = match.start()
        yield EfgToken(match[0], line)
    yield EfgToken("", line)

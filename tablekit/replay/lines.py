"""The lines below the `---`, sorted into moves with what is written about each, and nested into variations."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from tablekit.core.errors import unknown
from tablekit.core.events import NOTES
from tablekit.core.protocol import CHANCE
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import MARKS, PUBLIC, Audience, Claim, one_line
from tablekit.replay.record import LONGEST_NAME
from tablekit.replay.spelling import Vocabulary, fold, plain, words_of

DEEPEST_VARIATION, LONGEST_MOVE, MOST_NOTES = 100, 5000, 100

_TAG = re.compile(r"[\[［【]([^\]］】]*)[\]］】]\s*[:：]?\s*")
_COLON = re.compile("[:：]")
_TAIL = re.compile(r"(?:^|(?<=\s))[#＃>＞]")
_REMARK = re.compile(r"(?:^|(?<=\s))[#＃](?!\d)")
_EXACT = re.compile(r'"(?:[^"\\]|\\.)*"(?=\s*(?:$|[#>\[!?)]))')
_MARK = re.compile(r"[\[(]\s*([!?][!? ]*)[\])]$")


class Typed(NamedTuple):
    """Some text, and the number of the line that it stands on."""

    text: str
    line: int


@dataclass
class Item:
    """A move as it was typed, and the lines that go with it. The start of the game is an entry with no move."""

    line: int
    text: str = ""
    exact: bool = False
    """The move is in double quotes, and may be meant to the letter."""
    movers: tuple[int, ...] = ()
    """Who the line says moves: a player called Chance makes two."""
    stranger: str = ""
    """What stands before a colon, if it names nobody."""
    mark: str = ""
    aside: str = ""
    remarks: list[str] = field(default_factory=list)
    notes: list[Typed] = field(default_factory=list)
    comments: dict[Audience, list[str]] = field(default_factory=dict)
    claims: list[tuple[Claim, int]] = field(default_factory=list)
    guess: Typed | None = None
    answers: list[Item] = field(default_factory=list)
    variations: list[Run] = field(default_factory=list)


@dataclass
class Run:
    """The main line or a variation. `opening` takes what is written before its first move."""

    opening: Item
    audience: Audience = None
    entries: list[Item] = field(default_factory=list)

    @property
    def last(self) -> Item:
        return self.entries[-1] if self.entries else self.opening


class Outline:
    """A file's body, before any move is tried."""

    def __init__(self, lines: Iterable[tuple[int, str]], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.main = Run(Item(0))
        self.remarks: list[str] = []
        """The # comments that no move has come after yet."""
        self._open = [self.main]
        self._heads: dict[str, tuple[str, int | None]] = {}
        for self._line, text in lines:
            text = text.strip().lstrip("\ufeff\u200b")
            while text:
                text = self._take(text).strip()
        if len(self._open) > 1:
            raise ReplayError("this variation is never closed: add a line ')' after it", self._open[-1].opening.line)

    def _take(self, text: str) -> str:
        """Read what the line starts with, and give back the rest."""
        audience, text = self._audience(text)
        start, entry = plain(text[:1]), self._open[-1].last
        if start == ">":
            entry.comments.setdefault(audience, []).append(text[1:])
            return ""
        if start == "(":
            self._begin(audience)
            return text[1:]
        head, seat, rest = self._head(text) if start not in ("#", ")") else ("", None, text)
        if head == "claim":
            entry.claims.append((Claim(self._claim(rest), audience), self._line))
        elif audience is not None:
            raise self._error("a [name] goes before a '>' comment, a 'claim:' or a '(', and a mover is written 'name:'")
        elif start == "#":
            self.remarks.append(text[1:].strip())
        elif start == ")":
            self._end()
            return text[1:]
        elif head == "guess":
            if entry.guess:
                raise self._error(f"line {entry.guess.line} already asks for this move")
            entry.guess = Typed(one_line(rest), self._line)
        elif head == "answer":
            if not entry.guess:
                raise self._error("an answer needs a line 'guess: ...' above it")
            entry.answers.append(answer := self._move(rest, strict=True))
            self.remarks += filter(None, [answer.aside])
        else:
            return self._step(text)
        return ""

    def _error(self, cause: str) -> ReplayError:
        return ReplayError(cause, self._line)

    def _audience(self, text: str) -> tuple[Audience, str]:
        if not (tag := _TAG.match(text)):
            return None, text
        audience: Audience = PUBLIC if fold(tag[1]) == PUBLIC else self.vocabulary.seat(tag[1])
        if audience is None:
            raise self._error(unknown("player", tag[1][:LONGEST_NAME], [*self.vocabulary.names, PUBLIC]))
        return audience, text[tag.end() :]

    def _head(self, text: str) -> tuple[str, int | None, str]:
        """What stands before the colon, the seat that it names, and the rest. A name may hold a colon too."""
        found = None
        for colon in _COLON.finditer(text, 0, 2 * LONGEST_NAME):
            before = text[: colon.start()]
            if before not in self._heads:
                self._heads[before] = fold(before), self.vocabulary.seat(before)
            head, seat = self._heads[before]
            if found is None or (seat is not None and found[1] is None):
                found = head, seat, text[colon.end() :].strip()
        return found or ("", None, text)

    def _begin(self, audience: Audience) -> None:
        if not self._open[-1].entries:
            raise self._error("a variation comes after the move that it replaces")
        if len(self._open) > DEEPEST_VARIATION:
            raise self._error(f"variations may be nested only {DEEPEST_VARIATION} deep")
        self._open[-1].last.variations.append(run := Run(Item(self._line), audience))
        self._open.append(run)

    def _end(self) -> None:
        if len(self._open) == 1:
            raise self._error("this ')' closes no variation")
        if not self._open.pop().entries:
            raise self._error("this variation holds no move")

    def _claim(self, text: str) -> str:
        text, exact, tail = _split(text, _REMARK)
        self.remarks += [tail[1:].strip()] if tail else []
        if not text.strip() or tail[:1] not in ("", "#", "＃"):
            raise self._error("a claim is one statement, as in 'claim: p1 knows p2 holds criminal'")
        return one_line(text)

    def _step(self, text: str) -> str:
        run, entry = self._open[-1], self._move(text)
        closing = 0
        if len(self._open) > 1 and not entry.exact:
            # The brackets that close a variation may share its last line.
            ends = len(entry.text) - len(entry.text.rstrip(") "))
            closing = max(0, min(ends, entry.text.count(")") - entry.text.count("(")))
            for _ in range(closing):
                entry.text = entry.text[:-1].rstrip()
            self._bracketed_mark(entry)
        first = () if entry.movers or entry.exact else words_of(entry.text[:20])[:1]
        if first and first[0] in NOTES and self.vocabulary.cards:
            self._note(run, entry)
        else:
            entry.remarks, self.remarks = self.remarks, []
            run.entries.append(entry)
        return ")" * closing

    def _note(self, run: Run, note: Item) -> None:
        if not run.entries or note.mark:
            raise self._error("a note says what was seen in the move above it: it follows a move, and takes no mark")
        if len(run.last.notes) == MOST_NOTES:
            raise self._error(f"one move may have only {MOST_NOTES} notes")
        run.last.notes.append(Typed(self.vocabulary.note(note.text), self._line))
        run.last.remarks += filter(None, [note.aside])
        for audience, lines in note.comments.items():
            run.last.comments.setdefault(audience, []).extend(lines)

    def _move(self, text: str, strict: bool = False) -> Item:
        entry = Item(self._line)
        head, seat, rest = self._head(text)
        entry.movers = tuple(mover for mover in (CHANCE if head == "chance" else None, seat) if mover is not None)
        move, entry.exact, tail = _split(rest if entry.movers else text, _TAIL)
        if len(move) > LONGEST_MOVE:
            raise self._error(f"a move may be only {LONGEST_MOVE:,} characters long")
        entry.text = move if entry.exact else plain(move).strip()
        if entry.exact:
            mark, _, tail = _split(tail, _TAIL)
            entry.mark = self._mark(mark.strip("[] ")) if mark.strip() else ""
        else:
            self._bracketed_mark(entry)
            entry.stranger = "" if entry.movers or ":" not in entry.text else entry.text.partition(":")[0].strip()
        if plain(tail[:1]) == ">":
            entry.comments[None] = [" " + tail[1:].strip()]
        else:
            entry.aside = tail[1:].strip()
        if strict and (entry.mark or entry.comments):
            raise self._error("an answer is a move alone: put marks and comments on the move, or in a variation")
        return entry

    def _bracketed_mark(self, entry: Item) -> None:
        if entry.text[-1:] in "])" and not entry.mark and (found := _MARK.search(entry.text)):
            entry.text, entry.mark = entry.text[: found.start()].rstrip(), self._mark(found[1])

    def _mark(self, text: str) -> str:
        if (mark := text.replace(" ", "")) not in MARKS:
            raise self._error(f"there is no mark {text[:20]!r}: the marks are {' '.join(MARKS)}")
        return mark


def _split(text: str, tail: re.Pattern[str]) -> tuple[str, bool, str]:
    """The text up to its comment, whether that was in double quotes, and the rest."""
    if exact := _EXACT.match(text):
        with suppress(ValueError):
            return json.loads(exact[0]), True, text[exact.end() :].strip()
    found = tail.search(text)
    return (text[: found.start()], False, text[found.start() :]) if found else (text, False, "")

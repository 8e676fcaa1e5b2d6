"""The lines below the `---`, sorted into moves with what is written about each, and nested into variations."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablekit.core.errors import unknown
from tablekit.core.protocol import CHANCE
from tablekit.language.vocabulary import NUMBERS, Vocabulary, fold, plain, words_of
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import MARKS, OPEN, OPEN_TAG, PUBLIC, STAND_INS, Audience, Claim, one_line
from tablekit.replay.parser.notation import read_note
from tablekit.replay.record import LONGEST_NAME

DEEPEST_VARIATION = 100
LONGEST_MOVE = 5000
MOST_NOTES = 100

_PERIOD = r"(?:round|rn?d|turn|step|move|trick|hand|day|night|phase|quest|mission|part|game|[rt](?=\d)|ラウンド)"
_COUNT = rf"(?:#?\d+|[ivx]+|{'|'.join(NUMBERS)})"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|last|final|next|new)"
HEADING = re.compile(
    rf"[-=*_~ ]*(?:{_PERIOD} ?{_COUNT}(?: of \d+)?|{_ORDINAL} {_PERIOD}|第?\d+(?:ラウンド|巡目|ターン))\b[-=*_~:.,) ]*"
    r"(?:\((?P<aside>.*)\)$)?"
    r"|[-=*_~ ]{3,}$|(?:moves|set-?up|the end|end|game over)[:.]?$|\d+(?:\.\d+)* (?=\D)",
    re.IGNORECASE,
)
"""What may stand alone or before a move, unless it is a move itself."""
_BULLET = r"[-–—*+]\s+|[•·●○▪◦‣・①-⑳]\s*|[ivx]+[.)]\s+|\[?\d+:\d\d\]?\s+"
_NUMBER = r"[(（\[]?\d+(?:\.\d+)*[a-z]?(?:[.．)）\]:：、]+|\s+[-–—]\s)\s*"
_NUMBERING = re.compile(rf"(?:{_BULLET}|{_NUMBER})+(?=[^\d\s)!?])")
_TAG = re.compile(r"[\[［【]([^\]］】]*)[\]］】]\s*[:：]?\s*")
_STAND_IN = re.compile(rf" ?\(({'|'.join(STAND_INS)})\)$")
_COLON = re.compile("[:：]")
_TAIL = re.compile(r"(?:^|(?<=\s))[#＃>＞]")
_REMARK = re.compile(r"(?:^|(?<=\s))[#＃](?!\d)")
_EXACT = re.compile(r'"(?:[^"\\]|\\.)*"(?=\s*(?:$|[#>\[!?)]))')
_PASSIVE = re.compile(r"(?:are|were|get|got) .* by ", re.IGNORECASE)
_CLAUSE = re.compile(r"[,;.] (?:(?:and|but|then) )*")
_MARK = re.compile(r"[\[(]\s*([!?][!? ]*)[\])]$")


class NumberedText(NamedTuple):
    """Some text, and the number of the line that it stands on."""

    text: str
    line: int


@dataclass
class MoveLine:
    """A move as it was typed, and the lines that go with it. The start of the game is an item with no move."""

    line: int
    piece: int = 0
    """Where it starts among the outline's pieces."""
    text: str = ""
    exact: bool = False
    """The move is in double quotes, and may be meant to the letter."""
    movers: tuple[int, ...] = ()
    """Who the line says moves: a player called Chance makes two."""
    by: str = ""
    mark: str = ""
    aside: str = ""
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[NumberedText] = field(default_factory=list)
    comments: dict[Audience, list[str]] = field(default_factory=dict)
    claims: list[tuple[Claim, int]] = field(default_factory=list)
    guess: NumberedText | None = None
    answers: list[MoveLine] = field(default_factory=list)
    variations: list[MoveSequence] = field(default_factory=list)
    error: str = ""
    """Why the line can't be read at all."""
    doubtful: bool = False
    """Its mark is `(?)`, which people also write for an unseen card."""
    follows: int = 0
    """How many moves come before it on its line. After one, it may lack its verb."""
    next: MoveLine | None = field(default=None, repr=False, compare=False)

    @property
    def is_heading(self) -> bool:
        return not self.movers and not self.exact and bool(HEADING.fullmatch(self.text))

    @property
    def is_spent(self) -> bool:
        """Is nothing left of its line to be played? A mover's name alone, or a move in quotes, is something."""
        return not (self.text or self.movers or self.exact or self.error)

    def joined(self, *later: MoveLine) -> MoveLine:
        """One item with all that is written about these. Its move is that of the first that has one."""
        items = self, *later
        main = next((item for item in items if item.text), items[-1])
        comments: dict[Audience, list[str]] = {}
        for item in items:
            for audience, lines in item.comments.items():
                comments.setdefault(audience, []).extend(lines)
        asides = [item.aside for item in items if item.aside and item is not main]
        return replace(
            main,
            piece=self.piece,
            mark=next((item.mark for item in (main, *items) if item.mark), ""),
            remarks=[*(remark for item in items for remark in item.remarks), *asides],
            warnings=[warning for item in items for warning in item.warnings],
            notes=[note for item in items for note in item.notes],
            comments=comments,
            claims=[claim for item in items for claim in item.claims],
            guess=next((item.guess for item in items if item.guess), None),
            answers=[answer for item in items for answer in item.answers],
            variations=[variation for item in items for variation in item.variations],
            next=items[-1].next,
        )

    def onward(self) -> Iterator[MoveLine]:
        item: MoveLine | None = self
        while item:
            yield item
            item = item.next


@dataclass
class MoveSequence:
    """The main line or a variation. `opening` takes what is written before its first move."""

    opening: MoveLine
    audience: Audience = None
    items: list[MoveLine] = field(default_factory=list)
    end: int | None = None
    """Where its closing bracket is among the outline's pieces."""
    last: MoveLine = field(init=False)
    """What the next annotation is about: the last item that is no heading."""

    def __post_init__(self) -> None:
        self.last = self.opening

    def append(self, item: MoveLine) -> None:
        if self.items:
            self.items[-1].next = item
        self.items.append(item)
        if not item.is_heading:
            self.last = item


class Outline:
    """A file's body, before any move is tried."""

    def __init__(self, lines: Iterable[tuple[int, str]], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.main = MoveSequence(MoveLine(0))
        self.remarks: list[str] = []
        """The # comments that no move has come after yet."""
        self.pieces: list[str] = []
        """The text, cut so that each bracket of a variation stands alone."""
        self.slips: list[ReplayError] = []
        self._open = [self.main]
        self._heads: dict[str, tuple[str, int | None]] = {}
        for self._line, line in lines:
            text = line.strip().lstrip("\ufeff\u200b")
            self._indent = line[: len(line) - len(line.lstrip())]
            while text:
                try:
                    text = self._take(text).strip()
                except ReplayError as error:
                    self.slips.append(error)
                    self._add(MoveLine(self._line, error=error.cause), text)
                    text = ""
        if len(self._open) > 1:
            cause = "this variation is never closed: add a line ')' after it"
            self.slips = self.slips or [ReplayError(cause, self._open[-1].opening.line)]
            self._open[1].opening.error = cause

    def _add(self, item: MoveLine, text: str) -> None:
        item.piece = len(self.pieces)
        item.remarks = self.remarks
        self.remarks = []
        self.pieces += [self._indent + piece for piece in (*(f"# {remark}".strip() for remark in item.remarks), text)]
        self._open[-1].append(item)

    def _unnumbered(self, text: str) -> str:
        """The line without a bullet or a number in front, unless that is a player's name."""
        number = _NUMBERING.match(text)
        if not number or self._head(text)[1] is not None or any(self.vocabulary.seats.at(words_of(text[:200]), 0)):
            return text
        if (tag := _TAG.match(text)) and self.vocabulary.seat(tag[1]) is not None:
            return text
        # "(2)" alone could be a variation, but then no move would follow it on its line.
        return text if text[0] == "(" and text[number.end()] in "(>#" else text[number.end() :]

    def _take(self, whole: str) -> str:
        """Read what the line starts with, and give back the rest."""
        audience, text = self._audience(self._unnumbered(whole))
        start = plain(text[:1])
        item = self._open[-1].last
        rest = ""
        head, _, after = self._head(text) if start not in ("#", ")", ">", "(") else ("", None, text)
        if start == ">":
            item.comments.setdefault(audience, []).append(text[1:])
        elif start == "(":
            self._begin(audience)
            rest = text[1:]
        elif head == "claim":
            item.claims.append((Claim(self._claim(after), audience), self._line))
        elif audience is not None:
            raise self._error("a [name] goes before a '>' comment, a 'claim:' or a '(', and a mover is written 'name:'")
        elif start == "#":
            self.remarks.append(text[1:].strip())
            return ""
        elif start == ")":
            self._end()
            rest = text[1:]
        elif head == "guess":
            if item.guess:
                raise self._error(f"line {item.guess.line} already asks for this move")
            item.guess = NumberedText(one_line(after), self._line)
        elif head == "answer":
            if not item.guess:
                raise self._error("an answer needs a line 'guess: ...' above it")
            item.answers.append(answer := self._move(after, strict=True))
            self.remarks += filter(None, [answer.aside])
        else:
            return self._step(text, whole[: len(whole) - len(text)])
        self.pieces.append(self._indent + whole[: len(whole) - len(rest)])
        return rest

    def _error(self, cause: str) -> ReplayError:
        return ReplayError(cause, self._line)

    def _audience(self, text: str) -> tuple[Audience, str]:
        if not (tag := _TAG.match(text)):
            return None, text
        audience: Audience = PUBLIC if fold(tag[1]) == PUBLIC else self.vocabulary.seat(tag[1])
        if audience is None and fold(tag[1]) == OPEN_TAG:
            audience = OPEN
        if audience is None:
            raise self._error(unknown("player", tag[1][:LONGEST_NAME], [*self.vocabulary.names, PUBLIC, OPEN_TAG]))
        return audience, text[tag.end() :]

    def _head(self, text: str) -> tuple[str, int | None, str]:
        """What stands before the colon, the seat that it names, and the rest. A name may hold a colon too."""
        found = None
        for colon in _COLON.finditer(text, 0, 2 * LONGEST_NAME):
            before = text[: colon.start()]
            if before not in self._heads:
                whole, tagged = (self.vocabulary.seat(name) for name in (before, _STAND_IN.sub("", fold(before))))
                self._heads[before] = fold(before), tagged if whole is None else whole
            head, seat = self._heads[before]
            if found is None or (seat is not None and found[1] is None):
                found = head, seat, text[colon.end() :].strip()
        return found or ("", None, text)

    def _begin(self, audience: Audience) -> None:
        outer = self._open[-1]
        if outer.last is outer.opening:
            raise self._error("a variation comes after the move that it replaces")
        if len(self._open) > DEEPEST_VARIATION:
            raise self._error(f"variations may be nested only {DEEPEST_VARIATION} deep")
        outer.last.variations.append(run := MoveSequence(MoveLine(self._line, len(self.pieces)), audience))
        self._open.append(run)

    def _end(self) -> None:
        if len(self._open) == 1:
            raise self._error("this ')' closes no variation")
        run = self._open.pop()
        run.end = len(self.pieces)
        if run.last is run.opening:
            run.opening.error = "this variation holds no move"
            self.slips.append(self._error(run.opening.error))

    def _claim(self, text: str) -> str:
        text, exact, tail = _split(text, _REMARK)
        self.remarks += [tail[1:].strip()] if tail else []
        if not text.strip() or tail[:1] not in ("", "#", "＃"):
            raise self._error("a claim is one statement, as in 'claim: p1 knows p2 holds criminal'")
        return one_line(text)

    def _step(self, text: str, number: str) -> str:
        run = self._open[-1]
        item = self._move(text)
        closing = 0
        if len(self._open) > 1 and not item.exact:
            # The brackets that close a variation may share its last line.
            move, _, tail = _split(text, _TAIL)
            while plain(move := move.rstrip()).endswith(")") and plain(move).count(")") > plain(move).count("("):
                move = move[:-1]
                closing = closing + 1
            text = f"{move} {tail}".strip()
            item = self._move(text)
        if note := "" if item.movers or item.exact else read_note(self.vocabulary, item.text):
            self._note(run, item, note)
            self.pieces.append(self._indent + number + text)
        else:
            self._add(item, number + text)
            self._share(item)
        return ")" * closing

    def _share(self, item: MoveLine) -> None:
        """Make an item for each mover of "Aki, Ben and Chie vote yes"."""
        seats = []
        at = 0
        for gap in re.finditer(r"\s*(?:,? and |[,&:\s])\s*", "" if item.movers or item.exact else item.text[:500]):
            if (seat := self.vocabulary.seat(item.text[at : gap.start()])) is not None:
                seats.append(seat)
                at = gap.end()
                if gap[0].strip() in ("", ":"):
                    break
        if len(seats) < 2 or self.vocabulary.seat(item.text[:at].strip(": ")) is not None:
            return
        if _PASSIVE.match(item.text, at):
            return
        item.text, others = self._first_clause(item.text[at:])
        item.movers = (seats[0],)
        for seat in seats[1:]:
            self._open[-1].append(MoveLine(item.line, item.piece, item.text, movers=(seat,)))
        if others:
            self._open[-1].append(rest := MoveLine(item.line, item.piece, others))
            self._share(rest)

    def _first_clause(self, text: str) -> tuple[str, str]:
        """Part "vote yes, Dan votes no" where other movers begin."""
        for gap in _CLAUSE.finditer(text, 0, 500):
            words = words_of(text[gap.end() :])
            has_verb = any(word not in (",", "and") and self.vocabulary.seat(word) is None for word in words)
            if any(self.vocabulary.seats.at(words, 0)) and has_verb:
                return text[: gap.start()], text[gap.end() :]
        return text, ""

    def _note(self, run: MoveSequence, line: MoveLine, note: str) -> None:
        if run.last is run.opening or line.mark:
            raise self._error("a note says what was seen in the move above it: it follows a move, and takes no mark")
        if len(run.last.notes) == MOST_NOTES:
            raise self._error(f"one move may have only {MOST_NOTES} notes")
        run.last.notes.append(NumberedText(note, self._line))
        run.last.remarks += filter(None, [line.aside])
        for audience, lines in line.comments.items():
            run.last.comments.setdefault(audience, []).extend(lines)

    def _move(self, text: str, strict: bool = False) -> MoveLine:
        item = MoveLine(self._line)
        head, seat, rest = self._head(text)
        item.movers = tuple(mover for mover in (CHANCE if head == "chance" else None, seat) if mover is not None)
        if seat is not None and self.vocabulary.seat(head) is None and (stand_in := _STAND_IN.search(head)):
            item.by = stand_in[1]
        move, item.exact, tail = _split(rest if item.movers else text, _TAIL)
        if len(move) > LONGEST_MOVE:
            raise self._error(f"a move may be only {LONGEST_MOVE:,} characters long")
        item.text = move if item.exact else plain(move).strip()
        if item.exact:
            mark, _, tail = _split(tail, _TAIL)
            item.mark = self._mark(mark.strip("[] ")) if mark.strip() else ""
        else:
            self._bracketed_mark(item)
        if plain(tail[:1]) == ">":
            item.comments[None] = [" " + tail[1:].strip()]
        else:
            item.aside = tail[1:].strip()
        if strict and (item.mark or item.comments):
            raise self._error("an answer is a move alone: put marks and comments on the move, or in a variation")
        return item

    def _bracketed_mark(self, item: MoveLine) -> None:
        if item.text[-1:] in "])" and not item.mark and (found := _MARK.search(item.text)):
            item.text = item.text[: found.start()].rstrip()
            item.mark = self._mark(found[1])
            item.doubtful = plain(found[0]).replace(" ", "") == "(?)"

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

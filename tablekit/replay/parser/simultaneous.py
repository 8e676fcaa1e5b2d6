"""Choices made at the same moment, which people write in any order and for several seats in one line."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from tablekit.core.table.menus import Menu
from tablekit.core.table.together import Ballot
from tablekit.language.vocabulary import Vocabulary
from tablekit.replay.parser.lines import MoveLine
from tablekit.replay.parser.matching import DueStep, Matcher

_GROUP = re.compile(
    r"(?:(?P<nobody>nobody|no one)|(?P<both>both)|every(?:one|body)|all(?: the (?:rest|others))?|the (?:rest|others))"
    r"(?: else)?:? (?P<rest>.+)",
    re.IGNORECASE,
)
_EXCEPT = re.compile(r"(?:^|,? )(?:but|except(?: for)?) ", re.IGNORECASE)
_AND = re.compile(r",? (?:and|&) |, ?| ")
LONGEST_LIST = 500


def one_line_each(matcher: Matcher, turn: DueStep, item: MoveLine) -> MoveLine:
    """The item to go on with. "All but Ben approve" and "Reject: Aki, Ben" become a line for each of their seats."""
    question = turn.question
    if not isinstance(question, Menu) or not (isinstance(question, Ballot) or question.waiting[1:]):
        return item
    waiting = list(question.waiting)
    lines: list[MoveLine] = []
    left_out: dict[int, MoveLine] = {}
    is_changed = False
    later: MoveLine | None = item
    while later and waiting and not later.exact and matcher.is_about(turn, later.text):
        if movers := subjects(matcher, later):
            if movers[-1] not in waiting:
                break
            lines.append(later)
            waiting.remove(movers[-1])
        elif group := _group(matcher.vocabulary, later.text, waiting, left_out):
            text, seats, others = group
            opposite = _opposite(matcher, turn, text)
            said = dict.fromkeys(seats, text) or dict.fromkeys(others if opposite else (), opposite)
            if not said:
                break
            each = [MoveLine(later.line, later.piece, its, movers=(seat,)) for seat, its in said.items()]
            each[0] = replace(later, text=each[0].text, movers=each[0].movers, notes=[])
            each[-1].notes = later.notes
            lines += each
            left_out |= {seat: MoveLine(later.line, later.piece, opposite, movers=(seat,)) for seat in others}
            waiting = [seat for seat in waiting if seat not in said]
            is_changed = True
        else:
            break
        later = later.next
    if not is_changed:
        return item
    # A seat that was excepted, and has no line of its own, made the other choice.
    lines[-1:-1] = [line for seat, line in left_out.items() if seat in waiting and line.text]
    return _chained(lines, later)


def _group(
    vocabulary: Vocabulary, text: str, waiting: Sequence[int], excepted: Collection[int]
) -> tuple[str, list[int], list[int]] | None:
    """What a line says of several waiting seats, those seats, and the ones of which it denies that."""
    found = _GROUP.fullmatch(text)
    if not found:
        choice, _, names = text.partition(": ")
        seats, rest = _seats(vocabulary, names)
        return (choice, seats, []) if seats and not rest and {*seats} <= {*waiting} else None
    choice, *exception = _EXCEPT.split(found["rest"], maxsplit=1)
    seats, rest = _seats(vocabulary, "".join(exception))
    if (exception and not seats) or bool(choice) == bool(rest) or not {*seats} <= {*waiting}:
        return None
    others = [seat for seat in waiting if seat not in seats and seat not in excepted]
    if found["both"] and len(others) != 2:
        return None
    return (choice or rest, seats, others) if found["nobody"] else (choice or rest, others, seats)


def _seats(vocabulary: Vocabulary, text: str) -> tuple[list[int], str]:
    """The players that a text starts with, and the rest of it."""
    text = text.rstrip(".")
    seats = []
    at = 0
    for gap in _AND.finditer(f"{text[:LONGEST_LIST]} "):
        if (seat := vocabulary.seat(text[at : gap.start()])) is not None and seat not in seats:
            seats.append(seat)
            at = gap.end()
    return seats, text[at:]


def _opposite(matcher: Matcher, turn: DueStep, text: str) -> str:
    """Where there are just two choices, the one that this text does not name."""
    choices = [offer.phrase for offer in turn.offers]
    if len(choices) != 2 or any(offer.count for offer in turn.offers):
        return ""
    named = matcher.match(turn._replace(moves=choices), text, verbless=True)
    return choices[1 - choices.index(named[0])] if len(named) == 1 else ""


def due_first(matcher: Matcher, turn: DueStep, item: MoveLine) -> MoveLine:
    """Choices that show nothing to the next chooser come in any order: bring the one that is due to the front."""
    alike = all(offer.secret for offer in turn.offers) and len({offer.masked() for offer in turn.offers}) == 1
    if not (alike or isinstance(turn.question, Ballot)):
        return item
    early: list[MoveLine] = []
    for later in item.onward():
        seats = subjects(matcher, later)
        if not seats or any(seats == subjects(matcher, its) for its in early):
            break
        if turn.seat in seats:
            # A choice that can't be left out is brought forward even if it is barred, so that the error is its own.
            is_needed = len(turn.moves) > 1 and matcher.is_about(turn, later.text)
            if not early or not (is_needed or matcher.match(turn, later.text.rstrip("!"), verbless=True)):
                break
            # What was seen follows the last of the choices.
            last = replace(early[-1], notes=[*early[-1].notes, *later.notes])
            return _chained([replace(later, notes=[]), *early[:-1], last], later.next)
        if not matcher.is_about(turn, later.text):
            break
        early.append(later)
    return item


def subjects(matcher: Matcher, item: MoveLine) -> tuple[int, ...]:
    """Who the line says moves, with a colon or without."""
    return item.movers or matcher.subjects(item.text)


def _chained(lines: Sequence[MoveLine], then: MoveLine | None) -> MoveLine:
    for line in reversed(lines):
        then = replace(line, next=then)
    assert then is not None
    return then

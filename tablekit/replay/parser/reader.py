"""From a file's text to a replay."""

from __future__ import annotations

import re
from contextlib import suppress

from tablekit.core.protocol import CHANCE
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import Vocabulary
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import SPECTATOR, Onlooker, lines_of
from tablekit.replay.parser.building import Claims, TreeBuilder
from tablekit.replay.parser.fields import starts_field
from tablekit.replay.parser.header import Supplied, check_format, read_header
from tablekit.replay.parser.lines import MoveLine, Outline
from tablekit.replay.parser.placing import LinePlacer
from tablekit.replay.parser.steps import LineError
from tablekit.replay.record import R, Record

LARGEST_FILE = 5_000_000
MOST_LINES = 100_000
MOST_SLIPS = 20
TOO_LARGE = f"a replay may be only {LARGEST_FILE // 10**6} MB long"
_RULE = re.compile(r"\s*(?:[-－‐‑−ー]{2,}|[-–—―]*[–—―][-–—―]*|={3,}|_{3,}|\*{3,})\s*")
_SOFT_BREAK = re.compile("[\v\f\x85\u2028\u2029]")


def parse(text: str, game: Supplied, kind: type[R], *, prove: bool = True, lenient: bool = False) -> tuple[R, Claims]:
    """Without `prove`, a one-chair record is checked only against its chair's memory.

    If `lenient`, what doesn't fit is kept in the nodes' `unread`, and only a bad header is an error.
    """
    lines = text_lines(text)
    header = _header(lines)
    body = list(enumerate(lines[len(header) + 1 :], len(header) + 2))
    readings: list[tuple[R, TreeBuilder]] = []
    errors: list[ReplayError] = []
    # "Ann and Bo" may be one player or two. The moves tell which.
    for last_two in False, True:
        try:
            replay = read_header(header, game, kind, last_two=last_two)
        except ReplayError as error:
            errors.append(error)
            continue
        if not readings or (readings[0][1].slips and replay.names != readings[0][0].names):
            readings.append((replay, _build(replay, body, prove, lenient, check_format(header))))
    if not readings:
        raise errors[0]
    replay, builder = max(readings, key=lambda reading: (not reading[1].slips, len(reading[0].moves)))
    if builder.slips and not lenient:
        raise _summary(builder.slips)
    return replay, sorted(builder.claims, key=lambda claim: claim[0])


def text_lines(text: str) -> list[str]:
    """A word processor's soft line break ends a line too, except in a comment."""
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise ReplayError(TOO_LARGE)
    text = text.lstrip("\ufeff")
    lines = []
    for line in lines_of(text):
        start, *comment = re.split("(?=[>＞#＃])", line, maxsplit=1)
        *whole, last = _SOFT_BREAK.split(start)
        lines += [*whole, "".join([last, *comment])]
    if len(lines) > MOST_LINES:
        raise ReplayError(f"a replay may be only {MOST_LINES:,} lines long", MOST_LINES + 1)
    return lines


def _header(lines: list[str]) -> list[str]:
    """The lines above the `---`. One may also open the file or underline its title."""
    header: list[str] = []
    begun = False
    for line in lines:
        rule = _RULE.fullmatch(line) if len(line) < 1000 else None
        if rule and begun:
            check_format(header)
            return header
        begun = begun or starts_field(line)
        header.append("" if rule else line)
    check_format(header[:100])
    if not begun:
        raise ReplayError("a replay starts with a header, such as 'game: embalming', and a line '---'", 1)
    raise ReplayError("the header must end with a line '---', before the first move", 1)


def _build(replay: Record, body: list[tuple[int, str]], prove: bool, lenient: bool, version: int) -> TreeBuilder:
    outline = Outline(body, Vocabulary(replay.game, replay.names, replay.chair_seat))
    if replay.chair is None and (chair := _evident_chair(replay, outline)) is not None:
        replay.chair = chair
        replay.root = Record(replay.game, names=replay.names, chair=chair).root
    placer = LinePlacer(outline.vocabulary, replay.chair is not None, silence_is_no=version == 1)
    builder = TreeBuilder(placer, outline, prove, lenient)
    builder.grow(replay.root, outline.main)
    for slip in builder.slips:
        if isinstance(slip, LineError) and slip.game:
            replay.game = slip.game
            replay.root = Record(slip.game, names=replay.names, chair=replay.chair).root
            return _build(replay, body, prove, lenient, version)
    if outline.remarks:
        replay.remarks["end"] = outline.remarks
    replay.warnings = builder.warnings
    return builder


def _evident_chair(replay: Record, outline: Outline) -> Onlooker:
    """The chair that a header fails to name, if the opening deal has blanks that only one seat would write."""
    deal = next((item for item in outline.main.items if not item.is_heading), MoveLine(0))
    if replay.root.turn != CHANCE or not outline.vocabulary.printed or HIDDEN not in deal.text.rstrip("?! "):
        return None
    chairs: list[Onlooker] = []
    candidates: list[Onlooker] = [*replay.game.seats, SPECTATOR]
    for chair in candidates:
        with suppress(ValueError):
            try:
                LinePlacer(outline.vocabulary, True).place(
                    Record(replay.game, chair=chair).root, MoveLine(0, text=deal.text)
                )
            except LineError as error:
                if error.left_out or not error.unwritten:
                    continue
            chairs.append(chair)
    return chairs[0] if len(chairs) == 1 else None


def _summary(slips: list[ReplayError]) -> ReplayError:
    by_line = {slip.line: ReplayError(slip.cause, slip.line) for slip in reversed(slips)}
    first, *others = (by_line[line] for line in sorted(by_line))
    first.others = others[:MOST_SLIPS]
    return first

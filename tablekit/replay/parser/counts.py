"""Choices that are shown only as a count, such as a quest's cards, from a line that gives just their result."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, product
from operator import and_

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.together import Ballot
from tablekit.replay.nodes import Node
from tablekit.replay.parser.lines import MoveLine, NumberedText
from tablekit.replay.parser.matching import DueStep, Matcher
from tablekit.replay.parser.simultaneous import subjects
from tablekit.replay.parser.steps import LineError

Choices = dict[int, list[str]]
"""The moves that each seat may have made."""


def spell_out(matcher: Matcher, turn_at: Callable[[Node], DueStep], node: Node, item: MoveLine) -> MoveLine:
    """The item to go on with. A line with the result becomes a line for each seat's choice."""
    ballot = turn_at(node).question
    if not isinstance(ballot, Ballot) or ballot.group.show != "count" or ballot.turn != ballot.group.seats[0]:
        return item
    written, result = _lines(matcher, ballot.group.seats, item)
    meant = _meaning(node, result) if result else None
    if result is None or meant is None:
        return item
    choices: Choices = {}
    for seat, turn in zip(ballot.group.seats, _turns(turn_at, node), strict=False):
        choices[seat] = [move for move in turn.sealed or turn.moves if HIDDEN not in move]
        if seat in written:
            named = matcher.match(turn, written[seat].text, verbless=True)
            if len(named) != 1:
                return item
            choices[seat] = choices[seat] if HIDDEN in named[0] else named
    counted, numbers = meant
    ways = [way for way in product(*choices.values()) if way.count(counted) in numbers]
    if not ways:
        raise LineError(f"{result.text!r} can't be: no choices that these players could make give that", result.line)
    moves = {seat: {way[at] for way in ways} for at, seat in enumerate(choices)}
    if isinstance(node.at, TableState) and len(ways) > 1:
        doubtful = " and ".join(matcher.vocabulary.names[seat] for seat in moves if len(moves[seat]) > 1)
        raise LineError(
            f"with all cards known, the record must say what {doubtful} chose: add a line for each", result.line
        )
    lines = [written.get(seat) or _line(node, seat, moves[seat], result) for seat in moves]
    last = replace(lines.pop(), piece=item.piece).joined(replace(result, text=""))
    if isinstance(node.at, TableView):
        last.notes = [NumberedText(str(ballot.group.opened(_certain(ways))), result.line), *last.notes]
    for line in reversed(lines):
        last = replace(line, piece=item.piece, next=last)
    return last


def _certain(ways: Sequence[Sequence[str]]) -> list[str]:
    """The choices that every way has, and a `?` for each of the others."""
    sure = list(reduce(and_, map(Counter, ways)).elements())
    return sure + [HIDDEN] * (len(ways[0]) - len(sure))


def _lines(matcher: Matcher, seats: Sequence[int], first: MoveLine) -> tuple[dict[int, MoveLine], MoveLine | None]:
    """The lines of those seats that have one, and then the line that may give the result."""
    written: dict[int, MoveLine] = {}
    for item in islice(first.onward(), len(seats) + 1):
        movers = subjects(matcher, item)
        if not movers:
            return written, None if item.exact else item
        if movers[-1] not in seats or movers[-1] in written or item.notes:
            break
        written[movers[-1]] = item
    return written, None


def _meaning(node: Node, result: MoveLine) -> tuple[str, range] | None:
    assert isinstance(node.at, TableState | TableView)
    try:
        return node.at.game.read_count(node.at.board, result.text)
    except ValueError as error:
        raise LineError(str(error), result.line) from None


def _turns(turn_at: Callable[[Node], DueStep], node: Node) -> Iterator[DueStep]:
    """Each seat's turn. It is the same whatever the seats before it chose."""
    while True:
        yield turn_at(node)
        node = node.following(turn_at(node).moves[0])


def _line(node: Node, seat: int, moves: set[str], result: MoveLine) -> MoveLine:
    known = len(moves) == 1 and not (isinstance(node.at, TableView) and node.at.seat != seat)
    return MoveLine(result.line, result.piece, min(moves) if known else HIDDEN, exact=True, movers=(seat,))

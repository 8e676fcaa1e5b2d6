"""From one typed line to its node, with the forced steps that the file leaves out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.protocol import CHANCE
from tablekit.core.table.chance import Deal
from tablekit.core.table.events import NOTES
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import Vocabulary, fold, words_of
from tablekit.replay.nodes import MARKS, Node
from tablekit.replay.parser.counts import spell_out
from tablekit.replay.parser.deals import hand_sizes, read_deal
from tablekit.replay.parser.lines import HEADING, MoveLine, NumberedText
from tablekit.replay.parser.matching import DueStep, Matcher
from tablekit.replay.parser.notation import read_note
from tablekit.replay.parser.retelling import answers_below, denies, recent_answers, retells
from tablekit.replay.parser.simultaneous import due_first, one_line_each, subjects
from tablekit.replay.parser.steps import MOST_LEFT_OUT, LineError, MadeStep, StepMaker

MOST_CLAUSES = 12
MOST_GAPS = 30
"""A line may hold so many moves, of so many words each."""
_GAP = re.compile(r"[,;:]?\s+(?:(?:and|then)\s+)*|[,;]")


class Placement(NamedTuple):
    """The steps that an item makes: any left out before it, its own `node`, and any that its notes belong to.

    `item` is as it was understood, which may be part of a line or several lines. Its `next` is what is left to place.
    """

    steps: list[MadeStep]
    node: Node
    item: MoveLine

    @property
    def end(self) -> Node:
        return self.steps[-1].node if self.steps else self.node


class LinePlacer:
    def __init__(self, vocabulary: Vocabulary, one_chair: bool, silence_is_no: bool = False) -> None:
        self.vocabulary = vocabulary
        self.one_chair = one_chair
        self.matcher = Matcher(vocabulary)
        self.maker = StepMaker(vocabulary, silence_is_no)
        self.say = self.maker.say
        self._unspoken = vocabulary.game.unspoken if isinstance(vocabulary.game, CardGame) else ()
        self._turns: dict[Node, DueStep] = {}

    def turn(self, node: Node) -> DueStep:
        if node not in self._turns:
            before: Node | None = node
            while before and before.mover == CHANCE:
                before = before.parent
            self._turns[node] = DueStep.of(node.at, before.mover, before.move) if before else DueStep.of(node.at)
        return self._turns[node]

    def place(self, node: Node, item: MoveLine) -> Placement:
        """The item goes to the first step that it fits."""
        item = self._past_asides(node, item)
        if item.is_spent:
            return Placement([], node, item)
        if item.error:
            raise LineError(item.error, item.line)
        if item.notes and not self.one_chair:
            cause = "notes belong in a one-chair record: add a line 'chair: NAME' to the header, or take this one out"
            raise LineError(cause, item.notes[0].line)
        item = one_line_each(self.matcher, self.turn(node), item)
        item = spell_out(self.matcher, self.turn, node, item)
        passed: list[MadeStep] = []
        try:
            return self._place(node, item, passed)
        except LineError as error:
            error.after = error.after or (passed[-1].node if passed else node)
            raise

    def _past_asides(self, node: Node, item: MoveLine) -> MoveLine:
        """The next item that holds a move, with the headings above it and the lines that only retell the last step."""
        spent = []
        while True:
            while (heading := HEADING.match(item.text)) and not (
                item.exact or subjects(self.matcher, item) or self.fits(node, item)
            ):
                item = self._without_heading(node, item, heading)
            if self._only_retells(node, item):
                item = replace(item, text="", movers=())
            spent.append(item)
            if not item.is_spent or item.next is None:
                return spent[0].joined(*spent[1:]) if spent[1:] else item
            item = item.next

    def _only_retells(self, node: Node, item: MoveLine) -> bool:
        if denies(self.vocabulary, node, item):
            return not self.fits(node, item)
        is_sentence = item.text.endswith(".") or node.turn is None
        may_retell = item.follows or (is_sentence and not self.fits(node, item))
        return bool(may_retell) and retells(self.matcher, node, item.text)

    def _without_heading(self, node: Node, item: MoveLine, heading: re.Match[str]) -> MoveLine:
        """A heading is kept as a remark. What it has in brackets is never dropped unnoticed."""
        aside = heading["aside"] or ""
        warnings = item.warnings
        if aside and self.fits(node, MoveLine(item.line, text=aside)):
            raise LineError(f"the heading holds the move {aside!r}: give the move a line of its own", item.line)
        if self.matcher.speaks_of_play(aside):
            warnings = [*warnings, f"line {item.line}: {aside!r} is taken for part of a heading, and is not played"]
        remarks = [*item.remarks, heading[0].strip(" :-")]
        return replace(item, text=item.text[heading.end() :], remarks=remarks, warnings=warnings)

    def _place(self, start: Node, item: MoveLine, passed: list[MadeStep]) -> Placement:
        nodes = [start]
        gap = None
        while True:
            turn = self.turn(nodes[-1])
            moves, read = self._read(nodes[-1], due_first(self.matcher, turn, item))
            if moves:
                return self._make(passed, nodes[-1], moves, read)
            ways = dict(self._clauses(passed, nodes[-1], read))
            if len(ways) > 1:
                raise _ambiguous(list(ways), item.line)
            if ways:
                return next(iter(ways.values()))
            forced = turn.moves
            if not turn.is_listed and isinstance(at := nodes[-1].at, TableState):
                forced = (
                    [move for move, _ in islice(at.chances(), 2)] if not self.matcher.is_about(turn, item.text) else []
                )
            if len(forced) > 1 and not (passed and self._is_unspoken(passed[-1].node, turn.seat)):
                forced = [move for move in self._unspoken if move in forced]
            if len(forced) != 1 or len(passed) == MOST_LEFT_OUT:
                break
            try:
                passed.append(self.maker.step(nodes[-1], forced[0], item.line, (), left_out=True))
            except LineError as error:
                if error.fixes:
                    raise
                gap = error if error.unwritten else None
                break
            nodes.append(passed[-1].node)
        # Of the steps that the line was tried at, it was most likely meant for the last one that it speaks of.
        sure = next((n for n, step in enumerate(passed) if step.node.move in self._unspoken), len(passed))
        count = max(range(len(nodes)), key=lambda count: (self._aim(nodes[count], item), -abs(count - sure)))
        if gap and self._aim(nodes[count], item) < 2:
            slip = self.misspelt(self.turn(nodes[count]), item)
            raise slip if slip and (slip.respelt or self.matcher.usual) else gap
        return self._ask_rules(passed[:count], nodes[count], item)

    def _is_unspoken(self, node: Node, seat: int | None) -> bool:
        return node.mover == seat and node.move in self._unspoken

    def _aim(self, node: Node, item: MoveLine) -> int:
        """One for naming the right mover or none, and one for speaking of this kind of step."""
        turn = self.turn(node)
        return sum([_may_move(turn, subjects(self.matcher, item)), self.matcher.is_about(turn, item.text)])

    def fits(self, node: Node, item: MoveLine) -> bool:
        """Could this be the very next move? Nothing is played to find out."""
        with suppress(LineError):
            return bool(self._read(node, item)[0])
        return False

    def move(self, node: Node, item: MoveLine) -> str:
        """The move that an item names at this very step, whatever it would show."""
        moves = self.matcher.match(self.turn(node), item.text, verbless=True)
        if len(moves) > 1:
            raise _ambiguous(moves, item.line)
        return moves[0] if moves else self._ask_rules([], node, item).node.move

    def _read(self, node: Node, item: MoveLine) -> tuple[list[str], MoveLine]:
        """The listed moves that an item may mean here, and the item as that understands it."""
        turn = self.turn(node)
        for text, mark in self._with_marks(item, turn):
            if isinstance(turn.question, Deal):
                hands, whole = read_deal(self.vocabulary, node.at, turn.question, replace(item, text=text, mark=mark))
                return ([hands.move], whole) if hands.is_whole else ([], item)
            verbless = bool(item.movers or item.follows)
            if _may_move(turn, item.movers) and (moves := self.matcher.match(turn, text, verbless=verbless)):
                return moves, replace(item, mark=mark)
        if isinstance(node.at, TableView) and _may_move(turn, item.movers) and (blanks := node.at.forgettable()):
            return self.matcher.match(turn._replace(moves=blanks), item.text), item
        return [], item

    def _make(self, passed: list[MadeStep], node: Node, moves: list[str], item: MoveLine) -> Placement:
        if len(moves) > 1:
            raise _ambiguous(moves, item.line)
        notes = [note for note in item.notes if not (item.next and _is_unanswered(note))]
        sealed = moves[0] if moves[0] in self.turn(node).sealed else ""
        step = self.maker.step(node, HIDDEN if sealed else moves[0], item.line, notes, sealed=sealed)
        if answers := answers_below(self.vocabulary, step.node, item):
            notes = [*answers, *notes]
            step = self.maker.step(node, step.node.move, item.line, notes, sealed=sealed)
        return Placement([*passed, step, *self.maker.later_steps(step, notes[len(step.notes) :])], step.node, item)

    def _ask_rules(self, passed: list[MadeStep], node: Node, item: MoveLine) -> Placement:
        """The rules have the last word: not every outcome of chance is listed, and they know why a move is barred."""
        turn = self.turn(node)
        names = self.vocabulary.names
        text, mark = self._with_marks(item, turn)[0]
        if isinstance(turn.question, Deal):
            self._check_hands(node, turn.question, replace(item, text=text))
            hands, whole = read_deal(self.vocabulary, node.at, turn.question, replace(item, text=text))
            last = whole.next if hands.understood else item
            if last and (slip := self.misspelt(turn, last, hands.spare)) and (slip.respelt or last is item):
                raise slip
            if hands.understood:
                return self._make(passed, node, [hands.move], whole)
        movers = item.movers if turn.seat == CHANCE else subjects(self.matcher, item)
        if turn.seat is not None and not _may_move(turn, movers):
            due = "a chance step comes" if turn.seat == CHANCE else f"{names[turn.seat]} moves"
            verbs = " or ".join([*dict.fromkeys(repr(move.partition(" ")[0]) for move in turn.moves)][:4])
            mover = "chance" if movers[-1] == CHANCE else names[movers[-1]]
            cause = f"{due} here, with {verbs}, but the line gives the move to {mover}"
            answers = map(self.say, recent_answers(node, {turn.seat, *movers}, self.maker.supplied))
            raise LineError(". ".join([cause, *answers]), item.line, off_turn=True)
        if turn.is_listed and turn.question and not item.exact and (cause := self.matcher.objection(turn, text)):
            slip = self.misspelt(turn, item)
            raise slip if slip and slip.respelt else LineError(self.say(cause), item.line)
        move = text if item.exact or turn.question is None else self.matcher.meant(turn, text)
        try:
            return self._make(passed, node, [move], replace(item, mark=mark))
        except LineError as refusal:
            if refusal.unwritten or refusal.line != item.line:
                raise
            raise self._explained(refusal, turn, item) from None

    def _check_hands(self, node: Node, deal: Deal, item: MoveLine) -> None:
        """Hands of other sizes may be those of the same game with other options."""
        game = node.at.game
        sizes = hand_sizes(self.vocabulary, node.at, deal, item)
        if not isinstance(game, CardGame) or sizes.items() <= deal.sizes.items():
            return
        try:
            other = game.with_hands(sizes)
        except ValueError as doubt:
            raise LineError(self.say(str(doubt)), item.line) from None
        if other:
            error = LineError("these hands are not of the sizes that the game's options give", item.line)
            error.game = other
            raise error

    def _clauses(self, passed: list[MadeStep], node: Node, item: MoveLine) -> Iterator[tuple[str, Placement]]:
        """Each way to read a line as a move and then more, as in "draw 6" or "plays Lady and picks Ben"."""
        gaps = [
            gap for n, gap in enumerate(_GAP.finditer(item.text)) if n < MOST_GAPS or item.text[gap.start() - 1] == "."
        ]
        for gap in () if item.exact or item.follows >= MOST_CLAUSES else gaps[: 2 * MOST_GAPS]:
            tail = item.text[gap.end() :]
            with _unless_fixable():
                moves, head = self._read(node, replace(item, text=item.text[: gap.start()]))
                if moves and self.one_chair and (note := read_note(self.vocabulary, tail)):
                    head.notes = [NumberedText(note, item.line), *item.notes]
                    yield moves[0], self._make(passed, node, moves, head)
                elif moves and words_of(tail):
                    rest = MoveLine(item.line, item.piece, tail, notes=item.notes, claims=item.claims, next=head.next)
                    rest.guess = item.guess
                    rest.answers = item.answers
                    rest.follows = item.follows + 1
                    head = replace(head, notes=[], claims=[], guess=None, answers=[], next=rest)
                    first = self._make(passed, node, moves, head)
                    if node.turn not in (None, CHANCE) and (
                        len(words_of(tail)) == 1 or not subjects(self.matcher, rest)
                    ):
                        rest.movers = (node.turn or 0,)
                    # The rest is the very next step, or else it is more likely a slip.
                    for then in self._starts(first.end, rest):
                        yield f"{moves[0]}, {then}", first

    def _starts(self, node: Node, item: MoveLine) -> list[str]:
        """The moves with which an item may begin at this very step."""
        if retells(self.matcher, node, item.text) or denies(self.vocabulary, node, item):
            return [""]
        return self._read(node, item)[0] or [way for way, _ in self._clauses([], node, item)]

    def _with_marks(self, item: MoveLine, turn: DueStep) -> list[tuple[str, str]]:
        """The ways to part a move from its mark. A `?` is an unseen card wherever one fits."""
        text = item.text
        move = item.text.rstrip("!?")
        mark = text[len(move) :]
        if item.mark or item.exact or text in turn.moves or not mark:
            return [(text, item.mark)]
        blanks = [(text, "")] if self.one_chair and "!" not in mark else []
        if not blanks and mark not in MARKS:
            raise LineError(f"there is no mark {mark!r}: the marks are {' '.join(MARKS)}", item.line)
        return [*blanks, (move.rstrip(), mark)] if mark in MARKS else blanks

    def misspelt(
        self, turn: DueStep, item: MoveLine, spare: Collection[str] = (), only: Collection[str] = ()
    ) -> LineError | None:
        """The error for the words of an item that mean nothing, or `only` for those that are slips for these."""
        cause, respelt = self.matcher.misspelt(turn, item.text, spare, only)
        return LineError(cause, item.line, respelt=respelt) if cause else None

    def _explained(self, refusal: LineError, turn: DueStep, item: MoveLine) -> LineError:
        words = fold(item.text).split()
        verb = self.matcher.is_about(turn, item.text)
        error = LineError(refusal.cause, item.line)
        if item.movers and words and words[0] in NOTES and not verb:
            error = LineError(f"a note has no mover in front of it: start the line with {words[0]!r}", item.line)
        elif turn.seat is not None and turn.question is not None and (misspelt := self.misspelt(turn, item)):
            error = misspelt
        elif HIDDEN in words and not self.one_chair:
            hint = "A '?' is an unseen card only in a one-chair record, which has 'chair: NAME' in its header"
            error = LineError(f"{refusal.cause}. {hint}", item.line)
        error.off_turn = not (verb or item.movers)
        return error


def _may_move(turn: DueStep, movers: Sequence[int]) -> bool:
    # "Aki: card 7" is fair for the draw that Aki's move brings about.
    return not movers or turn.seat in movers or (turn.seat == CHANCE and turn.before in movers)


@contextmanager
def _unless_fixable() -> Iterator[None]:
    """Give up a reading that doesn't fit, but not one that only lacks a note which can be supplied."""
    try:
        yield
    except LineError as error:
        if error.fixes:
            raise


def _is_unanswered(note: NumberedText) -> bool:
    return note.text.startswith("told ") and note.text.endswith(HIDDEN)


def _ambiguous(moves: Sequence[str], line: int) -> LineError:
    return LineError(f"this could mean {' or '.join(map(repr, moves[:4]))}: write one of those", line)

"""From one typed move to its node, with the forced steps that the file leaves out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from tablekit.core.errors import IllegalMove, Unwritten, listing, nearest, unknown
from tablekit.core.events import NOTES
from tablekit.core.layout import HIDDEN
from tablekit.core.protocol import CHANCE
from tablekit.replay.errors import ReplayError
from tablekit.replay.lines import Item, Typed
from tablekit.replay.nodes import MARKS, Node
from tablekit.replay.spelling import KEYWORDS, Vocabulary, fold, named

MOST_LEFT_OUT, MOST_OUTCOMES = 60, 1000


class Made(NamedTuple):
    """A node, the line of its move (or the nearest line, if the move is left out), and the notes that it took."""

    node: Node
    line: int
    notes: Sequence[Typed] = ()


class Placed(NamedTuple):
    """The steps that an entry makes: any left out before it, its own `node`, and any that its notes belong to."""

    steps: list[Made]
    node: Node
    mark: str


class Stuck(ReplayError):
    """A line that doesn't fit. `fixes` are the notes that might be missing from it."""

    def __init__(self, cause: str, line: int, fixes: Sequence[str] = (), *, off_turn: bool = False) -> None:
        super().__init__(cause, line)
        self.fixes, self.off_turn = fixes, off_turn
        self.after: Node | None = None
        """The last node reached."""
        self.left_out = False
        """The step that lacks a note is one that the file leaves out."""


class Stepper:
    def __init__(self, vocabulary: Vocabulary, one_chair: bool) -> None:
        self.vocabulary, self.one_chair = vocabulary, one_chair
        self._labels: list[str] = []

    def say(self, text: str) -> str:
        """A message, with names wherever they can be typed back."""
        self._labels = self._labels or self.vocabulary.labels()
        return named(text, self._labels)

    def place(self, node: Node, entry: Item, extra: Sequence[Typed] = ()) -> Placed:
        """The entry goes to the first step that it fits. `extra` are notes that the file may lack."""
        if entry.notes and not self.one_chair:
            cause = "notes belong in a one-chair record: add a line 'chair: NAME' to the header, or take this one out"
            raise Stuck(cause, entry.notes[0].line)
        # A holder is found before anything is done about it, and a question is asked once all else is seen.
        found = [note for note in extra if note.text.startswith("found ")]
        notes = [*found, *entry.notes, *(note for note in extra if note not in found)]
        steps: list[Made] = []
        refusals: list[Stuck] = []
        while True:
            try:
                step, mark = self._own_step(node, entry, notes)
                break
            except Stuck as refusal:
                refusals.append(refusal)
            if refusals[-1].fixes or len(steps) == MOST_LEFT_OUT or (move := self.forced(node)) is None:
                raise self._likeliest(refusals, node)
            try:
                steps.append(self._step(node, move, entry.line, (), left_out=True))
            except Stuck as gap:
                raise (gap if isinstance(gap.__cause__, Unwritten) else self._likeliest(refusals, node)) from None
            node = steps[-1].node
        steps += [step, *self._noted_steps(step, notes[len(step.notes) :])]
        return Placed(steps, step.node, mark)

    def _likeliest(self, refusals: list[Stuck], node: Node) -> Stuck:
        """Of the steps that a line was tried at, the refusal from the one that it was most likely meant for."""
        best = min(reversed(refusals), key=lambda refusal: (not refusal.fixes, -refusal.line, refusal.off_turn))
        best.after = node
        return best

    def forced(self, node: Node) -> str | None:
        """The next move, if there is only one that could be written."""
        moves = self._outcomes(node, 2) or node.choices()
        return moves[0] if len(moves) == 1 else None

    def _outcomes(self, node: Node, most: int) -> list[str]:
        if self.one_chair or node.turn != CHANCE:
            return []
        return [move for move, _ in islice(node.state.chances(), most)]

    def _noted_steps(self, step: Made, notes: Sequence[Typed]) -> list[Made]:
        """The steps, left out after this one, that the rest of its notes belong to."""
        steps, first = [step], step.node
        while notes:
            node, (kind, *words) = steps[-1].node, notes[0].text.split()
            move, taken = self.forced(node), 0
            if kind == "got" and node.turn == CHANCE and words:
                # A blind draw is a step of its own, but "got 7" is what people write for it.
                move, taken = next(((m, 1) for m in node.choices() if m.split()[1:] == words[-1:]), (move, 0))
            if move is None or len(steps) > MOST_LEFT_OUT:
                raise self._stray(notes[0], first, node)
            notes = notes[taken:]
            try:
                steps.append(self._step(node, move, notes[0].line if notes else step.line, notes, left_out=True))
            except Stuck as error:
                error.after = node
                raise
            notes = notes[len(steps[-1].notes) :]
        return steps[1:]

    def _stray(self, note: Typed, first: Node, last: Node) -> Stuck:
        possible = [line for node in last.line()[first.depth :] for line in node.assumed]
        hint = f"; it could take {listing([repr(line) for line in possible])}" if possible else ""
        kind, *words = note.text.split()
        if kind == "got" and last.turn not in (None, CHANCE):
            for move in last.choices():
                if move.split()[1:] == words[-1:]:
                    hint = f"; if it is the next step, write the move 'p{last.turn}: {move}'"
        error = Stuck(
            self.say(f"nothing in the move above, {first.move!r}, fits the note {note.text!r}{hint}"), note[1]
        )
        error.after = last
        return error

    def _own_step(self, node: Node, entry: Item, notes: Sequence[Typed]) -> tuple[Made, str]:
        self._check_mover(node, entry)
        legal, refusal = node.choices(), None
        for text, mark in self._with_marks(entry, legal):
            steps: dict[str, Made] = {}
            for move in self.meanings(node, text, entry.exact, legal, blanks=HIDDEN not in mark or bool(entry.mark)):
                try:
                    step = self._step(node, move, entry.line, notes)
                    steps[step.node.move] = step
                except Stuck as error:
                    if isinstance(error.__cause__, Unwritten) or error.line != entry.line:
                        raise
                    refusal = refusal or error
            if len(steps) > 1:
                raise ReplayError(f"this could mean {' or '.join(map(repr, steps))}: write one of those", entry.line)
            for step in steps.values():
                return step, mark
        assert refusal is not None
        raise self._explained(refusal, node, entry, legal)

    def _check_mover(self, node: Node, entry: Item) -> None:
        turn = node.turn
        if turn is None or not entry.movers or turn in entry.movers:
            return
        # "Aki: card 7" is fair for the draw that Aki's move brings about.
        if turn == CHANCE and next((n.mover for n in reversed(node.line()) if n.mover != CHANCE), None) in entry.movers:
            return
        names, legal = self.vocabulary.names, self._outcomes(node, 2) or node.choices()
        mover = "chance" if entry.movers[-1] == CHANCE else names[entry.movers[-1]]
        due = "a chance step comes" if turn == CHANCE else f"{names[turn]} moves"
        such = self.say(f", such as {nearest(entry.text, legal) or legal[0]!r}") if legal else ""
        raise Stuck(f"{due} here{such}, but the line gives the move to {mover}", entry.line, off_turn=True)

    def _with_marks(self, entry: Item, legal: Sequence[str]) -> list[tuple[str, str]]:
        """The ways to part a move from its mark. A `?` is an unseen card wherever one fits."""
        text, move = entry.text, entry.text.rstrip("!?")
        mark = text[len(move) :]
        if entry.mark or entry.exact or text in legal or not mark:
            return [(text, entry.mark)]
        blanks = [(text, "")] if self.one_chair and "!" not in mark else []
        if not blanks and mark not in MARKS:
            raise ReplayError(f"there is no mark {mark!r}: the marks are {' '.join(MARKS)}", entry.line)
        return [*blanks, (move.rstrip(), mark)] if mark in MARKS else blanks

    def meanings(self, node: Node, text: str, exact: bool, legal: Sequence[str], blanks: bool = True) -> list[str]:
        """The moves that a typed one may stand for. There is at least one, so that the rules can say what is wrong."""
        if text in legal or (exact and node.turn == CHANCE and text in self._outcomes(node, MOST_OUTCOMES)):
            return [text]
        folded = fold(text)
        if not self.vocabulary.cards:
            legal = self._outcomes(node, MOST_OUTCOMES) or legal
            if alike := [move for move in legal if fold(move) == folded]:
                return [text] if text in alike else alike
        if folded in legal:
            return [folded]
        readings = self.vocabulary.readings(folded)
        if len(readings) == 1 and readings[0] in legal:
            return readings
        usual = {*" ".join(legal).split(), *(folded.split()[:1] if node.turn == CHANCE else ())}
        readings = self.vocabulary.readings(folded, usual)
        if self.one_chair and blanks:
            readings = [_with_blanks(reading, legal) for reading in readings]
        if node.turn == CHANCE and folded not in readings and (exact or not self.vocabulary.cards):
            readings.append(text)
        return [reading for reading in readings if reading in legal] or readings

    def _step(self, node: Node, move: str, line: int, notes: Sequence[Typed], left_out: bool = False) -> Made:
        """One step, with as many of the notes as belong to it."""
        while True:
            try:
                return Made(node.following(move, [note.text for note in notes]), line, notes)
            except Unwritten as error:
                raise self._unwritten(error, node, move, line, left_out) from error
            except ValueError as error:
                if not (stray := _stray_note(error)):
                    raise Stuck(self.say(str(error)), self._blame(node, move, line, notes)) from error
                notes = notes[: max(n for n, note in enumerate(notes) if note.text == stray)]

    def _blame(self, node: Node, move: str, line: int, notes: Sequence[Typed]) -> int:
        """The first line that the rules refuse."""
        lines = [line, *(note.line for note in notes)]
        for count in range(len(notes)):
            try:
                node.following(move, [note.text for note in notes[:count]])
            except ValueError as error:
                if not isinstance(error, Unwritten) and not _stray_note(error):
                    return lines[count]
        return lines[-1]

    def _unwritten(self, error: Unwritten, node: Node, move: str, line: int, left_out: bool) -> Stuck:
        if node.turn is None:
            return Stuck(f"{move!r} can't come now: the game is over", line)
        choices = " or ".join(map(repr, error.legal))
        lacking = f"a line {choices}" if choices else f"a line {error.line!r}, with the cards that were seen filled in"
        mover = "chance" if node.turn == CHANCE else f"p{node.turn}"
        where = f"a step is left out here: add '{mover}: {move}', then" if left_out else "after this move, add"
        stuck = Stuck(self.say(f"the record must say what was seen: {where} {lacking}"), line, error.legal)
        stuck.left_out = left_out
        return stuck

    def _explained(self, refusal: Stuck, node: Node, entry: Item, legal: Sequence[str]) -> Stuck:
        words, cause = fold(entry.text).replace(":", " ").split(), refusal.cause
        verbs = {fold(move).partition(" ")[0] for move in self._outcomes(node, 1) or legal}
        if entry.stranger and fold(entry.stranger).partition(" ")[0] not in verbs:
            cause = unknown("player or keyword", entry.stranger[:100], [*self.vocabulary.names, *KEYWORDS[:4]])
        elif entry.movers and words and words[0] in NOTES and words[0] not in verbs:
            cause = "a note has no mover in front of it: start the line with " + repr(words[0])
        elif HIDDEN in words and not self.one_chair:
            cause += ". A '?' is an unseen card only in a one-chair record, which has 'chair: NAME' in its header"
        return Stuck(cause, refusal.line, off_turn=not verbs.intersection(words[:1]) and not entry.movers)


def _stray_note(error: ValueError) -> str:
    return error.subject if isinstance(error, IllegalMove) and error.kind == "stray note" else ""


def _with_blanks(move: str, legal: Sequence[str]) -> str:
    """`embalm` for `embalm ?`, and `submit ?` for `submit ? ?`."""
    fuller = [
        its for its in legal if move and its.startswith(move) and set(its[len(move) :].split(" ")) == {"", HIDDEN}
    ]
    return fuller[0] if len(fuller) == 1 and move not in legal else move

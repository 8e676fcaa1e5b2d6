"""Making a step with the notes that were typed below it, and saying which line is at fault if that fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.errors import IllegalMove, Unwritten, listing
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.core.table.chance import Deal, Roll
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import Vocabulary
from tablekit.replay.contradictions import too_many
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import Node
from tablekit.replay.parser.lines import NumberedText
from tablekit.replay.parser.notation import labels

MOST_LEFT_OUT = 60
OPENINGS = ("chose ", "counted ")
Supplied = Mapping[int, tuple[str, ...]]
"""Notes that the file lacks and the reader tries, by the number of their step."""


class MadeStep(NamedTuple):
    """A node, the line of its move (or the nearest line, if the move is left out), and the notes that it took."""

    node: Node
    line: int
    notes: Sequence[NumberedText] = ()


class LineError(ReplayError):
    """A line that doesn't fit. If one of a few notes must be missing from it, those are its `fixes`."""

    def __init__(
        self, cause: str, line: int, fixes: Sequence[str] = (), *, off_turn: bool = False, respelt: str = ""
    ) -> None:
        super().__init__(cause, line)
        self.fixes = fixes
        self.off_turn = off_turn
        self.step = 0
        """The number of the step that the fixes are for."""
        self.game: CardGame | None = None
        """The game with other options, if the line would fit that."""
        self.after: Node | None = None
        """The last node reached."""
        self.impossible: Node | None = None
        """The first step that no deal explains."""
        self.unwritten = False
        """The move fits but lacks a note."""
        self.left_out = False
        """The step that lacks it is one that the file leaves out."""
        self.respelt = respelt
        """The line with its likely slips of the pen put right."""


class StepMaker:
    def __init__(self, vocabulary: Vocabulary, silence_is_no: bool) -> None:
        self.vocabulary = vocabulary
        self.silence_is_no = silence_is_no
        """In format 1, a question with no note was answered no."""
        self.supplied: Supplied = {}
        self._sealed: dict[Node, list[str]] = {}
        """The other seats' choices that were typed as moves, up to each node, and that no step has opened yet."""

    @cached_property
    def _labels(self) -> list[str]:
        return labels(self.vocabulary)

    def say(self, text: str) -> str:
        """A message, with names wherever they can be typed back."""
        return named(text, self._labels)

    def step(
        self, node: Node, move: str, line: int, notes: Sequence[NumberedText], left_out: bool = False, sealed: str = ""
    ) -> MadeStep:
        """One step, with as many of the notes as belong to it. `sealed` is what its `?` turned out to be."""
        notes = self._with_zones(node, move, notes)
        supplied = list(self.supplied.get(node.depth + 1, ()))
        opening = list[str]()
        chosen = [*self._sealed.get(node, ()), *([sealed] if sealed and HIDDEN not in sealed else [])]
        while True:
            lines = [*opening, *_merged([note.text for note in notes], supplied)]
            try:
                made = self._following(node, move, lines)
                if chosen and not opening and not any(note.startswith(OPENINGS) for note in made.notes):
                    self._sealed[made] = chosen
                return MadeStep(made, line, notes)
            except Unwritten as error:
                if opening or not error.line.startswith(OPENINGS) or error.line.count(HIDDEN) != len(chosen):
                    raise self._unwritten(error, node, move, line, left_out) from error
                words = (its.removeprefix(f"{error.line.split()[1]} ").replace(" ", "-") for its in chosen)
                opening = [" ".join(next(words) if word == HIDDEN else word for word in error.line.split())]
            except ValueError as error:
                stray = _stray_note(error)
                typed = [number for number, note in enumerate(notes) if note.text == stray]
                if stray in supplied:
                    supplied.remove(stray)
                elif typed:
                    notes = notes[: typed[-1]]
                else:
                    cause = error.reason if isinstance(error, IllegalMove) else str(error)
                    if isinstance(error, IllegalMove) and error.kind == "held" and node.turn != CHANCE:
                        cause += ". If this line is right, the slip may be in the deal"
                    cause = _overdealt(node, move) or cause
                    raise LineError(self.say(cause), self._blame(node, move, line, notes)) from error

    def _following(self, node: Node, move: str, lines: Sequence[str]) -> Node:
        """The step may stop at a question only if a line such as "told wedding ?" says so."""
        made = node.following(move, lines)
        if isinstance(made.at, TableView) and made.at.answers and made.at.missing not in lines:
            raise Unwritten(made.at.missing, made.at.answers)
        noes = [note for note in made.assumed if note.startswith("told ") and note.endswith(" no")]
        return node.following(move, [*lines, *noes]) if noes and self.silence_is_no else made

    def _with_zones(self, node: Node, move: str, notes: Sequence[NumberedText]) -> Sequence[NumberedText]:
        """A note that names no zone is about the only one that it can be about."""
        for at, note in enumerate(notes):
            kind, *cards = note.text.split()
            if kind not in ("saw", "pairs", "shed") or not cards or not {*cards} <= {*self.vocabulary.printed, HIDDEN}:
                continue
            try:
                view = (step := node.following(move, [its.text for its in notes[:at]])).at
                assert isinstance(view, TableView)
                lines = [*step.assumed, *map(str, view.steps[-1].events)]
            except ValueError as error:
                lines = [error.line] if isinstance(error, Unwritten) else []
            if len(zones := {line.split()[1] for line in lines if line.startswith(f"{kind} ")}) == 1:
                notes = [*notes[:at], NumberedText(" ".join((kind, *zones, *cards)), note.line), *notes[at + 1 :]]
        return notes

    def _blame(self, node: Node, move: str, line: int, notes: Sequence[NumberedText]) -> int:
        """The first line that the rules refuse."""
        lines = [line, *(note.line for note in notes)]
        for count in range(len(notes)):
            try:
                node.following(move, [note.text for note in notes[:count]])
            except ValueError as error:
                if not isinstance(error, Unwritten) and not _stray_note(error):
                    return lines[count]
        return lines[-1]

    def _unwritten(self, error: Unwritten, node: Node, move: str, line: int, left_out: bool) -> LineError:
        if node.turn is None:
            return LineError(f"{move!r} can't come now: the game is over", line)
        choices = " or ".join(map(repr, error.legal))
        lacking = f"a line {choices}" if choices else f"a line {error.line!r}, with each ? filled in"
        mover = "chance" if node.turn == CHANCE else f"p{node.turn}"
        where = f"a step is left out here: add '{mover}: {move}', then" if left_out else "after this move, add"
        stuck = LineError(self.say(f"the record must say what was seen: {where} {lacking}"), line, error.legal)
        stuck.unwritten = True
        stuck.left_out = left_out
        stuck.step = node.depth + 1
        return stuck

    def later_steps(self, step: MadeStep, notes: Sequence[NumberedText]) -> list[MadeStep]:
        """The steps, left out after this one, that the rest of its notes belong to."""
        steps = [step]
        first = step.node
        while notes:
            node = steps[-1].node
            (kind, *words) = notes[0].text.split()
            moves = node.choices()
            if kind == "got" and node.turn == CHANCE and (drawn := [m for m in moves if m.split()[1:] == words[-1:]]):
                # A blind draw is a step of its own, but "got 7" is what people write for it.
                moves = (drawn[0],)
                notes = notes[1:]
            if len(moves) != 1 or len(steps) > MOST_LEFT_OUT:
                raise self._stray(notes[0], first, node)
            try:
                steps.append(self.step(node, moves[0], notes[0].line if notes else step.line, notes, left_out=True))
            except LineError as error:
                error.after = node
                raise
            notes = notes[len(steps[-1].notes) :]
        return steps[1:]

    def _stray(self, note: NumberedText, first: Node, last: Node) -> LineError:
        possible = [line for node in last.line()[first.depth :] for line in node.assumed]
        hint = f"; it could take {listing([repr(line) for line in possible])}" if possible else ""
        kind, *words = note.text.split()
        if kind == "got" and last.turn not in (None, CHANCE):
            for move in last.choices():
                if move.split()[1:] == words[-1:]:
                    hint = f"; if it is the next step, write the move 'p{last.turn}: {move}'"
        cause = f"nothing in the move above, {first.move!r}, fits the note {note.text!r}{hint}"
        error = LineError(self.say(cause), note.line)
        error.after = last
        return error


def _overdealt(node: Node, move: str) -> str:
    """If a deal names more copies of a card than there are, the words for that."""
    at = node.at
    if not isinstance(at, TableState | TableView) or not isinstance(at.question, Deal) or isinstance(at.question, Roll):
        return ""
    copies = at.game.layout.copies
    over = [(card, number) for card, number in Counter(move.split()).items() if number > copies.get(card, number)]
    return f"this deal has {too_many(at.game, *over[0])}" if over else ""


def _stray_note(error: ValueError) -> str:
    return error.subject if isinstance(error, IllegalMove) and error.kind == "stray note" else ""


def _merged(typed: Sequence[str], supplied: Sequence[str]) -> list[str]:
    """A supplied discard joins any that was typed for its zone."""
    lines = list(typed)
    for note in supplied:
        kind, zone, *cards = note.split()
        heads = [f"{kind} {place} " for place in (zone, zone.rpartition(":")[2]) if kind in ("pairs", "shed")]
        same = [at for at, line in enumerate(lines) if line.startswith(tuple(heads))]
        if same:
            lines[same[0]] = " ".join((lines[same[0]], *cards))
        else:
            lines.append(note)
    return lines

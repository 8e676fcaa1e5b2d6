"""Following a run of typed moves. In a one-chair record, a missing note is supplied if only one lets the rest stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from tablekit.core.errors import listing
from tablekit.core.table.view import TableView
from tablekit.replay.contradictions import first_impossible, is_possible
from tablekit.replay.nodes import Node
from tablekit.replay.parser.lines import Item, Typed
from tablekit.replay.parser.notes import Made, Stuck
from tablekit.replay.parser.steps import Placed, Stepper

MOST_TRIES = 60
LOOK_BACK = 12
"""How many moves above a line that doesn't fit are searched for a missing `told`."""
MOST_DISCARDS, MOST_PROOFS = 40, 50
"""The search for a forgotten discard tries so many places, and proves so many guesses."""
Extra = Mapping[int, tuple[Typed, ...]]
"""The supplied notes, by the number of their item."""


class Attempt(NamedTuple):
    placed: list[Placed]
    extra: Extra
    error: Stuck | None = None
    at: int = 0
    """The number of the item that the error is in."""

    @property
    def reach(self) -> tuple[int, bool]:
        return (self.error.line, not self.error.off_turn) if self.error else (0, False)


class Follower:
    """With `prove`, a one-chair run must also be one that some deal explains."""

    def __init__(self, stepper: Stepper, start: Node, first: Item | None, prove: bool) -> None:
        self.stepper, self.start, self.first, self.prove = stepper, start, first, prove and stepper.one_chair
        self._tries = 0

    def follow(self) -> Attempt:
        """The whole run, or else as much as holds and the error."""
        first = self._attempt([], {})
        outcomes = self._mended(first) if self.stepper.one_chair else [first]
        whole = {self.end(attempt.placed).at: attempt for attempt in outcomes if not attempt.error}
        if len(whole) == 1 and self._tries <= MOST_TRIES or not first.error:
            return next(iter(whole.values()))
        if len(whole) > 1:
            return self._ambiguous(list(whole.values()))
        best = first if self._tries > MOST_TRIES else max(outcomes, key=lambda attempt: attempt.reach)
        return self._with_forgotten(best) if self.prove else best

    def end(self, placed: Sequence[Placed]) -> Node:
        return placed[-1].end if placed else self.start

    def item(self, placed: Sequence[Placed], at: int) -> Item | None:
        """What was left to place after so many items."""
        return placed[at - 1].item.next if at else self.first

    def _line(self, placed: Sequence[Placed], at: int) -> int:
        item = placed[at].item if at < len(placed) else self.item(placed, at)
        return item.line if item else 0

    def _place(self, placed: list[Placed], extra: Extra) -> Attempt:
        """Go on as far as the items fit."""
        try:
            while item := self.item(placed, len(placed)):
                placed.append(self.stepper.place(self.end(placed), item, extra.get(len(placed), ())))
        except Stuck as error:
            return Attempt(placed, extra, error, len(placed))
        return Attempt(placed, extra, None, len(placed))

    def _attempt(self, placed: list[Placed], extra: Extra, to_reach: int = 0) -> Attempt:
        """An attempt that stops short of `to_reach` is not worth a proof."""
        attempt = self._place(placed, extra)
        # A line that doesn't fit may only be the symptom of one further up that can't be true.
        if self.prove and len(placed) >= to_reach and (found := self._impossible(placed)):
            return Attempt(placed, extra, *found)
        return attempt

    def _mended(self, attempt: Attempt) -> list[Attempt]:
        """How far the run gets with each note that could mend its error, and with those that mend the next."""
        if attempt.error is None:
            return [attempt]
        further = []
        for at, note in self._fixes(attempt):
            self._tries += 1
            if self._tries > MOST_TRIES:
                break
            extra = {**attempt.extra, at: (*attempt.extra.get(at, ()), Typed(note, self._line(attempt.placed, at)))}
            mended = self._attempt(attempt.placed[:at], extra, attempt.at + 1)
            # One step may need two notes, such as a wedding and its partner.
            taken = [its.text for item in mended.placed[at:] for step in item.steps for its in step.notes]
            if (
                not mended.error
                or mended.at > attempt.at
                or (at == attempt.at and (note in taken or attempt.error.fixes))
            ):
                further += self._mended(mended)
        return [attempt, *further]

    def _fixes(self, attempt: Attempt) -> list[tuple[int, str]]:
        assert attempt.error is not None
        fixes = [(attempt.at, note) for note in attempt.error.fixes]
        if fixes:
            # The step may be one that is left out between the item above and this one.
            fixes += [(at - 1, note) for at, note in fixes if at and attempt.error.left_out]
        else:
            last = attempt.error.after or self.end(attempt.placed[: attempt.at + 1])
            starts = [self.start.depth, *(placed.end.depth for placed in attempt.placed[: attempt.at])]
            owners = [placed.node.depth for placed in attempt.placed[: attempt.at + 1]]
            for node in last.line()[starts[max(0, attempt.at - LOOK_BACK)] + 1 :]:
                at = max(0, sum(depth <= node.depth for depth in owners) - 1)
                homes = [at, attempt.at] if node.depth > starts[-1] else [at]
                fixes += [(home, note) for note in node.assumed if note.startswith("told ") for home in homes]
        # Notes are supplied in the file's order, and none twice.
        supplied = {(at, note.text) for at, notes in attempt.extra.items() for note in notes}
        return [fix for fix in dict.fromkeys(fixes) if fix not in supplied and fix[0] >= max(attempt.extra, default=0)]

    def _ambiguous(self, attempts: list[Attempt]) -> Attempt:
        supplied = [{note for notes in attempt.extra.values() for note in notes} for attempt in attempts]
        open_notes = sorted(set.union(*supplied) - set.intersection(*supplied), key=lambda note: note[::-1])
        first = open_notes[0]
        rivals = [note for note in open_notes if note.line == first.line or note.text == first.text]
        choices = " or ".join(f"{note.text!r} after line {note.line}" for note in rivals)
        cause = f"the record must say what was seen, as the lines below don't settle it: add a line {choices}"
        at = min(at for attempt in attempts for at, notes in attempt.extra.items() if first in notes)
        return attempts[0]._replace(error=Stuck(self.stepper.say(cause), first.line), at=at)

    def _with_forgotten(self, attempt: Attempt) -> Attempt:
        """No note says that nothing was discarded, so one that is forgotten shows only many lines later."""
        error = attempt.error
        if error is None or error.respelt or error.unwritten:
            return attempt
        found = list(self._forgotten(attempt))
        furthest = max((reach for reach, _, _ in found), default=0)
        places = sorted((line, note) for reach, line, note in found if reach == furthest)
        if not places:
            return attempt
        (line, _), last = places[0], places[-1][0]
        notes = " or ".join(dict.fromkeys(repr(note) for _, note in places))
        where = f"after line {line}" if line == last else f"after one of the lines from {line} to {last}"
        cause = f"a line {notes} may be missing {where}. Without it, at line {error.line}, {error.cause}"
        blamed = Stuck(self.stepper.say(cause), line)
        blamed.after, blamed.impossible = error.after, error.impossible
        return attempt._replace(error=blamed)

    def _forgotten(self, attempt: Attempt) -> Iterator[tuple[int, int, str]]:
        """Each discard with which the record gets further: how far, the line that it follows, and its note."""
        assert attempt.error is not None
        places = [
            (at, step.node, note.rpartition(" ")[0])
            for at, placed in enumerate(attempt.placed[: attempt.at + 1])
            for step in placed.steps
            for note in (*step.node.assumed, *(f"{' '.join(its.split()[:2])} ?" for its in step.node.notes))
            if note.startswith(("pairs ", "shed "))
        ][::-1]
        proofs, impossible, at_once = count(), attempt.error.impossible, False
        for at, node, head in places[:MOST_DISCARDS]:
            if at_once and node is not impossible:
                return
            if reach := self._reach(attempt, at, _discards(node, head), proofs):
                at_once, item = node is impossible, attempt.placed[at].item
                yield reach, max([item.line, *(note.line for note in item.notes)]), f"{head} ..."

    def _reach(self, attempt: Attempt, at: int, guesses: list[list[str]], proofs: Iterator[int]) -> int:
        """How far the record gets with the first of these notes that helps. They are listed by their size."""
        impossible = attempt.error and attempt.error.impossible
        for size, notes in enumerate(guesses):
            for note in notes:
                extra = {**attempt.extra, at: (*attempt.extra.get(at, ()), Typed(note, attempt.placed[at].item.line))}
                trial = self._place(attempt.placed[:at], extra)
                if trial.at == at:
                    continue
                if trial.error and trial.at <= attempt.at:
                    break
                # Where only the size of a hand is wrong, a guess that can't be proved may still be right.
                if next(proofs) >= MOST_PROOFS or (size and not impossible):
                    return 0 if impossible else trial.at
                if is_possible(self.end(trial.placed)):
                    return trial.at
        return 0

    def _impossible(self, placed: Sequence[Placed]) -> tuple[Stuck, int] | None:
        """The error for the first line that no deal explains, and the number of its item."""
        number = first_impossible(self.end(placed)) if placed else None
        if number is None:
            return None
        steps = [(at, step) for at, item in enumerate(placed) for step in item.steps]
        at, step = next((at, step) for at, step in steps if step.node.depth >= number)
        line, text = _first_false_line(step)
        unsaid = [repr(note) for note in step.node.assumed]
        hint = f". With no line {listing(unsaid)}, the record says that there was none" if unsaid else ""
        cause = f"no deal explains the record from here on: {text!r} can't be true together with the lines above{hint}"
        error = Stuck(self.stepper.say(cause), line)
        error.after = error.impossible = step.node
        return error, at


def _discards(node: Node, head: str) -> list[list[str]]:
    """The notes that a step may lack: each single discard, and after a deal one guess of each larger size."""
    view, (kind, zone) = node.at, head.split()
    assert isinstance(view, TableView)
    size, layout = 2 if kind == "pairs" else 1, view.game.layout
    free = layout.copies - Counter(card for its, cards in view.remembered.items() if its != zone for card in cards)
    cards = sorted(layout.kinds(zone), key=lambda card: (card not in node.move.split(), -free[card]))
    singles = [" ".join([card] * size) for card in cards if free[card] >= size]
    sizes = range(2, view.size(zone) // size + 1) if "/" in node.move else ()
    return [[f"{head} {cards}" for cards in singles], *([" ".join([head, *singles[:number]])] for number in sizes)]


def _first_false_line(step: Made) -> tuple[int, str]:
    """Within a step that no deal explains: its move, or the first note that is too much."""
    assert step.node.parent is not None
    lines = [(step.line, step.node.move), *((note.line, note.text) for note in step.notes)]
    for taken, line in enumerate(lines[:-1]):
        with suppress(ValueError):
            fewer = step.node.parent.following(step.node.move, [note.text for note in step.notes[:taken]])
            # Leaving a note out may itself say something: that nothing happened.
            if fewer.assumed == step.node.assumed and first_impossible(fewer) is not None:
                return line
    return lines[-1]

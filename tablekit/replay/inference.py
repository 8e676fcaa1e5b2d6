"""Following a run of typed moves. In a one-chair record, a missing note is supplied if only one lets the rest stand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from tablekit.core.errors import listing
from tablekit.replay.contradictions import first_impossible
from tablekit.replay.lines import Item, Typed
from tablekit.replay.nodes import Node
from tablekit.replay.steps import Made, Placed, Stepper, Stuck

MOST_TRIES = 60
LOOK_BACK = 12
"""How many moves above a line that doesn't fit are searched for a missing `told`."""
Extra = Mapping[int, tuple[Typed, ...]]
"""The supplied notes, by the number of their entry."""


class Attempt(NamedTuple):
    placed: list[Placed]
    extra: Extra
    error: Stuck | None = None
    at: int = 0
    """The number of the entry that the error is in."""

    @property
    def reach(self) -> tuple[int, bool]:
        return (self.error.line, not self.error.off_turn) if self.error else (0, False)


class Follower:
    """With `prove`, a one-chair run must also be one that some deal explains."""

    def __init__(self, stepper: Stepper, start: Node, entries: Sequence[Item], prove: bool) -> None:
        self.stepper, self.start, self.entries, self.prove = stepper, start, entries, prove
        self._tries = 0

    def follow(self) -> list[Placed]:
        first = self._attempt([], {})
        outcomes = self._mended(first) if self.stepper.one_chair else [first]
        whole = {self._end(attempt.placed).at: attempt for attempt in outcomes if not attempt.error}
        if len(whole) == 1 and self._tries <= MOST_TRIES or not first.error:
            return next(iter(whole.values())).placed
        if len(whole) > 1:
            raise self._ambiguous(list(whole.values()))
        error = first.error if self._tries > MOST_TRIES else max(outcomes, key=lambda attempt: attempt.reach).error
        assert error is not None
        raise error

    def _end(self, placed: Sequence[Placed]) -> Node:
        return placed[-1].steps[-1].node if placed else self.start

    def _attempt(self, placed: list[Placed], extra: Extra, to_reach: int = 0) -> Attempt:
        """Go on as far as the entries fit. An attempt that stops short of `to_reach` is not worth a proof."""
        error = None
        try:
            for at in range(len(placed), len(self.entries)):
                placed.append(self.stepper.place(self._end(placed), self.entries[at], extra.get(at, ())))
        except Stuck as stuck:
            error = stuck
        # A line that doesn't fit may only be the symptom of one further up that can't be true.
        if self.prove and self.stepper.one_chair and len(placed) >= to_reach and (found := self._impossible(placed)):
            return Attempt(placed, extra, *found)
        return Attempt(placed, extra, error, len(placed))

    def _mended(self, attempt: Attempt) -> list[Attempt]:
        """How far the run gets with each note that could mend its error, and with those that mend the next."""
        if attempt.error is None:
            return [attempt]
        further = []
        for at, note in self._fixes(attempt):
            self._tries += 1
            if self._tries > MOST_TRIES:
                break
            extra = {**attempt.extra, at: (*attempt.extra.get(at, ()), Typed(note, self.entries[at].line))}
            mended = self._attempt(attempt.placed[:at], extra, attempt.at + 1)
            # One step may need two notes, such as a wedding and its partner.
            taken = [its.text for entry in mended.placed[at:] for step in entry.steps for its in step.notes]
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
            # The step may be one that is left out between the entry above and this one.
            fixes += [(at - 1, note) for at, note in fixes if at and attempt.error.left_out]
        else:
            last = attempt.error.after or self._end(attempt.placed[: attempt.at + 1])
            starts = [self._end(attempt.placed[:at]).depth for at in range(attempt.at + 1)]
            owners = [placed.node.depth for placed in attempt.placed[: attempt.at + 1]]
            for node in last.line()[starts[max(0, attempt.at - LOOK_BACK)] + 1 :]:
                at = max(0, sum(depth <= node.depth for depth in owners) - 1)
                homes = [at, attempt.at] if node.depth > starts[-1] else [at]
                fixes += [(home, note) for note in node.assumed if note.startswith("told ") for home in homes]
        # Notes are supplied in the file's order, and none twice.
        supplied = {(at, note.text) for at, notes in attempt.extra.items() for note in notes}
        return [fix for fix in dict.fromkeys(fixes) if fix not in supplied and fix[0] >= max(attempt.extra, default=0)]

    def _ambiguous(self, attempts: list[Attempt]) -> Stuck:
        supplied = [{note for notes in attempt.extra.values() for note in notes} for attempt in attempts]
        open_notes = sorted(set.union(*supplied) - set.intersection(*supplied), key=lambda note: note[::-1])
        first = open_notes[0]
        rivals = [note for note in open_notes if note.line == first.line or note.text == first.text]
        choices = " or ".join(f"{note.text!r} after line {note.line}" for note in rivals)
        cause = f"the record must say what was seen, as the lines below don't settle it: add a line {choices}"
        return Stuck(self.stepper.say(cause), first.line)

    def _impossible(self, placed: Sequence[Placed]) -> tuple[Stuck, int] | None:
        """The error for the first line that no deal explains, and the number of its entry."""
        number = first_impossible(self._end(placed)) if placed else None
        if number is None:
            return None
        steps = [(at, step) for at, entry in enumerate(placed) for step in entry.steps]
        at, step = next((at, step) for at, step in steps if step.node.depth >= number)
        line, text = _first_false_line(step)
        unsaid = [repr(note) for note in step.node.assumed]
        hint = f". With no line {listing(unsaid)}, the record says that there was none" if unsaid else ""
        cause = f"no deal explains the record from here on: {text!r} can't be true together with the lines above{hint}"
        error = Stuck(self.stepper.say(cause), line)
        error.after = step.node
        return error, at


def _first_false_line(step: Made) -> tuple[int, str]:
    """Within a step that no deal explains: its move, or the first note that is too much."""
    assert step.node.parent is not None
    lines = [(step.line, step.node.move), *((note.line, note.text) for note in step.notes)]
    for count, line in enumerate(lines[:-1]):
        with suppress(ValueError):
            fewer = step.node.parent.following(step.node.move, [note.text for note in step.notes[:count]])
            # Leaving a note out may itself say something: that nothing happened.
            if fewer.assumed == step.node.assumed and first_impossible(fewer) is not None:
                return line
    return lines[-1]

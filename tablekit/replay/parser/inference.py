"""Following a run of typed moves.

People who keep notes from one chair leave out answers that the next line makes plain, such as who could refute a
suggestion. So each answer that is missing is tried every way, side by side, and a way is dropped at the first line that
doesn't fit it. An answer is supplied only if just one way lets the whole record stand.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.errors import listing
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.replay.contradictions import first_impossible, is_possible
from tablekit.replay.nodes import Node
from tablekit.replay.parser.lines import MoveLine
from tablekit.replay.parser.placing import LinePlacer, Placement
from tablekit.replay.parser.steps import LineError, MadeStep, Supplied

FEW_WAYS = 8
"""More ways than this are each put to a proof, if they outlast a line."""
MOST_WAYS = 64
MOST_TRIES = 2000
"""For one line."""
MOST_DIAGNOSED = 4
MOST_DISCARDS = 40
"""The search for a forgotten discard tries so many places."""
MOST_PROOFS = 50
"""It proves so many guesses."""


class Attempt(NamedTuple):
    """One way to read a run: the items as they were placed, and the notes that were supplied for that."""

    placed: list[Placement]
    supplied: Supplied
    error: LineError | None = None
    at: int = 0
    """The number of the item that comes next, or that the error is in."""

    @property
    def reach(self) -> tuple[int, bool]:
        return (self.error.line, not self.error.off_turn) if self.error else (0, False)


class SequenceReader:
    """With `prove`, a one-chair run must also be one that some deal explains."""

    def __init__(self, placer: LinePlacer, start: Node, first: MoveLine | None, prove: bool) -> None:
        self.placer = placer
        self.start = start
        self.first = first
        self.prove = prove and placer.one_chair

    def follow(self) -> Attempt:
        """The whole run, or else as much as holds and the error."""
        silence_is_no = self.placer.maker.silence_is_no
        whole, failed = self._search(only_no=silence_is_no)
        standing = self._standing(whole)
        if silence_is_no and not standing and any(attempt.supplied for attempt in whole + failed):
            whole, failed = self._search(only_no=False)
            standing = self._standing(whole)
        if len(standing) > 1 and not silence_is_no:
            return self._undecided(standing, whole)
        if standing:
            return self._warned(standing[0])
        if whole:  # a way that fits every line knows better whose turn it was
            failed = [attempt for attempt in failed if attempt.error and not attempt.error.off_turn]
        furthest = whole + sorted(failed, key=lambda attempt: attempt.reach, reverse=True)
        best = max(map(self._diagnosed, furthest[:MOST_DIAGNOSED]), key=lambda attempt: attempt.reach)
        return self._with_forgotten(best) if self.prove else best

    def end(self, placed: Sequence[Placement]) -> Node:
        return placed[-1].end if placed else self.start

    def item(self, placed: Sequence[Placement], at: int) -> MoveLine | None:
        """What was left to place after so many items."""
        return placed[at - 1].item.next if at else self.first

    def _search(self, only_no: bool) -> tuple[list[Attempt], list[Attempt]]:
        """The ways that fit every line, and those that don't. A no comes before a yes."""
        live = [Attempt([], {})]
        whole = []
        failed = list[Attempt]()
        while live:
            whole += [attempt for attempt in live if not self.item(attempt.placed, attempt.at)]
            going = [self._onward(attempt, only_no, failed) for attempt in live]
            going = [ways for ways in going if ways]
            if len(going) > FEW_WAYS:
                going = [ways for ways in going if is_possible(ways[0].placed[-2].end)] or going[:1]
            live = [attempt for ways in going for attempt in ways]
            # That an unwritten answer brought about an unwritten secret move is no reading that a writer means.
            live = [attempt for attempt in live if not self._invents_a_move(attempt)] or live
            if len(going) > MOST_WAYS:
                return [], [self._ambiguous(live)]
        return list({self.end(attempt.placed).at: attempt for attempt in whole}.values()), failed

    def _onward(self, attempt: Attempt, only_no: bool, failed: list[Attempt]) -> list[Attempt]:
        """Each way in which the next item fits. The others are added to `failed`."""
        item = self.item(attempt.placed, attempt.at)
        node = self.end(attempt.placed)
        fitting: list[tuple[Placement, Supplied]] = []
        waiting = [attempt.supplied]
        tries = 0
        while item and waiting:
            self.placer.maker.supplied = supplied = waiting.pop()
            tries += 1
            try:
                fitting.append((self.placer.place(node, item), supplied))
            except LineError as error:
                if tries > MOST_TRIES:
                    failed.append(attempt._replace(error=error))
                    return []
                fixes = error.fixes[:1] if only_no and error.fixes and error.fixes[0].endswith(" no") else error.fixes
                waiting += [_with(supplied, error.step, note) for note in reversed(fixes)]
                if not fixes:
                    failed.append(attempt._replace(supplied=supplied, error=error))
        # The first way grows the list in place, so that a long record isn't copied at every line.
        lists = [attempt.placed.copy() if number else attempt.placed for number in range(len(fitting))]
        for placed, (step, _) in zip(lists, fitting, strict=True):
            placed.append(step)
        return [Attempt(placed, way[1], None, len(placed)) for placed, way in zip(lists, fitting, strict=True)]

    def _invents_a_move(self, attempt: Attempt) -> bool:
        last = attempt.placed[-1]
        for step in last.steps if attempt.supplied else ():
            before = step.node.parent
            if before and before.depth in attempt.supplied and step.node is not last.node:
                question = self.placer.turn(before).question
                if isinstance(question, Menu) and all(offer.secret for offer in question.offers):
                    return True
        return False

    def _standing(self, whole: list[Attempt]) -> list[Attempt]:
        """The first two ways that some deal explains."""
        if len(whole) == 1 and not self.prove:
            return whole
        return list(islice((attempt for attempt in whole if self._is_possible(attempt)), 2))

    def _is_possible(self, attempt: Attempt) -> bool:
        return not attempt.placed or is_possible(self.end(attempt.placed))

    def _undecided(self, standing: list[Attempt], whole: list[Attempt]) -> Attempt:
        """A record may stop at a question that it leaves open. It can't go on, as the rules need the answer."""
        first = standing[0]
        rivals = sorted((other for other in whole if other is not first), key=lambda other: _parting(first, other))
        rival = next(other for other in rivals if other is standing[1] or self._is_possible(other))
        step, number = _parting(first, rival)
        before = {its: notes for its, notes in first.supplied.items() if its < step}
        for note in first.supplied.get(step, ())[number : number + 1]:
            if note.startswith("told "):
                notes = (*first.supplied[step][:number], f"{note.rpartition(' ')[0]} {HIDDEN}")
                stopped = self._place(first.placed[: _item_of(first, step)], {**before, step: notes})
                if not stopped.error:
                    return self._warned(stopped)
        return self._ambiguous([first, rival])

    def _ambiguous(self, attempts: list[Attempt]) -> Attempt:
        first = attempts[0]
        step, number = min(_parting(first, other) for other in attempts[1:])
        notes = {note for attempt in attempts for note in attempt.supplied.get(step, ())[number : number + 1]}
        at = _item_of(first, step)
        line = first.placed[at].item.line
        choices = " or ".join(map(repr, sorted(notes)))
        cause = f"the record must say what was seen, as the lines below don't settle it: add a line {choices}"
        return first._replace(error=LineError(self.placer.say(f"{cause} after line {line}"), line), at=at)

    def _warned(self, attempt: Attempt) -> Attempt:
        view = self.end(attempt.placed).at
        if attempt.placed and isinstance(view, TableView) and view.answers:
            last = attempt.placed[-1]
            choices = " or ".join(map(repr, view.answers))
            warning = f"the record stops before an answer, which is taken as unknown: add a line {choices} if you know"
            warnings = [*last.item.warnings, f"line {last.item.line}: {self.placer.say(warning)}"]
            attempt.placed[-1] = last._replace(item=replace(last.item, warnings=warnings))
        return attempt

    def _place(self, placed: list[Placement], supplied: Supplied) -> Attempt:
        """Go on as far as the items fit, with the first answer that fits for any that is missing."""
        attempt = Attempt(placed, supplied, None, len(placed))
        while self.item(attempt.placed, attempt.at):
            failed: list[Attempt] = []
            ways = self._onward(attempt, False, failed)
            if not ways:
                return failed[0]
            attempt = ways[0]
        return attempt

    def _diagnosed(self, attempt: Attempt) -> Attempt:
        """A line that doesn't fit may only be the symptom of one further up that can't be true."""
        attempt = attempt._replace(placed=attempt.placed[: attempt.at])
        found = self._impossible(attempt) if self.prove or not attempt.error else None
        return attempt._replace(error=found[0], at=found[1]) if found else attempt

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
        (line, _) = places[0]
        last = places[-1][0]
        notes = " or ".join(dict.fromkeys(repr(note) for _, note in places))
        where = f"after line {line}" if line == last else f"after one of the lines from {line} to {last}"
        cause = f"a line {notes} may be missing {where}. Without it, at line {error.line}, {error.cause}"
        blamed = LineError(self.placer.say(cause), line)
        blamed.after = error.after
        blamed.impossible = error.impossible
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
        proofs = count()
        impossible = attempt.error.impossible
        at_once = False
        for at, node, head in places[:MOST_DISCARDS]:
            if at_once and node is not impossible:
                return
            if reach := self._reach(attempt, at, node.depth, _discards(node, head), proofs):
                at_once = node is impossible
                item = attempt.placed[at].item
                yield reach, max([item.line, *(note.line for note in item.notes)]), f"{head} ..."

    def _reach(self, attempt: Attempt, at: int, step: int, guesses: list[list[str]], proofs: Iterator[int]) -> int:
        """How far the record gets with the first of these notes that helps. They are listed by their size."""
        impossible = attempt.error and attempt.error.impossible
        for size, notes in enumerate(guesses):
            for note in notes:
                trial = self._place(attempt.placed[:at], _with(attempt.supplied, step, note))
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

    def _impossible(self, attempt: Attempt) -> tuple[LineError, int] | None:
        """The error for the first line that no deal explains, and the number of its item."""
        placed = attempt.placed
        number = first_impossible(self.end(placed)) if placed else None
        if number is None:
            return None
        steps = [(at, step) for at, item in enumerate(placed) for step in item.steps]
        at, step = next((at, step) for at, step in steps if step.node.depth >= number)
        line, text = _first_false_line(step)
        unsaid = [repr(note) for note in step.node.assumed if not note.startswith("told ")]
        hint = f". With no line {listing(unsaid)}, the record says that there was none" if unsaid else ""
        if step.node.depth in attempt.supplied and isinstance(step.node.at, TableView):
            answers = [event.detail or str(event) for event in step.node.at.steps[-1].events if event.kind == "told"]
            hint += f". The next line leaves only these answers to it: {'; '.join(answers)}" if answers else ""
        cause = f"no deal explains the record from here on: {text!r} can't be true together with the lines above{hint}"
        error = LineError(self.placer.say(cause), line)
        error.after = error.impossible = step.node
        return error, at


def _with(supplied: Supplied, step: int, note: str) -> Supplied:
    return {**supplied, step: (*supplied.get(step, ()), note)}


def _parting(one: Attempt, other: Attempt) -> tuple[int, int]:
    """The first step for which two ways supply different notes, and how many of its notes they share."""
    step = min(its for its in {*one.supplied, *other.supplied} if one.supplied.get(its) != other.supplied.get(its))
    pairs = zip(one.supplied.get(step, ()), other.supplied.get(step, ()), strict=False)
    return step, next((number for number, (ours, theirs) in enumerate(pairs) if ours != theirs), 0)


def _item_of(attempt: Attempt, step: int) -> int:
    """The number of the item that makes a step."""
    return next((at for at, placed in enumerate(attempt.placed) if placed.end.depth >= step), attempt.at - 1)


def _discards(node: Node, head: str) -> list[list[str]]:
    """The notes that a step may lack: each single discard, and after a deal one guess of each larger size."""
    view = node.at
    (kind, zone) = head.split()
    assert isinstance(view, TableView)
    size = 2 if kind == "pairs" else 1
    layout = view.game.layout
    free = layout.copies - Counter(card for its, cards in view.remembered.items() if its != zone for card in cards)
    cards = sorted(layout.kinds(zone), key=lambda card: (card not in node.move.split(), -free[card]))
    singles = [" ".join([card] * size) for card in cards if free[card] >= size]
    sizes = range(2, view.size(zone) // size + 1) if "/" in node.move else ()
    return [[f"{head} {cards}" for cards in singles], *([" ".join([head, *singles[:number]])] for number in sizes)]


def _first_false_line(step: MadeStep) -> tuple[int, str]:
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

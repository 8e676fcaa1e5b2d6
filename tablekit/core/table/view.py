"""A seat's view of a game on the card table. It comes from a state, or from that seat's notes alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tablekit.core.errors import Peek, RulesError
from tablekit.core.observer.constraints import Constraints
from tablekit.core.observer.observer import Checkpoint, Observer
from tablekit.core.protocol import Result, State, View, seat_name, status
from tablekit.core.table.events import Step, notes_of
from tablekit.core.table.layout import HIDDEN, Zones
from tablekit.core.table.verbs import Question

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame


class TableView(View):
    """`steps` is all that the seat has seen; everything else here follows from it."""

    game: CardGame

    def __init__(
        self,
        game: CardGame,
        seat: int | None,
        turn: int | None,
        steps: tuple[Step, ...],
        legal: Sequence[str],
        zones: Zones,
        board: dict[str, Any],
        result: Result | None,
    ) -> None:
        super().__init__(game, seat, turn, steps, legal)
        self.steps = steps
        self.board = board.copy()
        self.result = result
        self._zones = zones
        self._running: list[Observer] = []
        self._checkpoint: Checkpoint | None = None

    def size(self, zone: str) -> int:
        return len(self.game.layout.read(self._zones, zone))

    def cards(self, zone: str) -> tuple[str, ...]:
        """The cards that the seat sees or simply remembers in a zone, and `?` for the rest. Beliefs deduce more."""
        layout = self.game.layout
        cards = layout.read(self._zones, zone)
        return layout.read(self.remembered, zone) if HIDDEN in cards else cards

    @cached_property
    def remembered(self) -> Zones:
        """`cards` for every zone."""
        try:
            return self._running[0].run.zones.copy() if self._running else self._observer().run.zones
        except RulesError:
            return self._zones

    def after(self, move: str, notes: Iterable[str] = ()) -> TableView:
        """The view after one more step, as the seat wrote it down: `?` for unseen cards, and a line for each sight.

        Only the seat's memory checks the step. Whether any deal explains all the steps is a question for a belief.
        """
        observer = self._running.pop() if self._running else self._observer()
        observer.step(move, notes)
        legal = observer.expected() if self.seat is not None and observer.turn == self.seat else ()
        zones, steps = observer.run.zones.copy(), tuple(observer.steps)
        view = TableView(
            self.game, self.seat, observer.turn, steps, legal, zones, observer.symbolic.board, observer.run.result
        )
        view.__dict__["remembered"] = zones
        view._running.append(observer)
        view._checkpoint = observer.checkpoint
        return view

    def follow(self, earlier: TableView | None) -> None:
        """Take up the seat's memory where an earlier view left it, so that only the steps since then are run."""
        observer = earlier._running.pop() if earlier and earlier._running else None
        leads_here = earlier and self.steps[: len(earlier.steps)] == earlier.steps
        with suppress(RulesError):
            self._running = [self._observer(observer if leads_here else None)]

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next, as the seat would write them. A deal comes as one move with blanks."""
        return self._peek().expected()

    def forgettable(self) -> tuple[str, ...]:
        """Further moves that `after` takes: secret picks with `?` for a card that the seat saw and didn't note."""
        return self._peek().forgettable()

    @property
    def question(self) -> Question | None:
        """The step that comes next, as the rules put it: a menu or a chance step. None at the end."""
        return self._peek().run.question

    def constraints(self) -> Constraints:
        """All that the seat saw, as constraints on the cards. Each call makes a new one."""
        return self._observer().observed

    def notes(self) -> list[list[str]]:
        """For each step, the lines that `after` needs beside the move."""
        return [list(notes.needed) for notes in self._peek().notes]

    def assumed(self) -> list[str]:
        """Lines that could have come with the last step. Without one, nothing was discarded or learnt."""
        return list(self._peek().notes[-1].assumed) if self.steps else []

    @property
    def missing(self) -> str:
        """If the notes stop short of an answer, or of cards that were laid open, the first line that they lack."""
        return self._peek().missing if self.turn is None and self.result is None else ""

    @property
    def answers(self) -> tuple[str, ...]:
        """If the notes stop short of an answer, the lines that could give it."""
        stopped = self._peek().stopped if self.missing else None
        return stopped.legal if stopped else ()

    def _peek(self) -> Observer:
        if not self._running:
            self._running.append(self._observer())
        return self._running[0]

    def _observer(self, begun: Observer | None = None) -> Observer:
        try:
            observer = begun or Observer(self.game, self.seat, checkpoint=self._checkpoint)
            observer.follow(self.steps)
        except RulesError:
            raise
        except Exception as error:
            raise Peek(f"the rules can't be followed from one seat's view: {error}") from error
        if tuple(observer.steps) != self.steps:
            raise Peek("the rules can't be followed from one seat's view: they use cards that it didn't see")
        return observer

    def may_follow(self, state: State) -> bool:
        seen = state.view(self.seat).key
        return isinstance(seen, tuple) and seen == self.steps[: len(seen)]

    @property
    def label(self) -> str:
        """The steps in notation, without those that showed the seat nothing."""
        parts = []
        for step in self.steps:
            verb, _, hands = step.move.partition(" ")
            seen = [hand.strip() for hand in hands.split("/") if HIDDEN not in hand]
            parts.append(" / ".join(seen) or verb if "/" in hands else step.move)
            parts += notes_of(step)
        return ", ".join(parts)

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.game, self.seat, self.turn, self.steps, self._legal, self._zones, self.board, self.result
        return TableView, fields

    def __repr__(self) -> str:
        return (
            f"<{self.game.name} as {seat_name(self.seat)} sees it after {len(self.steps)} steps: {status(self.turn)}>"
        )

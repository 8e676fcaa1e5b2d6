"""A state of a game on the card table."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from tablekit.core.epistemic.reasoning import Public, in_public
from tablekit.core.errors import IllegalMove, RulesError
from tablekit.core.protocol import State, status
from tablekit.core.table.chance import Chance
from tablekit.core.table.events import Event, Step, seen_step
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import tidy
from tablekit.core.table.run import Run
from tablekit.core.table.verbs import Table
from tablekit.core.table.view import TableView

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame


class TableState(State):
    """The first `after` takes over the running rule; any later one reruns that rule from its start."""

    __slots__ = (
        "_answers",
        "_board",
        "_checkpoint",
        "_legal",
        "_records",
        "_running",
        "_seen",
        "_since",
        "before",
        "game",
        "move",
        "question",
        "result",
        "turn",
        "zones",
    )
    game: CardGame

    def __init__(self, run: Run[Table], before: TableState | None = None) -> None:
        self.game = run.game
        self.before = before
        self.result = run.result
        self.move = run.asking.move
        self.zones = run.zones.copy()
        self.question = question = run.question
        self._records = tuple(run.records)
        self._board = run.table.board.copy()
        self._checkpoint = run.checkpoint
        self._since = run.since
        self._answers = run.asking.answers
        self._running = [run]
        self._legal: tuple[str, ...] | None = None
        self._seen: dict[int | None, tuple[Step, ...]] | None = None
        try:
            self.turn = None if self.result else question.turn  # type: ignore[union-attr]
        except AttributeError:
            hint = ": call a verb without yield, and together or a rule with 'yield from'"
            raise RulesError(f"a rule may yield only choose, deal, draw, roll or lot, not {question!r}{hint}") from None

    def moves(self) -> tuple[str, ...]:
        if self._legal is None:
            if isinstance(self.question, Menu):
                self._legal = self.question.legal(self.zones, self.game.layout)
            elif self.question is None:
                return ()
            else:
                raise IllegalMove("chance moves now: use chances() or roll(rng)")
        return self._legal

    def chances(self) -> Iterator[tuple[str, Fraction]]:
        return self._chance().outcomes(self.zones)

    def roll(self, rng: Random) -> str:
        return self._chance().roll(self.zones, rng)

    def _chance(self) -> Chance:
        if self.question is None or isinstance(self.question, Menu):
            raise IllegalMove(f"this is no chance step: {status(self.turn)}")
        return self.question

    @property
    def waiting(self) -> tuple[int, ...]:
        return self.question.waiting if isinstance(self.question, Menu) else ()

    def after(self, move: str, stop: int | None = None) -> TableState:
        """With `stop`, the rules raise Stopped when they have asked that often in this step what is known."""
        question, chance = self.question, None
        if isinstance(question, Menu):
            legal = self._legal or self.moves()
            if move not in legal:
                move = question.read(tidy(move), legal, self.zones, self.game)
            answer = question.parsed[move]
        elif question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over", kind="over")
        else:
            chance = question
            move, answer = chance.read(tidy(move), self.zones, self.game.layout)
        try:
            run = self._running.pop()
        except IndexError:
            run = self._rerun()
        run.records.clear()
        run.since = self._since + (move,)
        if chance:
            run.play(chance, answer)
        asking = run.asking
        asking.before, asking.move, asking.stop = self, move, stop
        run.resume(answer)
        return TableState(run, self)

    def _rerun(self) -> Run[Table]:
        (then, zones, board), layout = self._checkpoint, self.game.layout
        run = Run(self.game, zones, board, Table)
        start = self
        for _ in self._since:
            start = start.before or start
        run.asking.move, run.asking.again = start.move, self._answers
        run.begin(then)
        run.checkpoint = self._checkpoint
        for move in self._since:
            question, answer = run.question, None
            if isinstance(question, Menu):
                answer = question.parsed.get(move) or question.answer(move, layout)
            elif question is not None:
                answer = question.read(move, run.zones, layout)[1]
                question.play(answer, run.zones, layout)
            run.asking.move = move
            run.resume(answer)
        run.asking.again = ()
        return run

    def cards(self, zone: str) -> tuple[str, ...]:
        return self.game.layout.read(self.zones, zone)

    @property
    def board(self) -> dict[str, Any]:
        """What all can see besides the cards."""
        return self._board.copy()

    def line(self) -> list[TableState]:
        """The states after each step so far."""
        states, state = [], self
        while state.before is not None:
            states.append(state)
            state = state.before
        return states[::-1]

    @property
    def history(self) -> tuple[str, ...]:
        return tuple(state.move for state in self.line())

    @property
    def steps(self) -> tuple[Step, ...]:
        """The history with all cards open, and every event that anyone saw."""
        return tuple(state.step for state in self.line())

    @property
    def step(self) -> Step:
        """The last of `steps`."""
        steps = [self._seen_step(seat) for seat in self.game.layout.everyone]
        seen = {event for step in steps for event in step.events}
        events = [Event(*record[:4]) for record in self._records]
        return steps[0]._replace(move=self.move, events=tuple(event for event in events if event in seen))

    def _seen_step(self, seat: int | None) -> Step:
        assert self.before is not None and self.before.question is not None
        return seen_step(self.before.question, self.before.masked(self.move, seat), self._records, seat)

    def masked(self, move: str, seat: int | None) -> str:
        """A legal move as a seat would see it."""
        if isinstance(self.question, Menu):
            return self.question.mask(move, seat, self.zones, self.game.layout)
        return self._chance().mask(move, seat, self.game.layout)

    @property
    def public(self) -> Public:
        """What every seat is sure to have seen of the last step."""
        assert self.before is not None and self.before.question is not None
        return in_public(self.before.question, self.move, self._records, self.zones, self.game.layout)

    @property
    def position(self) -> Hashable:
        if self.result:
            return self.result, tuple(self.zones.values()), frozenset(self._board.items())
        if self.game.reasoning.used:
            return self.history
        (rule, *arguments), zones, board = self._checkpoint
        return rule.__name__, *arguments, tuple(zones.values()), frozenset(board.items()), self._since

    def view(self, seat: int | None) -> TableView:
        self.game.check_seat(seat)
        viewers = self.game.layout.viewers
        zones = {z: cards if seat in viewers[z] else (HIDDEN,) * len(cards) for z, cards in self.zones.items()}
        legal = self.moves() if seat is not None and seat == self.turn else ()
        return TableView(self.game, seat, self.turn, self.seen(seat), legal, zones, self._board, self.result)

    def seen(self, seat: int | None) -> tuple[Step, ...]:
        """The steps of a seat's view."""
        fresh, state = [], self
        while state.before is not None and not (state._seen and seat in state._seen):
            fresh.append(state)
            state = state.before
        steps = state._seen.get(seat, ()) if state._seen else ()
        steps += tuple([state._seen_step(seat) for state in reversed(fresh)])
        if fresh:
            self._seen = {**(self._seen or {}), seat: steps}
        return steps

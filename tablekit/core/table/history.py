"""A line of play on the true cards. It is all of a card game's state but the views, which `cardgame` adds."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from random import Random
from typing import Any, Self

from tablekit.core.errors import IllegalMove, RulesError
from tablekit.core.protocol import CHANCE, State, status
from tablekit.core.table.chance import Chance
from tablekit.core.table.events import PublicStep, Question, Saw, Step, onlookers, public_step, seen_step
from tablekit.core.table.execution import Execution
from tablekit.core.table.offers import tidy
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.true_table import TrueTable
from tablekit.core.table.verbs import Workspace

SHORT_GAME = 24


class History(State):
    """The table after some moves, linked to the table before the last of them.

    The first `after` takes over the rule that is running. Any later one runs that rule again from its start.
    """

    __slots__ = (
        "_answers",
        "_board",
        "_legal",
        "_observations",
        "_rule_start",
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
    game: Rulebook

    def __init__(self, run: Execution, before: Self | None = None) -> None:
        work = run.work
        self.game = run.game
        self.before = before
        self.result = run.result
        self.move = work.move
        self.zones = work.zones.copy()
        self.question: Question | None = run.question
        self._observations = tuple(work.observations)
        self._board = run.table.board.copy()
        self._rule_start = run.rule_start
        self._since = run.since
        self._answers = work.answers
        self._running = [run]
        self._legal: tuple[str, ...] | None = None
        self._seen: dict[int | None, tuple[Step, ...]] | None = None
        try:
            self.turn = None if self.result else self.question.turn  # type: ignore[union-attr]
        except AttributeError:
            hint = "call a verb without yield, and together or a rule with 'yield from'"
            cause = f"a rule may yield only choose, deal, draw, roll or lot, not {self.question!r}: {hint}"
            raise RulesError(cause) from None

    @classmethod
    def first(cls, game: Rulebook) -> Self:
        """The table before anything has happened."""
        work = Workspace(game.layout.start)
        run = Execution(game, work, TrueTable(game, work, {}))
        run.begin((game.rules,))
        return cls(run)

    def moves(self) -> tuple[str, ...]:
        if self._legal is None:
            self._legal = self.question.legal(self.zones, self.game.layout) if self.question else ()
        return self._legal

    def chances(self) -> Iterator[tuple[str, Fraction]]:
        return self._chance().outcomes(self.zones)

    def roll(self, rng: Random) -> str:
        return self._chance().roll(self.zones, rng)

    def _chance(self) -> Chance:
        if self.turn is not CHANCE:
            raise IllegalMove(f"this is no chance step: {status(self.turn)}")
        return self.question  # type: ignore[return-value]

    @property
    def waiting(self) -> tuple[int, ...]:
        return self.question.waiting if self.question else ()

    def after(self, move: str, stop: int | None = None) -> Self:
        # With `stop`, the rules raise Stopped when they have asked that often in this step what is known.
        question: Any = self.question
        if self.turn is CHANCE:
            move, answer = question.read(tidy(move), self.zones, self.game.layout)
        elif question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over", kind="over")
        else:
            legal = self._legal or self.moves()
            if move not in legal:
                move = question.read(tidy(move), legal, self.zones, self.game)
            answer = question.parsed[move]
        try:
            run = self._running.pop()
        except IndexError:
            run = self._rerun()
        work = run.work
        work.observations.clear()
        work.before = self
        work.move = move
        work.stop = stop
        run.since = self._since + (move,)
        if self.turn is CHANCE:
            self._play(question, answer, work)
        run.resume(answer)
        return type(self)(run, self)

    def _play(self, chance: Chance, answer: Any, work: Workspace) -> None:
        """Move the cards of a chance step. Those who see into a deal's source see what is left there."""
        layout = self.game.layout
        chance.play(answer, work.zones, layout)
        zone = chance.sources and chance.leftovers(work.zones)
        if zone and layout.viewers[zone]:
            work.observations.append(
                (Saw, zone, work.zones[zone], onlookers(layout.viewers[zone]), layout.viewers[zone])
            )

    def _rerun(self) -> Execution:
        game = self.game
        then, zones, board = self._rule_start
        work = Workspace(zones)
        run = Execution(game, work, TrueTable(game, work, board))
        start = self
        for _ in self._since:
            start = start.before or start
        work.move = start.move
        work.again = self._answers
        run.begin(then)
        run.rule_start = self._rule_start
        for move in self._since:
            assert run.question is not None
            work.move = move
            run.resume(run.question.repeat(move, work.zones, game.layout))
        work.again = ()
        return run

    def cards(self, zone: str) -> tuple[str, ...]:
        return self.game.layout.read(self.zones, zone)

    @property
    def board(self) -> dict[str, Any]:
        """What all can see besides the cards."""
        return self._board.copy()

    def line(self) -> list[Self]:
        """The states after each step so far."""
        states = []
        state = self
        while state.before is not None:
            states.append(state)
            state = state.before
        return states[::-1]

    @property
    def history(self) -> tuple[str, ...]:
        return tuple([state.move for state in self.line()])

    @property
    def steps(self) -> tuple[Step, ...]:
        """The history with all cards open, and every event that anyone saw."""
        return tuple(state.step for state in self.line())

    @property
    def step(self) -> Step:
        """The last of `steps`."""
        steps = [self._seen_step(seat) for seat in self.game.layout.everyone]
        seen = {event for step in steps for event in step.events}
        events = [kind(subject, cards, detail) for kind, subject, cards, detail, _ in self._observations]
        return steps[0]._replace(move=self.move, events=tuple(event for event in events if event in seen))

    def _seen_step(self, seat: int | None) -> Step:
        before = self.before
        assert before is not None
        assert before.question is not None
        move = before.question.mask(self.move, seat, before.zones, self.game.layout)
        return seen_step(before.question, move, self._observations, seat)

    def masked(self, move: str, seat: int | None) -> str:
        """A legal move as a seat would see it."""
        return (self.question or self._chance()).mask(move, seat, self.zones, self.game.layout)

    @property
    def public(self) -> PublicStep:
        """What every seat is sure to have seen of the last step."""
        assert self.before is not None
        assert self.before.question is not None
        return public_step(self.before.question, self.move, self._observations, self.zones, self.game.layout)

    @property
    def position(self) -> Hashable:
        if self.result:
            return self.result, tuple(self.zones.values()), frozenset(self._board.items())
        if self.game.reasoning.used:
            return self.history
        (rule, *arguments), zones, board = self._rule_start
        return rule.__name__, *arguments, tuple(zones.values()), frozenset(board.items()), self._since

    def seen(self, seat: int | None) -> tuple[Step, ...]:
        """The steps of a seat's view."""
        fresh = []
        state = self
        while state.before is not None and not (state._seen and seat in state._seen):
            fresh.append(state)
            state = state.before
        steps = state._seen.get(seat, ()) if state._seen else ()
        seen = [state._seen_step(seat) for state in reversed(fresh)]
        # The branches of a tree share their earlier states, so in a short game those keep their steps too.
        for later, state in enumerate(fresh if len(steps) + len(seen) < SHORT_GAME else fresh[:1]):
            state._seen = {**(state._seen or {}), seat: (*steps, *seen[: len(seen) - later])}
        return self._seen[seat] if fresh and self._seen else steps

"""What the seats know at a moment of the rules, from a list of every history that looks the same in public.

A rule may ask in the middle of a step. So each history is played up to that same question, and stopped there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tablekit.core.epistemic.kripke import Model, World
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import REMEMBERED, All, AnyOf, Common, Fact, Knows, Not
from tablekit.core.table.events import seen_step
from tablekit.core.table.layout import Layout, Zones
from tablekit.core.table.menus import Menu
from tablekit.core.walks import outcomes

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame
    from tablekit.core.table.state import TableState
    from tablekit.core.table.verbs import Question, Record

MOST_WORLDS = 50_000
KEPT_WORLDS = 4 * MOST_WORLDS
ADVICE = f"A rule may speak of knowledge only while at most {MOST_WORLDS:,} histories look the same in public."
ASKED: Record = "asked", "", (), "", ()
"""Marks each point of a step at which the rules asked what is known. Nobody sees it."""


class Public(NamedTuple):
    """What every seat is sure to have seen of a step, or of its beginning."""

    move: str
    events: tuple[Any, ...]
    zones: tuple[Any, ...]


def in_public(question: Question, move: str, records: Sequence[Record], zones: Zones, layout: Layout) -> Public:
    events = tuple([record[:3] for record in records if record[4] == layout.everyone])
    shown = tuple([cards if None in layout.viewers[zone] else len(cards) for zone, cards in zones.items()])
    return Public(_public_move(question, move, layout), events, shown)


def _public_move(question: Question, move: str, layout: Layout) -> str:
    return question.public(move) if isinstance(question, Menu) else question.mask(move, None, layout)


class Stopped(BaseException):
    """A history has reached the question. It is no error, so a rule's `except Exception` lets it by."""

    def __init__(self, facts: tuple[Fact, ...], records: Sequence[Record], zones: Zones) -> None:
        self.facts, self.records, self.zones = facts, tuple(records), zones


class Moment(NamedTuple):
    """A question of the rules: the steps before it, its step so far, and how many were asked earlier in that step."""

    steps: tuple[Public, ...]
    step: Public
    number: int
    facts: tuple[Fact, ...]


class Reasoning:
    """One game's answers. Those of all the histories that look the same are worked out together, and kept."""

    def __init__(self, game: CardGame, used: bool = False) -> None:
        self.game, self.used = game, used
        """The rules have asked what is known, so the future may hang on more than the position."""
        self._simple: dict[Fact, Fact] = {}
        self._states: dict[tuple[Public, ...], list[TableState]] = {}
        self._models: dict[Moment, Model] = {}
        self._places: dict[tuple[tuple[str, ...], int], tuple[Model, int]] = {}
        self._held = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Reasoning, (self.game, self.used)

    @property
    def layout(self) -> Layout:
        return self.game.layout

    def simplified(self, fact: Fact, at_start: bool = False) -> Fact:
        """The fact without the "knows" that make no difference, as the seats see those zones or nothing is hidden."""
        if at_start:
            return self._simplify(fact, True)
        if (simple := self._simple.get(fact)) is None:
            if len(self._simple) > REMEMBERED:
                self._simple.clear()
            simple = self._simple[fact] = self._simplify(fact, False)
        return simple

    def _simplify(self, fact: Fact, at_start: bool) -> Fact:
        if fact.about_cards:
            return fact
        if isinstance(fact, All | AnyOf):
            return replace(fact, facts=tuple(self._simplify(part, at_start) for part in fact.facts))
        assert isinstance(fact, Not | Knows | Common)
        inner = self._simplify(fact.fact, at_start)
        if not isinstance(fact, Not) and inner.about_cards:
            seats = set(self.game.seats if fact.seats is None else fact.seats)
            if at_start or all(seats <= self.layout.viewers[self.layout.zone(zone).name] for zone in inner.zones):
                return inner
        return replace(fact, fact=inner)

    def truths(self, before: TableState, move: str, now: Stopped) -> list[bool]:
        """The truth of the facts that are asked in the step that this move began."""
        assert before.question is not None
        place = (*before.history, move), now.records.count(ASKED)
        if (found := self._places.get(place)) is None:
            steps = tuple(state.public for state in before.line())
            step = in_public(before.question, move, now.records, now.zones, self.layout)
            found = self._work_out(Moment(steps, step, place[1], now.facts))[place]
        model, world = found
        return [world in model.true(fact) for fact in now.facts]

    def model(self, moment: Moment) -> Model:
        """The worlds of a moment. There are none if no deal explains its public steps."""
        if (model := self._models.get(moment)) is None:
            found = self._work_out(moment).values()
            model = next(iter(found))[0] if found else Model([], self.layout)
        return model

    def _work_out(self, moment: Moment) -> dict[tuple[tuple[str, ...], int], tuple[Model, int]]:
        self.used = True
        worlds: dict[tuple[str, ...], World] = {}
        for state, move in self._moves(self._alike(moment.steps), moment.step.move):
            try:
                state.after(move, stop=moment.number)
            except Stopped as now:
                assert state.question is not None
                step = in_public(state.question, move, now.records, now.zones, self.layout)
                if (step, now.facts) == (moment.step, moment.facts):
                    worlds[*state.history, move] = World(now.zones, partial(_seen, state, move, now.records))
        model = Model(list(worlds.values()), self.layout)
        found = {(history, moment.number): (model, number) for number, history in enumerate(worlds)}
        self._make_room(len(worlds))
        self._models[moment] = model
        self._places.update(found)
        return found

    def _alike(self, steps: tuple[Public, ...]) -> list[TableState]:
        """Every state that these public steps lead to."""
        done = len(steps)
        while done and (states := self._states.get(steps[:done])) is None:
            done -= 1
        states = states if done and states is not None else [self.game.start()]
        for end, step in enumerate(steps[done:], done + 1):
            following = (state.after(move) for state, move in self._moves(states, step.move))
            states = [state for state in following if state.public == step]
            self._make_room(len(states))
            self._states[steps[:end]] = states
        return states

    def _moves(self, states: Sequence[TableState], public: str) -> list[tuple[TableState, str]]:
        found: list[tuple[TableState, str]] = []
        for state in states:
            for move in self._each_move(state):
                if state.question and _public_move(state.question, move, self.layout) == public:
                    found.append((state, move))
                if len(found) > MOST_WORLDS:
                    raise OutOfReach(f"the rules of {self.game.name} ask what is known among too many worlds. {ADVICE}")
        return found

    def _each_move(self, state: TableState) -> Iterator[str]:
        if state.question is None or isinstance(state.question, Menu):
            return iter(state.moves())
        return (move for move, _ in outcomes(state, MOST_WORLDS, ADVICE))

    def _make_room(self, worlds: int) -> None:
        self._held += worlds + 1
        if self._held > KEPT_WORLDS:
            self._states, self._models, self._places, self._held = {}, {}, {}, worlds


class Asking:
    """Where one run of the rules is, for when they ask what is known."""

    def __init__(self) -> None:
        self.before: TableState | None = None
        self.move = ""
        """The move of this step, if there has been one."""
        self.stop: int | None = None
        """Stop at this question of the step, counting from 0."""
        self.answers: tuple[list[bool], ...] = ()
        """Since the checkpoint."""
        self.again: Sequence[list[bool]] = ()
        """What a rerun was answered the first time."""

    def truths(self, game: CardGame, now: Stopped) -> list[bool]:
        if len(self.answers) < len(self.again):
            truths = self.again[len(self.answers)]
        elif self.stop == now.records.count(ASKED):
            raise now
        else:
            assert self.before is not None
            truths = game.reasoning.truths(self.before, self.move, now)
        self.answers += (truths,)
        return truths


def _seen(before: TableState, move: str, records: Sequence[Record], seat: int | None) -> Hashable:
    assert before.question is not None
    return before.seen(seat), seen_step(before.question, before.masked(move, seat), records, seat)

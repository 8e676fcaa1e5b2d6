"""What the seats know at a moment of the rules, from a list of every history that looks the same in public.

A rule may ask in the middle of a step. So each history is played up to that same question, and stopped there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tablekit.core.epistemic.kripke import KripkeModel, World
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import REMEMBERED, All, AnyOf, Common, Fact, Knows, Not
from tablekit.core.protocol import CHANCE
from tablekit.core.table.events import ASKED, Observation, PublicStep, public_step, seen_step
from tablekit.core.table.history import History
from tablekit.core.table.layout import Layout, Zones
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.verbs import Workspace
from tablekit.core.walks import outcomes

MOST_WORLDS = 50_000
KEPT_WORLDS = 4 * MOST_WORLDS
ADVICE = f"A rule may speak of knowledge only while at most {MOST_WORLDS:,} histories look the same in public."


class Stopped(BaseException):
    """A history has reached the question. It is no error, so a rule's `except Exception` lets it by."""

    def __init__(self, facts: tuple[Fact, ...], observations: Sequence[Observation], zones: Zones) -> None:
        self.facts = facts
        self.observations = tuple(observations)
        self.zones = zones


class Moment(NamedTuple):
    """A question of the rules: the steps before it, its step so far, and how many were asked earlier in that step."""

    steps: tuple[PublicStep, ...]
    step: PublicStep
    number: int
    facts: tuple[Fact, ...]


class Reasoning:
    """One game's answers. Those of all the histories that look the same are worked out together, and kept."""

    def __init__(self, game: Rulebook, used: bool = False) -> None:
        self.game = game
        self.used = used
        """The rules have asked what is known, so the future may hang on more than the position."""
        self._simple: dict[Fact, Fact] = {}
        self._states: dict[tuple[PublicStep, ...], list[History]] = {}
        self._models: dict[Moment, KripkeModel] = {}
        self._places: dict[tuple[tuple[str, ...], int], tuple[KripkeModel, int]] = {}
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
        simple = self._simple.get(fact)
        if simple is None:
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

    def truths(self, facts: tuple[Fact, ...], work: Workspace) -> list[bool]:
        """Whether the facts are true at this point of a run of the rules on the true cards."""
        number = work.observations.count(ASKED)
        if len(work.answers) < len(work.again):
            truths = work.again[len(work.answers)]
        elif work.stop == number:
            raise Stopped(facts, work.observations, work.zones)
        else:
            place = (*work.before.history, work.move), number
            found = self._places.get(place)
            if found is None:
                steps = tuple(state.public for state in work.before.line())
                step = public_step(work.before.question, work.move, work.observations, work.zones, self.layout)
                found = self._work_out(Moment(steps, step, number, facts))[place]
            model, world = found
            truths = [world in model.true(fact) for fact in facts]
        work.answers += (truths,)
        return truths

    def model(self, moment: Moment) -> KripkeModel:
        """The worlds of a moment. There are none if no deal explains its public steps."""
        model = self._models.get(moment)
        if model is None:
            found = self._work_out(moment).values()
            model = next(iter(found))[0] if found else KripkeModel([], self.layout)
        return model

    def _work_out(self, moment: Moment) -> dict[tuple[tuple[str, ...], int], tuple[KripkeModel, int]]:
        self.used = True
        worlds: dict[tuple[str, ...], World] = {}
        for state, move in self._moves(self._alike(moment.steps), moment.step.move):
            try:
                state.after(move, stop=moment.number)
            except Stopped as now:
                assert state.question is not None
                step = public_step(state.question, move, now.observations, now.zones, self.layout)
                if (step, now.facts) == (moment.step, moment.facts):
                    worlds[*state.history, move] = World(now.zones, partial(_seen, state, move, now.observations))
        model = KripkeModel(list(worlds.values()), self.layout)
        found = {(history, moment.number): (model, number) for number, history in enumerate(worlds)}
        self._make_room(len(worlds))
        self._models[moment] = model
        self._places.update(found)
        return found

    def _alike(self, steps: tuple[PublicStep, ...]) -> list[History]:
        """Every state that these public steps lead to."""
        done = len(steps)
        while done and (states := self._states.get(steps[:done])) is None:
            done -= 1
        if not done or states is None:
            start = self.game.start()
            assert isinstance(start, History)
            states = [start]
        for end, step in enumerate(steps[done:], done + 1):
            following = (state.after(move) for state, move in self._moves(states, step.move))
            states = [state for state in following if state.public == step]
            self._make_room(len(states))
            self._states[steps[:end]] = states
        return states

    def _moves(self, states: Sequence[History], public: str) -> list[tuple[History, str]]:
        found: list[tuple[History, str]] = []
        for state in states:
            for move in self._each_move(state):
                if state.question and state.question.public(move, self.layout) == public:
                    found.append((state, move))
                if len(found) > MOST_WORLDS:
                    raise OutOfReach(f"the rules of {self.game.name} ask what is known among too many worlds. {ADVICE}")
        return found

    def _each_move(self, state: History) -> Iterator[str]:
        if state.turn != CHANCE:
            return iter(state.moves())
        return (move for move, _ in outcomes(state, MOST_WORLDS, ADVICE))

    def _make_room(self, worlds: int) -> None:
        self._held += worlds + 1
        if self._held > KEPT_WORLDS:
            self._states = {}
            self._models = {}
            self._places = {}
            self._held = worlds


def _seen(before: History, move: str, observations: Sequence[Observation], seat: int | None) -> Hashable:
    assert before.question is not None
    return before.seen(seat), seen_step(before.question, before.masked(move, seat), observations, seat)

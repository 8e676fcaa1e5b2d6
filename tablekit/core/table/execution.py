"""A game's rules in motion: they run up to the next question, and go on when they get its answer."""

from __future__ import annotations

from collections.abc import Callable
from types import GeneratorType
from typing import Any

from tablekit.core.errors import RulesError
from tablekit.core.protocol import Result
from tablekit.core.table.events import Question
from tablekit.core.table.layout import Zones
from tablekit.core.table.mistakes import PYTHON_ERRORS, explained, warn_of_unyielded
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.verbs import Rule, Table, Then, Workspace

RuleStart = tuple[Any, Zones, dict[str, Any]]
"""A rule with its arguments, and the cards and the board as it began."""


class Execution:
    """One run of a game's rules on a table. Each rule is a generator, and each of its yields is a step."""

    question: Question | None = None
    result: Result | None = None
    on_rule: Callable[[Then], None] | None = None
    """Is called before each rule starts."""
    rule_start: RuleStart
    """A generator can't be copied, so a state that branches runs its rule again from here."""
    since: tuple[str, ...]
    """The moves since then."""

    def __init__(self, game: Rulebook, work: Workspace, table: Table) -> None:
        self.game = game
        self.work = work
        self.table = table

    def begin(self, then: Then) -> None:
        """Start a rule, and run up to the next question or the result."""
        self._rule = self._start(then)
        self.resume(None)

    def resume(self, answer: Any) -> None:
        """Go on with the answer to the question, up to the next one or the result."""
        made = self.work.made
        while True:
            try:
                self.question = question = self._rule.send(answer)
                break
            except StopIteration as stop:
                then = stop.value
            except PYTHON_ERRORS as error:
                raise explained(error, self.table, self.game.layout) from error.__cause__
            if made:
                warn_of_unyielded(made, self._rule)
            if type(then) is not tuple and isinstance(then, Result):
                self.question = None
                self.result = then
                return
            self._rule = self._start(then)
            answer = None
        if made and made[-1] is question:
            made.pop()
        elif question in made:
            made.remove(question)
        if made:
            warn_of_unyielded(made, self._rule)

    def _start(self, then: Any) -> Rule:
        if not (isinstance(then, tuple) and then and callable(then[0])):
            raise RulesError(f"a rule must return a result, or the next rule and its arguments, not {then!r}")
        if self.on_rule:
            self.on_rule(then)
        table = self.table
        self.rule_start = then, self.work.zones.copy(), table.board.copy()
        self.since = self.work.answers = ()
        try:
            rule = then[0](table, *then[1:])
        except PYTHON_ERRORS as error:
            raise explained(error, table, self.game.layout) from error.__cause__
        return rule if type(rule) is GeneratorType else _without_steps(rule)


def _without_steps(then: Then) -> Rule:
    yield from ()
    return then

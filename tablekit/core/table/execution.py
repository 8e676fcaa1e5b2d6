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
RUNNING = object()
"""In place of a next rule: the present one goes on."""


class Execution:
    """One run of a game's rules on a table. Each rule is a generator, and each of its yields is a step."""

    __slots__ = ("_rule", "game", "on_rule", "question", "result", "rule_start", "since", "table", "work")
    _rule: Rule
    rule_start: RuleStart
    """A generator can't be copied, so a state that branches runs its rule again from here."""
    since: tuple[str, ...]
    """The moves since then."""

    def __init__(self, game: Rulebook, work: Workspace, table: Table) -> None:
        self.game = game
        self.work = work
        self.table = table
        self.question: Question | None = None
        self.result: Result | None = None
        self.on_rule: Callable[[Then], None] | None = None
        """Is called before each rule starts."""

    def begin(self, then: Then) -> None:
        """Start a rule, and run up to the next question or the result."""
        self.resume(None, then)

    def resume(self, answer: Any, then: Any = RUNNING) -> None:
        """Go on with the answer to the question, up to the next one or the result.

        This runs at every step of every game, so starting the next rule is written out here and not called.
        """
        made = self.work.made
        while True:
            try:
                if then is not RUNNING:
                    if type(then) is not tuple:
                        self._end(then)
                        return
                    if self.on_rule:
                        self.on_rule(then)
                    work = self.work
                    table = self.table
                    self.rule_start = then, work.zones.copy(), table.board.copy()
                    self.since = work.answers = ()
                    rule = then[0](table, *then[1:])
                    self._rule = rule if type(rule) is GeneratorType else _without_steps(rule)
                    answer = None
                self.question = question = self._rule.send(answer)
                break
            except StopIteration as stop:
                then = stop.value
            except PYTHON_ERRORS as error:
                if then is not RUNNING and not (then and callable(then[0])):
                    self._end(then)
                raise explained(error, self.table, self.game.layout) from error.__cause__
            if made:
                warn_of_unyielded(made, self._rule)
        if made and made[-1] is question:
            del made[-1]
        elif question in made:
            made.remove(question)
        if made:
            warn_of_unyielded(made, self._rule)

    def _end(self, result: Any) -> None:
        if not isinstance(result, Result):
            raise RulesError(f"a rule must return a result, or the next rule and its arguments, not {result!r}")
        self.question = None
        self.result = result


def _without_steps(then: Then) -> Rule:
    yield from ()
    return then

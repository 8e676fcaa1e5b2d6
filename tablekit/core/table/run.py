"""A game's rules in motion: run up to the next question, then go on with its answer."""

from __future__ import annotations

from collections.abc import Callable
from types import GeneratorType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tablekit.core.epistemic.reasoning import Asking
from tablekit.core.errors import RulesError
from tablekit.core.protocol import Result
from tablekit.core.table.chance import Chance
from tablekit.core.table.layout import Zones
from tablekit.core.table.slips import SLIPS, explained, forgotten
from tablekit.core.table.verbs import Question, Record, Rule, Table, Then, onlookers

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame

T = TypeVar("T", bound=Table)


class Run(Generic[T]):
    """The rules see only `table`. Its verbs change `zones`, and add to `records` and to the steps `made`."""

    def __init__(self, game: CardGame, zones: Zones, board: dict[str, Any], table: Callable[[Run[Any]], T]) -> None:
        self.game, self.zones = game, zones.copy()
        self.records: list[Record] = []
        self.made: list[Any] = []
        self.asking = Asking()
        self.question: Question | None = None
        self.result: Result | None = None
        self.on_rule: Callable[[Then], None] | None = None
        """Is called before each rule starts."""
        self.table = table(self)
        self.table.board.update(board)

    def begin(self, then: Then) -> None:
        """Run rules up to the next question or the result."""
        self._rule = self._start(then)
        self.resume(None)

    def play(self, chance: Chance, answer: Any) -> None:
        """Move the cards of a chance step. Those who see into a deal's source see what is left there."""
        chance.play(answer, self.zones, self.game.layout)
        if chance.sources and (zone := chance.leftovers(self.zones)) and (seats := self.game.layout.viewers[zone]):
            self.records.append(("saw", zone, self.zones[zone], onlookers(seats), seats))

    def resume(self, answer: Any) -> None:
        """Go on with the answer to the question, up to the next one or the result."""
        made = self.made
        while True:
            try:
                self.question = question = self._rule.send(answer)
                break
            except StopIteration as stop:
                then = stop.value
            except SLIPS as error:
                raise explained(error, self.table, self.game.layout) from error.__cause__
            if made:
                forgotten(made, self._rule)
            if isinstance(then, Result):
                self.question, self.result = None, then
                return
            self._rule, answer = self._start(then), None
        if made and made[-1] is question:
            made.pop()
        elif question in made:
            made.remove(question)
        if made:
            forgotten(made, self._rule)

    def _start(self, then: Any) -> Rule:
        if not (isinstance(then, tuple) and then and callable(then[0])):
            raise RulesError(f"a rule must return a result, or the next rule and its arguments, not {then!r}")
        if self.on_rule:
            self.on_rule(then)
        # A generator can't be copied, so a state that branches reruns its rule from here.
        self.checkpoint = then, self.zones.copy(), self.table.board.copy()
        self.since: tuple[str, ...] = ()
        self.asking.answers = ()
        try:
            rule = then[0](self.table, *then[1:])
        except SLIPS as error:
            raise explained(error, self.table, self.game.layout) from error.__cause__
        return rule if isinstance(rule, GeneratorType) else _passing(rule)


def _passing(then: Then) -> Rule:
    """A rule with no steps."""
    yield from ()
    return then

"""A view that shows a policy the mover's cards and the table, but not the earlier steps.

Most policies read nothing else. Their answer then holds in every history with the same cards, so they can be asked once
for each hand. If a policy does read the past, `PastNeeded` is raised and the belief starts again with real views.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.observer.constraints import Limit
from tablekit.core.observer.observer import Observer
from tablekit.core.table.events import Step, notes_of
from tablekit.core.table.layout import HIDDEN, Zones
from tablekit.knowledge.sampling.posterior import program
from tablekit.knowledge.sampling.worlds import HistoryBuilder


class PastNeeded(BaseException):
    """A policy read the past from a `HandView`. It is no Exception, so that a policy's own `except` misses it."""


class PublicTable(NamedTuple):
    """The table before one step, as all see it."""

    step: int
    question: Any
    zones: Zones
    board: dict[str, Any]
    sights: int
    """How many of the constraints' sights came earlier."""


def public_steps(view: TableView) -> Iterator[PublicTable]:
    observer = Observer(view.game, view.seat)
    viewers = view.game.layout.viewers
    for number, step in enumerate(view.steps):
        zones = {
            z: cards if None in viewers[z] else (HIDDEN,) * len(cards) for z, cards in observer.memory.zones.items()
        }
        yield PublicTable(number, observer.question, zones, observer.table.board.copy(), len(observer.observed.sights))
        observer.step(step.move, notes_of(step))


class HandView(TableView):
    """A view for one possible hand. Within `with`, to read its past raises `PastNeeded`.

    A policy may keep the view and read it later, so outside `with` it is given some past that fits.
    """

    def __init__(self, onlooker: TableView, public: PublicTable, zones: Zones, legal: Sequence[str]) -> None:
        mover = public.question.turn
        super().__init__(onlooker.game, mover, mover, (), legal, zones, public.board, None)
        self._onlooker = onlooker
        self._public = public
        self._held = zones
        self._watched = False
        del self.steps, self.key

    def __enter__(self) -> Self:
        self._watched = True
        return self

    def __exit__(self, *_: object) -> None:
        self._watched = False

    @property
    def question(self) -> Any:
        return self._public.question

    def moves(self) -> tuple[str, ...]:
        if not (moves := super().moves()) and self._watched:
            raise PastNeeded
        return moves

    def __getattr__(self, name: str) -> Any:
        if name not in ("steps", "key"):
            raise AttributeError(f"a view has no attribute {name!r}")
        if self._watched:
            raise PastNeeded
        self.steps = self.key = self._past()
        return self.steps

    def _past(self) -> tuple[Step, ...]:
        observer = Observer(self.game, self._onlooker.seat)
        observer.follow(self._onlooker.steps[: self._public.step])
        observed = observer.observed
        for zone, cards in self._held.items():
            for place, card in enumerate(cards, 1) if zone in observed.layout.rows else ():
                observed.limits.append(
                    Limit(observed.now(f"{zone}#{place}"), {} if card == HIDDEN else {card: 1}, {}, None)
                )
            if HIDDEN not in cards:
                observed.limits.append(Limit(observed.now(zone), Counter(cards), {}, None))
        if isinstance(bundles := program(observed).solve(whole=True), str):
            raise OutOfReach("this view stood in for a hand that a belief tried, and no history of it was found")
        state = HistoryBuilder(self._onlooker, observed).states(dict(enumerate(bundles)))[0][0]
        assert isinstance(state, TableState)
        return state.seen(self.seat)

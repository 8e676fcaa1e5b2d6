"""The breadth-first walk of a game's positions, which graphs, outcomes and `verify` share."""

from collections.abc import Callable, Hashable, Iterator
from functools import wraps
from typing import ParamSpec, TypeVar

from tablekit._util.progress import tracked
from tablekit.core.protocol import State

P = ParamSpec("P")
T = TypeVar("T")


class WronglyMerged(BaseException):
    """The rules turn out to act on what the seats know, so equal tables may have different futures."""


def restarting(walk: Callable[P, T]) -> Callable[P, T]:
    """For whatever walks `Positions`: it starts again, once, if they were wrongly merged."""

    @wraps(walk)
    def restarted(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            return walk(*args, **keywords)
        except WronglyMerged:
            return walk(*args, **keywords)

    return restarted


class Positions:
    """States numbered from 0, the root, as they are found. Without `merge`, each history counts on its own."""

    def __init__(self, root: State, limit: int, merge: bool = True) -> None:
        self.states = [root]
        self._limit = limit
        self._numbers: dict[Hashable, int] | None = {root.position: 0} if merge else None
        self._merging = merge and not root.game.history_matters

    def walk(self, label: str) -> Iterator[tuple[int, State]]:
        """Each state with its number, those that are added on the way too."""
        return tracked(enumerate(self.states), label)

    def add(self, state: State) -> int | None:
        """The state's number; None if it is new and the limit is reached."""
        if self._merging and state.game.history_matters:
            raise WronglyMerged
        new = len(self.states)
        number = new if self._numbers is None else self._numbers.setdefault(state.position, new)
        if number >= self._limit:
            return None
        if number == new:
            self.states.append(state)
        return number

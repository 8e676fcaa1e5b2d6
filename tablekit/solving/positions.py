"""The breadth-first walk of a game's positions, which graphs, outcomes and `verify` share."""

from collections.abc import Hashable, Iterator

from tablekit.core.protocol import State
from tablekit.progress import tracked


class Positions:
    """States numbered from 0, the root, as they are found. Without `merge`, each history counts on its own."""

    def __init__(self, root: State, limit: int, merge: bool = True) -> None:
        self.states, self._limit = [root], limit
        self._numbers: dict[Hashable, int] | None = {root.position: 0} if merge else None

    def walk(self, label: str) -> Iterator[tuple[int, State]]:
        """Each state with its number, those that are added on the way too."""
        return tracked(enumerate(self.states), label)

    def add(self, state: State) -> int | None:
        """The state's number; None if it is new and the limit is reached."""
        new = len(self.states)
        number = new if self._numbers is None else self._numbers.setdefault(state.position, new)
        if number >= self._limit:
            return None
        if number == new:
            self.states.append(state)
        return number

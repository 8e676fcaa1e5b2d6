"""A model of the other seats' play, as weights on histories."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tablekit.core.protocol import CHANCE, Game, Policy, State, View, odds
from tablekit.core.state import TableState
from tablekit.knowledge.worlds import Worlds
from tablekit.progress import tracked

Policies = Policy | Mapping[int, Policy | None] | Sequence[Policy | None]


class Model:
    """The seat's own moves tell it nothing, so its own policy is never asked."""

    def __init__(self, policy: Policies, view: View) -> None:
        game: Game = view.game
        if isinstance(policy, Sequence) and not isinstance(policy, str):
            if len(policy) != game.players:
                raise ValueError(f"a list of policies needs one for each of {game.players} seats, not {len(policy)}")
            policy = dict(enumerate(policy))
        by_seat = dict(policy) if isinstance(policy, Mapping) else dict.fromkeys(game.seats, policy)
        for seat, its in by_seat.items():
            game.check_player(seat)
            if its is not None and not callable(its):
                raise TypeError(
                    "a policy is a function from a view to a move or to probabilities, such as "
                    f"tk.bot('greedy').policy or tk.solve(game).policy, not {type(its).__name__} {repr(its)[:40]}"
                )
        self._policies = {seat: its for seat, its in by_seat.items() if its is not None and seat != view.seat}
        self._odds: dict[View, dict[str, float]] = {}
        self.last_failure = (0, CHANCE.value)
        """The latest step at which a history fell, and who moved then."""

    def weigh(self, worlds: Worlds) -> Worlds:
        """The same histories, as likely as these policies make them rather than even play."""
        return worlds.times([self._ratio(state) for state in tracked(worlds.states, "policy", len(worlds.states))])

    def _ratio(self, state: State) -> float:
        ratio = 1.0
        for step, (before, move) in enumerate(zip(_line(state), state.history, strict=True), 1):
            if before.turn in self._policies and len(before.moves()) > 1:
                view = before.view(before.turn)
                if view not in self._odds:
                    self._odds[view] = odds(self._policies[before.turn], view)
                if not (ratio := ratio * float(self._odds[view][move]) * len(view.moves())):
                    self.last_failure = max(self.last_failure, (step, before.turn))
                    break
        return ratio


def _line(state: State) -> list[State]:
    """The state before each step."""
    if isinstance(state, TableState):
        return [after.before for after in state._line() if after.before]
    line = [state.game.start()]
    for move in state.history:
        line.append(line[-1].after(move))
    return line[:-1]

"""A model of the other seats' play, as weights on histories."""

from __future__ import annotations

from tablekit.core.policies import Policies as Policies
from tablekit.core.policies import odds, profile
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.state import TableState
from tablekit.knowledge.worlds import Worlds
from tablekit.progress import tracked


class Model:
    """The seat's own moves tell it nothing, so its own policy is never asked."""

    def __init__(self, policy: Policies, view: View) -> None:
        self._policies = {
            seat: its for seat, its in enumerate(profile(policy, view.game)) if its is not None and seat != view.seat
        }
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
        return [after.before for after in state.line() if after.before]
    line = [state.game.start()]
    for move in state.history:
        line.append(line[-1].after(move))
    return line[:-1]

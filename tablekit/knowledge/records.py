"""A seat's beliefs over a whole game, as tidy records."""

from collections.abc import Sequence
from typing import Any, Protocol

from tablekit.core.protocol import State, View
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.policies import Policies
from tablekit.progress import tracked


class Record(Protocol):
    def views(self, seat: int | None) -> Sequence[View]: ...


def belief_records(
    game: Record | State, seat: int | None, *, policy: Policies | None = None, seed: int = 0
) -> list[dict[str, Any]]:
    """One record for each step, hidden zone and card of a replay or of a state's history, for a DataFrame or CSV."""
    if isinstance(game, State):
        states = [game.game.start()]
        for move in game.history:
            states.append(states[-1].after(move))
        views: Sequence[View] = [state.view(seat) for state in states]
    elif hasattr(game, "views"):
        views = game.views(seat)
    else:
        raise ValueError(f"belief_records takes a replay, such as tk.read(path), or a state, not {game!r}")
    return [
        {
            "step": step,
            "seat": seat,
            "zone": zone,
            "card": card,
            "probability": float(p),
            "low": p.low,
            "high": p.high,
            "exact": p.exact,
            "status": status,
        }
        for step, view in enumerate(tracked(views, "steps", len(views)))
        for zone, card, p, status in belief(view, policy=policy, seed=seed).cells()
    ]

"""How a class played, situation by situation, beside an equilibrium or the trained bot.

In a small game a situation is an information set, and in a large one it is a role or a card, as in `tk.habits`. The
yardstick's rate is its chance of the same choice in the very decisions that the class faced.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from tablekit._util.records import Records
from tablekit.bots.habits import HabitCounter
from tablekit.bots.recorded import RecordedMove, recorded_moves
from tablekit.bots.trained import TRAINED, has_trained
from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import odds
from tablekit.core.protocol import CHANCE, Game, Policy, View
from tablekit.core.seating import listing
from tablekit.display.templating import macro, styled
from tablekit.language.wording import wording
from tablekit.replay.tree import Replay
from tablekit.solving.equilibrium.solver import solve
from tablekit.ui.classroom.screens import PROJECTOR

if TYPE_CHECKING:
    import pandas as pd

LARGEST_SOLVED = 20_000
"""Nodes. A larger game has no equilibrium to be had while a class waits."""
FEW_SITUATIONS = 12
"""Up to so many information sets are told apart. Beyond that, a situation is a role or a card held."""


class ChoiceRate(NamedTuple):
    """In `decisions` cases of a `situation`, the class made the `choice` at this `rate`, and the yardstick would."""

    situation: str
    choice: str
    decisions: int
    rate: float
    yardstick: float | None

    @property
    def surprise(self) -> float:
        """How telling the rate is: a gap from the yardstick counts for more, the more decisions it rests on."""
        return (1 if self.yardstick is None else abs(self.rate - self.yardstick)) * sqrt(self.decisions)

    def __str__(self) -> str:
        return f"{self.situation}, {self.choice} {self.rate:.0%} of the time"


@dataclass(frozen=True, repr=False)
class ClassPlay:
    """How a class played one game, as `Host.how_we_played` gives it. It draws itself in a notebook.

    Attributes
    ----------
    rates : list of ChoiceRate
        For each situation and choice, the class's rate and the yardstick's.
    yardstick : str
        "an equilibrium" or "the trained bot", or empty if the game has neither.
    simulated : bool
        Whether the moves are those of a rehearsal's simulated students, because no person has moved.

    Examples
    --------
    >>> with tk.host(tk.game("kuhn"), port=0, rehearse=4, seed=1) as room:
    ...     room.start()
    ...     room.wait()
    ...     room.how_we_played().yardstick
    'an equilibrium'
    """

    title: str
    games: int
    rates: list[ChoiceRate]
    yardstick: str
    simulated: bool

    @property
    def records(self) -> Records:
        """One dict for each situation and choice."""
        return Records(rate._asdict() for rate in self.rates)

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a pandas DataFrame."""
        return self.records.to_frame()

    def __repr__(self) -> str:
        lines = [f"How the class played {self.title}, in {self.games} finished games:"]
        for rate in self.rates:
            beside = "" if rate.yardstick is None else f"; {self.yardstick} does {rate.yardstick:.0%}"
            lines.append(f"{rate} (of {rate.decisions}){beside}.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return styled(macro(f"{PROJECTOR}.html", "class_play")(self), f"{PROJECTOR}.css")


def class_play(game: Game, replays: Sequence[Replay]) -> ClassPlay:
    """Count the choices that people made in these finished games, or the simulated students' if there are none."""
    name, policy = _yardstick(game)
    try:
        decisions = list(recorded_moves(replays))
    except ValueError:  # Bots made every move.
        return ClassPlay(game.title, len(replays), [], name, simulated=False)
    if not has_trained(game) and len({decision.view for decision in decisions}) <= FEW_SITUATIONS:
        rates = _by_information_set(decisions, policy)
    else:
        rates = _by_habit(decisions, policy)
    people = any(node.mover != CHANCE and not node.by for replay in replays for node in replay.main_line[1:])
    simulated = not people and any(node.by == "simulated" for replay in replays for node in replay.main_line)
    return ClassPlay(game.title, len(replays), rates, name, simulated)


@lru_cache(8)
def _yardstick(game: Game) -> tuple[str, Policy | None]:
    """The play to set a class beside, and its name."""
    if has_trained(game):
        return "the trained bot", TRAINED
    with suppress(OutOfReach):
        solution = solve(game, max_nodes=LARGEST_SOLVED)
        if solution.converged:
            return "an equilibrium", solution.policy
    return "", None


def _by_information_set(decisions: Sequence[RecordedMove], policy: Policy | None) -> list[ChoiceRate]:
    made: dict[View, list[str]] = defaultdict(list)
    for decision in decisions:
        made[decision.view].append(decision.move)
    rates = []
    for view in sorted(made, key=_order):
        moves = view.moves()
        chances = odds(policy, view)
        for move in moves[1:] if len(moves) == 2 else moves:  # Of two moves, one says it all.
            label = view.game.label(move)
            choice = f"you {label[:1].lower()}{label[1:]}" if isinstance(view, TableView) else f"you play {label}"
            rate = made[view].count(move) / len(made[view])
            rates.append(ChoiceRate(_situation(view), choice, len(made[view]), rate, chances[move] if policy else None))
    return rates


def _by_habit(decisions: Sequence[RecordedMove], policy: Policy | None) -> list[ChoiceRate]:
    counter = HabitCounter(policy)
    for decision in decisions:
        counter.add(decision.view, decision.move)
    rates = [
        ChoiceRate(habit.who or "With the choice", f"a student {habit.deed}", habit.chances, habit.rate, habit.beside)
        for habit in counter.habits()
    ]
    return sorted(rates, key=lambda rate: -rate.surprise)


def _own_cards(view: TableView) -> list[str]:
    return [card for zone in view.game.layout.private(view.seat) for card in view.cards(zone)]


def _earlier_moves(view: TableView) -> list[str]:
    return [view.game.label(step.move).lower() for step in view.steps if step.turn != CHANCE]


def _order(view: View) -> tuple[int, list[str], list[int]]:
    """By the moves so far, and then by the cards held."""
    if not isinstance(view, TableView):
        return 0, [view.label], []
    deck = list(view.game.layout.copies)
    return len(_earlier_moves(view)), _earlier_moves(view), [deck.index(card) for card in _own_cards(view)]


def _situation(view: View) -> str:
    """An information set in words: the cards that the seat sees, and the moves so far."""
    if not isinstance(view, TableView):
        return f"At “{view.label}”" if view.label else "At the start"
    layout = view.game.layout
    words = wording(view.game)
    public = [zone.name for zone in layout.zones.values() if zone.seen_by == "all"]
    seen = [words.card(card) for card in _own_cards(view)]
    seen += [f"{words.card(card)} on the table" for zone in public for card in view.cards(zone)]
    moves = [f"“{move}”" for move in _earlier_moves(view)]
    earlier = f"after {listing(moves)}" if moves else "going first"
    return f"With {listing(seen)}, {earlier}" if seen else earlier.capitalize()

"""How much a seat could gain against a given way of playing."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.policies import Policies, Profile, profile
from tablekit.core.protocol import Game
from tablekit.core.walks import MOST_NODES
from tablekit.solving.profiles import Number, view_odds
from tablekit.solving.sequences import Array, SequenceForm, check_game
from tablekit.solving.strategies import Strategy


class BestResponse(NamedTuple):
    """`policy` earns the seat `value`, which is `gain` more than its given policy does."""

    value: Number
    gain: Number
    policy: Strategy

    def _headline(self) -> str:
        return f"A best response earns {_number(self.value)}, a gain of {_number(self.gain)}."

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self.policy!r}"

    def _repr_html_(self) -> str:
        return f"<p>{self._headline()}</p>{self.policy._repr_html_()}"


def best_response(game: Game, seat: int, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> BestResponse:
    """The best that a seat can do, from its own view alone, while the others follow `policy` (by default uniform).

    Of equally good moves it takes the first. The figures are Fractions if the policy's probabilities are.
    """
    check_game(game)
    game.check_player(seat)
    policies = profile(policy, game)
    form = SequenceForm(game, max_nodes)
    behaviours, choices = _behaviours(form, policies), form.seats[seat]
    takings = form.takings(seat, form.plans(behaviours))
    best, given = choices.worth(takings, None), choices.worth(takings, behaviours[seat]).item(0)
    picks = [(view, worth.index(max(worth)), len(worth)) for view, worth in choices.split(best)]
    strategy = Strategy(game, ((view, [int(i == pick) for i in range(size)]) for view, pick, size in picks))
    return BestResponse(best.item(0), max(best.item(0), given) - given, strategy)


def nash_conv(game: Game, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> Number:
    """The sum of what each seat would gain by a best response. It is 0 exactly at a Nash equilibrium.

    >>> nash_conv(tk.game("kuhn"))
    Fraction(11, 12)
    """
    check_game(game)
    policies = profile(policy, game)
    form = SequenceForm(game, max_nodes)
    gap: Number = sum(form.assess(_behaviours(form, policies))[1])
    return gap


def exploitability(game: Game, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> Number:
    """What a seat would gain by a best response, on average over the seats: NashConv over their number."""
    return nash_conv(game, policy, max_nodes=max_nodes) / game.players


def _behaviours(form: SequenceForm, policies: Profile) -> list[Array]:
    rows = []
    for choices, policy in zip(form.seats, policies, strict=True):
        views = tracked(choices.views, "Asking the policy", len(choices.views))
        rows.append([Fraction(1), *(p for view in views for p in view_odds(policy, view).values())])
    exactly = all(isinstance(p, Fraction) for row in rows for p in row)
    return [np.array(row, dtype=object if exactly else float) for row in rows]


def _number(number: Number) -> str:
    return str(number) if isinstance(number, Fraction) and number.denominator < 1000 else f"{float(number):.6g}"

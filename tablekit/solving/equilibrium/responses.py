"""How much a seat could gain against a given way of playing."""

from typing import NamedTuple

from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game
from tablekit.core.seats import player_names
from tablekit.core.walks import MOST_NODES
from tablekit.solving.equilibrium.game_tree import NO_ACTION, GameTree, check_game
from tablekit.solving.equilibrium.sequences import SequenceForm
from tablekit.solving.equilibrium.strategies import Strategy, StrategyTable
from tablekit.solving.profiles import Number, number_text, seat_number


class BestResponse(NamedTuple):
    """What `best_response` found.

    Attributes
    ----------
    value : Fraction or float
        What the best response earns.
    gain : Fraction or float
        How much more that is than the seat's given policy earns.
    policy : Strategy

    Examples
    --------
    >>> tk.best_response(tk.game("kuhn"), 0).gain
    Fraction(3, 8)
    """

    value: Number
    gain: Number
    policy: Strategy

    def _table(self) -> StrategyTable:
        headline = f"A best response earns {number_text(self.value)}, a gain of {number_text(self.gain)}."
        return self.policy.table().under([headline])

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str | None:
        return self._table()._repr_html_()


def best_response(game: Game, seat: int | str, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> BestResponse:
    """Find the best that a seat can do, from its own view alone, while the others follow a policy.

    Of equally good moves it takes the first. The figures are Fractions if the policy's probabilities are.

    Parameters
    ----------
    game : Game
    seat : int or str
        The seat that responds, by its number or its name.
    policy : function, bot's name, list or dict, optional
        One policy for all, or one for each seat. By default every seat plays evenly.
    max_nodes : int
        A tree that is larger, or infinite, raises OutOfReach.

    Returns
    -------
    BestResponse

    Examples
    --------
    >>> tk.best_response(tk.game("kuhn"), 0).value
    Fraction(1, 2)
    """
    check_game(game)
    responder = seat_number(seat, game)
    game.check_player(responder)
    assert responder is not None
    policies = profile(policy, game, player_names(game))
    tree = GameTree(game, max_nodes)
    form = SequenceForm(tree)
    given = tree.profile_of(policies)
    leaf_values = form.leaf_values(responder, form.plan(given))
    values = form.action_values(responder, leaf_values, None)
    best = values.item(NO_ACTION)
    earned = form.action_values(responder, leaf_values, given).item(NO_ACTION)
    return BestResponse(
        best, max(best, earned) - earned, Strategy.from_profile(tree, tree.first_best(values), responder)
    )


def nash_conv(game: Game, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> Number:
    """Add up what each seat would gain by a best response. The sum is 0 exactly at a Nash equilibrium.

    Parameters
    ----------
    game : Game
    policy : function, bot's name, list or dict, optional
        One policy for all, or one for each seat. By default every seat plays evenly.
    max_nodes : int
        A tree that is larger, or infinite, raises OutOfReach.

    Returns
    -------
    Fraction or float
        A Fraction, if the policy's probabilities are.

    Examples
    --------
    >>> tk.nash_conv(tk.game("kuhn"))
    Fraction(11, 12)
    """
    check_game(game)
    policies = profile(policy, game, player_names(game))
    tree = GameTree(game, max_nodes)
    _, gains = SequenceForm(tree).values_and_gains(tree.profile_of(policies))
    gap: Number = sum(gains)
    return gap


def exploitability(game: Game, policy: Policies = None, *, max_nodes: int = MOST_NODES) -> Number:
    """Find what a seat would gain by a best response, on average: NashConv over the number of seats.

    Parameters
    ----------
    game, policy, max_nodes
        As for `nash_conv`.

    Returns
    -------
    Fraction or float

    Examples
    --------
    >>> tk.exploitability(tk.game("kuhn"))
    Fraction(11, 24)
    """
    return nash_conv(game, policy, max_nodes=max_nodes) / game.players

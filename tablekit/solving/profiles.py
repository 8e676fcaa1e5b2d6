"""A policy for every seat, as the analyses take it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from tablekit.core.errors import RulesError
from tablekit.core.protocol import Game, Policy, State, View, odds

Policies = Policy | Mapping[int, Policy | None] | Sequence[Policy | None] | None
"""One policy for all, a list with one for each seat, or `{seat: policy}`. A seat without one plays uniformly."""
Profile = tuple[Policy | None, ...]
Number = Fraction | float


def profile(policy: Policies, game: Game) -> Profile:
    """Each seat's policy, or None for uniform play."""
    each: Profile
    if isinstance(policy, Mapping):
        for seat in policy:
            game.check_player(seat)
        each = tuple(policy.get(seat) for seat in game.seats)
    elif isinstance(policy, Sequence) and not isinstance(policy, str):
        each = tuple(policy)
        if len(each) != game.players:
            raise ValueError(f"a list of policies needs one for each of the {game.players} seats, not {len(each)}")
    else:
        each = (policy,) * game.players
    for one in each:
        if one is not None and not callable(one):
            raise ValueError(
                "a policy is a function from a view to a move or to {move: probability}, such as "
                f"tk.bot('greedy') or tk.solve(game).policy, not {type(one).__name__} {repr(one)[:40]}"
            )
    return each


def move_odds(policies: Profile, state: State) -> Mapping[str, Number]:
    """Each move's probability at a decision: a Fraction, unless the policy gives a float."""
    assert state.turn is not None
    policy = policies[state.turn]
    return _uniform(state.moves()) if policy is None else view_odds(policy, state.view(state.turn))


def view_odds(policy: Policy | None, view: View) -> Mapping[str, Number]:
    return _uniform(view.moves()) if policy is None else {move: exact(p) for move, p in odds(policy, view).items()}


def _uniform(moves: Sequence[str]) -> Mapping[str, Number]:
    if not moves:
        raise RulesError("a seat has no legal move, yet the game is not over")
    return dict.fromkeys(moves, Fraction(1, len(moves)))


def exact(number: Number) -> Number:
    """A Fraction, unless it is a float with a fractional part."""
    if isinstance(number, Fraction):
        return number
    return Fraction(int(number)) if number % 1 == 0 else float(number)


def model(policies: Profile) -> str:
    """The model of play, in words."""
    uniform = [f"p{seat}" for seat, policy in enumerate(policies) if policy is None]
    if len(uniform) == len(policies):
        return "uniform play"
    return f"uniform play by {', '.join(uniform)} and the given policy otherwise" if uniform else "the given policy"


def first_state(start: Game | State) -> State:
    if isinstance(start, Game):
        return start.start()
    if not isinstance(start, State):
        raise ValueError(f"this needs a game, such as tk.game('kuhn'), or a state, not {repr(start)[:60]}")
    return start

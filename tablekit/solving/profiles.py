"""Reading the arguments that the analyses share: policies, in fractions wherever they can be, seats and names."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Real

from tablekit.core.errors import RulesError
from tablekit.core.policies import Profile, odds
from tablekit.core.protocol import Game, Policy, State, View
from tablekit.core.seats import player_names
from tablekit.language.checks import read_seat

Number = Fraction | float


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


def checked_tolerance(tolerance: object) -> float:
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not float(tolerance) >= 0:
        raise ValueError(f"tolerance must be a number, 0 or more, not {tolerance!r}")
    return float(tolerance)


def seat_number(seat: int | str | None, game: Game) -> int | None:
    return read_seat(seat, game, player_names(game))


def number_text(number: Number) -> str:
    return str(number) if isinstance(number, Fraction) and number.denominator < 1000 else f"{float(number):.6g}"

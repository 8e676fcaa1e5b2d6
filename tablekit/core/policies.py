"""Policies and bots as users give them, read one way everywhere, and the loop that plays a game with them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from tablekit.core.cardgame import TableView
from tablekit.core.errors import IllegalMove, OutOfReach, nearest
from tablekit.core.protocol import CHANCE, Game, Policy, State, View, seat_name
from tablekit.core.table.menus import Menu

LONGEST = 20_000
"""A game that is still going after this many steps is taken to be endless."""
LARGEST_GAP = 40
"""In a log-linear model no legal move scores further below the best than this, so that none rounds to no chance."""

Player = Policy | str
"""A function of a view, or the name of one of our bots."""
Policies = Player | Mapping[Any, Player | None] | Sequence[Player | None] | None
"""One policy for all, a list with one for each seat, or `{seat: policy}`. A seat without one plays evenly."""
Profile = tuple[Policy | None, ...]
Mover = Callable[[State, Random], str]
"""Picks the move in a state. It passes a bot only the mover's view."""


class BotNames:
    """Looks up a bot's policy by its name. The package supplies the function, so that `core` imports no bots."""

    policy: ClassVar[Callable[[str, Game], Policy | None]]


class NotAPolicy(ValueError, TypeError):
    """Something that is neither a function nor a bot's name, in a policy's place."""


def by_seat(given: object, game: Game, what: str, names: Sequence[str] = ()) -> tuple[Any, ...]:
    """One for each seat, from one for all, a list or `{seat: one}`. A seat that is left out gets None.

    A key is a seat's number, its notation such as "p1", or one of the players' `names`.
    """
    if isinstance(given, Mapping):
        seats = {seat_name(seat): seat for seat in game.seats} | {name: seat for seat, name in enumerate(names)}
        found = {}
        for key, one in given.items():
            seat = seats.get(key, key)
            game.check_player(seat)
            if seat in found:
                raise ValueError(f"{seat_name(seat)} is given two {what}")
            found[seat] = one
        return tuple(found.get(seat) for seat in game.seats)
    if isinstance(given, str) or not isinstance(given, Sequence):
        return (given,) * game.players
    if len(given) != game.players:
        raise ValueError(f"a list of {what} needs one for each of the {game.players} seats, not {len(given)}")
    return tuple(given)


def profile(policy: Policies, game: Game, names: Sequence[str] = ()) -> Profile:
    """Each seat's policy, or None for even play. Every `policy=` argument is read here."""
    return tuple(as_policy(one, game) for one in by_seat(policy, game, "policies", names))


def as_policy(given: Player | None, game: Game) -> Policy | None:
    """A function as it is, a bot's policy from the bot's name, and None for "even" or "random" play."""
    if isinstance(given, str):
        return BotNames.policy(given, game)
    if given is not None and not callable(given):
        raise NotAPolicy(
            "a policy is a bot's name, such as 'trained', or a function from a view to a move or to "
            f"{{move: probability}}, such as tk.solve(game).policy, not {type(given).__name__} {repr(given)[:40]}"
        )
    return given


def legal(answer: object, view: View) -> str:
    """The legal move that an answer stands for, in any spelling that `State.after` takes."""
    moves = view.moves()
    text = " ".join(str(answer).split())
    alike = [text] if text in moves else [move for move in moves if move.lower() == text.lower()]
    if not alike and isinstance(view, TableView) and isinstance(menu := view.question, Menu):
        found = menu.split(text.lower())
        alike = [move for move in moves if found and move == " ".join((found[0].phrase, *found[1]))]
    if len(alike) != 1:
        raise IllegalMove(f"{seat_name(view.seat)} can't {text.lower()!r} (nearest: {nearest(text, moves)!r})", moves)
    return alike[0]


def odds(policy: Policy | None, view: View) -> dict[str, float]:
    """Each legal move's probability under a policy. None plays evenly."""
    moves = view.moves()
    return dict.fromkeys(moves, 1 / len(moves)) if policy is None else _odds(policy(view), view)


def _odds(answer: object, view: View) -> dict[str, float]:
    given = answer if isinstance(answer, Mapping) else {str(answer): 1}
    if min(given.values(), default=0) < 0 or not abs(sum(given.values()) - 1) <= 1e-6:
        raise ValueError(f"a policy's probabilities must be 0 or more and sum to 1, not {dict(given)}")
    chances: dict[str, float] = dict.fromkeys(view.moves(), 0)
    for move, p in given.items():
        if p:
            chances[move if move in chances else legal(move, view)] += p
    return chances


def ask(policy: Policy, state: State, rng: Random) -> str:
    """The legal move of whoever's turn it is. Where the answer is probabilities, `rng` draws from them."""
    answer = policy(view := state.view(state.turn))
    if not isinstance(answer, Mapping):
        return legal(answer, view)
    chances = _odds(answer, view)
    return rng.choices(list(chances), list(chances.values()))[0]


def at_random(state: State, rng: Random) -> str:
    return rng.choice(state.moves())


def playout(state: State, movers: Sequence[Mover], rng: Random, luck: Random | None = None) -> Iterator[State]:
    """This state and each one after it, to the end of the game. Chance draws from `luck`, or else from `rng`."""
    for _ in range(LONGEST):
        yield state
        if (turn := state.turn) is None:
            return
        state = state.after(state.roll(luck or rng) if turn == CHANCE else movers[turn](state, rng))
    raise OutOfReach(
        f"a game of {state.game.name} is still going after {LONGEST:,} steps: give its rules a sure ending"
    )

"""Playing a game out to its end in one's head."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from tablekit.analysis.bots import Bot, Heuristic, ask, greedy_of
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, Game, Policy, State

LONGEST = 20_000
"""A game that is still going after this many steps is taken to be endless."""

Mover = Callable[[State, Random], str]
"""Picks the move in a state. It passes a bot only the mover's view."""


def at_random(state: State, rng: Random) -> str:
    return rng.choice(state.moves())


def following(heuristic: Heuristic) -> Mover:
    def move(state: State, rng: Random) -> str:
        moves = state.moves()
        return moves[0] if len(moves) == 1 else heuristic(state.view(state.turn), rng)

    return move


def mover(player: Policy, game: Game) -> Mover:
    """A bot for many games. Ours draw from the game's generator, so they don't repeat themselves."""
    if not isinstance(player, Bot):
        return lambda state, rng: ask(player, state, rng)
    if player.name == "search":
        return lambda state, rng: Bot(player.name, rng.getrandbits(64), player.budget)(state.view(state.turn))
    return at_random if player.name == "random" else following(greedy_of(game))


def play_out(state: State, movers: Sequence[Mover], rng: Random) -> tuple[State, int]:
    """The end of the game, and the number of steps that it took."""
    for steps in range(LONGEST):
        if (turn := state.turn) is None:
            return state, steps
        state = state.after(state.roll(rng) if turn == CHANCE else movers[turn](state, rng))
    raise endless(state.game)


def endless(game: Game) -> OutOfReach:
    return OutOfReach(f"a game of {game.name} is still going after {LONGEST:,} steps: give its rules a sure ending")

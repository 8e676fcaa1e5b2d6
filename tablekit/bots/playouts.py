"""Playing a game out to its end in one's head."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

from tablekit.bots.included import Bot, Heuristic, ask, greedy_of
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, Game, Policy, State, View
from tablekit.progress import listening

LONGEST = 20_000
"""A game that is still going after this many steps is taken to be endless."""
SAMPLES_A_WORLD = 8
"""A belief draws its worlds from this many times as many samples, so that they are close to independent."""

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


def draw_worlds(view: View, n: int, seed: int) -> list[State]:
    """Worlds from the view's belief, in random order."""
    from tablekit.knowledge.beliefs import belief

    with listening(lambda *_: None):  # a small part of longer work, which has its own progress
        worlds = belief(view, seed=seed, samples=SAMPLES_A_WORLD * n).worlds(n)
    return Random(seed).sample(worlds, len(worlds))


def play_out(state: State, movers: Sequence[Mover], rng: Random) -> tuple[State, int]:
    """The end of the game, and the number of steps that it took."""
    for steps in range(LONGEST):
        if (turn := state.turn) is None:
            return state, steps
        state = state.after(state.roll(rng) if turn == CHANCE else movers[turn](state, rng))
    raise endless(state.game)


def endless(game: Game) -> OutOfReach:
    return OutOfReach(f"a game of {game.name} is still going after {LONGEST:,} steps: give its rules a sure ending")

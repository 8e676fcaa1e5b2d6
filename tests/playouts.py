"""Seeded random games, for any test."""

from random import Random

import tablekit as tk

FULL_SIZE = [
    *(("embalming", players) for players in range(3, 7)),
    *(("jinrou", players) for players in range(5, 8)),
    *(("baba", players) for players in range(3, 8)),
]
CLASSICS = [("kuhn", 2), ("kuhn", 3), ("leduc", 2), ("monty-hall", 2), *(("muddy-children", n) for n in range(2, 7))]
EVERY_GAME = [
    *FULL_SIZE,
    *CLASSICS,
    ("cluedo", 3),
    ("cluedo", 6),
    ("cheryl", 2),
    ("entry", 2),
    ("beer-quiche", 2),
    ("job-market", 2),
    ("russian-cards", 3),
    ("avalon", 5),
    ("avalon", 7),
]


def playout(game, seed):
    """Every state of one game of uniformly random moves, from the start to the end."""
    rng, states = Random(seed), [game.start()]
    while (state := states[-1]).turn is not None:
        states.append(state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves())))
    return states

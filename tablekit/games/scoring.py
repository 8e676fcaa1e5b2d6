"""What the greedy bots share: each game scores its moves, and the best is played."""

from collections.abc import Callable
from random import Random

from tablekit.core.view import TableView


def best_move(view: TableView, rng: Random, score: Callable[[TableView, str], float]) -> str:
    """A move with the highest score. Ties are broken at random."""
    scores = {move: score(view, move) for move in view.moves()}
    top = max(scores.values())
    return rng.choice(sorted([move for move in scores if scores[move] == top]))

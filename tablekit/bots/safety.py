"""The check that keeps a bot from throwing a game: a move that it knows loses at once, while another doesn't.

It comes from the rules alone. The move is tried in worlds drawn from the seat's view, whatever anyone's strategy.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from tablekit.bots.worlds import draw_worlds
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import at_random, playout
from tablekit.core.protocol import CHANCE, View

GLANCE = 4
"""Most moves are cleared by the first few worlds, which cost far less than all of them."""
TRIALS = 40
LONGEST = 500
"""A game that goes on for more steps than this after a move was not lost by it."""


class Trial(NamedTuple):
    """How one move went in one world, when everyone played on at random."""

    payoff: float
    delay: int
    """0 if the game ended at once, 1 if it ended before the seat's next turn, and 2 if the seat played on."""
    sequel: tuple[object, ...]
    """Each later turn's legal moves, and then the payoffs."""

    @property
    def lost(self) -> bool:
        return self.payoff <= 0 and self.delay < 2


def safe_move(view: View, move: str, others: Callable[[], Sequence[str]], rng: Random) -> str:
    """The move, unless it throws the game. Then it is the first of `others()` that does better and doesn't."""
    may_lose_at_once = getattr(view.game, "may_lose_at_once", None)
    if may_lose_at_once and not may_lose_at_once(view, move):
        return move
    try:
        trials = Trials(view, rng.getrandbits(32))
        if not trials.is_suspect(move):
            return move
        ranked = others()
        # Each replacement does strictly better in the same trials, so this ends.
        while better := next((other for other in ranked if trials.spares(other, move)), None):
            move = better
    except OutOfReach:
        pass  # with no worlds to try, the seat knows of no loss
    return move


class Trials:
    """Moves tried in the same worlds with the same luck. Each trial is played only when it is needed."""

    def __init__(self, view: View, seed: int) -> None:
        assert view.seat is not None
        self._seat = view.seat
        self._seed = seed
        self._world = draw_worlds(view, TRIALS, seed, first=GLANCE)
        self._trial = cache(self._play)

    def is_suspect(self, move: str) -> bool:
        """False if the first few worlds already show that the move doesn't throw the game."""
        return self._is_sealed() or all(self._trial(move, number).lost for number in range(GLANCE))

    def spares(self, other: str, move: str) -> bool:
        """Does `other` avoid a loss that `move` is sure of, and never do worse?

        Where several seats choose at one moment, as in a vote, the loss may hang on the others' choices too. Then it is
        enough that the move loses whenever it makes any difference.
        """
        gain = 0.0
        respite = 0
        for number in range(TRIALS):
            own = self._trial(move, number)
            its = self._trial(other, number)
            if own.lost and its.payoff >= own.payoff:
                gain += its.payoff - own.payoff
                respite += its.delay - own.delay
            elif not (self._is_sealed() and own == its):
                return False
        return (gain, respite) > (0, 0)

    def _is_sealed(self) -> bool:
        world = self._world(0)
        before = getattr(world, "before", None)
        return len(world.waiting) > 1 or (before is not None and self._seat in before.waiting[1:])

    def _play(self, move: str, number: int) -> Trial:
        world = self._world(number)
        movers = [at_random] * world.game.players
        *line, last = islice(playout(world.after(move), movers, Random(self._seed + number)), LONGEST)
        turns = [(state.turn, state.moves()) for state in line if state.turn != CHANCE]
        if last.turn is not None:
            return Trial(0, 2, tuple(turns))
        later = [seat for seat, _ in turns[len(world.waiting) - 1 :]]
        chooses_again = any(seat == self._seat and len(moves) > 1 for seat, moves in turns)
        return Trial(last.payoffs[self._seat], 2 if chooses_again else int(bool(later)), (*turns, last.payoffs))

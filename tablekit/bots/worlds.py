"""Worlds for a bot to try its moves in: whole states drawn from its seat's belief."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from random import Random

from tablekit._util.progress import listening
from tablekit.core.cardgame import TableView
from tablekit.core.protocol import Policy, State, View

SAMPLES_A_WORLD = 8
"""A belief draws its worlds from this many times as many samples, so that they are close to independent."""


def draw_worlds(view: View, n: int, seed: int, policy: Policy | None = None, first: int = 0) -> Callable[[int], State]:
    """`n` worlds from the view's belief, by number. Those after the `first` few are made as they are asked for."""
    from tablekit.knowledge.beliefs import belief  # needs NumPy, which most moves don't
    from tablekit.knowledge.information_set import MOST_HISTORIES
    from tablekit.knowledge.sampling.sampler import MOST_SAMPLES

    if not isinstance(view, TableView):
        # Its histories are found by a search from the start. With no seed in the question, that is made only once.
        with listening(lambda *_: None):
            states, chances = zip(*belief(view, policy=policy).histories(MOST_HISTORIES), strict=True)
        return Random(seed).choices(states, chances, k=n).__getitem__
    # Under a policy, finding out whether the worlds can be listed takes longer than sampling them.
    method = "sample" if policy else "auto"
    with listening(lambda *_: None):  # a small part of longer work, which has its own progress
        believed = belief(view, method, policy, seed=seed, samples=min(SAMPLES_A_WORLD * n, MOST_SAMPLES))

    @cache
    def drawn(size: int) -> list[State]:
        with listening(lambda *_: None):
            return Random(seed).sample(believed.worlds(size), size)

    def world(number: int) -> State:
        size = first or n
        while number >= size:  # each batch is twice the last, so at most half of the worlds are made in vain
            number -= size
            size *= 2
        return drawn(size)[number]

    world(0)
    return world

"""The critic that self-play learns beside its model: a small network that expects each seat's payoff from a state.

It sees all the cards, and serves only to tell a move's merit from the luck that followed. It is thrown away when
training ends, so no bot ever plays by it.

A state is a bag of tokens for each seat, and one for the table. All seats share the network's weights, and each is
judged beside its neighbours and the sum of all seats, so what is learned of one seat holds for the rest.
"""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from tablekit.bots.logit import Array, Numbering
from tablekit.core.cardgame import TableState
from tablekit.core.protocol import Game, State

TOKENS = 2048
"""Tokens beyond this many share their weights with earlier ones."""
WIDTH = 32
BATCH = 128
LEARNING_RATE = 0.004
TABLE = -1
"""In place of a seat, for a token that belongs to none."""

Token = tuple[int, str]


class Tokeniser:
    """Turns one game's states into tokens. The critic's games share the `numbering`."""

    def __init__(self, game: Game, numbering: Numbering) -> None:
        self.game = game
        self._numbering = numbering
        self._zone = lru_cache(50_000)(lambda *zone: self._numbered(self._of_zone(*zone)))
        self._value = lru_cache(50_000)(lambda *value: self._numbered(self._of_value(*value)))
        self._move = lru_cache(50_000)(lambda *move: self._numbered(self._of_move(*move)))

    def __call__(self, state: State, players: tuple[str, ...], recent: Sequence[str]) -> array[int]:
        """`players` says what kind of player each seat has, and `recent` has the last moves."""
        tokens = self._value("player", players) + self._value("turn", frozenset([state.turn]))
        for age, move in enumerate(reversed(recent)):
            tokens += self._move(age, move)
        if isinstance(state, TableState):
            for zone, cards in state.zones.items():
                tokens += self._zone(zone, cards)
            for name, value in state.board.items():
                tokens += self._value(name, value)
        else:
            tokens += self._value("view", state.view(state.turn).key)
        return tokens

    def _numbered(self, tokens: Iterable[Token]) -> array[int]:
        bags = self.game.players + 1
        return array("i", [seat % bags * TOKENS + self._numbering[token] % TOKENS for seat, token in tokens])

    def _of_zone(self, name: str, cards: tuple[str, ...]) -> Iterator[Token]:
        zone = self.game.layout.zones[name]  # type: ignore[attr-defined]
        seat = TABLE if zone.owner is None else zone.owner
        yield seat, f"{zone.kind} has {len(cards)}"
        for card in cards:
            yield seat, f"{zone.kind} has a card"
            yield seat, f"{zone.kind} holds {card}"

    def _of_move(self, age: int, move: str) -> Iterator[Token]:
        verb, *words = move.split() or [move]
        yield TABLE, f"{age} ago: {verb}"
        for place, word in enumerate(words if "/" not in words else ()):
            if word[:1] == "p" and word[1:].isdecimal():
                yield int(word[1:]), f"{age} ago: {verb} names it"
            else:
                yield TABLE, f"{age} ago: {verb} {place} {word}"

    def _of_value(self, name: str, value: Hashable) -> Iterator[Token]:
        """A value on the board doesn't say what it means, so it gets the tokens of each thing that it could be."""
        seats = self.game.seats
        if not isinstance(value, tuple | frozenset):
            yield TABLE, f"{name} is {value}"
            if type(value) is int and value in seats:
                yield value, f"{name} is this seat"
            return
        yield TABLE, f"{name} has {len(value)}"
        if all(type(part) is int and part in seats for part in value) and len(set(value)) == len(value):
            yield from ((seat, f"{name} has this seat") for seat in sorted(value))
        if isinstance(value, tuple) and all(isinstance(part, int | str | None) for part in value):
            if len(value) == len(seats):
                yield from ((seat, f"its {name} is {part}") for seat, part in enumerate(value))
            else:
                yield from ((TABLE, f"{name} {place} is {part}") for place, part in enumerate(value))
        elif isinstance(value, tuple):
            # A log of events, such as Avalon's quests: what counts is how often each simple value occurs in it.
            for entry in value:
                parts = entry if isinstance(entry, tuple) else ()
                yield from ((TABLE, f"{name} notes {p}") for p in parts[-1:] if isinstance(p, int | str))


class Critic:
    """One layer for each seat alone, and one for each seat among the others. It learns by Adam."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        shapes = [(TOKENS, WIDTH), (4 * WIDTH, WIDTH), (WIDTH,), (WIDTH,), (1,)]
        scales = [0.05, (4 * WIDTH) ** -0.5, 0, 0.05, 0]
        self._weights = [rng.normal(0, s, shape).astype(np.float32) for shape, s in zip(shapes, scales, strict=True)]
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]
        self._steps = 0

    def values(self, states: Sequence[array[int]], players: int) -> Array:
        """The expected payoffs, with a row for each state and a column for each seat."""
        batches = (states[start : start + 8 * BATCH] for start in range(0, len(states), 8 * BATCH))
        return np.concatenate([self._forward(_bags(batch, players), players)[-1] for batch in batches])

    def learn(self, states: Sequence[array[int]], targets: Array) -> None:
        """Go through the states once, moving their values towards the targets."""
        players = targets.shape[1]
        order = self._rng.permutation(len(states))
        for batch in np.array_split(order, max(1, len(order) // BATCH)):
            bags = _bags([states[number] for number in batch], players)
            self._descend(self._gradients(bags, targets[batch].astype(np.float32)))

    def _forward(self, bags: csr_array, players: int) -> tuple[Array, Array, Array, Array]:
        embedding, mixing, bias, output, mean = self._weights
        embedded = (bags @ embedding).reshape(-1, players + 1, WIDTH)
        alone = np.maximum(embedded[:, :-1] + embedded[:, -1:], 0)
        everyone = np.broadcast_to(alone.sum(axis=1, keepdims=True) / 2, alone.shape)
        among = np.concatenate([alone, everyone, np.roll(alone, 1, 1), np.roll(alone, -1, 1)], 2).reshape(-1, 4 * WIDTH)
        mixed = np.maximum(among @ mixing + bias, 0)
        return alone, among, mixed, (mixed @ output + mean).reshape(-1, players)

    def _gradients(self, bags: csr_array, targets: Array) -> list[Array]:
        """Of the mean squared error, by backpropagation. `by_x` is the slope by each entry of x."""
        players = targets.shape[1]
        _, mixing, _, output, _ = self._weights
        alone, among, mixed, values = self._forward(bags, players)
        by_value = (values - targets).ravel() / targets.size
        by_mixed = np.outer(by_value, output) * (mixed > 0)
        own, everyone, before, after = np.split((by_mixed @ mixing.T).reshape(-1, players, 4 * WIDTH), 4, axis=2)
        by_alone = own + everyone.sum(axis=1, keepdims=True) / 2 + np.roll(before, -1, 1) + np.roll(after, 1, 1)
        by_alone *= alone > 0
        by_bag = np.concatenate([by_alone, by_alone.sum(axis=1, keepdims=True)], 1).reshape(-1, WIDTH)
        return [bags.T @ by_bag, among.T @ by_mixed, by_mixed.sum(axis=0), by_value @ mixed, by_value.sum()]

    def _descend(self, gradients: Sequence[Array]) -> None:
        self._steps += 1
        rate = LEARNING_RATE * (1 - 0.99**self._steps) ** 0.5 / (1 + self._steps / 1000) ** 0.5
        for weights, mean, square, slope in zip(self._weights, self._means, self._squares, gradients, strict=True):
            # The small terms keep an unused token's averages from decaying to denormal numbers, which are slow.
            mean += 0.1 * (slope - mean + 1e-20)
            square += 0.01 * (slope * slope - square + 1e-7)
            weights -= rate * mean / np.sqrt(square)


def _bags(states: Sequence[array[int]], players: int) -> csr_array:
    """A row of token counts for each seat of each state, and one for its table."""
    bag, token = np.divmod(np.frombuffer(b"".join(states), np.intc), TOKENS)
    rows = np.repeat(np.arange(len(states)) * (players + 1), list(map(len, states))) + bag
    return csr_array((np.ones(len(rows), np.float32), (rows, token)), (len(states) * (players + 1), TOKENS))

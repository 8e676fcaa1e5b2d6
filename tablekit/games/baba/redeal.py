"""Baba's opening deal, which is dealt again until every hand is big enough once its pairs are gone."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, combinations
from math import comb, factorial, prod
from random import Random
from typing import Any

from tablekit.core.table.chance import Deal, Hands, shuffled
from tablekit.core.table.layout import Zones
from tablekit.games.baba.cards import COPIES

TRIALS = 200
ENOUGH_STAND = 0.12

Stock = tuple[int, ...]
"""How many kinds of card have 1, 2, 3 and 4 copies left. Ranks are alike, so nothing else matters for counting."""
Shape = tuple[tuple[int, ...], ...]
"""For each of those classes, the copies that a hand takes of each kind that it takes at all."""


class StandingDeal(Deal):
    """Where few shuffles stand, the deals that do are counted, and one is drawn directly."""

    def __init__(self, deck: Sequence[str], sizes: dict[str, int], min_hand: int) -> None:
        super().__init__("deck", sizes)
        self.deck = sorted(deck)
        self.min_hand = min_hand
        self._sizes = tuple(sizes.values())

    def allows(self, hand: Sequence[str]) -> bool:
        unpaired: set[str] = set()
        for card in hand:
            unpaired ^= {card}
        return len(unpaired) >= self.min_hand

    def possible(self) -> bool:
        if min(self._sizes) < self.min_hand:
            return False
        by_rank = sorted(self.deck, key=lambda card: card == "baba")
        seats = len(self._sizes)
        return all(self.allows(by_rank[seat::seats]) for seat in range(seats)) or self.shuffles(len(self.deck)) > 0

    def shuffles(self, cards: int) -> int:
        return _ways(_stock(Counter(self.deck)), self._sizes, self.min_hand)

    def next_hands(self, pool: Counter[str], dealt: int) -> Iterator[tuple[str, ...]]:
        classes = [[card for card in pool if pool[card] == copies] for copies in range(1, COPIES + 1)]
        for shape in _choices(_stock(pool), self._sizes[dealt:], self.min_hand)[0]:
            yield from _hands_of(list(zip(classes, shape, strict=True)))

    def roll(self, zones: Zones, rng: Random) -> str:
        if not self._often_stands:
            return self.write(self._draw_directly(rng))
        while not all(map(self.allows, hands := self.cut(shuffled(self.deck, rng)))):
            pass
        return self.write(hands)

    @cached_property
    def _often_stands(self) -> bool:
        rng = Random(0)
        stood = sum(all(map(self.allows, self.cut(shuffled(self.deck, rng)))) for _ in range(TRIALS))
        return stood >= ENOUGH_STAND * TRIALS

    def _draw_directly(self, rng: Random) -> Hands:
        left = Counter(self.deck)
        hands = []
        for seat in range(len(self._sizes)):
            classes: list[list[str]] = [[] for _ in range(COPIES + 1)]
            for card in shuffled(left, rng):
                classes[left[card]].append(card)
            shapes, totals = _choices(tuple(map(len, classes[1:])), self._sizes[seat:], self.min_hand)
            hand: list[str] = []
            for kinds, takes in zip(classes[1:], shapes[bisect(totals, rng.randrange(totals[-1]))], strict=True):
                for card, copies in zip(kinds, takes, strict=False):
                    hand += [card] * copies
                    left[card] -= copies
            hands.append(tuple(hand))
        return hands


def _hands_of(parts: list[tuple[list[str], tuple[int, ...]]]) -> Iterator[tuple[str, ...]]:
    """Each hand of one shape. A part is some kinds of card, and the copies taken of so many of them, falling."""
    if not any(takes for _, takes in parts):
        yield ()
        return
    (kinds, takes), *later = [part for part in parts if part[1]]
    alike = takes.count(takes[0])
    for chosen in combinations(kinds, alike):
        for rest in _hands_of([([card for card in kinds if card not in chosen], takes[alike:]), *later]):
            yield chosen * takes[0] + rest


def _stock(pool: Counter[str]) -> Stock:
    classes = Counter(pool.values())
    return tuple(classes[copies] for copies in range(1, COPIES + 1))


def _ways(stock: Stock, sizes: tuple[int, ...], min_hand: int) -> int:
    """The deals of this stock into these hands that stand, telling copies apart."""
    if not sizes:
        return 1
    totals = _choices(stock, sizes, min_hand)[1]
    return totals[-1] if totals else 0


@cache
def _choices(stock: Stock, sizes: tuple[int, ...], min_hand: int) -> tuple[list[Shape], list[int]]:
    """The shapes that the next hand can have, with a running total of the deals that begin with each."""
    shapes = []
    counts = []
    for shape, ways, left in _shapes(stock, sizes[0], (sizes[0] - min_hand) // 2):
        if rest := _ways(left, sizes[1:], min_hand):
            shapes.append(shape)
            counts.append(ways * rest)
    return shapes, list(accumulate(counts))


def _shapes(stock: Stock, size: int, pairs: int) -> Iterator[tuple[Shape, int, Stock]]:
    """Each hand of this size with at most so many pairs: its shape, its number of ways, and the stock left."""
    if not stock:
        yield (), 1, ()
        return
    *lower, kinds = stock
    room = sum(copies * n for copies, n in enumerate(lower, 1))
    for takes, ways, taken, paired, left in _takes(len(stock), kinds, size, pairs):
        if size - taken <= room:
            for shape, more, below in _shapes(tuple(lower), size - taken, pairs - paired):
                yield (*shape, takes), ways * more, tuple(map(sum, zip(left, (*below, 0), strict=True)))


@cache
def _takes(copies: int, kinds: int, size: int, pairs: int) -> list[tuple[Any, ...]]:
    """The ways to take up to `size` cards from so many kinds, each with so many copies."""
    found = []
    for takes in _falling(copies, kinds, size, pairs):
        tally = Counter(takes) + Counter({0: kinds - len(takes)})
        ways = factorial(kinds) // prod(map(factorial, tally.values())) * prod(comb(copies, n) for n in takes)
        left = tuple(tally[copies - remaining] for remaining in range(1, copies + 1))
        found.append((takes, ways, sum(takes), sum(n // 2 for n in takes), left))
    return found


def _falling(most: int, kinds: int, size: int, pairs: int) -> Iterator[tuple[int, ...]]:
    if pairs >= 0:
        yield ()
        for n in range(1, min(most, size) + 1 if kinds else 0):
            yield from ((n, *rest) for rest in _falling(n, kinds - 1, size - n, pairs - n // 2))

"""Facts and factors, evaluated in many worlds at once. Counts are arrays with a row for each kind and a column for each
world.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce

import numpy as np

from tablekit.core.errors import OutOfReach
from tablekit.core.facts import All, AtLeast, Fact, Not
from tablekit.core.table.offers import Offer
from tablekit.knowledge.sampling.factor_graph import (
    Array,
    BlindDraw,
    CountRange,
    EvenChoice,
    Factor,
    KindCounts,
    TestedFact,
)

Counts = Callable[[str], Array]
HEAVIEST = 10**15
"""Thousands of cards of this weight still add up within 64 bits."""
FACTORIALS = np.cumprod([1.0, *range(1, 100)])


def total(terms: Iterable[tuple[str, str, int]], counts: Counts, kinds: Mapping[str, int]) -> Array:
    """The sum of a count's terms in each world."""
    sums = np.zeros(1, np.int64)
    for zone, card, weight in terms:
        if abs(weight) > HEAVIEST:
            raise OutOfReach(f"a belief can count with weights up to {HEAVIEST:,}, not {weight:,}")
        if card in kinds:
            sums = sums + weight * counts(zone)[kinds[card]].astype(np.int64)
    return sums


def truths(fact: Fact, atoms: Callable[[AtLeast], Array]) -> Array:
    """A fact's truth in each world, from the truth of its atoms."""
    if isinstance(fact, AtLeast):
        return atoms(fact)
    if isinstance(fact, Not):
        return ~truths(fact.fact, atoms)
    join, empty = (np.logical_and, True) if isinstance(fact, All) else (np.logical_or, False)
    return reduce(join, (truths(part, atoms) for part in fact.inner()), np.full(1, empty))


def likelihood(factor: Factor, counts: Callable[[KindCounts], Array], kinds: Mapping[str, int], rows: Array) -> Array:
    """How likely each world makes what was seen. `rows` picks these kinds out of all the game's."""
    if isinstance(factor, CountRange):
        held = counts(factor.tally)
        fits: Array = (held >= factor.least[rows, None]) & (held <= factor.most[rows, None])
        return np.asarray(fits.all(axis=0))
    if isinstance(factor, BlindDraw):
        return np.asarray(draws(counts(factor.source), factor.cards[rows, None]).prod(axis=0))
    if not isinstance(factor, TestedFact | EvenChoice):
        picked = np.maximum(counts(factor.cards), 0)
        return np.asarray(FACTORIALS[picked].prod(axis=0) / FACTORIALS[picked.sum(axis=0)])
    zones = dict(factor.zones)

    @cache
    def atoms(atom: AtLeast) -> Array:
        return total(atom.terms, lambda zone: counts(zones[zone]), kinds) >= atom.least

    @cache
    def picks(zone: str, size: int, but: tuple[tuple[str, ...], ...]) -> Array:
        return _picks(counts(zones[zone]), size, but, kinds)

    def open_to(offer: Offer) -> Array:
        return np.ones(1, np.int64) if offer.when is None else truths(offer.when, atoms).astype(np.int64)

    if isinstance(factor, TestedFact):
        return truths(factor.fact, atoms)
    legal = sum(open_to(o) * (picks(o.zone, o.count, o.but) if o.zone else 1) for o in factor.menu.offers)
    return np.asarray(sum(map(open_to, factor.offers)) / np.maximum(legal, 1))


def draws(held: Array, taken: Array) -> Array:
    """The ways to draw `taken` copies in order from `held`."""
    ways = np.ones(np.broadcast_shapes(held.shape, taken.shape))
    for n in range(int(taken.max())):
        ways *= np.where(taken > n, np.maximum(held - n, 0), 1)
    return ways


def _picks(held: Array, size: int, but: tuple[tuple[str, ...], ...], kinds: Mapping[str, int]) -> Array:
    """How many different picks of `size` cards a zone offers."""
    if size == 1:
        ways = (held > 0).sum(axis=0)
    else:
        by_size = [np.ones(held.shape[1], np.int64), *[np.zeros(held.shape[1], np.int64)] * size]
        for copies in held[held.any(axis=1)]:
            by_size = [
                by_size[n] + sum(by_size[n - m] * (copies >= m) for m in range(1, n + 1)) for n in range(size + 1)
            ]
        ways = by_size[size]
    for pick in set(but):
        if len(pick) == size and all(card in kinds for card in pick):
            ways = ways - np.all([held[kinds[card]] >= pick.count(card) for card in pick], axis=0)
    return np.asarray(ways)

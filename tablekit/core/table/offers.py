"""What a seat may do: offers, and the same offers narrowed so that no two allow one move."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, combinations_with_replacement, filterfalse
from typing import Any, NamedTuple

from tablekit.core.errors import RulesError
from tablekit.core.facts import ALWAYS, NEVER, REMEMBERED, All, AnyOf, Fact, count
from tablekit.core.table.layout import HIDDEN, Layout

Answer = tuple[Any, ...]
"""A move as the rules get it: its verb, then seats and places as numbers, then its cards."""
Pick = tuple[str, ...]

_offers: dict[tuple[Any, ...], Offer] = {}


@dataclass(frozen=True, init=False, eq=False)
class Offer:
    """One kind of move that a seat may make: a phrase, and then any cards that it picks.

    Picking a card doesn't move it. Where several offers allow one move, the first of them says who sees it.

    Parameters
    ----------
    phrase : str
        The move's words in lower case, up to its cards.
    zone : str, optional
        The zone that the cards are picked from.
    count : int, optional
        How many are picked.
    but : iterable, optional
        Cards, or tuples of cards, that can't be picked.
    when : Fact, optional
        The move is on offer only while this is true.
    why : str, optional
        The reason that is given when `but` or `when` refuses a move.
    secret : bool, optional
        If true, the pick is seen only by the mover, by those who see into the zone and by `seen_by`. Others see `?`
        for its cards, or for the whole phrase if it has none.
    seen_by : int or iterable of int, optional
        Further seats that see a secret pick.

    Examples
    --------
    >>> tk.Offer("discard", "hand:p0", count=2, secret=True).masked()
    'discard ? ?'
    """

    phrase: str
    zone: str
    count: int
    but: tuple[Pick, ...]
    when: Fact | None
    why: str
    secret: bool
    seen_by: tuple[int, ...]

    def __new__(
        cls,
        phrase: str,
        zone: str = "",
        *,
        count: int = 1,
        but: Iterable[str | Iterable[str]] = (),
        when: Fact | None = None,
        why: str = "",
        secret: bool = False,
        seen_by: int | Iterable[int] = (),
    ) -> Offer:
        # A rule makes its offers again on every turn, so each is kept, and equal offers are one object.
        key = phrase, zone, count, but, when, why, secret, seen_by
        try:
            return _offers[key]
        except (KeyError, TypeError):
            pass
        if not phrase or phrase != tidy(phrase):
            raise RulesError(f"an offer is a lower-case phrase, such as 'bid 2', not {phrase!r}")
        if not (isinstance(zone, str) and isinstance(when, Fact | None)):
            raise RulesError('an offer takes one zone and a fact, as in Offer("play", "hand:p0", when=holds(...))')
        barred = tuple(tuple(sorted(x)) if isinstance(x, tuple | list | set) else (x,) for x in _several(but))
        values = phrase, zone, count if zone else 0, barred, when, why, secret, _several(seen_by)
        offer = object.__new__(cls)
        vars(offer).update(zip(cls.__dataclass_fields__, values, strict=True))
        if len(_offers) > REMEMBERED:
            _offers.clear()
        offer = _offers.setdefault(values, offer)
        if not isinstance(but, Iterator) and not isinstance(seen_by, Iterator):
            with suppress(TypeError):  # a list can't be a key
                _offers[key] = offer
        return offer

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Offer, **{name: getattr(self, name) for name in self.__dataclass_fields__}), ()

    def picks(self, cards: Sequence[str]) -> list[Pick]:
        """The different picks that these sorted cards allow."""
        return list(filterfalse(self.but.__contains__, dict.fromkeys(combinations(cards, self.count))))

    @cached_property
    def words(self) -> Answer:
        verb, *rest = self.phrase.split()
        return verb, *(int(word.lstrip("p")) if re.fullmatch(r"p?\d+", word) else word for word in rest)

    def move(self, pick: Pick) -> str:
        return " ".join((self.phrase, *pick))

    def masked(self) -> str:
        """The move as those who don't see the pick see it."""
        return self.phrase + f" {HIDDEN}" * self.count if self.zone else HIDDEN

    def pick_in(self, move: str) -> Pick | None:
        """The cards with which this offer spells the move, if it does."""
        pick = tuple(sorted(move.split()[len(self.words) :]))
        return pick if len(pick) == self.count and self.move(pick) == move else None

    def allows(self, pick: Pick) -> Fact:
        """The fact that this pick is on offer."""
        if pick in self.but:
            return NEVER
        return both(self.when, includes(self.zone, pick) if pick else None)

    def overlaps(self, other: Offer) -> bool:
        """Might both spell one move?"""
        short, long = sorted([f"{self.phrase} ", f"{other.phrase} "])
        return long.startswith(short) and len(self.words) + self.count == len(other.words) + other.count


class OfferCase(NamedTuple):
    """An offer where no earlier one allows the same move: `when` a fact holds, and for one `pick` or for any."""

    offer: Offer
    when: Fact | None
    pick: Pick | None = None

    def alone(self) -> Offer:
        """An offer of just these moves."""
        if self.pick is None:
            return self.offer if self.when is self.offer.when else replace(self.offer, when=self.when)
        return Offer(self.offer.move(self.pick), when=self.when)


def cases(offers: Sequence[Offer], layout: Layout) -> Iterator[OfferCase]:
    """In any world, each legal move belongs to exactly one case."""
    for number, offer in enumerate(offers):
        rivals = [other for other in offers[:number] if offer.overlaps(other)]
        if not rivals:
            yield OfferCase(offer, offer.when)
            continue
        kinds = sorted(layout.kinds(offer.zone)) if offer.zone else []
        contested = None
        picks: Iterable[Pick] = combinations_with_replacement(kinds, offer.count)
        if all((other.phrase, other.zone) == (offer.phrase, offer.zone) for other in rivals):
            # While a rival for the same cards is open, it leaves only the picks that it bars.
            guards = [other.when for other in rivals if other.when is not None]
            if len(guards) == len(rivals):
                contested = AnyOf(tuple(guards))
                yield OfferCase(offer, both(offer.when, ~contested))
            picks = sorted({p for o in rivals for p in o.but if len(p) == offer.count and set(p) <= set(kinds)})
        for pick in picks:
            theirs = [(other, other.pick_in(offer.move(pick))) for other in rivals]
            taken = [~other.allows(its) for other, its in theirs if its is not None and its not in other.but]
            if pick not in offer.but:
                yield OfferCase(offer, both(offer.allows(pick), contested, *taken), pick)


def includes(zone: str, cards: Pick) -> Fact:
    """The fact that a zone holds all these cards."""
    return both(*[count(zone, card) >= cards.count(card) for card in dict.fromkeys(cards)])


def both(*facts: Fact | None) -> Fact:
    """The fact that all of these are true, leaving out any None."""
    given = tuple([fact for fact in facts if fact is not None])
    return given[0] if len(given) == 1 else All(given) if given else ALWAYS


def tidy(move: object) -> str:
    """A move in lower case, with single spaces."""
    return " ".join(str(move).lower().split())


def _several(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str | int) else tuple(given)

"""All that one seat saw, as constraints on the cards that it didn't see. Beliefs and proofs are worked out from these.

Each card or hand that moves is a *bundle*, whose cards may be unknown. What a zone holds at any time is a signed sum of
bundles: those that came in, less those that went out. Whatever the seat saw is then a `Limit` on the cards in such a
sum, or an `ObservedFact` about several. A `Choice` also says how likely a move was. Each cites the `Clue` behind it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from tablekit.core.facts import Fact, count
from tablekit.core.table.layout import Layout
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Offer

CardSum = tuple[tuple[int, int], ...]
"""Bundles by number, each with its sign."""
BALLOTS = "sealed moves"
"""The sort of the cards that stand for choices made at the same moment."""


class Clue(NamedTuple):
    """One observation, with the step that brought it, counting from 1."""

    step: int
    sentence: str

    def __str__(self) -> str:
        return f"Step {self.step}: {self.sentence}"


@dataclass(frozen=True)
class Bundle:
    """Cards that left `source` together, at random if `blind`. If the seat saw them, `clue` says when.

    With `kits`, the bundle is instead the kit that goes with the one card in `source`.
    """

    sort: str
    size: int
    source: CardSum | None = None
    blind: bool = False
    cards: tuple[str, ...] | None = None
    clue: int | None = None
    kits: Mapping[str, Sequence[str]] | None = None
    odds: Mapping[str, Fraction] | None = None
    """For a weighted die, the chance of each face."""


class Limit(NamedTuple):
    """The least and the most copies of some kinds of card in a sum."""

    cards: CardSum
    least: Mapping[str, int]
    most: Mapping[str, int]
    clue: int | None


class ObservedFact(NamedTuple):
    """A fact that was true of the zones as they then stood."""

    fact: Fact
    zones: Mapping[str, CardSum]
    clue: int | None
    otherwise: str = ""
    """What would have been said if it had been false."""


class Choice(NamedTuple):
    """A seat took up one of `offers` and picked these cards. That is likelier the fewer moves it had.

    No two offers of `menu` allow the same move: those of the rules that might are split into narrower ones.
    """

    menu: Menu
    offers: tuple[Offer, ...]
    zones: Mapping[str, CardSum]
    picked: CardSum
    step: int
    """Its place in the constraints' `templates`, and that of the zones before it in `history`."""
    ordered: bool = False
    """A test holds the picked cards in alphabetical order. Otherwise every order of them is in the constraints."""


class MoveTemplate(NamedTuple):
    """A step as seen, and how to write it in full from the cards of its unseen bundles."""

    move: str
    bundles: tuple[int, ...] = ()
    write: Callable[[list[tuple[str, ...]]], str] | None = None


class PrivateObservation(NamedTuple):
    """Some seats learnt, in this step, whether a fact was true, or else an attribute of the cards in `zones`."""

    seats: Collection[int | None]
    step: int
    zones: Mapping[str, CardSum]
    fact: Fact | None = None
    attribute: str = ""


@dataclass
class Constraints:
    """What one seat's view says about the cards. An `Observer` writes them as it follows the game."""

    layout: Layout
    """The game's, with the cards of any ballots added."""
    bundles: list[Bundle] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    tests: list[ObservedFact] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    audiences: dict[int, Collection[int | None]] = field(default_factory=dict)
    """For some clues, who is sure to have them too."""
    templates: list[MoveTemplate] = field(default_factory=list)
    sights: list[tuple[Collection[int | None], CardSum]] = field(default_factory=list)
    """Who saw which cards. All know this much, even of cards that they didn't see themselves."""
    sights_by_step: list[int] = field(default_factory=list)
    """How many `sights` there were at the start and after each step."""
    zones: dict[str, CardSum] = field(default_factory=dict)
    """What each zone holds now. A row lists its bundles in order."""

    history: list[dict[str, CardSum]] = field(default_factory=list)
    """`zones` at the start and after each step."""
    private_observations: list[PrivateObservation] = field(default_factory=list)
    """Who learnt what in private, short of whole cards. All know this much."""
    whole: bool = True
    """If not, the rules acted on knowledge that the cards don't settle. The constraints are true, but not all."""

    def supply(self, sort: str, cards: tuple[str, ...]) -> CardSum:
        """Cards from no zone, to take one from: the faces of a die, or the moves of a ballot."""
        if sort == BALLOTS:
            self.layout = copy(self.layout)
            self.layout.copies = self.layout.copies + Counter(cards)
            self.layout.sort_of = self.layout.sort_of | dict.fromkeys(cards, sort)
        return self.add(Bundle(sort, len(cards), cards=cards))

    def copy(self) -> Constraints:
        """Equal constraints that can grow apart from these."""
        return Constraints(**{name: part if name == "layout" else copy(part) for name, part in vars(self).items()})

    def add(self, bundle: Bundle) -> CardSum:
        """Number a new bundle, and give the sum of just that one."""
        self.bundles.append(bundle)
        return ((len(self.bundles) - 1, 1),)

    def now(self, zone: str) -> CardSum:
        """What a zone, or a place in a row, holds now."""
        if zone in self.zones:
            return self.zones[zone]
        row = self.layout.zone(zone).name
        place = int(zone.partition("#")[2])
        return self.zones[row][place - 1 : place]

    def snapshot(self, zones: Sequence[str]) -> dict[str, CardSum]:
        return {zone: self.now(zone) for zone in zones}

    def places(self, zone: str, cards: CardSum) -> list[CardSum]:
        """A zone's cards as one sum, or a row's as one for each place."""
        return [(bundle,) for bundle in cards] if zone in self.layout.rows else [cards]

    def sort(self, zone: str, cards: CardSum) -> str:
        """A test may name cards that are in no zone, such as an unseen pick."""
        return self.bundles[cards[0][0]].sort if cards else self.layout.zone(zone).sort

    def tell_apart(self, number: int, since: tuple[int, int, int]) -> None:
        """The rules get a pick's cards in alphabetical order, which matters once they treat them differently.

        `since` is how many bundles, limits and tests there were before any of the cards of this choice moved.
        """
        choice = self.choices[number]
        bundles, limits, tests = since
        sums = [bundle.source or () for bundle in self.bundles[bundles:]] + [
            limit.cards for limit in self.limits[limits:]
        ]
        sums += [cards for test in self.tests[tests:] for cards in test.zones.values()]
        for zone, cards in self.zones.items():
            sums += self.places(zone, cards)
        shares = ({sum(sign for its, sign in cards if its == bundle) for bundle, _ in choice.picked} for cards in sums)
        if not choice.ordered and any(len(share) > 1 for share in shares):
            self.choices[number] = choice._replace(ordered=True)
            ranks = {card: rank for rank, card in enumerate(sorted(self.layout.copies))}
            for low, high in pairwise(choice.picked):
                self.tests.append(
                    ObservedFact(count("low", ranks) <= count("high", ranks), {"low": (low,), "high": (high,)}, None)
                )

    def size(self, cards: CardSum) -> int:
        return sum(self.bundles[bundle].size * sign for bundle, sign in cards)


def less(cards: CardSum, taken: CardSum) -> CardSum:
    """One sum less another."""
    return cards + tuple([(bundle, -sign) for bundle, sign in taken])

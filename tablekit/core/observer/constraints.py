"""A view as a flow of cards between zones, with all that the seat saw as constraints on it.

Each card or hand that moves is a pack. What a zone holds at any time is a signed sum of packs.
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

Sum = tuple[tuple[int, int], ...]
"""Packs by number, each with its sign."""
BALLOTS = "sealed moves"
"""The sort of the cards that stand for choices made at the same moment."""


class Clue(NamedTuple):
    """One observation, with the step that brought it, counting from 1."""

    step: int
    sentence: str

    def __str__(self) -> str:
        return f"Step {self.step}: {self.sentence}"


@dataclass(frozen=True)
class Pack:
    """Cards that left `source` together, at random if `blind`. If the seat saw them, `clue` says when.

    With `kits`, the pack is instead the kit that goes with the one card in `source`.
    """

    sort: str
    size: int
    source: Sum | None = None
    blind: bool = False
    cards: tuple[str, ...] | None = None
    clue: int | None = None
    kits: Mapping[str, Sequence[str]] | None = None
    odds: Mapping[str, Fraction] | None = None
    """For a weighted die, the chance of each face."""


class Limit(NamedTuple):
    """The least and the most copies of some kinds of card in a sum."""

    cards: Sum
    least: Mapping[str, int]
    most: Mapping[str, int]
    clue: int | None


class Test(NamedTuple):
    """A fact that was true of the zones as they then stood."""

    fact: Fact
    zones: Mapping[str, Sum]
    clue: int | None


class Choice(NamedTuple):
    """A seat took up one of `offers` and picked these cards. That is likelier the fewer moves it had.

    No two offers of `menu` allow the same move: those of the rules that might are split into narrower ones.
    """

    menu: Menu
    offers: tuple[Offer, ...]
    zones: Mapping[str, Sum]
    picked: Sum
    step: int
    """Its place in the flow's `slots`, and that of the zones before it in `history`."""
    ordered: bool = False
    """A test holds the picked cards in alphabetical order. Otherwise every order of them is in the flow."""


class Slot(NamedTuple):
    """A step as seen, and how to write it in full from the cards of its unseen packs."""

    move: str
    packs: tuple[int, ...] = ()
    write: Callable[[list[tuple[str, ...]]], str] | None = None


class Glimpse(NamedTuple):
    """Some seats learnt, in this step, whether a fact was true, or else an attribute of the cards in `zones`."""

    seats: Collection[int | None]
    step: int
    zones: Mapping[str, Sum]
    fact: Fact | None = None
    attribute: str = ""


@dataclass
class Flow:
    layout: Layout
    """The game's, with the cards of any ballots added."""
    packs: list[Pack] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    audiences: dict[int, Collection[int | None]] = field(default_factory=dict)
    """For some clues, who is sure to have them too."""
    slots: list[Slot] = field(default_factory=list)
    sights: list[tuple[Collection[int | None], Sum]] = field(default_factory=list)
    """Who saw which cards. All know this much, even of cards that they didn't see themselves."""
    zones: dict[str, Sum] = field(default_factory=dict)
    """What each zone holds now. A row lists its packs in order."""

    history: list[dict[str, Sum]] = field(default_factory=list)
    """`zones` at the start and after each step."""
    glimpses: list[Glimpse] = field(default_factory=list)
    """Who learnt what in private, short of whole cards. All know this much."""
    whole: bool = True
    """If not, the rules acted on knowledge that the cards don't settle. The constraints are true, but not all."""

    def supply(self, sort: str, cards: tuple[str, ...]) -> Sum:
        """Cards from no zone, to take one from: the faces of a die, or the moves of a ballot."""
        if sort == BALLOTS:
            self.layout = layout = copy(self.layout)
            layout.copies, layout.sort_of = layout.copies + Counter(cards), layout.sort_of | dict.fromkeys(cards, sort)
        return self.add(Pack(sort, len(cards), cards=cards))

    def copy(self) -> Flow:
        """An equal flow that can grow apart from this one."""
        return Flow(**{name: part if name == "layout" else copy(part) for name, part in vars(self).items()})

    def add(self, pack: Pack) -> Sum:
        self.packs.append(pack)
        return ((len(self.packs) - 1, 1),)

    def now(self, zone: str) -> Sum:
        """What a zone, or a place in a row, holds now."""
        if zone in self.zones:
            return self.zones[zone]
        row, place = self.layout.zone(zone).name, int(zone.partition("#")[2])
        return self.zones[row][place - 1 : place]

    def snapshot(self, zones: Sequence[str]) -> dict[str, Sum]:
        return {zone: self.now(zone) for zone in zones}

    def lots(self, zone: str, cards: Sum) -> list[Sum]:
        """A zone's cards as one sum, or a row's as one for each place."""
        return [(pack,) for pack in cards] if zone in self.layout.rows else [cards]

    def sort(self, zone: str, cards: Sum) -> str:
        """A test may name cards that are in no zone, such as an unseen pick."""
        return self.packs[cards[0][0]].sort if cards else self.layout.zone(zone).sort

    def tell_apart(self, number: int, since: tuple[int, int, int]) -> None:
        """The rules get a pick's cards in alphabetical order, which matters once they treat them differently.

        `since` is how many packs, limits and tests there were before any of the cards of this choice moved.
        """
        choice, (packs, limits, tests) = self.choices[number], since
        sums = [pack.source or () for pack in self.packs[packs:]] + [limit.cards for limit in self.limits[limits:]]
        sums += [cards for test in self.tests[tests:] for cards in test.zones.values()]
        for zone, cards in self.zones.items():
            sums += self.lots(zone, cards)
        shares = ({sum(sign for its, sign in cards if its == pack) for pack, _ in choice.picked} for cards in sums)
        if not choice.ordered and any(len(share) > 1 for share in shares):
            self.choices[number] = choice._replace(ordered=True)
            ranks = {card: rank for rank, card in enumerate(sorted(self.layout.copies))}
            for low, high in pairwise(choice.picked):
                self.tests.append(
                    Test(count("low", ranks) <= count("high", ranks), {"low": (low,), "high": (high,)}, None)
                )

    def size(self, cards: Sum) -> int:
        return sum(self.packs[pack].size * sign for pack, sign in cards)


def less(cards: Sum, taken: Sum) -> Sum:
    return cards + tuple([(pack, -sign) for pack, sign in taken])

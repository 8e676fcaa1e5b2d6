"""What lies on a card table: its zones, who sees into each, and the cards that they can hold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any, Literal

from tablekit.core.errors import RulesError, unknown

HIDDEN = "?"
MOST_DICE = 100
Zones = dict[str, tuple[str, ...]]
"""Each zone's cards: in order for a row, else sorted."""
Outcomes = Iterable[str | int] | Mapping[Any, float | Fraction]
"""What chance may pick: a list, in which a repeat is that much likelier, or a weight for each outcome."""


@dataclass(frozen=True)
class Card:
    """How a card is shown, and what the rules may read from it.

    Parameters
    ----------
    name : str
        Its printed name.
    note : str, optional
        A figure for its corner.
    text : str, optional
        What it does, in a sentence or two.
    aliases : tuple of str, optional
        Other names that players type for it.
    colour : str, optional
        The colour of its picture, as in CSS. Without one, the table picks a colour.
    attributes : mapping, optional
        Values for the rules, such as a suit and a rank. Each is a number or one lower-case word.
    icon : str, optional
        Its picture, by its name in Font Awesome Free. Without one, the card shows its initials.
    proper : bool, optional
        Whether its name is a person's, and so takes no article.

    Examples
    --------
    >>> tk.Card("King", note="13", icon="crown", colour="red").name
    'King'
    """

    name: str
    note: str = ""
    text: str = ""
    aliases: tuple[str, ...] = ()
    colour: str = ""
    attributes: Mapping[str, str | int] = field(default_factory=dict, hash=False)
    icon: str = ""
    proper: bool = False


@dataclass(frozen=True)
class Zone:
    """A place for cards or dice.

    Parameters
    ----------
    name : str
        A name with a `*`, such as ``"hand:*"``, makes a zone for each seat: "hand:p0", "hand:p1" and so on.
    cards : sequence of str, optional
        What lies there at the start. A card is one lower-case word.
    seen_by : {"nobody", "owner", "others", "all"}, optional
        Who sees into it.
    row : bool, optional
        Whether its cards keep their order.
    sort : str, optional
        Cards move only between zones of one sort, such as roles. Dice have the sort "dice" unless it names another.
    label : str, optional
        Its name on screen.
    dice : sequence or mapping, optional
        For `Table.roll`: the faces of one die, or a weight for each face.

    Examples
    --------
    >>> tk.Zone("hand:p1", seen_by="owner").title
    "p1's hand"
    """

    name: str
    cards: Sequence[str] = ()
    seen_by: Literal["nobody", "owner", "others", "all"] = "nobody"
    row: bool = False
    sort: str = "cards"
    label: str = ""
    dice: Outcomes = ()

    @property
    def kind(self) -> str:
        return self.name.partition(":")[0]

    @cached_property
    def owner(self) -> int | None:
        found = re.search(r":p(\d+)$", self.name)
        return int(found[1]) if found else None

    @property
    def title(self) -> str:
        label = self.label or (self.name.replace(":", " ") if self.owner is None else self.kind)
        return f"the {label}" if self.owner is None else f"p{self.owner}'s {label}"


class Layout:
    """A game's zones, one for each seat where it asks for that."""

    def __init__(self, zones: Iterable[Zone], players: int) -> None:
        self.zones = {
            name: replace(zone, name=name, sort="dice" if zone.dice and zone.sort == "cards" else zone.sort)
            for zone in zones
            for name in (zone.name.replace("*", f"p{seat}") for seat in range(players))
        }
        self.rows = frozenset(name for name, zone in self.zones.items() if zone.row)
        self.viewers = {name: _viewers(zone, players) for name, zone in self.zones.items()}
        """Who sees into each zone; None among them is a spectator."""
        self.newcomers = {a: {b: self.viewers[b] - self.viewers[a] for b in self.zones} for a in self.zones}
        """For a card that goes from one zone to another, who sees it there and didn't before."""
        self.everyone: frozenset[int | None] = frozenset([*range(players), None])
        self.copies = Counter(card for zone in self.zones.values() for card in zone.cards)
        self.sort_of = {card: zone.sort for zone in self.zones.values() for card in zone.cards}
        self.dice = {zone.sort: _faces(zone) for zone in self.zones.values() if zone.dice}
        """For each sort of dice, the chance of each face. They come and go, so `copies` has only a bound."""
        for sort, faces in self.dice.items():
            same = all(_faces(z) == faces for z in self.zones.values() if z.dice and z.sort == sort)
            if not same or not self.copies.keys().isdisjoint(faces) or sort in self.sort_of.values():
                raise RulesError("each kind of dice needs a sort of its own, and faces that name no other card or face")
            self.copies.update(dict.fromkeys(faces, MOST_DICE))
            self.sort_of.update(dict.fromkeys(faces, sort))
        self.start: Zones = {name: tuple(z.cards if z.row else sorted(z.cards)) for name, z in self.zones.items()}
        self.menus: dict[object, Any] = {}
        """Those that the rules' functions of offers gave."""
        self.sound: set[object] = set()
        """Facts that the rules asked, whose zones and cards all exist."""
        for card in self.copies:
            if not isinstance(card, str) or not re.fullmatch(r"[^\s?/]+", card) or card != card.lower():
                raise RulesError(f"a card is written as one lower-case word, such as 'ace', not {card!r}")

    def zone(self, name: str) -> Zone:
        """The zone of that name, or of that place in a row, as in `embalming#2`."""
        row, mark, place = str(name).partition("#")
        if row not in self.zones:
            raise ValueError(unknown("zone", name, self.zones))
        if mark and not (row in self.rows and place.isdecimal() and int(place) > 0):
            raise ValueError(f"there is no place {name!r}: only rows have places, and they count from 1")
        return self.zones[row]

    def kinds(self, zone: str) -> tuple[str, ...]:
        """The different cards that a zone could ever hold."""
        sort = self.zone(zone).sort
        return tuple([card for card, its in self.sort_of.items() if its == sort])

    def private(self, seat: int | None) -> list[str]:
        """The zones that this seat alone sees into."""
        return [zone for zone, viewers in self.viewers.items() if viewers == {seat}]

    def read(self, zones: Mapping[str, tuple[str, ...]], name: str) -> tuple[str, ...]:
        if name in zones:
            return zones[name]
        row = self.zone(name).name
        place = int(name.partition("#")[2])
        return zones[row][place - 1 : place]


def probabilities(outcomes: Outcomes) -> dict[Any, Fraction]:
    """The probability of each outcome that can come up. Weights needn't sum to 1."""
    weights = outcomes if isinstance(outcomes, Mapping) else Counter(outcomes)
    for outcome, weight in weights.items():
        if not (isinstance(weight, Real) and 0 <= float(weight) < inf):
            raise RulesError(f"a weight is a number, 0 or more, and that of {outcome!r} is {weight!r}")
    if weights and not any(weights.values()):
        raise RulesError("every weight is 0, so nothing can come up")
    exact = {outcome: _fraction(weight) for outcome, weight in weights.items() if weight}
    total = sum(exact.values())
    return {outcome: weight / total for outcome, weight in exact.items()}


def _fraction(weight: float | Fraction) -> Fraction:
    """A float such as 0.1 or 1 / 3 stands for the simple fraction beside it."""
    if isinstance(weight, int | Fraction):
        return Fraction(weight)
    exact = Fraction(float(weight))
    return exact.limit_denominator(10**12 * (1 + int(1 / exact)))


def _faces(zone: Zone) -> dict[str, Fraction]:
    return {str(face): chance for face, chance in probabilities(zone.dice).items()}


def _viewers(zone: Zone, players: int) -> frozenset[int | None]:
    everyone = frozenset([*range(players), None])
    owner = frozenset([zone.owner]) - {None}
    choices = {"nobody": frozenset[int | None](), "owner": owner, "others": everyone - owner - {None}, "all": everyone}
    if zone.seen_by not in choices:
        raise RulesError(f"zone {zone.name}: {unknown('audience', zone.seen_by, choices)}")
    return choices[zone.seen_by]


def joined(cards: Sequence[str], more: Iterable[str]) -> tuple[str, ...]:
    """Sorted cards with a few more sorted in."""
    return tuple(sorted((*cards, *more)))


def without(cards: Sequence[str], taken: Iterable[str]) -> tuple[str, ...]:
    """The cards less one copy of each that is taken. A ValueError if one is missing."""
    left = list(cards)
    for card in taken:
        left.remove(card)
    return tuple(left)

"""Where the cards are, as one seat can simply remember it, and the constraints that are written as they move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple, NoReturn

from tablekit.core.errors import IllegalMove, Peek
from tablekit.core.facts import All, AnyOf, AtLeast, Fact, count
from tablekit.core.narration import event_sentence, names
from tablekit.core.observer.constraints import Bundle, CardSum, Clue, Constraints, Limit, ObservedFact, less
from tablekit.core.observer.notes import Notes
from tablekit.core.table.events import Audience, Event
from tablekit.core.table.layout import HIDDEN, Zones, without
from tablekit.core.table.rulebook import Rulebook


class Unseen:
    """A card or an answer that the seat didn't see. Rules may pass it on, but not look at it."""

    def __init__(self, bundle: CardSum = (), among: int | None = None, forgotten: bool = False) -> None:
        self.bundle = bundle
        self.among = among
        """The number of the choice, if it picked other cards with this one."""
        self.forgotten = forgotten
        """The seat saw the card and didn't note it. That will do only while the card stays where it is."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Peek("the rules look at a hidden card or choice; test it with ask, find or reveal instead")

    __eq__ = __ne__ = __lt__ = __gt__ = __hash__ = __bool__ = __str__ = __iter__ = __getitem__ = _refuse


class Transfer(NamedTuple):
    """Cards that the rules moved from one zone to another, with `?` for those that the seat didn't know."""

    source: str
    to: str
    cards: tuple[str, ...]


class Memory:
    """One seat's picture of the table. Each zone is kept twice: as cards in `zones`, and as bundles in `observed`."""

    def __init__(self, game: Rulebook, seat: int | None, zones: Zones) -> None:
        self.game = game
        self.layout = game.layout
        self.seat = seat
        self.zones = zones
        """The cards that the seat sees or remembers, and `?` for the rest."""
        self.observed = Constraints(game.layout)
        self.notes = Notes(game.layout, ())
        """What the seat wrote down in this step."""
        self.transfers: tuple[Transfer, ...] = ()
        """What `move` and `shift` have moved in this step."""
        self.picked: dict[tuple[str, str], CardSum] = {}
        """By zone and card, the bundles of cards that were chosen in sight and have not moved yet."""
        self.sighted: Zones = {}
        """The cards that the seat saw picked from zones that it doesn't see into, while they must still be there."""
        for name, zone in game.layout.zones.items():
            groups = [(card,) for card in zone.cards] if zone.row else [tuple(zone.cards)]
            bundles = [self.observed.add(Bundle(zone.sort, len(cards), cards=cards)) for cards in groups if cards]
            self.observed.zones[name] = sum(bundles, ())

    def copy(self, zones: Zones) -> Memory:
        """An equal memory that can go on apart from this one, with these zones."""
        twin = copy(self)
        twin.zones = zones
        twin.observed = self.observed.copy()
        twin.notes = self.notes.copy()
        twin.picked = self.picked.copy()
        twin.sighted = self.sighted.copy()
        return twin

    # What the seat can tell without reasoning

    def evident(self, fact: Fact) -> bool | None:
        """The fact's truth, if the cards that the seat remembers settle it."""
        return fact.settled(lambda zone: self.layout.read(self.zones, zone), HIDDEN)

    def picks(self, zone: str, size: int) -> Iterator[tuple[str, ...]]:
        """The picks that the zone may hold, for all that the seat remembers."""
        held = self.zones[zone]
        for pick in combinations_with_replacement(sorted(self.layout.kinds(zone)), size):
            if sum(max(0, pick.count(card) - held.count(card)) for card in set(pick)) <= held.count(HIDDEN):
                yield pick

    def learn(self, fact: Fact) -> None:
        """A true fact that names every card of a zone is as good as a look at it."""
        if isinstance(fact, AtLeast) and len(fact.zones) == 1:
            (zone,) = fact.zones
            cards = sorted(card for _, card, _ in fact.terms)
            single = all(weight == 1 == self.layout.copies[card] for _, card, weight in fact.terms)
            unordered = zone in self.zones and zone not in self.layout.rows
            if single and unordered and len(set(cards)) == len(cards) == fact.least == len(self.zones[zone]):
                self.zones[zone] = tuple(cards)

    # Writing constraints

    def clue(self, sentence: str, audience: Audience = ()) -> int:
        """The number of a new clue, which this audience is sure to have too."""
        self.observed.audiences[len(self.observed.clues)] = audience
        self.observed.clues.append(Clue(len(self.observed.templates), sentence))
        return len(self.observed.clues) - 1

    def clue_of(self, event: Event, audience: Audience = ()) -> int:
        return self.clue(event_sentence(self.game, event), audience)

    def limit(self, bundles: CardSum, cards: Sequence[str], clue: int) -> None:
        """These bundles were seen to be these cards, of which some may be `?`."""
        seen = Counter(card for card in cards if card != HIDDEN)
        if seen:
            sort = self.layout.sort_of[next(iter(seen))]
            most = {kind: seen[kind] + cards.count(HIDDEN) for kind, its in self.layout.sort_of.items() if its == sort}
            self.observed.limits.append(Limit(bundles, seen, most, clue))

    def seen_bundle(self, source: str, cards: tuple[str, ...], clue: int) -> CardSum:
        """A new bundle of cards that were seen to come out of a zone."""
        sort = self.layout.zones[source].sort
        return self.observed.add(Bundle(sort, len(cards), self.observed.zones[source], cards=cards, clue=clue))

    def pick(self, zone: str, cards: tuple[str, ...], held: CardSum, clue: int) -> None:
        """These cards were chosen in sight from a zone, which held those bundles."""
        for card in cards:
            bundle = self.observed.add(Bundle(self.layout.zones[zone].sort, 1, held, cards=(card,), clue=clue))
            self.picked[zone, card] = self.picked.get((zone, card), ()) + bundle
            held = less(held, bundle)
        if cards and self.seat not in self.layout.viewers[zone]:
            self.sighted[zone] = tuple(sorted((Counter(self.sighted.get(zone, ())) | Counter(cards)).elements()))

    # Moving cards

    def lift(self, zone: str, cards: Sequence[str], bundle: CardSum) -> None:
        """Take cards out of a zone that has no order."""
        self.observed.sights.append((self.layout.viewers[zone], bundle))
        if zone in self.layout.rows:
            raise Peek(f"{zone} keeps its order, so move its cards one by one")
        held = self.zones[zone]
        for card in cards:
            if card == HIDDEN and held:
                held = held[1:] if len(set(held)) == 1 else (HIDDEN,) * (len(held) - 1)
            elif card in held or HIDDEN in held:
                held = without(held, [card if card in held else HIDDEN])
            else:
                raise self._not_held(zone, cards)
        self.zones[zone] = held
        self.observed.zones[zone] = less(self.observed.zones[zone], bundle)
        self._lose_sight(zone, cards)

    def lift_place(self, row: str, at: int) -> tuple[str, CardSum]:
        """Take the card at a place out of a row, counting from 0."""
        if row not in self.layout.rows:
            raise Peek(f"{row} is no row, so its cards have no places: move one by its name")
        cards = self.zones[row]
        bundles = self.observed.zones[row]
        self.zones[row] = cards[:at] + cards[at + 1 :]
        self.observed.zones[row] = bundles[:at] + bundles[at + 1 :]
        self._lose_sight(row, [cards[at]])
        return cards[at], bundles[at : at + 1]

    def lift_first(self, row: str, card: str, taken: CardSum) -> None:
        """A row loses its first copy of a card, from a place that the seat may not know, and the rest move up."""
        observed = self.observed
        cards = self.zones[row]
        bundles = observed.zones[row]
        observed.sights.append((self.layout.viewers[row], taken))
        places = [at for at, held in enumerate(cards) if HIDDEN in (held, card) or held == card]
        if not places:
            raise self._not_held(row, [card])
        first = places[0]
        last = cards.index(card) if card != HIDDEN and card in cards else places[-1]
        ranks = {kind: rank for rank, kind in enumerate(self.layout.kinds(row), 1)}
        zones = {str(at): bundles[at : at + 1] for at in range(first, last + 1)} | {"taken": taken}
        left = less(bundles[first : last + 1], taken)
        fresh: CardSum = ()

        def same(one: object, other: object) -> Fact:
            return count(str(one), ranks) == count(str(other), ranks)

        for at in range(first, last):
            new = observed.add(Bundle(self.layout.zones[row].sort, 1, less(left, fresh)))
            gone = AnyOf(tuple(same(before, "taken") for before in range(first, at + 1)))
            fits = All((gone, same("new", at + 1))) | All((~gone, same("new", at)))
            observed.tests.append(ObservedFact(fits, zones | {"new": new}, None))
            observed.sights.append((self.layout.viewers[row], new))
            fresh += new
        observed.limits.append(Limit(less(left, fresh), {}, dict.fromkeys(ranks, 0), None))
        between = [one if one == other else HIDDEN for one, other in pairwise(cards[first : last + 1])]
        self.zones[row] = (*cards[:first], *between, *cards[last + 1 :])
        observed.zones[row] = bundles[:first] + fresh + bundles[last + 1 :]
        self._lose_sight(row, [card])

    def lift_all(self, zone: str) -> tuple[tuple[str, ...], CardSum]:
        """Empty a zone."""
        taken = self.zones[zone], self.observed.zones[zone]
        self.zones[zone] = self.observed.zones[zone] = ()
        self.sighted.pop(zone, None)
        return taken

    def lay(self, zone: str, cards: tuple[str, ...], bundle: CardSum, place: int | None = None) -> None:
        """Put cards into a zone: in a row, at the end or at a place counting from 1."""
        held = self.zones[zone]
        bundles = self.observed.zones[zone]
        self.observed.sights.append((self.layout.viewers[zone], bundle))
        if zone in self.layout.rows:
            at = len(held) if place is None else place - 1
            self.zones[zone] = held[:at] + cards + held[at:]
            self.observed.zones[zone] = bundles[:at] + bundle + bundles[at:]
        else:
            self.zones[zone] = tuple(sorted(held + cards))
            self.observed.zones[zone] = bundles + bundle

    def _lose_sight(self, zone: str, gone: Sequence[str]) -> None:
        sighted = self.sighted.pop(zone, ())
        if sighted and HIDDEN not in gone and (left := Counter(sighted) - Counter(gone)):
            self.sighted[zone] = tuple(left.elements())

    def _not_held(self, zone: str, cards: Sequence[str]) -> IllegalMove:
        return IllegalMove(f"{self.layout.zones[zone].title} doesn't hold {names(self.game, cards)}", kind="held")

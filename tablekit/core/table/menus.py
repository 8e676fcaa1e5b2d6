"""A seat's choice: what is on offer, when, and who sees what was picked."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from itertools import combinations_with_replacement, pairwise
from math import comb
from operator import or_
from types import FunctionType
from typing import NoReturn

from tablekit.core.errors import Cause, IllegalMove, RulesError, nearest, unknown
from tablekit.core.facts import ALWAYS, REMEMBERED, Fact
from tablekit.core.protocol import Game
from tablekit.core.table.layout import HIDDEN, Layout, Zones
from tablekit.core.table.mistakes import check_facts, misuse, names_exist
from tablekit.core.table.offers import Answer, Offer, OfferCase, Pick, cases
from tablekit.core.table.rulebook import Rulebook


class Menu:
    """The question that a rule puts to a seat, as `Table.choose` makes it.

    Where speed matters, a rule may make a menu once and yield it at every turn. Such a menu is not checked
    against the game, and its offers may not speak of knowledge.

    Parameters
    ----------
    seat : int
        Who chooses.
    *offers : Offer or str
    any_order, meanwhile : optional
        As for `Table.choose`.

    Examples
    --------
    >>> Menu(0, "check", "bet").waiting
    (0,)
    """

    zones: tuple[str, ...] = ()
    """As for a chance step. A choice moves no card by itself."""

    def __init__(self, seat: int, *offers: Offer | str, any_order: bool = False, meanwhile: Sequence[int] = ()) -> None:
        self.turn = seat
        self.offers = tuple(offer if isinstance(offer, Offer) else Offer(offer) for offer in offers)
        self.any_order = any_order
        self.waiting: tuple[int, ...] = seat, *meanwhile
        """This seat, and those that are still to choose at the same moment."""
        guards = [offer.when for offer in self.offers if offer.when is not None]
        self.knowing = tuple(fact for fact in guards if not fact.about_cards)
        """The guards that speak of knowledge. The table puts plain ones in their place before the seat is asked."""
        self.reads = tuple(sorted({o.zone for o in self.offers if o.zone}.union(*(fact.zones for fact in guards))))
        self.parsed: dict[str, Answer] = {}
        self.sound_in: Rulebook | None = None
        """The last game in which `check` found no mistake."""
        self._known = [(offer, dict[Pick, str](), (offer.zone, offer.count, offer.but)) for offer in self.offers]
        """Each offer, the moves that it has been found to spell, and what its picks depend on."""
        only_zone = self.reads[0] if len(self.reads) == 1 and "#" not in self.reads[0] else ""
        copies_matter = bool(guards) or any(offer.count > 1 for offer in self.offers)
        self._cards_in = only_zone
        """The one zone that the legal moves depend on, if there is just one."""
        self._kinds_in = "" if copies_matter else only_zone
        """The same, if it makes no difference how many copies of a card it holds."""
        phrases = sorted(f"{offer.phrase} " for offer in self.offers)
        self._overlapping = any(long.startswith(short) for short, long in pairwise(phrases))
        self._legal: dict[object, tuple[str, ...]] = {}
        self._readings: dict[str, list[tuple[Offer, Pick]]] = {}
        self._narrowed: tuple[Layout, list[OfferCase], Menu] | None = None

    def __repr__(self) -> str:
        return f"t.choose({self.turn}, ...)"

    def __iter__(self) -> NoReturn:
        raise RulesError(f"a step gives its answer when it is yielded: write 'yield {self!r}'")

    def check(self, game: Rulebook) -> None:
        """Refuse seats and zones that the game lacks, and warn of cards that it lacks."""
        if not all(seat in game.seats for seat in [*self.waiting, *(s for o in self.offers for s in o.seen_by)]):
            raise misuse(
                "choose", f"the mover, meanwhile and seen_by are seats as numbers from 0 to {game.players - 1}"
            )
        check_facts(game, "choose", self.knowing)
        for offer in self.offers:
            if offer.zone and offer.zone not in game.layout.zones:
                raise RulesError(unknown("zone", offer.zone, game.layout.zones))
            barred = [(offer.zone, card) for pick in offer.but for card in pick if offer.zone]
            if not names_exist(
                game, f"the offer {offer.phrase!r}", [] if offer.when is None else [offer.when], barred, 4
            ):
                return
        self.sound_in = game

    def cases(self, layout: Layout) -> list[OfferCase]:
        """The offers, narrowed so that each move counts once."""
        return self._narrow(layout)[1]

    def distinct(self, layout: Layout) -> Menu:
        """A menu of the same moves, in which no two offers allow the same one. Most menus are their own."""
        return self._narrow(layout)[2]

    def _narrow(self, layout: Layout) -> tuple[Layout, list[OfferCase], Menu]:
        narrowed = self._narrowed
        if narrowed is None or narrowed[0] is not layout:
            found = (
                list(cases(self.offers, layout)) if self._overlapping else [OfferCase(o, o.when) for o in self.offers]
            )
            alone = tuple(case.alone() for case in found)
            narrowed = self._narrowed = layout, found, self if alone == self.offers else Menu(self.turn, *alone)
        return narrowed

    def possible_moves(self, layout: Layout) -> dict[str, Fact]:
        """Each move that the menu allows with some cards, and the fact that it does."""
        ways: dict[str, list[Fact]] = {}
        for offer in self.offers:
            kinds = sorted(layout.kinds(offer.zone)) if offer.zone else []
            for pick in combinations_with_replacement(kinds, offer.count):
                if pick not in offer.but and all(pick.count(card) <= layout.copies[card] for card in pick):
                    ways.setdefault(offer.move(pick), []).append(offer.allows(pick))
        return {move: ALWAYS if ALWAYS in facts else reduce(or_, facts) for move, facts in ways.items()}

    def most_picks(self, layout: Layout) -> int:
        """The most different picks that one offer may have."""
        sizes = [(len(layout.kinds(offer.zone)), offer.count) for offer in self.offers if offer.zone]
        return max((comb(max(kinds + count - 1, 0), count) for kinds, count in sizes), default=1)

    def legal(self, zones: Zones, layout: Layout) -> tuple[str, ...]:
        """The moves that these cards allow. They are kept, by as much of the cards as makes a difference."""
        key: object
        if self._kinds_in:
            key = frozenset(zones[self._kinds_in])
        elif self._cards_in:
            key = zones[self._cards_in]
        else:
            key = self.reads and tuple([layout.read(zones, zone) for zone in self.reads])
        moves = self._legal.get(key)
        if moves is None:
            if len(self._legal) >= REMEMBERED:
                self._legal.clear()
            moves = self._legal[key] = self._list(zones, layout)
        return moves

    def _list(self, zones: Zones, layout: Layout) -> tuple[str, ...]:
        moves: list[str] = []
        last = None
        for offer, known, source in self._known:
            if offer.when is None or offer.when.test(lambda zone: layout.read(zones, zone)):
                if source != last:  # offers in a row often pick alike
                    last = source
                    picks = offer.picks(sorted(zones[offer.zone]) if offer.zone else ())
                try:
                    moves += [*map(known.__getitem__, picks)]
                except KeyError:
                    moves += [known.get(pick) or self._learn(offer, known, pick, layout) for pick in picks]
        return tuple(dict.fromkeys(moves) if self._overlapping else moves)

    def _learn(self, offer: Offer, known: dict[Pick, str], pick: Pick, layout: Layout) -> str:
        move = offer.move(pick)
        self.parsed[move] = self.answer(move, layout, None if self._overlapping else (offer, pick))
        known[pick] = move
        return move

    @cached_property
    def _by_phrase(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, offer in enumerate(self.offers):
            places.setdefault(offer.phrase, []).append(at)
        return places

    def readings(self, move: str) -> list[tuple[Offer, Pick]]:
        """Each offer that spells a move, with its cards."""
        if move in self._readings:
            return self._readings[move]
        words = move.split()
        starts = [" ".join(words[:length]) for length in range(1, len(words) + 1)]
        offers = [self.offers[at] for at in sorted(at for start in starts for at in self._by_phrase.get(start, ()))]
        found = [(offer, pick) for offer in offers if (pick := offer.pick_in(move)) is not None]
        return self._readings.setdefault(move, found) if move in self.parsed else found

    def answer(self, move: str, layout: Layout, reading: tuple[Offer, Pick] | None = None) -> Answer:
        """What the rules get for a move. It doesn't tell them which of several offers allowed it."""
        offer, pick = reading or next(way for way in self.readings(move) if all(c in layout.copies for c in way[1]))
        return offer.words + pick

    def repeat(self, move: str, zones: Zones, layout: Layout) -> Answer:
        """What the rules get for a move that is known to be legal."""
        return self.parsed.get(move) or self.answer(move, layout)

    def named_cards(self, move: str) -> Collection[tuple[str, str]]:
        """The cards that a move names, each after the zone that it is picked from."""
        return [(offer.zone, card) for offer, pick in self.readings(move) for card in pick]

    def split(self, text: str) -> tuple[Offer, Pick] | None:
        """The first offer that a typed move may take up, and its cards in order."""
        for found in self.readings(text):
            return found
        words = text.split()
        for offer in self.offers:
            phrase = offer.phrase.split()
            head = words[: len(phrase)]
            cards = words[len(phrase) :]
            alike = head == phrase or (self.any_order and head[:1] == phrase[:1] and sorted(head) == sorted(phrase))
            if alike and len(cards) == offer.count:
                return offer, tuple(sorted(cards))
        return None

    def read(self, text: str, legal: Sequence[str], zones: Zones, game: Rulebook) -> str:
        """The legal move that a typed one stands for."""
        found = self.split(text)
        move = found[0].move(found[1]) if found else text
        if move in legal:
            return move
        kind, subject, reason = self._reason(*found, zones, game) if found else self._stray(text, game)
        near = nearest(text, legal) or ""
        hint = f" (nearest: {near!r})" if near and len(legal) > 1 else ""
        raise IllegalMove(f"p{self.turn} can't {text!r}: {reason}{hint}", legal, kind, subject, near)

    def _stray(self, text: str, game: Rulebook) -> tuple[Cause, str, str]:
        seats = [f"p{seat}" for seat in game.seats]
        verb = text.partition(" ")[0]
        for seat in re.findall(r"\bp\d+\b", text):
            if seat not in seats:
                return "seat", seat, unknown("seat", seat, seats)
        verbs = dict.fromkeys(offer.words[0] for offer in self.offers)
        if verb in verbs:
            return "other", "", game.refusals.get(verb, "that is not among the choices")
        return "verb", verb, f"this step calls for {' or '.join(verbs)}"

    def _reason(self, offer: Offer, cards: Pick, zones: Zones, game: Rulebook) -> tuple[Cause, str, str]:
        for card in cards:
            if card != HIDDEN and card not in game.layout.kinds(offer.zone):
                return "card", card, unknown("card", card, game.layout.kinds(offer.zone))
        if cards in offer.but:
            return "barred", "", offer.why or "the rules don't allow that pick"
        for card in cards:
            held = zones[offer.zone].count(card)
            if held < cards.count(card) and card != HIDDEN:
                amount = f"only {held}" if held else "no"
                return "held", card, f"{game.layout.zones[offer.zone].title} holds {amount} {game.card(card).name}"
        if HIDDEN in cards:
            return "unnamed", HIDDEN, "the card was seen, so it must be named"
        return "barred", "", offer.why or "the cards don't allow it"

    def audience(self, offer: Offer, layout: Layout) -> Collection[int | None]:
        """Who sees the pick."""
        return {self.turn, *offer.seen_by, *layout.viewers.get(offer.zone, ())} if offer.secret else layout.everyone

    @property
    def audience_unclear(self) -> bool:
        """Might a seat that sees a move not know who else saw it?"""
        return self._overlapping and any(offer.secret for offer in self.offers)

    def public(self, move: str, layout: Layout) -> str:
        """As much of a move as every seat sees, and knows that they all see."""
        if self.audience_unclear:
            return ""
        return next((offer.masked() for offer, _ in self.readings(move) if offer.secret), move)

    def guarded(self, plain: Mapping[Fact, Fact]) -> tuple[Offer, ...]:
        """The offers, with other guards in place of some."""
        return tuple(
            replace(o, when=plain[o.when]) if o.when is not None and o.when in plain else o for o in self.offers
        )

    def mask(self, move: str, seat: int | None, zones: Zones, layout: Layout) -> str:
        """A legal move as a seat sees it, by the first offer that allows it."""
        found = self.readings(move)
        if len(found) > 1:
            found = [(o, pick) for o, pick in found if o.allows(pick).test(lambda zone: layout.read(zones, zone))]
        offer = found[0][0]
        seen = not offer.secret or seat == self.turn or seat in self.audience(offer, layout)
        return move if seen else offer.masked()


@lru_cache(4096)
def menu_of(
    seat: int, offers: tuple[Offer | str, ...], any_order: bool = False, meanwhile: tuple[int, ...] = ()
) -> Menu:
    """Equal offers share one menu, and with it the legal moves that it has worked out."""
    if not meanwhile:
        return Menu(seat, *offers, any_order=any_order)
    menu = copy(menu_of(seat, offers, any_order, ()))  # so that they share their lists of legal moves
    menu.waiting = seat, *meanwhile
    return menu


def menu_from(
    make: FunctionType, seat: int, any_order: bool, meanwhile: tuple[int, ...], kept: dict[object, tuple[Menu, object]]
) -> Menu:
    """The menu of the offers that a function gives, kept by its code and the values that it uses."""
    key: list[object] = [id(make.__code__), seat, any_order, meanwhile, make.__defaults__]
    try:
        for cell in make.__closure__ or ():
            key.append(cell.cell_contents)  # noqa: PERF401 (this runs at every step, and a loop is the quickest)
        return kept[tuple(key)][0]
    except KeyError:
        fixed = _is_fixed(tuple(key)) and not make.__kwdefaults__
    except (TypeError, ValueError):  # it uses a list, or a name that has no value yet
        fixed = False
    menu = menu_of(seat, tuple(make()), any_order, meanwhile)
    if fixed:
        if len(kept) > REMEMBERED:
            kept.clear()
        kept[tuple(key)] = menu, make.__code__
    return menu


def _is_fixed(value: object) -> bool:
    """Not the table, say, which changes while it stays the same object."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_fixed, value))
    return isinstance(value, str | int | range | Fact | Offer | Game | None)

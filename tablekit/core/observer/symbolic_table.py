"""The table with no true cards behind it: a seat's notes answer its verbs, and become constraints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import combinations_with_replacement, pairwise
from typing import TYPE_CHECKING, Any, NoReturn, cast

from tablekit.core.epistemic.kripke import Announced
from tablekit.core.epistemic.reasoning import ASKED, Moment, in_public
from tablekit.core.errors import IllegalMove, Peek, RulesError, Unwritten
from tablekit.core.facts import All, AnyOf, AtLeast, Fact, count
from tablekit.core.narration import event_sentence, names
from tablekit.core.observer.ballots import open_ballots
from tablekit.core.observer.constraints import (
    Bundle,
    CardSum,
    Clue,
    Constraints,
    Limit,
    ObservedFact,
    PrivateObservation,
    less,
)
from tablekit.core.observer.notes import Notes
from tablekit.core.table.events import Event, Step, seen_step
from tablekit.core.table.layout import HIDDEN, Zones, without
from tablekit.core.table.offers import Answer
from tablekit.core.table.together import Group
from tablekit.core.table.verbs import Question, Record, Table, onlookers, pairs_in

if TYPE_CHECKING:
    from tablekit.core.table.run import Run


class Unseen:
    """A card or an answer that the seat didn't see. Rules may pass it on, but not look at it."""

    def __init__(self, bundle: CardSum = (), among: int | None = None, forgotten: bool = False) -> None:
        self.bundle = bundle
        self.forgotten = forgotten
        """The seat saw the card and didn't note it. That will do only while the card stays where it is."""
        self.among = among
        """The number of the choice, if it picked other cards with this one."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Peek("the rules look at a hidden card or choice; test it with ask, find or reveal instead")

    __eq__ = __ne__ = __lt__ = __gt__ = __hash__ = __bool__ = __str__ = __iter__ = __getitem__ = _refuse


class Unrevealed(Unwritten):
    """The notes end without all the cards that were laid open. They may: it leaves the result unknown."""


class SymbolicTable(Table):
    """Its zones hold the cards that the seat can simply remember, and `?` for the rest."""

    def __init__(self, run: Run[Any], seat: int | None) -> None:
        super().__init__(run)
        self.seat, self.game, self.remembered = seat, run.game, run.zones
        self.notes = Notes(self._layout, ())
        self.picked: dict[tuple[str, str], list[CardSum]] = {}
        """The bundles of cards that were chosen in sight and have not moved yet."""
        self.steps: list[Step] = []
        self._trail: list[tuple[Question, str, Sequence[Record], Zones]] = []
        """Each step's question, move, records and zones. The last step's are still growing."""
        self._sound_tests = 0
        self._parted: dict[int, tuple[int, int, int]] = {}
        self.observed = observed = Constraints(self._layout)
        for name, zone in self._layout.zones.items():
            lots = [(card,) for card in zone.cards] if zone.row else [tuple(zone.cards)]
            observed.zones[name] = sum(
                (observed.add(Bundle(zone.sort, len(lot), cards=lot)) for lot in lots if lot), ()
            )

    def move(self, card: str | int | Unseen, source: str, to: str, place: int | None = None) -> None:
        layout, observed = self._layout, self.observed
        if isinstance(card, Unseen) and card.forgotten:
            raise IllegalMove("the card was seen, so it must be named", kind="unnamed", subject=HIDDEN)
        if isinstance(card, Unseen) and card.among is not None:
            self._parted.setdefault(card.among, (len(observed.bundles), len(observed.limits), len(observed.tests)))
        if isinstance(card, int):
            name, bundle = self._take_place(source, card - 1)
        else:
            name, bundle = (
                (HIDDEN, card.bundle) if isinstance(card, Unseen) else (str(card), self._bundle(card, source, to))
            )
            (self._close_up if source in layout.rows else self.lift)(source, (name,), bundle)
        audience = layout.viewers[to] - layout.viewers[source]
        if self.seat in audience:
            was, (name,) = name, self.notes.cards("got", to, (name,), whole=True)
            if was == HIDDEN:
                self._limit(bundle, (name,), self._clue(Event("got", to, (name,), source)))
        self._records.append(("got", to, (name,), source, audience))
        self.lay(to, (name,), bundle, place)

    def copy(self, run: Run[Any] | None = None) -> SymbolicTable:
        """An equal sketch that can go on apart from this one, in another run of the rules."""
        twin = copy(self)
        twin.observed = self.observed.copy()
        twin.notes = self.notes.copy()
        twin.steps = self.steps.copy()
        twin.picked = {key: bundles.copy() for key, bundles in self.picked.items() if bundles}
        twin._trail = self._trail.copy()
        twin._parted = self._parted.copy()
        if run:
            Table.__init__(twin, run)
            twin.remembered = run.zones
            twin.start(*twin._trail.pop()[:2])
        return twin

    def start(self, question: Question, move: str) -> None:
        """Open a step."""
        self._asking.move = move
        self._trail.append((question, move, self._records, self._zones))

    def finish(self) -> None:
        """Close a step."""
        if self._trail:
            self._trail[-1] = *self._trail[-1][:2], tuple(self._records), self._zones.copy()
        if not self.observed.whole:
            del self.observed.tests[self._sound_tests :]
        self.notes.finish()
        while self._parted:
            self.observed.tell_apart(*self._parted.popitem())
        self.observed.history.append(self.observed.zones.copy())
        self.observed.sights_by_step.append(len(self.observed.sights))

    def _take_place(self, row: str, at: int) -> tuple[str, CardSum]:
        if row not in self._layout.rows:
            raise Peek(f"{row} is no row, so its cards have no places: move one by its name")
        cards, bundles = self._zones[row], self.observed.zones[row]
        self._zones[row], self.observed.zones[row] = cards[:at] + cards[at + 1 :], bundles[:at] + bundles[at + 1 :]
        return cards[at], bundles[at : at + 1]

    def _close_up(self, row: str, moved: Sequence[str], taken: CardSum) -> None:
        """A row loses its first copy of a card, from a place that the seat may not know, and the rest move up."""
        observed, cards, bundles, sort = (
            self.observed,
            self._zones[row],
            self.observed.zones[row],
            self._layout.zones[row].sort,
        )
        (card,) = moved
        observed.sights.append((self._layout.viewers[row], taken))
        places = [at for at, held in enumerate(cards) if HIDDEN in (held, card) or held == card]
        if not places:
            raise IllegalMove(f"{self._layout.zones[row].title} doesn't hold {names(self._game, [card])}", kind="held")
        first, last = places[0], cards.index(card) if card != HIDDEN and card in cards else places[-1]
        ranks = {kind: rank for rank, kind in enumerate(self._layout.kinds(row), 1)}
        zones = {str(at): bundles[at : at + 1] for at in range(first, last + 1)} | {"taken": taken}
        left, fresh = less(bundles[first : last + 1], taken), cast(CardSum, ())

        def same(a: object, b: object) -> Fact:
            return count(str(a), ranks) == count(str(b), ranks)

        for at in range(first, last):
            new = observed.add(Bundle(sort, 1, less(left, fresh)))
            gone = AnyOf(tuple(same(before, "taken") for before in range(first, at + 1)))
            fits = All((gone, same("new", at + 1))) | All((~gone, same("new", at)))
            observed.tests.append(ObservedFact(fits, zones | {"new": new}, None))
            observed.sights.append((self._layout.viewers[row], new))
            fresh += new
        observed.limits.append(Limit(less(left, fresh), {}, dict.fromkeys(ranks, 0), None))
        between = [a if a == b else HIDDEN for a, b in pairwise(cards[first : last + 1])]
        self._zones[row] = (*cards[:first], *between, *cards[last + 1 :])
        observed.zones[row] = bundles[:first] + fresh + bundles[last + 1 :]

    def _bundle(self, card: object, source: str, to: str) -> CardSum:
        if waiting := self.picked.get((source, str(card))):
            return waiting.pop()
        return self.seen_bundle(source, (str(card),), self._clue(Event("got", to, (str(card),), source)))

    def seen_bundle(self, source: str, cards: tuple[str, ...], clue: int) -> CardSum:
        sort = self._layout.zones[source].sort
        return self.observed.add(Bundle(sort, len(cards), self.observed.zones[source], cards=cards, clue=clue))

    def lift(self, zone: str, cards: Sequence[str], bundle: CardSum) -> None:
        """Take cards out of a zone that has no order."""
        self.observed.sights.append((self._layout.viewers[zone], bundle))
        if zone in self._layout.rows:
            raise Peek(f"{zone} keeps its order, so move its cards one by one")
        held = self._zones[zone]
        for card in cards:
            if card == HIDDEN and held:
                held = held[1:] if len(set(held)) == 1 else (HIDDEN,) * (len(held) - 1)
            elif card in held or HIDDEN in held:
                held = without(held, [card if card in held else HIDDEN])
            else:
                raise IllegalMove(
                    f"{self._layout.zones[zone].title} doesn't hold {names(self._game, cards)}", kind="held"
                )
        self._zones[zone] = held
        self.observed.zones[zone] = less(self.observed.zones[zone], bundle)

    def lay(self, zone: str, cards: tuple[str, ...], bundle: CardSum, place: int | None = None) -> None:
        held, bundles = self._zones[zone], self.observed.zones[zone]
        self.observed.sights.append((self._layout.viewers[zone], bundle))
        if zone in self._layout.rows:
            at = len(held) if place is None else place - 1
            self._zones[zone], self.observed.zones[zone] = (
                held[:at] + cards + held[at:],
                bundles[:at] + bundle + bundles[at:],
            )
        else:
            self._zones[zone], self.observed.zones[zone] = tuple(sorted(held + cards)), bundles + bundle

    def empty(self, zone: str) -> tuple[tuple[str, ...], CardSum]:
        taken = self._zones[zone], self.observed.zones[zone]
        self._zones[zone] = self.observed.zones[zone] = ()
        return taken

    def shift(self, routes: Mapping[str, str]) -> None:
        moving = {source: self.empty(source) for source in routes}
        for source, to in routes.items():
            self.lay(to, *moving[source])
        for source, to in routes.items():
            self._look(to, self._layout.viewers[to] - self._layout.viewers[source])

    def equip(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        sizes = {len(kit) for kit in kits.values()}
        if len(sizes) != 1:
            raise RulesError("kits of different sizes would show which one was taken")
        (role,), (size,) = self._zones[by], sizes
        bundle = self.observed.add(Bundle(self._layout.zones[zone].sort, size, self.observed.zones[by], kits=kits))
        cards = (HIDDEN,) * size if role == HIDDEN else tuple(kits[role])
        self.lift(source, cards, bundle)
        self.lay(zone, cards, bundle)
        for changed in zone, source:
            self._look(changed, self._layout.viewers[changed] - self._layout.viewers[by])

    def _look(self, zone: str, seats: Collection[int | None]) -> None:
        bundles = self.observed.zones[zone]
        self.observed.sights += (
            [(seats, (bundle,)) for bundle in bundles] if zone in self._layout.rows else [(seats, bundles)]
        )
        if self.seat in seats:
            cards = self.notes.cards("saw", zone, self._zones[zone], whole=self.seat in self._layout.viewers[zone])
            self._see(zone, cards, seats)

    def look_again(self, zone: str) -> None:
        """Those who see into a zone see what a deal left there. The notes may leave it out."""
        seats = self._layout.viewers[zone]
        self.observed.sights.append((seats, self.observed.zones[zone]))
        if self.seat in seats:
            self._see(zone, self.notes.cards("saw", zone, self._zones[zone], optional=True), seats)

    def _see(self, zone: str, cards: tuple[str, ...], seats: Collection[int | None]) -> None:
        event = Event("saw", zone, cards, onlookers(seats))
        self._records.append((*event, seats))
        clue, bundles = self._clue(event), self.observed.zones[zone]
        if zone in self._layout.rows:
            for place, card in enumerate(cards):
                self._limit(bundles[place : place + 1], (card,), clue)
        else:
            self._limit(bundles, cards, clue)
        self._zones[zone] = cards

    def reveal(self, *zones: str) -> dict[str, tuple[str, ...]]:
        for zone in zones:
            self._see(zone, self.notes.cards("saw", zone, self._zones[zone], optional=True), self._layout.everyone)
        for zone in zones:
            if HIDDEN in self._zones[zone]:
                raise Unrevealed(str(Event("saw", zone, self._zones[zone])))
        return {zone: self._zones[zone] for zone in zones}

    def reveal_mixed(self, name: str, *zones: str) -> tuple[str, ...]:
        remembered = tuple(sorted(card for zone in zones for card in self._zones[zone]))
        cards = self.notes.cards("saw", name, remembered, whole=True, like=zones[0]) if zones else ()
        event = Event("saw", name, cards)
        self._records.append((*event, self._layout.everyone))
        self._limit(sum((self.observed.zones[zone] for zone in zones), ()), cards, self._clue(event))
        return cards

    def shed(self, zone: str, to: str, kinds: Collection[str] | None = None) -> tuple[str, ...]:
        held = self._zones[zone]
        kinds = (kinds,) if isinstance(kinds, str) else kinds
        if kinds is None:
            return self._shed("shed", zone, to, self.notes.cards("shed", zone, held, whole=True), {})
        cards = self.notes.discards("shed", zone, held, tuple(card for card in held if card in kinds))
        if strays := [card for card in cards if card not in kinds]:
            raise IllegalMove(f"{names(self._game, strays)} is not among the cards to discard now")
        return self._shed("shed", zone, to, cards, {card: 0 for card in kinds if card in self._layout.copies})

    def shed_pairs(self, zone: str, to: str) -> tuple[str, ...]:
        held = self._zones[zone]
        cards = self.notes.discards("pairs", zone, held, pairs_in([card for card in held if card != HIDDEN]))
        if pairs_in(cards) != cards:
            raise IllegalMove(f"write both cards of each pair, as in 'pairs {zone} {cards[0]} {cards[0]}'")
        return self._shed("pairs", zone, to, cards, dict.fromkeys(self._layout.kinds(zone), 1))

    def _shed(self, kind: str, zone: str, to: str, cards: tuple[str, ...], most: Mapping[str, int]) -> tuple[str, ...]:
        sentence = event_sentence(self._game, Event(kind, zone, cards))
        asked = f" (asked for: {names(self._game, list(most))})" if kind == "shed" and most else ""
        clue = self.clue(f"{sentence[:-1]}{asked}.", self._layout.everyone)
        if cards:
            bundle = self.seen_bundle(zone, cards, clue)
            self.lift(zone, cards, bundle)
            self.lay(to, cards, bundle)
            self._records.append((kind, zone, cards, "", self._layout.everyone))
        self.observed.limits.append(Limit(self.observed.zones[zone], {}, most, clue))
        return cards

    def find(self, card: str, zones: Iterable[str]) -> int:
        seats = {f"p{self._layout.zones[zone].owner}": zone for zone in zones}
        sure = [seat for seat, zone in seats.items() if card in self._zones[zone]]
        holder = self.notes.holder(card, sure or [seat for seat, zone in seats.items() if HIDDEN in self._zones[zone]])
        event, zone = Event("found", card, (holder,)), seats[holder]
        self._records.append((*event, self._layout.everyone))
        elsewhere = sum((self.observed.zones[other] for other in seats.values() if other != zone), ())
        clue = self._clue(event)
        self.observed.limits += (
            Limit(self.observed.zones[zone], {card: 1}, {}, clue),
            Limit(elsewhere, {}, {card: 0}, clue),
        )
        if not sure:
            self._zones[zone] = tuple(sorted((card, *without(self._zones[zone], [HIDDEN]))))
        return int(holder[1:])

    def _answer(self, name: str, fact: Fact, yes: str, no: str, seats: Collection[int | None]) -> bool:
        zones = self.observed.snapshot(fact.zones)
        if None not in seats:
            self.observed.private_observations.append(
                PrivateObservation(seats, len(self.observed.templates) - 1, zones, fact)
            )
        if self.seat not in seats:
            return False
        answer = self.notes.answer(name, self.evident(fact))
        if answer is None:
            if None in seats:
                raise self.notes.unanswered(name)
            return False
        if answer:
            self._remember(fact)
        event = Event("told", name, ("yes" if answer else "no",), yes if answer else no)
        self._records.append((*event, seats))
        clue = self.clue(event_sentence(self.game, event), seats)
        self.observed.tests.append(ObservedFact(fact if answer else ~fact, zones, clue, no if answer else yes))
        return answer

    def _remember(self, fact: Fact) -> None:
        """A true fact that names every card of a zone is as good as a look at it."""
        if isinstance(fact, AtLeast) and len(fact.zones) == 1:
            (zone,), cards = fact.zones, sorted(card for _, card, _ in fact.terms)
            single = all(weight == 1 == self._layout.copies[card] for _, card, weight in fact.terms)
            unordered = zone in self._zones and zone not in self._layout.rows
            if single and unordered and len(set(cards)) == len(cards) == fact.least == self.size(zone):
                self._zones[zone] = tuple(cards)

    def _known(self, facts: tuple[Fact, ...]) -> list[Fact]:
        *steps, step = [in_public(*passed, self._layout) for passed in self._trail]
        model = self.game.reasoning.model(Moment(tuple(steps), step, self._records.count(ASKED), facts))
        question, move, records, _ = self._trail[-1]
        if not (alike := model.alike(self.seat, (tuple(self.steps), seen_step(question, move, records, self.seat)))):
            raise IllegalMove("no deal explains what was seen up to here")
        plain: list[Fact] = []
        for fact in facts:
            true = model.true(fact)
            evident = True if true.issuperset(alike) else False if true.isdisjoint(alike) else None
            false_in, true_in = model.described(model.everywhere - true), model.described(true)
            if false_in is None or true_in is None:
                false_in = true_in = AnyOf(())
                if self.observed.whole:
                    self.observed.whole, self._sound_tests = False, len(self.observed.tests)
            plain.append(Announced(false_in, true_in, evident, fact, model, text=str(fact)))
        return plain

    def _open(self, asked: Group, answers: list[Any]) -> list[Answer]:
        return super()._open(asked, open_ballots(self, asked, answers))

    def _read(self, zone: str, attribute: str, seats: Collection[int | None]) -> None:
        observed, bundles, in_order = self.observed, self.observed.zones[zone], zone in self._layout.rows
        observed.private_observations.append(
            PrivateObservation(seats, len(observed.templates) - 1, {zone: bundles}, attribute=attribute)
        )
        if self.seat not in seats:
            return
        kinds, known = self._layout.kinds(zone), self._values(zone, attribute, self._zones[zone])
        value_of = dict(zip(kinds, self._values(zone, attribute, kinds), strict=True))
        values = self.notes.words(("read", zone, attribute), known, dict.fromkeys(value_of.values()), in_order=in_order)
        event = Event("read", zone, (attribute, *values), onlookers(seats))
        self._records.append((*event, seats))
        clue = self.clue(event_sentence(self.game, event), seats)
        parts = (
            [((bundle,), (value,)) for bundle, value in zip(bundles, values, strict=False)]
            if in_order
            else [(bundles, values)]
        )
        for cards, seen in parts:
            observed.limits.append(Limit(cards, {}, {kind: 0 for kind in kinds if value_of[kind] not in seen}, clue))
            for value, n in Counter(seen).items() if len(set(seen)) > 1 else ():
                observed.tests.append(
                    ObservedFact(count(zone, [k for k in kinds if value_of[k] == value]) >= n, {zone: cards}, clue)
                )

    def picks(self, zone: str, size: int) -> Iterator[tuple[str, ...]]:
        """The picks that the zone may hold, for all that the seat remembers."""
        held = self._zones[zone]
        for pick in combinations_with_replacement(sorted(self._layout.kinds(zone)), size):
            if sum(max(0, pick.count(card) - held.count(card)) for card in set(pick)) <= held.count(HIDDEN):
                yield pick

    def evident(self, fact: Fact) -> bool | None:
        """The fact's truth, if the cards that the seat remembers settle it."""
        return fact.settled(self._cards, HIDDEN)

    def clue(self, sentence: str, audience: Collection[int | None] = ()) -> int:
        self.observed.audiences[len(self.observed.clues)] = audience
        self.observed.clues.append(Clue(len(self.observed.templates), sentence))
        return len(self.observed.clues) - 1

    def _clue(self, event: Event) -> int:
        private = event.kind == "got" or (event.kind == "saw" and event.detail)
        return self.clue(event_sentence(self._game, event), () if private else self._layout.everyone)

    def _limit(self, bundles: CardSum, cards: Sequence[str], clue: int) -> None:
        seen = Counter(card for card in cards if card != HIDDEN)
        if seen:
            sort = self._layout.sort_of[next(iter(seen))]
            kinds = [card for card, its in self._layout.sort_of.items() if its == sort]
            self.observed.limits.append(Limit(bundles, seen, {k: seen[k] + cards.count(HIDDEN) for k in kinds}, clue))

"""The table's verbs with no true cards behind them: a seat's notes answer them, and a flow records the answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NoReturn

from tablekit.core.errors import IllegalMove, Peek, RulesError, Unwritten
from tablekit.core.events import Event, event_sentence, names
from tablekit.core.facts import Fact
from tablekit.core.flow import Clue, Flow, Limit, Pack, Sum, Test, less
from tablekit.core.layout import HIDDEN, without
from tablekit.core.notes import Notes
from tablekit.core.table import Table, onlookers, pairs_in

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame


class Unseen:
    """A card or an answer that the seat didn't see. Rules may pass it on, but not look at it."""

    def __init__(self, pack: Sum = ()) -> None:
        self.pack = pack

    def _refuse(self, *_: object) -> NoReturn:
        raise Peek("the rules look at a hidden card or choice; test it with ask, find or reveal instead")

    __eq__ = __ne__ = __lt__ = __gt__ = __hash__ = __bool__ = __str__ = __iter__ = __getitem__ = _refuse


class Unrevealed(Unwritten):
    """The notes end without all the cards that were laid open. They may: it leaves the result unknown."""


class Sketch(Table):
    """Its zones hold the cards that the seat can simply remember, and `?` for the rest."""

    def __init__(self, game: CardGame, seat: int | None) -> None:
        super().__init__(game, game.layout.start, {})
        self.seat = seat
        self.notes = Notes(game.layout, ())
        self.picked: dict[tuple[str, str], list[Sum]] = {}
        """The packs of cards that were chosen in sight and have not moved yet."""
        self.flow = flow = Flow(game.layout)
        for name, zone in game.layout.zones.items():
            lots = [(card,) for card in zone.cards] if zone.row else [tuple(zone.cards)]
            flow.zones[name] = sum((flow.add(Pack(zone.sort, len(lot), cards=lot)) for lot in lots if lot), ())

    def move(self, card: str | int | Unseen, source: str, to: str, place: int | None = None) -> None:
        layout, flow = self._layout, self.flow
        if source in layout.rows:
            at = card - 1 if isinstance(card, int) else self._zones[source].index(str(card))
            cards, packs = self._zones[source], flow.zones[source]
            name, pack = cards[at], packs[at : at + 1]
            self._zones[source], flow.zones[source] = cards[:at] + cards[at + 1 :], packs[:at] + packs[at + 1 :]
        else:
            name, pack = (HIDDEN, card.pack) if isinstance(card, Unseen) else (str(card), self._pack(card, source, to))
            self.lift(source, (name,), pack)
        audience = layout.viewers[to] - layout.viewers[source]
        if self.seat in audience:
            was, (name,) = name, self.notes.cards("got", to, (name,), whole=True)
            if was == HIDDEN:
                self._limit(pack, (name,), self._clue(Event("got", to, (name,), source)))
        self._records.append(("got", to, (name,), source, audience))
        self.lay(to, (name,), pack, place)

    def _pack(self, card: object, source: str, to: str) -> Sum:
        if waiting := self.picked.get((source, str(card))):
            return waiting.pop()
        return self.seen_pack(source, (str(card),), self._clue(Event("got", to, (str(card),), source)))

    def seen_pack(self, source: str, cards: tuple[str, ...], clue: int) -> Sum:
        sort = self._layout.zones[source].sort
        return self.flow.add(Pack(sort, len(cards), self.flow.zones[source], cards=cards, clue=clue))

    def lift(self, zone: str, cards: Sequence[str], pack: Sum) -> None:
        """Take cards out of a zone that has no order."""
        held = self._zones[zone]
        for card in cards:
            if card == HIDDEN and held:
                held = held[1:] if len(set(held)) == 1 else (HIDDEN,) * (len(held) - 1)
            elif card in held or HIDDEN in held:
                held = without(held, [card if card in held else HIDDEN])
            else:
                raise IllegalMove(f"{self._layout.zones[zone].title} doesn't hold {names(self._game, cards)}")
        self._zones[zone] = held
        self.flow.sights.append((self._layout.viewers[zone], pack))
        self.flow.zones[zone] = less(self.flow.zones[zone], pack)

    def lay(self, zone: str, cards: tuple[str, ...], pack: Sum, place: int | None = None) -> None:
        held, packs = self._zones[zone], self.flow.zones[zone]
        self.flow.sights.append((self._layout.viewers[zone], pack))
        if zone in self._layout.rows:
            at = len(held) if place is None else place - 1
            self._zones[zone], self.flow.zones[zone] = held[:at] + cards + held[at:], packs[:at] + pack + packs[at:]
        else:
            self._zones[zone], self.flow.zones[zone] = tuple(sorted(held + cards)), packs + pack

    def empty(self, zone: str) -> tuple[tuple[str, ...], Sum]:
        taken = self._zones[zone], self.flow.zones[zone]
        self._zones[zone] = self.flow.zones[zone] = ()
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
        pack = self.flow.add(Pack(self._layout.zones[zone].sort, size, self.flow.zones[by], kits=kits))
        cards = (HIDDEN,) * size if role == HIDDEN else tuple(kits[role])
        self.lift(source, cards, pack)
        self.lay(zone, cards, pack)
        self._look(zone, self._layout.viewers[zone] - self._layout.viewers[by])

    def _look(self, zone: str, seats: Collection[int | None]) -> None:
        packs = self.flow.zones[zone]
        self.flow.sights += [(seats, (pack,)) for pack in packs] if zone in self._layout.rows else [(seats, packs)]
        if self.seat in seats:
            cards = self.notes.cards("saw", zone, self._zones[zone], whole=self.seat in self._layout.viewers[zone])
            self._see(zone, cards, onlookers(seats))

    def _see(self, zone: str, cards: tuple[str, ...], who: str) -> None:
        event = Event("saw", zone, cards, who)
        self._records.append((*event, self._layout.everyone))
        clue, packs = self._clue(event), self.flow.zones[zone]
        if zone in self._layout.rows:
            for place, card in enumerate(cards):
                self._limit(packs[place : place + 1], (card,), clue)
        else:
            self._limit(packs, cards, clue)
        self._zones[zone] = cards

    def reveal(self, *zones: str) -> dict[str, tuple[str, ...]]:
        for zone in zones:
            self._see(zone, self.notes.cards("saw", zone, self._zones[zone], optional=True), "")
        for zone in zones:
            if HIDDEN in self._zones[zone]:
                raise Unrevealed(str(Event("saw", zone, self._zones[zone])))
        return {zone: self._zones[zone] for zone in zones}

    def reveal_mixed(self, name: str, *zones: str) -> tuple[str, ...]:
        remembered = tuple(sorted(card for zone in zones for card in self._zones[zone]))
        cards = self.notes.cards("saw", name, remembered, whole=True, like=zones[0]) if zones else ()
        event = Event("saw", name, cards)
        self._records.append((*event, self._layout.everyone))
        self._limit(sum((self.flow.zones[zone] for zone in zones), ()), cards, self._clue(event))
        return cards

    def shed(self, zone: str, to: str, kinds: Collection[str] | None = None) -> tuple[str, ...]:
        held = self._zones[zone]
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
            pack = self.seen_pack(zone, cards, clue)
            self.lift(zone, cards, pack)
            self.lay(to, cards, pack)
            self._records.append((kind, zone, cards, "", self._layout.everyone))
        self.flow.limits.append(Limit(self.flow.zones[zone], {}, most, clue))
        return cards

    def find(self, card: str, zones: Iterable[str]) -> int:
        seats = {f"p{self._layout.zones[zone].owner}": zone for zone in zones}
        sure = [seat for seat, zone in seats.items() if card in self._zones[zone]]
        holder = self.notes.holder(card, sure or [seat for seat, zone in seats.items() if HIDDEN in self._zones[zone]])
        event, zone = Event("found", card, (holder,)), seats[holder]
        self._records.append((*event, self._layout.everyone))
        elsewhere = sum((self.flow.zones[other] for other in seats.values() if other != zone), ())
        clue = self._clue(event)
        self.flow.limits += Limit(self.flow.zones[zone], {card: 1}, {}, clue), Limit(elsewhere, {}, {card: 0}, clue)
        if not sure:
            self._zones[zone] = tuple(sorted((card, *without(self._zones[zone], [HIDDEN]))))
        return int(holder[1:])

    def ask(self, name: str, fact: Fact, yes: str = "", no: str = "") -> bool:
        answer = self.notes.answer(name, self.evident(fact))
        self._tell(name, answer, yes, no)
        clue = self._clue(Event(*self._records[-1][:4]))
        self.flow.tests.append(Test(fact if answer else ~fact, self.flow.snapshot(fact.zones), clue))
        return answer

    def evident(self, fact: Fact) -> bool | None:
        """The fact's truth, if the cards that the seat remembers settle it."""
        return fact.settled(self._cards, HIDDEN)

    def clue(self, sentence: str, audience: Collection[int | None] = ()) -> int:
        self.flow.audiences[len(self.flow.clues)] = audience
        self.flow.clues.append(Clue(len(self.flow.slots), sentence))
        return len(self.flow.clues) - 1

    def _clue(self, event: Event) -> int:
        private = event.kind == "got" or (event.kind == "saw" and event.detail)
        return self.clue(event_sentence(self._game, event), () if private else self._layout.everyone)

    def _limit(self, packs: Sum, cards: Sequence[str], clue: int) -> None:
        seen = Counter(card for card in cards if card != HIDDEN)
        if seen:
            sort = self._layout.sort_of[next(iter(seen))]
            kinds = [card for card, its in self._layout.sort_of.items() if its == sort]
            self.flow.limits.append(Limit(packs, seen, {k: seen[k] + cards.count(HIDDEN) for k in kinds}, clue))

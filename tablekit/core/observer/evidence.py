"""What a seat's choice says about the cards: one of the offers that look like it was open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from tablekit.core.errors import IllegalMove, Peek
from tablekit.core.facts import AnyOf, Fact, count
from tablekit.core.narration import move_sentence
from tablekit.core.observer.ballots import seal
from tablekit.core.observer.constraints import Bundle, CardSum, Choice, Limit, MoveTemplate, ObservedFact, less
from tablekit.core.observer.memory import Memory, Unseen
from tablekit.core.protocol import seat_name
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Offer, OfferCase, both, includes
from tablekit.core.table.together import Ballot


class Evidence:
    """A menu as one seat follows it in its memory."""

    def __init__(self, menu: Menu, memory: Memory) -> None:
        self.menu = menu
        self.memory = memory
        self.observed = memory.observed
        self.layout = memory.layout
        self.cases = menu.cases(self.layout)

    def expected(self) -> tuple[str, ...]:
        """The moves that may come as the seat would write them, as far as its memory rules none out."""
        if isinstance(self.menu, Ballot) and self.memory.seat != self.menu.turn:
            return (HIDDEN,)
        return tuple(dict.fromkeys(move for case in self.cases for move in self._moves(case)))

    def forgettable(self) -> tuple[str, ...]:
        """Secret picks with `?` for cards that the seat saw."""
        offers = [] if isinstance(self.menu, Ballot) else [case.offer for case in self.cases if case.offer.secret]
        return tuple({offer.masked(): None for offer in offers if offer.zone and self._sees(offer)})

    def _sees(self, offer: Offer) -> bool:
        return self.memory.seat in self.menu.audience(offer, self.layout)

    def _moves(self, case: OfferCase) -> Iterator[str]:
        offer = case.offer
        if case.when is not None and self.memory.evident(case.when) is False:
            return
        seen = self._sees(offer)
        picks = self.memory.picks(offer.zone, offer.count) if offer.zone and not case.pick else [case.pick or ()]
        for pick in picks:
            if pick not in offer.but:
                yield offer.move(pick) if seen else offer.masked()

    def _looks_like(self, case: OfferCase, move: str) -> bool:
        if not self._sees(case.offer) or (case.offer.secret and case.offer.zone and HIDDEN in move.split()):
            return case.offer.masked() == move
        pick = case.offer.pick_in(move)
        if pick is None or pick in case.offer.but or case.pick not in (None, pick):
            return False
        return all(card in self.layout.copies for card in pick)

    def take(self, text: str) -> tuple[MoveTemplate, Any]:
        """Add a move to the constraints. The answer is its template, and what the rules get for it."""
        menu = self.menu
        if isinstance(menu, Ballot):
            return seal(self.memory, menu, self._sealed(menu, text))
        found = menu.split(text)
        move = found[0].move(found[1]) if found else text
        cases = self._cases_of(move, text, found[0] if found else None)
        offer = cases[0].offer
        clue = self._clue(move, cases, named=found is not None)
        zones = self.observed.snapshot(menu.reads)
        picked: CardSum = ()
        template = MoveTemplate(move)
        answer: Any
        if move == HIDDEN:
            self._require([case.when for case in cases], zones, clue)
            answer = Unseen()
        elif HIDDEN in move.split():
            picked = self._unseen(cases, zones, clue)
            bundles = tuple(bundle for bundle, _ in picked)
            template = MoveTemplate(move, bundles, lambda cards: offer.move(tuple(sorted(sum(cards, ())))))
            among = len(self.observed.choices) if len(picked) > 1 else None
            answer = offer.words + tuple(Unseen((bundle,), among, forgotten=self._sees(offer)) for bundle in picked)
        else:
            self._seen(cases, move, zones, clue)
            answer = menu.answer(move, self.layout)
        distinct = menu.distinct(self.layout)
        taken = [case.alone() for case in cases] if move == HIDDEN else [offer if distinct is menu else Offer(move)]
        self.observed.choices.append(Choice(distinct, tuple(taken), zones, picked, len(self.observed.templates) - 1))
        return template, answer

    def _cases_of(self, move: str, text: str, first: Offer | None) -> list[OfferCase]:
        """The cases that the move may have taken up. IllegalMove says why there are none."""
        spelling = {offer for offer, _ in self.menu.readings(move)}
        cases = [case for case in self.cases if (case.offer in spelling or not first) and self._looks_like(case, move)]
        if HIDDEN in move.split():
            forgotten = all(self._sees(case.offer) for case in cases)
            if forgotten and any(list(self._moves(case)) for case in cases):
                return cases
            cases = [case for case in cases if not self._sees(case.offer)]
        if not any(move in self._moves(case) for case in cases):
            if first and not any(map(self._sees, spelling)) and move != first.masked():
                raise IllegalMove(f"{seat_name(self.memory.seat)} can't have seen that", [first.masked()], "unseen")
            self.menu.read(text, self.expected(), self.memory.zones, self.memory.game)
        return cases

    def _clue(self, move: str, cases: Sequence[OfferCase], named: bool) -> int:
        offer = cases[0].offer
        unseen = HIDDEN in move.split()
        sentence = move_sentence(self.memory.game, self.menu.turn, move)
        if named and len(cases) == 1 and offer.why and (offer.when is not None or unseen):
            sentence = f"{sentence[:-1]} ({offer.why})."
        # Where offers overlap in secret, seats that see the same move may still learn different things from it.
        if not named or self.menu.audience_unclear:
            return self.memory.clue(sentence)
        return self.memory.clue(sentence, self.layout.everyone if unseen else self.menu.audience(offer, self.layout))

    def _sealed(self, menu: Ballot, text: str) -> str:
        if self.memory.seat == menu.turn and text != HIDDEN:
            return menu.read(text, self.expected(), self.memory.zones, self.memory.game)
        if text == HIDDEN or (text.endswith(HIDDEN) and any(text.split()[0] == o.words[0] for o in menu.offers)):
            return HIDDEN
        if menu.split(text):
            raise IllegalMove(f"{seat_name(self.memory.seat)} can't have seen that yet", [HIDDEN], "unseen")
        return menu.read(text, [HIDDEN], self.memory.zones, self.memory.game)

    def _seen(self, cases: Sequence[OfferCase], move: str, zones: dict[str, CardSum], clue: int) -> None:
        ways = [(case.offer.zone, case.offer.pick_in(move) or ()) for case in cases]
        if len(set(ways)) > 1:
            self._require([both(c.when, includes(*way)) for c, way in zip(cases, ways, strict=True)], zones, clue)
            return
        self._require([case.when for case in cases], zones, clue)
        zone, cards = ways[0]
        if cards:
            self.memory.pick(zone, cards, zones[zone], clue)

    def _unseen(self, cases: Sequence[OfferCase], zones: dict[str, CardSum], clue: int) -> CardSum:
        offer = cases[0].offer
        sources = sorted({case.offer.zone for case in cases})
        sort, *others = {self.layout.zones[zone].sort for zone in sources}
        if others:
            raise Peek(f"{offer.masked()!r} may hide cards of different sorts: give those offers different phrases")
        picked: CardSum = ()
        for _ in range(offer.count):
            picked += self.observed.add(
                Bundle(sort, 1, less(sum((zones[zone] for zone in sources), ()), picked), clue=clue)
            )
        if len(cases) > 1 or cases[0].pick is not None:
            self._require([self._allows_unseen(case) for case in cases], zones | {HIDDEN: picked}, clue)
            return picked
        self._require([cases[0].when], zones, clue)
        for cards in offer.but:
            if len(cards) == offer.count and all(card in self.layout.copies for card in cards):
                if offer.count == 1:
                    self.observed.limits.append(Limit(picked, {}, {cards[0]: 0}, clue))
                else:
                    self.observed.tests.append(ObservedFact(~includes(offer.zone, cards), {offer.zone: picked}, clue))
        return picked

    def _allows_unseen(self, case: OfferCase) -> Fact:
        """The case allows the cards that were picked, which go by the zone name `?`."""
        offer = case.offer
        if case.pick is not None:
            return both(case.when, includes(HIDDEN, case.pick))
        held = [count(offer.zone, card) >= count(HIDDEN, card) for card in self.layout.kinds(offer.zone)]
        return both(case.when, *held, *[~includes(HIDDEN, pick) for pick in offer.but if len(pick) == offer.count])

    def _require(self, any_of: Sequence[Fact | None], zones: dict[str, CardSum], clue: int) -> None:
        facts = tuple(fact for fact in any_of if fact is not None)
        if len(facts) == len(any_of):
            self.observed.tests.append(ObservedFact(facts[0] if len(facts) == 1 else AnyOf(facts), zones, clue))

"""What a seat's choice says about the cards: one of the offers that look like it was open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from tablekit.core.errors import IllegalMove, Peek
from tablekit.core.facts import AnyOf, Fact, count
from tablekit.core.narration import move_sentence
from tablekit.core.observer.ballots import seal
from tablekit.core.observer.constraints import Bundle, CardSum, Choice, Limit, MoveTemplate, ObservedFact, less
from tablekit.core.observer.symbolic_table import SymbolicTable, Unseen
from tablekit.core.protocol import seat_name
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Case, Offer, both, includes
from tablekit.core.table.together import Ballot


class Evidence:
    """A menu as one seat follows it on its sketch."""

    def __init__(self, menu: Menu, symbolic: SymbolicTable) -> None:
        self.menu, self.symbolic, self.observed, self.layout = menu, symbolic, symbolic.observed, symbolic.game.layout
        self.cases = menu.cases(self.layout)

    def expected(self) -> tuple[str, ...]:
        """The moves that may come as the seat would write them, as far as its memory rules none out."""
        if isinstance(self.menu, Ballot) and self.symbolic.seat != self.menu.turn:
            return (HIDDEN,)
        return tuple(dict.fromkeys(move for case in self.cases for move in self._moves(case)))

    def forgettable(self) -> tuple[str, ...]:
        offers = [] if isinstance(self.menu, Ballot) else [case.offer for case in self.cases if case.offer.secret]
        return tuple({offer.masked(): None for offer in offers if offer.zone and self._sees(offer)})

    def _sees(self, offer: Offer) -> bool:
        return self.symbolic.seat in self.menu.audience(offer, self.layout)

    def _moves(self, case: Case) -> Iterator[str]:
        offer, seen = case.offer, self._sees(case.offer)
        if case.when is None or self.symbolic.evident(case.when) is not False:
            for pick in (
                self.symbolic.picks(offer.zone, offer.count) if offer.zone and not case.pick else [case.pick or ()]
            ):
                if pick not in offer.but:
                    yield offer.move(pick) if seen else offer.masked()

    def _looks_like(self, case: Case, move: str) -> bool:
        if not self._sees(case.offer) or (case.offer.secret and case.offer.zone and HIDDEN in move.split()):
            return case.offer.masked() == move
        pick = case.offer.pick_in(move)
        if pick is None or pick in case.offer.but or case.pick not in (None, pick):
            return False
        return all(card in self.layout.copies for card in pick)

    def take(self, text: str) -> tuple[MoveTemplate, Any]:
        """Add a move to the constraints. The answer is its slot, and what the rules get for it."""
        menu, symbolic, found = self.menu, self.symbolic, self.menu.split(text)
        move = found[0].move(found[1]) if found else text
        if isinstance(menu, Ballot):
            return seal(symbolic, menu, self._sealed(menu, text))
        spelling = {offer for offer, _ in menu.readings(move)}
        cases = [c for c in self.cases if (c.offer in spelling or not found) and self._looks_like(c, move)]
        forgotten = bool(cases) and HIDDEN in move.split() and all(self._sees(case.offer) for case in cases)
        if HIDDEN in move.split() and not forgotten:
            cases = [case for case in cases if not self._sees(case.offer)]
        if not any(forgotten or move == its for case in cases for its in self._moves(case)):
            if found and not any(map(self._sees, spelling)) and move != found[0].masked():
                raise IllegalMove(f"{seat_name(symbolic.seat)} can't have seen that", [found[0].masked()], "unseen")
            menu.read(text, self.expected(), symbolic.remembered, symbolic.game)
        offer, unseen, distinct = cases[0].offer, HIDDEN in move.split(), menu.distinct(self.layout)
        sentence = move_sentence(symbolic.game, menu.turn, move)
        if found and len(cases) == 1 and offer.why and (offer.when is not None or unseen):
            sentence = f"{sentence[:-1]} ({offer.why})."
        audience = self.layout.everyone if unseen else menu.audience(offer, self.layout)
        # Where offers overlap in secret, seats that see the same move may still learn different things from it.
        alike = found and not menu.murky
        clue, zones = symbolic.clue(sentence, audience if alike else ()), self.observed.snapshot(menu.reads)
        picked: CardSum = ()
        answer: Any
        if move == HIDDEN:
            self._require([case.when for case in cases], zones, clue)
            template, answer = MoveTemplate(move), Unseen()
        elif unseen:
            picked = self._unseen(cases, zones, clue)
            bundles = tuple(bundle for bundle, _ in picked)
            template = MoveTemplate(move, bundles, lambda cards: offer.move(tuple(sorted(sum(cards, ())))))
            among = len(self.observed.choices) if len(picked) > 1 else None
            answer = offer.words + tuple(Unseen((bundle,), among, forgotten) for bundle in picked)
        else:
            self._seen(cases, move, zones, clue)
            template, answer = MoveTemplate(move), menu.answer(move, self.layout)
        taken = [case.alone() for case in cases] if move == HIDDEN else [offer if distinct is menu else Offer(move)]
        self.observed.choices.append(Choice(distinct, tuple(taken), zones, picked, len(self.observed.templates) - 1))
        return template, answer

    def _sealed(self, menu: Ballot, text: str) -> str:
        if self.symbolic.seat == menu.turn and text != HIDDEN:
            return menu.read(text, self.expected(), self.symbolic.remembered, self.symbolic.game)
        if text == HIDDEN or (text.endswith(HIDDEN) and any(text.split()[0] == o.words[0] for o in menu.offers)):
            return HIDDEN
        if menu.split(text):
            raise IllegalMove(f"{seat_name(self.symbolic.seat)} can't have seen that yet", [HIDDEN], "unseen")
        return menu.read(text, [HIDDEN], self.symbolic.remembered, self.symbolic.game)

    def _seen(self, cases: Sequence[Case], move: str, zones: dict[str, CardSum], clue: int) -> None:
        ways = [(case.offer.zone, case.offer.pick_in(move) or ()) for case in cases]
        if len(set(ways)) > 1:
            self._require([both(c.when, includes(*way)) for c, way in zip(cases, ways, strict=True)], zones, clue)
            return
        self._require([case.when for case in cases], zones, clue)
        zone, cards = ways[0]
        picked: CardSum = ()
        for card in cards:
            bundle = Bundle(self.layout.zones[zone].sort, 1, less(zones[zone], picked), cards=(card,), clue=clue)
            picked += self.observed.add(bundle)
            self.symbolic.picked.setdefault((zone, card), []).append(picked[-1:])

    def _unseen(self, cases: Sequence[Case], zones: dict[str, CardSum], clue: int) -> CardSum:
        offer, sources = cases[0].offer, sorted({case.offer.zone for case in cases})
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

    def _allows_unseen(self, case: Case) -> Fact:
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

"""A game followed from one chair: the rules run on a sketch, one noted step at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement, islice
from typing import TYPE_CHECKING, Any

from tablekit.core.chance import Deal, Draw
from tablekit.core.errors import IllegalMove, Unwritten, unknown
from tablekit.core.events import Step, move_sentence, names, seen_events
from tablekit.core.facts import AnyOf, count
from tablekit.core.flow import Choice, Limit, Pack, Slot, Sum, Test, less
from tablekit.core.layout import HIDDEN
from tablekit.core.menus import Menu, Offer, tidy
from tablekit.core.notes import Notes
from tablekit.core.protocol import seat_name
from tablekit.core.sketch import Sketch, Unrevealed, Unseen

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame

LONGEST_LIST = 200


class Chair:
    def __init__(self, game: CardGame, seat: int | None, steps: Iterable[Step] = ()) -> None:
        self.game, self.seat, self.layout = game, seat, game.layout
        self.sketch = Sketch(game, seat)
        self.flow = self.sketch.flow
        self.steps: list[Step] = []
        self.notes: list[Notes] = []
        self.missing = ""
        """The first line of a final reveal that the notes lack."""
        self._picked: tuple[str, tuple[str, ...]] = "", ()
        self.sketch._begin((game.rules,))
        for step in steps:
            self.step(step.move, [str(event) for event in step.events if event.kind != "said"])

    @property
    def turn(self) -> int | None:
        question = self.sketch._question
        return None if self.missing or question is None else question.turn

    def step(self, move: str, notes: Iterable[str] = ()) -> None:
        """Take one step. After an error the chair is spoilt."""
        sketch, question, move = self.sketch, self.sketch._question, tidy(move)
        if self.missing:
            raise Unwritten(self.missing)
        if question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over")
        sketch._records, sketch.notes, self._picked = [], Notes(self.layout, notes), ("", ())
        self.flow.slots.append(Slot(move))
        if isinstance(question, Menu):
            slot, answer = self._choose(question, move)
        elif isinstance(question, Draw):
            slot, answer = self._draw(question, move)
        elif isinstance(question, Deal):
            slot, answer = self._deal(question, move)
        else:
            move, answer = question.read(move, sketch._zones, self.layout)
            slot = Slot(move)
        self.flow.slots[-1] = slot
        try:
            sketch._resume(answer)
        except Unrevealed as error:
            self.missing = error.line
        sketch.notes.finish()
        self.notes.append(sketch.notes)
        self.steps.append(Step(question.turn, slot.move, seen_events(sketch._records, self.seat, *self._picked)))

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next as the seat would write them, as far as its memory rules none out."""
        question, zones = self.sketch._question, self.sketch._zones
        if question is None or self.missing:
            return ()
        if isinstance(question, Menu):
            return tuple(dict.fromkeys(move for offer in question.offers for move in self._moves(question, offer)))
        if isinstance(question, Deal):
            return (question.write([HIDDEN] * size for size in question.sizes.values()),)
        if isinstance(question, Draw):
            moves = (f"{question.verb} {card}" for (card,) in self._picks(question.source, 1))
            return tuple(dict.fromkeys(question.mask(move, self.seat, self.layout) for move in moves))
        moves = (move for move, _ in islice(question.outcomes(zones), LONGEST_LIST + 1))
        return listed if len(listed := tuple(moves)) <= LONGEST_LIST else (f"{question.verb} {HIDDEN}",)

    def _moves(self, menu: Menu, offer: Offer) -> Iterator[str]:
        if offer.when is None or self.sketch.evident(offer.when) is not False:
            seen = self.seat in menu.audience(offer, self.layout)
            for pick in self._picks(offer.zone, offer.count) if offer.zone else [()]:
                if pick not in offer.but:
                    yield " ".join((offer.phrase, *pick)) if seen else offer.masked()

    def _picks(self, zone: str, size: int) -> Iterator[tuple[str, ...]]:
        held = self.sketch._zones[zone]
        for pick in combinations_with_replacement(sorted(self.layout.kinds(zone)), size):
            if sum(max(0, pick.count(card) - held.count(card)) for card in set(pick)) <= held.count(HIDDEN):
                yield pick

    def _clue(self, turn: int, move: str, rule: str = "", audience: Iterable[int | None] = ()) -> int:
        sentence = move_sentence(self.game, turn, move)
        return self.sketch.clue(f"{sentence[:-1]} ({rule})." if rule else sentence, set(audience))

    def _choose(self, menu: Menu, text: str) -> tuple[Slot, Any]:
        flow, found = self.flow, menu.split(text)
        if found and self.seat not in menu.audience(found[0], self.layout) and text != found[0].masked():
            raise IllegalMove(f"{seat_name(self.seat)} can't have seen that", [found[0].masked()])
        offers = [found[0]] if found else [offer for offer in menu.offers if offer.masked() == text]
        move = " ".join((found[0].phrase, *found[1])) if found else text
        if not any(move in self._moves(menu, offer) for offer in offers):
            menu.read(text, self.expected(), self.sketch._zones, self.game)
        if not found:
            offers = [offer for offer in offers if self.seat not in menu.audience(offer, self.layout)]
        rule = offers[0].why if found and (offers[0].when is not None or HIDDEN in found[1]) else ""
        audience = menu.audience(offers[0], self.layout) if HIDDEN not in move.split() else self.layout.everyone
        clue, zones = self._clue(menu.turn, move, rule, audience if found else ()), flow.snapshot(menu.reads)
        guards = tuple(offer.when for offer in offers if offer.when is not None)
        if len(guards) == len(offers):
            flow.tests.append(Test(guards[0] if len(guards) == 1 else AnyOf(guards), zones, clue))
        if not found:
            flow.choices.append(Choice(menu, tuple(offers), zones, ()))
            return Slot(move), Unseen()
        offer, cards = found
        picked: Sum = ()
        for card in cards:
            known = None if card == HIDDEN else (card,)
            source = less(zones[offer.zone], picked)
            picked += flow.add(Pack(self.layout.zones[offer.zone].sort, 1, source, cards=known, clue=clue))
        if HIDDEN not in cards:
            flow.choices.append(Choice(menu, (offer,), zones, ()))
            for card, pack in zip(cards, picked, strict=True):
                self.sketch.picked.setdefault((offer.zone, card), []).append((pack,))
            self._picked = offer.zone, cards
            return Slot(move), offer.words() + cards
        flow.choices.append(Choice(menu, (offer,), zones, picked))
        self._forbid(offer, picked, clue)
        slot = Slot(
            move, tuple(pack for pack, _ in picked), lambda packs: " ".join([offer.phrase, *sorted(sum(packs, ()))])
        )
        return slot, offer.words() + tuple(Unseen((pack,)) for pack in picked)

    def _forbid(self, offer: Offer, picked: Sum, clue: int) -> None:
        for cards in offer.but:
            if len(cards) == offer.count and all(card in self.layout.copies for card in cards):
                if offer.count == 1:
                    self.flow.limits.append(Limit(picked, {}, {cards[0]: 0}, clue))
                else:
                    fewer = AnyOf(tuple(count(offer.zone, card) < cards.count(card) for card in cards))
                    self.flow.tests.append(Test(fewer, {offer.zone: picked}, clue))

    def _draw(self, draw: Draw, text: str) -> tuple[Slot, Any]:
        card, kinds = " ".join(draw.words(text)), self.layout.kinds(draw.source)
        if text not in (expected := self.expected()):
            if card == HIDDEN:
                reason = f"{seat_name(self.seat)} saw this card, so it must be named"
            elif card not in kinds:
                reason = unknown("card", card, kinds)
            elif f"{draw.verb} {HIDDEN}" in expected:
                reason = f"{seat_name(self.seat)} can't have seen this card"
            else:
                reason = f"{self.layout.zones[draw.source].title} holds no {card}"
            raise IllegalMove(reason, expected)
        pack = self._blind(draw.source, self.flow.zones[draw.source], (card,), self._clue(draw.turn, text))
        self.sketch.lift(draw.source, (card,), pack)
        self.sketch.lay(draw.to, (card,), pack)
        if card != HIDDEN:
            return Slot(text), card
        return Slot(text, (pack[0][0],), lambda packs: f"{draw.verb} {packs[0][0]}"), Unseen(pack)

    def _deal(self, deal: Deal, text: str) -> tuple[Slot, Any]:
        hands = dict(zip(deal.sizes, deal.hands(text, self.layout), strict=True))
        for zone, hand in hands.items():
            title, seen = self.layout.zones[zone].title, self.seat in self.layout.viewers[zone]
            if seen and HIDDEN in hand:
                raise IllegalMove(f"{seat_name(self.seat)} saw {title}, so its cards must be named")
            if not seen and set(hand) - {HIDDEN}:
                raise IllegalMove(f"{seat_name(self.seat)} can't have seen {title}: write ? for its cards")
        sketch, move, first = self.sketch, deal.write(hands.values()), deal.sources[0]
        sights = len(self.flow.sights)
        for cards, packs in [sketch.empty(source) for source in deal.sources]:
            sketch.lay(first, cards, packs)
        dealt = {}
        # The hands in sight go first, so that the others are drawn from what is left.
        for zone in sorted(hands, key=lambda zone: HIDDEN in hands[zone]):
            clue = sketch.clue(f"The deal puts {names(self.game, hands[zone])} in {self.layout.zones[zone].title}.")
            dealt[zone] = self._blind(first, self.flow.zones[first], hands[zone], clue)
            sketch.lift(first, hands[zone], dealt[zone])
        del self.flow.sights[sights:]  # the shuffle happens out of sight, even where the source is a hand
        if not sketch.size(first):
            sketch.empty(first)
        for zone, hand in hands.items():
            sketch.lay(zone, hand, dealt[zone])
        return Slot(move, tuple(dealt[zone][0][0] for zone in hands), deal.write), Unseen()

    def _blind(self, zone: str, source: Sum, cards: tuple[str, ...], clue: int) -> Sum:
        known = None if HIDDEN in cards else cards
        return self.flow.add(Pack(self.layout.zones[zone].sort, len(cards), source, True, known, clue))

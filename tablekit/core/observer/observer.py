"""A game followed from one chair: the rules run on a sketch, one noted step at a time."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from tablekit.core.errors import IllegalMove, Peek, Unwritten, unknown
from tablekit.core.narration import move_sentence, names
from tablekit.core.observer.ballots import Sealed
from tablekit.core.observer.constraints import Pack, Slot, Sum
from tablekit.core.observer.evidence import Evidence
from tablekit.core.observer.notes import Notes
from tablekit.core.observer.symbolic_table import Sketch, Unrevealed, Unseen
from tablekit.core.protocol import seat_name
from tablekit.core.table.chance import Deal, Draw, Roll
from tablekit.core.table.events import Step, notes_of, seen_step
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import tidy
from tablekit.core.table.run import Run

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame

LONGEST_LIST = 200


class Chair:
    def __init__(self, game: CardGame, seat: int | None, steps: Iterable[Step] = ()) -> None:
        self.game, self.seat, self.layout = game, seat, game.layout
        self.run = Run(game, game.layout.start, {}, lambda run: Sketch(run, seat))
        self.sketch = self.run.table
        self.flow = self.sketch.flow
        self.steps = self.sketch.steps
        self.notes: list[Notes] = []
        self.missing = ""
        """The first line of a final reveal that the notes lack."""
        self.run.begin((game.rules,))
        self.sketch.finish()
        for step in steps:
            self.step(step.move, notes_of(step))

    @property
    def turn(self) -> int | None:
        question = self.run.question
        return None if self.missing or question is None else question.turn

    def step(self, move: str, notes: Iterable[str] = ()) -> None:
        """Take one step. After an error the chair is spoilt."""
        sketch, question, move = self.sketch, self.run.question, tidy(move)
        if self.missing:
            raise Unwritten(self.missing)
        if question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over", kind="over")
        self.run.records.clear()
        sketch.notes = Notes(self.layout, notes)
        self.flow.slots.append(Slot(move))
        if isinstance(question, Menu):
            slot, answer = Evidence(question, sketch).take(move)
        elif isinstance(question, Draw):
            slot, answer = self._draw(question, move)
        elif isinstance(question, Roll):
            slot, answer = self._roll(question, move)
        elif isinstance(question, Deal):
            slot, answer = self._deal(question, move)
        else:
            move, answer = question.read(move, self.run.zones, self.layout)
            slot = Slot(move)
        self.flow.slots[-1] = slot
        move = answer.move if isinstance(answer, Sealed) else slot.move
        sketch.start(question, move)
        try:
            self.run.resume(answer)
        except Unrevealed as error:
            self.missing = error.line
        sketch.finish()
        self.notes.append(sketch.notes)
        self.steps.append(seen_step(question, move, self.run.records, self.seat))

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next as the seat would write them, as far as its memory rules none out."""
        question, zones = self.run.question, self.run.zones
        if question is None or self.missing:
            return ()
        if isinstance(question, Menu):
            return Evidence(question, self.sketch).expected()
        if isinstance(question, Deal):
            return (question.write([HIDDEN] * size for size in question.sizes.values()),)
        if isinstance(question, Draw):
            moves = (f"{question.verb} {card}" for (card,) in self.sketch.picks(question.source, 1))
            return tuple(dict.fromkeys(question.mask(move, self.seat, self.layout) for move in moves))
        moves = (move for move, _ in islice(question.outcomes(zones), LONGEST_LIST + 1))
        return listed if len(listed := tuple(moves)) <= LONGEST_LIST else (f"{question.verb} {HIDDEN}",)

    def _draw(self, draw: Draw, text: str) -> tuple[Slot, Any]:
        card, kinds = " ".join(draw.words(text)), self.layout.kinds(draw.source)
        if text not in (expected := self.expected()):
            who = seat_name(self.seat)
            if card == HIDDEN:
                raise IllegalMove(f"{who} saw this card, so it must be named", expected, "unnamed", card)
            if card not in kinds:
                raise IllegalMove(unknown("card", card, kinds), expected, "card", card)
            if f"{draw.verb} {HIDDEN}" in expected:
                raise IllegalMove(f"{who} can't have seen this card", expected, "unseen", card)
            raise IllegalMove(f"{self.layout.zones[draw.source].title} holds no {card}", expected, "held", card)
        clue = self.sketch.clue(move_sentence(self.game, draw.turn, text, draw.zones))
        pack = self._blind(draw.source, self.flow.zones[draw.source], (card,), clue)
        self.sketch.lift(draw.source, (card,), pack)
        self.sketch.lay(draw.to, (card,), pack)
        if card != HIDDEN:
            return Slot(text), card
        return Slot(text, (pack[0][0],), lambda packs: f"{draw.verb} {packs[0][0]}"), Unseen(pack)

    def _hands(self, deal: Deal, text: str) -> dict[str, tuple[str, ...]]:
        hands = dict(zip(deal.sizes, deal.hands(text, self.layout), strict=True))
        for zone, hand in hands.items():
            title, seen = self.layout.zones[zone].title, self.seat in self.layout.viewers[zone]
            if seen and HIDDEN in hand:
                raise IllegalMove(f"{seat_name(self.seat)} saw {title}, so its cards must be named", kind="unnamed")
            if not seen and set(hand) - {HIDDEN}:
                raise IllegalMove(
                    f"{seat_name(self.seat)} can't have seen {title}: write ? for its cards", kind="unseen"
                )
        return hands

    def _roll(self, roll: Roll, text: str) -> tuple[Slot, Any]:
        flow, hands = self.flow, self._hands(roll, text)
        packs: list[int] = []
        for zone, hand in hands.items():
            self.sketch.empty(zone)
            clue = self.sketch.clue(f"The roll puts {names(self.game, hand)} in {self.layout.zones[zone].title}.")
            for die in hand:
                dice = self._blind(zone, flow.supply(self.layout.zones[zone].sort, roll.faces), (die,), clue)
                self.sketch.lay(zone, (die,), dice)
                packs.append(dice[0][0])
        return Slot(
            roll.write(hands.values()), tuple(packs), lambda dice: roll.write(roll.cut(sum(dice, ())))
        ), Unseen()

    def _deal(self, deal: Deal, text: str) -> tuple[Slot, Any]:
        hands = self._hands(deal, text)
        sketch, move, first = self.sketch, deal.write(hands.values()), deal.sources[0]
        sights = len(self.flow.sights)
        if first in self.layout.rows:
            raise Peek(f"{first} keeps its order, so it can't be shuffled")
        for cards, packs in [sketch.empty(source) for source in deal.sources]:
            sketch.lay(first, cards, packs)
        dealt = {}
        # The hands in sight go first, so that the others are drawn from what is left.
        for zone in sorted(hands, key=lambda zone: HIDDEN in hands[zone]):
            clue = sketch.clue(f"The deal puts {names(self.game, hands[zone])} in {self.layout.zones[zone].title}.")
            dealt[zone] = self._blind(first, self.flow.zones[first], hands[zone], clue)
            sketch.lift(first, hands[zone], dealt[zone])
        del self.flow.sights[sights:]  # the shuffle happens out of sight, even where the source is a hand
        if not (left := sketch.size(first)):
            sketch.empty(first)
        for zone, hand in hands.items():
            sketch.lay(zone, hand, dealt[zone])
        if left:
            sketch.look_again(first)
        return Slot(move, tuple(dealt[zone][0][0] for zone in hands), deal.write), Unseen()

    def _blind(self, zone: str, source: Sum, cards: tuple[str, ...], clue: int) -> Sum:
        known = None if HIDDEN in cards else cards
        return self.flow.add(Pack(self.layout.zones[zone].sort, len(cards), source, True, known, clue))

"""A game followed from one chair: the rules run on a sketch, one noted step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from tablekit.core.errors import IllegalMove, Peek, Unanswered, Unwritten, unknown
from tablekit.core.narration import move_sentence, names
from tablekit.core.observer.ballots import Sealed
from tablekit.core.observer.constraints import Bundle, CardSum, MoveTemplate
from tablekit.core.observer.evidence import Evidence
from tablekit.core.observer.notes import Notes
from tablekit.core.observer.symbolic_table import SymbolicTable, Unrevealed, Unseen
from tablekit.core.protocol import seat_name
from tablekit.core.table.chance import Deal, Draw, Roll
from tablekit.core.table.events import Step, notes_of, seen_step
from tablekit.core.table.layout import HIDDEN, Zones
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import tidy
from tablekit.core.table.run import Run
from tablekit.core.table.verbs import Question, Record, Then

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame

LONGEST_LIST = 200
SPACING = 50


class Checkpoint(NamedTuple):
    """All that a chair held as a rule was about to start, which is in the middle of a step."""

    then: Then
    zones: Zones
    board: dict[str, Any]
    records: tuple[Record, ...]
    symbolic: SymbolicTable
    notes: tuple[Notes, ...]
    question: Question
    move: str


class Observer:
    """A generator can't be copied, so a second way on from a step starts at a checkpoint, and not at the deal."""

    def __init__(self, game: CardGame, seat: int | None, *, checkpoint: Checkpoint | None = None) -> None:
        self.game, self.seat, self.layout = game, seat, game.layout
        if checkpoint:
            self.run = Run(game, checkpoint.zones, checkpoint.board, checkpoint.symbolic.copy)
        else:
            self.run = Run(game, game.layout.start, {}, lambda run: SymbolicTable(run, seat))
        self.symbolic = self.run.table
        self.observed = self.symbolic.observed
        self.steps = self.symbolic.steps
        self.notes: list[Notes] = []
        self.checkpoint = checkpoint
        self.stopped: Unwritten | None = None
        """Why the rules can't be followed further: the notes lack an answer, or the cards that were laid open."""
        if checkpoint:
            self.notes += checkpoint.notes
            self.run.records += checkpoint.records
            self._go_on(checkpoint.question, checkpoint.move, partial(self.run.begin, checkpoint.then))
        else:
            self.run.begin((game.rules,))
            self.symbolic.finish()

    @property
    def missing(self) -> str:
        return self.stopped.line if self.stopped else ""

    @property
    def turn(self) -> int | None:
        question = self.run.question
        return None if self.missing or question is None else question.turn

    def follow(self, steps: Sequence[Step]) -> None:
        """Take those of a view's steps that have not been taken yet."""
        for step in steps[len(self.steps) :]:
            self.step(step.move, notes_of(step))

    def step(self, move: str, notes: Iterable[str] = ()) -> None:
        """Take one step. After an error the chair is spoilt."""
        symbolic, question, move = self.symbolic, self.run.question, tidy(move)
        if self.stopped:
            raise Unwritten(self.stopped.line, self.stopped.legal)
        if question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over", kind="over")
        self.run.records.clear()
        symbolic.notes = Notes(self.layout, notes)
        self.observed.templates.append(MoveTemplate(move))
        if isinstance(question, Menu):
            template, answer = Evidence(question, symbolic).take(move)
        elif isinstance(question, Draw):
            template, answer = self._draw(question, move)
        elif isinstance(question, Roll):
            template, answer = self._roll(question, move)
        elif isinstance(question, Deal):
            template, answer = self._deal(question, move)
        else:
            move, answer = question.read(move, self.run.zones, self.layout)
            template = MoveTemplate(move)
        self.observed.templates[-1] = template
        move = answer.move if isinstance(answer, Sealed) else template.move
        symbolic.start(question, move)
        self._go_on(question, move, partial(self.run.resume, answer))

    def _go_on(self, question: Question, move: str, run_rules: Callable[[], None]) -> None:
        """Run the rules to the end of the step."""
        self.run.on_rule = partial(self._save, question, move)
        try:
            run_rules()
        except (Unrevealed, Unanswered) as error:
            if isinstance(error, Unanswered) and self.symbolic.notes.lines:
                raise
            self.stopped = error
        finally:
            self.run.on_rule = None
        self.symbolic.finish()
        self.notes.append(self.symbolic.notes)
        self.steps.append(seen_step(question, move, self.run.records, self.seat))

    def _save(self, question: Question, move: str, then: Then) -> None:
        """Checkpoints grow with the game, so they are spaced ever wider."""
        run, last = self.run, len(self.checkpoint.notes) if self.checkpoint else -1
        if len(self.notes) > last + last // SPACING:
            cards = run.zones.copy(), self.symbolic.board.copy(), tuple(run.records)
            self.checkpoint = Checkpoint(then, *cards, self.symbolic.copy(), tuple(self.notes), question, move)

    def forgettable(self) -> tuple[str, ...]:
        """Secret picks with `?` for cards that the seat saw, which it may write if it forgot them."""
        question = self.run.question
        return Evidence(question, self.symbolic).forgettable() if isinstance(question, Menu) else ()

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next as the seat would write them, as far as its memory rules none out."""
        question, zones = self.run.question, self.run.zones
        if question is None or self.missing:
            return ()
        if isinstance(question, Menu):
            return Evidence(question, self.symbolic).expected()
        if isinstance(question, Deal):
            return (question.write([HIDDEN] * size for size in question.sizes.values()),)
        if isinstance(question, Draw):
            moves = (f"{question.verb} {card}" for (card,) in self.symbolic.picks(question.source, 1))
            return tuple(dict.fromkeys(question.mask(move, self.seat, self.layout) for move in moves))
        moves = (move for move, _ in islice(question.outcomes(zones), LONGEST_LIST + 1))
        return listed if len(listed := tuple(moves)) <= LONGEST_LIST else (f"{question.verb} {HIDDEN}",)

    def _draw(self, draw: Draw, text: str) -> tuple[MoveTemplate, Any]:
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
        clue = self.symbolic.clue(move_sentence(self.game, draw.turn, text, draw.zones))
        bundle = self._blind(draw.source, self.observed.zones[draw.source], (card,), clue)
        self.symbolic.lift(draw.source, (card,), bundle)
        self.symbolic.lay(draw.to, (card,), bundle)
        if card != HIDDEN:
            return MoveTemplate(text), card
        return MoveTemplate(text, (bundle[0][0],), lambda bundles: f"{draw.verb} {bundles[0][0]}"), Unseen(bundle)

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

    def _roll(self, roll: Roll, text: str) -> tuple[MoveTemplate, Any]:
        observed, hands = self.observed, self._hands(roll, text)
        bundles: list[int] = []
        for zone, hand in hands.items():
            self.symbolic.empty(zone)
            clue = self.symbolic.clue(f"The roll puts {names(self.game, hand)} in {self.layout.zones[zone].title}.")
            sort, odds = self.layout.zones[zone].sort, None if roll.is_fair else roll.faces
            for die in hand:
                known = None if die == HIDDEN else (die,)
                dice = observed.add(
                    Bundle(sort, 1, observed.supply(sort, tuple(roll.faces)), True, known, clue, odds=odds)
                )
                self.symbolic.lay(zone, (die,), dice)
                bundles.append(dice[0][0])
        return MoveTemplate(
            roll.write(hands.values()), tuple(bundles), lambda dice: roll.write(roll.cut(sum(dice, ())))
        ), Unseen()

    def _deal(self, deal: Deal, text: str) -> tuple[MoveTemplate, Any]:
        hands = self._hands(deal, text)
        symbolic, move, first = self.symbolic, deal.write(hands.values()), deal.sources[0]
        sights = len(self.observed.sights)
        if first in self.layout.rows:
            raise Peek(f"{first} keeps its order, so it can't be shuffled")
        for cards, bundles in [symbolic.empty(source) for source in deal.sources]:
            symbolic.lay(first, cards, bundles)
        dealt = {}
        # The hands in sight go first, so that the others are drawn from what is left.
        for zone in sorted(hands, key=lambda zone: HIDDEN in hands[zone]):
            clue = symbolic.clue(f"The deal puts {names(self.game, hands[zone])} in {self.layout.zones[zone].title}.")
            dealt[zone] = self._blind(first, self.observed.zones[first], hands[zone], clue)
            symbolic.lift(first, hands[zone], dealt[zone])
        del self.observed.sights[sights:]  # the shuffle happens out of sight, even where the source is a hand
        if not (left := symbolic.size(first)):
            symbolic.empty(first)
        for zone, hand in hands.items():
            symbolic.lay(zone, hand, dealt[zone])
        if left:
            symbolic.look_again(first)
        return MoveTemplate(move, tuple(dealt[zone][0][0] for zone in hands), deal.write), Unseen()

    def _blind(self, zone: str, source: CardSum, cards: tuple[str, ...], clue: int) -> CardSum:
        known = None if HIDDEN in cards else cards
        return self.observed.add(Bundle(self.layout.zones[zone].sort, len(cards), source, True, known, clue))

"""A game as one seat follows it: the rules run on a symbolic table, one noted step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from tablekit.core.errors import IllegalMove, Peek, Unanswered, Unwritten, unknown
from tablekit.core.narration import move_sentence, names
from tablekit.core.observer.ballots import Sealed
from tablekit.core.observer.constraints import Bundle, CardSum, MoveTemplate
from tablekit.core.observer.evidence import Evidence
from tablekit.core.observer.memory import Memory, Unseen
from tablekit.core.observer.notes import Notes
from tablekit.core.observer.symbolic_table import SymbolicTable, Unrevealed
from tablekit.core.protocol import seat_name
from tablekit.core.table.chance import Deal, Draw, Roll
from tablekit.core.table.events import Question, Step, notes_of
from tablekit.core.table.execution import Execution
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import tidy
from tablekit.core.table.rulebook import Rulebook
from tablekit.core.table.verbs import Then, Workspace

LONGEST_LIST = 200
"""A chance step with more outcomes than this is expected as one move with a blank."""
SPACING = 50
"""A checkpoint is as large as the game so far, so they are spaced a step wider after every so many steps."""


class Checkpoint(NamedTuple):
    """All that an observer held as a rule was about to start, which is in the middle of a step."""

    then: Then
    table: SymbolicTable
    notes: tuple[Notes, ...]


class Observer:
    """Follows a game from one seat, and writes down what it sees as `observed`, a set of constraints.

    A running rule can't be copied, so to go on from a step a second time, a new observer starts at a checkpoint.
    """

    def __init__(self, game: Rulebook, seat: int | None, *, checkpoint: Checkpoint | None = None) -> None:
        self.game = game
        self.seat = seat
        self.layout = game.layout
        if checkpoint:
            self.table, self.memory, work = checkpoint.table.fork()
        else:
            work = Workspace(game.layout.start)
            self.memory = Memory(game, seat, work.zones)
            self.table = SymbolicTable(self.memory, work)
        self.run = Execution(game, work, self.table)
        self.observed = self.memory.observed
        self.steps = self.table.steps
        self.notes: list[Notes] = list(checkpoint.notes) if checkpoint else []
        """Those of each step."""
        self.checkpoint = checkpoint
        self.stopped: Unwritten | None = None
        """Why the rules can't be followed further: the notes lack an answer, or the cards that were laid open."""
        if checkpoint:
            self._finish_step(partial(self.run.begin, checkpoint.then))
        else:
            self.run.begin((game.rules,))
            self.table.close_step()

    @property
    def question(self) -> Question | None:
        """The step that comes next, if the rules can be followed to one."""
        return None if self.stopped else self.run.question

    @property
    def turn(self) -> int | None:
        return self.question.turn if self.question else None

    def follow(self, steps: Sequence[Step]) -> None:
        """Take those of a view's steps that have not been taken yet."""
        for step in steps[len(self.steps) :]:
            self.step(step.move, notes_of(step))

    def step(self, move: str, notes: Iterable[str] = ()) -> None:
        """Take one step. After an error the observer is of no more use."""
        move = tidy(move)
        question = self.question
        if self.stopped:
            raise Unwritten(self.stopped.line, self.stopped.legal)
        if question is None:
            raise IllegalMove(f"{move!r} can't come now: the game is over", kind="over")
        self.run.work.observations.clear()
        self.memory.notes = Notes(self.layout, notes)
        self.memory.transfers = ()
        self.observed.templates.append(MoveTemplate(move))
        template, answer = self._take(question, move)
        self.observed.templates[-1] = template
        self.table.open_step(question, answer.move if isinstance(answer, Sealed) else template.move)
        self._finish_step(partial(self.run.resume, answer))

    def expected(self) -> tuple[str, ...]:
        """The moves that may come next as the seat would write them, as far as its memory rules none out."""
        zones = self.memory.zones
        match self.question:
            case None:
                return ()
            case Menu() as menu:
                return Evidence(menu, self.memory).expected()
            case Deal() as deal:
                return (deal.write([HIDDEN] * size for size in deal.sizes.values()),)
            case Draw() as draw:
                moves = (f"{draw.verb} {card}" for (card,) in self.memory.picks(draw.source, 1))
                return tuple(dict.fromkeys(draw.mask(move, self.seat, zones, self.layout) for move in moves))
            case chance:
                listed = tuple(move for move, _ in islice(chance.outcomes(zones), LONGEST_LIST + 1))
                return listed if len(listed) <= LONGEST_LIST else (f"{chance.verb} {HIDDEN}",)

    def forgettable(self) -> tuple[str, ...]:
        """Secret picks with `?` for cards that the seat saw, which it may write if it forgot them."""
        return Evidence(self.question, self.memory).forgettable() if isinstance(self.question, Menu) else ()

    def _finish_step(self, run_rules: Callable[[], None]) -> None:
        self.run.on_rule = self._save
        try:
            run_rules()
        except Unrevealed as error:
            self.stopped = error
        except Unanswered as error:
            if self.memory.notes.lines:  # what is noted of later sights needs the answer
                raise
            self.stopped = error
        finally:
            self.run.on_rule = None
        self.table.close_step()
        self.notes.append(self.memory.notes)

    def _save(self, then: Then) -> None:
        last = len(self.checkpoint.notes) if self.checkpoint else -1
        if len(self.notes) > last + last // SPACING:
            self.checkpoint = Checkpoint(then, self.table.fork()[0], tuple(self.notes))

    def _take(self, question: Question, text: str) -> tuple[MoveTemplate, Any]:
        """Add a move to the constraints. The answer is its template, and what the rules get for it."""
        match question:
            case Menu():
                return Evidence(question, self.memory).take(text)
            case Draw():
                return self._draw(question, text)
            case Roll():
                return self._roll(question, text)
            case Deal():
                return self._deal(question, text)
        move, answer = question.read(text, self.memory.zones, self.layout)
        return MoveTemplate(move), answer

    def _draw(self, draw: Draw, text: str) -> tuple[MoveTemplate, Any]:
        card = " ".join(draw.words(text))
        if text not in self.expected():
            raise self._wrong_card(draw, card)
        clue = self.memory.clue(move_sentence(self.game, draw.turn, text, draw.zones))
        bundle = self._blind(draw.source, (card,), clue)
        self.memory.lift(draw.source, (card,), bundle)
        self.memory.lay(draw.to, (card,), bundle)
        if card != HIDDEN:
            return MoveTemplate(text), card
        return MoveTemplate(text, (bundle[0][0],), lambda bundles: f"{draw.verb} {bundles[0][0]}"), Unseen(bundle)

    def _wrong_card(self, draw: Draw, card: str) -> IllegalMove:
        who = seat_name(self.seat)
        expected = self.expected()
        kinds = self.layout.kinds(draw.source)
        if card == HIDDEN:
            return IllegalMove(f"{who} saw this card, so it must be named", expected, "unnamed", card)
        if card not in kinds:
            return IllegalMove(unknown("card", card, kinds), expected, "card", card)
        if f"{draw.verb} {HIDDEN}" in expected:
            return IllegalMove(f"{who} can't have seen this card", expected, "unseen", card)
        return IllegalMove(f"{self.layout.zones[draw.source].title} holds no {card}", expected, "held", card)

    def _hands(self, deal: Deal, text: str) -> dict[str, tuple[str, ...]]:
        who = seat_name(self.seat)
        hands = dict(zip(deal.sizes, deal.hands(text, self.layout), strict=True))
        for zone, hand in hands.items():
            title = self.layout.zones[zone].title
            seen = self.seat in self.layout.viewers[zone]
            if seen and HIDDEN in hand:
                raise IllegalMove(f"{who} saw {title}, so its cards must be named", kind="unnamed")
            if not seen and set(hand) - {HIDDEN}:
                raise IllegalMove(f"{who} can't have seen {title}: write ? for its cards", kind="unseen")
        return hands

    def _roll(self, roll: Roll, text: str) -> tuple[MoveTemplate, Any]:
        hands = self._hands(roll, text)
        odds = None if roll.is_fair else roll.faces
        dice: list[int] = []
        for name, hand in hands.items():
            zone = self.layout.zones[name]
            self.memory.lift_all(name)
            clue = self.memory.clue(f"The roll puts {names(self.game, hand)} in {zone.title}.")
            for face in hand:
                faces = self.observed.supply(zone.sort, tuple(roll.faces))
                known = None if face == HIDDEN else (face,)
                die = self.observed.add(Bundle(zone.sort, 1, faces, True, known, clue, odds=odds))
                self.memory.lay(name, (face,), die)
                dice.append(die[0][0])
        move = roll.write(hands.values())
        return MoveTemplate(move, tuple(dice), lambda faces: roll.write(roll.cut(sum(faces, ())))), Unseen()

    def _deal(self, deal: Deal, text: str) -> tuple[MoveTemplate, Any]:
        memory = self.memory
        hands = self._hands(deal, text)
        first = deal.sources[0]
        sights = len(self.observed.sights)
        if first in self.layout.rows:
            raise Peek(f"{first} keeps its order, so it can't be shuffled")
        for cards, bundles in [memory.lift_all(source) for source in deal.sources]:
            memory.lay(first, cards, bundles)
        dealt = {}
        # The hands in sight go first, so that the others are drawn from what is left.
        for zone in sorted(hands, key=lambda zone: HIDDEN in hands[zone]):
            clue = memory.clue(f"The deal puts {names(self.game, hands[zone])} in {self.layout.zones[zone].title}.")
            dealt[zone] = self._blind(first, hands[zone], clue)
            memory.lift(first, hands[zone], dealt[zone])
        del self.observed.sights[sights:]  # the shuffle happens out of sight, even where the source is a hand
        left_over = memory.zones[first]
        if not left_over:
            memory.lift_all(first)
        for zone, hand in hands.items():
            memory.lay(zone, hand, dealt[zone])
        if left_over:
            self.table.look_at_leftovers(first)
        return MoveTemplate(
            deal.write(hands.values()), tuple(dealt[zone][0][0] for zone in hands), deal.write
        ), Unseen()

    def _blind(self, source: str, cards: tuple[str, ...], clue: int) -> CardSum:
        """A new bundle of cards that come out of a zone at random."""
        known = None if HIDDEN in cards else cards
        sort = self.layout.zones[source].sort
        return self.observed.add(Bundle(sort, len(cards), self.observed.zones[source], True, known, clue))

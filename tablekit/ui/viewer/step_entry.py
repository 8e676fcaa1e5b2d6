"""Entering one step by clicks: first the move, and then whatever a one-chair record must say was seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from os.path import commonprefix
from random import Random

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.narration import move_sentence, sentence
from tablekit.core.observer.observer import LONGEST_LIST
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import listing, named
from tablekit.core.table.chance import Chance, Deal, Draw, Roll, shuffled
from tablekit.core.table.events import Told
from tablekit.core.table.layout import HIDDEN
from tablekit.display.click_targets import split_moves
from tablekit.display.events import Click, MoveMade, ScreenEvent
from tablekit.display.faces import face_of
from tablekit.display.frames import Button, Prompt, button
from tablekit.display.prompts import prompt_of
from tablekit.replay.nodes import Node
from tablekit.replay.tree import Replay
from tablekit.ui.perspectives import seen
from tablekit.ui.viewer.frames import EntryFrame, PaletteKey

SAMPLE_ROLLS = 30
FILLING_TRIES = 2000
SIGHTS = {
    "saw": "What did you see in {}?",
    "got": "Which card came into {}?",
    "pairs": "Which pair was discarded from {}?",
    "shed": "What was discarded from {}?",
}
"""The notes that name cards, each with its question about a zone."""
RuledOut = Collection[tuple[str, str]]
"""Each zone and card of which the chair can prove that the card is not there."""


@dataclass
class Blanks:
    """A line of the record whose `?` are filled one after another from `choices`."""

    words: list[str]
    choices: Sequence[str]
    questions: dict[int, str]
    """What is asked for each blank, by its place among the words."""
    endless: bool = False
    """Does it take any number of cards?"""
    filled: list[str] = field(default_factory=list)
    stock: Counter[str] | None = None
    """The cards that there are to fill them with, if the seat knows them."""
    known: Collection[str] = ()
    """Cards that the seat knows to be among them."""
    sources: dict[int, list[str]] = field(default_factory=dict)
    """For each blank of a note, the hidden zones in one of which its card lay before the step."""

    @classmethod
    def of(cls, line: str, choices: Sequence[str], question: str, *, endless: bool = False) -> Blanks:
        """Blanks for every `?` of a line, all with one question."""
        words = line.split()
        return cls(words, choices, {at: question for at, word in enumerate(words) if word == HIDDEN}, endless)

    @property
    def left(self) -> Counter[str]:
        """What the next blank may still be filled with."""
        return Counter(self.choices) if self.stock is None else self.stock - Counter(self.filled)

    @property
    def full(self) -> bool:
        """Is every blank filled?"""
        return not self.endless and len(self.filled) == len(self.questions)

    def line(self, rest: Sequence[str] = ()) -> str:
        """The line as it stands, with `rest` in the blanks that are still open."""
        if self.endless:
            copies = 2 if self.words[0] == "pairs" else 1
            return " ".join(self.words[:-1] + self.filled * copies)
        filled = dict(zip(self.questions, [*self.filled, *rest], strict=False))
        return " ".join(filled.get(at, word) for at, word in enumerate(self.words))


class StepEntry:
    """Hand each event to `act` until it returns the step's node. Only the chair, or the mover, should be watching."""

    def __init__(self, replay: Replay, node: Node) -> None:
        self.node = node
        self.names = replay.names
        self.one_chair = replay.chair is not None
        self.view = seen(node, replay.chair_seat if self.one_chair or node.turn == CHANCE else node.turn)
        self._begin()

    def skip_unseen_move(self) -> None:
        """Where chance can only do one thing for all that the chair sees, ask at once what came of it."""
        view = self.view
        if not (self.one_chair and isinstance(view, TableView) and view.turn == CHANCE) or self.blanks:
            return
        if len(view.expected()) == 1 and self._write(view.expected()[0]):
            self._begin()  # Nothing comes of it, so the move itself is the one click.

    def act(self, event: ScreenEvent) -> Node | None:
        """The step, once it is whole. A click that the rules refuse raises, and changes nothing."""
        match event:
            case MoveMade(move):
                self._begin()
                return self._write(move)
            case Click("enter", subject):
                verb, _, word = subject.partition(" ")
                return (
                    self._fill(self.blanks, verb, word) if self.blanks and verb in _FILLING else self._use(verb, word)
                )
        return None

    def frame(self, ruled_out: RuledOut = ()) -> EntryFrame:
        """A prompt for the move, or a palette for the next blank. Neither offers a card where it is `ruled_out`."""
        blanks = self.blanks
        if blanks:
            palette = [] if blanks.full else self._palette(blanks, ruled_out)
            return EntryFrame(self._prompt(self._asked(blanks)), palette, self._filled(blanks), self._buttons())
        if self.move:
            return EntryFrame(self._prompt("Did you see anything else?"), [], {}, self._buttons())
        moves = self._moves(ruled_out)
        return EntryFrame(self._prompt(self._what_happened(moves), moves), [], {}, self._buttons())

    @property
    def _table_view(self) -> TableView:
        assert isinstance(self.view, TableView)
        return self.view

    @property
    def _game(self) -> CardGame:
        return self._table_view.game

    def _begin(self) -> None:
        self.move = ""
        self.notes: list[str] = []
        self.extras: list[str] = []
        """Further lines that may be added to the step."""
        self._one_pair = False
        """Is the palette for the one pair that a single new card may have made?"""
        self.blanks = self._chance_blanks(self.view) if isinstance(self.view, TableView) else None

    def _use(self, verb: str, line: str) -> Node | None:
        if verb == "again":
            self._begin()
        elif verb == "finish" and self.move:
            return self.node.following(self.move, self.notes)
        elif verb == "roll" and not self.one_chair:
            return self._rolled()
        elif verb == "note" and line in self.extras:
            if HIDDEN not in line.split():
                return self._write(line)
            after = self.node.following(self.move, self.notes).view(self.view.seat)
            self._ask_for(line, endless=isinstance(after, TableView) and line != after.missing)
        return None

    def _fill(self, blanks: Blanks, verb: str, word: str) -> Node | None:
        if verb == "any":
            blanks.stock = None
            blanks.sources = {}
        elif verb == "back":
            del blanks.filled[-1:]
        elif verb == "done":
            return self._write(blanks.line())
        elif self._one_pair:
            return self._write(" ".join([*blanks.words[:-1], word, word]))
        elif not blanks.full:
            blanks.filled.append(word)
            return self._write(blanks.line()) if blanks.full else None
        return None

    def _write(self, line: str) -> Node | None:
        """The step, unless the record needs more lines or could take more."""
        # A sight that was begun is replaced by its fuller form.
        begun = line.split()[:2] if line.split()[0] in SIGHTS else None
        others = [note for note in self.notes if note.split()[:2] != begun]
        move, notes = (self.move, [*others, line]) if self.move else (line, [])
        try:
            node = self.node.following(move, notes)
            if isinstance(node.at, TableView) and node.at.answers:
                raise Unwritten(node.at.missing, node.at.answers)
        except Unwritten as sight:
            self.move = move
            self.notes = notes
            self._one_pair = False
            self._ask_for(sight.line, sight.words or [choice.split()[-1] for choice in sight.legal])
            return None
        self.move = move
        self.notes = notes
        self.blanks = None
        self._one_pair = False
        if not isinstance(node.at, TableView):
            return node
        self.extras = [*node.at.assumed(), *filter(None, [node.at.missing])]
        if len(self.extras) == 1 and self.extras[0].startswith("pairs "):
            zone = self.extras[0].split()[1]
            if node.at.size(zone) == self._table_view.size(zone) + 1:
                self._ask_for(self.extras[0], endless=True)
                self._one_pair = True
        return None if self.extras else node

    def _chance_blanks(self, view: TableView) -> Blanks | None:
        """For a deal, or a lot with too many outcomes to list."""
        question = view.question
        if isinstance(question, Deal):
            return self._deal_blanks(view, question)
        if not isinstance(question, Chance) or isinstance(question, Draw) or not view.expected()[0].endswith(HIDDEN):
            return None
        rolls = [question.roll(view.remembered, Random(seed)).split() for seed in range(SAMPLE_ROLLS)]
        verb, *outcome = rolls[0]
        words = sorted({word for roll in rolls for word in roll[1:]})
        return Blanks.of(verb + " ?" * len(outcome), words, f"What is the {verb}, in order?")

    def _deal_blanks(self, view: TableView, deal: Deal) -> Blanks:
        layout = view.game.layout
        blanks = Blanks.of(view.expected()[0], layout.kinds(next(iter(deal.sizes))), "")
        zones = [zone for zone, size in deal.sizes.items() for _ in range(size)]
        dealt_from = view if self.one_chair else self.node.state
        pool = Counter(card for zone in deal.sources for card in dealt_from.cards(zone))
        blanks.stock = None if HIDDEN in pool or isinstance(deal, Roll) else pool
        verb = "rolled for" if isinstance(deal, Roll) else "dealt to"
        blanks.questions = {
            at: f"What was {verb} {layout.zones[zone].title}?"
            for at, zone in zip(blanks.questions, zones, strict=True)
            if not self.one_chair or view.seat in layout.viewers[zone]
        }
        return blanks

    def _ask_for(self, line: str, choices: Sequence[str] = (), endless: bool = False) -> None:
        layout = self._game.layout
        remembered = self._table_view.remembered
        kind, subject, *known = line.split()
        if kind in ("saw", "shed", "counted"):
            # People click what lies before them, so ask for all of it, their own cards too.
            line = " ".join([kind, subject, *[HIDDEN] * len(known)])
        if kind in SIGHTS and not choices:
            choices = layout.kinds(subject) if subject in layout.zones else self._cards_that_fit(line)
        if kind == "pairs":
            choices = [card for card in choices if layout.copies[card] > 1]
        self.blanks = blanks = Blanks.of(line, choices, self._question_for(line), endless=endless)
        if kind == "chose" and len(known) == len(self.names):
            blanks.questions = {at: f"What was p{at - 2}'s {subject}?" for at in blanks.questions}
        if kind not in SIGHTS:
            return
        blanks.known = known
        unmoved = kind == "saw" and tuple(known) == remembered.get(subject)
        for at in blanks.questions:
            own = f"{subject}#{at - 1}" if subject in layout.rows else subject
            blanks.sources[at] = [own] if unmoved else self._hidden_places(choices)
        if unmoved:
            elsewhere = Counter(card for zone, held in remembered.items() if zone != subject for card in held)
            blanks.stock = Counter(layout.copies) - elsewhere

    def _cards_that_fit(self, line: str) -> list[str]:
        """Cards that were shuffled together name no zone, so ask the rules which sort of card they would take."""
        sorts = self._game.layout.sort_of
        fitting = set()
        for sort, card in {sort: card for card, sort in sorts.items()}.items():
            fitting.add(sort)
            with suppress(Unwritten):
                try:
                    self.node.following(self.move, [*self.notes, line.replace(HIDDEN, card, 1)])
                except IllegalMove as refusal:
                    if refusal.kind == "card":
                        fitting.remove(sort)
        return [card for card, sort in sorts.items() if sort in fitting]

    def _hidden_places(self, cards: Sequence[str]) -> list[str]:
        """Each zone or place in a row from which one of these cards may come."""
        layout = self._game.layout
        return [
            f"{zone}#{at}" if zone in layout.rows else zone
            for zone, held in self._table_view.remembered.items()
            for at, card in enumerate(held, 1)
            if card == HIDDEN and not set(layout.kinds(zone)).isdisjoint(cards)
        ]

    def _may_be(self, blanks: Blanks, card: str, ruled_out: RuledOut) -> bool:
        place = list(blanks.questions)[0 if blanks.endless else len(blanks.filled)]
        sources = blanks.sources.get(place)
        if not sources or card in blanks.known or any((zone, card) not in ruled_out for zone in sources):
            return True
        # A card that the seat knew may come back to it by way of an unseen hand, or pair with an unseen one.
        viewers = self._game.layout.viewers
        held = self._table_view.remembered
        return not blanks.stock and any(card in held[zone] for zone in held if None not in viewers[zone])

    def _rolled(self) -> Node:
        """Chance's move at random, keeping any cards of a deal that were placed."""
        blanks = self.blanks
        rng = Random()
        if not (blanks and blanks.filled and blanks.stock):
            return self.node.following(self.node.state.roll(rng))
        for _ in range(FILLING_TRIES):
            try:
                return self.node.following(blanks.line(shuffled(blanks.left.elements(), rng)))
            except IllegalMove as error:
                refusal = error
        raise IllegalMove(f"no deal was found with these cards placed: {refusal.reason}")

    def _moves(self, ruled_out: RuledOut) -> Sequence[str]:
        if self.one_chair:
            split = split_moves(self.view, self._table_view.expected())
            return [move for move in split if not any((part.zone, part.word) in ruled_out for part in split[move])]
        if self.view.turn == CHANCE:
            return [move for move, _ in islice(self.node.state.chances(), LONGEST_LIST)]
        return self.view.moves()

    def _what_happened(self, moves: Sequence[str]) -> str:
        """The game's own sentence for the move, with a question word where the moves on offer differ."""
        turn = self.view.turn
        if turn is None or not isinstance(self.view, TableView) or not moves:
            return "What happened next?" if turn in (CHANCE, None) else f"What did p{turn} do?"
        verbs = list(dict.fromkeys(move.split()[0] for move in moves))
        if len(verbs) > 1:
            return "What happened next?" if turn == CHANCE else f"What did p{turn} do: {listing(verbs, 'or')}?"
        told = [move_sentence(self._game, turn, move).rstrip(".").split() for move in moves]
        if len(moves) == 1:
            return f"Next: {' '.join(told[0])}."
        start = list(commonprefix(told))
        end = list(commonprefix([words[len(start) :][::-1] for words in told]))[::-1]
        parts = {word for move in moves for word in move.split()[1:]} - {HIDDEN}
        if parts <= {f"p{seat}" for seat in self._game.seats}:
            asked = "whom" if start and not start[-1].endswith(":") else "who"
        elif parts <= self._game.layout.copies.keys():
            asked = "which" if end[:1] == ["card"] else "which card" if len(moves[0].split()) == 2 else "which cards"
        else:
            asked = "what"
        if start[-1:] in (["a"], ["an"], ["the"], ["The"]):
            start.pop()
        return sentence(" ".join([*start, asked, *end])).rstrip(".") + "?"

    def _question_for(self, line: str) -> str:
        kind, subject, *rest = line.split()
        zone = self._game.layout.zones.get(subject)
        if kind == "told":
            return f"Yes or no: {self._answer_in_words(line.replace(HIDDEN, 'yes'))}"
        if kind == "found":
            return f"Who holds the {self._game.card(subject).name}?"
        if kind == "chose":
            return f"What was each {subject}, in order of seats?"
        if kind == "counted":
            return f"What was each {subject}, yours too, in any order?"
        if kind == "read" and zone:
            return f"What was the {rest[0]} in {zone.title}?"
        if kind in SIGHTS:
            return SIGHTS[kind].format(zone.title) if zone else f"Which cards lie {subject}, yours too?"
        return sentence(" ".join([subject, *rest])).rstrip(".")

    def _asked(self, blanks: Blanks) -> str:
        questions = list(blanks.questions.values())
        if blanks.full:
            return "Take back a card." if questions else "You see no card of this deal."
        if self._one_pair:
            return f"Was a pair discarded from {self._game.layout.zones[blanks.words[1]].title}?"
        if blanks.endless:
            return f"{questions[0]} Click each one."
        question, *later = questions[len(blanks.filled) :]
        return f"{question} {later.count(question) + 1} to go." if questions.count(question) > 1 else question

    def _label(self, word: str) -> str:
        return self._game.card(word).name if word in self._game.layout.copies else named(word, self.names)

    def _palette(self, blanks: Blanks, ruled_out: RuledOut) -> list[PaletteKey]:
        keys = []
        for word in blanks.choices:
            if self._may_be(blanks, word, ruled_out):
                # A card that has run out keeps its place, so that the others don't move under the pointer.
                click = f"enter fill {word}" if word in blanks.left else ""
                face = face_of(self._game, word) if word in self._game.layout.copies else None
                keys.append(PaletteKey(click, self._label(word), face))
        if self.move and not blanks.endless and blanks.words[0] in SIGHTS:
            keys.append(PaletteKey(f"enter fill {HIDDEN}", "Not seen"))
        return keys

    def _filled(self, blanks: Blanks) -> dict[str, list[str]]:
        questions = list(blanks.questions.values())
        filled: dict[str, list[str]] = {}
        for at, word in enumerate(blanks.filled):
            question = named(questions[min(at, len(questions) - 1)], self.names)
            filled.setdefault(question, []).append("not seen" if word == HIDDEN else self._label(word))
        return dict(reversed(filled.items()))

    def _buttons(self) -> list[Button]:
        blanks = self.blanks
        keys = []
        if self._one_pair:
            keys.append(button("enter finish", "No pair", "main"))
        if blanks and blanks.sources:
            keys.append(button("enter any", "Another card"))
        if blanks and blanks.filled:
            keys.append(button("enter back", "Take back"))
        if blanks and ((blanks.endless and blanks.filled) or not blanks.questions):
            keys.append(button("enter done", "Done", "main"))
        if self.move and not blanks:
            keys += [button(f"enter note {line}", named(self._offer(line), self.names)) for line in self.extras]
            keys.append(button("enter finish", "No, that's all", "main"))
        if self.view.turn == CHANCE and not self.one_chair:
            keys.append(button("enter roll", "The rest at random" if blanks and blanks.filled else "At random"))
        if self.move:
            keys.append(button("enter again", "Start again"))
        return keys

    def _offer(self, line: str) -> str:
        """The words on the button that adds a note."""
        kind, subject, *_ = line.split()
        if kind == "told":
            return self._answer_in_words(line)
        zone = self._game.layout.zones.get(subject)
        leads = {"saw": "The cards in", "pairs": "Pairs from", "shed": "Discards from"}
        return f"{leads[kind]} {zone.title}" if zone and kind in leads else self._question_for(line)

    def _answer_in_words(self, line: str) -> str:
        """The game's own sentence for a line such as "told overwork yes", or else the line's words."""
        with suppress(ValueError):
            after = self.node.following(self.move, [*self.notes, line]).at
            for event in after.steps[-1].events if isinstance(after, TableView) else ():
                if isinstance(event, Told) and line.startswith(f"told {event.question}") and event.sentence:
                    return event.sentence
        return sentence(line.removeprefix("told ")).rstrip(".")

    def _prompt(self, text: str, moves: Sequence[str] = ()) -> Prompt:
        prompt = prompt_of(self.view, self.names, moves, text=named(text, self.names))
        turn = self.view.turn
        # A move whose only part is a card that the chair didn't see gets a button that says the whole of it.
        unseen = {move.parts[0]: move.move for move in prompt.moves if len(move.parts) == 1 and HIDDEN in move.move}
        keys = [
            key._replace(label=named(move_sentence(self._game, turn, unseen[key.spot]), self.names).rstrip("."))
            if key.spot in unseen and turn is not None and isinstance(self.view, TableView)
            else key
            for key in prompt.keys
        ]
        return prompt._replace(keys=keys)


_FILLING = ("any", "back", "done", "fill")

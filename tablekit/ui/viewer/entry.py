"""One step entered by clicks: the move, then whatever a one-chair record must say was seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from random import Random

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.facts import Fact, holds
from tablekit.core.narration import move_sentence, sentence
from tablekit.core.observer.observer import LONGEST_LIST
from tablekit.core.protocol import CHANCE
from tablekit.core.seating import named
from tablekit.core.table.chance import Chance, Deal, Draw, Roll, shuffled
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.view import TableView
from tablekit.display.click_targets import split_moves
from tablekit.display.faces import face_of
from tablekit.display.frames import Pile, button
from tablekit.display.prompts import prompt_of
from tablekit.replay.tree import Node, Replay
from tablekit.ui.perspectives import seen
from tablekit.ui.viewer.study import Data, Event

SAMPLE_ROLLS, FILLING_TRIES = 30, 2000
HEADINGS = {"saw": "Seen in", "got": "Came into", "pairs": "Pairs from", "shed": "Discarded from"}


class Blanks:
    """A line whose `?` are filled one after another from `choices`. An `endless` one takes any number of cards."""

    def __init__(self, line: str, choices: Sequence[str], title: str, *, endless: bool = False) -> None:
        self.words, self.choices, self.endless = line.split(), choices, endless
        self.places = {at: title for at, word in enumerate(self.words) if word == HIDDEN}
        """What each blank is called, by its place in the line."""
        self.filled: list[str] = []
        self.stock: Counter[str] | None = None
        """The cards that there are to fill them with, if the seat knows them."""
        self.known: set[str] = set()
        """Cards that the seat knows to be among them."""
        self.sources: dict[int, list[str]] = {}
        """For each blank of a note, the hidden zones in one of which its card lay before the step."""

    @property
    def left(self) -> Counter[str]:
        return Counter(self.choices) if self.stock is None else self.stock - Counter(self.filled)

    @property
    def full(self) -> bool:
        return not self.endless and len(self.filled) == len(self.places)

    def line(self, rest: Sequence[str] = ()) -> str:
        if self.endless:
            return " ".join(self.words[:-1] + self.filled)
        filled = dict(zip(self.places, [*self.filled, *rest], strict=False))
        return " ".join(filled.get(at, word) for at, word in enumerate(self.words))


class Entry:
    """Hand each event to `act` until it returns the step's node. Only the chair, or the mover, should be watching."""

    def __init__(self, replay: Replay, node: Node) -> None:
        self.node, self.names, self.one_chair = node, replay.names, replay.chair is not None
        self.view = seen(node, replay.chair_seat if self.one_chair or node.turn == CHANCE else node.turn)
        self._begin()

    def _begin(self) -> None:
        self.move = ""
        self.notes: list[str] = []
        self.extras: list[str] = []
        """Further lines that may be added to the step."""
        self.blanks = self._chance_blanks(self.view) if isinstance(self.view, TableView) else None

    def _chance_blanks(self, view: TableView) -> Blanks | None:
        """A deal, or a lot with too many outcomes to list."""
        question, layout = view.question, view.game.layout
        if isinstance(question, Deal):
            blanks = Blanks(view.expected()[0], layout.kinds(next(iter(question.sizes))), "")
            zones = [zone for zone, size in question.sizes.items() for _ in range(size)]
            dealt_from = view if self.one_chair else self.node.state
            pool = Counter(card for zone in question.sources for card in dealt_from.cards(zone))
            blanks.stock = None if HIDDEN in pool or isinstance(question, Roll) else pool
            blanks.places = {
                at: layout.zones[zone].title
                for at, zone in zip(blanks.places, zones, strict=True)
                if not self.one_chair or view.seat in layout.viewers[zone]
            }
            return blanks
        if not isinstance(question, Chance) or isinstance(question, Draw) or not view.expected()[0].endswith(HIDDEN):
            return None
        rolls = [question.roll(view.remembered, Random(n)).split() for n in range(SAMPLE_ROLLS)]
        verb, words = rolls[0][0], sorted({word for roll in rolls for word in roll[1:]})
        return Blanks(verb + " ?" * (len(rolls[0]) - 1), words, verb)

    def act(self, event: Event) -> Node | None:
        blanks = self.blanks
        match event.get("click", "").split(" ", 2)[1:]:
            case [] if not self.move:
                return self._written(event["move"])
            case ["again"]:
                self._begin()
            case ["finish"] if self.move:
                return self.node.following(self.move, self.notes)
            case ["roll"] if not self.one_chair:
                return self._rolled()
            case ["note", line] if line in self.extras:
                if HIDDEN not in line.split():
                    return self._written(line)
                view = self.node.following(self.move, self.notes).view(self.view.seat)
                self._ask_for(line, endless=isinstance(view, TableView) and line != view.missing)
            case ["any"] if blanks:
                blanks.stock, blanks.sources = None, {}
            case ["back"] if blanks:
                del blanks.filled[-1:]
            case ["fill", word] if blanks and not blanks.full:
                blanks.filled.append(word)
                return self._written(blanks.line()) if blanks.full else None
            case ["done"] if blanks:
                return self._written(blanks.line())
        return None

    def _written(self, line: str) -> Node | None:
        """The step, unless the record needs more lines or could take more. A refused line changes nothing."""
        # A sight that was begun is replaced by its fuller form.
        begun = line.split()[:2] if line.split()[0] in HEADINGS else None
        others = [note for note in self.notes if note.split()[:2] != begun]
        move, notes = (self.move, [*others, line]) if self.move else (line, [])
        try:
            node = self.node.following(move, notes)
            if isinstance(node.at, TableView) and node.at.answers:
                raise Unwritten(node.at.missing, node.at.answers)
        except Unwritten as sight:
            self.move, self.notes = move, notes
            self._ask_for(sight.line, sight.words or [choice.split()[-1] for choice in sight.legal])
            return None
        self.move, self.notes, self.blanks = move, notes, None
        self.extras = [*node.at.assumed(), *filter(None, [node.at.missing])] if isinstance(node.at, TableView) else []
        return None if self.extras else node

    def _ask_for(self, line: str, choices: Sequence[str] = (), endless: bool = False) -> None:
        assert isinstance(self.view, TableView)
        layout, remembered, (kind, subject, *known) = self._game.layout, self.view.remembered, line.split()
        kinds = layout.kinds(subject) if subject in layout.zones else tuple(layout.copies)
        unmoved = kind == "saw" and tuple(known) == remembered.get(subject)
        if kind in ("saw", "shed", "counted"):
            # People click what lies before them, so ask for all of it, their own cards too.
            line = " ".join([kind, subject, *[HIDDEN] * len(known)])
        self.blanks = blanks = Blanks(line, choices or kinds, self._heading(line), endless=endless)
        if kind == "chose" and len(known) == len(self.names):
            blanks.places = {at: f"p{at - 2}'s {subject}" for at in blanks.places}
        if kind not in HEADINGS:
            return
        blanks.known = set(known)
        for at in blanks.places:
            own = f"{subject}#{at - 1}" if subject in layout.rows else subject
            blanks.sources[at] = [own] if unmoved else self._places(kinds)
        if unmoved:
            elsewhere = Counter(card for zone, held in remembered.items() if zone != subject for card in held)
            blanks.stock = Counter(layout.copies) - elsewhere

    def _places(self, kinds: Sequence[str]) -> list[str]:
        """Each zone or place in a row from which such a card may come."""
        assert isinstance(self.view, TableView)
        layout = self._game.layout
        return [
            f"{zone}#{at}" if zone in layout.rows else zone
            for zone, held in self.view.remembered.items()
            for at, card in enumerate(held, 1)
            if card == HIDDEN and layout.kinds(zone)[0] in kinds
        ]

    def _may_be(self, card: str, sources: Sequence[str], ruled_out: Collection[Fact]) -> bool:
        assert isinstance(self.view, TableView) and self.blanks
        # A card that the seat knew may come back to it by way of an unseen hand, or pair with an unseen one.
        layout, held = self._game.layout, self.view.remembered
        known = any(card in held[zone] for zone in held if None not in layout.viewers[zone])
        return (known and not self.blanks.stock) or any(holds(zone, card) not in ruled_out for zone in sources)

    def _heading(self, line: str) -> str:
        kind, subject, *rest = line.split()
        if kind == "found":
            return f"Who holds the {self._game.card(subject).name}"
        zone = self._game.layout.zones.get(subject)
        if kind in ("chose", "counted"):
            return f"Each {subject}, {'in order of seats' if kind == 'chose' else 'in any order'}"
        if kind == "read" and zone:
            return f"The {rest[0]} in {zone.title}"
        if kind not in HEADINGS:
            return sentence(" ".join([subject, *rest])).rstrip(".")
        return f"{HEADINGS[kind]} {zone.title}" if zone else f"All the {subject} cards, yours too"

    @property
    def _game(self) -> CardGame:
        assert isinstance(self.view, TableView)
        return self.view.game

    def _rolled(self) -> Node:
        """Chance's move at random, keeping any cards of a deal that were placed."""
        blanks, rng = self.blanks, Random()
        if not (blanks and blanks.filled and blanks.stock):
            return self.node.following(self.node.state.roll(rng))
        for _ in range(FILLING_TRIES):
            try:
                return self.node.following(blanks.line(shuffled(blanks.left.elements(), rng)))
            except IllegalMove as error:
                refusal = error
        raise IllegalMove(f"no deal was found with these cards placed: {refusal.reason}")

    def _moves(self, ruled_out: Collection[Fact]) -> Sequence[str]:
        if self.one_chair and isinstance(self.view, TableView):
            return [
                move
                for move, pieces in split_moves(self.view, self.view.expected()).items()
                if not any(its.kind == "card" and its.zone and holds(its.zone, its.word) in ruled_out for its in pieces)
            ]
        if self.view.turn == CHANCE:
            return [move for move, _ in islice(self.node.state.chances(), LONGEST_LIST)]
        return self.view.moves()

    def frame(self, ruled_out: Collection[Fact] = ()) -> Data:
        """A `prompt` for the move, or a `palette` that fills `piles`. Neither offers a card where it is `ruled_out`."""
        blanks, turn, buttons = self.blanks, self.view.turn, []
        text = "What does chance do?" if turn in (CHANCE, None) else f"What does p{turn} do?"
        form: Data = {"palette": [], "piles": []}
        if blanks:
            text, form = self._form(blanks, ruled_out)
            if blanks.sources:
                buttons.append(button("enter any", "Another card"))
            if blanks.filled:
                buttons.append(button("enter back", "Take back"))
            if (blanks.endless and blanks.filled) or not blanks.places:
                buttons.append(button("enter done", "Done", "main"))
        elif self.move:
            text = "Did you see more?"
            buttons += [button(f"enter note {line}", named(self._heading(line), self.names)) for line in self.extras]
            buttons.append(button("enter finish", "No, that's all", "main"))
        if turn == CHANCE and not self.one_chair:
            buttons.append(button("enter roll", "The rest at random" if blanks and blanks.filled else "At random"))
        if self.move:
            buttons.append(button("enter again", "Start again"))
        moves = () if blanks or self.move else self._moves(ruled_out)
        prompt = prompt_of(self.view, self.names, moves, text=named(text, self.names))
        unseen = {move.parts[-1]: move.move for move in prompt.moves if HIDDEN in move.move.split()}
        keys = list(prompt.keys)
        for at, key in enumerate(keys):
            if turn is not None and (key.spot,) in (move.parts for move in prompt.moves) and key.spot in unseen:
                said = named(move_sentence(self._game, turn, unseen[key.spot]), self.names)
                keys[at] = key._replace(label=said.rstrip("."))
        prompt = prompt._replace(keys=keys)
        return {"prompt": prompt, "buttons": buttons, **form}

    def _form(self, blanks: Blanks, ruled_out: Collection[Fact]) -> tuple[str, Data]:
        game, titles = self._game, list(blanks.places.values())

        def label(word: str) -> str:
            return game.card(word).name if word in game.layout.copies else named(word, self.names)

        piles: dict[str, Pile] = {}
        for at, word in enumerate(blanks.filled):
            title = named(titles[min(at, len(titles) - 1)], self.names)
            pile = piles.get(title, Pile("", title, ()))
            face = face_of(game, word)._replace(name="" if word == HIDDEN else label(word))
            piles[title] = pile._replace(cards=(*pile.cards, face))
        if blanks.full:
            return "No card of this deal is seen." if not titles else "Take back a card.", {"piles": [], "palette": []}
        # A card that has run out keeps its place, so that the others don't move under the pointer.
        sources = blanks.sources.get(list(blanks.places)[0 if blanks.endless else len(blanks.filled)], [])
        words = [
            word
            for word in blanks.choices
            if not sources or word in blanks.known or self._may_be(word, sources, ruled_out)
        ]
        palette = [(word in blanks.left and f"enter fill {word}", label(word)) for word in words]
        if self.move and not blanks.endless and blanks.words[0] in HEADINGS:
            palette.append((f"enter fill {HIDDEN}", "Not seen"))
        title, *later = titles if blanks.endless else titles[len(blanks.filled) :]
        noun = "card" if words and words[0] in game.layout.copies else "one"
        text = f"{title}: click each {noun}{'' if blanks.endless else f' ({later.count(title) + 1} to go)'}."
        form = {"piles": list(piles.values())[::-1], "palette": palette}
        return text if blanks.endless or titles.count(title) > 1 else f"{title}?", form

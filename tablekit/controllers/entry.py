"""One step entered by clicks: the move, then whatever a one-chair record must say was seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from random import Random

from tablekit.controllers.study import seen
from tablekit.core.cardgame import CardGame
from tablekit.core.chair import LONGEST_LIST
from tablekit.core.chance import Deal, Draw, shuffled
from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.layout import HIDDEN
from tablekit.core.protocol import CHANCE
from tablekit.core.view import TableView
from tablekit.drawing import cards
from tablekit.drawing.picker import Picker, button
from tablekit.drawing.theme import escape, named
from tablekit.replay.tree import Node

Step = tuple[str, tuple[str, ...]]
"""A move and its notes."""
SAMPLE_ROLLS, FILLING_TRIES = 30, 2000
HEADINGS = {"saw": "Seen in", "got": "Came into", "pairs": "Pairs from", "shed": "Discarded from"}


class Blanks:
    """A line whose `?` are filled one after another from `choices`. An `endless` one takes any number of cards."""

    def __init__(self, line: str, choices: Sequence[str], titles: Sequence[str], *, endless: bool = False) -> None:
        self.words, self.choices, self.titles, self.endless = line.split(), choices, titles, endless
        self.places = [at for at, word in enumerate(self.words) if word == HIDDEN]
        self.start = self.places[0] if len(titles) == 1 and self.places else 1
        self.filled: list[str] = []
        self.stock: Counter[str] | None = None
        """In a deal, the cards that there are to deal, if the seat knows them."""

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
    """Hand each click to `click` until it returns the step. Only `node`'s chair, or its mover, should be watching."""

    def __init__(self, node: Node, one_chair: bool, chair: int | None, names: Sequence[str]) -> None:
        self.node, self.names, self.one_chair = node, names, one_chair
        self.view = seen(node, chair if one_chair else None if node.turn == CHANCE else node.turn)
        self.move = ""
        self.notes: list[str] = []
        self.picker: Picker | None = None
        self.blanks: Blanks | None = None
        self.extras: list[str] = []
        """Further lines that may be added to the step."""
        self._begin()

    def _begin(self) -> None:
        view, self.move, self.notes, self.extras, self.picker, self.blanks = self.view, "", [], [], None, None
        if view.turn is None:
            return
        if view.turn == CHANCE and isinstance(view, TableView) and (blanks := self._chance_blanks(view)):
            self.blanks = blanks
        elif self.one_chair and isinstance(view, TableView):
            self.picker = Picker(view, view.expected())
        elif view.turn == CHANCE:
            self.picker = Picker(view, [move for move, _ in islice(self.node.state.chances(), LONGEST_LIST)])
        else:
            self.picker = Picker(view, view.moves())

    def _chance_blanks(self, view: TableView) -> Blanks | None:
        """A deal, or a lot with too many outcomes to list."""
        sketch, layout = view._peek().sketch, view.game.layout
        question = sketch._question
        if isinstance(question, Deal):
            titles = [layout.zones[zone].title for zone in question.sizes]
            blanks = Blanks(view.expected()[0], layout.kinds(question.sources[0]), titles)
            zones = [zone for zone, size in question.sizes.items() for _ in range(size)]
            dealt_from = view if self.one_chair else self.node.state
            pool = Counter(card for zone in question.sources for card in dealt_from.cards(zone))
            blanks.stock = None if HIDDEN in pool else pool
            if self.one_chair:
                blanks.places = [
                    at for at, zone in zip(blanks.places, zones, strict=True) if view.seat in layout.viewers[zone]
                ]
            return blanks
        if isinstance(question, Draw) or not view.expected()[0].endswith(HIDDEN):
            return None
        rolls = [question.roll(sketch._zones, Random(n)).split() for n in range(SAMPLE_ROLLS)]  # type: ignore[union-attr]
        verb, words = rolls[0][0], sorted({word for roll in rolls for word in roll[1:]})
        return Blanks(verb + " ?" * (len(rolls[0]) - 1), words, [verb])

    def click(self, spot: str) -> Step | None:
        verb, _, what = spot.partition(" ")
        blanks = self.blanks
        if spot == "entry:again":
            self._begin()
        elif spot == "entry:finish":
            return self.move, tuple(self.notes)
        elif spot == "entry:roll":
            return self._rolled(), ()
        elif verb == "entry:note" and what in self.extras:
            self._note(what, endless=what != self._missing())
            return None if self.blanks else self._settle()
        elif blanks and spot == "entry:back":
            del blanks.filled[-1:]
        elif blanks and verb in ("entry:fill", "entry:done"):
            blanks.filled += [what] if what and not blanks.full else []
            return self._written(blanks.line()) if blanks.full or not what else None
        elif self.picker and not self.move and (move := self.picker.click(spot)):
            self.move = move
            return self._settle()
        return None

    def _written(self, line: str) -> Step | None:
        earlier = self.move, self.notes
        if self.move:
            self.notes = [note for note in self.notes if note.split()[:2] != line.split()[:2]] + [line]
        else:
            self.move = line
        try:
            return self._settle()
        except IllegalMove:
            self.move, self.notes = earlier
            raise

    def _settle(self) -> Step | None:
        """The step, unless the record needs more lines or could take more."""
        try:
            view = seen(self.node.following(self.move, self.notes), self.view.seat)
        except Unwritten as sight:
            self._note(sight.line, choices=[choice.split()[-1] for choice in sight.legal])
            return None
        except IllegalMove:
            if not self.blanks:
                self._begin()
            raise
        self.blanks = None
        if self.one_chair and isinstance(view, TableView):
            self.extras = [*view.assumed(), *filter(None, [view.missing])]
        return None if self.extras else (self.move, tuple(self.notes))

    def _missing(self) -> str:
        view = self.node.following(self.move, self.notes).view(self.view.seat)
        return view.missing if isinstance(view, TableView) else ""

    def _note(self, line: str, *, choices: Sequence[str] = (), endless: bool = False) -> None:
        if HIDDEN not in line.split():
            self.notes = [*self.notes, line]
            return
        layout, subject = self._game.layout, line.split()[1]
        kinds = layout.kinds(subject) if subject in layout.zones else tuple(layout.copies)
        self.blanks = Blanks(line, choices or kinds, [self._heading(line)], endless=endless)
        self.blanks.start = 2

    def _heading(self, line: str) -> str:
        kind, subject, *rest = line.split()
        if kind == "found":
            return f"Who holds the {self._game.card(subject).name}"
        zone = self._game.layout.zones.get(subject)
        if kind not in HEADINGS:
            return " ".join([subject, *rest]).capitalize()
        return f"{HEADINGS[kind]} {zone.title if zone else f'the {subject} cards'}"

    @property
    def _game(self) -> CardGame:
        assert isinstance(self.view, TableView)
        return self.view.game

    def _rolled(self) -> str:
        """Chance's move at random, keeping any cards of a deal that were placed."""
        blanks, state, rng = self.blanks, self.node.state, Random()
        if not (blanks and blanks.filled and blanks.stock):
            return state.roll(rng)
        for _ in range(FILLING_TRIES):
            try:
                return self.node.following(blanks.line(shuffled(blanks.left.elements(), rng))).move
            except IllegalMove as error:
                refusal = error
        raise IllegalMove(f"no deal was found with these cards placed: {refusal.reason}")

    @property
    def offered(self) -> list[str]:
        return self.picker.offered if self.picker and not self.move else []

    @property
    def chosen(self) -> list[str]:
        return self.picker.chosen if self.picker and not self.move else []

    def html(self) -> str:
        again = [button("entry:again", "Start again")] * bool(self.move)
        rolls = self.view.turn == CHANCE and not self.one_chair
        begun = self.blanks and self.blanks.filled and self.blanks.stock
        roll = [button("entry:roll", "The rest at random" if begun else "At random")]
        if self.blanks:
            return self._form(self.blanks, roll * rolls + again)
        if self.move:
            extras = [button(f"entry:note {line}", named(self._heading(line), self.names)) for line in self.extras]
            return tray(
                "<b>Did you see more?</b>", *extras, button("entry:finish", "No, that's all", "tk-main"), *again
            )
        return (self.picker.html(self.names) if self.picker else "") + tray(*roll) * rolls

    def _form(self, blanks: Blanks, buttons: list[str]) -> str:
        def face(word: str, spot: str = "") -> str:
            if word == HIDDEN or word in self._game.layout.copies:
                return cards.face(self._game, word, spot=spot, marks=cards.Marks([spot]))
            return button(spot, named(word, self.names)) if spot else escape(named(word, self.names))

        words, waiting = blanks.line().split(), blanks.places[len(blanks.filled) :]
        drawn = ["/" if word == "/" else face(word) for word in words]
        for at in waiting if not blanks.endless else ():
            drawn[at] = f'<span class="tk-card tk-empty{" tk-new" * (at == waiting[0])}"></span>'
        groups: list[list[str]] = [[]]
        for part in drawn[blanks.start :]:
            groups.append([]) if part == "/" else groups[-1].append(part)
        hands = "".join(
            f'<div class="tk-zone"><span class="tk-label">{escape(named(title, self.names))}</span>'
            f'<span class="tk-cards">{"".join(group)}</span></div>'
            for title, group in zip(blanks.titles, groups, strict=False)
            if len(groups) == 1 or set(group) != {face(HIDDEN)}
        )
        left = [word for word in blanks.choices if word in blanks.left]
        unseen = [HIDDEN] * bool(self.move and not blanks.endless)
        palette = [face(word, f"entry:fill {word}") for word in (*left, *unseen) if not blanks.full]
        buttons = [button("entry:back", "Take back")] * bool(blanks.filled) + buttons
        buttons += [button("entry:done", "Done", "tk-main")] * (
            blanks.endless and bool(blanks.filled) or not blanks.places
        )
        prompt = ["<b>Click each card:</b>"] * bool(palette)
        hands = hands or "No card of this deal is seen."
        return (
            f'<div class="tk-box tk-form"><div class="tk-zones">{hands}</div></div>{tray(*prompt, *palette, *buttons)}'
        )


def tray(*items: str) -> str:
    return f'<div class="tk-tray">{" ".join(items)}</div>'

"""The belief panel: what one seat can't tell apart, where each hidden card may be, and the answer to a question.

The viewer, a live game and the exported page all show it. It is told which view to `look` at, and works from that view
alone. It draws whatever `belief_results.py` has ready, as the frames of `belief_frames.py`.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.core.seats import view_of
from tablekit.display import painter
from tablekit.display.events import Click
from tablekit.display.frames import Button
from tablekit.display.grids import beliefs_of
from tablekit.display.tabletop import table_of
from tablekit.display.templating import macro
from tablekit.language.queries import query
from tablekit.language.wording import in_words
from tablekit.ui import answers
from tablekit.ui.background import Results
from tablekit.ui.belief_frames import AskFrame, CardsFrame, DropDown, ExampleFrame, ImaginedTable, WorldsFrame
from tablekit.ui.belief_results import NOTHING, BeliefResults, Question, Scope, natural
from tablekit.ui.possible_worlds import TREEMAP, Example, Share, ink_on, piles_of, share_at, treemap

TEMPLATE = "ui/belief_panel.html"
STYLE_SHEET = "ui/belief_panel.css"
PANES = {"worlds": "Possible worlds", "cards": "Every card", "ask": "Ask"}
CLICKS = ("model", "split", "then", "part", "example", "zoom", "mind", "crumb", "lay", "ask", "cell", "reason", "case")
"""The names of the clicks that the panel takes."""
DEEPEST = 8
MOST_EXAMPLES = 50
FEW_MINDS = 4


class Laid(NamedTuple):
    """A possible world that lies on the table with all cards open, and the zones and cards to light in it."""

    world: State
    words: str
    cards: Sequence[tuple[str, str]]


class BeliefPanel:
    """`models` are the models of play on offer by label, the one to start with first.

    Only a `live` panel can work out more than it was prepared for, so only it has controls that ask anything new.
    One `beside_a_replay` also takes typed questions, lays out `imagined` tables and links each reason to its move.
    """

    def __init__(
        self,
        view: View,
        names: Sequence[str],
        models: Mapping[str, Policies],
        results: Results,
        *,
        samples: int | None = None,
        live: bool = True,
        beside_a_replay: bool = True,
    ) -> None:
        self.game = view.game
        self.names = names
        self.models = models
        self.results = BeliefResults(results, names, models, samples)
        self.deepest = DEEPEST
        """How many minds deep the reader may go."""
        self.counts = True
        """Does it count the tables? In a large set that takes longer than all the rest."""
        self.limit = ""
        """What is said where the reader may go no deeper."""
        self.truth: State | None = None
        """The real table, if the reader may see it. It is only ever marked, and changes nothing else."""
        self.scopes: tuple[Scope, ...] = (Scope(view, next(iter(models)), second=None if live else NOTHING),)
        """The seat's own set, and then each that the reader has gone into from there."""
        self.fact: Fact | None = None
        self.reason: int | None = None
        """The step of the answer's reason that was clicked."""
        self.laid: Laid | None = None
        self._live = live
        self._beside_a_replay = beside_a_replay
        self._typed = ""
        self._chosen: tuple[int, ...] = (0,)
        """The path to the chosen part."""
        self._turned = 0
        """How often another example was asked for."""
        self._waiting: Click | None = None
        """A click on the example that can't be followed until a whole game has been found for it."""

    @property
    def scope(self) -> Scope:
        """The set on show."""
        return self.scopes[-1]

    @property
    def place(self) -> Hashable:
        """Where the reader is among the possible worlds. Equal places look the same."""
        return self.scopes, self._chosen, self._turned

    def look(self, view: View, truth: State | None = None) -> None:
        """Turn to this view. The questions stay, and whatever was imagined from another view goes."""
        self.truth = truth
        if view != self.scopes[0].view:
            self._go(self.scopes[0]._replace(view=view))

    def act(self, click: Click) -> None:
        """Take one of the `CLICKS`. One that points at something no longer on show does nothing."""
        numbers = [int(word) for word in f"{click.subject} {click.value}".split() if word.isdecimal()]
        outer = self.scopes[:-1]
        scope = self.scope
        questions = list(self._questions()) if click.name in ("split", "then") else []
        match click.name, numbers:
            case "ask", _ if self._beside_a_replay:
                self._ask(click.subject or click.fields.get("query", ""))
            case "model", [number] if number < len(self.models):
                self._go(*(each._replace(model=list(self.models)[number]) for each in self.scopes))
            case "split", [number] if 0 < number < len(questions):
                second = None if questions[number] == scope.second else scope.second
                self._go(*outer, scope._replace(first=questions[number], second=second))
            case "then", [number] if number < len(questions):
                self._go(*outer, scope._replace(second=questions[number]))
            case "part", [_, *_]:
                self._go(*self.scopes)
                self._chosen = tuple(numbers[:2])
            case "example", _:
                self._turned = (self._turned + 1) % MOST_EXAMPLES
                self.laid = self._waiting = None
            case "lay", _ if self.laid:
                self.laid = None
            case ("lay", []) | ("mind", [_]):
                self._waiting = click
                self._follow_click()
            case "zoom", _:
                self._zoom()
            case "crumb", [depth]:
                self._go(*self.scopes[: depth + 1])
            case "cell", [block, row, column]:
                self._ask_about_cell(block, row, column)
            case "reason", _:
                self.reason = numbers[0] if numbers else None
                self.laid = None
            case "case", _ if self._beside_a_replay:
                self._lay_case(click.subject)

    def html(self, pane: str) -> Markup | None:
        """One of the `PANES`, or None while there is nothing to show yet."""
        self._follow_click()
        frame = {"worlds": self.worlds_frame, "cards": self.cards_frame, "ask": self.ask_frame}[pane]()
        if frame is None:
            return None
        models = DropDown(dict(enumerate(self.models)), list(self.models).index(self.scope.model))
        tools = {"painter": painter, "ink_on": ink_on, "whole": TREEMAP}
        return macro(TEMPLATE, pane)(frame, models, self._live, tools)

    def prepare(self, view: View, pane: str) -> None:
        """Quietly work out what a pane would need first for another view."""
        scope = self.scopes[0]._replace(view=view)
        split = self.results.split(scope) if pane == "worlds" else None
        self.results.grid(scope)
        if split:
            self.results.examples(scope, split.shares[0].fact, 2)
            self.results.count(scope)

    def proved(self, status: str, scope: Scope | None = None) -> list[tuple[str, str]]:
        """Each zone and card that a seat can prove "certain" or "impossible", as far as is worked out."""
        grid = self.results.grid(scope or self.scopes[0]) if isinstance(self.game, CardGame) else None
        squares = (square for block in grid.blocks for row in block.squares for square in row) if grid else ()
        return [place for square in squares if square.status == status for place in answers.places(square.fact)]

    def cited(self) -> answers.Citation | None:
        """The move and the cards of the reason's step that was clicked."""
        found = self._answer()
        if found is None or self.reason is None or self.reason >= len(found.cited):
            return None
        return found.cited[self.reason]

    def imagined(self) -> ImaginedTable | None:
        """The table to show in place of the real one, if the reader has laid one out or stepped into a mind."""
        if self.laid:
            world, words, cards = self.laid
            table = table_of(world, self.names, near=self.scopes[0].view.seat)
            keys = [Button("visit", "Step through it"), Button("lay", "Back")]
            return ImaginedTable(table, answers.spots(world, cards), words, keys)
        if self.scope.world and self.reason is None:
            outer = next(scope.view.seat for scope in reversed(self.scopes) if scope.world is not self.scope.world)
            imaginer = "a spectator" if outer is None else self.names[outer]
            words = f"Imagined by {imaginer}: one possible table, as {self._who} would see it."
            deduced = self.proved("certain", self.scope._replace(given=None))
            table = table_of(self.scope.view, self.names, deduced=deduced)
            # The reader is still the seat that imagines, so the one at the bottom is not "you".
            near, *far = table.seats
            near = near._replace(marks=tuple("pretended" if mark == "you" else mark for mark in near.marks))
            table = table._replace(seats=(near, *far))
            return ImaginedTable(table, (), words, [Button("crumb 0", "Back")])
        return None

    def worlds_frame(self) -> WorldsFrame | None:
        """The set as a treemap, with a table from the chosen part."""
        scope = self.scope
        split = self.results.split(scope, f"Working out what {self._who} believes")
        if split is None:
            return None
        path, share = share_at(split.shares, self._chosen)
        example = self._example_frame(share)
        tiles = treemap(split.shares, path, self._is_true)
        first = second = None
        if self._live and scope.question is not None:
            questions = self._questions()
            labels = list(enumerate(questions.values()))
            first = DropDown(dict(labels[1:]), list(questions).index(scope.question))
            second = DropDown(dict(labels), list(questions).index(split.second))
        is_exact = all(part.exact for share in split.shares for part in (share, *share.children))
        basis = f"Area is probability, if {split.model}. {'Exact.' if is_exact else '~ is an estimate.'}"
        if first and second and split.second != NOTHING:
            basis = f"Inner boxes: {second.options[second.chosen]}. {basis}"
        if any(map(self._is_true, split.shares)):
            basis += " ● is the truth."
        small = [small for tile in tiles for small in (tile, *tile.children) if not small.words]
        by_player = [(self.names[seat], figure) for seat, figure in split.seats]
        return WorldsFrame(
            self._crumbs(), self._headline(), split.question, first, second, tiles, small, basis, example, by_player
        )

    def cards_frame(self) -> CardsFrame | None:
        """Every hidden card against every place where it may be."""
        grid = self.results.grid(self.scope, f"Working out what {self._who} believes")
        return grid and CardsFrame(self._crumbs(), beliefs_of(grid, self._real))

    def ask_frame(self) -> AskFrame:
        """The question and its answer."""
        found = self._answer()
        if not self._beside_a_replay:
            return AskFrame(self._crumbs(), None, [], found and answers.frame(found, self.reason, linked=False))
        split = self.results.split(self.scope) if self.fact is None else None
        suggestions = answers.suggestions(split.shares, self.scope.view, self.names) if split else []
        answer = found and answers.frame(found, self.reason, linked=True)
        return AskFrame(self._crumbs(), self._typed, suggestions, answer)

    # Clicks

    def _go(self, *scopes: Scope) -> None:
        self.scopes = scopes
        self._chosen = (0,)
        self._turned = 0
        self.laid = self.reason = self._waiting = None

    def _ask(self, text: str) -> None:
        self._typed = text.strip()
        self.fact = self.laid = self.reason = None
        if self._typed:
            self.fact = query(self._typed, self.game, self.names, seat=self.scope.view.seat)

    def _ask_about_cell(self, block: int, row: int, column: int) -> None:
        grid = self.results.grid(self.scope)
        try:
            self.fact = grid.blocks[block].squares[row][column].fact if grid else None
        except IndexError:
            return
        self.laid = self.reason = None
        self._typed = "" if self.fact is None else in_words(self.fact, self.game, self.names)

    def _follow_click(self) -> None:
        """Lay the example on the table, or step into a mind there, as soon as there is a whole game for it."""
        click = self._waiting
        share = self._waiting and self.chosen_share()
        if not (click and share):
            return
        example = self._example(share)[0]
        world = self.laid.world if self.laid else example and self.results.world(self.scope, example, "Finding a game")
        if not world:
            return
        self._waiting = None
        if click.name == "lay":
            self.laid = Laid(world, f"Imagined: one table that {self._who} thinks possible.", share.cards)
        elif click.subject in map(str, self._minds(world)):
            seat = int(click.subject)
            crumb = f"{self.names[seat]}, {'on that table' if self.laid else f'on one table where {share.clause}'}"
            inner = Scope(world.view(seat), self.scope.model, crumb, self.scope.first, None if self._live else NOTHING)
            self._go(*self.scopes, inner._replace(world=world))

    def _lay_case(self, truth: str) -> None:
        found = self._answer()
        if found and self.fact is not None and truth in found.worlds:
            world = found.worlds[truth]
            words = f"Imagined: here it is {truth}, and {self._who} would see the same."
            self.laid = Laid(world, words, answers.difference(world, self.fact))
            self.reason = None

    def _zoom(self) -> None:
        scope = self.scope
        share = self.chosen_share()
        if share is None or len(self.scopes) > DEEPEST:
            return
        first = scope.question
        if share.is_one_answer:  # Asking the same question again would tell nothing.
            settled = {NOTHING, *(card for _, card in share.cards), *(earlier.question for earlier in self.scopes)}
            first = next((other for other in self._questions() if other not in settled), first)
        given = share.fact if scope.given is None else scope.given & share.fact
        self._go(*self.scopes, scope._replace(crumb=share.label, first=first, second=None, given=given))

    # The chosen part and its example

    def chosen_share(self) -> Share | None:
        """The part that was clicked, or else the likeliest."""
        split = self.results.split(self.scope)
        return share_at(split.shares, self._chosen)[1] if split else None

    def _example(self, share: Share, label: str = "") -> tuple[Example | None, bool]:
        """The example on show, and whether there is another."""
        found = self.results.examples(self.scope, share.fact, self._turned + 2, label)
        return (found[self._turned % len(found)], len(found) > 1) if found else (None, False)

    def _minds(self, world: State | None) -> list[int]:
        """The other seats whose minds can be entered. A pane that is painted in advance has those of only one table."""
        depth = len({id(scope.world) for scope in self.scopes}) - 1
        if depth >= self.deepest or not (self._live or self._chosen == (0,)):
            return []
        others = (seat for seat in self.game.seats if seat != self.scope.view.seat)
        return [seat for seat in others if world is None or view_of(world, seat)]

    def _example_frame(self, share: Share) -> ExampleFrame:
        example, has_another = self._example(share, "Finding a table")
        which = f"One of {self._who}'s tables," if self.scope.world else "One table"
        heading = f"{which} where {share.clause}"
        if example is None:
            return ExampleFrame(heading)
        minds = self._minds(example.world)
        keys = []
        if self._live:
            keys += [Button("example", "Another")] if has_another else []
            keys += [Button("lay", "Lay it on the table", "on" if self.laid else "")] if self._beside_a_replay else []
            keys += [Button("zoom", "Zoom into this box")] if has_another and share.probability < 1 else []
        if self._live and self._beside_a_replay:
            self.results.world(self.scope, example)  # so that a click on a mind seldom waits for it
        remark = "" if minds else self.limit
        if not minds and self.deepest and len(self.scopes) == 1 and not self._live:
            remark = "This page steps into other minds from the likeliest part."
        piles = piles_of(example, share, self.scope.view, self.names, minds)
        history = ", ".join(example.world.history) if example.world else ""
        buttons = [Button(f"mind {seat}", self.names[seat]) for seat in minds]
        if len(minds) > FEW_MINDS:  # The names on the table are buttons too.
            buttons = [button for button in buttons if all(button.click != pile.click for pile in piles)]
            remark = "Click a name to see what that player would think."
        return ExampleFrame(heading, piles, buttons, keys, history, remark)

    # Words

    @property
    def _who(self) -> str:
        seat = self.scope.view.seat
        return "a spectator" if seat is None else self.names[seat]

    @property
    def _real(self) -> State | None:
        return self.truth if self.scope.world is None else None

    def _answer(self) -> answers.Answer | None:
        return None if self.fact is None else self.results.answer(self.scope, self.fact, self._real)

    def _is_true(self, share: Share) -> bool:
        return self._real is not None and answers.is_true(share.fact, self._real) is True

    def _questions(self) -> dict[Question, str]:
        """All that the set can be split on, with a label for each. NOTHING comes first."""
        game = self.game
        scope = self.scope
        labels: dict[Question, str] = {NOTHING: "nothing"}
        if not isinstance(game, CardGame):
            return labels
        layout = game.layout
        zones = [zone for zone in layout.zones if scope.view.seat not in layout.viewers[zone]]
        for question in (*natural(game, scope.view.seat), *layout.copies, *zones, scope.first, scope.second, self.fact):
            if isinstance(question, Fact):
                labels[question] = in_words(question, game, self.names)
            elif question:
                zone = layout.zones.get(question)
                labels[question] = named(zone.title, self.names) if zone else game.card(question).name
        return labels

    def _crumbs(self) -> list[Button]:
        seat = self.scopes[0].view.seat
        words = ["Spectator" if seat is None else self.names[seat], *(scope.crumb for scope in self.scopes[1:])]
        return [Button(f"crumb {depth}", crumb) for depth, crumb in enumerate(words)] if words[1:] else []

    def _headline(self) -> str:
        scope = self.scope
        who = self._who
        things = "tables" if isinstance(self.game, CardGame) else "positions"
        count = self.results.count(scope, "Counting the tables") if self.counts else None
        subject = "A spectator" if scope.view.seat is None else who
        if scope.given is not None:
            return f"This part holds {count or 'some'} of {who}'s {things}."
        if count is None:
            return f"The {things} that {who} can't tell apart"
        if count == "1":
            return f"{subject} {'would know' if scope.world else 'knows'} how everything lies."
        if count.startswith("about"):
            return f"A{count[1:]} {things} {'would ' if scope.world else ''}look the same to {who}."
        if scope.world:
            return f"Then {who} couldn't tell {count} {things} apart."
        return f"{subject} can't tell {count} {things} apart."

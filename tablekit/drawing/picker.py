"""Clicks on cards, places, seats and verbs, in any order, narrowed down to one move of any game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from tablekit.controllers.parts import Piece as Part
from tablekit.controllers.parts import split_moves
from tablekit.core.layout import HIDDEN
from tablekit.core.protocol import View
from tablekit.core.view import TableView
from tablekit.drawing import cards, theme
from tablekit.drawing.theme import escape

CLEAR = "picker:clear"
NOUNS = {"card": "a card", "place": "a place in a row", "seat": "a seat"}


class Picker:
    """Puts one of `moves` together: the view's `moves()` or its `expected()`. Nothing but that view is read.

    Draw `table_html(view, offered=picker.offered, chosen=picker.chosen)` and `picker.html(names)` on a `Surface`,
    hand each click to `picker.click`, and draw again until that returns a move.
    """

    def __init__(self, view: View, moves: Sequence[str]) -> None:
        self._view = view
        self._parts = split_moves(view, moves)
        self._chosen: list[Part] = []

    @property
    def offered(self) -> list[str]:
        """The spots that `click` takes now."""
        return [part.spot for part in self._next()] + [CLEAR] * bool(self._chosen) + self.chosen

    @property
    def chosen(self) -> list[str]:
        return [part.spot for part in self._chosen]

    def click(self, spot: str) -> str | None:
        """The move, once it is whole. A chosen spot is taken back, and one that is not on offer changes nothing."""
        part = next((part for part in self._next() if part.spot == spot), None)
        if part is None:
            self._chosen = [other for other in self._chosen if spot not in (CLEAR, other.spot)]
            return None
        self._chosen.append(part)
        move = part.word if part.kind == "move" else self._whole()
        if move is not None:
            self._chosen = []
        return move

    def _remaining(self) -> dict[str, list[Part]]:
        """The moves that hold all that is chosen, each with the parts that it still lacks."""
        chosen = Counter(self._chosen)
        held = {move: Counter(parts) for move, parts in self._parts.items()}
        return {move: list(parts - chosen) for move, parts in held.items() if chosen <= parts}

    def _verbs(self) -> list[Part]:
        return list(dict.fromkeys(self._parts[move][0] for move in self._remaining()))

    def _next(self) -> list[Part]:
        """A verb that all the remaining moves share goes without saying."""
        shared, found = len(self._verbs()) == 1, []
        for move, lacking in self._remaining().items():
            found += (_objects(lacking) if shared else lacking) or [Part("move", move)]
        return list(dict.fromkeys(found))

    def _whole(self) -> str | None:
        remaining = self._remaining()
        if len(self._verbs()) > 1 or any(map(_objects, remaining.values())):
            return None
        # Moves that differ only in their order go by the order of the clicks.
        in_order = (move for move in remaining if _objects(self._parts[move]) == _objects(self._chosen))
        return next(iter(remaining) if len(remaining) == 1 else in_order, None)

    def html(self, names: Sequence[str] | None = None) -> str:
        """A tray with what to click next, and every choice that has no spot on the table."""
        offered, verbs = self._next(), self._verbs()
        marks = cards.Marks(self.offered, self.chosen)
        loose = [part for part in offered if not self._on_table(part)]
        wanted = [noun for kind, noun in NOUNS.items() if any(p.kind == kind and p not in loose for p in offered)]
        verb = self._label(verbs[0], names) if len(verbs) == 1 and verbs[0].kind == "verb" else ""
        said = ", ".join(self._label(part, names) for part in _objects(self._chosen))
        heading = f"{verb} {said}".strip() if wanted or len(offered) > 1 else ""
        prompt = f"Click {' or '.join(wanted)} on the table{', or:' if loose else '.'}" if wanted else ""
        items = [f"<b>{escape(heading)} …</b>"] * bool(heading) + [f"<span>{prompt}</span>"] * bool(prompt)
        for part in loose:
            if part.kind == "card" and isinstance(self._view, TableView):
                items.append(cards.face(self._view.game, part.word, spot=part.spot, marks=marks))
            else:
                items.append(button(part.spot, self._label(part, names), "tk-main"))
        items += [button(CLEAR, "Start again")] * bool(self._chosen)
        return f'<style>{theme.asset("picker.css")}</style><div class="tk-tray">{" ".join(items)}</div>'

    def _on_table(self, part: Part) -> bool:
        view = self._view
        if part.kind == "card" and part.zone and isinstance(view, TableView):
            return part.zone not in view.game.layout.rows and part.word in view.cards(part.zone)
        return part.kind in ("seat", "place")

    def _label(self, part: Part, names: Sequence[str] | None) -> str:
        if not isinstance(self._view, TableView):
            return part.word
        game = self._view.game
        if part.kind == "card":
            return game.card(part.word).name
        if part.kind == "place":
            return theme.named(f"card {part.word} of {game.layout.zones[part.zone].title}", names)
        return "(unseen)" if part.word == HIDDEN else theme.named(part.word, names)


def button(spot: str, label: str, look: str = "") -> str:
    """A button for a `Surface`, styled by picker.css."""
    return f'<button type="button" class="tk-key {look}" data-click="{escape(spot)}">{escape(label)}</button>'


def _objects(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if part.kind != "verb"]

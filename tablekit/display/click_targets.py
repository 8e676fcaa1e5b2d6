"""What to click for a move: its phrase, split into the cards, seats and buttons that a player would point at."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.errors import RulesError
from tablekit.core.protocol import View
from tablekit.core.table.chance import Draw
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.verbs import Question

FEW = 4
"""So many moves can each have a button of their own."""


class ClickTarget(NamedTuple):
    """One thing to click. A `move` is a whole phrase, for what can't be put together from parts."""

    kind: Literal["verb", "card", "place", "seat", "word", "move"]
    word: str
    zone: str = ""
    at: int = 0
    """Where a plain word stands in its move, since "bid 2 3" is not "bid 3 2"."""

    @property
    def spot(self) -> str:
        if self.kind == "card":
            return f"{self.zone}/{self.word}"
        if self.kind == "place":
            return f"{self.zone}#{self.word}"
        if self.kind == "word":
            return f"word {self.at}:{self.word}"
        return self.word if self.kind == "seat" else f"{self.kind}:{self.word}"


def split_moves(view: View, moves: Sequence[str]) -> dict[str, list[ClickTarget]]:
    """Each move's parts, the verb first."""
    if not isinstance(view, TableView):
        return {move: [ClickTarget("move", move)] for move in moves}
    try:
        question = view.question
    except RulesError:
        question = None
    split = _with_places(view, {move: _split(view, question, move) for move in moves})
    # A few moves that are only words, such as "vote yes" and "vote no", are clearer as a button each.
    verbs = Counter(pieces[0] for pieces in split.values())
    pointed = {pieces[0] for pieces in split.values() if any(piece.kind != "word" for piece in pieces[1:])}
    few = {verb for verb, n in verbs.items() if n <= FEW and verb not in pointed}
    return {
        move: [ClickTarget("move", move)] if pieces[0] in few and pieces[1:] else pieces
        for move, pieces in split.items()
    }


def _split(view: TableView, question: Question | None, move: str) -> list[ClickTarget]:
    verb, *words = move.split()
    if "/" in words:
        return [ClickTarget("move", move)]
    zone = ""
    count = 0
    if isinstance(question, Draw):
        zone = question.source
        count = 1
    elif isinstance(question, Menu) and (found := question.split(move)):
        zone = found[0].zone
        count = found[0].count
    head = words[: len(words) - count]
    cards = words[len(words) - count :]
    # A card on another seat's side of the table already says whose it is.
    if (
        cards
        and head[-1:] == [f"p{view.game.layout.zones[zone].owner}"]
        and set(cards) <= {*view.cards(zone)} - {HIDDEN}
    ):
        head.pop()
    picked = [ClickTarget("card", card, zone) for card in cards if card != HIDDEN]
    return [ClickTarget("verb", verb), *(_word(view, word, at) for at, word in enumerate(head, 1)), *picked]


def _word(view: TableView, word: str, at: int) -> ClickTarget:
    if re.fullmatch(r"p\d+", word) and int(word[1:]) in view.game.seats:
        return ClickTarget("seat", word)
    is_card = word in view.game.layout.copies and not word.isdecimal()
    return ClickTarget("card", word) if is_card else ClickTarget("word", word, at=at)


def _with_places(view: TableView, moves: dict[str, list[ClickTarget]]) -> dict[str, list[ClickTarget]]:
    """Numbers are places in a row if they run through exactly that row: the row of the seat before them, if any."""
    numbers: dict[tuple[ClickTarget, ...], set[int]] = {}
    for parts in moves.values():
        for at, part in enumerate(parts):
            if part.kind == "word" and part.word.isdecimal():
                numbers.setdefault(tuple(parts[:at]), set()).add(int(part.word))
    layout = view.game.layout
    rows = {}
    for before, used in numbers.items():
        owner = int(before[-1].word[1:]) if before[-1].kind == "seat" else None
        owned = [row for row in layout.rows if layout.zones[row].owner == owner]
        fitting = [row for row in owned if used == {*range(1, view.size(row) + 1)}]
        if len(fitting) == 1:
            rows[before] = fitting[0]
    placed: dict[str, list[ClickTarget]] = {move: [] for move in moves}
    for move, parts in moves.items():
        for at, part in enumerate(parts):
            row = rows.get(tuple(parts[:at])) if part.kind == "word" and part.word.isdecimal() else None
            if row and parts[at - 1].kind == "seat":
                placed[move].pop()
            placed[move].append(ClickTarget("place", part.word, row) if row else part)
    return placed

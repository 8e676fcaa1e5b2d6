"""A game's rules card: its rules, cards and options, and every point that its rulebook doesn't settle."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from inspect import cleandoc
from itertools import groupby
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Drawn, Game
from tablekit.games.published import Manual, Mark, Point, Published

MARKS: dict[Mark, str] = {
    "found": "the rulebook is silent, and public reviews or fan implementations agree",
    "ruling": "the rulebook is silent or ambiguous, and this is our reading",
    "ours": "we don't have the card that says it, so we made up a default, which an option replaces",
}


class CardText(NamedTuple):
    """A card: how it is written in a move, its printed name, its copies in this game, and what it does."""

    card: str
    name: str
    copies: int
    text: str


@dataclass(frozen=True, repr=False)
class RulesCard(Drawn):
    """A game's rules, as `rules_card` gives them. It draws itself in Jupyter, and `str` gives Markdown.

    Attributes
    ----------
    title, credit : str
    rules, options : mapping
        The text for each heading, and for each option.
    cards : tuple
        Each card with its printed name, its number of copies and what it does.

    Examples
    --------
    >>> "A turn" in tk.rules_card(tk.game("embalming")).rules
    True
    """

    title: str
    credit: str
    rules: Mapping[str, str]
    cards: tuple[CardText, ...]
    options: Mapping[str, str]
    points: tuple[Point, ...]

    def __str__(self) -> str:
        parts = [f"## {_plain(self.title)}", self.credit]
        parts += [f"**{heading}.** {text}" for heading, text in self.rules.items()]
        cards = (_row(list(alike)) for _, alike in groupby(self.cards, lambda entry: (entry.copies, entry.text)))
        parts += _table("Cards", ("Card", "Written", "Copies", "What it does"), cards)
        parts += _table("Options", ("Option", "Meaning"), ((f"`{name}`", text) for name, text in self.options.items()))
        if self.points:
            used = {point.mark for point in self.points}
            key = " ".join(f"**[{mark}]**: {meaning}." for mark, meaning in MARKS.items() if mark in used)
            rows = ((f"**[{mark}]**", topic, text) for mark, topic, text in self.points)
            heading, table = _table("What the rulebook doesn't settle", ("Mark", "Topic", "How it is played"), rows)
            parts += heading, key, table
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        marks = "".join(f", {n} [{mark}]" for mark in MARKS if (n := sum(p.mark == mark for p in self.points)))
        return f"<rules card of {self.title}: {len(self.cards)} kinds of card{marks}>"


def rules_card(game: Game) -> RulesCard:
    """The rules of a game as it is set up.

    Parameters
    ----------
    game : Game
        The card of your own game shows its docstring and its `faces`.

    Returns
    -------
    RulesCard
        It draws itself in Jupyter.

    Examples
    --------
    >>> tk.rules_card(tk.game("embalming")).title
    'Embalming Girl, for 4 players'
    """
    if not isinstance(game, Game):
        raise ValueError(f"rules_card takes a game, such as tk.game('baba'), not {game!r}")
    manual = game.manual() if isinstance(game, Published) else Manual("", {"Rules": _docstring(game)})
    cards = []
    if isinstance(game, CardGame):
        copies = game.layout.copies
        for card in dict.fromkeys([*(card for card in game.faces if card in copies), *copies]):
            face = game.card(card)
            text = manual.cards.get(card) or _plain(". ".join(filter(None, (face.note, face.text))))
            cards.append(CardText(card, face.name, copies[card], text))
    options = {name: _option(manual.options.get(name, ""), value) for name, value in game.options.items()}
    title = f"{game.title}, for {game.players} players"
    return RulesCard(title, manual.credit, manual.rules, tuple(cards), options, tuple(manual.points))


def _docstring(game: Game) -> str:
    """Its paragraphs and its `code` are kept, and all else is plain text."""
    parts = re.split(r"(`[^`]+`)", cleandoc(type(game).__doc__ or "The game has no docstring."))
    text = "".join(part if at % 2 else _plain(part) for at, part in enumerate(parts))
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.split("\n\n"))


def _option(meaning: str, value: object) -> str:
    # Lists of cards show in the table of cards.
    return meaning if meaning and isinstance(value, list | dict) else f"{meaning} Here: {_plain(repr(value))}.".strip()


def _row(alike: Sequence[CardText]) -> Sequence[object]:
    """Cards that differ only in name, such as ranks, share a row."""
    names = ", ".join(_plain(e.name) for e in alike)
    written = " ".join(f"`{e.card}`" for e in alike)
    return names, written, f"{alike[0].copies} each" if len(alike) > 1 else alike[0].copies, alike[0].text


def _table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    lines = [f"| {' | '.join(' '.join(str(cell).split()) for cell in row)} |" for row in rows]
    return [f"### {title}", "\n".join([f"| {' | '.join(head)} |", "|:--" * len(head) + "|", *lines])] if lines else []


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_|#<\[])", r"\\\1", text)

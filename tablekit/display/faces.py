"""How each card of a game looks. A card that the game gives no icon or colour gets initials and a colour here."""

from __future__ import annotations

import re
from functools import lru_cache
from unicodedata import east_asian_width

from tablekit.core.cardgame import CardGame
from tablekit.core.table.layout import HIDDEN, Card
from tablekit.display.frames import Face, Marks

INKS = {
    "blue": "#1d4ed8",
    "red": "#b91c1c",
    "green": "#15803d",
    "purple": "#7e30c0",
    "orange": "#c2500a",
    "teal": "#0e7490",
    "pink": "#c81e6e",
    "brown": "#854318",
    "yellow": "#a87900",
    "grey": "#6b7280",
    "black": "#1f2937",
}
"""The common colours, dark enough to read on a card. Any other is taken as CSS takes it."""
DICE = {"1": "dice-one", "2": "dice-two", "3": "dice-three", "4": "dice-four", "5": "dice-five", "6": "dice-six"}


def face_of(game: CardGame, card: str, spot: str = "", copies: int = 1, marks: Marks = ()) -> Face:
    """A card of the game as it is drawn, or a back for ``?``."""
    if card == HIDDEN:
        return Face(spot, copies=copies, marks=marks)
    return Face(spot, *_looks(game, card), copies, marks)


def ink(colour: str) -> str:
    """A game's colour as CSS, or nothing if it can't be one."""
    return INKS.get(colour) or (colour if re.fullmatch(r"#?\w+", colour) else "")


def _looks(game: CardGame, card: str) -> tuple[str, str, str, str, str, str, str]:
    layout = game.layout
    die = layout.sort_of.get(card) in layout.dice
    return _drawn(card, game.card(card), die, tuple(layout.copies))


@lru_cache(4096)
def _drawn(card: str, printed: Card, die: bool, deck: tuple[str, ...]) -> tuple[str, str, str, str, str, str, str]:
    name = printed.name
    label = card.title() if name.istitle() and card.title() in name.split() else name  # "Professor Plum" is "Plum"
    icon = printed.icon or (DICE.get(card, "") if die else "")
    inks = list(INKS.values())
    usual = INKS["black"] if die or card not in deck else inks[deck.index(card) % len(inks)]
    initials = "" if icon else _initials(card, name, deck)
    return (
        name,
        "" if initials == name else label,
        initials,
        icon,
        ink(printed.colour) or usual,
        printed.note,
        printed.text,
    )


def _initials(card: str, name: str, deck: tuple[str, ...]) -> str:
    """Up to three letters that tell a card from the others where they can."""
    if sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name) <= 2:
        return name
    if len(card) <= 2:
        return card.upper()
    words = name.split()
    if len(words) > 1:
        return "".join(word if word.isdecimal() else word[0].upper() for word in words)[:3]
    alone = sum(other[0] == card[0] for other in deck) <= 1
    return name[:1] if alone else name[:2]

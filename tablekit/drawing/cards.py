"""Cards as HTML: faces, backs, hands and rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from tablekit.core.cardgame import CardGame
from tablekit.core.layout import HIDDEN
from tablekit.drawing import theme
from tablekit.drawing.theme import escape

TINTS = {"blue": theme.BLUE, "green": theme.GREEN, "yellow": theme.YELLOW, "red": theme.RED, "orange": theme.ORANGE}
LONGEST_FAN = 5
COMMA = '<i class="tk-unstyled">, </i>'
"""Shows only where styles are stripped, as in a notebook that is not trusted."""


@dataclass(frozen=True)
class Marks:
    """The spots that can be clicked, and those that were."""

    offered: Collection[str] = ()
    chosen: Collection[str] = ()

    def attributes(self, spot: str, classes: str) -> str:
        classes += " tk-offered" * (spot in self.offered) + " tk-chosen" * (spot in self.chosen)
        click = f' data-click="{escape(spot)}" role="button" tabindex="0"' if spot in self.offered else ""
        return f'class="{classes}" data-spot="{escape(spot)}"{click}'


def seat_spot(seat: int) -> str:
    return f"p{seat}"


def card_spot(zone: str, card: str) -> str:
    return f"{zone}/{card}"


def place_spot(row: str, place: int) -> str:
    """A place in a row, counting from 1."""
    return f"{row}#{place}"


def face(game: CardGame, card: str, *, spot: str = "", marks: Marks | None = None, look: str = "", n: int = 1) -> str:
    """One card, or a stack of `n` alike. `look` holds further classes."""
    shown = game.card(card)
    classes = f"tk-card {'tk-back' if card == HIDDEN else _size(shown.name)} {look}".strip()
    attributes = (marks or Marks()).attributes(spot, classes) if spot else f'class="{classes}"'
    # On a Blue, "×2" would read as another card, the Blue x2. On a 4, a bare "2" would read as a rank.
    count = f"×{n}" if _size(shown.name) == "tk-pip" else f'{n}<i class="tk-unstyled"> cards</i>'
    copies = f'<span class="tk-copies"> {count}</span>' if n > 1 else ""
    if card == HIDDEN:
        return f'<span {attributes}><i class="tk-unstyled">?</i>{copies}</span>'
    tint = TINTS.get(shown.colour, shown.colour)
    style = f' style="--tint:{tint}"' if re.fullmatch(r"#?\w+", tint) else ""
    note = f"<small> {escape(shown.note)}</small>" if shown.note else ""
    hint = escape(f"{shown.name}: {shown.text}" if shown.text else shown.name)
    return f'<span {attributes}{style} title="{hint}"><b>{escape(shown.name)}</b>{note}{copies}</span>'


def hand(game: CardGame, zone: str, cards: Sequence[str], before: Sequence[str], marks: Marks, look: str) -> str:
    """Cards in no order: like faces stacked, then a fan of backs. What came since `before` is lit."""
    held, fresh = Counter(cards), Counter(cards) - Counter(before)
    parts = [
        face(game, card, spot=card_spot(zone, card), marks=marks, look=look + " tk-new" * (card in fresh), n=held[card])
        for card in game.layout.kinds(zone)
        if card in held
    ]
    if unseen := held[HIDDEN]:
        # A card that is merely forgotten has not moved.
        lit = min(fresh[HIDDEN], max(0, len(cards) - len(before)))
        drawn = min(unseen, LONGEST_FAN)
        backs = "".join(face(game, HIDDEN, look="tk-new" * (drawn - at <= lit)) for at in range(drawn))
        total = f'<span class="tk-copies"> {unseen}</span>' if unseen > 3 else ""
        parts.append(f"<span {marks.attributes(card_spot(zone, HIDDEN), 'tk-fan')}>{backs}{total}</span>")
    return COMMA.join(parts)


def row(game: CardGame, zone: str, cards: Sequence[str], before: Sequence[str], marks: Marks, look: str) -> str:
    """Cards in order, each over the number of its place."""
    parts = []
    for place, card in enumerate(cards, 1):
        new = place > len(before) or (len(cards) == len(before) and card != before[place - 1])
        classes = look * (card != HIDDEN) + " tk-new" * new
        drawn = face(game, card, spot=place_spot(zone, place), marks=marks, look=classes)
        parts.append(f'<span class="tk-place">{drawn}<sub>{place}</sub></span>')
    return COMMA.join(parts)


def _size(name: str) -> str:
    width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name)
    return "tk-pip" if width <= 2 else "tk-named"

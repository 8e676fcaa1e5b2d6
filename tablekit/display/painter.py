"""Frames as HTML, the same for a notebook, an exported page and a phone.

Each function here reads only the frame that it is given, and fills a template of ``templates/``. What it returns is
`Markup`, and brings the icons that it uses. The HTML of cards, piles and seats is kept, as most stay the same from one
step to the next.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from tablekit.display.frames import BeliefGrid, Button, DrawnPile, Face, Frame, Message, Place, Prompt, Tabletop
from tablekit.display.templating import icon_shape, macro, render

TABLE = "display/templates/table.html"
CONTROLS = "display/templates/controls.html"
ICONS = "display/templates/icon.html"

FEW_KEYS = 7
"""So many keys share one row, if they stand for at most two places in a move."""
_MARKDOWN = MarkdownIt("zero").enable(["backticks", "emphasis", "escape"])


class Pointing(NamedTuple):
    """The spots that are lit, and those on which a click is sent as it is."""

    lit: frozenset[str] = frozenset()
    offered: frozenset[str] = frozenset()


class Ring(NamedTuple):
    """The seats' HTML by their side of the table, each side in the order of play."""

    near: Markup
    left: list[Markup]
    top: list[Markup]
    right: list[Markup]


NOWHERE = Pointing()


def screen(frame: Frame) -> Markup:
    """A seat's whole screen at a live game. It is as high as the CSS variable ``--height`` says."""
    unread = len(frame.log) - frame.unread
    last = len(frame.log) - 1
    html = render(
        "display/templates/screen.html",
        frame=frame,
        table=_table(frame.table, NOWHERE, bool(frame.prompt.moves)) if frame.table else "",
        beats=[(_table(beat.table, NOWHERE, False), beat.sentences) for beat in frame.beats],
        log=[_log_line(at + 1, tuple(told), at >= unread, at == last) for at, told in enumerate(frame.log) if told],
        prompt=_prompt(frame.prompt, frame.step),
        rules=rules(frame.rules),
        card=_card,
    )
    return _with_icons(html)


def table(
    top: Tabletop, prompt: Prompt | None = None, *, lit: Collection[str] = (), offered: Collection[str] = ()
) -> Markup:
    """A table that fills its parent, and that the script scales so that all of it is in view.

    With a `prompt`, its cards and seats can be clicked to make a move. `lit` spots are highlighted, and a click on an
    `offered` spot is sent as it is.
    """
    return _with_icons(_table(top, Pointing(frozenset(lit), frozenset(offered)), bool(prompt and prompt.moves)))


def card(face: Face) -> Markup:
    """One small card, as wide as the CSS variable ``--u``. Inside a ``tk-own`` it is large and shows its name."""
    return _with_icons(_card(face))


def box(title: str, facts: Sequence[str], faces: Iterable[Face]) -> Markup:
    """A game's title and options, over all of its cards."""
    return _with_icons(macro(TABLE, "box")(title, facts, [_card(face) for face in faces]))


def prompt(asked: Prompt, step: int) -> Markup:
    """The question, and a key for each part of a move that has no spot on the table."""
    return _with_icons(_prompt(asked, step))


def beliefs(held: BeliefGrid, click: bool = False) -> Markup:
    """The grid of a belief. With `click`, a cell sends "cell BLOCK ROW COLUMN"."""
    return _with_icons(_beliefs(held, click))


def rules(paragraphs: Iterable[Sequence[str]]) -> Markup:
    """Headings, each with its text in Markdown."""
    return macro(CONTROLS, "rules")([(heading, Markup(_MARKDOWN.renderInline(text))) for heading, text in paragraphs])


def button(click: str, label: str, look: str = "") -> Markup:
    """A button that sends `click`. `look` is any further CSS classes."""
    return macro(CONTROLS, "button")(click, label, look)


def buttons(keys: Iterable[Button]) -> Markup:
    return macro(CONTROLS, "buttons")(list(keys))


def notice(text: str, error: bool = False, keys: str = "") -> Markup:
    """A line of text, followed by `keys`, which are escaped unless they are `Markup`."""
    return macro(CONTROLS, "notice")(text, error, keys)


def said(message: Message) -> Markup:
    return notice(message.text, message.error, buttons(message.buttons))


def _table(top: Tabletop, pointing: Pointing, asked: bool) -> Markup:
    initials = tuple(place.initial for place in sorted(top.seats))
    middle = [_pile(pile, pointing, initials) for pile in top.piles if "wide" not in pile.marks]
    wide = [_pile(pile, pointing, initials) for pile in top.piles if "wide" in pile.marks]
    remarks = [(remark, initials[remark.seat], [_card(face) for face in remark.cards]) for remark in top.remarks]
    ring = _ring([_seat(place, pointing) for place in top.seats])
    movers = sum("turn" in place.marks for place in top.seats)
    return macro(TABLE, "table")(top, ring, middle, wide, remarks, movers, asked)


def _ring(seats: Sequence[Markup]) -> Ring:
    """A seat's place depends only on the number of seats, so it never changes during a game."""
    near, *far = seats
    side = (len(far) + 1) // 3 if len(far) > 2 else 0
    return Ring(near, far[:side], far[side : len(far) - side], far[len(far) - side :])


@lru_cache(4096)
def _seat(place: Place, pointing: Pointing) -> Markup:
    small = [_pile(pile, pointing) for pile in place.piles if "own" not in pile.marks]
    large = [_pile(pile, pointing) for pile in place.piles if "own" in pile.marks]
    return macro(TABLE, "seat")(place, small, large, pointing)


@lru_cache(4096)
def _pile(pile: DrawnPile, pointing: Pointing, initials: tuple[str, ...] = ()) -> Markup:
    return macro(TABLE, "pile")(pile, [_card(face, pointing) for face in pile.cards], pointing, initials)


@lru_cache(8192)
def _card(face: Face, pointing: Pointing = NOWHERE) -> Markup:
    return macro(TABLE, "card")(face, pointing)


@lru_cache(8192)
def _log_line(number: int, sentences: tuple[str, ...], unread: bool, current: bool) -> Markup:
    return macro(CONTROLS, "log_line")(number, sentences, unread, current)


def _prompt(asked: Prompt, step: int) -> Markup:
    rows = [list(keys) for _, keys in groupby(asked.keys, lambda key: key.row)]
    if len(rows) == 2 and len(asked.keys) <= FEW_KEYS:
        rows = [list(asked.keys)]
    moves = json.dumps([{name: value for name, value in move._asdict().items() if value} for move in asked.moves])
    return macro(CONTROLS, "prompt")(asked, step, moves, rows, _card)


def _beliefs(held: BeliefGrid, click: bool) -> Markup:
    sampled = not all(cell.exact for block in held.blocks for row in block.cells for cell in row)
    return render("display/templates/beliefs.html", held=held, click=click, sampled=sampled, card=_card)


def _with_icons(html: Markup) -> Markup:
    """The HTML, followed by a definition of each icon that it uses."""
    names = sorted(set(re.findall(r'<use href="#tk-i-([^"]+)"', str(html))))
    return html + macro(ICONS, "symbols")([_symbol(name) for name in names]) if names else html


@cache
def _symbol(name: str) -> Markup:
    return macro(ICONS, "symbol")(name, icon_shape(name))

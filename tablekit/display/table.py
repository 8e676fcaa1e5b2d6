"""The table of a frame as HTML. Only the nearest seat's own cards are large, so that a full table stays small."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.display import theme
from tablekit.display.frames import Face, Pile, Place, Prompt, Tabletop, marks
from tablekit.display.tabletop import sentences, table_of
from tablekit.display.theme import escape
from tablekit.display.words import seat_names

TINTS = {"blue": theme.BLUE, "green": theme.GREEN, "yellow": theme.YELLOW, "red": theme.RED, "orange": theme.ORANGE}
FULL = 32
"""A seat with more letters than this on its open cards gets a wider place."""
COMMA = '<i class="tk-unstyled">, </i>'
"""Shows only where styles are stripped, as in a notebook that is not trusted."""


@dataclass(frozen=True)
class Spots:
    """`parts` go into a move, which the script puts together. A click on an `offered` spot is sent as it is."""

    parts: Collection[str] = ()
    offered: Collection[str] = ()
    lit: Collection[str] = ()

    def attributes(self, spot: str, looks: Iterable[str]) -> str:
        looks = [*looks, *marks(part=spot in self.parts, offered=spot in self.offered, lit=spot in self.lit)]
        text = f'class="{" ".join(f"tk-{look}" for look in looks)}"' + (spot and f' data-spot="{escape(spot)}"')
        return f'{text} data-click="{escape(spot)}" role="button" tabindex="0"' if spot in self.offered else text


def table_html(
    shown: State | View,
    names: Sequence[str] | None = None,
    *,
    before: State | View | None = None,
    near: int | None = None,
    caption: bool = True,
    styled: bool = True,
) -> str:
    """A state with all cards open, or a view with nothing that its seat didn't see. A `Surface` needs no styles."""
    names = seat_names(shown.game.players, names)
    body = table(table_of(shown, names, before=before, near=near))
    if caption:
        seat = shown.seat if isinstance(shown, View) else None
        whose = f"As {'a spectator' if seat is None else names[seat]} sees it."
        told = " ".join(sentences(shown, names)) or ("Chance moves next." if shown.turn == CHANCE else "")
        result = getattr(shown, "result", None)
        ending = f" <b>{escape(named(result.reason, names))}</b>" if result and result.reason else ""
        whose = escape(whose) if isinstance(shown, View) else "All cards open."
        body += f'<div class="tk-caption"><i>{whose}</i> {escape(told)}{ending}</div>'
    return theme.styled(body) if styled else body


def table(
    top: Tabletop, prompt: Prompt | None = None, *, lit: Collection[str] = (), offered: Collection[str] = ()
) -> str:
    spots = Spots({part for move in prompt["moves"] for part in move["parts"]} if prompt else (), offered, lit)
    near, *far = (_seat(place, spots) for place in top["seats"])
    status = top["status"] and f'<div class="tk-status">{escape(top["status"])}</div>'
    slips = COMMA.join(f'<span class="tk-slip">{escape(slip)}</span>' for slip in top["slips"])
    drawn = [_pile(pile, spots) for pile in top["piles"]]
    piles, tracks = "".join(drawn), sum("track" in pile["marks"] for pile in top["piles"])
    if tracks > 2:  # Where room is short, the script folds all but the first track and the latest.
        first, earlier = "".join(drawn[: 1 - tracks]), "".join(drawn[1 - tracks : -1])
        fold = f'<summary>Earlier ({tracks - 2})</summary><div class="tk-zones">{earlier}</div>'
        piles = f'{first}<details class="tk-more" open>{fold}</details>{drawn[-1]}'
    return (
        f'<div class="tk-table"><div class="tk-across"><div class="tk-far" style="--seats:{len(far)}">{"".join(far)}'
        f'</div><div class="tk-middle">{status}<div class="tk-zones">{piles}{slips}</div></div></div>'
        f'<div class="tk-near">{near}</div></div>'
    )


def _seat(place: Place, spots: Spots) -> str:
    words = {"you": "you", "turn": "to move", "won": "wins"}
    badges = [f'<span class="tk-badge tk-{mark}">{words[mark]}</span>' for mark in words if mark in place["marks"]]
    badges += [f'<span class="tk-badge">{escape(badge)}</span>' for badge in place["badges"]]
    seat, name = place["seat"], escape(place["name"])
    letters = sum(len(face["name"]) for pile in place["piles"] for face in pile["cards"])
    looks = ["seat", *marks(mover="mover" in place["marks"], winner="won" in place["marks"], full=letters > FULL)]
    return (
        f'<div {spots.attributes(f"p{seat}", looks)} style="--seat:{theme.seat_colour(seat)}">'
        f'<div class="tk-plate"><b class="tk-name" title="{name} (p{seat})">{name}</b> {" ".join(badges)}</div>'
        f'<div class="tk-zones">{"".join(_pile(pile, spots) for pile in place["piles"])}</div></div>'
    )


def _pile(pile: Pile, spots: Spots) -> str:
    cards = COMMA.join(card(face, spots) for face in pile["cards"]) or '<span class="tk-card tk-empty"></span>'
    return (
        f"<div {spots.attributes(pile['spot'], ['zone', *pile['marks']])}>"
        f'<span class="tk-label">{escape(pile["label"])} </span><span class="tk-cards">{cards}</span></div>'
    )


def card(face: Face, spots: Spots | None = None) -> str:
    name, n, place = face["name"], face["copies"], face["spot"].partition("#")[2]
    pip = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in name) <= 2
    looks = ["card", "back" if not name else "pip" if pip else "named", *face["marks"], *marks(stack=n > 1)]
    attributes = (spots or Spots()).attributes(face["spot"], looks)
    # On a Blue, "×2" or "2" would read as another card, the Blue x2. On a 4, a bare "2" would read as a rank.
    count = f'<i class="tk-times">×</i>{n}' if pip else f"{n} cards"
    figure = f'<span class="tk-copies"> {count}</span>' if n > 1 else ""
    number = f'<span class="tk-number">#{escape(place)} </span>' if place.isdecimal() else ""
    if not name:
        return f'<span {attributes}>{number}<i class="tk-unstyled">?</i>{figure}</span>'
    tint = TINTS.get(face["colour"], face["colour"])
    style = f' style="--tint:{tint}"' if re.fullmatch(r"#?\w+", tint) else ""
    note = face["note"] and f"<small> {escape(face['note'])}</small>"
    hint = escape(f"{name}: {face['text']}" if face["text"] else name)
    return f'<span {attributes}{style} title="{hint}">{number}<b>{escape(name)}</b>{note}{figure}</span>'

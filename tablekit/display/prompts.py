"""The prompt of a frame: a seat's moves, what to click for each, and why the rest can't be clicked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.errors import RulesError
from tablekit.core.narration import sentence
from tablekit.core.protocol import View
from tablekit.core.seating import named
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.display.click_targets import FEW, ClickTarget, split_moves
from tablekit.display.faces import face_of
from tablekit.display.frames import Barred, Key, Move, Prompt, marks
from tablekit.display.tabletop import lying


def prompt_of(
    view: View, names: Sequence[str], moves: Sequence[str] | None = None, *, text: str | None = None
) -> Prompt:
    """What a seat is asked, and how it answers by clicking.

    By default `moves` are the seat's own, and `text` is the game's prompt. For a step that the seat only watches, give
    ``view.expected()``. With `moves` or `text`, a move is only being written down or guessed, so none has a warning.
    """
    game = view.game
    playing = moves is None and text is None
    split = split_moves(view, view.moves() if moves is None else moves)

    def effect(move: str) -> str:
        return named(game.effect(view, move), names) if view.seat == view.turn else ""

    def warning(move: str) -> str:
        return named(game.warning(view, move), names) if playing else ""

    def key(piece: ClickTarget, row: int, spot: str, does: str) -> Key:
        label = "(unseen)" if piece.word == HIDDEN else game.label(piece.word)
        if not isinstance(game, CardGame):
            return Key(spot, row, label, does, None)
        is_card = piece.kind == "card"
        card = face_of(game, piece.word, spot, marks=marks(placed=_is_placed(view, piece))) if is_card else None
        return Key(spot, row, named(label, names), does, card)

    general = {verb: effect(verb.word) for verb in dict.fromkeys(pieces[0] for pieces in split.values())}
    special = {move: does for move, pieces in split.items() if (does := effect(move)) != general[pieces[0]]}
    uses = Counter(piece for pieces in split.values() for piece in pieces)
    # A part that makes a move by itself gets a button for the whole move, which says beforehand what will happen.
    alone = {split[move][1]: move for move in special if len(split[move]) == 2 and uses[split[move][1]] == 1}
    if len(alone) > FEW:
        alone = {}
    rest = [pieces for move, pieces in split.items() if move not in alone.values()]
    rows = {piece: row for pieces in rest for row, piece in enumerate(pieces)}
    loose = sorted((piece for piece in rows if not _on_table(view, piece)), key=rows.__getitem__)
    keys = [key(piece, rows[piece], piece.spot, general.get(piece, "")) for piece in loose]
    keys += [key(ClickTarget("move", move), 0, piece.spot, special[move]) for piece, move in alone.items()]

    if text is None:
        text = named(game.prompt(view), names) if playing else ""
    offered = [
        Move(move, tuple(piece.spot for piece in pieces), special.get(move, ""), warning(move))
        for move, pieces in split.items()
    ]
    refusals = game.refusals if isinstance(game, CardGame) else {}
    refusal = next((sentence(refusals[verb.word]) for verb in general if verb.word in refusals), "")
    return Prompt(text, offered, keys, _barred(view, names) if offered else (), named(refusal, names))


def _on_table(view: View, piece: ClickTarget) -> bool:
    if piece.kind == "card" and piece.zone and isinstance(view, TableView):
        return piece.zone not in view.game.layout.rows and piece.word in lying(view, piece.zone)
    return piece.kind in ("seat", "place")


def _is_placed(view: View, piece: ClickTarget) -> bool:
    """Is this a card to be named, of which the seat has seen where every copy lies?"""
    if piece.zone or not isinstance(view, TableView):
        return False
    layout = view.game.layout
    seen = sum((*lying(view, zone), *view.sighted.get(zone, ())).count(piece.word) for zone in layout.zones)
    return seen >= layout.copies[piece.word]


def _barred(view: View, names: Sequence[str]) -> list[Barred]:
    """The picks that the offers rule out, each with the first reason given for it."""
    reasons: dict[tuple[str, ...], str] = {}
    with suppress(RulesError):
        question = view.question if isinstance(view, TableView) else None
        for offer in question.offers if isinstance(question, Menu) else ():
            for pick in offer.but if offer.why else ():
                reasons.setdefault(tuple(f"{offer.zone}/{card}" for card in pick), offer.why)
    return [Barred(parts, named(sentence(why), names)) for parts, why in reasons.items()]

"""What shows of a replay's step from a seat, to a spectator, or with all cards open."""

from __future__ import annotations

from typing import Literal

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.table.layout import HIDDEN
from tablekit.display.tabletop import sentences
from tablekit.language.checks import read_seat
from tablekit.language.vocabulary import fold
from tablekit.replay import masking
from tablekit.replay.nodes import OPEN as OPEN
from tablekit.replay.nodes import SPECTATOR, Node
from tablekit.replay.tree import Replay

Perspective = int | Literal["open"] | None
"""A seat, None for a spectator, or OPEN for all cards open."""


class NoView(View):
    """Stands in where a game defines no view, as an .efg game doesn't for a seat that is waiting."""

    label = "This game doesn't say what this seat sees at this step."


def perspective(replay: Replay, seat: int | str | None) -> Perspective:
    """The perspective that a seat's number, a player's name, "p2", "spectator" or "open" stands for."""
    is_player = isinstance(seat, str) and fold(seat) in map(fold, replay.names)
    if isinstance(seat, str) and not is_player and fold(seat) in (SPECTATOR, OPEN):
        return OPEN if fold(seat) == OPEN else None
    found = read_seat(seat, replay.game, replay.names)
    return None if found is None else int(found)


def seen(node: Node, seat: int | None) -> View:
    """A seat's view of a step, or a `NoView` where the game defines none."""
    try:
        return node.view(seat)
    except ValueError:
        if isinstance(node.at.game, CardGame):
            raise
        return NoView(node.at.game, seat, node.turn, None)


def shown(node: Node, seat: Perspective) -> State | View:
    """All that may be drawn of a step."""
    return node.state if seat == OPEN else seen(node, seat)


def written(node: Node, seat: Perspective) -> masking.VisibleAnnotations:
    """A step's annotations, and the steps after it with its own line first."""
    if seat == OPEN:
        return masking.VisibleAnnotations(node.mark, node.comments, node.claims, node.question, node.children)
    return masking.annotations(node, seat)


def told(node: Node, seat: Perspective, names: tuple[str, ...]) -> list[str]:
    """A step in sentences: the move, then what was seen to follow."""
    if node.mover is None:
        return ["The game is about to start."]
    if isinstance(node.at.game, CardGame):
        return sentences(shown(node, seat), names)
    # Without the card table, a seat is sure to have seen only its own moves.
    who = "Chance" if node.mover == CHANCE else names[node.mover]
    return [f"{who}: {node.move}" if seat in (OPEN, node.mover) else f"{who} moves."]


def spoils(node: Node, seat: Perspective) -> bool:
    """Might this step, which never happened, tell the seat of the true cards? Another's open move tells of a hand."""
    if seat == OPEN or node.parent is None or not isinstance(node.at, State):
        return False
    before, after = seen(node.parent, seat), seen(node, seat)
    if not (isinstance(before, TableView) and isinstance(after, TableView)):
        return node.mover != seat or node.turn is None
    if node.turn is None or (node.mover != seat and HIDDEN not in after.steps[-1].move.split()):
        return True
    return masking.imagined(Node(before), node, seat) is None

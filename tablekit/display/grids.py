"""A belief as a grid: each hidden zone against each card. The painter and the heat map both draw from it."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from textwrap import shorten, wrap
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact, fact, holds
from tablekit.core.protocol import State
from tablekit.core.seating import named
from tablekit.core.seats import player_names
from tablekit.display.faces import face_of
from tablekit.display.frames import BeliefBlock, BeliefCell, BeliefGrid, Face
from tablekit.knowledge.beliefs import Belief
from tablekit.knowledge.estimates import Estimate

KEY = "% chance of at least one · ✓ certain · × impossible"
MOST_HISTORIES = 12


class Square(NamedTuple):
    """What one cell of the grid is about, and what the seat makes of it."""

    fact: Fact
    probability: Estimate
    status: str


class ZoneBlock(NamedTuple):
    """The zones that hold one sort of card."""

    rows: list[str]
    columns: list[str]
    squares: list[list[Square]]
    faces: Sequence[Face] = ()


class Grid(NamedTuple):
    """All that the figure shows. A game always has the same number of blocks, though some may have no rows."""

    title: str
    small_print: list[str]
    blocks: list[ZoneBlock]


def grid_of(held: Belief, names: Sequence[str] | None = None) -> Grid:
    view = held.view
    game = view.game
    names = player_names(game, names or held.names)
    blocks = _zones(held, game, names) if isinstance(game, CardGame) else [_histories(held)]
    squares = [square for block in blocks for row in block.squares for square in row]
    error = max((max(p - p.low, p.high - p) for _, p, _ in squares), default=0)
    method = f"Sampled, each to ±{ceil(error * 100)} or better" if error else "Exact"
    key = f"{KEY} · ? undecided" if any(square.status == "undecided" for square in squares) else KEY
    small_print = [*wrap(f"{method}; {named(held.model, names)}.", 80), key] if squares else ["No card is hidden."]
    who = "a spectator" if view.seat is None else shorten(names[view.seat], 30, placeholder="…")
    return Grid(f"What {who} knows and believes", small_print, blocks)


def sorts(game: CardGame) -> list[str]:
    return list(dict.fromkeys(game.layout.sort_of.values())) or [""]


def _zones(held: Belief, game: CardGame, names: Sequence[str]) -> list[ZoneBlock]:
    layout = game.layout
    cells = {(cell.zone, cell.card): cell for cell in held.cells()}
    filled = dict.fromkeys(zone for (zone, _), cell in cells.items() if cell.status != "impossible")
    blocks = []
    for sort in sorts(game):
        zones = [zone for zone in filled if layout.zone(zone).sort == sort]
        cards = layout.kinds(zones[0]) if zones else ()
        squares = [
            [Square(holds(zone, card), cells[zone, card].probability, cells[zone, card].status) for card in cards]
            for zone in zones
        ]
        rows = [_row_title(game, zone, names) for zone in zones]
        blocks.append(
            ZoneBlock(rows, [game.card(card).name for card in cards], squares, [face_of(game, card) for card in cards])
        )
    return blocks


def _row_title(game: CardGame, zone: str, names: Sequence[str]) -> str:
    short = [name if len(name) <= 14 else name[:13] + "…" for name in names]
    return f"{named(game.layout.zone(zone).title.removeprefix('the '), short)} {zone.partition('#')[2]}".strip()


def _histories(held: Belief) -> ZoneBlock:
    listed = sorted(held.histories(), key=lambda pair: -pair[1])
    groups = [(", ".join(state.history) or "the start", [(state, p)]) for state, p in listed[:MOST_HISTORIES]]
    rest = listed[MOST_HISTORIES:]
    if rest:
        groups.append((f"{len(rest):,} others", rest))
    rows = [label if len(label) <= 50 else f"{label[:24]}…{label[-25:]}" for label, _ in groups]
    status = "certain" if len(listed) == 1 else "possible"
    squares = [
        [Square(_among({state for state, _ in group}, label), Estimate(sum(p for _, p in group)), status)]
        for label, group in groups
    ]
    return ZoneBlock(rows, ["history"], squares)


def _among(states: set[State], label: str) -> Fact:
    return fact(states.__contains__, f"the history is {label}")


def percent(p: Estimate) -> str:
    if p.exact:
        return f"{p * 100:.6g}%" if p > 0.999 else f"{p * 100:.3g}%"
    rounded = "under 1%" if p < 0.01 else "over 99%" if p > 0.99 else f"{p:.0%}"
    return (
        f"{'about' if rounded[0].isdigit() else 'estimated'} {rounded} ({int(p.low * 100)}% to {ceil(p.high * 100)}%)"
    )


def cell_of(square: Square, truth: State | None = None) -> BeliefCell:
    """No rounding may make a possible card look certain or impossible."""
    claim, p, status = square
    rounded = "<1" if p < 0.01 else ">99" if p > 0.99 else f"{p * 100:.0f}"
    figure = {"certain": "✓", "impossible": "×", "undecided": "?"}.get(status, rounded)
    if status in ("certain", "impossible"):
        words = f"{status} (proved)"
    else:
        words = f"undecided, {percent(p)}" if status == "undecided" else percent(p)
    true = truth is not None and _holds(claim, truth)
    return BeliefCell(p=round(float(p), 3), exact=p.exact, status=status, figure=figure, words=words, true=true)


def _holds(claim: Fact, state: State) -> bool:
    return claim.test(state.cards) if claim.about_cards else bool(claim.function(state))  # type: ignore[attr-defined]


def beliefs_of(grid: Grid, truth: State | None = None) -> BeliefGrid:
    """The grid as plain data, with what is so in `truth` marked."""
    blocks = [
        BeliefBlock(
            block.rows, block.columns, [[cell_of(it, truth) for it in row] for row in block.squares], block.faces
        )
        for block in grid.blocks
    ]
    return BeliefGrid(
        grid.title, [*grid.small_print, "marked: true on this table"] if truth else grid.small_print, blocks
    )

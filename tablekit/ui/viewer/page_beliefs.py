"""The belief panes of an exported page, painted in advance, since the page can't work anything out.

A page needs hundreds of beliefs, and each costs some hundredths of a second. So it has a budget of them, which goes
first to each seat's own beliefs, and then to looking into other minds. The work is shared among processes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import NamedTuple

from loky import cpu_count

from tablekit._util.progress import tracked
from tablekit.analysis.workers import processes, waited_for
from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.errors import OutOfReach, RulesError
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import listing
from tablekit.core.table.events import notes_of
from tablekit.display.events import Click
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.tree import Replay
from tablekit.ui.background import Immediate
from tablekit.ui.belief_panel import BeliefPanel
from tablekit.ui.models import EVEN
from tablekit.ui.perspectives import NoView, Perspective, seen, written
from tablekit.ui.viewer import drawing
from tablekit.ui.viewer.strip import Bar, bar_of

BUDGET = 160
"""Beliefs for one page. A game that needs more for its seats' own turns gets them all the same."""
FEWEST_MINDS = 6
SAMPLES = 1000
"""Fewer than a single belief gets, since a page needs so many."""
SAMPLES_IF_LONG = 400
MOST_LISTED = 8
WORTH_SHARING = 60
MOST_WORKERS = 8
BATCH = 6
Place = tuple[Node, int | None]
"""A step, and a seat or a spectator."""


class Order(NamedTuple):
    """One view to paint. With the `truth`, it is painted once more for all cards open."""

    view: View
    truth: State | None
    minds: int
    """How many minds deep the reader may step from the likeliest part."""
    limit: str
    """What is said where the reader can go no deeper."""
    counts: bool
    """Are the tables counted? A long game has no time for it."""


class Pane(NamedTuple):
    """One state of the possible-worlds pane, with any imagined table, and the pane that each click leads to."""

    html: str
    table: str
    leads: dict[str, int]


class Panes(NamedTuple):
    """The states of the possible-worlds pane, the first to start with, and the grid of every card."""

    worlds: list[Pane]
    cards: str


class Painted(NamedTuple):
    """All that a page shows of one belief. `certain` holds the zones and cards that are proved."""

    own: Panes
    opened: Panes | None
    bar: Bar | None
    certain: list[tuple[str, str]]


class PageBeliefs:
    """The beliefs that a page shows for each of its perspectives at each step. `views` holds every seat's views."""

    def __init__(
        self, replay: Replay, perspectives: Sequence[Perspective], samples: int | None, thorough: bool
    ) -> None:
        nodes = list(replay.root.walk())
        self.views: dict[Place, View] = {}
        for seat in (seat for seat in perspectives if seat != OPEN):
            for node in nodes:
                earlier = self.views[node.parent, seat] if node.parent else None
                self.views[node, seat] = _followed(earlier, seen(node, seat))
        self._basis = self._plan(thorough)
        places = list(dict.fromkeys(self._basis.values()))
        minds = self._with_minds(places, replay, thorough)
        is_long = len(self.views) > BUDGET and not thorough
        samples = samples or (SAMPLES_IF_LONG if is_long else SAMPLES)
        opened = {self._basis[node, self.acting(node)] for node in nodes if OPEN in perspectives}
        orders = []
        for node, seat in places:
            is_open = (node, seat) in opened
            limit = "This page goes one mind deep." if (node, seat) in minds else _where_minds(minds, seat)
            truth = node.state if is_open else None
            orders.append(Order(self.views[node, seat], truth, int((node, seat) in minds), limit, not is_long))
        painted = _painted(orders, replay.names, samples, isinstance(replay.game, CardGame))
        self._painted = dict(zip(places, tracked(painted, "Working out the beliefs", len(orders)), strict=True))

    def at(self, node: Node, seat: int | None) -> tuple[Painted, str]:
        """The beliefs that serve for a seat at a step, and a remark if they are a spectator's or an earlier step's."""
        basis, believer = self._basis[node, seat]
        remark = "" if basis is node else f"These beliefs are as of step {basis.depth}, when a card last moved."
        if believer != seat:
            remark = "These are a spectator's beliefs. This page has a player's own at that player's turns."
        return self._painted[basis, believer], remark

    def bar(self, node: Node, seat: int | None) -> Bar | None:
        """The strip's bar. There is none where the page has only a spectator's beliefs."""
        basis, believer = self._basis[node, seat]
        return self._painted[basis, believer].bar if believer == seat else None

    def acting(self, node: Node) -> int:
        """With all cards open, the beliefs are those of the seat to move, or else of the last that was."""
        step: Node | None = node
        while step and step.turn in (None, CHANCE):
            step = step.parent
        return step.turn or 0 if step else 0

    def _plan(self, thorough: bool) -> dict[Place, Place]:
        """For each step and seat, the step and seat whose beliefs serve. Each saving is made only if it is needed."""
        basis = {place: place for place in self.views}
        if thorough or len(basis) <= BUDGET:
            return basis
        for node, seat in self.views:
            if node.parent and not _changes(node, self.views[node, seat]):
                basis[node, seat] = basis[node.parent, seat]
        if len(set(basis.values())) <= BUDGET or not any(seat is None for _, seat in self.views):
            return basis
        kept = {basis[node, seat] for node, seat in self.views if seat is None or self._is_wanted(node, seat)}
        return {(node, seat): own if own in kept else basis[node, None] for (node, seat), own in basis.items()}

    def _is_wanted(self, node: Node, seat: int) -> bool:
        """Has the seat a move to make here, or a note to read?"""
        notes = written(node, seat)
        return node.turn == seat or bool(notes.comments or notes.claims)

    def _with_minds(self, places: Sequence[Place], replay: Replay, thorough: bool) -> list[Place]:
        """Where other minds can be entered: at annotated steps first, and then at each seat's own turns."""
        ranked = sorted(places, key=lambda place: (not _is_annotated(place[0]), place[0].turn != place[1]))
        ranked = [(node, seat) for node, seat in ranked if node.parent and node.turn is not None]
        spare = max(BUDGET - len(places), FEWEST_MINDS)
        return ranked if thorough else ranked[: spare // max(replay.game.players - 1, 1)]


def _where_minds(minds: Sequence[Place], seat: int | None) -> str:
    steps = sorted({node.depth for node, believer in minds if believer == seat})[:MOST_LISTED]
    if not steps:
        return "To step into other minds from here, open the replay with tk.watch."
    return f"This page steps into other minds at step {listing([str(step) for step in steps])}."


def _is_annotated(node: Node) -> bool:
    return bool(node.comments or node.claims or node.question)


def _changes(node: Node, view: View) -> bool:
    """Did a card move in this step, or was one shown to the seat? If not, what was proved stays true."""
    assert node.parent
    if not (isinstance(node.parent.at, TableState) and isinstance(view, TableView)):
        return True
    moved = any(node.state.cards(zone) != cards for zone, cards in node.parent.at.zones.items())
    return moved or bool(notes_of(view.steps[-1]))


def _followed(before: View | None, view: View) -> View:
    """The same view, reached from the one before, so that it need not recall its cards from the start."""
    if isinstance(before, TableView) and isinstance(view, TableView):
        with suppress(RulesError):
            step = view.steps[-1]
            return before.after(step.move, notes_of(step))
    return view


def _painted(orders: Sequence[Order], names: Sequence[str], samples: int | None, shareable: bool) -> Iterator[Painted]:
    work = partial(_paint_batch, names=names, samples=samples)
    workers = min(cpu_count(), MOST_WORKERS)
    if len(orders) <= WORTH_SHARING or workers == 1 or not shareable:
        for order in orders:
            yield from work([order])
        return
    with processes(workers) as pool:
        # On Ctrl+C, `pool.map` would cancel the work that is left, which loky's clean-up trips over.
        for future in [pool.submit(work, orders[at : at + BATCH]) for at in range(0, len(orders), BATCH)]:
            yield from waited_for(future)


def _paint_batch(orders: Sequence[Order], names: Sequence[str], samples: int | None) -> list[Painted]:
    return [_paint(order, names, samples) for order in orders]


def _paint(order: Order, names: Sequence[str], samples: int | None) -> Painted:
    if isinstance(order.view, NoView):
        return _blank(NoView.label)
    panel = BeliefPanel(order.view, names, {EVEN: None}, Immediate(), samples=samples, live=False)
    panel.deepest = order.minds
    panel.limit = order.limit
    panel.counts = order.counts
    try:
        own = _panes(panel)
        opened = copy(panel)
        opened.truth = order.truth
        split = panel.results.split(panel.scope)
        bar = (
            bar_of(split.question, split.shares, names, samples or SAMPLES) if split and panel.scope.question else None
        )
        return Painted(own, _panes(opened) if order.truth else None, bar, panel.proved("certain"))
    except OutOfReach as error:
        return _blank(f"These beliefs are out of reach: {error}.")


def _blank(words: str) -> Painted:
    html = str(drawing.remark(words))
    return Painted(Panes([Pane(html, "", {})], html), None, None, [])


def _panes(start: BeliefPanel) -> Panes:
    """Tries each control of a pane on a copy of its panel, until no click leads to a new pane."""
    panels = [start]
    numbers = {start.place: 0}
    worlds = []
    for panel in panels:
        html = str(panel.html("worlds"))
        leads = {}
        for name, subject in dict.fromkeys(re.findall(r'data-click="(part|mind|crumb) (.*?)"', html)):
            after = copy(panel)
            after.act(Click(name, subject))
            if after.place not in numbers:
                numbers[after.place] = len(panels)
                panels.append(after)
            leads[f"{name} {subject}"] = numbers[after.place]
        imagined = panel.imagined()
        worlds.append(Pane(html, str(drawing.imagined(imagined)) if imagined else "", leads))
    return Panes(worlds, str(start.html("cards")))

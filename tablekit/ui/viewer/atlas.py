"""The beliefs of every seat at every step of a replay, for a page that can't work them out itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from loky import cpu_count

from tablekit._util.progress import tracked
from tablekit.analysis.workers import processes, result_of
from tablekit.core.errors import OutOfReach, RulesError
from tablekit.core.protocol import State, View
from tablekit.core.table.events import notes_of
from tablekit.core.table.state import TableState
from tablekit.core.table.view import TableView
from tablekit.display.frames import Beliefs
from tablekit.display.grids import Grid, beliefs_of
from tablekit.replay.tree import Node, Replay
from tablekit.ui.belief_panel import grid_for
from tablekit.ui.perspectives import OPEN, Perspective, seen

MANY = 300
"""With more views, a step that moves no card and a seat that is out of cards get no beliefs of their own."""
WORTH_SHARING, MOST_WORKERS, BATCH = 150, 8, 12


class Atlas:
    def __init__(self, replay: Replay, perspectives: Sequence[Perspective], samples: int | None) -> None:
        seats = [seat for seat in perspectives if seat != OPEN]
        self._views: dict[tuple[Node | None, int | None], View] = {}
        for seat in seats:
            for node in replay.root.walk():
                self._views[node, seat] = _followed(self._views.get((node.parent, seat)), seen(node, seat))
        self._many = len(self._views) > MANY
        views = list(dict.fromkeys(self._views[self._basis(node, seat)] for node, seat in self._views if node))
        grids = self._worked_out(views, replay.names, samples)
        self._grids = dict(zip(views, tracked(grids, "Working out the beliefs", len(views)), strict=True))

    def shown(self, node: Node, seat: Perspective) -> State | View:
        return node.state if seat == OPEN else self._views[node, seat]

    def beliefs(self, node: Node, seat: Perspective) -> Beliefs:
        """With all cards open, they are those of the seat to move."""
        acting = (step.turn for step in reversed(node.line()) if step.turn is not None and step.turn >= 0)
        believer = next(acting, 0) if seat == OPEN else seat
        basis, believer = self._basis(node, believer)
        grid = self._grids[self._views[basis, believer]]
        if basis is not node:
            grid = grid._replace(title=f"{grid.title}, as of step {basis.depth}")
        return beliefs_of(grid, node.state if seat == OPEN else None)

    def _basis(self, node: Node, seat: int | None) -> tuple[Node, int | None]:
        """The step and seat whose beliefs serve. While no card moves or is shown, what was proved stays true."""
        if self._many and (node, None) in self._views and _is_out(self._views[node, seat]):
            seat = None
        while self._many and node.parent and isinstance(before := node.parent.at, TableState):
            view = self._views[node, seat]
            assert isinstance(view, TableView)
            shown = notes_of(view.steps[-1])
            if shown or any(node.state.cards(zone) != cards for zone, cards in before.zones.items()):
                break
            node = node.parent
        return node, seat

    def _worked_out(self, views: Sequence[View], names: Sequence[str], samples: int | None) -> Iterator[Grid]:
        work, workers = partial(_grid, names=names, samples=samples), min(cpu_count(), MOST_WORKERS)
        if len(views) > WORTH_SHARING and workers > 1 and isinstance(views[0], TableView):
            with processes(workers) as pool:
                # On Ctrl+C, `pool.map` would cancel the work that is left, which loky's clean-up trips over.
                batches = [views[at : at + BATCH] for at in range(0, len(views), BATCH)]
                for future in [pool.submit(_each, work, batch) for batch in batches]:
                    yield from result_of(future)
        else:
            yield from map(work, views)


def _each(work: Callable[[View], Grid], views: Sequence[View]) -> list[Grid]:
    return [work(view) for view in views]


def _is_out(view: View) -> bool:
    """Is the seat left with no cards of its own, so that it watches as a spectator does?"""
    if not isinstance(view, TableView):
        return False
    own = view.game.layout.private(view.seat)
    return bool(own) and not any(map(view.size, own))


def _followed(before: View | None, view: View) -> View:
    """The same view, reached from the one before, so that it need not recall its cards from the start."""
    if isinstance(before, TableView) and isinstance(view, TableView):
        with suppress(RulesError):
            step = view.steps[-1]
            return before.after(step.move, notes_of(step))
    return view


def _grid(view: View, names: Sequence[str], samples: int | None) -> Grid:
    try:
        return grid_for(view, names, samples)
    except OutOfReach as error:
        return Grid("These beliefs are out of reach", [str(error)], [])

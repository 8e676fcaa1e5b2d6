"""The explorer's picture with everything worked out at once, for screens that have no explorer behind them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache

import networkx as nx
from markupsafe import Markup

from tablekit.core.protocol import View
from tablekit.display.templating import macro
from tablekit.solving.graphs import SPECTATOR
from tablekit.ui.explorer.frames import FrameBuilder, GraphFrame, Limits
from tablekit.ui.explorer.graph import ExploredGraph, GrowingGraph, Moment
from tablekit.ui.explorer.summaries import BeliefOf, Question, SetSummary, default_belief, summarise

TEMPLATE = "ui/explorer/explorer.html"
PANE_LIMITS = Limits(stops=3, roads=1, moves=4)


def finished_frame(
    graph: ExploredGraph,
    builder: Callable[[], FrameBuilder],
    summaries: dict[View, SetSummary],
    summary_of: Callable[[View], SetSummary],
) -> GraphFrame:
    """The frame once nothing in it is left to work out."""
    while True:
        building = builder()
        frame = building.build()
        if not building.wanted_steps and not building.wanted_sets:
            return frame
        for node in building.wanted_steps:
            graph.add_steps(node, graph.look_ahead(node))
        for view in [] if building.wanted_steps else building.wanted_sets:
            summaries[view] = summary_of(view)


def path_drawing(
    line: Sequence[Moment],
    names: Sequence[str],
    *,
    belief_of: BeliefOf | None = None,
    question: Question = None,
    limits: Limits = PANE_LIMITS,
) -> Markup:
    """The end of a line of play with the roads not taken, and what may come next.

    `line` has one seat's view after each step, from step 0, or the states with all cards open. The drawing depends on
    nothing else. It fills its parent and needs explorer.css, but no script. A box on the path sends "step N".
    """
    last = line[-1]
    seen_by = None if not isinstance(last, View) else SPECTATOR if last.seat is None else last.seat
    graph = _RememberingGraph(line, seen_by)
    summaries: dict[View, SetSummary] = {}
    believe = belief_of or default_belief(None, 0)

    def click(node: Hashable) -> str:
        return f"step {node}" if graph.places[node] < len(line) else ""

    def builder() -> FrameBuilder:
        return FrameBuilder(graph, len(line) - 1, names, summaries, click=click, question=question, limits=limits)

    frame = finished_frame(graph, builder, summaries, lambda view: summarise(view, believe, question, names))
    return macro(TEMPLATE, "pane")(frame)


class _RememberingGraph(GrowingGraph):
    """Stepping through a replay draws each node several times, so their next steps are kept."""

    def look_ahead(self, node: Hashable) -> nx.DiGraph[int]:
        moment = self.moment(node)
        assert moment is not None
        return _next_steps(id(moment.game), moment)


@lru_cache(64)
def _next_steps(game_id: int, moment: Moment) -> nx.DiGraph[int]:
    """Kept apart for each game object: in a notebook, a game made again may have other rules and yet compare equal."""
    return GrowingGraph([moment], None).look_ahead(0)

"""The graph behind an explorer: one that is given whole, or one that grows from a game as it is explored."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import networkx as nx

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.core.table.events import notes_of
from tablekit.solving.graph_words import Attributes
from tablekit.solving.graphs import SPECTATOR, state_graph, state_node
from tablekit.solving.observations import Onlooker
from tablekit.solving.seat_graphs import seat_node

MOST_OUTCOMES = 16
"""A chance step with more outcomes shows a few `SAMPLES` of them."""
SAMPLES = 4

Moment = State | View
SeenBy = int | str | None
"""A seat, SPECTATOR, or None with all cards open."""


class Edge(NamedTuple):
    parent: Hashable
    child: Hashable
    attributes: Attributes


class ExploredGraph:
    """A networkx graph from `state_graph`, or any part of one, with one way to each node picked out as its path."""

    def __init__(self, graph: nx.DiGraph[Any]) -> None:
        self.graph = graph
        self.game: Game | None = graph.graph["game"] if isinstance(graph.graph["game"], Game) else None
        """None for a graph of plain data."""
        self.seen_by: SeenBy = graph.graph.get("seen_by")
        self.policy: Policies = graph.graph.get("policy")
        self.roots: list[Hashable] = []
        self.nodes: list[Hashable] = []
        """In the order found. A click names a node by its place here."""
        self.places: dict[Hashable, int] = {}
        self.edge_to: dict[Hashable, Edge] = {}
        for root in sorted(graph, key=lambda node: (graph.in_degree(node) > 0, graph.nodes[node]["depth"])):
            if root not in self.places:
                self.roots.append(root)
                self._span(root)

    def _span(self, root: Hashable) -> None:
        self._list(root)
        waiting = [root]
        for node in waiting:
            for edge in self.edges_from(node):
                if edge.child not in self.places:
                    self._list(edge.child)
                    self.edge_to[edge.child] = edge
                    waiting.append(edge.child)

    def _list(self, node: Hashable) -> None:
        self.places[node] = len(self.nodes)
        self.nodes.append(node)

    def __getitem__(self, node: Hashable) -> dict[str, Any]:
        attributes: dict[str, Any] = self.graph.nodes[node]
        return attributes

    def edges_from(self, node: Hashable) -> list[Edge]:
        return [Edge(*edge) for edge in self.graph.out_edges(node, data=True)]

    def path(self, node: Hashable) -> list[Edge]:
        """The edges from a root to this node."""
        edges = []
        while node in self.edge_to:
            edges.append(self.edge_to[node])
            node = edges[-1].parent
        return edges[::-1]

    def moment(self, node: Hashable) -> Moment | None:
        """The node's state, or in one seat's graph its view."""
        found = self[node].get("state") or self[node].get("information_set")
        return found if isinstance(found, State | View) else None

    def is_over(self, node: Hashable) -> bool:
        return self[node]["turn"] in (None, "end")

    def is_open(self, node: Hashable) -> bool:
        """Have the node's edges been worked out?"""
        return True

    def is_cut(self, node: Hashable) -> bool:
        """Are some of its edges left out, by `state_graph` or by whoever cut this part from it?"""
        return bool(self[node]["frontier"] or self.graph.out_degree(node) < self[node].get("options", 0))

    def is_forced(self, node: Hashable) -> bool:
        """Is there just one way on, and no other way in?"""
        in_one_line = self.graph.out_degree(node) == 1 and self.graph.in_degree(node) == 1 and node in self.edge_to
        return in_one_line and self.is_open(node) and not self.is_cut(node)

    def look_ahead(self, node: Hashable) -> nx.DiGraph[int]:
        """The node's next steps, as a graph of their own. This is slow and changes nothing, so it can run as a job."""
        raise NotImplementedError

    def add_steps(self, node: Hashable, steps: nx.DiGraph[int]) -> None:
        raise NotImplementedError


class GrowingGraph(ExploredGraph):
    """It starts as one line of play, with nodes numbered from 0. A node gets its edges when they are wanted."""

    def __init__(self, line: Sequence[Moment], seen_by: SeenBy, policy: Policies = None, seed: int = 0) -> None:
        graph: nx.DiGraph[int] = nx.DiGraph(game=line[0].game, seen_by=seen_by, policy=policy)
        for number, moment in enumerate(line):
            if isinstance(moment, State):
                graph.add_node(number, **state_node(moment, number))
            else:
                graph.add_node(number, **seat_node(Onlooker.situation_of(moment), number))
            if number:
                graph.add_edge(number - 1, number, move=_last_move(moment), probability=None, sampled=False)
        super().__init__(graph)
        self._seed = seed
        self._opened: set[Hashable] = set()

    def is_open(self, node: Hashable) -> bool:
        return node in self._opened or self.is_over(node) or self.moment(node) is None

    def look_ahead(self, node: Hashable) -> nx.DiGraph[int]:
        moment = self.moment(node)
        assert moment is not None
        steps = state_graph(moment, depth=1, samples=MOST_OUTCOMES, seed=self._seed, policy=self.policy)
        if moment.turn == CHANCE and len(steps) > MOST_OUTCOMES and steps.nodes[0]["frontier"]:
            steps.remove_nodes_from(range(SAMPLES + 1, len(steps)))
        return steps

    def add_steps(self, node: Hashable, steps: nx.DiGraph[int]) -> None:
        """A step that is on the first line of play keeps its node."""
        known = {self.moment(edge.child): edge.child for edge in self.edges_from(node)}
        self._opened.add(node)
        self[node]["frontier"] = steps.nodes[0]["frontier"]
        for _, step, attributes in steps.out_edges(0, data=True):
            found = steps.nodes[step]
            child = known.get(found.get("state") or found["information_set"], len(self.nodes))
            if child in self.places:
                self.graph.remove_edge(node, child)
            else:
                self.graph.add_node(child, **found | {"depth": self[node]["depth"] + 1, "frontier": False})
                self._list(child)
            self.graph.add_edge(node, child, **attributes)
            self.edge_to[child] = Edge(node, child, self.graph.edges[node, child])


def _last_move(moment: Moment) -> str:
    if isinstance(moment, State):
        return moment.history[-1]
    return moment.steps[-1].move if isinstance(moment, TableView) else moment.label


def line_to(moment: Moment, seen_by: SeenBy) -> list[Moment]:
    """The states that led to a state, or the views that led to a seat's view of it."""
    if isinstance(moment, View):
        return list(_earlier_views(moment)) if isinstance(moment, TableView) else [moment]
    if seen_by is not None:
        return line_to(moment.view(None if seen_by == SPECTATOR else int(seen_by)), seen_by)
    if isinstance(moment, TableState):
        return [moment.game.start(), *moment.line()]
    line = [moment.game.start()]
    for move in moment.history:
        line.append(line[-1].after(move))
    return [*line]


def _earlier_views(view: TableView) -> Iterator[TableView]:
    earlier = view.game.start().view(view.seat)
    for number, step in enumerate(view.steps, 1):
        yield earlier
        if number < len(view.steps):
            earlier = earlier.after(step.move, notes_of(step))
    yield view

"""A state graph as a tree, with the words that go on its nodes and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import networkx as nx

from tablekit.core.protocol import CHANCE, State
from tablekit.display.diagram import LONGEST_LABEL, names_for, payoff_text, phrase, set_of, shortened
from tablekit.display.words import number
from tablekit.figures.plotting import hover
from tablekit.solving.profiles import Number


class LabelledTree:
    def __init__(self, graph: nx.DiGraph[int], seat: int | None, beliefs: bool, names: Sequence[str] | None) -> None:
        self.graph, self.seat, self.game = graph, seat, graph.graph["game"]
        self.game.check_seat(seat)
        self.names = names_for(self.game, names)
        self.merged, self.weighted = graph.graph["merged"], graph.graph["model"] != "uniform play"
        if self.merged and (beliefs or seat is not None):
            raise ValueError("merged positions have no information sets: for seat or beliefs, draw the tree")
        self.states: dict[int, State] = {0: graph.nodes[0]["state"]}
        self.children: dict[int, list[int]] = {}
        self.into: dict[int, dict[str, Any]] = {}
        self.parent: dict[int, int] = {}
        self.returns: list[tuple[int, int, str]] = []
        """In a merged graph, the edges to a position that is drawn already."""
        for parent in (order := [0]):
            for _, child, edge in graph.out_edges(parent, data=True):
                if child in self.states:
                    self.returns.append((parent, child, edge["move"]))
                    continue
                self.states[child], self.into[child], self.parent[child] = graph.nodes[child]["state"], edge, parent
                self.children.setdefault(parent, []).append(child)
                order.append(child)
        found = {} if self.merged else {node: set_of(state, seat) for node, state in self.states.items()}
        self.sets = {node: view for node, view in found.items() if view is not None}
        self.sizes = Counter(self.sets.values())
        self.sampled = any(edge["sampled"] for *_, edge in graph.edges(data=True))
        self.beliefs = self._beliefs() if beliefs else {}
        self.labels = {node: self._label(node) for node in self.into}
        self.captions = {node: shortened(payoff_text(s)) for node, s in self.states.items() if s.turn is None}
        self.captions |= {n: "…" for n in self.states if graph.nodes[n]["frontier"] and n not in self.children}

    def _beliefs(self) -> dict[int, str]:
        if self.sampled or any(self.graph.nodes[node]["frontier"] for node in self.children):
            raise ValueError(
                "beliefs need whole information sets, and this tree has only some of their nodes: cut it by depth "
                "alone, or ask tk.belief(view)"
            )
        reach: dict[int, Number] = {0: 1}
        totals: dict[object, Number] = {}
        for node, edge in self.into.items():
            reach[node] = reach[self.parent[node]] * edge["probability"]
        for node, view in self.sets.items():
            totals[view] = totals.get(view, 0) + reach[node]
        # A seat that doesn't notice a move has one set before and after it, and no odds divide those.
        timeless = {view for node, view in self.sets.items() if node and self.sets.get(self.parent[node]) == view}
        tied = {node: totals[view] for node, view in self.sets.items() if self.sizes[view] > 1 and view not in timeless}
        return {node: _odds(reach[node] / total) if total else "–" for node, total in tied.items()}

    def _text(self, move: str) -> str:
        return phrase(self.game, move, self.names)

    def _label(self, node: int, letters: int = LONGEST_LABEL) -> str:
        edge, chance = self.into[node], self.states[self.parent[node]].turn == CHANCE
        odds = "sample" if edge["sampled"] else _odds(edge["probability"]) if chance or self.weighted else ""
        belief = f" [{self.beliefs[node]}]" if node in self.beliefs else ""
        return shortened(self._text(edge["move"]), letters) + (f" ({odds})" if odds else "") + belief

    def _hover(self, node: int) -> str:
        state, view = self.states[node], self.sets.get(node)
        history = state.history
        lines = [self._text(", ".join(history if len(history) <= 12 else ["…", *history[-12:]])) or "The start"]
        if node:
            lines.append(f"Last move: {self.labels[node]}")
        if view is not None and view.seat is not None:
            lines.append(f"{self.names[view.seat]} has seen: {self._text(view.label) or 'nothing'}")
            lines.append(f"Nodes of that set in this tree: {self.sizes[view]:,}")
        if state.result:
            lines += [f"Payoffs: {payoff_text(state)}", self._text(state.result.reason)]
        return hover(*lines)

    def _path(self, node: int) -> list[int]:
        path = []
        while node:
            path.append(node)
            node = self.parent[node]
        return path[::-1]


def _odds(p: Number) -> str:
    """Only what is certain is written as 0 or 1."""
    if not isinstance(p, float) or p in (0, 1):
        return number(p)
    return "<.01" if p < 0.005 else ">.99" if p >= 0.995 else f"{p:.2f}"[1:]

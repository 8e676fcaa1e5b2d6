"""A state graph as a tree, with the words that go on its nodes and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import networkx as nx

from tablekit.core.protocol import CHANCE, View
from tablekit.core.seating import named
from tablekit.core.seats import player_names, view_of
from tablekit.display.diagram import LONGEST_LABEL, phrase, shortened
from tablekit.display.words import number
from tablekit.figures.plotting import hover
from tablekit.knowledge.estimates import Estimate
from tablekit.language.checks import read_seat
from tablekit.solving.graph_words import goes_by_winners, move_label, node_title, result_of
from tablekit.solving.profiles import Number

HISTORY_SHOWN = 12
LONGEST_CAPTION = 44


class LabelledTree:
    """Each node hangs from the first edge that leads to it. Any other edge ends in a stand-in for that node."""

    def __init__(
        self, graph: nx.DiGraph[int], seat: int | str | None, beliefs: bool, names: Sequence[str] | None
    ) -> None:
        self.graph = graph
        self.game = graph.graph["game"]
        self.names = player_names(self.game, names or graph.graph["names"])
        self.seat = read_seat(seat, self.game, self.names)
        self.merged = graph.graph["merged"]
        self.seen_by = graph.graph["seen_by"]
        self.weighted = graph.graph["policy"] is not None
        has_histories = not self.merged and self.seen_by is None
        if not has_histories and (beliefs or seat is not None):
            raise ValueError("this graph has no histories to tie into sets: for seat or beliefs, draw the tree")
        self.by_winners = goes_by_winners(graph)
        self.zero_sum = self.game.players == 2 and not any(sum(its["payoffs"]) for its in graph.nodes.values())
        self.nodes: dict[int, dict[str, Any]] = {0: graph.nodes[0]}
        self.children: dict[int, list[int]] = {}
        self.into: dict[int, dict[str, Any]] = {}
        self.parent: dict[int, int] = {}
        self.returns: dict[int, int] = {}
        """For each stand-in, which has a negative number, the node that it stands for."""
        self._span()
        self.cut = [
            node
            for node, its in self.nodes.items()
            if node >= 0 and (its["frontier"] or graph.out_degree(node) < its["options"])
        ]
        self.sets = {node: view for node in self.nodes if has_histories and (view := self._set_of(node))}
        self.sizes = Counter(self.sets.values())
        self.sampled = any(edge["sampled"] for *_, edge in graph.edges(data=True))
        self.beliefs = self._beliefs() if beliefs else {}
        self.labels = {node: self._label(node) for node in self.into}
        self.captions = {
            node: shortened(self._ending(node), LONGEST_CAPTION) for node, its in self.nodes.items() if its["payoffs"]
        }
        self.captions |= {node: "…" for node in self.cut if node not in self.children}

    def _span(self) -> None:
        order = [0]
        for parent in order:
            for _, target, edge in self.graph.out_edges(parent, data=True):
                if target in self.nodes:
                    child = -1 - len(self.returns)
                    self.returns[child] = target
                    self.nodes[child] = {"turn": "elsewhere", "payoffs": ()}
                else:
                    child = target
                    self.nodes[child] = self.graph.nodes[child]
                    order.append(child)
                self.into[child] = edge
                self.parent[child] = parent
                self.children.setdefault(parent, []).append(child)

    def _set_of(self, node: int) -> View | None:
        """The information set of the chosen seat, or else that of the mover."""
        if self.seat is None:
            movers: View | None = self.nodes[node]["information_set"]
            return movers
        return view_of(self.nodes[node]["state"], self.seat)

    def _beliefs(self) -> dict[int, str]:
        if self.sampled or any(node in self.children for node in self.cut):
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
        return move_label(self.game, move, self.names)

    def _payoffs(self, node: int) -> str:
        payoffs = [number(payoff).replace("-", "−") for payoff in self.nodes[node]["payoffs"]]
        return ", ".join(f"{shortened(name, 10)}: {payoff}" for name, payoff in zip(self.names, payoffs, strict=True))

    def _ending(self, node: int) -> str:
        if self.by_winners:
            return node_title(self.nodes[node], self.names, True)
        if not self.zero_sum:
            return self._payoffs(node)
        gain, name = max(zip(self.nodes[node]["payoffs"], self.names, strict=True))
        return f"{shortened(name, 10)} +{number(gain)}" if gain else "a draw"

    def _label(self, node: int, letters: int = LONGEST_LABEL) -> str:
        edge = self.into[node]
        label = shortened(self._text(edge["move"]), letters)
        if edge["sampled"]:
            label += " (sample)"
        elif edge["probability"] is not None and (self.weighted or self.nodes[self.parent[node]]["turn"] == CHANCE):
            label += f" ({_odds(edge['probability'])})"
        return label + (f" [{self.beliefs[node]}]" if node in self.beliefs else "")

    def _hover(self, node: int) -> str:
        attributes = self.nodes[node]
        state = attributes.get("state")
        history = state.history if state else [self.into[step]["move"] for step in self._path(node)]
        moves = ["…"] * (len(history) > HISTORY_SHOWN) + [self._text(move) for move in history[-HISTORY_SHOWN:]]
        lines = [", ".join(moves) or "The start"]
        if node:
            lines.append(f"Last move: {self.labels[node]}")
            lines += [self._text(note) for note in self.into[node].get("notes", ())]
        view = self.sets.get(node)
        if view is not None and view.seat is not None:
            lines.append(f"{self.names[view.seat]} has seen: {phrase(self.game, view.label, self.names) or 'nothing'}")
            lines.append(f"Nodes of that set in this tree: {self.sizes[view]:,}")
        result = result_of(attributes)
        if result:
            lines += [f"Payoffs: {self._payoffs(node)}", named(result.reason, self.names)]
        return hover(*lines)

    def _path(self, node: int) -> list[int]:
        path = []
        while node:
            path.append(node)
            node = self.parent[node]
        return path[::-1]


def _odds(p: Number) -> str:
    """Only what is certain is written as 0 or 1."""
    if isinstance(p, Estimate) and not p.exact:
        return f"about {_odds(float(p))}"
    if not isinstance(p, float) or p in (0, 1):
        return number(p)
    return "<.01" if p < 0.005 else ">.99" if p >= 0.995 else f"{p:.2f}"[1:]

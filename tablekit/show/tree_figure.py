"""The game tree as a textbook draws it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

import networkx as nx
import plotly.graph_objects as go

from tablekit.analysis.graphs import state_graph
from tablekit.analysis.profiles import Policies
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.show import theme
from tablekit.show.diagram import ROW, Diagram, Point, shortened
from tablekit.show.plotting import arc, faded, heading, hover, ink_on, polylines
from tablekit.show.theme import plain
from tablekit.show.tree_labels import LabelledTree

MOST_NODES = 30_000
WIDEST, TALLEST = 1500, 1800
"""A tree within these is drawn full size. A larger one is fitted into the overview, to be zoomed."""
OVERVIEW, DEEPEST = 760, 14
QUICK_FROM = 2000
"""The number of nodes from which the browser's graphics card draws them."""
WIDTHS, MOST_BRANCHES = 8, 130
Trace = dict[str, Any]


def plot_tree(
    start: Game | State | nx.DiGraph[int],
    *,
    seat: int | None = None,
    policy: Policies = None,
    beliefs: bool = False,
    depth: int | None = None,
    max_nodes: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    names: Sequence[str] | None = None,
) -> go.Figure:
    """The tree from the start of a game or from a state, or a graph from `state_graph`.

    A band ties each information set of the seat to move. With `seat`, the bands are that seat's whole partition, on
    others' turns too. `policy` sets the widths of the edges. `beliefs` writes at each tied node its probability
    within its set, under that policy. `depth`, `max_nodes`, `samples` and `seed` cut the tree as in `state_graph`.
    """
    if not isinstance(start, nx.DiGraph):
        start = state_graph(start, depth=depth, max_nodes=max_nodes, samples=samples, seed=seed, policy=policy)
    elif "game" not in start.graph or 0 not in start:
        raise ValueError("this graph is not one from tk.state_graph, with its root")
    elif any(option is not None for option in (policy, depth, max_nodes, samples)):
        raise ValueError("the graph is already built: give policy, depth, max_nodes and samples to tk.state_graph")
    if len(start) > MOST_NODES:
        raise OutOfReach(
            f"{len(start):,} nodes are over the {MOST_NODES:,} that a figure can hold. "
            "Draw a part with depth=4 or max_nodes=1000, or browse it with tk.explore"
        )
    return _Tree(start, seat, beliefs, names).figure()


class _Tree(LabelledTree):
    def __init__(self, graph: nx.DiGraph[int], seat: int | None, beliefs: bool, names: Sequence[str] | None) -> None:
        super().__init__(graph, seat, beliefs, names)
        self.diagram = Diagram(self.children, self.labels, self.sets, self.captions)
        self.fits = self.diagram.width <= WIDEST and self.diagram.height <= TALLEST
        self.clear = set(self.states) if self.fits else self._clear()
        if not self.fits:
            room = {node: label if node in self.clear else label[:6] for node, label in self.labels.items()}
            self.diagram = Diagram(self.children, room, self.sets, self.captions, most_lanes=2)
        self.kind = "scattergl" if len(self.states) >= QUICK_FROM else "scatter"

    def _clear(self) -> set[int]:
        """The nodes of the first columns, as far as their labels have room in the overview."""
        diagram, clear = self.diagram, set[int]()
        for column in diagram.columns:
            gap = min((diagram.y[b] - diagram.y[a] for a, b in pairwise(column)), default=diagram.height)
            if gap * OVERVIEW / diagram.height < 13 or len(diagram.columns) > DEEPEST:
                break
            clear.update(column)
        return clear

    def figure(self) -> go.Figure:
        diagram = self.diagram
        traces = [*self._ties(), *self._edges(), *self._returns(), *self._nodes(), *self._writing()]
        top = heading(f"{self.game.title}: {'positions' if self.merged else 'game tree'}", *self._notes())
        top["margin"] |= {"b": 40, "t": top["margin"]["t"] + (0 if self.fits else 40)}
        width, height = (max(diagram.width, 760), diagram.height) if self.fits else (diagram.width, OVERVIEW)
        layout = theme.layout(
            **top,
            width=width + 20 if self.fits else None,
            height=height + top["margin"]["t"] + 40,
            xaxis={"visible": False, "range": [0, width]},
            yaxis={"visible": False, "range": self._rows(list(self.states))},
            legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
            showlegend=True,
            hovermode="closest",
            updatemenus=[] if self.fits else self._menu(traces),
        )
        return go.Figure(traces, layout)

    def _rows(self, nodes: list[int]) -> list[float]:
        rows = [self.diagram.y[node] for node in nodes]
        spare = max(ROW + 3, (max(rows) - min(rows)) * 0.02 * (not self.fits))
        return [max(rows) + spare, min(rows) - spare]

    def _notes(self) -> list[str]:
        graph, notes = self.graph.graph, []
        if self.diagram.ties:
            who = "the seat to move" if self.seat is None else self.names[self.seat]
            notes.append(f"A band ties an information set: nodes that {who} can't tell apart.")
        if any(state.turn is None for state in self.states.values()):
            notes.append(f"Payoffs are for {', '.join(shortened(name, 16) for name in self.names)}.")
        model = theme.named(graph["model"], self.names)
        notes += [f"Widths and (odds) follow {model}."] * self.weighted
        partial = bool(self.states[0].history)
        if self.beliefs:
            among = "among the tied nodes drawn" if partial or graph["cut"] else "within the set"
            unreached = "; [–] is never reached" * ("–" in self.beliefs.values())
            notes.append(f"[Beliefs] are exact {among}, under {model}{unreached}.")
        notes += ["It starts in mid-game, so a set may have nodes outside this tree."] * (partial and not self.merged)
        notes += ["The tree is cut: moves are left out after … and at a red ring."] * graph["cut"]
        notes += ["Chance shows only samples where it says so."] * self.sampled
        notes += ["A dotted arrow leads to a position that is drawn already."] * bool(self.returns)
        if not self.fits:
            notes.append(f"{len(self.states):,} nodes: drag to zoom, point to read, and use the legend to show more.")
        return notes

    def _ties(self) -> list[Trace]:
        traces = []
        for seat in self.game.seats:
            ties = [self.diagram.band(tie) for tie in self.diagram.ties if self.sets[tie[0]].seat == seat]
            colour, name = theme.seat_colour(seat), f"{plain(shortened(self.names[seat], 16))}'s sets"
            shared = {"type": self.kind, **polylines(ties), "legendgroup": f"sets {seat}", "name": name}
            if ties and self.fits and not self.diagram.crowded:
                traces.append({**shared, "line": {"color": faded(colour, 0.25), "width": 23}})
                traces.append({**shared, "line": {"color": colour, "width": 2, "dash": "5px,4px"}, "showlegend": False})
            elif ties:
                traces.append({**shared, "line": {"color": faded(colour, 0.45), "width": 1}})
        return traces

    def _edges(self) -> list[Trace]:
        styles: dict[tuple[int | None, float], list[list[Point]]] = {}
        for node, edge in self.into.items():
            mover = self.states[self.parent[node]].turn
            style: tuple[int | None, float] = (None, 1.4 if self.fits else 0.8)
            if self.weighted and mover != CHANCE:
                p = edge["probability"]
                style = (mover, (1.2 + round(p * WIDTHS) * (0.6 if self.fits else 0.25))) if p >= 0.005 else (None, 0)
            styles.setdefault(style, []).append(self.diagram.edge(self.parent[node], node))
        return [
            {
                "type": self.kind,
                **polylines(lines),
                "line": {"color": theme.seat_colour(mover), "width": width or 1, "dash": "solid" if width else "dot"},
                "name": "moves",
                "showlegend": False,
            }
            for (mover, width), lines in styles.items()
        ]

    def _returns(self) -> list[Trace]:
        if not self.returns:
            return []
        at = self.diagram.at
        curves = [
            arc(at(a), at(b), ROW) if a != b else arc((at(a)[0] - 8, at(a)[1]), (at(a)[0] + 8, at(a)[1]), ROW)
            for a, b, _ in self.returns
        ]
        shared = {"legendgroup": "returns", "name": "to a position drawn already"}
        # An arrowhead takes its direction from the point before it.
        heads = {
            "mode": "markers",
            "marker": {
                "symbol": "arrow",
                "angleref": "previous",
                "size": [0, 11, 0] * len(curves),
                "color": theme.PINK,
            },
            "hovertext": [text for _, _, move in self.returns for text in [hover(self._text(move))] * 3],
            "hoverinfo": "text",
            "showlegend": False,
        }
        line = {"color": theme.PINK, "width": 1.5, "dash": "dot"}
        traces = [{"type": self.kind, **polylines(curves), **shared, "line": line}]
        return traces + [{**polylines(curve[7:9] for curve in curves), **shared, **heads}] * (self.kind == "scatter")

    def _nodes(self) -> list[Trace]:
        traces, scale = [], 1 if self.fits else 0.4
        for turn in (*self.game.seats, CHANCE, None):
            nodes = [node for node, state in self.states.items() if state.turn == turn]
            if not nodes:
                continue
            colour = theme.seat_colour(turn)
            name, symbol, size = {None: ("end", "square", 8), CHANCE: ("chance", "diamond", 15)}.get(
                turn, (f"{plain(shortened(self.names[turn or 0], 16))} to move", "circle", 19)
            )
            trace = {
                **self._points(nodes, "markers"),
                "name": name,
                "marker": {"color": colour, "symbol": symbol, "size": size * scale, "line": {"width": 0}},
                "hovertext": [self._hover(node) for node in nodes],
                "hoverinfo": "text",
                "customdata": nodes,
            }
            if symbol == "circle" and self.fits:
                trace |= {"mode": "markers+text", "text": str(turn), "textfont": {"color": ink_on(colour), "size": 12}}
            traces.append(trace)
        if cut := [node for node in self.children if self.graph.nodes[node]["frontier"]]:
            ring = {"symbol": "circle-open", "color": theme.RED, "size": 23 * scale, "line": {"width": 1.5}}
            traces.append({**self._points(cut, "markers"), "name": "moves left out", "marker": ring})
        return traces

    def _points(self, nodes: list[int], mode: str) -> Trace:
        x, y = ([round(axis[node], 2) for node in nodes] for axis in (self.diagram.x, self.diagram.y))
        return {"type": self.kind, "x": x, "y": y, "mode": mode, "hoverinfo": "skip"}

    def _writing(self) -> list[Trace]:
        """The labels of the columns that have room for them; the rest wait in the legend, for after a zoom."""
        diagram, clear, traces = self.diagram, self.clear, []
        for shown in True, False:
            for name, texts, x, position in (
                ("labels", self.labels, diagram.label_x, "top right"),
                ("payoffs", self.captions, diagram.caption_x, "middle right"),
            ):
                if nodes := [node for node in texts if (node in clear) == shown]:
                    traces.append(
                        {
                            **self._points(nodes, "text"),
                            "type": "scatter",
                            "x": [x[node] for node in nodes],
                            "y": [diagram.y[node] - 2 * (name == "labels") for node in nodes],
                            "text": [plain(texts[node]) for node in nodes],
                            "textposition": position,
                            "textfont": {"size": 13 if shown else 11},
                            "name": name if shown else "all labels (zoom in first)",
                            "legendgroup": f"writing {shown}",
                            "visible": shown or "legendonly",
                            "showlegend": not shown and name == "labels",
                        }
                    )
        return traces

    def _menu(self, traces: list[Trace]) -> list[dict[str, Any]]:
        """Zooms to each of the early branches, with all its labels on if they then have room."""
        early = takewhile(lambda column: len(column) <= MOST_BRANCHES, self.diagram.columns)
        columns = [column for column in early if len(column) > 1][:3]
        waiting = [at for at, trace in enumerate(traces) if trace.get("visible") == "legendonly"]
        choices = {0: "Zoom: whole tree"}
        for node in sorted((node for column in columns for node in column if node in self.children), key=self._path):
            choices[node] = shortened(", ".join(self._text(self.into[n]["move"]) for n in self._path(node)[-3:]), 40)
        buttons = []
        for node, label in choices.items():
            for member in (below := [node]):
                below += self.children.get(member, ())
            bottom, top = rows = self._rows(below)
            labels = {"visible": OVERVIEW * ROW / (bottom - top) >= 10 or "legendonly"} if waiting else {}
            zoom = {"yaxis.range": rows, "xaxis.range": [0, self.diagram.width]}
            buttons.append({"label": plain(label), "method": "update", "args": [labels, zoom, waiting]})
        look = {"bgcolor": "#f2f2f2", "font": {"color": "#1a1a1a", "size": 13}}
        return [{"buttons": buttons, "x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", **look}] if columns else []

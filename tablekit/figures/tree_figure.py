"""The game tree as a textbook draws it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, takewhile
from typing import Any

import networkx as nx

from tablekit.core import walks
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.core.seating import named
from tablekit.display import theme
from tablekit.display.diagram import LETTER, LONGEST_LABEL, ROW, Diagram, Point, initials, ink_on, shortened
from tablekit.display.theme import plain
from tablekit.figures.plotting import HEIGHT, LEGEND, WIDTH, Figure, faded, heading, polylines
from tablekit.figures.tree_labels import LabelledTree
from tablekit.solving.graphs import state_graph
from tablekit.solving.profiles import first_state

MOST_NODES = 30_000
MOST_POSITIONS = 200
READABLE_LEAVES = 40
MOST_LEVELS = 5
FEW_SAMPLES = 2
TALLEST = 1800
"""A tree that is taller, or wider than the pane, is fitted into an overview, to be zoomed."""
SIZES = (15, LONGEST_LABEL), (13, LONGEST_LABEL), (12, LONGEST_LABEL), (12, 14)
"""A font's size and the most letters for a move, from the easiest to read."""
WIDTHS = 8
MOST_BRANCHES = 160
Trace = dict[str, Any]


def plot_tree(
    start: Game | State | nx.DiGraph[int],
    *,
    seat: int | str | None = None,
    policy: Policies = None,
    beliefs: bool = False,
    depth: int | None = None,
    max_nodes: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    names: Sequence[str] | None = None,
) -> Figure:
    """Draw a game tree as a textbook does, with a band through each information set.

    If play can go round a small loop, its positions are drawn, with an arrow back. Of a tree that is too large, the
    first steps are drawn, and the figure says what is left out.

    Parameters
    ----------
    start : Game, State or networkx.DiGraph
        Where the tree starts, or a graph from `state_graph`.
    seat : int or str, optional
        Tie this seat's sets, on the others' turns too. By default each node is tied to the mover's set.
    policy : function, bot's name, list or dict, optional
        It sets the edges' widths and odds.
    beliefs : bool
        Write at each tied node its probability within its set, under that policy.
    depth, max_nodes, samples, seed : int, optional
        Cut the tree, as in `state_graph`.
    names : list of str, optional
        The players' names.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> figure = tk.plot_tree(tk.small_scene("baba"), names=["Aki", "Ben", "Chie"])
    >>> "dotted arrow" in figure.layout.title.text
    True
    """
    if not isinstance(start, nx.DiGraph):
        options: dict[str, Any] = {"samples": samples, "seed": seed, "policy": policy, "names": names}
        if depth is None and max_nodes is None:
            start = _as_much_as_fits(first_state(start), options, wants_sets=beliefs or seat is not None)
        else:
            start = state_graph(start, depth=depth, max_nodes=max_nodes, **options)
    elif not isinstance(start.graph.get("game"), Game) or 0 not in start:
        raise ValueError("this graph is not one from tk.state_graph, with its root and without plain=True")
    elif any(option is not None for option in (policy, depth, max_nodes, samples)):
        raise ValueError("the graph is already built: give policy, depth, max_nodes and samples to tk.state_graph")
    if len(start) > MOST_NODES:
        raise OutOfReach(
            f"{len(start):,} nodes are over the {MOST_NODES:,} that a figure can hold. "
            "Draw a part with depth=4 or max_nodes=1000, or browse it with tk.explore"
        )
    return _TreeFigure(start, seat, beliefs, names).figure()


def _as_much_as_fits(root: State, options: dict[str, Any], wants_sets: bool) -> nx.DiGraph[int]:
    """The whole tree, or the positions of a small game with loops, or else as many levels as can be read."""
    with suppress(OutOfReach):
        if options["samples"] is None:
            walks.survey(root, MOST_NODES, "")
        tree = state_graph(root, **options)
        if len(tree) <= MOST_NODES:
            return tree
    if not wants_sets:
        positions = state_graph(root, merge=True, max_nodes=MOST_POSITIONS, **options)
        if not positions.graph["cut"]:
            return positions
    options = options | {"samples": options["samples"] or FEW_SAMPLES}
    levels = state_graph(root, depth=1, **options)
    for depth in range(2, MOST_LEVELS + 1):
        deeper = state_graph(root, depth=depth, max_nodes=READABLE_LEAVES * depth, **options)
        if len(deeper) == READABLE_LEAVES * depth or sum(not deeper[node] for node in deeper) > READABLE_LEAVES:
            break
        levels = deeper
    return levels


class _TreeFigure(LabelledTree):
    def __init__(
        self, graph: nx.DiGraph[int], seat: int | str | None, beliefs: bool, names: Sequence[str] | None
    ) -> None:
        super().__init__(graph, seat, beliefs, names)
        kind = "positions" if self.merged else "game tree"
        if self.seen_by is not None:
            kind = f"as {self.names[self.seen_by] if isinstance(self.seen_by, int) else 'a spectator'} sees it"
        self.title = f"{self.game.title}: {kind}"
        self.top = heading(self.title, *self._notes(), margin={"b": LEGEND})
        self.clear = set(self.nodes)
        """The nodes whose labels show from the start."""
        self.fits = self._fit()
        if not self.fits:
            zoom = f"{len(self.nodes):,} nodes: pick a branch or drag to zoom in, and point at a node to read it."
            self.top = heading(self.title, *self._notes(), zoom, margin={"b": LEGEND})
            self.top["margin"]["t"] += 40
            self._squeeze()

    @property
    def room(self) -> int:
        """The height that the pane has left for the tree."""
        return HEIGHT - int(self.top["margin"]["t"]) - LEGEND

    def _fit(self) -> bool:
        """Lay it out in the largest writing that fits the pane, or at least the pane's width."""
        narrow = []
        for font, letters in SIZES:
            labels = {node: self._label(node, letters) for node in self.into}
            self.diagram = Diagram(self.children, labels, self.sets, self.captions, font=font, height=self.room)
            if self.diagram.width <= WIDTH and self.diagram.height <= TALLEST:
                narrow.append((self.diagram, labels))
        if narrow:
            self.diagram, self.labels = min(narrow, key=lambda tried: tried[0].height > self.room + 1)
        return bool(narrow)

    def _squeeze(self) -> None:
        """Lay out the overview. The first columns keep their labels, as far as those have room."""
        self.clear = set()
        writing = 0.0
        for column in self.diagram.columns:
            rows = [self.diagram.y[node] * self.room / self.diagram.height for node in column]
            longest = LETTER * self.diagram.font * max(len(self.labels.get(node, "")) for node in column)
            if writing + longest > WIDTH / 3 or any(b - a < 14 for a, b in pairwise(rows)):
                break
            self.clear.update(column)
            writing += longest
        room = {node: "" if node in self.clear else label[:8] for node, label in self.labels.items()}
        laid_out = partial(Diagram, self.children, groups=self.sets, captions=self.captions, most_lanes=2, font=12)
        squeeze = laid_out(room).width / (WIDTH - writing)
        room |= {node: " " * round(len(self.labels.get(node, "")) * max(squeeze, 1)) for node in self.clear}
        self.diagram = laid_out(room)

    def figure(self) -> Figure:
        diagram = self.diagram
        traces = [*self._ties(), *self._edges(), *self._returns(), *self._nodes(), *self._writing()]
        # A small tree is spread out, to twice its size at most.
        height = max(diagram.height, min(2 * diagram.height, self.room)) if self.fits else self.room
        layout = theme.layout(
            **self.top,
            width=WIDTH + 20,
            height=round(height) + HEIGHT - self.room,
            xaxis={"visible": False, "range": [0, max(diagram.width, WIDTH / 2)]},
            yaxis={
                "visible": False,
                "range": [diagram.height + ROW / 2 * bool(self.returns), 0]
                if self.fits
                else self._rows(list(self.nodes)),
            },
            legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "font": {"size": 13}},
            showlegend=True,
            hovermode="closest",
            updatemenus=[] if self.fits else self._menu(len(traces)),
        )
        return Figure(traces, layout)

    def _rows(self, nodes: list[int]) -> list[float]:
        rows = [self.diagram.y[node] for node in nodes]
        spare = max(ROW + 3, (max(rows) - min(rows)) * 0.02)
        return [max(rows) + spare, min(rows) - spare]

    def _notes(self) -> list[str]:
        root = self.nodes[0].get("state")
        midway = bool(root and root.history)
        who = "the seat to move" if self.seat is None else self.names[self.seat]
        model = named(self.graph.graph["model"], self.names)
        among = "among the tied nodes drawn" if midway or self.cut else "within the set"
        tied = any(size > 1 for size in self.sizes.values())
        ends = any(node["payoffs"] for node in self.nodes.values())
        notes = {
            f"A band ties an information set: nodes that {who} can't tell apart.": tied,
            "Each node is one of that seat's information sets.": self.seen_by is not None,
            "At an ending, one gains what the other loses.": ends and self.zero_sum and not self.by_winners,
            f"Widths and (odds) follow {model}.": self.weighted,
            f"[Beliefs] are exact {among}, under {model}.": self.beliefs,
            "[–] is never reached.": "–" in self.beliefs.values(),
            "It starts in mid-game, so a set may have nodes outside this tree.": midway and tied,
            "A dotted arrow leads to the same position, shown elsewhere.": self.returns,
        }
        return [*self._left_out(), *(note for note, applies in notes.items() if applies)]

    def _left_out(self) -> list[str]:
        stopped = sum(node not in self.children for node in self.cut)
        ringed = len(self.cut) - stopped
        notes = ["The tree is cut."] if self.cut else []
        if stopped:
            where = "the node" if stopped == 1 else f"the {stopped:,} nodes"
            notes.append(f"Play goes on after {where} marked …, but is not drawn.")
        if ringed:
            samples = ", and those marked (sample) were picked at random" if self.sampled else ""
            notes.append(f"At a node with a ring, only some branches are drawn{samples}.")
        return notes

    def _ties(self) -> list[Trace]:
        traces = []
        for seat in self.game.seats:
            ties = [self.diagram.band(tie) for tie in self.diagram.ties if self.sets[tie[0]].seat == seat]
            colour = theme.seat_colour(seat)
            name = f"{plain(shortened(self.names[seat], 16))}'s sets"
            shared = {**polylines(ties), "legendgroup": f"sets {seat}", "name": name}
            if ties and self.fits and not self.diagram.crowded:
                traces.append({**shared, "line": {"color": faded(colour, 0.25), "width": self.diagram.row}})
                traces.append({**shared, "line": {"color": colour, "width": 2, "dash": "5px,4px"}, "showlegend": False})
            elif ties:
                traces.append({**shared, "line": {"color": faded(colour, 0.5), "width": 1.3}})
        return traces

    def _edges(self) -> list[Trace]:
        styles: dict[tuple[int | None, float], list[list[Point]]] = {}
        boldness = 0.6 * (self.diagram.row / ROW) ** 2 if self.fits else 0.25
        for node, edge in self.into.items():
            mover = self.nodes[self.parent[node]]["turn"]
            style: tuple[int | None, float] = (None, 1.4 if self.fits else 0.7)
            if self.weighted and mover != CHANCE and edge["probability"] is not None:
                p = edge["probability"]
                style = (mover, (1.2 + round(p * WIDTHS) * boldness)) if p >= 0.005 else (None, 0)
            styles.setdefault(style, []).append(self.diagram.edge(self.parent[node], node))
        return [
            {
                **polylines(lines),
                "line": {"color": theme.seat_colour(mover), "width": width or 1, "dash": "solid" if width else "dot"},
                "opacity": 1 if self.fits else 0.8,
                "name": "moves",
                "showlegend": False,
            }
            for (mover, width), lines in styles.items()
        ]

    def _returns(self) -> list[Trace]:
        """Each arrow leaves its stand-in, runs along under the tree, and rises to the node that it leads to."""
        if not self.returns:
            return []
        routes = []
        for number, (stand_in, target) in enumerate(self.returns.items()):
            from_x, from_y = self.diagram.at(stand_in)
            to_x, to_y = self.diagram.at(target)
            floor = self.diagram.height + ROW * (number % 4) / 8
            routes.append([(from_x, from_y), (from_x, floor), (to_x, floor), (to_x, to_y + ROW / 3)])
        shared = {"legendgroup": "returns", "name": "to the same position"}
        heads = {
            **polylines(route[-1:] for route in routes),
            "mode": "markers",
            "marker": {"symbol": "triangle-up", "size": 13, "color": theme.PINK},
            "showlegend": False,
        }
        line = {"color": theme.PINK, "width": 2.5 if self.fits else 1, "dash": "dot"}
        return [{**polylines(routes), **shared, "line": line}, heads | shared]

    def _nodes(self) -> list[Trace]:
        traces = []
        scale = max(0.85, self.diagram.row / ROW) if self.fits else 0.4
        for turn in (*self.game.seats, CHANCE, None):
            nodes = [node for node, attributes in self.nodes.items() if attributes["turn"] == turn]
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
                mark = plain(initials(self.names)[turn or 0])
                trace |= {"mode": "markers+text", "text": mark, "textfont": {"color": ink_on(colour), "size": 12}}
            traces.append(trace)
        cut = [node for node in self.cut if node in self.children]
        if cut:
            ring = {"symbol": "circle-open", "color": theme.RED, "size": 23 * scale, "line": {"width": 1.5}}
            traces.append({**self._points(cut, "markers"), "name": "only some branches drawn", "marker": ring})
        return traces

    def _points(self, nodes: list[int], mode: str) -> Trace:
        x, y = ([round(axis[node], 3) for node in nodes] for axis in (self.diagram.x, self.diagram.y))
        return {"x": x, "y": y, "mode": mode, "hoverinfo": "skip"}

    def _writing(self) -> list[Trace]:
        """The labels that have room; the rest wait in the legend. The last two traces are for the zoom menu to fill."""
        shown = self._texts(self.clear)
        if self.fits:
            return shown
        rest = {"name": "all labels (zoom in first)", "legendgroup": "rest", "visible": "legendonly"}
        labels, payoffs = self._texts(set(self.nodes) - self.clear)
        return [*shown, labels | rest | {"showlegend": True}, payoffs | rest, *self._texts(set())]

    def _texts(self, nodes: set[int]) -> list[Trace]:
        diagram = self.diagram
        traces = []
        for name, texts, x, lift in (
            ("labels", self.labels, diagram.label_x, 1),
            ("payoffs", self.captions, diagram.caption_x, 0),
        ):
            chosen = [node for node in texts if node in nodes]
            traces.append(
                {
                    "x": [round(x[node]) for node in chosen],
                    "y": [round(diagram.y[node] - lift) for node in chosen],
                    "text": [plain(texts[node]) for node in chosen],
                    "mode": "text",
                    "textposition": "top right" if lift else "middle right",
                    "textfont": {"size": diagram.font},
                    "name": name,
                    "showlegend": False,
                    "hoverinfo": "skip",
                }
            )
        return traces

    def _menu(self, traces: int) -> list[dict[str, Any]]:
        """Zooms to each of the early branches, with its labels if they then have room."""
        early = takewhile(lambda column: len(column) <= MOST_BRANCHES, self.diagram.columns)
        forks = [column for column in early if len(column) > 1][:4]
        branches = sorted((node for column in forks for node in column if node in self.children), key=self._path)
        buttons = []
        for node in [0, *branches]:
            below = [node]
            for member in below:
                below += self.children.get(member, ())
            bottom, top = rows = self._rows(below)
            texts = self._texts(set(below) - self.clear if self.room * ROW / (bottom - top) >= 12 else set())
            change = {key: [trace[key] for trace in texts] for key in ("x", "y", "text")}
            zoom = {"yaxis.range": rows, "xaxis.range": [self.diagram.label_x[node] - ROW, self.diagram.width]}
            moves = ", ".join(shortened(self._text(self.into[step]["move"]), 20) for step in self._path(node)[-4:])
            label = plain(moves or "Zoom: whole tree")
            buttons.append({"label": label, "method": "update", "args": [change, zoom, [traces - 2, traces - 1]]})
        look = {"bgcolor": "#f2f2f2", "font": {"color": "#1a1a1a", "size": 13}}
        menu = {"buttons": buttons, "x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", **look}
        return [menu] if branches else []

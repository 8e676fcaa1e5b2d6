"""A replay as one HTML page that needs no kernel and no network."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from functools import cache
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from tablekit.controllers.study import OPEN, Perspective, branches, question_for, seen, shown
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import State, View
from tablekit.drawing import theme
from tablekit.drawing.narration import Story, heading
from tablekit.drawing.table import table_html
from tablekit.figures import heatmap
from tablekit.progress import tracked
from tablekit.replay.tree import Node, Replay

LARGEST_PAGE = 8_000_000
MOST_PICTURES = 6_000
"""Steps times perspectives. Beyond this no page stays under the limit, so the work isn't begun."""
SMALLER = "export it for one seat, or delete some variations"


def page_html(replay: Replay, *, samples: int | None = None) -> str:
    """Every perspective of a full record, or the chair's of a one-chair record such as `replay.seen_by` makes."""
    seats: list[Perspective] = [*replay.game.seats, None, OPEN] if replay.chair is None else [replay.chair_seat]
    lines = {seat: _reachable(replay.root, seat) for seat in seats}
    if (count := sum(map(len, lines.values()))) > MOST_PICTURES:
        raise OutOfReach(f"this page would need {count:,} tables, and {MOST_PICTURES:,} is the most: {SMALLER}")
    story, pictures = Story(replay), _Pictures(replay, samples)
    for node in replay.root.walk():
        story.number(node)
    labels: dict[Perspective, str] = {None: "Spectator", OPEN: "All cards open"}
    labels.update(enumerate(replay.names))
    words = [
        {"label": labels[seat], "open": seat == OPEN, "steps": {story.number(n): _step(story, n, seat) for n in nodes}}
        for seat, nodes in lines.items()
    ]
    drawn: list[dict[int, Any]] = [{} for _ in seats]
    # One seat's figures in a run, since like figures pack well.
    work = [(at, seat, node) for at, seat in enumerate(seats) for node in lines[seat]]
    for at, seat, node in tracked(work, "Drawing each step", len(work)):
        drawn[at][story.number(node)] = pictures.of(node, seat)
    packed = {"steps": drawn, "figures": pictures.figures, "layout": theme.layout(), "config": theme.CONFIG}
    page = Template(theme.asset("page.html")).substitute(
        title=theme.escape(replay.title or replay.game.title),
        heading=heading(replay),
        styles="".join(map(theme.asset, ("table.css", "picker.css", "viewer.css"))),
        words=json.dumps(words, ensure_ascii=False).replace("<", "\\u003c"),
        pictures=_packed(json.dumps(packed, separators=(",", ":"))),
        credit=get_plotlyjs().partition("*/")[0].strip("/* \n").replace("--", "-"),
        plotly=_plotly(),
        script=theme.asset("surface.js") + theme.asset("page.js"),
    )
    if (size := len(page.encode())) >= LARGEST_PAGE:
        raise OutOfReach(f"the page would be {size / 1e6:.1f} MB, and the limit is {LARGEST_PAGE / 1e6:g}: {SMALLER}")
    return page


def _reachable(root: Node, seat: Perspective) -> list[Node]:
    nodes, waiting = [], [root]
    while waiting:
        nodes.append(waiting.pop())
        waiting += branches(nodes[-1], seat)[::-1]
    return nodes


def _step(story: Story, node: Node, seat: Perspective) -> dict[str, Any]:
    step: dict[str, Any] = {
        "before": node.parent and story.number(node.parent),
        "after": [story.number(child) for child in branches(node, seat)],
        "entry": story.entry(node, seat),
        "signpost": story.signpost(node, seat),
        "annotation": story.annotation(node, seat),
    }
    if question_for(node, seat):
        guesses = [[story.phrase(node, move), story.verdict(node, move)] for move in node.view(node.turn).moves()]
        step["quiz"] = {"prompt": story.prompt(node), "guesses": guesses, "answer": story.verdict(node, "")}
    return step


class _Pictures:
    """Each step's table, and the number of its figure. With all cards open, that is the figure of the seat to move."""

    def __init__(self, replay: Replay, samples: int | None) -> None:
        self.names, self.samples = replay.names, samples
        self.figures: list[Any] = []
        self._grids: dict[View, tuple[int, heatmap.Grid]] = {}
        self._last: tuple[Node | None, Perspective, State | View | None] = None, None, None

    def of(self, node: Node, seat: Perspective) -> dict[str, Any]:
        now, (last, its_seat, before) = shown(node, seat), self._last
        if (last, its_seat) != (node.parent, seat):
            before = shown(node.parent, seat) if node.parent else None
        self._last = node, seat, now
        table = table_html(now, self.names, before=before, caption=False, styled=False)
        if isinstance(now, View):
            return {"table": table, "figure": self._grid(now)[0]}
        acting = (step.turn for step in reversed(node.line()) if step.turn is not None and step.turn >= 0)
        number, grid = self._grid(seen(node, next(acting, None)))
        traces, layout = heatmap.drawing(grid, now)
        return {"table": table, "figure": number, "dots": traces[len(grid.blocks) :], "layout": layout}

    def _grid(self, view: View) -> tuple[int, heatmap.Grid]:
        if view not in self._grids:
            try:
                grid = heatmap.grid_for(view, self.names, self.samples)
            except OutOfReach as error:
                grid = heatmap.blank(view.game, "These beliefs are out of reach")._replace(small_print=[str(error)])
            self._grids[view] = len(self.figures), grid
            self.figures.append(heatmap.drawing(grid))
        return self._grids[view]


@cache
def _plotly() -> str:
    return _packed(get_plotlyjs())


def _packed(text: str) -> str:
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()

"""A replay as one HTML page that needs no kernel and no network.

Every screen that the navigator can reach is painted in advance, and `page.js` only puts the right one up. Screens
share most of their lines, so each line is kept once, and a screen is a list of numbers.
"""

from __future__ import annotations

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Hashable, Mapping
from copy import copy
from html import unescape
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import State, View
from tablekit.display import templating
from tablekit.display.events import Click, MoveMade, ScreenEvent, parse_event
from tablekit.display.frames import message
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.tree import Replay
from tablekit.ui.perspectives import Perspective
from tablekit.ui.viewer import drawing
from tablekit.ui.viewer.frames import Tab, ViewerFrame
from tablekit.ui.viewer.navigator import KEYS, Navigator
from tablekit.ui.viewer.page_beliefs import PageBeliefs, Panes
from tablekit.ui.viewer.strip import strip_of

LARGEST_PAGE = 8_000_000
MOST_TABLES = 6_000
"""Steps times perspectives. Beyond this no page stays under the limit, so the work isn't begun."""
SMALLER = "export it for one seat, or delete some variations"
TABS = (Tab.WORLDS, Tab.CARDS, Tab.MOVES)
Lines = list[int]
"""Some HTML, as the number of each of its lines."""


class PageScreen(NamedTuple):
    """One screen as `page.js` reads it. `leads` gives the screen that each control leads to."""

    html: Lines
    worlds: int
    """The number of the first possible-worlds pane."""
    cards: Lines
    moves: Lines
    strip: Lines
    end: int
    """The screen at the end of the line, whose strip is the one with hindsight."""
    leads: Mapping[str, int]
    slider: int
    """The number of the list that says where the slider leads."""


class PagePane(NamedTuple):
    """One state of a possible-worlds pane as `page.js` reads it, with any imagined table."""

    html: Lines
    table: Lines
    leads: Mapping[str, int]


def holds(replay: Replay) -> str:
    """What a page of this replay gives away, in words."""
    chair = "a spectator" if replay.chair_seat is None else replay.names[replay.chair_seat]
    return "every perspective, so it gives away all cards" if replay.chair is None else f"what {chair} saw"


def held_by(page: Path) -> str:
    """What `holds` said of the replay in a page, or nothing if the page doesn't say."""
    with page.open(encoding="utf-8", errors="replace") as stream:
        found = re.search('<meta name="tablekit-holds" content="(.*?)">', stream.read(2000))
    return unescape(found[1]) if found else ""


def page_html(replay: Replay, *, samples: int | None = None, thorough: bool = False) -> str:
    """The page, with every perspective of a full record, or the chair's of a one-chair record.

    `samples` is for each belief. A long game has only some of the seats' beliefs, unless the page is `thorough`.
    """
    start = Navigator(replay, 0 if replay.chair is None else replay.chair_seat)
    if replay.chair is not None:
        start.perspectives = [start.seat]
    count = len(list(replay.root.walk())) * len(start.perspectives)
    if count > MOST_TABLES:
        raise OutOfReach(f"this page would need {count:,} tables, and {MOST_TABLES:,} is the most: {SMALLER}")
    painter = _PagePainter(start, PageBeliefs(replay, start.perspectives, samples, thorough))
    screens = [painter.screen(navigator) for navigator in tracked(painter.navigators, "Drawing each step", count)]
    data = {
        "screens": [screen._asdict() for screen in screens],
        "panes": [pane._asdict() for pane in painter.panes],
        "sliders": painter.sliders,
        "lines": list(painter.lines),
        "keys": KEYS,
    }
    page = templating.render(
        "ui/viewer/page.html",
        title=replay.title or replay.game.title,
        holds=holds(replay),
        styles=Markup(templating.stylesheet(*drawing.STYLE_SHEETS)),
        data=b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 4, mtime=0)).decode(),
        script=Markup(templating.script(drawing.SCRIPT, "ui/viewer/page.js")),
    )
    size = len(page.encode())
    if size >= LARGEST_PAGE:
        raise OutOfReach(f"the page would be {size / 1e6:.1f} MB, and the limit is {LARGEST_PAGE / 1e6:g}: {SMALLER}")
    return str(page)


class _PagePainter:
    """Tries each control of a screen on a copy of its navigator. `navigators` grows as they lead to new screens."""

    def __init__(self, start: Navigator, beliefs: PageBeliefs) -> None:
        self.navigators: list[Navigator] = []
        self.panes: list[PagePane] = []
        self.sliders: list[list[int]] = []
        self.lines: dict[str, int] = {}
        self._beliefs = beliefs
        self._numbers: dict[Hashable, int] = {}
        start.shown = self._shown
        self._after(start, Click("first"))

    def screen(self, navigator: Navigator) -> PageScreen:
        node = navigator.node
        seat = navigator.seat
        painted, remark = self._beliefs.at(node, navigator.believer)
        panes = painted.opened if seat == OPEN and painted.opened else painted.own
        step = navigator.frame(painted.certain if seat != OPEN else ())
        frame = ViewerFrame(step, drawing.tabs(TABS, Tab.WORLDS), Markup(), live=False)
        frame.errors = {"pane": message(remark)} if remark else {}
        html = drawing.screen(frame)
        log = navigator.log()

        clicks = [*KEYS.values(), *re.findall(r'data-click="((?:note|branch|consent|decline|reveal).*?)"', str(html))]
        clicks += [other.click for line in log for other in line.others]
        clicks += [f"sit {number}" for number in step.seats.options]
        leads = {click: self._after(navigator, parse_event({"click": click})) for click in dict.fromkeys(clicks)}
        for move in step.quiz.moves if step.quiz else ():
            leads[f"move {move.move}"] = self._after(navigator, MoveMade(move.move))
        return PageScreen(
            html=self._numbered(html),
            worlds=self._first_pane(panes),
            cards=self._numbered(panes.cards),
            moves=self._numbered(drawing.log(log, node.depth)),
            strip=self._numbered(self._strip(navigator)),
            end=leads["last"],
            leads=leads,
            slider=self._slider(navigator),
        )

    def _shown(self, node: Node, seat: Perspective) -> State | View:
        return node.state if seat == OPEN else self._beliefs.views[node, seat]

    def _after(self, navigator: Navigator, event: ScreenEvent) -> int:
        """The number of the screen that an event leads to."""
        navigator = copy(navigator)
        navigator.act(event)
        if navigator.seat == OPEN:
            navigator.believer = self._beliefs.acting(navigator.node)
        place = navigator.seat, navigator.node, navigator.guess, navigator.spoiler
        if place not in self._numbers:
            self._numbers[place] = len(self.navigators)
            self.navigators.append(navigator)
        return self._numbers[place]

    def _slider(self, navigator: Navigator) -> int:
        """All the screens of a line share where its slider leads, up to any step that needs consent."""
        line = "slider", navigator.seat, navigator.line[-1], navigator.fork and navigator.node
        if line not in self._numbers:
            self._numbers[line] = len(self.sliders)
            self.sliders.append([self._after(navigator, Click("step", str(node.depth))) for node in navigator.line])
        return self._numbers[line]

    def _first_pane(self, panes: Panes) -> int:
        key = "panes", id(panes)
        if key not in self._numbers:
            first = self._numbers[key] = len(self.panes)
            for pane in panes.worlds:
                leads = {click: first + number for click, number in pane.leads.items()}
                self.panes.append(PagePane(self._numbered(pane.html), self._numbered(pane.table), leads))
        return self._numbers[key]

    def _strip(self, navigator: Navigator) -> str:
        bars = [self._beliefs.bar(node, navigator.believer) for node in navigator.node.line()]
        if not any(bars):
            return ""
        who = navigator.name(navigator.believer)
        return drawing.strip(strip_of(bars, len(navigator.line) - 1, who, navigator.sentence))

    def _numbered(self, html: str) -> Lines:
        return [self.lines.setdefault(line, len(self.lines)) for line in str(html).split("\n")] if html else []

"""A replay as one HTML page that needs no kernel and no network: each screen of a study, painted in advance."""

from __future__ import annotations

import gzip
import json
import re
from base64 import b64encode
from copy import copy
from functools import cache
from html import unescape
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from tablekit._util.progress import tracked
from tablekit.core.errors import OutOfReach
from tablekit.display import theme
from tablekit.display.templating import script, stylesheet
from tablekit.figures import heatmap
from tablekit.replay.tree import Replay
from tablekit.ui.perspectives import OPEN
from tablekit.ui.viewer import drawing as viewer
from tablekit.ui.viewer.atlas import Atlas
from tablekit.ui.viewer.study import KEYS, Data, Event, Study

LARGEST_PAGE = 8_000_000
MOST_PICTURES = 6_000
"""Steps times perspectives. Beyond this no page stays under the limit, so the work isn't begun."""
SMALLER = "export it for one seat, or delete some variations"


def holds(replay: Replay) -> str:
    chair = "a spectator" if replay.chair_seat is None else replay.names[replay.chair_seat]
    return "every perspective, so it gives away all cards" if replay.chair is None else f"what {chair} saw"


def held_by(page: Path) -> str:
    """What `holds` said of the replay in a page. An early page doesn't say."""
    with page.open(encoding="utf-8", errors="replace") as stream:
        found = re.search('<meta name="tablekit-holds" content="(.*?)">', stream.read(2000))
    return unescape(found[1]) if found else ""


def page_html(replay: Replay, *, samples: int | None = None) -> str:
    """Every perspective of a full record, or the chair's of a one-chair record such as `replay.seen_by` makes."""
    start = Study(replay, 0 if replay.chair is None else replay.chair_seat)
    if replay.chair is not None:
        start.perspectives = [start.seat]
    if (count := len(list(replay.root.walk())) * len(start.perspectives)) > MOST_PICTURES:
        raise OutOfReach(f"this page would need {count:,} tables, and {MOST_PICTURES:,} is the most: {SMALLER}")
    book = _Book(start, Atlas(replay, start.perspectives, samples))
    screens = [book.screen(study) for study in tracked(book.studies, "Drawing each step", count)]
    packed = {"screens": screens, "pieces": book.pieces, "keys": KEYS, "layout": theme.layout(), "config": theme.CONFIG}
    page = Template(theme.asset("page.html")).substitute(
        title=theme.escape(replay.title or replay.game.title),
        holds=theme.escape(holds(replay)),
        styles=stylesheet() + theme.asset("viewer.css"),
        screens=_packed(json.dumps(packed, separators=(",", ":"))),
        credit=get_plotlyjs().partition("*/")[0].strip("/* \n").replace("--", "-"),
        plotly=_plotly(),
        script=script("display/viewer.js", "display/page.js"),
    )
    if (size := len(page.encode())) >= LARGEST_PAGE:
        raise OutOfReach(f"the page would be {size / 1e6:.1f} MB, and the limit is {LARGEST_PAGE / 1e6:g}: {SMALLER}")
    return page


class _Book:
    """Tries each control of a screen on a copy of its study. `studies` grows as they lead to new screens."""

    def __init__(self, start: Study, atlas: Atlas) -> None:
        self.studies: list[Study] = []
        self.pieces: list[Any] = []
        self._numbers: dict[object, int] = {}
        self._atlas, start.shown = atlas, atlas.shown
        self._after(start, {"click": "first"})

    def screen(self, study: Study) -> dict[str, Any]:
        held = self._atlas.beliefs(study.node, study.seat)
        frame: Data = {**study.frame(), "beliefs": held}
        html = viewer.screen(frame)
        clicks = [*KEYS.values(), *re.findall(r'data-click="(?!step )(.*?)"', html)]
        clicks += [f"sit {at}" for at in range(len(study.perspectives))]
        leads = {click: self._after(study, {"click": click}) for click in dict.fromkeys(clicks)}
        for move in frame["prompt"].moves if frame["prompt"] else ():
            leads[f"move {move.move}"] = self._after(study, {"move": move.move})
        # All the screens of a line share where its slider leads, up to any step that needs consent.
        if (line := (study.seat, study.line[-1], study.fork and study.node)) not in self._numbers:
            steps = [f"step {step}" for step in range(len(study.line))]
            self._piece(line, {click: self._after(study, {"click": click}) for click in steps})
        figure = json.dumps(heatmap.drawing(held), separators=(",", ":"))
        pieces = [self._piece(piece, piece) for piece in html.split("\n")]
        return {"html": pieces, "figure": self._piece(figure, figure), "leads": leads, "steps": self._numbers[line]}

    def _after(self, study: Study, event: Event) -> int:
        (study := copy(study)).act(event)
        study.believer = 0 if study.seat == OPEN else study.seat
        if (place := (study.seat, study.node, study.guess, study.spoiler)) not in self._numbers:
            self._numbers[place] = len(self.studies)
            self.studies.append(study)
        return self._numbers[place]

    def _piece(self, key: object, piece: object) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.pieces)
            self.pieces.append(piece)
        return self._numbers[key]


@cache
def _plotly() -> str:
    return _packed(get_plotlyjs())


def _packed(text: str) -> str:
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()

"""The viewer's frames as HTML, by way of the templates beside this file.

Each part that often repeats has a line of its own, so that the exported page can keep it once.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate
from zlib import crc32

from markdown_it import MarkdownIt
from markupsafe import Markup

from tablekit.display import painter
from tablekit.display.frames import Button, Message, button
from tablekit.display.templating import macro
from tablekit.ui import belief_panel, explorer
from tablekit.ui.belief_frames import ImaginedTable
from tablekit.ui.viewer.frames import Band, EditorFrame, LogLine, ReviewFrame, StepFrame, StripFrame, Tab, ViewerFrame

STYLE_SHEETS = (belief_panel.STYLE_SHEET, explorer.STYLE_SHEET, "ui/viewer/viewer.css")
SCRIPT = "ui/viewer/viewer.js"
TEMPLATE = "ui/viewer/viewer.html"
TAB_LABELS = {**belief_panel.PANES, Tab.GRAPH: "Graph", Tab.MOVES: "Moves", Tab.REVIEW: "Review"}


class _SafeMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(re.match(r"(https?://|mailto:)", url, re.IGNORECASE))


# An image would be fetched as soon as the comment shows, which tells its host who is reading.
_MARKDOWN = _SafeMarkdown("js-default").disable("image")


def markdown(text: str) -> Markup:
    """A comment as HTML with no raw HTML, no images, and links only to web and mail addresses."""
    html = str(_MARKDOWN.render(text))
    return Markup(html.replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="'))


def screen(frame: ViewerFrame) -> Markup:
    """The whole viewer."""
    prompt = frame.moves.entry.prompt if frame.moves and frame.moves.entry else None if frame.moves else frame.step.quiz
    if frame.imagined:
        table = painter.table(frame.imagined.table, lit=frame.imagined.lit)
    else:
        table = painter.table(frame.step.table, prompt, lit=frame.lit)
    # A list of completions needs an id, which only a list with the same lines may share.
    lines = crc32("\n".join(frame.moves.completions).encode()) if frame.moves else 0
    return macro(TEMPLATE, "screen")(frame, table, f"tk-lines-{lines}", painter, markdown)


def imagined(frame: ImaginedTable) -> Markup:
    """An imagined table in its frame, for the exported page to put in place of the real one."""
    return macro(TEMPLATE, "imagined_table")(painter.table(frame.table, lit=frame.lit), frame)


def still(frame: StepFrame, warnings: Sequence[Message]) -> Markup:
    """The step, for a reader with no kernel."""
    return macro(TEMPLATE, "still")(frame, warnings, painter, markdown)


def broken(error: Message) -> Markup:
    """What stands in place of a step that can't be drawn."""
    return painter.said(error)


def remark(words: str) -> Markup:
    """A pane that only says why it is empty."""
    return macro(TEMPLATE, "remark")(words)


def tabs(offered: Sequence[Tab], chosen: Tab, *, editing: bool = False) -> list[Button]:
    """A button for each tab. While editing, the list of moves has the controls for notes on top."""
    labels = {**TAB_LABELS, Tab.MOVES: "Notes"} if editing else TAB_LABELS
    return [button(f"tab {tab}", labels[tab], "on" if tab == chosen else "") for tab in offered]


def log(lines: Sequence[LogLine], step: int, clashing: Collection[int] = ()) -> Markup:
    """The list of moves, with the `clashing` steps flagged."""
    items = [_log_line(line, line.step == step, line.step in clashing) for line in lines]
    return macro(TEMPLATE, "log")(Markup("\n".join(items)))


def strip(frame: StripFrame) -> Markup:
    """The picture behind the slider."""
    return macro(TEMPLATE, "strip")(frame, Markup("\n".join(map(_bar, frame.bars))))


def editor(frame: EditorFrame, mending: Sequence[Button], step: int) -> Markup:
    """The controls that annotate and mend a step."""
    return macro("ui/viewer/editor.html", "editor")(frame, mending, step)


def review(frame: ReviewFrame, step: int) -> Markup:
    """One player's review."""
    return macro("ui/viewer/review.html", "review")(frame, step)


@lru_cache(4096)
def _log_line(line: LogLine, current: bool, clashes: bool) -> Markup:
    return macro(TEMPLATE, "log_line")(line, current, clashes)


@lru_cache(4096)
def _bar(bands: tuple[Band, ...]) -> Markup:
    ends = [100 * end for end in accumulate(band.share for band in bands)]
    return macro(TEMPLATE, "bar")(list(zip(bands, ends, strict=True)))

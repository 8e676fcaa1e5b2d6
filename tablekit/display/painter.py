"""A frame as HTML, for a notebook, an exported page and a phone. It reads the frame alone, and escapes all of it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from markdown_it import MarkdownIt

from tablekit.display.frames import BeliefBlock, BeliefCell, Beliefs, Button, Frame, Key, Message, Prompt, Tabletop
from tablekit.display.table import Spots, card
from tablekit.display.table import table as table
from tablekit.display.theme import escape

FEW_KEYS, MOST_COLUMNS = 7, 21
_MARKDOWN = MarkdownIt("zero").enable(["backticks", "emphasis", "escape"])


def screen(frame: Frame) -> str:
    """What am I trying to do, what happened, and what may I do?"""
    aim = frame["aim"] and f"<b>Aim</b> {escape(frame['aim'])}"
    drawn = table(frame["table"], frame["prompt"]) if frame["table"] else ""
    notices = "".join(map(said, frame["notices"]))
    detail = frame["detail"] and f'<div class="tk-caption">{escape(frame["detail"])}</div>'
    actions = f'<div class="tk-tray tk-actions">{buttons(frame["actions"])}</div>' if frame["actions"] else ""
    size = " tk-little" if frame["table"] and _is_little(frame["table"]) else ""
    if frame["rules"]:
        topic, panel = "rules", rules(frame["rules"])
    elif frame["beliefs"]:
        models = f'<div class="tk-tray">Model {buttons(frame["models"])}</div>' if frame["models"] else ""
        shifts = "".join(f"<p>{escape(line)}</p>" for line in frame["shifts"])
        shifts = shifts and f'<div class="tk-shifts" role="status">{shifts}</div>'
        topic, panel = "believed", models + shifts + beliefs(frame["beliefs"], click=bool(shifts))
    else:
        texts = (f"<p><b>{escape(face['name'])}:</b> {escape(face['text'])}</p>" for face in frame["cards"])
        topic, panel = "texts", "".join(texts)
    return (
        f'<div class="tk-screen" data-step="{frame["step"]}"><div class="tk-play tk-mood-{frame["mood"]}{size}">'
        f'<div class="tk-board"><div class="tk-aim">{aim}</div>{drawn}<div class="tk-notices">{notices}</div>'
        f'<div class="tk-ask">{prompt(frame["prompt"], frame["step"])}{detail}{actions}</div></div>'
        f'<div class="tk-side"><div class="tk-tray tk-tools">{buttons(frame["tools"])}</div>{_log(frame)}'
        f'<div class="tk-extra tk-{topic}" data-key="{topic}">{panel}</div>'
        f'<div class="tk-footnote" role="status">{escape(frame["footnote"])}</div></div></div></div>'
    )


def rules(card: Iterable[Sequence[str]]) -> str:
    return "".join(f"<p><b>{escape(head)}</b> {_MARKDOWN.renderInline(text)}</p>" for head, text in card)


def _is_little(top: Tabletop) -> bool:
    """So few seats and cards that the table needs less than a full screen."""
    piles = [*top["piles"], *(pile for place in top["seats"] for pile in place["piles"])]
    return len(top["seats"]) <= 3 and sum(face["copies"] for pile in piles for face in pile["cards"]) <= 12


def _log(frame: Frame) -> str:
    first = max(0, len(frame["log"]) - frame["unread"])
    lines = []
    for at, (move, *events) in ((at, told) for at, told in enumerate(frame["log"]) if told):
        look = ' class="tk-unread"' if at >= first else ""
        look += ' aria-current="step"' if at == len(frame["log"]) - 1 else ""
        lines.append(f'<li value="{at + 1}"{look}>{escape(move)} <i>{escape(" ".join(events))}</i></li>')
    unread = sum(map(bool, frame["log"][first:]))
    new = f" ({unread} new)" if 1 < unread < len(lines) else ""
    log = f'<div class="tk-heading">What happened{new}</div><ol class="tk-scroll tk-log">{"".join(lines)}</ol>'
    return f'<div class="tk-story">{log if lines else ""}</div>'


def prompt(asked: Prompt, step: int) -> str:
    """The question, and a key for each part of a move that has no spot on the table. The script fills the guide."""
    text = f'<div class="tk-prompt" role="status">{escape(asked["text"])}</div>'
    if not asked["moves"]:
        return text
    rows = ["".join(map(_key, keys)) for _, keys in groupby(asked["keys"], itemgetter("row"))]
    keys = ('<span class="tk-break"></span>' if len(rows) > 2 or len(asked["keys"]) > FEW_KEYS else "").join(rows)
    return (
        f'<div class="tk-picker" data-step="{step}" data-moves="{escape(json.dumps(asked["moves"]))}">{text}'
        f'<div class="tk-tray tk-keys">{keys}</div><div class="tk-guide"></div></div>'
    )


def _key(key: Key) -> str:
    if key["card"]:
        return card(key["card"], Spots([key["spot"]]))
    effect = key["effect"] and f" <small>{escape(key['effect'])}</small>"
    attributes = Spots([key["spot"]]).attributes(key["spot"], ["key", "main"])
    return f'<button type="button" {attributes}><b>{escape(key["label"])}</b>{effect}</button>'


def button(click: str, label: str, look: str = "") -> str:
    return f'<button type="button" class="tk-key {look}" data-click="{escape(click)}">{escape(label)}</button>'


def buttons(keys: Iterable[Button]) -> str:
    return " ".join(button(key["click"], key["label"], key["look"] and f"tk-{key['look']}") for key in keys)


def said(message: Message) -> str:
    return notice(message["text"], message["error"], buttons(message["buttons"]))


def notice(text: str, error: bool = False, keys: str = "") -> str:
    look = 'class="tk-notice tk-error" role="alert"' if error else 'class="tk-notice" role="status"'
    return f"<div {look}><span>{escape(text)}</span>{keys}</div>"


def beliefs(held: Beliefs, click: bool = False) -> str:
    """A grid, which the styles turn into each zone's likeliest cards where it is narrow."""
    blocks = "".join(_block(block, at if click else None) for at, block in enumerate(held["blocks"]) if block["rows"])
    small_print = "<br>".join(map(escape, held["small_print"]))
    if not all(cell["exact"] for block in held["blocks"] for row in block["cells"] for cell in row):
        small_print += " · ~ sampled"
    small_print += '<span class="tk-unlisted"> · impossible cards are left out</span>' if blocks else ""
    many = " tk-many" if any(len(block["columns"]) > MOST_COLUMNS for block in held["blocks"]) else ""
    heading = f'<b>{escape(held["title"])}</b><div class="tk-small">{small_print}</div>'
    return f'<div class="tk-beliefs{many}">{heading}{blocks}</div>'


def _block(block: BeliefBlock, at: int | None) -> str:
    head = "".join(f'<th scope="col"><span>{escape(column)}</span></th>' for column in block["columns"])
    rows = []
    for row, (title, cells) in enumerate(zip(block["rows"], block["cells"], strict=True)):
        clicks = ["" if at is None else f"cell {at} {row} {column}" for column in range(len(cells))]
        rows.append(
            f'<tr><th scope="row">{escape(title)}</th>{"".join(map(_cell, cells, block["columns"], clicks))}</tr>'
        )
    upright = " tk-upright" if max(map(len, block["columns"])) > 4 and len(block["columns"]) > 5 else ""
    return f'<table class="tk-grid{upright}"><thead><tr><td></td>{head}</tr></thead>{"".join(rows)}</table>'


def _cell(cell: BeliefCell, column: str, click: str) -> str:
    figure = cell["figure"] if cell["exact"] or cell["status"] != "possible" else f"~{cell['figure']}"
    look = f"tk-{cell['status']} tk-true" if cell["true"] else f"tk-{cell['status']}"
    click = click and f' data-click="{click}" role="button" tabindex="0"'
    return (
        f'<td class="{look}" style="--p:{cell["p"]};order:{round(1000 - 999 * cell["p"])}" data-card="{escape(column)}"'
        f' title="{escape(cell["words"])}"{click}><i>{escape(figure)}</i></td>'
    )

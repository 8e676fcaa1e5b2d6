"""A study's frame as HTML, for the viewer and the exported page. Each part that often repeats has a line of its own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from markdown_it import MarkdownIt
from markupsafe import Markup

from tablekit.display import painter
from tablekit.display.frames import Button, Message
from tablekit.display.painter import card
from tablekit.display.theme import escape
from tablekit.ui.viewer.study import Data, Line

MARK_WORDS = {"!": "good", "?": "a mistake", "!!": "brilliant", "??": "a blunder", "!?": "interesting", "?!": "dubious"}
ICONS = {
    "first": "M3 3h2v10H3zM13 3v10L6 8z",
    "back": "M10.5 2 12 3.5 7.5 8l4.5 4.5L10.5 14l-6-6z",
    "next": "M5.5 2 4 3.5 8.5 8 4 12.5 5.5 14l6-6z",
    "last": "M11 3h2v10h-2zM3 3v10l7-5z",
}
MOST_SEAT_LETTERS = 50
"""More than fit in a row of buttons beside the slider."""


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(re.match(r"(https?://|mailto:)", url, re.IGNORECASE))


# An image would be fetched as soon as the comment shows, which tells its host who is reading.
_MARKDOWN = _Markdown("js-default").disable("image")


def button(click: str, label: str, look: str = "") -> str:
    return str(painter.button(click, label, look))


def buttons(keys: Iterable[Button]) -> str:
    return str(painter.buttons(keys))


def markdown(text: str) -> str:
    """HTML with no raw HTML, no images, and links only to web and mail addresses."""
    return str(_MARKDOWN.render(text)).replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="')


def screen(frame: Data) -> str:
    """The heat map is not here: the styles leave room for it."""
    notices, held = frame.get("notices", {}), frame["beliefs"]
    alerts = _div("alerts", *map(_notice, [*frame.get("alerts", ()), notices.get("top")]))
    if frame.get("exploring"):
        return f'<div class="tk-study tk-exploring">{alerts}</div>'
    table, other = painter.table(frame["table"], frame["prompt"], lit=frame.get("lit", ())), frame.get("other")
    title = f"<b>{escape(held.title if held else '')}</b>"
    if other:
        title = f"<b>A possible world where {escape(other['words'])}</b>"
    elif (models := frame.get("models")) and len(models[0]) > 1:
        title += _select("model", "Model", enumerate(models[0]), models[1])
    parts = [
        _head(frame),
        _controls(frame),
        alerts,
        f'<div class="tk-stage" data-step="{frame["step"]}">\n{table}\n{_now(frame)}{_desk(frame)}</div>',
        _div("believer" if held else "believer tk-stale", title, _notice(frame.get("status"))),
        _div("chips", "\n", painter.beliefs(held, click="query" in frame) if held else "", "\n"),
        _div("other", painter.table(other["table"], lit=other["lit"]) if other else ""),
        _div("aside", _small_print(frame), _query(frame), _notice(notices.get("side")) or "<i></i>", _pane(frame)),
    ]
    return _div("study", "\n".join(parts))


def still(frame: Data) -> str:
    """The step for a reader with no kernel."""
    alerts = "".join(painter.notice(said.text) for said in frame["alerts"] if said.error)
    return _div("still-study", _title(frame), alerts, painter.table(frame["table"]), _now(frame), _comments(frame))


def broken(error: Message) -> str:
    """In place of a step that can't be drawn."""
    return _div("study", _div("alerts", _notice(error)))


def _div(look: str, *parts: str) -> str:
    return f'<div class="tk-{look}">{"".join(parts)}</div>'


def _notice(said: Message | None) -> str:
    return str(painter.said(said)) if said else ""


def _link(click: str, inside: str, look: str) -> str:
    return f'<div class="tk-link tk-{look}" role="button" tabindex="0" data-click="{escape(click)}">{inside}</div>'


def _select(change: str, label: str, options: Iterable[tuple[int, str]], chosen: int) -> str:
    listed = (f'<option value="{at}"{" selected" if at == chosen else ""}>{escape(it)}</option>' for at, it in options)
    return f'<label class="tk-choice">{label} <select data-change="{change}">{"".join(listed)}</select></label>'


def _field(use: str, value: str, hint: str, rows: int = 0) -> str:
    described = f'{use} placeholder="{escape(hint)}" aria-label="{escape(hint)}" autocomplete="off"'
    if rows:
        return f'<textarea {described} rows="{rows}">{escape(value)}</textarea>'
    return f'<input {described} value="{escape(value)}">'


def _title(frame: Data) -> str:
    return _div("title", f"<b>{escape(frame['title'])}</b> <i>{escape(frame['about'])}</i>")


def _head(frame: Data) -> str:
    saving = "<i></i>"
    if frame.get("unsaved") or "editor" in frame:
        state = '<span class="tk-unsaved">Unsaved</span>' if frame["unsaved"] else "<span></span>"
        name = _field('name="file"', frame["file"], "File, as game.replay")
        saving = f'<form data-submit="save">{state}{name}<button class="tk-key">Save</button></form>'
    return _div("head", _title(frame), saving, buttons(frame.get("tools", ())))


def _controls(frame: Data) -> str:
    keys = "".join(
        f'<button class="tk-key tk-go-{way}" data-click="{way}" data-repeat title="{way.title()}">'
        f'<svg viewBox="0 0 16 16"><path d="{path}"/></svg></button>'
        for way, path in ICONS.items()
    )
    play = '<button class="tk-key tk-autoplay"><span>Play</span><span>Pause</span></button>'
    slider = f'<input type="range" data-change="step" aria-label="Step" max="{frame["last"]}" value="{frame["step"]}">'
    count = f'<span class="tk-count">{frame["step"]}/{frame["last"]}</span>'
    seats = list(enumerate(frame["seats"]))
    row = "".join(button(f"sit {at}", label, "tk-main" if at == frame["seat"] else "") for at, label in seats)
    row = _div("seats", row) if sum(map(len, frame["seats"])) <= MOST_SEAT_LETTERS else ""
    choice = _select("sit", "<span>Seen by</span>", seats, frame["seat"])
    return _div("controls", keys, play, slider, count, "\n", row, choice)


def _mark(mark: str) -> str:
    return mark and f' <span class="tk-mark" title="{MARK_WORDS.get(mark, "")}">{escape(mark)}</span>'


def _flag(text: str) -> str:
    return text and f'<small class="tk-flag">{escape(text)}</small> '


def _now(frame: Data) -> str:
    line, result = frame["now"], frame["result"] and _div("result", escape(frame["result"]))
    return _div("now", f"<b>{escape(line.move)}</b>{_mark(line.mark)} ", result, escape(line.events))


def _comments(frame: Data) -> str:
    return "".join(_div("comment", _flag(whose), markdown(text)) for whose, text in frame["comments"])


def _desk(frame: Data) -> str:
    """Under the table: what is asked of the reader, then what is written about the step."""
    asked = painter.prompt(frame["prompt"], frame["step"]) if frame["prompt"] else ""
    said = _notice(frame.get("notices", {}).get("desk")) + _notice(frame["banner"])
    said += _trouble(frame["impossible"], frame["last"]) if "impossible" in frame else ""
    for at, (text, trouble) in enumerate(frame.get("unread", ())):
        box = _field(
            'name="text" data-after="unfitted"', text, "The lines that don't fit", min(5, text.count("\n") + 1)
        )
        again = '<button class="tk-key tk-main">Read again</button>'
        form = f'<form class="tk-retype" data-submit="mend retype {at}">{box}{again}</form>'
        said += _trouble(trouble, frame["last"]) + form
    parts = [_div("said", said), _div("asked", asked, _notice(frame["verdict"]), _entry(frame)), _comments(frame)]
    for whose, text, words in frame["claims"]:
        claim = f"{_flag(whose)}Claim: <span>{escape(words)}</span>"
        parts.append(_link(f"ask {text}", claim, "claim") if "query" in frame else _div("claim", claim))
    parts += [_link(click, escape(words), "branch") for click, words in frame["forks"]]
    return _div("desk", *parts, button("note", "Go to the next note", "tk-quiet") if frame["more_notes"] else "")


def _trouble(trouble: Data, last: int) -> str:
    """A step that is no longer in the line can't be gone to."""
    steps = [_reason(f"step {min(step, last)}", str(step), words) for step, words in trouble["clashes"]]
    words = f"{trouble['cause'].rstrip('.')}. These can't all be true:" if steps else trouble["cause"]
    return str(painter.notice(words, True, Markup(_div("clashes", *steps))))


def _reason(click: str, label: str, words: str, current: bool = False) -> str:
    return _link(click, f"<b>{label}</b><span>{escape(words)}</span>", "step tk-current" if current else "step")


def _entry(frame: Data) -> str:
    if not (entry := frame.get("entry")):
        return ""
    palette = "".join(
        f'<button class="tk-key" data-repeat data-click="{escape(click)}">{escape(label)}</button>'
        if click
        else f'<button class="tk-key" disabled>{escape(label)}</button>'
        for click, label in entry["palette"]
    )
    piles = (_div("zone", f"{escape(pile.label)} ", *map(card, pile.cards)) for pile in entry["piles"])
    options = "".join(f'<option value="{escape(line)}"></option>' for line in entry["completions"])
    name = f"tk-lines-{crc32(options.encode())}"
    box = _field(f'name="line" list="{name}"', entry["typed"], "Or type the step, with any notes after ;")
    typing = (
        f'<form data-submit="type" data-step="null" data-clear>{box}<datalist id="{name}">{options}</datalist></form>'
    )
    return _div("tray tk-palette", palette) + _div("tray", buttons(entry["buttons"])) + _div("filled", *piles) + typing


def _small_print(frame: Data) -> str:
    return _div("small tk-key-to-map", escape(" · ".join(frame["beliefs"].small_print)) if frame["beliefs"] else "")


def _query(frame: Data) -> str:
    if not frame.get("query") or frame["review"]:
        return ""
    box = _field('name="query"', *frame["query"])
    return f'<form data-submit="ask">{box}{button("ask", "Close") if frame["asked"] else ""}</form>'


def _pane(frame: Data) -> str:
    if frame.get("asked"):
        topic, body = "answer", _answer(frame)
    elif frame.get("review"):
        topic, body = "review", _review(frame["review"], frame["step"])
    elif "editor" in frame:
        topic, body = "editor", _editor(frame["editor"], frame["step"], buttons(frame["mending"])) + _moves(frame)
    else:
        topic, body = "list", _moves(frame)
    return f'<div class="tk-pane tk-{topic}" data-key="{topic}">{body}</div>'


def _moves(frame: Data) -> str:
    troubles = [frame["impossible"]] if "impossible" in frame else [its for _, its in frame.get("unread", ())]
    clashing = {step for trouble in troubles for step, _ in trouble["clashes"]}
    listed = (line._replace(flags=("clash", *line.flags)) if line.step in clashing else line for line in frame["moves"])
    lines = "\n".join(_step(line, line.step == frame["step"]) for line in listed)
    return f'<ol class="tk-moves tk-scroll">\n{lines}\n</ol>'


@lru_cache(4096)
def _step(line: Line, current: bool) -> str:
    words = f"{escape(line.move)}{_mark(line.mark)} {''.join(map(_flag, line.flags))}<i>{escape(line.events)}</i>"
    others = "".join(_link(click, escape(label), "branch") for click, label in line.others)
    step = _link(f"step {line.step}", f"<b>{line.step}</b><span>{words}</span>", "step")
    return f"<li{' aria-current=step' if current else ''}>{step}{others}</li>"


def _answer(frame: Data) -> str:
    if not (found := frame["answer"]):
        return _notice(frame["unanswered"])
    reasons = [
        _reason(f"reason {at}", f"({at + 1})" if found["numbered"] else "•", words, at == found["current"])
        for at, words in enumerate(found["reasons"])
    ]
    words = f"<p>Read as: {escape(found['reading'])}.</p>"
    words += f"<p><b>{escape(found['verdict'])}</b> {escape(found['details'])}</p>"
    return words + _div("tray", buttons(found["buttons"])) + "".join(reasons)


def _review(review: Data, current: int) -> str:
    parts, rows = [], []
    for player in review["players"]:
        parts.append(f"<p><b>{escape(player.name)}</b>: {escape(player.summary)}.</p>")
        for point in player.points:
            words = f"{point.played_text} Better: {point.better_text} {point.why}"
            parts.append(_reason(f"main {point.step}", str(point.step), words, point.step == current))
        for decision in player.decisions:
            figures = "; ".join(f"{move}: {figure}" for move, figure in decision.moves)
            words = f"{player.name}. {decision.verdict}. {figures}"
            rows.append((decision.step, _reason(f"main {decision.step}", str(decision.step), words)))
    folded = f"<details><summary>Every decision</summary>{''.join(row for _, row in sorted(rows))}</details>"
    return "".join(parts) + folded + _div("small", escape(review["basis"])) + _div("tray", buttons(review["buttons"]))


def _editor(editor: Data, step: int, mending: str) -> str:
    keys = [f"<b>Step {step}</b>", mending, button("edit delete", "Delete from here") if step else ""]
    if editor["variation"] is not None:
        keys.append(button("edit promote", "Promote"))
        keys.append(_select("edit variation", "Variation for", editor["readers"], editor["variation"]))
    parts = [_div("tray", *keys), _div("tray", buttons(editor["marks"]))]
    for audience, comment, claims in editor["boxes"]:
        box = _field(
            f'data-change="edit comment {audience}"', comment, "Comment, in Markdown; click elsewhere to keep it", 2
        )
        readers = _select(f"edit readers {audience}", "For", editor["readers"], audience)
        claimed = _field(f'data-change="edit claims {audience}"', claims, "Claims, one a line", 1 + claims.count("\n"))
        parts.append(_div("writing", box, _div("tray", readers, claimed)))
    more = [_field(f'data-change="edit {name}"', text, name.title()) for name, text in editor["about"].items()]
    folded = f"<details><summary>Title, date and event</summary>{_div('tray', *more)}</details>"
    if editor["question"]:
        prompt, answers = editor["question"]
        box = _field('data-change="edit question"', prompt, "The question; click each right answer")
        folded += f"<details><summary>Guess the move</summary>{_div('tray', box, buttons(answers))}</details>"
    return f'<div class="tk-form" data-key="{step}" data-step="{step}">{"".join(parts)}{folded}</div>'

"""A study's frame as HTML, for the viewer and the exported page. Each part that often repeats has a line of its own."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from markdown_it import MarkdownIt

from tablekit.controllers.frames import Button, Message
from tablekit.controllers.study import Data, Line
from tablekit.drawing import painter
from tablekit.drawing.painter import button
from tablekit.drawing.table import card
from tablekit.drawing.theme import escape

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


def markdown(text: str) -> str:
    """HTML with no raw HTML, no images, and links only to web and mail addresses."""
    return str(_MARKDOWN.render(text)).replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="')


def screen(frame: Data) -> str:
    """The heat map is not here: the styles leave room for it."""
    notices, held = frame.get("notices", {}), frame["beliefs"]
    alerts = _div("alerts", *map(_notice, [*frame.get("alerts", ()), notices.get("top")]))
    if frame.get("exploring"):
        return f'<div class="tk-study tk-exploring">{alerts}</div>'
    title = f"<b>{escape(held['title'])}</b>" if held else ""
    parts = [
        _head(frame),
        _controls(frame),
        alerts,
        _div("stage", "\n", painter.table(frame["table"], frame["prompt"]), "\n", _now(frame), _desk(frame)),
        _div("believer" if held else "believer tk-stale", title, _notice(frame.get("status"))),
        _div("chips", "\n", painter.beliefs(held, click="query" in frame) if held else "", "\n"),
        _div("aside", _small_print(frame), _query(frame), _notice(notices.get("side")) or "<i></i>", _pane(frame)),
    ]
    return f'<div class="tk-study" data-step="{frame["step"]}">\n' + "\n".join(parts) + "</div>"


def still(frame: Data) -> str:
    """The step for a reader with no kernel."""
    alerts = "".join(painter.notice(said["text"]) for said in frame["alerts"] if said["error"])
    return _div("still-study", _title(frame), alerts, painter.table(frame["table"]), _now(frame), _comments(frame))


def _div(look: str, *parts: str) -> str:
    return f'<div class="tk-{look}">{"".join(parts)}</div>'


def _buttons(buttons: Iterable[Button]) -> str:
    return "".join(button(key["click"], key["label"], key["look"] and f"tk-{key['look']}") for key in buttons)


def _notice(said: Message | None) -> str:
    return painter.notice(said["text"], said["error"], _buttons(said["buttons"])) if said else ""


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
    return _div("head", _title(frame), saving, _buttons(frame.get("tools", ())))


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
    # Two quick steps are both meant, so these aren't tied to the step that is showing.
    return f'<div class="tk-controls" data-step="null">{keys}{play}{slider}{count}\n{row}{choice}</div>'


def _mark(mark: str) -> str:
    return mark and f' <span class="tk-mark" title="{MARK_WORDS.get(mark, "")}">{escape(mark)}</span>'


def _flag(text: str) -> str:
    return text and f'<small class="tk-flag">{escape(text)}</small> '


def _now(frame: Data) -> str:
    line, result = frame["now"], frame["result"] and _div("result", escape(frame["result"]))
    return _div("now", f"<b>{escape(line.move)}</b>{_mark(line.mark)} {escape(line.events)}", result)


def _comments(frame: Data) -> str:
    return "".join(_div("comment", _flag(whose), markdown(text)) for whose, text in frame["comments"])


def _desk(frame: Data) -> str:
    """Under the table: what is asked of the reader, then what is written about the step."""
    asked = painter.prompt(frame["prompt"], frame["step"]) if frame["prompt"] else ""
    said = _notice(frame.get("notices", {}).get("desk")) + _notice(frame["banner"])
    parts = [_div("said", said), _div("asked", asked, _notice(frame["verdict"]), _entry(frame)), _comments(frame)]
    for whose, text, words in frame["claims"]:
        claim = f"{_flag(whose)}Claim: <span>{escape(words)}</span>"
        parts.append(_link(f"ask {text}", claim, "claim") if "query" in frame else _div("claim", claim))
    parts += [_link(click, escape(words), "branch") for click, words in frame["forks"]]
    return _div("desk", *parts, button("note", "Go to the next note", "tk-quiet") if frame["more_notes"] else "")


def _entry(frame: Data) -> str:
    if not (entry := frame.get("entry")):
        return ""
    palette = "".join(
        f'<button class="tk-key" data-repeat data-click="{escape(click)}">{escape(label)}</button>'
        if click
        else f'<button class="tk-key" disabled>{escape(label)}</button>'
        for click, label in entry["palette"]
    )
    piles = (_div("zone", f"{escape(pile['label'])} ", *map(card, pile["cards"])) for pile in entry["piles"])
    box = _field('name="line"', "", "Or type the step, with any notes after ;")
    typing = f'<form data-submit="type" data-key="{frame["step"]}">{box}</form>'
    return _div("tray tk-palette", palette) + _div("tray", _buttons(entry["buttons"]), typing) + _div("filled", *piles)


def _small_print(frame: Data) -> str:
    return _div("small tk-key-to-map", escape(" · ".join(frame["beliefs"]["small_print"])) if frame["beliefs"] else "")


def _query(frame: Data) -> str:
    if not frame.get("query"):
        return ""
    box = _field('name="query"', *frame["query"])
    return f'<form data-submit="ask">{box}{button("ask", "Close") if frame["asked"] else ""}</form>'


def _pane(frame: Data) -> str:
    if frame.get("asked"):
        topic, body = "answer", _answer(frame)
    elif frame.get("review"):
        topic, body = "review", _notice(frame["review"])
    elif "editor" in frame:
        topic, body = "editor", _editor(frame["editor"], frame["step"]) + _moves(frame)
    else:
        topic, body = "list", _moves(frame)
    return f'<div class="tk-pane tk-{topic}" data-key="{topic}">{body}</div>'


def _moves(frame: Data) -> str:
    lines = "\n".join(_step(line, line.step == frame["step"]) for line in frame["moves"])
    return f'<ol class="tk-moves tk-scroll" data-step="null">\n{lines}\n</ol>'


@lru_cache(4096)
def _step(line: Line, current: bool) -> str:
    words = f"{escape(line.move)}{_mark(line.mark)} {''.join(map(_flag, line.flags))}<i>{escape(line.events)}</i>"
    others = "".join(_link(click, escape(label), "branch") for click, label in line.others)
    step = _link(f"step {line.step}", f"<b>{line.step}</b><span>{words}</span>", "step")
    return f"<li{' aria-current=step' if current else ''}>{step}{others}</li>"


def _answer(frame: Data) -> str:
    if not (found := frame["answer"]):
        return _notice(frame["unanswered"])
    reasons = (_link(f"reason {n}", f"<b>{n}</b><span>{escape(text)}</span>", "step") for n, text in found["reasons"])
    keys = [button(f"world {truth}", f"A world where it is {truth}") for truth in found["worlds"]]
    if frame["pinned"] not in (None, frame["step"]):
        keys.append(button(f"step {frame['pinned']}", f"Back to step {frame['pinned']}"))
    words = f"<p><b>{escape(found['verdict'])}</b> {escape(' '.join(found['details']))}</p>"
    return words + "".join(reasons) + _div("tray", *keys)


def _editor(editor: Data, step: int) -> str:
    keys = [_buttons(editor["marks"]), button("edit delete", "Delete from here") if step else ""]
    if editor["variation"] is not None:
        keys.append(button("edit promote", "Promote"))
        keys.append(_select("edit variation", "Variation for", editor["readers"], editor["variation"]))
    parts = [_div("tray", *keys)]
    for audience, comment, claims in editor["boxes"]:
        box = _field(f'data-change="edit comment {audience}"', comment, "Comment, in Markdown", 2)
        readers = _select(f"edit readers {audience}", "For", editor["readers"], audience)
        claimed = _field(f'data-change="edit claims {audience}"', claims, "Claims, one a line", 1 + claims.count("\n"))
        parts.append(_div("writing", box, _div("tray", readers, claimed)))
    more = [_field(f'data-change="edit {name}"', text, name.title()) for name, text in editor["about"].items()]
    folded = f"<details><summary>Title, date and event</summary>{_div('tray', *more)}</details>"
    if editor["question"]:
        prompt, answers = editor["question"]
        box = _field('data-change="edit question"', prompt, "The question; click each right answer")
        folded += f"<details><summary>Guess the move</summary>{_div('tray', box, _buttons(answers))}</details>"
    return f'<div class="tk-form" data-key="{step}">{"".join(parts)}{folded}</div>'

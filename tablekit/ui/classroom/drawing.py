"""A live class as HTML: a student's phone, and the teacher's panel, which a notebook and a page share."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import segno

from tablekit.display import painter
from tablekit.display.painter import button, notice
from tablekit.display.theme import escape
from tablekit.ui.classroom.reveal import reveal

Data = Mapping[str, Any]
TIMERS = (0, 10, 20, 30, 60, 120)
GAP = '<span class="tk-gap"></span>'


def phone(frame: Data) -> str:
    page, title = frame["page"], f"<h1>{escape(frame['title'])}</h1>"
    error = f"<div>{notice(frame['error'], True) if frame['error'] else ''}</div>"
    if page == "join":
        return (
            f'<form class="tk-sheet" data-key="join" data-submit="join">{title}<label>Your name'
            f'<input name="name" required maxlength="{frame["longest"]}" autocomplete="given-name"></label>'
            '<label>Room code <small>(on the teacher’s screen)</small><input name="code" required maxlength="12"'
            f' autocomplete="off" autocapitalize="characters" spellcheck="false"></label>{error}'
            '<button class="tk-key tk-main">Join</button></form>'
        )
    if page == "awaited":
        text = "The class was interrupted. Keep this page open: when the teacher resumes it, you are back in your seat."
        return f'<div class="tk-sheet">{title}<p>{text}</p></div>'
    turn = page == "table" and frame["screen"]["mood"] == "turn"
    about = " · ".join(filter(None, (frame["place"], frame["score"] and f"score {frame['score']}")))
    sign = '<b>Your turn</b> <span class="tk-clock"></span>' if turn else escape(about)
    bar = (
        f'<div class="tk-bar{" tk-your-turn" if turn else ""}"><b>{escape(frame["name"])}</b><span>{sign}</span></div>'
    )
    poll = frame["poll"]
    if poll and poll["table"]:
        body = f'<div class="tk-sheet">{_scene(poll)}</div>'
    elif page == "table":
        body = painter.screen(frame["screen"])
    elif page == "stopped":
        body = '<div class="tk-sheet"><p>This table has stopped on an error. The teacher can see it.</p></div>'
    elif frame["tables"]:
        seat = button("take over", "Take over a bot’s seat", "tk-main") if frame["spare"] else ""
        tables = painter.buttons(frame["tables"])
        body = (
            f'<div class="tk-sheet">{title}<p>The games have begun. You will be dealt in next round.</p>{seat}'
            f'<p>Watch a table:</p><div class="tk-tray">{tables}</div></div>'
        )
    else:
        body = (
            f'<div class="tk-sheet">{title}<p><b>You are in.</b> Keep this page open: your cards come when the teacher'
            f" starts.</p><details><summary class='tk-key'>Read the rules</summary>{painter.rules(frame['rules'])}"
            f"</details>{button('someone else', 'Join as someone else')}</div>"
        )
    return f'<div class="tk-phone">{bar}{error}<div>{_question(poll) if poll else ""}</div>{body}</div>'


def _scene(poll: Data) -> str:
    lines = "".join(f"<li>{escape(line)}</li>" for line in poll["log"][:-1])
    lines += "".join(f'<li aria-current="step">{escape(line)}</li>' for line in poll["log"][-1:])
    return f'{painter.table(poll["table"])}<ol class="tk-scroll tk-log tk-told">{lines}</ol>'


def _question(poll: Data) -> str:
    where, answer = poll["where"] if poll["table"] else "in your game now", poll["answer"]
    asked = f"<span>How likely is it, {escape(where)}, that…</span><h2>{escape(poll['words'])}?</h2>"
    yours = "" if answer is None else f"You said {answer:.0%}."
    if poll["told"] is not None:
        return f'<div class="tk-question">{asked}<span>{escape(" ".join([yours, *poll["told"]]))}</span></div>'
    value = 50 if answer is None else round(100 * answer)
    return (
        f'<form class="tk-question" data-submit="answer" data-step="{poll["number"]}" data-key="{poll["number"]}">'
        f'{asked}<div class="tk-tray"><input type="range" value="{value}" aria-label="Chance">'
        f'<input name="percent" type="number" min="0" max="100" step="any" required value="{value}"'
        ' aria-label="Chance in percent">%<button class="tk-key tk-main">Answer</button></div>'
        f'<span role="status">{yours and f"{yours} You can change it until the reveal."}</span></form>'
    )


def panel(frame: Data) -> str:
    tabs = {"join": "Invite", "tables": "Tables", "students": f"Students ({frame['students']})", "ask": "Ask"}
    head = "".join(button(f"tab {tab}", label, "tk-on" if tab == frame["tab"] else "") for tab, label in tabs.items())
    notices = "".join(map(painter.said, frame["notices"]))
    body = {"join": _invitation, "tables": _tables, "students": _students, "ask": _ask}[frame["tab"]](frame)
    door, code = frame["door"], frame["settings"]["code"]
    where = f"<span><b>{escape(door['short'])}</b> code <b>{escape(code)}</b></span>" if frame["tab"] != "join" else ""
    return (
        f'<div class="tk-desk"><div class="tk-tray">{head}{GAP}{_controls(frame)}</div>'
        f'<div class="tk-tray tk-settings">{_settings(frame["settings"])}{GAP}{where}</div>'
        f'<div class="tk-notices">{notices}</div><div class="tk-page" data-key="{frame["tab"]}">{body}</div></div>'
    )


def _controls(frame: Data) -> str:
    after, going = frame["round"], frame["going"]
    if not after:
        return button("start 0 anew", "Start", "tk-main tk-large")
    deal = button(f"start {after} anew", f"Round {after + 1}: new tables", "tk-main")
    deal += button(f"start {after} same", f"Round {after + 1}: same tables")
    pause = button("go", "Go on playing", "tk-main") if frame["held"] else button("pause", "Pause")
    if not going:
        return deal + button("save", "Save results")
    return (
        f'{pause}<details class="tk-menu" data-key="{after} {frame["tab"]}"><summary class="tk-key">Next round…'
        f"</summary><div>This ends the games that are still going ({going}).{deal}</div></details>"
        + button("save", "Save results")
    )


def _settings(settings: Data) -> str:
    labels = {"beliefs": "Show phones the odds", "hints": "Allow hints", "locked": "Lock the room"}
    boxes = "".join(
        f'<label><input type="checkbox" data-change="set {name}"{" checked" if settings[name] else ""}> {label}</label>'
        for name, label in labels.items()
    )
    timers = {str(n): f"{n} s" if n else "off" for n in sorted({*TIMERS, settings["timer"]})}
    options = _options(timers, str(settings["timer"]))
    return f'{boxes}<label>Move timer <select data-change="set timer">{options}</select></label>'


def _options(labels: Mapping[str, str], chosen: str = "") -> str:
    return "".join(
        f'<option value="{escape(value)}"{" selected" if value == chosen else ""}>{escape(label)}</option>'
        for value, label in labels.items()
    )


@lru_cache(4)
def _qr(url: str) -> str:
    return segno.make_qr(url).svg_inline(omitsize=True, light="#fff", border=3, title="QR code to join")


def _invitation(frame: Data) -> str:
    door, names = frame["door"], frame["names"]
    opener = button("network", "Let phones on this network join", "tk-main") if door["closed"] else ""
    here = "".join(f'<span class="tk-chip">{escape(name)}</span>' for name in names)
    if frame["rehearsing"]:
        here += button("dismiss", "Remove the simulated students")
    elif not frame["round"]:
        here = (here or "Nobody has joined yet. ") + button("rehearse", "Rehearse with simulated students")
    return (
        f'<div class="tk-invite"><div class="tk-qr">{_qr(door["link"])}</div><div><h2>{escape(frame["title"])}</h2>'
        f'Scan the code, or open<a class="tk-big" href="{escape(door["link"])}" target="_blank" rel="noreferrer">'
        f'{escape(door["short"])}</a>Room code<b class="tk-big tk-code">{escape(frame["settings"]["code"])}</b>'
        f"{notice(door['reach'], door['closed'], opener)}</div></div>"
        f"<details><summary>Phones can’t connect?</summary><p>{escape(door['advice'])}</p></details>"
        f'<div class="tk-tray">{here}</div>'
    )


def _tables(frame: Data) -> str:
    if watched := frame["watched"]:
        secret = "the error and all cards" if watched["failure"] else "all cards"
        cards = button("show nothing", "Hide the cards", "tk-on") if watched["open"] else ""
        cards = cards or button("show cards", f"Show {secret} (not while projecting)")
        failure = notice(watched["failure"], True, button("retry", "Try again")) if watched["failure"] else ""
        whose = "all cards open" if watched["open"] else "as a spectator sees it"
        return (
            f'<div class="tk-tray">{button("tab tables", "All tables")}<b>{watched["title"]}, {whose}</b>'
            f"{GAP}{cards}</div><div>{failure}</div>"
            f"{painter.screen(watched['screen']) if watched['screen'] else ''}"
        )
    tiles = "".join(
        f'<button type="button" class="tk-key tk-tile tk-{row["mood"]}" data-click="watch {row["number"]}">'
        f"<span><b>Table {row['number']}</b> step {row['steps']}</span><b>{escape(row['status'])}</b>"
        f"<small>{escape(', '.join(row['names']))}</small></button>"
        for row in frame["tables"]
    )
    if not tiles:
        return "<p>Once everyone has joined, press Start. The class is dealt into tables, with bots in spare seats.</p>"
    done = f"{len(frame['tables']) - frame['going']} of {len(frame['tables'])} finished"
    cards = button("open cards", "Show the finished tables their cards")
    heading = f"<div><b>Round {frame['round']}</b>: {done}. Click a table to watch it. {cards}</div>"
    return f'{heading}<div class="tk-tiles">{tiles}</div>'


def _students(frame: Data) -> str:
    tools = "Click a student to rename or remove them, hand their seat to a bot, or give it back on a new phone."
    if chosen := frame["chosen"]:
        who = f"student {chosen['number']}"
        bot = button(f"{who} back", "Let the student play again") if chosen["absent"] else ""
        tools = (
            f'<form class="tk-tray" data-submit="{who} rename" data-key="{who}">'
            f'<input name="name" value="{escape(chosen["name"])}" aria-label="Name">'
            '<button class="tk-key">Rename</button>'
            f"{bot or button(f'{who} bot', 'Hand the seat to a bot')}"
            f"{button(f'{who} release', 'Give the seat back on a new phone')}{button(f'{who} remove', 'Remove')}</form>"
        )
    tiles = []
    for row in frame["rows"]:
        about = (row["table"] and f"table {row['table']}", row["score"] and f"score {row['score']}", row["state"])
        look = " tk-on" if chosen and row["number"] == chosen["number"] else ""
        tiles.append(
            f'<button type="button" class="tk-key tk-tile{look}" data-click="student {row["number"]}">'
            f"<b>{escape(row['name'])}</b><small>{' · '.join(filter(None, about))}</small></button>"
        )
    return f'<div class="tk-sticky">{tools}</div><div class="tk-tiles tk-narrow">{"".join(tiles)}</div>'


def _ask(frame: Data) -> str:
    if not (poll := frame["poll"]):
        return _question_form(frame)
    spoils = not poll["table"]
    if poll["reveal"]:
        names = button("show names", "Show names, and so whose cards these are" if spoils else "Show names")
        names = button("show nothing", "Hide names", "tk-on") if poll["named"] else names
        working = " Working out the beliefs…" if poll["working"] else ""
        keys = names + button("go", "Close the question and play on")
        return f'{reveal(poll["reveal"])}<div class="tk-tray">{keys}{working}</div>'
    warning = "So that no game is spoiled, the truth is shown only once these games are over."
    return (
        f"<div>How likely is it, {escape(poll['where'])}, that…<h2>{escape(poll['text'])}?</h2></div>"
        f'<div class="tk-tray"><b class="tk-big">{poll["answered"]} of {poll["asked"]} have answered</b>'
        f"{button('reveal', 'Reveal', 'tk-main tk-large')}{button('go', 'Drop the question')}</div>"
        + (notice(warning) if spoils else f'<div class="tk-scene">{_scene(poll)}</div>')
    )


def _question_form(frame: Data) -> str:
    sources = _options({"": "Each student’s own game, now"} | {title: title for title in frame["sources"]})
    seats = _options({"": "whoever moves next"} | {str(seat): f"seat p{seat}" for seat in range(frame["seats"])})
    examples = _options(dict.fromkeys(frame["examples"], ""))
    hint = "".join(f"{example}, or click for more" for example in frame["examples"][:1])
    finished = (
        '<div class="tk-tray">In a finished game: after step <input name="step" type="number" value="1"'
        f' aria-label="Step"> as seen by <select name="seat" aria-label="Seat">{seats}</select></div>'
    )
    return (
        '<form class="tk-sheet" data-submit="ask"><h2>Predict, then reveal</h2><label>How likely is it that…'
        f'<input name="fact" required list="tk-examples" placeholder="{escape(hint)}" autocomplete="off"></label>'
        f'<datalist id="tk-examples">{examples}</datalist><small>Ask about the cards. In their own games a player is'
        " “me”, “the next player” or “the previous player”; in a finished game, use names.</small>"
        f'<label>Where<select name="source">{sources}</select></label>{finished if frame["sources"] else "<i></i>"}'
        '<button class="tk-key tk-main">Ask everyone</button><small>The games wait until you go on.</small></form>'
    )

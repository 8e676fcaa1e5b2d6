"""For the tests of a live class: using a phone and the teacher's panel with no browser and no server."""

import html
import re
from types import SimpleNamespace

from tablekit.display.events import parse_event
from tablekit.ui.classroom.addresses import Endpoint
from tablekit.ui.classroom.screens.phone import Phone
from tablekit.ui.classroom.screens.teacher_panel import TeacherPanel


def panel_of(room):
    return TeacherPanel(room, SimpleNamespace(endpoint=Endpoint("127.0.0.1", 1)))


def settle(room):
    for table in room.tables:
        table.jobs.wait()
    room.jobs.wait()


def act(screen, **event):
    with screen.room.lock:
        screen.act(parse_event(event))
    settle(screen.room)


def page(screen):
    with screen.room.lock:
        return str(screen.html())


def text(screen):
    return plain(page(screen))


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def press(screen, label):
    """Click the button with this label, or else the first whose label starts so."""
    found = re.findall(r'<button[^>]*data-click="([^"]*)"[^>]*>(.*?)</button>', page(screen), re.DOTALL)
    clicks = [click for click, inside in found if plain(inside) == label]
    clicks += [click for click, inside in found if plain(inside).startswith(label)]
    assert clicks, f"there is no button {label!r} on: {text(screen)}"
    act(screen, click=html.unescape(clicks[0]))


def joined(room, name):
    phone = Phone(room)
    act(phone, click="join", fields={"name": name, "code": room.settings.code.lower()})
    phone.token = phone.outbox.pop()["token"] if phone.outbox else None
    page(phone)
    return phone


def begun(room, *names):
    """The panel and the phones of a class whose first round has been dealt."""
    phones = [joined(room, name) for name in names]
    panel = panel_of(room)
    press(panel, "Start")
    return panel, phones


def tap(phone, which=0):
    """The event for one of the moves that the phone offers."""
    screen = phone.frame().screen
    return {"move": screen.prompt.moves[which].move, "step": screen.step}


def movers(phones):
    return [phone for phone in phones if phone.frame().screen and phone.frame().screen.mood == "turn"]


def finish(phones):
    while waited := movers(phones):
        act(waited[-1], **tap(waited[-1]))


def answer(phone, percent):
    act(phone, click="answer", fields={"percent": str(percent)}, step=len(phone.room.polls))


def ask_typed(panel, words):
    act(panel, click="tab ask")
    act(panel, click="form read", fields={"fact": words})
    press(panel, "Ask everyone")


def downloaded(phone):
    act(phone, click="download")
    assert not phone.frame().error
    return str(phone.outbox.pop()["text"])

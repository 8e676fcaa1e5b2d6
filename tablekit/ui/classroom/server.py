"""The class's server: one page, and a socket for each browser. It has a thread and an event loop of its own."""

from __future__ import annotations

import asyncio
import gc
import json
import secrets
import socket
import sys
import time
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import sha256
from threading import Event, Thread, current_thread
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.log import app_log
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from tablekit.display.events import Click, parse_event
from tablekit.display.templating import asset, render, script, stylesheet
from tablekit.ui.classroom import addresses
from tablekit.ui.classroom.addresses import Endpoint
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.roster import key_of
from tablekit.ui.classroom.screens import PAGE, STYLE_SHEETS
from tablekit.ui.classroom.screens.phone import Phone, WrongCode
from tablekit.ui.classroom.screens.teacher_panel import TeacherPanel
from tablekit.ui.interpreter import keep_prompt, uninterrupted

LONGEST_MESSAGE = 8192
MOST_TABS = 4
MOST_SOCKETS, SPARE_SOCKETS = (460, 40) if sys.platform == "win32" else (1500, 300)
"""For browsers, and for fetching the page. On Windows the event loop dies if it has to wait on more than 512."""
MOST_MESSAGES = 60
"""In a second on one socket."""
MOST_WRONG_CODES = 600
"""In a minute from one address."""

TICK_SECONDS = 0.2
SYNC_SECONDS = 1
ADDRESS_SECONDS = 5
GREETING_SECONDS = 10
COLLECTIONS = (5000, 10, 100)
"""Thresholds that make full garbage collections rare. In a class of 300, each one stops all for a quarter second."""
USUAL_COLLECTIONS = gc.get_threshold()
PAINTING_SECONDS = 0.05
"""After painting for so long, the server listens again before it goes on."""

# The codes for closing a socket, which page.js knows too.
BUSY = 1013
FINAL = 4000
CLOSED = 4001

_serving: set[Server] = set()


@cache
def page() -> tuple[str, str]:
    """The one page, and a policy that lets it run its own script and load nothing."""
    code = script() + "{" + asset(f"{PAGE}.js") + "}"  # The block keeps its names apart from the shared script's.
    digest = b64encode(sha256(code.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
    # Safari doesn't count a page's own socket as 'self'.
    policy += "connect-src ws: wss:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    return str(render(f"{PAGE}.html", script=code, styles=stylesheet(*STYLE_SHEETS, f"{PAGE}.css"))), policy


class PageHandler(RequestHandler):
    def get(self) -> None:
        html, policy = page()
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        self.write(html)


class BrowserSocket(WebSocketHandler):
    """One browser. It is sent a screen only when that has changed, so neither a message nor its time tells more."""

    def initialize(self, server: Server) -> None:
        self.server = server
        self.screen: Phone | TeacherPanel | None = None
        self._second = 0
        self._messages = 0
        self._owes_reply = False
        self._shown: tuple[str, float | None] = "", None
        self._writing: asyncio.Future[None] | None = None
        self._behind = False
        self._greeting: asyncio.TimerHandle | None = None

    def check_origin(self, origin: str) -> bool:
        public = urlsplit(self.server.endpoint.public_url or "")
        return super().check_origin(origin) or origin.lower() == f"{public.scheme}://{public.netloc}".lower()

    def open(self, *arguments: str, **keywords: str) -> None:
        if len(self.server.browsers) >= MOST_SOCKETS:
            self.close(BUSY, "The room has too many connections. Trying again…")
            return
        self.set_nodelay(True)
        self.server.browsers[self] = None
        self._greeting = asyncio.get_running_loop().call_later(GREETING_SECONDS, self.dismiss, BUSY, "")

    def on_message(self, message: str | bytes) -> None:
        second = int(time.monotonic())
        self._messages = self._messages + 1 if second == self._second else 1
        self._second = second
        if self._messages > MOST_MESSAGES:
            self.dismiss(BUSY, "Too many taps at once. Reconnecting…")
        try:
            sent = json.loads(message)
        except (ValueError, RecursionError):
            return
        if self not in self.server.browsers or not isinstance(sent, dict):
            return
        if not sent:  # a pulse, which needs no painting
            self._send({})
            return
        with self.server.room.lock:
            if self.screen:
                self._hear(self.screen, sent)
            else:
                self._greet(sent.get("hello"), bool(sent.get("teacher")))
        self._owes_reply = True  # A reply says that the line is alive.
        self.server.repaint(self)

    def paint(self) -> None:
        """Send the screen if it has changed. A browser that isn't reading gets only the latest, once it reads again."""
        screen = self.screen
        if not screen:
            return
        if self._writing and not self._writing.done():
            self._behind = True
            return
        with screen.room.lock, uninterrupted():
            html = screen.html()
            messages: list[Mapping[str, object]] = [*screen.outbox]
            screen.outbox.clear()
        if (html, screen.deadline) != self._shown:
            self._shown = html, screen.deadline
            messages.append({"html": html, "seconds": screen.deadline and round(screen.deadline - time.monotonic(), 1)})
        if self._owes_reply and not messages:
            messages.append({})
        self._owes_reply = False
        for message in messages:
            self._send(message)

    def dismiss(self, code: int, reason: str) -> None:
        self.close(code, reason)
        self.on_close()

    def on_close(self) -> None:
        self.server.browsers.pop(self, None)
        screen = self.screen
        self.screen = None
        if screen:
            with screen.room.lock:
                screen.close()
        if self._greeting:
            self._greeting.cancel()

    def _greet(self, token: object, teacher: bool) -> None:
        server = self.server
        if self._greeting:
            self._greeting.cancel()
        if not teacher:
            self.screen = phone = Phone(server.room, token)
            tabs = [tab for tab in server.browsers if isinstance(tab.screen, Phone) and tab.screen.key == phone.key]
            for tab in tabs[:-MOST_TABS] if server.room.roster.holder(phone.key) else ():
                tab.dismiss(FINAL, "Your seat is open in other tabs. Reload to use this one.")
        elif secrets.compare_digest(key_of(token), key_of(server.token)):
            self.screen = TeacherPanel(server.room, server)
        else:
            self.dismiss(FINAL, "This page needs the teacher's link, which is new each time the class is hosted.")

    def _hear(self, screen: Phone | TeacherPanel, sent: object) -> None:
        wrong_codes = self.server.wrong_codes
        try:
            event = parse_event(sent)
        except ValueError:
            return
        joining = isinstance(event, Click) and event.name == "join"
        if joining and wrong_codes[self.request.remote_ip] >= MOST_WRONG_CODES:
            self.dismiss(BUSY, "Too many wrong room codes from this network. Try again in a minute.")
            return
        try:
            screen.act(event)
        except WrongCode:
            wrong_codes[self.request.remote_ip] += 1

    def _send(self, message: Mapping[str, object]) -> None:
        with suppress(WebSocketClosedError):
            self._writing = self.write_message(json.dumps(message))
            self._writing.add_done_callback(self._written)

    def _written(self, writing: asyncio.Future[None]) -> None:
        if not writing.cancelled() and not writing.exception() and self._behind:
            self._behind = False
            self.server.repaint(self)


class _Listener(HTTPServer):
    """Turns connections away before there are too many to wait on, those that only fetch the page included."""

    def initialize(self, *arguments: Any, **keywords: Any) -> None:
        super().initialize(*arguments, **keywords)
        self._streams: list[IOStream] = []

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self._streams = [other for other in self._streams if not other.closed()]
        if len(self._streams) >= MOST_SOCKETS + SPARE_SOCKETS:
            stream.close()
        else:
            self._streams.append(stream)
            super().handle_stream(stream, address)


class Server:
    """Serves a room at the first free port. With no `ip`, only this computer can reach it, until it is opened."""

    def __init__(self, room: Room, ip: str | None, ports: Iterable[int], public_url: str | None = None) -> None:
        sockets = addresses.listen(ip or addresses.LOOPBACK, ports)
        port = sockets[0].getsockname()[1]
        self.endpoint = Endpoint(ip or addresses.LOOPBACK, port, public_url, fixed=ip is not None).refreshed()
        self.token = secrets.token_urlsafe(24)
        """Whoever has it is the teacher."""
        self.browsers: dict[BrowserSocket, None] = {}
        self.wrong_codes: Counter[str | None] = Counter()
        self.on_tick: Callable[[], object] = lambda: None
        """Runs on the server's thread, a few times a second."""
        self._changes: set[object] = set()
        self._stale: dict[BrowserSocket, None] = {}
        """The browsers to paint, in the order of their turns."""
        self._painting_due = False
        self._panels_stale = False
        self._loop = asyncio.SelectorEventLoop()
        self._closing = asyncio.Event()
        _serving.add(self)
        _tune_interpreter()
        _allow_files(MOST_SOCKETS + 500)
        started = Event()
        self._thread = Thread(target=self._run, args=[sockets, started], name="tablekit class", daemon=True)
        self.serve(room)
        self._thread.start()
        started.wait()

    def serve(self, room: Room) -> None:
        """Serve this room from now on. The browsers of an earlier one reconnect, and so come to it."""
        self.room = room
        room.on_change = self._changed
        room.url = self.endpoint.url
        self._loop.call_soon_threadsafe(self._dismiss_all, BUSY, "")

    def move(self, ip: str | None, public_url: str | None) -> None:
        """Listen on another address, at the same port. Don't hold the room's lock."""
        wanted = replace(self.endpoint, ip=ip or self.endpoint.ip, public_url=public_url, fixed=ip is not None)
        asyncio.run_coroutine_threadsafe(self._move(wanted), self._loop).result()

    def open_to_network(self) -> None:
        """Listen on every network. If that fails, the room's remark says why."""
        if self.endpoint.shut:
            asyncio.run_coroutine_threadsafe(self._move(replace(self.endpoint, ip=addresses.EVERYWHERE)), self._loop)

    def show_address(self, ip: str) -> None:
        """Give the students this one of the computer's addresses."""
        self._announce(replace(self.endpoint, chosen=ip))

    def repaint(self, browser: BrowserSocket) -> None:
        """Paint this browser, and any others that are stale, without going round the event loop first."""
        self._stale[browser] = None
        self._paint()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()
            _serving.discard(self)
            _tune_interpreter()

    def _announce(self, endpoint: Endpoint) -> None:
        with self.room.lock:
            if endpoint != self.endpoint:
                self.endpoint = endpoint
                self.room.url = endpoint.url
                self.room.changed(None)

    async def _move(self, wanted: Endpoint) -> None:
        if wanted.ip != self.endpoint.ip:
            self._http.stop()
            try:
                self._accept(addresses.listen(wanted.ip, [wanted.port]))
            except OSError as error:
                self._accept(addresses.listen(self.endpoint.ip, [wanted.port]))
                with self.room.lock:
                    self.room.remark = str(error)
                    self.room.changed(None)
                raise
            finally:
                self._dismiss_all(BUSY, "")  # Only now is there somewhere for them to come back to.
        self._announce(wanted.refreshed())

    def _accept(self, sockets: list[socket.socket]) -> None:
        application = Application(
            [("/(?:teacher)?", PageHandler), ("/socket", BrowserSocket, {"server": self})],
            compress_response=True,
            log_function=lambda handler: None,
            websocket_max_message_size=LONGEST_MESSAGE,
            websocket_ping_interval=20,
        )
        patience = GREETING_SECONDS
        self._http = _Listener(application, max_body_size=1, idle_connection_timeout=patience, body_timeout=patience)
        self._http.add_sockets(sockets)

    def _changed(self, what: object) -> None:
        self._changes.add(what)
        self._paint_soon()

    def _paint_soon(self) -> None:
        """While a cell computes, each read or write costs a wait, so the loop is woken only from other threads."""
        if not self._painting_due:
            self._painting_due = True
            soon = self._loop.call_soon if current_thread() is self._thread else self._loop.call_soon_threadsafe
            with suppress(RuntimeError):  # The loop has closed.
                soon(self._paint)

    def _paint(self) -> None:
        with self.room.lock:
            changes = self._changes
            self._changes = set()
            self._painting_due = False
            self._panels_stale |= bool(changes)
            for browser in self.browsers if changes else ():
                if isinstance(browser.screen, Phone) and browser.screen.follows(changes):
                    self._stale[browser] = None
        began = time.monotonic()
        while self._stale and time.monotonic() - began < PAINTING_SECONDS:
            browser = next(iter(self._stale))
            del self._stale[browser]
            try:
                browser.paint()
            except Exception:  # One browser's trouble must not hold up the others.
                app_log.exception("A screen of the class could not be painted")
                browser.dismiss(BUSY, "")
        if self._stale:
            self._paint_soon()

    def _dismiss_all(self, code: int, reason: str) -> None:
        for browser in list(self.browsers):
            browser.dismiss(code, reason)

    def _run(self, sockets: list[socket.socket], started: Event) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(sockets, started))

    async def _serve(self, sockets: list[socket.socket], started: Event) -> None:
        self._accept(sockets)
        started.set()
        timers = [
            PeriodicCallback(self._tick, 1000 * TICK_SECONDS),
            PeriodicCallback(self._sync, 1000 * SYNC_SECONDS),
            PeriodicCallback(lambda: self._announce(self.endpoint.refreshed()), 1000 * ADDRESS_SECONDS),
            PeriodicCallback(self.wrong_codes.clear, 60_000),
        ]
        for timer in timers:
            timer.start()
        await self._closing.wait()
        for timer in timers:
            timer.stop()
        self._http.stop()
        goodbyes = TICK_SECONDS if self.browsers else 0
        self._dismiss_all(CLOSED, "The teacher has closed the class. You can close this page.")
        await self._http.close_all_connections()
        await asyncio.sleep(goodbyes)

    async def _sync(self) -> None:
        await asyncio.to_thread(self.room.journal.sync)

    def _tick(self) -> None:
        with self.room.lock:
            self.room.tick()
        if self._panels_stale:  # Every move changes the panel, so it is painted only this often.
            self._panels_stale = False
            self._stale |= {browser: None for browser in self.browsers if isinstance(browser.screen, TeacherPanel)}
            self._paint()
        self.on_tick()


def _tune_interpreter() -> None:
    """Keep the interpreter quick to answer while any class is served, and as it was otherwise."""
    keep_prompt(Server, bool(_serving))
    gc.set_threshold(*(COLLECTIONS if _serving else USUAL_COLLECTIONS))


def _allow_files(wanted: int) -> None:
    """Each socket counts as an open file, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))

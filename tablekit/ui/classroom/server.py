"""The class's server: one page, and a socket for each browser. It has a thread and a loop of its own."""

from __future__ import annotations

import asyncio
import errno
import json
import secrets
import socket
import sys
import time
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from string import Template
from threading import Event, Thread
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from tablekit.display import theme
from tablekit.ui.classroom import addresses
from tablekit.ui.classroom import drawing as classroom
from tablekit.ui.classroom.phone import Data, Phone, WrongCode
from tablekit.ui.classroom.room import Room, key_of
from tablekit.ui.classroom.teacher_panel import Desk

LONGEST_MESSAGE, MOST_TABS = 8192, 4
MOST_SOCKETS, SPARE_SOCKETS = (460, 40) if sys.platform == "win32" else (1500, 300)
"""For browsers, and for fetching the page. On Windows the event loop dies if it has to wait on more than 512."""
PORTS_OVERLAP = sys.platform != "linux"
"""On macOS and Windows, one program can take a port of 127.0.0.1 while another has that port of 0.0.0.0."""
MOST_MESSAGES, MOST_WRONG_CODES = 60, 600
"""In a second on one socket, and in a minute from one address."""
TICK, SYNC, GREETING = 0.2, 1, 10
SWITCH, USUAL_SWITCH = 0.0005, sys.getswitchinterval()
"""Seconds. After each read or write, the server waits this long for a busy cell to let go of the interpreter."""
FINAL, BUSY = 4000, 1013
"""Codes for closing a socket. After the first, the page doesn't come back by itself."""
_serving: set[Server] = set()


@cache
def page() -> tuple[str, str]:
    """The one page, and a policy that lets it run its own script and load nothing."""
    script = theme.asset("surface.js") + theme.asset("classroom.js")
    styles = theme.asset("table.css") + theme.asset("classroom.css")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
    # Safari doesn't count a page's own socket as 'self'.
    policy += "connect-src ws: wss:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    return Template(theme.asset("classroom.html")).substitute(script=script, styles=styles), policy


class Page(RequestHandler):
    def get(self) -> None:
        html, policy = page()
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        self.write(html)


class Browser(WebSocketHandler):
    """It is sent a screen only when that screen has changed, so neither a message nor its time tells more."""

    def initialize(self, server: Server) -> None:
        self.server, self.stale = server, asyncio.Event()
        self.screen: Phone | Desk | None = None
        self._second, self._messages = 0, 0
        self._replies: list[Data] = []
        self._painter: asyncio.Task[None] | None = None

    def check_origin(self, origin: str) -> bool:
        public = urlsplit(self.server.public_url or "")
        return super().check_origin(origin) or origin.lower() == f"{public.scheme}://{public.netloc}".lower()

    def open(self, *arguments: str, **keywords: str) -> None:
        if len(self.server.browsers) >= MOST_SOCKETS:
            return self.close(BUSY, "The room has too many connections. Trying again…")
        self.set_nodelay(True)
        self.server.browsers[self] = None
        self._painter = asyncio.create_task(self._paint())
        return None

    def on_message(self, message: str | bytes) -> None:
        second = int(time.monotonic())
        self._second, self._messages = second, self._messages + 1 if second == self._second else 1
        if self._messages > MOST_MESSAGES:
            self.dismiss(BUSY, "Too many taps at once. Reconnecting…")
        event = None
        with suppress(ValueError, RecursionError):
            event = json.loads(message)
        if self not in self.server.browsers or not isinstance(event, dict):
            return
        if not event:  # a pulse, which needs no painting
            self.write_message({}).add_done_callback(lambda sent: sent.exception())
        else:
            with self.server.room.lock:
                reply = self._hear(event)
            # A reply says that the line is alive. A browser that doesn't read has only so many kept for it.
            self._replies = [*self._replies[-MOST_MESSAGES:], reply]
            self.stale.set()

    def _hear(self, event: Data) -> Data:
        server, address = self.server, self.request.remote_ip
        if self.screen is None:
            self._greet(event.get("hello"), bool(event.get("teacher")))
        elif event.get("click") == "join" and server.wrong_codes[address] >= MOST_WRONG_CODES:
            self.dismiss(BUSY, "Too many wrong room codes from this network. Try again in a minute.")
        else:
            try:
                return self.screen.act(event)
            except WrongCode:
                server.wrong_codes[address] += 1
        return {}

    def _greet(self, token: object, teacher: bool) -> None:
        server = self.server
        if not teacher:
            self.screen = phone = Phone(server.room, token)
            tabs = [tab for tab in server.browsers if isinstance(tab.screen, Phone) and tab.screen.key == phone.key]
            for tab in tabs[:-MOST_TABS] if server.room.holder(phone.key) else ():
                tab.dismiss(FINAL, "Your seat is open in other tabs. Reload to use this one.")
        elif secrets.compare_digest(key_of(token), key_of(server.token)):
            self.screen = server.desk()
        else:
            self.dismiss(FINAL, "This page needs the teacher's link, which is new each time the class is hosted.")

    async def _paint(self) -> None:
        try:
            await asyncio.wait_for(self.stale.wait(), GREETING)
            shown = ""
            while self.screen and await self.stale.wait():
                self.stale.clear()
                room, replies, self._replies = self.screen.room, self._replies, []
                with room.lock:
                    frame = self.screen.frame()
                html = classroom.phone(frame) if isinstance(self.screen, Phone) else classroom.panel(frame)
                painted = [{"html": html, "seconds": frame.get("seconds")}] if html != shown else []
                for message in [*filter(None, replies), *painted] or replies[:1]:
                    await self.write_message(message)
                shown = html
                await asyncio.sleep(TICK / 2 if isinstance(self.screen, Desk) else 0)
        except (TimeoutError, WebSocketClosedError):
            pass
        finally:
            self.dismiss(BUSY, "")

    def dismiss(self, code: int, reason: str) -> None:
        self.close(code, reason)
        self.on_close()

    def on_close(self) -> None:
        self.server.browsers.pop(self, None)
        screen, painter, self.screen, self._painter = self.screen, self._painter, None, None
        if isinstance(screen, Phone):
            with screen.room.lock:
                screen.close()
        if painter:
            painter.cancel()


class Server:
    """With no `ip`, it listens on this computer alone until the teacher opens it. `on_tick` runs on its thread."""

    def __init__(self, room: Room, ip: str | None, ports: Iterable[int], public_url: str | None = None) -> None:
        self.ip, self.public_url, self._may_open = ip or addresses.LOOPBACK, public_url, ip is None
        self._sockets = _bound(self.ip, ports)
        self.port: int = self._sockets[0].getsockname()[1]
        self.local_url, self.reach = addresses.locate(self.ip, self.port, public_url)
        self.token = secrets.token_urlsafe(24)
        self.browsers: dict[Browser, None] = {}
        self.wrong_codes: Counter[str | None] = Counter()
        self.on_tick: Callable[[], object] = lambda: None
        self._changes: set[object] = set()
        self._loop, self._closing = asyncio.SelectorEventLoop(), asyncio.Event()
        _serving.add(self)
        sys.setswitchinterval(SWITCH)
        _allow_files(MOST_SOCKETS + 500)
        self.serve(room)
        started = Event()
        self._thread = Thread(target=self._run, args=[started], name="tablekit class", daemon=True)
        self._thread.start()
        started.wait()

    @property
    def url(self) -> str:
        return self.public_url or self.local_url

    def door(self) -> Data:
        closed = self._may_open and self.ip == addresses.LOOPBACK and not self.public_url
        link, short = f"{self.url}?code={self.room.settings['code']}", self.url.removeprefix("http://").rstrip("/")
        return {"link": link, "short": short, "reach": self.reach, "closed": closed, "advice": addresses.ADVICE}

    def desk(self) -> Desk:
        return Desk(self.room, self.door, self._open)

    def serve(self, room: Room) -> None:
        """The browsers of an earlier room reconnect, and so come to this one."""
        self.room, room.on_change = room, self._changed
        self._loop.call_soon_threadsafe(self._dismiss, "")

    def move(self, ip: str | None, public_url: str | None) -> None:
        """Listen on another address, at the same port, and look this computer's up again. Don't hold the lock."""
        self.public_url, self._may_open = public_url, ip is None
        asyncio.run_coroutine_threadsafe(self._listen(ip or self.ip), self._loop).result()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()
            _serving.discard(self)
            sys.setswitchinterval(SWITCH if _serving else USUAL_SWITCH)

    def _open(self) -> None:
        if self.door()["closed"]:
            asyncio.run_coroutine_threadsafe(self._listen(addresses.EVERYWHERE), self._loop)

    async def _listen(self, ip: str) -> None:
        try:
            if ip != self.ip:
                self._http.stop()
                self._dismiss("")
                self._accept(_bound(ip, [self.port]))
                self.ip = ip
        except OSError as error:
            self._accept(_bound(self.ip, [self.port]))
            self.room.remark = str(error)
            raise
        finally:
            self.local_url, self.reach = addresses.locate(self.ip, self.port, self.public_url)
            with self.room.lock:
                self.room.changed(None)

    def _accept(self, sockets: list[socket.socket]) -> None:
        routes: Any = [("/(?:teacher)?", Page), ("/socket", Browser, {"server": self})]
        limits: Any = {"websocket_max_message_size": LONGEST_MESSAGE, "websocket_ping_interval": 20}
        application = Application(routes, compress_response=True, log_function=lambda handler: None, **limits)
        self._http = _Listener(application, max_body_size=1, idle_connection_timeout=GREETING, body_timeout=GREETING)
        self._http.add_sockets(sockets)

    def _changed(self, what: object) -> None:
        if not self._changes:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._spread)
        self._changes.add(what)

    def _spread(self) -> None:
        with self.room.lock:
            changes, self._changes = self._changes, set()
            for browser in self.browsers:
                if isinstance(screen := browser.screen, Desk) or (screen and screen.follows(changes)):
                    browser.stale.set()

    def _dismiss(self, reason: str) -> None:
        for browser in list(self.browsers):
            browser.dismiss(BUSY, reason)

    def _run(self, started: Event) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(started))

    async def _serve(self, started: Event) -> None:
        self._accept(self._sockets)
        started.set()
        chores: dict[Any, float] = {self._tick: TICK, self._sync: SYNC, self.wrong_codes.clear: 60}
        timers = [PeriodicCallback(chore, 1000 * seconds) for chore, seconds in chores.items()]
        for timer in timers:
            timer.start()
        await self._closing.wait()
        for timer in timers:
            timer.stop()
        self._http.stop()
        goodbyes = TICK if self.browsers else 0
        self._dismiss("The class is closed. If the teacher opens it again, you will be back in your seat.")
        await self._http.close_all_connections()
        await asyncio.sleep(goodbyes)

    async def _sync(self) -> None:
        await asyncio.to_thread(self.room.journal.sync)

    def _tick(self) -> None:
        with self.room.lock:
            self.room.tick()
        self.on_tick()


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


def _bound(ip: str, ports: Iterable[int]) -> list[socket.socket]:
    """Listen at the first port that is free. Windows refuses one that is reserved as if we had no right to it."""
    for port in ports:
        try:
            if PORTS_OVERLAP and port:
                for other in {addresses.LOOPBACK, addresses.EVERYWHERE} - {ip}:
                    _try_binding(other, port)
            return bind_sockets(port, ip, backlog=MOST_SOCKETS)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise OSError(f"can't listen on {ip}, port {port}: {error.strerror}") from None
    raise OSError(f"port {port} is in use or reserved: close the class or program that has it, or give another port")


def _try_binding(ip: str, port: int) -> None:
    """Raise if a program has this very address. Nothing listens, so nothing can connect."""
    with socket.socket() as probe:
        if sys.platform != "win32":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # A closed class's connections linger.
        probe.bind((ip, port))


def _allow_files(wanted: int) -> None:
    """Each socket counts as an open file, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))

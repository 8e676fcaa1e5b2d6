"""For the tests of a live class: a game as a teacher would write it, and a browser's socket."""

import json

from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

import tablekit as tk

KUHN = tk.game("kuhn")


class Higher(tk.CardGame):
    """Guess whether your card is the higher one."""

    def zones(self):
        return [tk.Zone("deck", ["1", "2", "3", "4"]), tk.Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        yield t.choose(1, "smile", "frown")
        (guess,) = yield t.choose(0, "higher", "lower")
        cards = t.reveal("hand:p0", "hand:p1")
        return t.win([0 if (cards["hand:p0"] > cards["hand:p1"]) == (guess == "higher") else 1])


class Client:
    @classmethod
    async def open(cls, port, token=None, teacher=False, **headers):
        self = cls()
        self.socket = await websocket_connect(HTTPRequest(f"ws://127.0.0.1:{port}/socket", headers=headers))
        self.token, self.html, self.heard = token, "", []
        await self.send(hello=token, teacher=teacher)
        return self

    async def send(self, **event):
        await self.socket.write_message(json.dumps(event))

    async def read(self):
        """The next message, or None once the socket has closed."""
        if (text := await self.socket.read_message()) is None:
            return None
        self.heard.append(message := json.loads(text))
        self.token, self.html = message.get("token", self.token), message.get("html", self.html)
        return message

    async def until(self, text):
        while text not in self.html:
            assert await self.read() is not None, f"closed with {self.socket.close_code} before {text!r}"

    async def closed(self):
        while await self.read() is not None:
            pass
        return self.socket.close_code

    async def join(self, name, code):
        await self.send(click="join", fields={"name": name, "code": code})
        await self.until("tk-bar")
        return self

"""The class through its sockets, all on 127.0.0.1. Any other address is met only as a mock."""

import asyncio
import gc
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from unittest.mock import MagicMock

import pytest
from classes import Client, Higher
from tornado.httpclient import HTTPClientError

import tablekit as tk
from tablekit.ui.classroom import addresses, server
from tablekit.ui.classroom.phone import Phone

KUHN = tk.game("kuhn")


@pytest.fixture
def host(tmp_path):
    made = []

    def make(game=KUHN, **options):
        made.append(tk.host(game, **{"ip": "127.0.0.1", "port": 0, "folder": tmp_path, "seed": 1, **options}))
        return made[-1]

    yield make
    for one in made:
        one.close()


def run(steps):
    """In a thread of its own, since Playwright may have left a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, asyncio.wait_for(steps, 60)).result()


async def student(room, name):
    return await (await Client.open(room.port)).join(name, room.code)


def get(room, path):
    connection = HTTPConnection("127.0.0.1", room.port, timeout=60)
    connection.request("GET", path)
    response = connection.getresponse()
    return response.status, response.read()


def test_a_rehearsal_comes_out_the_same_and_leaves_no_file(host, tmp_path):
    def rehearsal():
        room = host(rehearse=5)
        room.start(until=1)
        room.wait()
        room.ask("my opponent holds K")
        told = repr(room.reveal())
        room.go_on()
        room.wait()
        room.ask("p1 holds K", room.replays()[0], step=1, seat=0)
        return told, room.reveal().brier, room.replays(), room.results(), room.answers()

    first = rehearsal()
    assert first == rehearsal() and not list(tmp_path.iterdir())
    assert len(first[4]) == 10 and all(replay.states()[-1].result for replay in first[2])


def test_the_server_gives_out_one_small_page_and_nothing_else(host):
    room = host()
    status, page = get(room, "/")
    assert status == 200 and len(page) < 300_000 and not re.search(rb"(src|href)=.?(http|//)|url\(|@import", page)
    paths = "/pyproject.toml", "/../pyproject.toml", "/static/table.css", "/classes/", "/teacher/x"
    assert {get(room, path)[0] for path in paths} == {404}


def test_only_our_own_pages_connect_and_only_the_token_teaches(host):
    room = host(public_url="https://class.example/kuhn")

    async def steps():
        with pytest.raises(HTTPClientError, match="403"):
            await Client.open(room.port, Origin="https://other.example")
        aki = await (await Client.open(room.port, Origin="https://class.example")).join("Aki", room.code)
        await aki.send(click="start 0 anew", teacher=True)
        for token in None, "", aki.token:
            pretender = await Client.open(room.port, token, teacher=True)
            assert await pretender.closed() == server.FINAL and not pretender.heard
        assert not room.room.rounds
        teacher = await Client.open(room.port, room.teacher_url.partition("=")[2], teacher=True)
        await teacher.until("class.example/kuhn")
        await teacher.send(click="start 0 anew")
        await aki.until("tk-table")

    run(steps())
    assert room.url == f"https://class.example/kuhn/?code={room.code}"


def test_each_limit_refuses_at_once_and_spares_those_who_have_joined(host, monkeypatch):
    room = host()
    monkeypatch.setattr(server, "MOST_WRONG_CODES", 3)
    monkeypatch.setattr(server, "MOST_MESSAGES", 12)

    async def steps():
        aki = await student(room, "Aki")
        large, hasty, guesser, noisy = [await Client.open(room.port) for _ in range(4)]
        for junk in "", "[", "[" * 5000, "null", '{"click": {}}', '{"move": 1}':
            await noisy.socket.write_message(junk)
        await noisy.socket.write_message(b"\xff\x00", binary=True)
        await noisy.join("Ben", room.code)
        await large.send(click="x" * server.LONGEST_MESSAGE)
        await asyncio.gather(*[hasty.socket.write_message("{}") for _ in range(100)], return_exceptions=True)
        for _ in range(4):
            await guesser.send(click="join", fields={"name": "Cho", "code": "AAAAA"})
        assert [await one.closed() for one in (large, hasty, guesser)] == [1009, server.BUSY, server.BUSY]
        tabs = [await Client.open(room.port, aki.token) for _ in range(server.MOST_TABS)]
        assert await aki.closed() == server.FINAL
        monkeypatch.setattr(server, "MOST_SOCKETS", 1)
        assert await (await Client.open(room.port)).closed() == server.BUSY
        room.start()
        await tabs[-1].until("tk-table")

    run(steps())
    assert room.students == ["Aki", "Ben"]


def test_a_phone_gets_the_same_messages_in_twin_deals_whatever_the_others_do_in_private(host):
    async def heard(cards, busy):
        room = host(beliefs=True, resume=False)
        phones = {name: await student(room, name) for name in "AB"}
        with room.room.lock:
            room.start(until=0)
            (table,) = room.room.tables
            table.line.append(KUHN.deal(cards))
            room.go_on()
        mover, watcher = (phones[name] for name in table.names)
        await watcher.until("Waiting for")
        watcher.heard.clear()
        for click in ("beliefs", "rules", "beliefs") if busy else ():
            await mover.send(click=click)
        await mover.until("tk-grid" if busy else "tk-your-turn")
        await mover.send(move="check", step=int(re.search(r'data-step="(\d+)', mover.html)[1]))
        await watcher.until("tk-your-turn")
        room.close()
        return watcher.heard

    first = run(heard({0: ["k"], 1: ["q"]}, busy=True))
    assert len(first) == 1 and first == run(heard({0: ["j"], 1: ["q"]}, busy=False))


def test_hosting_again_keeps_the_class_and_closing_frees_the_port(host):
    room = host()

    async def steps():
        aki = await student(room, "Aki")
        room.start()
        code, tables = room.code, room.room.tables
        assert host(hints=True).room.tables is tables and host(port=room.port).room.settings["hints"]
        assert host(rehearse=2).port != room.port
        host(Higher(), port=room.port)
        await aki.until("You are in")
        assert (room.code, room.students) == (code, ["Aki"])

    run(steps())
    room.close()
    socket.create_server(("127.0.0.1", room.port)).close()
    assert host(Higher(), resume=True).replays()


def test_a_class_that_ended_is_not_offered_but_can_be_read_again(host):
    room = host(rehearse=2)
    run(student(room, "Aki"))
    with room.room.lock:
        room.room.change(room.room.students[-1], absent=True)
    room.start()
    room.wait()
    room.close()
    assert not host().room.offers
    assert host(resume=room.room.journal.path).replays() == room.replays()


def test_reconnections_leave_nothing_behind(host):
    room = host()

    async def steps():
        aki = await student(room, "Aki")
        room.start()
        for _ in range(30):
            aki.socket.close()
            await aki.closed()
            await (aki := await Client.open(room.port, aki.token)).until("tk-table")
        gc.collect()
        return sum(isinstance(thing, Phone) and thing.room is room.room for thing in gc.get_objects())

    assert run(steps()) <= 2


def test_with_no_address_it_listens_on_this_computer_until_the_teacher_opens_it(host, monkeypatch):
    asked, bind = [], server.bind_sockets
    monkeypatch.setattr(server, "bind_sockets", lambda port, ip, **rest: asked.append(ip) or bind(port, "127.0.0.1"))
    monkeypatch.setattr(addresses, "own_address", lambda: "192.0.2.7")
    room = host(ip=None)
    assert asked == ["127.0.0.1"] and "Only this computer" in room.reach

    async def steps():
        token = room.teacher_url.partition("=")[2]
        await (teacher := await Client.open(room.port, token, teacher=True)).until('data-click="network"')
        await teacher.send(click="network")
        await teacher.closed()
        await (await Client.open(room.port, token, teacher=True)).until(f"192.0.2.7:{room.port}")

    run(steps())
    assert asked == ["127.0.0.1", "0.0.0.0"] and "any network" in room.reach
    assert "Only this computer" in host().reach and not room._server.door()["closed"]


def test_a_computer_with_no_network_says_so(monkeypatch):
    monkeypatch.setattr(addresses, "socket", MagicMock(socket=MagicMock(side_effect=OSError)))
    url, reach = addresses.locate("0.0.0.0", 80)
    assert url == "http://127.0.0.1:80/" and "not found" in reach


@pytest.mark.parametrize(
    "options",
    [
        {"game": "kuhn"},
        {"ip": "wifi"},
        {"port": -1},
        {"public_url": "x"},
        {"timer": "a"},
        {"resume": True},
        {"bots": 3},
    ],
    ids=str,
)
def test_a_wrong_argument_is_refused(host, options):
    with pytest.raises(ValueError):
        host(**options)


def test_a_port_in_use_is_refused(host):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OSError, match="in use"):
        host(port=taken.getsockname()[1])


def test_a_question_and_its_reveal_spoil_no_game_in_play(host):
    room = host(rehearse=4)
    room.start(until=1)
    room.wait()
    live = room.replays()[0]
    for replay in live, live.seen_by(0)[0], tk.Replay.from_moves(KUHN, live.moves, names=live.names):
        with pytest.raises(ValueError, match="still playing"):
            room.ask("p1 holds K", replay, step=1, seat=0)
    room.ask("my opponent holds K")
    assert "%" not in repr(room.reveal())
    room.go_on()
    room.wait()
    assert "%" in repr(room.reveal())
    room.ask("p1 holds K", live, step=1, seat=0)

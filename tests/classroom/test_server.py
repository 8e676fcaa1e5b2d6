"""The class through its sockets, all on 127.0.0.1. Any other address is met only as a mock."""

import asyncio
import errno
import gc
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from types import SimpleNamespace

import ifaddr
import pytest
from classes import KUHN, Client, Higher
from tornado.httpclient import HTTPClientError

from tablekit.ui.classroom import addresses, server
from tablekit.ui.classroom.screens.phone import Phone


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
    assert first == rehearsal()
    assert not list(tmp_path.iterdir())
    assert len(first[4]) == 10
    assert all(replay.states()[-1].result for replay in first[2])


def test_the_server_gives_out_one_small_page_and_nothing_else(host):
    room = host()
    status, page = get(room, "/")
    assert status == 200
    assert len(page) < 300_000
    assert not re.search(rb"(src|href)=.?(http|//)|url\(|@import", page)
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
            assert await pretender.closed() == server.FINAL
            assert not pretender.heard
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
        await mover.until("tk-treemap" if busy else "tk-your-turn")
        await mover.send(move="check", step=int(re.search(r'data-step="(\d+)', mover.html)[1]))
        await watcher.until("tk-your-turn")
        room.close()
        return watcher.heard

    first = run(heard({0: ["k"], 1: ["q"]}, busy=True))
    assert len(first) == 1
    assert first == run(heard({0: ["j"], 1: ["q"]}, busy=False))


def test_hosting_again_keeps_the_class_and_closing_frees_the_port(host):
    room = host()

    async def steps():
        aki = await student(room, "Aki")
        room.start()
        code, tables = room.code, room.room.tables
        assert host(hints=True).room.tables is tables
        assert host(port=room.port).room.settings.hints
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
        room.room.change(room.room.roster[2], absent=True)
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


@pytest.fixture
def network(monkeypatch):
    """A made-up network. Whatever address the server asks for is noted, and it gets 127.0.0.1."""
    made_up = SimpleNamespace(asked=[], adapters={"lo": "127.0.0.1", "tun0": "10.8.0.2", "wlan0": "192.0.2.7"})
    bind = addresses.bind_sockets

    def bind_here(port, ip, **rest):
        made_up.asked.append(ip)
        return bind(port, "127.0.0.1")

    def adapters():
        return [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in made_up.adapters.items()]

    monkeypatch.setattr(addresses, "bind_sockets", bind_here)
    monkeypatch.setattr(addresses, "PORTS_OVERLAP", False)
    monkeypatch.setattr(ifaddr, "get_adapters", adapters)
    return made_up


async def teacher_of(room):
    return await Client.open(room.port, room.teacher_url.partition("=")[2], teacher=True)


async def let_phones_join(room):
    teacher = await teacher_of(room)
    await teacher.until('data-click="network"')
    await teacher.send(click="network")
    await teacher.closed()
    return await teacher_of(room)


def test_with_no_address_it_listens_on_this_computer_until_the_teacher_opens_it_and_picks_one(host, network):
    room = host(ip=None)
    assert network.asked == ["127.0.0.1"]
    assert "Only this computer" in room.reach

    async def steps():
        teacher = await let_phones_join(room)
        await teacher.until(f"192.0.2.7:{room.port}")
        assert re.findall(r'option value="([\d.]{7,})"', teacher.html) == ["192.0.2.7", "10.8.0.2"]
        await teacher.send(click="address", value="10.8.0.2")
        await teacher.until(f"10.8.0.2:{room.port}")

    run(steps())
    assert network.asked == ["127.0.0.1", "0.0.0.0"]
    assert "any network" in room.reach
    assert "//127.0.0.1:" in room.teacher_url
    assert "Only this computer" in host().reach


def test_a_computer_with_no_network_says_so(host, network):
    network.adapters = {"lo": "127.0.0.1", "eth0": "169.254.0.9"}
    assert "No network" in host(ip="0.0.0.0").reach


def test_a_resumed_class_that_phones_cannot_reach_says_so_and_offers_the_button_that_mends_it(host, network):
    room = host(ip="0.0.0.0")
    run(student(room, "Aki"))
    room.start()
    room.close()

    async def steps(again):
        await (await teacher_of(again)).until("can&#39;t reach this class")
        teacher = await let_phones_join(again)
        await teacher.until("tk-teacher")
        assert "tk-error" not in teacher.html
        network.adapters = {"hotspot": "192.0.2.99"}
        host(ip=None, port=again.port)
        await teacher.until('data-click="readmit"')
        await teacher.send(click="readmit")
        await teacher.until("192.0.2.99")
        await (await student(again, "aki")).until("tk-table")

    again = host(ip=None, port=room.port, resume=True)
    run(steps(again))
    assert again.students == ["Aki"]


def test_a_closed_class_says_so(host):
    room = host()

    async def steps():
        aki = await student(room, "Aki")
        room.close()
        assert await aki.closed() == server.CLOSED

    run(steps())


def test_a_timer_that_is_set_during_a_turn_sends_a_countdown(host):
    room = host()

    async def steps():
        aki = await student(room, "Aki")
        room.start()
        await aki.until("Your turn")
        host(timer=30)
        assert 25 < (await aki.read())["seconds"] <= 30

    run(steps())


def test_a_port_that_is_reserved_or_taken_on_the_twin_address_is_passed_over(monkeypatch):
    def bind(ip, port):
        if refusal := {("0.0.0.0", 1): errno.EADDRINUSE, ("127.0.0.1", 2): errno.EACCES}.get((ip, port)):
            raise OSError(refusal, "refused")
        return [port]

    monkeypatch.setattr(addresses, "PORTS_OVERLAP", True)
    monkeypatch.setattr(addresses, "_try_binding", bind)
    monkeypatch.setattr(addresses, "bind_sockets", lambda port, ip, backlog: bind(ip, port))
    assert addresses.listen("127.0.0.1", [1, 2, 3]) == [3]
    assert addresses.listen("0.0.0.0", [1, 2, 3]) == [3]


def test_connections_beyond_what_the_loop_can_wait_on_are_turned_away(host, monkeypatch):
    monkeypatch.setattr(server, "MOST_SOCKETS", 2)
    monkeypatch.setattr(server, "SPARE_SOCKETS", 1)
    address = "127.0.0.1", host().port
    connections = [socket.create_connection(address, timeout=5) for _ in range(4)]
    assert connections[3].recv(1) == b""
    connections[0].sendall(b"GET / HTTP/1.1\r\nHost: here\r\n\r\n")
    assert connections[0].recv(12) == b"HTTP/1.1 200"
    for connection in connections:
        connection.close()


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

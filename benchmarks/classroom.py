"""A class on real sockets: the time from a move to every phone at its table. All is on 127.0.0.1.

The phones run in a second process. Each thinks for 1 to 5 s, and every table has a bot. Each class is
timed with the kernel idle, and again while a cell computes. Give a number of students to time only that class.
"""

import asyncio
import gc
import html
import json
import multiprocessing
import re
import sys
import time
import tracemalloc
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import tablekit as tk

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from classes import Client  # noqa: E402

SECONDS, THINKING, RECONNECTIONS = 25, (1, 5), 300


def progress(phone):
    """A move makes the log longer, unless it is sealed. Then one seat fewer is marked as yet to move."""
    screen = phone.html.partition("<template")[0]
    return screen.count("<li"), -screen.count("tk-to-move")


async def play(client, table, waits, rng):
    """A move has arrived once a phone shows more progress than when it was sent."""

    async def move(moves, step):
        await asyncio.sleep(rng.uniform(*THINKING))
        waits.append((time.perf_counter(), {phone: progress(phone) for phone in table}, {}))
        await client.send(move=rng.choice(moves)["move"], step=step)

    asked, thinking = None, []
    while True:
        if (found := re.search(r'data-step="(\d+)" data-moves="([^"]*)"', client.html)) and found[1] != asked:
            asked = found[1]
            thinking.append(asyncio.create_task(move(json.loads(html.unescape(found[2])), int(asked))))
        if await client.read() is None:
            return
        client.heard.clear()
        for _, before, arrivals in waits:
            if client not in arrivals and progress(client) > before[client]:
                arrivals[client] = time.perf_counter()


async def attend(port, code, students, pipe):
    clients = [await (await Client.open(port)).join(f"Student {n}", code) for n in range(students)]
    pipe.send("joined")
    places = pipe.recv()
    tables = defaultdict(list)
    for client, place in zip(clients, places, strict=True):
        tables[place].append(client)
        await client.until("tk-log")
    waits, rng = {place: [] for place in tables}, Random(0)
    games = [play(client, tables[at], waits[at], rng) for client, at in zip(clients, places, strict=True)]
    tasks = list(map(asyncio.create_task, games))
    await asyncio.sleep(SECONDS)
    end = time.perf_counter()
    # A move that is still on its way counts as arriving now, unless it has only just been sent.
    made = [wait for table in waits.values() for wait in table if wait[0] < end - 2]
    pipe.send([max(arrivals.get(phone, end) for phone in before) - sent for sent, before, arrivals in made])
    for task in tasks:
        task.cancel()


async def reconnect(port, code, pipe):
    client = await (await Client.open(port)).join("Aki", code)
    for _ in range(3):
        pipe.send("done")
        pipe.recv()
        for _ in range(RECONNECTIONS):
            client.socket.close()
            await client.closed()
            await (client := await Client.open(port, client.token)).until("tk-log")
    pipe.send("done")


def run(work, *arguments):
    asyncio.run(asyncio.wait_for(work(*arguments), 120))


def phones(work, room, *arguments):
    near, far = multiprocessing.Pipe()
    context = multiprocessing.get_context("spawn")
    context.Process(target=run, args=(work, room.port, room.code, *arguments, far), daemon=True).start()
    far.close()
    near.recv()
    return near


def latency(room, students, busy):
    pipe = phones(attend, room, students)
    room.start(until=0)
    with room.room.lock:
        places = [room.room.table_of(student).number for student in room.room.roster]
        for table in room.room.tables:
            room.room.change(table.students[0] or table.students[1], absent=True)
    room.go_on()
    pipe.send(places)
    while busy and not pipe.poll():
        sum(n * n for n in range(1_000_000))  # the busy cell
    waits = pipe.recv()
    slow = quantiles(waits, n=20)[-1]
    return f"{len(waits)} moves: median {1000 * median(waits):.0f} ms, 95th percentile {1000 * slow:.0f} ms"


def memory(room):
    pipe, sizes = phones(reconnect, room), []
    room.start()
    tracemalloc.start()
    for _ in range(3):
        pipe.send("go")
        pipe.recv()
        gc.collect()
        sizes.append(f"{tracemalloc.get_traced_memory()[0] / 1000:.0f} KB")
    tracemalloc.stop()
    return f"Memory held after each {RECONNECTIONS} reconnections: {', '.join(sizes)}"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        options = {"ip": "127.0.0.1", "port": 0, "seed": 0, "folder": folder, "resume": False}
        for students in map(int, sys.argv[1:] or (30, 300)):
            for busy in False, True:
                with tk.host(tk.game("embalming", players=4), **options) as room:
                    kernel = "a busy cell" if busy else "an idle kernel"
                    print(f"{students} students and {kernel}, {latency(room, students, busy)}", flush=True)
        if not sys.argv[1:]:
            with tk.host(tk.game("kuhn"), **options) as room:
                print(memory(room))

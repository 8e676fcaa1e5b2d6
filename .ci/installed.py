"""Run outside the checkout: `tablekit lab FOLDER` must serve the tour behind a token, and the tour must run.

The environment is not activated, as under `make lab`, yet a terminal must find the command.
Then a student plays in a class.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
from nbclient import NotebookClient
from tornado.websocket import websocket_connect

import tablekit

TOUR = "00-tour.ipynb"
fetch = build_opener(ProxyHandler({})).open


def address(lab, runtime):
    """The server's URL and token, once it has written them down."""
    for _ in range(600):
        assert lab.poll() is None, "tablekit lab stopped"
        time.sleep(0.2)
        for path in runtime.glob("jpserver-*.json"):
            if text := path.read_text(encoding="utf-8"):
                server = json.loads(text)
                return server["url"], server["token"]
    raise TimeoutError("JupyterLab didn't start")


def status(url):
    try:
        return fetch(url, timeout=60).status
    except HTTPError as error:
        return error.code


async def in_terminal(url, token):
    name = json.load(fetch(f"{url}api/terminals?token={token}", data=b"{}", timeout=60))["name"]
    terminal = await websocket_connect(f"ws{url.removeprefix('http')}terminals/websocket/{name}?token={token}")
    await terminal.write_message(json.dumps(["stdin", "command -v tablekit; tablekit --version; exit\r"]))
    shown = ""
    while (message := json.loads(await asyncio.wait_for(terminal.read_message(), 60)))[0] != "disconnect":
        shown += str(message[1])
    return shown


async def in_class(link, teachers):
    """One student joins, the teacher starts, and the student's turn comes."""
    base, code = link.split("?code=")
    assert b"function mount" in fetch(base, timeout=60).read()
    phone, teacher = [await websocket_connect(f"ws{base.removeprefix('http')}socket") for _ in range(2)]
    for socket, event, awaited in (
        (phone, {"hello": None}, "Room code"),
        (phone, {"click": "join", "fields": {"name": "Aki", "code": code}}, "Aki"),
        (teacher, {"hello": teachers.partition("=")[2], "teacher": True}, "<svg"),
        (teacher, {"click": "start 0 anew"}, "Waiting for Aki"),
        (phone, {}, "tk-your-turn"),
    ):
        await socket.write_message(json.dumps(event))
        while awaited not in await asyncio.wait_for(socket.read_message(), 60):
            pass


def host(command, home):
    words = [command, "host", "embalming", "--ip", "127.0.0.1", "--port", "0", "--folder", home / "classes"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as hosting:
        try:
            links = (link for line in hosting.stdout for link in re.findall(r"http://127\S+", line))
            asyncio.run(in_class(next(links), next(links)))
        finally:
            hosting.terminate()
            hosting.communicate(timeout=60)
    (saved,) = home.glob("classes/*/*.replay")
    print(f"a class ran: {tablekit.read(saved)!r}")


def check_files(folder):
    """The templates, styles, scripts and trained bots came with the package, and the lessons with `tablekit lab`."""
    repo = Path(__file__).parents[1]
    copies = {"tablekit": Path(tablekit.__file__).parent, "notebooks/students": folder}
    for source, copy in copies.items():
        names = subprocess.check_output(["git", "ls-files"], cwd=repo / source, text=True).splitlines()
        missing = [name for name in names if not (copy / name).is_file()]
        assert names
        assert not missing, f"{missing} of {source} were not installed"


def main(folder, home):
    assert Path(tablekit.__file__).is_relative_to(sys.prefix), "this is not an installed copy"
    for name in "DATA", "CONFIG", "RUNTIME":
        os.environ[f"JUPYTER_{name}_DIR"] = str(home / name)
    os.environ.update(LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    command = [Path(sys.executable).with_name("tablekit"), "lab", folder, "--no-browser", "--ip", "127.0.0.1"]
    with subprocess.Popen([*command, "--log-level=ERROR"]) as lab:
        try:
            url, token = address(lab, home / "RUNTIME")
            assert status(f"{url}api/contents/{TOUR}") == 403
            assert status(f"{url}api/contents/{TOUR}?token={token}") == 200
            shown = asyncio.run(in_terminal(url, token))
            assert str(command[0]) in shown, shown
            assert f"tablekit {tablekit.__version__}" in shown, shown
        finally:
            lab.terminate()
    assert list((folder / "replays").glob("*.replay"))
    check_files(folder)
    tour = NotebookClient(nbformat.read(folder / TOUR, 4), resources={"metadata": {"path": folder}}).execute()
    print(f"{folder}: the tour ran, {sum(cell.cell_type == 'code' for cell in tour.cells)} code cells")
    host(command[0], home)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))

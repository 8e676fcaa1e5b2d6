"""A class in real browsers, against `tablekit host` and against the first-class notebook. All is on 127.0.0.1.

Each test of a phone runs in Chromium, and among the slow tests in Firefox too.
"""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import nbformat
import pytest
from browser.conftest import KERNEL, unavailable
from browser.measuring import PANE, faults
from browser.phones import ChromiumPhone, FirefoxPhone, eventually, firefox_session
from classes import Higher

import tablekit as tk

ROOT = Path(__file__).parents[2]
PLAYING = [".tk-bar", ".tk-table", ".tk-ask"]
MADE_UP_NETWORK = """
import ifaddr
from tablekit.ui.classroom import addresses

bind = addresses.bind_sockets
addresses.bind_sockets = lambda port, ip, **rest: bind(port, "127.0.0.1")
addresses.PORTS_OVERLAP = False
ifaddr.get_adapters = lambda: [ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP("192.0.2.7", 24, "wlan0")])]
"""
"""The kernel believes that it is on a network, and listens on this computer alone."""


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        unavailable("the phone's tests need Firefox on the PATH")
    with firefox_session(program, tmp_path_factory.mktemp("firefox")) as session:
        yield session


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def phone(request):
    """Makes phones, each with a storage of its own."""
    kind = {"chromium": ChromiumPhone, "firefox": FirefoxPhone}[request.param]
    with ExitStack() as stack:
        yield partial(opened, stack, kind, request.getfixturevalue(request.param))


def opened(stack, kind, browser):
    made = kind(browser)
    stack.callback(made.close)
    return made


@pytest.fixture
def teacher(chromium):
    """A page for the panel. It may raise no error, and ask no other host for anything."""
    wrong = []
    page = chromium.new_context(viewport=PANE).new_page()
    page.set_default_timeout(90_000)
    page.on("pageerror", wrong.append)
    page.on("request", lambda request: "://127.0.0.1:" in request.url or wrong.append(request.url))
    yield page
    page.context.close()
    assert wrong == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.press("Enter")


def hosted(stack, folder, port):
    game = f"{ROOT / 'tests' / 'classes.py'}:Higher"
    command = [sys.executable, "-m", "tablekit", "host", game, "--ip", "127.0.0.1", "--port", port, "--folder", folder]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8"))
    stack.callback(process.kill)
    links = (link for line in process.stdout for link in re.findall(r"http://127\S+", line))
    return process, next(links), next(links)


def test_a_class_outlives_a_reload_a_dropped_line_and_a_killed_host(phone, teacher, expect, tmp_path):
    with ExitStack() as stack:
        process, link, teachers = hosted(stack, tmp_path, "0")
        teacher.goto(teachers)
        phones = [phone().join(link, name) for name in ("Aki", "Ben")]
        assert "token" not in teacher.url
        press(teacher, "Start")
        first = eventually(lambda: next((one for one in phones if one.has(".tk-your-turn")), None), "a turn")
        (second,) = set(phones) - {first}
        first.goto(link)
        second.evaluate("sockets.at(-1).close()")
        second.wait("sockets.length > 1 && !line.textContent")
        first.tap("button", "Smile")
        second.shows(".tk-your-turn")

        process.kill()
        first.shows("#line", "Reconnecting")
        process, _, teachers = hosted(stack, tmp_path, re.search(r":(\d+)", link)[1])
        teacher.goto(teachers)
        press(teacher, "Resume that class")
        press(teacher, "OK")
        press(teacher, "Ask")
        teacher.locator("[name=fact]").fill("the next player holds 4")
        press(teacher, "Check it")
        press(teacher, "Ask everyone")
        for one, percent in zip(phones, ("20", "40"), strict=True):
            one.wait("!line.textContent")
            one.fill("[name=percent]", percent)
            one.tap("button", "Answer")
        expect(teacher.locator(".tk-page")).to_contain_text("2 of 2")
        assert first.faults([".tk-question", ".tk-table"]) == []
        press(teacher, "Reveal on each phone")
        press(teacher, "Close the question and play on")
        second.tap("button", "Higher")
        press(teacher, "Reveal")
        expect(teacher.locator(".tk-headline")).to_contain_text("30%")
        assert "Aki" not in teacher.content()
        assert faults(teacher, "#screen", [".tk-headline", ".tk-answers", ".tk-panel-tabs"]) == []

        press(teacher, "Tables")
        teacher.get_by_text("Change game…").click()
        teacher.get_by_label("Next game").select_option("kuhn")
        press(teacher, "Change to this game")
        first.shows("h1", "Kuhn poker")
        home = first.download("[data-click=download]", tmp_path)
        process.terminate()
        assert process.wait(90) == 0
    second.shows("#line", "closed")
    sockets = second.evaluate("sockets.length")
    second.evaluate("dispatchEvent(new Event('online'))")
    second.wait(f"sockets.length > {sockets} && sockets.at(-1).readyState === WebSocket.CLOSED")
    assert "closed" in second.text("#line")
    assert [len(tk.read(file, game=Higher()).moves) for file in tmp_path.glob("*/*.replay")] == [3]

    first.goto(home.as_uri())
    first.shows(".tk-home", "You said")
    first.evaluate("document.querySelector('[data-by]').scrollIntoView()")
    before = first.text(".tk-home-told")
    first.tap("button", "Back")
    first.wait(f"document.querySelector('.tk-home-told').innerText !== {before!r}")
    assert first.evaluate("errors") == []


@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 6), ("jinrou", 7), ("baba", 7), ("avalon", 10), ("kuhn", 2)]
)
def test_each_game_is_whole_on_a_phone_and_in_the_panel_and_takes_a_move(phone, teacher, tmp_path, name, players):
    game = tk.game(name, players=players)
    with tk.host(game, ip="127.0.0.1", port=0, seed=1, folder=tmp_path, bots="random") as room:
        teacher.goto(room.teacher_url)
        student = phone().join(room.url, "Bartholomew Featherstone")
        teacher.wait_for_selector(".tk-chip")
        assert faults(teacher, "#screen", [".tk-qr", ".tk-code", ".tk-large", ".tk-chip"]) == []
        press(teacher, "Start")
        student.shows(".tk-your-turn")
        teacher.locator(".tk-class-table").press("Enter")
        teacher.wait_for_selector(".tk-table")
        student.shows(".tk-offered")
        assert student.faults(PLAYING) == []
        assert faults(teacher, "#screen", [".tk-table"]) == []
        (table,) = room.room.tables
        seat = table.names.index(room.students[0])
        before = table.step(seat)

        def moved():
            student.evaluate("document.querySelector('.tk-guide .tk-main, .tk-offered:not([hidden])')?.click()")
            return table.step(seat) > before

        eventually(moved, "a move")


class FirstClass:
    """The notebook as a teacher goes through it, one cell at a time."""

    def __init__(self, lab, simulated):
        notebook = nbformat.read(ROOT / "notebooks" / "first-class.ipynb", 4)
        self.cells = [at for at, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
        self.prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        first = notebook.cells[self.cells[0]]
        first.source = first.source.replace("SIMULATED = 12", f"SIMULATED = {simulated}")
        nbformat.write(notebook, lab.folder / f"first-class-{simulated}.ipynb")
        self.lab = lab
        self.page = lab.open(f"first-class-{simulated}.ipynb")
        self.page.evaluate(f"async (code) => {{ await {KERNEL}.requestExecute({{ code }}).done }}", MADE_UP_NETWORK)

    def run_next_cell(self):
        at = self.cells.pop(0)
        self.lab.run_cell(at)
        self.output = self.page.locator(".jp-Cell").nth(at).locator(".jp-OutputArea")
        assert "Traceback" not in self.output.inner_text()

    def press(self, label):
        """Press a button that the notebook's text names."""
        assert f"**{label}**" in self.prose
        self.output.locator("button, summary").get_by_text(label, exact=True).last.press("Enter")


@pytest.mark.parametrize("simulated", [0, pytest.param(12, marks=pytest.mark.slow)])
def test_the_first_class_notebook_works_word_for_word(lab, chromium, expect, simulated):
    notebook = FirstClass(lab, simulated)
    notebook.run_next_cell()
    assert not re.search(r"The class said|It was (true|false)", lab.page.locator(".jp-Notebook").inner_text())
    with ExitStack() as stack:
        phones = []
        if not simulated:
            notebook.press("Let phones on this network join")
            expect(notebook.output.locator(".tk-invite a")).to_contain_text("192.0.2.7")
            link = notebook.output.locator(".tk-invite a").get_attribute("href").replace("192.0.2.7", "127.0.0.1")
            phones = [opened(stack, ChromiumPhone, chromium).join(link, name) for name in ("Aki", "Ben")]
        expect(notebook.output.locator(".tk-chip")).to_have_count(simulated or 2)
        assert faults(lab.page, ".tk-teacher", [".tk-large", ".tk-qr", ".tk-settings"]) == []

        def answer():
            for one in phones:
                one.tap("button", "Answer")
            expect(notebook.output).to_contain_text(f"{simulated or 2} of {simulated or 2} have answered")

        def play():
            for at in range(len(phones)):
                mover = eventually(lambda: next((one for one in phones if one.has(".tk-your-turn")), None), "a turn")
                mover.tap("button", ("Bet", "Call")[at])
                mover.wait("!document.querySelector('.tk-your-turn')")

        notebook.run_next_cell()
        answer()
        notebook.press("Reveal on each phone")
        notebook.press("Close the question and play on")
        play()
        notebook.press("Reveal")
        expect(notebook.output.locator(".tk-answer")).to_have_count(simulated or 2)
        notebook.press("Start round 2")
        notebook.run_next_cell()
        play()
        notebook.press("How we played")
        expect(notebook.output).to_contain_text("an equilibrium")
        notebook.run_next_cell()
        answer()
        notebook.press("Reveal")
        expect(notebook.output.locator(".tk-headline")).to_contain_text("75%")
        notebook.press("Close the question and play on")
        notebook.run_next_cell()
        notebook.press("Change game…")
        notebook.output.get_by_label("Next game").select_option(label="Embalming Girl")
        notebook.press("Change to this game")
        notebook.press("Start")
        for one in phones:
            one.shows(".tk-table")
        notebook.press("Results")
        notebook.press("Save results")
        folder = Path(notebook.output.locator(".tk-notice").inner_text().rpartition(" in ")[2].strip())
        assert folder.parent == (lab.folder / "classes").resolve()
        assert {"kuhn", "embalming"} <= set((folder / "results.csv").read_text("utf-8").replace(",", " ").split())
        notebook.run_next_cell()
        notebook.run_next_cell()
        assert not notebook.cells
        for one in phones:
            one.shows("#line", "closed")


@pytest.mark.slow
def test_a_notebooks_class_plays_while_a_cell_computes_and_stays_when_its_cell_runs_again(lab, chromium, expect):
    source = (ROOT / "tests" / "classes.py").read_text(encoding="utf-8").partition("class Client")[0]
    cell = f"{source}room = tk.host(Higher(), ip='127.0.0.1', port=0, bots=lambda view: view.moves()[0])\nroom"
    page = lab.run(cell, "")
    with ExitStack() as stack:
        aki = opened(stack, ChromiumPhone, chromium).join(page.locator(".tk-invite a").get_attribute("href"), "Aki")
        press(page, "Start")
        aki.shows(".tk-your-turn")
        lab.rerun(cell)
        expect(page.locator(".tk-class-table")).to_contain_text("Aki")
        page.evaluate(f"() => {{ {KERNEL}.requestExecute({{ code: 'while room.room.tables[0].going: pass' }}) }}")
        aki.tap(".tk-keys .tk-key")
        aki.wait("!document.querySelector('.tk-your-turn')")
        expect(page.locator(".tk-class-table.tk-over")).to_have_count(1)

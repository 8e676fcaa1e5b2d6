"""A class in real browsers, against `tablekit host` and against a notebook."""

import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from browser.conftest import KERNEL
from browser.measuring import PANE, PHONE, faults
from classes import Higher

import tablekit as tk

PLAYING = [".tk-bar", ".tk-table", ".tk-ask", ".tk-tools"]
SPY = "window.sockets = []; window.WebSocket = class extends WebSocket { constructor(u) { sockets.push(super(u)) } }"


@pytest.fixture
def browse(chromium):
    """Opens a page in a browser of its own. No page may raise an error, or ask another host for anything."""
    contexts, wrong = [], []

    def opened(url, size=PHONE):
        contexts.append(chromium.new_context(viewport=size))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.add_init_script(SPY)
        page.on("pageerror", wrong.append)
        page.on("request", lambda request: "://127.0.0.1:" in request.url or wrong.append(request.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert wrong == []


def join(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join", exact=True).dblclick()
    page.wait_for_selector(".tk-bar")
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def hosted(stack, folder, port):
    game = f"{Path(__file__).parents[1] / 'classes.py'}:Higher"
    command = [sys.executable, "-m", "tablekit", "host", game, "--ip", "127.0.0.1", "--port", port, "--folder", folder]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8"))
    stack.callback(process.kill)
    links = (link for line in process.stdout for link in re.findall(r"http://127\S+", line))
    return process, next(links), next(links)


def test_a_class_plays_to_the_end_through_a_reload_a_dropped_line_and_a_killed_host(browse, expect, tmp_path):
    with ExitStack() as stack:
        process, link, teachers = hosted(stack, tmp_path, "0")
        teacher, phones = browse(teachers, PANE), [join(browse(link), name) for name in ("Aki", "Ben", "Cho", "Dan")]
        assert "token" not in teacher.url
        press(teacher, "Start")
        for phone in phones:
            phone.wait_for_selector(".tk-log li")
        first = [phone for phone in phones if phone.locator(".tk-your-turn").count()]
        second = [phone for phone in phones if phone not in first]
        first[0].reload()
        first[1].evaluate("sockets.at(-1).close()")
        first[1].wait_for_function("() => sockets.length > 1 && !line.textContent")
        for phone in first:
            press(phone, "Smile")
        for phone in second:
            phone.wait_for_selector(".tk-your-turn")
        hands = [phone.locator(".tk-near").inner_text() for phone in phones]

        process.kill()
        expect(phones[0].locator("#line")).not_to_be_empty()
        process, _, teachers = hosted(stack, tmp_path, re.search(r":(\d+)", link)[1])
        teacher.goto(teachers)
        press(teacher, "Resume that class")
        for phone, hand in zip(phones, hands, strict=True):
            expect(phone.locator("#line")).to_be_empty()
            expect(phone.locator(".tk-near")).to_have_text(hand, use_inner_text=True)

        press(teacher, "Ask")
        teacher.locator("[name=fact]").fill("the next player holds 4")
        press(teacher, "Ask everyone")
        for at, phone in enumerate(phones):
            phone.get_by_role("slider").fill(str(20 * at))
            press(phone, "Answer")
        expect(teacher.locator(".tk-page")).to_contain_text("4 of 4")
        assert faults(phones[0], "#screen", [".tk-question", ".tk-table"], phone=True) == []
        press(teacher, "Reveal")
        expect(teacher.locator(".tk-revealed")).to_contain_text("waits")
        assert "Aki" not in teacher.content() and faults(teacher, "#screen", [".tk-plot", ".tk-settings"]) == []
        press(teacher, "Go on playing")

        for phone in second:
            press(phone, "Higher")
        with phones[0].expect_download() as download:
            press(phones[0], "Download my game")
        mine = tk.read(download.value.path(), game=Higher())
        assert mine.names[mine.chair] == "Aki" and len(mine.moves) == 3
        expect(teacher.locator(".tk-tile.tk-over")).to_have_count(2)
        process.terminate()
        assert process.wait(90) == 0
    assert [len(tk.read(file, game=Higher()).moves) for file in tmp_path.glob("*/*.replay")] == [3, 3]


@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 6), ("jinrou", 7), ("baba", 7), ("avalon", 10), ("kuhn", 2)]
)
def test_each_game_fits_the_phone_and_the_panel_and_takes_a_move(browse, tmp_path, name, players):
    with tk.host(
        tk.game(name, players=players), ip="127.0.0.1", port=0, seed=1, folder=tmp_path, bots="random"
    ) as room:
        teacher, phone = browse(room.teacher_url, PANE), join(browse(room.url), "Bartholomew Featherstone")
        assert faults(teacher, "#screen", [".tk-qr", ".tk-code", ".tk-large", ".tk-chip"]) == []
        press(teacher, "Start")
        phone.wait_for_selector(".tk-your-turn")
        teacher.locator(".tk-tile").press("Enter")
        teacher.wait_for_selector(".tk-table")
        assert faults(phone, "#screen", PLAYING, phone=True) == faults(teacher, "#screen", [".tk-table"]) == []
        (table,) = room.room.tables
        seat = table.names.index(room.students[0])
        before = table.step(seat)
        for _ in range(20):
            if table.step(seat) == before:
                phone.evaluate("document.querySelector('.tk-guide .tk-main, .tk-offered:not([hidden])')?.click()")
                phone.wait_for_timeout(100)
        assert table.step(seat) > before
        for page in teacher, phone:
            page.close()


def test_a_notebooks_class_plays_while_a_cell_computes_and_stays_when_its_cell_runs_again(lab, browse, expect):
    source = (Path(__file__).parents[1] / "classes.py").read_text(encoding="utf-8").partition("class Client")[0]
    cell = f"{source}room = tk.host(Higher(), ip='127.0.0.1', port=0, bots=lambda view: view.moves()[0])\nroom"
    page = lab.run(cell, "")
    phone = join(browse(page.locator(".tk-invite a").get_attribute("href")), "Aki")
    expect(page.locator(".tk-chip")).to_have_text("Aki")
    assert faults(page, ".tk-desk", [".tk-large", ".tk-qr", ".tk-settings"]) == []
    press(page, "Start")
    phone.wait_for_selector(".tk-your-turn")
    lab.rerun(cell)
    expect(page.locator(".tk-tile")).to_contain_text("Aki")
    page.evaluate(f"() => {{ {KERNEL}.requestExecute({{ code: 'while room.room.tables[0].going: pass' }}) }}")
    phone.locator(".tk-keys .tk-key").first.click()
    expect(page.locator(".tk-tile.tk-over")).to_have_count(1)
    phone.close()

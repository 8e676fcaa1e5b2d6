"""Lesson 8 over two weeks, in the JupyterLab that `make lab` starts, with no environment activated."""

import os
import re
import shutil
import sysconfig
import time

import nbformat
import pytest
from browser.conftest import KERNEL, PATIENCE, Lab, serving

LESSON = "08-your-own-replay.ipynb"
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


@pytest.fixture(scope="module")
def course(chromium, tmp_path_factory):
    program = [shutil.which("tablekit", path=sysconfig.get_path("scripts")), "lab", "."]
    with serving(program, tmp_path_factory, PATH=os.defpath, SHELL="sh") as server:
        *_, folder = server
        shutil.copy(folder / "replays" / "embalming-homecoming.replay", folder / "my-game-1.replay")
        yield server


@pytest.fixture
def lab(chromium, course):
    lab = Lab(chromium.new_context(viewport={"width": 1280, "height": 720}).new_page(), *course)
    yield lab
    lab.close()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_lessons_commands_work_in_a_cell_and_in_the_terminal(lab, expect):
    prose = "\n".join(cell.source for cell in nbformat.read(lab.folder / LESSON, 4).cells)
    check, export = re.findall("^tablekit .*", prose, re.MULTILINE)
    page = lab.run(f"!{check}")
    expect(page.locator(".jp-OutputArea-output")).to_contain_text("proved")

    lab.command("terminal:create-new")
    page.wait_for_function("jupyterapp.shell.currentWidget.content.session?.connectionStatus === 'connected'")
    page.locator(".jp-Terminal .xterm").click()
    page.keyboard.type(f"{check} && {export}\n")
    wait_until((lab.folder / "my-game.html").exists)

    lab.command("docmanager:open", path="my-game.html")
    page.get_by_text("Trust HTML").click()
    expect(page.frame_locator(".jp-HTMLViewer iframe").locator(".tk-table")).to_be_visible()


def test_a_slip_is_mended_and_next_week_the_lesson_and_the_game_open(lab, expect):
    page = lab.open(LESSON)
    lab.command("notebook:run-all-cells")
    expect(page.locator(".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    mending = page.locator(".tk-viewer").first
    mending.get_by_text("Mend them").click()
    lines = mending.locator("textarea:visible").first
    expect(lines).to_be_focused()
    lines.fill(f"Cho embalms the Alien\n{lines.input_value()}")
    mending.get_by_text("Read again").click()
    expect(mending.locator(".tk-moves li").last).to_contain_text("19")

    widgets = page.locator(".tk-panel").count()
    lab.command("docmanager:save")
    page.evaluate(f"async () => {{ await {KERNEL}.shutdown() }}")
    lab.open(LESSON)
    expect(page.locator(".tk-still:visible")).to_have_count(widgets)
    expect(
        page.get_by_text(re.compile("model not found|Error displaying|Loading widget")).locator("visible=true")
    ).to_have_count(0)

    page.evaluate(f"{NOTEBOOK}.activeCellIndex = {NOTEBOOK}.widgets.findLastIndex(cell => cell.model.type === 'code')")
    lab.command("notebook:run-cell")
    expect(page.locator(".tk-viewer .tk-table")).to_be_visible()

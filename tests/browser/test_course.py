"""Lesson 8 over two weeks, in the JupyterLab that `make lab` starts, with no environment activated."""

import os
import re
import shutil
import sysconfig
import time
from random import Random

import nbformat
import pytest
from browser.conftest import KERNEL, PATIENCE, Lab, serving

import tablekit as tk

LESSON = "08-your-own-replay.ipynb"
MY_GAME = "my-game-1.replay"
NOTE = "I was not sure of this one"
ERRORS = ".jp-OutputArea-output[data-mime-type='application/vnd.jupyter.stderr']"
CHOICES = ".tk-screen :is(.tk-offered, .tk-grave):visible"


@pytest.fixture(scope="module")
def course(chromium, tmp_path_factory):
    program = [shutil.which("tablekit", path=sysconfig.get_path("scripts")), "lab", "."]
    with serving(program, tmp_path_factory, PATH=os.defpath, SHELL="sh") as server:
        yield server


@pytest.fixture
def lab(chromium, course):
    lab = Lab(chromium.new_context(viewport={"width": 1280, "height": 720}).new_page(), *course)
    yield lab
    lab.close()
    (lab.folder / MY_GAME).unlink(missing_ok=True)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_lessons_commands_work_in_a_cell_and_in_the_terminal(lab, expect):
    shutil.copy(lab.folder / "replays" / "embalming-homecoming.replay", lab.folder / MY_GAME)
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


def cell_with(page, code):
    return page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=code))


def select(cell):
    cell.locator(".jp-InputPrompt").click()


def play_to_the_end(table):
    rng = Random(0)

    def has_ended():
        table.evaluate("cell => cell.querySelector('.tk-skip')?.click()")
        if choices := table.locator(CHOICES).element_handles():
            rng.choice(choices).dispatch_event("click")
        return table.locator(".tk-mood-over").count()

    wait_until(has_ended)


def test_a_slip_is_mended_and_next_week_the_lesson_and_the_notes_open(lab, expect):
    page = lab.open(LESSON)
    table, slip, own = (cell_with(page, code) for code in ("tk.play(", "tk.watch(slip", "tk.watch(my_file"))
    lab.command("notebook:run-all-cells")
    expect(own.locator(".jp-OutputArea")).to_contain_text("Finish the game")
    expect(page.locator(ERRORS)).to_have_count(0)

    slip.get_by_role("button", name="Mend them").click()
    lines = slip.get_by_label("The lines that don't fit")
    expect(lines).to_be_focused()
    lines.fill(f"Cho embalms the Alien\n{lines.input_value()}")
    slip.get_by_role("button", name="Read again").click()
    expect(slip.locator(".tk-step-count")).to_contain_text("of 19")

    play_to_the_end(table)
    select(own)
    lab.command("notebook:run-cell")
    own.get_by_role("button", name="Edit", exact=True).click()
    own.get_by_placeholder("Comment, in Markdown").fill(NOTE)
    own.get_by_role("button", name="Save", exact=True).click()
    expect(own.locator(".tk-notice", has_text="Saved")).to_be_visible()
    assert NOTE in tk.read(lab.folder / MY_GAME).main_line[0].comments.values()

    select(own)
    lab.command("notebook:run-cell")
    expect(own.locator(".tk-viewer:not(.tk-editing) .tk-comment")).to_contain_text(NOTE)
    assert [path.name for path in lab.folder.glob("*.replay")] == [MY_GAME]

    widgets = page.locator(".tk-panel").count()
    lab.command("docmanager:save")
    page.evaluate(f"async () => {{ await {KERNEL}.shutdown() }}")
    lab.open(LESSON)
    expect(page.locator(".tk-still:visible")).to_have_count(widgets)
    expect(
        page.get_by_text(re.compile("model not found|Error displaying|Loading widget")).locator("visible=true")
    ).to_have_count(0)

    # The last cell needs none of those above it.
    select(own)
    lab.command("notebook:run-cell")
    expect(own.locator(".tk-viewer .tk-table")).to_be_visible()
    expect(own.locator(".tk-viewer .tk-comment")).to_contain_text(NOTE)

    # Any other comes alive by the advice under its still picture.
    advice = slip.locator(".tk-rerun")
    menu, item = re.search(r"(\w+) > ([\w ]+)", advice.inner_text()).groups()
    advice.click()
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.get_by_role("menuitem", name=item).click()
    lab.command("notebook:run-cell")
    expect(slip.locator(".tk-viewer .tk-table")).to_be_visible()
    expect(page.locator(ERRORS)).to_have_count(0)

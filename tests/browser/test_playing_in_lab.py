import time
from random import Random

import pytest
from browser.measuring import faults

import tablekit as tk

expect = pytest.importorskip("playwright.sync_api").expect
TOGETHER = [".tk-table", ".tk-near", ".tk-ask", ".tk-tools"]
CHOICES = ".tk-screen :is(.tk-offered, .tk-grave):visible"
MOST_CLICKS = 300


def step(page):
    return page.locator(".tk-screen").get_attribute("data-step")


def settle(page, earlier):
    expect(page.locator(f".tk-screen:not([data-step='{earlier}']) .tk-play:not(.tk-mood-wait)")).to_be_visible()
    page.evaluate("document.querySelector('.tk-skip')?.click()")


def click(page, target):
    earlier = step(page)
    target.dispatch_event("click")
    settle(page, earlier)


@pytest.mark.slow
def test_a_whole_game_by_clicking(lab):
    page = lab.run(
        "import tablekit as tk\ntk.play(tk.game('jinrou', players=7), 'random', seed=2, autosave='j.replay')"
    )
    rng = Random(0)
    settle(page, None)
    for _ in range(MOST_CLICKS):
        assert faults(page, ".tk-screen", TOGETHER) == []
        if page.locator(".tk-mood-over").count():
            break
        earlier = step(page)
        rng.choice(page.locator(CHOICES).all()).dispatch_event("click")
        if not page.locator(".tk-chosen").count():
            settle(page, earlier)

    page.get_by_text("Open as a replay").click()
    expect(page.locator(".tk-panel .tk-panel .tk-table").first).to_be_in_viewport()
    expect(page.locator(".tk-error")).to_have_count(0)
    replay = tk.read(lab.folder / "j.replay")
    assert replay.states()[-1].result
    for winner in replay.states()[-1].winners:
        expect(page.locator(".tk-mood-over .tk-prompt")).to_contain_text(replay.names[winner])


def double_click(page, target):
    """Slowly enough for the table to be drawn anew under the pointer."""
    earlier = step(page)
    target.hover()
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page, earlier)
    page.locator("[data-click=rules]").first.press("Enter")
    expect(page.locator(".tk-rules")).to_be_visible()
    assert int(step(page)) == int(earlier) + 1


@pytest.mark.slow
def test_a_double_click_does_one_thing(lab):
    page = lab.run("import tablekit as tk\ntk.play(tk.game('embalming'), people=[0, 1], seed=3, autosave=False)")
    click(page, page.get_by_text("show my cards"))
    page.locator(".tk-own .tk-offered").first.click()
    double_click(page, page.locator("[data-spot='verb:embalm']"))
    expect(page.locator(".tk-mood-cover")).to_be_visible()

    lab.rerun("tk.play(tk.game('baba', items_each=0, rush_below=0), seed=3, autosave=False)")
    double_click(page, page.locator("[data-spot='verb:draw']"))


def test_the_cover_keeps_secrets_and_the_game_outlives_its_kernel(lab):
    cell = (
        "import tablekit as tk\ntk.play(tk.game('kuhn').deal({0: ['k'], 1: ['q']}), people=[0, 1], autosave='k.replay')"
    )
    page = lab.run(cell)
    expect(page.locator(".tk-prompt")).to_contain_text("Pass the device to Player A")
    assert not [message for message in lab.received if "hand:p0/k" in message]
    click(page, page.get_by_text("show my cards"))
    expect(page.locator("[data-spot='hand:p0/k']")).to_be_visible()
    click(page, page.locator("[data-spot='verb:bet']"))
    expect(page.locator(".tk-prompt")).to_contain_text("Pass the device to Player B")
    assert "hand:p0/k" not in page.content()
    assert ">King<" not in page.content()
    assert not [message for message in lab.received if "hand:p1/q" in message]

    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    expect(page.get_by_text("The kernel is gone")).to_be_visible()
    lab.command("notebook:run-all-cells")
    click(page, page.locator(".tk-panel:not(.jupyter-widgets-disconnected)").get_by_text("Go on with that game"))
    click(page, page.get_by_text("show my cards"))
    click(page, page.locator("[data-spot='verb:call']"))
    expect(page.locator(".tk-prompt")).to_contain_text("Player A wins.")
    assert tk.read(lab.folder / "k.replay").moves == ["deal k / q", "bet", "call"]


def test_ctrl_s_saves_and_the_notebook_reopens_with_a_still_picture(lab):
    page = lab.run("import tablekit as tk\ntk.play(tk.game('embalming'), seed=1, autosave=False)")
    page.locator(".tk-own .tk-offered").first.click()
    expect(page.locator(".tk-still")).to_be_hidden()
    page.keyboard.type("dd")
    assert page.locator(".tk-screen").count(), "the keys reached JupyterLab, which deleted the cell"
    page.keyboard.press("Control+s")
    file, deadline = lab.folder / lab.name, time.monotonic() + 60
    while not (file.exists() and "tk-still" in file.read_text(encoding="utf-8")):
        assert time.monotonic() < deadline, "Ctrl+S did not save the notebook"
        page.wait_for_timeout(200)

    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown() }")
    expect(page.get_by_text("The kernel is gone")).to_be_visible()
    lab.open(lab.name)
    expect(page.locator(".tk-still .tk-table")).to_be_visible()
    expect(page.get_by_text("Run this cell")).to_be_visible()
    lost = page.get_by_text("model not found")
    lost.wait_for(state="attached")
    expect(lost).to_be_hidden()

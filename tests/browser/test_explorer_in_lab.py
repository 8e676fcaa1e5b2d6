import re

import pytest
from browser.measuring import faults

expect = pytest.importorskip("playwright.sync_api").expect

CELLS = [
    "import tablekit as tk\ntk.explore(tk.small_scene('baba'), names=['Aki', 'Ben', 'Chie'])",
    "deal = tk.game('embalming').deal({0: ['talent', 'president'], 1: ['criminal'], 3: ['alien']}, seed=1)\n"
    "tk.explore(deal.after('play talent'), seat=0, names=['Aki', 'Ben', 'Chie', 'Dan'])",
]


def test_the_graph_is_stepped_through_by_mouse_and_keyboard_and_zooms(lab):
    page = lab.run(*CELLS)
    expect(page.locator(".tk-explorer")).to_have_count(2)
    baba, embalming = page.locator(".tk-explorer").all()

    expect(baba.locator("tk-graph-canvas .paper > svg > path")).to_have_attribute("d", re.compile("M.+"))
    baba.get_by_text("Ben wins").click()
    expect(baba.locator(".tk-g-status")).to_contain_text("left with the Baba")
    width = baba.locator(".tk-g").bounding_box()["width"]
    for _ in range(3):
        page.keyboard.press("+")
    assert baba.locator(".tk-g").bounding_box()["width"] > 1.5 * width
    baba.locator("[aria-current]").hover()
    before, grip = baba.locator(".tk-g").bounding_box()["x"], baba.locator("[aria-current]").bounding_box()
    page.mouse.down()
    page.mouse.move(grip["x"] + 200, grip["y"], steps=3)
    page.mouse.up()
    assert baba.locator(".tk-g").bounding_box()["x"] > before + 50

    chosen = embalming.locator("[aria-current]")
    expect(embalming.locator(".tk-g-here li .tk-g-bar")).to_have_count(2)
    embalming.locator(".tk-g-here li .tk-g-box").first.click()
    expect(chosen).to_contain_text("Chie to move")
    expect(embalming.locator(".tk-g-here li .tk-g-bar")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(chosen).to_contain_text("Dan to move")
    expect(embalming.locator(".tk-g-here li .tk-g-bar").first).to_be_visible()
    expect(chosen).to_be_in_viewport()
    assert faults(page, ".tk-explorer:has(.tk-g-near)", [".tk-g-top", "[aria-current]", ".tk-key"]) == []
    assert embalming.bounding_box()["height"] <= 599
    expect(page.locator(".tk-error")).to_have_count(0)

import pytest
from browser.measuring import faults

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_click_on_a_node_shows_its_table_and_lights_its_set(lab):
    page = lab.run(
        "import tablekit as tk\ntk.explore(tk.game('kuhn'))",
        "tk.explore(tk.game('embalming').deal({0: ['president']}).after('suspect p2 president'))",
    )
    expect(page.locator(".tk-explorer")).to_have_count(2)
    kuhn, embalming = page.locator(".tk-explorer").all()

    kuhn.get_by_label("deal k / j", exact=True).locator(".tk-dot").click()
    expect(kuhn.locator(".tk-set")).to_contain_text("p0 can't tell the 2 lit nodes apart")
    assert kuhn.locator(".tk-node.tk-lit > title").all_text_contents() == ["deal k / j", "deal k / q"]
    expect(kuhn.locator("[data-spot='hand:p1/j']")).to_be_visible()
    kuhn.get_by_text("As p0 sees it").click()
    expect(kuhn.locator("[data-spot='hand:p1/j']")).to_have_count(0)

    embalming.get_by_text("Find the rest of the set").click()
    expect(embalming.locator(".tk-set")).to_contain_text("these are samples")
    expect(embalming.locator(".tk-node.tk-lit")).to_have_count(5)
    nodes = embalming.locator(".tk-node").count()
    embalming.locator(".tk-node.tk-lit .tk-dot").last.click()
    expect(embalming.locator(".tk-node")).not_to_have_count(nodes)
    expect(embalming.locator(".tk-node[aria-current] .tk-dot")).to_be_in_viewport()
    assert faults(page, ".tk-explorer:has(.tk-sampled) .tk-right-pane", [".tk-table", ".tk-set", ".tk-key"]) == []
    assert embalming.bounding_box()["height"] <= 599
    expect(page.locator(".tk-error")).to_have_count(0)

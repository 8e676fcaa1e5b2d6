from random import Random

import pytest

import tablekit as tk

expect = pytest.importorskip("playwright.sync_api").expect
CHOICES = ".tk-board [data-click]:not(.tk-chosen, [data-click='picker:clear'])"
MOST_CLICKS = 300


def click(page, target):
    """Click, and wait until the table is drawn anew."""
    page.locator(".tk-play").evaluate("table => table.dataset.old = 'yes'")
    target.click(position={"x": 6, "y": 8})
    expect(page.locator(".tk-play:not([data-old]) .tk-prompt")).not_to_contain_text("thinking")


def play_out(page):
    rng, over = Random(0), page.get_by_text("Open as a replay")
    for _ in range(MOST_CLICKS):
        if over.count():
            return
        click(page, rng.choice(page.locator(CHOICES).all()))
    pytest.fail("the game did not end")


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_a_whole_game_by_clicking(lab, name):
    page = lab.run(f"import tablekit as tk\ntk.play(tk.game({name!r}), seed=1, autosave='{name}.replay')")
    expect(page.locator(".tk-prompt")).to_have_text("Your move, Player A.")
    play_out(page)

    replay = tk.read(lab.folder / f"{name}.replay")
    end = replay.states()[-1]
    assert end.turn is None
    for winner in end.winners:
        expect(page.locator(".tk-prompt")).to_contain_text(replay.names[winner])
    expect(page.locator(".tk-ask .tk-caption")).to_contain_text(end.result.reason.split()[0])
    page.get_by_text("Open as a replay").click()
    expect(page.locator(".tk-panel .tk-panel .tk-table")).to_be_visible()
    expect(page.locator(".tk-error")).to_have_count(0)


def test_the_cover_keeps_secrets_and_the_game_outlives_its_kernel(lab):
    cell = (
        "import tablekit as tk\ntk.play(tk.game('kuhn').deal({0: ['k'], 1: ['q']}), people=[0, 1], autosave='k.replay')"
    )
    page = lab.run(cell)
    expect(page.locator(".tk-prompt")).to_have_text("Pass the device to Player A.")
    assert not [message for message in lab.received if "King" in message]
    click(page, page.get_by_text("show my cards"))
    expect(page.locator("[data-spot='hand:p0/k']")).to_be_visible()
    click(page, page.get_by_role("button", name="bet"))
    expect(page.locator(".tk-prompt")).to_have_text("Pass the device to Player B.")
    assert "King" not in page.content()
    assert not [message for message in lab.received if "Queen" in message]

    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    lab.command("notebook:run-all-cells")
    page.get_by_text("Go on with that game").click()
    expect(page.locator(".tk-prompt")).to_have_text("Pass the device to Player B.")
    click(page, page.get_by_text("show my cards"))
    click(page, page.get_by_role("button", name="call"))
    expect(page.locator(".tk-prompt")).to_contain_text("Player A wins.")
    assert tk.read(lab.folder / "k.replay").moves == ["deal k / q", "bet", "call"]

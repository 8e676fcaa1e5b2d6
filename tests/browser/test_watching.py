import pytest
from browser.measuring import faults
from playouts import playout
from viewing import DEAL, GAME

import tablekit as tk
from tablekit.cli import main
from tablekit.display import templating
from tablekit.display.events import Click
from tablekit.replay.nodes import Question
from tablekit.ui.viewer import controller, drawing
from tablekit.ui.viewer.controller import ViewerController

NAMES = ["Aki", "Benedict", "Chiyo", "Dara", "Emi", "Faye", "Goro", "Hana", "Ivo", "Jun"]
LARGEST = {"embalming": 6, "jinrou": 7, "baba": 7, "avalon": 10, "cluedo": 6}
SIZES = [(848, 599), (390, 720), (360, 600)]
ALWAYS = [".tk-viewer-head", ".tk-tabs", ".tk-controls", ".tk-strip"]
TABLE, WORLDS = [".tk-table", ".tk-seat"], [".tk-treemap", ".tk-basis", ".tk-example"]


def recorded(folder):
    replay = tk.Replay.from_moves(GAME, [DEAL, "embalm lady", "embalm alien"], names=["Aki", "Ben", "<i>Chiyo"])
    replay.main_line[2].comments[1] = "Ben's private thought"
    replay.save(folder / "game.replay")
    return replay


def press(page, name, within=".tk-viewer", role="button"):
    """Click, but not so soon that it counts as the second half of a double click."""
    page.wait_for_timeout(500)
    page.locator(within).get_by_role(role, name=name, exact=True).click()


@pytest.fixture(scope="module")
def plain(chromium):
    """The viewer's styles and script, with no kernel. It is as high as the window."""
    styles = templating.stylesheet(*drawing.STYLE_SHEETS) + "body { margin: 0; --viewer-height: 100vh }"
    script = templating.script(drawing.SCRIPT) + "window.show = mount(root, () => {});"
    with chromium.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_content(f'<!doctype html><style>{styles}</style><div id="root"></div><script>{script}</script>')
        yield page


@pytest.mark.parametrize(
    "name", [name if name in LARGEST else pytest.param(name, marks=pytest.mark.slow) for name in tk.list_games()]
)
@pytest.mark.parametrize("share", [0.85, *(pytest.param(share, marks=pytest.mark.slow) for share in (0.15, 1))])
def test_the_largest_game_is_whole_at_each_size(plain, name, share, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(controller, "AHEAD", 0)
    monkeypatch.setattr(ViewerController, "_bar", lambda *_: None)
    game = tk.game(name, players=LARGEST[name]) if name in LARGEST else tk.game(name)
    replay = tk.Replay.from_moves(game, playout(game, 0)[-1].history, names=NAMES[: game.players])
    viewer = ViewerController(replay, 0, lambda: viewer.screen())
    viewer.beliefs.counts = False
    viewer.act(Click("step", str(max(1, int(len(replay.moves) * share)))))
    viewer.wait()
    for width, height in SIZES:
        plain.set_viewport_size({"width": width, "height": height})
        for on_pane, parts in ((False, TABLE + WORLDS),) if width > 800 else ((False, TABLE), (True, WORLDS)):
            plain.evaluate("on => root.classList.toggle('tk-on-pane', on)", on_pane)
            plain.evaluate("html => show(html)", str(viewer.screen()))
            assert faults(plain, ".tk-viewer", ALWAYS + parts, height=height) == [], (width, on_pane)
    viewer.close()


def test_step_ask_enter_a_mind_annotate_save_and_reopen(lab, expect):
    recorded(lab.folder)
    page = lab.run(
        "import ipywidgets, tablekit as tk\nviewer = tk.watch('game.replay')\nviewer",
        "counter = ipywidgets.IntText()\nipywidgets.link((viewer, 'step'), (counter, 'value'))\ncounter",
    )
    live = page.locator(".tk-viewer")
    now, table, pane = live.locator(".tk-now"), live.locator(".tk-table"), live.locator(".tk-side-pane")

    live.locator("[title=Next]").click()
    expect(now).to_contain_text("dealt")
    page.keyboard.press("ArrowRight")
    expect(now).to_contain_text("Lady")
    expect(page.locator(".widget-text input")).to_have_value("2")
    expect(pane.locator(".tk-minds")).to_be_visible()
    assert faults(page, ".tk-viewer", ALWAYS + TABLE + WORLDS) == []
    assert not [frame for frame in lab.received if "private thought" in frame or "hand:p1/alien" in frame]

    press(page, "Ben", ".tk-minds")
    expect(pane.locator(".tk-crumbs")).to_contain_text("Ben, on one table")
    expect(live.locator(".tk-imagined .tk-table")).to_be_visible()
    press(page, "Ask", role="tab")
    pane.locator("input").fill("Ben holds crimnal")
    page.keyboard.press("Enter")
    expect(pane.get_by_role("alert")).to_contain_text("did you mean")

    press(page, "Ben", ".tk-perspectives")
    expect(now).to_contain_text("a card")
    expect(table).to_contain_text("<i>Chiyo")
    lab.reload()
    press(page, "Edit")
    page.get_by_placeholder("Comment, in Markdown").fill("A **quiet** start")
    page.keyboard.press("Control+s")
    expect(live.locator(".tk-notice", has_text="Saved")).to_be_visible()
    assert tk.read(lab.folder / "game.replay").main_line[2].comments == {1: "A **quiet** start"}
    table.locator("[data-spot='hand:p1/talent']").click()
    page.wait_for_timeout(500)
    table.locator("[data-spot='p0']").click()
    expect(now).to_contain_text("suspicion")
    press(page, "!?")
    press(page, "Save")
    expect(live.locator(".tk-unsaved")).to_be_empty()
    node = tk.read(lab.folder / "game.replay").main_line[2]
    assert [(child.move, child.mark) for child in node.children] == [("embalm alien", ""), ("suspect p0 talent", "!?")]

    lab.command("docmanager:save")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    page.reload()
    expect(page.get_by_text("This is a still picture")).to_be_visible()
    expect(page.locator(".tk-still .tk-table")).to_be_visible()


def test_the_export_works_with_the_network_off(chromium, expect, tmp_path):
    replay = recorded(tmp_path)
    replay.main_line[2].question = Question("What goes?", ("embalm alien", "play talent"))
    replay.main_line[2].add("embalm talent").comments[None] = "A *stronger* row"
    replay.save()
    assert main(["export", str(replay.path), "--samples", "100"]) == 0
    with chromium.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "game.html").as_uri())
        now, bars = page.locator(".tk-now"), page.locator(".tk-bars > i")
        press(page, "Next")
        page.keyboard.press("ArrowRight")
        expect(now).to_contain_text("Lady")
        expect(page.locator(".tk-comment")).to_have_count(0)
        expect(bars).to_have_count(3)
        press(page, "Hindsight")
        expect(bars).to_have_count(4)

        # A card travels when the step goes on by one, and again when it goes back.
        for key in "ArrowRight", "ArrowLeft":
            page.evaluate("document.getAnimations().forEach((motion) => motion.cancel())")
            page.keyboard.press(key)
            assert page.evaluate("document.getAnimations().length")

        press(page, "Ben", ".tk-minds")
        expect(page.locator(".tk-imagined .tk-table")).to_be_visible()
        press(page, "Aki", ".tk-crumbs")
        expect(page.locator(".tk-imagined")).to_have_count(0)
        press(page, "Every card", role="tab")
        expect(page.locator(".tk-certain").first).to_be_visible()

        press(page, "Ben", ".tk-perspectives")
        expect(page.locator(".tk-comment")).to_contain_text("Ben's private thought")
        page.locator("[data-spot='hand:p1/talent']").click()
        page.locator("[data-spot='verb:play']").click()
        expect(page.locator(".tk-quiz")).to_contain_text("Right.")
        press(page, "All cards open")
        page.locator("[type=range]").fill("3")
        press(page, "Moves", role="tab")
        page.locator(".tk-moves .tk-branch").click()
        expect(page.locator(".tk-comment em")).to_have_text("stronger")

        page.set_viewport_size({"width": 360, "height": 600})
        press(page, "Table", role="tab")
        assert faults(page, ".tk-viewer", ALWAYS + TABLE, height=600) == []
        press(page, "Play")
        assert not errors
        assert [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []

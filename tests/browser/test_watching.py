from functools import partial

import pytest
from browser.measuring import PANE, PHONE, faults, plain_page
from playouts import playout
from plotly.offline import get_plotlyjs

import tablekit as tk
from tablekit.cli import main
from tablekit.display import theme
from tablekit.figures import heatmap
from tablekit.replay.tree import Question
from tablekit.ui import belief_panel as inquiry
from tablekit.ui.viewer import drawing as viewer
from tablekit.ui.viewer.watching import Watching

DECK = ["president", "criminal", "alien", "lady", "lady", "library", "talent", "health", "class"]
MOVES = ["deal lady library president / alien criminal talent / class health lady", "embalm lady", "embalm alien"]
NAMES = ["Aki", "Benedict", "Chiyo", "Dara", "Emi", "Faye", "Goro", "Hana", "Ivo", "Jun"]
LARGEST = {"embalming": 6, "jinrou": 7, "baba": 7, "avalon": 10, "cluedo": 6}
TOGETHER = [".tk-controls", ".tk-table", ".tk-now"]


def recorded(folder):
    replay = tk.Replay.from_moves(tk.game("embalming", players=3, deck=DECK), MOVES, names=["Aki", "Ben", "<i>Chiyo"])
    replay.main_line[2].comments[1] = "Ben's private thought"
    replay.save(folder / "game.replay")
    return replay


def press(page, name):
    page.wait_for_timeout(500)  # or it may count as the second half of a double click
    page.locator(".tk-viewer").get_by_role("button", name=name, exact=True).click()


@pytest.fixture(scope="module")
def pages(chromium):
    """The viewer's parts in a plain page, in a cell's output and on a phone."""
    pane, phone = pages = plain_page(chromium, {**PANE, "width": PANE["width"] + 8}), plain_page(chromium, PHONE)
    for page in pages:
        page.add_style_tag(content=theme.asset("viewer.css"))
        page.evaluate("""() => {
            const screen = root;
            screen.outerHTML = '<div class="tk-viewer"><div class="tk-parts"><div class="tk-figure"><div id="map">';
            document.querySelector(".tk-parts").prepend(screen);
        }""")
    pane.add_script_tag(content=get_plotlyjs())
    yield pages
    for page in pages:
        page.context.close()


@pytest.mark.parametrize("name", tk.list_games())
def test_the_largest_table_fits_early_late_and_at_the_end(pages, name, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(inquiry, "grid_for", partial(inquiry.grid_for, samples=100))
    monkeypatch.setattr(inquiry, "AHEAD", 0)
    monkeypatch.setattr(inquiry, "BEHIND", 0)
    game = tk.game(name, players=LARGEST[name]) if name in LARGEST else tk.game(name)
    moves, (pane, phone) = playout(game, 0)[-1].history, pages
    watching = Watching(tk.Replay.from_moves(game, moves, names=NAMES[: game.players]), 0, lambda: None)
    for step in len(moves) // 8 + 1, len(moves) * 7 // 8, len(moves):
        watching.act({"click": f"step {step}"})
        watching.inquiry.jobs.wait()
        frame = watching.frame()
        traces, layout = heatmap.drawing(frame["beliefs"])
        for page in pages:
            page.evaluate("html => show(html)", viewer.screen(frame))
        pane.evaluate("([data, layout]) => Plotly.react('map', data, layout).then()", [traces, theme.layout(**layout)])
        assert faults(pane, ".tk-viewer", [*TOGETHER, ".tk-believer", "#map", ".tk-aside"]) == []
        assert faults(phone, ".tk-viewer", [*TOGETHER, ".tk-chips"], phone=True) == []
    assert faults(pane, ".tk-viewer", [".tk-result"]) == []


def test_step_switch_seat_ask_annotate_branch_save_and_reopen(lab, expect):
    recorded(lab.folder)
    page = lab.run("import tablekit as tk\ntk.watch(tk.read('game.replay'))")
    live = page.locator(".tk-viewer")
    now, title, table = live.locator(".tk-now"), live.locator(".tk-believer"), live.locator(".tk-table")

    live.locator("[title=Next]").click()
    expect(now).to_contain_text("dealt")
    table.locator(".tk-status").click()
    page.keyboard.press("ArrowRight")
    expect(now).to_contain_text("Lady")
    expect(live.locator(".tk-grid")).to_contain_text("embalming row 1")
    assert not [frame for frame in lab.received if "private thought" in frame or "hand:p1/alien" in frame]

    live.locator("td.tk-certain").last.click()
    expect(page.locator(".tk-answer")).to_contain_text("Aki knows")
    page.get_by_placeholder("Click a square").fill("Ben holds crimnal")
    page.keyboard.press("Enter")
    expect(live.locator(".tk-aside").get_by_role("alert")).to_contain_text("did you mean")

    press(page, "Ben")
    expect(now).to_contain_text("a card")
    expect(table.locator(".tk-near")).to_contain_text("Criminal")
    expect(table).to_contain_text("<i>Chiyo")
    expect(title).to_contain_text("What Ben knows")
    assert any("private thought" in frame for frame in lab.received)

    lab.reload()
    expect(live.locator(".tk-grid")).to_contain_text("Aki's hand")
    press(page, "Edit")
    page.get_by_placeholder("Comment, in Markdown").last.fill("A **quiet** start")
    page.keyboard.press("Control+s")
    expect(live.locator(".tk-notice", has_text="Saved")).to_be_visible()
    assert "**quiet**" in (lab.folder / "game.replay").read_text(encoding="utf-8")
    table.locator("[data-spot='hand:p1/talent']").click()
    expect(live.locator(".tk-comment strong")).to_have_text("quiet")
    table.locator("[data-spot='p0'] .tk-name").dblclick()
    expect(now).to_contain_text("suspicion")
    press(page, "!?")
    press(page, "Save")
    expect(live.locator(".tk-notice", has_text="Saved")).to_be_visible()
    assert faults(page, ".tk-viewer", [*TOGETHER, ".tk-alerts"]) == []

    node = tk.read(lab.folder / "game.replay").main_line[2]
    assert node.comments == {1: "A **quiet** start"}
    assert [(child.move, child.mark) for child in node.children] == [("embalm alien", ""), ("suspect p0 talent", "!?")]
    lab.command("notebook:run-all-cells")
    expect(now).to_have_text("The game is about to start.")
    press(page, "Play")
    expect(now).to_contain_text("Ben lays")
    expect(live.get_by_role("button", name="Play", exact=True)).to_be_visible()

    lab.command("docmanager:save")
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }")
    page.reload()
    expect(page.get_by_text("Run this cell")).to_be_visible()
    expect(page.locator(".tk-still .tk-table")).to_be_visible()
    expect(page.get_by_text("model not found")).to_be_hidden()


def test_the_export_works_with_the_network_off(chromium, expect, tmp_path):
    replay = recorded(tmp_path)
    replay.main_line[2].question = Question("What goes?", ("embalm alien", "play talent"))
    replay.main_line[2].add("embalm talent").comments[None] = "A *stronger* row"
    replay.save()
    assert main(["export", str(replay.path)]) == 0
    with chromium.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "game.html").as_uri())
        now = page.locator(".tk-now")
        expect(page.locator(".tk-believer")).to_have_text("What Aki knows and believes")
        press(page, "Next")
        page.keyboard.press("ArrowRight")
        expect(now).to_contain_text("Lady")
        expect(page.locator(".heatmap-label", has_text="✓").first).to_be_visible()
        expect(page.locator(".tk-comment")).to_have_count(0)

        press(page, "Ben")
        expect(page.locator(".tk-comment")).to_contain_text("Ben's private thought")
        page.locator("[data-spot='hand:p1/talent']").click()
        page.locator("[data-spot='verb:play']").click()
        expect(page.locator(".tk-asked")).to_contain_text("Right.")
        press(page, "All cards open")
        page.locator("[type=range]").fill("3")
        page.locator(".tk-moves .tk-branch").click()
        expect(now).to_contain_text("Talent")
        expect(page.locator(".tk-comment em")).to_have_text("stronger")
        expect(page.locator(".tk-back")).to_have_count(0)
        page.set_viewport_size(PHONE)
        assert faults(page, ".tk-viewer", [*TOGETHER, ".tk-chips"], phone=True) == []
        assert not errors and [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []

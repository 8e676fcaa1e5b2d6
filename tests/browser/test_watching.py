import tablekit as tk
from tablekit.cli import main
from tablekit.replay.tree import Question

DECK = ["president", "criminal", "alien", "lady", "lady", "library", "talent", "health", "class"]
MOVES = ["deal lady library president / alien criminal talent / class health lady", "embalm lady", "embalm alien"]


def recorded(folder):
    replay = tk.Replay.from_moves(tk.game("embalming", players=3, deck=DECK), MOVES, names=["Aki", "Ben", "<i>Chiyo"])
    replay.main_line[2].comments[1] = "Ben's private thought"
    replay.save(folder / "game.replay")
    return replay


def press(page, name):
    page.locator(".tk-viewer").get_by_role("button", name=name, exact=True).click()


def test_step_switch_seat_ask_annotate_branch_save_and_reopen(lab, expect):
    recorded(lab.folder)
    page = lab.run("import tablekit as tk\ntk.watch(tk.read('game.replay'))")
    now, title, table = page.locator(".tk-now"), page.locator(".gtitle"), page.locator(".tk-stage")

    page.locator(".tk-viewer [title=Next]").click()
    expect(now).to_contain_text("The cards are dealt")
    table.locator(".tk-status").click()
    page.keyboard.press("ArrowRight")
    expect(now).to_have_text("Aki lays Lady in the embalming row.")
    expect(page.locator(".ytick", has_text="embalming row 1")).to_be_visible()
    page.wait_for_function("document.querySelector('.main-svg').getBoundingClientRect().right < innerWidth")
    assert not [frame for frame in lab.received if "private thought" in frame or "hand:p1/alien" in frame]

    square = page.locator(".heatmap-label", has_text="✓").last.bounding_box()
    page.mouse.move(square["x"] + 2, square["y"] + 4, steps=3)
    expect(page.locator(".hovertext")).to_contain_text("embalming row 1: Lady")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".tk-answer")).to_contain_text("Aki knows that this is true")
    page.get_by_placeholder("Click a square").fill("Ben holds nothing-like-it")
    page.keyboard.press("Enter")
    expect(page.locator(".tk-viewer").get_by_role("alert")).to_contain_text("did you mean")

    press(page, "Ben")
    expect(now).to_have_text("Aki lays a card in the embalming row.")
    expect(table.locator(".tk-near")).to_contain_text("Criminal")
    expect(table).to_contain_text("<i>Chiyo")
    expect(title).to_have_text("What Ben knows and believes")
    assert any("private thought" in frame for frame in lab.received)

    lab.reload()
    expect(title).to_have_text("What Ben knows and believes")
    press(page, "Edit")
    page.get_by_placeholder("Comment, in Markdown").fill("A **quiet** start")
    press(page, "!?")
    expect(page.locator(".tk-comment strong")).to_have_text("quiet")
    table.locator("[data-click='hand:p1/talent']").click()
    expect(table.locator(".tk-chosen")).to_contain_text("Talent")
    table.locator("[data-click='p0'] .tk-name").click()
    expect(now).to_have_text("Ben lays Talent on Aki as a suspicion.")
    press(page, "Save")
    expect(page.locator(".tk-notice", has_text="Saved")).to_be_visible()

    node = tk.read(lab.folder / "game.replay").main_line[2]
    assert (node.mark, node.comments) == ("!?", {1: "Ben's private thought", None: "A **quiet** start"})
    assert [child.move for child in node.children] == ["embalm alien", "suspect p0 talent"]
    lab.command("notebook:run-all-cells")
    expect(now).to_have_text("The game is about to start.")
    page.locator(".widget-play button").first.click()
    expect(now).to_have_text("Ben lays a card in the embalming row.")
    page.locator(".tk-moves .tk-branch").click()
    expect(now).to_have_text("Ben lays a card on Aki as a suspicion.")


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
        expect(page.locator(".gtitle")).to_have_text("What Aki knows and believes")
        press(page, "Next")
        page.keyboard.press("ArrowRight")
        expect(now).to_have_text("Aki lays Lady in the embalming row.")
        expect(page.locator(".heatmap-label", has_text="✓").first).to_be_visible()
        expect(page.locator(".tk-comment")).to_have_count(0)

        press(page, "Ben")
        expect(page.locator(".tk-comment")).to_contain_text("Ben's private thought")
        press(page, "Ben plays Talent.")
        expect(page.locator(".tk-quiz")).to_contain_text("Right.")
        press(page, "All cards open")
        press(page, "Last")
        page.locator(".tk-moves .tk-branch").click()
        expect(now).to_have_text("Ben lays Talent in the embalming row.")
        expect(page.locator(".tk-comment em")).to_have_text("stronger")
        expect(page.locator(".tk-back")).to_have_count(0)
        assert not errors and [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []

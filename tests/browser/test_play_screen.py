"""Painted frames in a plain page: the real styles and script, with no kernel."""

from random import Random

import pytest
from browser.measuring import PANE, PHONE, SMALL_PHONE, faults, plain_page
from browser.tables import NAMES, Dice, largest, played, relay, show

import tablekit as tk
from tablekit.display import painter
from tablekit.display.events import Click
from tablekit.display.grids import beliefs_of, grid_of
from tablekit.display.prompts import prompt_of
from tablekit.display.tabletop import table_of
from tablekit.ui.live import LiveGame
from tablekit.ui.screens import Screen

SIZES = PANE, PHONE, SMALL_PHONE
TOGETHER = [".tk-table", ".tk-near", ".tk-ask", ".tk-tools"]


@pytest.fixture(scope="module")
def still_page(chromium):
    page = plain_page(chromium, PANE, reduced_motion="reduce")
    page.set_default_timeout(10_000)
    yield page
    page.context.close()


@pytest.fixture
def page(still_page):
    still_page.set_viewport_size(PANE)
    still_page.emulate_media(reduced_motion="reduce")
    still_page.evaluate("show(''); sent.length = 0")
    return still_page


@pytest.fixture
def moving_page(page):
    page.emulate_media(reduced_motion="no-preference")
    return page


@pytest.mark.parametrize("name", [*tk.list_games(), "dice"])
def test_every_game_is_all_in_view_early_late_and_at_the_end(page, name):
    game = Dice() if name == "dice" else largest(name)
    made = played(game)
    turns = [at for at, (seat, _) in enumerate(made) if seat != tk.CHANCE]
    screens = {}
    for at in turns[0], turns[len(turns) * 4 // 5], len(made):
        live = LiveGame(game.start(), {}, NAMES[: game.players], 0, made=made[:at])
        frame = Screen(live, live.state.turn or 0).frame()
        screens[at] = painter.screen(frame), TOGETHER + ([".tk-aim", ".tk-offered"] if frame.mood == "turn" else [])
    for size in SIZES:
        page.set_viewport_size(size)
        for at, (html, together) in screens.items():
            show(page, html)
            assert faults(page, "#root", together, phone=size is not PANE) == [], (at, size)


@pytest.mark.parametrize("size", SIZES)
def test_all_of_cluedos_cards_can_be_named_without_scrolling(page, size):
    game = largest("cluedo")
    page.set_viewport_size(size)
    show(page, painter.screen(Screen(LiveGame(game.deal(), {}, NAMES[:6], 0), 0).frame()))
    picks(page, "verb:suggest")
    assert page.locator(".tk-keys .tk-card.tk-offered").count() == 21
    assert faults(page, "#root", [*TOGETHER, ".tk-offered"], phone=size is not PANE) == []


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon", "cluedo"])
def test_with_all_cards_open_a_table_stays_inside_any_box(page, name):
    game = largest(name)
    made = played(game)
    html = painter.table(table_of(game.reach([move for _, move in made[: len(made) * 3 // 4]]), NAMES))
    for width, height in (480, 380), (350, 290), (240, 200):
        show(page, f'<div style="width:{width}px;height:{height}px">{html}</div>')
        assert [fault for fault in faults(page, "#root") if not fault.endswith(" px")] == []
        assert page.locator(".tk-table").bounding_box()["height"] == height


@pytest.mark.parametrize("name", ["embalming", "baba", "cluedo"])
def test_beliefs_and_rules_fit_beside_the_table_and_alone(page, name):
    game = largest(name)
    live = LiveGame(game.start(), {}, NAMES[: game.players], 0, made=played(game)[:12])
    screen = Screen(live, 0)
    held = beliefs_of(grid_of(tk.belief(live.state.view(0), samples=160), live.names))
    screen.act(Click("rules"))
    for size in PANE, PHONE:
        page.set_viewport_size(size)
        show(page, painter.screen(screen.frame()))
        assert faults(page, "#root", [".tk-aim", ".tk-ask", ".tk-rules"], phone=size is PHONE) == []
        show(page, painter.beliefs(held, click=True))
        assert faults(page, "#root", phone=size is PHONE) == []


def test_the_measure_finds_each_kind_of_fault(page):
    show(
        page,
        '<p style="font-size:9px;width:2000px;height:700px">tiny</p><b>one</b><b style="margin:-20px">two</b><button>',
    )
    found = " ".join(faults(page, "#root", ["p", "ol"], phone=True))
    assert all(words in found for words in ("9 px", "sideways", "span", "missing", "overprints", "too small"))


def ask(page, view, moves=None):
    names = NAMES[: view.game.players]
    asked = prompt_of(view, names, moves)
    show(page, "")
    show(page, painter.table(table_of(view, names), asked) + painter.prompt(asked, 7))
    return asked


def picks(page, *spots):
    """Click the first of each spot that isn't raised, or else the raised one. Gives the moves that were sent."""
    for spot in spots:
        alike = page.locator(f'.tk-part[data-spot="{spot}"]')
        unraised = alike.and_(page.locator(":not(.tk-chosen)"))
        (unraised if unraised.count() else alike).first.dispatch_event("click")
    return [event["move"] for event in page.evaluate("sent.splice(0)")]


EVERY_RUN = """() => {
  const found = new Set(), waiting = [[]], seen = new Set();
  while (waiting.length) {
    const clicks = waiting.pop();
    root.querySelector("[data-whole='']")?.click();
    for (const element of clicks) element.click();
    if (sent.length) { found.add(sent.pop().move); continue; }
    for (const key of root.querySelectorAll("[data-whole]")) if (key.dataset.whole) found.add(key.dataset.whole);
    const fit = [...root.querySelectorAll(".tk-offered, .tk-stack.tk-chosen")].filter((e) => e.checkVisibility());
    for (const e of clicks.length < 5 ? fit : []) {
      const run = [...clicks, e].map((one) => one.dataset.spot).join();
      if (!seen.has(run)) seen.add(run), waiting.push([...clicks, e]);
    }
  }
  return [...found];
}"""


@pytest.mark.slow
@pytest.mark.parametrize("name", tk.list_games())
def test_clicks_reach_exactly_the_moves_on_offer(page, name):
    game, verbs = tk.game(name), set()
    state = game.start()
    for seat, move in played(game):
        if (verb := move.split()[0]) not in verbs:
            verbs.add(verb)
            views = [state.view(1)] + ([] if seat == tk.CHANCE else [state.view(seat)])
            for view in (view for view in views if len(view.expected()) < 60):
                ask(page, view, view.expected())
                assert set(page.evaluate(EVERY_RUN)) == set(view.expected())
        state = state.after(move)


def test_the_parts_of_a_move_come_in_any_order(page):
    state = tk.game("embalming").deal({0: ["president", "lady"], 1: ["accomplice"]})
    ask(page, state.view(0))
    assert picks(page, "hand:p0/lady", "p2") == picks(page, "p2", "hand:p0/lady") == ["suspect p2 lady"]
    assert picks(page, "hand:p0/lady", "verb:embalm") == ["embalm lady"]
    assert picks(page, "p2", "p2", "verb:play", "hand:p0/lady") == ["play lady"]
    assert picks(page, "hand:p0/lady", "hand:p0/president", "verb:play") == ["play president"]
    ask(page, state.after("suspect p2 president").after("play accomplice").view(1))
    assert picks(page, "suspicion:p2#1", "p0") == ["shift p2 1 p0"]


def test_order_and_prefixes_are_told_apart(page):
    view = tk.game("embalming").deal().view(0)
    for moves in ["bet", "bet 2", "bet 2 3", "fold"], ["go p1 p2 p3", "go p3 p2 p1"], ["swap p1 p2", "swap p2 p1"]:
        ask(page, view, moves)
        assert set(page.evaluate(EVERY_RUN)) == set(moves)
    ask(page, view, moves)
    assert picks(page, "p2", "p1") == ["swap p2 p1"]


def test_numbers_keep_their_places_in_a_move(page):
    ask(page, Dice().deal().view(0))
    assert picks(page, "word 2:3", "word 1:2") == ["bid 2 3"]
    assert picks(page, "word 1:4", "word 2:4") == ["bid 4 4"]


def test_a_second_click_on_a_raised_card_always_puts_it_back(page):
    state = tk.game("jinrou").deal({0: ["employee"]}, chance=["first p0"]).after("team p0 p1 p2")
    ask(page, state.view(0))
    blues = page.locator('[data-spot="hand:p0/blue"]')
    for _ in range(2):
        blues.first.dispatch_event("click")
    assert not page.evaluate("sent")
    assert not page.locator(".tk-chosen").count()
    assert picks(page, "hand:p0/blue", "hand:p0/blue") == ["submit blue blue"]


def test_a_double_click_sends_one_event_and_the_keyboard_works(page):
    ask(page, tk.game("kuhn").deal().view(0))
    page.get_by_role("button", name="Bet").first.dblclick()
    assert page.evaluate("sent.splice(0)") == [{"move": "bet", "step": 7}]
    page.locator('[data-spot="verb:check"]').press("Enter")
    assert page.evaluate("sent") == [{"move": "check", "step": 7}]


def test_a_repaint_keeps_what_is_being_typed(page):
    form = '<p>{}</p><form data-submit="say"><input name="words" value="{}"></form>'
    show(page, form.format("one", ""))
    page.locator("input").fill("half a")
    show(page, form.format("two", ""))
    page.keyboard.type(" word\n")
    assert page.evaluate("sent")[0]["fields"] == {"words": "half a word"}
    show(page, form.format("two", "reset"))
    assert page.locator("input").input_value() == "reset"


def test_a_card_that_can_not_join_the_chosen_one_says_why_and_drops_nothing(page):
    state = tk.game("jinrou").deal({0: ["employee"]}, chance=["first p0"]).after("team p0 p1 p2")
    ask(page, state.view(0))
    assert picks(page, "hand:p0/romance", "hand:p0/vacation") == []
    assert "last two cards" in page.locator(".tk-guide").inner_text()
    assert not page.locator('.tk-offered[data-spot="hand:p0/vacation"]').count()
    assert picks(page, "hand:p0/blue") == []
    page.get_by_text("Yes, I am sure").click()
    assert [event["move"] for event in page.evaluate("sent")] == ["submit blue romance"]


def test_a_button_does_not_look_ready_until_its_card_is_chosen(page):
    ask(page, tk.game("embalming").deal({0: ["president"]}).view(0))
    assert page.locator(".tk-key.tk-early").count() == 3
    picks(page, "hand:p0/president")
    assert not page.locator(".tk-early").count()


def test_an_accusation_takes_its_own_button_and_then_a_yes(page):
    state = tk.game("cluedo").reach(["card plum", "card rope", "card hall"])
    state = state.after(state.roll(Random(0))).after("suggest plum rope hall")
    ask(page, state.view(0))
    assert not page.locator(".tk-card.tk-offered").count()
    assert picks(page, "/plum", "/rope", "/hall") == []
    assert picks(page, "verb:accuse", "/green", "/plum", "/rope", "/hall") == []
    page.get_by_text("Go back").click()
    assert picks(page, "verb:accuse", "/plum", "/rope", "/hall") == []
    page.get_by_text("Yes, I am sure").click()
    assert picks(page) == ["accuse plum rope hall"]


def test_refusing_the_fifth_team_says_that_evil_would_win_and_asks_first(page):
    state = tk.game("avalon").deal()
    for _ in range(4 * 6 + 1):
        state = state.after("vote no" if "vote no" in state.moves() else state.moves()[0])
    ask(page, state.view(0))
    assert "evil wins" in page.locator('[data-spot="move:vote no"]').inner_text()
    assert picks(page, "move:vote no") == []
    assert "evil wins" in page.locator(".tk-guide").inner_text()


def test_a_tap_on_a_small_card_shows_its_name(page):
    show(page, painter.table(table_of(tk.game("embalming").deal({1: ["alien"]}), NAMES)))
    page.locator('[data-spot="hand:p1/alien"]').click()
    assert "Alien" in page.locator(".tk-tip").inner_text()


def sit(page, *arguments, **options):
    hot_seat = tk.play(*arguments, autosave=False, **options).hot_seat
    relay(page, hot_seat)
    return hot_seat


@pytest.mark.parametrize(
    "name", ["embalming", *(pytest.param(name, marks=pytest.mark.slow) for name in ("jinrou", "baba", "cluedo"))]
)
def test_a_whole_game_by_keyboard_with_the_focus_always_on_a_choice(page, name):
    hot_seat = sit(page, tk.game(name, **({"turns": 7} if name == "cluedo" else {})), "random", seed=1)
    rng = Random(0)
    page.locator("#root").focus()
    page.keyboard.press("Tab")
    for _ in range(200):
        if hot_seat.live.state.turn is None:
            break
        assert page.evaluate("document.activeElement.matches('.tk-offered, [data-whole]')")
        if rng.random() < 0.3:
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        relay(page, hot_seat)
    assert hot_seat.live.state.turn is None


def test_no_repeated_key_lifts_the_cover(page):
    hot_seat = sit(page, tk.game("baba", items_each=0), "random", people=[0, 1], seed=3)
    while not page.get_by_text("Hide my cards").count():
        page.locator(".tk-actions button, .tk-offered").first.press("Enter")
        relay(page, hot_seat)
    page.get_by_text("Hide my cards").focus()
    for key in "Enter", "Enter", " ", "Enter":
        page.keyboard.press(key)
        relay(page, hot_seat)
    assert hot_seat.holder is None
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    relay(page, hot_seat)
    assert hot_seat.holder is not None


@pytest.mark.parametrize("size", [PANE, SMALL_PHONE])
@pytest.mark.parametrize(("vote", "across"), [("yes", 0.95), ("no", 0.05), ("no", 0.95)])
def test_the_button_that_lifts_the_cover_is_never_under_the_last_click(page, size, vote, across):
    page.set_viewport_size(size)
    hot_seat = sit(page, tk.game("avalon").deal(chance=["first p2"]), "random", people=[0, 1], seed=2)
    page.get_by_text("show my cards").press("Enter")
    relay(page, hot_seat)
    button = page.locator(f'[data-spot="move:vote {vote}"]').bounding_box()
    x = button["x"] + button["width"] * across
    page.evaluate("document.activeElement.blur()")
    page.mouse.click(x, button["y"] + button["height"] / 2)
    assert relay(page, hot_seat)
    lifter = page.get_by_text("show my cards").bounding_box()
    assert not lifter["x"] - 10 < x < lifter["x"] + lifter["width"] + 10


FLYING = """() => [...root.querySelectorAll(".tk-flying")].map((card) => {
  const frames = card.getAnimations()[0].effect.getKeyframes();
  const ends = frames.map(({ transform }) => new DOMMatrix(transform.replaceAll("50%", "0px")));
  return ends.at(-1).m42 - ends[0].m42;
})"""


def test_a_card_flies_forwards_and_back_unless_motion_is_turned_off(moving_page):
    page = moving_page
    before = tk.game("embalming").deal({0: ["president", "lady"]})
    steps = [painter.table(table_of(state, NAMES)) for state in (before, before.after("embalm lady"))]
    show(page, steps[0])
    (up,) = page.evaluate(f"(html) => (show(html), ({FLYING})())", steps[1])
    assert page.locator(".tk-arrow-tips").count() == 1
    (down,) = page.evaluate(f"(html) => (show(html), ({FLYING})())", steps[0])
    assert up < 0 < down
    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate("(html) => (show(html), document.getAnimations().length)", steps[1]) == 0


def test_bots_move_one_at_a_time_until_a_click_skips_ahead(moving_page):
    page = moving_page
    hot_seat = sit(page, tk.game("embalming").deal({0: ["president"]}), lambda view: view.moves()[-1])
    table = page.locator(".tk-table")
    parts = page.locator('[data-spot="hand:p0/president"], [data-spot="verb:embalm"]')
    for part in parts.all():
        part.dispatch_event("click")
    page.evaluate("timers = []; realTimeout = setTimeout; setTimeout = (then) => timers.push(then); 0")
    try:
        relay(page, hot_seat)
        shown = [table.get_attribute("data-steps")]
        page.evaluate("timers.pop()()")
        shown.append(table.get_attribute("data-steps"))
        assert not page.locator(".tk-offered").locator("visible=true").count()
        page.get_by_text("Skip ahead").dispatch_event("click")
        assert [*shown, table.get_attribute("data-steps")] == ["2", "3", "5"]
        assert page.locator(".tk-own .tk-offered").count()
    finally:
        page.evaluate("window.setTimeout = realTimeout; 0")

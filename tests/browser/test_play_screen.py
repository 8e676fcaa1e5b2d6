"""Painted frames in a plain page: the real styles and script, with no kernel."""

from random import Random

import pytest
from browser.measuring import PANE, PHONE, faults, plain_page

import tablekit as tk
from tablekit.display import painter
from tablekit.display.grids import beliefs_of, grid_of
from tablekit.display.tabletop import prompt_of, table_of
from tablekit.ui.live import LiveGame
from tablekit.ui.screens import Screen

NAMES = ["Aki", "Ben", "Mary Ann", "Dan", "Eri", "Fumiko", "Greedy G", "Hal", "Ivo", "Trained J", "Kai", "Lee"]
TOGETHER = [".tk-table", ".tk-near", ".tk-ask", ".tk-tools", ".tk-story"]


@pytest.fixture(scope="module")
def pages(chromium):
    both = plain_page(chromium, PANE), plain_page(chromium, PHONE)
    yield both
    for page in both:
        page.context.close()


@pytest.fixture
def page(pages):
    pages[0].evaluate("show(''); sent.length = 0")
    return pages[0]


def largest(name):
    for players in range(10, 1, -1):
        try:
            return tk.game(name, players=players)
        except ValueError:
            continue
    return tk.game(name)


def played(game, seed=2):
    """Of a few random games the longest, as who made which move."""
    games = []
    for rng in map(Random, range(seed, seed + 3)):
        state, made = game.start(), []
        while state.turn is not None:
            made.append((state.turn, state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves())))
            state = state.after(made[-1][1])
        games.append(made)
    return max(games, key=len)


def show(page, html):
    page.evaluate("(html) => show(html)", html)


class Dice(tk.CardGame):
    """Bid no more dice of a face than there are."""

    players = 3

    def zones(self):
        return [tk.Zone("cup:*", seen_by="owner", dice=range(1, 7))]

    def rules(self, t):
        yield t.roll({f"cup:p{seat}": 3 for seat in self.seats})
        for seat in self.seats:
            yield t.choose(seat, "doubt", *(f"bid {n} {face}" for n in range(1 + seat, 7) for face in range(1, 7)))
        return t.win([0])


@pytest.mark.parametrize("name", [*tk.list_games(), "dice"])
def test_every_game_fits_early_late_and_at_the_end(pages, name):
    game = Dice() if name == "dice" else largest(name)
    made = played(game)
    turns = [at for at, (seat, _) in enumerate(made) if seat != tk.CHANCE]
    for at in turns[0], turns[len(turns) * 4 // 5], turns[-1], len(made):
        live = LiveGame(game.start(), {}, NAMES[: game.players], 0, made=made[:at])
        frame = Screen(live, live.state.turn or 0).frame()
        for page, phone in zip(pages, (False, True), strict=True):
            show(page, painter.screen(frame))
            together = TOGETHER + ([] if frame["mood"] == "over" else [".tk-aim", ".tk-part"])
            assert faults(page, "#root", together, phone) == [], (at, phone)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_beliefs_and_rules_fit_beside_the_table_and_alone(pages, name):
    game = largest(name)
    live = LiveGame(game.start(), {}, NAMES[: game.players], 0, made=played(game)[:12])
    screen = Screen(live, 0)
    held = beliefs_of(grid_of(tk.belief(live.state.view(0), samples=160), live.names))
    believing = {**screen.frame(), "beliefs": held}
    screen.act({"click": "rules"})
    for page, phone in zip(pages, (False, True), strict=True):
        for frame in believing, screen.frame():
            show(page, painter.screen(frame))
            assert faults(page, "#root", [".tk-aim", ".tk-near", ".tk-ask", ".tk-extra"], phone) == []
        show(page, painter.beliefs(held, click=True))
        assert faults(page, "#root", phone=phone) == []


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
    assert picks(page, "word 2:3", "word 1:2") == ["bid 2 3"] and picks(page, "word 1:4", "word 2:4") == ["bid 4 4"]


def test_a_second_click_on_a_raised_card_always_puts_it_back(page):
    state = tk.game("jinrou").deal({0: ["employee"]}, chance=["first p0"]).after("team p0 p1 p2")
    ask(page, state.view(0))
    blues = page.locator('[data-spot="hand:p0/blue"]')
    for _ in range(2):
        blues.first.dispatch_event("click")
    assert not page.evaluate("sent") and not page.locator(".tk-chosen").count()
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

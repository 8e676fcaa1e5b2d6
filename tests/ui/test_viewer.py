import json
import re
from pathlib import Path
from threading import Event

import ipywidgets
import pytest
from playouts import playout
from viewing import (
    DEAL,
    GAME,
    NAMES,
    OTHER_DEAL,
    ask,
    choose,
    click,
    fill,
    html,
    send,
    sent,
    settle,
    short_game,
    text,
)

import tablekit as tk
from tablekit.replay.nodes import Claim, Question
from tablekit.ui import belief_results
from tablekit.ui.viewer import controller, review_panel
from tablekit.ui.viewer.drawing import markdown

FIRST_LOOK = Path(__file__).parents[2] / "replays" / "embalming-first-look.replay"


def bars(viewer):
    return re.findall(r'<i role="img" aria-label="([^"]*)" style="background-image', html(viewer))


def test_buttons_keys_and_the_slider_step(watch):
    viewer = watch(short_game(), seat="ben")
    for button, step in ("next", 1), ("last", 4), ("next", 4), ("back", 3), ("first", 0), ("back", 0):
        click(viewer, button)
        assert viewer.step == step
    send(viewer, "step", value="2")
    assert "Aki lays a card" in text(viewer)
    send(viewer, key="ArrowRight")
    assert re.match("<viewer of Embalming Girl, step 3 of 4, as Ben sees it: Ben .*Alien", repr(viewer))
    click(viewer, "Spectator")
    assert viewer.seat is None
    assert "lays the Alien" not in text(viewer)


def test_step_and_seat_are_traits(watch):
    viewer, other = watch(short_game()), watch(short_game(), seat=2)
    slider, heard = ipywidgets.IntSlider(max=4), []
    ipywidgets.link((viewer, "step"), (slider, "value"))
    ipywidgets.link((viewer, "seat"), (other, "seat"))
    viewer.observe(lambda change: heard.append((change.name, change.new)), ["step", "seat"])
    assert ipywidgets.HBox([viewer, slider]).children[0] is viewer
    slider.value = 2
    assert "Aki lays the Lady" in text(viewer)
    click(viewer, "next")
    assert slider.value == 3
    viewer.step, viewer.seat = -1, "Ben"
    click(other, "All cards open")
    assert heard == [("step", 2), ("step", 3), ("step", 4), ("seat", 1), ("seat", "open")]
    with pytest.raises(ValueError, match="no step 9"):
        viewer.step = 9
    assert viewer.step == 4


def twins():
    """Two games that look the same to Aki, annotated with all that Aki didn't see."""
    one, other = short_game(), short_game(OTHER_DEAL, "embalm lady", "embalm health", "suspect p0 talent")
    node = one.main_line[2]
    node.comments = {1: "hush", "open": "hush too"}
    node.claims = [Claim("p1 holds alien", 1)]
    node.question = Question("?", ("play talent",))
    node.add("embalm talent").audience = 1
    one.main_line[3].mark, other.main_line[4].mark = "!", "??"
    node.add("play talent")
    one.main_line[3].add("play health").audience = other.main_line[3].add("play talent").audience = "public"
    return one, other


@pytest.mark.parametrize(
    "mode",
    [
        "editing",
        "tab moves",
        "tab cards",
        "tab review",
        *(pytest.param(mode, marks=pytest.mark.slow) for mode in ("tab graph", "reviewed before")),
    ],
)
def test_a_seat_is_sent_the_same_whatever_it_did_not_see(watch, mode):
    games = [tk.review(game, playouts=20).replay if mode == "reviewed before" else game for game in twins()]
    viewers = [watch(game, seat=0) for game in games]
    for event in [mode, "first", "next", "next", "next", "hindsight", "next", "down"]:
        for viewer in viewers:
            send(viewer, event)
        assert sent(viewers[0]) == sent(viewers[1])
    assert "Show it" in text(viewers[0])
    viewers[0].step, viewers[0].seat = 2, "open"
    assert "hush" in sent(viewers[0])
    viewers[0].seat = 0
    assert "hush" not in sent(viewers[0])
    assert "real table" not in sent(viewers[0])


@pytest.mark.parametrize("step", [1, 4])
def test_worlds_minds_and_answers_are_the_same_whatever_the_seat_did_not_see(watch, step):
    viewers = [watch(game, seat=0, step=step) for game in twins()]
    walk = ["part 1", "example", "lay", "mind 1", "part 0", "mind 2", "crumb 0", "zoom", "crumb 0"]
    for event in [*walk, "ask Ben holds Criminal", "case false", "ask Aki holds Criminal", "reason 0"]:
        before = sent(viewers[0])
        for viewer in viewers:
            send(viewer, event)
        assert sent(viewers[0]) == sent(viewers[1])
        assert "tk-error" not in html(viewers[0]), text(viewers[0])
        assert sent(viewers[0]) != before or event == "part 0"


def test_a_what_if_that_shows_cards_asks_first(watch):
    viewer = watch(twins()[0], seat=0, step=3)
    click(viewer, "What if: another move by Chiyo")
    assert (viewer.step, "Chiyo plays" in text(viewer)) == (3, False)
    click(viewer, "Show it")
    assert (viewer.step, "Chiyo plays" in text(viewer)) == (4, True)
    viewer.seat = 1
    assert (viewer.step, "Chiyo plays" in text(viewer)) == (3, False)


def test_the_strip_shows_the_future_only_in_hindsight(watch):
    viewer = watch(short_game(), seat=0, step=1)
    assert bars(viewer)[1:] == ["Ben 50%, Chiyo 50%"]
    click(viewer, "Hindsight")
    assert len(bars(viewer)) == 5
    choose(viewer, "Split by", "Library Committee")
    assert bars(viewer)[1:] == ["Aki 100%"] * 4


def test_the_strip_names_the_move_that_last_changed_the_answer(watch):
    viewer = watch(FIRST_LOOK, seat="Aki", step=15)
    assert re.search("Last clear change, step +14: Ben", text(viewer))


def test_a_mind_is_entered_on_a_table_of_the_chosen_part_and_left_by_the_breadcrumb(watch):
    viewer = watch(short_game(), seat=0, step=3)
    panel = viewer._controller.beliefs
    click(viewer, "part 1")
    chosen = panel.chosen_share()
    click(viewer, "mind 2")
    world = panel.scope.world
    assert world.view(0) == viewer.replay.views(0)[3]
    assert chosen.fact.test(world.cards)
    assert panel.scope.view == world.view(2)
    assert re.search("Imagined.*Aki › Chiyo, on one table", text(viewer))
    click(viewer, "mind 0")
    assert panel.scope.world.view(2) == world.view(2)
    click(viewer, "crumb 1")
    assert panel.scope.view == world.view(2)
    click(viewer, "next")
    assert "Imagined" not in text(viewer)


def test_a_reason_lights_its_cards_and_goes_to_its_move(watch):
    viewer = watch(short_game(), seat=0, step=3)
    click(viewer, "tab cards")
    settle(viewer)
    block = viewer._controller.beliefs.cards_frame().grid.blocks[0]
    click(viewer, f"cell 0 {block.rows.index('embalming row 1')} {block.columns.index('Lady')}")
    assert re.search("Read as: .*Lady.*Aki knows", text(viewer))
    click(viewer, "reason 0")
    assert viewer.step == 2
    assert "Aki knows" in text(viewer)
    assert re.search('tk-lit[^>]* data-spot="embalming#1"', html(viewer))
    click(viewer, "Back to step 3")
    assert viewer.step == 3


def test_a_counter_example_is_laid_out_and_stepped_through(watch):
    viewer = watch(short_game(), seat=0, step=3)
    ask(viewer, "p1 has criminal")
    assert re.search("Read as: Ben [^.]*Criminal", text(viewer))
    click(viewer, "case false")
    assert "Imagined" in text(viewer)
    click(viewer, "Step through")
    assert "A possible world, not what happened" in text(viewer)
    assert "criminal" not in viewer._navigator.now.cards("hand:p1")
    assert viewer._navigator.now.view(0) == viewer.replay.views(0)[3]
    click(viewer, "Back to the game")
    assert (viewer.seat, viewer.step) == (0, 3)


def test_errors_show_in_the_widget(watch, monkeypatch):
    viewer = watch(short_game(), seat="open", step=2)
    ask(viewer, "Ben holds crimnal")
    assert "did you mean" in text(viewer)
    assert 'value="Ben holds crimnal"' in html(viewer)
    click(viewer, "tab worlds")
    with monkeypatch.context() as patch:
        settle(viewer)
        patch.setattr(belief_results, "belief", lambda view, **options: 1 / 0)
        viewer.seat = 2
        assert "ZeroDivisionError" in text(viewer)
    click(viewer, "Try again")
    assert "ZeroDivisionError" not in text(viewer)
    assert "Chiyo can't tell" in text(viewer)


def test_a_step_that_cannot_be_drawn_says_why(watch, monkeypatch):
    viewer = watch(short_game(), step=1)
    settle(viewer)
    monkeypatch.setattr(type(GAME), "scene", lambda game, board: 1 / 0)
    viewer.step = 2
    assert "ZeroDivisionError" in text(viewer)


def test_the_table_does_not_wait_and_the_next_steps_are_worked_out_ahead(watch, monkeypatch):
    free, asked = Event(), []

    def slow_belief(view, **options):
        free.wait()
        asked.append(view)
        return tk.belief(view, **options)

    monkeypatch.setattr(belief_results, "belief", slow_belief)
    monkeypatch.setattr(controller, "AHEAD", 2)
    viewer = watch(short_game(), seat=0)
    viewer.step = 2
    waiting = viewer._surface.value
    free.set()
    assert "Aki lays" in waiting
    assert "Working out" in waiting
    settle(viewer)
    assert set(viewer.replay.views(0)[2:]) <= set(asked)
    viewer.step = 3
    assert "Working out" not in viewer._surface.value
    assert "tk-faded" not in viewer._surface.value


def test_closing_frees_every_widget_and_stops_the_work(watch):
    alive = set(ipywidgets.widgets.widget._instances)
    viewer = watch(short_game(), seat="open", step=2)
    viewer.close()
    assert set(ipywidgets.widgets.widget._instances) <= alive
    viewer._controller.screen()
    assert not viewer._controller.background.jobs.busy


def test_no_widget_keeps_a_screen_in_its_state(watch):
    alive = set(ipywidgets.widgets.widget._instances)
    viewer = watch(short_game(), seat="open", step=2)
    others = [tk.play(GAME, "random", autosave=False), tk.explore(short_game().states()[2])]
    settle(viewer)
    made = [widget for name, widget in ipywidgets.widgets.widget._instances.items() if name not in alive]
    state = json.dumps([widget.get_state() for widget in made], default=str)
    for widget in others:
        widget.close()
    assert "Criminal" in html(viewer)
    assert not re.search("criminal|library", state, re.IGNORECASE)


def test_a_question_takes_any_of_its_answers(watch):
    viewer = watch(short_game(), seat=1, step=2)
    click(viewer, "Edit")
    fill(viewer, "The question", "Where does the Alien go?")
    click(viewer, "edit answer suspect p0 alien")
    click(viewer, "Edit")
    assert "Guess Ben's move. Where does the Alien go?" in text(viewer)
    assert "Ben lays" not in text(viewer)
    for seat, verdict in ("p2", "Not this one"), ("p0", "Right.*Also right"):
        send(viewer, move=f"suspect {seat} alien")
        assert re.search(verdict, text(viewer))
    assert viewer.replay.moves == short_game().moves


def test_other_seats_of_a_one_chair_record_are_labelled_possible_worlds(watch):
    record = short_game().seen_by(0)[0]
    viewer = watch(record, step=3)
    assert viewer.seat == 0
    click(viewer, "All cards open")
    assert "A possible world, not what happened" in text(viewer)
    assert viewer.seat == "open"
    assert viewer._navigator.now.view(0) == record.views(0)[3]
    click(viewer, "Another world")
    click(viewer, "next")
    viewer.seat = "Aki"
    assert viewer.step == 4
    assert "not what happened" not in text(viewer)
    assert "possible world" in repr(watch(record, seat=2))


def test_a_review_is_of_one_player_and_links_to_its_turning_points(watch, monkeypatch):
    replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"], names=NAMES[:2])
    viewer = watch(replay, seat=0)
    click(viewer, "tab review")
    assert "Aki's mean payoff" in text(viewer)
    assert not re.search("review player|review hindsight|Ben.s mean", html(viewer))
    click(viewer, "Ben")
    assert re.search('tk-turning" data-click="main 3"', html(viewer))
    assert re.search('<tr data-click="main 3"', html(viewer))
    monkeypatch.setattr(review_panel, "review", None)  # Both reviews are kept.
    click(viewer, "main 3")
    assert viewer.step == 3
    click(viewer, "Step through the better line")
    assert viewer._navigator.node.move == "call"
    click(viewer, "Back to the game")
    click(viewer, "Write it")
    assert (replay.main_line[3].mark, list(replay.main_line[3].comments)) == ("?", [1])
    click(viewer, "Undo")
    viewer.seat = "open"
    click(viewer, "review player 0")
    assert "Aki's mean payoff" in text(viewer)
    assert "dashed" not in text(viewer)
    click(viewer, "Chart in hindsight")
    assert "dashed: in hindsight" in text(viewer)


def test_a_model_is_named_and_changes_the_chances(watch):
    def honest(view):
        return {move: 0.9 if (move == "bet") == ("k" in view.cards("hand:p0")) else 0.1 for move in view.moves()}

    viewer = watch(tk.game("kuhn").reach(["deal k / q", "bet"]), seat=1, model=honest)
    assert re.search("King 90%.*honest", text(viewer))
    ask(viewer, "p0 holds k")
    assert re.search("90%.*p0 bets", text(viewer))
    choose(viewer, "Model", "Even play")
    assert "50%" in text(viewer)
    assert "90%" not in text(viewer)


COIN = """EFG 2 R "Coin" { "Caller" "Tosser" } ""
c "" 1 "" { "heads" 1/4 "tails" 3/4 } 0
p "" 1 1 "" { "call" "fold" } 0
t "" 1 "" { 1 -1 }
t "" 2 "" { 0 0 }
p "" 1 1 "" { "call" "fold" } 0
t "" 3 "" { -1 1 }
t "" 2 "" { 0 0 }
"""


def test_a_game_without_cards_can_be_watched_and_entered(watch, tmp_path):
    (tmp_path / "coin.efg").write_text(COIN)
    viewer = watch(tk.read_efg(tmp_path / "coin.efg").reach(["heads"]))
    assert "Chance: heads" not in text(viewer)
    assert re.search("tails 75%.*heads 25%", text(viewer), re.IGNORECASE)
    viewer.seat = 1
    assert "doesn't say what this seat sees" in text(viewer)
    assert "heads" not in sent(viewer)
    viewer.seat, viewer.step = "open", 0
    click(viewer, "Edit")
    for move in "tails", "call":
        assert f"move:{move}" in html(viewer)
        send(viewer, move=move)
    assert "Chance: tails" in text(viewer)
    assert viewer._navigator.now.payoffs == (-1, 1)


@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_can_be_watched_to_its_end(watch, name, monkeypatch):
    end = playout(tk.game(name), 0)[-1]
    monkeypatch.setattr(controller.ViewerController, "_bar", lambda *_: None)  # one belief a step
    viewer = watch(end)
    assert (end.result.reason or "The game is over.") in text(viewer)
    assert "tk-treemap" in html(viewer)
    assert "tk-error" not in html(viewer)


@pytest.mark.parametrize(
    "comment",
    [
        "<script>alert(1)</script>",
        "[a](javascript:alert(1))",
        "[a](JAVA&#x53;CRIPT:b)",
        "<data:text/html,a>",
        "![a](b)",
    ],
)
def test_markdown_is_safe(comment):
    assert re.findall(r"<\w+", markdown(f"**So** {comment}")) == ["<p", "<strong"]


def test_names_stay_text_in_every_pane(watch):
    replay = tk.Replay.from_moves(GAME, [DEAL, "embalm lady"], names=["<x-a>", '"><x-b>', "Chiyo"])
    viewer = watch(replay, seat=0, step=2)
    for event in ["mind 1", "tab cards", "cell 0 0 0", "tab graph", "tab moves", "editing"]:
        send(viewer, event)
        assert "<x-" not in sent(viewer).replace(repr(viewer), "")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seat": "Chyio"}, "did you mean '[Cc]hiyo'"), ({"seat": 3}, "no seat 3"), ({"step": 5}, "steps 0 to 4")],
)
def test_bad_arguments_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        tk.watch(short_game(), **options)

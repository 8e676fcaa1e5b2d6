import json
import re
from html import unescape
from threading import Event, RLock
from types import SimpleNamespace

import ipywidgets
import pytest
from playouts import playout

import tablekit as tk
from tablekit.controllers.jobs import Errand, Errands
from tablekit.drawing.narration import markdown
from tablekit.figures import heatmap
from tablekit.progress import tracked
from tablekit.replay.tree import Claim, Question
from tablekit.widgets.surface import Surface

NAMES = ["Aki", "Ben", "Chiyo"]
DECK = ["president", "criminal", "alien", "lady", "lady", "library", "talent", "health", "class"]
GAME = tk.game("embalming", players=3, deck=DECK)
DEAL = "deal lady library president / alien criminal talent / class health lady"
OTHER_DEAL = "deal lady library president / class health lady / alien criminal talent"


def short_game(*moves):
    return tk.Replay.from_moves(GAME, moves or [DEAL, "embalm lady", "embalm alien", "suspect p0 class"], names=NAMES)


@pytest.fixture
def watch():
    made = []
    yield lambda *arguments, **options: made.append(tk.watch(*arguments, **options)) or made[-1]
    for viewer in made:
        viewer.close()
        settle(viewer)


def settle(viewer):
    viewer._tools.errands.wait()
    viewer._pane.errands.wait()


def widgets(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from widgets(child)


def sent(viewer):
    """All that the browser holds."""
    settle(viewer)
    states = [{k: v for k, v in w.get_state().items() if k not in ("_esm", "_css")} for w in widgets(viewer)]
    text = json.dumps([states, viewer._repr_mimebundle_()["text/html"], repr(viewer)], default=str, ensure_ascii=False)
    return re.sub(r"IPY_MODEL_\w+|[0-9a-f-]{36}", "", text)


def text(viewer):
    settle(viewer)
    html = " ".join(w.value for w in widgets(viewer) if isinstance(w, Surface) and not w.value.startswith("<style"))
    return " ".join(unescape(re.sub("<style>.*?</style>|<.*?>", "", html, flags=re.DOTALL)).split())


def click(viewer, words):
    """Click the button, link or spot that has these words."""
    settle(viewer)
    for widget in widgets(viewer):
        if isinstance(widget, ipywidgets.Button) and words in (widget.description, widget.tooltip):
            return widget.click()
        for spot, label in (
            re.findall('data-click="([^"]*)"[^>]*>([^<]*)', widget.value) if isinstance(widget, Surface) else ()
        ):
            if words in (unescape(spot), unescape(label)):
                return widget.receive({"click": unescape(spot)})
    raise AssertionError(f"nothing to click for {words!r} in {text(viewer)}")


def test_buttons_keys_and_the_slider_step(watch):
    viewer = watch(short_game(), seat="ben")
    for button, step in ("Next", 1), ("Last", 4), ("Next", 4), ("Back", 3), ("First", 0), ("Back", 0):
        click(viewer, button)
        assert viewer.step == viewer._slider.value == step
    viewer._slider.value = 2
    assert "Aki lays a card in the embalming row." in text(viewer)
    viewer._table.receive({"key": "ArrowRight"})
    assert (
        repr(viewer) == "<viewer of Embalming Girl, step 3 of 4, as Ben sees it: Ben lays Alien in the embalming row.>"
    )
    viewer._seats.value = "spectator"
    assert viewer.seat is None and "Alien" not in text(viewer)


@pytest.mark.parametrize("editing", [False, True])
def test_a_seat_is_sent_the_same_whatever_it_did_not_see(watch, editing):
    one, other = short_game(), short_game(OTHER_DEAL, "embalm lady", "embalm health", "suspect p0 talent")
    node = one.main_line[2]
    node.comments[1], node.claims, node.question = (
        "secret",
        [Claim("p1 holds alien", 1)],
        Question("?", ("play talent",)),
    )
    node.add("embalm talent").audience = 1
    one.main_line[3].add("play health")
    other.main_line[3].add("play alien")
    viewers = watch(one, seat=0), watch(other, seat=0)
    for step in range(5):
        for viewer in viewers:
            viewer.step, viewer._editing.value = step, editing
            viewer._pane.box.value = "Ben holds Criminal"
        assert sent(viewers[0]) == sent(viewers[1])
    viewers[0].step, viewers[0].seat = 2, "open"
    assert "secret" in sent(viewers[0])
    viewers[0].seat = 0
    assert "secret" not in sent(viewers[0]) and "true on this table" not in sent(viewers[0])


def test_a_square_says_why_and_a_counter_example_opens(watch):
    viewer = watch(short_game(), seat=0, step=3)

    def press(row, card):
        settle(viewer)
        layout, trace = viewer._pane.figure.layout, viewer._pane.figure.data[0]
        point = SimpleNamespace(xs=[layout.xaxis.ticktext.index(card)], ys=[layout.yaxis.ticktext.index(row)])
        trace._dispatch_on_click(point, None)

    press("embalming row 2", "Criminal")
    assert "Aki knows that this is false" in text(viewer) and "the Criminal can't be laid" in text(viewer)
    press("Ben's hand", "Criminal")
    assert "Aki doesn't know" in text(viewer)
    click(viewer, "where it is false")
    assert "A possible world, not what happened" in text(viewer)
    assert "criminal" in viewer._study.now.cards("hand:p2")
    assert viewer._study.now.view(0) == viewer.replay.views(0)[3]
    click(viewer, "Back to the game")
    assert (viewer.seat, viewer.step) == (0, 3) and "possible world, not" not in text(viewer)


def test_errors_show_in_the_widget(watch, monkeypatch):
    viewer = watch(short_game(), seat="open", step=2)
    viewer._pane.box.value = "Ben holds crimnal"
    assert "did you mean" in text(viewer) and viewer._pane.box.value == "Ben holds crimnal"
    viewer._editing.value, viewer._editor.typed.value = True, "suspect p0 criminal"
    assert "the Criminal can't be laid as a suspicion" in text(viewer)
    assert viewer.replay == short_game()
    monkeypatch.setattr(heatmap, "belief", lambda view, samples: 1 / 0)
    viewer.seat = 2
    assert "ZeroDivisionError" in text(viewer)
    monkeypatch.undo()
    click(viewer, "Try again")
    assert "ZeroDivisionError" not in text(viewer) and "Chiyo knows" in viewer._pane.figure.layout.title.text


def test_the_table_does_not_wait_and_the_next_steps_are_worked_out_ahead(watch, monkeypatch):
    free, asked = Event(), []
    monkeypatch.setattr(
        heatmap, "belief", lambda view, samples: free.wait() and (asked.append(view) or tk.belief(view))
    )
    viewer = watch(short_game(), seat=0)
    viewer.step = 2
    assert "Aki lays Lady" in viewer._words.value and "Working out" in viewer._pane.status.value
    free.set()
    settle(viewer)
    assert set(asked) == set(viewer.replay.views(0))
    asked.clear()
    viewer.step = 3
    # This is what a reloaded page is given.
    assert "embalming row 2" in viewer._pane.figure.get_state()["_widget_layout"]["yaxis"]["ticktext"]
    settle(viewer)
    assert not asked and viewer._pane.drawn[0] == viewer.replay.views(0)[3]


def test_long_work_reports_progress_and_stops():
    reported, results = Event(), []
    errands = Errands(RLock(), lambda line: "counting" in line and reported.set())
    errands.want([Errand(1, "Long", lambda: sum(tracked(iter(int, 1), "counting")), results.append, results.append)])
    reported.wait()
    errands.want([Errand(2, "Short", lambda: "done", results.append, results.append)])
    errands.wait()
    assert results == ["done"]


def test_annotate_branch_promote_delete_and_undo(watch):
    replay = short_game()
    viewer = watch(replay, seat=1, step=2)
    viewer._editing.value, viewer._editor.audience.value = True, 1
    viewer._editor.comment.value = "Only for *Ben*"
    for words in "!?", "hand:p1/talent", "p2":
        click(viewer, words)
    assert replay.main_line[2].comments == {1: "Only for *Ben*"} and replay.main_line[2].mark == "!?"
    assert [child.move for child in replay.main_line[2].children] == ["embalm alien", "suspect p2 talent"]
    assert "A variation from step 3" in text(viewer)
    assert viewer._pane.drawn[0] == GAME.reach([DEAL, "embalm lady", "suspect p2 talent"]).view(1)
    viewer._editor.branch.value, viewer.seat = 1, 0
    assert viewer.step == 2 and "Only for" not in text(viewer) and "What if" not in text(viewer)
    viewer.seat = 1
    click(viewer, "Next")
    viewer._table.receive({"key": "ArrowDown"})
    click(viewer, "Promote")
    assert replay.moves[-1] == "suspect p2 talent"
    click(viewer, "Delete from here")
    assert replay.moves == short_game().moves and len(replay.main_line[2].children) == 1
    for _ in range(6):
        click(viewer, "Undo")
    assert replay == short_game() and viewer._editor.undo.disabled


def test_saving_asks_before_it_overwrites(watch, tmp_path):
    file = tmp_path / "game.replay"
    file.write_text("someone's work")
    viewer = watch(short_game())
    viewer._editing.value, viewer._editor.path.value = True, str(tmp_path / "game")
    click(viewer, "Save")
    assert "is already there" in text(viewer) and file.read_text() == "someone's work"
    click(viewer, "Overwrite")
    assert tk.read(file) == viewer.replay
    file.write_text(changed := file.read_text() + "# a later thought\n")
    viewer._editor.comment.value = "Mine"
    click(viewer, "Save")
    assert "has changed on disk" in text(viewer)
    click(viewer, "Keep the file")
    assert file.read_text() == changed and viewer._editor.confirmation.layout.display == "none"


def test_a_question_takes_any_of_its_answers(watch):
    viewer = watch(short_game(), seat=1, step=2)
    viewer._editing.value, viewer._editor.prompt.value = True, "Where does the Alien go?"
    viewer._editor.answers.value = "embalm alien", "suspect p0 alien"
    viewer._editing.value = False
    assert "Guess Ben's move. Where does the Alien go?" in text(viewer) and "Ben lays" not in text(viewer)
    for seat, verdict in ("p2", "Not this one"), ("p0", "Right. Ben lays Alien on Aki as a suspicion. Also right"):
        click(viewer, "hand:p1/alien")
        click(viewer, seat)
        assert verdict in text(viewer)
    assert viewer.replay.moves == short_game().moves


def test_other_seats_of_a_one_chair_record_are_labelled_possible_worlds(watch):
    record = short_game().seen_by(0)[0]
    viewer = watch(record, step=3)
    assert viewer.seat == 0 and "possible world" not in text(viewer)
    viewer._seats.value = "open"
    assert "A possible world, not what happened" in text(viewer) and "possible world" in repr(viewer)
    assert viewer._study.now.view(0) == record.views(0)[3]
    click(viewer, "Another world")
    click(viewer, "Next")
    viewer.seat = "Aki"
    assert viewer.step == 4 and "possible world" not in text(viewer)
    assert "possible world" in repr(watch(record, seat=2))


def test_a_seat_explores_a_possible_world_and_reviews_itself(watch):
    replay = short_game()
    viewer = watch(replay, seat=0, step=4)
    click(viewer, "Explore")
    assert "Exploring a possible world" in text(viewer) and len(viewer._tools.children) == 2
    click(viewer, "Review")
    assert "Weighed 1 decision" in text(viewer) and list(replay.main_line[2].comments) == [0]
    viewer._editing.value = True
    click(viewer, "Undo")
    assert replay == short_game()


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
    assert "heads" not in text(viewer) and "Chance moves." in text(viewer)
    assert [row[0] for row in viewer._pane.figure.data[0].text] == ["75", "25"]
    viewer.seat = 1
    assert "doesn't say what this seat sees" in text(viewer) and "heads" not in sent(viewer)
    viewer.seat, viewer.step, viewer._editing.value = "open", 0, True
    for move in "tails", "call":
        click(viewer, move)
    assert "Chance: tails" in text(viewer) and viewer._study.now.payoffs == (-1, 1)


@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_can_be_watched_to_its_end(watch, name):
    end = playout(tk.game(name), 0)[-1]
    viewer = watch(end)
    assert (end.result.reason or "The game is over.") in text(viewer)
    assert viewer._pane.drawn == (end.view(0), None)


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


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seat": "Chyio"}, "did you mean 'chiyo'"), ({"seat": 3}, "no seat 3"), ({"step": 5}, "steps 0 to 4")],
)
def test_bad_arguments_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        tk.watch(short_game(), **options)

import json
import re
from html import unescape
from threading import Event

import ipywidgets
import pytest
from playouts import playout

import tablekit as tk
from tablekit.analysis.review import reviews
from tablekit.replay.tree import Claim, Question
from tablekit.ui import belief_panel as inquiry
from tablekit.ui.viewer import reviewer
from tablekit.ui.viewer.drawing import markdown

NAMES = ["Aki", "Ben", "Chiyo"]
DECK = ["president", "criminal", "alien", "lady", "lady", "library", "talent", "health", "class"]
GAME = tk.game("embalming", players=3, deck=DECK)
DEAL = "deal lady library president / alien criminal talent / class health lady"
OTHER_DEAL = "deal lady library president / class health lady / alien criminal talent"


def short_game(*moves):
    return tk.Replay.from_moves(GAME, moves or [DEAL, "embalm lady", "embalm alien", "suspect p0 class"], names=NAMES)


@pytest.fixture
def watch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reviews, "WORK", 10_000)
    made = []
    yield lambda *arguments, **options: made.append(tk.watch(*arguments, **options)) or made[-1]
    for viewer in made:
        viewer.close()
        settle(viewer)


def settle(viewer):
    viewer._watching.jobs.wait()
    viewer._watching.inquiry.jobs.wait()


def html(viewer):
    settle(viewer)
    return viewer._screen.value


def sent(viewer):
    """All that the browser holds."""
    still = viewer._repr_mimebundle_()["text/html"]
    held = [html(viewer), still, repr(viewer), len(viewer._lodging.children)]
    return re.sub(r"[0-9a-f-]{32,36}", "", json.dumps(held, default=str, ensure_ascii=False))


def text(viewer):
    return " ".join(unescape(re.sub("<.*?>", " ", html(viewer), flags=re.DOTALL)).split())


def send(viewer, click=None, **event):
    settle(viewer)
    viewer._screen.receive(event if click is None else {"click": click, **event})


def click(viewer, words):
    """Click the button or link that starts with these words."""
    for spot, label in re.findall('data-click="([^"]*)"[^>]*>([^<]*)', html(viewer)):
        if unescape(spot) == words or unescape(label).startswith(words):
            return send(viewer, unescape(spot))
    raise AssertionError(f"nothing to click for {words!r} in {text(viewer)}")


def fill(viewer, hint, value):
    """Change the last field with this hint or label."""
    fields = re.findall(
        f'data-change="([^"]*)" placeholder="{hint}|>{hint} <select data-change="([^"]*)"', html(viewer)
    )
    send(viewer, "".join(fields[-1]), value=value)


def option(viewer, label):
    return re.search(f'<option value="(\\d+)"[^>]*>{label}<', html(viewer))[1]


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
    assert viewer.seat is None and "lays the Alien" not in text(viewer)
    assert json.loads(json.dumps(viewer._watching.frame()))["step"] == 3


def test_a_move_sent_twice_is_made_once(watch):
    viewer = watch(short_game(DEAL), seat="open", step=1)
    click(viewer, "Edit")
    for _ in range(2):
        send(viewer, move="embalm lady", step=1)
    assert viewer.replay.moves[1:] == ["embalm lady"] and "tk-error" not in html(viewer)


def twins():
    """Two games that look the same to Aki, annotated with all that Aki didn't see."""
    one, other = short_game(), short_game(OTHER_DEAL, "embalm lady", "embalm health", "suspect p0 talent")
    node = one.main_line[2]
    node.comments[1], node.claims = "secret", [Claim("p1 holds alien", 1)]
    node.question = Question("?", ("play talent",))
    node.add("embalm talent").audience = 1
    one.main_line[3].mark, other.main_line[4].mark = "!", "??"
    node.add("play talent")
    one.main_line[3].add("play health").audience = other.main_line[3].add("play talent").audience = "public"
    return one, other


@pytest.mark.parametrize("mode", ["reading", "editing", "reviewed before", "reviewed here"])
def test_a_seat_is_sent_the_same_whatever_it_did_not_see(watch, mode):
    games = [tk.review(game, playouts=20).replay if mode == "reviewed before" else game for game in twins()]
    viewers = [watch(game, seat=0) for game in games]
    for viewer in viewers if mode in ("editing", "reviewed here") else ():
        click(viewer, "Edit" if mode == "editing" else "Review")
    for step in range(5):
        for query in "Ben holds Criminal", "":
            for viewer in viewers:
                settle(viewer)
                viewer.step = step
                send(viewer, "ask", fields={"query": query})
            assert sent(viewers[0]) == sent(viewers[1])
    for viewer in viewers:
        send(viewer, key="ArrowDown")
    assert sent(viewers[0]) == sent(viewers[1]) and "Show it" in text(viewers[0])
    viewers[0].step, viewers[0].seat = 2, "open"
    assert "secret" in sent(viewers[0])
    viewers[0].seat = 0
    assert "secret" not in sent(viewers[0]) and "true on this table" not in sent(viewers[0])


def test_a_what_if_that_shows_cards_asks_first(watch):
    viewer = watch(twins()[0], seat=0, step=3)
    click(viewer, "What if: another move by Chiyo")
    assert viewer.step == 3 and "Chiyo plays" not in text(viewer)
    click(viewer, "Show it")
    assert viewer.step == 4 and "Chiyo plays" in text(viewer)
    viewer.seat = 1
    assert viewer.step == 3 and "Chiyo plays" not in text(viewer)


def test_a_square_says_why_and_a_counter_example_opens(watch):
    viewer = watch(short_game(), seat=0, step=3)

    def press(row, card):
        settle(viewer)
        block = viewer._watching.inquiry.grid.blocks[0]
        click(viewer, f"cell 0 {block.rows.index(row)} {block.columns.index(card)}")

    press("embalming row 1", "Lady")
    assert "Aki knows that this is true" in text(viewer)
    click(viewer, "reason 0")
    assert viewer.step == 2 and "Aki knows that this is true" in text(viewer)
    assert 'tk-lit" data-spot="embalming#1"' in html(viewer)
    click(viewer, "Back to step 3")
    press("Ben's hand", "Criminal")
    assert "Aki doesn't know" in text(viewer)
    click(viewer, "Why not?")
    here, beside = html(viewer).split("tk-other")
    assert 'tk-lit" data-spot="hand:p1"' in here and 'tk-lit" data-spot="hand:p2/criminal"' in beside
    click(viewer, "Step through")
    assert "A possible world, not what happened" in text(viewer)
    assert "criminal" in viewer._study.now.cards("hand:p2")
    assert viewer._study.now.view(0) == viewer.replay.views(0)[3]
    click(viewer, "Back to the game")
    assert (viewer.seat, viewer.step) == (0, 3) and "possible world, not" not in text(viewer)


def test_errors_show_in_the_widget(watch, monkeypatch):
    viewer = watch(short_game(), seat="open", step=2)
    send(viewer, "ask", fields={"query": "Ben holds crimnal"})
    assert "did you mean" in text(viewer) and 'value="Ben holds crimnal"' in html(viewer)
    click(viewer, "Edit")
    send(viewer, "type", fields={"line": "suspect p0 criminal"})
    assert re.search("tk-desk.*can&#x27;t be laid as a suspicion.*tk-picker", html(viewer))
    assert viewer.replay == short_game()
    with monkeypatch.context() as patch:
        patch.setattr(inquiry, "belief", lambda view, **options: 1 / 0)
        viewer.seat = 2
        assert "ZeroDivisionError" in text(viewer)
    click(viewer, "Try again")
    assert "ZeroDivisionError" not in text(viewer) and "Chiyo knows" in text(viewer)


def test_a_step_that_cannot_be_drawn_says_why(watch, monkeypatch):
    viewer = watch(short_game(), step=1)
    monkeypatch.setattr(type(GAME), "scene", lambda game, board: 1 / 0)
    viewer.step = 2
    assert "ZeroDivisionError" in text(viewer)


def test_others_sealed_votes_need_no_click_until_they_are_opened(watch):
    record = tk.Replay.from_moves(game := tk.game("avalon", players=5), playout(game, 0)[-1].history).seen_by(0)[0]
    vote = next(node for node in record.main_line if node.move.startswith("vote"))
    vote.delete()
    viewer = watch(record, step=-1)
    click(viewer, "Edit")
    send(viewer, move=vote.move)
    send(viewer, move="?")
    for _ in range(4):
        click(viewer, "yes")
    assert [note.count("yes") >= 4 for note in record.main_line[vote.depth + 4].notes] == [True]


def test_the_table_does_not_wait_and_the_next_steps_are_worked_out_ahead(watch, monkeypatch):
    free, asked = Event(), []
    monkeypatch.setattr(inquiry, "belief", lambda view, **_: free.wait() and (asked.append(view) or tk.belief(view)))
    viewer = watch(short_game(), seat=0)
    viewer.step = 2
    waiting = viewer._screen.value
    free.set()
    assert "Aki lays" in waiting and "Working out" in waiting
    settle(viewer)
    assert set(asked) == set(viewer.replay.views(0))
    asked.clear()
    viewer.step = 3
    assert "embalming row 2" in viewer._screen.value
    settle(viewer)
    assert not asked


def test_closing_frees_every_widget_and_stops_the_work(watch):
    alive = set(ipywidgets.widgets.widget._instances)
    viewer = watch(short_game(), seat="open", step=2)
    for tool in "Review", "Explore":
        click(viewer, tool)
    settle(viewer)
    viewer.close()
    assert set(ipywidgets.widgets.widget._instances) <= alive
    viewer._watching.inquiry.follow()
    assert not viewer._watching.inquiry.jobs.busy


def test_annotate_branch_promote_delete_and_undo(watch):
    replay = short_game()
    viewer = watch(replay, seat=1, step=2)
    click(viewer, "Edit")
    fill(viewer, "Comment", "Only for *Ben*")
    send(viewer, move="suspect p2 talent")
    click(viewer, "!?")
    node = replay.main_line[2]
    assert node.comments == {1: "Only for *Ben*"} and node.children[1].mark == "!?"
    assert [child.move for child in node.children] == ["embalm alien", "suspect p2 talent"]
    assert "A variation from step 3" in text(viewer)
    fill(viewer, "Variation for", option(viewer, "Ben only"))
    viewer.seat = 0
    assert viewer.step == 2 and "Only for" not in text(viewer) and "What if" not in text(viewer)
    viewer.seat = 1
    click(viewer, "next")
    send(viewer, key="ArrowDown")
    click(viewer, "Promote")
    assert replay.moves[-1] == "suspect p2 talent"
    click(viewer, "Delete from here")
    assert replay.moves == short_game().moves and len(replay.main_line[2].children) == 1
    for _ in range(6):
        click(viewer, "Undo")
    assert replay == short_game() and "Undo" not in text(viewer) and "Unsaved" not in text(viewer)


def test_a_comment_goes_to_the_readers_who_are_chosen_after_it(watch):
    viewer = watch(short_game(), seat="open", step=2)
    send(viewer, "ask", fields={"query": "Ben holds Alien"})
    click(viewer, "Edit")
    fill(viewer, "Comment", "A secret")
    fill(viewer, "For", option(viewer, "Ben only"))
    assert viewer.replay.main_line[2].comments == {1: "A secret"}


@pytest.mark.parametrize(("seat", "others"), [("open", [0, 1, 2, None]), (1, [0, 2, None])])
def test_a_comment_is_for_the_view_that_it_was_written_in(watch, seat, others):
    viewer = watch(short_game(), seat=seat, step=2)
    click(viewer, "Edit")
    fill(viewer, "Comment", "A spoiler")
    fill(viewer, "Claims", "Ben holds Criminal")
    saved = tk.Replay.from_text(viewer.replay.to_text())
    assert saved.main_line[2].comments == {seat: "A spoiler"}
    for other in others:
        assert not re.search("A spoiler|Ben holds", sent(watch(saved, seat=other, step=2)))
        assert "A spoiler" not in saved.seen_by(other)[0].to_text()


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


@pytest.mark.parametrize("draft_is_written", ["before", "after"])
def test_restoring_a_draft_keeps_work_that_was_saved_since(watch, draft_is_written):
    short_game().save("game.replay")
    first = watch("game.replay", seat=0, step=2)
    click(first, "Edit")
    if draft_is_written == "before":
        fill(first, "Comment", "Half a thought")
    newer = tk.read("game.replay")
    newer.main_line[2].comments[0] = "An evening of analysis"
    newer.main_line[2].add("embalm talent").mark = "!"
    newer.save()
    if draft_is_written == "after":
        fill(first, "Comment", "Half a thought")
    second = watch("game.replay")
    click(second, "Restore")
    send(second, "save", fields={"file": "game.replay"})
    newer.main_line[2].comments[0] += "\n\nHalf a thought"
    assert tk.read("game.replay") == newer


def test_a_name_with_a_dot_gets_its_ending(watch, tmp_path):
    send(watch(short_game()), "save", fields={"file": "game 12.29"})
    assert tk.read(tmp_path / "game 12.29.replay") == short_game()


def test_an_answer_says_how_its_question_was_read(watch):
    viewer = watch(short_game(), step=2)
    send(viewer, "ask", fields={"query": "p1 has criminal"})
    assert re.search("Read as: [^.]*Ben[^.]*Criminal", text(viewer))


def test_saving_asks_before_it_overwrites(watch, tmp_path):
    file = tmp_path / "game.replay"
    file.write_text("someone's work")
    viewer = watch(short_game())
    click(viewer, "Edit")
    send(viewer, "save", fields={"file": "game"})
    assert "is already there" in text(viewer) and file.read_text() == "someone's work"
    click(viewer, "Overwrite")
    assert tk.read(file) == viewer.replay
    file.write_text(changed := file.read_text() + "# a later thought\n")
    fill(viewer, "Comment", "Mine")
    send(viewer, "save", fields={"file": "game"})
    assert "has changed on disk" in text(viewer)
    click(viewer, "Keep the file")
    assert file.read_text() == changed and "Unsaved" in text(viewer)


def test_nothing_is_saved_into_the_installation(watch):
    viewer, master = watch(short_game()), tk.__path__[0] + "/course/master.replay"
    send(viewer, "save", fields={"file": master})
    assert "part of the installation" in text(viewer) and viewer.replay.path is None


def test_saving_says_when_no_deal_explains_the_record(watch):
    record = tk.Replay(GAME, names=NAMES, chair=0)
    record.root.add("deal lady library president / ? / ?").add("embalm lady").add("play president")
    viewer = watch(record)
    send(viewer, "save", fields={"file": "slip"})
    assert re.search("Saved slip.replay.*no deal explains.*step 3", text(viewer))


def test_unsaved_edits_show_and_survive_as_a_draft(watch, tmp_path):
    short_game().save("game.replay")
    first = watch("game.replay", step=2)
    click(first, "Edit")
    fill(first, "Comment", "Half a thought")
    click(first, "Edit")
    assert "Unsaved" in text(first) and "Unsaved" in text(watch(first.replay))
    second = watch("game.replay")
    click(second, "Restore")
    assert second.replay == first.replay and "Unsaved" in text(second)
    send(second, "save", fields={"file": "game.replay"})
    assert tk.read("game.replay") == first.replay and not list(tmp_path.glob("autosave/*/*"))
    assert "draft" not in text(watch("game.replay"))


def test_a_question_takes_any_of_its_answers(watch):
    viewer = watch(short_game(), seat=1, step=2)
    click(viewer, "Edit")
    fill(viewer, "The question", "Where does the Alien go?")
    click(viewer, "edit answer suspect p0 alien")
    click(viewer, "Edit")
    assert "Guess Ben's move. Where does the Alien go?" in text(viewer) and "Ben lays" not in text(viewer)
    for seat, verdict in ("p2", "Not this one"), ("p0", "Right.*Also right"):
        send(viewer, move=f"suspect {seat} alien")
        assert re.search(verdict, text(viewer))
    assert viewer.replay.moves == short_game().moves


def test_other_seats_of_a_one_chair_record_are_labelled_possible_worlds(watch):
    record = short_game().seen_by(0)[0]
    viewer = watch(record, step=3)
    assert viewer.seat == 0 and "possible world" not in text(viewer)
    click(viewer, "All cards open")
    assert "A possible world, not what happened" in text(viewer) and "possible world" in repr(viewer)
    assert viewer._study.now.view(0) == record.views(0)[3]
    click(viewer, "Another world")
    click(viewer, "next")
    viewer.seat = "Aki"
    assert viewer.step == 4 and "possible world" not in text(viewer)
    assert "possible world" in repr(watch(record, seat=2))


def test_a_seat_explores_a_possible_world_and_reviews_itself(watch):
    replay = short_game()
    viewer = watch(replay, seat=0, step=4)
    click(viewer, "Explore")
    assert "Exploring a possible world" in text(viewer) and viewer._lodging.children
    click(viewer, "Back")
    click(viewer, "Review")
    assert "Aki :" in text(viewer) and "Ben :" not in text(viewer) and "hindsight" not in text(viewer)
    assert viewer._lodging.children and replay == short_game()


def test_a_review_links_to_turning_points_and_outlasts_a_change_of_seat(watch, monkeypatch):
    replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"], names=NAMES[:2])
    viewer = watch(replay, seat=0)
    click(viewer, "Review")
    assert "Ben folds" not in text(viewer)
    monkeypatch.setattr(reviewer, "review", None)
    viewer.seat = "Ben"
    assert "Better" in text(viewer)
    click(viewer, "main 3")
    assert viewer.step == 3
    click(viewer, "Write it")
    assert replay.main_line[3].mark == "?" and list(replay.main_line[3].comments) == [1]
    click(viewer, "Undo")
    viewer.seat = "open"
    assert "hindsight" not in viewer._lodging.children[0].layout.title.text and not replay.main_line[3].mark
    click(viewer, "Chart in hindsight")
    settle(viewer)
    assert "in hindsight" in viewer._lodging.children[0].layout.title.text


def test_a_model_is_named_and_says_which_moves_shifted_a_chance(watch):
    def honest(view):
        return {move: 0.9 if (move == "bet") == ("k" in view.cards("hand:p0")) else 0.1 for move in view.moves()}

    viewer = watch(tk.game("kuhn").reach(["deal k / q", "bet"]), seat=1, model=honest)
    send(viewer, "ask", fields={"query": "p0 holds k"})
    assert re.search("The chance is 90%, if .*honest.*p0 bets.*40 points", text(viewer))
    fill(viewer, "Model", "1")
    assert "The chance is 50%, if every seat picks evenly" in text(viewer) and "points" not in text(viewer)


def test_a_step_is_changed_removed_and_inserted_in_place(watch):
    replay = short_game()
    replay.main_line[4].comments[None] = "Stays"
    viewer, original = watch(replay, seat="open", step=2), replay.copy()
    click(viewer, "Edit")
    click(viewer, "Change")
    assert "embalm lady" in html(viewer).partition('name="line"')[2][:200].lower()
    send(viewer, move="embalm library")
    assert replay.moves == [original.moves[0], "embalm library", *original.moves[2:]] and viewer.step == 2
    click(viewer, "Remove")
    assert len(replay.moves) == 1 and "embalm alien" in html(viewer) and "Stays" in replay.to_text()
    send(viewer, "type", fields={"line": "Aki embalms the Lady"})
    assert replay == original
    for _ in range(3):
        click(viewer, "Undo")
    assert replay == original and "Undo" not in text(viewer)


def test_a_bad_record_opens_and_is_mended_and_saved_whole(watch, tmp_path):
    good = short_game().to_text()
    (file := tmp_path / "bad.replay").write_text(good.replace("embalm alien", "embalm xyzzy"))
    viewer = watch(file)
    assert "after step 2" in text(viewer) and "xyzzy" not in sent(viewer)
    click(viewer, "Mend them")
    send(viewer, "save", fields={"file": "bad.replay"})
    assert "xyzzy" in file.read_text() and "suspect" in file.read_text()
    kept = unescape(re.search('name="text".*?>(.*?)</textarea>', html(viewer), re.DOTALL)[1])
    send(viewer, "mend retype 0", fields={"text": kept.replace("xyzzy", "Alien")})
    assert viewer.replay == short_game()


def test_one_chair_offers_what_can_be_and_flags_what_cannot(watch):
    viewer = watch(tk.Replay(GAME, names=NAMES, chair=0))
    for card in "Lady", "Library", "Student President":
        click(viewer, card)
    send(viewer, "type", fields={"line": "embalm Lady"})
    offered = re.search('data-moves="(.*?)"', html(viewer))[1]
    assert "play talent" in offered and "play president" not in offered and "?" not in text(viewer).split("do?")[1][:80]
    send(viewer, "type", fields={"line": "Ben plays Student President"})
    assert re.search("No deal explains.*can't all be true.* 1 .* 3 Ben plays", text(viewer))
    click(viewer, "Undo")
    assert "No deal" not in text(viewer) and len(viewer.replay.moves) == 2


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
    assert "Chance: heads" not in text(viewer) and "Chance moves." in text(viewer)
    assert re.findall(r"<i>(\d+)</i></td>", html(viewer)) == ["75", "25"]
    viewer.seat = 1
    assert "doesn't say what this seat sees" in text(viewer) and "heads" not in sent(viewer)
    viewer.seat, viewer.step = "open", 0
    click(viewer, "Edit")
    for move in "tails", "call":
        assert f"move:{move}" in html(viewer)
        send(viewer, move=move)
    assert "Chance: tails" in text(viewer) and viewer._study.now.payoffs == (-1, 1)


@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_can_be_watched_to_its_end(watch, name):
    end = playout(tk.game(name), 0)[-1]
    viewer = watch(end)
    assert (end.result.reason or "The game is over.") in text(viewer) and "What p0 knows" in text(viewer)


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

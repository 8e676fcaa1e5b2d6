import os
import re
from html import unescape
from pathlib import Path

import pytest
from playouts import playout
from viewing import DEAL, GAME, NAMES, ask, choose, click, fill, html, send, sent, short_game, text

import tablekit as tk


def test_a_move_sent_twice_is_made_once(watch):
    viewer = watch(short_game(DEAL), seat="open", step=1)
    click(viewer, "Edit")
    for _ in range(2):
        send(viewer, move="embalm lady", step=1)
    assert viewer.replay.moves[1:] == ["embalm lady"]
    assert "tk-error" not in html(viewer)


def test_a_refused_move_says_why_and_changes_nothing(watch):
    viewer = watch(short_game(), seat="open", step=2)
    click(viewer, "Edit")
    send(viewer, "type", fields={"line": "suspect p0 criminal"})
    assert "can't be laid as a suspicion" in text(viewer)
    assert 'value="suspect p0 criminal"' in html(viewer)
    assert viewer.replay == short_game()


def test_annotate_branch_promote_delete_and_undo(watch):
    replay = short_game()
    viewer = watch(replay, seat=1, step=2)
    click(viewer, "Edit")
    fill(viewer, "Comment", "Only for *Ben*")
    send(viewer, move="suspect p2 talent")
    click(viewer, "!?")
    node = replay.main_line[2]
    assert node.comments == {1: "Only for *Ben*"}
    assert [(child.move, child.mark) for child in node.children] == [("embalm alien", ""), ("suspect p2 talent", "!?")]
    assert "A variation from step 3" in text(viewer)
    choose(viewer, "Variation for", "Ben only")
    viewer.seat = 0
    assert viewer.step == 2
    assert not re.search("Only for|What if", text(viewer))
    viewer.seat = 1
    click(viewer, "next")
    send(viewer, key="ArrowDown")
    click(viewer, "Promote")
    assert replay.moves[-1] == "suspect p2 talent"
    click(viewer, "Delete from here")
    assert replay.moves == short_game().moves
    assert len(replay.main_line[2].children) == 1
    for _ in range(6):
        click(viewer, "Undo")
    assert replay == short_game()
    assert not re.search("Undo|Unsaved", text(viewer))


def test_a_comment_goes_to_the_readers_who_are_chosen_after_it(watch):
    viewer = watch(short_game(), seat="open", step=2)
    ask(viewer, "Ben holds Alien")
    click(viewer, "Edit")
    fill(viewer, "Comment", "A secret")
    choose(viewer, "For", "Ben only")
    choose(viewer, "Add a comment for", "every seat")
    fill(viewer, "Comment", "No secret")
    assert viewer.replay.main_line[2].comments == {1: "A secret", None: "No secret"}


@pytest.mark.parametrize(("seat", "others"), [("open", [0, 1, 2, None]), (1, [0, 2, None])])
def test_a_comment_is_for_the_view_that_it_was_written_in(watch, seat, others):
    viewer = watch(short_game(), seat=seat, step=2)
    click(viewer, "Edit")
    fill(viewer, "Comment", "A spoiler")
    fill(viewer, "Claims", "Ben holds Criminal")
    saved = tk.Replay.from_text(viewer.replay.to_text())
    assert saved.main_line[2].comments == {seat: "A spoiler"}
    for other in others:
        assert not re.search("A spoiler|Claim:", sent(watch(saved, seat=other, step=2)))
        assert "A spoiler" not in saved.seen_by(other)[0].to_text()


def test_saving_asks_before_it_overwrites(watch, tmp_path):
    file = tmp_path / "game.replay"
    file.write_text("someone's work")
    viewer = watch(short_game())
    click(viewer, "Edit")
    send(viewer, "save", fields={"file": "game"})
    assert "is already there" in text(viewer)
    assert file.read_text() == "someone's work"
    click(viewer, "Overwrite")
    assert tk.read(file) == viewer.replay
    changed = file.read_text() + "# a later thought\n"
    file.write_text(changed)
    fill(viewer, "Comment", "Mine")
    send(viewer, "save", fields={"file": "game"})
    assert "has changed on disk" in text(viewer)
    click(viewer, "Keep the file")
    assert file.read_text() == changed
    assert "Unsaved" in text(viewer)


@pytest.mark.parametrize("name", ["game 12.29", "v1.final", "game 12.29.replay"])
def test_a_name_with_a_dot_gets_its_ending(watch, tmp_path, name):
    send(watch(short_game()), "save", fields={"file": name})
    assert tk.read(tmp_path / f"{name.removesuffix('.replay')}.replay") == short_game()


def test_nothing_is_saved_into_the_installation(watch):
    viewer = watch(short_game())
    send(viewer, "save", fields={"file": tk.__path__[0] + "/course/master.replay"})
    assert "part of the installation" in text(viewer)
    assert viewer.replay.path is None


def test_saving_says_when_no_deal_explains_the_record(watch):
    record = tk.Replay(GAME, names=NAMES, chair=0)
    record.root.add("deal lady library president / ? / ?").add("embalm lady").add("play president")
    viewer = watch(record)
    send(viewer, "save", fields={"file": "slip"})
    assert re.search("Saved slip.replay.*no deal explains.*step 3", text(viewer))


def test_unsaved_edits_show_and_survive_as_a_draft(watch, tmp_path):
    short_game().save("game.replay")
    first = watch("game.replay", step=4)
    click(first, "Edit")
    click(first, "Delete from here")
    fill(first, "Comment", "Half a thought")
    click(first, "Edit")
    assert "Unsaved" in text(first)
    assert "Unsaved" in text(watch(first.replay))
    second = watch("game.replay")
    click(second, "Restore")
    assert second.replay == first.replay
    send(second, "save", fields={"file": "game.replay"})
    assert tk.read("game.replay") == first.replay
    assert not list(tmp_path.glob("autosave/*/*"))
    assert "draft" not in text(watch("game.replay"))


@pytest.mark.parametrize("draft_is_written", ["before", "after", "before, under a name that gives no base"])
def test_restoring_a_draft_keeps_work_that_was_saved_since(watch, tmp_path, draft_is_written):
    short_game().save("game.replay")
    first = watch("game.replay", seat=0, step=2)
    click(first, "Edit")
    if draft_is_written != "after":
        fill(first, "Comment", "Half a thought")
    if "no base" in draft_is_written:
        (draft,) = tmp_path.glob("autosave/drafts/*")
        os.utime(draft.rename(draft.with_stem(draft.stem.partition("-from")[0] + "-0a1b2c")), (0, 0))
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


def test_a_step_is_changed_removed_and_inserted_in_place(watch):
    replay = short_game()
    replay.main_line[4].comments[None] = "Stays"
    viewer, original = watch(replay, seat="open", step=2), replay.copy()
    click(viewer, "Edit")
    click(viewer, "Change")
    assert "embalm lady" in html(viewer).partition('name="line"')[2][:200].lower()
    send(viewer, move="embalm library")
    assert replay.moves == [original.moves[0], "embalm library", *original.moves[2:]]
    assert viewer.step == 2
    click(viewer, "Remove")
    assert len(replay.moves) == 1
    assert "embalm alien" in html(viewer)
    assert "Stays" in replay.to_text()
    send(viewer, "type", fields={"line": "Aki embalms the Lady"})
    assert replay == original
    for _ in range(3):
        click(viewer, "Undo")
    assert replay == original


def test_a_bad_record_opens_and_is_mended_and_saved_whole(watch, tmp_path):
    file = tmp_path / "bad.replay"
    file.write_text(short_game().to_text().replace("embalm alien", "embalm xyzzy"))
    viewer = watch(file)
    assert "after step 2" in text(viewer)
    assert "xyzzy" not in sent(viewer)
    click(viewer, "Mend them")
    send(viewer, "save", fields={"file": "bad.replay"})
    assert re.search("xyzzy.*suspect", file.read_text(), re.DOTALL)
    kept = unescape(re.search('name="text".*?>(.*?)</textarea>', html(viewer), re.DOTALL)[1])
    send(viewer, "mend retype 0", fields={"text": kept.replace("xyzzy", "Alien")})
    assert viewer.replay == short_game()


def test_one_chair_offers_what_can_be_and_flags_what_cannot(watch):
    viewer = watch(tk.Replay(GAME, names=NAMES, chair=0))
    for card in "Lady", "Library", "Student President":
        click(viewer, card)
    send(viewer, "type", fields={"line": "embalm Lady"})
    offered = re.search('data-moves="(.*?)"', html(viewer))[1]
    assert "play talent" in offered
    assert "play president" not in offered
    send(viewer, "type", fields={"line": "Ben plays Student President"})
    assert re.search("may be in the deal.*can't all be true.* 1 .* 3 Ben plays", text(viewer))
    click(viewer, "Undo")
    assert "can't all be true" not in text(viewer)
    assert len(viewer.replay.moves) == 2


def test_changing_one_member_of_a_team_keeps_the_rest_of_the_game(watch):
    record = tk.read(Path(__file__).parents[2] / "replays" / "jinrou-one-chair.replay")
    later = record.moves[4:30]  # The hands that are shown after these depend on who was in the team.
    viewer = watch(record, step=4)
    click(viewer, "Edit")
    click(viewer, "Change")
    send(viewer, move="team p0 p2 p4")
    assert record.moves[3] == "team p0 p2 p4"
    assert record.moves[4:30] == later


def test_others_sealed_votes_need_no_click_until_they_are_opened(watch):
    game = tk.game("avalon", players=5)
    record = tk.Replay.from_moves(game, playout(game, 0)[-1].history).seen_by(0)[0]
    vote = next(node for node in record.main_line if node.move.startswith("vote"))
    vote.delete()
    viewer = watch(record, step=-1)
    click(viewer, "Edit")
    send(viewer, move=vote.move)
    send(viewer, move="?")
    for _ in range(4):
        click(viewer, "yes")
    assert [note.count("yes") >= 4 for note in record.main_line[vote.depth + 4].notes] == [True]

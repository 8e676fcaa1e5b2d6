"""Editing, masking and saving."""

import os
from fractions import Fraction
from pathlib import Path

import pytest

import tablekit as tk
from tablekit.replay.errors import FileChanged
from tablekit.replay.masking import annotations
from tablekit.replay.nodes import PUBLIC, Claim, Question

FROZEN = Path(__file__).parent / "format1"


@pytest.fixture
def replay():
    game = tk.game("embalming", players=3)
    deal = game.deal({0: ["president", "disciplinary", "lady"], 1: ["criminal", "talent"]}).history
    return tk.Replay.from_moves(game, [*deal, "embalm lady", "embalm talent"], names=["Aki", "Ben", "Chie"])


def test_edits_leave_a_copy_alone(replay):
    before, dealt = replay.copy(), replay.main_line[1]
    assert dealt.add("Embalm  LADY") is replay.main_line[2]
    with pytest.raises(tk.IllegalMove):
        dealt.add("embalm criminal")
    assert replay == before
    leaf = dealt.add("play disciplinary").add("pick p1")
    assert leaf.path == (0, 1, 0)
    assert replay.copy().at(leaf.path).move == "pick p1"
    leaf.promote()
    assert replay.moves[1:] == ["play disciplinary", "pick p1"]
    assert replay != before
    leaf.parent.delete()
    assert replay == before
    replay.root.comments[0] = "new"
    assert replay != before


def test_a_seats_copy_holds_only_its_own_and_the_public_annotations(replay):
    dealt, own, other = replay.main_line[1:]
    own.comments = {0: "mine", 1: "SECRET", None: "SECRET", PUBLIC: "for all"}
    own.claims = [Claim("SECRET"), Claim("p0 holds president", 0)]
    own.mark, other.mark, own.aside, own.question = "!", "??", "SECRET", Question("SECRET", ("embalm talent",))
    dealt.add("embalm president").comments[PUBLIC] = "SECRET"
    dealt.add("play president").audience = PUBLIC
    masked, left_out = replay.seen_by(0)
    body = masked.to_text().partition("---")[2]
    assert all(word not in body for word in ("SECRET", "talent\n", "criminal", "??", "embalm president"))
    assert all(word in body for word in ("mine", "for all", "p0 holds president", "[!]", "play president"))
    assert [line.partition(" (")[0] for line in left_out] == [
        *("2 comments", "1 claim", "1 variation", "1 question", "1 mark", "1 # comment")
    ]
    with pytest.raises(ValueError, match="chair"):
        masked.seen_by(1)


def test_a_variation_shows_a_seat_no_card_that_it_never_saw(replay):
    peek = replay.main_line[1].add("play disciplinary")
    draw = replay.main_line[1].add("play lady")
    peek.audience = draw.audience = 0
    peek.add("pick p1")
    draw.add("pick p1").add("card criminal")
    masked, left_out = replay.seen_by(0)
    assert "criminal" not in masked.to_text().partition("---")[2]
    assert [node.move for node in masked.at((0, 1)).onward()] == ["play disciplinary", "pick p1"]
    assert left_out == ["1 variation ending (from where hidden cards would be shown)"]


def test_saving_keeps_the_files_own_comments(tmp_path):
    text = "# 1\ngame: kuhn # 2\n# 3\n---\n# 4\ndeal j / q # 5\nguess:\nanswer: bet # 6\ncheck\n( # 7\nbet\n) # 8\n# 9"
    tk.Replay.from_text(text).save(tmp_path / "a.replay")
    saved = (tmp_path / "a.replay").read_text()
    assert [line.partition("# ")[2] for line in saved.splitlines() if "#" in line] == list("123456789")


def test_a_file_that_changed_on_disk_is_not_overwritten(replay, tmp_path):
    path = tmp_path / "a.replay"
    replay.save(path)
    mine = tk.read(path)
    undone = mine.copy()
    mine.title = "first"
    mine.save()
    undone.save()
    path.write_text(theirs := path.read_text() + "# theirs\n")
    with pytest.raises(FileChanged):
        mine.save(tmp_path / "." / "a.replay")
    assert path.read_text() == theirs
    mine.save(overwrite=True)
    assert tk.read(path) == mine


def test_a_file_that_was_never_read_is_kept_as_a_backup(replay, tmp_path):
    path = tmp_path / "a.replay"
    path.write_text("game: kuhn\n---\n")
    with pytest.warns(UserWarning, match=r"a\.backup-1\.replay"):
        replay.save(path)
    tk.Replay.from_text(replay.to_text()).save(path)
    assert [file.read_text() for file in sorted(tmp_path.iterdir())] == ["game: kuhn\n---\n", replay.to_text()]


def test_a_record_that_no_deal_explains_is_saved_with_a_warning(tmp_path):
    replay = tk.Replay(tk.game("embalming", players=3), chair=0)
    dealt = replay.root.add("deal alien talent class library health newspaper / ? / ?", ["found president p1"])
    dealt.add("play alien").add("embalm ?")
    with pytest.warns(UserWarning, match="from step 2"):
        replay.save(tmp_path / "a.replay")
    assert (tmp_path / "a.replay").read_text() == replay.to_text()


def test_a_seat_is_shown_nothing_that_a_review_took_from_the_true_cards(replay):
    own, other = replay.main_line[2:]
    plain = "**tablekit review.** {}. Each move's chance, with 95% intervals:\n- `embalm lady` (played): 10%{}"
    luck = "Bad luck: no move was clearly better from what was known, but in hindsight `play lady` had 77%, against 0%"
    own.comments = {0: "Mine.\n\n" + plain.format(luck, "; in hindsight about 77% (70% to 80%)")}
    other.comments = {None: "A good game.\n\n**tablekit review.** Turning points: 77%.", 1: "77%"}
    other.mark = "?"
    own.add("play talent")
    blameless = {0: "Mine.\n\n" + plain.format("No move was clearly better from what was known", "")}
    assert annotations(own, 0).comments == replay.seen_by(0)[0].main_line[2].comments == blameless
    assert annotations(other, 0)[:2] == ("", {None: "A good game."})
    assert annotations(other, 1).mark == "?"
    assert annotations(own, 0).children == [other]
    assert annotations(own, 1).children == own.children


def test_a_failed_save_leaves_the_old_file_whole(replay, tmp_path, monkeypatch):
    path = tmp_path / "a.replay"
    replay.save(path)
    old = path.read_bytes()
    replay.root.question = Question("At a deal?", ("nonsense",))
    with pytest.raises(tk.ReplayError, match="not saved"):
        replay.save()

    def full(_):
        raise OSError(28, "no space left")

    replay.root.question, replay.title = None, "new"
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space"):
        replay.save()
    assert path.read_bytes() == old
    assert list(tmp_path.iterdir()) == [path]


class Kuhn(tk.CardGame):
    """Someone's own game, with the name of one of ours and moves that look like the grammar."""

    def zones(self):
        return [tk.Zone("deck", ["x", "y"]), tk.Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        for seat in (0, 1, 0):
            yield t.choose(seat, "saw it", "raise #1", "odds 2:1")
        return t.win([0])


def test_a_game_of_ones_own_is_supplied_by_the_reader(tmp_path):
    game, path = Kuhn(2, rake=Fraction(1, 3), Sizes=(1, 2.5), key=len), tmp_path / "own.replay"
    replay = tk.Replay.from_moves(game, ["deal x / y", "saw it", "raise #1", "odds 2:1"])
    for version in (replay.seen_by(1)[0], replay):
        path.unlink(missing_ok=True)
        version.save(path)
        assert tk.read(path, game=game) == version
    with pytest.raises(tk.ReplayError, match=r"own game.*game=\.\.\."):
        tk.read(path)
    with pytest.raises(tk.ReplayError, match="this game had rake='1/3'"):
        tk.read(path, game=Kuhn(2, rake=0, Sizes=(1, 2.5), key=len))


def test_a_game_off_the_card_table_keeps_its_moves_to_the_letter(tmp_path):
    (tmp_path / "a.efg").write_text(
        'EFG 2 R "A: game" { "A" "B" } ""\nc "" 1 "" { "Up?" 1/2 "up" 1/2 } 0\n'
        'p "" 1 1 "" { "Bet #1 (big)" "Go" } 0\nt "" 1 "" { 1 0 }\nt "" 2 "" { 0 1 }\nt "" 3 "" { 0 0 }\n'
    )
    game = tk.read_efg(tmp_path / "a.efg")
    replay = tk.Replay(game)
    for move, _ in game.start().chances():
        node = replay.root.add(move)
        for answer in node.choices():
            node.add(answer).mark = "?"
    assert len(list(replay.root.walk())) == 5
    assert tk.Replay.from_text(replay.to_text(), game=game) == replay


@pytest.mark.parametrize(
    ("name", "steps", "winners", "variations", "claims"),
    [
        ("embalming", 29, (0, 1), 3, 18),
        ("embalming-typed", 34, (0, 1), 1, 9),
        ("jinrou", 31, (0, 1), 4, 8),
        ("jinrou-typed", 31, (1,), 1, 6),
        ("baba", 24, (2,), 2, 6),
        ("baba-typed", 30, (1,), 1, 6),
    ],
)
def test_frozen_files_of_format_1_open_for_ever(name, steps, winners, variations, claims):
    """Never edit these files: if one fails, mend the reader."""
    replay = tk.read(FROZEN / f"{name}.replay")
    nodes = list(replay.root.walk())
    assert (len(replay.moves), replay.views(0)[-1].result.winners) == (steps, winners)
    assert (sum(node.starts_variation for node in nodes), sum(len(node.claims) for node in nodes)) == (
        variations,
        claims,
    )

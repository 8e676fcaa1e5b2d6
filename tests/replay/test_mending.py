"""Records with slips: they open as far as they hold, lose no line, and are mended in place."""

from pathlib import Path
from random import Random

import pytest

import tablekit as tk
from tablekit.knowledge.proof.program import Program
from tablekit.replay import mending
from tablekit.replay.files import read_leniently
from tablekit.replay.parser.reader import parse

HEAD = "game: embalming\nplayers: [Aki, Ben, Chie]\n---\n"
DEAL = (
    "deal president talent class library health newspaper / criminal homecoming homecoming lady health class"
    " / alien infected disciplinary lady library newspaper\n"
)
GAME = """\
Aki: embalm talent [!]
  > first
Ben: suspect Aki lady
(
  Ben: embalm class
)
Chie: play disciplinary
  claim: Ben holds criminal
Chie: pick Ben
Aki: suspect Ben health [?]
  [Aki] > last
"""
REPLAYS = Path(__file__).parents[2] / "replays"
SAMPLES = sorted((Path(__file__).parent / "format1").glob("*.replay"))


def leniently(text):
    return parse(text, None, tk.Replay, lenient=True)[0]


def unread(replay):
    return "\n".join(lines.text for node in replay.root.walk() for lines in node.unread)


@pytest.fixture
def replay():
    return tk.Replay.from_text(HEAD + DEAL + GAME)


def test_a_changed_step_keeps_the_later_moves_and_annotations(replay):
    mended = mending.change(replay, replay.main_line[2], "Aki embalms the Class")
    assert mended == tk.Replay.from_text(HEAD + DEAL + GAME.replace("talent", "class"))
    assert replay.moves[1] == "embalm talent"


def test_what_no_longer_fits_is_kept_and_fits_again_once_mended(replay):
    broken = mending.change(replay, replay.main_line[2], "embalm health")
    assert len(broken.moves) == 5
    assert "suspect Ben health [?]" in unread(broken)
    assert "last" in unread(broken)
    assert mending.change(broken, broken.main_line[2], "embalm talent") == replay
    retyped = mending.retype(broken, broken.main_line[-1], 0, unread(broken).replace("health", "talent"))
    assert (retyped.moves[-1], retyped.main_line[-1].comments, unread(retyped)) == (
        "suspect p1 talent",
        {0: "last"},
        "",
    )


@pytest.fixture
def jinrou():
    """Without its last step, as the hands that are then laid open tell who was really in each team."""
    replay = tk.read(REPLAYS / "jinrou-one-chair.replay")
    replay.main_line[-1].delete()
    return replay


@pytest.mark.parametrize(
    ("step", "team", "movers"),
    [
        (4, "Ada: team Ada Cy Eli", [0, 2, 4]),
        (4, "team Ada Di Bo", [0, 1, 3]),
        (10, "Eli picks the team: Bo, Di, Eli", [1, 3, 4]),
    ],
)
def test_changing_one_member_of_a_team_keeps_the_rest_of_the_game(jinrou, step, team, movers):
    mended = mending.change(jinrou, jinrou.main_line[step], team)
    assert [node.mover for node in mended.main_line[step + 1 : step + 4]] == movers
    assert unread(mended) == ""
    later = [[(node.move, node.comments) for node in its.main_line[step + 4 :]] for its in (mended, jinrou)]
    assert later[0] == later[1]


def test_a_chair_that_joins_a_team_is_asked_only_for_its_own_cards(jinrou):
    wrong = mending.change(jinrou, jinrou.main_line[10], "team Bo Di Eli")
    asked = mending.change(wrong, wrong.main_line[10], "team Ada Di Eli")
    assert len(asked.moves) == 10
    mended = mending.insert(asked, asked.main_line[-1], "submit romance yellow")
    assert (mended.moves, unread(mended)) == (jinrou.moves, "")


@pytest.mark.parametrize(
    ("body", "count", "in_the_deal"),
    [
        ("lady lady class library health president\nembalm class\nBen: play lady", "three Ladies", True),
        ("lady lady lady library health president", "three Ladies, but the deck has two", False),
        ("alien talent class library health president\nembalm class\nBen: play talent", "two Talents", True),
        ("alien talent class library health newspaper\nChie: embalm ?\nAki: play library\nsaw criminal", "", False),
    ],
)
def test_a_clash_names_its_likely_cause(body, count, in_the_deal):
    with pytest.raises(tk.ReplayError) as caught:
        tk.Replay.from_text(HEAD.replace("---", "chair: Aki\n---") + f"deal {body}")
    cause = caught.value.cause
    assert count in cause
    assert ("the deck has" in cause) == bool(count)
    assert ("may be in the deal" in cause) == in_the_deal


def test_a_removed_step_can_be_put_back(replay):
    without = mending.remove(replay, replay.main_line[5])
    assert len(without.moves) == 4
    assert "suspect Ben" in unread(without)
    assert mending.insert(without, without.main_line[-1], "pick Ben") == replay


def test_a_step_is_inserted_before_later_moves_and_their_variations(replay):
    mended = mending.insert(replay, replay.main_line[1], "embalm library\nembalm health\nembalm alien")
    assert mended.moves[4:] == replay.moves[1:]
    assert mended.main_line[5].children[1].move == "embalm class"


def test_a_variation_that_does_not_fit_leaves_the_game_whole():
    replay = leniently(HEAD + DEAL + GAME.replace("embalm class", "embalm alien"))
    assert len(replay.moves) == 6
    assert unread(replay) == "(\n  Ben: embalm alien\n)"


def test_a_note_is_mended_and_the_observations_that_clash_are_marked(tmp_path):
    body = "deal alien talent class library health newspaper\n"
    body += "Chie: embalm ?\nAki: play library\nsaw criminal\nBen: embalm ?"
    (path := tmp_path / "a.replay").write_text(HEAD.replace("---", "chair: Aki\n---") + body)
    replay = read_leniently(path)
    (rest,) = replay.main_line[-1].unread
    assert len(replay.moves) == 2
    assert {clue.step for clue in rest.clashes} == {2, 3}
    with pytest.warns(UserWarning, match="don't fit"):
        replay.save()
    assert read_leniently(path) == replay
    assert path.read_text().endswith("saw criminal\nBen: embalm ?\n")
    with pytest.raises(tk.ReplayError, match="no deal explains"):
        tk.read(path)
    mending.retype(replay, replay.main_line[-1], 0, rest.text.replace("criminal", "lady")).save()
    assert len(tk.read(path).moves) == 4


@pytest.mark.slow
@pytest.mark.parametrize("sample", [path for path in SAMPLES if path.stem != "baba-typed"], ids=lambda path: path.stem)
def test_no_comment_or_bad_line_is_lost_wherever_the_slip_is(sample):
    head, body = sample.read_text(encoding="utf-8").split("\n---\n")
    rng, lines = Random(sample.stem), body.splitlines()
    for junk in "xyzzy 42", "(", ")", "[Nobody] > who?", "answer: none":
        at = rng.randrange(len(lines))
        text = leniently("\n".join([head, "---", *lines[:at], junk, *lines[at:]])).to_text()
        comments = [line.partition("> ")[2].strip() for line in lines]
        assert all(piece in text for piece in (junk, *comments))
        assert leniently(text).to_text() == text


def test_a_long_record_is_proved_or_refuted_as_a_short_one_is():
    game = tk.read(Path(__file__).parents[2] / "replays" / "baba-first-look.replay")
    moves = game.moves[:-2] + ["draw", "card baba"] * 70
    text = tk.Replay.from_moves(game.game, moves).seen_by(1)[0].to_text()
    replay = tk.Replay.from_text(text)
    assert len(replay.moves) == len(moves)
    program = Program(replay.views(1)[-1].constraints())
    gone = tk.count([f"hand:p{seat}" for seat in game.game.seats], "baba") == 0
    assert program.solve(gone, whole=True) == "impossible"
    assert isinstance(program.solve(~gone, whole=True), list)

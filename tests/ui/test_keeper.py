import os

import pytest

from tablekit.ui.keeper import Keeper


def test_two_keepers_never_share_a_file(tmp_path):
    one, other = Keeper(tmp_path / "new" / "game.replay"), Keeper(tmp_path / "new" / "game.replay")
    for round_ in "12":
        one.write(f"one {round_}")
        other.write(f"other {round_}")
    kept = {file.name: file.read_text() for file in (tmp_path / "new").iterdir()}
    assert kept == {"game.replay": "one 2", "game-2.replay": "other 2"}
    assert one.earlier() == [other.path]


@pytest.mark.parametrize("act", [Keeper.discard, lambda keeper: keeper.write("later")])
def test_a_file_that_somebody_changed_is_left_alone(tmp_path, act):
    keeper = Keeper(tmp_path / "game.replay")
    keeper.write("mine").write_text("edited by hand")
    act(keeper)
    assert keeper.wanted.read_text() == "edited by hand"


def test_an_earlier_file_is_taken_over_and_discarded(tmp_path):
    (file := tmp_path / "game-7.replay").write_text("earlier")
    keeper = Keeper(tmp_path / "game.replay")
    keeper.take_over(file, b"earlier")
    assert keeper.write("later") == file
    keeper.discard()
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
def test_only_its_owner_may_read_a_private_file(tmp_path):
    assert Keeper(tmp_path / "class.journal", private=True).write("cards").stat().st_mode & 0o077 == 0

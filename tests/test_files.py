import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tablekit._util import files, text

RECORD = "game: kuhn\nplayers: [{}, Ben]\n---\ndeal j / q\ncheck\nbet\nfold\n"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José", "cp1252"),
        ("千恵", "cp932"),
        ("Małgosia", "cp1250"),
        ("민수", "euc_kr"),
        *(
            (name, utf)
            for name in ("Aki", "Zoë")
            for utf in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
    ],
)
def test_usual_encodings_are_read(name, encoding):
    assert files.decode(RECORD.format(name).encode(encoding)).text == RECORD.format(name)


def test_utf8_is_never_taken_for_anything_else():
    rng = Random(0)
    for _ in range(200):
        record = RECORD.format("".join(rng.choices("éŁøßあ千嬢😀♥═”ΩЖש\x07×a", k=rng.randint(1, 6))))
        assert files.decode(record.encode()) == (record, "")


def test_a_given_encoding_decides():
    assert files.decode(RECORD.format("Łucja").encode("cp1250"), "cp1250") == (RECORD.format("Łucja"), "")
    assert files.decode("é".encode("utf-8-sig"), "utf-8-sig").text == "é"
    with pytest.raises(ValueError, match="no encoding"):
        files.decode(b"x", "klingon")
    with pytest.raises(ValueError, match="utf-8"):
        files.decode("é x".encode("cp1252"), "utf-8")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    file = files.write(tmp_path / "wins.csv", "old")
    monkeypatch.setattr(files.os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        files.write(file, "new")
    assert file.read_text() == "old"
    assert list(tmp_path.iterdir()) == [file]


def test_what_a_killed_save_left_is_removed_by_a_later_one(tmp_path):
    kill = "import os, sys, tablekit as tk; os.fsync = os._exit; tk.Replay(tk.game('kuhn')).save(sys.argv[1])"
    for name in "a.replay", "b.replay":
        subprocess.run([sys.executable, "-c", kill, tmp_path / name], check=False)
    files.write(tmp_path / "a.replay", "new")
    (of_the_other,) = tmp_path.glob(".*.tmp")
    os.utime(of_the_other, (0, 0))
    files.write(tmp_path / "a.replay", "newer")
    assert [file.name for file in tmp_path.iterdir()] == ["a.replay"]


def test_a_rename_is_tried_again_while_the_file_is_open_elsewhere(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError, PermissionError]

    def busy(draft, file):
        if refusals:
            raise refusals.pop()
        return replace(draft, file)

    monkeypatch.setattr(Path, "replace", busy)
    assert files.write(tmp_path / "game.replay", "new").read_text() == "new"


def test_an_output_replaces_only_its_own_kind_and_never_an_input(tmp_path):
    page, record = files.write(tmp_path / "a", "<!DOCTYPE html>"), files.write(tmp_path / "b", RECORD)
    assert files.output(page, "page", [b"<!doctype"]) == page
    with pytest.raises(FileExistsError, match="something else"):
        files.output(record, "page", [b"<!doctype"])
    with pytest.raises(FileExistsError, match="input"):
        files.output(page, "page", [b"<!doctype"], inputs=[page])


def test_backups_never_replace_each_other(tmp_path):
    file = tmp_path / "game.replay"
    backups = [files.back_up(files.write(file, content)) for content in ("one", "two")]
    assert [backup.read_text() for backup in backups] == ["one", "two"]


def test_a_cell_is_never_a_formula_and_numbers_stay_numbers():
    assert [text.cell(value) for value in ("=1+1", " @sum", "-x", "-1.5", -2, "Aki")] == [
        *("'=1+1", "' @sum", "'-x"),
        *("-1.5", -2, "Aki"),
    ]


def test_control_codes_are_spelt_out():
    assert text.printable("a\x1b[31m\r\tb\n") == "a\\x1b[31m\\r\tb\n"

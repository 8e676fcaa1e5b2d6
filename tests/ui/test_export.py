import gzip
import re
from base64 import b64decode

import pytest
from playouts import playout

import tablekit as tk
from tablekit.cli import main
from tablekit.ui.viewer import atlas, page

NAMES = ["Aki", "</script><script>alert(1)//", "千代"]
DEALS = "deal j / q / k", "deal j / k / q"


def kuhn(deal):
    game = tk.game("kuhn", players=3)
    cards = dict(zip("jqk", game.layout.copies, strict=False))
    state = game.reach([" ".join(cards.get(word, word) for word in deal.split())])
    return tk.Replay.from_moves(game, state.after(state.moves()[0]).history, names=NAMES)


def exported(replay, folder, *options):
    (folder / "game.replay").write_text(replay.to_text(), encoding="utf-8")
    assert main(["export", str(folder / "game.replay"), "-o", str(folder / "page.html"), *options]) == 0
    return (folder / "page.html").read_text(encoding="utf-8")


def screens(html):
    return gzip.decompress(b64decode(re.search('id="screens">(.*?)<', html)[1])).decode()


def test_a_seats_page_is_the_same_whatever_it_did_not_see(tmp_path, capsys):
    one, other = map(kuhn, DEALS)
    for replay in one, other:
        replay.main_line[1].comments = {0: "My own thought", "public": "For everyone"}
    one.main_line[1].comments |= {1: "A secret", None: "The author's spoiler"}
    one.main_line[1].add(one.main_line[1].state.moves()[1]).comments["public"] = "Inside a private variation"
    html = exported(one, tmp_path, "--seat", "aki")
    assert "My own thought" in screens(html) and "For everyone" in screens(html)
    assert re.search("Left out:.*2 comments.*1 variation", capsys.readouterr().out, re.DOTALL)
    assert html == exported(other, tmp_path, "--seat", "0")


def test_a_whole_page_has_every_perspective_and_keeps_text_as_text(tmp_path):
    replay = kuhn(DEALS[0])
    replay.title, replay.root.comments = "<!--<script>$words", {1: "</script>A secret"}
    html = exported(replay, tmp_path)
    pictures = screens(html)
    assert html.count("<script") == html.count("</script") == 3 and "<script" not in pictures
    assert "A secret" in pictures and "All cards open" in pictures and "What a spectator knows" in pictures
    assert len(html.encode()) < 8_000_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seat", "Akki"], "did you mean 'aki'"),
        (["-o", "game.replay"], "no place"),
        (["-o", "a/b.html"], "no folder"),
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    kuhn(DEALS[0]).save("game.replay")
    assert main(["export", "game.replay", *options]) == 1
    assert message in capsys.readouterr().err
    assert tk.read("game.replay") == kuhn(DEALS[0]) and len(list(tmp_path.iterdir())) == 1


def test_a_page_replaces_only_a_page_and_says_whose(tmp_path, capsys):
    exported(kuhn(DEALS[0]), tmp_path, "--seat", "p0")
    assert "replaced" not in capsys.readouterr().out
    exported(kuhn(DEALS[0]), tmp_path, "--seat", "p2")
    assert re.search(r"replaced.*what Aki saw.*game-Aki.html.*game-p1.html", capsys.readouterr().out, re.DOTALL)
    (notebook := tmp_path / "lesson.ipynb").write_text("{}")
    assert main(["export", str(tmp_path / "game.replay"), "-o", str(notebook)]) == 1
    assert notebook.read_text() == "{}"


def test_a_long_game_is_shared_among_processes_and_says_when_beliefs_are_a_step_old(monkeypatch):
    game = tk.game("baba", players=3)
    replay = tk.Replay.from_moves(game, playout(game, 0)[-1].history)
    drawing = next(
        node for node in replay.main_line if node.move.startswith("draw") and node.parent.move.startswith("card")
    )
    drawing.children[0].children.clear()
    whole = atlas.Atlas(replay, [0], 100)
    monkeypatch.setattr(atlas, "MANY", 0)
    monkeypatch.setattr(atlas, "WORTH_SHARING", 0)
    spared, before, after = atlas.Atlas(replay, [0], 100), drawing.parent, drawing.children[0]
    assert spared.beliefs(after, 0) == whole.beliefs(after, 0)
    assert spared.beliefs(drawing, 0)["blocks"] == whole.beliefs(before, 0)["blocks"]
    assert f"as of step {before.depth}" in spared.beliefs(drawing, 0)["title"]


def test_in_a_long_game_a_seat_that_is_out_gets_a_spectators_beliefs(monkeypatch):
    game = tk.game("baba", players=3, ranks=["a", "2", "3", "4"], items_each=0, min_hand=1)
    replay = tk.Replay.from_moves(game, playout(game, 1)[-1].history)
    node = next(node for node in replay.main_line[2:] if len(node.state.board["playing"]) == 2)
    monkeypatch.setattr(atlas, "MANY", 0)
    spared = atlas.Atlas(replay, [0, 1, 2, None], 100)
    for seat in game.seats:
        assert (spared.beliefs(node, seat) == spared.beliefs(node, None)) == (seat not in node.state.board["playing"])


def test_a_game_of_ones_own_is_exported_with_its_rules_file(tmp_path):
    (rules := tmp_path / "mine.py").write_text(
        "import tablekit as tk\nclass Mine(type(tk.game('kuhn'))):\n    name = 'mine'\n"
    )
    (file := tmp_path / "game.replay").write_text(kuhn(DEALS[0]).to_text().replace("kuhn", "mine"), encoding="utf-8")
    assert main(["export", str(file)]) == 1
    assert main(["export", str(file), "--game", f"{rules}:Mine"]) == 0


@pytest.mark.parametrize("limit", ["LARGEST_PAGE", "MOST_PICTURES"])
def test_a_page_over_the_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(page, limit, 5)
    with pytest.raises(tk.OutOfReach, match="export it for one seat"):
        page.page_html(kuhn(DEALS[0]))

import gzip
import json
import re
from base64 import b64decode

import pytest
from playouts import playout
from viewing import short_game, words

import tablekit as tk
from tablekit.cli import main
from tablekit.ui.viewer import page, page_beliefs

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
    assert "My own thought" in screens(html)
    assert "For everyone" in screens(html)
    assert re.search("Left out:.*2 comments.*1 variation", capsys.readouterr().out, re.DOTALL)
    assert html == exported(other, tmp_path, "--seat", "0")


def test_a_whole_page_has_every_perspective_and_keeps_text_as_text(tmp_path):
    replay = kuhn(DEALS[0])
    replay.title, replay.root.comments = "<!--<script>$words", {1: "</script>A secret"}
    html = exported(replay, tmp_path)
    pictures = screens(html)
    assert html.count("<script") == html.count("</script") == 2
    assert "<script" not in pictures
    assert "A secret" in pictures
    assert "All cards open" in pictures
    assert "What a spectator knows" in pictures
    assert len(html.encode()) < 8_000_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seat", "Akki"], "did you mean 'Aki'"),
        (["-o", "game.replay"], "no place"),
        (["-o", "a/b.html"], "no folder"),
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    kuhn(DEALS[0]).save("game.replay")
    assert main(["export", "game.replay", *options]) == 1
    assert message in capsys.readouterr().err
    assert tk.read("game.replay") == kuhn(DEALS[0])
    assert len(list(tmp_path.iterdir())) == 1


def test_a_page_replaces_only_a_page_and_says_whose(tmp_path, capsys):
    exported(kuhn(DEALS[0]), tmp_path, "--seat", "p0")
    assert "replaced" not in capsys.readouterr().out
    exported(kuhn(DEALS[0]), tmp_path, "--seat", "p2")
    assert re.search(r"replaced.*what Aki saw.*game-Aki.html.*game-p1.html", capsys.readouterr().out, re.DOTALL)
    (notebook := tmp_path / "lesson.ipynb").write_text("{}")
    assert main(["export", str(tmp_path / "game.replay"), "-o", str(notebook)]) == 1
    assert notebook.read_text() == "{}"


def test_a_page_has_the_split_with_tables_and_steps_into_minds():
    data = json.loads(screens(page.page_html(short_game(), samples=100)))

    def shown(lines):
        return words("\n".join(data["lines"][line] for line in lines))

    dealt = data["screens"][data["screens"][0]["leads"]["next"]]
    pane = data["panes"][dealt["worlds"]]
    assert re.search("Ben holds the Criminal 50%.*table where Ben", shown(pane["html"]))
    assert "table where Chiyo" in shown(data["panes"][pane["leads"]["part 1"]]["html"])
    mind = data["panes"][pane["leads"]["mind 1"]]
    assert re.search("Aki › Ben, on one table where Ben holds the Criminal.*one mind deep", shown(mind["html"]))
    assert "Imagined" in shown(mind["table"])
    assert data["panes"][mind["leads"]["crumb 0"]] == pane


def short_baba():
    game = tk.game("baba", players=3, ranks=["a", "2", "3", "4"], items_each=0, min_hand=1)
    return tk.Replay.from_moves(game, playout(game, 1)[-1].history)


def test_a_long_game_says_which_beliefs_stand_in_and_is_shared_among_processes(monkeypatch):
    replay = short_baba()
    monkeypatch.setattr(page_beliefs, "FEWEST_MINDS", 0)
    monkeypatch.setattr(page_beliefs, "BUDGET", len(replay.main_line) * 2)
    whole = page_beliefs.PageBeliefs(replay, [0, None], 100, False)
    monkeypatch.setattr(page_beliefs, "BUDGET", 0)
    monkeypatch.setattr(page_beliefs, "WORTH_SHARING", 0)
    spared = page_beliefs.PageBeliefs(replay, [0, None], 100, False)
    remarks = []
    for node in replay.main_line:
        painted, remark = spared.at(node, 0)
        remarks.append(remark)
        seat = None if "spectator" in remark else 0
        assert painted.certain == whole.at(node, seat)[0].certain
        assert spared.bar(node, 0) == (None if seat is None else painted.bar)
        assert seat == 0 or node.turn != 0
    assert re.search("as of step.*spectator|spectator.*as of step", " ".join(remarks))


def test_a_game_of_ones_own_is_exported_with_its_rules_file(tmp_path):
    (rules := tmp_path / "mine.py").write_text(
        "import tablekit as tk\nclass Mine(type(tk.game('kuhn'))):\n    name = 'mine'\n"
    )
    (file := tmp_path / "game.replay").write_text(kuhn(DEALS[0]).to_text().replace("kuhn", "mine"), encoding="utf-8")
    assert main(["export", str(file)]) == 1
    assert main(["export", str(file), "--game", f"{rules}:Mine"]) == 0


@pytest.mark.parametrize("limit", ["LARGEST_PAGE", "MOST_TABLES"])
def test_a_page_over_the_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(page, limit, 5)
    with pytest.raises(tk.OutOfReach, match="export it for one seat"):
        page.page_html(kuhn(DEALS[0]))

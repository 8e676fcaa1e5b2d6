import re
from html import unescape
from random import Random

import pytest

import tablekit as tk
from tablekit.controllers import sitting

KUHN = tk.game("kuhn")
DEALT = KUHN.deal({0: ["k"], 1: ["q"]})


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def click(table, *spots):
    for spot in spots:
        assert spot in offered(table)
        table._surface.receive({"click": spot})
    table._errands.wait()


def offered(table):
    return [unescape(spot) for spot in re.findall(r'data-click="([^"]*)"', table._surface.value)]


def page(table):
    """All that the browser holds."""
    return "".join(child.value for child in table.children) + table._still()


def prompt(table):
    return unescape(re.search(r'class="tk-prompt" role="status">([^<]*)', table._surface.value)[1])


def play_out(table, seed=0):
    rng = Random(seed)
    while "play:again" not in (spots := offered(table)):
        click(table, rng.choice([s for s in spots if s not in ("play:undo", "play:hint", "play:beliefs")]))
        assert not table._notice.text


@pytest.mark.parametrize("name", tk.list_games())
@pytest.mark.parametrize("people", [[0], [0, 1]])
def test_every_game_is_played_to_its_end(name, people):
    table = tk.play(tk.game(name), "random", people=people, seed=0, autosave=False)
    play_out(table)
    end = table.replay.states()[-1]
    assert end.turn is None and all(table.replay.names[seat] in prompt(table) for seat in end.winners)


def test_the_page_is_the_same_whatever_the_others_hold():
    """Every seat is asked about the Talent alike, though only the Alien has a choice."""
    game = tk.game("embalming", players=3, deck=["president", "talent", "alien", "lady", "library", "criminal"])
    tables = [
        tk.play(game.deal({0: ["president", "talent"], 1: one, 2: two}), people=[0, 1, 2], autosave=False)
        for one, two in (("alien lady", "library criminal"), ("library criminal", "alien lady"))
    ]

    def both(*spots):
        for table in tables:
            click(table, *spots)
        assert page(tables[0]) == page(tables[1])

    both()
    both("play:show0", "play:beliefs", "play:hint")
    both("hand:p0/talent", "verb:play")
    for seat in 1, 2:
        assert prompt(tables[0]) == f"Pass the device to Player {'ABC'[seat]}."
        for table in tables:
            click(table, f"play:show{seat}")
            click(table, next(spot for spot in offered(table) if spot.endswith(":signal")))
        both()


def test_a_person_sees_what_their_move_showed_before_the_cover_comes_down():
    state = tk.game("embalming").deal({0: ["president", "disciplinary"], 2: ["criminal"]})
    table = tk.play(state, people=range(4), autosave=False)
    click(table, "play:show0", "play:beliefs", "hand:p0/disciplinary", "verb:play", "p2")
    assert "hand:p2/criminal" in page(table) and 'tk-beliefs"' in page(table)
    click(table, "play:hide")
    assert "Criminal" not in page(table) and prompt(table) == "Pass the device to Player B."


def test_only_a_follow_up_that_all_know_to_be_forced_is_skipped():
    game = tk.game("embalming", players=3, deck=["president", "class", "alien", "lady", "library", "criminal"])
    state = game.deal({2: ["president", "alien"], 0: ["class", "lady"]}).after("embalm alien")
    table = tk.play(state, people=[0, 1, 2], autosave=False)
    click(table, "play:show0", "hand:p0/class", "verb:play")
    assert table.replay.moves[-2:] == ["play class", "pick p1"]
    assert table._sitting.state.moves() == ("give lady",) and prompt(table) == "Your move, Player A."


def test_a_slow_bot_with_no_choice_takes_its_time(monkeypatch):
    waits = []
    monkeypatch.setattr(sitting, "SEARCH_PACE", 1e9)
    monkeypatch.setattr(sitting, "LONGEST_WAIT", 1e9)
    monkeypatch.setattr(sitting.time, "sleep", waits.append)
    state = tk.game("embalming").deal({0: ["president", "talent", "alien"]}).after("play talent")
    tk.play(state, {2: "search", 1: "random", 3: "random"}, autosave=False)._errands.wait()
    assert len(waits) == 1


def test_undo_rerolls_nothing_and_a_seed_repeats():
    game = tk.game("baba", items_each=0, rush_below=0)
    table = tk.play(game, seed=3, autosave=False)
    before = table.replay.moves
    draw = next(spot for spot in offered(table) if spot.endswith(":draw"))
    click(table, draw)
    after = table.replay.moves
    click(table, "play:undo")
    assert table.replay.moves == before == tk.play(game, seed=3, autosave=False).replay.moves
    click(table, draw)
    assert table.replay.moves == after != before


def test_without_practice_there_is_no_help():
    table = tk.play(DEALT, lambda view: "bet", practice=False, autosave=False)
    click(table, "verb:check")
    table._surface.receive({"click": "play:undo"})
    assert sorted(offered(table)) == ["verb:call", "verb:fold"]


def test_a_failing_bot_gives_nothing_away_and_loses_nothing():
    def clumsy(view):
        raise KeyError(f"I hold {view.cards('hand:p1')}")

    table = tk.play(DEALT, clumsy)
    click(table, "verb:bet")
    assert "Clumsy B failed with KeyError" in prompt(table) and "I hold" not in page(table)
    assert tk.read("autosave/kuhn.replay").moves == ["deal k / q", "bet"]
    click(table, "play:error")
    assert "I hold" in table._notice.text
    click(table, "play:undo")
    assert prompt(table) == "Your move, Player A."


def two_people(game=DEALT, **options):
    return tk.play(game, people=[0, 1], **options)


def test_an_unfinished_game_is_offered_not_imposed(tmp_path):
    first = two_people()
    assert not list(tmp_path.iterdir())
    click(first, "play:show0", "verb:check")
    second = two_people(KUHN)
    assert len(second.replay.moves) == 1
    click(second, "play:resume", "play:show1", "verb:check")
    assert tk.read("autosave/kuhn.replay").moves == ["deal k / q", "check", "check"]
    assert "play:resume" not in offered(two_people())

    click(first, "play:show1", "verb:bet")
    assert tk.read("autosave/kuhn.replay").moves[-1] == "check"
    assert tk.read("autosave/kuhn-2.replay").moves[-1] == "bet"


def test_other_games_and_files_are_left_alone(tmp_path):
    (tmp_path / "g.replay").write_bytes(b"my notes \xff")
    click(two_people(autosave="g.replay"), "play:show0", "verb:check")
    saved = (tmp_path / "g-2.replay").read_bytes()
    assert "play:resume" in offered(two_people(autosave="g.replay"))
    for table in (
        two_people(tk.game("kuhn", players=3), autosave="g.replay"),
        two_people(tk.game("leduc"), autosave="g.replay"),
        two_people(KUHN.deal({0: ["j"]}), autosave="g.replay"),
        two_people(names=["a", "b"], autosave="g.replay"),
        tk.play(KUHN, "random", names=["Player A", "Player B"], autosave="g.replay"),
    ):
        assert "play:resume" not in offered(table)
    click(two_people(autosave="g.replay"), "play:show0", "verb:bet")
    assert (tmp_path / "g.replay").read_bytes() == b"my notes \xff" and (tmp_path / "g-2.replay").read_bytes() == saved


def test_play_goes_on_if_it_cant_be_saved(tmp_path):
    (tmp_path / "autosave").write_text("in the way", encoding="utf-8")
    table = two_people()
    click(table, "play:show0", "verb:bet")
    assert "could not be saved" in table._notice.text and prompt(table) == "Pass the device to Player B."


def test_the_end_opens_as_a_replay_and_a_new_game_gets_its_own_file():
    table = tk.play(DEALT, lambda view: "call", names=["<img>", "Bot"])
    click(table, "verb:bet")
    assert prompt(table) == "<img> wins. Payoffs: <img> 2, Bot -2." and "<img>" not in page(table)
    click(table, "play:replay")
    assert type(table.children[-1]) is type(tk.watch(table.replay))
    click(table, "play:again", "verb:bet")
    assert tk.read("autosave/kuhn.replay") == tk.read("autosave/kuhn-2.replay")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": "gredy"}, "did you mean 'greedy'"),
        ({"bots": {0: "random"}, "people": [0]}, "has a bot too"),
        ({"bots": "greedy"}, "no greedy bot"),
        ({"people": 2}, "list of seats"),
        ({"people": [7]}, "no seat 7"),
        ({"names": ["a", "a"]}, "two players"),
        ({"autosave": "."}, "file's name"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        tk.play(KUHN, **options)


def test_an_efg_game_shows_the_histories_of_the_set(tmp_path):
    tk.write_efg(KUHN, tmp_path / "kuhn.efg")
    table = tk.play(tk.read_efg(tmp_path / "kuhn.efg"), "random", seed=0)
    click(table)
    assert table._help.value.count(">50%<") == 2
    play_out(table)
    assert tk.read("autosave/kuhn.replay", game=table.replay.game).moves == table.replay.moves

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from random import Random

import pytest

import tablekit as tk
from tablekit.display.events import Click, MoveMade, Stale, parse_event
from tablekit.ui import live

KUHN = tk.game("kuhn")
DEALT = KUHN.deal({0: ["k"], 1: ["q"]})
BABA = tk.game("baba", items_each=0, rush_below=0)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sit(*arguments, **options):
    return tk.play(*arguments, **options).hot_seat


def buttons(table):
    frame = table.frame()
    notices = [key for notice in frame.notices for key in notice.buttons]
    return [key.click for key in (*frame.actions, *frame.tools, *notices)]


def moves(table):
    return [move.move for move in table.frame().prompt.moves]


def do(table, *things):
    """Click each button, or make each move."""
    for thing in things:
        table.act(parse_event({"move" if thing in moves(table) else "click": thing, "step": table.frame().step}))
        for _ in range(2):  # A frame starts the help that it lacks.
            table.wait()
            table.frame()


def sent(table):
    return json.dumps(asdict(table.frame()))


def prompt(table):
    return table.frame().prompt.text


def notices(table):
    return " ".join(notice.text for notice in table.frame().notices)


def play_out(table):
    rng = Random(0)
    while (frame := table.frame()).mood != "over":
        event = (
            MoveMade(rng.choice(moves(table)), frame.step)
            if moves(table)
            else Click(frame.actions[0].click, step=frame.step)
        )
        table.act(event)
        table.wait()


@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_is_played_to_its_end(name):
    table = sit(tk.game(name), "random", people=[0, 1], seed=0, autosave=False)
    first = sent(table)
    play_out(table)
    assert sent(table) != first
    assert all(table.names[seat] in prompt(table) for seat in table.live.state.winners)


def test_the_frames_are_the_same_whatever_the_others_hold():
    """Every seat is asked about the Talent alike, though only the Alien has a choice."""
    game = tk.game("embalming", players=3, deck=["president", "talent", "alien", "lady", "library", "criminal"])
    tables = [
        sit(game.deal({0: ["president", "talent"], 1: one, 2: two}), people=[0, 1, 2], autosave=False)
        for one, two in (("alien lady", "library criminal"), ("library criminal", "alien lady"))
    ]

    def both(*things):
        for table in tables:
            do(table, *things)
        assert sent(tables[0]) == sent(tables[1])

    both()
    both("show", "beliefs", "hint")
    assert "tk-treemap" in tables[0].frame().beliefs
    assert "Hint" in notices(tables[0])
    both("play talent")
    for seat in 1, 2:
        assert tables[0].frame().mood == "cover"
        assert tables[0].names[seat] in prompt(tables[0])
        for table in tables:
            do(table, "show")
            do(table, "signal")
        both()


def test_a_person_sees_what_their_move_showed_before_the_cover_comes_down():
    state = tk.game("embalming").deal({0: ["president", "disciplinary"], 2: ["criminal"]})
    table = sit(state, people=range(4), autosave=False)
    do(table, "show", "beliefs", "play disciplinary", "pick p2")
    assert "hand:p2/criminal" in sent(table)
    assert table.frame().beliefs
    do(table, "hide")
    assert "/criminal" not in sent(table)
    assert not table.frame().beliefs
    assert "Player B" in prompt(table)


def test_an_event_counts_once():
    table = sit(BABA, seed=3, autosave=False)
    for message in {"move": "draw"}, {"click": "undo"}:
        event = parse_event({**message, "step": table.frame().step})
        table.act(event)
        table.wait()
        made = table.replay.moves
        with pytest.raises(Stale):
            table.act(event)
        assert table.replay.moves == made


def test_only_a_follow_up_that_all_know_to_be_forced_is_skipped():
    game = tk.game("embalming", players=3, deck=["president", "class", "alien", "lady", "library", "criminal"])
    state = game.deal({2: ["president", "alien"], 0: ["class", "lady"]}).after("embalm alien")
    table = sit(state, people=[0, 1, 2], autosave=False)
    do(table, "show", "play class")
    assert table.replay.moves[-2:] == ["play class", "pick p1"]
    assert moves(table) == ["give lady"]


def test_a_slow_bot_with_no_choice_takes_its_time(monkeypatch):
    def search(view):
        return view.moves()[0]

    waits = []
    monkeypatch.setattr(live, "SEARCH_PACE", 1e9)
    monkeypatch.setattr(live, "LONGEST_WAIT", 1e9)
    monkeypatch.setattr(live.time, "sleep", waits.append)
    state = tk.game("embalming").deal({0: ["president", "talent", "alien"]}).after("play talent")
    sit(state, {2: search, 1: "random", 3: "random"}, autosave=False)
    assert len([wait for wait in waits if wait > 1e6]) == 1


def test_undo_rerolls_nothing_and_a_seed_repeats():
    table = sit(BABA, seed=3, autosave=False)
    before = table.replay.moves
    do(table, "draw")
    after = table.replay.moves
    do(table, "undo")
    assert table.replay.moves == before == sit(BABA, seed=3, autosave=False).replay.moves
    assert not notices(table)
    do(table, "draw")
    assert table.replay.moves == after != before


@pytest.mark.parametrize("undone_first", [False, True])
def test_after_a_resume_the_same_move_meets_the_same_draws(undone_first):
    first = sit(BABA, "greedy", seed=3)
    do(first, "draw", "draw")
    after = first.replay.moves
    do(first, *(["undo"] if undone_first else []))
    second = sit(BABA, "greedy", seed=4)
    do(second, "resume", *([] if undone_first else ["undo"]), "draw")
    assert second.replay.moves == after


def test_an_autosave_of_the_first_release_is_offered_and_keeps_its_draws():
    Path("autosave").mkdir()
    old = tk.read(shutil.copy(Path(__file__).with_name("first_release_autosave.replay"), "autosave/baba.replay"))
    table = sit(BABA)
    do(table, "resume")
    assert table.replay.moves == old.moves
    do(table, "undo", "draw")
    drawn = table.live.choices()[-1].at + 2
    assert table.replay.moves[:drawn] == old.moves[:drawn]
    assert [file.name for file in Path("autosave").iterdir()] == ["baba.replay"]


def test_an_undo_at_a_shared_screen_is_announced_until_the_others_have_moved():
    table = sit(DEALT, people=[0, 1], autosave=False)
    do(table, "show", "bet", "undo", "show", "check", "show")
    assert table.holder == 1
    assert "Player A was taken back" in notices(table)
    do(table, "bet")
    assert not notices(table)


def test_without_practice_there_is_no_help():
    table = sit(DEALT, lambda view: "bet", practice=False, autosave=False)
    do(table, "check")
    assert buttons(table) == ["log", "rules"]
    for click in "undo", "hint", "beliefs", "":
        with pytest.raises(Stale):
            do(table, click)
    do(table, "rules")
    assert table.frame().rules
    assert sorted(moves(table)) == ["call", "fold"]


def test_a_failing_bot_gives_nothing_away_and_loses_nothing():
    def clumsy(view):
        raise KeyError(f"I hold {view.cards('hand:p1')}")

    table = sit(DEALT, clumsy)
    do(table, "bet")
    assert "Clumsy B failed with KeyError" in prompt(table)
    assert "I hold" not in sent(table)
    assert tk.read("autosave/kuhn.replay").moves == ["deal k / q", "bet"]
    do(table, "on", "error")
    assert "I hold" in notices(table)
    do(table, "undo")
    assert moves(table)
    assert not notices(table)


def two_people(game=DEALT, **options):
    return sit(game, people=[0, 1], **options)


def test_an_unfinished_game_is_offered_not_imposed(tmp_path):
    first = two_people()
    assert not list(tmp_path.iterdir())
    do(first, "show", "check")
    second = two_people(KUHN)
    assert len(second.replay.moves) == 1
    do(second, "resume", "show", "check")
    assert tk.read("autosave/kuhn.replay").moves == ["deal k / q", "check", "check"]
    assert "resume" not in buttons(two_people())

    do(first, "show", "bet")
    assert tk.read("autosave/kuhn.replay").moves[-1] == "check"
    assert tk.read("autosave/kuhn-2.replay") == first.replay


def test_other_games_and_files_are_left_alone(tmp_path):
    (tmp_path / "g.replay").write_bytes(b"my notes \xff")
    do(two_people(autosave="g.replay"), "show", "check")
    saved = (tmp_path / "g-2.replay").read_bytes()
    assert "resume" in buttons(two_people(autosave="g.replay"))
    for table in (
        two_people(tk.game("kuhn", players=3), autosave="g.replay"),
        two_people(tk.game("leduc"), autosave="g.replay"),
        two_people(KUHN.deal({0: ["j"]}), autosave="g.replay"),
        two_people(names=["a", "b"], autosave="g.replay"),
        sit(KUHN, "random", names=["Player A", "Player B"], autosave="g.replay"),
    ):
        assert "resume" not in buttons(table)
    (tmp_path / "g-2.replay").write_bytes(saved := saved + b"# mine, 2\n")
    table = two_people(autosave="g.replay")
    assert "resume" not in buttons(table)
    do(table, "show", "bet")
    assert (tmp_path / "g.replay").read_bytes() == b"my notes \xff"
    assert (tmp_path / "g-2.replay").read_bytes() == saved


def test_play_goes_on_if_it_cant_be_saved(tmp_path):
    (tmp_path / "autosave").write_text("in the way", encoding="utf-8")
    table = two_people()
    do(table, "show", "bet")
    assert "could not be saved" in notices(table)
    assert "Player B" in prompt(table)


def test_a_new_game_gets_its_own_file():
    do(sit(DEALT, lambda view: "call"), "bet", "again", "bet")
    assert tk.read("autosave/kuhn.replay") == tk.read("autosave/kuhn-2.replay")


def test_an_efg_game_shows_the_histories_of_the_set(tmp_path):
    tk.write_efg(KUHN, tmp_path / "kuhn.efg")
    table = sit(tk.read_efg(tmp_path / "kuhn.efg"), "random", seed=0)
    table.wait()
    assert "50%" in table.frame().beliefs
    play_out(table)
    assert tk.read("autosave/kuhn.replay", game=table.replay.game).moves == table.replay.moves


def test_a_sealed_vote_is_kept_when_the_game_is_resumed():
    state = tk.game("avalon").deal(chance=["first p3"])
    first = sit(state, "random", people=[0, 3], seed=1)
    do(first, "show", "team p0 p1", "vote no")
    assert first.live.waiting == [0]
    second = sit(state, "random", people=[0, 3], seed=2)
    do(second, "resume")
    assert second.live.early == first.live.early
    do(second, "show", "vote yes")
    assert second.replay.moves[len(state.history) + 4] == "vote no"


def test_the_cards_that_the_rules_never_showed_are_turned_over_only_on_request():
    table = sit(DEALT, lambda view: "fold", autosave=False)
    do(table, "bet")
    assert "Queen" not in sent(table)
    do(table, "open")
    assert "Queen" in sent(table)
    do(table, "again")
    assert "Queen" not in sent(table)


def test_the_bots_level_can_be_changed_between_games():
    table = sit(DEALT, autosave=False)
    levels = []
    for _ in range(3):
        levels.append(table.live.bots[1].name)
        do(table, "level")
    assert levels == ["normal", "hard", "easy"]
    assert "level" not in buttons(sit(DEALT, "random", autosave=False))


def test_seats_may_be_given_by_name():
    table = sit(DEALT, {"Aki": "easy"}, people=["Ben"], names=["Aki", "Ben"], autosave=False)
    assert table.people == [1]

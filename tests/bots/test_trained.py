import json
import subprocess
import sys
from pathlib import Path

import pytest
from playouts import playout

import tablekit as tk
from tablekit.bots.trained import for_beliefs, trained

TRAINED = tk.bot("trained")
FORMAT_1 = Path(__file__).with_name("format1")
TABLES = [
    ("embalming", 3),
    ("embalming", 6),
    ("jinrou", 5),
    ("jinrou", 7),
    ("baba", 3),
    ("baba", 7),
    ("avalon", 5),
    ("avalon", 10),
]


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_it_plays_any_table_and_rules_out_no_move(name, players):
    for game in [tk.game(name, players=players), *([] if name == "avalon" else [tk.small_game(name)])]:
        for state in playout(game, 0):
            if state.turn not in (None, tk.CHANCE):
                view = state.view(state.turn)
                assert TRAINED(view) in view.moves()
                assert min(TRAINED.policy(view).values()) > 0


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon"])
def test_the_weights_are_for_todays_features(name):
    game = tk.game(name)
    fitted = tk.fit([playout(game, seed)[-1] for seed in range(3)]).weights
    assert len(fitted.keys() & for_beliefs(game).weights.keys()) > 0.75 * len(fitted)


def test_merlin_shuns_an_evil_team_and_a_spectator_notices():
    moves = ["deal merlin / servant / servant / minion / minion", "first p1"]
    start = tk.game("avalon").reach(moves)
    good, evil = (TRAINED.policy(start.after(f"team p1 {seat}").view(0))["vote yes"] for seat in ("p2", "p3"))
    assert good > evil
    state = tk.game("avalon").reach([*moves, "team p1 p3", "vote no", "vote yes", "vote no", "vote yes", "vote yes"])
    belief = tk.belief(state.after("quest success").after("quest fail").view(None), policy=TRAINED.policy)
    assert belief.probability("p4 is evil") > belief.probability("p2 is evil") + 0.05
    assert "avalonlogs" in for_beliefs(state.game).source


def test_it_keeps_a_winning_card():
    view = tk.game("embalming").deal({0: ["president", "infected"]}).view(0)
    assert sum(p for move, p in TRAINED.policy(view).items() if "infected" in move) < 0.02


@pytest.mark.parametrize(
    ("name", "company", "games"),
    [
        ("embalming", "random", 60),
        ("jinrou", "greedy", 150),
        pytest.param("embalming", "greedy", 400, marks=pytest.mark.slow),
        pytest.param("jinrou", "random", 1000, marks=pytest.mark.slow),
        pytest.param("avalon", "random", 200, marks=pytest.mark.slow),
    ],
)
def test_it_wins_alone_among_others(name, company, games):
    game = tk.game(name)
    own, others = tk.simulate(game, [trained(game), *[company] * (game.players - 1)], games, rotate=True).rates("bot")
    assert own["low"] > others["high"]


@pytest.mark.parametrize("line", (FORMAT_1 / "chances.jsonl").read_text(encoding="utf-8").splitlines(), ids=range(9))
def test_a_model_that_an_earlier_release_wrote_gives_the_same_chances(line):
    case = json.loads(line)
    model = tk.read_model(FORMAT_1 / f"{case['game']}.json")
    state = tk.game(case["game"]).start()
    for step, move in enumerate(case["moves"]):
        if str(step) in case["chances"]:
            assert model(state.view(state.turn))[move] == pytest.approx(case["chances"][str(step)], abs=1e-6)
        state = state.after(move)


def test_avalons_bot_is_not_its_model_of_people():
    view = tk.game("avalon").deal({0: ["merlin"]}, chance=["first p0"]).view(0)
    assert TRAINED.policy(view) == for_beliefs(view.game)(view)
    assert tk.bot("normal").policy(view) == trained(view.game)(view)


def test_a_usual_move_needs_only_the_standard_library():
    script = "import sys, tablekit as tk; s = tk.game('baba').deal(); tk.bot('trained')(s.view(s.turn))"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'numpy' not in sys.modules"], check=True)

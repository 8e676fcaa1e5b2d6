import subprocess
import sys

import pytest
from playouts import playout

import tablekit as tk
from tablekit.bots.trained import for_beliefs, trained

TRAINED = tk.bot("trained")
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
                assert TRAINED(view) in view.moves() and min(TRAINED.policy(view).values()) > 0


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon"])
def test_the_weights_are_for_todays_features(name):
    game = tk.game(name)
    fitted = tk.fit([playout(game, seed)[-1] for seed in range(3)]).weights
    assert len(fitted.keys() & trained(game).weights.keys()) > 0.75 * len(fitted)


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


@pytest.mark.parametrize(("name", "ending"), [("embalming", "students"), ("jinrou", "finished")])
def test_no_ending_dominates(name, ending):
    rows = {row["ending"]: row for row in tk.simulate(tk.game(name), "trained", 200).rates("ending")}
    assert all(row["rate"] < 0.6 for row in rows.values()) and rows[ending]["rate"] >= 0.1


@pytest.mark.parametrize(("company", "least"), [("random", 0.5), ("greedy", 0.3)])
def test_it_wins_alone_among_others(company, least):
    bots = ["trained", *[company] * 3]
    assert tk.simulate(tk.game("embalming"), bots, 400, rotate=True).rates("bot")[0]["rate"] > least


def test_it_needs_only_the_standard_library():
    script = "import sys, tablekit as tk; s = tk.game('baba').deal(); tk.bot('trained')(s.view(s.turn))"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'numpy' not in sys.modules"], check=True)

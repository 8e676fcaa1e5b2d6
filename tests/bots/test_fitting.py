import json
import pickle
from math import exp
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.bots.fitting import fit
from tablekit.bots.included import mover
from tablekit.bots.models import read_model
from tablekit.core import policies

KUHN = tk.game("kuhn")


def bold(view):
    """Bets or calls nine times in ten with the king, and two in ten without."""
    p = 0.9 if view.cards(f"hand:p{view.seat}") == ("k",) else 0.2
    return dict(zip(view.moves(), (1 - p, p), strict=True))


def games(game, player, number):
    movers = [mover(player, game)] * game.players
    ends = (list(policies.playout(game.start(), movers, Random(seed)))[-1] for seed in range(number))
    return [tk.Replay.from_moves(game, end.history) for end in ends]


@pytest.fixture(scope="module")
def model():
    return fit(games(KUHN, bold, 600))


def test_it_finds_the_policy_that_played(model):
    for card in "jqk":
        view = KUHN.deal({0: [card]}).view(0)
        assert model(view) == pytest.approx(bold(view), abs=0.06)
    assert model.even_log_loss == 1
    assert model.log_loss == pytest.approx(0.64, abs=0.07)
    assert any("King" in habit for habit in model.habits)
    assert f"{model.log_loss:.3f}" in repr(model)


def test_it_is_a_policy_a_bot_and_a_reviewer(model):
    state = KUHN.deal({1: ["q"]}).after("bet")
    belief = tk.belief(state.view(1), policy=model)
    assert belief.probability(tk.holds("hand:p0", "k")) == pytest.approx(0.9 / 1.1, abs=0.05)
    assert tk.simulate(KUHN, [model, "random"], 20).rates("bot")[0]["forfeits"] == 0
    assert tk.review(state.after("call"), model=model).model == "fitted"


def test_twenty_games_teach_something_and_random_ones_next_to_nothing():
    game = tk.game("embalming")
    greedy, random = (fit(games(game, tk.bot(name), 20)) for name in ("greedy", "random"))
    assert greedy.log_loss < greedy.even_log_loss / 2
    assert random.log_loss == pytest.approx(random.even_log_loss, rel=0.02)


def test_a_chair_teaches_its_own_moves():
    replays = games(KUHN, bold, 200)
    chair = fit([replay.seen_by(1)[0] for replay in replays])
    assert "200 decisions" in chair.source
    assert chair(KUHN.deal({1: ["k"]}).after("bet").view(1))["call"] > 0.7


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "leduc", "monty-hall"])
def test_the_terms_add_up_to_the_probabilities(name):
    game = tk.game(name)
    model = fit(games(game, tk.bot("random"), 6))
    for state in playout(game, 99):
        if state.turn not in (None, tk.CHANCE):
            view = state.view(state.turn)
            terms = model.terms(view, view.moves())
            rows = [row for fact, row in terms.items() if fact is None or fact.test(state.cards)]
            odds = [exp(sum(column)) for column in zip(*rows, strict=True)]
            assert list(model(view).values()) == pytest.approx([p / sum(odds) for p in odds])


def test_a_game_adds_its_own_features():
    class Counting(tk.CardGame):
        def zones(self):
            return []

        def rules(self, t):
            t.board["wanted"] = yield t.lot("wanted", range(100, 140))
            yield t.choose(0, *(f"say {n}" for n in range(100, 140)))
            return t.win([0])

        def features(self, view, moves):
            return [{"say the wanted number": move == f"say {view.board['wanted']}"} for move in moves]

    model = fit(games(Counting(1), lambda view: f"say {view.board['wanted']}", 12))
    assert model.log_loss < 1
    assert model.weights["say the wanted number"]["always"] > 2


def test_a_game_without_cards(tmp_path):
    tk.write_efg(KUHN, tmp_path / "kuhn.efg")
    game = tk.read_efg(tmp_path / "kuhn.efg")
    model = fit(games(game, lambda view: view.moves()[1], 30))
    assert model.log_loss < 0.3


def test_one_game_has_none_to_hold_out():
    assert fit(KUHN.reach(["deal j / k", "bet", "fold"])).log_loss is None


def test_the_file_is_plain_data_that_gives_the_same_model(model, tmp_path):
    file, view = model.save(tmp_path / "class.json"), KUHN.deal().view(0)
    assert json.loads(model.save(file).read_bytes())["game"] == "kuhn"
    for again in read_model(file), pickle.loads(pickle.dumps(model)):
        assert again(view) == model(view)
        assert repr(again) == repr(model)
    file.write_bytes(b'{"cells": []}')
    with pytest.raises(FileExistsError):
        model.save(file)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": "tablekit model 3"}, "update tablekit"),
        ({"format": None}, "not a model"),
        ({"weights": {"a": {"always": float("nan")}}}, "'weights'"),
        ({"weights": []}, "'weights'"),
        ({"game": 3}, "'game'"),
    ],
)
def test_a_damaged_file(model, change, words, tmp_path):
    file = model.save(tmp_path / "class.json")
    file.write_bytes(json.dumps(json.loads(file.read_bytes()) | change).encode())
    with pytest.raises(ValueError, match=words):
        read_model(file)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda model: fit([]), "empty"),
        (lambda model: fit("game.replay"), "list of replays"),
        (lambda model: fit([tk.Replay(KUHN), tk.Replay(tk.game("leduc"))]), "different games"),
        (lambda model: fit([tk.Replay(KUHN)]), "no decision"),
        (lambda model: fit([games(KUHN, bold, 1)[0].seen_by(None)[0]]), "no decision"),
        (lambda model: model(tk.game("leduc").deal().view(0)), "model of kuhn, not of leduc"),
        (lambda model: tk.simulate(tk.game("leduc"), model), "model of kuhn, not of leduc"),
        (lambda model: tk.review(tk.game("leduc").deal(), model=model), "model of kuhn, not of leduc"),
        (lambda model: model(KUHN.deal()), "takes a view"),
        (lambda model: read_model(__file__), "not a model"),
        (lambda model: tk.bot("trained")(KUHN.deal().view(0)), "no trained bot"),
    ],
)
def test_bad_input(model, attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt(model)

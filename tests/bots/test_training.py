import json
from random import Random

import numpy as np
import pytest

import tablekit as tk
from tablekit._util.progress import listening
from tablekit.bots import critic

KUHN = tk.game("kuhn")


class Auction(tk.CardGame):
    """p0 names a number, and p1 wins by playing the card of its hand that is just above it, if it has one."""

    def zones(self):
        return [tk.Zone("deck", [f"c{n}" for n in range(30)]), tk.Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 4, "hand:p1": 4})
        _, lead = yield t.choose(0, tk.Offer("play", "hand:p0"))
        _, reply = yield t.choose(1, tk.Offer("play", "hand:p1"))
        return t.win([int(int(reply[1:]) > int(lead[1:]))])


class Password(tk.CardGame):
    """A word is said once, and is on no board. The seat wins by repeating it."""

    def zones(self):
        return []

    def rules(self, t):
        word = yield t.lot("word", ["fig", "oak", "elm"])
        return t.win([0] if (yield t.choose(0, "fig", "oak", "elm")) == (word,) else [])


class Stalling(tk.CardGame):
    def zones(self):
        return []

    def rules(self, t):
        yield t.choose(0, "wait", "pause")
        return (self.rules,)


@pytest.fixture(scope="module")
def solved():
    return tk.train(KUHN)


def test_a_small_game_is_solved(solved):
    assert tk.exploitability(KUHN, solved) < 0.001
    assert any("King" in habit and "times in 10" in habit for habit in solved.habits)


@pytest.mark.slow
def test_leduc_is_solved():
    leduc = tk.game("leduc")
    assert tk.exploitability(leduc, tk.train(leduc)) < 0.002


def test_a_model_with_memory_saves_loads_and_serves_a_belief(solved, tmp_path):
    file = solved.save(tmp_path / "kuhn.json")
    assert json.loads(file.read_bytes())["format"] != "tablekit model 1"
    again = tk.read_model(file)
    view = KUHN.reach(["deal k / q", "bet"]).view(1)
    assert again(view) == solved(view)
    # At an equilibrium the King bets three times as often as the Jack.
    assert tk.belief(view, policy=again).probability(tk.holds("hand:p0", "k")) == pytest.approx(0.75, abs=0.02)


def test_a_game_without_cards_is_solved_and_learned(tmp_path):
    tk.write_efg(KUHN, tmp_path / "kuhn.efg")
    game = tk.read_efg(tmp_path / "kuhn.efg")
    assert tk.exploitability(game, tk.train(game)) < 0.001
    assert tk.exploitability(game, tk.train(game, budget=10_000, method="gradient")) < 0.6 * tk.exploitability(
        game, None
    )


def test_a_large_game_is_learned_from_its_rules_alone():
    game = Auction()
    model = tk.train(game, budget=2000)
    assert tk.simulate(game, [model, "random"], 200, rotate=True).rates("bot")[0]["low"] > 0.65


def test_only_a_model_with_memory_recalls_what_was_said():
    game = Password(1)
    with_memory, without = (tk.train(game, budget=1500, memory=memory) for memory in (True, False))
    assert tk.win_probabilities(game, with_memory)[0] > 0.85
    assert tk.win_probabilities(game, without)[0] == pytest.approx(1 / 3)


def test_the_seed_decides():
    games = [tk.game("jinrou"), tk.game("jinrou", players=6)]
    one, same, other = (tk.train(games, seed, budget=200).weights for seed in (1, 1, 2))
    assert one == same
    assert one != other


def test_an_interrupt_keeps_what_was_learned():
    def interrupt(label, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with listening(interrupt), pytest.warns(UserWarning, match="interrupted"):
        assert tk.train(KUHN, budget=3000, method="gradient").weights


def test_a_game_that_never_ends_does_not_hang(monkeypatch):
    monkeypatch.setattr("tablekit.bots.self_play.LONGEST", 30)
    assert tk.train(Stalling(1), budget=10).game == "stalling"


def test_the_critics_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    network = critic.Critic(rng)
    network._weights = [weights.astype(float) for weights in network._weights]
    game = tk.game("jinrou")
    tokenise = critic.Tokeniser(game, critic.Numbering())
    states = [tokenise(game.deal(seed=seed), ("a",) * 5, ["first p0"]) for seed in range(3)]
    targets = rng.normal(size=(3, 5))

    def loss():
        return ((network.values(states, 5) - targets) ** 2).mean() / 2

    for weights, gradient in zip(network._weights, network._gradients(critic._bags(states, 5), targets), strict=True):
        step = rng.normal(size=weights.shape) * 1e-7
        before = loss()
        weights += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_search_improves_on_a_poor_model():
    def careless(view):
        """Folds or checks half of the time, whatever it holds."""
        return dict.fromkeys(view.moves(), 0.5)

    searcher = tk.bot("search", model=careless, budget=600)
    best = tk.best_response(KUHN, 0, careless).value
    assert tk.expected_payoffs(KUHN, [searcher, careless])[0] > (best + tk.expected_payoffs(KUHN, careless)[0]) / 2


def test_search_reads_the_earlier_moves_by_its_model():
    def bets_with(card):
        def model(view):
            if "bet" not in view.moves():
                return {"fold": 0.5, "call": 0.5}
            bets = 0.99 if view.cards(f"hand:p{view.seat}") == (card,) else 0.01
            return {"bet": bets, "check": 1 - bets}

        return model

    view = KUHN.deal({1: ["q"]}).after("bet").view(1)
    for seed in Random(0).sample(range(99), 2):
        assert [tk.bot("hard", seed, model=bets_with(card), budget=200)(view) for card in "kj"] == ["fold", "call"]


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: tk.train("kuhn"), "takes a game"),
        (lambda: tk.train([]), "takes a game"),
        (lambda: tk.train([KUHN, tk.game("leduc")]), "different names"),
        (lambda: tk.train(KUHN, budget=0), "budget must be"),
        (lambda: tk.train(KUHN, method="gradeint"), "did you mean 'gradient'"),
        (lambda: tk.train(KUHN, company=["greedy"]), "no greedy bot"),
        (lambda: tk.train(KUHN, company=["random"], method="regret"), "solves one game"),
        (lambda: tk.train(tk.game("embalming"), method="regret"), "outcomes|too large"),
        (lambda: tk.bot("random", model="trained"), "no model"),
        (lambda: tk.bot("search", model=3), "a model is"),
    ],
)
def test_bad_input(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()

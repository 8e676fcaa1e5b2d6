import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from playouts import FULL_SIZE, playout

import tablekit as tk
from tablekit.bots.choices import chances_of, fingerprint
from tablekit.core.policies import odds

CASES = list(map(json.loads, Path(__file__).with_name("equal_views.jsonl").read_bytes().splitlines()))
"""A few conformance pairs in which the seat to move can't tell two histories apart."""
BOTS = [tk.bot("random", 3), tk.bot("greedy", 3), tk.bot("trained", 3), tk.bot("search", 3, budget=300)]


def choices(game, seed):
    return [s for s in playout(game, seed) if s.turn not in (None, tk.CHANCE) and len(s.moves()) > 1]


class Doors(tk.CardGame):
    """`safe` pays 0.6. `gamble` leads to a guess at a coin, which is worth 1 after a peek and 0.5 without."""

    def __init__(self, peek):
        super().__init__(1, peek=peek)

    def zones(self):
        return [tk.Zone("deck", ["heads", "tails"]), tk.Zone("coin")]

    def rules(self, t):
        yield t.deal("deck", {"coin": 1})
        if (yield t.choose(0, "safe", "gamble")) == ("safe",):
            return t.pay([0.6])
        if self.options["peek"]:
            t.show("coin", 0)
        (guess,) = yield t.choose(0, "heads", "tails")
        return t.pay([int(t.reveal("coin")["coin"] == (guess,))])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["game"])
def test_equal_views_give_equal_moves(case):
    game = tk.game(case["game"], players=case["players"], **case["options"])
    a, b = game.reach(case["a"]), game.reach(case["b"])
    assert a != b
    assert a.view(a.turn) == b.view(b.turn)
    for bot in BOTS:
        move = bot(a.view(a.turn))
        bot(choices(game, 0)[0].view(choices(game, 0)[0].turn))
        assert bot(b.view(b.turn)) == move
        assert move in a.moves()


def test_a_view_from_notes_gives_the_same_move():
    state = choices(tk.game("embalming"), 5)[7]
    chair, _ = tk.Replay.from_moves(state.game, state.history).seen_by(state.turn)
    for bot in BOTS:
        assert bot(chair.views(state.turn)[-1]) == bot(state.view(state.turn))


def test_moves_are_the_same_in_every_process():
    script = """
import tablekit as tk
from tablekit.bots.choices import fingerprint
for name in "embalming", "jinrou", "baba":
    state = tk.game(name).deal(seed=2)
    bots = tk.bot("random"), tk.bot("greedy"), tk.bot("trained"), tk.bot("search", budget=300)
    print([bot(state.view(state.turn)) for bot in bots])
print(fingerprint(tk.View(state.game, 0, 0, (frozenset("abcdef"), object()))))
"""
    environments = [os.environ | {"PYTHONHASHSEED": salt} for salt in "12"]
    first, second = (subprocess.check_output([sys.executable, "-c", script], env=env) for env in environments)
    assert first == second


def test_equal_keys_have_one_fingerprint():
    game = tk.game("kuhn")
    one, same, other = (fingerprint(tk.View(game, 0, 0, key)) for key in [(1, "a"), (1.0, "a"), ("1", "a")])
    assert one == same != other


def test_random_is_even_over_seeds():
    view = tk.game("kuhn").deal().view(0)
    assert 160 < Counter(tk.bot("random", seed)(view) for seed in range(400))["bet"] < 240


@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_greedy_finishes_every_game(name, players):
    assert tk.simulate(tk.game(name, players=players), "greedy", 10).games == 10


@pytest.mark.parametrize(("name", "players", "least"), [("embalming", 4, 0.45), ("jinrou", 5, 0.27)])
def test_greedy_beats_random(name, players, least):
    bots = ["greedy", *["random"] * (players - 1)]
    assert tk.simulate(tk.game(name, players=players), bots, 500, rotate=True).rates("bot")[0]["low"] > least


@pytest.mark.parametrize("seed", range(4))
def test_search_plans_on_what_it_will_see_and_nothing_else(seed):
    bot = tk.bot("search", seed)
    assert bot(Doors(peek=True).deal().view(0)) == "gamble"
    assert bot(Doors(peek=False).deal().view(0)) == "safe"


def test_search_overrules_a_poor_greedy_bot():
    class Timid(type(tk.game("kuhn"))):
        def greedy(self, view, rng):
            return view.moves()[0]

    king, jack = (Timid().deal({1: [card]}).after("bet").view(1) for card in "kj")
    assert [tk.bot("greedy")(king), tk.bot("search")(king), tk.bot("search")(jack)] == ["fold", "call", "fold"]


def test_a_policy_matches_its_bot_and_rules_out_no_move():
    state = choices(tk.game("embalming"), 1)[0]
    view = state.view(state.turn)
    policy = odds(tk.bot("greedy").policy, view)
    played = Counter(tk.bot("greedy", seed)(view) for seed in range(600))
    assert min(policy.values()) == pytest.approx(0.1 / len(policy))
    for move, p in policy.items():
        assert p == pytest.approx(0.1 / len(policy) + 0.9 * played[move] / 600, abs=0.06)
    assert tk.bot("random").policy(view) == odds(None, view)


def test_a_belief_reads_a_bots_play():
    class Honest(type(tk.game("kuhn"))):
        def greedy(self, view, rng):
            return "bet" if view.cards("hand:p0") == ("k",) else "check"

    view = Honest().deal({1: ["q"]}).after("bet").view(1)
    belief = tk.belief(view, policy={0: tk.bot("greedy").policy})
    assert belief.probability(tk.holds("hand:p0", "k")) == pytest.approx(0.95)


def test_chances_of_a_choice():
    def nested(rng: Random):
        return rng.choice("ab") if rng.choice([True, False, False]) else "c"

    assert chances_of(nested) == pytest.approx({"a": 1 / 6, "b": 1 / 6, "c": 2 / 3})
    assert chances_of(lambda rng: "a" if rng.random() < 0.3 else "b")["a"] == pytest.approx(0.3, abs=0.1)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: tk.bot("gready"), "did you mean 'greedy'"),
        (lambda: tk.bot("search", seed="a"), "seed must be a whole number"),
        (lambda: tk.bot("search", budget=0), "1 or more"),
        (lambda: tk.bot("random", budget=5), "only the search bots"),
        (lambda: tk.bot("random")(tk.game("kuhn").deal()), "takes a view"),
        (lambda: tk.bot("random")(tk.game("kuhn").deal().view(1)), "p1 has no move now"),
        (lambda: tk.bot("greedy")(Doors(True).deal().view(0)), "has no greedy bot"),
    ],
)
def test_bad_input(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()

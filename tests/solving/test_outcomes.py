from fractions import Fraction
from random import Random

import numpy as np
import pytest
from endings import Ruin, baba_ending

import tablekit as tk
from tablekit.solving import chains
from tablekit.solving.outcomes import expected_payoffs

KUHN = tk.game("kuhn")


def ruin(goal):
    return (1 - Fraction(3, 2) ** 2) / (1 - Fraction(3, 2) ** goal)


@pytest.mark.parametrize("policy", [None, lambda view: view.moves()[0]])
def test_the_drawer_wins_the_baba_ending_one_time_in_three(policy):
    state = baba_ending()
    wins = tk.win_probabilities(state, policy)
    assert wins[state.turn] == Fraction(1, 3)
    assert sorted(wins) == [0, Fraction(1, 3), Fraction(2, 3)]


def test_cycles_give_the_formula_of_the_gamblers_ruin():
    assert tk.win_probabilities(Ruin(30)) == (ruin(30), 1 - ruin(30))
    assert tk.win_probabilities(Ruin(5), lambda view: "stake", memoryless=True)[0] == ruin(5)


def test_floats_in_give_floats_out():
    wins = tk.win_probabilities(Ruin(5), lambda view: {"stake": 0.3, "wait": 0.7}, memoryless=True)
    assert isinstance(wins[0], float)
    assert wins[0] == pytest.approx(ruin(5))


def test_endless_play_has_no_winner():
    assert tk.win_probabilities(Ruin(), lambda view: "wait", memoryless=True) == (0, 0)


def test_a_policy_is_not_taken_to_be_memoryless():
    with pytest.raises(tk.OutOfReach, match="memoryless=True"):
        tk.win_probabilities(Ruin(), lambda view: "stake")
    with pytest.raises(ValueError, match="not memoryless"):
        tk.win_probabilities(Ruin(), lambda view: "wait" if len(view.steps) > 2 else "stake", memoryless=True)


def test_merging_agrees_with_walking_every_history():
    def uniform(view):
        return dict.fromkeys(view.moves(), Fraction(1, len(view.moves())))

    for start in (tk.game("leduc"), tk.small_game("embalming").deal(seed=1)):
        assert tk.win_probabilities(start) == tk.win_probabilities(start, uniform)


def test_kuhn_by_hand():
    assert expected_payoffs(KUHN) == (Fraction(1, 8), Fraction(-1, 8))
    assert tk.win_probabilities(KUHN, [lambda view: "bet", lambda view: "fold"]) == (1, 0)
    assert tk.win_probabilities(KUHN.reach(["deal j / k", "bet", "call"])) == (0, 1)


@pytest.mark.parametrize("budget", [chains.EXACT_STEPS, 0])
def test_random_chains_agree_with_their_limit(budget, monkeypatch):
    monkeypatch.setattr(chains, "EXACT_STEPS", budget)
    for seed in range(40):
        rng = Random(seed)
        rows = [rng.sample(range(12), rng.randint(1, 3)) for _ in range(10)]
        chain = [dict.fromkeys(row, Fraction(1, len(row))) for row in rows] + [{}, {}]
        steps = np.array([[float(row.get(i, 0)) for i in range(12)] for row in [*chain[:10], {10: 1}, {11: 1}]])
        found = chains.absorb(chain, {10: [1, 0], 11: [0, 1]}, 2)
        assert found == pytest.approx(np.linalg.matrix_power(steps, 2**16)[0, 10:], abs=1e-9)


def test_too_large_a_question_is_refused():
    with pytest.raises(tk.OutOfReach, match="tk.simulate"):
        tk.win_probabilities(tk.game("embalming"))
    with pytest.raises(tk.OutOfReach, match="100 positions"):
        tk.win_probabilities(tk.game("leduc"), max_nodes=100)

"""Only real infeasibility is a proof, and only a checked solution a counter-example."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

import tablekit as tk
from tablekit.core.facts import All
from tablekit.knowledge.proof import program as proofs

STATE = tk.game("embalming").deal(seed=1)


def true_hands(scale, extra=0):
    """A true fact that is too unlikely for any sample to meet."""
    return All(
        tuple(
            tk.count(zone, {card: scale, "president": extra}) >= scale * STATE.cards(zone).count(card)
            for zone in ("hand:p1", "hand:p2")
            for card in sorted(set(STATE.cards(zone)) - {"president"})
        )
    )


@pytest.mark.parametrize(("scale", "extra"), [(10**6, 0), (10**15, 0), (proofs.HEAVIEST, 1)])
def test_large_weights_prove_no_falsehood(scale, extra):
    assert tk.belief(STATE.view(0), samples=200).knows(~true_hands(scale, extra)) is False


@pytest.mark.parametrize("scale", [10**9, 10**15, 4 * 10**18, 10**30])
def test_weights_that_cannot_be_held_are_refused(scale):
    with pytest.raises(tk.OutOfReach, match="weights up to"):
        tk.belief(STATE.view(0), samples=200).knows(~true_hands(scale, 1))


def test_a_huge_bound_is_no_trouble():
    program, ladies = proofs.Program(STATE.view(0).constraints()), tk.count("hand:p1", "lady")
    assert program.solve((ladies >= 10**30) | (ladies <= -(10**30))) == "impossible"
    assert isinstance(program.solve((ladies >= 10**30) | (ladies <= 10**30)), list)


def test_a_solver_that_fails_decides_nothing(monkeypatch):
    program, fact = proofs.Program(STATE.view(0).constraints()), true_hands(1)
    faulty = milp([0], integrality=[1], constraints=LinearConstraint([[1e16]], 1, 2))
    monkeypatch.setattr(proofs, "milp", lambda *_, **__: faulty)
    assert program.solve(fact) == "undecided"
    monkeypatch.setattr(proofs, "milp", lambda cost, **_: milp(np.ones(len(cost))))
    assert program.solve(fact) == "undecided"

"""Our equilibria as pygambit judges them. It is optional, and `.ci/run gambit` installs it."""

from fractions import Fraction

import pytest
from random_trees import random_signalling_game, random_tree

import tablekit as tk

gambit = pytest.importorskip("pygambit")


@pytest.fixture(params=[*((random_tree, n) for n in range(30)), *((random_signalling_game, n) for n in range(15))])
def games(request, tmp_path):
    """The same game, as we read it and as Gambit does."""
    make, seed = request.param
    ours = make(seed, tmp_path, depth=3) if make is random_tree else make(seed, tmp_path)
    return ours, gambit.read_efg(str(tmp_path / f"{seed}.efg"))


def moves(history):
    return tuple(step.action for step in history)


def as_profile(ours, theirs, policy):
    def odds(history):
        state = ours.reach(moves(history))
        return [Fraction(p) for p in policy(state.view(state.turn)).values()]

    data = [[odds(history) for history in theirs.get_infosets(player)] for player in theirs.players]
    return theirs.mixed_behavior_profile(data, rational=True).normalize()


def test_gambit_finds_no_regret_in_a_solution_and_has_the_same_beliefs(games):
    ours, theirs = games
    solution = tk.solve(ours)
    profile = as_profile(ours, theirs, solution.policy)
    assert float(profile.max_regret()) <= solution.tolerance
    assert [float(profile.payoffs[player]) for player in theirs.players] == pytest.approx(solution.values)
    for _, node in tk.state_graph(ours).nodes(data=True):
        if node["information_set"]:
            history = node["state"].history
            (belief,) = [p for its, p in profile.beliefs if moves(its) == history]
            if belief is not None:
                assert solution.beliefs(node["information_set"])[history] == pytest.approx(float(belief))


def test_each_listed_equilibrium_is_among_gambits_pure_ones(games):
    ours, theirs = games
    nash = gambit.nash.enumpure_solve(theirs).equilibria
    payoffs = {tuple(profile.payoffs[player] for player in theirs.players) for profile in nash}
    for equilibrium in tk.equilibria(ours):
        assert as_profile(ours, theirs, equilibrium.policy).max_regret() == 0
        assert equilibrium.values in payoffs


def test_gambits_sequential_equilibrium_passes_the_check_and_is_listed_if_pure(games):
    """The limit of the logit equilibria is sequential, and so perfect Bayesian."""
    ours, theirs = games
    limit = gambit.nash.logit_solve(theirs).equilibrium
    table = {}
    for seat, player in enumerate(theirs.players):
        for history in theirs.get_infosets(player):
            odds = dict(limit[gambit.H.path(*moves(history))])
            table[ours.reach(moves(history)).view(seat)] = {move: round(p, 7) for move, p in odds.items()}
    # Gambit stops short of the limit, as soon as the regret before play is small.
    assert tk.check_equilibrium(ours, table.get, tolerance=0.05)
    if all(max(odds.values()) == 1 for odds in table.values()):
        assert any(all(found.policy(view) == odds for view, odds in table.items()) for found in tk.equilibria(ours))

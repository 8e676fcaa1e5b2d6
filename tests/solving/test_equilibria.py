"""Equilibria against their definitions, worked out by brute force through the protocol alone."""

import json
import pickle
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import pytest
from random_trees import random_signalling_game, random_tree

import tablekit as tk
from tablekit.solving.equilibrium import solver

ENTRY, BEER_QUICHE, JOB_MARKET = tk.game("entry"), tk.game("beer-quiche"), tk.game("job-market")
GAMBIT_FILES = Path(__file__).resolve().parents[3] / "shared" / "efg"


def information_sets(game):
    sets = {}
    for _, node in tk.state_graph(game).nodes(data=True):
        if node["information_set"]:
            sets.setdefault(node["information_set"], []).append(node["state"])
    return sets


def branches(state, policy):
    if state.turn == tk.CHANCE:
        return list(state.chances())
    answer = policy(state.view(state.turn))
    return [(answer, 1)] if isinstance(answer, str) else list(answer.items())


def value(state, seat, policy):
    if state.turn is None:
        return state.payoffs[seat]
    return sum(p * value(state.after(move), seat, policy) for move, p in branches(state, policy) if p)


def best_value(weighted, seat, policy):
    """The most that a seat can make of these weighted states, choosing by its view alone."""
    total, own, waiting = 0, {}, list(weighted)
    while waiting:
        state, weight = waiting.pop()
        if state.turn is None:
            total += weight * state.payoffs[seat]
        elif state.turn == seat:
            own.setdefault(state.view(seat), []).append((state, weight))
        else:
            waiting += [(state.after(move), weight * p) for move, p in branches(state, policy) if p]
    for view, nodes in own.items():
        total += max(best_value([(s.after(move), w) for s, w in nodes], seat, policy) for move in view.moves())
    return total


def reach(state, policy):
    line = [state.game.reach(state.history[:steps]) for steps in range(len(state.history))]
    return prod(dict(branches(before, policy)).get(move, 0) for before, move in zip(line, state.history, strict=True))


def worst_gain(sets, policy, beliefs):
    gains = [0]
    for view, states in sets.items():
        weighted = [(state, beliefs(view)[state.history]) for state in states]
        earned = sum(weight * value(state, view.seat, policy) for state, weight in weighted)
        gains.append(best_value(weighted, view.seat, policy) - earned)
    return max(gains)


def assert_bayes_on_the_path(sets, policy, beliefs):
    for view, states in sets.items():
        assert sum(beliefs(view).values()) == pytest.approx(1, abs=1e-5)
        odds = [reach(state, policy) for state in states]
        if sum(odds):
            assert [beliefs(view)[s.history] for s in states] == pytest.approx([p / sum(odds) for p in odds], abs=1e-9)


def pure_profiles(sets):
    return [dict(zip(sets, moves, strict=True)) for moves in product(*(view.moves() for view in sets))]


def moves_of(equilibrium, sets):
    return tuple(max(odds, key=odds.get) for odds in map(equilibrium.policy, sets))


def limit_of_trembles(sets, profile):
    """The beliefs in the limit, if every move is made by mistake equally seldom."""

    def trembling(view):
        return {move: 1 if move == profile[view] else Fraction(1, 10**30) for move in view.moves()}

    def beliefs(view):
        odds = {state.history: reach(state, trembling) for state in sets[view]}
        return {history: Fraction(p / sum(odds.values())).limit_denominator(10**9) for history, p in odds.items()}

    return {view: beliefs(view) for view in sets}.get


def test_the_entrant_is_not_kept_out_by_an_empty_threat():
    solution = tk.solve(ENTRY)
    assert solution.rational
    assert solution.policy(ENTRY.start().view(0))["enter"] == 1
    assert solution.policy(ENTRY.reach(["enter"]).view(1))["share"] == 1
    assert [record["move"] for record in tk.equilibria(ENTRY).records()] == ["enter", "share"]


@pytest.mark.parametrize("by_cfr", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_with_perfect_information_solve_is_backward_induction(seed, by_cfr, tmp_path, monkeypatch):
    if by_cfr:
        monkeypatch.setattr(solver, "MOST_PATH_NODES", 0)
    game = random_tree(seed, tmp_path, hidden=0, payoffs=range(-999, 1000))
    solution = tk.solve(game)
    assert solution.rational
    for view, (state,) in information_sets(game).items():
        best = max(view.moves(), key=lambda move: value(state.after(move), view.seat, solution.policy))
        assert solution.policy(view)[best] == 1


@pytest.mark.parametrize("seed", [*range(20), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(20, 200))])
def test_solve_is_rational_at_every_information_set(seed, tmp_path):
    game = random_tree(seed, tmp_path)
    solution, sets = tk.solve(game), information_sets(game)
    assert solution.rational
    assert solution.worst_gain == pytest.approx(worst_gain(sets, solution.policy, solution.beliefs), abs=1e-5)
    assert_bayes_on_the_path(sets, solution.policy, solution.beliefs)
    assert tk.check_equilibrium(game, solution.policy, solution.beliefs)


def test_leduc_is_rational_where_play_never_goes():
    game = tk.game("leduc")
    solution = tk.solve(game)
    assert solution.rational
    assert worst_gain(information_sets(game), solution.policy, solution.beliefs) <= solution.tolerance


def test_a_solution_that_is_only_nash_says_so_and_says_where(monkeypatch):
    monkeypatch.setattr(solver, "MOST_PATH_NODES", 0)
    game = tk.game("leduc")
    solution = tk.solve(game)
    assert solution.converged
    assert not solution.rational
    assert "empty threat" in repr(solution)
    assert solution.worst_set.label in repr(solution)
    gain = worst_gain(
        {solution.worst_set: information_sets(game)[solution.worst_set]}, solution.policy, solution.beliefs
    )
    assert solution.worst_gain == pytest.approx(gain)


def test_beer_and_quiche_has_its_two_pooling_equilibria():
    beer, quiche = found = tk.equilibria(BEER_QUICHE)
    assert [equilibrium.kind for equilibrium in found] == ["pooling", "pooling"]
    assert (beer.values[0], quiche.values[0]) == (Fraction(29, 10), Fraction(21, 10))
    surprised = BEER_QUICHE.reach(["card weak", "order quiche"])
    assert beer.policy(surprised.view(1))["duel"] == 1
    assert beer.belief_ranges[surprised.view(1)][surprised.history] == (Fraction(1, 2), 1)
    assert pickle.loads(pickle.dumps(beer)).beliefs(surprised.view(1)) == beer.beliefs(surprised.view(1))


def test_a_degree_separates_only_if_it_costs_the_average_worker_enough():
    assert sorted(found.kind for found in tk.equilibria(JOB_MARKET)) == ["pooling", "separating"]
    assert [found.kind for found in tk.equilibria(tk.game("job-market", average_cost=3))] == ["pooling"]


def test_the_wording(file_regression):
    stay_out = [lambda view: "stay", lambda view: "fight"]
    wrong = {
        "card ?, order beer": {"weak": 1},
        "card ?, order quiche": {"weak": Fraction(1, 5), "strong": Fraction(4, 5)},
    }
    shown = [
        tk.equilibria(BEER_QUICHE),
        tk.equilibria(JOB_MARKET),
        tk.equilibria(tk.game("kuhn")),
        tk.check_equilibrium(ENTRY, stay_out),
        tk.check_equilibrium(BEER_QUICHE, pooling_on_beer, wrong),
    ]
    file_regression.check("\n\n".join(map(repr, shown)) + "\n", encoding="utf-8")


@pytest.mark.parametrize("seed", range(25))
def test_signalling_games_against_the_textbook_definition(seed, tmp_path):
    game = random_signalling_game(seed, tmp_path)
    sets = information_sets(game)
    # With payoffs from 0 to 4, every belief at which two answers tie is among these.
    grid = {Fraction(a, b) for b in range(1, 9) for a in range(b + 1)}

    def supported(view, policy):
        odds = [reach(state, policy) for state in sets[view]]
        for weights in [odds] if sum(odds) else [(p, 1 - p) for p in grid]:
            weighted = list(zip(sets[view], weights, strict=True))
            if best_value(weighted, view.seat, policy) == sum(w * value(s, view.seat, policy) for s, w in weighted):
                return True
        return False

    expected = [profile for profile in pure_profiles(sets) if all(supported(view, profile.get) for view in sets)]
    found = {moves_of(equilibrium, sets): equilibrium for equilibrium in tk.equilibria(game)}
    assert set(found) == {tuple(profile.values()) for profile in expected}
    for profile in expected:
        signals = {move for view, move in profile.items() if view.seat == 0}
        assert found[tuple(profile.values())].kind == ("pooling" if len(signals) == 1 else "separating")


@pytest.mark.parametrize("seed", [*range(15), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(15, 150))])
def test_random_games_against_brute_force(seed, tmp_path):
    game = random_tree(seed, tmp_path, depth=3, payoffs=range(4))
    sets = information_sets(game)
    found = {moves_of(equilibrium, sets): equilibrium for equilibrium in tk.equilibria(game)}
    for equilibrium in found.values():
        assert worst_gain(sets, equilibrium.policy, equilibrium.beliefs) == 0
        assert_bayes_on_the_path(sets, equilibrium.policy, equilibrium.beliefs)
        assert tk.check_equilibrium(game, equilibrium.policy, equilibrium.beliefs)
    profiles = pure_profiles(sets)
    for profile in profiles[:: 1 + len(profiles) // 100]:
        listed = tuple(profile.values()) in found
        assert bool(tk.check_equilibrium(game, profile.get)) == listed
        if worst_gain(sets, profile.get, limit_of_trembles(sets, profile)) == 0:
            assert listed


def test_bayes_rule_holds_inside_a_subgame_that_is_never_reached(tmp_path):
    """Believing that A plays x after all would let B threaten to fight, and so keep A out."""
    (tmp_path / "game.efg").write_text("""EFG 2 R "" { "A" "B" }
        p "" 1 1 "" { "out" "in" } 0   t "" 1 "" { 0 2 }
        p "" 1 2 "" { "x" "y" } 0
        p "" 2 1 "" { "fight" "yield" } 0   t "" 2 "" { -3 -1 }   t "" 3 "" { 1 -2 }
        p "" 2 1 0                          t "" 4 "" { -2 -1 }   t "" 5 "" { 3 1 }""")
    game = tk.read_efg(tmp_path / "game.efg")
    assert [record["move"] for record in tk.equilibria(game).records()] == ["in", "y", "yield"]
    threat = [lambda view: "out" if "out" in view.moves() else "y", lambda view: "fight"]
    (fault,) = tk.check_equilibrium(game, threat, {game.reach(["in", "x"]).view(1): {"x": 1}}).faults
    assert (fault.history, fault.given, fault.required) == (("in", "x"), 1, 0)


def pooling_on_beer(view):
    if view.seat == 0:
        return "order beer"
    return "duel" if "quiche" in view.label else "leave"


@pytest.mark.parametrize("node", ["weak", "card weak", "Card Weak, order quiche", ("card weak", "order quiche")])
def test_a_node_is_named_as_a_student_would(node):
    assert tk.check_equilibrium(BEER_QUICHE, pooling_on_beer, {"card ?, order quiche": {node: 1}})


def test_the_check_names_the_better_move_and_the_wrong_belief():
    beliefs = {"card ?, order quiche": {"weak": Fraction(1, 5), "strong": Fraction(4, 5)}}
    (fault,) = tk.check_equilibrium(BEER_QUICHE, pooling_on_beer, beliefs).faults
    assert (fault.view.label, fault.move, fault.gain) == ("card ?, order quiche", "leave", Fraction(3, 5))
    (fault,) = tk.check_equilibrium(BEER_QUICHE, pooling_on_beer, lambda view: {"weak": 0.5, "strong": 0.5}).faults
    assert (fault.view.label, fault.history[0], fault.given) == ("card ?, order beer", "card weak", 0.5)
    assert fault.required == pytest.approx(0.1)


def test_a_mixed_equilibrium_is_checked_exactly():
    def hybrid(bluff):
        def policy(view):
            if view.seat == 0:
                return "order beer" if "strong" in view.label else {"order beer": bluff, "order quiche": 1 - bluff}
            return "duel" if "quiche" in view.label else {"duel": Fraction(1, 2), "leave": Fraction(1, 2)}

        return policy

    game = tk.game("beer-quiche", strong=1, weak=3)
    assert not tk.equilibria(game)
    assert tk.check_equilibrium(game, hybrid(Fraction(1, 3)))
    assert tk.check_equilibrium(game, hybrid(0.3333))
    assert not tk.check_equilibrium(game, hybrid(Fraction(3333, 10000)))


@pytest.mark.parametrize(
    ("beliefs", "message"),
    [
        ({}, "give a belief for Bully"),
        ({"quiche": {"weak": 1}}, "no information set 'quiche'"),
        ({"card ?, order quiche": {"weak": 0.5}}, "sum to 1"),
        ({"card ?, order quiche": {"card": 1}}, "fits 2"),
        ({"card ?, order quiche": {"wimp": 1}}, "fits none"),
        ({"card ?, order quiche": 0.5}, "must be"),
        (0.5, "beliefs are"),
    ],
)
def test_beliefs_that_cannot_be_read_are_explained(beliefs, message):
    with pytest.raises(ValueError, match=message):
        tk.check_equilibrium(BEER_QUICHE, pooling_on_beer, beliefs)


@pytest.mark.parametrize("name", ["leduc", "embalming"])
def test_a_large_game_is_refused_with_what_to_ask_instead(name):
    with pytest.raises(tk.OutOfReach, match="tk.solve"):
        tk.equilibria(tk.game(name))


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(GAMBIT_FILES.glob("*.efg")), ids=lambda path: path.stem)
def test_gambits_files(path):
    if not json.loads((GAMBIT_FILES / "expected.json").read_text(encoding="utf-8"))[path.name]["perfect_recall"]:
        pytest.skip("it lacks perfect recall")
    game = tk.read_efg(path)
    solution, sets = tk.solve(game), information_sets(game)
    assert solution.rational
    assert worst_gain(sets, solution.policy, solution.beliefs) <= solution.tolerance
    if prod(len(view.moves()) for view in sets) < 10_000:
        for equilibrium in tk.equilibria(game)[:20]:
            assert worst_gain(sets, equilibrium.policy, equilibrium.beliefs) == 0

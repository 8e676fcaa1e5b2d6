import pickle
from collections import defaultdict
from fractions import Fraction

import pytest
from playouts import playout

import tablekit as tk
from tablekit.solving.outcomes import expected_payoffs
from tablekit.solving.responses import nash_conv

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is an optional extra")


def test_kuhn_and_leduc_have_their_published_figures():
    assert nash_conv(tk.from_openspiel("kuhn_poker")) == Fraction(11, 12)
    solution = tk.solve(tk.from_openspiel("leduc_poker"))
    assert (solution.nodes, solution.converged) == (9457, True)
    assert solution.values[0] == pytest.approx(-0.085606, abs=1e-3)


def test_openspiel_measures_the_same_gap():
    game = tk.from_openspiel("kuhn_poker", players=3)
    solution, table = tk.solve(game, max_iterations=10), {}
    for _, view in tk.state_graph(game).nodes(data="information_set"):
        if view:
            table[view.label] = list(enumerate(solution.policy(view).values()))
    assert pyspiel.nash_conv(pyspiel.load_game("kuhn_poker(players=3)"), table) == pytest.approx(solution.nash_conv)


@pytest.mark.parametrize("game", [tk.game("kuhn"), tk.small_game("embalming")], ids=["kuhn", "embalming"])
def test_our_files_load_in_openspiel_with_the_same_payoffs(game, tmp_path):
    tk.write_efg(game, tmp_path / "ours.efg")
    theirs = pyspiel.load_efg_game((tmp_path / "ours.efg").read_text())
    payoffs = pyspiel.expected_returns(theirs.new_initial_state(), pyspiel.UniformPolicy(), -1, False)
    assert payoffs == pytest.approx(expected_payoffs(game))


@pytest.mark.parametrize("name", ["leduc_poker", "tic_tac_toe", "pig(winscore=6)", "liars_dice_ir", "hanabi"])
def test_states_and_views_follow_the_protocol(name):
    game = tk.from_openspiel(name)
    states = playout(game, 0)
    assert len(states[-1].payoffs) == game.players
    for step, state in enumerate(states):
        assert state.turn != tk.CHANCE or sum(p for _, p in state.chances()) == 1
        for seat in game.seats:
            assert all(map(state.view(seat).may_follow, states[: step + 1]))
    for thing in (game, states[-1], states[-1].view(0)):
        assert pickle.loads(pickle.dumps(thing)) == thing and str(thing)


def test_a_belief_finds_every_history_of_a_view():
    sets = defaultdict(set)
    for _, state in tk.state_graph(tk.from_openspiel("kuhn_poker")).nodes(data="state"):
        for seat in (0, 1) if state.turn != tk.CHANCE else ():
            sets[state.view(seat)].add(state)
    for view, states in sets.items():
        assert {state for state, _ in tk.belief(view).histories()} == states


def test_boards_merge_and_hidden_cards_do_not():
    assert len(tk.state_graph(tk.from_openspiel("tic_tac_toe"), merge=True)) == 5478
    assert len(tk.state_graph(tk.from_openspiel("kuhn_poker"), merge=True)) == 58


def test_a_game_may_be_given_in_three_ways():
    game = tk.from_openspiel("kuhn_poker", players=3)
    assert game == tk.from_openspiel("kuhn_poker(players=3)") != tk.from_openspiel("kuhn_poker")
    assert game == tk.from_openspiel(pyspiel.load_game("kuhn_poker", {"players": 3}))


def test_a_simultaneous_game_works_once_wrapped():
    solution = tk.solve(tk.from_openspiel("turn_based_simultaneous_game(game=matrix_rps())"))
    assert [row["probability"] for row in solution.policy.records()] == pytest.approx([1 / 3] * 6)


@pytest.mark.parametrize(
    ("name", "parameters", "why"),
    [
        ("kuhn_pokr", {}, "did you mean 'kuhn_poker'"),
        ("kuhn_poker", {"player": 3}, "did you mean 'players'"),
        ("kuhn_poker", {"players": 1}, "can't load"),
        ("matrix_rps", {}, "turn_based_simultaneous_game"),
        ("negotiation", {}, "chance"),
    ],
)
def test_what_cannot_be_bridged_is_explained(name, parameters, why):
    with pytest.raises(ValueError, match=why):
        tk.from_openspiel(name, **parameters)


def test_a_game_with_a_players_parameter_saves_as_a_replay(tmp_path):
    game = tk.from_openspiel("kuhn_poker", players=3)
    replay = tk.Replay.from_moves(game, playout(game, 0)[-1].history)
    replay.save(tmp_path / "kuhn.replay")
    assert tk.read(tmp_path / "kuhn.replay", game=game).moves == replay.moves

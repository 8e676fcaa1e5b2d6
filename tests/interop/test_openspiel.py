import pickle
from collections import defaultdict
from fractions import Fraction
from importlib import import_module
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.interop.openspiel import MERGED
from tablekit.solving.equilibrium.responses import nash_conv
from tablekit.solving.outcomes import expected_payoffs

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is an optional extra")
import_module("open_spiel.python.games")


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
        assert pickle.loads(pickle.dumps(thing)) == thing
        assert str(thing)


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
        ("nfg_game", {}, "filename="),
        ("efg_game", {"filename": "none.efg"}, "filename="),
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


WRAPPED = [
    "add_noise(epsilon=0.5,seed=1,game=kuhn_poker())",
    "cached_tree(game=kuhn_poker())",
    "misere(game=tic_tac_toe())",
    "start_at(history=0;1,game=tic_tac_toe())",
    "turn_based_simultaneous_game(game=repeated_game(num_repetitions=2,stage_game=matrix_rps()))",
    "zerosum(game=tiny_hanabi())",
]


@pytest.mark.parametrize("name", [*pyspiel.registered_names(), *WRAPPED])
def test_every_game_ends_with_openspiels_returns_or_is_refused_truly(name):
    try:
        game = tk.from_openspiel(name)
    except ValueError as error:
        kind = next(kind for kind in pyspiel.registered_games() if kind.short_name == name)
        if not kind.default_loadable:
            assert "can't load" in str(error)
            return
        reasons = {
            "chance": kind.chance_mode.name == "SAMPLED_STOCHASTIC",
            "legal moves": kind.action_structs_only,
            "no views": not (kind.provides_information_state_string or kind.provides_observation_string),
            "not turn-based": kind.dynamics.name != "SEQUENTIAL",
        }
        assert any(true and words in str(error) for words, true in reasons.items())
        if "; try" not in str(error):
            return
        brief = "horizon=20" if "horizon" in kind.parameter_specification else ""
        name = f"turn_based_simultaneous_game(game={name}({brief}))"
        game = tk.from_openspiel(name)
    ours, theirs, rng = game.start(), pyspiel.load_game(name).new_initial_state(), Random(0)
    while ours.turn is not None:
        moves = [move for move, _ in ours.chances()] if ours.turn == tk.CHANCE else ours.moves()
        move = ours.roll(rng) if ours.turn == tk.CHANCE else rng.choice(moves)
        theirs.apply_action(theirs.legal_actions()[moves.index(move)])
        ours = ours.after(move)
    assert theirs.is_terminal()
    assert list(ours.payoffs) == list(theirs.returns())
    assert all(str(state.view(seat)) for seat in game.seats for state in (game.start(), ours))
    assert pickle.loads(pickle.dumps(game)) == game


def walked(state):
    actions = state.legal_actions()
    return sum(walked(state.child(a)) for a in actions) / len(actions) if actions else Fraction(state.returns()[0])


@pytest.mark.parametrize(
    "name", ["go(board_size=2,max_game_length=7)", "oware(num_houses_per_player=2,num_seeds_per_house=1)"]
)
def test_a_rule_about_repetition_keeps_equal_boards_apart(name):
    assert expected_payoffs(tk.from_openspiel(name))[0] == walked(pyspiel.load_game(name).new_initial_state())


@pytest.mark.parametrize("name", sorted(MERGED))
def test_merged_positions_have_the_same_future(name):
    """From near the end of a game, where every line can be followed."""
    small = {"mnk": {"m": 3, "n": 3, "k": 3}, "hex": {"board_size": 3}, "y": {"board_size": 4}}
    small |= {"breakthrough": {"rows": 4, "columns": 2}, "connect_four": {"rows": 3, "columns": 3}}
    small |= {"nim": {"pile_sizes": "1;2;3"}, "clobber": {"rows": 3, "columns": 3}}
    futures = defaultdict(set)

    def future(state):
        found = hash((state.turn, str(state.payoffs), *((move, future(state.after(move))) for move in state.moves())))
        futures[state.position].add(found)
        return found

    future(playout(tk.from_openspiel(name, **small.get(name, {})), 0)[-6:][0])
    assert all(len(found) == 1 for found in futures.values())


def test_games_that_have_no_name_differ_and_refuse_to_travel():
    kuhn, sample = pyspiel.get_kuhn_poker_efg_data(), pyspiel.get_sample_efg_data()
    game, other = (tk.from_openspiel(pyspiel.load_efg_game(text)) for text in (kuhn, sample))
    assert game != other
    assert game.start() == game.start() != other.start()
    assert tk.simulate(game, games=4, workers=1).games == 4
    for send in pickle.dumps, lambda game: tk.simulate(game, games=400, workers=2):
        with pytest.raises(ValueError, match="read_efg"):
            send(game)


def test_games_from_one_file_differ_once_it_has_changed(tmp_path):
    games = []
    for text in pyspiel.get_sample_efg_data(), pyspiel.get_kuhn_poker_efg_data():
        (tmp_path / "game.efg").write_text(text)
        games.append(tk.from_openspiel("efg_game", filename=str(tmp_path / "game.efg")))
    assert games[0] != games[1] == pickle.loads(pickle.dumps(games[1]))

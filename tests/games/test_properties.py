import pickle
import re
from collections import Counter
from pathlib import Path

import pytest
from playouts import EVERY_GAME, playout

import tablekit as tk

VARIANTS = [
    tk.game("embalming", players=5, chaos=True, lady="embalming", target=3),
    tk.game("jinrou", players=4, roles=["ceo", "employee", "secretary", "temp"], project_length=9),
    tk.game("baba", players=3, ranks=["4", "8", "j", "q"], items_each=5, min_hand=1, uou_saou="rotate"),
    tk.game("baba", players=5, items_each=0, min_hand=2, rush_below=0),
    *map(tk.small_game, ("embalming", "jinrou", "baba")),
]


@pytest.fixture(params=[*(tk.game(name, players=n) for name, n in EVERY_GAME), *VARIANTS], ids=lambda game: game.name)
def game(request):
    return request.param


def test_the_list_of_games_under_test_is_complete():
    assert {name for name, _ in EVERY_GAME} == set(tk.list_games())


def test_random_games_keep_their_cards_and_explain_their_end(game):
    for seed in range(10):
        states = playout(game, seed)
        for state in states:
            assert Counter(card for zone in game.layout.zones for card in state.cards(zone)) == game.layout.copies
        end = states[-1]
        assert len(end.payoffs) == game.players
        assert end.result.ending
        assert end.result.reason.endswith(".")
        assert all(sentence.endswith(".") for step in end.steps for sentence in game.tell(step))


def test_a_state_is_unchanged_by_the_branches_that_leave_it(game):
    states = playout(game, 1)
    positions = [state.position for state in states]
    for state, following in zip(states, states[1:], strict=False):
        for move in () if state.turn == tk.CHANCE else state.moves()[:3]:
            state.after(move)
        again = state.after(following.history[-1])
        assert (again, again.position, again.view(0)) == (following, following.position, following.view(0))
    assert [state.position for state in states] == positions


def test_what_a_seat_remembers_is_true(game):
    for state in playout(game, 2)[::7]:
        view = state.view(1)
        for zone in game.layout.zones:
            assert view.size(zone) == len(state.cards(zone))
            assert Counter(card for card in view.cards(zone) if card != "?") <= Counter(state.cards(zone))


def test_games_states_and_views_survive_pickling(game):
    states = playout(game, 3)
    for state in states[0], states[len(states) // 2], states[-1]:
        copy = pickle.loads(pickle.dumps(state))
        assert (copy, copy.game, copy.position, copy.result) == (state, game, state.position, state.result)
        for seat in 0, None:
            view = state.view(seat)
            copy = pickle.loads(pickle.dumps(view))
            assert (copy, hash(copy), copy.expected()) == (view, hash(view), view.expected())


def test_a_games_repr_makes_the_game(game):
    assert eval(repr(game), {"tk": tk}) == game


def test_a_repr_leaves_out_the_defaults():
    assert repr(tk.game("embalming", chaos=True, target=8)) == "tk.game('embalming', players=4, chaos=True)"


def test_verify_finds_no_fault(game):
    report = tk.verify(game, games=2, limit=1000 if game.name in ("kuhn", "leduc", "monty-hall") else 0)
    assert report, report


@pytest.mark.parametrize("folder", ["avalon", "classics"])
def test_a_game_to_copy_imports_only_the_toolkit(folder):
    for path in (Path(tk.__file__).parent / "games" / folder).glob("*.py"):
        modules = set(re.findall(r"^ *from (tablekit\S*)", path.read_text(encoding="utf-8"), re.MULTILINE))
        assert all(name == "tablekit.toolkit" or name.startswith(f"tablekit.games.{folder}") for name in modules), path

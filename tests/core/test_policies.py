from random import Random

import pytest

import tablekit as tk
from tablekit.core.policies import ask, at_random, by_seat, odds, playout, profile

KUHN = tk.game("kuhn")


@pytest.mark.parametrize("answer", ["CHECK", " check ", {"CHECK": 1}, {"Check": 0.5, "check": 0.5, "nonsense": 0}])
def test_an_answer_means_one_thing(answer):
    state = KUHN.deal()
    assert odds(lambda view: answer, state.view(0)) == {"check": 1, "bet": 0}
    assert ask(lambda view: answer, state, Random(0)) == "check"


def test_words_change_places_only_where_the_rules_allow():
    state = tk.game("jinrou").deal()
    verb, *seats = state.moves()[0].split()
    assert ask(lambda view: " ".join([verb, *seats[::-1]]), state, Random(0)) == state.moves()[0]
    state = tk.game("embalming").deal()
    verb, *words = next(move for move in state.moves() if move.startswith("suspect")).split()
    with pytest.raises(tk.IllegalMove):
        ask(lambda view: " ".join([verb, *words[::-1]]), state, Random(0))


def test_one_for_all_a_list_or_a_dict():
    assert [by_seat(given, KUHN, "bots") for given in ("ab", ["a", "b"], {1: "b"})] == [
        ("ab", "ab"),
        ("a", "b"),
        (None, "b"),
    ]
    for wrong in [len], {2: len}, "gready", 3, {"Ann": len}:
        with pytest.raises(ValueError, match=r"seat|policy"):
            profile(wrong, KUHN)


def test_a_players_name_stands_for_a_seat():
    assert by_seat({"Ben": "b", "p0": "a"}, KUHN, "bots", ["Ann", "Ben"]) == ("a", "b")
    with pytest.raises(ValueError, match="two bots"):
        by_seat({"Ben": "b", 1: "a"}, KUHN, "bots", ["Ann", "Ben"])


def test_a_bots_name_stands_for_its_policy():
    view = tk.game("jinrou").deal(seed=1).view(0)
    own = view.game.deal(seed=1).view(view.turn)
    for name in "trained", "greedy":
        assert profile(name, view.game)[0](own) == tk.bot(name).policy(own)
    assert "trained" in tk.belief(view, policy="trained").model
    assert tk.win_probabilities(KUHN, "random") == tk.win_probabilities(KUHN, ["even", None])
    with pytest.raises(ValueError, match="no trained bot"):
        profile("trained", KUHN)


def test_chance_can_have_its_own_generator():
    one, other = (list(playout(KUHN.start(), [at_random] * 2, Random(seed), Random(7))) for seed in (1, 2))
    assert one[1] == other[1]
    assert one[0] == KUHN.start()
    assert one[-1].turn is None

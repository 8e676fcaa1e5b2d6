from random import Random

import pytest
from brute_force import histories, where_true
from playouts import playout

import tablekit as tk
from tablekit.knowledge import information_set


def test_three_muddy_children():
    game = tk.game("muddy-children", players=3)
    muddy, state = game.facts()["someone is muddy"], game.reach(["card muddy"] * 3)
    assert tk.belief(state.view(None)).positions() == 8
    assert tk.truth(tk.everyone_knows(tk.everyone_knows(muddy)), state) is True
    assert tk.truth(tk.everyone_knows(tk.everyone_knows(tk.everyone_knows(muddy))), state) is False
    assert tk.truth(tk.common(muddy), state) is False
    state, worlds = state.after("father speaks"), []
    assert tk.belief(state.view(0)).knows(tk.common(muddy)) is True
    for _ in range(3):
        worlds.append(tk.belief(state.view(None)).positions())
        for _ in game.seats:
            state = state.after(state.moves()[0])
    assert worlds == [7, 4, 1]


def nested_facts(card):
    return [
        tk.knows(1, card),
        tk.knows_whether(2, card),
        tk.knows(1, ~tk.knows_whether(2, card)),
        tk.knows(2, tk.knows_whether(1, card) | card),
        tk.everyone_knows(~card),
        tk.common(~card),
        tk.common(card | tk.knows(0, ~card), among=[0, 1]),
    ]


CASES = [("embalming", "hand:p2", "criminal"), ("jinrou", "role:p2", "lazy"), ("baba", "hand:p2", "baba")]


@pytest.mark.parametrize(("name", "zone", "card"), CASES)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("listing", [True, False])
def test_nested_facts_agree_with_brute_force(name, zone, card, seed, listing, monkeypatch):
    """Where the histories can't be listed, an answer may be undecided, but never wrong."""
    states = playout(tk.small_game(name), seed)
    state = states[min(4 + 2 * seed, len(states) - 2)]
    worlds = histories(state.view(None))
    mine = {n: p for n, (world, p) in enumerate(worlds) if world.view(0) == state.view(0)}
    monkeypatch.setattr(information_set, "LISTED_STEPS", information_set.LISTED_STEPS * listing)
    information_set.shared.cache_clear()
    belief = tk.belief(state.view(0))
    for fact in nested_facts(tk.holds(zone, card)):
        true = where_true(fact, [world for world, _ in worlds])
        if listing:
            chance = sum(p for n, p in mine.items() if n in true) / sum(mine.values())
            assert belief.probability(fact).exact
            assert belief.probability(fact) == pytest.approx(float(chance))
        assert belief.knows(fact) in [mine.keys() <= true, *[None] * (not listing)]
    information_set.shared.cache_clear()


@pytest.fixture(scope="module")
def peek():
    dealt = tk.game("embalming", players=6).deal({0: ["president", "disciplinary"], 3: ["criminal"]})
    return dealt.after("play disciplinary").after("pick p3")


def test_a_look_into_a_hand_is_known_to_all_at_full_size(peek):
    belief, guilty = tk.belief(peek.view(1)), tk.holds("hand:p3", "criminal")
    assert belief.knows(tk.knows_whether(0, guilty)) is True
    assert belief.knows(tk.common(tk.knows_whether(0, guilty))) is True
    assert belief.knows(tk.knows(0, guilty)) is False
    assert belief.probability(tk.knows(0, guilty)) == belief.probability(guilty)


def test_the_second_order_is_estimated_at_full_size(peek):
    belief = tk.belief(peek.view(1), samples=4000)
    estimate = belief.probability("p0 knows where criminal is")
    in_a_hand_that_p0_saw = belief.probability("p0 holds criminal or p3 holds criminal")
    assert not estimate.exact
    assert 0 < estimate.low < in_a_hand_that_p0_saw < estimate.high < 1


def test_a_secret_signal_is_common_to_the_two_who_saw_it():
    state = tk.game("embalming", players=6).deal({0: ["president", "talent"], 1: ["criminal"]}).after("play talent")
    belief, suspect = tk.belief(state.after("signal").view(1)), "(p1 holds criminal or p1 holds alien)"
    assert belief.knows(f"p0 knows p1 knows p0 knows {suspect}") is True
    assert belief.probability(f"p0 knows p1 knows p0 knows {suspect}") == 1
    assert belief.knows(tk.common(tk.query(suspect, state.game), among=[0, 1])) is True
    assert belief.knows("p0 knows p1 holds criminal") is False
    assert belief.knows(f"p2 knows {suspect}") is False


def test_a_deeper_estimate_is_refused_at_full_size(peek):
    with pytest.raises(tk.OutOfReach, match="3 deep"):
        tk.belief(peek.view(1)).probability("p2 knows p0 knows where criminal is")


def test_a_shuffle_through_a_hand_shows_its_owner_nothing():
    dealt = tk.game("baba", players=5).deal({0: ["tenchi-souzou"]}, chance=["first p0"]).after("use tenchi-souzou")
    shuffled = dealt.after(dealt.roll(Random(1)))
    public = information_set.InformationSet(shuffled.view(None), None, "auto", 0, 100)
    assert [seat for seat in range(5) if public.sees(seat, ["hand:p3"])] == [3]


def test_truth_takes_text_and_refuses_a_view():
    state = tk.game("kuhn").reach(["deal q / k"])
    assert [tk.truth(text, state) for text in ("p1 holds king", "p0 knows p1 holds king")] == [True, False]
    with pytest.raises(ValueError, match=r"tk.belief\(view\)"):
        tk.truth("p1 holds king", state.view(0))

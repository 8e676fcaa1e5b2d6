"""Beliefs under a policy, and under an assumption."""

import numpy as np
import pytest
from playouts import playout

import tablekit as tk


def prefers_door_3(view):
    return "open 3" if "open 3" in view.moves() else view.moves()[0]


def guest(opened, car=1):
    deal = " / ".join("car" if door == car else "goat" for door in (1, 2, 3))
    return tk.game("monty-hall").reach([f"deal {deal}", "pick 1", f"open {opened}"]).view(0)


def test_monty_hall():
    assert tk.belief(guest(3)).probability(tk.holds("door:2", "car")) == pytest.approx(2 / 3)
    assert tk.belief(guest(3), policy=prefers_door_3).probability(tk.holds("door:2", "car")) == pytest.approx(1 / 2)
    assert tk.belief(guest(2), policy={1: prefers_door_3}).probability(tk.holds("door:3", "car")) == 1


def test_a_policy_never_changes_what_is_known():
    belief = tk.belief(guest(2), policy=prefers_door_3)
    assert belief.knows(tk.holds("door:3", "car")) is False
    assert {cell.status for cell in belief.cells() if cell.zone == "door:3"} == {"possible"}


def test_a_policy_that_rules_out_what_was_seen_names_the_step():
    view = tk.game("kuhn").deal().after("check").after("bet").view(0)
    with pytest.raises(ValueError, match=f"at step {len(view.steps)}, p1"):
        tk.belief(view, policy=lambda view: "check")


def test_a_policy_moves_a_full_size_belief():
    def guilty_seats_embalm(view):
        liking = 20 if "criminal" in view.cards(f"hand:p{view.seat}") else 0.05
        weights = {move: liking if move.startswith("embalm") else 1 for move in view.moves()}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    view = tk.game("embalming", players=5).deal({0: ["president", "criminal"]}).after("embalm president").view(2)
    even, sly = (tk.belief(view, policy=p).probability("p0 holds criminal") for p in (None, guilty_seats_embalm))
    assert not sly.exact
    assert even.high < 0.35 < 0.85 < sly.low


def test_an_assumption_conditions_both_probability_and_knowledge():
    view = playout(tk.game("jinrou"), 1)[9].view(None)
    lazy, secretary = tk.holds("role:p2", "lazy"), tk.holds("role:p3", "secretary")
    plain, supposed = tk.belief(view, "exact"), tk.belief(view, "exact", given=secretary)
    assert supposed.probability(lazy) == pytest.approx(
        plain.probability(lazy & secretary) / plain.probability(secretary)
    )
    assert supposed.knows(~tk.holds("role:p2", "secretary"))
    assert not plain.knows(~tk.holds("role:p2", "secretary"))


def test_a_predicate_serves_as_an_assumption():
    view = guest(3)
    belief = tk.belief(view, given=tk.fact(lambda state: state.cards("door:1") == ("goat",)))
    assert belief.probability(tk.holds("door:2", "car")) == 1
    assert belief.knows(tk.holds("door:2", "car"))


def test_an_assumption_that_cannot_be_names_the_step():
    with pytest.raises(ValueError, match="impossible if door:3 holds car, from step 3"):
        tk.belief(guest(3), given=tk.holds("door:3", "car"))


def test_policies_may_come_as_a_list_by_seat():
    assert tk.belief(guest(3), policy=[None, prefers_door_3]).probability("door:2 holds car") == pytest.approx(1 / 2)
    with pytest.raises(ValueError, match="one for each of the 2 seats"):
        tk.belief(guest(3), policy=[prefers_door_3])


def test_numpy_numbers_serve_as_seed_and_count():
    view = tk.game("embalming").deal().view(0)
    ours, numpys = (tk.belief(view, seed=kind(3), samples=kind(400)).worlds(kind(2)) for kind in (int, np.int64))
    assert ours == numpys


def test_an_entropy_out_of_reach_says_what_to_ask():
    with pytest.raises(tk.OutOfReach, match="without the policy"):
        tk.belief(tk.game("embalming").deal().view(None), policy=lambda view: view.moves()[0], samples=400).entropy()


def test_a_sampled_belief_with_nothing_hidden_is_certain():
    over = tk.game("muddy-children", players=2).reach(["card muddy", "card clean", "father speaks"])
    while over.turn is not None:
        over = over.after(over.moves()[0])
    belief = tk.belief(over.view(0), method="sample", policy=lambda view: view.moves()[0])
    assert belief.probability("p0 is muddy") == 1

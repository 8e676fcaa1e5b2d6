"""The published answers."""

import pytest

import tablekit as tk

FANO = "among 012 034 056 135 146 236 245"


def dates(state):
    return {world.cards("birthday")[0] for world, _ in tk.belief(state.view(None)).histories()}


def test_cheryls_birthday_is_the_sixteenth_of_july():
    state = tk.game("cheryl").reach(["card july-16"])
    assert len(dates(state)) == 10
    assert dates(state := state.after("neither")) == {"july-14", "july-16", "august-14", "august-15", "august-17"}
    assert dates(state := state.after("know")) == {"july-16", "august-15", "august-17"}
    assert dates(state := state.after("know")) == {"july-16"}
    assert state.winners == (0, 1)


def test_other_dates_make_another_puzzle():
    game = tk.game("cheryl", dates=["may-1", "may-2", "june-2"])
    assert game.reach(["card june-2"]).moves() == ("know",)
    assert game.reach(["card may-2", "unsure", "know"]).moves() == ("unsure",)


def russian_deals(claim):
    start = tk.game("russian-cards").start()
    dealt = (start.after(move) for move, _ in start.chances())
    return [state.after(claim) for state in dealt if claim in state.moves()]


def placed_by_cath(state):
    belief = tk.belief(state.view(2))
    return {card for card in "0123456" for seat in (0, 1) if belief.knows(tk.holds(f"hand:p{seat}", card))}


@pytest.mark.parametrize("claim", [FANO, "among 012 034 056 135 246", *(f"total {n}" for n in range(7))])
def test_a_safe_announcement_is_safe_in_every_deal(claim):
    states = russian_deals(claim)
    assert len(states) == (28 if claim == FANO else 20)
    for state in states:
        assert state.moves() == (f"name {state.cards('hand:p2')[0]}",)
        assert state.after(state.moves()[0]).winners == (0, 1)
    assert placed_by_cath(states[0]) == set()


def test_what_anne_can_only_know_of_her_own_hand_gives_it_away():
    for hand in "012", "246":
        for state in russian_deals(f"either {hand}"):
            assert "".join(state.cards("hand:p0")) == hand
            assert len(placed_by_cath(state)) == 6
            assert state.after(state.moves()[0]).result.ending == "leaked"


def test_a_list_whose_hands_share_a_card_leaks_it():
    assert all("0" in placed_by_cath(state) for state in russian_deals("among 012 034 056"))


@pytest.mark.parametrize("muddy", range(1, 6))
def test_so_many_muddy_children_step_forward_in_that_round(muddy):
    state = tk.game("muddy-children", players=5).reach(["card muddy"] * muddy + ["card clean"] * (5 - muddy))
    state = state.after("father speaks")
    while state.turn is not None:
        (move,) = state.moves()
        state = state.after(move)
    assert (state.result.ending, state.winners) == (f"round {muddy}", tuple(range(muddy)))


@pytest.mark.parametrize(
    ("name", "options"),
    [("cheryl", {"dates": x}) for x in ("may-1", [], ["may-1"] * 2, ["May 1"])]
    + [("russian-cards", {"lists": x}) for x in ("012", ["017"], ["001"], [12])],
)
def test_options_that_make_no_puzzle_are_refused(name, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tk.game(name, **options)

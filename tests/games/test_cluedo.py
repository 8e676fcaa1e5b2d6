from random import Random

import pytest

import tablekit as tk

DEAL = ["card green", "card candlestick", "card ballroom", "deal mustard / dagger / billiards"]


def small(*moves):
    return tk.game("cluedo", suspects=2, weapons=2, rooms=2).reach([*DEAL, *moves])


def test_the_nearest_holder_shows_a_card_to_the_suggester_alone():
    state = small("suggest billiards green candlestick")
    assert (state.turn, state.moves()) == (2, ("show billiards",))
    state = state.after("show billiards")
    assert [state.view(seat).steps[-1].move for seat in (0, 1)] == ["show billiards", "show ?"]
    assert tk.belief(state.view(0)).knows("ballroom is in the envelope")
    assert tk.belief(state.view(None)).knows(~tk.holds("hand:p1", "billiards"))


def test_a_wrong_accuser_sees_the_envelope_takes_no_turn_and_still_shows():
    state = small("suggest green candlestick ballroom", "accuse green dagger ballroom")
    assert tk.belief(state.view(0)).knows("candlestick is in the envelope")
    state = state.after("suggest mustard candlestick ballroom").after("show mustard").after("pass")
    state = state.after("suggest green candlestick ballroom")
    assert state.after("pass").turn == 1
    assert state.after("accuse green candlestick ballroom").winners == (2,)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_the_greedy_bot_accuses_only_when_it_is_right(players):
    game, rng = tk.game("cluedo", players=players), Random(0)
    for seed in range(3):
        state = game.deal(seed=seed)
        while state.turn is not None:
            state = state.after(game.greedy(state.view(state.turn), rng))
        assert state.result.ending == "solved"
        assert sum(move.startswith("accuse") for move in state.history) == 1


def test_the_small_game_ends_when_its_turns_are_used_up():
    turns = ["suggest billiards green candlestick", "show billiards", "pass", "suggest green candlestick ballroom"]
    assert tk.small_game("cluedo").reach([*DEAL, *turns, "pass"]).result.ending == "unsolved"

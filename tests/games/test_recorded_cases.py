"""A few cases from a separate implementation of the rules."""

import json
from pathlib import Path

import pytest

import tablekit as tk


def cases(kind):
    lines = (Path(__file__).parent / "cases" / f"{kind}.jsonl").read_text(encoding="utf-8").splitlines()
    return [pytest.param(case, id=case["game"]) for case in map(json.loads, lines)]


def game_of(case):
    return tk.game(case["game"], players=case["players"], **case["options"])


@pytest.mark.parametrize("case", cases("rules"))
def test_a_recorded_game_has_the_same_turns_moves_and_end(case):
    state = game_of(case).start()
    for step in case["steps"]:
        assert state.turn == (tk.CHANCE if step["turn"] == "chance" else step["turn"])
        if "legal" in step:
            assert sorted(state.moves()) == step["legal"]
        for move in step.get("illegal", ()):
            with pytest.raises(tk.IllegalMove):
                state.after(move)
        state = state.after(step["move"])
    assert (state.turn, list(state.winners)) == (None, case["winners"])
    for zone, cards in case["zones"].items():
        assert sorted(state.cards(zone)) == sorted(cards)


@pytest.mark.parametrize("case", cases("views"))
def test_two_histories_look_alike_to_just_the_right_seats(case):
    game = game_of(case)
    a, b = game.reach(case["a"]), game.reach(case["b"])
    assert {seat for seat in (*game.seats, None) if a.view(seat) == b.view(seat)} == set(case["alike"])

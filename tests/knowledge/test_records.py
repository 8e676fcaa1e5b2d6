from math import log2

import pytest

import tablekit as tk


def test_seats_know_in_turn_and_then_in_common():
    game = tk.game("kuhn")
    replay = tk.Replay.from_moves(game, ["deal k / j", "bet", "call"], names=["Left", "Right"])
    assert tk.knowledge_records(replay, "Left holds king") == [
        {"seat": seat, "step": step, "decided": True} for seat, step in ((0, 1), (1, 3), ("common", 3))
    ]
    folded = game.reach(["deal k / j", "bet", "fold"])
    assert [record["step"] for record in tk.knowledge_records(folded, "p0 holds k")] == [1, None, None]


def test_a_showdown_gives_away_a_bit_and_a_bet_only_under_a_policy():
    state = tk.game("kuhn").reach(["deal k / q", "bet", "call"])

    def honest(view):
        return view.moves()[view.cards(f"hand:p{view.seat}") == ("k",)] if view.seat == 0 else "call"

    def bits(**options):
        return [record["bits"] for record in tk.leak_records(state, seats=[1], **options)]

    assert bits() == [0, 0, 1]
    assert bits(policy=honest) == [0, 1, 0]
    assert bits(fact="p0 holds k", policy=honest)[1:] == [1, 0]


def test_a_card_that_moves_unseen_takes_nothing_back():
    state = tk.game("embalming", players=3, deck=["president", "lady", "class", "health", "library", "talent"])
    state = state.deal({0: ["president", "lady"]}).after("embalm lady")
    *_, last = tk.leak_records(state, seats=[1])
    assert last == {"step": 2, "mover": 0, "seat": 1, "bits": 0, "low": 0, "high": 0, "exact": True, "ending": False}
    assert tk.belief(state.view(1)).entropy() == pytest.approx(log2(6))

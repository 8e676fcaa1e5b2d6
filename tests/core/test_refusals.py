import re

import pytest

import tablekit as tk
from tablekit.core.errors import RulesError

HANDS = {0: ["president", "criminal", "lady"], 1: ["alien"]}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("suspect p1 criminal", "the Criminal can't be laid as a suspicion"),
        ("play alien", "p0's hand holds no Alien"),
        ("play laddy", "did you mean 'lady'"),
        ("suspect p9 lady", "there is no seat 'p9'"),
        ("suspect p0 lady", "laid on another seat"),
        ("embalm ?", "must be named"),
        ("draw", "this step calls for play or embalm or suspect"),
        ("", "this step calls for"),
        (None, "this step calls for"),
    ],
)
def test_an_illegal_move_says_why_and_what_is_legal(move, reason):
    state = tk.game("embalming").deal(HANDS)
    with pytest.raises(tk.IllegalMove, match=re.escape(reason)) as caught:
        state.after(move)
    assert caught.value.legal == state.moves()
    assert f"Legal: {state.moves()[0]}" in str(caught.value)
    assert state.after("  Play  LADY ").history[-1] == "play lady"


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["bet"], "a chance step comes first"),
        (["deal j"], "needs 2 parts"),
        (["deal j q / k"], "is dealt 1 cards, not 2"),
        (["deal j / j"], "2 of j are dealt"),
        (["deal j / ?"], "only a seat's view can hold a '?'"),
        (["deal j / q", "check", "check", "bet"], "the game is over"),
    ],
)
def test_a_wrong_deal_or_a_late_move_is_refused(moves, reason):
    with pytest.raises(tk.IllegalMove, match=re.escape(reason)):
        tk.game("kuhn").reach(moves)


def test_each_kind_of_step_refuses_the_other_kinds_questions():
    game = tk.game("kuhn")
    for ask in game.start().moves, game.deal().chances, game.deal().view(1).moves:
        with pytest.raises(tk.IllegalMove):
            ask()


@pytest.mark.parametrize(
    ("cards", "reason"),
    [({0: ["ladi"]}, "did you mean 'lady'"), ({7: ["lady"]}, "no seat 7"), ({0: ["alien"], 1: ["alien"]}, "are 1")],
)
def test_a_position_that_cant_be_dealt_is_refused(cards, reason):
    with pytest.raises(ValueError, match=reason):
        tk.game("embalming").deal(cards)


@pytest.mark.parametrize(
    ("slip", "reason"),
    [
        (lambda t: t.move("a", "dek", "row"), "did you mean 'deck'"),
        (lambda t: t.draw("deck", "hand:p2"), "no zone 'hand:p2'"),
        (lambda t: t.deal("deck", {"hands:p0": 1}), "did you mean 'hand:p0'"),
        (lambda t: t.choose(0, tk.Offer("play", "hand")), "no zone 'hand'"),
        (lambda t: t.move(0, "row", "deck"), "doesn't hold it"),
        (lambda t: t.move("b", "deck", "row"), "doesn't hold it"),
        (lambda t: t.shift({"deck": "row"}), "a row keeps its order"),
        (lambda t: t.face_up("deck"), "deck is hidden"),
        (lambda t: "bet", "may yield only"),
    ],
)
def test_a_slip_in_the_rules_is_named(slip, reason):
    class Slip(tk.CardGame):
        def zones(self):
            return [tk.Zone("deck", ["a"]), tk.Zone("row", ["b"], row=True), tk.Zone("hand:*")]

        def rules(self, t):
            yield t.choose(0, "go")
            yield slip(t)

    with pytest.raises(RulesError, match=re.escape(reason)):
        Slip().reach(["go"]).moves()


def test_the_rules_own_key_error_is_left_as_it_is():
    class Slip(tk.CardGame):
        def zones(self):
            return []

        def rules(self, t):
            return t.board["pot"]

    with pytest.raises(KeyError, match="pot"):
        Slip().start()


def test_a_deal_takes_numbers_for_ranks_and_one_chance_step_alone():
    state = tk.game("baba").deal({0: ["baba", 7]}, chance="first p2")
    assert state.turn == 2
    assert {"baba", "7"} <= set(state.cards("hand:p0"))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda game: game.deal(3), "by seat or zone"),
        (lambda game: game.deal().view("0"), "a seat is a number from 0 to 1"),
        (lambda game: tk.Replay.from_moves("kuhn", []), "a replay takes a game"),
        (lambda game: tk.belief_records("kuhn.replay", 0), "takes a replay"),
        (lambda game: tk.belief(game.deal().view(0)).knows(tk.holds("hand:p1", ["j", "q"])), "a card is one word"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, reason):
    with pytest.raises(ValueError, match=reason):
        call(tk.game("kuhn"))

"""Slips that are easy to make in a game of one's own either work as meant or are refused. None gives a wrong answer."""

import pickle

import pytest

import tablekit as tk
from tablekit.core.errors import RulesError


class Sized(tk.CardGame):
    size = 3

    def __init__(self, size=None):
        super().__init__()
        if size:
            self.size = size

    def zones(self):
        return [tk.Zone("deck", ["ace", "two", "three", "four", "five"][: self.size]), tk.Zone("hand:*", (), "owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        yield t.choose(0, "stay", "go")
        return t.win([0])


def chance_of_two(game):
    return tk.belief(game.reach("deal ace / two").view(0)).probability("p1 holds two")


def test_games_that_differ_in_an_attribute_are_not_equal():
    assert Sized(3) == Sized() == pickle.loads(pickle.dumps(Sized(3)))
    assert Sized() != Sized(5) != Sized()
    assert [chance_of_two(Sized(size)) for size in (3, 5)] == [0.5, 0.25]


def test_a_game_made_again_with_other_rules_gets_no_stale_belief(monkeypatch):
    assert chance_of_two(Sized()) == 0.5
    monkeypatch.setattr(Sized, "size", 5)
    assert chance_of_two(Sized()) == 0.25


def dealt(step):
    """The state after the deal, in a game that goes on with this step and then pays its answer."""

    class One(Sized):
        def rules(self, t):
            yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
            answer = yield step(t)
            return t.pay([answer, 0])

    return One().reach(["deal ace / two"])


def test_a_lot_of_numbers_gives_a_number():
    assert dealt(lambda t: t.lot("die", range(1, 7))).after("die 6").payoffs == (6, 0)


def test_one_card_or_seat_needs_no_tuple():
    state = dealt(lambda t: t.choose(0, "pass", tk.Offer("play", "hand:p0", but="ace", secret=True, seen_by=1)))
    assert state.moves() == ("pass",)


def test_winners_may_come_from_a_generator():
    class Lazy(Sized):
        def rules(self, t):
            return t.win(seat for seat in self.seats if seat)

    assert Lazy().start().winners == (1,)


def test_a_question_may_have_capitals():
    class Asked(Sized):
        def rules(self, t):
            yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
            return t.win([t.ask("Ace", tk.holds("hand:p0", "ace"))])

    assert tk.verify(Asked(), games=5)


@pytest.mark.parametrize(
    ("slip", "reason"),
    [
        (lambda t: t.choose(0, ["stay", "go"]), "each offer by itself"),
        (lambda t: t.choose(0, "Stay"), "lower-case phrase"),
        (lambda t: t.choose(0, 1, 2), "lower-case phrase"),
        (lambda t: t.lot("coin", ["Heads", "Tails"]), "lower case"),
        (lambda t: t.show("hand:p0", [1]), "seats as numbers"),
        (lambda t: t.win(["p0"]), "seats as numbers"),
        (lambda t: t.win([2]), "from 0 to 1"),
        (lambda t: t.win(0), "a list of the winning seats"),
        (lambda t: t.pay({0: 1, 1: -1}), "a list with a payoff"),
    ],
)
def test_a_slip_in_the_rules_is_named(slip, reason):
    with pytest.raises(RulesError, match=reason):
        dealt(slip)

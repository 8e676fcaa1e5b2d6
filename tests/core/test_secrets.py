"""Private tellings, choices made at the same moment, attributes and dice."""

from fractions import Fraction

import pytest

import tablekit as tk
from tablekit import Offer, Zone, count, holds
from tablekit.core.errors import RulesError, RulesWarning, Unwritten


class Quest(tk.CardGame):
    players = 3

    def zones(self):
        return [Zone("deck", ["good", "seer", "spy"]), Zone("role:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {f"role:p{seat}": 1 for seat in self.seats})
        spy = [holds(f"role:p{seat}", "spy") for seat in self.seats]
        t.tell("spy p1", holds("role:p0", "seer") & spy[1], 0)
        votes = yield from t.together({seat: ["vote yes", "vote no"] for seat in self.seats})
        quest = {seat: ["quest success", Offer("quest fail", when=spy[seat])] for seat in (2, 1)}
        done = yield from t.together(quest, show="count")
        return t.pay([done["quest fail"], votes[1] == ("vote", "yes"), 0])


START, VOTES = "deal seer / spy / good", ["vote no", "vote yes", "vote no"]


def test_only_the_seat_that_is_told_learns_and_all_know_that_it_did():
    state, spy = Quest().reach([START]), holds("role:p1", "spy")
    assert tk.belief(state.view(0)).knows(spy)
    assert not state.view(2).steps[0].events
    assert tk.belief(state.view(2)).knows(~holds("role:p0", "seer") | tk.knows_whether(0, spy))


def test_a_waiting_seat_sees_the_same_whatever_the_others_chose():
    state = Quest().reach([START])
    assert state.waiting == (0, 1, 2)
    assert state.after("vote no").waiting == (1, 2)
    views = {state.after(first).after(second).view(2) for first in state.moves() for second in state.moves()}
    assert views == {state.view_to_choose(2)}
    assert views.pop().moves() == ("vote yes", "vote no")
    with pytest.raises(tk.IllegalMove):
        state.after("vote no").view_to_choose(0)


def test_a_count_does_not_say_whose_and_is_evidence():
    game, spy = Quest(), holds("role:p1", "spy")
    ends = [game.reach([START, *VOTES, "quest fail", "quest success"])]
    ends.append(game.reach(["deal seer / good / spy", *VOTES, "quest success", "quest fail"]))
    assert ends[0].view(None) == ends[1].view(None)
    assert ends[0].payoffs == (1, 1, 0)
    assert tk.belief(ends[0].view(None)).probability(spy) == pytest.approx(1 / 2)
    calm = game.reach([START, *VOTES, "quest success", "quest success"])
    assert tk.belief(calm.view(None)).probability(spy) == pytest.approx(1 / 4)
    assert tk.verify(game).whole


def test_one_chair_notes_the_opening():
    view = Quest().start().view(0).after("deal seer / ? / ?", ["told spy p1"]).after("vote no").after("vote ?")
    with pytest.raises(Unwritten) as caught:
        view.after("?")
    assert caught.value.line == "chose vote no ? ?"
    for note in "chose vote yes yes no", "chose vote no yes", "chose vote no yes maybe":
        with pytest.raises(tk.IllegalMove):
            view.after("?", [note])
    assert view.after("?", ["chose vote no yes no"]) == Quest().reach([START, *VOTES]).view(0)


class Passing(tk.CardGame):
    def zones(self):
        return [Zone("deck", list("abcd")), Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 2, "hand:p1": 2})
        offers = {seat: [Offer("give", f"hand:p{seat}", secret=self.options["secret"])] for seat in self.seats}
        for seat, (_, card) in (yield from t.together(offers, self.options["show"])).items():
            t.move(card, f"hand:p{seat}", f"hand:p{1 - seat}")
        return t.win([0])


@pytest.mark.parametrize("show", ["seats", "nothing"])
def test_cards_may_be_picked_together(show):
    assert tk.verify(Passing(show=show, secret=True)).whole


def test_choices_that_would_leak_or_never_happen_are_named():
    with pytest.raises(RulesError, match="must be secret"):
        Passing(show="nothing", secret=False).deal()

    class Forgetful(Passing):
        def rules(self, t):
            t.together({0: ["go"]})
            return t.win([0])

    with pytest.warns(RulesWarning, match="yield from"):
        Forgetful().start()


class Dice(tk.CardGame):
    def zones(self):
        return [Zone("cup:*", seen_by="owner", dice=range(1, 7))]

    def rules(self, t):
        for _ in range(2):
            yield t.roll({"cup:p0": 2, "cup:p1": 1})
            t.ask("high", count("cup:p0", {str(face): face for face in range(1, 7)}) >= 11)
        return t.win([0])


def test_dice_are_independent_and_a_new_roll_replaces_them():
    game, six = Dice(), count("cup:p0", "6")
    odds = dict(game.start().chances())
    assert sum(odds.values()) == 1
    assert odds["roll 1 2 / 3"] == 2 * odds["roll 2 2 / 3"] == Fraction(2, 216)
    state = game.reach(["roll 6 5 / 6"])
    assert tk.belief(state.view(1)).probability(six == 2) == pytest.approx(1 / 3)
    assert tk.belief(state.after("roll 1 1 / 6").view(1)).probability(six >= 1) == pytest.approx(8 / 33)


def test_a_fact_may_name_cards_by_an_attribute():
    class Suits(tk.CardGame):
        faces = {s + str(r): tk.Card("", attributes={"suit": s, "rank": r}) for s in "hs" for r in (1, 2)}

        def zones(self):
            return [Zone("deck", list(self.faces)), Zone("pile")]

        def rules(self, t):
            yield t.deal("deck", {"pile": 2})
            t.show("pile", 0, attribute="rank")
            return t.win([0])

    game = Suits()
    belief = tk.belief(game.reach(["deal h1 s2"]).view(0))
    assert belief.knows(count("pile", game.values_of("rank")) == 3)
    assert belief.probability(count("pile", game.having(suit="h")) >= 1) == pytest.approx(3 / 4)
    with pytest.raises(RulesError, match="'suit'"):
        game.having(suite="h")

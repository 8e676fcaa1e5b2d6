import pickle
from fractions import Fraction

import pytest

import tablekit as tk
from tablekit import Offer, Zone, count, holds


class Vote(tk.CardGame):
    def zones(self):
        return [Zone("deck", ["spy", "loyal"]), Zone("role:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"role:p1": 1})
        spy = holds("role:p1", "spy")
        yield t.choose(1, Offer("succeed", when=spy), Offer("fail", when=spy), Offer("succeed", when=~spy))
        return t.win([0])


class Trick(tk.CardGame):
    def zones(self):
        hands = Zone("hand:*", seen_by="owner", row=self.options["row"])
        return [Zone("deck", ["h1", "h2", "s1", "s2", "s3"]), hands, Zone("table", seen_by="all")]

    def rules(self, t):
        for seat in 0, 1, 1:
            yield t.draw("deck", f"hand:p{seat}")
        void, spades = count("hand:p1", ["h1", "h2"]) == 0, ("s1", "s2", "s3")
        _, card = yield t.choose(1, Offer("play", "hand:p1", when=void), Offer("play", "hand:p1", but=spades))
        t.move(card, "hand:p1", "table")
        return t.win([0])


def test_a_move_is_evidence_for_any_offer_that_allows_it():
    belief = tk.belief(Vote().reach(["deal loyal", "succeed"]).view(0))
    assert belief.probability(holds("role:p1", "spy")) == pytest.approx(Fraction(1, 3))


@pytest.mark.parametrize("row", [False, True])
def test_following_suit_from_a_hand_or_a_row(row):
    state = Trick(row=row).reach(["card s1", "card s2", "card h1", "play h1"])
    assert tk.belief(state.view(0)).probability(holds("hand:p1", "h2")) == pytest.approx(0.2)


def test_offers_and_facts_written_again_are_the_same_objects():
    def offer():
        return Offer("play", "hand:p0", but=["a"], when=~holds("deck", "a") | (count(["deck"], ["a", "b"]) > 1))

    assert offer() is offer() is pickle.loads(pickle.dumps(offer()))


def test_a_refusal_carries_its_cause_and_only_a_near_move():
    state = tk.game("kuhn").deal()
    for move, near in ("chek", "check"), ("お嬢様", ""):
        with pytest.raises(tk.IllegalMove) as caught:
            state.after(move)
        assert (caught.value.kind, caught.value.subject, caught.value.nearest) == ("verb", move, near)


def test_a_function_of_offers_is_run_again_unless_all_that_it_uses_is_fixed():
    calls = []

    class Counting(tk.CardGame):
        def zones(self):
            return []

        def note(self, number):
            calls.append(number)
            return [f"say {number}"]

        def rules(self, t):
            for number in 1, 2, 1:
                t.board["next"] = number
                yield t.choose(0, lambda: self.note(number))  # noqa: B023
                yield t.choose(0, lambda: [f"say {t.board['next']}"])
            return t.win([0])

    assert Counting().reach([f"say {number}" for number in (1, 1, 2, 2, 1, 1)]).winners
    assert calls == [1, 2]

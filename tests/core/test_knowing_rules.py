"""Rules that act on what the seats know."""

import subprocess
import sys
from functools import reduce
from operator import or_

import pytest

import tablekit as tk
from tablekit import Offer, Zone, count, holds, knows
from tablekit.toolkit import knows_which

DATES = ["may-15", "may-16", "may-19", "june-17", "june-18", "july-14", "july-16", "aug-14", "aug-15", "aug-17"]


class Birthday(tk.CardGame):
    faces = {d: tk.Card(d, attributes=dict(zip(["month", "day"], d.split("-"), strict=True))) for d in DATES}

    def zones(self):
        return [Zone("deck", DATES), Zone("date")]

    def rules(self, t):
        yield t.deal("deck", {"date": 1})
        t.show("date", 0, attribute="month")
        t.show("date", 1, attribute="day")
        albert, bernard = knows_which(0, "date", DATES), reduce(or_, [knows(1, holds("date", d)) for d in DATES])
        said = t.ask("first", ~albert & knows(0, ~bernard)) and t.ask("second", bernard) and t.ask("third", albert)
        return t.win([0, 1] if said else [])


def test_each_announcement_is_heard_before_the_next():
    game = Birthday()
    assert [date for date in DATES if game.reach([f"deal {date}"]).winners] == ["july-16"]
    end = game.reach(["deal july-16"])
    assert tk.belief(end.view(None)).knows(holds("date", "july-16"))
    assert end.view(0).notes() == [["read date month july", "told second"]]
    assert tk.verify(game).whole


class Muddy(tk.CardGame):
    players = 3

    def zones(self):
        return [Zone("face:*", seen_by="others", dice=["clean", "muddy"])]

    def rules(self, t):
        faces = [f"face:p{seat}" for seat in self.seats]
        yield t.roll(dict.fromkeys(faces, 1))
        if not t.ask("father", count(faces, "muddy") >= 1, yes="Someone is muddy"):
            return t.win([])
        while True:
            yield t.lot("bell", ["rings"])
            sure = t.ask_together(*[(f"steps p{s}", knows(s, holds(faces[s], "muddy"))) for s in self.seats])
            if any(sure):
                return t.win(seat for seat in self.seats if sure[seat])


@pytest.mark.parametrize("muddy", [1, 2, 3])
def test_so_many_muddy_children_step_forward_in_that_round(muddy):
    roll = " / ".join(["muddy"] * muddy + ["clean"] * (3 - muddy))
    assert Muddy().reach([f"roll {roll}", *["bell rings"] * muddy]).winners == tuple(range(muddy))


def test_a_muddy_childs_reason_needs_the_father():
    view = Muddy().reach(["roll muddy / clean / clean"]).view(0)
    assert any("Someone is muddy" in clue.sentence for clue in tk.belief(view).why(holds("face:p0", "muddy")).clues)


class Peeping(tk.CardGame):
    """Whether p0 looked leaves no trace on the table, and yet decides what it may claim."""

    def zones(self):
        return [Zone("deck", ["a", "b"]), Zone("pile")]

    def rules(self, t):
        yield t.draw("deck", "pile")
        if (yield t.lot("coin", ["look", "wait"])) == "look":
            t.show("pile", 0)
        return (self.pause,)

    def pause(self, t):
        yield t.choose(1, "go")
        return (self.claim,)

    def claim(self, t):
        (move,) = yield t.choose(0, "pass", Offer("claim", when=knows(0, holds("pile", "a"))))
        return t.win([move == "pass"])


def test_equal_tables_with_different_knowledge_do_not_merge():
    assert tk.win_probabilities(Peeping().start())[0] == pytest.approx(1 / 8)
    graph = tk.state_graph(Peeping(), merge=True)
    assert sum(data["turn"] == 0 for _, data in graph.nodes(data=True)) == 4


class Shuffled(Peeping):
    """p1 knows its second card only if its first was the a, and by then that is back in the deck."""

    def zones(self):
        return [Zone("deck", ["a", "b", "c"]), Zone("hand:p1", seen_by="owner"), Zone("pile")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p1": 1, "pile": 1})
        t.shift({"hand:p1": "deck"})
        t.ask("sure", knows(1, ~holds("pile", "a")))
        yield t.choose(0, "end")
        return t.win([0])


def test_knowledge_that_the_cards_on_the_table_do_not_settle_is_still_evidence():
    game = Shuffled()
    for deal, chance in ("deal a / b", 0), ("deal b / c", 1 / 2):
        view = game.reach([deal]).view(0)
        assert tk.belief(view).probability(holds("pile", "a")) == pytest.approx(chance)
        assert game.start().view(0).after("deal ? / ?", view.notes()[0]) == view


class Large(tk.CardGame):
    def zones(self):
        return [Zone("deck", [f"c{n}" for n in range(52)]), Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 13, "hand:p1": 13})
        return t.win([t.ask("sure", knows(0, ~holds(self.options["zone"], "c0")))])


def test_too_many_worlds_are_out_of_reach_unless_the_seat_sees_the_cards():
    with pytest.raises(tk.OutOfReach):
        Large(zone="hand:p1").deal()
    assert Large(zone="hand:p0").deal({0: ["c0"]}).winners == (0,)


def test_playing_needs_only_the_standard_library():
    program = f"import runpy, sys; runpy.run_path({__file__!r})['Birthday']().deal(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)

"""A slip in a game's own rules is named, with what to write."""

import re
import warnings

import pytest

import tablekit as tk
from tablekit import Offer, holds
from tablekit.core.errors import RulesError, RulesWarning


def game(part):
    class Slip(tk.CardGame):
        faces = {"ace": tk.Card("Ace")}

        def zones(self):
            return [tk.Zone("deck", ["j", "q", "k"]), tk.Zone("hand:*", seen_by="owner")]

        def rules(self, t):
            yield from part(t) or ()
            return t.win([0])

    return Slip()


def forgets(t):
    t.draw("deck", "hand:p0")
    yield t.draw("deck", "hand:p1")


def forgets_last(t):
    t.choose(0, "go")


def prepares(t):
    last, draws = t.choose(0, "go"), [t.draw("deck", f"hand:p{seat}") for seat in (0, 1)]
    yield draws[1]
    yield draws[0]
    yield last


@pytest.mark.parametrize(
    ("part", "kind", "named"),
    [
        (forgets, "missing yield", "hand:p0"),
        (forgets_last, "missing yield", "t.choose"),
        (lambda t: [t.choose(0, "go", Offer("win", when=holds("hand:p0", "king")))], "unknown name", "'king'"),
        (lambda t: [t.choose(0, Offer("take", "deck", but="king"))], "unknown name", "'king'"),
        (lambda t: t.ask("high", holds("deck", "king")) and None, "unknown name", "'king'"),
        (lambda t: t.ask("any", holds("deck", "k") | holds("dek", "k")) and None, "unknown name", "'dek'"),
    ],
)
def test_a_slip_that_still_plays_warns_every_time(part, kind, named):
    slip = game(part)
    for _ in range(2):
        with pytest.warns(RulesWarning, match=named) as caught:
            slip.start()
        assert caught[0].message.kind == kind
        assert caught[0].filename == __file__


def test_steps_kept_for_later_and_cards_left_out_of_the_deck_are_no_slips():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert game(prepares).reach(["card j", "card q", "go"]).winners == (0,)
        assert game(lambda t: [t.choose(0, Offer("take", "deck", but="ace"))]).start().turn == 0


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda t: t.reveal(["hand:p0", "hand:p1"]), "t.reveal("),
        (lambda t: t.reveal(0), "t.reveal("),
        (lambda t: t.reveal_mixed("mix", ["hand:p0"]), "t.reveal_mixed("),
        (lambda t: t.reveal_mixed("hand:p0"), "t.reveal_mixed("),
        (lambda t: t.move("j", "deck"), "t.move("),
        (lambda t: t.move(["j"], "deck", "hand:p0"), "t.move("),
        (lambda t: t.deal("deck", ["hand:p0"]), "t.deal("),
        (lambda t: t.deal("deck", {"hand:p0": "1"}), "t.deal("),
        (lambda t: t.deal("deck", {0: 1}), "t.deal("),
        (lambda t: t.draw("deck", "hand:p0", 2), "t.draw("),
        (lambda t: t.draw("deck", ["hand:p0"]), "t.draw("),
        (lambda t: t.lot(["heads", "tails"]), "t.lot("),
        (lambda t: t.lot("die", 6), "t.lot("),
        (lambda t: t.lot("die", []), "t.lot("),
        (lambda t: t.choose("p0", "go"), "t.choose("),
        (lambda t: t.choose(2, "go"), "t.choose("),
        (lambda t: t.shift("deck", "hand:p0"), "t.shift("),
        (lambda t: t.shift(["deck", "hand:p0"]), "t.shift("),
        (lambda t: t.equip("hand:p0", "deck", {"j": ["q"]}, "deck"), "t.equip("),
        (lambda t: t.find("j", "hand:p0"), "t.find("),
        (lambda t: t.ask(holds("deck", "j")), "t.ask("),
        (lambda t: t.ask(holds("deck", "j"), "jack"), "t.ask("),
        (lambda t: t.ask("sure", True), "t.ask("),
        (lambda t: t.ask("sure", tk.fact(bool)), "t.ask("),
        (lambda t: t.size(["deck"]), "t.size("),
        (lambda t: t.shed(["deck"], "hand:p0"), "t.shed("),
        (lambda t: t.say(3), "t.say("),
        (lambda t: t.pay(1, -1), "t.pay("),
        (lambda t: t.revael("deck"), "did you mean 'reveal'"),
        (lambda t: [*t.choose(0, "go")], "yield t.choose"),
        (lambda t: Offer("go", when=True), "when=holds"),
    ],
)
def test_a_wrong_call_says_what_to_write(call, advice):
    with pytest.raises(RulesError, match=re.escape(advice)):
        game(call).start()

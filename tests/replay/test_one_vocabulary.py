"""What reads in a replay reads in a query, and so does what a screen prints of a fact."""

import pytest

import tablekit as tk
from tablekit.core.seating import named
from tablekit.language.wording import in_words

NAMES = ["Aki", "Ben", "Mary Ann"]
GIRL, BABA = tk.game("embalming", players=3), tk.game("baba", players=3)


@pytest.mark.parametrize(
    ("game", "typed", "plain"),
    [
        (BABA, "Ben holds Q♥", "p1 holds q"),
        (BABA, "Ben has the Queen of Hearts", "p1 holds q"),
        (BABA, "Ben holds an Ace or a 7", "p1 holds a or p1 holds 7"),
        (BABA, "Mary Ann holds two 7s", "p2 holds exactly 2 7"),
        (GIRL, "the Criminal is in Ben's hand", "p1 holds criminal"),
        (GIRL, "The Lady isn't in the embalming row.", "not embalming holds lady"),
        (GIRL, "Ben holds criminal or alien", "p1 holds criminal or p1 holds alien"),
        (GIRL, "Ben holds neither Lady nor Alien", "not (p1 holds lady or p1 holds alien)"),
        (GIRL, "Ben holds Lady and the Alien is with Aki", "p1 holds lady and p0 holds alien"),
        (GIRL, "Ben or Mary Ann holds the Criminal", "p1 holds criminal or p2 holds criminal"),
        (GIRL, "Aki and Ben have a Lady", "p0 holds lady and p1 holds lady"),
        (GIRL, "Does Ben hold the Criminal?", "p1 holds criminal"),
        (GIRL, "Is the Criminal in Mary Ann's hand?", "p2 holds criminal"),
        (GIRL, "Does Aki know that Ben has the Alien?", "p0 knows p1 holds alien"),
        (GIRL, "nobody has the Alien", "not (p0 holds alien or p1 holds alien or p2 holds alien)"),
    ],
)
def test_a_query_as_typed_is_the_plain_one(game, typed, plain):
    assert tk.query(typed, game, NAMES) == tk.query(plain, game)


def test_knowing_who_has_a_card():
    state = GIRL.deal({0: ["criminal"]})
    truths = [tk.truth(tk.query(f"{name} knows who has the Criminal", GIRL, NAMES), state) for name in NAMES]
    assert truths == [True, False, False]


@pytest.mark.parametrize("name", [name for name in tk.list_games() if tk.game(name).layout.copies])
def test_a_fact_as_printed_reads_back(name):
    game = tk.game(name)
    names, state = [f"{first} {seat}" for seat, first in zip(game.seats, "ABCDEFGHIJ", strict=False)], game.deal()
    for zone in game.layout.zones.values():
        for card in game.layout.kinds(zone.name)[:3]:
            cell = tk.holds(zone.name, card, place=1 if zone.row else None)
            for fact in cell, ~cell, ~(cell & ~cell):
                again = tk.query(named(in_words(fact, game), names), game, names)
                assert again.zones == fact.zones
                assert tk.truth(again, state) == tk.truth(fact, state)
    for fact in tk.knows(0, cell), ~tk.knows(1, cell), tk.common(cell, [0, 1]), tk.everyone_knows(cell):
        assert tk.query(named(in_words(fact, game), names), game, names) == fact


class Suited(tk.CardGame):
    faces = {
        f"{r}{s[0]}": tk.Card(f"{r} of {s}", attributes={"suit": s, "rank": r})
        for r in (2, 3)
        for s in ("hearts", "clubs")
    }

    def zones(self):
        return [tk.Zone("deck", list(self.faces)), tk.Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 2, "hand:p1": 1})
        return t.win([0])


@pytest.mark.parametrize(
    ("typed", "true"),
    [
        ("Aki holds a heart", True),
        ("Aki has two hearts", True),
        ("Ben holds a heart or the 3 of clubs", False),
        ("the suit of Ben's hand is clubs", True),
        ("the rank of Aki's hand is at least 6", False),
    ],
)
def test_a_query_may_speak_of_attributes(typed, true):
    game = Suited(2)
    assert tk.truth(tk.query(typed, game, NAMES[:2]), game.reach(["deal 2h 3h / 2c"])) is true

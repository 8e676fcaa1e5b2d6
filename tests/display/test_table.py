from html.parser import HTMLParser

import pytest
from playouts import FULL_SIZE, playout

import tablekit as tk
from tablekit.core.seating import named
from tablekit.display.notebook import table_html
from tablekit.display.painter import table
from tablekit.display.tabletop import table_of

NASTY = "<img src=x onerror=alert(1)>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.spots, self.clickable = set(), {}, set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.tags.add(tag)
        if "data-spot" in found:
            self.spots[found["data-spot"]] = found["class"].split()
        if "data-click" in found:
            self.clickable.add(found["data-click"])


@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_every_card_is_drawn_where_it_lies(name, players):
    game = tk.game(name, players=players)
    states = playout(game, 0)
    for state in states[0], states[len(states) // 2], states[-1]:
        for shown in state, state.view(1), state.view(None):
            spots = Page(table_html(shown)).spots
            assert {f"p{seat}" for seat in game.seats} <= set(spots)
            for zone in game.layout.zones:
                cards = shown.cards(zone)
                if shown is not state and cards == game.layout.start[zone] and len(cards) > 1:
                    cards = ("?",) * len(cards)
                if zone in game.layout.rows:
                    backs = ["tk-back" in spots[f"{zone}#{place + 1}"] for place in range(len(cards))]
                    assert backs == [card == "?" for card in cards]
                else:
                    drawn = {spot.partition("/")[2] for spot in spots if spot.startswith(f"{zone}/")}
                    sighted = set() if shown is state else set(shown.sighted.get(zone, ()))
                    assert drawn - {"?"} == (set(cards) | sighted) - {"?"}
                    assert sighted or ("?" in drawn) == ("?" in cards)


def test_the_last_move_is_lit_and_only_offered_spots_are_clickable():
    dealt = tk.game("embalming").deal({0: ["president", "lady"]})
    state = dealt.after("embalm lady")
    for top in table_of(state, "abcd"), table_of(state.view(2), "abcd", before=dealt.view(2)):
        page = Page(table(top, offered=["p1"]))
        assert [spot for spot, look in page.spots.items() if "tk-new" in look] == ["embalming#1"]
        assert [spot for spot, look in page.spots.items() if "tk-mover" in look] == ["p0"]
        assert page.clickable == {"p1"}


class Odd(tk.CardGame):
    title = NASTY
    faces = {"a": tk.Card(NASTY, NASTY, NASTY, colour=f'"{NASTY}')}

    def zones(self):
        return [tk.Zone("deck", ["a", "b"]), tk.Zone("hand:*", seen_by="owner", label=NASTY)]

    def rules(self, t):
        t.board[NASTY] = NASTY
        yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
        return t.win([0], "end", NASTY)


def test_a_users_game_draws_itself_and_its_text_stays_text():
    state = playout(Odd(), 0)[-1]
    things = Odd(), state, state.view(0), tk.belief(state.view(None)), tk.belief(Odd().start().view(0))
    for html in table_html(state, [NASTY, '"><script>']), *(thing._repr_html_() for thing in things):
        assert "&lt;img" in html
        assert not Page(html).tags & {"img", "script"}


def test_names_are_put_in_once():
    assert named("p0 picks p1, not p12 or up0", ["p1", r"\1"]) == r"p1 picks \1, not p12 or up0"
    with pytest.raises(ValueError, match="a list of 4"):
        table_html(tk.game("embalming").start(), ["Aki"])


def faces(top, zone):
    piles = [*top.piles, *(pile for place in top.seats for pile in place.piles)]
    return next(pile.cards for pile in piles if pile.spot == zone)


def test_like_cards_lie_one_by_one_so_that_two_blues_do_not_read_as_the_blue_x2():
    hand = faces(table_of(tk.game("jinrou").deal({1: ["employee"]}), "abcde"), "hand:p1")
    assert [(face.name, face.copies) for face in hand[:2]] == [("Blue", 1), ("Blue", 1)]


def test_a_known_card_lies_apart_from_the_unknown_ones():
    state = tk.game("baba").deal({0: ["rupan-sansei"], 1: ["baba", "zettai-ansei"]}, chance=["first p0"])
    known, backs = faces(table_of(state.after("use rupan-sansei").view(2), "abcd"), "hand:p1")
    assert (known.name, known.copies, known.marks) == ("Baba", 1, ("remembered",))
    assert (backs.name, backs.copies) == ("", len(state.cards("hand:p1")) - 1)


def test_a_card_that_was_shown_stays_on_the_table_for_the_seat_that_saw_it():
    state = tk.game("cluedo").deal({1: ["plum"]}).after("suggest plum rope hall").after("show plum").after("pass")
    assert faces(table_of(state.view(0), "abc"), "hand:p1")[0].spot == "hand:p1/plum"
    assert [face.name for face in faces(table_of(state.view(2), "abc"), "hand:p1")] == [""]


def test_merlin_alone_sees_who_is_evil():
    state = tk.game("avalon").deal({0: ["merlin"], 1: ["minion"], 2: ["servant"], 3: ["minion"]})
    marked = [{place.seat for place in table_of(state.view(seat), "abcde").seats if place.learned} for seat in (0, 2)]
    assert marked == [{1, 3}, set()]


def test_a_deduced_card_takes_the_place_of_a_back_and_says_so_in_words():
    view = tk.game("kuhn").deal({0: ["k"]}).view(0)
    top = table_of(view, "ab", deduced=[("hand:p1", "q"), ("hand:p0", "k")])
    assert [(face.name, face.marks) for face in faces(top, "hand:p1")] == [("Queen", ("deduced",))]
    assert [face.marks for face in faces(top, "hand:p0")] == [()]
    assert "Queen, deduced" in table(top)


def test_the_row_is_summed_only_as_far_as_it_is_known():
    state = tk.game("embalming").deal({0: ["president"], 1: ["class"]}).after("embalm president").after("embalm class")
    gauges = [table_of(shown, "abcd").piles[0].gauge for shown in (state, state.view(0), state.view(2))]
    assert [gauge.percent for gauge in gauges] == [62, 38, 0]
    assert "?" in gauges[1].text


def test_the_end_names_the_winner_and_lights_what_decided_it():
    before = tk.game("kuhn").deal({0: ["k"]}).after("bet")
    top = table_of(before.after("call").view(1), ["Aki", "Ben"], before=before.view(1))
    assert "Aki" in top.verdict
    assert [pile.spot for place in top.seats for pile in place.piles if "decisive" in pile.marks] == ["hand:p0"]
    assert "turned" in faces(top, "hand:p0")[0].marks


def test_a_hand_that_was_seen_leaves_a_note_once_an_unseen_card_has_left_it():
    game = tk.game("embalming")
    seen = (
        game.deal({0: ["president", "disciplinary"], 1: ["alien", "lady"]}).after("play disciplinary").after("pick p1")
    )
    assert not table_of(seen.view(0), "abcd").seats[1].learned
    later = seen.after("embalm lady")
    (note,) = table_of(later.view(0), "abcd").seats[1].learned
    assert all(word in note.text for word in ("step 3", "Alien", "Lady"))
    assert not any(place.learned for place in table_of(later.view(2), "abcd").seats)


@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_every_card_at_a_seat_has_its_name_somewhere_on_the_table(name, players):
    game = tk.game(name, players=players)
    for state in playout(game, 1)[::7]:
        top = table_of(state.view(0), "abcdefghij")
        piles = [*top.piles, *(pile for place in top.seats for pile in place.piles)]
        written = {face.label for face in top.pictured} | {pile.label for pile in piles}
        written |= {face.label for pile in piles if "own" in pile.marks for face in pile.cards}
        assert {
            face.label for place in top.seats for pile in place.piles for face in pile.cards if face.label
        } <= written


def test_a_pile_keeps_its_own_label_when_a_card_in_it_is_deduced():
    view = tk.game("jinrou").deal({0: ["temp"]}).view(0)
    top = table_of(view, "abcde", deduced=[("hand:p1", "blue")])
    assert [pile.label for pile in top.seats[1].piles] == ["role", "hand"]
    assert top.ways == ("deduced",)


def test_of_many_deductions_only_the_single_cards_are_drawn():
    view = tk.game("jinrou").deal({0: ["temp"]}).view(0)
    skills = [(f"hand:p{seat}", card) for seat in range(1, 5) for card in ("blue", "green", "yellow")]
    top = table_of(view, "abcde", deduced=[*skills, ("role:p2", "ceo")])
    drawn = [face for place in top.seats for pile in place.piles for face in pile.cards]
    assert [face.name for face in drawn if "deduced" in face.marks] == ["CEO"]


@pytest.mark.parametrize("name", tk.list_games())
def test_every_card_has_an_icon_that_exists_or_initials(name):
    assert "tk-caption" in tk.game(name)._repr_html_()

from html.parser import HTMLParser

import pytest
from playouts import FULL_SIZE, playout
from tablekit.display.table import table, table_html

import tablekit as tk
from tablekit.core.seating import named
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
                if shown is not state and cards == game.layout.start[zone]:
                    cards = ("?",) * len(cards)
                if zone in game.layout.rows:
                    backs = ["tk-back" in spots[f"{zone}#{place + 1}"] for place in range(len(cards))]
                    assert backs == [card == "?" for card in cards]
                else:
                    assert {spot.partition("/")[2] for spot in spots if spot.startswith(f"{zone}/")} == set(cards)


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


def test_a_stack_of_blues_does_not_read_as_the_blue_x2():
    html = table_html(tk.game("jinrou").deal({1: ["employee"]}))
    assert '<b>Blue</b><span class="tk-copies"> 2 cards<' in html

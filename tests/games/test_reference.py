import re
import runpy
from collections import Counter
from pathlib import Path

import pytest

import tablekit as tk

ROOT = Path(__file__).parents[2]


def test_the_docs_hold_the_current_rules_cards():
    script = runpy.run_path(str(ROOT / "docs" / "games.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run: python docs/games.py"


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_every_card_and_option_is_described(name):
    game = tk.game(name)
    card = tk.rules_card(game)
    assert {entry.card: entry.copies for entry in card.cards if entry.text} == game.layout.copies
    assert game.manual().options.keys() == card.options.keys() == game.options.keys()
    assert "unofficial" in card.credit
    assert card._repr_html_().count("<tr>") >= len(card.points)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_each_mark_in_the_specification_has_its_point(name):
    folder = ROOT.parent / "shared" / "rules"
    if not folder.is_dir():
        pytest.skip("needs ../shared")
    marks = Counter(re.findall(r"\[(found|ruling|ours)\]", (folder / f"{name}.md").read_text(encoding="utf-8")))
    marks["ruling"] += 1  # The final showing of all cards is common to the three games.
    marks["ours"] -= name == "jinrou"  # One mark only announces the other three.
    marks["found"] += name == "embalming"  # One mark covers both the three-player deck and the cards' names.
    assert Counter(point.mark for point in tk.rules_card(tk.game(name)).points) == marks


def test_a_card_follows_the_options():
    text = str(tk.rules_card(tk.game("embalming", target=5, lady="embalming")))
    assert "adds up to 5 MP" in text
    assert re.search(r"\| Lady .*wins if the embalming succeeds", text)


def test_our_jinrou_hands_are_marked_and_the_users_are_not():
    cards = {entry.card: entry.text for entry in tk.rules_card(tk.game("jinrou", hands={"ceo": ["blue"] * 8})).cards}
    assert "[ours]" in cards["lazy"]
    assert "[ours]" not in cards["ceo"]
    assert "8\N{NO-BREAK SPACE}`blue`" in cards["ceo"]


def test_a_users_game_gets_a_card_whose_text_stays_text():
    class Mine(tk.CardGame):
        """Take <script>one</script> *card*."""

        title = "<img src=x>"
        faces = {"ace": tk.Card("A | <b>", text="![x](y)")}

        def zones(self):
            return [tk.Zone("deck", ["ace"])]

        def rules(self, t):
            return t.win([0])

    page = tk.rules_card(Mine())._repr_html_()
    assert "Take &lt;script&gt;one&lt;/script&gt; *card*." in page
    assert "A | &lt;b&gt;" in page
    assert "<img" not in page

import re
from random import Random

import pytest
from viewing import DEAL, GAME, NAMES, OTHER_DEAL, words

import tablekit as tk
from tablekit.core.facts import holds
from tablekit.display.events import Click
from tablekit.ui.background import Immediate
from tablekit.ui.belief_panel import BeliefPanel
from tablekit.ui.possible_worlds import TREEMAP, Share, treemap


def panel_of(view, names=NAMES):
    return BeliefPanel(view, names, {"Even play": None}, Immediate(), samples=400)


def shown(table):
    table.hot_seat.wait()
    with table.hot_seat.lock:
        return str(table.surface.value)


def press(table, click, **event):
    shown(table)
    table.surface.receive({"click": click, "step": table.hot_seat.step, **event})


@pytest.mark.parametrize("seed", range(20))
def test_each_tiles_area_is_its_probability_and_none_overlap(seed):
    rng = Random(seed)
    weights = sorted((rng.random() ** 4 for _ in range(rng.randint(1, 14))), reverse=True)
    shares = [Share("A label", "A", holds("a", "b"), weight / sum(weights), True, "#888888") for weight in weights]
    areas = [tile.area for tile in treemap(shares, (0,), lambda share: False)]
    whole = TREEMAP.width * TREEMAP.height
    assert [a.width * a.height / whole for a in areas] == pytest.approx([s.probability for s in shares], abs=1e-6)
    for at, one in enumerate(areas):
        for other in areas[:at]:
            across = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
            down = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
            assert min(across, down) < 1e-6


@pytest.mark.parametrize(
    ("probability", "exact", "figure"),
    [(1, True, "100%"), (0.999, True, ">99%"), (1, False, ">99%"), (0, False, "<1%"), (0.5, False, "~50%")],
)
def test_no_figure_looks_surer_than_it_is(probability, exact, figure):
    assert Share("", "", holds("a", "b"), probability, exact, "#888888").figure == figure


def test_a_part_is_split_further_and_its_tables_lie_in_it():
    view = GAME.reach([DEAL]).view(0)
    panel = panel_of(view)
    panel.act(Click("part", "1"))
    part = panel.chosen_share()
    panel.act(Click("zoom"))
    split = panel.results.split(panel.scope)
    assert "Criminal" not in split.question
    for share in split.shares:
        assert share.probability == pytest.approx(
            tk.belief(view).probability(part.fact & share.fact) / part.probability
        )
        for example in panel.results.examples(panel.scope, share.fact, 3):
            world = panel.results.world(panel.scope, example)
            assert (part.fact & share.fact).test(world.cards)
            assert world.view(0) == view
            assert [(zone, world.cards(zone)) for zone, _ in example.cards] == list(example.cards)


def test_the_least_likely_parts_share_a_tile_that_opens():
    panel = panel_of(tk.game("avalon", players=7).deal().view(None), list("ABCDEFG"))
    shares = panel.results.split(panel.scope).shares
    assert sum(share.probability for share in shares) == pytest.approx(1)
    assert shares[-1].short == "22 others"  # of the 35 ways to choose three evil players
    panel.act(Click("part", str(len(shares) - 1)))
    panel.act(Click("zoom"))
    assert panel.results.split(panel.scope).shares[-1].short == "9 others"


def test_in_play_twin_games_show_the_same_worlds_minds_and_reasons():
    tables = [tk.play(GAME.reach([deal]), "random", names=NAMES, seed=0, autosave=False) for deal in (DEAL, OTHER_DEAL)]
    wanted = {
        "beliefs": "Aki can't tell 20 tables apart",
        "part 1": "One table where Chiyo holds the Criminal",
        "mind 2": "Aki › Chiyo, on one table where Chiyo holds the Criminal",
        "crumb 0": "Aki can't tell",
        "pane cards": "What Aki knows",
        "cell 0 0 0": "Read as",
    }
    for click, expected in wanted.items():
        for table in tables:
            press(table, click)
        assert shown(tables[0]) == shown(tables[1])
        assert expected in words(shown(tables[0]))
    for table in tables:
        table.close()


def test_in_play_a_model_is_chosen_and_named():
    def bets_high(view):
        return {move: 0.9 if (move == "bet") == ("k" in view.cards("hand:p0")) else 0.1 for move in view.moves()}

    table = tk.play(tk.game("kuhn").reach(["deal k / q", "bet"]), "random", people=[1], model=bets_high, autosave=False)
    press(table, "beliefs")
    assert re.search("King 90%.*bets_high", words(shown(table)))
    for click in "cell 9 9 9", "model 7", "mind 9", "part 99", "crumb 5":
        press(table, click)
    press(table, "model", value="1")
    assert re.search("King 50%.*evenly", words(shown(table)))
    table.close()


def test_among_too_many_answers_each_player_has_a_chance_of_their_own():
    view = tk.game("avalon", players=7).deal({0: ["servant"]}).view(0)
    panel = BeliefPanel(view, list("ABCDEFG"), {"Even play": None}, Immediate())
    assert dict(panel.worlds_frame().by_player) == dict.fromkeys("BCDEFG", "50%")  # three of the other six are evil
    assert not panel_of(tk.game("kuhn").deal().view(0), ["A", "B"]).worlds_frame().by_player


def test_an_answer_that_is_no_sentence_is_quoted():
    frame = panel_of(tk.game("kuhn").start().view(0), ["A", "B"]).worlds_frame()
    assert "“Nothing”" in frame.example.heading


def test_in_another_mind_nobody_on_the_table_is_you():
    panel = panel_of(tk.game("kuhn").deal().view(0), ["A", "B"])
    panel.act(Click("mind", "1"))
    near, far = panel.imagined().table.seats
    assert near.name == "B"
    assert "you" not in near.marks + far.marks

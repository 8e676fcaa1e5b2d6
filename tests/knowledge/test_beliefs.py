import pickle
from random import Random

import pytest
from brute_force import histories
from IPython.lib.pretty import pretty
from playouts import FULL_SIZE, playout

import tablekit as tk
from tablekit.knowledge.information_set import shared

SMALL = ["embalming", "jinrou", "baba"]


def midgame(game, seed, last=60):
    states = playout(game, seed)
    return states[Random(seed).randrange(2, min(last, len(states) - 1))]


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("seed", range(4))
def test_exact_beliefs_match_brute_force(name, seed):
    view = midgame(tk.small_game(name), seed, last=12).view([0, 1, 2, None][seed])
    worlds, belief = histories(view), tk.belief(view, method="exact")
    for zone, card, probability, status in belief.cells():
        true = sum(p for state, p in worlds if card in state.cards(zone))
        assert probability.exact
        assert probability == pytest.approx(float(true), abs=1e-12)
        assert status == {0: "impossible", 1: "certain"}.get(true, "possible")
    assert dict(belief.histories()) == pytest.approx({state: float(p) for state, p in worlds})
    assert belief.positions() == len({tuple(map(state.cards, view.game.layout.zones)) for state, _ in worlds})


@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_full_size_beliefs_never_contradict_the_truth(name, players):
    state = midgame(tk.game(name, players=players), seed=players)
    view = state.view(None if players == 5 else 1)
    belief = tk.belief(view, samples=1600)
    for zone, card, probability, status in belief.cells():
        assert status in ("possible", "certain" if card in state.cards(zone) else "impossible")
        assert (0 < probability < 1) == (status == "possible")
    assert all(world.view(view.seat) == view for world in belief.worlds(10))


def test_equal_views_give_identical_beliefs():
    view = midgame(tk.game("embalming", players=6), 1).view(2)
    cells = tk.belief(view, seed=3, samples=800).cells()
    twin = tk.belief(view, samples=800).worlds(1)[0].view(2)
    shared.cache_clear()
    assert tk.belief(pickle.loads(pickle.dumps(twin)), seed=3, samples=800).cells() == cells
    assert tk.belief(twin, seed=4, samples=800).cells() != cells


def test_intervals_cover_the_exact_value_about_95_times_in_100():
    covered = []
    for name, players, seeds in ("embalming", 3, (0, 2, 4, 5)), ("jinrou", 6, (1, 2, 3, 4)):
        for seed in seeds:
            view = midgame(tk.game(name, players=players), seed).view(0)
            exact, sampled = tk.belief(view, method="exact"), tk.belief(view, "sample", seed=seed, samples=640)
            assert exact.exact
            assert not sampled.exact
            for true, rough in zip(exact.cells(), sampled.cells(), strict=True):
                assert true.status == rough.status
                if abs(true.probability - rough.probability) > 1e-9:
                    covered.append(rough.probability.low <= true.probability <= rough.probability.high)
    assert len(covered) > 300
    assert 0.92 <= sum(covered) / len(covered) <= 0.99


def test_the_size_of_a_large_information_set_is_estimated_and_says_so():
    view = tk.game("embalming", players=4).start()
    view = view.after(view.roll(Random(0))).view(None)
    positions = tk.belief(view).positions()
    assert not positions.exact
    assert str(positions).startswith("about")
    assert positions.low <= 4_806_688_704 / 4 <= positions.high  # the President's holder is known


def test_a_card_that_was_passed_is_followed():
    game = tk.game("embalming", players=6)
    state = game.deal({0: ["president", "class", "alien"]}, seed=1).after("play class").after("pick p3")
    state = state.after("give alien")
    state = state.after(state.moves()[0])
    assert tk.belief(state.view(0)).knows(tk.holds("hand:p3", "alien")) is True
    assert tk.belief(state.view(1)).knows(tk.holds("hand:p3", "alien")) is False


def test_what_did_not_happen_is_evidence():
    game = tk.game("jinrou")
    state = game.deal({0: ["employee"], 1: ["lazy"], 2: ["secretary"]}, chance=["first p0"])
    for leader in 1, 2, 3, None:
        state = state.after("team p0 p1 p2")
        while state.turn is not None and not state.moves()[0].startswith(("lead", "team")) and leader:
            state = state.after(state.moves()[0])
        state = state.after(f"lead p{leader}") if leader else state
    why = tk.belief(state.view(None)).why(~tk.holds("role:p1", "temp"))
    assert why.known
    assert "fourth pick" in str(why)


def test_a_fact_may_span_independent_decks():
    belief = tk.belief(tk.game("baba", players=4).deal(seed=2).view(0))
    card, item = tk.holds("hand:p1", "baba"), tk.holds("items:p2", "suke-suke")
    both = belief.probability(card & item)
    assert both.low < belief.probability(card) * belief.probability(item) < both.high < both.low + 0.03


def test_counts_places_and_predicates_agree():
    state = tk.small_game("embalming").deal({0: ["president", "lady"]}).after("embalm lady")
    belief = tk.belief(state.after(next(m for m in state.moves() if m.startswith("embalm"))).view(None))
    by_place = belief.probability(tk.holds("embalming", "lady", place=1) | tk.holds("embalming", "lady", place=2))
    assert 0 < by_place < 1
    assert belief.probability(tk.count("embalming", "lady") == 1) == pytest.approx(by_place)
    assert belief.probability(tk.fact(lambda s: "lady" in s.cards("embalming"))) == pytest.approx(by_place)


def test_records_are_tidy():
    state = playout(tk.small_game("embalming"), 0)[3]
    records = tk.belief_records(state, 0)
    assert {record["step"] for record in records} == {0, 1, 2, 3}
    assert list(records[0]) == ["step", "seat", "zone", "card", "probability", "low", "high", "exact", "status"]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda b: b.probability(tk.holds("hand:p9", "lazy")), "no zone 'hand:p9'"),
        (lambda b: b.knows(tk.holds("role:p1", "lasy")), "did you mean 'lazy'"),
        (lambda b: b.knows(tk.holds("hand:p1", "lazy")), "did you mean 'role:p1'"),
        (lambda b: b.knows(tk.knows(7, tk.holds("role:p1", "lazy"))), "no seat 7"),
        (lambda b: tk.belief(b.view, method="exakt"), "did you mean 'exact'"),
    ],
)
def test_a_slip_is_refused_and_never_read_as_impossible(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(tk.belief(tk.game("jinrou").deal().view(0)))


def test_an_exact_belief_that_is_too_large_is_refused():
    with pytest.raises(tk.OutOfReach, match="method='sample'"):
        tk.belief(tk.game("embalming", players=6).deal().view(None), method="exact")


class Peeking(tk.CardGame):
    """Its rule looks at a hidden card, so only a search through the protocol can follow it."""

    def zones(self):
        return [tk.Zone("deck", ["high", "low", "mid"]), tk.Zone("hand:*", seen_by="owner")]

    def rules(self, t):
        card = yield t.draw("deck", "hand:p0")
        t.say("p0 smiles" if card == "high" else "p0 frowns")
        yield t.choose(1, "call")
        return t.win([0])


def test_rules_that_look_at_hidden_cards_still_get_right_beliefs():
    belief = tk.belief(Peeking().reach(["card low"]).view(1))
    assert belief.exact
    assert belief.probability(tk.holds("hand:p0", "mid")) == 0.5
    assert belief.knows(~tk.holds("hand:p0", "high"))


def test_an_information_set_holds_histories_of_every_length():
    pytest.importorskip("pyspiel")
    start = tk.from_openspiel("phantom_ttt").start()
    before = start.after(start.moves()[0])
    after = before.after(before.moves()[0])  # p1 tries p0's cell, unnoticed, and is still to move
    belief, untried = tk.belief(after.view(0)), tk.fact(lambda state: len(state.history) == 1)
    assert {state for state, _ in belief.histories()} == {before, after}
    assert belief.knows(untried) is False
    assert tk.truth(tk.knows(0, untried), before) is False


@pytest.mark.parametrize("samples", [10**6, 0, 2.5])
def test_samples_beyond_the_limit_are_refused_at_once(samples):
    with pytest.raises(ValueError, match=r"200,?000|whole number"):
        tk.belief(tk.game("embalming").deal().view(0), samples=samples)


def test_the_probability_of_a_typed_question_shows_how_it_was_read():
    belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0), names=["Aki", "Ben"])
    figure = belief.probability("ben has no queen")
    assert (figure, figure.exact) == (0.5, True)
    assert figure.reading == belief.why("ben has no queen").reading
    assert figure.reading in pretty(pickle.loads(pickle.dumps(figure)))
    assert pretty(belief.probability(tk.holds("hand:p1", "q"))) == "0.5"

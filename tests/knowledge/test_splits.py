from collections import Counter
from pathlib import Path

import pytest
from brute_force import histories
from playouts import playout
from random_games import RandomGame

import tablekit as tk
from tablekit.core.facts import All

REPLAYS = Path(__file__).parents[2] / "replays"


@pytest.fixture(scope="module")
def first_look():
    return tk.read(REPLAYS / "embalming-first-look.replay")


def assert_agrees(parts, worlds):
    """Each history lies in one part, and each part weighs what its histories do."""
    weights = Counter()
    for state, p in worlds:
        (at,) = [at for at, part in enumerate(parts) if tk.truth(part.fact, state)]
        weights[at] += p
    assert [part.probability for part in parts] == pytest.approx([weights[at] for at in range(len(parts))])
    assert len(weights) == len(parts)
    assert len({part.label for part in parts}) == len(parts)


@pytest.mark.parametrize("seed", range(40))
def test_splits_of_random_games_agree_with_brute_force(seed):
    game = RandomGame(seed)
    states = playout(game, seed)
    view = states[(2 * len(states)) // 3].view([0, 1, None][seed % 3])
    worlds = histories(view)
    belief = tk.belief(view)
    for questions in [], ["a"], ["hand:p1"], ["red"], [tk.holds("hand:p0", "b"), "hand:p1", "a"]:
        assert_agrees(belief.split(*questions), worlds)


def test_a_part_splits_into_parts_that_add_up_to_it(first_look):
    belief = tk.belief(first_look.views(0)[14])
    ben, chie = belief.split("criminal", names=first_look.names)
    assert (ben.answers[0].short, chie.answers[0].short) == ("Ben", "Chie")
    assert ben.probability == pytest.approx(belief.probability("p1 holds criminal"))
    assert ben.probability.exact
    finer = ben.split("accomplice")
    assert sum(part.probability for part in finer) == pytest.approx(ben.probability)
    together = belief.split(["criminal", "accomplice"], names=first_look.names)
    assert [part.label for part in together[: len(finer)]] == [part.label for part in finer]


def test_examples_lie_in_their_part_and_look_the_same(first_look):
    view = first_look.views(0)[14]
    for part in tk.belief(view).split("criminal", "accomplice")[::3]:
        examples = part.examples(2)
        assert len(set(examples)) == 2
        assert [state.view(0) for state in examples] == [view, view]
        assert [tk.truth(part.fact, state) for state in examples] == [True, True]


def test_a_parts_tables_are_possible_and_lie_in_it(first_look):
    belief = tk.belief(first_look.views(0)[14])
    for part in belief.split("criminal", "alien"):
        one, other = part.tables(2)
        assert one != other
        whole = [tk.count(zone, card) == cards.count(card) for zone, cards in one.items() for card in cards]
        assert belief.knows(~All(tuple(whole))) is False
        assert belief.knows(~All(tuple(whole)) | part.fact)


def test_a_part_that_no_sample_meets_stays():
    view = tk.game("cluedo", players=6).deal(seed=1).view(None)
    parts = tk.belief(view, method="sample", samples=1).split("envelope")
    assert not any(part.probability.exact for part in parts)
    assert sum(part.probability for part in parts) == pytest.approx(1)
    for state in tk.belief(view, seed=5).worlds(20):
        assert sum(tk.truth(part.fact, state) for part in parts) == 1


def test_a_part_that_the_model_never_plays_into_stays_with_no_weight():
    def honest(view):
        return "bet" if view.cards(f"hand:p{view.seat}") == ("k",) else "check"

    view = tk.game("kuhn").reach(["deal k / q", "bet"]).view(1)
    king, jack = tk.belief(view, policy=honest).split()
    assert (king.probability, jack.probability) == (1, 0)
    assert [state.cards("hand:p0") for state in jack.examples()] == [("j",)]


def test_a_large_hand_is_split_on_a_few_cards():
    state = tk.game("embalming").deal(seed=1)
    parts = tk.belief(state.view(0)).split("hand:p1")
    assert len(parts) <= 8
    assert sum(part.probability for part in parts) == pytest.approx(1)
    assert sum(tk.truth(part.fact, state) for part in parts) == 1


@pytest.mark.parametrize("name", tk.list_games())
def test_every_game_has_a_natural_question_with_one_true_answer(name):
    states = playout(tk.game(name), 2)
    state = states[len(states) // 2]
    parts = tk.belief(state.view(0), samples=800).split()
    assert sum(tk.truth(part.fact, state) for part in parts) == 1


def test_a_record_from_one_chair_splits():
    replay = tk.read(REPLAYS / "jinrou-one-chair.replay")
    view = replay.views(replay.chair_seat)[-1]
    parts = tk.belief(view).split("Who is the Lazy bone?", names=replay.names)
    assert parts == tk.belief(view).split(names=replay.names)
    assert {part.answers[0].short for part in parts} <= set(replay.names)
    assert parts.to_frame()["probability"].sum() == pytest.approx(1)


def test_knowledge_and_assumptions_split_too():
    view = tk.game("kuhn", players=3).deal(seed=0).view(None)
    worlds = histories(view)
    assert_agrees(tk.belief(view).split(tk.knows(0, ~tk.holds("hand:p1", "k")), "hand:p0"), worlds)
    parts = tk.belief(view, given="p0 holds king").split("king")
    assert [(part.answers[0].seat, part.probability) for part in parts] == [(0, 1)]


def test_an_unknown_question_is_refused():
    with pytest.raises(ValueError, match="no card or zone"):
        tk.belief(tk.game("kuhn").deal().view(0)).split("jokr")


def test_a_belief_that_has_the_names_takes_and_gives_them():
    view = tk.game("kuhn").reach(["deal k / j", "check"]).view(0)
    named = tk.belief(view, policy={"Ben": "random"}, given="Ben does not hold the Queen", names=["Aki", "Ben"])
    assert named.knows("Ben holds the Jack")
    assert named.split("jack")[0].answers[0].short == "Ben"
    with pytest.raises(ValueError, match="names="):
        tk.belief(view).knows("Ben holds the Jack")

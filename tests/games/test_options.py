import re
from collections import Counter
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

import tablekit as tk
from tablekit.core.table.chance import Deal
from tablekit.games.baba.cards import RANKS


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("embalmin", {}, "did you mean 'embalming'"),
        ("embalming", {"kaos": True}, "did you mean 'chaos'"),
        ("embalming", {"players": 2}, "from 3 to 6"),
        ("embalming", {"players": "4"}, "whole number"),
        ("embalming", {"chaos": "no"}, "True or False"),
        ("embalming", {"lady": "embalm"}, "did you mean 'embalming'"),
        ("embalming", {"target": 1.5}, "whole number"),
        ("embalming", {"deck": "president"}, "list of cards"),
        ("embalming", {"deck": ["president", "ladies"]}, "did you mean 'lady'"),
        ("embalming", {"deck": ["president"] * 8}, "the box has only 1"),
        ("embalming", {"players": 3, "deck": ["lady", "library"] * 3}, "must hold the president"),
        ("embalming", {"players": 3, "deck": ["president", "lady", "lady"]}, "two or more"),
        ("jinrou", {"players": 4}, "give both roles and project_length"),
        ("jinrou", {"roles": ["ceo", "lazy"]}, "each of the 5 seats"),
        ("jinrou", {"roles": ["ceo"] * 5}, "the box has only 1"),
        ("jinrou", {"hands": {"ceo": ["blue"]}}, "must hold 8 cards"),
        ("jinrou", {"hands": {"secretery": ["blue"] * 8}}, "did you mean 'secretary'"),
        ("jinrou", {"hands": ["blue"]}, "must map each role"),
        ("jinrou", {"project_length": 19}, "from 3 to 18"),
        ("baba", {"min_hand": 0}, "1 or more"),
        ("baba", {"min_hand": 10**9}, "no deal"),
        ("baba", {"players": 3, "min_hand": 9}, "no deal"),
        ("baba", {"ranks": []}, "no deal"),
        ("baba", {"ranks": ["a", "a"]}, "the box has only 1"),
        ("baba", {"items_each": 5}, "too few"),
        ("baba", {"uou_saou": "rotated"}, "did you mean 'rotate'"),
        ("kuhn", {"players": 4}, "from 2 to 3"),
        ("leduc", {"players": 3}, "must be 2, not 3"),
    ],
)
def test_options_that_make_no_game_are_refused_with_the_reason(name, options, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        tk.game(name, **options)


def test_a_game_keeps_its_own_copy_of_a_list():
    deck = ["president", "criminal", "lady", "lady", "lady", "alien"]
    game = tk.game("embalming", players=3, deck=deck)
    deck.clear()
    assert game.layout.copies.total() == 6


def standing_deals(game):
    """By brute force: all plain deals, less those that are dealt again."""
    every = Deal("deck", game.opening.sizes).outcomes(game.layout.start)
    stand = {}
    for move, p in every:
        hands = [Counter(hand.split()) for hand in move.removeprefix("deal").split("/")]
        if all(sum(n % 2 for n in hand.values()) >= game.min_hand for hand in hands):
            stand[move] = p
    total = sum(stand.values())
    return {move: p / total for move, p in stand.items()}


@pytest.mark.parametrize(("players", "ranks", "min_hand"), [(3, 2, 1), (3, 3, 2), (3, 4, 2), (4, 3, 2), (4, 3, 3)])
def test_babas_deal_has_the_true_conditional_probabilities(players, ranks, min_hand):
    game = tk.game("baba", players=players, ranks=RANKS[:ranks], min_hand=min_hand)
    listed = list(game.start().chances())
    assert dict(listed) == standing_deals(game)
    assert len(listed) == len(dict(listed))


def test_a_deal_drawn_directly_follows_those_probabilities():
    game, rng = tk.game("baba", players=4, ranks=RANKS[:3], min_hand=2), Random(0)
    odds, rolls = standing_deals(game), 4000
    drawn = Counter(game.opening.write(game.opening._draw_directly(rng)) for _ in range(rolls))
    assert drawn.keys() <= odds.keys()
    chi_squared = sum((drawn[move] - rolls * p) ** 2 / (rolls * p) for move, p in odds.items())
    assert chi_squared < len(odds) + 4 * (2 * len(odds)) ** 0.5


@pytest.mark.parametrize(("players", "min_hand"), [(3, 8), (4, 13), (5, 10), (6, 8), (7, 7)])
def test_the_tightest_min_hand_is_rolled_and_listed_without_search(players, min_hand):
    start = tk.game("baba", players=players, min_hand=min_hand).start()
    for move in [start.roll(Random(0)), *(move for move, _ in islice(start.chances(), 50))]:
        state = start.after(move)
        assert min(len(state.cards(f"hand:p{seat}")) for seat in range(players)) >= min_hand


def test_jinrous_projects_sum_to_one_and_have_no_long_run():
    state = tk.game("jinrou", project_length=6).reach(["deal ceo / employee / lazy / secretary / temp"])
    projects = dict(state.chances())
    assert sum(projects.values()) == Fraction(1)
    assert not any(re.search(r"(\w+) \1 \1 \1", move) for move in projects)

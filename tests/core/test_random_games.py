"""Every seat's knowledge, probabilities and cells in random games, against plain enumeration."""

import os
from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest
from brute_force import branches, where_true
from playouts import playout
from random_games import RandomGame

import tablekit as tk

SEEDS = range(*map(int, os.environ.get("TABLEKIT_SEEDS", "0 30").split()))
WIDEST = 1500


def levels(game):
    """All the histories of each length, with their probabilities, while they are few."""
    level = [(game.start(), Fraction(1))]
    while 0 < len(level) <= WIDEST:
        yield level
        level = [(s.after(move), p * q) for s, p in level if s.turn is not None for move, q in branches(s)]


def check(view, alike, facts):
    belief, total = tk.belief(view), sum(p for _, p in alike)

    def share(fact):
        return sum(p for state, p in alike if fact.test(state.cards)) / total

    for fact in facts:
        assert belief.probability(fact) == pytest.approx(float(share(fact))), fact
        assert belief.knows(fact) == (share(fact) == 1), fact
    for cell in belief.cells():
        p = share(tk.holds(cell.zone, cell.card))
        assert cell.probability == pytest.approx(float(p)), cell
        assert cell.status == {0: "impossible", 1: "certain"}.get(p, "possible"), cell
    assert dict(belief.histories()) == pytest.approx({state: float(p / total) for state, p in alike})
    # Proofs are found apart from probabilities, so they get a check of their own.
    if (why := belief.why(facts[0])).known is False:
        assert why.world in dict(alike)
        assert not facts[0].test(why.world.cards)


@pytest.mark.parametrize("seed", SEEDS)
def test_beliefs_equal_plain_enumeration(seed):
    game, rng = RandomGame(seed), Random(seed)
    *earlier, last = levels(game)
    for level in rng.choice(earlier[1:] or [last]), last:
        for seat in (*game.seats, None):
            sets = defaultdict(list)
            for state, p in level:
                sets[state.view(seat)].append((state, p))
            view = rng.choice(level)[0].view(seat)
            check(view, sets[view], [game.fact(rng) for _ in range(3)])
            deep = game.knowing(rng)
            states = [state for state, _ in level]
            true = {states[n] for n in where_true(deep, states)}
            assert tk.belief(view).knows(deep) == all(state in true for state, _ in sets[view]), deep


def test_every_seats_notes_give_its_view_and_the_cards_in_its_sight():
    for seed in [*range(3 * SEEDS.start, 3 * SEEDS.stop), 249]:
        game = RandomGame(seed)
        end = playout(game, seed)[-1]
        for seat in (*game.seats, None):
            view, typed = end.view(seat), game.start().view(seat)
            for step, notes in zip(view.steps, view.notes(), strict=True):
                typed = typed.after(step.move, notes)
            assert typed == view, seed
            for zone, seats in game.layout.viewers.items():
                assert seat not in seats or typed.cards(zone) == end.cards(zone), (seed, seat, zone)

from random import Random

import pytest
from playouts import playout

import tablekit as tk


@pytest.mark.parametrize(("name", "verbs"), [("jinrou", {"submit"}), ("embalming", {"give", "signal", "stay"})])
def test_seats_that_choose_at_the_same_moment_need_not_wait(name, verbs):
    rng, met = Random(0), set()
    for state in (state for seed in range(12) for state in playout(tk.game(name), seed) if state.waiting[1:]):
        later = state
        for seat in state.waiting:
            assert later.view(seat) == state.view_to_choose(seat)
            assert later.turn == seat
            later = later.after(rng.choice(later.moves()))
            met.add(later.move.split()[0])
    assert met == verbs

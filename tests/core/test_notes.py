import pytest
from playouts import EVERY_GAME, playout

import tablekit as tk


@pytest.mark.parametrize(("name", "players"), EVERY_GAME)
def test_a_seats_notes_rebuild_its_view_at_every_step(name, players):
    game = tk.game(name, players=players)
    for seed in range(8):
        states, seat = playout(game, seed), [*game.seats, None][seed % (players + 1)]
        last, noted = states[-1].view(seat), game.start().view(seat)
        for state, step, notes in zip(states[1:], last.steps, last.notes(), strict=True):
            assert step.move in noted.expected() or step.turn == tk.CHANCE
            noted = noted.after(step.move, notes)
            true = state.view(seat)
            assert (noted, noted.turn, noted.board, noted.result) == (true, true.turn, true.board, true.result)
            if seat is not None and seat == true.turn:
                assert sorted(noted.moves()) == sorted(true.moves())

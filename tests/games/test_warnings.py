"""A move that can end a player's game says so."""

import pytest
from playouts import playout

import tablekit as tk


def decisions(game, seeds):
    """Each state at which a seat chooses, with its view."""
    for seed in range(seeds):
        for state in playout(game, seed):
            if state.turn not in (None, tk.CHANCE):
                yield state, state.view(state.turn)


def _starts_a_turn(state):
    return state.turn != tk.CHANCE and state.moves()[0].startswith(("play", "retrieve"))


def test_embalming_warns_of_just_the_turn_that_finishes_a_seat():
    game = tk.game("embalming")
    warned = 0
    for state, view in decisions(game, 15):
        for move in view.moves() if view.moves()[0].split()[0] in ("play", "embalm") else ():
            after = state.after(move)
            while after.turn is not None and not _starts_a_turn(after):
                after = after.after(next(after.chances())[0] if after.turn == tk.CHANCE else after.moves()[0])
            assert bool(game.warning(view, move)) == (view.seat in after.board["finished"]), (state.history, move)
            warned += bool(game.warning(view, move))
    assert warned


def test_the_last_turn_names_the_card_that_is_kept():
    game = tk.game("embalming", players=3, deck=["president", "alien", "lady", "lady", "criminal", "library"])
    view = game.deal({0: ["president", "alien"]}).view(0)
    assert "Alien" in game.warning(view, "embalm president")
    assert "President" in game.warning(view, "embalm alien")


@pytest.mark.parametrize(("name", "verbs"), [("jinrou", ("team",)), ("avalon", ("kill",)), ("cluedo", ("accuse",))])
def test_a_choice_that_ends_the_game_has_a_warning(name, verbs):
    game = tk.game(name, **({"suspects": 2, "weapons": 2, "rooms": 3} if name == "cluedo" else {}))
    endings = 0
    for state, view in decisions(game, 25):
        for move in view.moves():
            if move.startswith(verbs) and state.after(move).turn is None:
                assert game.warning(view, move), (state.history, move)
                endings += 1
    assert endings


def test_baba_warns_of_a_choice_that_puts_the_mover_out():
    game = tk.game("baba", items_each=4)
    outs = 0
    for state, view in decisions(game, 40):
        for move in view.moves() if len(view.moves()) > 1 else ():
            if move.startswith(("use", "take")) and view.seat not in state.after(move).board["playing"]:
                assert game.warning(view, move), (state.history, move)
                outs += 1
    assert outs


def test_jinrou_warns_of_a_romance_only_where_it_could_lose():
    game = tk.game("jinrou")
    roles = {0: ["employee"], 1: ["secretary"], 2: ["lazy"]}
    state = game.deal(roles, chance=["first p0"]).after("team p0 p1 p2")
    assert [bool(game.warning(state.view(seat), "submit blue romance")) for seat in roles] == [True, False, False]
    assert not game.warning(state.view(0), "submit blue green")


def test_avalon_warns_of_refusing_the_fifth_team_and_no_earlier_one():
    game = tk.game("avalon")
    state = game.deal()
    warned = []
    for _ in range(5):
        state = state.after(state.moves()[0])
        warned.append(bool(game.warning(state.view(state.turn), "vote no")))
        for _ in game.seats:
            state = state.after("vote no")
    assert warned == [False] * 4 + [True]
    assert state.result.ending == "refusals"

import re

import pytest
from playouts import EVERY_GAME, playout

import tablekit as tk

GAMES = [*(tk.game(name, players=n) for name, n in EVERY_GAME), tk.game("baba", uou_saou="rotate", items_each=4)]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_decision_has_an_aim_and_a_prompt_of_the_games_own(game):
    for seed in range(12):
        states = playout(game, seed)
        assert all(game.aim(state.view(seat)) for state in (states[0], states[-1]) for seat in (0, None))
        for state in states:
            if state.turn not in (None, tk.CHANCE):
                view = state.view(state.turn)
                for text in game.aim(view), game.prompt(view):
                    assert text.endswith(".")
                    assert len(text) < 400
                    assert not re.search(r"[{}]|\w:p\d|\.\.", text)
                assert game.prompt(view) != tk.CardGame.prompt(Bare(), view)


class Bare(tk.CardGame):
    """Keep the king.

    Details follow.
    """

    faces = {"k": tk.Card("King", text="Wins at once.")}

    def zones(self):
        return [tk.Zone("hand:p0", ["j", "k", "q"], seen_by="owner")]

    def rules(self, t):
        yield t.choose(0, tk.Offer("play", "hand:p0"), tk.Offer("bury", "hand:p0", count=2), "pass")
        return t.win([0])


def test_a_game_that_declares_nothing_still_has_words():
    game = Bare()
    view = game.start().view(0)
    assert game.aim(view) == "Keep the king."
    assert all(part in game.prompt(view) for part in ("play a card", "bury 2 cards", "pass"))
    assert (game.label("play k"), game.effect(view, "play k"), game.effect(view, "pass")) == (
        "Play King",
        "Wins at once.",
        "",
    )
    assert "Wins at once" in " ".join(game.tell(game.reach(["play k"]).steps[-1]))


def test_an_aim_follows_the_seats_own_cards():
    game = tk.game("embalming")
    state = game.deal({0: ["alien"], 1: ["infected"]})
    assert "Alien if you are imprisoned" in game.aim(state.view(0))
    assert "Alien if" not in game.aim(state.view(1))
    game = tk.game("jinrou")
    assert "You are the Temp" in game.aim(game.deal({2: ["temp"]}).view(2))


def test_a_prompt_names_its_cause_and_who_gets_the_card():
    game = tk.game("embalming")
    state = game.deal({0: ["president", "talent", "newspaper"], 1: ["alien"], 2: ["criminal"]})
    assert re.search("p0 played the Talent.*Alien.*only p0", game.prompt(state.after("play talent").view(1)))
    state = state.after("play newspaper")
    for seat in game.seats:
        assert f"to p{(seat + 1) % 4}" in game.prompt(state.view(seat))
        state = state.after(state.moves()[0])


def test_the_log_says_who_got_what_and_whose_hand_a_card_left():
    game = tk.game("baba", items_each=0)
    state = game.deal(chance=["first p0"]).after("draw")
    deal, *_, drawn = state.after(next(state.chances())[0]).view(3).steps
    assert re.search("p0 gets 14 cards; p1 and p2 get 13 cards each; p3 gets", game.tell(deal)[0])
    assert "from p3's hand to p0's hand" in game.tell(drawn)[0]

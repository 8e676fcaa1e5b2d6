from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.bots.safety import safe_move

CAREFUL = ["easy", "normal", "trained"]


def always(move):
    """A model that insists on one move wherever it is legal."""
    return lambda view: move if move in view.moves() else view.moves()[0]


def kept(view, move):
    return safe_move(view, move, view.moves, Random(0)) == move


def ceo_leads_after_three_picks():
    moves = ["deal ceo / employee / lazy / secretary / temp", f"project {'blue green yellow ' * 3}".strip(), "first p1"]
    state = tk.game("jinrou").reach(moves)
    for team, leader in ("p0 p1 p2", "p2"), ("p0 p3 p4", "p3"), ("p0 p1 p2", "p0"):
        state = state.after(f"team {team}")
        while not state.moves()[0].startswith("lead"):
            state = state.after(min(state.moves(), key=lambda move: "romance" in move))
        state = state.after(f"lead {leader}")
    return state


def fifth_proposal(players=5):
    state = tk.game("avalon", players=players).deal({0: ["servant"], 1: ["minion"], players - 1: ["merlin"]})
    for _ in range(4):
        state = state.after(state.moves()[0])
        for _ in range(players):
            state = state.after("vote no")
    return state.after(state.moves()[0])


class Doors(tk.CardGame):
    """One door hides a tiger. A seat that has peeked knows which, and one that has not may still gamble."""

    def zones(self):
        return [tk.Zone("deck", ["tiger", "gold"]), tk.Zone("left")]

    def rules(self, t):
        yield t.deal("deck", {"left": 1})
        if self.options["peek"]:
            t.show("left", 0)
        if (yield t.choose(0, "open", "wait")) == ("open",):
            return t.win([0] if t.reveal("left")["left"] == ("gold",) else [])
        yield t.choose(0, "sit", "stand")
        return t.win([0] if (yield t.lot("luck", range(10))) == 0 else [])


class Duel(tk.CardGame):
    """To reload loses to a shot, and is also the only way to win."""

    def zones(self):
        return []

    def rules(self, t):
        moves = yield from t.together({0: ("reload", "duck"), 1: ("shoot", "wait")})
        if moves == {0: ("reload",), 1: ("shoot",)}:
            return t.win([1])
        yield t.choose(0, *(["fire", "aim"] if moves[0] == ("reload",) else ["run", "hide"]))
        return t.win([0] if moves[0] == ("reload",) else [1])


@pytest.mark.parametrize("name", [*CAREFUL, "hard", "search"])
def test_the_ceo_never_takes_its_fourth_pick(name):
    view = ceo_leads_after_three_picks().view(0)
    options = {"budget": 1} if name in ("hard", "search") else {}
    assert "p0" not in tk.bot(name, model=always("team p0 p3 p4"), **options)(view)


@pytest.mark.parametrize(("players", "seat"), [(5, 0), (5, 4), (8, 0)])
def test_a_good_seat_never_refuses_the_fifth_team(players, seat):
    view = fifth_proposal(players).view_to_choose(seat)
    assert tk.bot("normal", model=always("vote no"))(view) == "vote yes"


def test_an_evil_seat_may_refuse_it():
    view = fifth_proposal().view_to_choose(1)
    assert kept(view, "vote no")


def test_a_baba_player_does_not_discard_its_whole_hand():
    game = tk.game(
        "baba",
        players=3,
        ranks=["j", "2"],
        items=["ouke-kanraku", "shugo-tenshi", "rinne-tensei"],
        items_each=1,
        min_hand=1,
        rush_below=0,
    )
    state = game.reach(
        ["deal 2 2 j / 2 j j / 2 baba j", "items ouke-kanraku / shugo-tenshi / rinne-tensei", "first p0"]
    )
    assert tk.bot("normal", model=always("use ouke-kanraku"))(state.view(0)) == "draw"


def test_it_goes_by_what_the_seat_knows_in_any_game():
    blind, warned, lucky = (
        Doors(1, peek=peek).reach([f"deal {card}"]) for peek, card in [(0, "tiger"), (1, "tiger"), (1, "gold")]
    )
    assert kept(blind.view(0), "open")
    assert not kept(warned.view(0), "open")
    assert kept(lucky.view(0), "open")
    assert {tk.bot("easy", seed)(warned.view(0)) for seed in range(8)} == {"wait"}


def test_a_risk_that_buys_something_is_no_throw():
    assert kept(Duel().start().view(0), "reload")


def test_a_fold_is_thrown_away_only_with_the_best_card():
    views = {card: tk.game("kuhn").deal({1: [card]}).after("bet").view(1) for card in "jqk"}
    assert {card: kept(view, "fold") for card, view in views.items()} == {"j": True, "q": True, "k": False}


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon"])
@pytest.mark.parametrize("games", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_a_games_shortcut_skips_no_move_that_is_known_to_end_it_in_a_loss(name, games):
    game = tk.game(name)

    def loses(state, move):
        return state.after(move).turn is None and state.turn not in state.after(move).winners

    for state in (state for seed in range(games) for state in playout(game, seed)):
        if state.turn not in (None, tk.CHANCE):
            view = state.view(state.turn)
            skipped = [move for move in view.moves() if not game.may_lose_at_once(view, move) and loses(state, move)]
            worlds = tk.belief(view, "sample", samples=400).worlds(40) if skipped else []
            known = {move for move in view.moves() if all(loses(world, move) for world in worlds)}
            assert known.isdisjoint(skipped) or len(known) == len(view.moves()), state.history

import threading
from itertools import permutations
from random import Random

import pytest

import tablekit as tk
from tablekit.display import painter
from tablekit.display.events import Stale
from tablekit.ui import jobs
from tablekit.ui.live import LiveGame

DEALT = tk.game("kuhn").deal({0: ["k"], 1: ["q"]})
NAMES = ["Aki", "Ben", "Cho", "Dan", "Eri"]


def begun(start, bots=(), **options):
    live = LiveGame(start, dict(bots), NAMES[: start.game.players], 0, **options)
    live.play_on()
    live.jobs.wait()
    return live


def test_each_seat_has_its_own_frame_and_a_resent_move_is_refused():
    live = begun(DEALT)
    assert [live.frame(seat).mood for seat in (0, 1, None)] == ["turn", "wait", "wait"]
    assert "King" not in repr([live.frame(1), live.frame(None)])
    with pytest.raises(Stale):
        live.move(1, "bet", 0)
    with pytest.raises(tk.IllegalMove):
        live.move(0, "fold", 0)
    live.move(0, "check", 0)
    live.move(1, "bet", 0)
    with pytest.raises(Stale):
        live.move(0, "call", 0)
    live.move(0, "call", live.frame(0).step)
    assert live.state.winners == (0,)


def test_a_move_counts_only_once_the_hook_has_taken_it(tmp_path):
    journal = []
    live = begun(DEALT.game.start(), on_move=lambda *entry: journal.append(entry))
    live.move(0, "check", 0)
    assert begun(DEALT.game.start(), made=journal).frame(1) == live.frame(1)
    live.on_move = lambda seat, move: tmp_path.write_text(move)
    with pytest.raises(OSError):
        live.move(1, "bet", 0)
    assert live.waiting == [1]


def test_a_seat_goes_to_a_bot_and_back_and_no_bot_thinks_inside_a_move():
    thinking, answer = threading.Event(), threading.Event()

    def slow(view):
        thinking.set()
        answer.wait()
        return "fold"

    def reseat(bots):
        with live.lock:
            live.bots = bots
            live.play_on()

    live = begun(DEALT, {1: slow})
    live.move(0, "bet", 0)
    thinking.wait()
    reseat({})
    answer.set()
    live.jobs.wait()
    assert live.waiting == [1]
    reseat({1: slow})
    live.jobs.wait()
    assert live.state.history[-1] == "fold"


def test_many_tables_share_a_few_threads():
    answer = threading.Event()
    tables = [LiveGame(DEALT, {0: lambda view: answer.wait() and "bet"}, NAMES[:2], 0) for _ in range(60)]
    before = threading.active_count()
    for live in tables:
        live.play_on()
    threads = threading.active_count() - before
    answer.set()
    for live in tables:
        live.jobs.wait()
    assert threads <= jobs.MOST_THREADS
    assert all(live.waiting == [1] for live in tables)


class Vote(tk.CardGame):
    players = 3

    def zones(self):
        return [tk.Zone("deck", ["a"])]

    def rules(self, t):
        votes = yield from t.together({seat: ["vote yes", "vote no"] for seat in self.seats})
        yield t.choose(2, "stop", "go")
        return t.win([seat for seat, (_, vote) in votes.items() if vote == "yes"])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_choices_at_the_same_moment_come_in_any_order_and_stay_sealed(order):
    journal, votes = [], ["vote yes", "vote no", "vote yes"]
    live, twin = begun(Vote().start(), on_move=lambda *entry: journal.append(entry)), begun(Vote().start())
    for seat in order[:2]:
        assert live.frame(seat).mood == "turn"
        live.move(seat, votes[seat], 0)
        twin.move(seat, "vote no", 0)
        with pytest.raises(Stale):
            live.move(seat, "vote no", 0)
    last = order[2]
    assert live.waiting == [last]
    assert live.frame(last) == twin.frame(last)
    assert live.frame(None) == twin.frame(None)
    live = begun(Vote().start(), made=journal)
    live.move(last, votes[last], 0)
    assert list(live.state.history) == votes
    live.undo()
    assert live.waiting == [last]


def test_a_bots_choice_does_not_depend_on_who_was_first():
    def coin(view):
        return dict.fromkeys(view.moves(), 0.5)

    for seed in range(8):
        early = LiveGame(Vote().start(), {1: coin}, NAMES[:3], seed)
        late = LiveGame(Vote().start(), {}, NAMES[:3], seed)
        early.play_on()
        early.jobs.wait()
        late.move(0, "vote no", 0)
        for _ in range(2):
            late.stand_in(1, coin)
        late.jobs.wait()
        assert late.state.history[1] == early.early[1]
        assert late.waiting == [2]


def test_the_log_tells_secret_choices_together_and_keeps_the_steps_numbers():
    live = begun(Vote().start(), made=[(0, "vote yes"), (1, "vote no"), (2, "vote yes")])
    first, second, third = live.frame(0).log
    assert "yes" in first[0]
    assert not second
    assert "Ben and Cho" in third[0]
    assert '<li value="3"' in painter.screen(live.frame(0))


def test_an_item_that_one_click_would_use_has_a_button_that_says_what_it_does():
    game = tk.game("baba")
    live = begun(game.deal({0: ["suke-suke", "uou-saou"]}, chance=["first p0"]))
    effects = {key.label: key.effect for key in live.frame(0).prompt.keys}
    assert effects["Use Uou Saou"] == game.card("uou-saou").text
    assert "Use" not in effects


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba", "avalon"])
def test_a_frame_built_on_the_last_is_the_one_built_from_nothing_also_after_an_undo(name):
    game, rng, made = tk.game(name), Random(3), []
    names = [f"Seat {letter}" for letter in "ABCDEFG"[: game.players]]
    live = LiveGame(game.start(), {}, names, 0, on_move=lambda *entry: made.append(entry))
    live.play_on()
    for turn in range(12):
        live.jobs.wait()
        if turn == 8:
            live.undo()
            del made[len(live.made) :]
        assert live.frame(1) == LiveGame(game.start(), {}, names, 0, made=made).frame(1)
        seat = live.waiting[0]
        live.move(seat, rng.choice(live.view(seat).moves()), live.step(seat))


@pytest.mark.parametrize(("last", "shown"), [("fold", False), ("call", True)])
def test_the_end_shows_a_seat_only_what_the_rules_showed_it(last, shown):
    live = begun(DEALT, made=[(0, "bet"), (1, last)])
    assert ("Queen" in painter.screen(live.frame(0))) == shown
    assert ("King" in painter.screen(live.frame(1))) == shown
    assert ("King" in painter.screen(live.frame(None))) == shown

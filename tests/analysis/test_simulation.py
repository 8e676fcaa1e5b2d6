import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import loky
import numpy as np
import pytest

import tablekit as tk
from tablekit._util.progress import listening
from tablekit.analysis import rates

KUHN, EMBALMING = tk.game("kuhn"), tk.game("embalming")


def classroom():
    """A game and bots that no worker can import, as if from a notebook."""

    class Highest(tk.CardGame):
        def zones(self):
            return [tk.Zone("deck", list("abcdef")), tk.Zone("hand:*", seen_by="owner")]

        def rules(self, t):
            yield t.deal("deck", {"hand:p0": 1, "hand:p1": 1})
            (high,) = yield t.choose(0, "high", "low")
            cards = t.reveal("hand:p0", "hand:p1")
            return t.win([int((cards["hand:p0"] < cards["hand:p1"]) == (high == "high"))], high)

    def shaky(view):
        return random.choice([*view.moves(), "nonsense"])

    bots = {"shaky": shaky, "numpy": lambda view: np.random.choice(view.moves()), "random": "random"}
    return Highest(), bots


def outcome(**where):
    with pytest.warns(UserWarning, match="shaky forfeits"):
        found = tk.simulate(*classroom(), games=150, seed=4, rotate=True, records=True, **where)
    return found.records, found.forfeits, [found.rates(by) for by in found.groupings]


def test_processes_and_threads_give_the_same_results():
    with ThreadPoolExecutor(3) as threads:
        assert outcome() == outcome(workers=2) == outcome(executor=threads)


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **local) as cluster,
        cluster.get_client() as client,
    ):
        assert outcome() == outcome(executor=client.get_executor()) == outcome(executor=client)


def test_rates_agree_with_the_records():
    found = tk.simulate(tk.game("jinrou"), games=60, records=True)
    assert found.wins == [sum(r["won"] for r in found.records if r["seat"] == seat) for seat in range(5)]
    for row in found.rates("role"):
        own = [r["won"] for r in found.records if r["role"] == row["role"]]
        assert (row["count"], row["tries"]) == (sum(own), len(own))
        assert row["low"] <= row["rate"] <= row["high"]
    assert sum(row["count"] for row in found.rates("ending")) == 60


def test_random_kuhn_is_worth_an_eighth_to_the_first_seat():
    first = tk.simulate(KUHN, games=4000).rates()[0]
    assert first["payoff_low"] < 1 / 8 < first["payoff_high"] < first["payoff_low"] + 0.1


def test_a_random_bot_does_not_repeat_itself():
    # One fixed strategy would end each of Kuhn's six deals in one way.
    records = tk.simulate(KUHN, tk.bot("random"), 300, records=True).records
    assert len({(a["card"], b["card"], a["payoff"]) for a, b in zip(records[::2], records[1::2], strict=True)}) > 12


def test_the_seed_decides():
    one, same, other = (tk.simulate(EMBALMING, games=20, seed=seed, records=True).records for seed in (1, 1, 2))
    assert one == same != other


def test_seats_that_win_together_count_once():
    together, apart = rates.win_rate({(2, 2): 50, (2, 0): 50}), rates.win_rate({(1, 1): 50, (1, 0): 50})
    assert (together.low, together.high) == pytest.approx((apart.low, apart.high))
    assert (apart.low, apart.high) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_every_bot_sits_in_every_seat_equally_often():
    found = tk.simulate(EMBALMING, dict.fromkeys("abcdefg", "random"), 21, rotate=True, records=True)
    seats = [(r["bot"], r["seat"]) for r in found.records]
    assert {seats.count((bot, seat)) for bot in "abcdefg" for seat in range(4)} == {3}


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: "play joker", "can't 'play joker'"),
        (lambda view: None, "can't 'none'"),
        (lambda view: {view.moves()[0]: 0.5}, "sum to 1"),
        (lambda view: sys.exit(), "SystemExit"),
    ],
)
def test_a_faulty_bot_forfeits_and_the_rest_go_on(faulty, words):
    with pytest.warns(UserWarning, match=words):
        found = tk.simulate(EMBALMING, [faulty, "random", "random", "greedy"], 12)
    assert found.games == found.rates("bot")[0]["forfeits"] == 12
    assert found.wins[0] == 0 < found.wins[3]
    assert words in found.forfeits[0].message
    assert words in repr(found)


def test_a_bot_may_answer_with_probabilities():
    found = tk.simulate(KUHN, lambda view: {view.moves()[1]: 1.0}, 20)
    assert [row["ending"] for row in found.rates("ending")] == ["showdown"]


@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupt_keeps_the_finished_games(workers):
    def interrupt(label, done, total):
        if done == 20:
            raise KeyboardInterrupt

    with listening(interrupt), pytest.warns(UserWarning, match="interrupted"):
        found = tk.simulate(KUHN, games=10**9, workers=workers, records=True)
    assert found.interrupted
    assert found.games > 20
    assert found.records == tk.simulate(KUHN, games=found.games, records=True).records


def test_an_interrupt_cancels_the_batches_on_the_users_own_executor():
    futures = []

    class Noting(loky.ProcessPoolExecutor):
        __module__ = "loky.process_executor"

        def submit(self, *work):
            futures.append(super().submit(*work))
            return futures[-1]

    def interrupt(label, done, total):
        raise KeyboardInterrupt

    with Noting(1) as pool:
        with listening(interrupt), pytest.warns(UserWarning, match="interrupted"):
            tk.simulate(tk.game("baba"), "greedy", games=10**6, executor=pool)
        assert futures[-1].cancelled()
        assert pool.submit(abs, -1).result() == 1


def test_a_game_that_is_interrupted_is_not_counted():
    calls = count()

    def impatient(view):
        if next(calls) == 7:
            raise KeyboardInterrupt
        return view.moves()[1]

    with pytest.warns(UserWarning, match="first 3 games"):
        assert sum(tk.simulate(KUHN, impatient).wins) == 3


def test_memory_does_not_grow_with_the_games():
    few, many = (tk.simulate(KUHN, games=games) for games in (300, 3000))
    assert len(pickle.dumps(many.totals)) < 1.1 * len(pickle.dumps(few.totals))


def test_the_shared_generator_is_left_as_it_was():
    before = random.getstate()
    tk.simulate(KUHN, lambda view: random.choice(view.moves()), 3)
    assert random.getstate() == before


def test_a_comparison_finds_what_an_option_changes():
    found = tk.compare(EMBALMING, tk.game("embalming", lady="embalming"), games=400)
    endings = {row["ending"]: row for row in found.rates("ending")}
    assert found.labels == ("lady=free", "lady=embalming")
    assert endings["students"]["clear"]
    assert endings["students"]["high"] < 0
    assert endings["alien"]["difference"] == 0
    assert not endings["alien"]["clear"]
    assert len(tk.plot_wins(found, "ending").data) == 2


def test_the_plot_shows_the_rates_and_keeps_names_as_text():
    found = tk.simulate(KUHN, {"<b>x</b>": "random", "y": "random"}, 30)
    plot = tk.plot_wins(found)
    assert list(plot.data[0].x) == [row["rate"] for row in found.rates("bot")]
    assert "<b>" not in str(plot.layout.yaxis.ticktext) + plot.layout.title.subtitle.text


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: tk.simulate("kuhn"), "takes a game"),
        (lambda: tk.simulate(KUHN, games=0), "games must be"),
        (lambda: tk.simulate(KUHN, workers=-1), "workers must be"),
        (lambda: tk.simulate(KUHN, ["random"] * 3), "rotate=True"),
        (lambda: tk.simulate(KUHN, []), "one for each of the 2 seats"),
        (lambda: tk.simulate(KUHN, [3, 4]), "a bot is a name"),
        (lambda: tk.simulate(KUHN, executor=2), "executor must be"),
        (lambda: tk.simulate(classroom()[0], "greedy"), "has no greedy bot"),
        (lambda: tk.simulate(KUHN, games=1).records, "records=True"),
        (lambda: tk.simulate(KUHN, games=1).rates("seats"), "did you mean 'seat'"),
        (lambda: tk.compare(KUHN, "kuhn"), "takes two games"),
    ],
)
def test_bad_input(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()


def test_a_dict_by_seat_puts_each_bot_in_its_seat():
    def bets(view):
        return "bet"

    def folds(view):
        return "fold"

    assert tk.simulate(KUHN, {1: folds, 0: bets}, games=10).wins == [10, 0]
    assert tk.simulate(KUHN, {0: bets}, games=20).wins == tk.simulate(KUHN, [bets, "random"], games=20).wins
    with pytest.raises(ValueError, match="no seat 2"):
        tk.simulate(KUHN, {2: bets})

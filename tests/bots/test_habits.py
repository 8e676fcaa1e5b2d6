import re

import pytest
from playouts import playout

import tablekit as tk

KUHN = tk.game("kuhn")


def test_a_rate_counts_only_the_times_with_a_choice():
    games = [KUHN.reach(["deal k / j", "bet", "fold"])] * 7 + [KUHN.reach(["deal k / j", "check", "check"])] * 3
    king = next(habit for habit in tk.habits(games, beside=lambda view: view.moves()[0]) if "King" in habit.who)
    assert (king.deed, king.count, king.chances, king.beside) == ("bets", 7, 10, 0)
    assert king.low < 0.7 < king.high
    assert king.sentence("it") == "Holding the King, it bets 7 times in 10."


def test_a_move_and_its_only_alternative_are_one_habit():
    assert len(tk.habits([KUHN.reach(["deal k / j", "bet", "fold"])] * 5)) == 2


def test_each_role_gets_its_own_rates():
    def idle(view):
        lazy = view.cards(f"role:p{view.seat}") == ("lazy",)
        return max(view.moves(), key=lambda move: ("vacation" in move) == lazy)

    results = tk.simulate(tk.game("jinrou"), idle, 20)
    found = tk.habits(map(results.replay, range(20)))
    rates = {row["who"]: row["rate"] for row in found.records if "Vacation" in row["deed"]}
    assert rates["As the Lazy bone"] == 1
    assert rates["As the CEO"] == 0
    assert len({habit.who for habit in found[:5]}) == 5


@pytest.mark.parametrize("name", tk.list_games())
def test_every_games_habits_are_in_the_tables_words(name):
    game = tk.game(name)
    ends = [playout(game, seed)[-1] for seed in range(2)]
    if any(state.turn not in (None, tk.CHANCE) and len(state.moves()) > 1 for state in playout(game, 0)):
        for habit in tk.habits(ends * 5):
            assert not re.search(r"\bp\d|[{}\[\]?]|\b(a|the) (a|the)\b", str(habit))

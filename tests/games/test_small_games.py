from collections import defaultdict

import pytest

import tablekit as tk

PUBLISHED = ["embalming", "jinrou", "baba"]


def following(state):
    if state.turn == tk.CHANCE:
        return [(state.after(move), p) for move, p in state.chances()]
    return [(state.after(move), 1 / len(state.moves())) for move in state.moves()]


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_small_game_has_under_fifty_thousand_positions(name):
    waiting, seen = [tk.small_game(name).start()], set()
    while waiting and len(seen) < 50_000:
        for state, _ in following(waiting.pop()):
            if (position := state.position) not in seen:
                seen.add(position)
                waiting.append(state)
    assert 1_000 < len(seen) < 49_999


def worth(state, seat, depth, known):
    """The seat's chance of winning within so many steps of uniform play."""
    if state.result or not depth:
        return seat in state.winners
    if (key := (state.position, seat, depth)) not in known:
        known[key] = sum(p * worth(after, seat, depth - 1, known) for after, p in following(state))
    return known[key]


@pytest.mark.parametrize(
    ("name", "opening"), [("embalming", []), ("jinrou", ["project blue blue blue", "first p0"]), ("baba", ["first p0"])]
)
def test_a_small_game_has_a_decision_that_turns_on_hidden_cards(name, opening):
    game, best, known = tk.small_game(name), defaultdict(list), {}
    level = list(dict.fromkeys(game.deal(seed=seed, chance=opening) for seed in range(60)))
    for _ in range(10):
        for state in level:
            if state.turn not in (None, tk.CHANCE):
                values = [worth(after, state.turn, 18, known) for after, _ in following(state)]
                choices = best[state.view(state.turn)]
                choices.append({move for move, value in enumerate(values) if value > max(values) - 1e-9})
                if not set.intersection(*choices):
                    return
        level = [after for state in level for after, _ in following(state)]
    pytest.fail("one move is best in every world of each information set")


def test_a_classic_is_its_own_small_game():
    assert tk.small_game("kuhn") == tk.game("kuhn")
    with pytest.raises(ValueError, match="did you mean 'baba'"):
        tk.small_game("babba")

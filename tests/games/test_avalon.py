from collections import defaultdict
from itertools import permutations

import pytest

import tablekit as tk

TEN = ["merlin", "percival", "servant", "servant", "servant", "servant", "minion", "mordred", "morgana", "oberon"]
SPIES = {"minion", "mordred", "morgana"}
SHOWN = {
    "servant": set(),
    "oberon": set(),
    "merlin": {"minion", "morgana", "oberon"},
    "percival": {"merlin", "morgana"},
    **dict.fromkeys(SPIES, SPIES),
}
PLAIN = ["merlin", "servant", "servant", "minion", "minion"]


def dealt(roles):
    return tk.game("avalon", players=len(roles), roles=roles).reach([f"deal {' / '.join(roles)}", "first p0"])


def play(state, *moves):
    for move in moves:
        state = state.after(move)
    return state


def quest(state, team, fails=0):
    """The team is approved by all, and its last members fail."""
    state = play(state, f"team {' '.join(f'p{seat}' for seat in team)}", *["vote yes"] * state.game.players)
    return play(state, *["quest success"] * (len(team) - fails), *["quest fail"] * fails)


def briefing(roles, seat):
    return roles[seat], frozenset(
        other for other, role in enumerate(roles) if role in SHOWN[roles[seat]] and other != seat
    )


@pytest.mark.parametrize(
    "roles",
    [
        PLAIN,
        ["merlin", "percival", "servant", "mordred", "morgana"],
        ["merlin", "percival", "servant", "minion", "oberon"],
        ["merlin", "servant", "servant", "servant", "mordred", "morgana", "oberon"],
    ],
)
def test_two_deals_look_alike_exactly_when_the_briefings_are_the_same(roles):
    start, seen = tk.game("avalon", players=len(roles), roles=roles).start(), defaultdict(set)
    for deal in set(permutations(roles)):
        seen[start.after(f"deal {' / '.join(deal)}").view(1)].add(briefing(deal, 1))
    assert all(len(briefings) == 1 for briefings in seen.values())
    assert len(set.union(*seen.values())) == len(seen)


@pytest.mark.parametrize("seat", [0, 1, 2, 6, 7, 8, 9], ids=lambda seat: TEN[seat])
def test_each_role_knows_whom_it_was_shown_and_not_their_roles(seat):
    view = dealt(TEN).view(seat)
    belief, (role, shown) = tk.belief(view), briefing(TEN, seat)
    for other in set(range(10)) - {seat}:
        if SHOWN[role]:
            fact = tk.count(f"role:p{other}", sorted(SHOWN[role])) >= 1
            assert belief.knows(fact if other in shown else ~fact)
        assert belief.knows(tk.holds(f"role:p{other}", TEN[other])) is False
        assert (f"p{other}" in view.game.aim(view)) == (other in shown)


def test_votes_are_sealed_until_all_are_in():
    state = dealt(PLAIN).after("team p1 p0")
    assert state.after("vote yes").view(1) == state.after("vote no").view(1)
    one, other = (play(state, *votes, *["vote no"] * 3) for votes in permutations(["vote yes", "vote no"]))
    assert one.view(4) != other.view(4)
    assert one.turn == 1


def test_only_evil_fails_and_only_the_number_is_known():
    state = play(dealt(PLAIN), "team p3 p4", *["vote yes"] * 5)
    assert play(state, "quest fail", "quest success").view(0) == play(state, "quest success", "quest fail").view(0)
    assert tk.belief(quest(dealt(PLAIN), [1, 3], fails=1).view(1)).knows("p3 is evil")
    with pytest.raises(tk.IllegalMove, match="only an evil seat"):
        quest(dealt(PLAIN), [0, 1], fails=1)


def test_the_fifth_refusal_in_a_row_wins_for_evil():
    refused = ["team p0 p1", *["vote no"] * 5]
    assert play(dealt(PLAIN), *refused * 5).winners == (3, 4)
    assert quest(play(dealt(PLAIN), *refused * 4), [0, 1]).board["refusals"] == 0


def test_the_fourth_quest_takes_two_fails_at_seven_players():
    state = dealt(["servant"] * 4 + ["minion"] * 3)
    state = quest(quest(quest(state, [0, 1]), [0, 1, 4], fails=1), [0, 1, 2])
    assert quest(state, [0, 1, 4, 5], fails=1).winners == (0, 1, 2, 3)
    assert quest(state, [0, 1, 4, 5], fails=2).turn is not None


def test_the_lowest_evil_seat_hunts_merlin():
    state = quest(quest(quest(dealt(PLAIN), [0, 1]), [0, 1, 2]), [0, 1])
    assert (state.turn, state.moves()) == (3, ("kill p0", "kill p1", "kill p2"))
    assert (state.after("kill p0").winners, state.after("kill p1").winners) == ((3, 4), (0, 1, 2))


@pytest.mark.parametrize("roles", [PLAIN[:4], ["merlin", *PLAIN[:1], *PLAIN[2:]], ["servant"] * 5, ["x"] * 5, "merlin"])
def test_roles_that_make_no_game_are_refused(roles):
    with pytest.raises(ValueError, match="roles"):
        tk.game("avalon", roles=roles)

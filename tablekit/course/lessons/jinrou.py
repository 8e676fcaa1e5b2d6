"""Marks the exercises of lesson 3."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import tablekit as tk
from tablekit.course import answers, judges
from tablekit.course.exercises import Verdict, exercise

GAME = tk.game("jinrou", players=5)
ROLES: dict[int | str, str] = {0: "ceo", 1: "employee", 2: "lazy", 3: "secretary", 4: "temp"}
SEAT_OF = {GAME.card(role).name: int(seat) for seat, role in ROLES.items()}
OPENING = ["project blue green yellow blue green yellow blue green yellow", "first p0"]
START = GAME.deal(ROLES, chance=OPENING)


def _work(state: tk.State, cards: Mapping[int, str], *then: str) -> tk.State:
    """A round in which these seats submit these cards, and then any further moves."""
    team = " ".join(f"p{seat}" for seat in cards)
    return state.game.reach([*state.history, f"team {team}", *(f"submit {its}" for its in cards.values()), *then])


@cache
def _possible_ceos() -> list[int]:
    belief = tk.belief(_work(START, {0: "yellow-x2 blue", 1: "green green", 4: "blue yellow"}).view(1))
    return [seat for seat in GAME.seats if not belief.knows(f"p{seat} is not ceo")]


@exercise("""
    Only the CEO's hand has doubles, so the CEO was in the team, and p1 knows its own role. The CEO's best cards are a
    risk to play, because they tell the Lazy bone whom to overwork.
""")
def exercise_1(answer: Any) -> Verdict:
    def why_not(seat: int) -> str:
        return "You can see your own role." if seat == 1 else "It was not in the team. Which role can play a double?"

    hint = "The six cards were shuffled, so p1 didn't see who handed in which."
    return judges.seats(answer, _possible_ceos(), why_not, players=GAME.players, missing=hint)


@exercise("""
    The project needs yellow, blue, green, yellow, blue and then green. The second green would be spent last of the six
    cards, so it is the cheapest to lose. A leader who cancels an earlier colour is wasting the team's work.
""")
def exercise_2(answer: Any) -> Verdict:
    holiday: Any = _work(START, {0: "yellow-x2 blue", 1: "green green", 2: "blue vacation"})
    furthest = max(holiday.after(move).board["marker"] for move in holiday.moves())
    hint = "The marker can go further. Which of the six colour cards would be spent last?"
    return judges.moves(answer, holiday, lambda state: state.board["marker"] == furthest, hint)  # type: ignore[attr-defined]


@exercise("""
    Exactly two romances were opened, and one came from a Secretary with no vacation left, so the game ends. The partner
    shares the win only with no vacation left either, and the Temp still has one.
""")
def exercise_3(answer: Any) -> Verdict:
    rest = {1: "vacation blue", 3: "vacation blue", 4: "green green"}
    rested = _work(START, rest, "cancel blue", "cancel blue", "lead p3")
    end = _work(rested, {1: "blue yellow", 3: "romance green", 4: "romance blue"})

    def why_not(seat: int) -> str:
        return "When does the partner win too?" if seat == 4 else "It has no part in this romance."

    hint = "The Secretary has used up the vacation, and exactly two romances were opened."
    return judges.seats(answer, end.winners, why_not, players=GAME.players, roles=SEAT_OF, missing=hint)


@exercise("""
    p0 may be the Employee, with two blues or with a blue and the romance. Or p0 may be the Lazy bone, who has nothing
    but greens to hand in. You don't know whether a romance is on offer, and yet you must choose whether to play yours.
""")
def exercise_4(answer: Any) -> Verdict:
    opening = ["deal employee / secretary / lazy", "project green yellow blue", "first p0", "team p0 p1 p2"]
    view = tk.small_game("jinrou").reach([*opening, "submit blue blue"]).view(1)
    mistakes = {
        2.0: "You counted p0's two roles, but one of them has a choice of cards too.",
        4.0: "That was for the Lazy bone's seat. How many different pairs can a hand of only greens submit?",
    }
    hint = "Which roles may p0 have, and how many different pairs could each submit?"
    return judges.number(answer, len(tk.belief(view).histories()), hint, mistakes=mistakes)


@exercise("""
    A Secretary who starts with no vacation can marry in the first round. So the hands decide how quickly a game can
    end, and that is why you should enter the real ones if you own the box.
""")
def exercise_5(answer: Any) -> Verdict:
    def goes_on(hand: list[str]) -> str | None:
        if len(hand) != 8 or not {"romance", "blue"} <= set(hand):
            return f"A hand has eight cards, and this one needs a romance and a blue. You gave: {', '.join(hand)}."
        changed = tk.game("jinrou", hands={"secretary": hand}).deal(ROLES, chance=OPENING)
        state = _work(changed, {1: "romance blue", 3: "romance blue", 4: "green yellow"})
        return None if state.turn is None else "There is no wedding. What must the Secretary have none of, for one?"

    return judges.that(answer, goes_on, read=partial(answers.cards, game=GAME))

"""Jinrou's roles and skill cards. The role mix, the hands and the project lengths are ours, not the publisher's."""

from collections.abc import Mapping

from tablekit.core.errors import unknown
from tablekit.games.options import cards_from
from tablekit.toolkit import Card

COLOURS = ("blue", "green", "yellow")
ROLE_BOX = {"ceo": 1, "employee": 3, "lazy": 1, "secretary": 1, "temp": 1}
DILIGENT = ("ceo", "employee")
HAND_SIZE = 8
PROJECT_LENGTHS = {5: 9, 6: 11, 7: 13}

_WORKER = ["blue", "blue", "green", "green", "yellow", "yellow", "vacation", "romance"]
HANDS = {
    "ceo": ["blue", "green", "yellow", "blue-x2", "green-x2", "yellow-x2", "vacation", "romance"],
    "employee": _WORKER,
    "lazy": ["blue", "blue", "green", "green", "yellow", "vacation", "vacation", "romance"],
    "secretary": ["blue", "green", "yellow", "vacation", "romance", "romance", "romance", "romance"],
    "temp": _WORKER,
}

_SKILLS = {
    "blue": ("Sales talk", "comment", "comments"),
    "green": ("Finance", "coins", "sack-dollar"),
    "yellow": ("Marketing", "bullhorn", "tower-broadcast"),
}
"""For each colour: its skill, its icon, and the icon of its double."""
SKILLS = {
    **{
        colour: Card(
            colour.title(), "", f"{skill}: one step onto a {colour} project card.", (skill,), colour, icon=icon
        )
        for colour, (skill, icon, _) in _SKILLS.items()
    },
    **{
        f"{colour}-x2": Card(
            f"{colour.title()} x2", "", f"Counts as two {colour} cards.", (f"{skill} x2",), colour, icon=icon
        )
        for colour, (skill, _, icon) in _SKILLS.items()
    },
    "vacation": Card("Vacation", "", "The leader must cancel one colour card.", colour="teal", icon="umbrella-beach"),
    "romance": Card(
        "Romance", "", "Does no work. Two in a round can win for the Secretary.", colour="pink", icon="heart"
    ),
}
ROLES = {
    "ceo": Card(
        "CEO", "", "Diligent. A fourth pick is karoshi, and the Lazy bone wins.", colour="black", icon="user-tie"
    ),
    "employee": Card(
        "Employee",
        "",
        "Diligent: finish the project, and use up vacations and romance.",
        colour="black",
        icon="briefcase",
    ),
    "lazy": Card("Lazy bone", "", "Wins unless someone else does.", colour="red", icon="couch"),
    "secretary": Card(
        "Secretary", "", "Wins by a romance, with no vacation left in hand.", colour="purple", icon="pen-nib"
    ),
    "temp": Card("Temp", "", "Wins when picked for the fourth time.", colour="orange", icon="clock"),
}


def usual_roles(players: int) -> list[str]:
    return ["ceo", *["employee"] * (players - 4), "lazy", "secretary", "temp"]


def hands_from(given: object) -> dict[str, list[str]]:
    """The option `hands`, checked, over our defaults."""
    if not isinstance(given, Mapping | None):
        raise ValueError(f"hands must map each role to its eight cards, not {given!r}")
    hands = {}
    for role, hand in {**HANDS, **(given or {})}.items():
        if role not in HANDS:
            raise ValueError(f"hands: {unknown('role', role, HANDS)}")
        hands[role] = cards_from(f"hands[{role!r}]", hand, dict.fromkeys(SKILLS, HAND_SIZE))
        if len(hand) != HAND_SIZE:
            raise ValueError(f"hands[{role!r}] must hold {HAND_SIZE} cards, not {len(hand)}")
    return hands

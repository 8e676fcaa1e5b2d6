"""Avalon's roles, whom each is shown, and the numbers for each size of table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tablekit.toolkit import Card

_PRINTED = {
    "merlin": Card("Merlin", "good", "Is shown the evil players, except Mordred.", colour="blue", icon="hat-wizard"),
    "percival": Card(
        "Percival", "good", "Is shown Merlin and Morgana, but not which is which.", colour="blue", icon="chess-knight"
    ),
    "servant": Card("Servant", "good", "Is shown nobody.", colour="blue", icon="shield-halved"),
    "minion": Card("Minion", "evil", "Is shown the other evil players, except Oberon.", colour="red", icon="skull"),
    "assassin": Card(
        "Assassin", "evil", "A Minion who names Merlin after three successful quests.", colour="red", icon="user-ninja"
    ),
    "mordred": Card("Mordred", "evil", "A Minion whom Merlin is not shown.", colour="red", icon="dragon"),
    "morgana": Card("Morgana", "evil", "A Minion whom Percival is shown.", colour="red", icon="wand-sparkles"),
    "oberon": Card(
        "Oberon", "evil", "Is shown nobody, and the other evil players are not shown him.", colour="red", icon="moon"
    ),
}
FACES = {
    role: replace(face, attributes={"side": face.note}, proper=role not in ("servant", "minion", "assassin"))
    for role, face in _PRINTED.items()
}
EVIL = ("minion", "assassin", "mordred", "morgana", "oberon")
SIGHTS = [
    (("merlin",), ("minion", "assassin", "morgana", "oberon")),
    (("percival",), ("merlin", "morgana")),
    (("minion", "assassin", "mordred", "morgana"), ("minion", "assassin", "mordred", "morgana")),
]
"""The first roles are shown which seats hold the second."""
EVIL_SEATS = {5: 2, 6: 2, 7: 3, 8: 3, 9: 3, 10: 4}
TEAMS = {5: (2, 3, 2, 3, 3), 6: (2, 3, 4, 3, 4), 7: (2, 3, 3, 4, 4), **dict.fromkeys((8, 9, 10), (3, 4, 4, 5, 5))}


def roles_from(given: Sequence[str] | None, players: int) -> list[str]:
    """The option `roles`, checked and in a fixed order."""
    evil = EVIL_SEATS[players]
    if given is None:
        return ["merlin", *["servant"] * (players - evil - 1), *["minion"] * evil]
    if not isinstance(given, list | tuple) or len(given) != players:
        raise ValueError(f"roles must list one role for each of the {players} seats, not {given!r}")
    for role, copies in Counter(map(str, given)).items():
        if role not in FACES:
            raise ValueError(f"roles: there is no role {role!r}; there are {', '.join(FACES)}")
        if copies > 1 and role not in ("servant", "minion"):
            raise ValueError(f"roles holds {copies} of {role}, and only servant and minion may repeat")
    if (found := sum(role in EVIL for role in given)) != evil:
        raise ValueError(f"roles must hold {evil} evil roles for {players} players, not {found}")
    return sorted(given, key=list(FACES).index)

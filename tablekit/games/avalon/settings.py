"""The options of Avalon. Its rules and its words both read them."""

from collections.abc import Sequence

from tablekit.games.avalon.roles import TEAMS, roles_from
from tablekit.toolkit import (
    CardGame,
    whole,
)


class AvalonSettings(CardGame):
    """A game of Avalon as it is set up.

    Parameters
    ----------
    players : int, optional
        From 5 to 10.
    roles : sequence of str, optional
        One role for each seat, in any order. By default they are Merlin, Servants and Minions.
    """

    def __init__(self, players: int = 5, *, roles: Sequence[str] | None = None) -> None:
        players = whole("players", players, 5, 10)
        self.roles = roles_from(roles, players)
        self.teams = TEAMS[players]
        super().__init__(players, roles=self.roles)

    def fails_needed(self, quest: int) -> int:
        return 2 if quest == 4 and self.players >= 7 else 1

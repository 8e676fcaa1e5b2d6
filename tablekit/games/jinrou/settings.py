"""The options of Jinrou. Its rules and its words both read them."""

from collections.abc import Mapping, Sequence

from tablekit.games import options
from tablekit.games.jinrou import cards
from tablekit.games.published import Published
from tablekit.toolkit import (
    whole,
)


class JinrouSettings(Published):
    """A game of Jinrou as it is set up.

    Parameters
    ----------
    players : int, optional
        From 5 to 7. With 3 or 4, give `roles` and `project_length` too.
    roles : sequence of str, optional
        One role for each seat, in any order.
    hands : mapping, optional
        For some roles, the skill cards that they start with, in place of tablekit's own.
    project_length : int, optional
        How many cards the project has.
    """

    def __init__(
        self,
        players: int = 5,
        *,
        roles: Sequence[str] | None = None,
        hands: Mapping[str, Sequence[str]] | None = None,
        project_length: int | None = None,
    ) -> None:
        players = whole("players", players, 3, 7)
        if players < 5 and (roles is None or project_length is None):
            raise ValueError(f"Jinrou is for 5 to 7 players; for {players}, give both roles and project_length")
        self.roles = cards.usual_roles(players) if roles is None else options.cards_from("roles", roles, cards.ROLE_BOX)
        if len(self.roles) != players:
            raise ValueError(f"roles must list one role for each of the {players} seats, not {len(self.roles)}")
        self.hands = cards.hands_from(hands)
        length = cards.PROJECT_LENGTHS[players] if project_length is None else project_length
        self.project_length = whole("project_length", length, 3, 18)
        super().__init__(players, roles=self.roles, hands=self.hands, project_length=self.project_length)

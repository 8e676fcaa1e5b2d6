"""The options of Embalming Girl. Its rules and its words both read them."""

from collections.abc import Mapping, Sequence
from typing import Any

from tablekit.games import options
from tablekit.games.embalming.cards import BOX, full_deck
from tablekit.games.published import Published
from tablekit.toolkit import (
    others,
    whole,
)


class EmbalmingSettings(Published):
    """A game of Embalming Girl as it is set up.

    Parameters
    ----------
    players : int, optional
        From 3 to 6.
    chaos : bool, optional
        Whether abilities reach seats that are finished.
    lady : {"free", "embalming"}, optional
        Whether the Lady wins by staying out of prison, or by a successful embalming.
    target : int, optional
        The points that the embalming needs. By default, 12 less the number of players.
    deck : sequence of str, optional
        The cards to deal, in place of the usual ones.
    """

    def __init__(
        self,
        players: int = 4,
        *,
        chaos: bool = False,
        lady: str = "free",
        target: int | None = None,
        deck: Sequence[str] | None = None,
    ) -> None:
        players = whole("players", players, 3, 6)
        self.chaos = options.flag("chaos", chaos)
        self.lady = options.one_of("lady", lady, ("free", "embalming"))
        self.target = 12 - players if target is None else whole("target", target)
        self.deck = full_deck(players) if deck is None else options.cards_from("deck", deck, BOX)
        if "president" not in self.deck:
            raise ValueError("deck must hold the president, whose holder starts")
        if len(self.deck) % players or len(self.deck) < 2 * players:
            raise ValueError(f"a deck of {len(self.deck)} doesn't deal evenly into {players} hands of two or more")
        super().__init__(players, chaos=chaos, lady=lady, target=self.target, deck=self.deck)

    def reachable(self, board: Mapping[str, Any], seat: int) -> list[int]:
        return [other for other in others(seat, self.seats) if self.chaos or other not in board["finished"]]

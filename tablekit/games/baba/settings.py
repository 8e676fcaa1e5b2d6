"""The options of Baba. Its rules and its words both read them."""

from collections.abc import Sequence

from tablekit.games import options
from tablekit.games.baba import cards
from tablekit.games.baba.redeal import StandingDeal
from tablekit.games.published import Published
from tablekit.toolkit import per_seat, whole

HAND = per_seat("hand")


class BabaSettings(Published):
    """A game of Baba as it is set up.

    Parameters
    ----------
    players : int, optional
        From 3 to 7.
    ranks, items : sequence of str, optional
        The ranks and the items that are in the game.
    items_each : int, optional
        How many items each seat is dealt.
    min_hand : int, optional
        The cards are dealt again while a seat has fewer than this once its pairs are gone.
    rush_below : int, optional
        The rush starts when a hand is smaller than this.
    uou_saou : {"each", "rotate"}, optional
        Whether that item has each seat swap in turn, or moves every hand one seat round.
    """

    def __init__(
        self,
        players: int = 4,
        *,
        ranks: Sequence[str] = cards.RANKS,
        items: Sequence[str] = tuple(cards.ITEMS),
        items_each: int = 2,
        min_hand: int = 6,
        rush_below: int = 4,
        uou_saou: str = "each",
    ) -> None:
        players = whole("players", players, 3, 7)
        self.ranks = options.cards_from("ranks", ranks, dict.fromkeys(cards.RANKS, 1))
        self.items = options.cards_from("items", items, dict.fromkeys(cards.ITEMS, 1))
        self.items_each = whole("items_each", items_each, 0)
        self.min_hand = whole("min_hand", min_hand, 1)
        self.rush_below = whole("rush_below", rush_below, 0)
        self.uou_saou = options.one_of("uou_saou", uou_saou, ("each", "rotate"))
        if len(self.items) < players * items_each:
            raise ValueError(f"{len(self.items)} items are too few to give {items_each} to each of {players} seats")
        self.deck = [*self.ranks * cards.COPIES, "baba"]
        sizes = {HAND[seat]: len(self.deck[seat::players]) for seat in range(players)}
        self.opening = StandingDeal(self.deck, sizes, min_hand)
        if not self.opening.possible():
            raise ValueError(f"min_hand: no deal of {len(self.deck)} cards leaves all {players} seats with {min_hand}")
        lists = {"ranks": self.ranks, "items": self.items}
        numbers = {"items_each": items_each, "min_hand": min_hand, "rush_below": rush_below}
        super().__init__(players, **lists, **numbers, uou_saou=uou_saou)

"""A greedy bot for Embalming Girl. It bets that the embalming fails, and keeps the card that wins most if so."""

from tablekit.games.embalming.cards import MP
from tablekit.toolkit import TableView

KEEP = {"infected": 50, "criminal": 40, "lady": 30, "alien": 20, "homecoming": 10}
"""How much a card is worth as the last one in hand."""


def score(view: TableView, move: str) -> float:
    match move.split():
        case "suspect", other, card:  # pile them on one seat, so that it is imprisoned and we aren't
            return MP[card] + view.size(f"suspicion:{other}") / 2 - KEEP.get(card, 0)
        case "play", "health" if any("infected" in view.cards(f"played:p{seat}") for seat in view.game.seats):
            return 9
        case "play", "newspaper" if "infected" not in view.cards(f"hand:p{view.seat}"):
            return 8  # fish for a better card
        case "play" | "embalm", card:
            return -1 - KEEP.get(card, 0)
        case ("give", card) | ("swap", _, card):
            return -KEEP.get(card, 0)
        case "take", _, card:
            return KEEP.get(card, 0)
        case "shift", source, _, _:
            return source == f"p{view.seat}"
    return 0

"""A greedy bot for Baba. It goes after the Baba, holds on to it, and prefers items that fill its hand."""

from tablekit.toolkit import TableView

FILLS_THE_HAND = ("rupan-sansei", "suke-suke", "takusan-choudai")
MOVES_THE_BABA = ("uou-saou", "tenpen-chii", "tenchi-souzou")


def score(view: TableView, move: str) -> float:
    hand = view.cards(f"hand:p{view.seat}")
    match move.split():
        case "use", item if item in MOVES_THE_BABA:
            return -2 if "baba" in hand else 1
        case "use", item if item in FILLS_THE_HAND:
            return -1 if "baba" in hand else 2
        case "use", _:
            return -1
        case "take", card:
            return 2 if card == "baba" else card not in hand  # a pair would leave the hand
        case "give", card:
            return card != "baba"
        case ("block",):
            return 1
    return 0

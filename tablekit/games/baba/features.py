"""What a model of play can tell apart in Baba, beyond the words of a move."""

from collections.abc import Iterator, Sequence

from tablekit.core.cardgame import TableView

PURGED = {"use shiku-hakku": {"4", "8"}, "use ouke-kanraku": {"j", "q", "k"}}


def features(view: TableView, moves: Sequence[str]) -> Iterator[dict[str, float]]:
    playing = view.board["playing"]
    sizes = {seat: view.size(f"hand:p{seat}") for seat in playing}
    mine = sizes[view.seat]
    at = playing.index(view.seat)
    others = [size for seat, size in sizes.items() if seat != view.seat]
    neighbours = {"left": sizes[playing[(at + 1) % len(playing)]], "right": sizes[playing[at - 1]]}
    moments = {
        "with the largest hand": mine >= max(others, default=0),
        "with the smallest hand": mine <= min(others, default=0),
        "with two seats left": len(playing) == 2,
        "with an odd number of cards": mine % 2 == 1,
        "when the hand on the right is nearly gone": neighbours["right"] <= 2,
        "in the rush": view.board["rush"] == "on",
    }
    amounts = {
        "for each card in their hand": (min(mine, 9) - 5) / 3,
        "for each card that the largest other hand has more": max(-6, min(6, max(others, default=0) - mine)) / 3,
    }
    now = [moment for moment, true in moments.items() if true]
    for move in moves:
        verb, *words = move.split()
        if verb in ("use", "draw"):
            deed = " ".join([verb, *(f"[{item}]" for item in words)])
            found: dict[str, float] = {f"{deed} {moment}": 1 for moment in now}
            yield found | {f"{deed}, {amount}": value for amount, value in amounts.items()}
        elif verb in ("take", "give", "name") and words[0] != "baba":
            yield {f"{verb} a rank of which no pair has left": words[0] not in view.cards("discards")}
        elif verb in neighbours:
            yield {"swap for a hand, for each card in it": min(neighbours[verb], 8)}
        else:
            yield {}


def may_lose_at_once(view: TableView, move: str) -> bool:
    """Which moves a bot has the rules check: those that may take its last card."""
    hand = set(view.cards(f"hand:p{view.seat}"))
    return len(hand) == 1 or hand <= PURGED.get(move, set())

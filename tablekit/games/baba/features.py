"""What a model of play can tell apart in Baba, beyond the words of a move."""

from collections.abc import Iterator, Sequence

from tablekit.core.table.view import TableView


def features(view: TableView, moves: Sequence[str]) -> Iterator[dict[str, float]]:
    playing = view.board["playing"]
    sizes = {seat: view.size(f"hand:p{seat}") for seat in playing}
    mine, at = sizes[view.seat], playing.index(view.seat)
    others = [size for seat, size in sizes.items() if seat != view.seat]
    neighbours = {"left": sizes[playing[(at + 1) % len(playing)]], "right": sizes[playing[at - 1]]}
    moments = {
        "with the largest hand": mine >= max(others, default=0),
        "with the smallest hand": mine <= min(others, default=0),
        "with two seats left": len(playing) == 2,
        "with an odd number of cards": mine % 2 == 1,
        "when the hand on the right is nearly gone": neighbours["right"] <= 2,
    }
    now = [moment for moment, true in moments.items() if true]
    for move in moves:
        verb, *words = move.split()
        if verb in ("use", "draw"):
            yield {" ".join([verb, *(f"[{item}]" for item in words), moment]): 1 for moment in now}
        elif verb in neighbours:
            yield {"swap for a hand, for each card in it": min(neighbours[verb], 8)}
        else:
            yield {}

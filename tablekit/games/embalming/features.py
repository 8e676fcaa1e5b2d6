"""What a model of play can tell apart in Embalming Girl, beyond the words of a move."""

from collections.abc import Iterator, Sequence

from tablekit.core.view import TableView
from tablekit.games.embalming.cards import MP

WANTED = ("infected", "alien", "accomplice", "lady")
"""The cards worth a Health Committee, since each can win without the embalming."""


def features(view: TableView, moves: Sequence[str]) -> Iterator[dict[str, float]]:
    seats, me = [f"p{seat}" for seat in view.game.seats], f"p{view.seat}"
    piles = {seat: view.size(f"suspicion:{seat}") for seat in seats}
    lead = max(-3, min(3, piles[me] - max(size for seat, size in piles.items() if seat != me)))
    played = {card for seat in seats if seat != me for card in view.cards(f"played:{seat}")}
    finished = {seats[seat] for seat in view.board["finished"]}
    # A card in the row is worth about 1.5 MP, so this is how far the embalming seems to have come.
    progress = 1.5 * view.size("embalming") / max(1, view.game.options["target"])
    row = "short" if progress < 0.5 else "half full" if progress < 0.9 else "full"
    for move in moves:
        verb, *words = move.split()
        found: dict[str, float] = {}
        if verb in ("play", "embalm", "suspect", "give", "swap"):
            card = words[-1]
            found[f"part with [{card}]"] = 1
            found[f"part with [{card}] when the row is {row}"] = 1
            if lead and card in ("criminal", "alien", "lady"):
                found[f"part with [{card}], for each suspicion that they lead by"] = lead
        if verb == "embalm":
            found["embalm, for each MP"] = found[f"embalm when the row is {row}, for each MP"] = MP[card]
            found[f"embalm when the row is {row}"] = 1
            found["embalm once [infected] is played, for each MP"] = MP[card] * ("infected" in played)
        elif verb == "suspect":
            found["suspect, for each MP"] = MP[card]
            found["suspect, for each suspicion that they lead by"] = lead
            found["suspect a seat, for each suspicion on it"] = min(piles[words[0]], 4)
            found["suspect a finished seat"] = words[0] in finished
        elif move == "play health":
            found |= {f"play [health] with [{card}] there to take": 1 for card in WANTED if card in played}
        elif move in ("play newspaper", "play lady", "play class"):
            found["trade cards once [infected] is played"] = "infected" in played
        elif verb == "shift":
            found["shift a suspicion off themselves"] = words[0] == me
            found["shift a suspicion to a seat, for each one on it"] = min(piles[words[2]], 4)
        yield found

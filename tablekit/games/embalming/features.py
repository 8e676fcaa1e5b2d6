"""What a model of play can tell apart in Embalming Girl, beyond the words of a move."""

from collections.abc import Sequence
from functools import lru_cache

from tablekit.core.cardgame import TableView
from tablekit.games.embalming.cards import MP

PARTING = ("play", "embalm", "give", "swap")
WANTED = frozenset(["infected", "alien", "accomplice", "lady"])
"""The cards worth a Health Committee, since each can win without the embalming."""


def features(view: TableView, moves: Sequence[str]) -> list[dict[str, float]]:
    me = view.seat
    seats = view.game.seats
    assert me is not None
    piles = [view.size(f"suspicion:p{seat}") for seat in seats]
    lead = max(-3, min(3, piles[me] - max(piles[:me] + piles[me + 1 :])))
    played = WANTED.intersection([card for seat in seats if seat != me for card in view.cards(f"played:p{seat}")])
    # A card in the row is worth about 1.5 MP, so this is how far the embalming seems to have come.
    progress = 1.5 * view.size("embalming") / max(1, view.game.options["target"])
    row = "short" if progress < 0.5 else "half full" if progress < 0.9 else "full"
    described: list[dict[str, float]] = []
    for move in moves:
        verb, *words = move.split()
        if verb == "suspect":
            target = int(words[0][1:])
            finished = target in view.board["finished"]
            behind = min(max(piles) - piles[target], 2)
            described.append(_suspicion(words[1], row, lead, piles[target], finished, behind, played))
        elif verb == "shift":
            described.append({"shift a suspicion off themselves": words[0] == f"p{me}"})
            described[-1]["shift a suspicion to a seat, for each one on it"] = min(piles[int(words[2][1:])], 4)
            described[-1]["shift a suspicion on to themselves"] = words[2] == f"p{me}"
        elif verb == "take":
            described.append(_taking(words[1], row, lead))
        elif verb == "pick":
            described.append(_picking(view, int(words[0][1:])))
        else:
            described.append(_use(verb, words[-1], row, lead, played) if verb in PARTING else {})
    return described


def _taking(card: str, row: str, lead: int) -> dict[str, float]:
    return {f"take [{card}] when the row is {row}": 1, f"take [{card}], for each suspicion that they lead by": lead}


def _picking(view: TableView, seat: int) -> dict[str, float]:
    """A small hand holds a seat's best cards, and one that played the Health Committee took a good one."""
    return {
        "pick a seat, for each card in its hand": view.size(f"hand:p{seat}") / 2,
        "pick a seat that played [health]": "health" in view.cards(f"played:p{seat}"),
    }


def _parting(card: str, row: str, lead: int, played: frozenset[str]) -> dict[str, float]:
    found: dict[str, float] = {f"part with [{card}]": 1, f"part with [{card}] when the row is {row}": 1}
    if card in ("criminal", "alien", "lady"):
        found[f"part with [{card}], for each suspicion that they lead by"] = lead
    if card in ("criminal", "president", "homecoming", "lady") and "infected" in played:
        found[f"part with [{card}] once [infected] is played"] = 1
    return found


@lru_cache(4096)
def _suspicion(
    card: str, row: str, lead: int, pile: int, finished: bool, behind: int, played: frozenset[str]
) -> dict[str, float]:
    return _parting(card, row, lead, played) | {
        f"suspect a seat {behind} behind the most suspected, for each MP": MP[card],
        "suspect, for each MP": MP[card],
        "suspect, for each suspicion that they lead by": lead,
        "suspect a seat, for each suspicion on it": min(pile, 4),
        "suspect a finished seat": finished,
    }


@lru_cache(8192)
def _use(verb: str, card: str, row: str, lead: int, played: frozenset[str]) -> dict[str, float]:
    found = _parting(card, row, lead, played)
    if verb == "embalm":
        found["embalm, for each MP"] = found[f"embalm when the row is {row}, for each MP"] = MP[card]
        found[f"embalm when the row is {row}"] = 1
        if "infected" in played:
            found["embalm once [infected] is played, for each MP"] = MP[card]
    elif verb == "play" and card == "health":
        found |= {f"play [health] with [{wanted}] there to take": 1 for wanted in sorted(played)}
    elif verb == "play" and card in ("newspaper", "lady", "class"):
        found["trade cards once [infected] is played"] = "infected" in played
    return found


def may_lose_at_once(view: TableView, move: str) -> bool:
    """Which moves a bot has the rules check: those of the game's last turn."""
    playing = [seat for seat in view.game.seats if seat not in view.board["finished"]]
    return len(playing) == 1 and view.size(f"hand:p{playing[0]}") <= 2

"""Leduc poker: one private card each, one shared card, and two rounds of betting. Suits are merged."""

from collections.abc import Mapping
from typing import Any

from tablekit.core.arguments import whole
from tablekit.core.cardgame import Scene
from tablekit.core.layout import Card, Zone
from tablekit.core.protocol import Result
from tablekit.core.table import Rule, Table
from tablekit.games.included import Included
from tablekit.games.seating import HAND

RANKS = ("j", "q", "k")
FIRST_BET, SECOND_BET = 2, 4


class Leduc(Included):
    """Each seat antes one chip and gets one card. There are two rounds of betting, and p0 opens both: `check` or `bet`,
    then `fold`, `call` or, once a round, `raise`. Bets are 2 chips in the first round and 4 in the second. One shared
    card is turned up between them. A pair with it wins, else the higher card; equal cards split the pot.
    """

    name, title = "leduc", "Leduc poker"
    faces = {"j": Card("Jack"), "q": Card("Queen"), "k": Card("King")}
    phrases = {
        "card": "The shared card is the {0}",
        **{verb: f"{{mover}} {verb}s" for verb in ("check", "bet", "fold", "call", "raise")},
    }

    def __init__(self, players: int = 2) -> None:
        super().__init__(whole("players", players, 2, 2))

    def zones(self) -> list[Zone]:
        return [
            Zone("deck", RANKS * 2),
            Zone("hand:*", seen_by="owner"),
            Zone("shared", seen_by="all", label="shared card"),
        ]

    def rules(self, t: Table) -> Rule:
        t.board["stakes"] = 1, 1
        yield t.deal("deck", {HAND[0]: 1, HAND[1]: 1})
        return self.betting, FIRST_BET

    def betting(self, t: Table, size: int) -> Rule:
        seat, choices = 0, ["check", "bet"]
        while True:
            (move,) = yield t.choose(seat, *choices)
            if move == "fold":
                return self.award(t, 1 - seat, "fold", f"p{seat} folds")
            stakes = list(t.board["stakes"])
            stakes[seat] = max(stakes) + size * (move in ("bet", "raise"))
            t.board["stakes"] = tuple(stakes)
            if move == "call" or (move, seat) == ("check", 1):
                break
            if move != "check":
                choices = ["fold", "call", "raise"] if move == "bet" else ["fold", "call"]
            seat = 1 - seat
        if t.size("shared"):
            return self.showdown(t)
        yield t.draw("deck", "shared")
        return self.betting, SECOND_BET

    def showdown(self, t: Table) -> Result:
        first, second = ((hand == t.face_up("shared"), RANKS.index(hand[0])) for hand in t.reveal(*HAND[:2]).values())
        if first == second:
            return t.pay((0, 0), "split", "The cards are alike, so the pot is split.")
        winner = int(second > first)
        return self.award(
            t, winner, "showdown", "A pair decides" if max(first, second)[0] else "The higher card decides"
        )

    def award(self, t: Table, winner: int, ending: str, why: str) -> Result:
        won = t.board["stakes"][1 - winner]
        return t.pay([won if seat == winner else -won for seat in self.seats], ending, f"{why}: p{winner} wins {won}.")

    def scene(self, board: Mapping[str, Any]) -> Scene:
        stakes = board["stakes"]
        return Scene(f"Pot: {sum(stakes)}", {seat: [f"staked {chips}"] for seat, chips in enumerate(stakes)})

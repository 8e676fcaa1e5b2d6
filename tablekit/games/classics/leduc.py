"""Leduc poker: one private card each, one shared card, and two rounds of betting. Suits are merged."""

from collections.abc import Mapping
from typing import Any

from tablekit.toolkit import (
    Badge,
    Card,
    CardGame,
    Result,
    Rule,
    Scene,
    Table,
    TableView,
    Zone,
    per_seat,
    pot,
    whole,
)

HAND = per_seat("hand")
RANKS = ("j", "q", "k")
FIRST_BET = 2
SECOND_BET = 4


class Leduc(CardGame):
    """Each seat antes one chip and gets one card. There are two rounds of betting, and p0 opens both: `check` or `bet`,
    then `fold`, `call` or, once a round, `raise`. Bets are 2 chips in the first round and 4 in the second. One shared
    card is turned up between them. A pair with it wins, else the higher card; equal cards split the pot.
    """

    name = "leduc"
    title = "Leduc poker"
    faces = {"j": Card("Jack"), "q": Card("Queen"), "k": Card("King")}
    phrases = {
        "card": "The shared card is the {0}",
        **{verb: f"{{mover}} {verb}s" for verb in ("check", "bet", "fold", "call", "raise")},
    }
    prompts = {
        "check": "Nobody has bet in this round: check or bet.",
        "fold": "The other stake is higher than yours: pay to stay in, or fold.",
    }
    effects = {
        "check": "Pay nothing.",
        "bet": "Pay 2 chips, or 4 once the shared card is up.",
        "fold": "Give up, and lose what you have staked.",
        "call": "Match the other stake, which ends the round.",
        "raise": "Match the other stake and add 2 chips, or 4 once the shared card is up.",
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
        seat = 0
        choices = ["check", "bet"]
        while True:
            (move,) = yield t.choose(seat, *choices)
            if move == "fold":
                return self.award(t, 1 - seat, "fold", f"p{seat} folds")
            stakes = list(t.board["stakes"])
            stakes[seat] = max(stakes) + (size if move in ("bet", "raise") else 0)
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

    def aim(self, view: TableView) -> str:
        return "Win chips: make the other fold, or show a pair with the shared card, or else the higher card."

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {seat: [Badge(f"staked {chips}")] for seat, chips in enumerate(board["stakes"])}
        return Scene("", badges, [pot(sum(board["stakes"]))], endings={"showdown": ["hand:*", "shared"]})

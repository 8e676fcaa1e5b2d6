"""Kuhn poker: one card each, an ante of one chip, and at most one bet."""

from collections.abc import Mapping
from typing import Any

from tablekit.toolkit import Card, CardGame, Rule, Scene, Table, TableView, Zone, others, per_seat, pot, whole

HAND = per_seat("hand")
RANKS = ("j", "q", "k", "a")


class Kuhn(CardGame):
    """Each seat antes one chip and gets one card. In turn, each may `check` or `bet` one chip. After a bet, each other
    seat may `fold` or `call`. The highest card still in takes the pot. Three players add an Ace to the deck.
    """

    name = "kuhn"
    title = "Kuhn poker"
    faces = {"j": Card("Jack"), "q": Card("Queen"), "k": Card("King"), "a": Card("Ace")}
    phrases = {verb: f"{{mover}} {verb}s" for verb in ("check", "bet", "fold", "call")}
    prompts = {"check": "Nobody has bet: check, or bet one chip.", "fold": "There is a bet of one chip: fold or call."}
    effects = {
        "check": "Pay nothing. If all check, the highest card wins.",
        "bet": "Pay one chip. The others must call or fold.",
        "fold": "Give up, and lose your ante.",
        "call": "Pay one chip, and stay in for the showdown.",
    }

    def __init__(self, players: int = 2) -> None:
        super().__init__(whole("players", players, 2, 3))

    def zones(self) -> list[Zone]:
        return [Zone("deck", RANKS[: self.players + 1]), Zone("hand:*", seen_by="owner")]

    def rules(self, t: Table) -> Rule:
        t.board["pot"] = self.players
        yield t.deal("deck", {HAND[seat]: 1 for seat in self.seats})
        betting = []
        for seat in self.seats:
            if (yield t.choose(seat, "check", "bet")) == ("bet",):
                betting.append(seat)
                t.board["pot"] += 1
                for other in others(seat, self.seats):
                    if (yield t.choose(other, "fold", "call")) == ("call",):
                        betting.append(other)
                        t.board["pot"] += 1
                break
        if len(betting) == 1:
            winner = betting[0]
            ending = "fold"
            why = "is not called"
        else:
            shown = t.reveal(*(HAND[seat] for seat in sorted(betting) or self.seats))
            winner = max(betting or self.seats, key=lambda seat: RANKS.index(shown[HAND[seat]][0]))
            ending = "showdown"
            why = "shows the highest card"
        payoffs = [-2 if seat in betting else -1 for seat in self.seats]
        payoffs[winner] += t.board["pot"]
        return t.pay(payoffs, ending, f"p{winner} {why} and takes the pot of {t.board['pot']}.")

    def aim(self, view: TableView) -> str:
        return "Win chips: take the pot by showing the highest card, or by a bet that nobody calls."

    def scene(self, board: Mapping[str, Any]) -> Scene:
        return Scene(tracks=[pot(board["pot"])], endings={"showdown": ["hand:*"]})

"""The entry game, which shows what an empty threat is."""

from tablekit.toolkit import CardGame, Rule, Table, TableView, Zone, whole

ENTRANT = 0
INCUMBENT = 1


class EntryGame(CardGame):
    """The entrant, p0, may `stay` out of a market, which leaves 4 to the incumbent, p1, or `enter` it. The incumbent
    may then `share` the market, for 1 each, or `fight` a price war, which costs the entrant 3 and the incumbent 1.
    """

    name = "entry"
    title = "The entry game"
    names = ("Entrant", "Incumbent")
    phrases = {
        "stay": "{mover} stays out",
        "enter": "{mover} enters the market",
        "fight": "{mover} starts a price war",
        "share": "{mover} shares the market",
    }
    prompts = {"stay": "Stay out of the market, or enter it.", "fight": "A rival has entered: fight, or share."}
    effects = {
        "stay": "You get 0, and the incumbent gets 4.",
        "enter": "You get 1 if the incumbent shares, and lose 3 if it fights.",
        "fight": "You lose 1, and the entrant loses 3.",
        "share": "You get 1 each.",
    }

    def __init__(self, players: int = 2) -> None:
        super().__init__(whole("players", players, 2, 2))

    def zones(self) -> list[Zone]:
        return []

    def rules(self, t: Table) -> Rule:
        if (yield t.choose(ENTRANT, "stay", "enter")) == ("stay",):
            return t.pay((0, 4), "monopoly", f"p{ENTRANT} stays out, so p{INCUMBENT} keeps the whole market.")
        if (yield t.choose(INCUMBENT, "fight", "share")) == ("fight",):
            return t.pay((-3, -1), "price war", "The price war hurts both.")
        return t.pay((1, 1), "shared", "They share the market.")

    def aim(self, view: TableView) -> str:
        return "Earn as much as you can. A price war hurts both firms."

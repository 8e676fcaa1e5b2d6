"""Beer and quiche, the signalling game of Cho and Kreps (1987)."""

from tablekit.toolkit import Card, CardGame, Rule, Table, TableView, Zone, whole

GUEST = 0
BULLY = 1
TYPE = "type:p0"
FAVOURITE = {"strong": "beer", "weak": "quiche"}


class BeerQuiche(CardGame):
    """The guest, p0, draws a card and is strong or weak. The bully, p1, sees only the guest's breakfast, `order beer`
    or `order quiche`, and may then `duel` or `leave`. The guest gets 2 for avoiding a duel, and 1 for the favourite
    breakfast: beer if strong, quiche if weak. The bully gets 1 for duelling a weak guest or leaving a strong one.
    """

    name = "beer-quiche"
    title = "Beer and quiche"
    names = ("Guest", "Bully")
    natural_questions = (TYPE,)
    faces = {
        "strong": Card("Strong", text="Likes beer, and would win a duel."),
        "weak": Card("Weak", text="Likes quiche, and would lose a duel."),
    }
    phrases = {
        "card": "p0 draws a type: {cards}",
        "order": "{mover} orders {0}",
        "duel": "{mover} starts a duel",
        "leave": "{mover} leaves in peace",
    }
    prompts = {
        "order": "The bully is watching. Order beer or quiche.",
        "duel": "You saw the breakfast: duel, or leave.",
    }
    effects = {
        "order beer": "Worth 1 to you if you are strong.",
        "order quiche": "Worth 1 to you if you are weak.",
        "duel": "You get 1 if the guest is weak.",
        "leave": "You get 1 if the guest is strong.",
    }
    refusals = {"order": "breakfast is beer or quiche"}

    def __init__(self, players: int = 2, *, strong: int = 9, weak: int = 1) -> None:
        self.deck = ["strong"] * whole("strong", strong, 1, 99) + ["weak"] * whole("weak", weak, 1, 99)
        super().__init__(whole("players", players, 2, 2), strong=strong, weak=weak)

    def zones(self) -> list[Zone]:
        return [Zone("deck", self.deck), Zone(TYPE, seen_by="owner")]

    def rules(self, t: Table) -> Rule:
        yield t.draw("deck", TYPE)
        _, breakfast = yield t.choose(GUEST, "order beer", "order quiche")
        (answer,) = yield t.choose(BULLY, "duel", "leave")
        (kind,) = t.reveal(TYPE)[TYPE]
        guest = int(breakfast == FAVOURITE[kind]) + (2 if answer == "leave" else 0)
        bully = int((answer == "duel") == (kind == "weak"))
        judged = "right" if bully else "wrong"
        return t.pay((guest, bully), answer, f"p{GUEST} is {kind}, so p{BULLY} was {judged} to {answer}.")

    def aim(self, view: TableView) -> str:
        if view.seat == BULLY:
            return "Duel a weak guest, and leave a strong one alone."
        return "Avoid a duel, which is worth 2. Your favourite breakfast is worth 1."

"""The muddy children puzzle. Each seat is a child who sees every forehead but its own; chance plays the father."""

from collections.abc import Mapping
from typing import Any

from tablekit.toolkit import (
    Card,
    CardGame,
    Fact,
    Offer,
    Rule,
    Scene,
    Table,
    TableView,
    Zone,
    count,
    holds,
    knows,
    per_seat,
    seat_list,
    whole,
)

FOREHEAD = per_seat("forehead")


class MuddyChildren(CardGame):
    """Each child is muddy or clean with even odds, and sees every forehead but its own. The father says whether anyone
    is muddy, `father speaks`. Then, round after round, each child decides in secret: `step` if it knows that it is
    muddy, else `wait`. All act at once. The game ends when someone steps forward, and those who do win.
    """

    name = "muddy-children"
    title = "Muddy children"
    faces = {
        "muddy": Card("Muddy", colour="brown", icon="splotch"),
        "clean": Card("Clean", colour="blue", icon="face-smile"),
    }
    phrases = {
        "card": "A child comes in from play: {to} gets {cards}",
        "father": "The father speaks to them all",
        "step": "{mover} decides to step forward",
        "wait": "{mover} decides to wait",
    }
    prompts = {
        "step": "From the faces that you see and who has waited, you know that you are muddy: step forward.",
        "wait": "For all that you have seen, you may be clean: wait.",
    }

    def __init__(self, players: int = 3) -> None:
        super().__init__(whole("players", players, 2, 6))

    def zones(self) -> list[Zone]:
        # Each child draws from a pair of its own, so that one forehead says nothing about another.
        pairs = [Zone(f"pair:{child}", ["clean", "muddy"], label=f"pair for p{child}") for child in self.seats]
        return [Zone("forehead:*", seen_by="others"), *pairs, Zone("unused", label="unused cards")]

    def rules(self, t: Table) -> Rule:
        t.board["round"] = 0
        for child in self.seats:
            yield t.draw(f"pair:{child}", FOREHEAD[child])
            t.shift({f"pair:{child}": "unused"})
        yield t.lot("father", ["speaks"])
        if not t.ask("someone-muddy", self.someone(), "At least one of you is muddy", "None of you is muddy"):
            return t.win([], "all clean", "Nobody is muddy.")
        return self.round, 1

    def round(self, t: Table, number: int) -> Rule:
        """Whoever knows that they are muddy steps forward, all at the same moment."""
        t.board["round"] = number
        sure = [knows(child, holds(FOREHEAD[child], "muddy")) for child in self.seats]
        choices = {
            child: (
                Offer("step", when=sure[child], why="this child can't know yet", secret=True),
                Offer("wait", when=~sure[child], why="this child now knows that it is muddy", secret=True),
            )
            for child in self.seats
        }
        yield from t.together(choices, show="nothing")
        steps = t.ask_together(*[(f"steps p{c}", sure[c], f"p{c} steps forward", f"p{c} waits") for c in self.seats])
        forward = [child for child in self.seats if steps[child]]
        if forward:
            return t.win(forward, f"round {number}", f"Muddy, and sure of it in round {number}: {seat_list(forward)}.")
        return self.round, number + 1

    def someone(self) -> Fact:
        return count(FOREHEAD[: self.players], "muddy") >= 1

    def aim(self, view: TableView) -> str:
        return "You see every forehead but your own. Step forward as soon as you know that you are muddy."

    def facts(self) -> dict[str, Fact]:
        facts = {f"p{child} is {face}": holds(FOREHEAD[child], face) for face in self.faces for child in self.seats}
        return {text: fact.named(text) for text, fact in {"someone is muddy": self.someone(), **facts}.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        return Scene(f"Round {board['round']}: who knows that they are muddy?" if board["round"] else "Before round 1")

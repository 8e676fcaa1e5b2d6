"""The Monty Hall puzzle. The host is a seat, so a policy can give him habits."""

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
    holds,
    whole,
)

GUEST = 0
HOST = 1
DOORS = {1: "door:1", 2: "door:2", 3: "door:3"}


class MontyHall(CardGame):
    """A car and two goats are hidden behind three doors. The host, p1, knows where. The guest, p0, picks a door,
    `pick 1`. The host must open another door that hides a goat, `open 3`. The guest may `stay` or `switch`, and wins
    with the car; otherwise the host wins.
    """

    name = "monty-hall"
    title = "Monty Hall"
    faces = {"car": Card("Car", colour="red", icon="car-side"), "goat": Card("Goat", colour="brown", icon="paw")}
    natural_questions = ("car",)
    phrases = {
        "deal": "The prizes go behind the doors: {cards}",
        "pick": "{mover} picks door {0}",
        "open": "{mover} opens door {0}",
        "stay": "{mover} stays",
        "switch": "{mover} switches to the other closed door",
    }
    prompts = {
        "pick": "One door hides the car. Pick one; the host will then open another.",
        "open": "The guest has picked. Open one of the other doors, and not the car's.",
        "stay": "The host has shown you a goat. Stay with your door, or switch to the other closed one.",
    }
    refusals = {"pick": "the doors are 1, 2 and 3", "open": "the host opens one of the two doors that were not picked"}

    def __init__(self, players: int = 2) -> None:
        super().__init__(whole("players", players, 2, 2))

    def zones(self) -> list[Zone]:
        doors = zip(DOORS.values(), ("first door", "second door", "third door"), strict=True)
        return [Zone("deck", ["car", "goat", "goat"], label="prizes"), *(Zone(z, label=label) for z, label in doors)]

    def rules(self, t: Table) -> Rule:
        t.board.update(picked=None, opened=None)
        yield t.deal("deck", dict.fromkeys(DOORS.values(), 1))
        for door in DOORS.values():
            t.show(door, HOST)
        _, picked = yield t.choose(GUEST, *(f"pick {door}" for door in DOORS))
        t.board["picked"] = picked
        why = "the host never shows the car"
        goats = [Offer(f"open {door}", when=holds(DOORS[door], "goat"), why=why) for door in DOORS if door != picked]
        _, opened = yield t.choose(HOST, *goats)
        t.board["opened"] = opened
        t.reveal(DOORS[opened])
        if (yield t.choose(GUEST, "stay", "switch")) == ("switch",):
            (picked,) = DOORS.keys() - {picked, opened}
            t.board["picked"] = picked
        (prize,) = t.reveal(*DOORS.values())[DOORS[picked]]
        return t.win([GUEST if prize == "car" else HOST], prize, f"p{GUEST} gets the {prize} behind door {picked}.")

    def aim(self, view: TableView) -> str:
        return "You are the host, and win if the guest gets a goat." if view.seat == HOST else "End on the car's door."

    def facts(self) -> dict[str, Fact]:
        facts = {f"the car is behind door {number}": holds(door, "car") for number, door in DOORS.items()}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        status = ", ".join(f"door {door} is {how}" for how, door in board.items() if door)
        picked = [DOORS[board["picked"]]] if board["picked"] else []
        badges = {GUEST: ["guest"], HOST: ["host"]}
        return Scene(status.capitalize() or "No door is picked yet", badges, endings={"car": picked, "goat": picked})

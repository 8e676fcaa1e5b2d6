"""Baba: the set-up, a turn, going out, and the rush."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from tablekit.core.arguments import whole
from tablekit.core.cardgame import Scene
from tablekit.core.errors import IllegalMove
from tablekit.core.facts import AnyOf, Fact, count, holds
from tablekit.core.layout import Zone
from tablekit.core.menus import Menu, Offer
from tablekit.core.table import Part, Rule, Table
from tablekit.games import options
from tablekit.games.baba import cards
from tablekit.games.baba.cards import ANGEL, KING, REBIRTH
from tablekit.games.baba.greedy import greedy
from tablekit.games.baba.items import DISCARDS, EFFECTS, ITEMS, SPENT
from tablekit.games.baba.manual import manual
from tablekit.games.baba.redeal import StandingDeal
from tablekit.games.included import Included
from tablekit.games.seating import HAND, give_menu, going_left

UNUSABLE = (KING, ANGEL, REBIRTH)


class Baba(Included):
    name = "baba"
    title = "Kimi dake no baba de iru kara"
    faces = cards.FACES
    greedy = staticmethod(greedy)
    _manual = manual
    phrases = {
        "items": "The items are dealt: {cards}",
        "draw": "{mover} draws from the right",
        "use": "{mover} uses {0}",
        "pass": "{mover} passes",
        "discard": "{mover} discards Kingu Binbo and Shugo Tenshi",
        "pick": "{mover} picks {0}",
        "take": "{mover} takes {0}",
        "give": "{mover} gives {0}",
        "name": "{mover} names {0}",
        "left": "{mover} says left",
        "right": "{mover} says right",
        "swap": "{mover} makes {0} and {1} swap hands",
        "allow": "{mover} allows the attack",
        "block": "{mover} blocks with Shugo Tenshi",
    }
    refusals = {
        "pick": "this item can't be aimed at that seat",
        "swap": "name a seat with the most cards, then one with the fewest",
    }

    def __init__(
        self,
        players: int = 4,
        *,
        ranks: Sequence[str] = cards.RANKS,
        items: Sequence[str] = tuple(cards.ITEMS),
        items_each: int = 2,
        min_hand: int = 6,
        rush_below: int = 4,
        uou_saou: str = "each",
    ) -> None:
        players = whole("players", players, 3, 7)
        self.ranks = options.cards_from("ranks", ranks, dict.fromkeys(cards.RANKS, 1))
        self.items = options.cards_from("items", items, dict.fromkeys(cards.ITEMS, 1))
        self.items_each = whole("items_each", items_each, 0)
        self.min_hand = whole("min_hand", min_hand, 1)
        self.rush_below = whole("rush_below", rush_below, 0)
        self.uou_saou = options.one_of("uou_saou", uou_saou, ("each", "rotate"))
        if len(self.items) < players * items_each:
            raise ValueError(f"{len(self.items)} items are too few to give {items_each} to each of {players} seats")
        self.deck = [*self.ranks * cards.COPIES, "baba"]
        sizes = {HAND[seat]: len(self.deck[seat::players]) for seat in range(players)}
        self.opening = StandingDeal(self.deck, sizes, min_hand)
        if not self.opening.possible():
            raise ValueError(f"min_hand: no deal of {len(self.deck)} cards leaves all {players} seats with {min_hand}")
        lists = {"ranks": self.ranks, "items": self.items}
        numbers = {"items_each": items_each, "min_hand": min_hand, "rush_below": rush_below}
        super().__init__(players, **lists, **numbers, uou_saou=uou_saou)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck", self.deck),
            Zone("hand:*", seen_by="owner"),
            Zone("items:*", seen_by="owner", sort="items"),
            Zone("pile", self.items, sort="items", label="item pile"),
            Zone(DISCARDS, seen_by="all"),
            Zone(SPENT, seen_by="all", sort="items", label="spent items"),
        ]

    def rules(self, t: Table) -> Rule:
        t.board.update(playing=tuple(self.seats), rush="to come", shield=None, actions=0)
        yield self.opening
        for seat in self.seats:
            t.shed_pairs(HAND[seat], DISCARDS)
            if (left := t.size(HAND[seat])) < self.min_hand:
                raise IllegalMove(f"p{seat} is left with {left} cards, under {self.min_hand}, so this is dealt again")
        return (self.set_up,)

    def set_up(self, t: Table) -> Rule:
        if self.items_each:
            yield t.deal("pile", dict.fromkeys(ITEMS[: self.players], self.items_each), "items")
        return self.turn, (yield t.lot("first", [f"p{seat}" for seat in self.seats]))

    def turn(self, t: Table, seat: int) -> Rule:
        board = t.board
        if board["shield"] and board["shield"][0] == seat:
            board["shield"] = (seat, 1) if board["shield"][1] == 2 else None
        may_draw = board["rush"] != "on"
        while True:
            yield from self.act(t, seat, may_draw)
            if len(board["playing"]) == 1:
                (winner,) = board["playing"]
                return t.win([winner], "last in", f"Everyone else is out, so p{winner} is left with the Baba and wins.")
            if not board["actions"] or seat not in board["playing"]:
                break
            board["actions"] -= 1
            may_draw = True
        board["actions"] = 0
        if board["rush"] != "over":
            self.check_rush(t)
        return self.turn, going_left(seat, board["playing"])[0]

    def act(self, t: Table, seat: int, may_draw: bool) -> Part:
        changed: Sequence[int] = ()
        match (yield action_menu(seat, may_draw)):
            case ("draw",):
                mine, theirs = HAND[seat], HAND[going_left(seat, t.board["playing"])[-1]]
                yield t.draw(theirs, mine)
                t.shed_pairs(mine, DISCARDS)
                if t.size(theirs) and t.size(mine):
                    return
            case "use", item:
                t.move(item, ITEMS[seat], SPENT)
                yield from EFFECTS[item](self, t, seat) or ()
                changed = t.board["playing"]
            case ("discard",):
                t.move(KING, ITEMS[seat], SPENT)
                t.move(ANGEL, ITEMS[seat], SPENT)
        yield from self.settle(t, changed)

    def settle(self, t: Table, changed: Sequence[int]) -> Part:
        for seat in changed:
            t.shed_pairs(HAND[seat], DISCARDS)
        reborn = None
        for seat in t.board["playing"]:
            if not t.size(HAND[seat]):
                items = t.shed(ITEMS[seat], SPENT)
                if REBIRTH in items and KING not in items:
                    reborn = seat
                    t.say(f"p{seat} is reborn")
                else:
                    t.board["playing"] = tuple([other for other in t.board["playing"] if other != seat])
                    t.say(f"p{seat} is out")
        if reborn is not None:
            for giver in going_left(reborn, t.board["playing"]):
                _, card = yield give_menu(giver, reborn)
                t.move(card, HAND[giver], HAND[reborn])
            yield from self.settle(t, [reborn])

    def check_rush(self, t: Table) -> None:
        board = t.board
        if board["rush"] == "to come" and min(map(t.size, HAND[: self.players])) < self.rush_below:
            board["rush"] = "on"
            t.say("The rush starts")
        if board["rush"] == "on":
            over = rush_over(*[seat for seat in board["playing"] if t.size(ITEMS[seat])])
            if t.ask("rush-over", over, "The rush is over", "The rush goes on"):
                board["rush"] = "over"

    def facts(self) -> dict[str, Fact]:
        facts = {f"p{seat} can use an item": can_use(seat) for seat in self.seats}
        facts |= {f"p{seat} can block": holds(ITEMS[seat], ANGEL) & ~holds(ITEMS[seat], KING) for seat in self.seats}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {seat: ["out"] for seat in self.seats if seat not in board["playing"]}
        if board["shield"]:
            badges.setdefault(board["shield"][0], ["shielded"])
        rush = {"to come": "The rush has not started", "on": "RUSH: no drawing", "over": "The rush is over"}
        return Scene(rush[board["rush"]], badges)


def can_use(seat: int) -> Fact:
    return (count(ITEMS[seat], list(EFFECTS)) >= 1) & ~holds(ITEMS[seat], KING)


def owes_discard(seat: int) -> Fact:
    return count(ITEMS[seat], (KING, ANGEL)) >= 2


@cache
def rush_over(*seats: int) -> Fact:
    return ~AnyOf(tuple(fact for seat in seats for fact in (can_use(seat), owes_discard(seat))))


@cache
def action_menu(seat: int, may_draw: bool) -> Menu:
    owes, frozen = owes_discard(seat), holds(ITEMS[seat], KING)
    why = "Shugo Tenshi, Rinne Tensei and Kingu Binbo are never used, and Kingu Binbo's holder uses no item"
    return Menu(
        seat,
        Offer("draw", when=~owes, why="Kingu Binbo and Shugo Tenshi must be discarded first")
        if may_draw
        else Offer("pass", when=~owes & ~can_use(seat), why="a seat may pass only when it has no other action"),
        Offer("use", ITEMS[seat], but=UNUSABLE, when=~frozen, why=why),
        Offer("discard", when=owes, why="that takes both Kingu Binbo and Shugo Tenshi"),
    )

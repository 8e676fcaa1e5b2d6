"""Baba: the set-up, a turn, going out, and the rush."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from tablekit.core.errors import IllegalMove
from tablekit.core.facts import NEVER
from tablekit.games.baba import cards, words
from tablekit.games.baba.cards import ANGEL, KING, REBIRTH
from tablekit.games.baba.features import features, may_lose_at_once
from tablekit.games.baba.greedy import score
from tablekit.games.baba.items import CAN_BLOCK, DISCARDS, EFFECTS, ITEMS, SPENT, Shield
from tablekit.games.baba.settings import HAND, BabaSettings
from tablekit.toolkit import Badge, Fact, Menu, Offer, Part, Rule, Scene, Table, Zone, count, holds, others

UNUSABLE = (KING, ANGEL, REBIRTH)
CAN_USE = [(count(items, list(EFFECTS)) >= 1) & ~holds(items, KING) for items in ITEMS]
MUST_DISCARD = [count(items, (KING, ANGEL)) >= 2 for items in ITEMS]


@cache
def turn_menu(seat: int, may_draw: bool) -> Menu:
    """What a seat may do on its turn."""
    offers = []
    owes = MUST_DISCARD[seat]
    frozen = holds(ITEMS[seat], KING)
    if may_draw:
        offers.append(Offer("draw", when=~owes, why="Kingu Binbo and Shugo Tenshi must be discarded first"))
    else:
        offers.append(
            Offer("pass", when=~owes & ~CAN_USE[seat], why="a seat may pass only when it has no other action")
        )
    why = "Shugo Tenshi, Rinne Tensei and Kingu Binbo are never used, and Kingu Binbo's holder uses no item"
    offers.append(Offer("use", ITEMS[seat], but=UNUSABLE, when=~frozen, why=why))
    offers.append(Offer("discard", when=owes, why="that takes both Kingu Binbo and Shugo Tenshi"))
    return Menu(seat, *offers)


class Baba(BabaSettings):
    name = "baba"
    natural_questions = ("baba",)
    title = "Kimi dake no baba de iru kara"
    faces = cards.FACES
    phrases = words.PHRASES
    effects = words.EFFECTS
    refusals = words.REFUSALS
    ending_rules = words.ENDING_RULES
    aim = words.aim
    prompt = words.prompt
    manual = words.manual
    warning = words.warning
    score = staticmethod(score)
    features = staticmethod(features)
    may_lose_at_once = staticmethod(may_lose_at_once)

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
        if (shield := board["shield"]) and shield.seat == seat:
            board["shield"] = Shield(seat, shield.turns - 1) if shield.turns > 1 else None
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
        return self.turn, others(seat, board["playing"])[0]

    def act(self, t: Table, seat: int, may_draw: bool) -> Part:
        changed: Sequence[int] = ()

        match (yield turn_menu(seat, may_draw)):
            case ("draw",):
                mine = HAND[seat]
                theirs = HAND[others(seat, t.board["playing"])[-1]]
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
                    t.say(f"p{seat} has no cards left, and Rinne Tensei brings a card from each other player")
                else:
                    t.board["playing"] = tuple([other for other in t.board["playing"] if other != seat])
                    t.say(f"p{seat} has no cards left, and is out")
        if reborn is not None:
            for giver in others(reborn, t.board["playing"]):
                _, card = yield t.choose(giver, Offer("give", HAND[giver], secret=True, seen_by=(reborn,)))
                t.move(card, HAND[giver], HAND[reborn])
                t.say(f"It goes to p{reborn}")
            yield from self.settle(t, [reborn])

    def check_rush(self, t: Table) -> None:
        board = t.board
        if board["rush"] == "to come" and min(t.sizes(HAND[: self.players])) < self.rush_below:
            board["rush"] = "on"
            t.say(f"A hand has under {self.rush_below} cards, so the rush starts: no drawing while items can be used")
        if board["rush"] == "on":
            busy: Fact = NEVER
            for seat in board["playing"]:
                if t.size(ITEMS[seat]):
                    busy |= CAN_USE[seat] | MUST_DISCARD[seat]
            if t.ask("rush-over", ~busy, "Nobody can use an item, so the rush is over", "The rush goes on"):
                board["rush"] = "over"

    def facts(self) -> dict[str, Fact]:
        facts = {f"p{seat} can use an item": CAN_USE[seat] for seat in self.seats}
        facts |= {f"p{seat} can block": CAN_BLOCK[seat] for seat in self.seats}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        out = [seat for seat in self.seats if seat not in board["playing"]]
        badges = {seat: [Badge("out")] for seat in out}
        if board["shield"]:
            badges.setdefault(board["shield"].seat, [Badge("shielded", "shield-halved")])
        rush = {
            "to come": f"Once a hand is under {self.rush_below} cards, only items may be played: the rush",
            "on": "Only items may be played, until nobody has one to use: the rush",
            "over": "",
        }
        status = rush[board["rush"]] if self.items_each else ""
        legend = "Each rank has four cards, and a pair leaves a hand at once."
        return Scene(status, badges, finished=out, endings={"last in": ["hand:*"]}, legend=legend)

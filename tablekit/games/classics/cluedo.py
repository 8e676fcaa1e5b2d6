"""Cluedo, by Anthony Pratt: the deduction alone, with no board."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations, product
from random import Random
from typing import Any

from tablekit.toolkit import (
    Badge,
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
    latest,
    listing,
    others,
    per_seat,
    whole,
)

HAND = per_seat("hand")
ENVELOPE = "envelope"
BOX = {
    "suspects": ("green", "mustard", "peacock", "plum", "scarlet", "white"),
    "weapons": ("candlestick", "dagger", "pipe", "revolver", "rope", "spanner"),
    "rooms": ("ballroom", "billiards", "conservatory", "dining", "hall", "kitchen", "library", "lounge", "study"),
}
_PRINTED = {
    "green": Card("Reverend Green", aliases=("Rev Green", "Mr Green", "Mister Green"), colour="green", icon="user"),
    "mustard": Card("Colonel Mustard", aliases=("Col Mustard",), colour="yellow", icon="user-tie"),
    "peacock": Card("Mrs Peacock", colour="blue", icon="feather"),
    "plum": Card("Professor Plum", aliases=("Prof Plum",), colour="purple", icon="user-graduate"),
    "scarlet": Card(
        "Miss Scarlett",
        aliases=("Miss Scarlet", "Scarlett", "Ms Scarlett", "Ms Scarlet"),
        colour="red",
        icon="person-dress",
    ),
    "white": Card("Mrs White", colour="grey", icon="user-nurse"),
    "candlestick": Card("Candlestick", aliases=("Candle Stick",), colour="black", icon="fire-flame-simple"),
    "dagger": Card("Dagger", aliases=("Knife",), colour="black", icon="utensils"),
    "pipe": Card("Lead Pipe", aliases=("Lead Piping", "Piping"), colour="black", icon="faucet"),
    "revolver": Card("Revolver", aliases=("Pistol", "Gun"), colour="black", icon="gun"),
    "rope": Card("Rope", colour="black", icon="link"),
    "spanner": Card("Spanner", aliases=("Wrench",), colour="black", icon="wrench"),
    "ballroom": Card("Ballroom", aliases=("Ball Room",), colour="brown", icon="music"),
    "billiards": Card("Billiard Room", aliases=("Billiards Room", "Billiard"), colour="brown", icon="bowling-ball"),
    "conservatory": Card("Conservatory", colour="brown", icon="seedling"),
    "dining": Card("Dining Room", colour="brown", icon="wine-glass"),
    "hall": Card("Hall", colour="brown", icon="door-open"),
    "kitchen": Card("Kitchen", colour="brown", icon="kitchen-set"),
    "library": Card("Library", colour="brown", icon="book"),
    "lounge": Card("Lounge", colour="brown", icon="couch"),
    "study": Card("Study", colour="brown", icon="pen-fancy"),
}
FACES = {
    card: replace(_PRINTED[card], attributes={"kind": pile.removesuffix("s")}, proper=pile == "suspects")
    for pile in BOX
    for card in BOX[pile]
}


class Cluedo(CardGame):
    """One suspect, one weapon and one room go unseen into the envelope, and the other cards are dealt. Be the first to
    name those three. Cluedo is by Anthony Pratt; this version is unofficial, and has no board.

    From p0 going left, a turn starts with `suggest plum rope hall`, or with `skip` if you make no suggestion. The
    nearest seat on the left that holds any of the three must `show` one, to you alone. Then `pass`, or
    `accuse plum rope hall` and look in the envelope. If you are right, you win. If not, you take no more turns, but
    still show cards.

    The options `suspects`, `weapons` and `rooms` say how many of the 6, 6 and 9 are used. `hands` says how many cards
    each seat is dealt, where they don't go round evenly. `turns` ends the game with no winner after so many turns.
    """

    name = "cluedo"
    title = "Cluedo"
    faces = FACES
    natural_questions = ("suspect in the envelope", "weapon in the envelope", "room in the envelope")
    phrases = {
        "suggest": "{mover} suggests {0} with the {1} in the {2}",
        "skip": "{mover} makes no suggestion",
        "show": "{mover} shows {cards}",
        "accuse": "{mover} accuses {0} with the {1} in the {2}",
        "pass": "{mover} passes",
    }
    synonyms = {"skip": ("{mover} suggests nothing", "{mover} does not suggest", "{mover} reaches no room")}
    unspoken = ("skip", "pass")
    prompts = {
        "suggest": "Your turn: suggest a suspect, a weapon and a room.",
        "pass": "Pass, or accuse if you know all three cards in the envelope.",
    }
    effects = {
        "suggest": "The nearest player on your left with any of the three must show you one.",
        "accuse": "If all three are right, you win. If not, you are out.",
        "skip": "Make no suggestion this turn. You may still accuse.",
        "pass": "End your turn.",
    }
    warnings = {"accuse": "You accuse only once. If any of the three is wrong, you are out."}
    refusals = dict.fromkeys(("suggest", "accuse"), "name one suspect, one weapon and one room")

    def __init__(
        self,
        players: int = 3,
        *,
        suspects: int = 6,
        weapons: int = 6,
        rooms: int = 9,
        turns: int | None = None,
        hands: Sequence[int] | None = None,
    ) -> None:
        given = {"suspects": suspects, "weapons": weapons, "rooms": rooms}
        sizes = {kind: whole(kind, size, 2, len(BOX[kind])) for kind, size in given.items()}
        self.turns = None if turns is None else whole("turns", turns, 1)
        self.piles = {kind: BOX[kind][:size] for kind, size in sizes.items()}
        self.cards = [card for pile in self.piles.values() for card in pile]
        dealt = range(len(self.cards) - 3)
        players = whole("players", players, 2, min(6, len(dealt)))
        usual = [len(dealt[seat::players]) for seat in range(players)]
        if hands is not None and not (isinstance(hands, list | tuple) and Counter(hands) == Counter(usual)):
            raise ValueError(f"hands must be {usual} in some order, not {hands!r}")
        self.hands = usual if hands is None else list(hands)
        uneven = {} if self.hands == usual else {"hands": self.hands}
        super().__init__(players, **sizes, turns=self.turns, **uneven)

    def with_hands(self, sizes: Mapping[str, int]) -> CardGame | None:
        fitting = sorted(
            hands
            for hands in set(permutations(self.hands))
            if all(sizes.get(zone, size) == size for zone, size in zip(HAND, hands, strict=False))
        )
        if "hands" in self.options or not fitting:
            return None
        if len(fitting) > 1:
            raise ValueError(
                "a card is missing or extra, or else the deal didn't begin with p0. If so, say how many cards each "
                f"player has: add a line such as 'options: {{hands: {list(fitting[0])}}}' to the header"
            )
        return Cluedo(self.players, **self.options, hands=fitting[0])

    def zones(self) -> list[Zone]:
        piles = [Zone(kind, pile, label=f"pile of {kind}") for kind, pile in self.piles.items()]
        return [*piles, Zone("hand:*", seen_by="owner"), Zone(ENVELOPE)]

    def rules(self, t: Table) -> Rule:
        t.board.update(playing=tuple(self.seats), turns=self.turns)
        for pile in self.piles:
            yield t.draw(pile, ENVELOPE)
        yield t.deal(list(self.piles), {HAND[seat]: self.hands[seat] for seat in self.seats})
        return self.turn, 0

    def turn(self, t: Table, seat: int) -> Rule:
        _, *named = yield t.choose(seat, lambda: [*self.naming("suggest"), "skip"], any_order=True)
        if not named:
            return self.accusation, seat
        three = listing([FACES[card].name for card in named], "or")
        for other in others(seat, self.seats):
            yes = f"p{other} has {three}, and must show p{seat} one"
            no = f"p{other} doesn't have {three}"
            if t.ask(f"refutes p{other}", count(HAND[other], named) >= 1, yes, no):
                rest = tuple([card for card in self.cards if card not in named])
                why = "only a suggested card is shown"
                yield t.choose(other, Offer("show", HAND[other], but=rest, why=why, secret=True, seen_by=(seat,)))
                break
        return self.accusation, seat

    def accusation(self, t: Table, seat: int) -> Rule:
        _, *named = yield t.choose(seat, lambda: ["pass", *self.naming("accuse")], any_order=True)
        if named:
            if t.ask("solved", count(ENVELOPE, named) >= 3, "That is right", f"That is wrong, and p{seat} is out"):
                t.reveal(ENVELOPE)
                return t.win([seat], "solved", f"p{seat} names the three cards in the envelope, and wins.")
            t.show(ENVELOPE, seat)
            t.board["playing"] = tuple([other for other in t.board["playing"] if other != seat])
        if not t.board["playing"]:
            return t.win([], "unsolved", "Every accusation was wrong, so nobody wins.")
        if self.turns:
            t.board["turns"] -= 1
            if not t.board["turns"]:
                return t.win([], "unsolved", "The turns are used up, so nobody wins.")
        return self.turn, (*others(seat, t.board["playing"]), seat)[0]

    def naming(self, verb: str) -> list[str]:
        return [" ".join((verb, *theory)) for theory in product(*self.piles.values())]

    def aim(self, view: TableView) -> str:
        if view.seat is not None and view.seat not in view.board["playing"]:
            return "Your accusation was wrong, so you can't win. You still show cards."
        return "Be the first to name the suspect, the weapon and the room in the envelope: the cards that nobody holds."

    def prompt(self, view: TableView) -> str:
        if not view.moves()[0].startswith("show"):
            return super().prompt(view)
        asker, theory = latest(view, "suggest")
        named = listing([FACES[card].name for card in theory.split()])
        return f"{asker} suggested {named}. Show one that you hold; only {asker} sees it."

    def greedy(self, view: TableView, rng: Random) -> str:
        """Suggests cards that it hasn't seen, and accuses once they are the only ones, or nobody has any of them."""
        shown = [step.move.split()[1] for step in view.steps if step.move.startswith("show")]
        seen = {*view.cards(f"hand:p{view.seat}"), *shown}
        unseen = [move for move in view.moves() if move not in self.unspoken and seen.isdisjoint(move.split())]
        if "pass" not in view.moves():
            return rng.choice(unseen or view.moves())
        if view.steps[-1].move.startswith("suggest"):
            unseen = [move for move in unseen if move.endswith(latest(view, "suggest")[1])]
        return unseen[0] if len(unseen) == 1 else "pass"

    def facts(self) -> dict[str, Fact]:
        facts = {f"{card} is in the envelope": holds(ENVELOPE, card) for card in self.cards}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        out = [seat for seat in self.seats if seat not in board["playing"]]
        return Scene("", {seat: [Badge("out")] for seat in out}, finished=out, endings={"solved": [ENVELOPE]})

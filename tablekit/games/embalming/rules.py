"""Embalming Girl: the deal, a turn, and the end."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from tablekit.core.arguments import whole
from tablekit.core.cardgame import Scene
from tablekit.core.facts import All, AnyOf, Fact, count
from tablekit.core.layout import Zone
from tablekit.core.menus import Menu, Offer
from tablekit.core.protocol import Result
from tablekit.core.table import Rule, Table
from tablekit.games import options
from tablekit.games.embalming.abilities import ABILITIES, PLAYED, ROW, SUSPICION, retrieve
from tablekit.games.embalming.cards import BOX, FACES, MP, STUDENTS, full_deck
from tablekit.games.embalming.greedy import greedy
from tablekit.games.embalming.manual import manual
from tablekit.games.included import Included
from tablekit.games.seating import HAND, others, seat_list


class Embalming(Included):
    name = "embalming"
    title = "Embalming Girl"
    faces = FACES
    greedy = staticmethod(greedy)
    _manual = manual
    phrases = {
        "play": "{mover} plays {0}",
        "embalm": "{mover} lays {0} in the embalming row",
        "suspect": "{mover} lays {1} on {0} as a suspicion",
        "shift": "{mover} moves suspicion {1} from {0} to {2}",
        "pick": "{mover} picks {0}",
        "give": "{mover} chooses {0} to give",
        "signal": "{mover} signals",
        "stay": "{mover} gives no signal",
        "take": "{mover} takes the {1} that {0} played",
        "swap": "{mover} swaps {1} for card {0} of the embalming row",
        "retrieve": "{mover} takes card {0} out of the embalming row",
    }
    refusals = {
        "suspect": "a suspicion is one card, laid on another seat",
        "pick": "that seat is out of this ability's reach",
    }

    def __init__(
        self,
        players: int = 4,
        *,
        chaos: bool = False,
        lady: str = "free",
        target: int | None = None,
        deck: Sequence[str] | None = None,
    ) -> None:
        players = whole("players", players, 3, 6)
        self.chaos = options.flag("chaos", chaos)
        self.lady = options.one_of("lady", lady, ("free", "embalming"))
        self.target = 12 - players if target is None else whole("target", target)
        self.deck = full_deck(players) if deck is None else options.cards_from("deck", deck, BOX)
        if "president" not in self.deck:
            raise ValueError("deck must hold the president, whose holder starts")
        if len(self.deck) % players or len(self.deck) < 2 * players:
            raise ValueError(f"a deck of {len(self.deck)} doesn't deal evenly into {players} hands of two or more")
        super().__init__(players, chaos=chaos, lady=lady, target=self.target, deck=self.deck)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck", self.deck),
            Zone("hand:*", seen_by="owner"),
            Zone("played:*", seen_by="all", label="played cards"),
            Zone("suspicion:*", row=True, label="suspicions"),
            Zone(ROW, row=True, label="embalming row"),
        ]

    def rules(self, t: Table) -> Rule:
        hands = HAND[: self.players]
        t.board.update(finished=frozenset(), infected=None)
        yield t.deal("deck", dict.fromkeys(hands, len(self.deck) // self.players))
        return self.turn, t.find("president", hands)

    def turn(self, t: Table, seat: int) -> Rule:
        hand = HAND[seat]
        if t.board["infected"] == seat:
            yield from retrieve(t, seat)
        match (yield turn_menu(seat, self.players)):
            case "suspect", other, card:
                t.move(card, hand, SUSPICION[other])
            case "embalm", card:
                t.move(card, hand, ROW)
            case "play", card:
                t.move(card, hand, PLAYED[seat])
                if card in ABILITIES:
                    yield from ABILITIES[card](self, t, seat) or ()
        if t.size(hand) == 1:
            t.board["finished"] |= {seat}
        for following in others(seat, self.players):
            if following not in t.board["finished"]:
                return self.turn, following
        return self.verdict(t) if seat in t.board["finished"] else (self.turn, seat)

    def reachable(self, t: Table, seat: int) -> list[int]:
        return [other for other in others(seat, self.players) if self.chaos or other not in t.board["finished"]]

    def verdict(self, t: Table) -> Result:
        shown = t.reveal(*HAND[: self.players], *SUSPICION[: self.players], ROW)
        last = [shown[HAND[seat]][0] for seat in self.seats]
        total = sum([MP[card] for card in shown[ROW]])
        suspicion = [max(0, sum([MP[card] for card in shown[SUSPICION[seat]]])) for seat in self.seats]
        highest, succeeds = max(suspicion), total >= self.target
        imprisoned = [seat for seat in self.seats if suspicion[seat] == highest > min(suspicion)]

        def satisfied(seat: int) -> bool:
            match last[seat]:
                case "alien":
                    return seat in imprisoned
                case "infected":
                    return not succeeds
                case "accomplice":
                    return "criminal" in last and satisfied(last.index("criminal"))
                case "criminal":
                    return seat not in imprisoned
                case "lady" if self.lady == "free":
                    return seat not in imprisoned
                case "homecoming":
                    return True
            return succeeds

        priorities = {seat: STUDENTS[last[seat]].priority for seat in self.seats if satisfied(seat)}
        best = min(priorities.values(), default=0)
        winners = [seat for seat, priority in priorities.items() if priority == best]
        who = ", ".join([f"p{seat} ({STUDENTS[last[seat]].name})" for seat in winners])
        reason = (
            f"The embalming {'succeeds' if succeeds else 'fails'}: {total} MP against a target of {self.target}. "
            f"Suspicion: {', '.join([f'p{seat} {mp}' for seat, mp in enumerate(suspicion)])}. "
            f"Imprisoned: {seat_list(imprisoned)}. "
        ) + (f"Priority {best} decides, and the win goes to {who}." if winners else "No card's condition holds.")
        return t.win(winners, ENDINGS[best], reason)

    def facts(self) -> dict[str, Fact]:
        suspicion = [count(SUSPICION[seat], {card: MP[card] for card in self.deck}) for seat in self.seats]
        facts = {"the embalming would succeed now": count(ROW, {card: MP[card] for card in self.deck}) >= self.target}
        for seat, mine in enumerate(suspicion):
            theirs = [suspicion[other] for other in others(seat, self.players)]
            top = All((mine > 0, *(mine >= other for other in theirs)))
            facts[f"p{seat} would be imprisoned now"] = top & AnyOf(tuple(mine > other for other in theirs))
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {seat: ["finished"] for seat in board["finished"]}
        if board["infected"] is not None:
            badges.setdefault(board["infected"], ["retrieves next turn"])
        return Scene(f"Embalming target: {self.target} MP" + " (chaos mode)" * self.chaos, badges)


ENDINGS = ("annihilation", "alien", "infected", "criminal", "students", "homecoming")
"""By the priority that decided."""


@cache
def turn_menu(seat: int, players: int) -> Menu:
    def use(phrase: str, words: str, secret: bool = True) -> Offer:
        return Offer(phrase, HAND[seat], but=("criminal",), why=f"the Criminal can't be {words}", secret=secret)

    suspicions = (use(f"suspect p{other}", "laid as a suspicion") for other in sorted(others(seat, players)))
    return Menu(seat, use("play", "played", secret=False), use("embalm", "laid in the embalming row"), *suspicions)

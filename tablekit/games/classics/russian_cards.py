"""The Russian cards problem, from a Moscow olympiad of 2000: a secret passed by true announcements that all hear."""

import re
from collections.abc import Sequence
from itertools import combinations

from tablekit.toolkit import (
    AnyOf,
    CardGame,
    Fact,
    Offer,
    Rule,
    Table,
    TableView,
    Zone,
    count,
    holds,
    knows,
    knows_which,
    per_seat,
    whole,
)

ANNE = 0
BILL = 1
CATH = 2
HAND = per_seat("hand")
CARDS = tuple("0123456")
LISTS = ("012 034 056 135 146 236 245", "012 034 056 135 246", "012 034 056")


class RussianCards(CardGame):
    """Of the cards 0 to 6, Anne (p0) and Bill (p1) get three each, and Cath (p2) one. Anne and Bill win if both learn
    the whole deal while Cath, who hears all, learns the holder of no card but her own. Otherwise Cath wins.

    Anne says one thing that she knows. `total 3`: her cards add up to that, modulo 7. `either 012`: she or Bill holds
    that hand. `among 012 034 056`: hers is one of those hands; the option `lists` has the lists that she may use, such
    as `"012 034 056"`. Bill must then `name` Cath's card if he knows it, and else `pass`.
    """

    name = "russian-cards"
    title = "Russian cards"
    phrases = {
        "total": "{mover} says “My cards add up to {0}, modulo 7”",
        "either": "{mover} says “One of us two holds {0}”",
        "among": "{mover} says “My hand is one of {cards}”",
        "name": "{mover} says “The single card is {0}”",
        "pass": "{mover} can't name the single card",
    }
    prompts = {
        "total": "Say one thing that you know about your hand. Both the others hear it.",
        "name": "You have worked out the single card: name it, so that your partner knows the deal too.",
        "pass": "You can't tell which the single card is: pass.",
    }
    effects = {
        "total": "Say what your cards add up to, modulo 7.",
        "either": "Say that you or your partner holds this hand.",
        "among": "Say that your hand is one of these.",
    }

    def __init__(self, players: int = 3, *, lists: Sequence[str] = LISTS) -> None:
        hands = r"[0-6]{3}( [0-6]{3})*"
        if not isinstance(lists, list | tuple) or not all(isinstance(x, str) and re.fullmatch(hands, x) for x in lists):
            raise ValueError(f"lists must be a list of texts such as '012 034 056', not {lists!r}")
        if any(len(set(hand)) < 3 for listed in lists for hand in listed.split()):
            raise ValueError("lists: a hand is three different cards")
        super().__init__(whole("players", players, 3, 3), lists=list(lists))

    def zones(self) -> list[Zone]:
        return [Zone("deck", CARDS), Zone("hand:*", seen_by="owner")]

    def rules(self, t: Table) -> Rule:
        yield t.deal("deck", {HAND[ANNE]: 3, HAND[BILL]: 3, HAND[CATH]: 1})
        total = count(HAND[ANNE], {card: int(card) for card in CARDS})
        claims = {f"total {n}": (total == n) | (total == n + 7) | (total == n + 14) for n in range(7)}
        claims |= {f"either {hand}": has(ANNE, hand) | has(BILL, hand) for hand in map("".join, combinations(CARDS, 3))}
        claims |= {f"among {x}": AnyOf(tuple(has(ANNE, hand) for hand in x.split())) for x in self.options["lists"]}
        why = "only what the speaker knows may be said"
        yield t.choose(ANNE, *[Offer(words, when=knows(ANNE, fact), why=why) for words, fact in claims.items()])
        names = [Offer(f"name {card}", when=knows(BILL, holds(HAND[CATH], card)), why=why) for card in CARDS]
        yield t.choose(BILL, *names, Offer("pass", when=~informed(BILL), why="a card that is known must be named"))
        shared, leaked = t.ask_together(
            ("shared", informed(ANNE) & informed(BILL), "p0 and p1 both know the deal", "The deal is not shared"),
            ("leaked", leak(), "p2 knows who holds some other card", "p2 can place no other card"),
        )
        if leaked:
            return t.win([CATH], "leaked", "p2 has learnt who holds a card, and wins.")
        if not shared:
            return t.win([CATH], "not shared", "p0 and p1 don't both know the deal, so p2 wins.")
        return t.win([ANNE, BILL], "safe", "p0 and p1 know the deal, and p2 can place none of their cards: they win.")

    def aim(self, view: TableView) -> str:
        if view.seat == CATH:
            return "Listen, and win by learning who holds any one of the other six cards."
        return "p0 and p1 win if both learn the whole deal, while p2 learns the holder of none of their cards."

    def facts(self) -> dict[str, Fact]:
        facts = {"a card has leaked": leak(), **{f"p{seat} knows the deal": informed(seat) for seat in (ANNE, BILL)}}
        return {text: fact.named(text) for text, fact in facts.items()}


def has(seat: int, hand: str) -> Fact:
    return count(HAND[seat], tuple(hand)) >= 3


def informed(seat: int) -> Fact:
    return knows_which(seat, HAND[CATH], CARDS)


def leak() -> Fact:
    return knows_which(CATH, HAND[ANNE], CARDS) | knows_which(CATH, HAND[BILL], CARDS)

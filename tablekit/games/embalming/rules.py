"""Embalming Girl: the deal, a turn, and the end."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from tablekit.games import options
from tablekit.games.embalming import words
from tablekit.games.embalming.abilities import ABILITIES, HAND, PLAYED, ROW, SUSPICION, retrieve
from tablekit.games.embalming.cards import BOX, FACES, MP, STUDENTS, full_deck
from tablekit.games.embalming.features import features, may_lose_at_once
from tablekit.games.embalming.greedy import score
from tablekit.games.published import Published
from tablekit.toolkit import (
    All,
    AnyOf,
    Badge,
    Fact,
    Offer,
    Result,
    Rule,
    Scene,
    Table,
    Tally,
    Zone,
    count,
    others,
    seat_list,
    whole,
)

ENDINGS = ("annihilation", "alien", "infected", "criminal", "students", "homecoming")
"""By the priority that decided."""


class Embalming(Published):
    name = "embalming"
    natural_questions = ("criminal", "alien", "infected")
    title = "Embalming Girl"
    faces = FACES
    phrases, effects, refusals = words.PHRASES, words.EFFECTS, words.REFUSALS
    ending_rules = words.ENDING_RULES
    aim, prompt, manual = words.aim, words.prompt, words.manual
    learned = words.learned
    score, features = staticmethod(score), staticmethod(features)
    may_lose_at_once = staticmethod(may_lose_at_once)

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
        hand, rest = HAND[seat], others(seat, self.seats)
        if t.board["infected"] == seat:
            yield from retrieve(t, seat)

        def uses() -> Iterator[Offer]:
            use = partial(Offer, zone=hand, but=("criminal",))
            yield use("play", why="the Criminal can't be played")
            yield use("embalm", why="the Criminal can't be laid in the embalming row", secret=True)
            for other in sorted(rest):
                yield use(f"suspect p{other}", why="the Criminal can't be laid as a suspicion", secret=True)

        match (yield t.choose(seat, uses)):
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
            t.say(f"p{seat} is down to the last card, and is finished")
        for following in rest:
            if following not in t.board["finished"]:
                return self.turn, following
        return self.verdict(t) if seat in t.board["finished"] else (self.turn, seat)

    def reachable(self, board: Mapping[str, Any], seat: int) -> list[int]:
        return [other for other in others(seat, self.seats) if self.chaos or other not in board["finished"]]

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
        prison = f"{seat_list(imprisoned)}, with {highest} MP of suspicion" if imprisoned else "nobody"
        reason = f"The embalming {'succeeds' if succeeds else 'fails'}, with {total} MP of {self.target}. "
        reason += f"Imprisoned: {prison}. {words.ending(self, last, winners, list(priorities))}"
        return t.win(winners, ENDINGS[best], reason)

    def facts(self) -> dict[str, Fact]:
        suspicion = [count(SUSPICION[seat], {card: MP[card] for card in self.deck}) for seat in self.seats]
        facts = {"the embalming would succeed now": count(ROW, {card: MP[card] for card in self.deck}) >= self.target}
        for seat, mine in enumerate(suspicion):
            theirs = [suspicion[other] for other in others(seat, self.seats)]
            top = All((mine > 0, *(mine >= other for other in theirs)))
            facts[f"p{seat} would be imprisoned now"] = top & AnyOf(tuple(mine > other for other in theirs))
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {seat: [Badge("finished")] for seat in board["finished"]}
        if board["infected"] is not None:
            badges.setdefault(board["infected"], [Badge("retrieves next turn", "biohazard")])
        tallies = {SUSPICION[seat]: Tally(MP, "MP") for seat in self.seats}
        tallies[ROW] = Tally(MP, "MP", self.target)
        by_prison = ("hand:*", *SUSPICION[: self.players])
        by_row = ("hand:*", ROW)
        endings = {"alien": by_prison, "criminal": by_prison, "infected": by_row, "students": by_row}
        status = "Chaos mode" if self.chaos else ""
        return Scene(status, badges, tallies=tallies, finished=board["finished"], endings=endings)

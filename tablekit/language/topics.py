"""The questions that an information set can be split on, and their answers in the table's words.

"Where is the Criminal?" and "What is in Ben's hand?" are both questions about some counts of cards in zones, so one
class reads and words them. Any fact is a question too, with the answers yes and no.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import All, Count, Fact, count, holds
from tablekit.core.narration import sentence
from tablekit.core.protocol import Game
from tablekit.core.seating import listing
from tablekit.language.vocabulary import Vocabulary, fold, words_of
from tablekit.language.wording import in_words, wording

OPENING = re.compile(r"^((who|where|what|which)('s| is| are| has| holds| lies)?( in)? )?((the|an?) )?")
"""How "who has the Baba" and "where is the Criminal" begin."""


class Outcome(NamedTuple):
    """One answer to a question that a set is split on."""

    label: str
    """A whole statement: "Ben holds the Criminal"."""
    short: str
    """What tells it from the other answers: "Ben"."""
    fact: Fact
    seat: int | None = None
    """The one player whom it points at, whose colour it gets in a picture."""
    cards: tuple[tuple[str, str], ...] = ()
    """The zones and cards that it speaks of."""


class Holding(NamedTuple):
    """Some cards in one zone, to be counted together."""

    zone: str
    cards: tuple[str, ...]

    @property
    def number(self) -> Count:
        return count(self.zone, self.cards)

    def at_least(self, copies: int) -> Fact:
        return holds(self.zone, self.cards[0]) if copies == len(self.cards) == 1 else self.number >= copies


class CardTopic(NamedTuple):
    """A question that is answered by the number of cards in each of its holdings."""

    game: CardGame
    question: str
    holdings: tuple[Holding, ...]

    def exactly(self, counts: Sequence[int]) -> Fact:
        """The fact that the holdings have these counts."""
        total = sum((holding.number for holding in self.holdings), Count(()))
        return All((*self._at_least(counts), total <= sum(counts)))

    def outcomes(self, rows: Collection[tuple[int, ...]], complete: bool) -> list[Outcome]:
        """An answer for each row of counts. Unless the rows are `complete`, a last one stands for all the rest."""
        columns = list(zip(*rows, strict=True))
        # What is the same in every answer tells none from another, so it is left unsaid.
        unsaid = [min(column) if len(rows) > 1 else 0 for column in columns]
        several = {holding for holding, column in zip(self.holdings, columns, strict=True) if max(column) > 1}
        total_is_known = complete and len(set(map(sum, rows))) == 1
        found = []
        for row in rows:
            said = {holding: n for holding, n, least in zip(self.holdings, row, unsaid, strict=True) if n > least}
            if not said:
                said = {holding: n for holding, n, its in zip(self.holdings, row, columns, strict=True) if n < max(its)}
            fact = all_of(self._at_least(row)) if total_is_known else self.exactly(row)
            # Where the total is known, "a Lady" can't mean two, for the other would be named too.
            counted = {holding for holding, n in said.items() if n > 1} if total_is_known else several
            found.append(self._outcome(said, counted, fact))
        return found if complete else [*found, the_rest(found)]

    def presence(self, held: Mapping[Holding, bool]) -> Outcome:
        """The answer that each of these holdings has some cards, or none."""
        facts = [holding.at_least(1) if some else ~holding.at_least(1) for holding, some in held.items()]
        return self._outcome({holding: int(some) for holding, some in held.items()}, (), all_of(facts))

    def _at_least(self, counts: Sequence[int]) -> list[Fact]:
        return [holding.at_least(n) for holding, n in zip(self.holdings, counts, strict=True) if n]

    def _outcome(self, said: Mapping[Holding, int], counted: Collection[Holding], fact: Fact) -> Outcome:
        """The label says so many cards of each holding: just that many where it is `counted`, or else some."""
        words = wording(self.game)
        zones = self.game.layout.zones
        is_of_one_zone = len({holding.zone for holding in self.holdings}) == 1
        if not said:
            nowhere = "Nothing" if is_of_one_zone else "Not in play"
            return Outcome(nowhere, nowhere, fact)
        present = {holding: copies for holding, copies in said.items() if copies}
        claims = [
            holding.number == copies if holding in counted else holding.at_least(copies)
            for holding, copies in present.items()
        ]
        claims += [~holding.at_least(1) for holding in said if holding not in present]

        def short(holding: Holding) -> str:
            name = words.name(holding.cards[0]) if is_of_one_zone else words.holder(holding.zone).removeprefix("the ")
            return name if present[holding] == 1 else f"{name} ×{present[holding]}"

        holders = {words.holder(holding.zone): zones[holding.zone].owner for holding in present}
        seats = [owner for holder, owner in holders.items() if holder == f"p{owner}"]
        seat = seats[0] if len(seats) == len(holders) == 1 and not is_of_one_zone else None
        cards = tuple((holding.zone, card) for holding in present for card in holding.cards)
        label = headed(words.fact(all_of(claims)))
        return Outcome(label, headed(listing(list(map(short, present))) or "none"), fact, seat, cards)


def card_topic(text: str, game: Game, names: Sequence[str] = (), me: int | None = None) -> CardTopic | None:
    """The question that names a card, a kind of card, a zone, or a kind in a zone. None for any other text."""
    if not isinstance(game, CardGame):
        return None
    vocabulary = Vocabulary(game, names, me)
    whole = fold(text).rstrip("? ")
    for subject in whole, OPENING.sub("", whole):
        words = words_of(subject)
        kind, _, place = re.sub(" (is|are) in ", " in ", subject).partition(" in ")
        if card := vocabulary.card(subject):
            return _where(game, (card,))
        if cards := vocabulary.kinds.get(words):
            return _where(game, cards, subject)
        if zone := vocabulary.zones.get(words):
            return _contents(game, zone, game.layout.kinds(zone), "What")
        if (cards := vocabulary.kinds.get(words_of(kind))) and (zone := vocabulary.zones.get(words_of(place))):
            return _contents(game, zone, cards, f"Which {kind}")
    return None


def natural_questions(game: Game, seat: int | None) -> Sequence[str]:
    """The game's own, or else the smallest zones that the seat can't see into, with any stock of cards last."""
    if not isinstance(game, CardGame):
        return ()
    if game.natural_questions:
        return game.natural_questions
    layout = game.layout
    dealt = game.deal()
    hidden = [zone for zone in layout.zones.values() if seat not in layout.viewers[zone.name]]
    filled = [zone for zone in hidden if dealt.cards(zone.name)] or hidden
    filled.sort(key=lambda zone: (bool(zone.cards), zone.kind not in ("role", "hand"), len(dealt.cards(zone.name))))
    return [zone.name for zone in filled[:3]]


def yes_and_no(fact: Fact, game: Game) -> list[Outcome]:
    """The two answers to whether a fact is true."""
    sides = {"Yes": fact, "No": ~fact}
    return [Outcome(headed(in_words(side, game)), short, side) for short, side in sides.items()]


def the_rest(outcomes: Iterable[Outcome]) -> Outcome:
    """The answer that none of these is right."""
    return Outcome("Anything else", "Anything else", All(tuple(~outcome.fact for outcome in outcomes)))


def all_of(facts: Sequence[Fact]) -> Fact:
    return facts[0] if len(facts) == 1 else All(tuple(facts))


def headed(words: str) -> str:
    """Words that begin as a sentence does, with no full stop."""
    return sentence(words).removesuffix(".")


def _where(game: CardGame, cards: Sequence[str], kind: str = "") -> CardTopic:
    layout = game.layout
    in_play = tuple(card for card in cards if card in layout.copies)
    name = kind or wording(game).name(cards[0])
    if not in_play:
        raise ValueError(f"this game has no {name} at its number of players and with its options")
    sorts = {layout.sort_of[card] for card in in_play}
    zones = [zone for zone in layout.zones.values() if zone.sort in sorts]
    is_unique = sum(layout.copies[card] for card in in_play) == 1
    if any(zone.kind == "role" for zone in zones):
        question = f"Who is {kind or wording(game).card(cards[0])}?"
    elif is_unique:
        question = f"Where is {wording(game).card(in_play[0])}?"
    else:
        question = f"Where is each {name.removesuffix('s') if kind else name}?"
    holdings = [
        Holding(zone.name, tuple(card for card in in_play if layout.sort_of[card] == zone.sort)) for zone in zones
    ]
    return CardTopic(game, question, tuple(holdings))


def _contents(game: CardGame, zone: str, cards: Sequence[str], what: str) -> CardTopic:
    holdings = tuple(Holding(zone, (card,)) for card in game.layout.kinds(zone) if card in cards)
    place = "" if wording(game).is_one_card(zone) else "in "
    return CardTopic(game, f"{what} is {place}{wording(game).place(zone)}?", holdings)

"""Facts typed as text, such as `p1 knows p2 holds criminal`. The text is parsed, never run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import nearest, unknown
from tablekit.core.facts import All, AnyOf, Fact, common, count, everyone_knows, holds, knows, knows_whether
from tablekit.core.protocol import Game, seat_name
from tablekit.knowledge.vocabulary import NUMBERS, Vocabulary, Words, words_of

T = TypeVar("T")
LONGEST, DEEPEST = 2000, 40
SHORT = {
    **{f"{verb}n't": f"{verb} not" for verb in ("does", "do", "did", "is", "are", "has")},
    "everybody": "everyone",
    "somebody": "someone",
    "anyone": "someone",
    "anybody": "someone",
}
HOLDS = ("holds", "hold", "has got", "has", "have", "had", "got", "contains", "contain", "is holding", "is", "are")
LACKS = ("does not hold", "do not hold", "does not have", "does not contain", "has not got", "is not", "are not")


def query(text: str, game: Game, names: Sequence[str] = ()) -> Fact:
    """The fact that a line of text states. `names` are the players', by seat."""
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no cards to ask about")
    if len(text) > LONGEST:
        raise ValueError(f"a query may have {LONGEST:,} characters, and this has {len(text):,}")
    vocabulary, words = Vocabulary(game, names), _words(text)
    try:
        return Parser(words, game, vocabulary).whole()
    except ValueError:
        if words[:1] in (("who",), ("where",), ("what",), ("which",)):
            one = names[-1] if names else f"p{game.players - 1}"
            raise ValueError(f"ask what is true or false, such as whether {one} holds a certain card") from None
        if words[:1] not in (("does",), ("do",), ("is",), ("are",), ("has",)):
            raise
    # A question is the statement with its verb in front.
    for at in range(2, min(len(words), 12)) if words[0] not in ("does", "do") else ():
        with suppress(ValueError):
            return Parser((*words[1:at], words[0], *words[at:]), game, vocabulary).whole()
    return Parser(words[1:], game, vocabulary).whole()


def check_card(game: Game, zone: str, card: str) -> None:
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no zones: use tk.fact(predicate)")
    layout = game.layout
    sort = layout.zone(zone).sort
    if not isinstance(card, str):
        raise ValueError(f"a card is one word in quotes, not {card!r}; for several, use tk.count or join facts with |")
    if card not in layout.copies and card not in game.faces:
        raise ValueError(unknown("card", card, layout.kinds(zone)))
    if layout.sort_of.get(card, sort) != sort:
        owner = layout.zone(zone).owner
        homes = [z for z in layout.zones.values() if z.sort == layout.sort_of[card]]
        home = min(homes, key=lambda z: z.owner != owner)
        raise ValueError(f"{card} never lies in {zone}; did you mean {home.name!r}?")


def _words(text: str) -> Words:
    words = words_of(text.rstrip(" ?？!"))
    return tuple(part for word in words if word != "," for part in SHORT.get(word, word).split())


class Parser:
    """`not` and `knows` bind tightest, then `and`, then `or`."""

    def __init__(self, words: Words, game: CardGame, vocabulary: Vocabulary) -> None:
        self.words, self.at, self.game, self.vocabulary = words, 0, game, vocabulary
        self.facts = vocabulary.with_names({" ".join(_words(text)): fact for text, fact in game.facts().items()})
        self.known: Any = None
        """What someone was last said to know, which a later "it" stands for."""

    def whole(self) -> Fact:
        fact = self.either(0)
        if self.at < len(self.words):
            self.fail("'and', 'or' or the end", ["and", "or"])
        return fact

    def either(self, depth: int) -> Fact:
        parts = [self.both(depth)]
        while self.accept("or", "|"):
            parts.append(self.both(depth))
        return _joined(AnyOf, "or", parts)

    def both(self, depth: int) -> Fact:
        parts = [self.one(depth)]
        while self.accept("and", "&", "but"):
            parts.append(self.one(depth))
        return _joined(All, "and", parts)

    def one(self, depth: int) -> Fact:
        if depth > DEEPEST:
            raise ValueError(f"a query may nest {DEEPEST} deep")
        if (fact := self.take(self.facts.at(self.words, self.at))) is not None:
            return fact
        start = self.at
        if (fact := self.attribute()) is not None:
            return fact
        if zone := self.place():
            return self.contents(zone)
        if (seat := self.seat()) is not None:
            if self.accept("knows", "know", "knew"):
                return self.knowledge([seat], seat_name(seat), depth)
            if self.accept("does not know", "did not know"):
                return ~self.knowledge([seat], seat_name(seat), depth)
            if self._sees(*HOLDS, "does") and not self._sees("is in", "is not in"):
                return self.contents(seat)
            self.at = start
        if len(group := self.seats(optional=True)) > 1 and self.accept("know", "both know", "all know"):
            if "or" in self.words[start : self.at]:
                raise ValueError("say what each knows, as in 'p0 knows ... or p1 knows ...'")
            return self.knowledge(group, " and ".join(map(seat_name, group)), depth)
        join = "or" if "or" in self.words[start : self.at] else "and"
        if len(group) > 1 and self._sees(*HOLDS, *LACKS):
            fact = _joined(AnyOf if join == "or" else All, join, self._for_each_seat(group))
            return fact.named(f"({fact})")
        self.at = start
        if self.accept("it is not so that", "it is not true that"):
            return ~self.either(depth + 1)
        if self.accept("not", "~"):
            return ~self.one(depth + 1)
        if self.accept("("):
            fact = self.either(depth + 1)
            if not self.accept(")"):
                self.fail("')'")
            return fact.named(f"({fact})") if isinstance(fact, All | AnyOf) and str(fact)[0] != "(" else fact
        if self.accept("it is common knowledge", "common knowledge", "common"):
            among = self.seats() if self.accept("among") else None
            self.accept("that")
            return common(self.one(depth + 1), among)
        if self.accept("a spectator knows", "the spectator knows", "spectator knows"):
            return self.knowledge([None], "a spectator", depth)
        if self.accept("a spectator does not know", "the spectator does not know", "spectator does not know"):
            return ~self.knowledge([None], "a spectator", depth)
        if who := self.accept("everyone", "someone", "nobody", "no one", "no-one"):
            who = "nobody" if who.startswith("no") else who
            if self.accept("knows", "know"):
                return self.knowledge(self.game.seats, who, depth)
            each = self._for_each_seat()
            return _among(who, each).named(f"{who} {' '.join(self.words[start + 1 : self.at]).removeprefix('one ')}")
        if (fact := self.whereabouts()) is not None:
            return fact
        if self.seat() is not None:
            self.fail("holds, is or knows", ["holds", "is", "knows"])
        if self._sees("i", "my", "you", "your"):
            self.fail("a player's name")
        starts = [*self.vocabulary.names, *self.game.layout.zones, *self.game.facts()]
        return self.fail("a player, a place, a card or one of the game's facts, as in 'p1 knows p2 holds CARD'", starts)

    def _for_each_seat(self, seats: Sequence[int] = ()) -> list[Fact]:
        start, facts = self.at, []
        for seat in seats or self.game.seats:
            self.at = start
            facts.append(self.contents(seat))
        return facts

    def whereabouts(self) -> Fact | None:
        """A fact that starts with its card: the Criminal is in Ben's hand."""
        start, card = self.at, self._card()
        if not card or not self.accept("is", "are", "lies"):
            self.at = start
            return None
        denied = self.accept("not")
        self.accept("in", "with", "held by", "on", "among", "at", "behind")
        owner = self.place() or self.seat()
        if owner is None:
            self.fail("a zone or a player", [*self.vocabulary.names, *self.game.layout.zones])
        fact = holds(self._zone(owner, card), card)
        return ~fact if denied else fact

    def knowledge(self, seats: Sequence[int | None], who: str, depth: int) -> Fact:
        if self.accept("where"):
            card = self.card()
            self.accept("is", "are")
            each, what = [self._knows_where(seat, card) for seat in seats], f"where {card} is"
        elif self.accept("who"):
            start, holders = self.at, self._for_each_seat()
            each = [All(tuple(knows_whether(seat, holder) for holder in holders)) for seat in seats]
            what = f"who {' '.join(self.words[start : self.at])}"
        elif self.accept("whether", "if"):
            fact = self.one(depth + 1)
            each, what = [knows_whether(seat, fact) for seat in seats], f"whether {fact}"
        else:
            self.accept("that")
            repeats = self.known is not None and not self._sees("it is") and self.accept("it")
            fact = self.known = self.known if repeats else self.one(depth + 1)
            each = [everyone_knows(fact)] if who == "everyone" else [knows(seat, fact) for seat in seats]
            what = str(fact)
        return _among(who, each).named(f"{who} knows {what}")

    def _knows_where(self, seat: int | None, card: str) -> Fact:
        layout = self.game.layout
        places = [holds(zone, card) for zone in layout.zones if card in layout.kinds(zone)]
        if layout.copies[card] == 1:
            return AnyOf(tuple(knows(seat, place) for place in places))
        return All(tuple(knows_whether(seat, place) for place in places))

    def contents(self, owner: str | int) -> Fact:
        """What a zone holds, or what a seat holds in its own zone for that sort of card."""
        denied = self.accept(*LACKS)
        if not (denied or self.accept(*HOLDS)):
            self.fail("holds or is", ["holds", "is"])
        neither = self.accept("either", "neither", "both") == "neither"
        parts, joins = [self.amount(owner)], set()
        while join := self._another_card():
            parts.append(self.amount(owner))
            joins.add(join)
        if len(parts) > 1 and len(joins - {","}) != 1:
            raise ValueError("join a list of cards with either 'and' or 'or', or say whose each is")
        fact = _joined(All, "and", parts) if "and" in joins else _joined(AnyOf, "or", parts)
        fact = fact.named(f"({fact})") if joins else fact
        return ~fact if denied or neither else fact

    def _another_card(self) -> str:
        """The word before one more card of a list, unless the card starts a fact of its own."""
        start, join = self.at, self.accept("and", "or", "nor") or ","
        after = self.at
        others = [*self.facts.at(self.words, after), *self.vocabulary.zones.at(self.words, after)]
        listed = not others and self._amount()[2] and not self._sees(*HOLDS, "does", "knows")
        self.at = after if listed else start
        return join if listed else ""

    def amount(self, owner: str | int) -> Fact:
        bound, number, cards = self._amount()
        cards = cards or (self.card(),)
        zone = self._zone(owner, cards[0])
        copies = count(zone, cards)
        if number is None:
            return holds(zone, cards[0]) if len(cards) == 1 else copies >= 1
        return {"at least": copies >= number, "at most": copies <= number}.get(bound, copies == number)

    def _amount(self) -> tuple[str, int | None, Words]:
        start, bound, number = self.at, self.accept("at least", "at most", "exactly"), self.number()
        if cards := self._cards():
            return bound, number, cards
        self.at = start  # The number was a card, such as 7.
        return "", None, self._cards()

    def _cards(self) -> Words:
        """One card, or all that share an attribute, as "a heart" does."""
        start = self.at
        if card := self._card():
            return (card,)
        self.accept("the", "an", "a")
        cards = self.take(self.vocabulary.kinds.at(self.words, self.at))
        self.at = self.at if cards else start
        return cards or ()

    def attribute(self) -> Fact | None:
        """The month of the date is May; the sum of the pair is at least 17."""
        start, _ = self.at, self.accept("the")
        name = self.accept(*(name for face in self.game.faces.values() for name in face.attributes))
        if not (name and self.accept("of", "in") and (zone := self.place()) and self.accept("is")):
            self.at = start
            return None
        denied, bound, values = self.accept("not"), self.accept("at least", "at most"), self.game.values_of(name)
        if all(isinstance(value, int) for value in values.values()):
            number, total = self.number(), count(zone, values)
            if number is None:
                self.fail("a number")
            fact = {"at least": total >= number, "at most": total <= number}.get(bound, total == number)
        else:
            spelt = {" ".join(words_of(str(value))): value for value in values.values()}
            value = spelt[self.accept(*spelt) or self.fail(f"a {name}", list(spelt))]
            fact = count(zone, [card for card, its in values.items() if its == value]) >= 1
        return ~fact if denied else fact

    def _zone(self, owner: str | int, card: str) -> str:
        layout = self.game.layout
        if isinstance(owner, int):
            own = [z for z in layout.zones.values() if z.owner == owner]
            if not own:
                raise ValueError(f"p{owner} has no zone of its own in this game: name the zone")
            owner = min(own, key=lambda z: (z.sort != layout.sort_of.get(card, "cards"), z.seen_by != "owner")).name
        check_card(self.game, owner, card)
        return owner

    def place(self) -> str | None:
        """A zone, or a place in a row: `embalming#2`, or card 2 of the embalming row."""
        start = self.at
        place = self.number() if self.accept("card", "place") else None
        if place is None or not self.accept("of", "in"):
            self.at, place = start, None
        zone = self.take(self.vocabulary.zones.at(self.words, self.at))
        if zone is None:
            self.at = start
        elif self.accept("#", "card", "place") or self._next().isdecimal():
            place = self.number() or self.fail("a place, counting from 1")
        return zone if zone is None or place is None else f"{zone}#{place}"

    def seat(self) -> int | None:
        return self.take(self.vocabulary.seats.at(self.words, self.at))

    def seats(self, optional: bool = False) -> list[int]:
        seats = []
        while (seat := self.seat()) is not None:
            seats.append(seat)
            self.accept(*(("and", "or") if optional else ("and",)))
        return seats if seats or optional else self.fail("a player", self.vocabulary.names)

    def card(self) -> str:
        if card := self._card():
            return card
        self.accept("the", "an", "a")
        return self.fail("a card", [*self.game.layout.copies, *self.vocabulary.printed.values()])

    def _card(self) -> str | None:
        start = self.at
        if self.accept("the", "an", "a") and (card := self.take(self.vocabulary.cards_at(self.words, self.at))):
            return card
        self.at = start
        return self.take(self.vocabulary.cards_at(self.words, start))

    def number(self) -> int | None:
        word = "0" if self._next() == "no" else NUMBERS.get(self._next(), self._next())
        if not word.isdecimal() or len(word) > 4:
            return None
        self.at += 1
        return int(word)

    def accept(self, *phrases: str) -> str:
        """The longest of these phrases that comes next, if any does."""
        phrase = self._sees(*phrases)
        self.at += len(phrase.split())
        return phrase

    def _sees(self, *phrases: str) -> str:
        ahead = " ".join([*self.words[self.at : self.at + 6], ""])
        return max((phrase for phrase in phrases if ahead.startswith(f"{phrase} ")), key=len, default="")

    def take(self, found: Iterator[tuple[T, int]]) -> T | None:
        thing, size = next(found, (None, 0))
        self.at += size
        return thing

    def _next(self) -> str:
        return "".join(self.words[self.at : self.at + 1])

    def fail(self, expected: str, valid: Sequence[str] = ()) -> NoReturn:
        rest = " ".join(self.words[self.at : self.at + 6])
        if not rest:
            raise ValueError(f"the query ends too soon: expected {expected}")
        hint = nearest(rest if any(" " in text for text in valid) and len(rest) > 25 else self._next(), valid)
        raise ValueError(f"expected {expected} at {rest!r}" + (f"; did you mean {hint!r}?" if hint else ""))


def _among(who: str, each: list[Fact]) -> Fact:
    joined = each[0] if len(each) == 1 else (AnyOf if who in ("someone", "nobody") else All)(tuple(each))
    return ~joined if who == "nobody" else joined


def _joined(join: type[All | AnyOf], word: str, parts: list[Fact]) -> Fact:
    """With brackets round any "knows", so that the fact's text shows how it was read."""
    texts = (f"({part})" if not part.about_cards and str(part)[0] != "(" else str(part) for part in parts)
    return parts[0] if len(parts) == 1 else join(tuple(parts), text=f" {word} ".join(texts))

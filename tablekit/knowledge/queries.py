"""Facts typed as text, such as `p1 knows p2 holds criminal`. The text is parsed, never run."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NoReturn, TypeVar

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import nearest, unknown
from tablekit.core.facts import All, AnyOf, Fact, common, count, everyone_knows, holds, knows, knows_whether
from tablekit.core.protocol import Game, seat_name

T = TypeVar("T")
Phrase = tuple[str, ...]
LONGEST, DEEPEST = 2000, 40
NUMBERS = {"no": 0, "one": 1, "two": 2, "three": 3, "four": 4}
SHORT = {"doesn't": "does not", "isn't": "is not", "everybody": "everyone", "somebody": "someone"}


def query(text: str, game: Game, names: Sequence[str] = ()) -> Fact:
    """The fact that a line of text states. `names` are the players', by seat."""
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no cards to ask about")
    if len(text) > LONGEST:
        raise ValueError(f"a query may have {LONGEST:,} characters, and this has {len(text):,}")
    parser = Parser(words(text), game, names)
    fact = parser.either(0)
    if parser.at < len(parser.words):
        parser.fail("'and', 'or' or the end", ["and", "or"])
    return fact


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


def words(text: str) -> Phrase:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").rstrip(" ?.")
    plain = re.sub(r"[\w']+", lambda word: SHORT.get(word[0], word[0]), plain)
    return tuple(re.findall(r"'s\b|[()&|~#]|(?:(?!'s\b)[^\s()&|~#:,.\"“”-])+", plain))


class Parser:
    """`not` and `knows` bind tightest, then `and`, then `or`."""

    def __init__(self, text: Phrase, game: CardGame, names: Sequence[str]) -> None:
        self.words, self.at, self.game = text, 0, game
        self.seats = {words(name): seat for seat, name in enumerate(names) if words(name)}
        self.seats |= {(f"p{seat}",): seat for seat in game.seats}
        self.cards: dict[Phrase, str] = {}
        for card in [*game.faces, *game.layout.copies]:
            self.cards |= {words(name): card for name in (*game.card(card).aliases, game.card(card).name)}
        self.cards |= {words(card): card for card in game.layout.copies}
        self.cards = {(*name[:-1], f"{name[-1]}s"): card for name, card in self.cards.items() if name} | self.cards
        zones = game.layout.zones.values()
        self.zones = self._named(
            {name: z.name for z in zones for name in (z.name, z.title, z.title.removeprefix("the"))}
        )
        self.zones |= self._named({f"p{z.owner}'s {z.kind}": z.name for z in zones if z.owner is not None})
        self.facts = self._named(game.facts())

    def _named(self, table: Mapping[str, T]) -> dict[Phrase, T]:
        """A table by phrase, where a seat may also go by its player's name."""
        named = {}
        for text, value in table.items():
            named[phrase := words(text)] = value
            for name, seat in self.seats.items():
                if f"p{seat}" in phrase:
                    at = phrase.index(f"p{seat}")
                    named[phrase[:at] + name + phrase[at + 1 :]] = value
        return named

    def either(self, depth: int) -> Fact:
        parts = [self.both(depth)]
        while self.accept("or", "|"):
            parts.append(self.both(depth))
        return _joined(AnyOf, "or", parts)

    def both(self, depth: int) -> Fact:
        parts = [self.one(depth)]
        while self.accept("and", "&"):
            parts.append(self.one(depth))
        return _joined(All, "and", parts)

    def one(self, depth: int) -> Fact:
        if depth > DEEPEST:
            raise ValueError(f"a query may nest {DEEPEST} deep")
        if (fact := self.look_up(self.facts)) is not None:
            return fact
        start, zone = self.at, self.look_up(self.zones)
        if zone is not None:
            return self.contents(zone)
        if (seat := self.look_up(self.seats)) is not None:
            if self.words[self.at : self.at + 1] in (("knows",), ("does",), ("holds",), ("has",), ("is",)):
                return self.about_seat(seat, depth)
            self.at = start
        if self.accept("not", "~"):
            return ~self.one(depth + 1)
        if self.accept("("):
            fact = self.either(depth + 1)
            if not self.accept(")"):
                self.fail("')'")
            return fact.named(f"({fact})") if isinstance(fact, All | AnyOf) and str(fact)[0] != "(" else fact
        if self.accept("it is common knowledge that", "common knowledge that", "common knowledge", "common"):
            return common(self.one(depth + 1))
        if self.accept("a spectator knows", "the spectator knows", "spectator knows"):
            return self.knowledge([None], "a spectator", depth)
        if self.accept("a spectator does not know", "the spectator does not know", "spectator does not know"):
            return ~self.knowledge([None], "a spectator", depth)
        for who in "everyone", "someone", "nobody":
            if self.accept(f"{who} knows"):
                return self.knowledge(self.game.seats, who, depth)
        if seat is not None:
            self.look_up(self.seats)
            self.fail("holds, is or knows", ["holds", "is", "knows"])
        starts = [" ".join(phrase) for phrase in (*self.seats, *self.zones, *self.facts)]
        return self.fail("a seat, a zone or one of the game's facts, as in 'p1 knows p2 holds CARD'", starts)

    def about_seat(self, seat: int, depth: int) -> Fact:
        if self.accept("knows"):
            return self.knowledge([seat], seat_name(seat), depth)
        if self.accept("does not know"):
            return ~self.knowledge([seat], seat_name(seat), depth)
        return self.contents(seat)

    def knowledge(self, seats: Sequence[int | None], who: str, depth: int) -> Fact:
        if self.accept("where"):
            card = self.card()
            self.accept("is", "are")
            each, what = [self._knows_where(seat, card) for seat in seats], f"where {card} is"
        elif self.accept("whether", "if"):
            fact = self.one(depth + 1)
            each, what = [knows_whether(seat, fact) for seat in seats], f"whether {fact}"
        else:
            self.accept("that")
            fact = self.one(depth + 1)
            each = [everyone_knows(fact)] if who == "everyone" else [knows(seat, fact) for seat in seats]
            what = str(fact)
        joined = each[0] if len(each) == 1 else (All if who == "everyone" else AnyOf)(tuple(each))
        return (~joined if who == "nobody" else joined).named(f"{who} knows {what}")

    def _knows_where(self, seat: int | None, card: str) -> Fact:
        layout = self.game.layout
        places = [holds(zone, card) for zone in layout.zones if card in layout.kinds(zone)]
        if layout.copies[card] == 1:
            return AnyOf(tuple(knows(seat, place) for place in places))
        return All(tuple(knows_whether(seat, place) for place in places))

    def contents(self, owner: str | int) -> Fact:
        """What a zone holds, or what a seat holds in its own zone for that sort of card."""
        if isinstance(owner, str) and (self.accept("#", "card", "place") or self._next().isdecimal()):
            owner = f"{owner}#{self.number() or self.fail('a place, counting from 1')}"
        denied = self.accept("does not hold", "does not have", "is not")
        if not (denied or self.accept("holds", "has", "is", "hold", "have")):
            self.fail("holds or is", ["holds", "is"])
        start, bound = self.at, self.accept("at least", "at most", "exactly")
        number = self.number()
        if number is not None and self._ahead(self.cards) is None:
            self.at, bound, number = start, "", None  # it was a card, such as 7
        card = self.card()
        zone = owner if isinstance(owner, str) else self._own_zone(owner, card)
        check_card(self.game, zone, card)
        copies, plain = count(zone, card), holds(zone, card)
        if number is None:
            fact = plain
        else:
            fact = {"at least": copies >= number, "at most": copies <= number}.get(bound, copies == number)
        return ~fact if denied else fact

    def _own_zone(self, seat: int, card: str) -> str:
        layout = self.game.layout
        own = [z for z in layout.zones.values() if z.owner == seat]
        if not own:
            raise ValueError(f"p{seat} has no zone of its own in this game: name the zone")
        return min(own, key=lambda z: (z.sort != layout.sort_of.get(card, "cards"), z.seen_by != "owner")).name

    def card(self) -> str:
        start = self.at
        if self.accept("the", "an", "a") and self._ahead(self.cards) is None and self.words[start] == "a":
            self.at = start if ("a",) in self.cards else self.at
        return self.look_up(self.cards) or self.fail("a card", list(self.game.layout.copies))

    def number(self) -> int | None:
        word = self._next()
        number = int(word) if word.isdecimal() and len(word) < 5 else NUMBERS.get(word)
        self.at += number is not None
        return number

    def accept(self, *phrases: str) -> str:
        return self.look_up({tuple(phrase.split()): phrase for phrase in phrases}) or ""

    def look_up(self, table: Mapping[Phrase, T]) -> T | None:
        if (phrase := self._ahead(table)) is None:
            return None
        self.at += len(phrase)
        return table[phrase]

    def _ahead(self, table: Mapping[Phrase, object]) -> Phrase | None:
        fits = (phrase for phrase in table if phrase and self.words[self.at : self.at + len(phrase)] == phrase)
        return max(fits, key=len, default=None)

    def _next(self) -> str:
        return "".join(self.words[self.at : self.at + 1])

    def fail(self, expected: str, valid: Sequence[str] = ()) -> NoReturn:
        rest = " ".join(self.words[self.at : self.at + 6])
        if not rest:
            raise ValueError(f"the query ends too soon: expected {expected}")
        hint = nearest(rest if any(" " in text for text in valid) and len(rest) > 25 else self._next(), valid)
        raise ValueError(f"expected {expected} at {rest!r}" + (f"; did you mean {hint!r}?" if hint else ""))


def _joined(join: type[All | AnyOf], word: str, parts: list[Fact]) -> Fact:
    """With brackets round any "knows", so that the fact's text shows how it was read."""
    texts = (f"({part})" if not part.about_cards and str(part)[0] != "(" else str(part) for part in parts)
    return parts[0] if len(parts) == 1 else join(tuple(parts), text=f" {word} ".join(texts))

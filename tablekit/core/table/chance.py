"""The steps that chance takes: a public lot, a blind draw, a deal and a roll of dice."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, combinations_with_replacement, product
from math import comb, factorial, prod
from random import Random
from typing import Any

from tablekit.core.errors import IllegalMove, RulesError, unknown
from tablekit.core.protocol import CHANCE
from tablekit.core.table.layout import HIDDEN, Layout, Outcomes, Zones, joined, probabilities, without

Hands = list[tuple[str, ...]]


class Chance(ABC):
    """A chance step. A subclass that adds nothing to `play` and `mask` is public and moves no card."""

    turn = CHANCE
    verb: str
    zones: tuple[str, ...] = ()
    """Where the hands of a deal go, or where a drawn card comes from and goes."""
    sources: tuple[str, ...] = ()
    """The zones that a deal shuffles together."""
    waiting: tuple[int, ...] = ()
    """As for a menu: the seats that are to choose."""

    def __repr__(self) -> str:
        return f"t.{type(self).__name__.lower()}({', '.join(map(repr, self.zones or [self.verb]))})"

    @abstractmethod
    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        """Lazily, each move with its probability."""

    @abstractmethod
    def roll(self, zones: Zones, rng: Random) -> str:
        """One move, drawn with its probability."""

    @abstractmethod
    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Any]:
        """A typed move in its usual form, and what the rules get for it. IllegalMove if it is no outcome."""

    def legal(self, zones: Zones, layout: Layout) -> tuple[str, ...]:
        raise IllegalMove("chance moves now: use chances() or roll(rng)")

    def repeat(self, move: str, zones: Zones, layout: Layout) -> Any:
        """Play a move that is known to be possible, and give what the rules get for it."""
        _, answer = self.read(move, zones, layout)
        self.play(answer, zones, layout)
        return answer

    def play(self, answer: Any, zones: Zones, layout: Layout) -> None:  # noqa: B027
        """Move the cards."""

    def leftovers(self, zones: Zones) -> str:
        """After `play`: the zone that holds shuffled cards which were not dealt, if any."""
        return ""

    def mask(self, move: str, seat: int | None, zones: Zones, layout: Layout) -> str:
        """A move as a seat sees it."""
        return move

    def public(self, move: str, layout: Layout) -> str:
        """As much of a move as every seat sees."""
        return self.mask(move, None, {}, layout)

    def named_cards(self, move: str) -> Collection[tuple[str, str]]:
        return ()

    def words(self, text: str) -> list[str]:
        verb, *words = text.split() or [""]
        if verb != self.verb:
            raise IllegalMove(
                f"{text!r} can't come now: a chance step comes first, as in '{self.verb} ...'", (), "verb", verb
            )
        return words


class Lot(Chance):
    """A drawing of lots: one of a few outcomes, which everyone sees."""

    def __init__(self, verb: str, outcomes: Outcomes) -> None:
        self.verb = verb
        chances = probabilities(outcomes)
        self.odds = {f"{verb} {outcome}": chance for outcome, chance in chances.items()}
        self._numbers = {f"{verb} {outcome}": outcome for outcome in chances if isinstance(outcome, int)}
        for move in self.odds:
            if move != move.lower():
                raise RulesError(f"a lot's verb and outcomes are written in lower case, not as in {move!r}")
        self._moves = list(self.odds)
        self._weights = [float(chance) for chance in self.odds.values()]

    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        return iter(self.odds.items())

    def roll(self, zones: Zones, rng: Random) -> str:
        return rng.choices(self._moves, self._weights)[0]

    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Any]:
        if text not in self.odds:
            raise IllegalMove(f"{text!r} is no outcome of this chance step", self._moves)
        if text in self._numbers:
            return text, self._numbers[text]
        outcome = text[len(self.verb) + 1 :]
        return text, int(outcome[1:]) if outcome[0] == "p" and outcome[1:].isdecimal() else outcome


class Draw(Chance):
    """A card taken blind from one zone to another, seen by those who see into either."""

    def __init__(self, source: str, to: str, verb: str = "card") -> None:
        self.source = source
        self.to = to
        self.verb = verb
        self.zones = source, to

    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        cards = zones[self.source]
        return ((f"{self.verb} {card}", Fraction(n, len(cards))) for card, n in Counter(cards).items())

    def roll(self, zones: Zones, rng: Random) -> str:
        cards = zones[self.source]
        if not cards:
            raise RulesError(f"the rules draw from {self.source}, which is empty")
        return f"{self.verb} {cards[int(rng.random() * len(cards))]}"

    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Any]:
        verb, _, card = text.partition(" ")
        if verb != self.verb or card not in zones[self.source]:
            self.words(text)
            kinds = layout.kinds(self.source)
            reason = f"{layout.zones[self.source].title} holds no {card}"
            legal = [move for move, _ in self.outcomes(zones)]
            raise IllegalMove(reason if card in kinds else unknown("card", card, kinds), legal)
        if self.source in layout.rows:
            raise RulesError(f"a row keeps its order, so move a card of {self.source} by its place")
        return text, card

    def play(self, answer: str, zones: Zones, layout: Layout) -> None:
        cards = zones[self.source]
        at = cards.index(answer)
        zones[self.source] = cards[:at] + cards[at + 1 :]
        cards = zones[self.to]
        zones[self.to] = (*cards, answer) if self.to in layout.rows else joined(cards, (answer,))

    def mask(self, move: str, seat: int | None, zones: Zones, layout: Layout) -> str:
        seen = seat in layout.viewers[self.source] or seat in layout.viewers[self.to]
        return move if seen else f"{self.verb} {HIDDEN}"


class Deal(Chance):
    """The sources are shuffled together and dealt out. What is left over goes to the first source."""

    _rolled: tuple[str, list[str], Hands] | None = None
    """The last roll, with its pool and hands: it is mostly played next, and needs no reading."""

    def __init__(self, sources: str | Sequence[str], sizes: Mapping[str, int], verb: str = "deal") -> None:
        self.sources = (sources,) if isinstance(sources, str) else tuple(sources)
        self.sizes = dict(sizes)
        self.zones = tuple(self.sizes)
        self.verb = verb

    def __repr__(self) -> str:
        return f"t.deal({', '.join(map(repr, self.sources))}, {self.sizes})"

    def pool(self, zones: Zones) -> list[str]:
        cards = sorted(chain(*map(zones.__getitem__, self.sources)))
        if len(cards) < sum(self.sizes.values()):
            raise RulesError(f"a deal of {sum(self.sizes.values())} cards from only {len(cards)}")
        return cards

    def write(self, hands: Iterable[Iterable[str]]) -> str:
        return f"{self.verb} {' / '.join([' '.join(sorted(hand)) for hand in hands])}"

    def cut(self, cards: Sequence[str]) -> Hands:
        hands = []
        start = 0
        for size in self.sizes.values():
            hands.append(tuple(cards[start : start + size]))
            start += size
        return hands

    def allows(self, hand: Sequence[str]) -> bool:
        """A subclass may redeal some hands. The rules must show all seats enough to tell that each one stands."""
        return True

    def shuffles(self, cards: int) -> int:
        """The number of deals that stand, telling copies apart."""
        ways = 1
        for size in self.sizes.values():
            ways *= comb(cards, size)
            cards -= size
        return ways

    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        pool = self.pool(zones)
        total = self.shuffles(len(pool))
        return ((self.write(hands), Fraction(ways, total)) for hands, ways in self._deals(Counter(pool), 0))

    def _deals(self, pool: Counter[str], dealt: int) -> Iterator[tuple[Hands, int]]:
        if dealt == len(self.sizes):
            yield [], 1
            return
        for hand in self.next_hands(pool, dealt):
            taken = Counter(hand)
            ways = prod([comb(pool[card], n) for card, n in taken.items()])
            for others, more in self._deals(pool - taken if dealt + 1 < len(self.sizes) else pool, dealt + 1):
                yield [hand, *others], ways * more

    def next_hands(self, pool: Counter[str], dealt: int) -> Iterator[tuple[str, ...]]:
        """Each hand that can come out of the pool after so many were dealt."""
        return filter(self.allows, _hands(list(pool.items()), list(self.sizes.values())[dealt]))

    def roll(self, zones: Zones, rng: Random) -> str:
        pool = self.pool(zones)
        hands = [tuple(sorted(hand)) for hand in self.cut(shuffled(pool, rng))]
        self._rolled = rolled = self.write(hands), pool, hands
        return rolled[0]

    def hands(self, text: str, layout: Layout) -> Hands:
        """The hands of a typed deal, checked for number, size and spelling. A lone `?` is a whole unseen hand."""
        parts = " ".join(self.words(text)).split("/")
        if len(parts) != len(self.sizes):
            raise IllegalMove(f"this deal needs {len(self.sizes)} parts with ' / ' between them, not {len(parts)}")
        hands = []
        for part, (zone, size) in zip(parts, self.sizes.items(), strict=True):
            hand = sorted(part.split())
            hand = hand * size if hand == [HIDDEN] else hand
            if zone in layout.rows:
                raise RulesError(f"a deal has no order, so draw the cards of the row {zone} one by one")
            for card in hand:
                if card not in layout.copies and card != HIDDEN:
                    raise IllegalMove(unknown("card", card, layout.kinds(zone)))
            if len(hand) != size:
                raise IllegalMove(f"{layout.zones[zone].title} is dealt {size} cards, not {len(hand)}")
            hands.append(tuple(hand))
        return hands

    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Any]:
        rolled = self._rolled
        pool = self.pool(zones)
        if rolled and rolled[:2] == (text, pool) and layout.rows.isdisjoint(self.sizes):
            return text, rolled[2]
        hands = self.hands(text, layout)
        dealt = sorted(chain(*hands))
        if dealt != pool:
            for card in [card for card, n in Counter(dealt).items() if n > pool.count(card)]:
                if card == HIDDEN:
                    raise IllegalMove("a state needs every card of the deal; only a seat's view can hold a '?'")
                raise IllegalMove(f"{dealt.count(card)} of {card} are dealt, and there are {pool.count(card)} to deal")
        return self.write(hands), hands

    def play(self, answer: Hands, zones: Zones, layout: Layout) -> None:
        pool = self.pool(zones)
        zones.update(dict.fromkeys(self.sources, ()))
        if len(pool) > sum(self.sizes.values()):
            zones[self.sources[0]] = without(pool, chain(*answer))
        for zone, hand in zip(self.sizes, answer, strict=True):
            zones[zone] = tuple(sorted(zones[zone] + hand)) if zones[zone] else hand

    def leftovers(self, zones: Zones) -> str:
        first = self.sources[0]
        return first if len(zones[first]) > self.sizes.get(first, 0) else ""

    def mask(self, move: str, seat: int | None, zones: Zones, layout: Layout) -> str:
        parts = zip(self.sizes.items(), move[len(self.verb) :].split("/"), strict=True)
        return self.write(part.split() if seat in layout.viewers[zone] else [HIDDEN] * n for (zone, n), part in parts)


class Roll(Deal):
    """Each zone loses what it held, and gets so many fresh dice. It is written like a deal."""

    def __init__(self, faces: Mapping[str, Fraction], sizes: Mapping[str, int], verb: str = "roll") -> None:
        super().__init__((), sizes, verb)
        self.faces = faces
        """The chance of each face."""
        self.is_fair = len(set(faces.values())) == 1

    def __repr__(self) -> str:
        return f"t.roll({self.sizes})"

    def pool(self, zones: Zones) -> list[str]:
        return list(self.faces) * sum(self.sizes.values())

    def outcomes(self, zones: Zones) -> Iterator[tuple[str, Fraction]]:
        for hands in product(*[combinations_with_replacement(self.faces, size) for size in self.sizes.values()]):
            chance = Fraction(1)
            for hand in hands:
                orders = factorial(len(hand)) // prod(map(factorial, Counter(hand).values()))
                chance *= orders * prod([self.faces[face] for face in hand])
            yield self.write(hands), chance

    def roll(self, zones: Zones, rng: Random) -> str:
        weights = None if self.is_fair else list(map(float, self.faces.values()))
        return self.write(rng.choices(list(self.faces), weights, k=size) for size in self.sizes.values())

    def hands(self, text: str, layout: Layout) -> Hands:
        hands = super().hands(text, layout)
        for face in chain(*hands):
            if face != HIDDEN and face not in self.faces:
                raise IllegalMove(unknown("face", face, self.faces), (), "card", face)
        return hands

    def read(self, text: str, zones: Zones, layout: Layout) -> tuple[str, Any]:
        hands = self.hands(text, layout)
        if HIDDEN in chain(*hands):
            raise IllegalMove("a state needs every die of the roll; only a seat's view can hold a '?'", kind="unnamed")
        return self.write(hands), hands

    def play(self, answer: Hands, zones: Zones, layout: Layout) -> None:
        zones.update(zip(self.sizes, answer, strict=True))


def shuffled(cards: Iterable[str], rng: Random) -> list[str]:
    # A random key for each card, with no Python call: several times as quick as Random.shuffle.
    return sorted(cards, key=partial(next, iter(rng.random, None)))


def _hands(pool: list[tuple[str, int]], size: int) -> Iterator[tuple[str, ...]]:
    if size < 2:
        yield from [(card,) for card, _ in pool] if size else [()]
    elif sum(n for _, n in pool) >= size:
        (card, copies), *rest = pool
        for n in sorted(range(min(copies, size) + 1), key=lambda n: (n != 1, n)):
            for others in _hands(rest, size - n):
                yield (card,) * n + others

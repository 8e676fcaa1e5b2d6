"""A seat's choice: what is on offer, when, and who sees what was picked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

from tablekit.core.errors import IllegalMove, RulesError, nearest, unknown
from tablekit.core.facts import Fact
from tablekit.core.layout import HIDDEN, Layout, Zones

if TYPE_CHECKING:
    from tablekit.core.cardgame import CardGame

REMEMBERED = 20_000
Answer = tuple[Any, ...]
"""A move as the rules get it: its verb, then seats and places as numbers, then its cards."""


@dataclass(frozen=True)
class Offer:
    """One kind of move: a phrase, then `count` cards out of `zone` if there is one.

    `but` lists the cards, or tuples of cards, that can't be picked, and `when` must be true; `why` explains either.
    A `secret` pick is seen by the mover, by those who see into the zone and by `seen_by`.
    Others see `?` for its cards, or for the whole phrase if it has none.
    """

    phrase: str
    zone: str = ""
    count: int = field(default=1, kw_only=True)
    but: tuple[str | tuple[str, ...], ...] = field(default=(), kw_only=True)
    when: Fact | None = field(default=None, kw_only=True)
    why: str = field(default="", kw_only=True)
    secret: bool = field(default=False, kw_only=True)
    seen_by: tuple[int, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if not self.phrase or self.phrase != tidy(self.phrase):
            raise RulesError(f"an offer is a lower-case phrase, such as 'bid 2', not {self.phrase!r}")
        but = (self.but,) if isinstance(self.but, str) else self.but
        object.__setattr__(self, "but", tuple((x,) if isinstance(x, str) else tuple(sorted(x)) for x in but))
        object.__setattr__(self, "seen_by", (self.seen_by,) if isinstance(self.seen_by, int) else tuple(self.seen_by))
        object.__setattr__(self, "count", self.count if self.zone else 0)

    def picks(self, cards: Sequence[str]) -> list[tuple[str, ...]]:
        """The different picks that these sorted cards allow."""
        return [pick for pick in dict.fromkeys(combinations(cards, self.count)) if pick not in self.but]

    def words(self) -> Answer:
        return _words(self.phrase)

    def masked(self) -> str:
        return " ".join([self.phrase, *[HIDDEN] * self.count]) if self.zone else HIDDEN


class Menu:
    """The question that a rule puts to a seat. With `any_order`, the words after the verb may come in any order."""

    def __init__(self, seat: int, *offers: Offer | str, any_order: bool = False) -> None:
        self.turn = seat
        self.offers = tuple(offer if isinstance(offer, Offer) else Offer(offer) for offer in offers)
        self.any_order = any_order
        guards = [offer.when for offer in self.offers if offer.when is not None]
        self.reads = tuple(sorted({o.zone for o in self.offers if o.zone}.union(*(fact.zones for fact in guards))))
        self.parsed: dict[str, tuple[Offer, tuple[str, ...], Answer]] = {}
        self._moves: list[dict[tuple[str, ...], str]] = [{} for _ in self.offers]
        self._copies_matter = bool(guards) or any(offer.count > 1 for offer in self.offers)
        self._legal: dict[object, tuple[str, ...]] = {}

    def legal(self, zones: Zones, layout: Layout) -> tuple[str, ...]:
        reads = self.reads
        key: object
        if len(reads) != 1:
            key = tuple([layout.read(zones, zone) for zone in reads]) if reads else ()
        elif self._copies_matter:
            key = zones.get(reads[0]) or layout.read(zones, reads[0])
        else:
            key = frozenset(zones[reads[0]])
        moves = self._legal.get(key)
        if moves is None:
            if len(self._legal) >= REMEMBERED:
                self._legal.clear()
            moves = self._legal[key] = self._list(zones, layout)
        return moves

    def _list(self, zones: Zones, layout: Layout) -> tuple[str, ...]:
        moves: list[str] = []
        picks: dict[object, list[tuple[str, ...]]] = {}
        for offer, known in zip(self.offers, self._moves, strict=True):
            if offer.when is None or offer.when.test(lambda zone: layout.read(zones, zone)):
                alike = offer.zone, offer.count, offer.but
                if alike not in picks:
                    picks[alike] = offer.picks(sorted(zones[offer.zone]) if offer.zone else ())
                for pick in picks[alike]:
                    moves.append(known.get(pick) or self._learn(offer, known, pick))
        return tuple(moves)

    def _learn(self, offer: Offer, known: dict[tuple[str, ...], str], pick: tuple[str, ...]) -> str:
        move = " ".join((offer.phrase, *pick))
        self.parsed[move] = offer, pick, offer.words() + pick
        known[pick] = move
        return move

    def split(self, text: str) -> tuple[Offer, tuple[str, ...]] | None:
        """The offer that a typed move takes up, and its cards in order."""
        words = text.split()
        for offer in self.offers:
            phrase = offer.phrase.split()
            head, cards = words[: len(phrase)], words[len(phrase) :]
            alike = head == phrase or (self.any_order and head[:1] == phrase[:1] and sorted(head) == sorted(phrase))
            if alike and len(cards) == offer.count:
                return offer, tuple(sorted(cards))
        return None

    def read(self, text: str, legal: Sequence[str], zones: Zones, game: CardGame) -> str:
        """The legal move that a typed one stands for."""
        found = self.split(text)
        move = " ".join((found[0].phrase, *found[1])) if found else text
        if move in legal:
            return move
        reason = self._reason(*found, zones, game) if found else self._stray(text, game)
        near = nearest(text, legal) or ""
        hint = f" (nearest: {near!r})" if near and len(legal) > 1 else ""
        raise IllegalMove(f"p{self.turn} can't {text!r}: {reason}{hint}", legal, nearest=near)

    def _stray(self, text: str, game: CardGame) -> str:
        seats = [f"p{seat}" for seat in game.seats]
        for seat in re.findall(r"\bp\d+\b", text):
            if seat not in seats:
                return unknown("seat", seat, seats)
        verbs = dict.fromkeys(offer.phrase.split()[0] for offer in self.offers)
        if text.partition(" ")[0] in verbs:
            return game.refusals.get(text.partition(" ")[0], "that is not among the choices")
        return f"this step calls for {' or '.join(verbs)}"

    def _reason(self, offer: Offer, cards: tuple[str, ...], zones: Zones, game: CardGame) -> str:
        for card in cards:
            if card != HIDDEN and card not in game.layout.kinds(offer.zone):
                return unknown("card", card, game.layout.kinds(offer.zone))
        if cards in offer.but:
            return offer.why or "the rules don't allow that pick"
        for card in cards:
            if (held := zones[offer.zone].count(card)) < cards.count(card) and card != HIDDEN:
                amount = f"only {held}" if held else "no"
                return f"{game.layout.zones[offer.zone].title} holds {amount} {game.card(card).name}"
        if HIDDEN in cards:
            return "the card was seen, so it must be named"
        return offer.why or "the cards don't allow it"

    def audience(self, offer: Offer, layout: Layout) -> Iterable[int | None]:
        return {self.turn, *offer.seen_by, *layout.viewers.get(offer.zone, ())} if offer.secret else layout.everyone

    def mask(self, move: str, seat: int | None, layout: Layout) -> str:
        offer = self.parsed[move][0]
        return move if seat in self.audience(offer, layout) else offer.masked()


@lru_cache(4096)
def _words(phrase: str) -> Answer:
    verb, *rest = phrase.split()
    return verb, *(int(word.lstrip("p")) if re.fullmatch(r"p?\d+", word) else word for word in rest)


def tidy(move: object) -> str:
    return " ".join(str(move).lower().split())

"""The table with the real cards on it, on which games are played."""

from bisect import insort
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tablekit.core.facts import ALWAYS, NEVER, Fact
from tablekit.core.table.events import Audience, Event
from tablekit.core.table.layout import joined, without
from tablekit.core.table.mistakes import misuse
from tablekit.core.table.offers import Answer
from tablekit.core.table.together import SimultaneousChoice
from tablekit.core.table.verbs import Table

_without_kit = lru_cache(4096)(without)


class TrueTable(Table):
    """Every card is known here, so each verb's answer is simply read off the zones."""

    def _carry(self, card: Any, source: str, to: str, place: int | None, audience: Audience) -> Any:
        zones = self._zones
        cards = [*zones[source]]
        try:
            cards.remove(card)
        except ValueError:
            if not (isinstance(card, int) and 0 < card <= len(cards)):
                raise misuse("move", f"the rules move {card!r} from {source}, which doesn't hold it") from None
            card = cards.pop(card - 1)
        zones[source] = tuple(cards)
        cards = [*zones[to]]
        if to in self._layout.rows:
            cards.insert(len(cards) if place is None else place - 1, card)
        else:
            insort(cards, card)
        zones[to] = tuple(cards)
        return card

    def _carry_all(self, routes: Mapping[str, str]) -> None:
        zones = self._zones
        moving = []
        for source, to in routes.items():
            moving.append((to, zones[source]))
            zones[source] = ()
        for to, cards in moving:
            zones[to] = tuple(sorted(zones[to] + cards))

    def _carry_kit(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        kit = kits[self._zones[by][0]]
        self._zones[source] = _without_kit(self._zones[source], tuple(kit))
        self._zones[zone] = tuple(sorted([*self._zones[zone], *kit]))

    def _discard(
        self, kind: type[Event], zone: str, to: str, plain: tuple[str, ...], kinds: Collection[str] | None
    ) -> tuple[str, ...]:
        if plain:
            self._zones[zone] = without(self._zones[zone], plain)
            self._zones[to] = joined(self._zones[to], plain)
        return plain

    def _look(self, zone: str, seats: Audience) -> tuple[str, ...]:
        return self._zones[zone]

    def _lay_open(self, zones: Sequence[str]) -> dict[str, tuple[str, ...]]:
        held = self._zones
        return {zone: held[zone] for zone in zones}

    def _need(self, shown: Mapping[str, tuple[str, ...]]) -> None:
        pass

    def _look_mixed(self, name: str, zones: Sequence[str], known: tuple[str, ...]) -> tuple[str, ...]:
        return known

    def _read(self, zone: str, attribute: str, seats: Audience) -> Sequence[str]:
        values = self._values(zone, attribute, self._zones[zone])
        return values if zone in self._layout.rows else sorted(values)

    def _locate(self, card: str, zones: Iterable[str]) -> list[str]:
        return [zone for zone in zones if card in self._zones[zone]]

    def _test(self, name: str, fact: Fact, yes: str, no: str, seats: Audience) -> bool:
        return fact.test(self._cards)

    def _known(self, facts: tuple[Fact, ...]) -> list[Fact]:
        return [ALWAYS if truth else NEVER for truth in self._game.reasoning.truths(facts, self._work)]

    def _unseal(self, asked: SimultaneousChoice, answers: list[Any]) -> list[Answer]:
        return answers

    def _cards(self, zone: str) -> tuple[str, ...]:
        return self._zones[zone] if zone in self._zones else self._layout.read(self._zones, zone)

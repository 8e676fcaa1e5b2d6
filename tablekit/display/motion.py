"""Which cards travelled in the last step, and from where to where.

It is worked out from what is drawn before and after the step, and from the step as the same viewer saw it. Nothing
else goes in, so a motion can show no more than the viewer knows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tablekit.core.table.events import Step
from tablekit.core.table.layout import HIDDEN, Layout
from tablekit.display.frames import Flight

Lying = Mapping[str, tuple[str, ...]]
"""Each zone's cards as they are drawn, with ``?`` for those face down."""


class Passage(NamedTuple):
    """One card going from a zone to another."""

    source: str
    target: str
    card: str


def passages(
    before: Lying, after: Lying, step: Step, transfers: Sequence[tuple[str, str, Sequence[str]]]
) -> list[Passage]:
    """The step's own account of what moved, in order, and then whatever it takes to get from `before` to `after`."""
    held = {zone: list(cards) for zone, cards in before.items()}
    found = list(_reported(before, after, step, transfers))
    for source, target, card in found:
        _take(held[source], card)
        held[target].append(card)
    return found + _balancing(held, after)


def flights(moved: Sequence[Passage], before: Lying, after: Lying, layout: Layout) -> tuple[Flight, ...]:
    """The same between spots. Cards that take the same way fly as one."""
    ways = []
    for source, target, card in moved:
        # Of the backs in a row, these pictures don't tell which one left, so it flies from the row as a whole.
        start = source if source in layout.rows else _spot(source, card, before)
        ways.append(
            Flight(start, _place(target, before, after) if target in layout.rows else _spot(target, card, after))
        )
    return tuple(dict.fromkeys(ways))


def _reported(
    before: Lying, after: Lying, step: Step, transfers: Sequence[tuple[str, str, Sequence[str]]]
) -> Iterator[Passage]:
    words = step.move.split()
    if len(step.zones) == 2 and len(words) == 2:  # A blind draw: a deal to two zones has a "/" between them.
        yield Passage(step.zones[0], step.zones[1], words[1])
    for source, target, cards in transfers:
        yield from (Passage(source, target, card) for card in cards)
    for event in step.events:
        for card in event.cards if event.kind in ("pairs", "shed") else ():
            grown = [zone for zone in after if zone != event.subject and len(after[zone]) > len(before[zone])]
            if grown:
                target = max(grown, key=lambda zone: after[zone].count(card) - before[zone].count(card))
                yield Passage(event.subject, target, card)


def _take(cards: list[str], card: str) -> None:
    if card in cards:
        cards.remove(card)
    elif HIDDEN in cards:
        cards.remove(HIDDEN)
    else:  # An unseen card left a known hand, so which cards stay is no longer known.
        cards[:] = [HIDDEN] * (len(cards) - 1)


def _balancing(held: Mapping[str, Sequence[str]], after: Lying) -> list[Passage]:
    """Pair off what zones have lost with what others have gained: like cards first, then the rest in order."""
    lost: list[tuple[str, str]] = []
    gained: list[tuple[str, str]] = []
    for zone, cards in after.items():
        if tuple(held[zone]) == cards:
            continue
        was = Counter(held[zone])
        now = Counter(cards)
        growth = len(cards) - len(held[zone])
        if HIDDEN not in was and HIDDEN not in now:
            lost += [(zone, card) for card in (was - now).elements()]
            gained += [(zone, card) for card in (now - was).elements()]
        elif growth > 0:  # A card that is only turned over or forgotten has not moved, so only the size counts.
            gained += [(zone, card) for card in [*(now - was).elements(), *[HIDDEN] * growth][:growth]]
        else:
            lost += [(zone, HIDDEN)] * -growth
    found = []
    unmatched = []
    for target, card in gained:
        source = next((zone for zone, its in lost if its == card != HIDDEN), None)
        if source is None:
            unmatched.append((target, card))
        else:
            lost.remove((source, card))
            found.append(Passage(source, target, card))
    rest = [Passage(source, target, card) for (source, _), (target, card) in zip(lost, unmatched, strict=False)]
    return [passage for passage in found + rest if passage.source != passage.target]


def _spot(zone: str, card: str, lying: Lying) -> str:
    return f"{zone}/{card if card in lying[zone] else HIDDEN}"


def _place(row: str, before: Lying, after: Lying) -> str:
    """Where a card came to lie: at the end of a row that grew, or else at the one place that changed."""
    if len(after[row]) > len(before[row]):
        return f"{row}#{len(after[row])}"
    changed = [at for at, (was, now) in enumerate(zip(before[row], after[row], strict=False), 1) if was != now]
    return f"{row}#{changed[0]}" if len(changed) == 1 else row

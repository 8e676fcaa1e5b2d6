"""Adds up a row aloud, for a fact that gives cards weights, such as their points."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from tablekit.core.facts import AtLeast, Fact
from tablekit.core.seating import listing
from tablekit.knowledge.proof.bounds import Bounds
from tablekit.knowledge.proof.grounds import Basis, Ground
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker


def is_sum(fact: Fact | None) -> bool:
    """Does the fact give cards weights?"""
    return bool(_sums(fact))


def _sums(fact: Fact | None) -> list[AtLeast]:
    atoms = [] if fact is None else [part for part in fact.walk() if isinstance(part, AtLeast)]
    return [atom for atom in atoms if any(abs(weight) > 1 for _, _, weight in atom.terms)]


def added_up(speaker: Speaker, inference: Inference) -> Iterator[str]:
    """A clause for each zone that the fact adds up: its cards' figures, as far as they are known, and their total."""
    atoms = _sums(inference.fact)
    if not atoms or not inference.bounds:
        return
    known = Bounds(speaker.piles, [Ground(bound, Basis.SIGHT, 0, 0) for bound in inference.bounds])
    known.spread()
    figures: dict[str, Mapping[str, int]] = {}
    for atom in atoms:
        for zone, signed in atom.by_zone:
            # A zone on the far side of a comparison has its weights negated.
            sign = -1 if sum(signed.values()) < 0 else 1
            figures.setdefault(zone, {card: sign * weight for card, weight in signed.items()})
    unit = _unit(speaker, next(iter(figures.values())))
    empty = []
    for zone, weights in figures.items():
        piles = [pile for pile, _ in speaker.piles.at(zone, speaker.piles.observed.now(zone), speaker.last)]
        if not piles:
            empty.append(speaker.zone(zone))
            continue
        ranges = [_range(known, pile, weights) for pile in piles]
        low, high = sum(low for low, _ in ranges), sum(high for _, high in ranges)
        terms = " + ".join(_figure(*ends) for ends in ranges)
        total = f"{low}{unit}" if low == high else f"between {low} and {high}{unit}"
        if len(ranges) > 1:
            total = f"{terms} = {total}" if low == high else f"{terms}, which is {total}"
        verb = "count" if speaker.words.is_plural(speaker.zone(zone)) else "counts"
        needed = f", and it takes {atoms[0].least}" if len(atoms) == len(figures) == 1 else ""
        yield f"{speaker.zone(zone)} {verb} {total}{needed}"
    if empty:
        yield f"there is no card in {listing(empty, 'or')}"


def _range(known: Bounds, pile: Pile, weights: Mapping[str, int]) -> tuple[int, int]:
    terms: Sequence[tuple[int, int]] = [(count, weights.get(card, 0)) for card, count in pile.counts.items()]
    return known.least_sum(terms)[0], -known.least_sum([(count, -weight) for count, weight in terms])[0]


def _figure(low: int, high: int) -> str:
    return f"({low} to {high})" if low < high else f"({low})" if low < 0 else str(low)


def _unit(speaker: Speaker, weights: Mapping[str, int]) -> str:
    """What the cards print after these figures, such as " MP"."""
    notes = {re.sub(rf"^{weight}\b", "", speaker.view.game.card(card).note) for card, weight in weights.items()}
    return next(iter(notes)) if len(notes) == 1 else ""

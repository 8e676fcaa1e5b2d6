"""A belief as a grid of hidden zones by cards: is each card there, and how likely is that?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.facts import Fact, holds
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.sampling.posterior import UniformPosterior

Status = Literal["certain", "impossible", "possible", "undecided"]


class Cell(NamedTuple):
    """One card in one hidden zone. The status is proved, whatever anyone's strategy."""

    zone: str
    card: str
    probability: Estimate
    status: Status


def hidden_places(view: TableView) -> Iterator[str]:
    """The zones with cards that the seat can't see into. A row goes place by place."""
    layout = view.game.layout
    for zone in layout.zones:
        size = view.size(zone)
        if size and view.seat not in layout.viewers[zone]:
            yield from [f"{zone}#{place}" for place in range(1, size + 1)] if zone in layout.rows else [zone]


def status_of(is_known: bool | None, is_known_false: bool | None) -> Status:
    if is_known or is_known_false:
        return "certain" if is_known else "impossible"
    return "undecided" if None in (is_known, is_known_false) else "possible"


def cells_from(places: Sequence[str], uniform: UniformPosterior, modelled: UniformPosterior) -> Iterator[Cell]:
    """Every cell, a zone at a time. What is known comes from even play, and the probabilities from the model."""
    statuses: dict[tuple[str, str], Status] = {}
    claims: dict[tuple[str, str], Fact] = {}
    for place in places:
        for card, presence in uniform.presence(place).items():
            if presence.ever and not presence.always:
                statuses[place, card] = "possible"
                continue
            statuses[place, card] = "certain" if presence.always else "impossible"
            if not presence.is_listed:  # what holds throughout a sample still needs a proof
                claims[place, card] = holds(place, card) if presence.always else ~holds(place, card)
    for cell, is_proved in zip(claims, uniform.knows_each(list(claims.values())), strict=True):
        if not is_proved:
            statuses[cell] = "undecided" if is_proved is None else "possible"

    for place in places:
        for card, presence in modelled.presence(place).items():
            status = statuses[place, card]
            is_sure = status in ("certain", "impossible")
            yield Cell(place, card, Estimate(status == "certain") if is_sure else presence.probability, status)

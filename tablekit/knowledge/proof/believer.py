"""What a reason asks of the belief that it explains. `Belief` makes reasons, so they know it only by this protocol."""

from __future__ import annotations

from typing import Protocol

from tablekit.core.cardgame import TableState
from tablekit.core.facts import Fact
from tablekit.core.protocol import CHANCE, State, View
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.information_set import InformationSet
from tablekit.knowledge.policy.shifts import Shift
from tablekit.knowledge.proof.steps import cells_of
from tablekit.language.wording import whereabouts

FEW_SAMPLES = 1600
"""Those of a belief that a reason works out on the side, such as one at an earlier step."""


class Believer(Protocol):
    view: View
    information_set: InformationSet

    @property
    def model(self) -> str: ...
    @property
    def given(self) -> Fact | None: ...
    def knows(self, fact: Fact) -> bool | None: ...
    def probability(self, fact: Fact) -> Estimate: ...
    def worlds(self, n: int) -> list[State]: ...
    def shifts(self, fact: Fact) -> list[Shift]: ...
    def counter_example(self, fact: Fact) -> State | None: ...
    def of_view(self, view: View, samples: int) -> Believer: ...


def world_in_sentences(world: State | None, seat: int | None, fact: Fact) -> list[str]:
    """The zones that a fact speaks of and the unseen ones with its cards, or else the world's moves."""
    if not isinstance(world, TableState):
        return list(world.history if world else ())
    layout = world.game.layout
    cards = {card for _, card in cells_of(fact)}
    unseen = [zone for zone in layout.zones if seat not in layout.viewers[zone] and world.cards(zone)]
    zones = [*fact.zones, *(zone for zone in unseen if not cards or cards & set(world.cards(zone)))]
    lines = whereabouts(world, dict.fromkeys(zones))
    # What others know also depends on the secret moves that led there.
    steps = [] if fact.about_cards else zip(world.view(seat).steps, world.steps, strict=True)
    for number, (seen, step) in enumerate(steps, 1):
        if step.turn != CHANCE and seen.move != step.move:
            lines.append(f"Step {number}: {world.game.tell(step)[0]}")
    return lines

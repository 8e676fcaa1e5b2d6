"""Why a seat knows something, or a world that shows why it doesn't."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tablekit.core.facts import Fact
from tablekit.core.narration import sentence
from tablekit.core.observer.constraints import Clue
from tablekit.core.protocol import CHANCE, State, View, seat_name
from tablekit.core.seating import named
from tablekit.core.table.state import TableState
from tablekit.core.table.view import TableView
from tablekit.knowledge.proof.arguments import argument, least_clues
from tablekit.knowledge.sampling.posterior import UniformPosterior
from tablekit.language.wording import Reason, cells_of, in_words, whereabouts


@dataclass(frozen=True, repr=False)
class Why:
    """If `known`, the `steps` lead to the fact, and the `clues` force it. If not, it is false in `world`."""

    view: View
    fact: Fact
    known: bool | None
    names: Sequence[str] = ()
    world: State | None = None
    remark: str = ""
    proof: tuple[UniformPosterior, Fact] | None = field(default=None, compare=False)
    """What the fact says of the cards, and the constraints that prove it."""

    @cached_property
    def steps(self) -> tuple[Reason, ...]:
        """The argument, a sentence at a time."""
        if self.proof is None or not isinstance(self.view, TableView):
            return ()
        return tuple(
            step._replace(sentence=named(step.sentence, self.names)) for step in argument(self.view, *self.proof)
        )

    @cached_property
    def clues(self) -> tuple[Clue, ...]:
        """Observations that force the fact, none of them needless."""
        if self.proof is None:
            return ()
        found = least_clues(*self.proof, first={clue for step in self.steps for clue in step.clues})
        return tuple(self.proof[0].observed.clues[clue] for clue in found)

    @property
    def verdict(self) -> str:
        who, fact = seat_name(self.view.seat), in_words(self.fact, self.view.game)
        words = {
            True: f"{who} knows that {fact}",
            False: f"{who} does not know that {fact}",
            None: f"undecided: no proof that {who} knows that {fact}, and no counter-example, was found",
        }
        return named(f"{sentence(words[self.known])} {self.remark}".strip(), self.names)

    @property
    def otherwise(self) -> list[str]:
        """The other world in sentences: the zones that the fact speaks of, or else its moves."""
        if not isinstance(world := self.world, TableState):
            return list(world.history if world else ())
        layout = world.game.layout
        cards = {card for _, card in cells_of(self.fact)}
        unseen = [zone for zone in layout.zones if self.view.seat not in layout.viewers[zone] and world.cards(zone)]
        zones = [*self.fact.zones, *(zone for zone in unseen if not cards or cards & set(world.cards(zone)))]
        lines = whereabouts(world, dict.fromkeys(zones))
        # What others know also depends on the secret moves that led there.
        steps = [] if self.fact.about_cards else zip(world.view(self.view.seat).steps, world.steps, strict=True)
        for number, (seen, step) in enumerate(steps, 1):
            if step.turn != CHANCE and seen.move != step.move:
                lines.append(f"Step {number}: {world.game.tell(step)[0]}")
        return [named(line, self.names) for line in lines]

    def __repr__(self) -> str:
        if self.world is not None:
            lines = ["All that was seen also fits this:", *self.otherwise]
            return f"{self.verdict} " + "\n  ".join(lines)
        return self.verdict + "".join(f"\n  ({n}) {step.sentence}" for n, step in enumerate(self.steps, 1))

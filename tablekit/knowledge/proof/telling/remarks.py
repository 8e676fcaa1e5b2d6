"""A step is told as remarks, each of which says some of its grounds. `seen`, `moves` and `rules` make them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.bounds import Bounds
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile, Piles
from tablekit.knowledge.proof.telling.clauses import Speaker

MOST_LISTED = 3
"""More steps or moves than this are summed up, and left to the details."""
RULES = 10**6
"""The time of a remark that states a rule, which puts it after all that was seen."""


class Remark(NamedTuple):
    """One clause of a step. `brief` is what the key idea says of it, if anything."""

    step: int
    text: str
    brief: str
    grounds: Sequence[Ground]

    @classmethod
    def of(cls, step: int, text: str, grounds: Sequence[Ground] = ()) -> Remark:
        """A remark that the key idea says in full."""
        return cls(step, text, text, grounds)


class Shown:
    """The bounds that some inferences' own grounds and premises put on each count. A summary may say no more."""

    def __init__(self, piles: Piles, inferences: Sequence[Inference], without: Ground | None = None) -> None:
        grounds = [ground for one in inferences for ground in one.grounds if ground is not without]
        cited = [Ground(premise.claim, Basis.SUPPOSED, 0, 0) for one in inferences for premise in one.premises]
        self._bounds = Bounds(piles, [*grounds, *cited])
        if self._bounds.spread():  # anything would follow from a contradiction
            self._bounds = Bounds(piles, [])

    def least(self, pile: Pile, card: str) -> int:
        return self._bounds.least_sum([(pile.counts[card], 1)])[0]

    def most(self, pile: Pile, card: str) -> int:
        return -self._bounds.least_sum([(pile.counts[card], -1)])[0]


class Citations:
    """What some inferences that are told as one step stand on, and which of that has been said."""

    def __init__(self, speaker: Speaker, inferences: Sequence[Inference]) -> None:
        self.speaker = speaker
        self.inferences = inferences
        self.me = seat_name(speaker.view.seat)
        self.grounds = list(dict.fromkeys(ground for inference in inferences for ground in inference.grounds))
        self.claims = [part for inference in inferences for part in inference.claim.inequalities()]
        self.claimed = self.piles(self.claims)
        premises = [premise for inference in inferences for premise in inference.premises]
        self.cited = self.piles(part for premise in premises for part in premise.claim.inequalities())
        self.said: set[Ground] = set()

    def remarks(self, makers: Iterable[Callable[[Citations], Iterator[Remark]]]) -> list[Remark]:
        """Each maker says what those before it left. The remarks come in the order of the game, with the rules last."""
        once: dict[str, Remark] = {}
        for make in makers:
            for remark in make(self):
                earlier = once.get(remark.text, remark._replace(grounds=()))
                once[remark.text] = earlier._replace(grounds=[*earlier.grounds, *remark.grounds])
                self.said.update(remark.grounds)
        return _merged(sorted(once.values(), key=_moment))

    def unsaid(self, basis: Basis) -> list[Ground]:
        return [ground for ground in self.grounds if ground.basis is basis and ground not in self.said]

    def on_piles(self, basis: Basis) -> list[tuple[Ground, Pile]]:
        """Those still unsaid that are about one pile, each with its pile."""
        return [(ground, ground.pile) for ground in self.unsaid(basis) if ground.pile]

    def piles(self, inequalities: Iterable[Inequality]) -> set[Pile]:
        return {self.speaker.piles.cells[count][0] for part in inequalities for count, _ in part.terms}

    def piles_of(self, grounds: Iterable[Ground]) -> set[Pile]:
        return self.piles(bounds_of(grounds))

    @cached_property
    def shown(self) -> Shown:
        return Shown(self.speaker.piles, self.inferences)

    @cached_property
    def cards(self) -> list[str]:
        """Those that the claims speak of."""
        cells = self.speaker.piles.cells
        return self.speaker.ordered(cells[count][1] for part in self.claims for count, _ in part.terms)

    @cached_property
    def pairless(self) -> set[int | None]:
        """The clues that a hand has no pair."""
        limits = self.speaker.piles.observed.limits
        return {limit.clue for limit in limits if not limit.least and set(limit.most.values()) == {1}}

    @cached_property
    def links(self) -> list[Pile]:
        """The piles of zones whose making the step cites, in order."""
        made = {
            ground.pile for ground in self.grounds if ground.basis is Basis.MOVED and ground.pile and ground.pile.zone
        }
        return sorted(made, key=self.speaker.piles.all.index)

    @cached_property
    def ways(self) -> dict[Pile, dict[int, str]]:
        """For moving cards, the zone that they left, by -1, and that they came to, by 1, as far as it is cited."""
        ways: dict[Pile, dict[int, str]] = {}
        for pile in self.links:
            if len(pile.parts) == 2 and not pile.bundle:
                part, sign = pile.parts[1]
                ways.setdefault(part, {})[sign] = pile.zone
        for ground in self.grounds:
            if ground.basis is Basis.TAKEN and ground.pile:
                ways.setdefault(ground.pile, {})[-1] = ground.pile.source
        return ways

    def rule_in(self, ground: Ground) -> str:
        """The rule that a clue quotes in brackets."""
        clues = self.speaker.piles.observed.clues
        found = ground.clue is not None and re.search(r"\((.+)\)\.$", clues[ground.clue].sentence)
        return found[1] if found else ""


def at_steps(steps: Iterable[int]) -> str:
    numbers = [str(step) for step in sorted(set(steps))]
    if len(numbers) > MOST_LISTED:
        return f"from step {numbers[0]} to step {numbers[-1]}"
    return f"at {'steps' if numbers[1:] else 'step'} {listing(numbers)}"


def bounds_of(grounds: Iterable[Ground]) -> list[Inequality]:
    return [part for ground in grounds for part in ground.statement.inequalities()]


def number_in(ground: Ground) -> int:
    """The copies that a ground puts in its piles, or the negative of the most that it allows."""
    return next((part.least for part in ground.statement.inequalities()), 0)


def _moment(remark: Remark) -> tuple[int, bool]:
    """What is in sight after a step comes after the moves of that step."""
    return remark.step, {ground.basis for ground in remark.grounds} in ({Basis.SIGHT}, {Basis.SHARED})


def _merged(remarks: Sequence[Remark]) -> list[Remark]:
    """Says "p0 has three cards" and "p0 has no pair" together."""
    merged: list[Remark] = []
    for remark in remarks:
        found = re.match(r"p\d+ has ", remark.text)
        if found and merged and merged[-1].text.startswith(found[0]):
            text = f"{merged[-1].text} and {remark.text.removeprefix(found[0])}"
            merged[-1] = Remark.of(remark.step, text, [*merged[-1].grounds, *remark.grounds])
        else:
            merged.append(remark)
    return merged

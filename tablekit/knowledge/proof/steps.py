"""The steps of a reason, as a screen or a notebook shows them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.facts import AtLeast, Fact
from tablekit.core.protocol import State

STEP_WORDS = 6
SUPPOSED_WORDS = 30
MOST_SENTENCES = 3
Cells = tuple[tuple[str, str], ...]
"""Zones, each with a card that is spoken of there. A place in a row is written as in `embalming#2`."""


@dataclass(frozen=True, repr=False)
class Reason:
    """One step of a reason.

    Attributes
    ----------
    sentence : str
        What the step says, with the players' names.
    step : int
        The move that it links to, counting from 1; 0 is the start of the game.
    cards : tuple of (str, str)
        The zones and cards to light on the table as it lay after that move.
    premises : tuple of int
        The earlier steps that it builds on, counting from 1.
    details : tuple of Reason
        The single observations that the sentence sums up, to be folded under it. Each links to its own move.
    depth : int
        How many suppositions it stands under, for indenting.

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    >>> tk.belief(view).why("p0 holds the King").steps[0].cards
    (('hand:p0', 'k'),)
    """

    sentence: str
    step: int
    cards: Cells = ()
    premises: tuple[int, ...] = ()
    details: tuple[Reason, ...] = ()
    depth: int = 0
    logic: tuple[object, ...] = field(default=(), compare=False)
    """What the step claims and stands on, in a form that a program can check."""

    def reworded(self, reword: Callable[[str], str]) -> Reason:
        """The same step with its sentence and its details passed through a function."""
        details = tuple(detail.reworded(reword) for detail in self.details)
        return replace(self, sentence=reword(self.sentence), details=details)

    def renumbered(self, before: int) -> Reason:
        """The same step, in an argument that has so many more steps before it."""
        words = self.sentence
        for premise in sorted(self.premises, reverse=True):
            words = re.sub(rf"\({premise}\)", f"({premise + before})", words)
        return replace(self, sentence=words, premises=tuple(premise + before for premise in self.premises))

    def __repr__(self) -> str:
        return self.sentence


class Conclusion(NamedTuple):
    """What the steps up to one have shown to the seat of `view`, and `by` which kind of argument.

    "cards": the step's last inference is the claim. "shared": it is what the claim's knowers know, and they saw all
    that it uses. "sight": the knower has seen every card in question. "doubt": each of `worlds` is one that the knower
    can't rule out. "logic": the claim follows from the conclusions that are cited, by what "knows" means.
    """

    claim: Fact
    by: Literal["cards", "shared", "sight", "doubt", "logic"]
    view: TableView
    worlds: tuple[State, ...] = ()


def happening(view: TableView, step: int) -> list[str]:
    """A step as the game's log tells it, counting from 1: the move and the first things that followed."""
    told = [line for line in view.game.tell(view.steps[step - 1]) if not line.startswith("Its text")]
    return told[:MOST_SENTENCES]


def cells_of(fact: Fact) -> Cells:
    """The zones and cards that a fact speaks of."""
    atoms = (atom for atom in fact.walk() if isinstance(atom, AtLeast))
    return tuple(dict.fromkeys((zone, card) for atom in atoms for zone, card, _ in atom.terms))


@dataclass(frozen=True)
class Argument:
    """A key idea and its steps. Unless `is_argued`, the steps only list clues, and admit that no argument was found."""

    idea: str
    steps: tuple[Reason, ...]
    is_argued: bool = True

    def concluding(self, conclusion: Conclusion) -> Argument:
        """The same, with what its last step shows."""
        *steps, last = self.steps
        return replace(self, steps=(*steps, replace(last, logic=(*last.logic, conclusion))))

    @property
    def length(self) -> int:
        """Its words, with something added for each step, and more for one that stands under a supposition."""
        return sum(len(step.sentence.split()) + STEP_WORDS + SUPPOSED_WORDS * step.depth for step in self.steps)

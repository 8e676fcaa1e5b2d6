"""What the belief panel needs worked out: splits, counts, example tables, grids and answers.

Each method gives its result if it is ready, and otherwise asks for it and gives None. A piece of work is handed all
that it needs, since the panel may have moved on by the time that it runs.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, State, View
from tablekit.core.seating import named
from tablekit.display.grids import Grid, grid_of
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.estimates import rough_count
from tablekit.language.topics import card_topic, natural_questions
from tablekit.ui.answers import Answer, answer
from tablekit.ui.background import Results
from tablekit.ui.possible_worlds import Example, SeatChance, Share, examples_of, seat_chances, shares_of, world_with

FEW_PARTS = 4
"""So few parts leave room to split each again, on the game's next question."""
MOST_PARTS = 12
"""More than this, and few would have room for words, so the reader has to ask for them."""
MOST_TRIED = 7
Question = str | Fact
NOTHING = ""
"""In place of a second question."""


class Scope(NamedTuple):
    """An information set that the panel has gone into: a seat's own, a part of one, or one on an imagined table."""

    view: View
    model: str
    """The label of the model of play."""
    crumb: str = ""
    first: Question | None = None
    second: Question | None = None
    """The questions that the reader chose. With None, the game's natural ones are asked."""
    given: Fact | None = None
    world: State | None = None
    """The imagined table that the view is of."""

    @property
    def key(self) -> tuple[View, Fact | None, str]:
        """All that its belief depends on."""
        return self.view, self.given, self.model

    @property
    def question(self) -> Question | None:
        """What it is split on first. A game without cards has no question, and is split into its histories."""
        return next(iter(natural(self.view.game, self.view.seat)), None) if self.first is None else self.first


class SplitSet(NamedTuple):
    """A set as it was split: the first question as it was read, the second that was used, and the model in words."""

    question: str
    second: Question
    shares: tuple[Share, ...]
    model: str
    seats: tuple[SeatChance, ...]


class BeliefResults:
    """Work with a `label` is waited for, and work without one is done quietly when there is time."""

    def __init__(self, results: Results, names: Sequence[str], models: Mapping[str, Policies], samples: int | None):
        self._results = results
        self._names = names
        self._models = models
        self._belief = lru_cache(3)(partial(_belief, models, samples))

    def belief(self, scope: Scope) -> Belief:
        """The belief itself, which this waits for."""
        return self._belief(*scope.key)

    def grid(self, scope: Scope, label: str = "") -> Grid | None:
        """Every hidden card against every place."""
        return self._results.need(("grid", scope.key), label, lambda: grid_of(self.belief(scope), self._names))

    def split(self, scope: Scope, label: str = "") -> SplitSet | None:
        """The set, split on the scope's questions."""
        return self._results.need(("split", scope.key, scope.question, scope.second), label, lambda: self._split(scope))

    def count(self, scope: Scope, label: str = "") -> str | None:
        """How many tables the set holds, in words. No model changes that."""
        key = "count", scope.view, scope.given
        return self._results.need(key, label, lambda: rough_count(self.belief(scope).positions()))

    def examples(self, scope: Scope, fact: Fact, wanted: int, label: str = "") -> list[Example] | None:
        """Up to so many tables of the set on which a fact is true."""
        key = "examples", scope.key, fact, wanted
        return self._results.need(key, label, lambda: examples_of(self.belief(scope), fact, wanted))

    def world(self, scope: Scope, example: Example, label: str = "") -> State | None:
        """A whole game that ends on an example's table."""
        work = partial(world_with, example, scope.view, self._models[scope.model])
        return example.world or self._results.need(("world", scope.key, example), label, work)

    def answer(self, scope: Scope, fact: Fact, real: State | None) -> Answer | None:
        """Whether the seat knows a fact, and why."""
        key = "answer", scope.key, fact, real
        return self._results.need(key, "Answering", lambda: answer(self.belief(scope), fact, self._names, real))

    def _split(self, scope: Scope) -> SplitSet:
        held = self.belief(scope)
        game = scope.view.game
        asked = [] if scope.question is None else [scope.question]
        second = NOTHING if scope.second is None else scope.second
        split = held.split(*asked, *([] if second == NOTHING else [second]), names=self._names)
        if scope.second is None and len(split) <= FEW_PARTS:
            for other in _second_questions(game, scope.view.seat):
                finer = split if other == scope.question else held.split(*asked, other, names=self._names)
                if len(finer) > len(split):
                    if len(finer) <= MOST_PARTS:
                        split = finer
                        second = other
                    break
        model = named(held.model.partition(", supposing")[0], self._names)
        return SplitSet(split.questions[0], second, shares_of(split, game), model, seat_chances(split, game))


@lru_cache(64)
def natural(game: Game, seat: int | None) -> Sequence[str]:
    """The game's natural questions, less any about a card that its options leave out."""
    questions = []
    for question in natural_questions(game, seat):
        with suppress(ValueError):
            card_topic(question, game)
            questions.append(question)
    return questions


def _second_questions(game: Game, seat: int | None) -> list[str]:
    """The game's natural questions, and then a few of the cards of which there is only one."""
    asked = natural(game, seat)
    if not isinstance(game, CardGame):
        return []
    layout = game.layout
    sorts = {layout.sort_of.get(question) for question in asked}
    unique = [card for card, copies in layout.copies.items() if copies == 1 and layout.sort_of[card] in sorts]
    return list(dict.fromkeys([*asked, *unique]))[:MOST_TRIED]


def _belief(models: Mapping[str, Policies], samples: int | None, view: View, given: Fact | None, model: str) -> Belief:
    return belief(view, policy=models[model], given=given, samples=samples)

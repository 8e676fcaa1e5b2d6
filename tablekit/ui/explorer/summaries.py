"""What a node's box says about its information set: how large it is, and how the seat splits it on one question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.estimates import Estimate, rough_count
from tablekit.language.topics import Outcome, card_topic, natural_questions

BELIEF_SAMPLES = 800

Question = Fact | str | None
"""None stands for the game's natural question."""
BeliefOf = Callable[[View], Belief]


class SetSummary(NamedTuple):
    size: str
    question: str = ""
    answers: tuple[tuple[Outcome, Estimate], ...] = ()
    """Those that are not proved impossible."""

    @property
    def possible(self) -> set[str]:
        return {answer.short for answer, _ in self.answers}


def default_belief(policy: Policies, seed: int) -> BeliefOf:
    return lambda view: belief(view, policy=policy, seed=seed, samples=BELIEF_SAMPLES)


def summarise(view: View, belief_of: BeliefOf, question: Question, names: Sequence[str]) -> SetSummary:
    unit = ("table", "tables") if isinstance(view, TableView) else ("history", "histories")
    try:
        held = belief_of(view)
        count = held.positions()
    except OutOfReach:
        return SetSummary(f"too many {unit[1]} to count")
    except ValueError:
        return SetSummary("the model of play never comes here")
    is_one = round(count) == 1
    size = f"{rough_count(count)} {unit[0] if is_one else unit[1]}"
    is_before_the_deal = isinstance(view, TableView) and not view.steps
    if is_before_the_deal or (is_one and question is None and not natural_questions(view.game, view.seat)):
        return SetSummary(size)
    parts = held.split(*([] if question is None else [question]), names=names)
    return SetSummary(size, parts.questions[0], tuple((part.answers[0], part.probability) for part in parts))


def open_question(view: View, belief_of: BeliefOf, names: Sequence[str]) -> Question:
    """The first of the game's natural questions to which the seat doesn't know the answer."""
    questions = natural_questions(view.game, view.seat)
    if isinstance(view, TableView) and view.steps:
        for question in questions[:-1]:
            if len(summarise(view, belief_of, question, names).answers) > 1:
                return question
    return next(iter(questions), None)


def true_answer(state: State, question: Question, names: Sequence[str], asker: int | None = None) -> str:
    """With all cards open, how the cards really lie as to a question about them."""
    text = question or next(iter(natural_questions(state.game, asker)), None)
    topic = card_topic(text, state.game, names) if isinstance(text, str) else None
    if topic is None:
        return ""
    counts = tuple(sum(card in cards for card in state.cards(zone)) for zone, cards in topic.holdings)
    return named(topic.outcomes([counts], complete=True)[0].label, names) if any(counts) else ""

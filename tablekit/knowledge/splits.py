"""An information set split on questions, into a few parts that have names and probabilities."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from tablekit._util.arguments import whole
from tablekit._util.records import Records
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact, Predicate
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.information_set import InformationSet
from tablekit.language.checks import checked
from tablekit.language.queries import query
from tablekit.language.topics import (
    CardTopic,
    Outcome,
    all_of,
    card_topic,
    natural_questions,
    the_rest,
    yes_and_no,
)
from tablekit.language.wording import in_words

if TYPE_CHECKING:
    import pandas as pd

MOST_ANSWERS = 400
"""A question with more is asked more coarsely: only whether each of a few cards is there."""
COARSE_CARDS = 3
MOST_PARTS = 4000
MOST_SEARCHED = 16
"""Up to this many answers, those that no sample met are looked for one by one. Beyond it, one part stands for them."""


class Splittable(Protocol):
    """What a split needs of a belief."""

    view: View
    information_set: InformationSet

    def _possible(self, facts: Sequence[Fact]) -> list[bool]: ...

    def _probabilities(self, facts: Sequence[Fact]) -> list[Estimate]: ...

    def _examples(self, fact: Fact, n: int) -> list[State]: ...

    def _tables(self, fact: Fact, n: int) -> list[dict[str, tuple[str, ...]]]: ...


@dataclass(frozen=True, repr=False)
class Part:
    """One part of a split: all the worlds of an information set that give the same answers.

    Attributes
    ----------
    label : str
        The answers in the table's words.
    fact : Fact
        True in the worlds of this part, and in no other world of the set.
    probability : Estimate
        The part's share of the whole set. It says whether it is exact.
    answers : tuple
        For each question, the answer's own `label`, its `short` form and its `fact`.

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    >>> part = tk.belief(view).split("queen")[0]
    >>> part.label, part.probability
    ('p1 holds the Queen', 0.5)
    """

    answers: tuple[Outcome, ...]
    probability: Estimate
    _belief: Splittable = field(compare=False)
    _names: Sequence[str] = field(compare=False)

    @property
    def label(self) -> str:
        return "; ".join(answer.label for answer in self.answers).replace("; The ", "; the ")

    @property
    def fact(self) -> Fact:
        return _fact_of(self.answers)

    def split(self, *questions: Fact | str | Iterable[Fact | str]) -> Split:
        """Split this part further.

        Parameters
        ----------
        *questions : str or Fact
            As for `Belief.split`.

        Returns
        -------
        Split
            Parts whose probabilities add up to that of this one.

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(None)
        >>> part = tk.belief(view).split("hand:p0")[0]
        >>> [finer.label for finer in part.split("hand:p1")]
        ['p0 holds the Jack; p1 holds the King', 'p0 holds the Jack; p1 holds the Queen']
        """
        return split(self._belief, questions, self._names, within=self)

    def examples(self, n: int = 2) -> list[State]:
        """Tables that lie in this part.

        Parameters
        ----------
        n : int
            How many are wanted.

        Returns
        -------
        list of State
            Up to `n` states with different cards, each with a history that the seat can't tell from the real one.

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> tk.belief(view).split("queen")[0].examples(1)[0].history
        ('deal k / q',)
        """
        return self._belief._examples(self.fact, whole("n", n, 1, 1000))

    def tables(self, n: int = 2) -> list[dict[str, tuple[str, ...]]]:
        """Only the hidden cards of some tables in this part, which is far quicker than `examples`.

        Parameters
        ----------
        n : int
            How many are wanted.

        Returns
        -------
        list of dict
            Up to `n` different tables. Each has the cards of every zone that the seat can't see into, with a row
            place by place, as in "embalming#2".

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> tk.belief(view).split("queen")[0].tables(1)[0]["hand:p1"]
        ('q',)
        """
        return self._belief._tables(self.fact, whole("n", n, 1, 1000))

    def __repr__(self) -> str:
        return f"<{self.label}: {self.probability}>"


class Split(list[Part]):
    """The parts of an information set, likeliest first. No two share a world, and together they hold all of them.

    Attributes
    ----------
    questions : tuple of str
        Each question as it was read.

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    >>> tk.belief(view).split("hand:p1")
    What is in p1's hand?
      p1 holds the Jack: 0.5
      p1 holds the Queen: 0.5
    """

    def __init__(self, parts: Iterable[Part], questions: Sequence[str]) -> None:
        super().__init__(parts)
        self.questions = tuple(questions)

    def records(self) -> Records:
        """The parts as rows.

        Returns
        -------
        Records
            For each part its `label`, its `probability` with `low` and `high`, and whether that is `exact`.

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> tk.belief(view).split("queen").records()[0]["label"]
        'p1 holds the Queen'
        """
        return Records({"label": part.label, **part.probability.columns("probability")} for part in self)

    def to_frame(self) -> pd.DataFrame:
        """The same rows as a table. This needs pandas.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> len(tk.belief(view).split("queen").to_frame())
        2
        """
        return self.records().to_frame()

    def __repr__(self) -> str:
        return "\n".join([" ".join(self.questions), *(f"  {part.label}: {part.probability}" for part in self)])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))


def split(
    belief: Splittable,
    questions: Iterable[Fact | str | Iterable[Fact | str]],
    names: Sequence[str],
    within: Part | None = None,
) -> Split:
    """The belief's set, or one part of it, split on each question in turn."""
    view = belief.view
    asked = [one for given in questions for one in (given if isinstance(given, list | tuple) else [given])]
    rows: list[tuple[Outcome, ...]] = [within.answers if within else ()]
    readings = []
    for question in asked or natural_questions(view.game, view.seat)[:1] or [None]:
        reading, answers = _answers(belief.information_set, question, names)
        readings.append(named(reading, names))
        answers = [one._replace(label=named(one.label, names), short=named(one.short, names)) for one in answers]
        if len(rows) * len(answers) > MOST_PARTS:
            raise OutOfReach(f"these questions give over {MOST_PARTS:,} parts: ask fewer, and then split one part")
        rows = [(*row, answer) for row in rows for answer in answers]
        possible = belief._possible([_fact_of(row) for row in rows])
        rows = [row for row, kept in zip(rows, possible, strict=True) if kept]
    whole_share = within.probability if within else Estimate(1)
    shares = [whole_share] if len(rows) == 1 else belief._probabilities([_fact_of(row) for row in rows])
    parts = [Part(row, share, belief, names) for row, share in zip(rows, _adding_up(shares, whole_share), strict=True)]
    return Split(_likeliest_first(parts), readings)


def _answers(worlds: InformationSet, question: Any, names: Sequence[str]) -> tuple[str, list[Outcome]]:
    """How a question was read, and its answers, of which exactly one is true in each world."""
    game = worlds.view.game
    if question is None:
        return "What has happened?", _histories(worlds)
    if isinstance(question, str):
        if topic := card_topic(question, game, names, worlds.view.seat):
            return topic.question, _card_answers(worlds, topic)
        try:
            question = query(question, game, names, seat=worlds.view.seat)
        except ValueError as error:
            raise ValueError(f"{question!r} is no card or zone of this game, and as a fact: {error}") from None
    fact = checked(question, game)
    return f"Is it true that {in_words(fact, game)}?", yes_and_no(fact, game)


def _card_answers(worlds: InformationSet, topic: CardTopic) -> list[Outcome]:
    counts = [holding.number for holding in topic.holdings]
    weights, complete = worlds.tabulate(counts)
    if len(weights) > MOST_ANSWERS:
        return _coarse_answers(topic, weights)
    rows = sorted(weights, reverse=True)
    while not complete and len(rows) <= MOST_SEARCHED:
        found = worlds.counts_where(all_of([~topic.exactly(row) for row in rows]), counts)
        if isinstance(found, str):
            complete = found == "impossible"
            break
        rows.append(found)
    return topic.outcomes(rows, complete)


def _coarse_answers(topic: CardTopic, weights: dict[tuple[int, ...], float]) -> list[Outcome]:
    """Whether each of the few holdings that are most in doubt has any cards."""
    held = np.average(np.array(list(weights)) > 0, axis=0, weights=list(weights.values()))
    doubtful = np.argsort(abs(held - 0.5).round(9), kind="stable")[:COARSE_CARDS]
    holdings = [topic.holdings[at] for at in sorted(doubtful)]
    cases = product((True, False), repeat=len(holdings))
    return [topic.presence(dict(zip(holdings, case, strict=True))) for case in cases]


def _histories(worlds: InformationSet) -> list[Outcome]:
    """In a game without cards each history is an answer, named by the moves in which it differs from the others."""
    states = worlds.listed().states
    shared = set.intersection(*(set(enumerate(state.history)) for state in states))
    answers = []
    for state in states[:MOST_ANSWERS]:
        own = [move for step, move in enumerate(state.history) if (step, move) not in shared]
        label = ", ".join(own or state.history) or "The start"
        answers.append(Outcome(label, label, Predicate(partial(_has_history, state.history), text=label)))
    return answers if len(states) <= MOST_ANSWERS else [*answers, the_rest(answers)]


def _has_history(history: tuple[str, ...], state: State) -> bool:
    return state.history == history


def _fact_of(answers: Sequence[Outcome]) -> Fact:
    return all_of([answer.fact for answer in answers])


def _adding_up(shares: Sequence[Estimate], total: float) -> list[Estimate]:
    """An answer that no sample met is still given a little, which the other estimates must give up."""
    estimated = sum(share for share in shares if not share.exact)
    left = total - sum(share for share in shares if share.exact)
    return [
        share if share.exact or left <= 0 else Estimate(share * left / estimated, share.low, share.high)
        for share in shares
    ]


def _likeliest_first(parts: Sequence[Part]) -> list[Part]:
    """Parts that share their first answers stay together."""
    paths = [[answer.label for answer in part.answers] for part in parts]
    totals: dict[tuple[str, ...], float] = defaultdict(float)
    for path, part in zip(paths, parts, strict=True):
        for depth in range(1, len(path) + 1):
            totals[tuple(path[:depth])] += part.probability

    def rank(at: int) -> list[tuple[float, bool, str]]:
        return [
            (-round(totals[tuple(paths[at][:depth])], 9), answer.seat is None, answer.label)
            for depth, answer in enumerate(parts[at].answers, 1)
        ]

    return [parts[at] for at in sorted(range(len(parts)), key=rank)]

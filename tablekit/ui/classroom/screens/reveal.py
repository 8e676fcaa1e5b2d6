"""A question's reveal, for a projector: what the class thought, what could be known, and what was true."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from tablekit._util.records import Records
from tablekit._util.text import printable
from tablekit.display.templating import macro, styled
from tablekit.ui.classroom.polls import AnswerRecord, Poll, chance_in_words
from tablekit.ui.classroom.screens import PROJECTOR

if TYPE_CHECKING:
    import pandas as pd

WITHHELD = (
    "Each phone now shows the chance from its own seat. "
    "So that no game is spoiled, the class's answers and the truth can be revealed once these games are over."
)
MOST_ROWS = 3
PLOT_HEIGHT = 250
LARGEST_DOT = 40
"""In the picture's units, of which the axis from 0 to 100% has 880."""


class HeadlinePart(NamedTuple):
    """One of the three things that a reveal says: a few words, a large figure, and any small print."""

    look: str
    lead: str
    figure: str
    note: str = ""


class AnswerDot(NamedTuple):
    """An answer rounded to 5%, with its place in the stack of like answers."""

    answer: float
    across: float
    up: int


class AnswerRow(NamedTuple):
    """The answers of the students whose seats could know about the same."""

    belief: float | None
    belief_words: str
    dots: list[AnswerDot]
    size: float


class Reveal:
    """A class's answers to a question beside the belief from the seat and the truth, as `Host.reveal` gives it.

    It draws itself in a notebook. While the games that it is about are in play, it shows nothing of them.

    Attributes
    ----------
    records : list of dict
        One for each answer, with the student, the belief, the truth and both Brier scores.
    brier, belief_brier : float or None
        The mean squared distance from the truth of the class's answers, and of the beliefs. 0 is best.
    withheld : bool
        Whether the games were still in play. Call `Host.reveal` again once they are over.

    Examples
    --------
    >>> example = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / q"], names=["Ann", "Ben"])
    >>> with tk.host(example.game, port=0, rehearse=4, seed=1) as room:
    ...     room.ask("Ann holds the King", example, step=1, seat="Ben")
    ...     room.reveal().belief_brier
    Asked: how likely is it, as Ben sees it after step 1, that Ann holds the King?
    0.25
    """

    def __init__(self, poll: Poll, names: bool = False) -> None:
        self._answers = poll.records
        self.records = Records(dict(record) for record in self._answers)
        self.brier = _mean(record["brier"] for record in self._answers)
        self.belief_brier = _mean(record["belief_brier"] for record in self._answers)
        self.withheld = not poll.truth_told
        self._entry = poll.entry
        self._own_games = poll.own_games
        self._named = names
        self._right = [poll.right_answers.get(poll.case(student) or "", {}) for student in poll.answers]
        self._right = self._right or list(poll.right_answers.values())

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a pandas DataFrame."""
        return self.records.to_frame()

    def __repr__(self) -> str:
        question = f"How likely was it that {self._entry.text}, {self._entry.where}?"
        if self.withheld:
            return printable(f"{question}\n{WITHHELD}")
        said = " ".join(f"{part.lead} {part.figure}{part.note and ', '}{part.note}." for part in self._headline())
        return printable("\n".join([question, said, *self._details()]))

    def _repr_html_(self) -> str:
        return styled(self.__html__(), f"{PROJECTOR}.css")

    def __html__(self) -> Markup:
        if self.withheld:
            return macro(f"{PROJECTOR}.html", "withheld")(self._entry, WITHHELD)
        named = sorted(self._answers, key=lambda record: record["brier"] or 0) if self._named else []
        parts = self._headline(), _rows(self._answers), self._details(), named
        return macro(f"{PROJECTOR}.html", "reveal")(self._entry, *parts)

    def _headline(self) -> list[HeadlinePart]:
        mean = _mean(record["answer"] for record in self._answers)
        thought = HeadlinePart("thought", "The class said", "nothing" if mean is None else f"{mean:.0%}", "on average")
        return [thought, self._known(), self._truth()]

    def _known(self) -> HeadlinePart:
        who = "Each student" if self._own_games else self._entry.who or "that seat"
        lead = f"{who[0].upper()}{who[1:]} could work out"
        solved = [right for right in self._right if "belief" in right]
        if not solved:
            return HeadlinePart("known", "The chance is", "unknown")
        exact = all(right["exact"] for right in solved)
        beliefs = sorted({round(right["belief"], 6) for right in solved})
        if len(beliefs) <= 2:
            figure = " or ".join(dict.fromkeys(chance_in_words(p, exact) for p in beliefs))
        else:
            figure = f"{chance_in_words(beliefs[0], exact)} to {chance_in_words(beliefs[-1])}"
        model = f"if {solved[0]['model']}"
        return HeadlinePart("known", lead, figure, "depending on what each had seen" if len(beliefs) > 1 else model)

    def _truth(self) -> HeadlinePart:
        truths = [bool(right["truth"]) for right in self._right if right.get("truth") is not None]
        if len(set(truths)) > 1:
            return HeadlinePart("truth", "It was true in", f"{sum(truths)} of {len(truths)}", "students' own games")
        return HeadlinePart("truth", "It was", "not recorded" if not truths else "true" if truths[0] else "false")

    def _details(self) -> list[str]:
        said = [f"Answers: {len(self._answers)}."]
        if self._own_games:
            said += [f"The chances hold if {right['model']}." for right in self._right if "model" in right][:1]
        if self.brier is not None and self.belief_brier is not None:
            said.append(
                f"Brier score (squared distance from the truth; 0 is best): {self.brier:.3f} for the class, "
                f"{self.belief_brier:.3f} for the right chance, and 0.250 for always saying 50%."
            )
        return said + [f"Not all could be worked out: {one['trouble']}" for one in self._right if "trouble" in one][:1]


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _rows(records: Sequence[AnswerRecord]) -> list[AnswerRow]:
    """A row for each belief. If there are many, the rows are for impossible, open and certain."""
    few = len({round(record["belief"] or 0, 6) for record in records}) <= MOST_ROWS
    groups: dict[float, list[AnswerRecord]] = defaultdict(list)
    for record in records:
        p = round(record["belief"] or 0, 6)
        groups[p if few or p in (0, 1) else 0.5].append(record)
    stacks = {key: Counter(round(record["answer"] * 20) / 20 for record in group) for key, group in groups.items()}
    tallest = max((max(stack.values()) for stack in stacks.values()), default=1)
    columns, size = _dot_size(tallest, PLOT_HEIGHT / max(1, len(groups)))
    rows = []
    for key, group in sorted(groups.items()):
        belief = _mean(record["belief"] for record in group)
        alike = len({round(record["belief"] or 0, 6) for record in group}) == 1
        words = "" if belief is None else chance_in_words(belief, all(record["exact"] for record in group))
        # The dots go by their answers, so their order says nothing of who is who.
        dots = [
            AnswerDot(answer, at % columns - (min(columns, many) - 1) / 2, at // columns)
            for answer, many in sorted(stacks[key].items())
            for at in range(many)
        ]
        rows.append(AnswerRow(belief, words if alike else f"{words} on average", dots, size))
    return rows


def _dot_size(tallest: int, height: float) -> tuple[int, float]:
    """How many dots wide a stack is, and their size, so that the tallest stack fits with the largest dots."""
    sizes = {columns: min(LARGEST_DOT / columns, height / ceil(tallest / columns)) for columns in range(1, 8)}
    return max(sizes.items(), key=lambda item: item[1])

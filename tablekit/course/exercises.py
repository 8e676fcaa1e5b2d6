"""Checkers for a lesson's exercises: `from tablekit.course import exercises as check`.

Each takes the student's answer first, and prints a verdict that opens with RIGHT, WRONG or BLANK. No answer raises, so
Run All always reaches the end. `judges` has each one's arguments, and `exercise` makes a checker for one exercise.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial, wraps
from inspect import cleandoc
from textwrap import fill
from typing import Any, Concatenate, ParamSpec

from tablekit._util.text import printable
from tablekit.course import judges
from tablekit.course.answers import Ambiguous, Unreadable
from tablekit.course.judges import Mark, StillBlank

__all__ = [
    "best_response",
    "choice",
    "exercise",
    "fact",
    "function",
    "knows",
    "moves",
    "number",
    "policy",
    "probability",
    "seats",
    "that",
]

P = ParamSpec("P")
Verdict = Mark | str | None
RIGHT = "Right."
WRONG = "Not yet."
BLANK = "Your turn: put your answer in place of the ... and run this cell again."
LINE = 96
"""The letters that a cell's output holds on a projector."""


def exercise(explanation: str) -> Callable[[Callable[[Any], Verdict]], Callable[[Any], None]]:
    """Turn a judge of one exercise into the call that the student's cell makes.

    Parameters
    ----------
    explanation : str
        What is printed after a right answer.

    Returns
    -------
    callable
        A decorator for a function that takes the answer, and returns what is wrong with it, or None.

    Examples
    --------
    >>> from tablekit.course import judges
    >>> @exercise("Any of three cards for p0, and then either of the other two for p1.")
    ... def exercise_1(answer):
    ...     return judges.number(answer, 6, "List them.", mistakes={9: "No card can be in both hands."})
    >>> exercise_1(9)
    Not yet. No card can be in both hands.
    >>> exercise_1(6)
    Right. Any of three cards for p0, and then either of the other two for p1.
    """
    return partial(_checker, explanation=cleandoc(explanation))


def _checker(
    judge: Callable[Concatenate[Any, P], Verdict], explanation: str = ""
) -> Callable[Concatenate[Any, P], None]:
    @wraps(judge)
    def check(answer: Any, /, *arguments: P.args, **options: P.kwargs) -> None:
        try:
            if _is_blank(answer):
                raise StillBlank
            verdict = judge(answer, *arguments, **options)
        except StillBlank:
            print(BLANK)
            return
        except (Unreadable, Ambiguous) as error:
            verdict = str(error)
        fault, reading = verdict if isinstance(verdict, Mark) else Mark(verdict)
        if fault is None:
            lines = [" ".join(paragraph.split()) for paragraph in f"{RIGHT} {explanation}".split("\n\n")]
        else:
            lines = f"{WRONG} {fault}".rstrip().split("\n")
        if reading and isinstance(answer, str) and reading != answer:
            lines.append(f"Your answer was read as: {reading}")
        print(printable("\n".join(fill(line, LINE, break_on_hyphens=False) for line in lines)))

    return check


def _is_blank(answer: object) -> bool:
    parts = answer.values() if isinstance(answer, Mapping) else answer if isinstance(answer, list | tuple) else [answer]
    return any(part is ... for part in parts)


best_response = _checker(judges.best_response)
choice = _checker(judges.choice)
fact = _checker(judges.fact)
function = _checker(judges.function)
knows = _checker(judges.knows)
moves = _checker(judges.moves)
number = _checker(judges.number)
policy = _checker(judges.policy)
probability = _checker(judges.probability)
seats = _checker(judges.seats)
that = _checker(judges.that)

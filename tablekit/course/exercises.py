"""Checkers for the course's exercises: `from tablekit.course import exercises as check`.

Each takes the student's answer first, asks the engine, and prints a verdict that opens with RIGHT, WRONG or BLANK.
A wrong answer gets a reason or a counter-example. No answer raises, so Run All always reaches the end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Real
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from tablekit.core.errors import OutOfReach, describe, listing
from tablekit.core.facts import Fact
from tablekit.core.protocol import State, View, seat_name, status
from tablekit.core.state import TableState
from tablekit.knowledge import nested
from tablekit.knowledge.checks import checked

if TYPE_CHECKING:
    from tablekit.knowledge.beliefs import Belief

__all__ = ["choice", "fact", "function", "knows", "moves", "number", "probability", "seats", "that"]

P = ParamSpec("P")
RIGHT, WRONG, BLANK = "Right.", "Not yet.", "Your turn: put your answer in place of the ... and run this cell again."
FEW_HISTORIES, HUGE = 12, 1e300


class _Blank(BaseException):
    """The student's function still returns `...`. Not an Exception, so that no caller takes it for a fault."""


def _checker(judge: Callable[Concatenate[Any, P], str | None]) -> Callable[Concatenate[Any, P], None]:
    """A judge returns what is wrong with an answer, or None."""

    @wraps(judge)
    def check(answer: Any, /, *arguments: P.args, **options: P.kwargs) -> None:
        parts = answer.values() if isinstance(answer, Mapping) else answer if isinstance(answer, list | tuple) else ()
        try:
            if answer is ... or any(part is ... for part in parts):
                raise _Blank
            fault = judge(answer, *arguments, **options)
        except _Blank:
            print(BLANK)
        else:
            print(RIGHT if fault is None else f"{WRONG} {fault}".rstrip())

    return check


@_checker
def number(answer: Any, expected: float, why: str, *, within: float = 0.005) -> str | None:
    """A number. `why` says how to work it out."""
    if not _is_number(answer):
        return f"The answer is a number, such as 3 or 1 / 4, not {answer!r}."
    if abs(answer - expected) <= within + 1e-9:
        return None
    return f"{float(answer):.4g} is too {'high' if answer > expected else 'low'}. {why}"


@_checker
def probability(answer: Any, belief: Belief, fact: Fact | str, why: str = "", *, within: float = 0.01) -> str | None:
    """The fact's probability under a belief. Where the histories are few, a wrong answer is shown them all."""
    if not _is_number(answer) or not 0 <= answer <= 1:
        return f"A probability is a number from 0 to 1, such as 0.25 or 1 / 4, not {answer!r}."
    p = belief.probability(fact)
    if p.low - within <= answer <= p.high + within:
        return None
    return f"{float(answer):.3g} is too {'high' if answer > p else 'low'}. {why}".rstrip() + _weighed(belief, fact)


@_checker
def knows(answer: Any, belief: Belief, fact: Fact | str) -> str | None:
    """True or False: does the belief's seat know the fact? A wrong answer gets the proof or a counter-example."""
    if not isinstance(answer, bool):
        return f"The answer is True or False, not {answer!r}."
    known = belief.knows(fact)
    if known is None:
        raise OutOfReach(f"the engine can't decide whether '{fact}' is known, so it can't mark this exercise")
    return None if answer == known else str(belief.why(fact))


@_checker
def choice(answer: Any, expected: object, why: str, *, among: Sequence[object] = (True, False)) -> str | None:
    """One of a few options: by default, a truth value."""
    if not any(answer == option and isinstance(answer, type(option)) for option in among):
        return f"The answer is one of {listing([repr(option) for option in among])}, not {answer!r}."
    return None if answer == expected else why


@_checker
def seats(answer: Any, expected: Iterable[int], why: str | Callable[[int], object]) -> str | None:
    """A set of seats, such as `{0, 2}`. `why` may be a function, which explains the first seat that is misplaced."""
    listed = [answer] if isinstance(answer, int) else answer
    is_set = isinstance(listed, set | frozenset | list | tuple) or listed == {}
    if not is_set or not all(type(seat) is int and seat >= 0 for seat in listed):
        return f"The answer is a set of seat numbers, such as {{0, 2}}, or set() for nobody; not {answer!r}."
    if not (misplaced := set(listed) ^ set(expected)):
        return None
    seat = min(misplaced)
    try:
        reason = why(seat) if callable(why) else why
    except (ValueError, LookupError):
        if seat not in listed:
            raise
        return f"There is no seat {seat} at this table."
    return f"p{seat} {'does not belong' if seat in listed else 'is missing'}. {reason}"


@_checker
def moves(answer: Any, state: State, goal: Fact | str | Callable[[State], object], why: str = "") -> str | None:
    """A move, or a list of moves, that leads from the state to one in which the goal is true. Any such line passes."""
    line = [answer] if isinstance(answer, str) else answer
    if not isinstance(line, list | tuple) or not all(isinstance(move, str) for move in line):
        return f"The answer is a move in quotes, or a list of them, not {answer!r}."
    start = len(state.history)
    for move in line:
        try:
            state = state.after(move)
        except ValueError as error:
            return f"{move!r} can't be played: {error}"
    if _truth(goal, state):
        return None
    told = [" / ".join(state.game.tell(step)) for step in state.steps] if isinstance(state, TableState) else None
    story = _indented([*(told or state.history)[start:], state.result.reason if state.result else status(state.turn)])
    return f"{why} Here is what happens:".lstrip() + story


@_checker
def fact(answer: Any, like: Fact | str | Callable[[State], object], worlds: Iterable[State]) -> str | None:
    """A fact, or a query's text, that is true in just those of the worlds in which `like` is."""
    for world in worlds:
        try:
            theirs = _truth(answer, world)
        except (ValueError, TypeError) as error:
            return f"That can't be read as a fact: {error}"
        if theirs != _truth(like, world):
            return f"Your fact is {theirs} in this history, and should be {not theirs}:{_indented(world.history)}"
    return None


@_checker
def function(
    answer: Any, expected: Callable[[Any], object], cases: Iterable[Any], why: str = "", *, within: float = 0.005
) -> str | None:
    """A function of one argument, which must agree with `expected` on every case."""
    if not callable(answer):
        return f"The answer is a function, not {answer!r}."
    for case in cases:
        try:
            theirs = answer(case)
        except Exception as error:
            return f"For {_case(case)}, your function raises {type(error).__name__}: {error}"
        if theirs is ...:
            raise _Blank
        ours: Any = expected(case)
        if not (abs(theirs - ours) <= within if _is_number(theirs) and _is_number(ours) else theirs == ours):
            return f"For {_case(case)}, your function gives {_short(theirs)} and the engine {_short(ours)}. {why}"
    return None


@_checker
def that(answer: Any, fault: Callable[[Any], object]) -> str | None:
    """Anything else. `fault(answer)` returns a sentence on what is wrong, or nothing; an error in it is a reason too.

    An answer that is a plain function counts as blank once it returns `...`.
    """

    def watched(*arguments: Any, **options: Any) -> Any:
        if (result := answer(*arguments, **options)) is ...:
            raise _Blank
        return result

    try:
        found = fault(wraps(answer)(watched) if hasattr(answer, "__code__") else answer)
    except Exception as error:
        return describe(error)
    return str(found) if found else None


def _is_number(thing: Any) -> bool:
    return issubclass(type(thing), Real) and not isinstance(thing, bool) and bool(abs(thing) < HUGE)


def _truth(fact: object, state: State) -> bool:
    truth = nested.truth(checked(fact, state.game), state)
    if truth is None:
        raise OutOfReach(f"the engine can't decide '{fact}' here")
    return truth


def _weighed(belief: Belief, fact: Fact | str) -> str:
    try:
        histories = belief.histories(FEW_HISTORIES) if belief.exact else []
    except OutOfReach:
        return ""
    rows = [f"{p:.3f}  {'yes' if _truth(fact, s) else 'no '}  {', '.join(s.history)}" for s, p in histories]
    heading = f"\nThe histories that {seat_name(belief.view.seat)} weighs: how likely, and is it true there?"
    return heading + _indented(rows) if rows else ""


def _case(case: object) -> str:
    if isinstance(case, View):
        return f"{seat_name(case.seat)}'s view ({case.label})"
    return f"the history ({', '.join(case.history)})" if isinstance(case, State) else repr(case)


def _short(value: Any) -> str:
    return f"{float(value):.4g}" if _is_number(value) else repr(value)


def _indented(lines: Iterable[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)

"""Checkers for the course's exercises: `from tablekit.course import exercises as check`.

Each takes the student's answer first, asks the engine, and prints a verdict that opens with RIGHT, WRONG or BLANK.
A wrong answer gets a reason or a counter-example. No answer raises, so Run All always reaches the end.
"""

from __future__ import annotations

import linecache
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from itertools import islice
from reprlib import repr as brief
from traceback import walk_tb
from typing import Any, Concatenate, NamedTuple, ParamSpec

from tablekit._util.text import printable
from tablekit.core.errors import IllegalMove, OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import CHANCE, Game, Policy, State, View, seat_name, status
from tablekit.core.seating import named, seat_list
from tablekit.core.table.state import TableState
from tablekit.course import answers
from tablekit.course.answers import Ambiguous, Unreadable, is_number
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import Belief
from tablekit.language.checks import checked
from tablekit.language.wording import in_words, whereabouts
from tablekit.replay.typing import read_move
from tablekit.solving.equilibrium import responses
from tablekit.solving.graphs import state_graph

__all__ = [
    "best_response",
    "choice",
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
RIGHT, WRONG, BLANK = "Right.", "Not yet.", "Your turn: put your answer in place of the ... and run this cell again."
FEW_HISTORIES, FEW_MOVES = 12, 8
Names = Sequence[str]
Table = dict[View, dict[str, float]]


class _Blank(BaseException):
    """The student's function still returns `...`. Not an Exception, so that no caller takes it for a fault."""


class _Mark(NamedTuple):
    """What is wrong with an answer, or None, and what the answer was taken to mean."""

    fault: str | None
    reading: str = ""


def _checker(judge: Callable[Concatenate[Any, P], _Mark | str | None]) -> Callable[Concatenate[Any, P], None]:
    """A judge returns a mark, or only its fault. An answer in words is shown as it was read."""

    @wraps(judge)
    def check(answer: Any, /, *arguments: P.args, **options: P.kwargs) -> None:
        parts = answer.values() if isinstance(answer, Mapping) else answer if isinstance(answer, list | tuple) else ()
        try:
            if answer is ... or any(part is ... for part in parts):
                raise _Blank
            mark = judge(answer, *arguments, **options)
        except _Blank:
            return print(BLANK)
        except (Unreadable, Ambiguous) as error:
            mark = str(error)
        fault, reading = mark if isinstance(mark, _Mark) else _Mark(mark)
        verdict = RIGHT if fault is None else f"{WRONG} {fault}".rstrip()
        if reading and isinstance(answer, str) and reading != answer:
            verdict += f"\nYour answer was read as: {reading}"
        return print(printable(verdict))

    return check


@_checker
def number(answer: Any, expected: float, why: str, *, within: float = 0.005) -> _Mark:
    """A number. `why` says how to work it out. Where it lies between 0 and 1, a percentage will do."""
    value = answers.share(answer) if 0 < expected < 1 and 1 < answers.number(answer) <= 100 else answers.number(answer)
    if abs(value - expected) <= within + 1e-9:
        return _Mark(None, _short(value))
    return _Mark(f"{value:.4g} is too {'high' if value > expected else 'low'}. {why}")


@_checker
def probability(
    answer: Any, belief: Belief, fact: Fact | str, why: str = "", *, within: float = 0.01, names: Names = ()
) -> _Mark:
    """The fact's probability under a belief. Where the histories are few, a wrong answer is shown them all."""
    value, fact = answers.share(answer), _fact(fact, belief.view, names)
    p = belief.probability(fact)
    if p.low - within <= value <= p.high + within:
        return _Mark(None, _short(value))
    asked = in_words(fact, belief.view.game, names)
    fault = f"{value:.3g} is too {'high' if value > p else 'low'} for the chance that {asked}. {why}"
    return _Mark(fault.rstrip() + named(_weighed(belief, fact), names))


@_checker
def knows(answer: Any, belief: Belief, fact: Fact | str, *, names: Names = ()) -> str | None:
    """True or False: does the belief's seat know the fact? A wrong answer gets the proof or a counter-example."""
    answer, why = answers.truth(answer), belief.why(fact, names)
    if why.known is None:
        raise OutOfReach(f"the engine can't decide whether '{fact}' is known, so it can't mark this exercise")
    return None if answer == why.known else str(why)


@_checker
def choice(answer: Any, expected: object, why: str, *, among: Sequence[object] = (True, False)) -> str | None:
    """One of a few options: by default, a truth value."""
    return None if answers.option(answer, among) == expected else why


@_checker
def seats(answer: Any, expected: Iterable[int], why: str | Callable[[int], object], *, names: Names = ()) -> _Mark:
    """Some seats, such as `{0, 2}`. `why` may be a function, which explains the first seat that is misplaced."""
    listed = answers.seats(answer, names)
    if not (misplaced := listed ^ set(expected)):
        return _Mark(None, named(seat_list(sorted(listed)), names))
    seat = min(misplaced)
    try:
        reason = why(seat) if callable(why) else why
    except (ValueError, LookupError):
        if seat not in listed:
            raise
        return _Mark(f"There is no seat {seat} at this table. Seats count from 0.")
    return _Mark(named(f"p{seat} {'does not belong' if seat in listed else 'is missing'}. {reason}", names))


@_checker
def moves(
    answer: Any, state: State, goal: Fact | str | Callable[[State], object], why: str = "", *, names: Names = ()
) -> str | None:
    """A move, or a list of moves, that leads from the state to one in which the goal is true. Any such line passes."""
    start = len(state.history)
    pieces = answers.lines(answer)
    while pieces and state.turn is not None:
        try:
            state, pieces = _after(state, pieces, names)
        except IllegalMove as error:
            made = len(state.history) - start
            return named(f"It stops at move {made + 1}: {_ended(error.reason)}{_choices(state)}", names)
    if pieces:
        return f"The game is over before {pieces[0]!r}."
    if _truth(_fact(goal, state, names), state):
        return None
    told = [state.game.tell(step) for step in state.steps[start:]] if isinstance(state, TableState) else []
    if told and state.result:
        told[-1] = told[-1][:1]  # The result's reason stands for all the cards that are turned up.
    lines = [" ".join(sentences) for sentences in told] or state.history[start:]
    end = state.result.reason if state.result else f"The game goes on: {status(state.turn)}.{_choices(state)}"
    story = _indented([*lines, end])
    return named(f"{why} Here is what happens:".lstrip() + story, names)


@_checker
def policy(answer: Any, game: Game, seat: int, fault: Callable[[Table], object]) -> str | None:
    """A bot for one seat of a small game. `fault` gets each view's odds, and says what is wrong, or nothing."""
    if not callable(answer):
        raise Unreadable("a function", answer)
    states = [node["state"] for node in state_graph(game).nodes.values() if node["state"].turn == seat]
    table: Table = {}
    for view in dict.fromkeys(state.view(seat) for state in sorted(states, key=lambda state: len(state.history))):
        try:
            if (result := answer(view)) is ...:
                raise _Blank
        except Exception as error:
            return _mishap(error, answer)
        try:
            table[view] = answers.odds(result, view)
        except Unreadable as error:
            return f"For {_case(view)}, your function gives {brief(result)}. It must give {error.form}."
    return str(found) if (found := fault(table)) else None


def best_response(answer: Any, game: Game, seat: int, others: Policy, situation: Callable[[View], str]) -> None:
    """A bot that earns the most against the others. A wrong one is told the situation in which it loses most."""

    def costliest(table: Table) -> str | None:
        mended, losses = dict(table), {}
        profile = dict.fromkeys(game.seats, others) | {seat: mended.__getitem__}
        best = responses.best_response(game, seat, profile)
        gain = best.gain
        for view in reversed(table):  # From the last decisions up, so that each loss is that decision's own.
            mended[view] = dict(best.policy(view))
            rest = responses.best_response(game, seat, profile).gain
            losses[view], gain = float(gain - rest), rest
        view = max(losses, key=losses.__getitem__)
        if losses[view] < 1e-9:
            return None
        better = max(mended[view], key=mended[view].__getitem__)
        played = " or ".join(move for move in table[view] if move != better)
        how = played if len(table[view]) == 1 else f"sometimes {played}"
        return f"{situation(view)}, you {how}. To {better} there would add {losses[view]:.3f} to your average payoff."

    policy(answer, game, seat, costliest)


@_checker
def fact(
    answer: Any, like: Fact | str | Callable[[State], object], worlds: Iterable[State], *, names: Names = ()
) -> _Mark:
    """A fact, or a query's text, that is true in just those of the worlds in which `like` is."""
    if not (isinstance(answer, str | Fact) or callable(answer)):
        raise Unreadable("a fact in quotes, as in the example above", answer)
    worlds = list(worlds)
    reading = ""
    for world in worlds:
        try:
            meant = _fact(answer, world, names)
            theirs = _truth(meant, world)
        except Exception as error:
            return _Mark(_mishap(error, answer))
        reading = reading or in_words(meant, world.game, names)
        if theirs != _truth(_fact(like, world, names), world):
            where = named(_told_apart(world, worlds), names)
            return _Mark(f"Here your fact is {str(theirs).lower()}, and the one asked for is not. {where}", reading)
    return _Mark(None, reading)


@_checker
def function(
    answer: Any, expected: Callable[[Any], object], cases: Iterable[Any], why: str = "", *, within: float = 0.005
) -> str | None:
    """A function of one argument, which must agree with `expected` on every case."""
    if not callable(answer):
        raise Unreadable("a function", answer)
    for case in cases:
        try:
            theirs = answer(case)
        except Exception as error:
            return f"For {_case(case)}: {_mishap(error, answer)}"
        if theirs is ...:
            raise _Blank
        if theirs is None:
            return f"For {_case(case)}, your function gives nothing. Does it end with `return`?"
        ours: Any = expected(case)
        with suppress(Unreadable):
            theirs = answers.number(theirs) if is_number(ours) else theirs
        if isinstance(theirs, str) and is_number(ours):
            return f"For {_case(case)}, your function gives the text {brief(theirs)}. A formula goes without quotes."
        if not (abs(theirs - ours) <= within if is_number(theirs) and is_number(ours) else theirs == ours):
            return f"For {_case(case)}, your function gives {_short(theirs)} and the engine {_short(ours)}. {why}"
    return None


@_checker
def that(answer: Any, fault: Callable[[Any], object], read: Callable[[Any], Any] | None = None) -> _Mark:
    """Anything else. `fault(answer)` returns a sentence on what is wrong, or nothing.

    `read`, such as one of `tablekit.course.answers`, first turns the answer into what was meant. Without it, a number
    in quotes is read as a number. An answer that is a plain function counts as blank once it returns `...`.
    """

    def watched(*arguments: Any, **options: Any) -> Any:
        if (result := answer(*arguments, **options)) is ...:
            raise _Blank
        return result

    if read is None and isinstance(answer, str):
        with suppress(Unreadable):
            answer = answers.number(answer)
    try:
        meant = read(answer) if read else wraps(answer)(watched) if hasattr(answer, "__code__") else answer
        found = fault(meant)
    except Exception as error:
        return _Mark(_mishap(error, answer))
    return _Mark(str(found) if found else None, _short(meant) if is_number(meant) else "")


def _mishap(error: BaseException, answer: object) -> str:
    """An error in the student's function, with its line; one of tablekit's own sentences; or else the wrong form."""
    frames = list(walk_tb(error.__traceback__))
    code, codes = getattr(answer, "__code__", None), [frame.f_code for frame, _ in frames]
    if code in codes:
        *_, (frame, line) = (at for at in frames[codes.index(code) :] if at[0].f_code.co_filename == code.co_filename)
        source = linecache.getline(code.co_filename, line).strip()
        return f"Your function stops at line {line} of its cell, `{source}`, with {type(error).__name__}: {error}"
    if code and (earlier := error.__cause__ or error.__context__) and _passes_through(earlier, code):
        return _mishap(earlier, answer)
    if isinstance(error, ValueError) and frames and frames[-1][0].f_globals.get("__name__", "").startswith("tablekit."):
        return str(error)
    what = "What your function takes or gives" if callable(answer) else brief(answer)
    return f"{what} is not of the form that this exercise asks for: see the example above."


def _passes_through(error: BaseException, code: object) -> bool:
    return any(frame.f_code is code for frame, _ in walk_tb(error.__traceback__))


def _after(state: State, lines: list[str], names: Names) -> tuple[State, list[str]]:
    """One move made, and the lines that are left. A line is several moves if a move stands before its first comma."""
    first, _, rest = lines[0].partition(",")
    try:
        move = read_move(first, state, names)
    except IllegalMove as error:
        with suppress(IllegalMove):
            return state.after(read_move(lines[0], state, names)), lines[1:]
        raise error from None
    rest = rest.strip().removeprefix("and ").removeprefix("then ")
    return state.after(move), [rest, *lines[1:]] if rest else lines[1:]


def _choices(state: State) -> str:
    legal = list(
        islice((move for move, _ in state.chances()) if state.turn == CHANCE else state.moves(), FEW_MOVES + 1)
    )
    return f" The choices there: {'; '.join(legal)}." if len(legal) <= FEW_MOVES else ""


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."


def _fact(thing: object, at: State | View, names: Names) -> Fact:
    return checked(thing, at.game, names, at.seat if isinstance(at, View) else None)


def _truth(fact: Fact, state: State) -> bool:
    truth = nested.truth(fact, state)
    if truth is None:
        raise OutOfReach(f"the engine can't decide '{fact}' here")
    return truth


def _told_apart(world: State, worlds: Sequence[State]) -> str:
    """A world by its step, if all are moments of one game, and else by the cards in which they differ."""
    longest = max((other.history for other in worlds), key=len)
    if not isinstance(world, TableState):
        return ", ".join(world.history)
    if all(longest[: len(other.history)] == other.history for other in worlds):
        return f"After step {len(world.history)}: {world.game.tell(world.step)[0]}"
    zones = [zone for zone in world.zones if len({other.cards(zone) for other in worlds}) > 1]
    return " ".join(whereabouts(world, zones)) or ", ".join(world.history)


def _weighed(belief: Belief, fact: Fact) -> str:
    try:
        histories = dict(belief.histories(FEW_HISTORIES) if belief.exact else [])
    except OutOfReach:
        return ""
    rows = [
        f"{p:.3f}  {'yes' if _truth(fact, s) else 'no '}  {_told_apart(s, list(histories))}"
        for s, p in histories.items()
    ]
    heading = f"\nThe histories that {seat_name(belief.view.seat)} weighs: how likely, and is it true there?"
    return heading + _indented(rows) if rows else ""


def _case(case: object) -> str:
    if isinstance(case, View):
        return f"{seat_name(case.seat)}'s view ({case.label})"
    return f"the history ({', '.join(case.history)})" if isinstance(case, State) else repr(case)


def _short(value: Any) -> str:
    return f"{float(value):.4g}" if is_number(value) else brief(value)


def _indented(lines: Iterable[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)

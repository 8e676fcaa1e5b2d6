"""The judges of students' answers. Each takes the answer first, asks the engine, and says what is wrong, if anything.

A judge returns a `Mark`, or only the fault as a sentence, or None for a right answer. A fault speaks of the answer
that was given, and never gives the right one away. `exercises` turns a judge into a call that prints its verdict.
"""

from __future__ import annotations

import linecache
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from itertools import islice
from math import floor
from reprlib import repr as brief
from traceback import walk_tb
from typing import Any, NamedTuple

from tablekit.core.cardgame import TableState
from tablekit.core.errors import IllegalMove, OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import CHANCE, Game, Policy, State, View, seat_name, status
from tablekit.core.seating import named, seat_list
from tablekit.course import answers
from tablekit.course.answers import Unreadable, is_number
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import Belief
from tablekit.language.checks import checked
from tablekit.language.wording import in_words, whereabouts
from tablekit.replay.typed_moves import read_move
from tablekit.solving.equilibrium import responses
from tablekit.solving.graphs import state_graph

FEW_MOVES = 8
Names = Sequence[str]
Table = dict[View, dict[str, float]]
Mistakes = Mapping[float, str]
"""Wrong numbers that students often reach, each with what went wrong."""


class StillBlank(BaseException):
    """The student's function still returns `...`. Not an Exception, so that no caller takes it for a fault."""


class Mark(NamedTuple):
    """What is wrong with an answer, or None, and what the answer was taken to mean."""

    fault: str | None
    reading: str = ""


def number(
    answer: Any,
    expected: float,
    why: str | Callable[[float], str],
    *,
    within: float = 0.005,
    mistakes: Mistakes | None = None,
) -> Mark:
    """A number. `why` says how to work it out, and may be a function of the wrong value.

    Where the number lies between 0 and 1, a percentage will do, and so will one that is cut off after two places.
    """
    value = answers.number(answer)
    if 0 < expected < 1 and 1 < value <= 100:
        value = answers.share(answer)
    if _is_near(value, expected, within):
        return Mark(None, _short(value))
    hint = why(value) if callable(why) else why
    general = f"{value:.4g} is too {'high' if value > expected else 'low'}. {hint}"
    return Mark(_known_mistake(value, mistakes, within) or general)


def probability(
    answer: Any,
    belief: Belief,
    fact: Fact | str,
    why: str = "",
    *,
    within: float = 0.01,
    names: Names = (),
    mistakes: Mistakes | None = None,
) -> Mark:
    """The fact's probability under a belief. A sampled one is marked by its interval."""
    value = answers.share(answer)
    fact = _fact(fact, belief.view, names)
    p = belief.probability(fact)
    if p.low - within <= value <= p.high + within:
        return Mark(None, _short(value))
    asked = in_words(fact, belief.view.game, names)
    general = f"{value:.3g} is too {'high' if value > p else 'low'} for the chance that {asked}. {why}"
    return Mark(_known_mistake(value, mistakes, within) or general.rstrip())


def knows(answer: Any, belief: Belief, fact: Fact | str, *, names: Names = ()) -> str | None:
    """True or False: does the belief's seat know the fact? A wrong answer gets the proof or a counter-example."""
    answer = answers.truth(answer)
    why = belief.why(fact, names)
    if why.known is None:
        raise OutOfReach(f"the engine can't decide whether '{fact}' is known, so it can't mark this exercise")
    return None if answer == why.known else str(why)


def choice(
    answer: Any,
    expected: object,
    why: str | Mapping[Any, str],
    *,
    among: Sequence[object] = (True, False),
    synonyms: Mapping[str, object] = {},
) -> str | None:
    """One of a few options: by default, a truth value. `why` may have a reason for each wrong one.

    `synonyms` gives further words for options, such as `{"no change": "unchanged"}`.
    """
    chosen = answers.option(answer, among, synonyms)
    if chosen == expected:
        return None
    return why if isinstance(why, str) else why[chosen]


def seats(
    answer: Any,
    expected: Iterable[int],
    why: str | Callable[[int], object],
    *,
    names: Names = (),
    players: int | None = None,
    roles: Mapping[str, int] = {},
    missing: str = "",
) -> Mark:
    """Some seats, such as `{0, 2}`. `why` may be a function, which says why a seat does not belong.

    `missing` is the hint for a list that is too short. "Everyone" and "both" need `names` or the number of `players`,
    and `roles` gives further words for seats, such as `{"Secretary": 3}`.
    """
    listed = answers.seats(answer, names, players=players, roles=roles)
    right = set(expected)
    reading = named(seat_list(sorted(listed)), names)
    if listed == right:
        return Mark(None, reading)
    if listed < right:
        opening = f"{reading} {'are' if len(listed) > 1 else 'is'} right, but someone is missing."
        hint = missing or ("" if callable(why) else why)
        return Mark(f"{named(opening, names) if listed else 'There is at least one.'} {hint}")
    seat = min(listed - right)
    try:
        reason = why(seat) if callable(why) else why
    except (ValueError, LookupError):
        return Mark(answers.no_seat(seat))
    return Mark(named(f"Leave out p{seat}. {reason}", names))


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
            reason = error.reason.partition(" (nearest: ")[0]  # the nearest legal move is seldom a step to the goal
            return named(f"It stops at move {made + 1}: {_ended(reason)}{_choices(state)}", names)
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


def policy(answer: Any, game: Game, seat: int, fault: Callable[[Table], object]) -> str | None:
    """A bot for one seat of a small game. `fault` gets each view's odds, and says what is wrong, or nothing."""
    if not callable(answer):
        raise Unreadable("a function", answer)
    states = [node["state"] for node in state_graph(game).nodes.values() if node["state"].turn == seat]
    table: Table = {}
    for view in dict.fromkeys(state.view(seat) for state in sorted(states, key=lambda state: len(state.history))):
        try:
            if (result := answer(view)) is ...:
                raise StillBlank
        except Exception as error:
            return _mishap(error, answer)
        try:
            table[view] = answers.odds(result, view)
        except Unreadable as error:
            return f"For {_case(view)}, your function gives {brief(result)}. It must give {error.form}."
    return str(found) if (found := fault(table)) else None


def best_response(answer: Any, game: Game, seat: int, others: Policy, situation: Callable[[View], str]) -> str | None:
    """A bot that earns the most against the others. A wrong one is told the situation in which it loses most."""

    def costliest(table: Table) -> str | None:
        mended = dict(table)
        losses = {}
        profile = dict.fromkeys(game.seats, others) | {seat: mended.__getitem__}
        best = responses.best_response(game, seat, profile)
        gain = best.gain
        for view in reversed(table):  # From the last decisions up, so that each loss is that decision's own.
            mended[view] = dict(best.policy(view))
            rest = responses.best_response(game, seat, profile).gain
            losses[view] = float(gain - rest)
            gain = rest
        view = max(losses, key=losses.__getitem__)
        if losses[view] < 1e-9:
            return None
        better = max(mended[view], key=mended[view].__getitem__)
        played = " or ".join(move for move in table[view] if move != better)
        how = played if len(table[view]) == 1 else f"sometimes {played}"
        return f"{situation(view)}, you {how}. That costs you {losses[view]:.3f} of your average payoff."

    return policy(answer, game, seat, costliest)


def fact(
    answer: Any, like: Fact | str | Callable[[State], object], worlds: Iterable[State], *, names: Names = ()
) -> Mark:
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
            return Mark(_mishap(error, answer))
        reading = reading or in_words(meant, world.game, names)
        if theirs != _truth(_fact(like, world, names), world):
            where = named(_told_apart(world, worlds), names)
            return Mark(f"Your fact is {str(theirs).lower()} here, and the one asked for is not. {where}", reading)
    return Mark(None, reading)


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
            raise StillBlank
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


def that(answer: Any, fault: Callable[[Any], object], read: Callable[[Any], Any] | None = None) -> Mark:
    """Anything else. `fault(answer)` returns a sentence on what is wrong, or nothing.

    `read`, such as one of `tablekit.course.answers`, first turns the answer into what was meant. Without it, a number
    in quotes is read as a number. An answer that is a plain function counts as blank once it returns `...`.
    """

    def watched(*arguments: Any, **options: Any) -> Any:
        if (result := answer(*arguments, **options)) is ...:
            raise StillBlank
        return result

    if read is None and isinstance(answer, str):
        with suppress(Unreadable):
            answer = answers.number(answer)
    try:
        meant = read(answer) if read else wraps(answer)(watched) if hasattr(answer, "__code__") else answer
        found = fault(meant)
    except Exception as error:
        return Mark(_mishap(error, answer))
    return Mark(str(found) if found else None, _short(meant) if is_number(meant) else "")


def _mishap(error: BaseException, answer: object) -> str:
    """An error in the student's function, with its line; one of tablekit's own sentences; or else the wrong form."""
    frames = list(walk_tb(error.__traceback__))
    code = getattr(answer, "__code__", None)
    codes = [frame.f_code for frame, _ in frames]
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
    """One move made, and the lines that are left.

    A line may hold several moves. The first ends at its first comma, or else is the longest run of words that reads as
    a move, as in "right left right".
    """
    line = lines[0]
    cuts = [len(line.partition(",")[0]), len(line), *reversed([space.start() for space in re.finditer(" ", line)])]
    refusals = []
    for cut in cuts:
        rest = line[cut:].strip(", ").removeprefix("and ").removeprefix("then ")
        try:
            following = state.after(read_move(line[:cut], state, names))
            if rest and not line[cut:].startswith(","):
                _after(following, [rest], names)  # words that are no move must not be left over
        except IllegalMove as error:
            refusals.append(error)
            continue
        return following, [rest, *lines[1:]] if rest else lines[1:]
    raise refusals[0]


def _is_near(value: float, expected: float, within: float) -> bool:
    is_cut_off = 0 < expected < 1 and abs(value - floor(expected * 100) / 100) < 1e-9
    return abs(value - expected) <= within + 1e-9 or (is_cut_off and within >= 0.005)


def _known_mistake(value: float, mistakes: Mistakes | None, within: float) -> str | None:
    return next((reason for wrong, reason in (mistakes or {}).items() if _is_near(value, wrong, within)), None)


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


def _case(case: object) -> str:
    if isinstance(case, View):
        return f"{seat_name(case.seat)}'s view ({case.label})"
    return f"the history ({', '.join(case.history)})" if isinstance(case, State) else repr(case)


def _short(value: Any) -> str:
    return f"{float(value):.4g}" if is_number(value) else brief(value)


def _indented(lines: Iterable[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)

"""What the seats believed, knew and learnt over a whole game, as tidy records for a DataFrame or a CSV file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import hypot
from typing import Any, NamedTuple, Protocol

import numpy as np

from tablekit._util.progress import tracked
from tablekit._util.records import Records
from tablekit.core.cardgame import TableState
from tablekit.core.facts import Fact, common
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.entropy import entropy, table_entropy
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.nested import truth
from tablekit.knowledge.sampling.posterior import UniformPosterior
from tablekit.language.checks import checked, read_seat

SAMPLES = 1600
"""For each of the many beliefs along a game."""
Seats = Iterable[int | str | None] | None


class Replayed(Protocol):
    """What these functions need of a replay, whose room comes after this one."""

    game: Any
    names: Any
    chair: Any

    @property
    def chair_seat(self) -> int | None: ...

    @property
    def main_line(self) -> Sequence[Any]: ...

    def views(self, seat: int | None) -> Sequence[View]: ...


class Leak(NamedTuple):
    """What one step gave away to one seat. The `mover` is None for chance."""

    step: int
    mover: int | None
    seat: int | None
    bits: Estimate
    is_ending: bool


class Sightings(NamedTuple):
    """A game as some seats saw it after each step. A record from one chair has no true `states`."""

    game: Game
    names: Sequence[str]
    views: dict[int | None, Sequence[View]]
    states: Sequence[State]


def belief_records(
    game: Replayed | State, seat: int | str | None, *, policy: Policies = None, seed: int = 0
) -> Records:
    """List one seat's belief about every hidden card after every step.

    Parameters
    ----------
    game : Replay or State
        A state stands for the game that led to it.
    seat : int, str or None
        A seat, a player's name, or None for a spectator.
    policy : policy, optional
        The model of the other seats' play, as for `belief`.
    seed : int
        For the beliefs that are sampled.

    Returns
    -------
    Records
        For each `step`, hidden `zone` and `card`: the `seat`, the `probability` with `low`, `high` and `exact`, and
        the proved `status`.

    Examples
    --------
    >>> records = tk.belief_records(tk.game("kuhn").reach(["deal k / j"]), 0)
    >>> [(row["card"], row["probability"]) for row in records if row["step"] == 1 and row["zone"] == "hand:p1"]
    [('j', 0.5), ('q', 0.5), ('k', 0.0)]
    """
    seen = _sightings(game, [seat], "belief_records")
    policies = profile(policy, seen.game, seen.names)
    ((whose, views),) = seen.views.items()
    return Records(
        {"step": step, "seat": whose, "zone": zone, "card": card, **p.columns("probability"), "status": status}
        for step, view in enumerate(tracked(views, "steps", len(views)))
        for zone, card, p, status in belief(view, policy=policies, seed=seed).cells()
    )


def knowledge_records(game: Replayed | State, fact: Fact | str, *, seats: Seats = None) -> Records:
    """Find the first step after which each seat knew a fact, and after which it was common knowledge.

    Parameters
    ----------
    game : Replay or State
        A state stands for the game that led to it.
    fact : Fact or str
        A fact, or the text of a query.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.

    Returns
    -------
    Records
        For each `seat`, and for "common" where all the cards are known: the first `step`, or None. It is `decided`
        unless an earlier step could be neither proved nor refuted.

    Examples
    --------
    >>> showdown = tk.game("kuhn").reach(["deal k / j", "bet", "call"])
    >>> [(row["seat"], row["step"]) for row in tk.knowledge_records(showdown, "p0 holds the King")]
    [(0, 1), (1, 3), ('common', 3)]
    """
    seen = _sightings(game, seats, "knowledge_records")
    fact = checked(fact, seen.game, seen.names)
    known: dict[object, list[bool | None]] = {
        seat: [belief(view, samples=SAMPLES).knows(fact) for view in tracked(views, "steps", len(views))]
        for seat, views in seen.views.items()
    }
    if seen.states:
        in_common = common(fact, [seat for seat in seen.views if seat is not None])
        by_step = zip(seen.states, *known.values(), strict=True)
        known["common"] = [False not in knowing and truth(in_common, state) for state, *knowing in by_step]
    firsts = {seat: answers.index(True) if True in answers else None for seat, answers in known.items()}
    return Records(
        {"seat": seat, "step": step, "decided": None not in known[seat][:step]} for seat, step in firsts.items()
    )


def leak_records(
    game: Replayed | State,
    fact: Fact | str | None = None,
    *,
    seats: Seats = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Records:
    """Measure how many bits each step gave away to each seat.

    That is how far the entropy fell, of where the cards lay just before the step, or of a fact. So a card that moves
    unseen costs nothing, and a surprise that leaves the seat less sure than before gives a negative figure.

    Parameters
    ----------
    game : Replay or State
        A state stands for the game that led to it.
    fact : Fact or str, optional
        Count only what was given away about this.
    seats : iterable, optional
        Seats or players' names, with None for a spectator. By default every seat, or a record's chair.
    policy : policy, optional
        The model of the other seats' play, as for `belief`.
    samples, seed : int
        For each belief.

    Returns
    -------
    Records
        For each `step` and `seat`: the `mover`, the `bits` with `low`, `high` and `exact`, and whether the step is the
        `ending`, which turns cards over whoever moved.

    Examples
    --------
    >>> showdown = tk.game("kuhn").reach(["deal k / j", "bet", "call"])
    >>> [(row["bits"], row["ending"]) for row in tk.leak_records(showdown, seats=[1])]
    [(0.0, False), (0.0, False), (1.0, True)]
    """
    return Records(
        {"step": step, "mover": mover, "seat": seat, **bits.columns("bits"), "ending": is_ending}
        for step, mover, seat, bits, is_ending in leaks(
            game, fact, seats=seats, policy=policy, samples=samples, seed=seed
        )
    )


def leaks(
    game: Replayed | State, fact: Fact | str | None, *, seats: Seats, policy: Policies, samples: int, seed: int
) -> list[Leak]:
    """The same as `leak_records`, in the order of the steps."""
    seen = _sightings(game, seats, "leak_records")
    fact = None if fact is None else checked(fact, seen.game, seen.names)
    policies = profile(policy, seen.game, seen.names)
    found = []
    for seat, views in seen.views.items():
        beliefs = (belief(view, policy=policies, samples=samples, seed=seed) for view in views)
        for step, (before, after) in enumerate(tracked(pairwise(beliefs), "steps", len(views) - 1), 1):
            if fact is None:
                bits = _fall(before.entropy(), _hindsight(after, is_even=not any(policies)))
            else:
                bits = _fall(_doubt(before.probability(fact)), _doubt(after.probability(fact)))
            mover = None if before.view.turn == CHANCE else before.view.turn
            found.append(Leak(step, mover, seat, bits, after.view.turn is None))
    return sorted(found, key=lambda leak: leak.step)


def read_seats(game: Game, seats: Iterable[int | str | None], names: Sequence[str]) -> list[int | None]:
    """A `seats=` argument: one or more seats, players' names, or None for a spectator."""
    is_list = isinstance(seats, Iterable) and not isinstance(seats, str)
    listed = [read_seat(seat, game, names) for seat in seats] if is_list else []
    if not listed:
        raise ValueError(f"seats must be a list of one or more seats, such as [0, 2], not {seats!r}")
    return list(dict.fromkeys(listed))


def _fall(was: Estimate, now: Estimate) -> Estimate:
    bits = round(was - now, 9) + 0.0  # adding zero turns -0.0 into 0.0
    if was.exact and now.exact:
        return Estimate(bits)
    return Estimate(bits, bits - hypot(was - was.low, now.high - now), bits + hypot(was.high - was, now - now.low))


def _hindsight(held: Belief, is_even: bool) -> Estimate:
    """The entropy of the position before the last step, now that the step has been seen."""
    now = held.information_set.posterior
    if is_even and now:
        then = replace(now.observed, zones=now.observed.history[-2])
        return table_entropy(UniformPosterior(then, now.method, now.seed, now.samples))
    odds: dict[object, float] = defaultdict(float)
    for state, p in held.histories():
        odds[_position_before(state)] += p
    return Estimate(entropy(np.array([p for p in odds.values() if p])))


def _position_before(state: State) -> object:
    if isinstance(state, TableState) and state.before:
        return tuple(state.before.zones.values())
    return state.game.reach(state.history[:-1]).position


def _doubt(p: Estimate) -> Estimate:
    """The entropy of a fact with this probability."""
    value, *ends = (entropy(np.array([q, 1 - q])) if 0 < q < 1 else 0.0 for q in (p, p.low, p.high))
    return Estimate(value) if p.exact else Estimate(value, min(ends), 1 if p.low < 0.5 < p.high else max(ends))


def _sightings(played: Replayed | State, seats: Seats, call: str) -> Sightings:
    if isinstance(played, State):
        game = played.game
        states = list(accumulate(played.history, lambda state, move: state.after(move), initial=game.start()))
        chosen = read_seats(game, game.seats if seats is None else seats, ())
        return Sightings(game, (), {seat: [state.view(seat) for state in states] for seat in chosen}, states)
    if not hasattr(played, "main_line"):
        raise ValueError(f"{call} takes a replay, such as tk.read(path), or a state, not {played!r}")
    is_open = played.chair is None
    usual = played.game.seats if is_open else [played.chair_seat]
    views = {
        seat: played.views(seat) for seat in read_seats(played.game, usual if seats is None else seats, played.names)
    }
    return Sightings(played.game, played.names, views, [node.state for node in played.main_line] if is_open else [])

"""What the seats believed, knew and learnt over a whole game, as tidy records for a DataFrame or a CSV file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from math import hypot
from typing import Any, Protocol, runtime_checkable

import numpy as np

from tablekit._util.progress import tracked
from tablekit.core.facts import Fact, common
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.table.state import TableState
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.entropy import entropy, uncertainty
from tablekit.knowledge.estimates import Estimate
from tablekit.knowledge.nested import truth
from tablekit.knowledge.sampling.posterior import Deduction
from tablekit.language.checks import checked

SAMPLES = 1600
Seats = Iterable[int | None] | None


@runtime_checkable
class Record(Protocol):
    """A replay, which is a room above this one."""

    game: Any
    names: Any
    chair: Any

    @property
    def chair_seat(self) -> int | None: ...

    @property
    def main_line(self) -> Sequence[Any]: ...

    def views(self, seat: int | None) -> Sequence[View]: ...


def belief_records(
    game: Record | State, seat: int | None, *, policy: Policies = None, seed: int = 0
) -> list[dict[str, Any]]:
    """One record for each step, hidden zone and card of a replay or of a state's history."""
    (views,) = _views(game, [seat], "belief_records").values()
    return [
        {"step": step, "seat": seat, "zone": zone, "card": card, "probability": float(p), **_error(p), "status": status}
        for step, view in enumerate(tracked(views, "steps", len(views)))
        for zone, card, p, status in belief(view, policy=policy, seed=seed).cells()
    ]


def knowledge_records(game: Record | State, fact: Fact | str, *, seats: Seats = None) -> list[dict[str, Any]]:
    """For each seat, and for "common" knowledge among them, the first `step` after which the fact was known, or None.

    It is `decided` unless an earlier step could be neither proved nor refuted. One chair's record has only that chair.
    """
    views = _views(game, seats, "knowledge_records")
    fact = _read(fact, game)
    known: dict[object, list[bool | None]] = {
        seat: [belief(view, samples=SAMPLES).knows(fact) for view in tracked(seen, "steps", len(seen))]
        for seat, seen in views.items()
    }
    if states := _states(game):
        among = common(fact, [seat for seat in views if seat is not None])
        each = zip(states, *known.values(), strict=True)
        known["common"] = [False not in knowing and truth(among, state) for state, *knowing in each]
    firsts = {seat: answers.index(True) if True in answers else None for seat, answers in known.items()}
    return [{"seat": seat, "step": step, "decided": None not in known[seat][:step]} for seat, step in firsts.items()]


def leak_records(
    game: Record | State,
    fact: Fact | str | None = None,
    *,
    seats: Seats = None,
    policy: Policies = None,
    samples: int = SAMPLES,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """For each step and seat, the `bits` that the step gave away to that seat.

    That is how far the entropy fell, of where the cards lay just before the step, or of a `fact`. So a card that moves
    unseen costs nothing, and a surprise that leaves the seat less sure than before gives a negative figure.
    """
    seen, records = _views(game, seats, "leak_records"), []
    fact = None if fact is None else _read(fact, game)
    for seat, views in seen.items():
        beliefs = (belief(view, policy=policy, samples=samples, seed=seed) for view in views)
        before = next(beliefs)
        for step, after in enumerate(tracked(beliefs, "steps", len(views) - 1), 1):
            if fact is None:
                was, now = before.entropy(), _hindsight(after, plain=policy is None)
            else:
                was, now = _doubt(before.probability(fact)), _doubt(after.probability(fact))
            bits = Estimate(round(was - now, 9) + 0.0)
            if not (was.exact and now.exact):
                bits = Estimate(
                    bits, bits - hypot(was - was.low, now.high - now), bits + hypot(was.high - was, now - now.low)
                )
            mover = None if before.view.turn == CHANCE else before.view.turn
            records.append({"step": step, "mover": mover, "seat": seat, "bits": float(bits), **_error(bits)})
            before = after
    return sorted(records, key=lambda record: record["step"])


def _hindsight(held: Belief, plain: bool) -> Estimate:
    """The entropy of the position before the last step, now that the step has been seen."""
    if plain and (now := held.information_set.deduction):
        then = replace(now.flow, zones=now.flow.history[-2])
        return uncertainty(Deduction(then, now.method, now.seed, now.samples)).entropy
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


def _read(fact: Fact | str, game: Record | State) -> Fact:
    names = game.names if isinstance(game, Record) else ()
    return checked(fact, game.game, names)


def _error(value: Estimate) -> dict[str, Any]:
    return {"low": value.low, "high": value.high, "exact": value.exact}


def _states(game: Record | State) -> list[State]:
    """The true states from the start. A record from one chair has none."""
    if isinstance(game, State):
        return list(accumulate(game.history, lambda state, move: state.after(move), initial=game.game.start()))
    return [node.state for node in game.main_line] if game.chair is None else []


def _views(game: Record | State, seats: Seats, call: str) -> dict[int | None, Sequence[View]]:
    if not isinstance(game, Record | State):
        raise ValueError(f"{call} takes a replay, such as tk.read(path), or a state, not {game!r}")
    if isinstance(game, State):
        states = _states(game)
        return {seat: [state.view(seat) for state in states] for seat in (game.game.seats if seats is None else seats)}
    usual = game.game.seats if game.chair is None else [game.chair_seat]
    return {seat: game.views(seat) for seat in (usual if seats is None else seats)}

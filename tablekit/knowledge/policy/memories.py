"""What each seat has learnt in private, as a number for each world. Worlds that give it one view share the number."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from tablekit.core.observer.constraints import BALLOTS, Glimpse, Sum
from tablekit.knowledge.policy.stand_ins import Public
from tablekit.knowledge.sampling.lattice import salts
from tablekit.knowledge.sampling.plan import Array, Plan
from tablekit.knowledge.sampling.weights import total, truths
from tablekit.knowledge.sampling.worlds import held_in

STIR = np.int64(0x2545F4914F6CDD1D)


class Memories:
    """Two worlds may get different numbers needlessly, which only costs a question."""

    def __init__(self, plan: Plan, public: Sequence[Public]) -> None:
        self.plan, flow = plan, plan.flow
        self._glimpses: list[Glimpse] = list(flow.glimpses)
        before = [step.sights for step in public]
        for number, (seats, cards) in enumerate(flow.sights):
            self._glimpses.append(Glimpse(seats, bisect_right(before, number) - 1, {"": cards}))
        self._answers: dict[int, set[int | None]] = {}
        for choice in flow.choices:
            menu = public[choice.step].question
            if not (choice.picked and flow.sort("", choice.picked) == BALLOTS):
                secrets = [offer for offer in menu.offers if offer.secret]
                self._answers[choice.step] = seats = {s for o in secrets for s in menu.audience(o, flow.layout)}
                self._glimpses.append(Glimpse(seats, choice.step, {"": choice.picked}))
                if secrets and choice.menu is not menu:  # who sees a move that several offers allow hangs on the cards
                    self._glimpses.append(Glimpse(seats, choice.step, {**choice.zones, "": choice.picked}))

    def after(self, memory: Array, seat: int, steps: range, kinds: Array, answers: Mapping[int, Array]) -> Array:
        """A seat's numbers after these further steps. `kinds` has each unseen card's, by world."""
        for glimpse in self._glimpses:
            if glimpse.step in steps and seat in glimpse.seats:
                for learnt in self._learnt(glimpse, kinds):
                    memory = _stirred(memory, learnt)
        for step, moves in answers.items():
            if step in steps and seat in self._answers[step]:
                names = [
                    offer.phrase for choice in self.plan.flow.choices if choice.step == step for offer in choice.offers
                ]
                memory = _stirred(memory, np.array([names.index(move) if move in names else -1 for move in moves]))
        return memory

    def _learnt(self, glimpse: Glimpse, kinds: Array) -> Iterator[Array]:
        plan, fact = self.plan, glimpse.fact
        held = cache(partial(self._held, kinds))
        if fact is not None:
            yield truths(
                fact, lambda atom: total(atom.terms, lambda zone: held(glimpse.zones[zone]).T, plan.kinds) >= atom.least
            )
            return
        for zone, cards in glimpse.zones.items():
            for some in plan.flow.lots(zone, cards):
                if some and plan.tally(some, plan.flow.sort(zone, some)).forms:
                    yield held(some) @ salts(len(plan.kinds))

    def _held(self, kinds: Array, cards: Sum) -> Array:
        sort = self.plan.flow.sort("", cards) if cards else ""
        return held_in(self.plan.tally(cards, sort), kinds)


def _stirred(memory: Array, learnt: Array) -> Array:
    mixed = (memory + learnt) * STIR
    return np.asarray(mixed ^ ((mixed >> 29) & (2**35 - 1)))

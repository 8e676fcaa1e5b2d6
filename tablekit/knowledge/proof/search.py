"""Looks for the arguments that people use: follow the bounds, count across piles, suppose the opposite, take cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from math import ceil

from tablekit.core.cardgame import TableView
from tablekit.core.facts import All, AnyOf, Fact, Not
from tablekit.knowledge.proof import counting
from tablekit.knowledge.proof.bounds import Bound, Bounds, Row
from tablekit.knowledge.proof.grounds import (
    Basis,
    Ground,
    Grounds,
    Inequality,
    Statement,
    conjuncts,
    is_announcement,
    statement,
)
from tablekit.knowledge.proof.inferences import CONTRADICTION, Inference, Inferences
from tablekit.knowledge.proof.piles import Piles
from tablekit.knowledge.proof.steps import cells_of

MOST_CASES = 24
"""The suppositions that one argument may try."""
DEEPEST = 3
"""How many of them may stand at once."""
LEMMA_COST = 3
LONG_PREMISE = 2
MOST_TIDYINGS = 4


class Search:
    """The arguments for facts about the cards, from what one view shows.

    `observe` puts other observations in place of the seat's own, as when it argues about what another seat knows.
    """

    def __init__(
        self,
        view: TableView,
        piles: Piles,
        observe: Callable[[Grounds, Bounds], None] | None = None,
        inferences: Inferences | None = None,
    ) -> None:
        self.view = view
        self.piles = piles
        self.inferences = inferences or Inferences(piles)
        self._observe = observe
        self._bounds: dict[frozenset[str], Bounds] = {}
        self._cases = 0
        self._tidyings = 0

    def bounds(self, cards: Collection[str]) -> Bounds:
        """The bounds on these cards, as far as they have been worked out."""
        if (key := frozenset(cards)) not in self._bounds:
            grounds = Grounds(self.view, self.piles, cards)
            bounds = self._bounds[key] = Bounds(self.piles, grounds.of_rules())
            if self._observe:
                self._observe(grounds, bounds)
            else:
                for ground in *grounds.of_clues(), *grounds.in_sight([self.view.seat]):
                    bounds.add(ground)
        return self._bounds[key]

    def arguments(self, fact: Fact, take_cases: bool = True) -> Iterator[Inference]:
        """Arguments for the fact, the quickest to find first. The caller stops at one that is short enough."""
        goal = self._goal(fact)
        named = {card for _, card in cells_of(fact)}
        is_found = False
        for cards in dict.fromkeys([frozenset(named), self._related(named)]):
            for find in self._by_bounds, self._by_counting:
                if found := find(self.bounds(cards), goal):
                    is_found = True
                    found = _with_fewer_clues(found, self.bounds(cards))
                    yield replace(found, fact=fact)
                    if (tidied := self._tidied(found, self.bounds(cards))) is not found:
                        yield replace(tidied, fact=fact)
        parts = _conjuncts(fact)
        if len(parts) > 1:
            proofs = [next(self.arguments(part, take_cases), None) for part in parts]
            if all(proofs):
                yield Inference(goal, [], [proof for proof in proofs if proof], fact)
            return
        self._cases = 0 if take_cases and not is_found else MOST_CASES
        supposed = Ground(goal.negated(), Basis.SUPPOSED, len(self.view.steps), 0.1)
        if found := self._refute(self.bounds(self._related(named)), supposed, 1):
            yield replace(found, claim=goal, fact=fact)

    def _goal(self, fact: Fact) -> Statement:
        return statement(self.piles, fact, self.piles.observed.snapshot(fact.zones), len(self.view.steps))

    def _related(self, cards: Iterable[str]) -> frozenset[str]:
        """All the cards of these sorts, and of any sort that a test or a kit ties to them."""
        observed = self.piles.observed
        sort_of = observed.layout.sort_of
        ties = [{card for _, card in cells_of(test.fact)} for test in observed.tests if not is_announcement(test.fact)]
        ties += [
            {*bundle.kits, *(card for kit in bundle.kits.values() for card in kit)}
            for bundle in observed.bundles
            if bundle.kits
        ]
        tied = {frozenset(sort_of[card] for card in tie if card in sort_of) for tie in ties}
        sorts = {sort_of[card] for card in cards if card in sort_of}
        for _ in tied:
            sorts = sorts.union(*(tie for tie in tied if tie & sorts))
        return frozenset(card for card, sort in sort_of.items() if sort in sorts)

    def _by_bounds(self, bounds: Bounds, goal: Statement) -> Inference | None:
        bounds.spread(goal)
        settling = bounds.settling(goal)
        return None if settling is None else self.inferences.settled(goal, settling)

    def _tidied(self, inference: Inference, bounds: Bounds) -> Inference:
        """The same inference, with a counting argument for any long premise that has one as short."""
        premises = []
        for premise in inference.premises:
            if len(premise.ancestors()) >= LONG_PREMISE and self._tidyings < MOST_TIDYINGS:
                self._tidyings += 1
                counted = self._by_counting(bounds, premise.claim, use_lemmas=False)
                is_shorter = counted and len(counted.ancestors()) <= len(premise.ancestors())
                premises.append(counted if counted and is_shorter else self._tidied(premise, bounds))
            else:
                premises.append(premise)
        return inference if premises == inference.premises else replace(inference, premises=premises)

    def _by_counting(self, bounds: Bounds, goal: Statement, use_lemmas: bool = True) -> Inference | None:
        parts = list(conjuncts(self.piles, goal.negated()))
        denials = [Row(part, None) for part in parts if isinstance(part, Inequality)]
        multiples = counting.refutation(bounds, denials, use_lemmas) if denials else None
        return self.inferences.of_sum(multiples, goal, denials) if multiples else None

    def _refute(self, bounds: Bounds, supposed: Ground, depth: int) -> Inference | None:
        """The opposite of a supposition, from the contradiction that it leads to."""
        bounds = bounds.branch()
        for part in conjuncts(self.piles, supposed.statement):
            bounds.add(supposed, only=part)
        found = self._contradiction(bounds, depth)
        return found and Inference(supposed.statement.negated(), found.grounds, found.premises, refuted=supposed)

    def _contradiction(self, bounds: Bounds, depth: int) -> Inference | None:
        while True:
            if clash := bounds.spread():
                return self.inferences.of_bound(clash)
            if self._cases >= MOST_CASES:
                return None
            self._cases += 1
            values = counting.solution(bounds)
            if values is None:
                multiples = counting.refutation(bounds)
                return self.inferences.of_sum(multiples, CONTRADICTION, ()) if multiples else None
            if depth >= DEEPEST or not self._rule_out_a_case(bounds, values, depth):
                return None

    def _rule_out_a_case(self, bounds: Bounds, values: dict[int, float], depth: int) -> bool:
        """Refute one value of a doubtful count, and add what follows. Quick refutations are tried first."""
        cases = list(self._doubts(bounds, values))
        for is_quick in True, False:
            for case in cases[: MOST_CASES if is_quick else 1]:
                supposed = Ground(case, Basis.SUPPOSED, len(self.view.steps), 0.1)
                spent = self._cases
                self._cases = MOST_CASES if is_quick else spent
                found = self._refute(bounds, supposed, depth + 1)
                self._cases = spent if is_quick else self._cases
                if found:
                    ((side,), value) = case.negated()
                    lemma = Bound(side, value, None, (), LEMMA_COST)
                    self.inferences.lemma(lemma, found)
                    bounds.offer(lemma)
                    return True
        return False

    def _doubts(self, bounds: Bounds, values: dict[int, float]) -> Iterator[Inequality]:
        """Cases worth trying: counts that only a fraction fits, then those in an open choice. Roles come first."""
        cells = self.piles.cells
        split = [count for count, value in values.items() if abs(value - round(value)) > 1e-6]
        chosen = [count for choice, _ in bounds.choices for part in choice.inequalities() for count, _ in part.terms]
        counts = [count for count in dict.fromkeys(split + chosen) if not bounds.is_fixed(count)]
        for count in sorted(counts, key=lambda count: (not cells[count][0].now, cells[count][0].size)):
            value = max(ceil(values.get(count, 0) - 1e-6), bounds.value((count, 1)) + 1)
            yield Inequality(((count, 1),), value)
            yield Inequality(((count, 1),), value).negated()


def _with_fewer_clues(inference: Inference, bounds: Bounds) -> Inference:
    """Where one look shows what another clue says too, as a look at a whole row does, the look alone is cited."""
    uses = Counter(ground.clue for ground in inference.grounds if ground.basis is Basis.CLUE)
    if len(uses) < 2:
        return inference
    ((best, _),) = uses.most_common(1)
    shown: dict[Statement, Ground]
    shown = {row.inequality: row.ground for row in bounds.rows if row.ground and row.ground.clue == best is not None}
    grounds = [shown.get(one.statement, one) if one.basis is Basis.CLUE else one for one in inference.grounds]
    return replace(inference, grounds=list(dict.fromkeys(grounds)))


def _conjuncts(fact: Fact) -> list[Fact]:
    if isinstance(fact, All):
        return list(fact.facts)
    if isinstance(fact, Not) and isinstance(fact.fact, AnyOf):
        return [~part for part in fact.fact.facts]
    return [fact]

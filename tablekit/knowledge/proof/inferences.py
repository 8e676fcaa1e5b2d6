"""Cuts a proof into inferences that people say in one breath, such as a card's whole way from hand to hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import gcd

import networkx as nx

from tablekit.core.facts import Fact
from tablekit.knowledge.proof.bounds import Bound, Row
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality, Statement
from tablekit.knowledge.proof.piles import Pile, Piles

CONTRADICTION = Inequality((), 1)
OBSERVED = (Basis.START, Basis.SIGHT, Basis.CLUE, Basis.SHARED, Basis.SUPPOSED)
CARRYING = (Basis.MOVED, Basis.TAKEN)
MOST_ASIDES = 2
"""So many cards that are known to be elsewhere can be mentioned in passing, beside the clue that they narrow."""


@dataclass(eq=False)
class Inference:
    """The `claim` follows from the `grounds` and the claims of the `premises`, and from nothing else."""

    claim: Statement
    grounds: list[Ground] = field(default_factory=list)
    premises: list[Inference] = field(default_factory=list)
    fact: Fact | None = None
    """The claim as it was asked about, if it was."""
    refuted: Ground | None = None
    """The supposition that led to a contradiction here. The claim is its opposite."""
    bounds: Sequence[Inequality] = ()
    """For a sum, what is known of the cards that are added up."""

    @cached_property
    def suppositions(self) -> tuple[Ground, ...]:
        """Those that the claim still hangs on."""
        own = [ground for ground in self.grounds if ground.basis is Basis.SUPPOSED]
        every = [ground for premise in self.premises for ground in premise.suppositions] + own
        return tuple(ground for ground in dict.fromkeys(every) if ground is not self.refuted)

    @cached_property
    def height(self) -> int:
        """The longest chain of inferences that it builds on."""
        return max((premise.height + 1 for premise in self.premises), default=0)

    @property
    def bases(self) -> frozenset[Basis]:
        return frozenset(ground.basis for ground in self.grounds)

    @property
    def counts(self) -> set[int]:
        """Those that its claim speaks of."""
        return {count for part in self.claim.inequalities() for count, _ in part.terms}

    def ancestors(self) -> list[Inference]:
        """All that it builds on."""
        found = list(self.premises)
        for premise in found:
            found += [earlier for earlier in premise.premises if earlier not in found]
        return found

    def cite(self, premise: Inference) -> None:
        if premise not in self.premises:
            self.premises.append(premise)

    def include(self, other: Inference) -> None:
        self.grounds += [ground for ground in other.grounds if ground not in self.grounds]
        self.premises += [premise for premise in other.premises if premise not in self.premises]


class Inferences:
    """Makes inferences from bounds and from sums of rows. A bound that is used twice becomes one inference."""

    def __init__(self, piles: Piles) -> None:
        self.piles = piles
        self._made: dict[Bound, Inference] = {}

    def of_bound(self, bound: Bound) -> Inference:
        if bound not in self._made:
            inference = Inference(bound.inequality, [bound.ground] if bound.ground else [])
            premises = sorted(bound.premises, key=lambda premise: premise.cost) if not bound.ground else bound.premises
            if not bound.ground and premises[0].ground:
                # Of two bounds that clash, the simpler is told as the objection to the other.
                inference.include(self.of_bound(premises[0]))
                premises = premises[1:]
            self._cite(inference, premises, bound.ground.basis if bound.ground else None)
            self._made[bound] = inference
        return self._made[bound]

    def lemma(self, bound: Bound, inference: Inference) -> None:
        """Record that a bound was proved in another way."""
        self._made[bound] = inference

    def settled(self, goal: Statement, bounds: Sequence[Bound]) -> Inference:
        """The goal, from the bounds that settle it."""
        if len(bounds) == 1 and bounds[0].inequality == goal:
            inference = self.of_bound(bounds[0])
            is_bare = inference.bases <= set(CARRYING) and len(inference.premises) == 1 and self._is_plain(inference)
            if is_bare and not inference.premises[0].refuted:
                (only,) = inference.premises
                return Inference(goal, [*only.grounds, *inference.grounds], only.premises)
            return replace(inference)
        inference = Inference(goal, bounds=[bound.inequality for bound in bounds])
        self._cite(inference, bounds, None)
        return inference

    def _cite(self, inference: Inference, bounds: Sequence[Bound], basis: Basis | None) -> None:
        """Take each bound into the inference, or cite it as an earlier one. `basis` is that of what uses the bounds."""
        waiting = [(bound, basis) for bound in reversed(bounds)]
        is_few = sum(bool(bound.premises) for bound in bounds) <= MOST_ASIDES
        met = set()
        while waiting:
            bound, user = waiting.pop()
            ground = bound.ground
            if bound in met:
                continue
            met.add(bound)
            if ground is None:
                inference.cite(self.of_bound(bound))
                continue
            is_carried = ground.basis in CARRYING
            is_aside = is_few and user is Basis.TEST and ground.basis is Basis.COPIES and bound.value <= 0
            if not bound.premises or is_aside or self._is_obvious(ground) or (is_carried and user in CARRYING):
                inference.include(Inference(CONTRADICTION, [ground]))
                waiting += [(premise, ground.basis) for premise in reversed(bound.premises)]
            elif is_carried and self._is_plain(self.of_bound(bound)):
                inference.include(self.of_bound(bound))
            else:
                inference.cite(self.of_bound(bound))

    def _is_obvious(self, ground: Ground) -> bool:
        """A card that is a Lady is nothing else; and who saw a pile is said with what it held."""
        if ground.basis is Basis.SHARED:
            return True
        is_single = ground.basis is Basis.SIZE and ground.pile is not None and ground.pile.size == 1
        return is_single and isinstance(ground.statement, Inequality) and ground.statement.least < 0

    def _is_plain(self, inference: Inference) -> bool:
        """Does it only carry one observation or conclusion along one player's own cards?"""
        telling = {
            (ground.step, ground.clue)
            for ground in inference.grounds
            if ground.basis not in CARRYING and ground.cost > 0.1
        }
        moves = [ground.pile for ground in inference.grounds if ground.basis is Basis.MOVED and ground.pile]
        owners: dict[Pile, set[object]] = {}
        for pile in moves:
            for part, _ in pile.parts[-1:]:
                owners.setdefault(part, set()).update(self._owner(zone) for zone in (pile.zone, part.zone) if zone)
        is_handed_on = any(len(some) > 1 for some in owners.values())
        return len(telling) + bool(inference.premises) <= 1 and not is_handed_on

    def _owner(self, zone: str) -> object:
        owner = self.piles.layout.zones[zone].owner
        return zone if owner is None else owner

    def of_sum(self, multiples: Sequence[tuple[int, Row]], goal: Statement, denials: Sequence[Row]) -> Inference:
        """The goal, from rows that contradict its `denials`.

        The rows are added up a group at a time, those farthest from the goal first. Wherever the sum so far is one
        that people can say, it becomes an inference of its own.
        """
        groups = self._groups(multiples, denials)
        open_sums: list[tuple[Inequality, Inference, bool]] = []
        for number, group in enumerate(groups):
            inference = Inference(CONTRADICTION)
            terms = [(count, multiple * weight) for multiple, row in group for count, weight in row.inequality.terms]
            least = sum(multiple * row.inequality.least for multiple, row in group)
            is_last = number == len(groups) - 1
            for earlier in list(open_sums):
                total, part, is_told = earlier
                if is_last or not dict(total.terms).keys().isdisjoint(dict(terms)):
                    open_sums.remove(earlier)
                    terms += total.terms
                    least += total.least
                    inference.include(Inference(CONTRADICTION, [], [part]) if is_told else part)
            for _, row in group:
                if row not in denials:
                    inference.include(Inference(CONTRADICTION, [row.ground] if row.ground else []))
                    self._cite(inference, row.premises, row.ground.basis if row.ground else Basis.MOVED)
            later = {count for rest in groups[number + 1 :] for _, row in rest for count, _ in row.inequality.terms}
            total = self._without_spent(Inequality.of(terms, least), later)
            claim = self._sayable(total)
            if claim is not None:
                inference.claim = claim
            is_bare = inference.bases == {Basis.COPIES} and not inference.premises
            is_news = not is_bare and any(
                ground.basis not in OBSERVED and not self._is_obvious(ground) for ground in inference.grounds
            )
            is_plain = self._is_plain(inference) and not inference.bases & {
                Basis.COPIES,
                Basis.KIT,
                Basis.SIZE,
                Basis.TEST,
            }
            open_sums.append((total, inference, claim is not None and is_news and not is_plain))
        is_bare = all(map(self._is_obvious, inference.grounds)) and len(inference.premises) == 1
        if is_bare and goal != CONTRADICTION and not inference.premises[0].refuted:
            (only,) = inference.premises
            return Inference(goal, [*only.grounds, *inference.grounds], only.premises)
        inference.claim = goal
        return inference

    def _groups(self, multiples: Sequence[tuple[int, Row]], denials: Sequence[Row]) -> list[list[tuple[int, Row]]]:
        """Each trace of a card, and each other rule, in the order of telling. The denials come last."""
        traces: nx.utils.UnionFind[object] = nx.utils.UnionFind()
        keys: dict[Row, object] = {}
        for _, row in multiples:
            ground = row.ground
            counts = [count for count, _ in row.inequality.terms]
            is_one_card = len({self.piles.cells[count][1] for count in counts}) == 1
            if row in denials:
                keys[row] = None
            elif ground is None or (is_one_card and ground.basis in (*OBSERVED, *CARRYING, Basis.TEST)):
                traces.union(row, *counts)
            elif ground.basis is Basis.SIZE:
                keys[row] = ground.basis, row.inequality.least > 0, ground.pile and (ground.pile.size, ground.pile.sort)
            else:
                keys[row] = ground.basis, ground.card, ground.step if ground.basis is Basis.COPIES else 0
        groups: dict[object, list[tuple[int, Row]]] = {}
        graph: nx.Graph[object] = nx.Graph()
        for multiple, row in multiples:
            key = "group", keys[row] if row in keys else traces[row]
            groups.setdefault(key, []).append((multiple, row))
            graph.add_node(key)
            graph.add_edges_from((key, count) for count, _ in row.inequality.terms)
        root = ("group", None) if ("group", None) in groups else list(groups)[-1]
        distances = nx.shortest_path_length(graph, root)
        # Of groups that are as far as each other, traces come before the rules that use them.
        order = sorted(groups, key=lambda key: (-distances.get(key, len(graph)), groups[key][0][1] in keys))
        return [groups[key] for key in order]

    def _without_spent(self, total: Inequality, later: set[int]) -> Inequality:
        """A count that no later row speaks of is put at its best: none, or as many as there is room for."""
        most = self.piles.most
        kept = tuple((count, weight) for count, weight in total.terms if count in later and most[count])
        spent = sum(weight * most[count] for count, weight in total.terms if count not in later and weight > 0)
        return Inequality(kept, total.least - spent)

    def _sayable(self, total: Inequality) -> Inequality | None:
        """The same inequality as "these piles hold at least, or at most, so many of these cards", if it is one."""
        weights = [weight for _, weight in total.terms]
        if not weights or min(weights) < 0 < max(weights):
            return None
        sign = 1 if weights[0] > 0 else -1
        unit = gcd(*weights)
        least = -(-total.least // unit)
        smallest = min(map(abs, weights)) // unit
        if max(map(abs, weights)) > unit:
            if not (0 < least <= smallest if sign > 0 else -smallest < least <= 0):
                return None
            least = int(sign > 0)
        cells = [self.piles.cells[count] for count, _ in total.terms]
        piles = {pile for pile, _ in cells}
        cards = {card for _, card in cells}
        possible = [pile.counts[card] for pile in piles for card in cards if card in pile.counts]
        is_whole = len(cells) == sum(self.piles.most[count] > 0 for count in possible)
        is_idle = least <= (0 if sign > 0 else -sum(self.piles.most[count] for count, _ in total.terms))
        if not is_whole or is_idle or len({pile.sort for pile in piles}) > 1:
            return None
        return Inequality(tuple((count, sign) for count, _ in total.terms), least)

"""A policy's answers at one step of a history, for many possible hands of the mover at once.

A policy is shown as little as it turns out to need. A log-linear model gives its `terms` from what all can see. Most
functions read only the mover's cards, so they are asked once for each hand, with a `HandView`. One that
reads the steps as well has a memory, and needs the views of real histories.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cache, cached_property
from typing import Protocol, runtime_checkable

import numpy as np
from scipy.sparse import csr_array

from tablekit.core.cardgame import TableView
from tablekit.core.facts import AtLeast, Fact
from tablekit.core.observer import ballots
from tablekit.core.observer.constraints import BALLOTS, MoveTemplate
from tablekit.core.policies import LARGEST_GAP, odds
from tablekit.core.protocol import Policy, View
from tablekit.core.table.layout import HIDDEN, Zones
from tablekit.knowledge.policy.hand_views import HandView, PastNeeded, PublicTable
from tablekit.knowledge.sampling.factor_graph import Array, ModelledTurn
from tablekit.knowledge.sampling.likelihood import Counts, total, truths
from tablekit.knowledge.sampling.worlds import named

MOST_PICKS = 500
"""With more different picks than this, to score them all is slower than to ask about each hand."""
Odds = dict[str, float]


@runtime_checkable
class LogLinear(Protocol):
    """A policy that gives each legal move a chance in proportion to e ** its score."""

    def terms(self, view: View, moves: Sequence[str]) -> Mapping[Fact | None, Sequence[float]]:
        """The moves' scores in parts: under None what always counts, and under a fact what it adds where true."""


class MoveOdds:
    """A policy at one turn. It gives each move's chance in each world, for the moves that look like the one seen."""

    def __init__(
        self, view: TableView, turn: ModelledTurn, template: MoveTemplate, public: PublicTable, policy: Policy | None
    ) -> None:
        self.view = view
        self.turn = turn
        self.public = public
        self.policy = policy
        self.step = turn.choice.step
        self.menu = public.question
        self.seen = template.move
        self.sealed = turn.picked is not None and turn.picked.sort == BALLOTS
        self._unseen = {z: c for z, c in public.zones.items() if self.menu.turn not in view.game.layout.viewers[z]}
        self._answers: dict[int, Odds] = {}
        self.looks_alike = cache(self._looks_alike)

    def _looks_alike(self, move: str) -> bool:
        if self.sealed:
            return True
        if self.seen == HIDDEN:
            return any(move == offer.phrase for offer in self.turn.choice.offers)
        words = move.split()
        seen = self.seen.split()
        return len(words) == len(seen) and all(its in (word, HIDDEN) for word, its in zip(words, seen, strict=True))

    def pick(self, move: str) -> list[str]:
        """The cards of a move that were not seen. A sealed move is a card itself."""
        if self.sealed:
            return [ballots.card(move)]
        return [word for word, its in zip(move.split(), self.seen.split(), strict=True) if its == HIDDEN]

    @cached_property
    def linear(self) -> LinearScores | None:
        menu = self.turn.choice.menu
        layout = self.view.game.layout
        if not isinstance(self.policy, LogLinear) or menu.most_picks(layout) > MOST_PICKS:
            return None
        moves = menu.possible_moves(layout)
        try:
            with HandView(self.view, self.public, self.public.zones, ()) as view:
                terms = self.policy.terms(view, list(moves))
        except PastNeeded:
            return None
        return LinearScores(moves, terms)

    def by_terms(self, counts: Counts, kinds: Mapping[str, int], worlds: int) -> dict[str, Array]:
        assert self.linear
        zones = dict(self.turn.zones)

        @cache
        def held(zone: str) -> Array:
            places = [counts(name) for name in zones if zone in (name, name.partition("#")[0])]
            cards = self.view.game.layout.read(self.public.zones, zone)
            if not places and HIDDEN in cards:
                raise ValueError(f"the policy's terms speak of {zone}, which p{self.menu.turn} doesn't see into")
            return sum(places[1:], places[0]) if places else np.array([[cards.count(card)] for card in kinds])

        return self.linear.chances(lambda atom: total(atom.terms, held, kinds) >= atom.least, worlds, self.looks_alike)

    def by_views(self, keys: Sequence[int], views: Callable[[list[int]], Iterable[View]]) -> dict[str, Array]:
        """Worlds with equal keys get equal answers, so `views` is asked only for the places of keys that are new."""
        fresh = [n for n, key in enumerate(keys) if key not in self._answers]
        for n, view in zip(fresh, views(fresh) if fresh else (), strict=True):
            with view if isinstance(view, HandView) else nullcontext():
                chances = odds(self.policy if len(view.moves()) > 1 else None, view)
            self._answers[keys[n]] = {move: p for move, p in chances.items() if p and self.looks_alike(move)}
        return _table([self._answers[key] for key in keys])

    def hand_views(self, counts: Counts, kinds: Mapping[str, int], worlds: list[int]) -> Iterator[HandView]:
        hands = {zone: named(counts(zone)[:, worlds].T, list(kinds)) for zone, _ in self.turn.zones}
        return (self._hand_view({zone: each[at] for zone, each in hands.items()}) for at in range(len(worlds)))

    def _hand_view(self, hands: Zones) -> HandView:
        layout = self.view.game.layout
        cards = self.public.zones.copy()
        for name, hand in hands.items():
            zone, _, place = name.partition("#")
            cards[zone] = cards[zone][: int(place) - 1] + hand + cards[zone][int(place) :] if place else hand
        legal = self.menu.legal(cards, layout)
        cards.update(self._unseen)
        return HandView(self.view, self.public, cards, legal)


class LinearScores:
    """A log-linear model's terms at one turn, as a matrix of moves by facts."""

    def __init__(self, moves: dict[str, Fact], terms: Mapping[Fact | None, Sequence[float]]) -> None:
        self.moves = list(moves)
        self.allowed = list(moves.values())
        self.facts = [fact for fact in terms if fact is not None]
        self.base = np.array(terms.get(None, np.zeros(len(moves))), float)
        self.weights = np.array([terms[fact] for fact in self.facts], float).reshape(-1, len(moves)).T

    def chances(
        self, atoms: Callable[[AtLeast], Array], worlds: int, wanted: Callable[[str], bool]
    ) -> dict[str, Array]:
        atoms = cache(atoms)

        def true(facts: Iterable[Fact], count: int) -> Array:
            rows = np.empty((count, worlds), bool)
            for row, fact in zip(rows, facts, strict=True):
                row[:] = truths(fact, atoms)
            return rows

        legal = true(self.allowed, len(self.moves))
        moves = np.flatnonzero(legal.any(axis=1))
        used = np.flatnonzero(self.weights[moves].any(axis=0))
        facts = true((self.facts[n] for n in used), len(used))
        met = facts.any(axis=1)
        scores = csr_array(self.weights[np.ix_(moves, used[met])]) @ facts[met].astype(float) + self.base[moves, None]
        best = np.max(scores, axis=0, where=legal[moves], initial=-1e300)
        chances = np.exp(np.clip(scores - best, -LARGEST_GAP, 0)) * legal[moves]
        sums = np.maximum(chances.sum(axis=0), 1)
        return {self.moves[n]: row / sums for n, row in zip(moves, chances, strict=True) if wanted(self.moves[n])}


def _table(answers: Sequence[Odds]) -> dict[str, Array]:
    rows: dict[str, Array] = defaultdict(lambda: np.zeros(len(answers)))
    for world, chances in enumerate(answers):
        for move, p in chances.items():
            rows[move][world] = p
    return dict(sorted(rows.items()))

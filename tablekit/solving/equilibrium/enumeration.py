"""`equilibria`: every pure perfect Bayesian equilibrium of a small game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, overload

import numpy as np

from tablekit._util.progress import tracked
from tablekit._util.records import Records
from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import Game, View
from tablekit.core.seats import player_names
from tablekit.solving.equilibrium.bayes import BayesRule
from tablekit.solving.equilibrium.game_tree import NO_ACTION, NO_SET, Array, GameTree, History
from tablekit.solving.equilibrium.sequences import SequenceForm
from tablekit.solving.equilibrium.strategies import (
    Beliefs,
    Strategy,
    StrategyTable,
    Tabulated,
    information_set_text,
    node_labels,
)
from tablekit.solving.profiles import Number, number_text

if TYPE_CHECKING:
    import pandas as pd

MOST_NODES = 5_000
MOST_CANDIDATES = 70_000
MOST_WORK = 700_000
"""The nodes that may be visited in ruling moves out."""
MOST_EQUILIBRIA = 5_000
SHOWN = 12
ADVICE = "tk.solve finds one equilibrium of a larger game, and tk.check_equilibrium tests one of your own"

Kind = Literal["pooling", "separating", "partly pooling", ""]
Ranges = Mapping[View, Mapping[History, tuple[Number, Number]]]


@dataclass(frozen=True, repr=False, eq=False)
class Equilibrium(Tabulated):
    """One pure perfect Bayesian equilibrium, from `equilibria`.

    Attributes
    ----------
    policy : Strategy
    beliefs : Beliefs
        Beliefs that support it. Where others would do as well, these lie in the middle of them.
    belief_ranges : dict
        For each information set at which Bayes' rule leaves the belief free, and for each history there, the least
        and the most probability that a supporting belief gives it.
    values : tuple of Fraction
        Each seat's expected payoff.
    kind : str
        In a signalling game, "pooling" if all the sender's types send the same signal, "separating" if no two do, and
        otherwise "partly pooling". In any other game it is empty.

    Examples
    --------
    >>> tk.equilibria(tk.game("beer-quiche"))[0].kind
    'pooling'
    """

    policy: Strategy
    beliefs: Beliefs
    belief_ranges: Ranges
    values: tuple[Number, ...]
    kind: Kind

    def _table(self, number: int | None = None) -> StrategyTable:
        payoffs = zip(player_names(self.policy.game), map(number_text, self.values), strict=True)
        title = f"{self.kind} equilibrium".strip().capitalize() + ("" if number is None else f" [{number}]")
        summary = [f"{title}. Expected payoffs: {', '.join(map(' '.join, payoffs))}."]
        summary += [_freedom(view, ranges) for view, ranges in self.belief_ranges.items()]
        return self.policy.table(beliefs=self.beliefs).under(summary)


def _freedom(view: View, ranges: Mapping[History, tuple[Number, Number]]) -> str:
    labels = node_labels(ranges)
    limits = [
        f"{number_text(least)}{'' if least == most else f' to {number_text(most)}'} on {labels[history]}"
        for history, (least, most) in ranges.items()
    ]
    put = ", and ".join(limits[:1] if len(limits) == 2 else limits)
    needs = f"The belief there must put {put}; the table shows one that does."
    if all(limit == (0, 1) for limit in ranges.values()) and len(ranges) == 2:
        needs = "Any belief there will do."
    return f"Play never comes to {information_set_text(view)}. {needs}"


class Equilibria(Sequence[Equilibrium]):
    """The list that `equilibria` returns. It draws the first few as tables.

    Examples
    --------
    >>> len(tk.equilibria(tk.game("entry")))
    1
    """

    def __init__(self, game: Game, found: Sequence[Equilibrium]) -> None:
        self.game = game
        self._found = list(found)

    @overload
    def __getitem__(self, index: int) -> Equilibrium: ...
    @overload
    def __getitem__(self, index: slice) -> list[Equilibrium]: ...
    def __getitem__(self, index: int | slice) -> Equilibrium | list[Equilibrium]:
        return self._found[index]

    def __len__(self) -> int:
        return len(self._found)

    def records(self) -> Records:
        """List the move at each information set of each equilibrium.

        Returns
        -------
        Records
            Each row has `equilibrium` (its index), `kind`, `seat`, `information_set` and `move`.

        Examples
        --------
        >>> [record["move"] for record in tk.equilibria(tk.game("entry")).records()]
        ['enter', 'share']
        """
        return Records(
            {"equilibrium": number, "kind": found.kind} | {key: row[key] for key in ("seat", "information_set", "move")}
            for number, found in enumerate(self)
            for row in found.policy.records()
            if row["probability"]
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the `records` as a pandas data frame.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> tk.equilibria(tk.game("entry")).to_frame().shape
        (2, 5)
        """
        return self.records().to_frame()

    def _tables(self) -> list[StrategyTable]:
        count = f"{len(self) or 'no'} pure perfect Bayesian {'equilibria' if len(self) > 1 else 'equilibrium'}"
        kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(found.kind for found in self).items() if kind)
        summary = [f"{self.game.title} has {count}{kinds and f': {kinds}'}."]
        if not self:
            summary.append("Some seat has to mix its moves: tk.solve finds such an equilibrium.")
        if len(self) > SHOWN:
            summary.append(f"Here are the first {SHOWN}. Index this list for the rest.")
        return [StrategyTable([], "", summary), *(found._table(number) for number, found in enumerate(self[:SHOWN]))]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._tables()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() or "" for table in self._tables())


def equilibria(game: Game, *, max_nodes: int = MOST_NODES) -> Equilibria:
    """List the pure perfect Bayesian equilibria of a small game, with their beliefs.

    In each of them, every seat does as well as it can at every information set, given beliefs that follow Bayes' rule
    wherever it applies. Two that differ only in their beliefs count as one.

    Parameters
    ----------
    game : Game
    max_nodes : int
        A larger tree raises OutOfReach, as does a game with too many pure strategies to try.

    Returns
    -------
    Equilibria
        A list of `Equilibrium`, which is empty if some seat has to mix its moves.

    Examples
    --------
    >>> [found.kind for found in tk.equilibria(tk.game("beer-quiche"))]
    ['pooling', 'pooling']
    """
    tree = GameTree(game, max_nodes, ADVICE)
    form = SequenceForm(tree)
    signals = _Signals(tree)
    rounding = 1e-9 * np.abs(tree.payoffs).max()
    candidates = sorted(_Candidates(tree, rounding))
    found = []
    for actions in tracked(candidates, "Trying pure strategies", len(candidates)):
        profile = np.zeros(len(tree.uniform), dtype=int)
        profile[[NO_ACTION, *actions]] = 1
        if form.nash_conv(profile.astype(float)) > rounding:
            continue
        equilibrium = _supported(tree, profile, signals.kind(actions), rounding)
        if equilibrium:
            found.append(equilibrium)
        if len(found) > MOST_EQUILIBRIA:
            raise OutOfReach(f"{game.name} has over {MOST_EQUILIBRIA:,} pure equilibria, too many to list. {ADVICE}")
    return Equilibria(game, found)


def _supported(tree: GameTree, profile: Array, kind: Kind, rounding: float) -> Equilibrium | None:
    """The equilibrium with this profile, if some beliefs support it."""
    rule = BayesRule(tree, profile.astype(object) * Fraction(1))
    # A payoff such as 0.1 is a float, and sums of those that should tie may not.
    tolerance = 0 if tree.has_exact_payoffs else rounding / 1000
    ranges = {}
    for number, point in enumerate(tree.points):
        support = rule.support(number, tolerance)
        if not support.found:
            return None
        rule.hold(number, support.belief)
        if support.ranges:
            ranges[point.view] = {tree.history(node): limits for node, limits in support.ranges.items()}
    policy = Strategy.from_profile(tree, profile)
    return Equilibrium(policy, Beliefs(tree, rule.beliefs), ranges, tuple(rule.values[0]), kind)


class _Candidates:
    """The pure profiles in which no move is worse than another at every node of its set, given the play after it.

    Each is a tuple with an action for each decision point. The deepest points are settled first, so that with perfect
    information this is backward induction.
    """

    def __init__(self, tree: GameTree, rounding: float) -> None:
        self._tree = tree
        self._rounding = rounding
        self._order = sorted(range(len(tree.points)), key=lambda point: -tree.members[point][0])
        self._chosen: list[int | None] = [None] * len(tree.points)
        self._payoffs = dict(zip(tree.leaves.tolist(), tree.payoffs.tolist(), strict=True))
        self._point = tree.point.tolist()
        self._chance = tree.chance.tolist()
        self._work = 0

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        points = self._tree.points
        untried: list[list[int]] = []
        count = 0
        while True:
            if len(untried) < len(points):
                untried.append(self._undominated(self._order[len(untried)]))
            else:
                count += 1
                yield tuple(point.first + (move or 0) for point, move in zip(points, self._chosen, strict=True))
            self._work += len(points) // 20
            if count > MOST_CANDIDATES or self._work > MOST_WORK:
                choices = sum(len(point.moves) > 1 for point in points)
                raise OutOfReach(
                    f"{self._tree.game.name} has too many pure strategies to try, with a choice at each of "
                    f"{choices:,} information sets. {ADVICE}"
                )
            while untried and not untried[-1]:
                untried.pop()
                self._chosen[self._order[len(untried)]] = None
            if not untried:
                return
            self._chosen[self._order[len(untried) - 1]] = untried[-1].pop()

    def _undominated(self, point: int) -> list[int]:
        tree = self._tree
        seat = tree.points[point].seat
        moves = range(len(tree.points[point].moves))
        rows = [[self._value(child, seat) for child in tree.children[node]] for node in tree.members[point]]
        return [a for a in moves if not any(all(row[b] > row[a] + self._rounding for row in rows) for b in moves)]

    def _value(self, node: int, seat: int) -> float:
        """What a seat expects from a node on. It is NaN, which rules nothing out, if some move there is not settled."""
        total = 0.0
        waiting = [(node, 1.0)]
        while waiting:
            node, weight = waiting.pop()
            self._work += 1
            children = self._tree.children[node]
            if not children:
                total += weight * self._payoffs[node][seat]
            elif self._point[node] == NO_SET:
                waiting += [(child, weight * self._chance[child]) for child in children]
            elif (move := self._chosen[self._point[node]]) is not None:
                waiting.append((children[move], weight))
            else:
                return np.nan
        return total


class _Signals:
    """What each type of a sender tells the others by each of its moves.

    The sender is the seat that moves first, after chance. Its types are the decision points at which it may do so.
    """

    def __init__(self, tree: GameTree) -> None:
        self._tree = tree
        self._types = sorted(self._next_points(0, None))
        senders = {tree.points[point].seat for point in self._types}
        self._heard: dict[int, set[int | str]] = {}
        """For each action of a type, the others' decision points that come next, or else its move."""
        for number in self._types:
            point = tree.points[number]
            for place, action in enumerate(point.actions):
                children = [tree.children[node][place] for node in tree.members[number]]
                heard = {later for child in children for later in self._next_points(child, point.seat)}
                self._heard[action] = {*heard} or {point.moves[place]}
        self._is_signalling = len(senders) == 1 and self._hides_type() and self._shows_move()

    def _next_points(self, node: int, sender: int | None) -> set[int]:
        tree = self._tree
        found = set()
        waiting = [node]
        while waiting:
            node = waiting.pop()
            point = int(tree.point[node])
            if point == NO_SET or tree.points[point].seat == sender:
                waiting += tree.children[node]
            else:
                found.add(point)
        return found

    def _hides_type(self) -> bool:
        heard = [set().union(*(self._heard[a] for a in self._tree.points[point].actions)) for point in self._types]
        counts = Counter(point for points in heard for point in points if isinstance(point, int))
        return any(count > 1 for count in counts.values())

    def _shows_move(self) -> bool:
        points = [self._tree.points[number] for number in self._types]
        return any(self._heard[action] != self._heard[point.first] for point in points for action in point.actions)

    def kind(self, actions: Sequence[int]) -> Kind:
        if not self._is_signalling:
            return ""
        heard = [self._heard[actions[point]] for point in self._types]
        alike = [bool(one & other) for place, one in enumerate(heard) for other in heard[:place]]
        return "pooling" if all(alike) else "partly pooling" if any(alike) else "separating"

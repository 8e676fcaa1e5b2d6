"""A policy and beliefs written out for every information set, and the table that shows them."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import ItemsView, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tablekit._util.arguments import whole
from tablekit._util.records import Records
from tablekit.core.protocol import Drawn, Game, View, seat_name
from tablekit.core.seats import player_names
from tablekit.solving.equilibrium.game_tree import Array, GameTree, History
from tablekit.solving.profiles import Number, seat_number

if TYPE_CHECKING:
    import pandas as pd

ROWS = 40
BELIEFS_SHOWN = 4


class Portion(NamedTuple):
    """A move with its probability, or a node with the belief in it."""

    label: str
    probability: float

    @property
    def percent(self) -> str:
        """Rounding never makes something look certain or ruled out."""
        text = f"{float(self.probability):.1%}"
        return "100%" if self.probability == 1 else {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)

    def __str__(self) -> str:
        return f"{self.label} {self.percent}"


class StrategyRow(NamedTuple):
    player: str
    has_seen: str
    plays: list[Portion]
    believes: list[Portion]


@dataclass(frozen=True, repr=False)
class StrategyTable(Drawn):
    """Rows of a strategy, from `Strategy.table`. It prints as text, and draws itself in Jupyter.

    Examples
    --------
    >>> tk.solve(tk.game("entry")).policy.table("Incumbent")
    Incumbent  enter  share 100%
    """

    rows: list[StrategyRow]
    footnote: str
    summary: Sequence[str] = ()

    def under(self, summary: Sequence[str]) -> StrategyTable:
        return replace(self, summary=summary)

    def __repr__(self) -> str:
        name_width = max((len(row.player) for row in self.rows), default=0)
        width = min(60, max((len(row.has_seen) for row in self.rows), default=0))
        lines = list(self.summary)
        for player, has_seen, plays, believes in self.rows:
            belief = f"  (believes {', '.join(map(str, believes))})" if believes else ""
            lines.append(f"{player:{name_width}}  {has_seen:{width}}  {', '.join(map(str, plays))}{belief}")
        return "\n".join([*lines, self.footnote]).rstrip()


class Tabulated(ABC):
    """A result that shows itself as a table of strategies."""

    @abstractmethod
    def _table(self) -> StrategyTable: ...

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str | None:
        return self._table()._repr_html_()


class Strategy(Tabulated):
    """A policy written out in full: `strategy(view)` gives each move's probability.

    It serves as a bot and as `policy=`, and can be pickled.

    Examples
    --------
    >>> entry = tk.game("entry")
    >>> tk.solve(entry).policy(entry.start().view(0))
    {'stay': 0.0, 'enter': 1.0}
    """

    name = "the given strategy"
    """What a belief calls it as a model of play."""

    def __init__(self, game: Game, odds: Iterable[tuple[View, Sequence[float]]]) -> None:
        self.game = game
        self._odds = {view: dict(zip(view.moves(), numbers, strict=True)) for view, numbers in odds}

    @classmethod
    def from_profile(cls, tree: GameTree, profile: Array, seat: int | None = None) -> Strategy:
        odds = profile.tolist()
        points = [point for point in tree.points if seat in (None, point.seat)]
        return cls(tree.game, ((point.view, odds[point.first : point.actions.stop]) for point in points))

    def __call__(self, view: View) -> dict[str, float]:
        _check_view(view, self.game, "strategy")
        if view not in self._odds:
            raise ValueError(f"this strategy has no move for {seat_name(view.seat)} at {view.label!r}")
        return self._odds[view].copy()

    def items(self) -> ItemsView[View, Mapping[str, float]]:
        """Each information set's view, with its moves' probabilities."""
        return self._odds.items()

    def records(self) -> Records:
        """List every move of every information set.

        Returns
        -------
        Records
            Each row has `seat`, `information_set`, `move` and `probability`.

        Examples
        --------
        >>> len(tk.solve(tk.game("kuhn")).policy.records())
        24
        """
        return Records(
            {"seat": view.seat, "information_set": view.label, "move": move, "probability": p}
            for view, odds in self._odds.items()
            for move, p in odds.items()
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the `records` as a pandas data frame.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> tk.solve(tk.game("kuhn")).policy.to_frame().shape
        (24, 4)
        """
        return self.records().to_frame()

    def table(
        self, seat: int | str | None = None, *, containing: str = "", rows: int = ROWS, beliefs: Beliefs | None = None
    ) -> StrategyTable:
        """Show the information sets that offer a choice.

        Parameters
        ----------
        seat : int or str, optional
            Only this seat's, by its number or its name.
        containing : str
            Only those whose label has these words.
        rows : int
            The most to show.
        beliefs : Beliefs, optional
            Beliefs to show beside the moves.

        Returns
        -------
        StrategyTable

        Examples
        --------
        >>> tk.solve(tk.game("kuhn")).policy.table(1, containing="q, bet")
        p1  q, bet  fold 66.7%, call 33.3%
        """
        seat = seat_number(seat, self.game)
        views = [view for view, odds in self._odds.items() if len(odds) > 1 and seat in (None, view.seat)]
        views = [view for view in views if containing in view.label] if containing else views
        # Taken in turns, so that a long table still shows the opening of every seat.
        counts = Counter[int | None]()
        places = {}
        for view in views:
            counts[view.seat] += 1
            places[view] = counts[view.seat]
        kept = sorted(sorted(views, key=places.__getitem__)[: whole("rows", rows, 0)], key=_reading_order)
        footnote = "" if views else "No information set here offers a choice."
        if len(kept) < len(views):
            more = len(views) - len(kept)
            footnote = f"{more:,} more: see policy.table(seat, containing=..., rows=...) or policy.records()"
        return StrategyTable([self._row(view, beliefs) for view in kept], footnote)

    def _row(self, view: View, beliefs: Beliefs | None) -> StrategyRow:
        plays = [Portion(move, p) for move, p in self._odds[view].items() if p]
        believes = beliefs.shares(view) if beliefs else []
        return StrategyRow(player_names(self.game)[view.seat or 0], view.label or "the start", plays, believes)

    def _table(self) -> StrategyTable:
        return self.table()


class Beliefs:
    """What the mover believes at each information set: `beliefs(view)` gives each history there its probability.

    A history is a tuple of moves, which `game.reach` turns into a state.

    Examples
    --------
    >>> game = tk.game("beer-quiche")
    >>> tk.equilibria(game)[0].beliefs(game.reach(["card strong", "order beer"]).view(1))
    {('card strong', 'order beer'): Fraction(9, 10), ('card weak', 'order beer'): Fraction(1, 10)}
    """

    def __init__(self, tree: GameTree, by_node: Array) -> None:
        self.game = tree.game
        self._tree = tree
        self._by_node = by_node

    @cached_property
    def _nodes(self) -> dict[View, list[int]]:
        return {point.view: nodes for point, nodes in zip(self._tree.points, self._tree.members, strict=True)}

    def __call__(self, view: View) -> dict[History, Number]:
        _check_view(view, self.game, "system of beliefs")
        if view not in self._nodes:
            raise ValueError(f"no play of {self.game.name} gives {seat_name(view.seat)} the view {view.label!r}")
        return {self._tree.history(node): self._by_node.item(node) for node in self._nodes[view]}

    def shares(self, view: View) -> list[Portion]:
        """The likeliest nodes of a set, in few words; none if there is only one node."""
        belief = self(view)
        labels = node_labels(belief)
        shares = [Portion(labels[history], float(p)) for history, p in belief.items() if p and len(belief) > 1]
        if len(shares) <= BELIEFS_SHOWN:
            return shares
        shares.sort(key=lambda share: -share.probability)
        rest = shares[BELIEFS_SHOWN - 1 :]
        return [*shares[: BELIEFS_SHOWN - 1], Portion(f"{len(rest)} others", sum(share.probability for share in rest))]

    def records(self) -> Records:
        """List every node at which a seat moves.

        Returns
        -------
        Records
            Each row has `seat`, `information_set`, `history` and `probability`.

        Examples
        --------
        >>> len(tk.solve(tk.game("kuhn")).beliefs.records())
        24
        """
        return Records(
            {"seat": view.seat, "information_set": view.label, "history": ", ".join(history), "probability": p}
            for view in self._nodes
            for history, p in self(view).items()
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the `records` as a pandas data frame.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> tk.solve(tk.game("kuhn")).beliefs.to_frame().shape
        (24, 4)
        """
        return self.records().to_frame()

    def __repr__(self) -> str:
        views = sorted((view for view, nodes in self._nodes.items() if len(nodes) > 1), key=_reading_order)
        lines = [f"{information_set_text(view)}: {', '.join(map(str, self.shares(view)))}" for view in views[:ROWS]]
        if len(views) > ROWS:
            lines.append(f"{len(views) - ROWS:,} more: see beliefs.records()")
        return "\n".join(lines) or "Every information set has one node, so there is nothing to be unsure of."


def node_labels(histories: Iterable[History]) -> Mapping[History, str]:
    """For each history of an information set, the moves that tell it from the others."""
    histories = list(histories)
    shared = set.intersection(*(set(enumerate(history)) for history in histories))
    return {
        history: " then ".join(move for place, move in enumerate(history) if (place, move) not in shared) or "no more"
        for history in histories
    }


def information_set_text(view: View) -> str:
    name = player_names(view.game)[view.seat or 0]
    return f"{name} at “{view.label}”" if view.label else f"{name} at the start"


def _check_view(view: object, game: Game, asked: str) -> None:
    if not isinstance(view, View):
        raise ValueError(f"a {asked} takes a view, such as state.view(state.turn), not {repr(view)[:60]}")
    view.moves()  # Says why, if it is not this seat's turn.
    if view.game != game:
        raise ValueError(f"this {asked} is for {game!r}, not for {view.game!r}")


def _reading_order(view: View) -> tuple[int | None, str]:
    """By seat, then by label, with 2 before 10."""
    return view.seat, re.sub(r"\d+", lambda digits: digits[0].zfill(9), view.label)

"""`tk.compare`: what an option changes, from two simulations side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import TYPE_CHECKING

from tablekit._util.records import Records
from tablekit._util.text import printable
from tablekit.analysis import rates
from tablekit.analysis.matches import Totals
from tablekit.analysis.reports import columns, label
from tablekit.analysis.simulation import Bots, Simulation, line_up, simulate
from tablekit.core.errors import unknown
from tablekit.core.protocol import Game

if TYPE_CHECKING:
    import pandas as pd


class Comparison:
    """What `tk.compare` found.

    Attributes
    ----------
    first, second : Simulation
    labels : tuple of str
        How the two games differ.

    Examples
    --------
    >>> tk.compare(tk.game("kuhn"), tk.game("kuhn", players=3), games=10).labels
    ('players=2', 'players=3')
    """

    def __init__(self, first: Simulation, second: Simulation) -> None:
        self.first = first
        self.second = second
        self.labels = _labels(first.game, second.game)

    @property
    def groupings(self) -> list[str]:
        """What `rates` can go by."""
        return [by for by in self.first.groupings if by in self.second.groupings]

    @property
    def records(self) -> Records:
        """Those of both simulations, each with its label under "rules". It needs ``records=True``."""
        sides = zip(self.labels, (self.first, self.second), strict=True)
        return Records({"rules": name} | row for name, side in sides for row in side.records)

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a table. This needs pandas, and ``records=True``.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> len(tk.compare(tk.game("kuhn"), tk.game("leduc"), games=10, records=True).to_frame())
        40
        """
        return self.records.to_frame()

    def rates(self, by: str = "seat") -> Records:
        """How each rate changes from the first game to the second.

        Parameters
        ----------
        by : str
            One of `groupings`.

        Returns
        -------
        Records
            For each group that both have: its `first` and `second` rate, and their `difference` with a 95% interval
            from `low` to `high`. `clear` is true if the difference is beyond the noise of looking at this many rows.

        Examples
        --------
        >>> tk.compare(tk.game("kuhn"), tk.game("kuhn"), games=10).rates("seat")[0]["difference"]
        0.0
        """
        if by not in self.groupings:
            raise ValueError(unknown("grouping", by, self.groupings))
        before = self.first.groups(by)
        after = self.second.groups(by)
        if by == "ending" and self.first.games and self.second.games:
            # An ending that never came up has a rate too: 0.
            for groups, side in (before, self.first), (after, self.second):
                for ending in {*before, *after} - {*groups}:
                    groups[ending] = Counter({(1, 0): side.games})
            before = dict(sorted(before.items()))
        pairs = {group: (before[group], after[group]) for group in before if group in after}
        strict = rates.strict_z(len(pairs))
        rows = Records()
        for group, pair in pairs.items():
            first, second = map(rates.win_rate, pair)
            gap = rates.difference(first, second)
            wide = rates.difference(*(rates.win_rate(games, strict) for games in pair))
            figures = {"first": float(first), "second": float(second), "difference": float(gap)}
            rows.append(
                {by: group, **figures, "low": gap.low, "high": gap.high, "clear": not wide.low <= 0 <= wide.high}
            )
        return rows

    def usual(self) -> list[str]:
        return [by for by in self.first.usual() if by in self.groupings]

    def text(self, groupings: Sequence[str]) -> str:
        parts = [printable(f"{self.labels[0]}: {self.first.heading()}\n{self.labels[1]}: {self.second.heading()}")]
        for by in groupings:
            lines = [[by, *self.labels, "change", "95% interval", ""]]
            for row in self.rates(by):
                change = f"{100 * row['difference']:+.1f}", f"{100 * row['low']:+.1f} to {100 * row['high']:+.1f}"
                mark = "*" if row["clear"] else ""
                lines.append(
                    [label(by, row, self.first.game), f"{row['first']:.1%}", f"{row['second']:.1%}", *change, mark]
                )
            parts.append(columns(lines))
        key = "Changes are in percentage points. * marks one beyond the noise; the others are undecided."
        return "\n\n".join([*parts, key, *self.first.faults(), *self.second.faults()])

    def __repr__(self) -> str:
        return self.text(self.usual())


def compare(
    first: Game,
    second: Game,
    bots: Bots = "random",
    games: int = 1000,
    seed: int = 0,
    workers: int = 1,
    *,
    rotate: bool = False,
    records: bool = False,
    executor: Executor | None = None,
) -> Comparison:
    """Simulate two games, usually one game under two sets of options, with the same bots and seed.

    Parameters
    ----------
    first, second : Game
    bots, games, seed, workers, rotate, records, executor
        As for `tk.simulate`, and the same for both games.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> tk.compare(tk.game("embalming"), tk.game("embalming", chaos=True), games=10).labels
    ('chaos=False', 'chaos=True')
    """
    for game in first, second:
        if not isinstance(game, Game):
            raise ValueError(f"compare takes two games, such as tk.game('embalming', chaos=True), not {game!r}")
        line_up(game, bots, rotate)

    def run(game: Game) -> Simulation:
        return simulate(game, bots, games, seed, workers, rotate=rotate, records=records, executor=executor)

    before = run(first)
    if before.interrupted:
        return Comparison(before, Simulation(replace(before.match, game=second), Totals(), games))
    return Comparison(before, run(second))


def _labels(first: Game, second: Game) -> tuple[str, str]:
    if first.name != second.name:
        return first.name, second.name
    if first.players != second.players:
        return f"players={first.players}", f"players={second.players}"
    changed = [
        name for name in {**first.options, **second.options} if first.options.get(name) != second.options.get(name)
    ]
    before, after = (", ".join(f"{name}={game.options.get(name)}" for name in changed) for game in (first, second))
    return (before, after) if changed and max(len(before), len(after)) <= 40 else ("first", "second")

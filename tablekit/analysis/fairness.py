"""`tk.fairness`: a report for a game's designer, on who wins, how games end and how long they last."""

from __future__ import annotations

import textwrap
from collections import Counter
from importlib import import_module
from statistics import fmean

from tablekit._util.arguments import whole
from tablekit._util.text import printable
from tablekit.analysis import rates
from tablekit.analysis.reports import TURN_ORDER, Row, columns, label
from tablekit.analysis.simulation import Bots, Simulation, simulate
from tablekit.bots.included import DEFAULT
from tablekit.bots.trained import has_trained
from tablekit.bots.training import train
from tablekit.core.protocol import Game
from tablekit.knowledge.estimates import Estimate

MOST_CARDS = 20
"""With more kinds of card than this, the report doesn't list the wins of each."""
WIDTH = 100


class Fairness(Simulation):
    """What `tk.fairness` found. It is a `Simulation` with its records kept, so `find` and `replay` open any game.

    Printed, it gives its `findings` and their tables. In a notebook it also shows `tk.plot_fairness`.

    Examples
    --------
    >>> report = tk.fairness(tk.game("kuhn"), "random", games=20)
    >>> report.usual()
    ['turn order', 'card', 'ending']
    """

    def usual(self) -> list[str]:
        """The groupings that the report shows. Seats are among them only if the turn order doesn't fix them."""
        seats = ["seat"] if any(row["seat"] for row in self.records if row[TURN_ORDER] == 1) else []
        bots = ["bot"] if len(self.match.bots) > 1 else []
        return [TURN_ORDER, *self._dealt(), *seats, *bots, "ending"]

    def _dealt(self) -> list[str]:
        if "role" in self.groupings:
            return ["role"]
        return ["card"] if "card" in self.groupings and len(self.groups("card")) <= MOST_CARDS else []

    @property
    def length(self) -> Estimate | None:
        """The mean number of moves that the players make in a game that ends. None if none did."""
        lengths = Counter({float(length): games for length, games in self.totals.lengths.items()})
        return rates.mean(lengths) if lengths else None

    @property
    def findings(self) -> list[str]:
        """The answer in sentences. A difference is reported only if it is beyond the noise of so many comparisons."""
        findings = []
        if self.length is not None:
            if self.game.players > 1:
                findings += [self._on_edges(by) for by in (TURN_ORDER, "seat") if by in self.usual()]
            findings += [*map(self._on_cards, self._dealt()), self._on_endings(), self._on_length(self.length)]
        return [printable(finding) for finding in (*findings, *self.faults())]

    def _on_edges(self, by: str) -> str:
        """Each place is set against the others in the same games, since one seat's win is often another's loss."""
        players = self.game.players
        records = [row for row in self.records if row["payoff"] is not None]
        edges: dict[int, Counter[float]] = {}
        for start in range(0, len(records), players):
            table = records[start : start + players]
            total = sum(float(row["payoff"]) for row in table)
            for row in table:
                edges.setdefault(row[by], Counter())[row["payoff"] - (total - row["payoff"]) / (players - 1)] += 1
        z = rates.strict_z(players if players > 2 else 1)
        means = {group: rates.mean(values, z) for group, values in edges.items()}
        clear = [group for group, edge in means.items() if not edge.low <= 0 <= edge.high]
        what = "Turn order" if by == TURN_ORDER else "The seat"
        if not clear:
            most = max(max(-edge.low, edge.high) for edge in means.values())
            bound = f"{most:.2f} a game" if self.scored else f"{100 * min(most, 1):.0f} points"
            return f"{what} makes no clear difference. These games can't rule out an edge of up to {bound}."
        group = max(clear, key=lambda group: (round(abs(means[group]), 9), -group))
        rows = {row[by]: row for row in self.rates(by)}
        who = label(by, rows[group], self.game)
        who = f"the {who} player" if by == TURN_ORDER else who
        measure, verb, form = ("payoff", "averages", "+.2f") if self.scored else ("rate", "wins", ".0%")
        rest = fmean(row[measure] for other, row in rows.items() if other != group)
        others = "the others" if players > 2 else "the other"
        return f"{what} matters: {who} {verb} {rows[group][measure]:{form}}, against {rest:{form}} for {others}."

    def _on_cards(self, by: str) -> str:
        groups = self.groups(by)
        z = rates.strict_z(len(groups))
        won = {self._name(by, group): rates.win_rate(games, z) for group, games in groups.items()}
        best = max(won, key=lambda name: won[name].low)
        worst = min(won, key=lambda name: won[name].high)
        what = "The role" if by == "role" else "The deal"
        if won[best].low <= won[worst].high:
            return f"No {by} is clearly better to be dealt than another."
        return f"{what} matters: {best} wins {won[best]:.0%} of the time, and {worst} only {won[worst]:.0%}."

    def _name(self, by: str, group: str) -> str:
        name = label(by, {by: group}, self.game)
        return f"the {name}" if by == "role" else f"a hand with the {name}"

    def _on_endings(self) -> str:
        rows = sorted(self.rates("ending"), key=lambda row: -row["count"])
        if len(rows) == 1:
            return f"Every game has the ending “{rows[0]['ending']}”."
        return f"The commonest of {len(rows)} endings is “{rows[0]['ending']}”, in {rows[0]['rate']:.0%} of the games."

    def _on_length(self, mean: Estimate) -> str:
        lengths = sorted(self.totals.lengths.elements())
        tenth = len(lengths) // 10
        return (
            f"A game lasts {mean:.1f} moves on average (95% interval {max(mean.low, 0):.1f} to {mean.high:.1f}). "
            f"Eight in ten take {lengths[tenth]} to {lengths[-1 - tenth]}, and the longest took {lengths[-1]}."
        )

    def _example(self, by: str, row: Row) -> str:
        wanted = {by.replace(" ", "_"): row[by]} | ({} if by == "ending" else {"won": True})
        return next(map(str, self.find(**wanted)), "")

    def __repr__(self) -> str:
        findings = [textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ") for text in self.findings]
        parts = [self.heading(), "\n".join(findings)]
        for by in self.usual():
            examples = ["example game", *(self._example(by, row) for row in self.rates(by))]
            parts.append(columns([[*line, example] for line, example in zip(self.table(by), examples, strict=True)]))
        return "\n\n".join([*parts, "These figures hold for these bots. People may play otherwise."])

    def _ipython_display_(self) -> None:
        from IPython.display import display

        print(self)
        display(import_module("tablekit").plot_fairness(self))  # by its public name, as analysis imports no figures


def fairness(game: Game, bots: Bots | None = None, games: int = 1000, seed: int = 0, workers: int = 1) -> Fairness:
    """Find out whether a game is fair: its wins by turn order and by role, how games end and how long they last.

    Parameters
    ----------
    game : Game
    bots : str, function, list or dict, optional
        As for `tk.simulate`. Several take turns in every seat. By default all seats have the game's trained bot, and a
        game that has none first trains one with `tk.train`, which takes about a minute.
    games : int
    seed : int
    workers : int
        How many processes share the games.

    Returns
    -------
    Fairness

    Examples
    --------
    >>> report = tk.fairness(tk.game("kuhn"), games=200)
    >>> report.findings[1].startswith("The deal matters")
    True
    >>> report.replay(report.find(ending="fold")[0]).moves[-1]
    'fold'
    """
    if not isinstance(game, Game):
        raise ValueError(f"fairness takes a game, such as tk.game('jinrou'), not {game!r}")
    games = whole("games", games, 1)
    workers = whole("workers", workers, 1)
    if bots is None:
        bots = DEFAULT if has_trained(game) else train(game, seed)
    played = simulate(game, bots, games, seed, workers, rotate=True, records=True)
    return Fairness(played.match, played.totals, games)

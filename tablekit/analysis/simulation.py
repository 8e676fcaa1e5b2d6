"""Many games between bots, and their win rates."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from typing import Any

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit._util.text import printable
from tablekit.analysis import rates
from tablekit.analysis.matches import Forfeit, Match, Totals
from tablekit.analysis.reports import Report, Row, columns, label
from tablekit.analysis.workers import UNKNOWN_WORKERS, batches
from tablekit.bots.included import as_bot, name_of
from tablekit.core.errors import unknown
from tablekit.core.policies import by_seat
from tablekit.core.protocol import Game, Policy
from tablekit.knowledge.estimates import Estimate

Bots = str | Policy | Sequence[str | Policy] | Mapping[str, str | Policy] | Mapping[int, str | Policy]


class Mishap(UserWarning):
    """An interrupt or a forfeit. A simulation's printout says so too."""


class Simulation(Report):
    """What `simulate` found. `games` is how many were finished, which is fewer than asked if `interrupted`."""

    def __init__(self, match: Match, totals: Totals, asked: int) -> None:
        self.match, self._counts = match, totals.counts
        self.game = match.game
        self.games = totals.games
        self.interrupted = self.games < asked
        self._records = totals.records[: self.games * self.game.players]
        self.forfeits: list[Forfeit] = sorted(first for first in totals.forfeits.values() if first.game < self.games)
        """The first forfeit of each bot that had any. `rates("bot")` counts them all."""

    @property
    def wins(self) -> list[int]:
        """A count for each seat. A shared win counts for each winner."""
        return [self._counts["wins", "seat", seat, 1, 1] for seat in self.game.seats]

    @property
    def records(self) -> list[Row]:
        """One dict for each seat of each game."""
        if not self.match.records:
            raise ValueError("single games are kept only on request: simulate with records=True, or use rates()")
        return self._records

    @property
    def groupings(self) -> list[str]:
        """What `rates` can go by."""
        cards = {key[1] for key in self._counts if key[0] == "wins"} - {"seat", "bot"}
        return ["seat", "bot", "ending", *sorted(cards)]

    def rates(self, by: str = "seat") -> list[Row]:
        """One dict for each seat, bot, ending, role or card: `count` out of `tries`, as a `rate` from `low` to `high`.

        It counts wins, or for an ending the games that ended so. A try is one seat in one game. Intervals are 95%.
        """
        rows = []
        for group, games in self.groups(by).items():
            rate = rates.win_rate(games)
            count, tries = (sum(pair[part] * times for pair, times in games.items()) for part in (1, 0))
            row = {by: group, "count": count, "tries": tries, "rate": float(rate), "low": rate.low, "high": rate.high}
            if by in ("seat", "bot") and self._scored():
                payoff = self._payoff(by, group)
                row |= {"payoff": float(payoff), "payoff_low": payoff.low, "payoff_high": payoff.high}
            if by == "bot":
                row["forfeits"] = self._counts["forfeit", group]
            rows.append(row)
        return rows

    def groups(self, by: str) -> dict[Any, Counter[tuple[int, int]]]:
        """For each group, how many games had so many (tries, wins)."""
        if by not in self.groupings:
            raise ValueError(unknown("grouping", by, self.groupings))
        groups: dict[Any, Counter[tuple[int, int]]] = {}
        for key, times in self._counts.items():
            if key[0] == by == "ending":
                groups[key[1]] = Counter({(1, 1): times, (1, 0): self.games - times})
            elif key[:2] == ("wins", by):
                groups.setdefault(key[2], Counter())[key[3:]] = times
        return {
            group: groups[group] for group in (self.match.bots if by == "bot" else sorted(groups)) if group in groups
        }

    def _scored(self) -> bool:
        """Is there more to a result than who won?"""
        return any(key[0] == "payoff" and key[3] not in (0, 1) for key in self._counts)

    def _payoff(self, by: str, group: object) -> Estimate:
        return rates.mean(Counter({key[3]: n for key, n in self._counts.items() if key[:3] == ("payoff", by, group)}))

    def heading(self) -> str:
        match = self.match
        who = f"{next(iter(match.bots))} in every seat" if len(match.bots) == 1 else ", ".join(match.seating)
        heading = f"{self.games:,} games of {self.game.title}: {who}{', seats rotated' if match.rotate else ''}"
        return printable(f"{heading} (interrupted)" if self.interrupted else heading)

    def usual(self) -> list[str]:
        """The groupings worth showing unasked, the most telling first."""
        wanted = ["bot", "seat", "role", "ending"] if len(self.match.bots) > 1 else ["seat", "role", "ending"]
        return [by for by in wanted if by in self.groupings]

    def text(self, groupings: Sequence[str]) -> str:
        parts = [self.heading()]
        for by in groupings:
            lines = [[by, "games" if by == "ending" else "wins", "of", "rate", "95% interval"]]
            for row in self.rates(by):
                interval = f"{row['low']:.1%} to {row['high']:.1%}"
                lines.append([label(by, row), f"{row['count']:,}", f"{row['tries']:,}", f"{row['rate']:.1%}", interval])
                if "payoff" in row:
                    lines[0][5:] = ["mean payoff", "95% interval"]
                    lines[-1] += f"{row['payoff']:+.3f}", f"{row['payoff_low']:+.3f} to {row['payoff_high']:+.3f}"
            parts.append(columns(lines))
        return "\n\n".join([*parts, *self.faults()])

    def faults(self) -> list[str]:
        return [printable(f"{one} ({self._counts['forfeit', one.bot]:,} forfeits in all)") for one in self.forfeits]

    def __repr__(self) -> str:
        return self.text(self.usual())


def simulate(
    game: Game,
    bots: Bots = "random",
    games: int = 1000,
    seed: int = 0,
    workers: int = 1,
    *,
    rotate: bool = False,
    records: bool = False,
    executor: Executor | None = None,
) -> Simulation:
    """Play many games. The results depend on `seed`, and not on `workers` or `executor`.

    `bots` is one bot for all seats, a list or a dict by seat, or a dict by name; each is a bot's name or a function.
    With `rotate` they change seats from game to game, and there may be more bots than seats.
    A function that raises or plays an illegal move loses that game, and a random player finishes it.
    An interrupt returns the games that were finished.
    """
    if not isinstance(game, Game):
        raise ValueError(f"simulate takes a game, such as tk.game('embalming'), not {game!r}")
    games, workers = whole("games", games, 1), whole("workers", workers, 1)
    match, totals = Match(game, *line_up(game, bots, rotate), whole("seed", seed), rotate, records), Totals()
    with suppress(KeyboardInterrupt), closing(_played(match, games, totals, workers, executor)) as played:
        for _ in tracked(played, "Playing games", games):
            pass
    simulation = Simulation(match, totals, games)
    if simulation.interrupted:
        warnings.warn(f"interrupted: the results are of the first {totals.games:,} games of {games:,}", Mishap, 2)
    for fault in simulation.faults():
        warnings.warn(fault, Mishap, 2)
    return simulation


def _played(
    match: Match, games: int, totals: Totals, workers: int, executor: Executor | None
) -> Generator[int, None, None]:
    """Fill the totals, and yield once for each game."""
    if executor is None and workers == 1:
        for number in range(games):
            match.play(number, totals)
            yield number
        return
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError(f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}")
    with closing(batches(match, games, executor, workers if workers > 1 else UNKNOWN_WORKERS)) as finished:
        for batch in finished:
            totals.add(batch)
            yield from range(batch.games)


def line_up(game: Game, bots: Bots, rotate: bool) -> tuple[dict[str, Policy], tuple[str, ...]]:
    """The bots by name, and the names in their order. One bot listed twice is one name."""
    named: dict[str, Policy] = {}
    if isinstance(bots, Mapping) and not all(isinstance(key, str) for key in bots):
        bots = ["random" if bot is None else bot for bot in by_seat(bots, game, "bots")]
    if isinstance(bots, Mapping):
        named = {str(name): as_bot(bot, game) for name, bot in bots.items()}
        seating = list(named)
    else:
        seating = []
        for given in bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]:
            bot = as_bot(given, game)
            name, number = name_of(bot), 1
            while named.setdefault(name, bot) != bot:
                number += 1
                name = f"{name_of(bot)} {number}"
            seating.append(name)
    if len(seating) == 1:
        seating *= game.players
    if len(seating) < game.players or (len(seating) > game.players and not rotate):
        more = "; with rotate=True they take turns at the table" if len(seating) > game.players else ""
        raise ValueError(f"give one bot, or one for each of the {game.players} seats, not {len(seating)}{more}")
    return named, tuple(seating)

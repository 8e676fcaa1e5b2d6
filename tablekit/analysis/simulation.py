"""`tk.simulate`: many games between bots, and their win rates."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit._util.records import Records
from tablekit._util.text import printable
from tablekit.analysis import rates
from tablekit.analysis.matches import ENDLESS, Forfeit, Group, Match, Totals
from tablekit.analysis.reports import TURN_ORDER, Row, columns, label
from tablekit.analysis.workers import UNKNOWN_WORKERS, batches
from tablekit.bots.included import as_bot, name_of
from tablekit.core.errors import unknown
from tablekit.core.policies import LONGEST, Player, by_seat
from tablekit.core.protocol import Game, Policy
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.tree import Replay

if TYPE_CHECKING:
    import pandas as pd

Bots = Player | Sequence[Player] | Mapping[str, Player] | Mapping[int, Player]


class SimulationWarning(UserWarning):
    """An interrupt, a forfeit or a game that never ends. A simulation's printout says so too."""


class Simulation:
    """What `tk.simulate` found.

    Attributes
    ----------
    game : Game
    games : int
        How many were played, which is fewer than were asked for if the run was `interrupted`.
    interrupted : bool
    endless : int
        How many of them were stopped because they never ended. Nobody wins such a game.
    forfeits : list
        Each faulty bot's first forfeit, with its `game`, `seat`, `bot` and `message`.

    Examples
    --------
    >>> tk.simulate(tk.game("kuhn"), games=10).games
    10
    """

    def __init__(self, match: Match, totals: Totals, asked: int) -> None:
        self.match = match
        self.totals = totals
        self.game = match.game
        self.games = totals.games
        self.interrupted = self.games < asked
        self.endless = totals.endings[ENDLESS]
        self.forfeits: list[Forfeit] = sorted(totals.first_forfeits.values())

    @property
    def wins(self) -> list[int]:
        """A count for each seat. A shared win counts for each winner."""
        return [self.totals.wins["seat", seat, 1, 1] for seat in self.game.seats]

    @property
    def records(self) -> Records:
        """One dict for each seat of each game. It needs ``records=True``."""
        if not self.match.records:
            raise ValueError("single games are kept only on request: simulate with records=True, or use rates()")
        return Records(self.totals.records[: self.games * self.game.players])

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a table. This needs pandas, and ``records=True``.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> len(tk.simulate(tk.game("kuhn"), games=10, records=True).to_frame())
        20
        """
        return self.records.to_frame()

    @property
    def groupings(self) -> list[str]:
        """What `rates` can go by."""
        usual = ["seat", "bot", "ending", TURN_ORDER]
        return [*usual, *sorted({by for by, *_ in self.totals.wins}.difference(usual))]

    @property
    def scored(self) -> bool:
        """Whether there is more to a result than who won."""
        return any(payoff not in (0, 1) for _, _, payoff in self.totals.payoffs)

    def rates(self, by: str = "seat") -> Records:
        """The win rate of each seat, bot, role or card, or how often each ending came up.

        Parameters
        ----------
        by : str
            One of `groupings`.

        Returns
        -------
        Records
            For each group, its `count` of wins out of `tries`, as a `rate` with a 95% interval from `low` to `high`.
            A try is one seat in one game. In a scored game a seat's, a bot's or a turn's row has its mean `payoff` too.

        Examples
        --------
        >>> [row["tries"] for row in tk.simulate(tk.game("kuhn"), games=10).rates("seat")]
        [10, 10]
        """
        rows = Records()
        for group, games in self.groups(by).items():
            rate = rates.win_rate(games)
            count = sum(wins * times for (_, wins), times in games.items())
            tries = sum(seats * times for (seats, _), times in games.items())
            row = {by: group, "count": count, "tries": tries, "rate": float(rate), "low": rate.low, "high": rate.high}
            payoff = self._payoff(by, group) if self.scored else None
            if payoff is not None:
                row |= {"payoff": float(payoff), "payoff_low": payoff.low, "payoff_high": payoff.high}
            if by == "bot":
                row["forfeits"] = self.totals.forfeits[group]
            rows.append(row)
        return rows

    def find(self, **wanted: object) -> list[int]:
        """The numbers of the games in which some seat's record has all of these values. It needs ``records=True``.

        Parameters
        ----------
        **wanted
            Keys of `records`, with an underscore for a space, as in ``role="lazy", won=True`` or ``turn_order=1``.

        Returns
        -------
        list of int

        Examples
        --------
        >>> results = tk.simulate(tk.game("kuhn"), games=10, records=True)
        >>> len(results.find(seat=0, won=True)) == results.wins[0]
        True
        """
        records = self.records
        keys = {key.replace(" ", "_"): key for row in records for key in row}
        for name in wanted.keys() - keys.keys():
            raise ValueError(unknown("key", name, keys))

        def fits(row: Row, key: str, value: object) -> bool:
            if key in self._card_groupings:
                return any(value in (card, self.game.card(card).name) for card in row.get(key, "").split())  # type: ignore[attr-defined]
            return bool(row[key] == value)

        found = (row["game"] for row in records if all(fits(row, keys[name], wanted[name]) for name in wanted))
        return list(dict.fromkeys(found))

    @cached_property
    def _card_groupings(self) -> list[str]:
        return self.groupings[4:]

    def replay(self, number: int) -> Replay:
        """One of the games, to watch or to save.

        Parameters
        ----------
        number : int
            Counting from 0, as `find`, `records` and `forfeits` do. Without ``records=True`` the game is played again
            from the seed, which gives the same game unless a bot carries something over from one game to the next.

        Returns
        -------
        Replay

        Examples
        --------
        >>> results = tk.simulate(tk.game("kuhn"), games=10, records=True)
        >>> results.replay(results.find(ending="fold")[0]).moves[-1]
        'fold'
        """
        number = whole("the game's number", number, 0, self.games - 1)
        moves = self.totals.histories[number] if self.match.records else self.match.play(number).last.history
        return Replay.from_moves(self.game, moves)

    def groups(self, by: str) -> dict[Any, Counter[tuple[int, int]]]:
        """For each group, how many games had so many of its seats and so many of their wins."""
        if by not in self.groupings:
            raise ValueError(unknown("grouping", by, self.groupings))
        groups: dict[Any, Counter[tuple[int, int]]] = {}
        if by == "ending":
            for ending, times in self.totals.endings.items():
                groups[ending] = Counter({(1, 1): times, (1, 0): self.games - times})
        for (grouping, group, seats, wins), times in self.totals.wins.items():
            if grouping == by:
                groups.setdefault(group, Counter())[seats, wins] = times
        order = self.match.bots if by == "bot" else sorted(groups)
        return {group: groups[group] for group in order if group in groups}

    def _payoff(self, by: str, group: Group) -> Estimate | None:
        paid = Counter({key[2]: times for key, times in self.totals.payoffs.items() if key[:2] == (by, group)})
        return rates.mean(paid) if paid else None

    def heading(self) -> str:
        """Who played what, in one line."""
        match = self.match
        who = f"{next(iter(match.bots))} in every seat" if len(match.bots) == 1 else ", ".join(match.seating)
        rotated = ", seats rotated" if match.rotate and len(match.bots) > 1 else ""
        heading = f"{self.games:,} games of {self.game.title}: {who}{rotated}"
        return printable(f"{heading} (interrupted)" if self.interrupted else heading)

    def usual(self) -> list[str]:
        """The groupings worth showing unasked, the most telling first."""
        wanted = ["bot", "seat", "role", "ending"] if len(self.match.bots) > 1 else ["seat", "role", "ending"]
        return [by for by in wanted if by in self.groupings]

    def table(self, by: str) -> list[list[str]]:
        """The cells of one grouping's table, with its heading first."""
        rows = self.rates(by)
        paid = all("payoff" in row for row in rows) and bool(rows)
        lines = [[by, "games" if by == "ending" else "wins", "of", "rate", "95% interval"]]
        lines[0] += ["mean payoff", "95% interval"] if paid else []
        for row in rows:
            line = [label(by, row, self.game), f"{row['count']:,}", f"{row['tries']:,}", f"{row['rate']:.1%}"]
            line.append(f"{row['low']:.1%} to {row['high']:.1%}")
            if paid:
                line += f"{row['payoff']:+.3f}", f"{row['payoff_low']:+.3f} to {row['payoff_high']:+.3f}"
            lines.append(line)
        return lines

    def text(self, groupings: Sequence[str]) -> str:
        """The printout, with a table for each of these groupings."""
        return "\n\n".join([self.heading(), *(columns(self.table(by)) for by in groupings), *self.faults()])

    def faults(self) -> list[str]:
        """A sentence for each faulty bot, and one for the games that never ended."""
        faults = [printable(f"{one} ({self.totals.forfeits[one.bot]:,} forfeits in all)") for one in self.forfeits]
        if self.endless:
            stopped = f"{self.endless:,} of {self.games:,} games never ended"
            faults.append(f"{stopped}: each was stopped after {LONGEST:,} steps, and counts as a win for nobody.")
        return faults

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
    """Play many games between bots.

    A function that raises or plays an illegal move loses that game, and a random player finishes it. A game that never
    ends is counted as such. An interrupt returns the games that were finished.

    Parameters
    ----------
    game : Game
    bots : str, function, list or dict
        One bot for all seats, a list or a dict by seat, or a dict by name. Each is a bot's name or a function.
    games : int
    seed : int
        The results depend on it, and not on `workers` or `executor`.
    workers : int
        How many processes share the games.
    rotate : bool
        Whether the bots change seats from game to game. There may then be more bots than seats.
    records : bool
        Whether to keep each game. Without it, memory does not grow with their number.
    executor : concurrent.futures.Executor or Dask client, optional
        Runs the games in place of our own processes.

    Returns
    -------
    Simulation

    Examples
    --------
    >>> results = tk.simulate(tk.game("kuhn"), [lambda view: "bet", lambda view: "fold"], games=10)
    >>> results.wins
    [10, 0]
    """
    if not isinstance(game, Game):
        raise ValueError(f"simulate takes a game, such as tk.game('embalming'), not {game!r}")
    games = whole("games", games, 1)
    workers = whole("workers", workers, 1)
    match = Match(game, *line_up(game, bots, rotate), whole("seed", seed), rotate, records)
    totals = Totals()

    def each_game(finished: Iterable[Totals]) -> Iterator[int]:
        nonlocal totals
        for batch in finished:
            totals = totals.plus(batch)
            yield from range(batch.games)

    with suppress(KeyboardInterrupt), closing(_batches(match, games, workers, executor)) as finished:
        for _ in tracked(each_game(finished), "Playing games", games):
            pass
    simulation = Simulation(match, totals, games)
    if simulation.interrupted:
        warning = f"interrupted: the results are of the first {totals.games:,} games of {games:,}"
        warnings.warn(warning, SimulationWarning, stacklevel=2)
    for fault in simulation.faults():
        warnings.warn(fault, SimulationWarning, stacklevel=2)
    return simulation


def _batches(match: Match, games: int, workers: int, executor: Executor | None) -> Generator[Totals, None, None]:
    if executor is None and workers == 1:
        return (match.totals([number]) for number in range(games))
    if executor is not None and not hasattr(executor, "submit"):
        raise ValueError(f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}")
    return batches(match, games, executor, workers if workers > 1 else UNKNOWN_WORKERS)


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
            name = name_of(bot)
            number = 1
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

"""The games of a simulation. Each follows from the seed and its own number, so any process can play it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random
from threading import RLock
from typing import NamedTuple, TypeVar

from tablekit.analysis.reports import TURN_ORDER, Row
from tablekit.bots.included import Bot, contestant
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove
from tablekit.core.policies import LONGEST, at_random, playout
from tablekit.core.protocol import CHANCE, Game, Policy, State

ENDLESS = "never ends"
"""The ending of a game that is still going after `LONGEST` steps. Nobody wins it."""
Key = TypeVar("Key")
_generators = RLock()


class Forfeit(NamedTuple):
    """A bot's first fault in a game. Games count from 0."""

    game: int
    seat: int
    bot: str
    message: str

    def __str__(self) -> str:
        return f"{self.bot} forfeits game {self.game} as p{self.seat}: {self.message}"


Group = str | int
"""One value of a grouping, such as the role "lazy" or the seat 0."""


@dataclass(frozen=True)
class Played:
    """One game of a match. One that never ends has no payoffs."""

    number: int
    bots: list[str]
    """Their names, by seat."""
    first: State
    """The state at the first decision."""
    last: State
    length: int
    """How many moves the players made."""
    faults: dict[int, str]

    @cached_property
    def payoffs(self) -> list[float]:
        paid = self.last.payoffs
        return [min(0, *paid) if seat in self.faults else payoff for seat, payoff in enumerate(paid)]

    @property
    def ending(self) -> str:
        result = self.last.result
        if result is None:
            return ENDLESS
        return result.ending or "won by " + (" and ".join(f"p{seat}" for seat in result.winners) or "nobody")

    def place(self, seat: int) -> int:
        """In the turn order: 1 for the seat that moves first, and onwards to its left."""
        return (seat - (self.first.turn or 0)) % len(self.bots) + 1

    def records(self) -> list[Row]:
        """A dict for each seat."""
        rows = []
        for seat, bot in enumerate(self.bots):
            payoff = self.payoffs[seat] if self.payoffs else None
            row: Row = {"game": self.number, "seat": seat, "bot": bot}
            row |= {by: " ".join(cards) for by, cards in _holdings(self.first, self.last, seat).items()}
            row |= {"won": (payoff or 0) > 0, "payoff": payoff, "ending": self.ending}
            rows.append(
                row | {"forfeit": self.faults.get(seat, ""), TURN_ORDER: self.place(seat), "length": self.length}
            )
        return rows


@dataclass
class Totals:
    """What some games came to. Without records, its size doesn't grow with their number."""

    wins: Counter[tuple[str, Group, int, int]] = field(default_factory=Counter)
    """Games by grouping, group, the group's seats in the game, and how many of those won."""
    payoffs: Counter[tuple[str, Group, float]] = field(default_factory=Counter)
    """Seats by grouping, group and payoff."""
    endings: Counter[str] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    """Of the games that ended."""
    forfeits: Counter[str] = field(default_factory=Counter)
    first_forfeits: dict[str, Forfeit] = field(default_factory=dict)
    records: list[Row] = field(default_factory=list)
    histories: list[tuple[str, ...]] = field(default_factory=list)

    @property
    def games(self) -> int:
        return self.endings.total()

    def count(self, played: Played, keep: bool) -> None:
        """Add one game, with its records and its moves if they are to be kept."""
        won: dict[tuple[str, Group], list[bool]] = {}
        for seat, bot in enumerate(played.bots):
            payoff = played.payoffs[seat] if played.payoffs else 0
            groups: list[tuple[str, Group]] = [("seat", seat), ("bot", bot), (TURN_ORDER, played.place(seat))]
            for by, group in groups if played.payoffs else ():
                self.payoffs[by, group, float(payoff)] += 1
            groups += [(by, card) for by, cards in _holdings(played.first, played.last, seat).items() for card in cards]
            for by, group in groups:
                won.setdefault((by, group), []).append(payoff > 0)
            if seat in played.faults:
                self.forfeits[bot] += 1
                self.first_forfeits.setdefault(bot, Forfeit(played.number, seat, bot, played.faults[seat]))
        self.wins.update([(by, group, len(seats), sum(seats)) for (by, group), seats in won.items()])
        self.endings[played.ending] += 1
        if played.payoffs:
            self.lengths[played.length] += 1
        if keep:
            self.records += played.records()
            self.histories.append(played.last.history)

    def plus(self, later: Totals) -> Totals:
        """New totals, so that an interrupt never leaves half a game counted. The lists are shared, and only grow."""
        self.records += later.records
        self.histories += later.histories
        return Totals(
            _sum(self.wins, later.wins),
            _sum(self.payoffs, later.payoffs),
            _sum(self.endings, later.endings),
            _sum(self.lengths, later.lengths),
            _sum(self.forfeits, later.forfeits),
            later.first_forfeits | self.first_forfeits,
            self.records,
            self.histories,
        )


def _sum(large: Counter[Key], small: Counter[Key]) -> Counter[Key]:
    both = large.copy()  # several times as quick as `large + small`
    both.update(small)
    return both


@dataclass(frozen=True)
class Match:
    game: Game
    bots: dict[str, Policy]
    seating: tuple[str, ...]
    """Names in `bots`: one for each seat, or with `rotate` all that take turns at the table."""
    seed: int
    rotate: bool
    records: bool

    def seated(self, number: int) -> list[str]:
        """In each block of as many games as bots, every bot sits once in every seat. Neighbours change by block."""
        order = list(self.seating)
        if not self.rotate:
            return order
        block, turn = divmod(number, len(order))
        Random(f"{self.seed} seats {block}").shuffle(order)
        return [order[(turn + seat) % len(order)] for seat in self.game.seats]

    def totals(self, numbers: Iterable[int]) -> Totals:
        totals = Totals()
        for number in numbers:
            totals.count(self.play(number), self.records)
        return totals

    def play(self, number: int) -> Played:
        names = self.seated(number)
        ours = all(isinstance(self.bots[name], Bot) for name in names)
        with nullcontext() if ours else _seeded(f"{self.seed} shared {number}"):
            return self._run(number, names)

    def _run(self, number: int, names: list[str]) -> Played:
        bots = [self.bots[name] for name in names]
        movers = [contestant(bot, self.game) for bot in bots]
        # Chance has a generator to itself, so that a seed gives the same deals whoever plays.
        luck = Random(f"{self.seed} chance {number}")
        rng = Random(f"{self.seed} bots {number} {[bot.seed for bot in bots if isinstance(bot, Bot)]}")
        faults: dict[int, str] = {}

        def move(state: State, rng: Random) -> str:
            seat = state.turn
            assert seat is not None
            try:
                return movers[seat](state, rng)
            except (Exception, SystemExit) as error:
                if isinstance(bots[seat], Bot):
                    raise
                faults[seat] = str(error) if isinstance(error, IllegalMove) else f"{type(error).__name__}: {error}"
            movers[seat] = at_random  # stands in, so that the others' game still counts
            return at_random(state, rng)

        line = list(islice(playout(self.game.start(), [move] * len(bots), rng, luck), LONGEST))
        turns = [state for state in line if state.turn != CHANCE] or line
        return Played(number, names, turns[0], line[-1], len(turns) - 1, faults)


def _holdings(first: State, end: State, seat: int) -> dict[str, list[str]]:
    """The kinds of card that a seat began with, by zone, and those that it had in hand at the end."""
    held = {}
    if isinstance(first.game, CardGame):
        for zone in first.game.layout.zones.values():
            cards = first.cards(zone.name) if zone.owner == seat else ()
            if cards:
                held["card" if zone.kind == "hand" else zone.kind] = sorted(set(cards))
                if zone.kind == "hand":
                    held["last card"] = sorted(set(end.cards(zone.name)))
    return held


@contextmanager
def _seeded(seed: str) -> Iterator[None]:
    """Seed the shared generators of `random` and NumPy, which users' bots draw from, and put them back after."""
    import numpy as np

    with _generators:
        before = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])

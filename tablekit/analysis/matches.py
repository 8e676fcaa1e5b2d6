"""The games of a simulation. Each follows from the seed and its own number, so any process can play it."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from random import Random
from threading import RLock
from typing import Any, NamedTuple

from tablekit.bots.included import Bot, mover
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove
from tablekit.core.policies import at_random, playout
from tablekit.core.protocol import CHANCE, Game, Policy, State

_generators = RLock()


class Forfeit(NamedTuple):
    """A bot's first fault in a game. Games count from 0."""

    game: int
    seat: int
    bot: str
    message: str

    def __str__(self) -> str:
        return f"{self.bot} forfeits game {self.game} as p{self.seat}: {self.message}"


@dataclass
class Totals:
    """What some games came to. Without records, its size doesn't grow with their number."""

    counts: Counter[tuple[Any, ...]] = field(default_factory=Counter)
    """Games by ("games",), ("wins", by, group, tries, wins), ("payoff", by, group, payoff) and ("forfeit", bot)."""
    forfeits: dict[str, Forfeit] = field(default_factory=dict)
    """Each bot's first."""
    records: list[dict[str, Any]] = field(default_factory=list)

    @property
    def games(self) -> int:
        return self.counts["games",]

    def add(self, later: Totals) -> None:
        self.records += later.records
        self.forfeits = later.forfeits | self.forfeits
        counts = self.counts.copy()
        counts.update(later.counts)
        self.counts = counts  # last and all at once, so that an interrupt never leaves half a game counted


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

    def play(self, number: int, totals: Totals) -> None:
        names = self.seated(number)
        ours = all(isinstance(self.bots[name], Bot) for name in names)
        with nullcontext() if ours else _seeded(f"{self.seed} shared {number}"):
            first, end, faults = self._run(number, names)
        assert end.result is not None
        payoffs = [min(0, *end.payoffs) if seat in faults else end.payoffs[seat] for seat in self.game.seats]
        ending = end.result.ending or _plain_ending(end)
        won: dict[tuple[str, Any], list[bool]] = {}
        keys: list[tuple[Any, ...]] = [("games",), ("ending", ending)]
        for seat, payoff in enumerate(payoffs):
            keys += ("payoff", "seat", seat, float(payoff)), ("payoff", "bot", names[seat], float(payoff))
            held = _holdings(first, end, seat)
            groups: dict[str, list[Any]] = {"seat": [seat], "bot": [names[seat]]}
            for by, labels in (held | groups).items():
                for label in labels:
                    won.setdefault((by, label), []).append(payoff > 0)
            if seat in faults:
                keys.append(("forfeit", names[seat]))
                totals.forfeits.setdefault(names[seat], Forfeit(number, seat, names[seat], faults[seat]))
            if self.records:
                cards = {by: " ".join(labels) for by, labels in held.items()}
                outcome = {"won": payoff > 0, "payoff": payoff, "ending": ending, "forfeit": faults.get(seat, "")}
                totals.records.append({"game": number, "seat": seat, "bot": names[seat]} | cards | outcome)
        totals.counts.update(keys + [("wins", *group, len(seats), sum(seats)) for group, seats in won.items()])

    def _run(self, number: int, names: list[str]) -> tuple[State, State, dict[int, str]]:
        """The states at the first decision and at the end, and the faults by seat."""
        bots = [self.bots[name] for name in names]
        movers = [mover(bot, self.game) for bot in bots]
        # Chance has a generator to itself, so that a seed gives the same deals whoever plays.
        luck, wits = Random(f"{self.seed} chance {number}"), f"{self.seed} bots {number}"
        rng = Random(f"{wits} {[bot.seed for bot in bots if isinstance(bot, Bot)]}")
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

        line = list(playout(self.game.start(), [move] * len(bots), rng, luck))
        return next(state for state in line if state.turn != CHANCE), line[-1], faults


def _holdings(first: State, end: State, seat: int) -> dict[str, list[str]]:
    """The kinds of card that a seat began with, by zone, and those that it had in hand at the end."""
    held = {}
    if isinstance(first.game, CardGame):
        for zone in first.game.layout.zones.values():
            if zone.name.endswith(f":p{seat}") and (cards := first.cards(zone.name)):
                held["card" if zone.kind == "hand" else zone.kind] = sorted(set(cards))
                if zone.kind == "hand":
                    held["last card"] = sorted(set(end.cards(zone.name)))
    return held


def _plain_ending(end: State) -> str:
    return "won by " + (" and ".join(f"p{seat}" for seat in end.winners) or "nobody")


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

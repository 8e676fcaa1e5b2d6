"""A game reviewed: each decision weighed from what its seat knew then, and where the game turned."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tablekit.bots.included import Bot, as_bot, mover, name_of
from tablekit.core.arguments import whole
from tablekit.core.protocol import CHANCE, Policy, State
from tablekit.experiments import commentary, rates
from tablekit.experiments.decisions import Decision, Judge
from tablekit.experiments.reports import Report, Row
from tablekit.knowledge.estimates import Estimate
from tablekit.progress import tracked
from tablekit.replay.tree import Replay
from tablekit.text import printable

PLAYOUTS, FEWEST_PLAYOUTS = 160, 20
TURNING_POINTS = 3
CLEAR_SWING = 2
"""A swing counts if it is this many times its own 95% error, since every step and seat is a candidate."""


class TurningPoint(NamedTuple):
    """A step that moved a seat's chances a long way."""

    step: int
    seat: int
    before: Estimate
    after: Estimate


class Review(Report):
    """What `review` found. It prints as a summary; `replay` has it all as comments, marks and variations."""

    def __init__(
        self,
        replay: Replay,
        model: str,
        scored: bool,
        decisions: list[Decision],
        chances: dict[int, dict[int, Estimate]],
    ) -> None:
        self.original = replay
        self.model = model
        """The name of the bot that makes every later move."""
        self.measure = "mean payoff" if scored else "chance of winning"
        self.decisions = decisions
        self.chances = chances
        """By seat, then by step: in hindsight, or from one chair as it knew it after each of its moves."""

    @property
    def mistakes(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.mistake]

    @cached_property
    def turning_points(self) -> list[TurningPoint]:
        """Up to three steps with the largest swings that are beyond the noise, in the order of play."""
        swings = [
            TurningPoint(step, seat, before, after)
            for seat, line in self.chances.items()
            for (_, before), (step, after) in pairwise(line.items())
            if _clear(rates.difference(before, after))
        ]
        largest: dict[int, TurningPoint] = {}
        for swing in sorted(swings, key=lambda swing: -abs(swing.after - swing.before)):
            largest.setdefault(swing.step, swing)
        return sorted(list(largest.values())[:TURNING_POINTS])

    @cached_property
    def replay(self) -> Replay:
        """A copy of the replay with the review written into it."""
        return commentary.annotated(self)

    @property
    def records(self) -> list[Row]:
        """One dict for each move of each decision."""
        rows = []
        for decision in self.decisions:
            for move, chance in decision.chances.items():
                played, true = move == decision.played, decision.hindsight[move] if decision.hindsight else None
                row: Row = {"step": decision.step, "seat": decision.seat, "move": move, "played": played}
                row |= {"chance": float(chance), "low": chance.low, "high": chance.high}
                figures = (None,) * 3 if true is None else (float(true), true.low, true.high)
                row |= zip(("hindsight", "hindsight_low", "hindsight_high"), figures, strict=True)
                rows.append(row | {"mistake": played and decision.mistake})
        return rows

    def __repr__(self) -> str:
        return printable(commentary.summary(self))


def review(
    replay: Replay | State,
    *,
    model: str | Policy | None = None,
    seats: int | Iterable[int] | None = None,
    playouts: int = PLAYOUTS,
    seed: int = 0,
) -> Review:
    """Weigh each decision on the main line, or those of some `seats`.

    The bot `model` makes every later move: by default `greedy` if the game has one, else `random`.
    The played move and its closest rivals get `playouts` games each, and the other moves a fifth of that.
    """
    if isinstance(replay, State):
        replay = Replay.from_moves(replay.game, replay.history)
    if not isinstance(replay, Replay):
        raise ValueError(f"review takes a replay, such as tk.read(path), or a state, not {replay!r}")
    replay, game, cards_known = replay.copy(), replay.game, replay.chair is None
    player = as_bot(("greedy" if hasattr(game, "greedy") else "random") if model is None else model, game)
    if isinstance(player, Bot) and player.name == "search":
        raise ValueError("search is too slow to make every later move: use model='greedy', 'random' or a function")
    playouts, wanted = whole("playouts", playouts, FEWEST_PLAYOUTS), _seats(replay, seats)
    judge = Judge([mover(player, game)] * game.players, playouts, whole("seed", seed))
    decisions, chances = [], {seat: dict[int, Estimate]() for seat in (game.seats if cards_known else wanted)}
    for node in tracked(replay.main_line, "Reviewing", len(replay.main_line)):
        seat = node.mover
        if node.parent and seat != CHANCE and seat in wanted and len(node.parent.view(seat).moves()) > 1:
            decisions.append(decision := judge.decision(node, cards_known))
            if not cards_known:
                chances[decision.seat][node.depth] = decision.chances[node.move]
        if cards_known:
            for seat, chance in enumerate(judge.prospects(node.state, node.depth)):
                chances[seat][node.depth] = chance
        elif result := getattr(node.view(replay.chair), "result", None):
            chances[wanted[0]][node.depth] = Estimate(result.payoffs[wanted[0]])
    return Review(replay, name_of(player), judge.scored, decisions, chances)


def _seats(replay: Replay, seats: int | Iterable[int] | None) -> list[int]:
    if replay.chair is not None and replay.chair_seat is None:
        raise ValueError("a spectator's record can't be reviewed: it doesn't say what any player knew")
    if seats is None:
        return list(replay.game.seats) if replay.chair_seat is None else [replay.chair_seat]
    wanted = list(seats) if isinstance(seats, Iterable) and not isinstance(seats, str) else [seats]
    if not wanted or None in wanted:
        raise ValueError(f"seats must list one seat or more, not {seats!r}")
    for seat in wanted:
        replay.game.check_seat(seat)
        if replay.chair is not None:
            replay.root.view(seat)  # refuses any seat but the chair
    return wanted


def _clear(swing: Estimate) -> bool:
    error = swing - swing.low if swing > 0 else swing.high - swing
    return abs(swing) > CLEAR_SWING * error

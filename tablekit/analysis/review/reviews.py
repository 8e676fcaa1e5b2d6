"""A game reviewed: each decision weighed from what its seat knew then, and where each player's game turned."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit._util.text import printable
from tablekit.analysis.reports import Row
from tablekit.analysis.review import commentary
from tablekit.analysis.review.budgets import weigh
from tablekit.analysis.review.decisions import Decision, Judge
from tablekit.bots.included import Bot, as_bot, mover, name_of, usual_bot
from tablekit.bots.models import Model
from tablekit.bots.trained import Trained
from tablekit.core.protocol import Policy, State
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.nodes import Node
from tablekit.replay.tree import Replay

PLAYOUTS, FEWEST_PLAYOUTS = 120, 20
STEPS = 50_000
"""What a whole table's review may cost by default, in steps played out, in equal shares for the seats."""
QUICKER = {"random": 3, "greedy": 2}
"""These bots take so much less time for a step that they get more steps."""
TURNING_POINTS = 3


class Swing(NamedTuple):
    step: int
    seat: int
    before: Estimate
    after: Estimate


class TurningPoint(Swing):
    """A costly mistake. From what the seat knew, `before` was to be had with `better`, and `after` with `played`.

    It unpacks as the four fields of a swing.
    """

    played: str
    better: str
    why: str


class Review:
    """What `review` found. It prints each player's turning points; `replay` has them as comments and variations."""

    def __init__(self, replay: Replay, model: str, judge: Judge, seats: list[int], decisions: list[Decision]) -> None:
        self.original, self.seats, self.decisions, self._judge = replay, seats, decisions, judge
        self.model = model
        """The name of the bot that makes every later move."""
        self.reads_players = judge.earlier is not None
        """Do beliefs take the earlier moves as the model's too? If not, they take them as random."""
        self.with_hindsight = self.with_table = False
        """Whether these are printed, and written into the replay."""
        result = getattr(replay.main_line[-1].at, "result", None)
        self._payoffs: Sequence[float] = result.payoffs if result else ()
        scored = judge.scored or not {0, 1}.issuperset(self._payoffs)
        self.measure = "mean payoff" if scored else "chance of winning"

    @property
    def mistakes(self) -> list[Decision]:
        return [decision for decision in self.decisions if decision.mistake]

    def turning_points_of(self, seat: int) -> list[TurningPoint]:
        """A seat's three costliest mistakes at most, in the order of play."""
        self.original.game.check_player(seat)
        return _costliest(point for point in self._points if point.seat == seat)

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The same for the whole table."""
        return _costliest(self._points)

    @cached_property
    def _points(self) -> list[TurningPoint]:
        points = []
        for d in self.decisions:
            if d.better is not None:
                points.append(point := TurningPoint(d.step, d.seat, d.weighed[d.better], d.weighed[d.played]))
                point.played, point.better, point.why = d.played, d.better, commentary.told(self, d.why)
        return points

    @cached_property
    def outlook(self) -> dict[int, dict[int, Estimate]]:
        """By seat, then by step: its chance as it knew it after each of its choices, and at the end."""
        lines = {seat: {d.step: d.weighed[d.played] for d in self.decisions if d.seat == seat} for seat in self.seats}
        for seat in self.seats if self._payoffs else ():
            lines[seat][len(self.original.main_line) - 1] = Estimate(self._payoffs[seat])
        return lines

    @cached_property
    def chances(self) -> dict[int, dict[int, Estimate]]:
        """By seat, then by step, in hindsight. A one-chair record has only the `outlook`."""
        if self.original.chair is not None:
            return self.outlook
        line, judge = self.original.main_line, self._judge
        rows = [judge.prospects(node.state, node.depth) for node in tracked(line, "Hindsight", len(line))]
        return {seat: {step: row[seat] for step, row in enumerate(rows)} for seat in self.original.game.seats}

    @cached_property
    def replay(self) -> Replay:
        """A copy of the replay with the review written into it."""
        return commentary.annotated(self)

    def report(self, seat: int | None = None) -> dict[str, Any]:
        """The answer in words, as plain data for a screen. With a seat, it holds only what that seat knew."""
        return commentary.report(self, [each for each in self.seats if seat in (None, each)])

    @property
    def records(self) -> list[Row]:
        """One dict for each move of each decision."""
        rows = []
        for decision in tracked(self.decisions, "Weighing every move", len(self.decisions)):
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

    def _repr_html_(self) -> str:
        return commentary.page(self)


def review(
    replay: Replay | State,
    *,
    model: str | Policy | None = None,
    seats: int | Iterable[int] | None = None,
    playouts: int | None = None,
    seed: int = 0,
    hindsight: bool = False,
    table: bool = False,
) -> Review:
    """Weigh each decision on the main line, or those of some `seats`.

    The bot `model` makes every later move: by default `trained`, else `greedy`, else `random`. Beliefs take the earlier
    moves as its too, if it is trained or fitted. A fixed amount of work goes where a mistake looks likeliest; with
    `playouts`, the played move and its closest rivals get that many games each, and every other move a fifth.
    `hindsight` adds what only the true cards show, and `table` the figures for every move.
    """
    if isinstance(replay, State):
        replay = Replay.from_moves(replay.game, replay.history)
    if not isinstance(replay, Replay):
        raise ValueError(f"review takes a replay, such as tk.read(path), or a state, not {replay!r}")
    replay, game = replay.copy(), replay.game
    player = as_bot(usual_bot(game, "random") if model is None else model, game)
    ours = player.name if isinstance(player, Bot) else ""
    if ours == "search":
        raise ValueError("search is too slow to make every later move: use another bot, a fitted model or a function")
    policy = player.policy if isinstance(player, Bot) else player
    most = PLAYOUTS if playouts is None else whole("playouts", playouts, FEWEST_PLAYOUTS)
    earlier = policy if isinstance(policy, Model | Trained) else None
    judge, wanted = Judge(mover(player, game), earlier, most, whole("seed", seed)), _seats(replay, seats)
    steps = None if playouts else STEPS * QUICKER.get(ours, 1) // game.players
    decisions = weigh(judge, [_choices(replay, seat) for seat in wanted], steps)
    found = Review(replay, name_of(player), judge, wanted, sorted(decisions, key=lambda decision: decision.step))
    found.with_hindsight, found.with_table = hindsight and replay.chair is None, table
    # What was asked for is worked out here, where progress shows, and not when it is printed.
    for decision in tracked(found.decisions if hindsight or table else (), "Weighing every move", len(decisions)):
        _ = table and decision.chances, hindsight and decision.hindsight
    return found


def _choices(replay: Replay, seat: int) -> list[Node]:
    return [n for n in replay.main_line if n.parent and n.mover == seat and len(n.parent.view(seat).moves()) > 1]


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
    return sorted(set(wanted))


def _costliest(points: Iterable[TurningPoint]) -> list[TurningPoint]:
    return sorted(sorted(points, key=lambda point: point.after - point.before)[:TURNING_POINTS])

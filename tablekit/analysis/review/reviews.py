"""A game reviewed: each decision weighed from what its seat knew then, and where each player's game turned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit._util.records import Records
from tablekit._util.text import counted, printable
from tablekit.analysis.reports import columns
from tablekit.analysis.review.annotations import annotated
from tablekit.analysis.review.budgets import spend
from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.moments import CriticalMoment, MomentFinder
from tablekit.analysis.review.playouts import Judge, PairedPlayouts, estimate, with_views
from tablekit.analysis.review.reports import PlayerReport, TurningPoint, bad_luck, row, turning_point
from tablekit.analysis.review.wording import CHANCE_OF_WINNING, MEAN_PAYOFF, Commentator
from tablekit.bots.included import Bot, as_bot, usual_bot
from tablekit.core.protocol import Drawn, Policy, State
from tablekit.knowledge.estimates import Estimate
from tablekit.language.checks import read_seat
from tablekit.replay.nodes import Node
from tablekit.replay.tree import Replay

if TYPE_CHECKING:
    import pandas as pd

PLAYOUTS = 120
FEWEST_PLAYOUTS = 20
WORK = 160_000
"""What a whole table's review may cost, in steps of the rules. The seats get equal shares, and never lend to each
other, or the number of a seat's trials would tell of cards that it didn't see."""
BELIEF = 800
BELIEF_A_STEP = 50
"""What it costs to read the past under a model, at one decision."""
LEAST = 0.33
EXPLAINING = 0.06
"""The share of a seat's work that is left for playouts however many beliefs it needs, and that for explaining."""
TURNING_POINTS = 3


class Review(Drawn):
    """What `tk.review` found. It prints where each player's game turned, and their costliest mistakes.

    Attributes
    ----------
    original : Replay
        The game that was reviewed.
    seats : list of int
        The seats that were reviewed.
    decisions : list of Decision
        Every choice of those seats, in the order of play.
    model : str
        The name of the bot by which the past is read and the future is played.
    measure : str
        What the figures are: "chance of winning" or "mean payoff".

    Examples
    --------
    >>> found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]), seats=1)
    >>> found.model, found.measure, found.mistakes[0].better
    ('random', 'mean payoff', 'call')
    """

    def __init__(self, replay: Replay, judge: Judge, decisions: dict[int, list[Decision]], work: float) -> None:
        self.original = replay
        self.seats = list(decisions)
        self.decisions = sorted((its for own in decisions.values() for its in own), key=lambda decision: decision.step)
        self.model = judge.name
        self.with_hindsight = False
        self.with_table = False
        self._judge = judge
        self._own = decisions
        self._payoffs = _payoffs(replay)
        self.measure = MEAN_PAYOFF if judge.scored or not {0, 1}.issuperset(self._payoffs) else CHANCE_OF_WINNING
        self.words = Commentator(replay.game, replay.names, self.model, self.measure)
        self._points: dict[int, list[TurningPoint]] = {}
        self._moments: dict[int, CriticalMoment | None] = {}
        for seat in tracked(self.seats, "Finding where it turned", len(self.seats)):
            self._explain(seat, work)

    def _explain(self, seat: int, work: float) -> None:
        own = self._own[seat]
        costliest = sorted((its for its in own if its.mistake), key=lambda its: -(its.loss or 0))[:TURNING_POINTS]
        points = [turning_point(decision, work / TURNING_POINTS, self.words) for decision in costliest]
        self._points[seat] = sorted(points, key=lambda point: point.step)
        payoff = float(self._payoffs[seat]) if self._payoffs else None
        self._moments[seat] = (
            MomentFinder(self.original.main_line, own, payoff, work, self.words).find() if own else None
        )
        for decision in own:
            # Explaining may have played some moves out more often.
            decision.weighed = decision.weighed if decision.mistake else decision.race.figures()
            decision.race.playouts.forget()

    @property
    def basis(self) -> str:
        """What every figure assumes, in two sentences."""
        return self.words.basis

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions at which another move was clearly better."""
        return [decision for decision in self.decisions if decision.mistake]

    def turning_points_of(self, seat: int | str) -> list[TurningPoint]:
        """One player's costliest mistakes.

        Parameters
        ----------
        seat : int or str
            A seat, or a player's name.

        Returns
        -------
        list of TurningPoint
            Three at most, in the order of play.

        Examples
        --------
        >>> found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]))
        >>> [point.better for point in found.turning_points_of("p1")]
        ['call']
        """
        return list(self._points.get(_player(self.original, seat), ()))

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The three costliest mistakes of the whole table, in the order of play."""
        points = sorted((its for own in self._points.values() for its in own), key=lambda its: its.after - its.before)
        return sorted(points[:TURNING_POINTS], key=lambda point: point.step)

    def report(self, seat: int | str) -> PlayerReport:
        """One player's part of the review, which holds only what that player knew.

        Parameters
        ----------
        seat : int or str
            One of the seats that were reviewed, or its player's name.

        Returns
        -------
        PlayerReport
            Where the game turned, the turning points, and a row for each decision.

        Examples
        --------
        >>> found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]))
        >>> [row.verdict for row in found.report(1).decisions]
        ['Mistake']
        """
        seat = _player(self.original, seat)
        if seat not in self.seats:
            reviewed = ", ".join(self.original.names[its] for its in self.seats)
            raise ValueError(f"this review is of {reviewed}, and not of {self.original.names[seat]}")
        own = self._own[seat]
        mistakes = sum(decision.mistake for decision in own)
        summary = f"{counted(mistakes, 'clear mistake') if mistakes else 'no clear mistake'} in "
        return PlayerReport(
            seat,
            self.original.names[seat],
            summary + counted(len(own), "decision") if own else "no decision to weigh",
            self._moments[seat],
            tuple(self._points[seat]),
            tuple(row(its, its.chances if self.with_table else its.weighed, self.words) for its in own),
            self.outlook[seat],
        )

    @cached_property
    def outlook(self) -> dict[int, dict[int, Estimate]]:
        """By seat, then by step: its chance as it knew it after each of its choices, and at the end."""
        lines = {seat: {its.step: its.weighed[its.played] for its in own} for seat, own in self._own.items()}
        for seat in self.seats if self._payoffs else ():
            # A last move keeps what it seemed worth, or the chart would hide what the player was thinking.
            lines[seat].setdefault(len(self.original.moves), Estimate(self._payoffs[seat]))
        return lines

    @cached_property
    def chances(self) -> dict[int, dict[int, Estimate]]:
        """By seat, then by step, in hindsight. A one-chair record has only the `outlook`."""
        if self.original.chair is not None:
            return self.outlook
        line = self.original.main_line
        rows = [self._prospects(node.state) for node in tracked(line, "Hindsight", len(line))]
        return {seat: {step: its[seat] for step, its in enumerate(rows)} for seat in self.original.game.seats}

    def _prospects(self, state: State) -> list[Estimate]:
        """Each seat's chance from a state, with the true cards."""
        if state.turn is None:
            return [Estimate(payoff) for payoff in state.payoffs]
        playouts = PairedPlayouts(self._judge, f"{self._judge.seed} prospects")
        payoffs = [playouts.play(with_views(state), trial).payoffs for trial in range(self._judge.trials // 2)]
        return [estimate(list(map(float, seat))) for seat in zip(*payoffs, strict=True)]

    @cached_property
    def replay(self) -> Replay:
        """A copy of the replay in which each mistake has a mark, a comment for its player and a variation."""
        return self.written_into(self.original)

    def written_into(self, replay: Replay) -> Replay:
        """As `replay`, for a copy of the game that has been annotated since it was reviewed.

        Parameters
        ----------
        replay : Replay
            One with the same main line as the game that was reviewed. It is left as it is.

        Returns
        -------
        Replay
            A copy with this review in place of any earlier one.

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"])
        >>> tk.review(replay).written_into(replay).main_line[3].mark
        '?'
        """
        if replay.moves != self.original.moves:
            raise ValueError("this replay has other moves than the one that was reviewed: review it again")
        caveats = {its.step: its.caveat for its in self._moments.values() if its and its.caveat}
        caveats |= {its.step: its.caveat for own in self._points.values() for its in own}
        return annotated(
            replay, self.decisions, caveats, self.words, table=self.with_table, hindsight=self.with_hindsight
        )

    @property
    def records(self) -> Records:
        """One dict for each move of each decision, with its chance as it seemed and in hindsight."""
        records = Records()
        for decision in tracked(self.decisions, "Weighing every move", len(self.decisions)):
            for move, chance in decision.chances.items():
                played = move == decision.played
                true = decision.hindsight[move] if decision.hindsight else None
                record: dict[str, Any] = {"step": decision.step, "seat": decision.seat, "move": move, "played": played}
                record |= {"chance": float(chance), "low": chance.low, "high": chance.high}
                figures = (None,) * 3 if true is None else (float(true), true.low, true.high)
                record |= zip(("hindsight", "hindsight_low", "hindsight_high"), figures, strict=True)
                records.append(record | {"mistake": played and decision.mistake})
        return records

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a table. This needs pandas.

        Returns
        -------
        pandas.DataFrame
            A row for each move of each decision.

        Examples
        --------
        >>> found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]), seats=1)
        >>> list(found.to_frame()["move"])
        ['call', 'fold']
        """
        return self.records.to_frame()

    @property
    def details(self) -> dict[str, list[str]]:
        """The paragraphs that `hindsight` and `table` asked for, by their heading."""
        return {"In hindsight": self._in_hindsight(), "Every move": list(self._every_move())}

    def _in_hindsight(self) -> list[str]:
        if not self.with_hindsight:
            return []
        unlucky = [its for its in self.decisions if its.unlucky]
        lines = [f"Step {d.step}. {self.words.move(d.seat, d.played)}. {bad_luck(d, self.words)}" for d in unlucky]
        return lines or ["Nobody was clearly unlucky."]

    def _every_move(self) -> Iterator[str]:
        """If the table was asked for, the moves of each decision in columns."""
        for decision in self.decisions if self.with_table else ():
            said = row(decision, decision.chances, self.words)
            lines = [["move", "from what was known"], *map(list, said.moves)]
            if self.with_hindsight and decision.hindsight:
                true = [self.words.figure(decision.hindsight[move], interval=True) for move in decision.chances]
                lines = [[*line, cell] for line, cell in zip(lines, ["in hindsight", *true], strict=True)]
            yield f"Step {decision.step}. {said.verdict}.\n{columns(lines)}"

    def __repr__(self) -> str:
        parts = [f"Review of {self.original.game.title}", *(_printed(self.report(seat)) for seat in self.seats)]
        parts.append(self.basis)
        if self.with_hindsight:
            parts.append("\n  ".join(["In hindsight", *self._in_hindsight()]))
        return printable("\n\n".join([*parts, *self._every_move()]))


def review(
    replay: Replay | State,
    *,
    model: str | Policy | None = None,
    seats: int | str | Iterable[int | str] | None = None,
    playouts: int | None = None,
    effort: float = 1,
    seed: int = 0,
    hindsight: bool = False,
    table: bool = False,
) -> Review:
    """Find where a game turned for each player, and which moves were mistakes.

    Each decision on the main line is judged only from what its player knew. Its moves are played out in deals that fit
    what that player had seen, and a move is a mistake if another does better by more than the noise.

    Parameters
    ----------
    replay : Replay or State
        The game, finished or not. A one-chair record has only its chair's decisions, and no hindsight.
    model : str or function, optional
        How everyone is taken to play: a bot's name, a fitted model or a policy. The earlier moves are read by it, and
        it makes every later move. By default it is the game's trained bot, else its greedy one, else random play.
    seats : int, str or list, optional
        The players to review, by seat or by name. By default, all.
    playouts : int, optional
        Play each move out a fifth of this many times, and the played one and its two closest rivals this many. By
        default a fixed amount of work goes where a mistake looks likeliest.
    effort : float, default 1
        Multiplies that fixed amount of work.
    seed : int, default 0
        The same game, options and seed give the same review.
    hindsight : bool, default False
        Also print and write what only the true cards show.
    table : bool, default False
        Also print and write the figure of every move.

    Returns
    -------
    Review

    Examples
    --------
    >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet", "fold"], names=["Aki", "Ben"])
    >>> (point,) = tk.review(replay, seats="Ben").turning_points
    >>> point.step, point.played, point.better
    (3, 'fold', 'call')
    """
    if isinstance(replay, State):
        replay = Replay.from_moves(replay.game, replay.history)
    if not isinstance(replay, Replay):
        raise ValueError(f"review takes a replay, such as tk.read(path), or a state, not {replay!r}")
    if not isinstance(effort, int | float) or not 0 < effort <= 1000:
        raise ValueError(f"effort multiplies the usual work, so it is a number above 0 and up to 1000, not {effort!r}")
    replay = replay.copy()
    trials = int(PLAYOUTS * max(1, effort)) if playouts is None else whole("playouts", playouts, FEWEST_PLAYOUTS)
    judge = Judge(replay.game, _bot(model, replay), trials, whole("seed", seed))
    work = WORK * effort / replay.game.players
    decisions: dict[int, list[Decision]] = {seat: [] for seat in _seats(replay, seats)}

    def progress() -> Iterator[float]:
        for done, (seat, own) in enumerate(decisions.items()):
            for share in _weigh(judge, _choices(replay, seat), own, None if playouts else work):
                yield (done + min(1, share)) / len(decisions)

    for _ in tracked(_percents(progress()), "playouts, in percent", 100):
        pass
    found = Review(replay, judge, decisions, EXPLAINING * work)
    found.with_hindsight = hindsight and replay.chair is None
    found.with_table = table
    # What was asked for is worked out here, where progress shows, and not when it is printed.
    for decision in tracked(found.decisions if hindsight or table else (), "Weighing every move", len(found.decisions)):
        _ = table and decision.chances, hindsight and decision.hindsight
    return found


def _weigh(judge: Judge, nodes: Sequence[Node], decisions: list[Decision], work: float | None) -> Iterator[float]:
    """Add one seat's decisions with their verdicts, in so much work or else with all the judge's trials for each.

    It yields the share that is done. With a budget, the beliefs take about a third of the time.
    """
    for node in nodes:
        decision = Decision(judge, node, decisions[-1] if decisions else None)
        decision.race.extend(decision.played, 1)
        decisions.append(decision)
        if work is None:
            decision.race.run(sorted(decision.view.moves()), judge.trials)
            decision.race.playouts.forget()
        yield len(decisions) / len(nodes) / (3 if work else 1)
    if work and decisions:
        beliefs = sum(BELIEF + BELIEF_A_STEP * its.step for its in decisions if judge.policy and its.has_own_belief)
        for share in spend(decisions, max(LEAST * work, (1 - EXPLAINING) * work - beliefs)):
            yield (1 + 2 * share) / 3
    for decision in decisions:
        decision.settle()


def _percents(shares: Iterable[float]) -> Iterator[int]:
    reached = 0
    for share in shares:
        yield from range(reached, int(100 * share))
        reached = max(reached, int(100 * share))


def _bot(model: str | Policy | None, replay: Replay) -> Policy:
    player = as_bot("normal" if model is None else model, replay.game)
    if isinstance(player, Bot) and player.name == "normal":
        return as_bot(usual_bot(replay.game, "random"), replay.game)
    if isinstance(player, Bot) and player.name in ("search", "hard"):
        raise ValueError(f"{player.name} is too slow to make every later move: use another bot, a model or a function")
    return player


def _choices(replay: Replay, seat: int) -> list[Node]:
    return [n for n in replay.main_line if n.parent and n.mover == seat and len(n.parent.view(seat).moves()) > 1]


def _payoffs(replay: Replay) -> Sequence[float]:
    """What each seat got, or nothing if the game has no known result."""
    end = replay.main_line[-1].at
    if isinstance(end, State):
        return end.payoffs if end.turn is None else ()
    return end.result.payoffs if end.result else ()


def _player(replay: Replay, seat: int | str) -> int:
    found = read_seat(seat, replay.game, replay.names)
    if found is None:
        raise ValueError("a spectator makes no decisions: name one seat or more")
    return found


def _seats(replay: Replay, seats: int | str | Iterable[int | str] | None) -> list[int]:
    if replay.chair is not None and replay.chair_seat is None:
        raise ValueError("a spectator's record can't be reviewed: it doesn't say what any player knew")
    if seats is None:
        return list(replay.game.seats) if replay.chair_seat is None else [replay.chair_seat]
    listed = list(seats) if isinstance(seats, Iterable) and not isinstance(seats, str) else [seats]
    if not listed:
        raise ValueError(f"seats must list one seat or more, not {seats!r}")
    wanted = sorted({_player(replay, seat) for seat in listed})
    for seat in () if replay.chair is None else wanted:
        replay.root.view(seat)  # refuses any seat but the chair
    return wanted


def _printed(report: PlayerReport) -> str:
    lines = [f"{report.name}: {report.summary}"]
    if report.moment:
        lines += [f"  {text}" for text in (report.moment.text, report.moment.caveat) if text]
    for point in report.points:
        lines.append(f"  Step {point.step}. {point.played_text}")
        lines += [f"    {text}" for text in (f"Better: {point.better_text}", point.why, point.caveat) if text]
    return "\n".join(lines)

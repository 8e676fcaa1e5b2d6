"""What a review found for one player, as plain data for a screen. It holds only what that player knew."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tablekit.analysis.review.causes import reason, typical_trial
from tablekit.analysis.review.caveats import caveat
from tablekit.analysis.review.decisions import Decision
from tablekit.analysis.review.moments import CriticalMoment
from tablekit.analysis.review.wording import Commentator
from tablekit.core.cardgame import TableState
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.tree import Replay


@dataclass(frozen=True)
class TurningPoint:
    """A costly mistake, judged from what the player knew.

    Attributes
    ----------
    step, seat : int
        The number of its step, counting from 1, and who moved.
    before, after : Estimate
        The chance of winning, or the mean payoff, that was to be had with `better`, and that `played` left.
    played, better : str
        The move that was made, and a better one.
    played_text, better_text : str
        Each move as a sentence, with its figure.
    why : str
        How the move bears on the player's aim, and the rule that matters.
    caveat : str
        A note that this verdict hangs on the model of play, or nothing.
    line : tuple of str
        How the game may go after the better move, a sentence for each step, and then its ending.
    example : Replay
        That line to step through. Its deal is imagined, and fits all that the player had seen. At `step`, the move
        that was played is a variation.

    Examples
    --------
    >>> folded = tk.game("kuhn").reach(["deal j / k", "bet", "fold"])
    >>> (point,) = tk.review(folded, seats=1).turning_points
    >>> point.played, point.better, point.example.moves[1:]
    ('fold', 'call', ['bet', 'call'])
    """

    step: int
    seat: int
    before: Estimate
    after: Estimate
    played: str
    better: str
    played_text: str = field(repr=False)
    better_text: str = field(repr=False)
    why: str
    caveat: str = field(repr=False)
    line: tuple[str, ...] = field(repr=False)
    example: Replay = field(repr=False, hash=False)


@dataclass(frozen=True)
class DecisionRow:
    """One decision as a row of a table, in words. `moves` has each move that was tried with its figure, best first."""

    step: int
    played: str
    figure: str
    best: str
    """The best other move, if one did better than the move that was played."""
    best_figure: str
    verdict: str
    mistake: bool
    moves: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class PlayerReport:
    """One player's part of a review.

    Attributes
    ----------
    seat : int
    name : str
    summary : str
        How many clear mistakes there were, in how many decisions.
    moment : CriticalMoment or None
        Where the game turned. It is None for a player with no decision, or if nothing has turned yet.
    points : tuple of TurningPoint
        The three costliest mistakes at most, in the order of play.
    decisions : tuple of DecisionRow
        Every decision in words: its `step`, the move `played` and its `figure`, the `best` other move and its
        `best_figure`, the `verdict`, whether it is a `mistake`, and all the `moves` that were tried.
    outlook : dict
        By step, the player's chance after each decision and at the end.

    Examples
    --------
    >>> folded = tk.game("kuhn").reach(["deal j / k", "bet", "fold"])
    >>> tk.review(folded).report(1).summary
    '1 clear mistake in 1 decision'
    """

    seat: int
    name: str
    summary: str
    moment: CriticalMoment | None
    points: tuple[TurningPoint, ...]
    decisions: tuple[DecisionRow, ...]
    outlook: Mapping[int, Estimate]


def turning_point(decision: Decision, work: float, words: Commentator) -> TurningPoint:
    """A mistake with its reason and its line. Checking whether it hangs on the model takes about so much `work`."""
    better = decision.better
    played = decision.played
    seat = decision.seat
    assert better is not None
    before = decision.weighed[better]
    after = decision.weighed[played]
    example = _example(decision, better, words)
    return TurningPoint(
        decision.step,
        seat,
        before,
        after,
        played,
        better,
        played_text=f"{words.move(seat, played)}: {words.figure(after)}.",
        better_text=f"{words.move(seat, better)}: {words.figure(before)}.",
        why=reason(decision.race, better, decision.view, words),
        caveat=caveat(decision, work, words),
        line=_told(example, decision.step, words),
        example=example,
    )


def _example(decision: Decision, better: str, words: Commentator) -> Replay:
    race = decision.race
    trial = typical_trial(race, better)
    example = Replay.from_moves(words.game, race.world(trial).history, names=words.names)
    example.title = words.say(f"An imagined deal that fits what p{decision.seat} had seen")
    fork = example.main_line[-1]
    for first in better, decision.played:
        node = fork.add(first)
        for move in race.outcomes[first][trial].moves:
            node = node.add(move)
    return example


def _told(example: Replay, step: int, words: Commentator) -> tuple[str, ...]:
    """The main line from a step on, with all cards open."""
    sentences = []
    for node in example.main_line[step:]:
        state = node.state
        sentences.append(state.game.tell(state.step)[0] if isinstance(state, TableState) else f"{node.move}.")
    end = example.main_line[-1].state
    sentences += [end.result.reason] if isinstance(end, TableState) and end.result and end.result.reason else []
    return tuple(map(words.say, sentences))


def row(decision: Decision, figures: Mapping[str, Estimate], words: Commentator) -> DecisionRow:
    """A decision in words, with these figures for its moves."""
    seat = decision.seat
    played = decision.played
    # A move that had only a few trials may look best by luck, so the best is the one that is surest to be good.
    best = decision.better or max(figures, key=lambda move: (figures[move].low, move == played))
    is_ahead = decision.mistake or figures[best] > figures[played]
    if decision.mistake:
        verdict = "Mistake"
    elif is_ahead:
        verdict = "Perhaps a mistake" if figures[best].low > figures[played] else "Too close to call"
    else:
        legal = len(decision.view.moves())
        verdict = "No better move found" + (f" in {len(figures)} of {legal}" if len(figures) < legal else "")
    return DecisionRow(
        decision.step,
        words.move(seat, played),
        words.figure(figures[played], interval=True),
        words.move(seat, best) if is_ahead else "",
        words.figure(figures[best], interval=True) if is_ahead else "",
        verdict,
        decision.mistake,
        moves_in_words(decision, figures, words),
    )


def moves_in_words(
    decision: Decision, figures: Mapping[str, Estimate], words: Commentator
) -> tuple[tuple[str, str], ...]:
    """Each move as a sentence with its figure. The move that was made says so."""
    return tuple(
        (words.move(decision.seat, move) + " (played)" * (move == decision.played), words.figure(value, interval=True))
        for move, value in figures.items()
    )


def versus(decision: Decision, move: str, figures: Mapping[str, Estimate], words: Commentator) -> str:
    """Another move with its figure, against that of the move that was played."""
    theirs = words.figure(figures[move])
    ours = words.figure(figures[decision.played])
    return f"{words.move(decision.seat, move)}: {theirs}, against {ours}"


def bad_luck(decision: Decision, words: Commentator) -> str:
    """The sentences for a move that only the hidden cards show to be worse."""
    assert decision.better_in_hindsight is not None
    assert decision.hindsight is not None
    better = versus(decision, decision.better_in_hindsight, decision.hindsight, words)
    return f"Bad luck. Only the hidden cards show that this was better: {better}."

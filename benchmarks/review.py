"""How many planted blunders a review finds, its false alarms, and its time at the largest tables.

    python benchmarks/review.py blunders [GAME...] [--blunders N]
    python benchmarks/review.py time [GAME...]

A blunder is planted in a game of trained bots. A decision and another move are drawn at random, until fresh playouts
put that move 20 points or more behind the bot's own; the bots then play on from it. Every other move that the review
marks is played out afresh against the better move that it names, and is a false alarm if that gains under 2 points.
"""

import argparse
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from statistics import fmean
from time import perf_counter

import tablekit as tk
from tablekit.analysis.review.playouts import Judge
from tablekit.analysis.review.races import Race
from tablekit.bots.included import mover
from tablekit.core.policies import playout

PLAYERS = {"embalming": (4, 6), "jinrou": (5, 7), "baba": (4, 7)}
"""For planting, and for timing."""
BLUNDER, NO_GAIN = 0.2, 0.02
REFERENCE = 200
"""The playouts of each move that settle what it is really worth."""


def played_out(state: tk.State, rng: Random) -> list[tk.State]:
    return list(playout(state, [mover(tk.bot("trained"), state.game)] * state.game.players, rng))


def gains(view: tk.View, played: str, other: str, seed: int, stages: tuple[int, ...]) -> Iterator[float]:
    """What another move gains over the played one, after each number of playouts. No review has these seeds."""
    judge = Judge(view.game, tk.bot("trained"), stages[-1], seed)
    race = Race(judge, view.seat, played, judge.worlds(view, seed), f"reference {seed}")
    for trials in stages:
        race.extend(other, trials)
        yield fmean(race.gains(other))


def planted(game: tk.Game) -> Iterator[tuple[tuple[str, ...], int, float]]:
    """Games with a blunder in each: the moves, the blunder's step and its size."""
    for seed in count():
        rng = Random(f"blunder {game.name} {seed}")
        line = played_out(game.start(), rng)
        step = rng.choice([n for n, state in enumerate(line[:-1], 1) if state.turn != tk.CHANCE and state.moves()[1:]])
        state, own = line[step - 1], line[step].history[-1]
        view, move = state.view(state.turn), rng.choice([move for move in state.moves() if move != own])
        if all(gain >= 0.75 * BLUNDER for gain in gains(view, move, own, seed + 1, (6, 16, 40))):
            (loss,) = gains(view, move, own, seed + 1_000_000, (REFERENCE,))
            if loss >= BLUNDER:
                yield played_out(state.after(move), rng)[-1].history, step, loss


def blunders(name: str, number: int) -> None:
    game = tk.game(name, players=PLAYERS[name][0])
    found = others = marked = false = 0
    for done, (moves, step, _) in enumerate(islice(planted(game), number), 1):
        review = tk.review(game.reach(moves), seats=game.reach(moves[: step - 1]).turn)
        found += any(mistake.step == step for mistake in review.mistakes)
        others += len(review.decisions) - 1
        for mistake in review.mistakes:
            if mistake.step != step:
                (gain,) = gains(mistake.view, mistake.played, mistake.better, step + 2_000_000, (REFERENCE,))
                marked += 1
                false += gain < NO_GAIN
        alarms = f"of {others} other decisions, {marked} marked, {false} falsely"
        print(f"{name}: found {found} of {done}; {alarms}", flush=True)


def time(name: str) -> None:
    game = tk.game(name, players=PLAYERS[name][1])
    end = played_out(game.start(), Random(0))[-1]
    start = perf_counter()
    review = tk.review(end)
    size = f"{game.players} players, {len(end.history)} steps, {len(review.decisions)} decisions"
    print(f"{name}, {size}: {perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["blunders", "time"])
    parser.add_argument("games", nargs="*", default=list(PLAYERS))
    parser.add_argument("--blunders", type=int, default=20)
    args = parser.parse_args()
    for name in args.games:
        if args.part == "time":
            time(name)
        else:
            blunders(name, args.blunders)

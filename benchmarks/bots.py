"""The bots' strength and speed, the time that a review takes, and what a second worker gains.

The default run takes about ten minutes on two quiet cores. `--size 4` plays four times as many games,
which halves the intervals.
"""

import argparse
import os
from math import exp, log
from random import Random
from statistics import median
from time import perf_counter

import tablekit as tk
from tablekit.core.policies import at_random, playout
from tablekit.experiments.rates import difference
from tablekit.knowledge.estimates import Estimate

TABLES = [("embalming", 4, 220), ("jinrou", 5, 200), ("baba", 4, 200)]
"""Each game, its seats, and how many games `search` plays."""
QUICK_GAMES = 4000


def shown(value, form):
    return f"{value:{form}} ({value.low:{form}} to {value.high:{form}})"


def rate(row):
    return Estimate(row["rate"], row["low"], row["high"])


def ratio(top, bottom):
    """With the interval that the two intervals give on a log scale."""
    if not top or not bottom:
        return Estimate(top / bottom if bottom else float("inf"), 0, float("inf"))
    gap = difference(*(Estimate(log(value), log(value.low), log(value.high)) for value in (bottom, top)))
    return Estimate(exp(gap), exp(gap.low), exp(gap.high))


def random_game(game, seed):
    return list(playout(game.start(), [at_random] * game.players, Random(seed)))[-1]


def strength(game, games, quick, workers):
    """One bot among random players, seats rotated, against a random player in its place."""
    print(f"\n{game.title}, {game.players} players")
    plain = rate(tk.simulate(game, "random", quick, workers=workers).rates("bot")[0])
    print(f"  random wins {shown(plain, '.1%')} of {quick:,} games")
    wins = {}
    for bot, count in ("greedy", quick), ("search", games):
        bots = [bot, *["random"] * (game.players - 1)]
        own, others = map(rate, tk.simulate(game, bots, count, 1, workers, rotate=True).rates("bot"))
        times = shown(ratio(own, plain), ".2f")
        print(f"  {bot} wins {shown(own, '.1%')} of {count:,} games: {times} times random's rate")
        print(f"    its random opponents each win {shown(others, '.1%')}")
        wins[bot] = own
    print(f"  search less greedy: {shown(difference(wins['greedy'], wins['search']), '+.1%')}")


def move_times(game, moves):
    seconds = []
    for seed in range(moves):
        states = tk.Replay.from_moves(game, random_game(game, seed).history).states()[:-1]
        state = Random(seed).choice([s for s in states if s.turn != tk.CHANCE and len(s.moves()) > 1])
        seconds.append(timed(tk.bot("search"), state.view(state.turn)))
    print(
        f"  search takes {median(seconds):.2f} s a move at the median, {max(seconds):.2f} s at most, in {moves} moves"
    )


def timed(work, *arguments, **options):
    start = perf_counter()
    work(*arguments, **options)
    return perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies every count")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="for the games that measure strength")
    args = parser.parse_args()

    def sized(count):
        return max(1, round(count * args.size))

    print("Intervals are 95%.")
    for name, players, games in TABLES:
        game = tk.game(name, players=players)
        strength(game, players * sized(games / players), sized(QUICK_GAMES), args.workers)
        move_times(game, sized(21))
    game = tk.game("embalming", players=4)
    print()
    for seed in range(sized(1)):
        end = random_game(game, seed)
        print(f"Reviewing a four-player Embalming game of {len(end.history)} steps: {timed(tk.review, end):.0f} s")
    one, two = (timed(tk.simulate, game, "random", sized(20_000), workers=workers) for workers in (1, 2))
    print(
        f"{sized(20_000):,} random games: {one:.1f} s on one worker, {two:.1f} s on two, {one / two:.2f} times as fast"
    )


if __name__ == "__main__":
    main()

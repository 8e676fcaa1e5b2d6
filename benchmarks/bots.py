"""The bots' balance, strength and speed, the time that a review takes, and what a second worker gains.

The default run takes about two minutes on two quiet cores. `--size 4` plays four times as many games, which halves
the intervals. `--search` adds the search bot's strength, which takes ten minutes more.
"""

import argparse
import os
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import tablekit as tk
from tablekit.core.policies import at_random, playout

TABLES = [("embalming", 4), ("jinrou", 5), ("baba", 4)]
LARGEST = [("embalming", 6), ("jinrou", 7), ("baba", 7)]
REVIEWED = ["embalming-first-look", "jinrou-first-look", "baba-first-look"]
GAMES, SEARCH_GAMES = 1000, 200


def shown(row):
    return f"{row['rate']:.1%} ({row['low']:.1%} to {row['high']:.1%})"


def balance(game, games, workers):
    endings = tk.simulate(game, "trained", games, workers=workers).rates("ending")
    print("  trained in every seat: " + ", ".join(f"{row['ending']} {shown(row)}" for row in endings))


def strength(game, bot, company, games, workers):
    """One bot alone among others, seats rotated."""
    own, others = tk.simulate(game, [bot, *[company] * (game.players - 1)], games, 1, workers, rotate=True).rates("bot")
    print(f"  {bot} among {company} players wins {shown(own)} of {games:,} games; they win {shown(others)} each")


def move_times(game, bot, moves):
    seconds = []
    for seed in range(moves):
        *states, _ = playout(game.start(), [at_random] * game.players, Random(seed))
        state = Random(seed).choice([s for s in states if s.turn != tk.CHANCE and len(s.moves()) > 1])
        seconds.append(timed(tk.bot(bot), state.view(state.turn)))
    print(f"  {bot} takes {1000 * median(seconds):.1f} ms a move at the median, {1000 * max(seconds):.0f} ms at most")


def timed(work, *arguments, **options):
    start = perf_counter()
    work(*arguments, **options)
    return perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=float, default=1, help="multiplies every count")
    parser.add_argument("--search", action="store_true")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="for the games that measure strength")
    args = parser.parse_args()

    def sized(count):
        return max(1, round(count * args.size))

    print("Intervals are 95%.")
    for name, players in TABLES:
        game = tk.game(name, players=players)
        print(f"\n{game.title}, {players} players")
        balance(game, sized(GAMES), args.workers)
        for bot, company in ("greedy", "random"), ("trained", "random"), ("trained", "greedy"):
            strength(game, bot, company, sized(GAMES), args.workers)
        if args.search:
            strength(game, "search", "random", sized(SEARCH_GAMES), args.workers)
        move_times(game, "trained", sized(50))
        move_times(game, "search", sized(7))
    print()
    for name in REVIEWED:
        replay = tk.read(Path(__file__).parents[1] / "replays" / f"{name}.replay")
        print(f"Reviewing {name}, {len(replay.moves)} steps: {timed(tk.review, replay):.0f} s")
    for name, players in LARGEST:
        *_, end = playout(tk.game(name, players=players).start(), [at_random] * players, Random(0))
        print(f"Reviewing {name} for {players}, {len(end.history)} steps: {timed(tk.review, end):.0f} s")
    game, games = tk.game("embalming"), sized(10_000)
    one, two = (timed(tk.simulate, game, "random", games, workers=workers) for workers in (1, 2))
    print(f"{games:,} random games: {one:.1f} s on one worker, {two:.1f} s on two, {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()

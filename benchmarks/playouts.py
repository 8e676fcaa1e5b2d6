"""Moves a second in random playouts, beside an earlier commit and OpenSpiel's Python liar's poker and C++ Hanabi."""

import argparse
import statistics
import time
from functools import cache
from random import Random

import earlier

import tablekit as tk

GAMES = [("embalming", 4), ("jinrou", 5), ("baba", 4)]
LARGEST = [("embalming", 6), ("jinrou", 7), ("baba", 7)]
BURSTS = 40
"""The two versions take turns so many times, and the medians are reported."""


def ours(game, rng):
    state, steps = game.start(), 0
    while state.turn is not None:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
        steps += 1
    return steps


def theirs(game, rng):
    state, steps = game.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            actions, odds = zip(*state.chance_outcomes(), strict=True)
            state = state.child(rng.choices(actions, odds)[0])
        else:
            state = state.child(rng.choice(state.legal_actions()))
        steps += 1
    return steps


def rate(play, game, rng, seconds):
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        steps += play(game, rng)
    return steps / spent


@cache
def set_up(name, players):
    return tk.game(name, players=players), Random(0)


def our_rate(name, players, seconds):
    return rate(ours, *set_up(name, players), seconds)


def peers(seconds):
    try:
        import pyspiel
        from open_spiel.python.games import liars_poker  # noqa: F401 (registers the game)
    except ImportError:
        print("OpenSpiel: skipped, because it is not installed")
        return
    for name in "python_liars_poker", "hanabi":
        print(f"OpenSpiel's {name}: {rate(theirs, pyspiel.load_game(name), Random(0), seconds):,.0f} moves a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of processor time, for each game and version")
    parser.add_argument("--against", default=earlier.BASELINE, help="the earlier commit")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        earlier.serve(our_rate)
        return
    print(f"{'moves a second':24}{args.against:>10}{'now':>10}{'ratio':>8}")
    with earlier.workers(__file__, args.against) as versions:
        for name, players in GAMES + LARGEST:
            for measure in versions:
                measure(name, players, args.seconds / 2)  # to warm up
            pairs = [[measure(name, players, args.seconds / BURSTS) for measure in versions] for _ in range(BURSTS)]
            then, now = map(statistics.median, zip(*pairs, strict=True))
            ratio = statistics.median(ours / theirs for theirs, ours in pairs)
            print(f"{f'{name}, {players} players':24}{then:10,.0f}{now:10,.0f}{ratio:8.2f}")
    peers(args.seconds)


if __name__ == "__main__":
    main()

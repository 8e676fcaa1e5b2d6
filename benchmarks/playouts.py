"""Moves a second in random playouts, beside an earlier commit and OpenSpiel's Python liar's poker and C++ Hanabi."""

import argparse
import json
import statistics
import time
from random import Random

import earlier

import tablekit as tk

GAMES = [("embalming", 4), ("jinrou", 5), ("baba", 4)]
LARGEST = [("embalming", 6), ("jinrou", 7), ("baba", 7)]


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


def our_rates(seconds):
    """Each game is played as long again beforehand, to warm up."""
    rates = {}
    for name, players in GAMES + LARGEST:
        game = tk.game(name, players=players)
        rng = Random(0)
        rate(ours, game, rng, seconds)
        rates[f"{name}, {players} players"] = rate(ours, game, rng, seconds)
    return rates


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
    parser.add_argument("--seconds", type=float, default=1, help="of processor time, for each game in each round")
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is reported")
    parser.add_argument("--against", default=earlier.BASELINE, help="the earlier commit")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        print(json.dumps(our_rates(args.seconds)))
        return
    with earlier.versions(args.against) as versions:
        rounds = [
            [earlier.run(__file__, version, "--worker", f"--seconds={args.seconds}") for version in versions.values()]
            for _ in range(args.rounds)
        ]
    print(f"{'moves a second':24}{args.against:>10}{'now':>10}{'ratio':>8}")
    for name in rounds[0][0]:
        then, now = (statistics.median(rates[name] for rates in side) for side in zip(*rounds, strict=True))
        print(f"{name:24}{then:10,.0f}{now:10,.0f}{now / then:8.2f}")
    peers(args.seconds)


if __name__ == "__main__":
    main()

"""Moves a second in random playouts, beside OpenSpiel's Python liar's poker and its C++ Hanabi."""

import argparse
import statistics
import time
from random import Random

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of processor time, for each game in each round")
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is reported, after one to warm up")
    args = parser.parse_args()
    try:
        import pyspiel
        from open_spiel.python.games import liars_poker  # noqa: F401 (registers the game)
    except ImportError:
        parser.exit(1, 'This needs OpenSpiel: pip install ".[openspiel]"\n')

    peers = ["python_liars_poker", "hanabi"]
    runs = {name: (theirs, pyspiel.load_game(name)) for name in peers}
    runs |= {f"{name}, {n} players": (ours, tk.game(name, players=n)) for name, n in GAMES + LARGEST}
    rng, rates = Random(0), {name: [] for name in runs}
    for _ in range(args.rounds + 1):
        for name, (play, game) in runs.items():
            rates[name].append(rate(play, game, rng, args.seconds))
    median = {name: statistics.median(found[1:]) for name, found in rates.items()}
    print(f"{'':24}{'moves/s':>9}{'first round':>13}" + "".join(f"{'x ' + peer:>22}" for peer in peers))
    for name, speed in median.items():
        ratios = "".join(f"{speed / median[peer]:22.2f}" for peer in peers)
        print(f"{name:24}{speed:9,.0f}{rates[name][0]:13,.0f}{ratios}")


if __name__ == "__main__":
    main()

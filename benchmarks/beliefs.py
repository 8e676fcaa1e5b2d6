"""A full-size belief from cold: every cell's probability and proof, at random steps of random games."""

import argparse
import statistics
import sys
import time
from random import Random

import tablekit as tk
from tablekit.knowledge.information_set import shared

GAMES = [("embalming", 4), ("embalming", 6), ("jinrou", 5), ("jinrou", 7), ("baba", 4), ("baba", 7)]


def random_view(game, rng):
    states = [game.start()]
    while (state := states[-1]).turn is not None:
        states.append(state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves())))
    return rng.choice(states[1:-1]).view(rng.choice([*game.seats, None]))


def peak_megabytes():
    if sys.platform == "win32":
        return "not measured"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10):.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=60, help="for each game and player count")
    count = parser.parse_args().positions
    print("game       players  median s  worst s  exact  undecided cells  median half-interval")
    for name, players in GAMES:
        game, rng, seconds, exact, cells = tk.game(name, players=players), Random(0), [], 0, []
        for _ in range(count):
            view = random_view(game, rng)
            shared.cache_clear()
            started = time.perf_counter()
            belief = tk.belief(view)
            cells += belief.cells()
            seconds.append(time.perf_counter() - started)
            exact += belief.exact
        undecided = sum(cell.status == "undecided" for cell in cells)
        widths = [(p.high - p.low) / 2 for _, _, p, _ in cells if not p.exact] or [0]
        print(
            f"{name:10} {players:7} {statistics.median(seconds):9.2f} {max(seconds):8.2f} {exact / count:6.0%}"
            f" {undecided:7} of {len(cells):<6} {statistics.median(widths):20.3f}"
        )
    print(f"peak memory, MB: {peak_megabytes()}")


if __name__ == "__main__":
    main()

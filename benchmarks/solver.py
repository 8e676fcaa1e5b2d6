"""The solver against OpenSpiel's C++ CFR+ on Leduc poker, and its memory on a tree of over a million nodes.

Times are CPU seconds. `--small` takes a small tree instead of the large one.
"""

import argparse
import sys
from time import process_time

import tablekit as tk
from tablekit.solving.equilibrium import solver  # noqa: F401  Imports are not timed, on either side.

TOLERANCE = 1e-3
DECK = ["president", "criminal", "homecoming", "homecoming", "homecoming", "lady", "lady", "lady"]


def against_openspiel() -> None:
    try:
        import pyspiel
    except ImportError:
        print("Leduc: skipped, because OpenSpiel is not installed")
        return
    start = process_time()
    solution = tk.solve(tk.from_openspiel("leduc_poker"), tolerance=TOLERANCE)
    ours = process_time() - start

    # Only OpenSpiel's iterations are timed: not its set-up, nor the checks that tell when to stop.
    game = pyspiel.load_game("leduc_poker")
    cfr, iterations, theirs, gap = pyspiel.CFRPlusSolver(game), 0, 0.0, 1.0
    while gap > TOLERANCE:
        start = process_time()
        for _ in range(10):
            cfr.evaluate_and_update_policy()
        theirs += process_time() - start
        iterations += 10
        gap = pyspiel.exploitability(game, cfr.average_policy())

    print(f"Leduc, {solution.nodes:,} nodes, to an exploitability of {TOLERANCE:g} or less")
    print(f"  tk.solve, tree included  {ours:.2f} s, {solution.iterations} iterations, {solution.exploitability:.1e}")
    print(f"    and at no information set does a seat gain more than {solution.worst_gain:.1e}")
    print(f"  OpenSpiel CFRPlusSolver  {theirs:.2f} s, {iterations} iterations, {gap:.1e}")
    print(f"  {theirs / ours:.1f} times as fast (target: 15)")


def large_tree(game: tk.Game) -> None:
    start = process_time()
    solution = tk.solve(game, tolerance=0, max_iterations=100)
    print(f"{game.title}, {game.players} seats, {solution.nodes:,} nodes")
    print(f"  built, and iterated on {solution.iterations} times, in {process_time() - start:.1f} s")
    print(f"  NashConv {solution.nash_conv:.1e}; peak memory {peak_memory()} (target: 2 GB for a million nodes)")


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="take a small tree instead of the large one")
    parser.add_argument("--leduc", action="store_true", help="only Leduc")
    args = parser.parse_args()
    against_openspiel()
    if not args.leduc:
        large_tree(tk.small_game("embalming") if args.small else tk.game("embalming", players=4, deck=DECK, target=2))

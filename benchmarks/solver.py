"""The solver against OpenSpiel's C++ CFR+ on Leduc poker, and against an earlier commit on a tree of a million nodes.

Times are CPU seconds. `--small` takes a small tree instead of the large one.
"""

import argparse
import sys
from statistics import median
from time import process_time

import earlier

import tablekit as tk

TOLERANCE = 1e-3
DECK = ["president", "criminal", "homecoming", "homecoming", "homecoming", "lady", "lady", "lady"]
SMALL_DECK = ["alien", "criminal", "president", "lady", "lady", "homecoming"]


def against_openspiel() -> None:
    try:
        import pyspiel
    except ImportError:
        print("Leduc: skipped, because OpenSpiel is not installed")
        return
    tk.solve(tk.game("kuhn"))  # Imports are not timed, on either side.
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


def build_tree(small: bool) -> tuple[int, float, str]:
    """The tree's nodes, the time to build it and iterate on it once, and the peak memory."""
    tk.solve(tk.game("kuhn"))
    game = (
        tk.game("embalming", players=3, deck=SMALL_DECK, target=2)
        if small
        else tk.game("embalming", players=4, deck=DECK, target=2)
    )
    start = process_time()
    nodes = tk.solve(game, tolerance=0, max_iterations=1).nodes
    return nodes, process_time() - start, peak_memory()


def against_earlier(commit: str, small: bool, rounds: int) -> None:
    with earlier.workers(__file__, commit) as versions:
        results = [[build(small) for build in versions] for _ in range(rounds)]
    print(f"Embalming Girl, {results[0][0][0]:,} nodes, built and iterated on once")
    for name, runs in zip([commit, "now"], zip(*results, strict=True), strict=True):
        print(f"  {name:8} {median(seconds for _, seconds, _ in runs):.2f} s, peak memory {runs[-1][2]}")


def peak_memory() -> str:
    if sys.platform == "win32":
        return "not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="take a small tree instead of the large one")
    parser.add_argument("--rounds", type=int, default=1, help="how often each version builds the tree")
    parser.add_argument("--against", default=earlier.BASELINE, help="the earlier commit")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        earlier.serve(build_tree)
    else:
        against_openspiel()
        against_earlier(args.against, args.small, args.rounds)

"""How well `tk.fit` reads real players of five-player Avalon: `python benchmarks/avalon.py games.jsonl.gz`.

It fits the first three quarters of the games, and is judged on the rest.
"""

import argparse
from collections import Counter
from itertools import combinations
from math import log2, sqrt
from pathlib import Path
from runpy import run_path
from statistics import fmean, stdev
from time import perf_counter

import tablekit as tk
from tablekit.games.avalon.roles import EVIL

records = run_path(str(Path(__file__).parents[1] / "scripts" / "real_avalon.py"))["records"]


def before_the_last_quest(replay):
    quests = [node for node in replay.main_line[1:] if node.move.startswith("quest")]
    return next((node.parent for node in reversed(quests) if not node.parent.move.startswith("quest")), None)


def surprise(node, model):
    """A spectator's bits on the true evil pair, and whether it was the likeliest."""
    game, belief = node.state.game, tk.belief(node.view(None), policy=model)
    evil = [game.is_one_of(seat, EVIL) for seat in game.seats]
    pairs = Counter({(a, b): belief.probability(evil[a] & evil[b]) for a, b in combinations(game.seats, 2)})
    true = tuple(seat for seat in game.seats if evil[seat].test(node.state.cards))
    return -log2(pairs[true]), pairs.most_common(1)[0][0] == true


def finds_merlin(node, model):
    """From the chair that must name Merlin: did the model, and did the player?"""
    before = node.parent
    belief = tk.belief(before.view(node.mover), policy=model)
    guess = max(
        before.state.moves(), key=lambda move: belief.probability(tk.holds(f"role:{move.split()[1]}", "merlin"))
    )
    return [before.state.cards(f"role:{move.split()[1]}") == ("merlin",) for move in (guess, node.move)]


def shown(values, form):
    return f"{fmean(values):{form}} ± {1.96 * stdev(values) / sqrt(len(values)):{form}}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, help="judge only so many of the held-out games")
    args = parser.parse_args()
    replays = [tk.Replay.from_moves(game, moves) for game, moves, _ in records(args.file) if game.players == 5]
    cut, start = len(replays) * 3 // 4, perf_counter()
    model, held = tk.fit(replays[:cut]), replays[cut:][: args.games]
    print(f"{model}\n\nFitting took {perf_counter() - start:.0f} s. Intervals are 95%.")
    bits, named = zip(*(surprise(n, model) for n in map(before_the_last_quest, held) if n), strict=True)
    print(f"The evil pair, in {len(bits)} games: {shown(bits, '.2f')} bits; named in {shown(named, '.0%')}")
    kills = [replay.main_line[-1] for replay in held if replay.moves[-1].startswith("kill")]
    ours, theirs = zip(*(finds_merlin(node, model) for node in kills), strict=True)
    print(f"Merlin, in {len(kills)} games: named in {shown(ours, '.0%')}; by the players in {shown(theirs, '.0%')}")


if __name__ == "__main__":
    main()

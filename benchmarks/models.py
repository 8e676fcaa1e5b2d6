"""Beliefs under a model of play, three quarters of the way through games that were played by that model."""

import argparse
import time
from random import Random
from statistics import fmean, median

import tablekit as tk
from tablekit.core.policies import ask, playout
from tablekit.knowledge.information_set import shared

GAMES = [("embalming", 4), ("jinrou", 5), ("baba", 4)]
GREEDY = tk.bot("greedy").policy


def remembering(view):
    """Greedy, but it looks at its past, so a belief must show it the views of whole histories."""
    return GREEDY(view) if view.steps else {}


def played(game, policy, seed):
    movers = [lambda state, rng: ask(policy, state, rng)] * game.players
    return list(playout(game.start(), movers, Random(seed)))


def brier(cells, state):
    return fmean((p - (card in state.cards(zone))) ** 2 for zone, card, p, _ in cells)


def open_cells(belief):
    return [cell for cell in belief.cells() if cell.status not in ("certain", "impossible")]


def measure(game, policy, positions, seeds):
    seconds, widths, exact, scores, covered = [], [], 0, [], []
    for number in range(positions):
        line = played(game, policy, number)
        state = line[len(line) * 3 // 4]
        view = state.view([*game.seats, None][number % (game.players + 1)])
        shared.cache_clear()
        started = time.process_time()
        cells = open_cells(belief := tk.belief(view, policy=policy))
        seconds.append(time.process_time() - started)
        exact += belief.exact
        if cells:
            scores.append((brier(cells, state), brier(open_cells(tk.belief(view)), state)))
        if cells and not belief.exact:
            widths.append(median((p.high - p.low) / 2 for _, _, p, _ in cells))
            others = [open_cells(tk.belief(view, policy=policy, seed=seed)) for seed in range(1, seeds + 1)]
            # The mean of the other seeds has its own error, so this understates the coverage a little.
            for (_, _, p, _), *again in zip(cells, *others, strict=True) if others else ():
                covered.append(p.low <= fmean(cell.probability for cell in again) <= p.high)
    ours, even = (fmean(column) for column in zip(*scores, strict=True))
    return (
        f"{median(seconds):8.2f} {max(seconds):7.2f} {exact / positions:6.0%} {median(widths or [0]):10.3f}"
        f" {ours:6.3f} {even:6.3f} {f'{fmean(covered):.1%}' if covered else '':>8}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10, help="for each game and policy")
    parser.add_argument("--seeds", type=int, default=0, help="check each interval against the mean of so many more")
    parser.add_argument("--games", nargs="+", default=[name for name, _ in GAMES])
    parser.add_argument("--policies", nargs="+", default=["fitted", "greedy"], help="also trained and remembering")
    args = parser.parse_args()
    print("game       policy      median s worst s  exact half-width  Brier   even coverage")
    for game in (tk.game(name, players=players) for name, players in GAMES if name in args.games):
        for name in args.policies:
            if name == "fitted":
                policy = tk.fit([played(game, GREEDY, seed)[-1] for seed in range(1000, 1040)])
            else:
                policy = remembering if name == "remembering" else tk.bot(name).policy
            print(f"{game.name:10} {name:11} {measure(game, policy, args.positions, args.seeds)}", flush=True)


if __name__ == "__main__":
    main()

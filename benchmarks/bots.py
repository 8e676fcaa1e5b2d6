"""The default bot's strength and speed, what search and training achieve, and what a second worker gains.

    python benchmarks/bots.py strength challengers [GAME...] [--games N] [--checked]
    python benchmarks/bots.py training search speed

Strength is measured seat for seat: two bots take the same seat in the same deals, among the same company. Unless
`--checked`, the default plays by its model alone. Each part takes some minutes. The release's bots are read from git.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from random import Random, seed
from statistics import fmean, median
from time import perf_counter, process_time

from challengers import CHALLENGERS

import tablekit as tk
from tablekit.analysis import rates
from tablekit.bots import search as searching
from tablekit.bots.included import BUDGET, as_bot, contestant, mover, name_of
from tablekit.bots.trained import TRAINED, trained
from tablekit.core.policies import playout

ROOT = Path(__file__).parents[1]
RELEASE = "735e050"
GAMES = {"embalming": 800, "jinrou": 1200, "baba": 30_000, "avalon": 600}
"""How many to play for each figure. Baba is mostly luck, so it takes more to show a difference."""


def released(name):
    text = subprocess.check_output(["git", "show", f"{RELEASE}:tablekit/bots/weights/{name}.json"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.json").write_bytes(text)
        return tk.read_model(Path(folder, "model.json"))


def payoffs(game, bot, company, games):
    """The bot's payoff in each game, alone among the company. Its seat and the deal follow from the game's number."""
    if game.name == "baba" and bot is company:
        return [1 / game.players] * games  # it has one winner, so this is exact
    own, others = contestant(as_bot(bot), game), contestant(as_bot(company), game)
    found = []
    for number in range(games):
        seed(number)
        seat = number % game.players
        movers = [own if other == seat else others for other in game.seats]
        *_, end = playout(game.start(), movers, Random(f"bots {number}"), Random(f"chance {number}"))
        found.append(end.payoffs[seat])
    return found


def versus(ours, theirs):
    gap = rates.mean(Counter(100.0 * (a - b) for a, b in zip(ours, theirs, strict=True)))
    return f"{fmean(ours):.1%} against {fmean(theirs):.1%}: {gap:+.1f} ({gap.low:+.1f} to {gap.high:+.1f})"


def strength(name, games, checked):
    game = tk.game(name)
    default = "normal" if checked else trained(game)
    print(f"\n{game.title}, {game.players} players, {games:,} games a figure. The default's wins against the rival's:")
    rivals = {bot: bot for bot in ["random", "greedy"] if bot == "random" or hasattr(game, "greedy")}
    rivals["release"] = released(name)
    for label, rival in rivals.items():
        ours, theirs = (payoffs(game, bot, rival, games) for bot in (default, rival))
        print(f"  {label}, among its own kind: {versus(ours, theirs)}")


def challengers(name, games, checked):
    game = tk.game(name)
    model = trained(game)
    print(f"\n{game.title}, {game.players} players, {games:,} games a figure. The default's wins against the rival's:")
    ours = payoffs(game, "normal" if checked else model, model, games)
    for rival in CHALLENGERS[name]:
        print(f"  {name_of(rival)}, among trained players: {versus(ours, payoffs(game, rival, model, games))}")


def training():
    print("\nExploitability after tk.train, with a budget of 150,000 turns. Even play's comes first.")
    for game in map(tk.game, ("kuhn", "leduc")):
        print(f"  {game.title}: {float(tk.exploitability(game, None)):.3f}")
        for method in "regret", "gradient":
            start = process_time()
            model = tk.train(game, budget=150_000, method=method)
            print(f"    {method}: {tk.exploitability(game, model):.4f} after {process_time() - start:.1f} s")


def search(name, decisions):
    """Whole games with search would take hours. So its moves replace the model's at single decisions, and both are
    played out from the true state, which search never saw."""
    game = tk.game(name)
    model = trained(game)
    movers = [mover(model, game)] * game.players
    gains, counts, seconds = Counter(), [], []
    for number in range(decisions):
        rng = Random(number)
        line = playout(game.start(), movers, rng)
        choices = [state for state in line if state.turn not in (None, tk.CHANCE) and len(state.moves()) > 1]
        counts.append(len(choices) / game.players)
        state = rng.choice(choices)
        view = state.view(state.turn)
        start = process_time()
        # With equal generators, search starts from the very move that the model makes.
        found = searching.search(view, Random(number), BUDGET, model, TRAINED)
        seconds.append(process_time() - start)
        usual = model.choose(view, Random(number))
        gain = 0.0
        for luck in range(40 if found != usual else 0):
            new, old = (list(playout(state.after(move), movers, Random(luck)))[-1] for move in (found, usual))
            gain += 100 * (new.payoffs[state.turn] - old.payoffs[state.turn]) / 40
        gains[gain] += 1
    gain = rates.mean(gains)
    print(f"  {game.title}: {gain:+.2f} points a decision ({gain.low:+.2f} to {gain.high:+.2f}), and a seat makes")
    print(f"    {fmean(counts):.1f} a game. A search takes {median(seconds):.1f} s, and {max(seconds):.1f} s at most.")


def speed():
    print("\nThe default's time for a move, in 20 games at the largest table:")
    for name, players in ("embalming", 6), ("jinrou", 7), ("baba", 7), ("avalon", 10):
        game = tk.game(name, players=players)
        tk.belief(game.deal().view(0)).worlds(1)  # loads NumPy
        seconds = []

        def timed(view, seconds=seconds):
            start = perf_counter()
            move = tk.bot("normal", len(seconds))(view)
            seconds.append(perf_counter() - start)
            return move

        tk.simulate(game, timed, 20)
        print(f"  {game.title}: {1000 * median(seconds):.1f} ms at the median, {1000 * max(seconds):.0f} ms at most")
    times = []
    for workers in 1, 2:
        start = perf_counter()
        tk.simulate(tk.game("embalming"), "random", 10_000, workers=workers)
        times.append(perf_counter() - start)
    print(f"10,000 random games of Embalming Girl: {times[0]:.1f} s on one worker, and {times[1]:.1f} s on two")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="+", choices=["strength", "challengers", "training", "search", "speed", *GAMES])
    parser.add_argument("--games", type=int, help="for each figure of strength, or decisions for search")
    parser.add_argument("--checked", action="store_true", help="with the check for thrown games: several times slower")
    args = parser.parse_args()
    print("Intervals are 95%.")
    for name in [name for name in GAMES if name in args.words] or GAMES:
        if "strength" in args.words:
            strength(name, args.games or GAMES[name], args.checked)
        if "challengers" in args.words:
            challengers(name, args.games or GAMES[name], args.checked)
        if "search" in args.words:
            search(name, args.games or 100)
    if "training" in args.words:
        training()
    if "speed" in args.words:
        speed()


if __name__ == "__main__":
    main()

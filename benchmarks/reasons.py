"""How long `why` takes at full size, how long its reasons are, and how often it finds no argument.

Each question is asked of a new belief, and timed until its reason is in words. `--show N` prints N reasons a game.
"""

from argparse import ArgumentParser
from itertools import islice
from random import Random
from statistics import median
from time import process_time

import tablekit as tk

GAMES = [("embalming", 4), ("embalming", 6), ("jinrou", 5), ("jinrou", 7), ("baba", 4), ("baba", 7)]
GAMES += [("avalon", 7), ("cluedo", 4)]
NAMES = ["Aki", "Ben", "Chie", "Dan", "Emi", "Finn", "Gus"]
LONGEST_GAME = 150


def random_views(game, rng, longest=LONGEST_GAME):
    """Views of random games, from after their first third."""
    while True:
        states = [game.start()]
        while (state := states[-1]).turn is not None and len(states) < longest:
            moves = [] if state.turn == tk.CHANCE else state.moves()
            moves = [move for move in moves if not move.startswith("accuse")] or moves
            states.append(state.after(rng.choice(moves) if moves else state.roll(rng)))
        for state in rng.choices(states[len(states) // 3 : -1] if len(states) > 8 else states[2:], k=2):
            yield state.view(rng.choice([*game.seats, None]))


def questions(game, rng):
    """For each view, a card that is proved to be in a zone, or not to be, though the seat doesn't simply remember it.

    Half of them are of each kind, where the view has both. Every fourth is instead a card in doubt.
    """
    for number, view in enumerate(random_views(game, rng)):
        cells = [cell for cell in tk.belief(view, samples=400, seed=1).cells() if "?" in view.cards(cell.zone)]
        status = ["certain", "impossible", rng.choice(["certain", "impossible"]), "possible"][number % 4]
        chosen = [cell for cell in cells if cell.status == status]
        if chosen := chosen or [cell for cell in cells if cell.status == "impossible"]:
            cell = rng.choice(chosen)
            yield view, tk.holds(cell.zone, cell.card)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--questions", type=int, default=40)
    parser.add_argument("--show", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    str(tk.belief(tk.game("kuhn").deal().view(0)).why("p0 holds k"))  # SciPy is loaded once
    print("| Game | Median | Worst | Worst probability | Four steps or fewer | Most steps | No argument |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, players in GAMES:
        if args.games and name not in args.games:
            continue
        game = tk.game(name, players=players)
        proofs, chances, lengths, admissions = [], [0.0], [], 0
        for number, (view, fact) in enumerate(islice(questions(game, Random(args.seed)), args.questions)):
            start = process_time()
            why = tk.belief(view).why(fact, NAMES[:players])
            text = str(why)
            (proofs if why.chance is None else chances).append(process_time() - start)
            if why.chance is None:
                lengths.append(len(why.steps))
                admissions += not why.is_argued
            if number < args.show:
                print(f"\nAfter step {len(view.steps)}, {process_time() - start:.2f} s: {text}")
        times = [f"{seconds:.2f} s" for seconds in (median(proofs), max(proofs), max(chances))]
        short = f"{sum(length <= 4 for length in lengths)} of {len(lengths)}"
        print(
            f"| {game.title}, {players} | {' | '.join(times)} | {short} | {max(lengths)} | {admissions} |", flush=True
        )


if __name__ == "__main__":
    main()

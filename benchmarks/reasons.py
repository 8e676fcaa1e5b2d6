"""How long `why` takes, from a cold belief to the printed argument, for known cells of random full-size games."""

from random import Random
from statistics import median
from time import perf_counter

import tablekit as tk

GAMES = [("embalming", 4), ("embalming", 6), ("jinrou", 5), ("jinrou", 7), ("baba", 4), ("baba", 7)]
QUESTIONS = 20


def known_facts(game, rng):
    """A view from the second half of a game, and a cell that is proved but isn't simply remembered."""
    while True:
        states = [game.start()]
        while (state := states[-1]).turn is not None:
            states.append(state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves())))
        view = rng.choice(states[len(states) // 2 : -1]).view(rng.choice(game.seats))
        cells = [cell for cell in tk.belief(view, samples=400).cells() if "?" in view.cards(cell.zone)]
        facts = [tk.holds(zone, card) for zone, card, _, status in cells if status == "certain"]
        facts = facts or [~tk.holds(zone, card) for zone, card, _, status in cells if status == "impossible"]
        if facts:
            yield view, rng.choice(facts)


print("| Game | Median | Worst | Steps, median | Steps, most |\n|---|--:|--:|--:|--:|")
for name, players in GAMES:
    game, times, lengths = tk.game(name, players=players), [], []
    for _, (view, fact) in zip(range(QUESTIONS), known_facts(game, Random(0)), strict=False):
        start = perf_counter()
        lengths.append(len(tk.belief(view).why(fact).steps))
        times.append(perf_counter() - start)
    figures = f"{median(times):.2f} s", f"{max(times):.1f} s", f"{median(lengths):g}", str(max(lengths))
    print(f"| {game.title}, {players} | {' | '.join(figures)} |")

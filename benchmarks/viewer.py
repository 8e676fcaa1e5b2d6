"""How soon the viewer follows a step: the table, and then the figure. Also the size of an exported page.

Each game is stepped through once a second, at its largest table. The times are the kernel's: from the click until the
update has been handed to the browser. With --export, a whole game of each is exported too, which takes minutes.
"""

import argparse
import time
from random import Random
from statistics import median

import tablekit as tk
from tablekit.cli.export import SAMPLES
from tablekit.show.page import page_html

TABLES = (("embalming", 6), ("jinrou", 7), ("baba", 7))


def random_game(name: str, players: int, seed: int) -> tk.Replay:
    rng, state = Random(seed), tk.game(name, players=players).start()
    while state.turn is not None:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    return tk.Replay.from_moves(state.game, state.history)


def waits(replay: tk.Replay, steps: int) -> tuple[list[float], list[float]]:
    """Seconds until the table and until the figure, for the steps in the middle of the game."""
    steps = min(steps, len(replay.moves))
    viewer = tk.watch(replay, step=(len(replay.moves) - steps) // 2)
    viewer._pane.errands.wait()
    painted: list[float] = []
    viewer._table.observe(lambda _: painted.append(time.perf_counter()), "value")
    tables, figures = [], []
    for _ in range(steps):
        painted.clear()
        start = time.perf_counter()
        viewer._table.receive({"key": "ArrowRight"})
        tables += [when - start for when in painted]
        while viewer._pane.drawn != (viewer._study.view(), None):
            if viewer._pane.refused[0]:
                raise RuntimeError(viewer._pane.refused[1])
            time.sleep(0.005)
        figures.append(time.perf_counter() - start)
        time.sleep(max(0, start + 1 - time.perf_counter()))
    viewer.close()
    viewer._pane.errands.wait()
    return tables, figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40, help="for each game")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--export", action="store_true", help="also export each game with every perspective")
    args = parser.parse_args()
    for name, players in TABLES:
        replay = random_game(name, players, args.seed)
        tables, figures = waits(replay, args.steps)
        print(
            f"{name}, {players} players, {len(figures)} of {len(replay.moves)} steps: "
            f"table {median(tables) * 1000:.0f} ms at the median, {max(tables) * 1000:.0f} at worst; "
            f"figure {median(figures) * 1000:.0f} ms at the median, {max(figures) * 1000:.0f} at worst"
        )
        if args.export:
            start, size = time.perf_counter(), len(page_html(replay, samples=SAMPLES).encode())
            print(f"  exported page: {size / 1e6:.1f} MB in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()

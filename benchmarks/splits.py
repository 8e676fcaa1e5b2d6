"""A split beside `cells()`, each from cold, and the figures that follow a whole game."""

import argparse
import time
from functools import partial
from pathlib import Path
from random import Random

from beliefs import GAMES, random_view

import tablekit as tk
from tablekit.knowledge.information_set import shared

REPLAYS = Path(__file__).parents[1] / "replays"


def from_cold(work, *arguments):
    shared.cache_clear()
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def cells(view):
    return tk.belief(view).cells()


def split(view):
    return tk.belief(view).split()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10, help="for each game and player count")
    count = parser.parse_args().positions
    tk.plot_whereabouts(tk.game("embalming").deal())  # loads plotly, which no figure below should pay for

    print("game       players  cells s  split s  ratio  worst ratio")
    for name, players in GAMES:
        rng = Random(0)
        views = [random_view(tk.game(name, players=players), rng) for _ in range(count)]
        pairs = [(from_cold(cells, view), from_cold(split, view)) for view in views]
        all_cells, all_splits = map(sum, zip(*pairs, strict=True))
        worst = max(one_split / its_cells for its_cells, one_split in pairs)
        means = f"{all_cells / count:8.2f} {all_splits / count:8.2f}"
        print(f"{name:10} {players:7} {means} {all_splits / all_cells:6.2f} {worst:12.2f}")

    print("replay                steps  whereabouts s  uncertainty s")
    for name in "embalming-first-look", "jinrou-first-look", "baba-first-look":
        replay = tk.read(REPLAYS / f"{name}.replay")
        seconds = [from_cold(partial(plot, replay)) for plot in (tk.plot_whereabouts, tk.plot_uncertainty)]
        print(f"{name:21} {len(replay.moves):5} {seconds[0]:14.1f} {seconds[1]:14.1f}")


if __name__ == "__main__":
    main()

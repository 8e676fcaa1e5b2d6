"""How long replays take to read and check for legality, and whether that grows in step with a file's size."""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random

import tablekit as tk

TABLES = [
    *(("embalming", players) for players in range(3, 7)),
    *(("jinrou", players) for players in range(5, 8)),
    *(("baba", players) for players in range(3, 8)),
]
NAMES = ["Aki", "Ben", "Chie", "Dan", "Emi", "Finn", "Gus"]


def play_on(node, rng):
    while node.turn is not None:
        move = node.state.roll(rng) if node.turn == tk.CHANCE else rng.choice(node.choices())
        node = node.add(move)
        if rng.random() < 0.2:
            node.comments[None] = "A comment of ordinary length, about what this move gave away."


def random_replay(seed):
    name, players = TABLES[seed % len(TABLES)]
    replay = tk.Replay(tk.game(name, players=players), names=NAMES[:players])
    play_on(replay.root, Random(seed))
    return replay


def timed_read(texts, folder):
    """The seconds that reading these files takes, and the steps in them."""
    paths = [folder / f"{number}.replay" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    start = time.perf_counter()
    steps = sum(sum(1 for _ in tk.read(path).root.walk()) - 1 for path in paths)
    return time.perf_counter() - start, steps


def long_chair(steps):
    """Baba from one chair, of about so many steps: the last two players hand the Baba back and forth."""
    replay = tk.read(Path(__file__).parents[1] / "replays" / "baba-first-look.replay")
    moves = replay.moves[:-2]
    moves += ["draw", "card baba"] * ((steps - len(moves)) // 2)
    return tk.Replay.from_moves(replay.game, moves).seen_by(1)[0].to_text()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replays", type=int, default=1000)
    count = parser.parse_args().replays
    replays = [random_replay(seed) for seed in range(count)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, steps = timed_read([replay.to_text() for replay in replays], folder)
        print(f"{count:,} full records of the three games, {steps:,} steps: {seconds:.2f} s (target: 1,000 in 20 s)")
        texts = [replay.seen_by(0)[0].to_text() for replay in replays[: max(1, count // 5)]]
        seconds, steps = timed_read(texts, folder)
        print(f"{len(texts):,} one-chair records, each proved possible, {steps:,} steps: {seconds:.2f} s")
        print("One one-chair record, up to ten times the usual length:")
        for length in (100, 250, 500, 1000):
            seconds, steps = timed_read([long_chair(length)], folder)
            print(f"  {steps:5,} steps: {seconds:5.2f} s, {1000 * seconds / steps:.1f} ms a step")
        print("One file, with more and more variations:")
        replay, rng = random_replay(1), Random(0)
        for share in (16, 8, 4, 2, 1):
            while len(replay.root.children) < 2 * count // share:
                play_on(replay.root, rng)
            text = replay.to_text()
            seconds, steps = timed_read([text], folder)
            size = len(text) / 1e6
            print(f"  {size:5.2f} MB, {steps:6,} steps: {seconds:5.2f} s, {seconds / size:.2f} s a megabyte")


if __name__ == "__main__":
    main()

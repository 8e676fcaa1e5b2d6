"""How soon the viewer paints after a click, and how long an export takes.

Each game is stepped through once a second, at its largest table. The times are taken in Chromium, from the click on
Next to the frame after the table changes. With --export N, so many whole games are exported by the command itself.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from live import labs

import tablekit as tk

PLAYERS = {"embalming": 6, "jinrou": 7, "baba": 7}
WATCH = """() => {
    window.timed = [];
    addEventListener("click", () => timed.push({ start: performance.now() }), true);
    const painted = (step = timed.at(-1)) => requestAnimationFrame(() => setTimeout(() => {
        step.table ??= performance.now() - step.start;
    }));
    const stage = document.querySelector(".tk-stage");
    new MutationObserver(() => painted()).observe(stage, { attributeFilter: ["data-step"] });
}"""


def random_game(name: str, seed: int) -> tk.Replay:
    rng = Random(seed)
    state = tk.game(name, players=PLAYERS[name]).start()
    while state.turn is not None:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    return tk.Replay.from_moves(state.game, state.history)


def waits(lab, replay: tk.Replay, steps: int) -> list[float]:
    """For steps in the middle of the game, the milliseconds from the click to the painted table."""
    steps = min(steps, len(replay.moves))
    file = f"{replay.game.name}.replay"
    replay.save(lab.folder / file)
    page = lab.run(f"import tablekit as tk\ntk.watch({file!r}, step={(len(replay.moves) - steps) // 2})")
    page.wait_for_selector(".tk-treemap")
    page.evaluate(WATCH)
    for _ in range(steps):
        page.wait_for_timeout(1000)
        page.locator(".tk-go-next").click()
    page.wait_for_timeout(1000)
    timed = page.evaluate("timed")
    lab.close()
    return [step["table"] for step in timed]


def export(replay: tk.Replay) -> str:
    with TemporaryDirectory() as folder:
        file = Path(folder, "game.replay")
        replay.save(file)
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "tablekit", "export", str(file)], check=True, capture_output=True)
        seconds = time.perf_counter() - start
        return f"{len(replay.moves)} steps, {file.with_suffix('.html').stat().st_size / 1e6:.1f} MB in {seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", default=list(PLAYERS), choices=PLAYERS)
    parser.add_argument("--steps", type=int, default=20, help="clicks in each game")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--export", type=int, default=0, metavar="N", help="games of each, with every perspective")
    args = parser.parse_args()
    for name in args.games:
        for seed in range(args.seed, args.seed + args.export):
            print(f"{name}, {PLAYERS[name]} players, export: {export(random_game(name, seed))}", flush=True)
    if args.steps:
        with labs() as new_lab:
            for name in args.games:
                times = waits(new_lab(), random_game(name, args.seed), args.steps)
                figures = f"{median(times):.0f} ms at the median, {max(times):.0f} at worst, in {len(times)} clicks"
                print(f"{name}, {PLAYERS[name]} players, click to paint: {figures}", flush=True)


if __name__ == "__main__":
    main()

"""How soon the viewer follows a step: the table, and then the figure. Also the size of an exported page.

Each game is stepped through once a second, at its largest table. The times are taken in Chromium, from the key
to the frame after the change. With --export N, so many whole games of each are exported too, as the command does.
"""

import argparse
import time
from random import Random
from statistics import median

from live import labs

import tablekit as tk
from tablekit.cli.export import SAMPLES
from tablekit.ui.viewer.page import page_html

TABLES = (("embalming", 6), ("jinrou", 7), ("baba", 7))
WATCH = """() => {
    window.timed = [];
    addEventListener("keydown", () => {
        // A figure that has still not come took at least until now.
        const last = timed.at(-1);
        if (last && document.querySelector(".tk-stale")) last.figure = performance.now() - last.start;
        timed.push({ start: performance.now() });
    }, true);
    for (const [part, selector] of [["table", ".tk-stage"], ["figure", ".tk-viewer .js-plotly-plot"]]) {
        const changed = (step = timed.at(-1)) => requestAnimationFrame(() => setTimeout(() => {
            if (step) step[part] = performance.now() - step.start;
        }));
        const observer = new MutationObserver(() => changed());
        observer.observe(document.querySelector(selector), { subtree: true, childList: true, characterData: true });
    }
}"""


def random_game(name: str, players: int, seed: int) -> tk.Replay:
    rng, state = Random(seed), tk.game(name, players=players).start()
    while state.turn is not None:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    return tk.Replay.from_moves(state.game, state.history)


def waits(lab, replay: tk.Replay, steps: int) -> list[dict[str, float]]:
    """For steps in the middle of the game, the milliseconds until the "table" and the "figure", if they change."""
    steps = min(steps, len(replay.moves))
    replay.save(lab.folder / "game.replay", overwrite=True)
    page = lab.run(f"import tablekit as tk\ntk.watch('game.replay', step={(len(replay.moves) - steps) // 2})")
    page.wait_for_selector(".heatmap-label")
    page.locator(".tk-viewer .tk-now").click()
    page.evaluate(WATCH)
    for _ in range(steps):
        page.wait_for_timeout(1000)
        page.keyboard.press("ArrowRight")
    page.wait_for_timeout(1000)
    timed = page.evaluate("timed")
    lab.close()
    return timed


def summary(times: list[float]) -> str:
    return f"{median(times):3.0f} ms at the median, {max(times):3.0f} at worst, in {len(times)} steps"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40, help="for each game")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--export", type=int, default=0, metavar="N", help="games of each, with every perspective")
    args = parser.parse_args()
    for name, players in TABLES:
        replay = random_game(name, players, args.seed)
        with labs() as new_lab:
            steps = waits(new_lab(), replay, args.steps)
        tables, figures = ([step[part] for step in steps if part in step] for part in ("table", "figure"))
        both = [max(step.get("table", 0), step.get("figure", 0)) for step in steps if len(step) > 1]
        print(f"{name}, {players} players")
        print(f"  table                    {summary(tables)}")
        print(f"  table and figure         {summary(both)}")
        print(f"  figure, where it changes {summary(figures)}")
        for whole in (random_game(name, players, args.seed + number) for number in range(args.export)):
            start, size = time.perf_counter(), len(page_html(whole, samples=SAMPLES).encode())
            print(f"  a page of {len(whole.moves)} steps: {size / 1e6:.1f} MB in {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()

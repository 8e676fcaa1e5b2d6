"""How soon the explorer follows a click, in the middle of each game at its largest table, as one seat sees it.

The times are taken in Chromium, from the click to the frame in which the clicked node is the chosen one, and to the
frame in which that node's own moves are drawn.
"""

import argparse
from random import Random
from statistics import median

from live import labs

TABLES = (("embalming", 6), ("jinrou", 7), ("baba", 7))
CELL = """from random import Random
import tablekit as tk
rng, state = Random({seed}), tk.game({name!r}, players={players}).start()
for _ in range(12):
    state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
tk.explore(state, seat=0)"""
CLICK = """(box) => new Promise((resolve) => {
    const root = box.closest(".tk-explorer"), start = performance.now(), times = {};
    const chosen = `[aria-current][data-click="${box.dataset.click}"]`;
    const painted = (name) => requestAnimationFrame(() => setTimeout(() => {
        times[name] ??= performance.now() - start;
        if (times.moves) observer.disconnect(), resolve(times);
    }));
    const observer = new MutationObserver(() => {
        if (!root.querySelector(chosen)) return;
        painted("click");
        if (root.querySelector(".tk-g-here li .tk-g-box, .tk-g-end[aria-current]")) painted("moves");
    });
    observer.observe(root, { subtree: true, childList: true, attributes: true });
    box.click();
})"""


def clicks(lab, name: str, players: int, count: int, pause: int, seed: int) -> list[dict[str, float]]:
    page = lab.run(CELL.format(name=name, players=players, seed=seed))
    rng = Random(seed)
    times = []
    while len(times) < count and not page.locator(".tk-explorer .tk-g-end[aria-current]").count():
        boxes = page.locator(".tk-explorer .tk-g-here li .tk-g-box")
        boxes.first.wait_for()
        page.wait_for_timeout(pause)
        box = boxes.nth(rng.randrange(boxes.count()))
        if box.get_attribute("data-click").startswith("node"):
            times.append(box.evaluate(CLICK))
        else:
            box.click()
    lab.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=12, help="for each game")
    parser.add_argument("--pause", type=int, default=700, help="milliseconds between clicks")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with labs() as new_lab:
        for name, players in TABLES:
            times = clicks(new_lab(), name, players, args.clicks, args.pause, args.seed)
            for part in "click", "moves":
                each = [time[part] for time in times]
                print(
                    f"{name:10} {part}: {median(each):4.0f} ms at the median, {max(each):4.0f} at worst, of {len(each)}"
                )


if __name__ == "__main__":
    main()

"""How soon the play table paints a click, in JupyterLab, over the first moves of each game at its largest table.

The times are taken in Chromium, from the click to the frame after the change: for a click that raises a card, for one
that makes a move, and from that click until the bots have moved too. Motion is on, and the bots' moves are skipped.
"""

from random import Random
from statistics import median

from live import labs

TABLES = (("embalming", 6), ("jinrou", 7), ("baba", 7))
MOST_CLICKS = 16
CLICK = """async (target) => {
    const screen = document.querySelector(".tk-screen"), step = screen.dataset.step, start = performance.now();
    const painted = () => new Promise((then) => requestAnimationFrame(() => setTimeout(then)));
    const until = async (so) => {
        do await painted(); while (!so());
        return performance.now() - start;
    };
    target.click();
    if (screen.querySelector(".tk-chosen")) return { "a part of a move": await until(() => true) };
    const moved = await until(() => screen.dataset.step !== step);
    const waiting = () => (screen.querySelector(".tk-skip")?.click(), screen.querySelector(".tk-mood-wait"));
    return { "a move": moved, "a move and the bots' answers": waiting() ? await until(() => !waiting()) : moved };
}"""


def main() -> None:
    with labs() as new_lab:
        for name, players in TABLES:
            lab = new_lab()
            rng = Random(0)
            times = {}
            page = lab.run(f"import tablekit as tk\ntk.play(tk.game({name!r}, players={players}), seed=2)")
            page.wait_for_selector(".tk-panel .tk-screen")
            for _ in range(MOST_CLICKS):
                page.evaluate("document.querySelector('.tk-skip')?.click()")
                offered = page.locator(".tk-screen :is(.tk-offered, .tk-grave):visible").all()
                if not offered:
                    break
                page.wait_for_timeout(200)
                for kind, taken in rng.choice(offered).evaluate(CLICK).items():
                    times.setdefault(kind, []).append(taken)
            lab.close()
            print(f"{name}, {players} players")
            for kind, taken in sorted(times.items()):
                print(f"  {kind:30} {median(taken):4.0f} ms at the median, {max(taken):4.0f} at worst, of {len(taken)}")


if __name__ == "__main__":
    main()

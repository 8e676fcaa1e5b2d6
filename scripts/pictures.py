"""Make the pictures of the README and the manual by photographing the real product.

Run ``python scripts/pictures.py`` for all of them, or name some, as in ``python scripts/pictures.py viewer play``. It
needs what the browser tests need, and writes into ``docs/``. All players in the pictures are made up.
"""

import argparse
import runpy
from base64 import b64encode
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import tablekit as tk

ROOT = Path(__file__).parents[1]
EMBALMING = ROOT / "replays" / "embalming-first-look.replay"
JINROU = ROOT / "replays" / "jinrou-first-look.replay"
PANE = {"width": 848, "height": 599}
PHONE = {"width": 360, "height": 640}
SETTLE_MILLISECONDS = 1500


@contextmanager
def another_page(lab, size):
    """A page beside JupyterLab's, with no motion to wait for."""
    with closing(lab.page.context.browser.new_context(viewport=size, reduced_motion="reduce")) as context:
        yield context.new_page()


def of_cell(lab, code, ready):
    """A widget as JupyterLab shows it at 1280×720, once the selector `ready` shows."""
    lab.page.emulate_media(reduced_motion="reduce")
    page = lab.run(f"import tablekit as tk\n{code}")
    page.wait_for_selector(ready)
    page.locator(".tk-panel").first.evaluate("(panel) => panel.scrollIntoView({ block: 'center' })")
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    return page.locator(".tk-panel").first.screenshot()


def of_figure(lab, figure):
    with another_page(lab, PANE) as page:
        page.set_content(figure.to_html(include_plotlyjs=True, config={"displayModeBar": False}))
        page.wait_for_selector(".main-svg")
        return page.locator(".js-plotly-plot").screenshot()


def viewer(lab):
    return of_cell(lab, f"tk.watch({str(EMBALMING)!r}, seat=0, step=14)", ".tk-panel .tk-treemap")


def play(lab):
    code = f"""
replay = tk.read({str(EMBALMING)!r})
state = next(state for state in replay.states()[14:] if state.turn == 0 and "embalm" in str(state.moves()))
tk.play(state, names=replay.names, seed=1, autosave=False)"""
    return of_cell(lab, code, ".tk-mood-turn")


def knowledge(lab):
    return of_figure(lab, tk.plot_knowledge(tk.read(JINROU), "Mio is the CEO"))


def information_set(lab):
    replay = tk.read(EMBALMING)
    return of_figure(lab, tk.plot_information_set(replay.views(0)[14], ["criminal", "accomplice"], names=replay.names))


def classroom(lab):
    """The teacher's panel in a rehearsal, beside the phone of a student whose turn it is."""
    with (
        TemporaryDirectory() as folder,
        tk.host(tk.game("embalming"), ip="127.0.0.1", port=0, rehearse=11, seed=1, folder=folder) as room,
        another_page(lab, PANE) as teacher,
        another_page(lab, PHONE) as phone,
    ):
        phone.goto(room.url)
        phone.fill("[name=name]", "Aki")
        phone.keyboard.press("Enter")
        phone.wait_for_selector("[name=name]", state="hidden")
        room.start()
        teacher.goto(room.teacher_url)
        phone.wait_for_selector(".tk-mood-turn", timeout=90_000)
        phone.wait_for_timeout(SETTLE_MILLISECONDS)
        return side_by_side(lab, teacher.screenshot(), phone.screenshot())


def side_by_side(lab, *pictures):
    with another_page(lab, {"width": 1300, "height": 700}) as page:
        page.set_content('<div style="display: inline-flex; align-items: center; gap: 16px; padding: 4px"></div>')
        page.locator("div").evaluate(
            """(row, pictures) => Promise.all(pictures.map((picture) => {
                const image = row.appendChild(new Image());
                image.src = `data:image/png;base64,${picture}`;
                image.style = "border: 1px solid #999; border-radius: 10px";
                return image.decode();
            }))""",
            [b64encode(picture).decode() for picture in pictures],
        )
        return page.locator("div").screenshot()


PICTURES = {
    "viewer": viewer,
    "play": play,
    "knowledge": knowledge,
    "information-set": information_set,
    "class": classroom,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(PICTURES)}")
    parser.add_argument("--folder", type=Path, default=ROOT / "docs")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(PICTURES):
        parser.error(f"there is no picture {name!r}")
    labs = runpy.run_path(str(ROOT / "benchmarks" / "live.py"))["labs"]
    with labs() as new_lab, closing(new_lab()) as lab:
        for name in arguments.names or PICTURES:
            file = arguments.folder / f"{name}.png"
            file.write_bytes(PICTURES[name](lab))
            print(file)


if __name__ == "__main__":
    main()

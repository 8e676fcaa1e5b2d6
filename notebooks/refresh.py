"""Run the lessons, save their outputs, and make the students' edition: `python notebooks/refresh.py [NAME ...]`.

A NAME is the start of a notebook's name, such as `05`; with none, all are refreshed. Edit only the teacher's edition,
in this folder, and mark it up like this:

    answer = 2 / 3  # solution      Students get `answer = ...`. This works on any assignment or `return`, with the
                                    comment on its first or last line.
    def bot(view):  # solution      Students get the docstring, then `return ...`.
    the cell tag `solution`         Students don't get the cell: a worked explanation, or asserts that tell too much.
    the cell tag `reveal`           Students get the cell without its output, so that they can predict it first.

A cell with `# solution` in it ends with one call to the lesson's module in `tablekit.course.lessons`. That must say
"Right." in the teacher's edition and "Your turn" in the students', or neither is saved. A notebook with no such cell is
for the teacher alone.

Widgets are saved as their plain HTML. Each plotly figure also gets a PNG for readers without JavaScript, such as
GitHub's, which needs Chromium on the PATH.
"""

import ast
import os
import re
import shutil
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tablekit.course.exercises import BLANK, RIGHT, WRONG

HERE = Path(__file__).resolve().parent
MARK = "# solution"
WIDGET, FIGURE = "application/vnd.jupyter.widget-view+json", "application/vnd.plotly.v1+json"
TEXTS = "text/plain", "text/html"
NO_ID = "0" * 32
LARGEST = 1_000_000
COLOUR = re.compile(r"\x1b\[[\d;]*m")
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
DRAW = """figure => Plotly.toImage(
    {data: figure.data, layout: {...figure.layout, paper_bgcolor: "white"}},
    {format: "png", width: figure.layout.width ?? 900, height: figure.layout.height ?? 450})"""


def blanked(source):
    """A cell's code with `...` in place of each solution."""
    if MARK not in source:
        return source
    lines = source.split("\n")
    marked = {number for number, line in enumerate(lines, 1) if line.endswith(MARK)}
    stray = {number for number, line in enumerate(lines, 1) if MARK in line} - marked
    gaps = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and node.lineno in marked:
            kept = node.body[0].end_lineno if ast.get_docstring(node) else node.lineno
            gaps.append((kept, node.end_lineno, " " * node.body[0].col_offset + "return ..."))
            marked -= set(range(node.lineno, node.end_lineno + 1))
        elif isinstance(node, ast.Assign | ast.Return) and marked & {node.lineno, node.end_lineno}:
            head = "return" if isinstance(node, ast.Return) else lines[node.lineno - 1].split(" = ")[0].strip() + " ="
            gaps.append((node.lineno - 1, node.end_lineno, f"{' ' * node.col_offset}{head} ..."))
            marked -= {node.lineno, node.end_lineno}
    for number in marked | stray:
        raise ValueError(f"{MARK!r} goes at the end of an assignment, a return or a def, not: {lines[number - 1]}")
    for start, end, text in sorted(gaps, reverse=True):
        lines[start:end] = [text]
    return "\n".join(line.removesuffix(f"  {MARK}") for line in lines)


def tags(cell):
    return cell.metadata.get("tags", [])


def exercises_in(teachers):
    return {cell.id for cell in teachers.cells if cell.cell_type == "code" and MARK in cell.source}


def for_students(teachers):
    """The students' edition, not yet run."""
    notebook = deepcopy(teachers)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = blanked(cell.source)
    return notebook


def tidy(notebook):
    """Drop what differs from run to run, and name each cell after its text."""
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    names = []
    for cell in notebook.cells:
        names.append(name := sha256(cell.source.encode()).hexdigest()[:8])
        cell.id = name if names.count(name) == 1 else f"{name}-{names.count(name)}"
        cell.metadata = nbformat.from_dict({"tags": tags(cell)} if tags(cell) else {})


def run(notebook):
    """Execute in place, and keep only outputs that read without a kernel."""
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True, "timeout": 600}
    options |= {"kernel_name": "python3", "extra_arguments": ["--log-level=ERROR"]}
    NotebookClient(notebook, resources={"metadata": {"path": HERE}}, **options).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = without_widgets(cell.outputs)


def without_widgets(outputs):
    """A widget displays as a still and then itself. The still stays, with the widget's text and a fixed id."""
    kept = []
    for output in outputs:
        if widget := output.get("data", {}).get(WIDGET):
            still = kept[-1].get("data", {}) if kept else {}
            if widget["model_id"] not in still.get("text/html", ""):
                raise ValueError(f"this widget has no HTML to show without a kernel: {output.data['text/plain'][:80]}")
            still["text/html"] = still["text/html"].replace(widget["model_id"], NO_ID)
            still["text/plain"] = output.data["text/plain"]
        else:
            kept.append(output)
    return kept


def bundles(notebook):
    return [output.data for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", ()))


def check_verdicts(notebook, exercises, verdict):
    """The exercises, given by their cells' ids, all end in this verdict."""
    for cell in notebook.cells:
        others = {RIGHT, WRONG, BLANK} - {verdict}
        if cell.id in exercises and (verdict not in printed(cell) or any(text in printed(cell) for text in others)):
            raise ValueError(f"this exercise should print {verdict!r}:\n{cell.source}\nIt printed:\n{printed(cell)}")


def hide_reveals(notebook):
    """nbval still runs these cells, and compares their outputs in the teacher's edition."""
    for cell in notebook.cells:
        if "reveal" in tags(cell):
            cell.outputs, cell.metadata.tags = [], [*tags(cell), "nbval-ignore-output"]


def add_pictures(*notebooks):
    figures = [data for notebook in notebooks for data in bundles(notebook) if FIGURE in data]
    if not figures:
        return
    from playwright.sync_api import sync_playwright
    from plotly.offline import get_plotlyjs

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise ValueError("the figures' pictures are drawn by Chromium, which is not on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page()
        page.add_script_tag(content=get_plotlyjs())
        for data in figures:
            data.pop("text/html", None)  # it would hide the picture from GitHub, which runs no script
            data["image/png"] = page.evaluate(DRAW, data[FIGURE]).partition(",")[2]


def as_text(notebook):
    text = nbformat.writes(notebook) + "\n"
    if len(text.encode()) >= LARGEST:
        raise ValueError(f"it would take {len(text.encode()):,} bytes, and must stay under {LARGEST:,}")
    shown = [*map(printed, notebook.cells), *(data.get(kind, "") for data in bundles(notebook) for kind in TEXTS)]
    for folder in HERE.parent, Path(sys.prefix), Path(gettempdir()):
        if any(f"{folder}{os.sep}" in output for output in shown):
            raise ValueError(f"an output holds a path of this machine, in {folder}")
    return text


def refresh(path):
    teachers = nbformat.read(path, 4)
    tidy(teachers)
    exercises, editions = exercises_in(teachers), {path: teachers}
    if exercises:
        students = editions[path.parent / "students" / path.name] = for_students(teachers)
        run(students)
        check_verdicts(students, exercises, BLANK)
        hide_reveals(students)
    run(teachers)
    check_verdicts(teachers, exercises, RIGHT)
    add_pictures(*editions.values())
    texts = {target: as_text(notebook) for target, notebook in editions.items()}
    for target, text in texts.items():
        target.parent.mkdir(exist_ok=True)
        target.write_text(text, encoding="utf-8", newline="\n")
    print(f"{path.name}: {len(exercises)} exercises, {path.stat().st_size // 1000} kB")


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    starts = [Path(name).name for name in parser.parse_args().names] or [""]
    lessons = sorted(HERE.glob("*.ipynb"))
    for start in starts:
        if not any(path.name.startswith(start) for path in lessons):
            parser.error(f"no notebook starts with {start!r}; there are {', '.join(path.stem for path in lessons)}")
    os.environ["TABLEKIT_PROGRESS"] = "0"
    for path in lessons:
        try:
            if path.name.startswith(tuple(starts)):
                refresh(path)
        except (ValueError, CellExecutionError) as error:
            sys.exit(f"{path.name} was not saved: {COLOUR.sub('', str(error))}")


if __name__ == "__main__":
    main()

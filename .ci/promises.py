"""What users wrote or stored with the release must still work: `python .ci/promises.py [WORD...]`.

Its notebooks, its docs' examples and its public names are taken from git, and run against the present code. What they
print may differ. The replays, drafts, autosaves, model files and class journals that it writes must mean what they did.
Words pick the checks whose names hold one, such as `names`, `stored`, `docs` or `tour`.
"""

import ast
import inspect
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RELEASE = "735e050"
HERE = Path(__file__).resolve()
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
IMPORTS = """
from tablekit import toolkit
from tablekit.cli import main
from tablekit.core.cardgame import Scene
from tablekit.course import NOTEBOOKS, REPLAYS, exercises
from tablekit.games.baba.greedy import score as baba_score
from tablekit.games.embalming.greedy import score as embalming_score
from tablekit.games.jinrou.greedy import score as jinrou_score
"""


def surface():
    """Each public name with its parameters, in whichever tablekit is imported."""
    import tablekit as tk

    imported = {}
    exec(IMPORTS, imported)
    things = {name: getattr(tk, name) for name in tk.__all__}
    things |= {name: thing for name, thing in imported.items() if not name.startswith("_")}
    for module in "exercises", "toolkit":
        things |= {f"{module}.{name}": getattr(things[module], name) for name in things[module].__all__}
    found = dict.fromkeys(things, ())
    for name, thing in things.items():
        if inspect.isfunction(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception)):
            parameters = inspect.signature(thing).parameters.values()
            found[name] = [(p.name, p.kind.name, p.default is not p.empty) for p in parameters]
    found["toolkit.Table"] = ()  # Rules are handed one. No program can make one, as that takes the engine's own state.
    return found


def output(script, word, release=None):
    """What a script prints, with the release's own code if that is given."""
    settings = os.environ | ({"PYTHONPATH": str(release)} if release else {})
    return subprocess.check_output([sys.executable, HERE.with_name(script), word], env=settings, text=True)


def check_names(old, _):
    now, broken = surface(), []
    for name, before in ast.literal_eval(output(HERE.name, "--names", old)).items():
        if name not in now:
            broken.append(f"{name} is gone")
            continue
        places = {word: (place, kind, optional) for place, (word, kind, optional) in enumerate(now[name])}
        for place, (word, kind, optional) in enumerate(before):
            if kind.startswith("VAR") or kind == "POSITIONAL_ONLY":
                continue
            there, taken, default = places.get(word, (None, "POSITIONAL_ONLY", False))
            moved = kind != "KEYWORD_ONLY" and (there, taken) != (place, kind)
            if moved or taken == "POSITIONAL_ONLY" or optional > default:
                broken.append(f"{name} no longer takes {word} as it did")
    assert not broken, "\n".join(broken)


def check_stored(old, folder):
    from tablekit.cli import main

    output("stored.py", "write", old)
    before = json.loads(output("stored.py", "read", old))
    now = json.loads(output("stored.py", "read"))
    assert {Path(name).suffix for name in before} == {".replay", ".json", ".journal"}
    changed = [name for name in before if now[name] != before[name]]
    assert not changed, f"these have another meaning: {changed}"
    assert main(["check", *map(str, (folder / "replays").glob("*.replay"))]) == 0


def check_page(page, folder):
    """The examples keep their lines, so that a traceback points into the page."""
    text, code = page.read_text(encoding="utf-8"), ""
    for example in EXAMPLE.finditer(text):
        code += "\n" * (text.count("\n", 0, example.start(1)) - code.count("\n")) + example[1]
    (folder / "examples.py").write_text(code, encoding="utf-8")
    subprocess.run([sys.executable, "examples.py"], check=True)


def check_notebook(path, folder):
    import nbformat
    from nbclient import NotebookClient

    shutil.copy(path, folder)
    ran = NotebookClient(nbformat.read(path, 4), timeout=600).execute()
    printed = [output.get("text", "") for cell in ran.cells for output in cell.get("outputs", ())]
    before = [output.get("text", "") for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", ())]
    assert "".join(printed).count("Right.") == "".join(before).count("Right."), "an answer is marked differently"


def checks(old):
    pages = [page for page in [old / "README.md", *old.glob("docs/*.md")] if EXAMPLE.search(page.read_text("utf-8"))]
    found = {"names": (check_names, old), "stored": (check_stored, old)}
    found |= {f"docs/{page.name}": (check_page, page) for page in sorted(pages)}
    found |= {str(path.relative_to(old)): (check_notebook, path) for path in sorted(old.glob("notebooks/**/*.ipynb"))}
    return found


def run(name, old):
    """One check, in a process and a course folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(old / "replays", Path(folder, "replays"))
        start, command = time.monotonic(), [sys.executable, HERE, "--check", name, old]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    trouble = re.sub(r"\x1b\[[\d;]*m", "", done.stdout[-1000:] + done.stderr[-3000:])
    verdict = f"BROKEN\n{trouble}" if done.returncode else "ok"
    print(f"{name} ({time.monotonic() - start:.0f} s): {verdict}", flush=True)
    return done.returncode == 0


def main(words):
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    os.environ.update(TABLEKIT_PROGRESS="0", PYTHONUTF8="1", PATH=path)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        old = Path(scratch)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parents[1])
        with tarfile.open(fileobj=io.BytesIO(archive)) as release:
            release.extractall(old, filter="data")
        if not (names := [name for name in checks(old) if not words or any(word in name for word in words)]):
            sys.exit(f"No such check. Choose from {', '.join(checks(old))}")
        kept = list(pool.map(run, names, [old] * len(names)))
    print(f"{sum(kept)} of {len(kept)} checks passed")
    sys.exit(not all(kept))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--names"]:
            import tablekit

            assert Path(tablekit.__file__).is_relative_to(os.environ["PYTHONPATH"]), "this is not the release"
            print(ascii(surface()))
        case ["--check", name, old]:
            check, subject = checks(Path(old))[name]
            check(subject, Path.cwd())
        case words:
            main(words)

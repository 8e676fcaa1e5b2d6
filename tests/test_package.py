import ast
import pkgutil
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

import tablekit as tk

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"files", "progress", "text"},
    {"core"},
    {"games", "knowledge", "bridges"},
    {"replay"},
    {"solving"},
    {"verification"},
    {"bots"},
    {"experiments"},
    {"controllers"},
    {"drawing"},
    {"figures"},
    {"widgets", "web"},
    {"course"},
    {"cli"},
    {"__main__"},
]
HEIGHT = {room: height for height, rooms in enumerate(LAYERS) for room in rooms}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in (ROOT / "tablekit").glob("*/**/*.py"):
        room = path.relative_to(ROOT).parts[1]
        for name in imports(path):
            package, other, *_ = *name.split("."), ""
            if package == "tablekit" and other in HEIGHT and other != room and HEIGHT[other] >= HEIGHT[room]:
                wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert wrong == []


def test_playing_a_game_loads_only_the_standard_library():
    code = """
import sys
before = set(sys.modules)
import tablekit as tk
for name in tk.list_games():
    tk.game(name).deal().view(0)
print(*{name.partition(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["tablekit"]


def test_every_public_name_loads_and_none_is_a_submodule():
    assert all(hasattr(tk, name) for name in tk.__all__)
    assert not {module.name for module in pkgutil.iter_modules(tk.__path__)} & set(tk.__all__)


def test_conda_and_pip_ask_for_the_same_packages():
    pip = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    assert [line for line in pip if re.sub(";.*", "", line) not in conda] == []

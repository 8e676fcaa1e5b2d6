import ast
import inspect
import pkgutil
import re
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest
import yaml

import tablekit as tk

ROOT = Path(__file__).parents[1]


SOURCES = sorted((ROOT / "tablekit").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_modules_import_each_other_in_a_circle_even_for_types():
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in SOURCES}
    graph = nx.DiGraph()
    for module, path in modules.items():
        for name in imports(path):
            graph.add_edges_from((module, other) for other in {name, name.rpartition(".")[0]} & modules.keys())
    assert [circle for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []


def test_a_class_name_has_one_meaning():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


@pytest.mark.parametrize("name", [name for name in tk.__all__ if name != "CHANCE"])
def test_a_public_name_explains_its_parameters_and_has_an_example(name):
    thing = getattr(tk, name)
    text = inspect.cleandoc(thing.__doc__ or "")
    assert re.search("Examples\n-+\n.*>>> ", text, re.DOTALL)
    if inspect.isfunction(thing):
        assert "Returns\n---" in text
        entries = re.findall(r"^([*\w][*\w, ]*?)(?: :.*)?$", text.partition("Parameters\n")[2], re.MULTILINE)
        explained = {word.strip("* ") for entry in entries for word in entry.split(",")}
        assert set(inspect.signature(thing).parameters) <= explained


def test_type_checkers_and_python_find_each_name_in_the_same_module():
    imported = set(imports(ROOT / "tablekit" / "__init__.py"))
    assert {f"tablekit.{module}.{name}" for name, module in tk._LAZY.items()} <= imported


def test_mypy_finds_a_users_misspelt_function_and_attribute(tmp_path):
    api = pytest.importorskip("mypy.api")
    program = tmp_path / "program.py"
    program.write_text("import tablekit as tk\nkuhn = tk.game('kuhn')\ntk.slove(kuhn)\ntk.solve(kuhn).polcy\n")
    report, _, _ = api.run([str(program), "--follow-imports=silent", f"--cache-dir={ROOT / '.mypy_cache'}"])
    assert re.findall(r"program.py:(\d): error", report) == ["3", "4"], report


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
    *conda, rest = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    assert [line for line in pip if re.sub(";.*", "", line) not in conda + rest["pip"]] == []

import ast
import pkgutil
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import networkx as nx
import pytest
import yaml

import tablekit as tk

ROOT = Path(__file__).parents[1]


def imports(path, typing_too=True):
    module = ast.parse(path.read_text(encoding="utf-8"))
    if not typing_too:
        module.body = [node for node in module.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_modules_import_each_other_in_a_circle():
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("tablekit/*/**/*.py")}
    modules = {name: path for name, path in modules.items() if path.stem != "__init__"}
    graph = nx.DiGraph()
    for module, path in modules.items():
        for name in imports(path, typing_too=False):
            graph.add_edges_from((module, other) for other in {name, name.rpartition(".")[0]} & modules.keys())
    assert [circle for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []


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
    conda = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    assert [line for line in pip if re.sub(";.*", "", line) not in conda] == []

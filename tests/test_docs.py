"""Each page's Python examples run in order, in one namespace, in a folder that holds a copy of the replays."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tablekit as tk

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def script(page):
    """The examples, each on the lines that it has in the page, so that a traceback points there."""
    text, code = page.read_text(encoding="utf-8"), ""
    for example in EXAMPLE.finditer(text):
        code += "\n" * (text.count("\n", 0, example.start(1)) - code.count("\n")) + example[1]
    return code


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "replays", tmp_path / "replays")
    (tmp_path / "examples.py").write_text(script(page), encoding="utf-8")
    settings = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "examples.py"]
    done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_files_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)#:\s]+)(?:#[^)]*)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_lists_exactly_the_public_names():
    listed = re.findall(r"`tk\.(\w+)", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"))
    assert set(listed) == set(tk.__all__)

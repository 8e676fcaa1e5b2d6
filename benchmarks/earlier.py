"""Runs a benchmark's worker on this tablekit and on an earlier commit, turn about, so that both meet the same machine."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "fdf422c"


@contextmanager
def versions(commit: str) -> Iterator[dict[str, Path]]:
    """The folders to import tablekit from. The earlier one is taken from git."""
    archive = subprocess.run(["git", "archive", commit, "tablekit"], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield {commit: Path(folder), "now": ROOT}


def run(script: str, version: Path, *arguments: str) -> Any:
    """What a script prints as JSON, in a fresh process that imports this version."""
    environment = os.environ | {"PYTHONPATH": str(version), "TABLEKIT_PROGRESS": "0"}
    done = subprocess.run([sys.executable, script, *arguments], env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)

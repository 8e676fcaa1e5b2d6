"""Runs a benchmark on this tablekit and on an earlier commit, turn about, so that both meet the same machine."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "fdf422c"


@contextmanager
def workers(script: str, commit: str) -> Iterator[list[Callable[..., Any]]]:
    """Two functions that call the script's `serve`: with the earlier commit, which is taken from git, and with ours."""
    archive = subprocess.run(["git", "archive", commit, "tablekit"], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        with _worker(script, Path(folder)) as earlier, _worker(script, ROOT) as ours:
            yield [earlier, ours]


@contextmanager
def _worker(script: str, version: Path) -> Iterator[Callable[..., Any]]:
    environment = os.environ | {"PYTHONPATH": str(version), "TABLEKIT_PROGRESS": "0"}
    command = [sys.executable, script, "--worker"]
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def call(*arguments: Any) -> Any:
            print(json.dumps(arguments), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


def serve(measure: Callable[..., Any]) -> None:
    """What a script does when it is started with --worker: it takes one measurement for each line that it is sent."""
    for line in sys.stdin:
        print(json.dumps(measure(*json.loads(line))), flush=True)

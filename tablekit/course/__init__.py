"""The course: where its files lie, and how its exercises are marked.

Start with `lessons`, which marks each exercise with the `judges`, on what `answers` reads. `NOTEBOOKS` is
the teacher's edition, with the students' in `students`.

`REPLAYS` is the folder `replays` of the course folder that Python runs in, so that a lesson saves only there.
Anywhere else it is the installation's own, `MASTERS`.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tablekit._util import files

_HERE = Path(__file__).resolve().parent
# A wheel carries both folders in this package. In a checkout they lie at the top.
_HOME = _HERE if (_HERE / "notebooks").is_dir() else _HERE.parents[1]

NOTEBOOKS = _HOME / "notebooks"
MASTERS = _HOME / "replays"
REPLAYS: Path


def copy_missing(sources: Iterable[Path], folder: Path) -> list[Path]:
    """Copy the files that the folder lacks, and list the copies."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in sources if not os.path.lexists(folder / source.name)]
    return [files.write(folder / source.name, source.read_bytes()) for source in missing]


def __getattr__(name: str) -> Path:
    if name != "REPLAYS":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    here = Path.cwd()
    replays = sorted(MASTERS.glob("*.replay"))
    signs = [path.relative_to(_HOME) for path in replays] + [Path(path.name) for path in NOTEBOOKS.glob("*.ipynb")]
    for folder in here, *here.parents:
        if not folder.is_relative_to(NOTEBOOKS) and any(os.path.lexists(folder / sign) for sign in signs):
            with suppress(OSError):  # A folder that can't be written to may still hold all that its lessons read.
                copy_missing(replays, folder / "replays")
            if os.path.lexists(folder / "replays"):
                return folder / "replays"
    return MASTERS
